#!/usr/bin/env python3
"""Times the installed Python package on samples of Connect Four, in CPU time on one thread."""

import argparse
import time

import inarow

GAME = inarow.Game("connect4")


def labelling(positions: list[inarow.Position], plies: bool) -> float:
    """The seconds for each position, starting from empty tables."""
    solver = inarow.Solver(threads=1, memory=1 << 28)
    started = time.process_time()
    moves = solver.move_values(GAME, positions, plies=plies)
    seconds = time.process_time() - started
    if moves.known.sum() != sum(len(it.legal_moves()) for it in positions):
        raise SystemExit("some move has no value")
    return seconds / len(positions)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=5000)
    parser.add_argument("--plies", action="store_true", help="find the plies too")
    args = parser.parse_args()
    for strength in (None, 0.5, 0.8):
        started = time.process_time()
        sample = GAME.position().positions(
            sample=args.positions,
            status=inarow.Status.WINNABLE,
            random_play=strength is None,
            strength=strength,
            threads=1,
        )
        positions = list(sample)
        sampling = (time.process_time() - started) / len(positions)
        print(
            f"strength {strength}: {sampling * 1e3:.2f} ms to sample a position, "
            f"{labelling(positions, args.plies) * 1e3:.2f} ms to label it"
        )


if __name__ == "__main__":
    main()
