"""Makes a Connect Four data set, trains a small policy on it, and measures how well that plays.

It needs only NumPy. Give a number of positions to use more or fewer than 40,000.
"""

import sys
from dataclasses import dataclass
from typing import Any, TypeAlias

import inarow
import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

GAME = inarow.Game("connect4")
HIDDEN = 256
EPOCHS = 30
BATCH = 128
STRENGTHS = [0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8]
GAMES = 100


@dataclass
class Examples:
    planes: Array
    """Each board as the player to move sees it."""
    legal: Array
    keeps: Array
    """The actions that keep the value of the position. Any other is a mistake."""


def labelled(positions: list[inarow.Position], solver: inarow.Solver) -> Examples:
    moves = solver.move_values(GAME, positions, plies=False)
    best = np.where(moves.known, moves.value, -1).max(axis=1, keepdims=True)
    keeps = moves.known & (moves.value == best)
    # A position in which no action is a mistake has nothing to teach.
    matters = (keeps != moves.known).any(axis=1)
    planes = GAME.array(positions, layout="pgx")
    return Examples(planes[matters], moves.known[matters], keeps[matters])


def with_mirror_images(examples: Examples) -> Examples:
    return Examples(
        np.concatenate([examples.planes, examples.planes[:, :, ::-1]]),
        np.concatenate([examples.legal, examples.legal[:, ::-1]]),
        np.concatenate([examples.keeps, examples.keeps[:, ::-1]]),
    )


class Policy:
    """A network with one hidden layer, which gives each action a score."""

    def __init__(self, rng: np.random.Generator) -> None:
        inputs = 2 * GAME.rows * GAME.cols + 1
        self.first = rng.normal(0, 0.1, (inputs, HIDDEN)).astype(np.float32)
        self.second = np.zeros((HIDDEN, GAME.actions), np.float32)

    @staticmethod
    def inputs(planes: Array) -> Array:
        """The cells, and a constant 1 in place of biases."""
        cells = planes.reshape(len(planes), -1)
        return np.column_stack([cells, np.ones(len(cells))]).astype(np.float32)

    def actions(self, planes: Array, legal: Array) -> Array:
        scores = np.maximum(self.inputs(planes) @ self.first, 0) @ self.second
        best: Array = np.where(legal, scores, -np.inf).argmax(axis=1)
        return best

    def learn(self, planes: Array, legal: Array, keeps: Array, rate: float) -> None:
        """One step of gradient descent, towards an even choice among the actions that keep."""
        inputs = self.inputs(planes)
        hidden = np.maximum(inputs @ self.first, 0)
        scores = np.where(legal, hidden @ self.second, -np.inf)
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        target = keeps / keeps.sum(axis=1, keepdims=True)
        error = (odds / odds.sum(axis=1, keepdims=True) - target) / len(planes)
        self.first -= rate * inputs.T @ (error @ self.second.T * (hidden > 0))
        self.second -= rate * hidden.T @ error


def trained(examples: Examples) -> Policy:
    rng = np.random.default_rng(0)
    policy = Policy(rng)
    count = len(examples.planes)
    for epoch in range(EPOCHS):
        rate = 0.5 * (1 - epoch / EPOCHS)
        for rows in np.array_split(rng.permutation(count), count // BATCH + 1):
            policy.learn(
                examples.planes[rows], examples.legal[rows], examples.keeps[rows], rate
            )
    return policy


def score(policy: Policy, opponent: inarow.Opponent) -> float:
    """The policy's share of the points. It starts half of the games."""
    points = 0.0
    for side in [inarow.Player.A, inarow.Player.B] * (GAMES // 2):
        position = GAME.position()
        while position.to_move is not None:
            if position.to_move is side:
                planes = GAME.array([position], layout="pgx")
                is_open = planes[:, 0].sum(axis=-1) == 0
                position = position.play(policy.actions(planes, is_open)[0])
            else:
                position = position.play(opponent.act(position))
        result = position.status().name
        points += {side.name: 1, "DRAW": 0.5}.get(result, 0)
    return points / GAMES


def main(size: int) -> None:
    sample = GAME.position().positions(
        sample=size, strength=0.5, seed=1, status=inarow.Status.WINNABLE
    )
    # No position that is tested may have been learnt, even as a mirror image.
    unseen: dict[str, inarow.Position] = {}
    for position in sample:
        mirrored = "/".join(row[::-1] for row in position.board.split("/"))
        unseen[min(position.board, mirrored)] = position
    positions = list(unseen.values())
    cut = len(positions) * 9 // 10
    solver = inarow.Solver(memory=1e9)
    training = with_mirror_images(labelled(positions[:cut], solver))
    test = labelled(positions[cut:], solver)
    print(f"{len(training.planes)} boards to learn, and {len(test.planes)} to test")

    policy = trained(training)
    chosen = policy.actions(test.planes, test.legal)
    mistakes = 1 - test.keeps[np.arange(len(chosen)), chosen].mean()
    by_chance = 1 - (test.keeps.sum(axis=1) / test.legal.sum(axis=1)).mean()
    print(f"mistakes: {mistakes:.0%}, where random moves make {by_chance:.0%}")

    scores = [score(policy, inarow.Opponent(GAME, it, seed=2)) for it in STRENGTHS]
    for strength, share in zip(STRENGTHS, scores, strict=True):
        print(f"against strength {strength}: scores {share:.0%}")
    falling = np.minimum.accumulate(scores)
    rating = np.interp(0.5, falling[::-1], STRENGTHS[::-1])
    print(f"rating: it is a match for strength {rating:.2f}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 40_000)
