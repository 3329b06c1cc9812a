"""Renju's fouls for the referee, worked out plainly and apart from inarow's own."""

Point = tuple[int, int]

SIZE = 15
STEPS = [(1, 0), (0, 1), (1, 1), (1, -1)]


def is_foul(black: set[Point], white: set[Point], point: Point) -> bool:
    """Whether Black loses by playing on the empty `point`."""
    black = black | {point}
    lengths = [len(_run(black, point, step)) for step in STEPS]
    if 5 in lengths or max(lengths) > 5:
        return 5 not in lengths
    fours = {four for step in STEPS for four in _fours(black, white, point, step)}
    return len(fours) > 1 or sum(_is_three(black, white, point, it) for it in STEPS) > 1


def _run(black: set[Point], point: Point, step: Point) -> frozenset[Point]:
    """The unbroken row of black stones through `point`."""
    run = {point}
    for sign in (1, -1):
        x, y = point
        while (x := x + sign * step[0], y := y + sign * step[1]) in black:
            run.add((x, y))
    return frozenset(run)


def _free_near(taken: set[Point], point: Point, step: Point) -> list[Point]:
    near = [(point[0] + n * step[0], point[1] + n * step[1]) for n in range(-4, 5)]
    return [it for it in near if it not in taken and min(it) >= 0 and max(it) < SIZE]


def _fours(
    black: set[Point], white: set[Point], point: Point, step: Point
) -> list[frozenset[Point]]:
    """The four stones of each way to make five through `point`. A straight four comes twice."""
    free = _free_near(black | white, point, step)
    runs = [(_run(black | {last}, point, step), last) for last in free]
    return [run - {last} for run, last in runs if len(run) == 5 and last in run]


def _is_three(black: set[Point], white: set[Point], point: Point, step: Point) -> bool:
    for added in _free_near(black | white, point, step):
        after = black | {added}
        fours = _fours(after, white, point, step)
        if (
            len(fours) == 2
            and fours[0] == fours[1]
            and added in fours[0]
            and all(len(_run(after, added, other)) != 5 for other in STEPS)
            and not is_foul(black, white, added)
        ):
            return True
    return False
