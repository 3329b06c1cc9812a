"""What a caller says about how boards are to be read."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from . import _layouts, _native
from ._layouts import Layout
from ._limits import Budget
from ._observers import Observers
from ._words import Player

Side: TypeAlias = Player | str
"""A `Player`, or one of "A", "B", "X" and "O" in either case."""


@dataclass(frozen=True)
class Request:
    """What the caller has said about the boards."""

    game: _native.Game
    budget: Budget
    layout: Layout | None
    observer: Side | Iterable[Side] | None
    notation: str | None

    def __post_init__(self) -> None:
        _layouts.check(self.game, self.layout, has_observer=self.observer is not None)

    def observers(self, count: int, is_waiting: list[bool] | None = None) -> Observers:
        """What is known about whose view each of `count` boards is."""
        if self.observer is None:
            return Observers(
                is_waiting=None if is_waiting is None else np.array(is_waiting, bool)
            )
        if isinstance(self.observer, str) or not isinstance(self.observer, Iterable):
            return Observers(
                is_b=np.full(count, player(self.game, self.observer) is Player.B)
            )
        is_b = [player(self.game, side) is Player.B for side in self.observer]
        if len(is_b) != count:
            raise ValueError(f"there are {count} boards, but {len(is_b)} observers")
        return Observers(is_b=np.array(is_b, bool))

    def unwrap(self, item: object) -> Observation:
        """Takes the board out of PettingZoo's dictionary. Anything else stays as it is."""
        if not isinstance(item, Mapping):
            return Observation(item, is_waiting=False)
        if self.layout != "pettingzoo" or "observation" not in item:
            raise TypeError(
                'a dictionary must be an observation, with layout="pettingzoo"'
            )
        has_actions = "action_mask" not in item or np.any(item["action_mask"])
        return Observation(item["observation"], is_waiting=not has_actions)


@dataclass(frozen=True)
class Observation:
    board: object
    is_waiting: bool
    """Whether it came with an action mask that allows nothing."""


def player(game: _native.Game, side: Side) -> Player:
    if isinstance(side, Player):
        return side
    name = side.upper() if isinstance(side, str) else None
    if name in ("A", "B"):
        return Player(name)
    if name in ("X", "O"):
        return Player.A if name == game.first else Player.B
    raise ValueError(f'{side!r} is not a player: give a Player, "A", "B", "X" or "O"')
