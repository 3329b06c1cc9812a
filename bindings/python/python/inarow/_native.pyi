"""The native half, whose source is in `bindings/python/src`.

Boards cross as one flat array, with a byte for each cell. A player crosses as "A" or "B".
"""

from collections.abc import Sequence
from os import PathLike
from typing import TypeAlias, TypedDict, final, type_check_only

import numpy as np
from numpy.typing import NDArray

from ._limits import Limits
from ._results import MoveValues

__all__ = [
    "Entries",
    "Game",
    "IllegalError",
    "LimitError",
    "Opponent",
    "Position",
    "ProofError",
    "Solver",
    "common",
    "verify",
]

_Boards: TypeAlias = NDArray[np.int8]
_Cell: TypeAlias = tuple[int, int]
_Figures: TypeAlias = dict[str, dict[str, int] | None]
_Path: TypeAlias = str | PathLike[str]

@type_check_only
class _CountedGame(TypedDict):
    whole: _Figures
    by_ply: list[_Figures]

@type_check_only
class _ReadTexts(TypedDict):
    boards: _Boards
    set_up: dict[int, Position]

@type_check_only
class _Origin(TypedDict):
    board: str
    to_move: str | None
    notation: str | None

@type_check_only
class _PerftCounts(TypedDict):
    positions_by_ply: list[int]
    sequences_by_ply: list[int]
    sequences_by_move: list[tuple[_Cell, int]] | None

@type_check_only
class _ListOptions(TypedDict):
    statuses: Sequence[int]
    first_ply: int
    last_ply: int
    unique: bool
    games: bool
    sample: int | None
    seed: int
    distinct: bool
    random_play: bool
    strength: float | None

@type_check_only
class _DrawnAnalysis(TypedDict):
    json: str
    svg: str

class IllegalError(ValueError): ...
class LimitError(RuntimeError): ...
class ProofError(ValueError): ...

@final
class Game:
    def __new__(
        cls, name: str, gravity: bool, misere: bool, exact: bool, o_starts: bool
    ) -> Game: ...
    @property
    def rows(self) -> int: ...
    @property
    def cols(self) -> int: ...
    @property
    def k(self) -> int: ...
    @property
    def cells(self) -> int: ...
    @property
    def actions(self) -> int: ...
    @property
    def gravity(self) -> bool: ...
    @property
    def misere(self) -> bool: ...
    @property
    def exact(self) -> bool: ...
    @property
    def first(self) -> str: ...
    def describe(self) -> str: ...
    def position(
        self,
        text: str | None,
        limits: Limits,
        *,
        notation: str | None = None,
        marks: str | None = None,
        to_move: str | None = None,
    ) -> Position: ...
    def read(
        self, texts: Sequence[str | None], notation: str | None, limits: Limits
    ) -> _ReadTexts: ...
    def replay(
        self, actions: NDArray[np.int16], lengths: NDArray[np.uintp], limits: Limits
    ) -> _Boards: ...
    def statuses(self, boards: _Boards, limits: Limits) -> NDArray[np.uint8]: ...
    def are_illegal(self, boards: _Boards, limits: Limits) -> NDArray[np.bool_]: ...
    def count(self, values: bool, games_only: bool, limits: Limits) -> _CountedGame: ...

@final
class Position:
    def board(self) -> str: ...
    def cells(self) -> list[int]: ...
    def to_move(self) -> str | None: ...
    def ply(self) -> int: ...
    def moves(self) -> list[_Cell]: ...
    def origin(self) -> _Origin: ...
    def named_like(self, other: Position) -> Position: ...
    def picture(self) -> str: ...
    def legal_moves(self) -> list[_Cell]: ...
    def play(self, row: int, col: int) -> Position: ...
    def cell_of_action(self, action: int) -> _Cell: ...
    def action_of_cell(self, row: int, col: int) -> int: ...
    def read_move(self, text: str) -> _Cell: ...
    def name(self, row: int, col: int) -> str: ...
    def quick_status(self) -> int: ...
    def status(self, limits: Limits) -> int: ...
    def perft(self, depth: int, limits: Limits) -> _PerftCounts: ...

@final
class Entries:
    def __new__(
        cls, start: Position, options: _ListOptions, limits: Limits
    ) -> Entries: ...
    def take(self, count: int) -> list[Position]: ...

@final
class Opponent:
    def __new__(cls, level: float, seed: int, moves_chosen: int) -> Opponent: ...
    def moves_chosen(self) -> int: ...
    def act(self, at: Position) -> int | None: ...

@final
class Solver:
    def __new__(cls, limits: Limits, book: bool) -> Solver: ...
    def analyse(self, at: Position) -> _DrawnAnalysis: ...
    def solve(
        self,
        at: Position,
        maker_breaker: bool,
        proof: _Path | None,
        checkpoint: _Path | None,
    ) -> str: ...
    def advise(self, at: Position, candidates: int) -> str: ...
    def puzzle(self, at: Position, within: int | None, fours: bool) -> str: ...
    def review(self, end: Position) -> str: ...
    def choose(self, at: Position, level: str, seed: int) -> _Cell | None: ...
    def move_values(
        self,
        game: Game,
        boards: _Boards,
        positions: dict[int, Position],
        wants_plies: bool,
        moves: MoveValues,
    ) -> None: ...

def verify(path: _Path) -> str: ...
def common(words: Sequence[str]) -> list[str]: ...
