"""What questions return, and how each is built from what the native half gives.

A field that a limit left unproved is `None`.
"""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._words import Cell, Outcome, Player, Status, Verdict

_STATUS_BY_LABEL = {
    "A": Status.A,
    "B": Status.B,
    "Draw": Status.DRAW,
    "Pending (winnable)": Status.WINNABLE,
    "Pending (dead draw)": Status.DEAD_DRAW,
    None: Status.UNKNOWN,
}


@dataclass(frozen=True)
class MoveValue:
    """What one move leads to. `plies` counts the move itself."""

    cell: Cell
    value: Outcome | None
    plies: int | None


@dataclass(frozen=True)
class ForcedWin:
    """A win of `at_most` so many plies, and one way that it goes."""

    at_most: int
    line: list[Cell]


@dataclass(frozen=True)
class Advice:
    """A move worth playing, and how play is expected to go, starting with it.

    `chance` is an estimate of the mover's score from 0 to 1, where a draw counts half.
    """

    cell: Cell
    chance: float
    line: list[Cell]


@dataclass(frozen=True)
class Analysis:
    """Everything about a position. In Jupyter it shows as a picture.

    Where `best` is not known, `advice` has up to five estimates. Every other field is exact.
    """

    status: Status
    can_win: list[Player] | None
    value: Outcome | None
    plies: int | None
    best: list[Cell] | None
    moves: list[MoveValue]
    line: list[Cell] | None
    forced_win: ForcedWin | None
    advice: list[Advice]
    forbidden: list[Cell]
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Solution:
    """The value, and one move that keeps it."""

    value: Outcome | None
    move: Cell | None
    ruled_out: list[Outcome]
    nodes: int
    seconds: float


@dataclass(frozen=True)
class WinningLine:
    """A first move that wins, the fewest plies that it takes, and a line of that length."""

    cell: Cell
    plies: int
    line: list[Cell]


@dataclass(frozen=True)
class Puzzle:
    """The first moves that win, the shortest first.

    If it is `complete`, no other move does. Otherwise a limit left some moves `unsettled`.
    """

    solutions: list[WinningLine]
    complete: bool
    unsettled: list[Cell]


@dataclass(frozen=True)
class ReviewedMove:
    """One move of a game, with the value before and after it, and the best moves if it was not one.

    Two fields are estimates: `chance` is A's score after the move, and `advice` is a move
    that is clearly better.
    """

    number: int
    player: Player
    cell: Cell
    before: Outcome | None
    after: Outcome | None
    verdict: Verdict | None
    instead: list[Cell] | None
    line: list[Cell] | None
    chance: float
    advice: Cell | None


@dataclass(frozen=True)
class Review:
    """A game, move by move. Moves are numbered from 1.

    `turning_point` is the last proved mistake, or else the loser's largest estimated loss
    if they once stood clearly better.
    """

    status: Status
    moves: list[ReviewedMove]
    mistakes: list[int]
    dead_draw_at: int | None
    turning_point: int | None


@dataclass(frozen=True)
class MoveValues:
    """Arrays of shape (boards, actions).

    `known` says which entries hold an answer. It is false for an illegal action, on an illegal
    board, and where a limit left the answer unproved. There the other two arrays hold 0, so
    always select by `known`.

    `value` is 1, 0 or -1 for the player to move, and `plies` counts the move itself. It is
    all 0 if it was not asked for.
    """

    value: NDArray[np.int8]
    plies: NDArray[np.int16]
    known: NDArray[np.bool_]


@dataclass(frozen=True)
class Counts:
    """How many positions, symmetry classes and games there are, and positions of each value.

    Each has the keys `total`, `a`, `b` and `draw`. The first two also have `winnable` and
    `dead_draw`. `by_ply` has the same figures for each number of stones.
    """

    positions: dict[str, int] | None = None
    classes: dict[str, int] | None = None
    games: dict[str, int] | None = None
    values: dict[str, int] | None = None
    by_ply: list["Counts"] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Perft:
    """Positions and sequences after 0, 1, 2… more moves. A limit leaves the lists short."""

    positions_by_ply: list[int]
    sequences_by_ply: list[int]
    sequences_by_move: dict[Cell, int] | None


