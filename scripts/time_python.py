#!/usr/bin/env python3
"""Times the installed Python package beside NumPy, OpenSpiel and bitbully, on one thread unless it says so."""

import random
import statistics
import time
import timeit
from collections.abc import Callable

import bitbully
import inarow
import numpy as np
import pyspiel


def best(work: Callable[[], object], number: int = 1) -> float:
    return min(timeit.repeat(work, number=number, repeat=5)) / number


def openings(plies: range, count: int) -> list[inarow.Position]:
    """Random play, in which nobody can win at once."""
    rng, game = random.Random(1), inarow.Game("connect4")
    found: list[inarow.Position] = []
    while len(found) < count:
        position = game.position()
        for _ in range(rng.choice(plies)):
            position = position.play(rng.choice(position.legal_moves()))
            if any(
                position.play(cell).to_move is None for cell in position.legal_moves()
            ):
                break
        else:
            found.append(position)
    return found


def race(name: str, positions: list[inarow.Position], book: bool) -> None:
    """Both keep their tables from one position to the next."""
    ours = inarow.Solver(threads=1, memory=1 << 27, book=book)
    theirs = bitbully.BitBully(opening_book="default" if book else None)
    times: list[tuple[float, float]] = []
    for position in positions:
        board = bitbully.Board([cell.col for cell in position.moves])
        started = time.perf_counter()
        moves = ours.move_values(position.game, [position])
        middle = time.perf_counter()
        scores = theirs.score_all_moves(board)
        times.append((middle - started, time.perf_counter() - middle))
        if any(np.sign(score) != moves.value[0, col] for col, score in scores.items()):
            raise SystemExit(f"the answers differ on {position}")
    mean, peer = (statistics.mean(side) for side in zip(*times, strict=True))
    print(
        f"{name}: {mean * 1e3:.1f} ms, bitbully {peer * 1e3:.1f} ms, {peer / mean:.1f} times as fast"
    )


def main() -> None:
    game = inarow.Game()
    boards = np.random.default_rng(1).choice(
        game.array(game.position().positions()), 10_000_000
    )
    ours, copy = best(lambda: game.statuses(boards)), best(boards.copy)
    print(
        f"statuses of ten million boards, every core: {ours * 1e3:.1f} ms, {ours / copy:.2f} times a copy"
    )
    position, state = (
        game.position("X../.O./..."),
        pyspiel.load_game("tic_tac_toe").new_initial_state(),
    )
    print(
        f"status: {best(position.status, 10**5) * 1e9:.0f} ns, is_terminal {best(state.is_terminal, 10**5) * 1e9:.0f} ns"
    )
    race("plies 0 to 20, with books", openings(range(21), 300), True)
    race("plies 10 to 20, without", openings(range(10, 21), 60), False)


if __name__ == "__main__":
    main()
