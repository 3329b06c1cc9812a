"""Perfect play, and proofs of it."""

import functools
import json
from os import PathLike
from typing import Any

from . import _native, _results
from ._game import Boards, Game, Position, checked
from ._layouts import Layout
from ._limits import limits
from ._results import Analysis, Claim, MoveValues, Review, Solution
from ._words import Cell, Level, Outcome, Player


class Solver:
    """Answers questions about perfect play, and remembers what it proves about the last game asked about.

    `time_limit` is in seconds for each position, and `memory` in bytes. By default there is no time
    limit, and every core is used. Connect Four's openings come from a book, unless `book` is false.
    Threads may share a solver. A pickled one keeps its settings, and not its tables.
    """

    def __init__(
        self,
        *,
        time_limit: float | None = None,
        memory: float | None = None,
        threads: int | None = None,
        book: bool = True,
    ) -> None:
        self._given, self._book = limits(time_limit, memory, threads), book
        self._native = _native.Solver(self._given, book)

    def analyse(self, position: Position) -> Analysis:
        """The status, the value, and what each move leads to."""
        data, svg = self._native.analyse(checked(position)._native)
        return _results.analysis(json.loads(data), svg)

    analyze = analyse

    def solve(
        self,
        position: Position,
        *,
        maker_breaker: bool = False,
        proof: str | PathLike[str] | None = None,
    ) -> Solution:
        """The value and one move that keeps it, with no book. `proof` names a file to write for `verify`."""
        return _results.solution(
            json.loads(
                self._native.solve(checked(position)._native, maker_breaker, proof)
            )
        )

    def review(self, position: Position) -> Review:
        """Judges each of the `moves` that led to `position`."""
        if checked(position).ply and not position.moves:
            raise ValueError(
                "a board does not say in which order it was played: read the position from its moves"
            )
        return _results.review(
            json.loads(self._native.review(checked(position)._native))
        )

    def choose(
        self, position: Position, *, level: Level | str = Level.PERFECT, seed: int = 0
    ) -> Cell | None:
        """A move, unless the game is over: a best one wherever that can be proved. `seed` picks among equals."""
        cell = self._native.choose(
            checked(position)._native, list(Level).index(Level(level)), seed
        )
        return None if cell is None else Cell(*cell)

    def move_values(
        self,
        game: Game,
        boards: Boards,
        layout: Layout = "grid",
        *,
        notation: str | None = None,
    ) -> MoveValues:
        """The value of every action on each board: an array in `layout`, or a list or column of texts."""
        cells, positions = game._cells(boards, layout, notation, self._given)
        natives = {row: position._native for row, position in positions.items()}
        value, plies = self._native.move_values(game._native, cells, natives)
        plies = plies.reshape(-1, game.actions)
        return MoveValues(value.reshape(-1, game.actions), plies, plies > 0)

    def __reduce__(self) -> tuple[Any, ...]:
        time_limit, memory, threads = self._given
        return functools.partial(
            Solver,
            time_limit=time_limit,
            memory=memory,
            threads=threads,
            book=self._book,
        ), ()


def verify(path: str | PathLike[str]) -> Claim:
    """Checks a proof in a text file. It raises `ProofError`, with the line and the reason, unless it holds."""
    data = json.loads(_native.verify(path))
    return Claim(
        **{**data, "to_move": Player(data["to_move"]), "value": Outcome(data["value"])}
    )