@dataclass(frozen=True)
class Claim:
    """What a proof proves. `game` has the fields of the command line's JSON."""

    game: dict[str, int | bool | str]
    maker_breaker: bool
    board: str
    to_move: Player
    value: Outcome
    steps: int
    against_passes: bool | None = None
    """For a win under renju, whether the proof also holds if the loser may pass."""


def _outcome(label: str | None) -> Outcome | None:
    return None if label is None else Outcome(label)


def _cells(pairs: list[list[int]] | None) -> list[Cell] | None:
    return None if pairs is None else [Cell(*pair) for pair in pairs]


def _forced_win(data: dict[str, Any] | None) -> ForcedWin | None:
    if data is None:
        return None
    return ForcedWin(data["at_most"], [Cell(*pair) for pair in data["line"]])


def advice(data: list[dict[str, Any]]) -> list[Advice]:
    return [
        Advice(Cell(*it["cell"]), it["chance"], [Cell(*pair) for pair in it["line"]])
        for it in data
    ]


def analysis(data: dict[str, Any], svg: str) -> Analysis:
    winners = data["can_win"]
    return Analysis(
        status=_STATUS_BY_LABEL[data["status"]],
        can_win=None if winners is None else [Player(winner) for winner in winners],
        value=_outcome(data["value"]),
        plies=data["plies"],
        best=_cells(data["best"]),
        moves=[
            MoveValue(Cell(*move["cell"]), _outcome(move["value"]), move["plies"])
            for move in data["moves"]
        ],
        line=_cells(data["line"]),
        forced_win=_forced_win(data["forced_win"]),
        advice=advice(data["advice"]),
        forbidden=[Cell(*cell) for cell in data["forbidden"]],
        svg=svg,
    )


def solution(data: dict[str, Any]) -> Solution:
    return Solution(
        value=_outcome(data["value"]),
        move=None if data["move"] is None else Cell(*data["move"]),
        ruled_out=[Outcome(value) for value in data["ruled_out"]],
        nodes=data["nodes"],
        seconds=data["seconds"],
    )


def puzzle(data: dict[str, Any]) -> Puzzle:
    solutions = [
        WinningLine(Cell(*it["cell"]), it["plies"], [Cell(*at) for at in it["line"]])
        for it in data["solutions"]
    ]
    return Puzzle(
        solutions=solutions,
        complete=data["complete"],
        unsettled=[Cell(*pair) for pair in data["unsettled"]],
    )


def review(data: dict[str, Any]) -> Review:
    moves = [
        ReviewedMove(
            number=move["number"],
            player=Player(move["player"]),
            cell=Cell(*move["cell"]),
            before=_outcome(move["before"]["value"]),
            after=_outcome(move["after"]["value"]),
            verdict=None if move["verdict"] is None else Verdict(move["verdict"]),
            instead=_cells(move["instead"]),
            line=_cells(move["line"]),
            chance=move["chance"],
            advice=None if move["advice"] is None else Cell(*move["advice"]),
        )
        for move in data["moves"]
    ]
    return Review(
        status=_STATUS_BY_LABEL[data["status"]],
        moves=moves,
        mistakes=data["mistakes"],
        dead_draw_at=data["dead_draw_at"],
        turning_point=data["turning_point"],
    )


def counts(figures: dict[str, dict[str, int] | None], by_ply: list[Counts]) -> Counts:
    return Counts(
        positions=figures.get("positions"),
        classes=figures.get("classes"),
        games=figures.get("games"),
        values=figures.get("values"),
        by_ply=by_ply,
    )


def claim(data: dict[str, Any]) -> Claim:
    return Claim(
        game=data["game"],
        maker_breaker=data["maker_breaker"],
        board=data["board"],
        to_move=Player(data["to_move"]),
        value=Outcome(data["value"]),
        steps=data["steps"],
        against_passes=data.get("against_passes"),
    )
