"""Flat lists of numbers, which are actions from 0 unless they can only be the cells of a board.

A flat board has a number for each cell, and those numbers are 0, 1, 2 or −1. A list of
actions that long fills the board, so it uses every action. In a game with more than three
actions it therefore has a 3, and no list can be both.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _arrays, _native
from ._arrays import Grids, Numbers
from ._limits import Budget
from ._native import IllegalError

_NO_ACTION = -1
_SAY_WHICH = 'say which with layout="actions" or layout="grid"'


@dataclass(frozen=True)
class FlatLists:
    """Lists of any lengths, laid end to end."""

    numbers: Numbers
    lengths: NDArray[np.uintp]

    @classmethod
    def of(cls, lists: list[Numbers]) -> FlatLists:
        lengths = np.array([len(each) for each in lists], np.uintp)
        return cls(np.concatenate(lists), lengths)

    @classmethod
    def of_rows(cls, table: Numbers) -> FlatLists:
        count, length = table.shape
        return cls(table.ravel(), np.full(count, length, np.uintp))


def are_boards(game: _native.Game, lists: FlatLists, budget: Budget) -> bool:
    """Whether the lists are all flat boards, and not all actions. It refuses any doubt."""
    is_full_length = lists.lengths == game.cells
    in_full_list = np.repeat(is_full_length, lists.lengths.astype(np.intp))
    full_lists = lists.numbers[in_full_list].reshape(-1, game.cells)
    boards = full_lists[_arrays.are_cell_values(full_lists).all(axis=1)]
    if len(boards) == 0:
        return False
    if game.actions <= 3:
        if _arrays.are_illegal(game, boards.astype(np.int8), budget).all():
            return False
        raise IllegalError(
            f"{game.cells} such numbers may be actions or a board's cells: {_SAY_WHICH}"
        )
    if len(boards) < len(lists.lengths):
        raise IllegalError(
            f"some of the lists look like actions, and some like a board's cells: {_SAY_WHICH}"
        )
    return True


def refuse_one_board(game: _native.Game, lists: FlatLists) -> None:
    """Where many boards are wanted, the rows of a single one could pass for lists of actions."""
    is_board_shaped = (
        len(lists.lengths) == game.rows and (lists.lengths == game.cols).all()
    )
    if is_board_shaped and _arrays.are_cell_values(lists.numbers).all():
        raise IllegalError(
            f"this looks like one board, and many have the shape (boards, {game.rows}, {game.cols}): "
            'put it in a list, or give layout="actions" if each row is a game'
        )


def refuse_other_table(game: _native.Game, table: Numbers) -> None:
    """A table in which no row could be a game or a board was meant as something else."""
    width = table.shape[1]
    if width > game.cells:
        raise ValueError(
            f"each row has {width} numbers, and the board has {game.cells} cells: "
            "give the rows' layout, or leave out the other columns"
        )
    if width == 1 and table.size > 0 and (table >= game.actions).all():
        raise TypeError(f"board 0 is {table[0, 0]}. {_arrays.MOVES_AS_TEXT}")


def checked(numbers: Numbers) -> NDArray[np.int16]:
    """The numbers as actions. One that is no whole number becomes an action that no game has."""
    if numbers.dtype.kind == "b" and numbers.size > 0:
        raise TypeError("actions are integers, not booleans")
    return _arrays.narrowed(numbers, np.int16, _NO_ACTION)


def replay(
    game: _native.Game, lists: FlatLists, budget: Budget
) -> tuple[Grids, dict[int, _native.Position]]:
    """The board after each list, and by index the positions that a foul has ended.

    A list with an illegal action gives an illegal board.
    """
    read = game.replay(checked(lists.numbers), lists.lengths, budget.remaining())
    return read["boards"].reshape(-1, game.cells), read["positions"]
