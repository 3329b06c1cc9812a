"""Boards as other libraries hold them, turned into one byte for each cell, row by row from the top."""

from collections.abc import Iterator, ValuesView
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

Layout: TypeAlias = Literal["grid", "openspiel", "pettingzoo", "pgx", "kaggle"]

NO_CELL = 3
"""It makes its board illegal."""


AS_TEXT = "Moves such as 4453 must be text: with pandas, read them with dtype=str."


def is_missing(item: object) -> bool:
    """`None`, NaN, or pandas's NA."""
    return item is None or str(item) in ("nan", "<NA>")


def as_array(boards: object) -> NDArray[Any]:
    """Numbers if the boards are all arrays of one shape, and otherwise one object for each board."""
    if isinstance(boards, Iterator | ValuesView):
        boards = list(boards)
    if isinstance(boards, list | tuple) and not all(
        isinstance(board, list | tuple | np.ndarray) for board in boards
    ):
        # NumPy would pad every string to the longest.
        return np.fromiter(boards, object, len(boards))
    try:
        array = np.asarray(boards)
    except ValueError as error:
        raise ValueError("the boards are not all of one shape") from error
    if array.dtype.kind == "O" and array.ndim > 1:
        # Such as a pandas frame of nullable integers.
        numbers = np.vectorize(lambda cell: NO_CELL if is_missing(cell) else cell, "O")
        return np.asarray(numbers(array).tolist())
    # pandas takes an empty column for floats.
    is_empty = array.ndim == 1 and array.dtype.kind == "f" and np.isnan(array).all()
    return array.astype(object) if is_empty else array


def check(layout: str) -> None:
    if layout not in get_args(Layout):
        raise ValueError(
            f"layout must be one of {', '.join(get_args(Layout))}, not {layout!r}"
        )


def cells(
    boards: NDArray[Any], layout: Layout, rows: int, cols: int, gravity: bool
) -> NDArray[np.int8]:
    shapes = {
        "grid": (rows, cols),
        "kaggle": (rows * cols,),
        "openspiel": (3, rows, cols),
    }
    shape = shapes.get(layout, (rows, cols, 2))
    if boards.shape == (0,):
        return np.empty(0, np.int8)
    if boards.shape[1:] != shape:
        expected = ", ".join(map(str, ("boards", *shape)))
        raise ValueError(
            f"layout {layout!r} needs an array of shape ({expected}), not {boards.shape}"
            + (f". {AS_TEXT}" if boards.ndim == 1 else "")
        )
    if boards.dtype.kind not in "biuf":
        raise TypeError(
            f"boards must be integers, booleans or floats, not {boards.dtype}"
        )
    if layout == "grid":
        grid = _bytes(boards)
    elif layout == "kaggle":
        grid = np.where(boards < 0, np.int8(NO_CELL), _bytes(boards))
    elif layout == "openspiel":
        planes = boards[:, :, ::-1] if gravity else boards[:, ::-1]
        grid = _stones(planes[:, 0], planes[:, 1])
        grid[planes[:, 2] != (grid == 0)] = NO_CELL
    else:
        own, other = boards[..., 0], boards[..., 1]
        is_first = (
            np.count_nonzero(own, axis=(1, 2)) == np.count_nonzero(other, axis=(1, 2))
        )[:, None, None]
        grid = _stones(np.where(is_first, own, other), np.where(is_first, other, own))
    return np.ascontiguousarray(grid).reshape(-1)


def _bytes(boards: NDArray[Any]) -> NDArray[np.int8]:
    if boards.dtype == np.int8:
        return boards
    with np.errstate(invalid="ignore"):
        narrow = boards.astype(np.int8)
    narrow[narrow != boards] = NO_CELL
    return narrow


def _stones(first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.int8]:
    grid: NDArray[np.int8] = (first == 1).view(np.int8) + 2 * (second == 1).view(
        np.int8
    )
    grid[(first != (first == 1)) | (second != (second == 1))] = NO_CELL
    return grid
