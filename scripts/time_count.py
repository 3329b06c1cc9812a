#!/usr/bin/env python3
"""Times `inarow count` as whole processes, and checks every answer that it times.

    time_count.py baseline PATH [GAME]       against another sweep, both on two threads
    time_count.py threads [GAME]             two threads against one
    time_count.py paths [GAME]               each CPU path against the best
    time_count.py shards GAME N [I ...]      N shards against one run, or only shards I

The baseline is run as `PATH ROWS COLS K THREADS`. It must print the lines `a_forces`, `b_forces`
and `winnable`, each followed by `COUNT of PENDING`.
"""

import argparse
import json
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from statistics import mean

from timing import in_turn, new_parser, require_same, run, show, typical


def count(args: argparse.Namespace, threads: int, *options: str) -> list[str]:
    limits = ["--threads", str(threads)]
    return [
        args.inarow,
        "count",
        "--game",
        args.game,
        "--format",
        "json",
        *limits,
        *options,
    ]


def baseline(args: argparse.Namespace) -> None:
    commands = [
        [args.path, *args.game.split(","), "2"],
        count(args, 2, "--values"),
        count(args, 2),
    ]
    theirs, values, statuses = in_turn(commands, args.rounds)
    answer = json.loads(values.output)
    positions = answer["positions"]
    pending = str(positions["winnable"] + positions["dead_draw"])
    ours = [
        ("a_forces", str(answer["values"]["a"] - positions["a"]), pending),
        ("b_forces", str(answer["values"]["b"] - positions["b"]), pending),
        ("winnable", str(positions["winnable"]), pending),
    ]
    require_same(
        re.findall(r"^(\w+) (\d+) of (\d+)", theirs.output, re.MULTILINE), ours
    )
    require_same(json.loads(statuses.output)["positions"], positions)
    show("baseline", theirs)
    for name, timed in [("count --values", values), ("count", statuses)]:
        show(name, timed, f"{theirs.seconds / timed.seconds:.1f} times as fast")


def threads(args: argparse.Namespace) -> None:
    for options in [[], ["--values"]]:
        one, two = in_turn(
            [count(args, each, *options) for each in (1, 2)], args.rounds
        )
        require_same(one.output, two.output)
        with ThreadPoolExecutor(2) as pool:
            pair = typical(
                list(pool.map(run, [count(args, 1, *options)] * 2 * args.rounds))
            )
        print(" ".join(["count", *options]))
        show("  one thread", one)
        show("  two threads", two, f"{one.seconds / two.seconds:.2f} times as fast")
        show(
            "  two runs of one at once",
            pair,
            f"{2 * one.seconds / pair.seconds:.2f} times",
        )


def paths(args: argparse.Namespace) -> None:
    for options in [[], ["--values"], ["--values", "--gravity"]]:
        print(" ".join(["count", *options]))
        runs = {
            path: typical(
                [run(count(args, 2, *options), path) for _ in range(args.rounds)]
            )
            for path in ["best", "avx2", "portable"]
        }
        for path, timed in runs.items():
            require_same(timed.output, runs["best"].output)
            show(
                f"  {path}",
                timed,
                f"{timed.seconds / runs['best'].seconds:.2f} times as long",
            )


def shards(args: argparse.Namespace) -> None:
    numbers = args.only or range(1, args.shards + 1)
    commands = [
        count(args, 1, "--shard", f"{number}/{args.shards}") for number in numbers
    ]
    runs = in_turn(commands if args.only else [*commands, count(args, 1)], args.rounds)
    times = [each.cpu_seconds for each in runs[: len(commands)]]
    total = mean(times) * args.shards
    print(
        f"CPU seconds of {len(times)} shards: mean {mean(times):.4f}, most {max(times):.4f}"
    )
    print(f"slowest against the mean: {max(times) / mean(times):.2f}")
    print(f"all {args.shards} shards: {total:.3f} s")
    if not args.only:
        *parts, whole = runs
        merge = [args.inarow, "merge", "--format", "json", "/dev/stdin"]
        joined = "".join(part.output for part in parts)
        require_same(
            subprocess.check_output(merge, input=joined, text=True), whole.output
        )
        print(
            f"one run: {whole.cpu_seconds:.3f} s; shards cost {total / whole.cpu_seconds:.2f}"
        )


def main() -> None:
    parser = new_parser(__doc__)
    commands = parser.add_subparsers(required=True)
    for job, game in [
        (baseline, "4,5,4"),
        (threads, "4,6,4"),
        (paths, "4,5,4"),
        (shards, None),
    ]:
        command = commands.add_parser(job.__name__)
        command.set_defaults(job=job)
        if job is baseline:
            command.add_argument("path")
        command.add_argument("game", nargs="?" if game else None, default=game)
        if job is shards:
            command.add_argument("shards", type=int)
            command.add_argument("only", type=int, nargs="*")
    args = parser.parse_args()
    args.job(args)


if __name__ == "__main__":
    main()
