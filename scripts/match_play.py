#!/usr/bin/env python3
"""Plays two builds of inarow against each other at any game, through `inarow play` at its top level.

Each opening is a few random moves, and is played twice with the colours exchanged. Both builds must
name the same result, or the match stops with an error.
"""

import argparse
import json
import random
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from statistics import mean

OPENING_PLIES = 4
#: An opening is even if the mover's chance is no further than this from a half.
MOST_IMBALANCE = 0.2
MOST_TRIES = 100
EVENT = re.compile(r"I play (?P<move>\w+)\.|Result: (?P<result>\w+)\.")


def opening(rules: list[str], rng: random.Random) -> list[str]:
    """Cell names. Without gravity they lie within five rows and columns of the middle."""
    rows, cols, _ = map(int, rules[0].split(","))
    if "--gravity" in rules:
        drops = [rng.randrange(cols) for _ in range(OPENING_PLIES)]
        cells = [(col, drops[:ply].count(col)) for ply, col in enumerate(drops)]
    else:
        near = [
            (col, row)
            for col in range(cols)
            for row in range(rows)
            if abs(col - cols // 2) <= 5 and abs(row - rows // 2) <= 5
        ]
        cells = rng.sample(near, OPENING_PLIES)
    return [f"{chr(ord('a') + col)}{row + 1}" for col, row in cells]


def is_even(inarow: str, rules: list[str], moves: str) -> bool:
    command = [inarow, "analyse", moves, "--game", *rules, "--format", "json"]
    command += ["--threads", "1", "--time-limit", "0.3"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if not done.stdout:
        sys.exit(done.stderr)
    analysis = json.loads(done.stdout)
    if analysis["value"] is not None:
        return bool(analysis["value"] == "Draw")
    return bool(abs(analysis["advice"][0]["chance"] - 0.5) <= MOST_IMBALANCE)


def choose_opening(args: argparse.Namespace, rules: list[str], pair: int) -> str:
    rng = random.Random(f"{args.seed} {pair}")
    for _ in range(MOST_TRIES):
        moves = " ".join(opening(rules, rng))
        if not args.even or is_even(args.inarow, rules, moves):
            return moves
    sys.exit(f"none of {MOST_TRIES} openings is even")


class Player:
    """One build's side of one game. To `inarow play`, the opponent is its user."""

    def __init__(self, program: str, user: str, options: list[str]) -> None:
        self.process = subprocess.Popen(
            [program, "play", "--as", user, "--threads", "1", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def tell(self, move: str) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(move + "\n")
        self.process.stdin.flush()

    def next_event(self) -> re.Match[str]:
        assert self.process.stdout is not None
        for line in self.process.stdout:
            if found := EVENT.search(line):
                return found
        sys.exit("the match is void: a player has ended")


def play(first: str, second: str, options: list[str]) -> str:
    """The result: A, B or Draw."""
    mover, waiter = Player(first, "b", options), Player(second, "a", options)
    while move := (event := mover.next_event())["move"]:
        waiter.tell(move)
        mover, waiter = waiter, mover
    if waiter.next_event()["result"] != event["result"]:
        sys.exit("the match is void: the players disagree about the result")
    for player in (mover, waiter):
        player.process.communicate()
    return event["result"]


def play_pair(args: argparse.Namespace, pair: int) -> list[float]:
    rules = shlex.split(args.rules)
    moves = choose_opening(args, rules, pair)
    options = ["--game", *rules, "--from", moves, "--time-limit", str(args.seconds)]
    scores = {"A": 1.0, "Draw": 0.5, "B": 0.0}
    return [
        scores[play(args.inarow, args.other, options)],
        1 - scores[play(args.other, args.inarow, options)],
    ]


def main() -> None:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=layout)
    parser.add_argument("other", help="the other build's path")
    parser.add_argument("rules", help="such as '8,8,4 --gravity'")
    parser.add_argument("--inarow", default="target/release/inarow")
    parser.add_argument("--seconds", type=float, default=0.3, help="for each move")
    parser.add_argument("--pairs", type=int, default=10)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="games at once")
    parser.add_argument(
        "--even", action="store_true", help="pass over openings that favour one side"
    )
    args = parser.parse_args()

    with ThreadPoolExecutor(args.jobs) as pool:
        pairs = pool.map(lambda pair: play_pair(args, pair), range(args.pairs))
        scores = [score for pair in pairs for score in pair]
    print(
        f"{args.rules}: {mean(scores):.1%} of {len(scores)} games:",
        f"{scores.count(1)} won, {scores.count(0.5)} drawn, {scores.count(0)} lost",
    )


if __name__ == "__main__":
    main()
