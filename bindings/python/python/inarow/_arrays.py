"""From whatever holds numbers to NumPy arrays, and from those to a byte for each cell."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._limits import Budget

Numbers: TypeAlias = NDArray[Any]
"""An array of integers, booleans or floats."""

Flags: TypeAlias = NDArray[np.bool_]

Grids: TypeAlias = NDArray[np.int8]
"""Boards as the native calls take them. The shape is (boards, cells), and cells run row by
row from the top left."""

EMPTY = 0
A_STONE = 1
B_STONE = 2
NO_CELL = 3
"""It makes its board illegal."""

_CELL_VALUES = (EMPTY, A_STONE, B_STONE, -1)
_WITH_PLAYERS_SWAPPED = np.array([EMPTY, B_STONE, A_STONE, NO_CELL], np.int8)

MOVES_AS_TEXT = (
    "Moves such as 4453 must be text: with pandas, read them with dtype=str. "
    "Actions go in a list for each board, such as [3, 3, 4, 2]."
)


def is_missing(item: object) -> bool:
    """Whether it is `None`, NaN, or pandas's NA."""
    return item is None or str(item) in ("nan", "<NA>")


def is_array(item: object) -> bool:
    """Whether it is a list or the like, or any library's array with at least one axis."""
    if isinstance(item, str | bytes):
        return False
    return isinstance(item, Sequence) or getattr(item, "ndim", 0) > 0


def is_numeric(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "biuf"


def as_array(given: object) -> NDArray[Any]:
    try:
        return np.asarray(given)
    except ValueError as error:
        raise ValueError(
            "the boards, or their rows, are not all of one shape"
        ) from error


def as_numbers(given: object) -> Numbers:
    """A missing number becomes NaN, which is neither a cell nor an action."""
    array = as_array(given)
    if array.dtype.kind == "O":
        # Such as a pandas frame of nullable integers.
        items = [np.nan if is_missing(item) else item for item in array.flat]
        array = np.asarray(items).reshape(array.shape)
    if not is_numeric(array):
        raise TypeError(
            f"boards must be integers, booleans or floats, not {array.dtype}"
        )
    return array


def are_cell_values(numbers: Numbers) -> Flags:
    """Whether each number is one that a board in the `grid` layout may hold."""
    return np.isin(numbers, _CELL_VALUES)


def narrowed(numbers: Numbers, dtype: type[np.integer[Any]], invalid: int) -> Numbers:
    """The numbers as `dtype`, with `invalid` for each one that it cannot hold exactly."""
    if numbers.dtype == dtype:
        return numbers
    with np.errstate(invalid="ignore"):
        narrow = numbers.astype(dtype)
    narrow[narrow != numbers] = invalid
    return narrow


def swapped(grids: Grids) -> Grids:
    """The boards with A's and B's stones exchanged. They must spell B's stones as 2."""
    return _WITH_PLAYERS_SWAPPED[grids]


def are_illegal(game: _native.Game, grids: Grids, budget: Budget) -> Flags:
    """Whether each board is proved to be one that no game reaches."""
    return game.are_illegal(grids.ravel(), budget.remaining())
