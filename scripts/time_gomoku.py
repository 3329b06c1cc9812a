#!/usr/bin/env python3
"""Solves gomoku puzzles, each in a fresh process with one second on one thread, and races quintet on fours.

FOLDER holds the public sets: renju-puzzles and exact-five. quintet comes from npm.
"""

import csv
import json
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from timing import new_parser, require_same

QUINTET = """
import { readFileSync } from "node:fs";
import { solve_vcf } from "./quintet/quintet.js";
for (const board of readFileSync(0, "utf8").trim().split("\\n")) {
  const cells = [...board.replaceAll("/", "")];
  const stones = (mark) => Uint8Array.from(cells.flatMap((own, at) => (own === mark ? [at] : [])));
  const start = performance.now();
  if (!solve_vcf(stones("X"), stones("O"), true, 255)) throw new Error(`no win in ${board}`);
  console.log((performance.now() - start) / 1000);
}
"""


def report(name: str, times: list[float], total: int) -> None:
    print(
        f"{name}: {len(times)} of {total}, median {median(times) * 1e3:.2f} ms, total {sum(times):.2f} s"
    )


def quintet(boards: list[str]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [
                "npm",
                "install",
                "--silent",
                "--prefix",
                folder,
                "@renju-note/quintet@0.3.2",
            ],
            check=True,
        )
        # Outside node_modules its files count as modules.
        package = Path(folder, "node_modules/@renju-note/quintet").rename(
            f"{folder}/quintet"
        )
        (package / "package.json").write_text('{"type": "module"}')
        node = [
            "node",
            "--no-warnings",
            "--experimental-wasm-modules",
            "--experimental-default-type=module",
            "--eval",
            QUINTET,
        ]
        output = subprocess.check_output(
            node, input="\n".join(boards), cwd=folder, text=True
        )
    return list(map(float, output.split()))


def piped(inarow: str, boards: list[str]) -> list[float]:
    """The time from writing each board to `label` until its value is back."""
    options = "--game gomoku --to-move x --notation board --fields value --format jsonl --threads 1"
    times = []
    with subprocess.Popen(
        [inarow, "label", *options.split()],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        bufsize=0,
    ) as process:
        assert process.stdin and process.stdout
        for board in boards:
            started = time.perf_counter()
            process.stdin.write(f"{board}\n".encode())
            answer = process.stdout.read(1 << 12)
            times.append(time.perf_counter() - started)
            require_same(json.loads(answer)["value"], "A")
    return times


def main() -> None:
    parser = new_parser(__doc__)
    parser.add_argument("folder", type=Path)
    args = parser.parse_args()

    def solve(name: str, positions: list[str], *options: str) -> None:
        times = []
        for position in positions:
            limits = ["--threads", "1", "--time-limit", "1", "--format", "json"]
            done = subprocess.run(
                [args.inarow, "solve", position, *options, *limits],
                capture_output=True,
                check=False,
            )
            answer = json.loads(done.stdout)
            if answer["value"] is not None:
                require_same(answer["value"], "A")
                times.append(answer["seconds"])
        report(name, times, len(positions))

    for name in ["fours", "three-threats", "threats"]:
        boards = (args.folder / f"renju-puzzles/{name}.txt").read_text().split()
        solve(name, boards, "--game", "gomoku", "--to-move", "x")
        solve(f"{name} in renju", boards, "--game", "renju", "--to-move", "x")
        if name == "fours":
            report("fours in one process", piped(args.inarow, boards), len(boards))
            report("fours by quintet in one process", quintet(boards), len(boards))
    with (args.folder / "exact-five/leaves.csv").open() as file:
        solve(
            "exact five",
            [row["moves"] for row in csv.DictReader(file)],
            "--game",
            "gomoku-standard",
        )


if __name__ == "__main__":
    main()
