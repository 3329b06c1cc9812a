"""Boards as other libraries hold them, turned into a byte for each cell.

`docs/python.md` has a table of the layouts, and the tests check each against its library.
"""

import functools
import sys
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from . import _arrays, _native, _observers
from ._arrays import A_STONE, B_STONE, EMPTY, NO_CELL, Grids, Numbers
from ._limits import Budget
from ._observers import Observers

ArrayLayout: TypeAlias = Literal[
    "grid",
    "kaggle",
    "openspiel",
    "openspiel-egocentric",
    "openspiel-gomoku",
    "openspiel-mnk",
    "pettingzoo",
    "pgx",
]
Layout: TypeAlias = Literal["actions", ArrayLayout]

RELATIVE = ("openspiel-egocentric", "pettingzoo", "pgx")
"""The layouts that show a board from an observer's side."""

_USE_EGOCENTRIC = (
    'Use layout="openspiel-egocentric", or give state.history() with no layout.'
)


def check(game: _native.Game, layout: str | None, *, has_observer: bool) -> None:
    if layout is not None and layout not in get_args(Layout):
        names = ", ".join(get_args(Layout))
        raise ValueError(f"layout must be one of {names}, not {layout!r}")
    if layout == "openspiel-egocentric" and not game.gravity:
        raise ValueError(
            'only OpenSpiel\'s connect_four is egocentric: use layout="openspiel"'
        )
    if layout in ("openspiel-gomoku", "openspiel-mnk") and game.gravity:
        raise ValueError(f'{layout} has no gravity: use layout="openspiel"')
    if has_observer and layout not in RELATIVE:
        names = ", ".join(RELATIVE)
        raise ValueError(f"observer goes only with one of the layouts {names}")


def grids(
    game: _native.Game,
    boards: Numbers,
    layout: Layout,
    observers: Observers,
    budget: Budget,
) -> Grids:
    """The first axis of `boards` is the boards. A cell that makes no sense is `NO_CELL`."""
    _check_shape(game, boards, layout)
    count = len(boards)
    if layout in ("grid", "kaggle"):
        cells = _arrays.narrowed(boards, np.int8, NO_CELL).reshape(count, game.cells)
        return (
            np.where(cells < 0, np.int8(NO_CELL), cells)
            if layout == "kaggle"
            else cells
        )

    if layout in ("pettingzoo", "pgx"):
        own = boards[..., 0].reshape(count, game.cells)
        other = boards[..., 1].reshape(count, game.cells)
        return _observers.resolve(game, _from_planes(own, other), observers, budget)

    if not game.gravity:
        return _from_mnk_or_gomoku(game, boards.reshape(count, 3, game.cells))

    # OpenSpiel's connect_four counts its rows from the bottom.
    upright = boards.reshape(count, 3, game.rows, game.cols)[:, :, ::-1]
    planes = upright.reshape(count, 3, game.cells)
    if layout == "openspiel-egocentric":
        # The observer's own stones are in the second plane, not the first.
        views = _from_one_hot(a=planes[:, 1], b=planes[:, 0], empty=planes[:, 2])
        return _observers.resolve(game, views, observers, budget)
    cells = _from_one_hot(a=planes[:, 0], b=planes[:, 1], empty=planes[:, 2])
    _refuse_if_egocentric(game, cells, budget)
    return cells


def _check_shape(game: _native.Game, boards: Numbers, layout: Layout) -> None:
    rows, cols = game.rows, game.cols
    shapes: list[tuple[int, ...]]
    if layout == "grid":
        shapes = [(rows, cols), (game.cells,)]
    elif layout == "kaggle":
        shapes = [(game.cells,)]
    elif layout in ("pettingzoo", "pgx"):
        shapes = [(rows, cols, 2)]
    else:
        shapes = [(3, rows, cols), (3, game.cells), (3 * game.cells,)]
    if boards.shape[1:] not in shapes:
        expected = " or ".join(map(str, shapes))
        raise ValueError(
            f"in layout {layout!r} each board has the shape {expected}, not {boards.shape[1:]}"
        )


def _from_planes(a: Numbers, b: Numbers) -> Grids:
    """Each plane has 1 where that player has a stone, and 0 elsewhere."""
    has_a = a == 1
    has_b = b == 1
    # A cell with both stones comes to NO_CELL.
    cells: Grids = has_a.view(np.int8) * np.int8(A_STONE) + has_b.view(
        np.int8
    ) * np.int8(B_STONE)
    cells[(a != has_a) | (b != has_b)] = NO_CELL
    return cells


def _from_one_hot(a: Numbers, b: Numbers, empty: Numbers) -> Grids:
    cells = _from_planes(a, b)
    cells[empty != (cells == EMPTY)] = NO_CELL
    return cells


def _from_mnk_or_gomoku(game: _native.Game, planes: Numbers) -> Grids:
    """OpenSpiel's games without gravity order their three planes in two ways:

    - `tic_tac_toe` and `mnk` have the empty cells, then B's stones, then A's;
    - `gomoku` has A's stones, then B's, then all ones if A is to move, and else all zeros.

    Either may have been reshaped, so they are told apart by what they hold. In `mnk` the
    last plane is all alike only before A has moved, and then the first is all ones, which
    in `gomoku` it never is. Only a board of one cell can be read both ways.
    """
    if game.cells == 1:
        raise ValueError("on one cell, OpenSpiel's mnk and gomoku cannot be told apart")
    first, second, last = planes.swapaxes(0, 1)
    cells = _from_one_hot(a=last, b=second, empty=first)
    says_a_moves = (last == 1).all(axis=1)
    is_gomoku = (says_a_moves | (last == 0).all(axis=1)) & ~(first == 1).all(axis=1)
    cells[is_gomoku] = _from_planes(first[is_gomoku], second[is_gomoku])
    return cells


def _refuse_if_egocentric(game: _native.Game, cells: Grids, budget: Budget) -> None:
    """An egocentric tensor has the same shape, but in A's view the players are swapped."""
    pyspiel = sys.modules.get("pyspiel")
    if pyspiel is not None and not _puts_a_first(pyspiel):
        raise ValueError(
            "the OpenSpiel that is loaded is older than 1.6.11, "
            f"and orders the planes of connect_four in another way. {_USE_EGOCENTRIC}"
        )
    illegal = np.flatnonzero(_arrays.are_illegal(game, cells, budget))
    legal_if_swapped = illegal[
        ~_arrays.are_illegal(game, _arrays.swapped(cells[illegal]), budget)
    ]
    if len(legal_if_swapped) > 0:
        raise ValueError(
            f"board {legal_if_swapped[0]} is legal only with the players swapped, as OpenSpiel "
            f"gives it before 1.6.11 or with egocentric_obs_tensor. {_USE_EGOCENTRIC}"
        )


@functools.cache
def _puts_a_first(pyspiel: Any) -> bool:
    """Whether this OpenSpiel's first plane has A's first stone and nothing else."""
    state = pyspiel.load_game("connect_four").new_initial_state()
    state.apply_action(0)
    return list(state.observation_tensor(0)[:2]) == [1, 0]
