"""The game's words."""

from enum import Enum, IntEnum
from typing import NamedTuple


class Cell(NamedTuple):
    """A cell, counted from 0 with row 0 on top."""

    row: int
    col: int


class Player(Enum):
    """A moves first."""

    A = "A"
    B = "B"


class Outcome(Enum):
    """How a game ends."""

    A = "A"
    B = "B"
    DRAW = "Draw"


class Status(IntEnum):
    """What has happened so far. It says nothing about perfect play."""

    A = 0
    B = 1
    DRAW = 2
    WINNABLE = 3
    DEAD_DRAW = 4
    ILLEGAL = 5
    UNKNOWN = 6


class Foul(Enum):
    """What makes a move of Black's a foul under renju."""

    OVERLINE = "overline"
    DOUBLE_FOUR = "double four"
    DOUBLE_THREE = "double three"


class Verdict(Enum):
    """How a move compares with perfect play. Only a mistake changes the result."""

    BEST = "best"
    SLOWER_WIN = "slower_win"
    FASTER_LOSS = "faster_loss"
    MISTAKE = "mistake"


class Level(Enum):
    """How well `Solver.choose` plays."""

    EASY = "easy"
    MEDIUM = "medium"
    HARD = "hard"
    PERFECT = "perfect"
