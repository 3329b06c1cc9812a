#!/usr/bin/env python3
"""Solves Connect Four positions with bitbully for `run`, which describes the protocol.

Usage: driver.py mtdf|nullWindow. Neither search is the faster on every set.
"""

import importlib
import sys
import time


def main() -> None:
    core = importlib.import_module("bitbully.bitbully_core")
    solver, mtdf = core.BitBullyCore(), sys.argv[1] == "mtdf"
    assert not solver.isBookLoaded()
    for line in map(str.strip, sys.stdin):
        if line == "forget":
            solver.resetTranspositionTable()
            continue
        board = core.BoardCore()
        if not board.setBoard([int(digit) - 1 for digit in line]):
            sys.exit(f"not a legal game: {line}")
        cpu, wall = time.process_time(), time.perf_counter()
        score = solver.mtdf(board, 0) if mtdf else solver.nullWindow(board)
        print(score, time.process_time() - cpu, time.perf_counter() - wall, flush=True)


if __name__ == "__main__":
    main()
