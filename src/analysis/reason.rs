//! Short reasons for a move, which can be seen without a search.

use std::cell::OnceCell;
use std::fmt;

use serde::Serialize;

use crate::game::{Board, Cell, Geometry, MAX_WORDS, Player, Position, RenjuBoard, WideBits};

/// What a move does. It prints as a phrase that follows the move's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// It makes a line.
    Wins,
    /// It leaves the opponent no win, and more threats than one move can stop.
    Forks,
    /// It takes a cell where the opponent would make a line.
    Blocks,
    /// The opponent was ready to fork, and now cannot.
    StopsFork,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Wins => "wins at once",
            Self::Forks => "forks",
            Self::Blocks => "blocks a line",
            Self::StopsFork => "stops a fork",
        })
    }
}

impl Position {
    /// The first [`Reason`] that holds for a legal move. Misère has none, and nor has a foul. A move with a reason need
    /// not be a good one.
    pub fn reason(&self, cell: Cell) -> Option<Reason> {
        Reasons::new(self).of(cell)
    }
}

/// Finds the reasons for the moves of one position, sharing the work among them.
pub(super) struct Reasons<'a> {
    position: &'a Position,
    /// Each player's lines.
    lines: [Geometry<MAX_WORDS>; 2],
    /// Where the opponent could fork, if the mover passed.
    opponents_forks: OnceCell<WideBits>,
}

impl<'a> Reasons<'a> {
    pub(super) fn new(position: &'a Position) -> Self {
        Self {
            position,
            lines: Player::BOTH.map(|player| Geometry::new(position.game().lines_of(player))),
            opponents_forks: OnceCell::new(),
        }
    }

    pub(super) fn of(&self, cell: Cell) -> Option<Reason> {
        let game = self.position.game();
        if game.misere()
            || !self
                .position
                .play(cell)
                .is_ok_and(|child| child.foul().is_none())
        {
            return None;
        }
        let mover = self.position.mover();
        let board = self.position.board();
        let cell = game.index(cell);
        let after = board.with(mover, cell);
        if self.winning_cells(board, mover).contains(cell) {
            Some(Reason::Wins)
        } else if self.has_fork(after, mover) {
            Some(Reason::Forks)
        } else if self.winning_cells(board, mover.opponent()).contains(cell) {
            Some(Reason::Blocks)
        } else {
            self.stops_fork(after).then_some(Reason::StopsFork)
        }
    }

    /// Where `player` could make a line, if it were their turn.
    fn winning_cells(&self, board: Board<MAX_WORDS>, player: Player) -> WideBits {
        let lines = &self.lines[player.index()];
        lines.completions(board.stones(player)) & lines.playable(board.occupied())
    }

    /// Whether `player`, who has just moved, wins next whatever the reply.
    fn has_fork(&self, board: Board<MAX_WORDS>, player: Player) -> bool {
        let Some(block) = self.winning_cells(board, player).first() else {
            return false;
        };
        let blocked = board.with(player.opponent(), block);
        !self.winning_cells(blocked, player).is_empty()
            && self.winning_cells(board, player.opponent()).is_empty()
    }

    /// Those of `cells` where the opponent could fork on `board`.
    fn forks(&self, board: Board<MAX_WORDS>, cells: WideBits) -> impl Iterator<Item = usize> {
        let opponent = self.position.mover().opponent();
        let playable = cells & self.lines[opponent.index()].playable(board.occupied());
        let has_fouls = self.position.game().renju() && opponent == Player::A;
        let is_foul = move |cell| has_fouls && RenjuBoard::from(board).is_foul(cell);
        let is_fork = move |&cell: &usize| {
            self.has_fork(board.with(opponent, cell), opponent) && !is_foul(cell)
        };
        playable.into_iter().filter(is_fork)
    }

    /// Whether the opponent was ready to fork, and `after` the move can neither fork nor win.
    fn stops_fork(&self, after: Board<MAX_WORDS>) -> bool {
        let find_all = || {
            self.forks(self.position.board(), !WideBits::EMPTY)
                .collect()
        };
        let before = *self.opponents_forks.get_or_init(find_all);
        let opponent = self.position.mover().opponent();
        // Most moves leave one of the old forks, so those are tried first.
        !before.is_empty()
            && self.winning_cells(after, opponent).is_empty()
            && self.forks(after, before).next().is_none()
            && self.forks(after, !before).next().is_none()
    }
}
