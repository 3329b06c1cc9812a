#!/usr/bin/env python3
"""Times the jobs of players and researchers on boards with gravity, and checks the answers.

FOLDER holds the public sets: pons, uci and steininger.
"""

import csv
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from timing import new_parser, require_same, run, show

CONNECT4 = ["--game", "connect4"]


def sign(value: str | None, ply: int) -> int | None:
    """For the player to move."""
    first = -1 if ply % 2 else 1
    return {"A": first, "B": -first, "Draw": 0, None: None}[value]


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()

    def label(name: str, lines: Iterable[str], *options: str) -> list[dict[str, Any]]:
        with tempfile.NamedTemporaryFile("w") as file:
            file.write("\n".join(lines))
            file.flush()
            timed = run(
                [args.inarow, "label", file.name, "--format", "jsonl", *options]
            )
        records = [json.loads(line) for line in timed.output.splitlines()]
        show(name, timed, f"{timed.seconds / len(records) * 1e3:.1f} ms each")
        return records

    def check_scores(path: Path, *options: str) -> None:
        rows = [line.split() for line in path.read_text().splitlines()]
        records = label(path.stem, (row[0] for row in rows), *options)
        for (moves, score), record in zip(rows, records, strict=True):
            require_same(
                sign(record["value"], len(moves)), (int(score) > 0) - (int(score) < 0)
            )

    show("the empty board", run([args.inarow, "analyse", "[]", *CONNECT4]))
    for name in ["Test_L1_R2", "Test_L1_R3"]:
        options = ["--notation", "columns", "--fields", "value,moves", "--threads", "1"]
        check_scores(args.folder / "pons" / name, *CONNECT4, *options)

    uci = args.folder / "uci/connect-4.csv.gz"
    timed = run([args.inarow, "label", str(uci), *CONNECT4, "--fields", "value"])
    for row in csv.DictReader(timed.output.splitlines()):
        require_same(
            row["value"], {"win": "A", "loss": "B", "draw": "Draw"}[row["outcome"]]
        )
    show("UCI's rows", timed)

    for path in sorted((args.folder / "steininger").glob("*.txt")):
        cols, rows = path.stem.split("_")[0].split("x")
        game = ["--game", f"{rows},{cols},4", "--gravity", "--notation", "columns0"]
        times = []
        for moves, score in map(str.split, path.read_text().splitlines()):
            shell = [
                "sh",
                "-c",
                'echo "$0" | exec "$@" 2>/dev/null',
                moves,
                args.inarow,
            ]
            timed = run(
                [*shell, "label", *game, "--fields", "value,plies", "--format", "jsonl"]
            )
            record = json.loads(timed.output)
            size = 1 + (int(rows) * int(cols) - len(moves) - record["plies"]) // 2
            require_same(size * (sign(record["value"], len(moves)) or 0), int(score))
            times.append(timed.seconds)
        quick = sum(seconds <= 2 for seconds in times)
        print(
            f"{path.stem}: {quick} of {len(times)} within 2 s, and at most {max(times):.2f} s"
        )
    show("perft to depth 16", run([args.inarow, "count", *CONNECT4, "--depth", "16"]))


if __name__ == "__main__":
    main()
