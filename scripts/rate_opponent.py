#!/usr/bin/env python3
"""Rates the installed Python package's `Opponent` by a round robin, and times its moves."""

import argparse
import itertools
import time

import inarow
import numpy as np
from numpy.typing import NDArray


class TimedPlayer:
    def __init__(self, game: inarow.Game, strength: float, seed: int) -> None:
        self.opponent = inarow.Opponent(game, strength, seed)
        self.seconds: list[float] = []

    def play(self, position: inarow.Position) -> inarow.Position:
        started = time.process_time()
        action = self.opponent.act(position)
        self.seconds.append(time.process_time() - started)
        return position.play(action)


def first_players_score(game: inarow.Game, players: list[TimedPlayer]) -> float:
    position = game.position()
    while position.to_move is not None:
        position = players[position.ply % 2].play(position)
    return {inarow.Status.A: 1, inarow.Status.B: 0}.get(position.status(), 0.5)


def ratings(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Elo by maximum likelihood, with the first player at 0. `points[i, j]` is what i took from j.

    Each pair of neighbours is given one more draw, which keeps a clean sweep finite.
    """
    count = len(points)
    points = points + (np.eye(count, k=1) + np.eye(count, k=-1)) / 2
    games = points + points.T
    odds = np.ones(count)
    for _ in range(20_000):
        odds = points.sum(axis=1) / (games / np.add.outer(odds, odds)).sum(axis=1)
        odds /= odds[0]
    return 400 * np.log10(odds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", help="such as connect4")
    parser.add_argument("--games", type=int, default=20, help="for each pair")
    parser.add_argument(
        "--strengths", type=float, nargs="+", default=[n / 10 for n in range(11)]
    )
    args = parser.parse_args()
    game = inarow.Game(args.game)
    players = [TimedPlayer(game, it, seed) for seed, it in enumerate(args.strengths)]
    points = np.zeros((len(players), len(players)))
    for first, second in itertools.permutations(range(len(players)), 2):
        for _ in range(args.games // 2):
            score = first_players_score(game, [players[first], players[second]])
            points[first, second] += score
            points[second, first] += 1 - score
    print(f"{points.sum():.0f} games")
    print("strength     Elo  against the one before  CPU time of a move")
    for place, (player, elo) in enumerate(zip(players, ratings(points), strict=True)):
        share = f"{points[place, place - 1] / args.games:.0%}" if place else ""
        mean = np.mean(player.seconds) * 1e3
        print(f"{player.opponent.strength:8} {elo:7.0f} {share:>23} {mean:16.3f} ms")


if __name__ == "__main__":
    main()
