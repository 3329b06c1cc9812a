"""Reads the many boards that `Game.statuses` and `Solver.move_values` are given.

They are one array, or else a list or column that may mix texts, positions, arrays and gaps.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np

from . import _actions, _arrays, _layouts, _native
from ._actions import FlatLists
from ._arrays import Grids, Numbers
from ._observers import Observers
from ._position import Position, checked_position
from ._request import Request

if TYPE_CHECKING:
    from ._game import Game


@dataclass(frozen=True)
class Batch:
    grids: Grids
    positions: dict[int, _native.Position] = field(default_factory=dict)
    """They stand in for the grids at their indices, since cells do not say whose turn it is
    in a set-up position, nor that a foul has ended a game."""


def read(game: Game, boards: object, request: Request) -> Batch:
    if hasattr(boards, "__array__") and _arrays.is_array(boards):
        array = np.asarray(boards)
        if array.ndim == 1 or (array.ndim == 2 and _numbers_are_text(request)):
            return _read_items(game, array.tolist(), request)
        # Numbers are judged by one board's shape, and a text may follow any number of gaps.
        sample = array[0] if len(array) > 0 and _arrays.is_numeric(array) else array
        if len(array) > 0 and _is_for_parser(sample, request):
            # A table of one column is that column.
            items = array[:, 0] if array.shape[1:] == (1,) else array
            return _read_items(game, items.tolist(), request)
        return _read_array(_arrays.as_numbers(array), request)
    if isinstance(boards, str | bytes | Mapping) or not isinstance(boards, Iterable):
        raise TypeError(f"give a list of boards, not one {type(boards).__name__}")
    return _read_items(game, list(boards), request)


def _read_array(boards: Numbers, request: Request) -> Batch:
    if boards.ndim == 2 and request.layout in (None, "actions"):
        lists = FlatLists.of_rows(boards)
        if request.layout is None:
            _actions.refuse_one_board(request.game, lists)
            _actions.refuse_other_table(request.game, boards)
        return _read_flat_lists(lists, request)
    return Batch(_read_in_layout(boards, request.observers(len(boards)), request))


def _read_items(game: Game, items: list[object], request: Request) -> Batch:
    texts: list[str | None] = [None] * len(items)
    positions: dict[int, _native.Position] = {}
    flat_lists: dict[int, Numbers] = {}
    arrays: dict[int, Numbers] = {}
    is_waiting = [False] * len(items)
    for index, item in enumerate(items):
        if isinstance(item, str):
            texts[index] = item
        elif isinstance(item, bytes):
            texts[index] = item.decode()
        elif isinstance(item, Position):
            positions[index] = checked_position(item, game)._native
        elif isinstance(item, Mapping) or _arrays.is_array(item):
            observation = request.unwrap(item)
            is_waiting[index] = observation.is_waiting
            board = _arrays.as_array(observation.board)
            if _is_for_parser(board, request):
                texts[index] = str(board.tolist())
                continue
            numbers = _arrays.as_numbers(board)
            if numbers.ndim > 1 or request.layout not in (None, "actions"):
                arrays[index] = numbers
            elif _numbers_are_text(request):
                texts[index] = str(numbers.tolist())
            else:
                flat_lists[index] = numbers
        elif not _arrays.is_missing(item):
            raise TypeError(f"board {index} is {item!r}. {_arrays.MOVES_AS_TEXT}")

    # This leaves an illegal board wherever there is no text, which is right for a gap.
    column = request.game.read(texts, request.notation, request.budget.remaining())
    grids = column["boards"].reshape(len(items), request.game.cells)
    if flat_lists:
        lists = FlatLists.of(list(flat_lists.values()))
        if request.layout is None and len(flat_lists) == len(items):
            _actions.refuse_one_board(request.game, lists)
        indices = list(flat_lists)
        replayed = _read_flat_lists(lists, request)
        grids[indices] = replayed.grids
        positions |= {indices[at]: it for at, it in replayed.positions.items()}
    if arrays:
        indices = list(arrays)
        observers = request.observers(len(items), is_waiting).of(indices)
        grids[indices] = _read_in_layout(
            _arrays.as_numbers(list(arrays.values())), observers, request
        )
    return Batch(grids, positions | column["positions"])


def _is_for_parser(board: object, request: Request) -> bool:
    """Whether one board is an array of marks or of names, or a list of (row, col) pairs."""
    if request.layout is not None:
        return False
    array = _arrays.as_array(board)
    game = request.game
    if not _arrays.is_numeric(array):
        # In whole boards `None` is the mark of an empty cell, as for `Game.position`.
        marks = (str, type(None)) if array.size % game.cells == 0 else (str,)
        return any(isinstance(item, marks) for item in array.flat)
    if array.shape[1:] != (2,) or array.shape == (game.rows, game.cols):
        return False
    # Two planes of 0 and 1 for each cell are an observation that lacks its layout.
    return len(array) != game.cells or bool(array.max() > 1)


def _numbers_are_text(request: Request) -> bool:
    """A notation with no layout says how lists of numbers count, as it does for texts."""
    return request.layout is None and request.notation is not None


def _read_flat_lists(lists: FlatLists, request: Request) -> Batch:
    game = request.game
    if request.layout is None and _actions.are_boards(game, lists, request.budget):
        return Batch(lists.numbers.reshape(-1, game.cells).astype(np.int8))
    return Batch(*_actions.replay(game, lists, request.budget))


def _read_in_layout(boards: Numbers, observers: Observers, request: Request) -> Grids:
    if request.layout == "actions":
        raise ValueError(
            f"a board's actions are one flat list, not of shape {boards.shape[1:]}"
        )
    return _layouts.grids(
        request.game, boards, request.layout or "grid", observers, request.budget
    )
