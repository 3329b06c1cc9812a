"""The rules of a game, and the ways to read its positions."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable, Mapping
from typing import Any, Literal, TypeAlias, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _layouts, _native, _read_many, _results, _write
from ._layouts import ArrayLayout, Layout
from ._limits import Budget, Limits, checked_limits
from ._position import Position
from ._read_one import PositionReader
from ._request import Request, Side, player
from ._results import Counts

Board: TypeAlias = ArrayLike | Mapping[str, Any]
Boards: TypeAlias = ArrayLike | Iterable[Board | Position | None]


# A native game keeps tables that take time to build, so equal games share one.
_native_game = functools.lru_cache(maxsize=64)(_native.Game)


class Game:
    """The rules: `Game("connect4")`, or `Game(6, 7, 4, gravity=True)`.

    The names are `tictactoe` (the default), `connect4`, `gomoku`, `gomoku-standard` and
    `renju`, which takes no switch but `first`.
    Under `gravity` a stone drops down its column, under `misere` a line loses, and under
    `exact` a run longer than k is no line. `first` is the mark that A plays.
    """

    __slots__ = ("_identity", "_native")

    def __init__(
        self,
        rows: str | int = "tictactoe",
        cols: int | None = None,
        k: int | None = None,
        *,
        gravity: bool = False,
        misere: bool = False,
        exact: bool = False,
        first: Literal["X", "O"] = "X",
    ) -> None:
        if isinstance(rows, str) and cols is None and k is None:
            name = rows
        elif isinstance(rows, str) or cols is None or k is None:
            raise TypeError("give a name, or rows, cols and k")
        else:
            # The library says what is wrong with 0, and would not read a minus sign.
            sizes = [max(operator.index(size), 0) for size in (rows, cols, k)]
            name = ",".join(map(str, sizes))
        if first not in ("X", "O"):
            raise ValueError('first must be "X" or "O"')
        self._native = _native_game(
            name, bool(gravity), bool(misere), bool(exact), first == "O"
        )
        self._identity = (*self._arguments(), *self._switches().items())

    @property
    def rows(self) -> int:
        return self._native.rows

    @property
    def cols(self) -> int:
        return self._native.cols

    @property
    def k(self) -> int:
        return self._native.k

    @property
    def gravity(self) -> bool:
        return self._native.gravity

    @property
    def misere(self) -> bool:
        return self._native.misere

    @property
    def exact(self) -> bool:
        return self._native.exact

    @property
    def renju(self) -> bool:
        return self._native.renju

    @property
    def actions(self) -> int:
        """How many actions there are: the columns under gravity, and otherwise the cells."""
        return self._native.actions

    def position(
        self,
        text: Board | None = None,
        *,
        layout: Layout | None = None,
        observer: Side | None = None,
        notation: str | None = None,
        marks: str | None = None,
        to_move: Side | None = None,
        time_limit: float | None = None,
    ) -> Position:
        """Reads one position. With nothing to read, it is the empty board.

        - Text is any move list or board that the command line reads. `notation` and `marks`
          say how it is written.
        - A flat list of integers is actions from 0, so `[3, 3, 4]` is the text `"445"` in
          Connect Four. One with a 0, 1, 2 or −1 for each cell is a board.
        - A list of (row, col) pairs is moves, and an array of the board's shape is a board.
        - With `layout`, it is one board in that layout, as for `statuses`. So is `observer`.

        With `to_move` it is a set-up position, which may have any number of stones each.
        The player to move is then the observer, unless another is named.

        It raises `IllegalError` if the position is unreadable, ambiguous or illegal.
        """
        mover = None if to_move is None else player(self._native, to_move)
        if observer is None and layout in _layouts.RELATIVE:
            observer = mover
        budget = Budget(checked_limits(time_limit))
        request = Request(self._native, budget, layout, observer, notation)
        return Position(self, PositionReader(request, marks, mover).read(text))

    def statuses(
        self,
        boards: Boards,
        layout: Layout | None = None,
        *,
        observer: Side | Iterable[Side] | None = None,
        notation: str | None = None,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> NDArray[np.uint8]:
        """The `Status` of each board. An illegal or missing board is `ILLEGAL`.

        `boards` is an array whose first axis is the boards, or a list or column of texts,
        positions and arrays. With no `layout`, an array is a grid or a list of actions.

        The layouts `pettingzoo`, `pgx` and `openspiel-egocentric` show a board from one
        player's side. `observer` names that player, for all the boards or for each. Without
        it the stones decide, and where they cannot, the observer is assumed to be the player
        to move, unless PettingZoo's action mask shows that they are not.

        The time limit is for the whole call.
        """
        budget = Budget(checked_limits(time_limit, threads=threads))
        request = Request(self._native, budget, layout, observer, notation)
        batch = _read_many.read(self, boards, request)
        statuses = self._native.statuses(batch.grids.ravel(), budget.remaining())
        for index, native in batch.positions.items():
            position = Position(self, native)
            statuses[index] = position.status(time_limit=budget.remaining().seconds)
        return statuses

    @overload
    def array(
        self,
        boards: Boards,
        layout: Literal["actions"],
        *,
        notation: str | None = None,
    ) -> list[list[int]]: ...

    @overload
    def array(
        self,
        boards: Boards,
        layout: ArrayLayout = "grid",
        *,
        observer: Side | Iterable[Side] | None = None,
        notation: str | None = None,
    ) -> NDArray[Any]: ...

    def array(
        self,
        boards: Boards,
        layout: Layout = "grid",
        *,
        observer: Side | Iterable[Side] | None = None,
        notation: str | None = None,
    ) -> NDArray[Any] | list[list[int]]:
        """The boards in `layout`, with the shape and type that its library uses.

        They may be positions, texts, lists of actions or grids, as for `statuses` with no
        layout. The `observer` is by default the player to move. Games differ in length, so the
        layout `actions` gives a list of lists, and it needs each board's moves.

        It raises `IllegalError` if any board is illegal.
        """
        request = Request(self._native, Budget(Limits()), layout, observer, notation)
        if layout != "actions":
            return _write.array(self, boards, request)
        if isinstance(boards, str | bytes) or not isinstance(boards, Iterable):
            raise TypeError(f"give a list of boards, not one {type(boards).__name__}")
        return _write.action_lists(self, boards, notation)

    def count(
        self,
        *,
        values: bool = False,
        games_only: bool = False,
        time_limit: float | None = None,
        memory: float | None = None,
        threads: int | None = None,
    ) -> Counts:
        """Counts every position and every game.

        With `values` it also solves each position. Otherwise `games_only` leaves the positions
        out, which reaches larger boards. It raises `LimitError` if the count would not fit in
        `memory` bytes.
        """
        limits = checked_limits(time_limit, memory, threads)
        counted = self._native.count(values, games_only, limits)
        by_ply = [_results.counts(figures, []) for figures in counted["by_ply"]]
        return _results.counts(counted["whole"], by_ply)

    def _arguments(self) -> tuple[str | int, ...]:
        """The positional arguments that make this game."""
        return ("renju",) if self.renju else (self.rows, self.cols, self.k)

    def _switches(self) -> dict[str, Any]:
        """The keyword arguments that make this game, where they are not the defaults."""
        rules = {"gravity": self.gravity, "misere": self.misere, "exact": self.exact}
        switches: dict[str, Any] = {
            name: True for name, is_on in rules.items() if is_on
        }
        if self._native.first == "O":
            switches["first"] = "O"
        return switches

    def _pickled(self, position: _native.Position) -> tuple[Any, ...]:
        """What `pickle` stores for a position of this game."""
        origin = position.origin()
        is_b = None if origin["to_move"] is None else origin["to_move"] == "B"
        return _replay, (
            self,
            origin["board"],
            is_b,
            origin["notation"],
            position.moves(),
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Game, **self._switches()), self._arguments()

    def __repr__(self) -> str:
        switches = "".join(
            f", {name}={value!r}" for name, value in self._switches().items()
        )
        return f"Game({', '.join(map(repr, self._arguments()))}{switches})"

    def __str__(self) -> str:
        return self._native.describe()


def _replay(
    game: Game,
    board: str,
    is_b: bool | None,
    notation: str | None,
    moves: list[tuple[int, int]],
) -> Position:
    """Rebuilds a position from its first board and the moves since.

    `is_b` says who moves on that board if it was set up. Stored pickles name this function,
    so its module, name and arguments must stay as they are.
    """
    to_move = None
    if is_b is not None:
        to_move = "B" if is_b else "A"
    native = game._native.position(board, Limits(), notation="board", to_move=to_move)
    native = native.named_like(game.position(notation=notation)._native)
    for row, col in moves:
        native = native.play(row, col)
    return Position(game, native)
