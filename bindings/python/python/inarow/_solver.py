"""Perfect play, and proofs of it."""

import functools
import json
import os
import sys
from collections.abc import Iterable
from os import PathLike
from typing import Any

import numpy as np

from . import _native, _read_many, _results
from ._game import Boards, Game
from ._layouts import Layout
from ._limits import Budget, checked_limits
from ._position import Position, checked_position
from ._request import Request, Side
from ._results import Advice, Analysis, Claim, MoveValues, Puzzle, Review, Solution
from ._words import Cell, Level


class Solver:
    """Answers questions about perfect play.

    It remembers what it proves, until it is asked about another game. Threads may share a
    solver. A pickled one keeps its settings, and not what it has proved.

    `time_limit` is in seconds for each position, and `memory` is in bytes. By default there
    is no time limit, and every core is used. The openings of Connect Four and of gomoku
    come from books, unless `book` is false. It may also be the path of a file that
    `inarow book` has made, which then serves its own game.
    """

    def __init__(
        self,
        *,
        time_limit: float | None = None,
        memory: float | None = None,
        threads: int | None = None,
        book: bool | str | PathLike[str] = True,
    ) -> None:
        self._limits = checked_limits(time_limit, memory, threads)
        # A pickled solver may be opened in another folder.
        self._book = os.path.abspath(book) if isinstance(book, str | PathLike) else book
        self._native = _native.Solver(self._limits, self._book)

    def analyse(self, position: Position) -> Analysis:
        """The status, the value, and what each move leads to."""
        drawn = self._native.analyse(checked_position(position)._native)
        return _results.analysis(json.loads(drawn["json"]), drawn["svg"])

    analyze = analyse

    def advise(self, position: Position, candidates: int = 5) -> list[Advice]:
        """Up to so many moves to play, the best first, each with its estimated chance.

        It uses the whole time limit unless it can prove the moves' values. With no time
        limit it does a fixed amount of work, which takes a fraction of a second.
        """
        if candidates < 1:
            raise ValueError(f"candidates must be at least 1, and is {candidates}")
        native = checked_position(position)._native
        return _results.advice(json.loads(self._native.advise(native, candidates)))

    def puzzle(
        self, position: Position, *, within: int | None = None, fours: bool = False
    ) -> Puzzle:
        """Every first move that wins, each with its shortest length and its line.

        `within` is the most plies that a win may take. With `fours`, every move but the last
        must threaten to make a line.
        """
        if within is not None and not 1 <= within <= sys.maxsize:
            raise ValueError(
                f"within is {within}, and must be a number of plies from 1"
            )
        native = checked_position(position)._native
        return _results.puzzle(
            json.loads(self._native.puzzle(native, within, bool(fours)))
        )

    def solve(
        self,
        position: Position,
        *,
        maker_breaker: bool = False,
        proof: str | PathLike[str] | None = None,
        checkpoint: str | PathLike[str] | None = None,
    ) -> Solution:
        """The value and one move that keeps it, found with no book.

        Under `maker_breaker` only A's lines count, and B wins by stopping them.

        `proof` names a file to write for `verify`, which is gzipped if the name ends in
        `.gz`. The time limit covers the proof too. If a limit leaves the value unknown, the file
        is left as it was. If it cuts only the proof short, `LimitError` is raised as well.

        `checkpoint` names a file in which the work is saved every minute, at the time limit and
        on Ctrl-C. If it exists, the search goes on from it. One that is damaged or for another
        question raises `ValueError`, and is left as it was.
        """
        if proof and checkpoint and _are_one_file(proof, checkpoint):
            raise ValueError("proof and checkpoint need a file each")
        native = checked_position(position)._native
        return _results.solution(
            json.loads(self._native.solve(native, maker_breaker, proof, checkpoint))
        )

    def review(self, position: Position) -> Review:
        """Judges each of the `moves` that led to `position`."""
        native = checked_position(position)._native
        if position.ply > 0 and not position.moves:
            raise ValueError(
                "a board does not say in which order it was played: read the position from its moves"
            )
        return _results.review(json.loads(self._native.review(native)))

    def choose(
        self, position: Position, *, level: Level | str = Level.PERFECT, seed: int = 0
    ) -> Cell | None:
        """A move to play, or `None` if the game is over. `seed` picks among equal moves.

        At the `perfect` level it is a best move, unless the time limit ends the search
        first, and then it is the best by estimate. `analyse` says what has been proved.
        """
        cell = self._native.choose(
            checked_position(position)._native, Level(level).value, seed
        )
        return None if cell is None else Cell(*cell)

    def move_values(
        self,
        game: Game,
        boards: Boards,
        layout: Layout | None = None,
        *,
        observer: Side | Iterable[Side] | None = None,
        notation: str | None = None,
        plies: bool = True,
    ) -> MoveValues:
        """The value of every action on each board, for the player to move.

        The boards are read as by `Game.statuses`. With `plies=False` it finds only whether
        each action wins, draws or loses, which is much quicker.

        After Ctrl-C, the `KeyboardInterrupt` has all that was finished as its `partial`.
        """
        request = Request(
            game._native, Budget(self._limits), layout, observer, notation
        )
        batch = _read_many.read(game, boards, request)
        shape = (len(batch.grids), game.actions)
        moves = MoveValues(
            value=np.zeros(shape, np.int8),
            plies=np.zeros(shape, np.int16),
            known=np.zeros(shape, np.bool_),
        )
        try:
            self._native.move_values(
                game._native, batch.grids.ravel(), batch.positions, bool(plies), moves
            )
        except KeyboardInterrupt as interrupt:
            vars(interrupt)["partial"] = moves
            interrupt.args = ("what was finished is in this exception's `partial`",)
            raise
        return moves

    def __reduce__(self) -> tuple[Any, ...]:
        rebuild = functools.partial(
            Solver,
            time_limit=self._limits.seconds,
            memory=self._limits.memory,
            threads=self._limits.threads,
            book=self._book,
        )
        return rebuild, ()


def _are_one_file(one: str | PathLike[str], other: str | PathLike[str]) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return os.path.realpath(one) == os.path.realpath(other)


def verify(path: str | PathLike[str]) -> Claim:
    """Checks the proof in a file, plain or gzipped, and gives what it proves.

    If the proof does not hold, it raises `ProofError` with the line and the reason.
    """
    return _results.claim(json.loads(_native.verify(path)))
