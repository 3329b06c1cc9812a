"""An opponent of any strength."""

import operator
from typing import Any

from . import _native
from ._game import Board, Game
from ._layouts import Layout
from ._native import IllegalError
from ._position import Position, checked_position
from ._request import Side


class Opponent:
    """An opponent to train against. `strength` goes from 0, which is random, to 1, our best.

    Its moves depend only on its `seed` and on the positions that it is given. So a seed repeats
    its games exactly, and one opponent's games differ from each other. A pickled one goes on from
    where it was, so give each worker a seed of its own.
    """

    def __init__(self, game: Game, strength: float = 1.0, seed: int = 0) -> None:
        if not isinstance(game, Game):
            raise TypeError(f"{game!r} is not a Game")
        if not 0 <= operator.index(seed) < 2**64:
            raise ValueError(f"seed is {seed}, and must be from 0 to 2**64 - 1")
        self._native = _native.Opponent(strength, seed, 0)
        self._game = game
        self._strength = float(strength)
        self._seed = int(seed)

    @property
    def game(self) -> Game:
        return self._game

    @property
    def strength(self) -> float:
        return self._strength

    @property
    def seed(self) -> int:
        return self._seed

    def act(
        self,
        board: Position | Board,
        layout: Layout | None = None,
        *,
        observer: Side | None = None,
    ) -> int:
        """Its action, from 0, in a position or in anything that `Game.position` reads.

        It raises `IllegalError` if the game is over.
        """
        if not isinstance(board, Position):
            board = self._game.position(board, layout=layout, observer=observer)
        action = self._native.act(checked_position(board, self._game)._native)
        if action is None:
            raise IllegalError("the game is over, so there is no action")
        return action

    def __reduce__(self) -> tuple[Any, ...]:
        settings = (self._game, self._strength, self._seed)
        return Opponent, settings, {"version": 1, "moves": self._native.moves_chosen()}

    def __setstate__(self, state: dict[str, int]) -> None:
        self._native = _native.Opponent(self._strength, self._seed, state["moves"])

    def __repr__(self) -> str:
        return f"Opponent({self._game!r}, strength={self._strength}, seed={self._seed})"
