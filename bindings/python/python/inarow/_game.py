"""Games and positions."""

from __future__ import annotations

import functools
import operator
from collections.abc import Iterable, Iterator
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _layouts, _native
from ._layouts import Layout
from ._limits import Given, limits
from ._native import IllegalError
from ._results import Counts, Perft
from ._words import Cell, Player, Status

Boards = ArrayLike | Iterable["str | Position | ArrayLike | None"]


_STATUSES = tuple(Status)
_UNKNOWN = int(Status.UNKNOWN)
_MOST_PLIES = 400
_MOST_AT_ONCE = 4096


@functools.lru_cache(maxsize=64)
def _rules(
    name: str, gravity: bool, misere: bool, exact: bool, o_starts: bool
) -> _native.Game:
    return _native.Game(name, gravity, misere, exact, o_starts)


class Game:
    """The rules: `Game("connect4")`, or `Game(6, 7, 4, gravity=True)`.

    The names are `tictactoe` (the default), `connect4`, `gomoku` and `gomoku-standard`. Under `misere`
    a line loses, and under `exact` a run longer than k is no line. `first` is the mark that A plays.
    """

    __slots__ = ("_first", "_native", "_rules")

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
            name = ",".join(
                str(max(operator.index(number), 0)) for number in (rows, cols, k)
            )
        if first not in ("X", "O"):
            raise ValueError('first must be "X" or "O"')
        self._native = _rules(
            name, bool(gravity), bool(misere), bool(exact), first == "O"
        )
        self._rules, self._first = self._native.rules(), first

    @property
    def rows(self) -> int:
        return self._rules[0]

    @property
    def cols(self) -> int:
        return self._rules[1]

    @property
    def k(self) -> int:
        return self._rules[2]

    @property
    def gravity(self) -> bool:
        return self._rules[3]

    @property
    def misere(self) -> bool:
        return self._rules[4]

    @property
    def exact(self) -> bool:
        return self._rules[5]

    @property
    def actions(self) -> int:
        """How many there are: the columns under gravity, and otherwise the cells."""
        return self.cols if self.gravity else self.rows * self.cols

    def position(
        self,
        text: ArrayLike | None = None,
        *,
        notation: str | None = None,
        marks: str | None = None,
        to_move: Player | str | None = None,
        time_limit: float | None = None,
    ) -> Position:
        """Reads any move list or board that the command line does, or an array of one.

        With no text, it is the empty board.

        With `to_move` it is a set-up position, with any number of stones each. It raises `IllegalError`
        if the text is unreadable, ambiguous or illegal.
        """
        if not isinstance(text, str | None):
            text = str(np.asarray(text).tolist())
        side = to_move.upper() if isinstance(to_move, str) else to_move
        if side in ("X", "O"):
            side = Player.A if side == self._first else Player.B
        is_b = None if side is None else Player(side) is Player.B
        return Position(
            self,
            self._native.position(
                None if text == "" else text,
                notation,
                marks,
                is_b,
                limits(time_limit),
            ),
        )

    def statuses(
        self,
        boards: Boards,
        layout: Layout = "grid",
        *,
        notation: str | None = None,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> NDArray[np.uint8]:
        """One `Status` for each board: an array in `layout`, or a list or column of texts.

        An illegal board is `ILLEGAL`, and the rest go on. The time limit is for the whole call.
        """
        given = limits(time_limit, None, threads)
        cells, positions = self._cells(boards, layout, notation, given)
        statuses = self._native.statuses(cells, given)
        for row, position in positions.items():
            statuses[row] = position.status(time_limit=time_limit)
        return statuses

    def array(self, boards: Iterable[Position]) -> NDArray[np.int8]:
        """Positions in the `grid` layout, of shape (boards, rows, cols)."""
        cells = np.fromiter(
            (cell for board in boards for cell in self._own(board)._native.cells()),
            np.int8,
        )
        return cells.reshape(-1, self.rows, self.cols)

    def count(
        self,
        *,
        values: bool = False,
        games_only: bool = False,
        time_limit: float | None = None,
        memory: float | None = None,
        threads: int | None = None,
    ) -> Counts:
        """Counts every position and game. It raises `LimitError` if that would not fit in `memory` bytes."""
        whole, *plies = self._native.count(
            values, games_only, limits(time_limit, memory, threads)
        )

        def counts(
            rows: dict[str, dict[str, int] | None], by_ply: list[Counts]
        ) -> Counts:
            return Counts(
                rows.get("positions"),
                rows.get("classes"),
                rows.get("games"),
                rows.get("values"),
                by_ply,
            )

        return counts(whole, [counts(rows, []) for rows in plies])

    def _cells(
        self, boards: Boards, layout: Layout, notation: str | None, given: Given
    ) -> tuple[NDArray[np.int8], dict[int, Position]]:
        """A byte for each cell; and by row, the `Position`s, whose cells do not say whose turn it is."""
        _layouts.check(layout)
        if isinstance(boards, str):
            raise TypeError("give a list of texts, not one string")
        shape = self.rows, self.cols, self.gravity
        array = _layouts.as_array(boards)
        if array.ndim != 1 or array.dtype.kind not in "OUTS":
            return _layouts.cells(array, layout, *shape), {}
        items = [
            item.decode() if isinstance(item, bytes) else item
            for item in array.tolist()
        ]
        positions: dict[int, Position] = {}
        arrays: dict[int, object] = {}
        for row, item in enumerate(items):
            if isinstance(item, str):
                continue
            if isinstance(item, Position):
                positions[row] = self._own(item)
            elif isinstance(item, list | tuple | np.ndarray):
                arrays[row] = item
            elif not _layouts.is_missing(item):
                raise TypeError(f"board {row} is {item!r}. {_layouts.AS_TEXT}")
        texts = [item if isinstance(item, str) else None for item in items]
        cells = self._native.read(texts, notation, given)
        if arrays:
            packed = _layouts.cells(_layouts.as_array(arrays.values()), layout, *shape)
            cells.reshape(len(items), -1)[list(arrays)] = packed.reshape(
                len(arrays), -1
            )
        return cells, positions

    def _own(self, position: Position) -> Position:
        if checked(position).game != self:
            raise ValueError(f"{position!r} is not of {self!r}")
        return position

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (self._rules, self._first) == (
            other._rules,
            other._first,
        )

    def __hash__(self) -> int:
        return hash((self._rules, self._first))

    def _switches(self) -> dict[str, Any]:
        switches = {
            "gravity": self.gravity,
            "misere": self.misere,
            "exact": self.exact,
            "first": self._first == "O" and "O",
        }
        return {name: value for name, value in switches.items() if value}

    def __reduce__(self) -> tuple[Any, ...]:
        return functools.partial(Game, **self._switches()), self._rules[:3]

    def __repr__(self) -> str:
        switches = "".join(
            f", {name}={value!r}" for name, value in self._switches().items()
        )
        return f"Game({self.rows}, {self.cols}, {self.k}{switches})"

    def __str__(self) -> str:
        return self._native.describe()


class Position:
    """A legal position, from `Game.position`. It never changes. In Jupyter it shows as a picture."""

    __slots__ = ("_native", "game")

    def __init__(self, game: Game, native: _native.Position) -> None:
        self.game, self._native = game, native

    @property
    def board(self) -> str:
        """The rows from the top, joined by `/`."""
        return self._native.board()

    @property
    def ply(self) -> int:
        """How many stones there are."""
        return self._native.ply()

    @property
    def to_move(self) -> Player | None:
        """Whose turn it is, unless the game is over."""
        player = self._native.to_move()
        return None if player is None else (Player.A, Player.B)[player]

    @property
    def moves(self) -> list[Cell]:
        """The moves that led here, as far back as they are known."""
        return [Cell(*cell) for cell in self._native.moves()]

    def status(self, *, time_limit: float | None = None) -> Status:
        """What has happened so far. Only under gravity can that take a search."""
        number = self._native.quick_status()
        return _STATUSES[
            number if number != _UNKNOWN else self._native.status(limits(time_limit))
        ]

    def legal_moves(self) -> list[Cell]:
        """Row by row from the top left."""
        return [Cell(*cell) for cell in self._native.legal_moves()]

    def play(self, move: int | str | tuple[int, int]) -> Position:
        """The position after a move: a cell, an action from 0, or text in this position's notation."""
        game = self.game
        if isinstance(move, str):
            cell = self._native.read_move(move)
        elif isinstance(move, tuple | list):
            cell = move
        elif not 0 <= operator.index(move) < game.actions:
            raise IllegalError(f"action {move} is not from 0 to {game.actions - 1}")
        else:
            cell = (
                self._native.landing(move) or (0, move)
                if game.gravity
                else divmod(operator.index(move), game.cols)
            )
        return Position(game, self._native.play(*self._on_board(cell)))

    def action(self, cell: tuple[int, int]) -> int:
        """The number of the move to `cell`: its column under gravity, and otherwise `row * cols + col`."""
        row, col = self._on_board(cell)
        return col if self.game.gravity else row * self.game.cols + col

    def name(self, cell: tuple[int, int]) -> str:
        """The move to `cell`, in the notation that this position was read in."""
        return self._native.name(*self._on_board(cell))

    def perft(
        self,
        depth: int,
        *,
        time_limit: float | None = None,
        memory: float | None = None,
        threads: int | None = None,
    ) -> Perft:
        """Counts the positions and the sequences of moves that follow within `depth` moves."""
        if not 0 <= depth <= _MOST_PLIES:
            raise ValueError(f"depth must be from 0 to {_MOST_PLIES}")
        positions, sequences, split = self._native.perft(
            depth, limits(time_limit, memory, threads)
        )
        return Perft(
            positions,
            sequences,
            None if split is None else {Cell(*cell): count for cell, count in split},
        )

    def positions(
        self,
        *,
        status: Status | Iterable[Status] = _STATUSES,
        ply: int | range = range(_MOST_PLIES + 1),
        unique: bool = False,
        games: bool = False,
        sample: int | None = None,
        seed: int = 0,
        distinct: bool = False,
        random_play: bool = False,
        time_limit: float | None = None,
    ) -> Iterator[Position]:
        """Every position that can follow, this one included; `Game.array` packs them.

        `unique` keeps one of each symmetry class. With `games`, each is the end of one game, and has its
        `moves`. `sample` draws so many uniformly, or from `random_play`, with repeats unless `distinct`.
        A time limit is for the whole list, and raises `LimitError`.
        """
        plies = ply if isinstance(ply, range) else range(ply, ply + 1)
        if plies.step != 1 or plies.start < 0 or not plies:
            raise ValueError(
                "ply must be a number from 0, or a range of them with no step"
            )
        drawn = None if sample is None else (sample, seed, distinct, random_play)
        wanted = status if isinstance(status, Iterable) else [status]
        statuses = [Status(each) for each in wanted]
        entries = self._native.entries(
            (games, unique),
            statuses,
            (plies[0], plies[-1]),
            drawn,
            limits(time_limit),
        )

        def stream() -> Iterator[Position]:
            count = 1
            while batch := entries.take(count):
                yield from (Position(self.game, native) for native in batch)
                count = min(2 * count, _MOST_AT_ONCE)

        return stream()

    def _on_board(self, cell: tuple[int, int]) -> tuple[int, int]:
        row, col = map(operator.index, cell)
        if not (0 <= row < self.game.rows and 0 <= col < self.game.cols):
            raise IllegalError(
                f"({row}, {col}) is off the board, which is {self.game.rows}×{self.game.cols}"
            )
        return row, col

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and (
            self.game,
            self.board,
            self.to_move,
        ) == (other.game, other.board, other.to_move)

    def __hash__(self) -> int:
        return hash((self.game, self.board))

    def __reduce__(self) -> tuple[Any, ...]:
        return _replay, (self.game, *self._native.origin(), self._native.moves())

    def __repr__(self) -> str:
        return f"<Position {self.board} of {self.game!r}>"

    def __str__(self) -> str:
        return self.board

    def _repr_svg_(self) -> str:
        return self._native.picture()


def checked(position: Position) -> Position:
    if not isinstance(position, Position):
        raise TypeError(f"{position!r} is not a Position: read it with Game.position")
    return position


def _replay(
    game: Game,
    board: str,
    is_b: bool | None,
    notation: str | None,
    moves: list[tuple[int, int]],
) -> Position:
    """Pickles name this function, so its arguments must stay as they are."""
    native = game._native.position(board, "board", None, is_b, limits())
    native = native.named_like(game.position(notation=notation)._native)
    for row, col in moves:
        native = native.play(row, col)
    return Position(game, native)
