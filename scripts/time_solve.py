#!/usr/bin/env python3
"""Times `inarow solve` on empty boards without gravity, and checks every answer.

The yardstick is the time of the baseline sweep, run as `PATH 4 5 4 2`, in the same run.
"""

import csv
import json
from pathlib import Path

from timing import in_turn, new_parser, require_same

PUBLISHED = {
    "4,4,4": "Draw",
    "5,5,4": "Draw",
    "6,6,5": "Draw",
    "6,5,4": "A",
    "7,7,5": "Draw",
    "8,4,4": "Draw",
    "9,4,4": "A",
}
POSITIONS = Path(__file__).resolve().parent.parent / "tests/data/values-5-5-4.csv"


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("path")
    parser.add_argument("--threads", default="2")
    args = parser.parse_args()
    threads = ["--threads", args.threads]
    solves = [
        [args.inarow, "solve", "--game", game, "--format", "json", *threads]
        for game in PUBLISHED
    ]
    label = [args.inarow, "label", str(POSITIONS), "--game", "5,5,4", *threads]
    yardstick, labelled, *solved = in_turn(
        [[args.path, "4", "5", "4", "2"], [*label, "--fields", "value"], *solves],
        args.rounds,
    )
    print(f"The yardstick is {yardstick.seconds:.2f} s.\n")
    print("| Game | Value | Nodes | Seconds | Yardsticks |\n|---|---|--:|--:|--:|")

    def row(name: str, value: str, nodes: str, seconds: float) -> None:
        ratio = seconds / yardstick.seconds
        print(f"| {name} | {value} | {nodes} | {seconds:.3f} | {ratio:.3f} |")

    for (game, value), timed in zip(PUBLISHED.items(), solved, strict=True):
        answer = json.loads(timed.output)
        require_same(answer["value"], value)
        row(game, value, f"{answer['nodes']:,}", timed.seconds)
    records = list(csv.DictReader(labelled.output.splitlines()))
    for record in records:
        require_same(record["value"], record["expected"])
    row(f"{len(records):,} positions of 5,5,4", "", "", labelled.seconds)


if __name__ == "__main__":
    main()
