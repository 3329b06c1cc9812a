"""Exact answers for tic-tac-toe, Connect Four, gomoku and every k-in-a-row game.

>>> import inarow
>>> inarow.Game().position("OXX/XXO/OO.").status()
<Status.DEAD_DRAW: 4>

Whatever a limit leaves unproved is `None` or `UNKNOWN`, never a guess. Estimates have
names of their own: `advice` and `chance`.
"""

from collections.abc import Iterable

from . import _native
from ._game import Game
from ._native import IllegalError, LimitError, ProofError
from ._opponent import Opponent
from ._position import Position
from ._results import (
    Advice,
    Analysis,
    Claim,
    Counts,
    ForcedWin,
    MoveValue,
    MoveValues,
    Perft,
    Puzzle,
    Review,
    ReviewedMove,
    Solution,
    WinningLine,
)
from ._solver import Solver, verify
from ._words import Cell, Foul, Level, Outcome, Player, Status, Verdict

__all__ = [
    "Advice",
    "Analysis",
    "Cell",
    "Claim",
    "Counts",
    "ForcedWin",
    "Foul",
    "Game",
    "IllegalError",
    "Level",
    "LimitError",
    "MoveValue",
    "MoveValues",
    "Opponent",
    "Outcome",
    "Perft",
    "Player",
    "Position",
    "ProofError",
    "Puzzle",
    "Review",
    "ReviewedMove",
    "Solution",
    "Solver",
    "Status",
    "Verdict",
    "WinningLine",
    "common",
    "verify",
]


def common(words: Iterable[str]) -> list[str]:
    """The characters that are in every word, repeats included, sorted by code point."""
    if isinstance(words, str):
        raise TypeError("give a list of words, not one string")
    return _native.common(list(words))
