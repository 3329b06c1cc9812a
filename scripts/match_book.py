#!/usr/bin/env python3
"""Has `inarow engine` play Black at gomoku or renju from the empty board, where its book should win every game.

White is another program, or plays at random near the stones, or stalls with every four that it has.
White's first reply is always a random cell. With --analyse, a fresh `inarow analyse` is also asked
about each of Black's turns, and its advice is played in the place of the engine's.
"""

import argparse
import json
import random
import shlex
import subprocess
import sys
from itertools import product

from gomocup import Brain, Fault, Point, Rules

SIZE = 15


def neighbours(moves: list[Point]) -> list[Point]:
    """The empty cells within two of a stone."""
    cells = product(range(SIZE), repeat=2)
    return [
        (x, y)
        for x, y in cells
        if (x, y) not in moves
        and any(abs(x - col) <= 2 and abs(y - row) <= 2 for col, row in moves)
    ]


def defend(rules: Rules, moves: list[Point], stalls: bool, rng: random.Random) -> Point:
    """Makes a five or blocks one. Otherwise a staller makes a four, or else plays beside its own stones."""
    near = neighbours(moves)
    rng.shuffle(near)
    passed = (-9, -9)
    for tail in ([], [passed]):
        for cell in near:
            if rules.last_move_wins([*moves, *tail, cell]):
                return cell
    if not stalls:
        return near[0]
    for cell, five in product(near, near):
        if cell != five and rules.last_move_wins([*moves, cell, passed, five]):
            return cell
    beside_own = set(neighbours(moves[1::2]))
    return next((cell for cell in near if cell in beside_own), near[0])


def advised_move(args: argparse.Namespace, rules: Rules, moves: list[Point]) -> Point:
    command = [args.inarow, "analyse", " ".join(map(rules.name, moves)) or "[]"]
    command += [*rules.options(), "--format", "json"]
    command += ["--threads", "1", "--time-limit", str(args.seconds)]
    found = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    if found["value"] != "A":
        raise Fault(f"analyse has no value after {command[2]}")
    row, col = found["best"][0] if found["best"] else found["advice"][0]["cell"]
    return col, row


def play(args: argparse.Namespace, white: str, rng: random.Random) -> list[float]:
    """The engine's seconds for each move, in a game that Black must win."""
    rules = Rules(SIZE, args.exact, args.renju)
    ours = Brain([args.inarow, "engine"], rules, args.seconds)
    peer = Brain(shlex.split(args.peer), rules, 0.1) if white == "peer" else None
    moves: list[Point] = []
    try:
        while not (moves and rules.last_move_wins(moves)):
            if len(moves) % 2 == 0 and args.analyse:
                point = advised_move(args, rules, moves)
            elif len(moves) % 2 == 0:
                point = ours.move(moves, grace=1)
            elif len(moves) == 1:
                anywhere = list(product(range(SIZE), range(SIZE)))
                anywhere.remove(moves[0])
                point = rng.choice(rng.choice([anywhere, neighbours(moves)]))
            elif peer:
                point = peer.move(moves, grace=5)
            else:
                point = defend(rules, moves, white == "staller", rng)
            if not rules.is_legal(moves, point):
                raise Fault(f"{point} is illegal")
            moves.append(point)
            if rules.last_move_fouls(moves):
                raise Fault(f"Black fouled in {' '.join(map(rules.name, moves))}")
    finally:
        for brain in filter(None, (ours, peer)):
            brain.close()
    if len(moves) % 2 == 0:
        raise Fault(f"Black lost {' '.join(map(rules.name, moves))}")
    return ours.times


def main() -> None:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    parser.add_argument("--peer", help="another engine's command")
    parser.add_argument("--inarow", default="target/release/inarow")
    rule = parser.add_mutually_exclusive_group()
    rule.add_argument("--exact", action="store_true", help="exactly five wins")
    rule.add_argument("--renju", action="store_true", help="Black loses by a foul")
    parser.add_argument("--analyse", action="store_true", help="follow analyse")
    parser.add_argument("--seconds", type=float, default=1, help="for Black's moves")
    parser.add_argument("--games", type=int, default=20, help="against each defender")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rng = random.Random(args.seed)
    for white in ["random", "staller", *(["peer"] if args.peer else [])]:
        try:
            times = [it for _ in range(args.games) for it in play(args, white, rng)]
        except Fault as fault:
            sys.exit(f"against {white}: {fault}")
        slowest = f", with at most {max(times):.2f} s for a move" if times else ""
        print(f"against {white}: Black won all {args.games} games{slowest}")


if __name__ == "__main__":
    main()
