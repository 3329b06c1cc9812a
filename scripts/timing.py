"""Runs and times whole processes, for the time_*.py scripts."""

import argparse
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from statistics import median


@dataclass
class Run:
    output: str
    seconds: float
    cpu_seconds: float
    mebibytes: float


def run(command: list[str], cpu_path: str = "") -> Run:
    environment = {**os.environ, "INAROW_CPU": cpu_path}
    start = time.perf_counter()
    with subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        env=environment,
        text=True,
    ) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {' '.join(command)}")
    return Run(output, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def typical(runs: list[Run]) -> Run:
    """The median times and the highest memory, which is never less than this script's own."""
    return Run(
        runs[0].output,
        median(each.seconds for each in runs),
        median(each.cpu_seconds for each in runs),
        max(each.mebibytes for each in runs),
    )


def in_turn(
    commands: list[list[str]], rounds: int, prepare: list[str] | None = None
) -> list[Run]:
    """Alternates between the commands, so that a busy spell slows them alike."""

    def prepared(command: list[str]) -> Run:
        if prepare:
            run(prepare)
        return run(command)

    runs = [[prepared(command) for command in commands] for _ in range(rounds)]
    return [typical(list(same)) for same in zip(*runs, strict=True)]


def show(name: str, timed: Run, remark: str = "") -> None:
    print(
        f"{name:<28}{timed.seconds:9.3f} s {timed.mebibytes:7.0f} MiB  {remark}".rstrip()
    )


def require_same(first: object, second: object) -> None:
    if first != second:
        sys.exit(f"the answers differ:\n{first}\n{second}")


def new_parser(description: str | None) -> argparse.ArgumentParser:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(description=description, formatter_class=layout)
    parser.add_argument("--inarow", default="target/release/inarow")
    parser.add_argument(
        "--rounds", type=int, default=5, help="runs to take the median of"
    )
    return parser
