"""What questions return. A field that a limit left unproved is `None`."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._words import Cell, Outcome, Player, Status, Verdict

_LABELS = ["A", "B", "Draw", "Pending (winnable)", "Pending (dead draw)"]


@dataclass(frozen=True)
class MoveValue:
    """What one move leads to. `plies` counts the move itself."""

    cell: Cell
    value: Outcome | None
    plies: int | None


@dataclass(frozen=True)
class ForcedWin:
    """A win of `at_most` so many plies, and one way that it goes."""

    at_most: int
    line: list[Cell]


@dataclass(frozen=True)
class Analysis:
    """Everything about a position. In Jupyter it shows as a picture."""

    status: Status
    can_win: list[Player] | None
    value: Outcome | None
    plies: int | None
    best: list[Cell] | None
    moves: list[MoveValue]
    line: list[Cell] | None
    forced_win: ForcedWin | None
    svg: str = field(repr=False)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Solution:
    """The value, and one move that keeps it."""

    value: Outcome | None
    move: Cell | None
    ruled_out: list[Outcome]
    nodes: int
    seconds: float


@dataclass(frozen=True)
class ReviewedMove:
    """One move of a game, with the value before and after it, and the best moves if it was not one."""

    number: int
    player: Player
    cell: Cell
    before: Outcome | None
    after: Outcome | None
    verdict: Verdict | None
    instead: list[Cell] | None
    line: list[Cell] | None


@dataclass(frozen=True)
class Review:
    """A game, move by move. Moves are numbered from 1."""

    status: Status
    moves: list[ReviewedMove]
    mistakes: list[int]
    dead_draw_at: int | None


@dataclass(frozen=True)
class MoveValues:
    """Arrays of shape (boards, actions).

    `value` is 1, 0 or -1 for the player to move, and `plies` counts the move itself. Both are 0 where
    `known` is false: for an illegal action, and for one that a limit left unproved.
    """

    value: NDArray[np.int8]
    plies: NDArray[np.int16]
    known: NDArray[np.bool_]


@dataclass(frozen=True)
class Counts:
    """Figures by `total`, `a`, `b`, `draw`, and for positions `winnable` and `dead_draw`."""

    positions: dict[str, int] | None = None
    classes: dict[str, int] | None = None
    games: dict[str, int] | None = None
    values: dict[str, int] | None = None
    by_ply: list["Counts"] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Perft:
    """Positions and sequences after 0, 1, 2… more moves. A limit leaves the lists short."""

    positions_by_ply: list[int]
    sequences_by_ply: list[int]
    sequences_by_move: dict[Cell, int] | None


@dataclass(frozen=True)
class Claim:
    """What a proof proves. `game` has the fields of the command line's JSON."""

    game: dict[str, int | bool | str]
    maker_breaker: bool
    board: str
    to_move: Player
    value: Outcome
    steps: int


def _status(label: str | None) -> Status:
    return Status.UNKNOWN if label is None else Status(_LABELS.index(label))


def _outcome(label: str | None) -> Outcome | None:
    return None if label is None else Outcome(label)


def _cells(pairs: list[list[int]] | None) -> list[Cell] | None:
    return None if pairs is None else [Cell(*pair) for pair in pairs]


def analysis(data: dict[str, Any], svg: str) -> Analysis:
    win, winners = data["forced_win"], data["can_win"]
    return Analysis(
        status=_status(data["status"]),
        can_win=None if winners is None else [Player(winner) for winner in winners],
        value=_outcome(data["value"]),
        plies=data["plies"],
        best=_cells(data["best"]),
        moves=[
            MoveValue(Cell(*move["cell"]), _outcome(move["value"]), move["plies"])
            for move in data["moves"]
        ],
        line=_cells(data["line"]),
        forced_win=win and ForcedWin(win["at_most"], _cells(win["line"]) or []),
        svg=svg,
    )


def solution(data: dict[str, Any]) -> Solution:
    move, ruled_out = (
        data["move"] and Cell(*data["move"]),
        [Outcome(value) for value in data["ruled_out"]],
    )
    return Solution(
        _outcome(data["value"]), move, ruled_out, data["nodes"], data["seconds"]
    )


def review(data: dict[str, Any]) -> Review:
    moves = [
        ReviewedMove(
            number=move["number"],
            player=Player(move["player"]),
            cell=Cell(*move["cell"]),
            before=_outcome(move["before"]["value"]),
            after=_outcome(move["after"]["value"]),
            verdict=move["verdict"] and Verdict(move["verdict"]),
            instead=_cells(move["instead"]),
            line=_cells(move["line"]),
        )
        for move in data["moves"]
    ]
    return Review(
        _status(data["status"]), moves, data["mistakes"], data["dead_draw_at"]
    )
