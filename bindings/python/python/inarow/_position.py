"""A position, and the questions about it that need no solver."""

from __future__ import annotations

import contextlib
import operator
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from . import _native
from ._limits import checked_limits
from ._native import IllegalError
from ._progress import Meter
from ._results import Perft
from ._words import Cell, Foul, Player, Status

if TYPE_CHECKING:
    from ._game import Game

_MOST_PLIES = 400
_LARGEST_BATCH = 4096

# Calling an enum takes longer than the native call that gave the value, so it is looked up.
_STATUSES = tuple(Status)
_UNKNOWN = int(Status.UNKNOWN)
_PLAYERS = {"A": Player.A, "B": Player.B, None: None}


class Position:
    """A legal position, from `Game.position`. It never changes. In Jupyter it shows as a picture."""

    __slots__ = ("_native", "game")

    def __init__(self, game: Game, native: _native.Position) -> None:
        self.game = game
        self._native = native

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
        """Whose turn it is, or `None` if the game is over."""
        return _PLAYERS[self._native.to_move()]

    @property
    def moves(self) -> list[Cell]:
        """The moves that led here, as far back as they are known."""
        return [Cell(*cell) for cell in self._native.moves()]

    @property
    def foul(self) -> Foul | None:
        """Under renju, the foul that has ended the game."""
        reason = self._native.foul()
        return None if reason is None else Foul(reason)

    def forbidden(self) -> dict[Cell, Foul]:
        """Under renju with Black to move, the cells that would be fouls, each with its reason.

        They are among the legal moves, and lose at once.
        """
        return {Cell(*cell): Foul(reason) for cell, reason in self._native.forbidden()}

    def status(self, *, time_limit: float | None = None) -> Status:
        """What has happened so far. Only under gravity can that take a search."""
        number = self._native.quick_status()
        if number == _UNKNOWN:
            number = self._native.status(checked_limits(time_limit))
        return _STATUSES[number]

    def legal_moves(self) -> list[Cell]:
        """The cells that can be played, row by row from the top left."""
        return [Cell(*cell) for cell in self._native.legal_moves()]

    def play(self, move: int | str | tuple[int, int]) -> Position:
        """The position after one move.

        The move is an action from 0, a cell as (row, col), or text in the notation that
        this position was read in.
        """
        if isinstance(move, str):
            cell = self._native.read_move(move)
        elif isinstance(move, tuple | list):
            cell = self._on_board(move)
        else:
            action = operator.index(move)
            if not 0 <= action < self.game.actions:
                raise IllegalError(
                    f"action {action} is not from 0 to {self.game.actions - 1}"
                )
            cell = self._native.cell_of_action(action)
        return Position(self.game, self._native.play(*cell))

    def action(self, cell: tuple[int, int]) -> int:
        """The action that plays `cell`: its column under gravity, and else `row * cols + col`."""
        return self._native.action_of_cell(*self._on_board(cell))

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
        counts = self._native.perft(depth, checked_limits(time_limit, memory, threads))
        by_move = counts["sequences_by_move"]
        return Perft(
            positions_by_ply=counts["positions_by_ply"],
            sequences_by_ply=counts["sequences_by_ply"],
            sequences_by_move=None
            if by_move is None
            else {Cell(*cell): count for cell, count in by_move},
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
        strength: float | None = None,
        time_limit: float | None = None,
        threads: int | None = None,
    ) -> Iterator[Position]:
        """Every position that can follow, this one included. `Game.array` packs them.

        `status` and `ply` keep only some of them, and `unique` keeps one of each symmetry
        class. With `games`, there is one position for the end of each game, with its `moves`.

        `sample` draws that many at random, from `seed`. They are drawn uniformly, or with
        `random_play` by playing random moves, or with `strength` from games between two
        `Opponent`s of that strength, on so many `threads`. They may repeat unless they are
        `distinct`.

        The time limit is for the whole list, and raises `LimitError`.
        """
        if isinstance(ply, Iterable) and not isinstance(ply, range):
            raise TypeError(
                f"ply is {ply!r}: give a number, or a range such as range(0, 3)"
            )
        if isinstance(status, str):
            raise TypeError(
                f"status is {status!r}: give a Status, such as Status.DEAD_DRAW"
            )
        plies = ply if isinstance(ply, range) else range(ply, ply + 1)
        if plies.step != 1 or plies.start < 0 or not plies:
            raise ValueError(
                "ply must be a number from 0, or a range of them with no step"
            )
        if strength is not None and (sample is None or random_play):
            raise ValueError("strength goes with sample, and not with random_play")
        statuses = status if isinstance(status, Iterable) else [status]
        options: _native._ListOptions = {
            "statuses": [Status(each) for each in statuses],
            "first_ply": plies[0],
            "last_ply": plies[-1],
            "unique": bool(unique),
            "games": bool(games),
            "sample": sample,
            "seed": seed,
            "distinct": bool(distinct),
            "random_play": bool(random_play),
            "strength": strength,
        }
        limits = checked_limits(time_limit, threads=threads)
        entries = _native.Entries(self._native, options, limits)
        return self._stream(entries, None if strength is None else sample)

    def _stream(
        self, entries: _native.Entries, games: int | None
    ) -> Iterator[Position]:
        """The batches grow, so that the first position comes at once and the rest come cheaply.

        If it has `games` to play, it shows its progress.
        """
        size = 1
        done = 0
        with contextlib.closing(Meter()) as meter:
            while batch := entries.take(size):
                done += len(batch)
                if games is not None:
                    meter.show("Games played", done, games)
                for native in batch:
                    yield Position(self.game, native)
                size = min(2 * size, _LARGEST_BATCH)

    def _on_board(self, cell: Iterable[int]) -> tuple[int, int]:
        row, col = map(operator.index, cell)
        game = self.game
        if not (0 <= row < game.rows and 0 <= col < game.cols):
            raise IllegalError(
                f"({row}, {col}) is off the board, which is {game.rows}×{game.cols}"
            )
        return row, col

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Position)
            and self.game == other.game
            and self.board == other.board
            and self.to_move == other.to_move
        )

    def __hash__(self) -> int:
        return hash((self.game, self.board))

    def __reduce__(self) -> tuple[Any, ...]:
        return self.game._pickled(self._native)

    def __repr__(self) -> str:
        return f"<Position {self.board} of {self.game!r}>"

    def __str__(self) -> str:
        return self.board

    def _repr_svg_(self) -> str:
        return self._native.picture()


def checked_position(position: object, game: Game | None = None) -> Position:
    """The position, once it is known to be one, and to be of `game` if that is given."""
    if not isinstance(position, Position):
        raise TypeError(f"{position!r} is not a Position: read it with Game.position")
    if game is not None and position.game != game:
        raise ValueError(f"{position!r} is not of {game!r}")
    return position
