"""Writes boards as other libraries hold them. It is the other direction of `_layouts.py`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _arrays, _native, _read_many
from ._arrays import A_STONE, B_STONE, EMPTY, Flags, Grids, Numbers
from ._native import IllegalError
from ._position import Position, checked_position
from ._request import Request
from ._words import Status

if TYPE_CHECKING:
    from ._game import Game


def action_lists(
    game: Game, boards: Iterable[Any], notation: str | None
) -> list[list[int]]:
    if getattr(boards, "ndim", 1) > 1:
        # To iterate over a pandas frame gives the names of its columns.
        boards = np.asarray(boards)
    lists = []
    for index, board in enumerate(boards):
        if not isinstance(board, Position):
            board = game.position(board, notation=notation)
        moves = checked_position(board, game).moves
        if len(moves) < board.ply:
            raise ValueError(
                f"board {index} does not say in which order it was played: give its moves"
            )
        lists.append([board.action(cell) for cell in moves])
    return lists


def array(game: Game, boards: object, request: Request) -> Numbers:
    """The boards are read with no layout, and written in that of `request`."""
    rules = request.game
    reading = Request(rules, request.budget, None, None, request.notation)
    batch = _read_many.read(game, boards, reading)
    grids = _checked_grids(batch, request)
    b_moves: Flags = np.count_nonzero(grids, axis=1) % 2 == 1
    for index, position in batch.positions.items():
        if (mover := position.to_move()) is not None:
            b_moves[index] = mover == "B"

    layout = request.layout or "grid"
    if layout == "kaggle":
        return grids
    if layout == "grid":
        return grids.reshape(-1, rules.rows, rules.cols)
    if layout in ("openspiel", "openspiel-gomoku", "openspiel-mnk"):
        return _openspiel(batch, grids, b_moves, request)

    is_b = request.observers(len(grids)).is_b
    if is_b is None:
        is_b = b_moves
    views = np.where(is_b[:, np.newaxis], _arrays.swapped(grids), grids)
    if layout == "openspiel-egocentric":
        return _planes(rules, views, [B_STONE, A_STONE, EMPTY])[:, :, ::-1].copy()
    planes = np.stack([views == A_STONE, views == B_STONE], axis=-1)
    planes = planes.reshape(-1, rules.rows, rules.cols, 2)
    return planes if layout == "pgx" else planes.astype(np.int8)


def _checked_grids(batch: _read_many.Batch, request: Request) -> Grids:
    """Every board's cells, with B's stones as 2."""
    grids: Grids = np.where(batch.grids == -1, np.int8(B_STONE), batch.grids)
    is_unchecked = np.ones(len(grids), np.bool_)
    for index, position in batch.positions.items():
        grids[index] = position.cells()
        is_unchecked[index] = False
    unchecked = np.flatnonzero(is_unchecked)
    illegal = unchecked[
        _arrays.are_illegal(request.game, grids[unchecked], request.budget)
    ]
    if len(illegal) > 0:
        raise IllegalError(f"board {illegal[0]} is missing, unreadable or illegal")
    return grids


def _openspiel(
    batch: _read_many.Batch, grids: Grids, b_moves: Flags, request: Request
) -> Numbers:
    game, layout = request.game, request.layout
    if game.gravity:
        return _planes(game, grids, [A_STONE, B_STONE, EMPTY])[:, :, ::-1].copy()
    is_gomoku = (game.rows, game.cols, game.k) == (15, 15, 5)
    if layout == "openspiel-mnk" or (layout == "openspiel" and not is_gomoku):
        return _planes(game, grids, [EMPTY, B_STONE, A_STONE])
    planes = _planes(game, grids, [A_STONE, B_STONE, EMPTY]).reshape(-1, 3, game.cells)
    # The last plane says whether A is to move, and once the game is over nobody is.
    is_over = game.statuses(grids.ravel(), request.budget.remaining()) <= Status.DRAW
    for index, position in batch.positions.items():
        is_over[index] = position.to_move() is None
    planes[:, 2] = ~(b_moves | is_over)[:, np.newaxis]
    return planes


def _planes(game: _native.Game, grids: Grids, contents: list[int]) -> Numbers:
    """A plane for each of `contents`, with 1 in the cells that hold it."""
    planes = np.stack([grids == content for content in contents], axis=1)
    return planes.astype(np.float32).reshape(-1, len(contents), game.rows, game.cols)
