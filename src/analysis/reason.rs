//! Short reasons for a move, which can be seen without a search.

use std::fmt;

use serde::Serialize;

use crate::game::{Board, Cell, Geometry, MAX_WORDS, Player, Position, WideBits};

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
        f.pad(["wins at once", "forks", "blocks a line", "stops a fork"][*self as usize])
    }
}

impl Position {
    /// The first [`Reason`] that holds for a legal move. Misère has none. A move with a reason need
    /// not be a good one.
    pub fn reason(&self, cell: Cell) -> Option<Reason> {
        let (game, mover) = (
            self.game(),
            self.to_move().filter(|_| !self.game().misere())?,
        );
        self.play(cell).ok()?;
        let (sight, board, cell) = (Sight(Geometry::new(game)), self.board(), game.index(cell));
        let (after, other) = (board.with(mover, cell), mover.opponent());
        if sight.wins(board, mover).contains(cell) {
            Some(Reason::Wins)
        } else if sight.is_fork(after, mover) {
            Some(Reason::Forks)
        } else if sight.wins(board, other).contains(cell) {
            Some(Reason::Blocks)
        } else {
            let is_safe = || sight.wins(after, other).is_empty() && !sight.can_fork(after, other);
            (sight.can_fork(board, other) && is_safe()).then_some(Reason::StopsFork)
        }
    }
}

struct Sight(Geometry<MAX_WORDS>);

impl Sight {
    /// Where `player` could make a line, if it were their turn.
    fn wins(&self, board: Board<MAX_WORDS>, player: Player) -> WideBits {
        self.0.completions(board.stones(player)) & self.0.playable(board.occupied())
    }

    /// Whether `player`, who has just moved, wins next whatever the reply.
    fn is_fork(&self, board: Board<MAX_WORDS>, player: Player) -> bool {
        let outlasts = |block| {
            !self
                .wins(board.with(player.opponent(), block), player)
                .is_empty()
        };
        self.wins(board, player).first().is_some_and(outlasts)
            && self.wins(board, player.opponent()).is_empty()
    }

    fn can_fork(&self, board: Board<MAX_WORDS>, player: Player) -> bool {
        self.0
            .playable(board.occupied())
            .into_iter()
            .any(|cell| self.is_fork(board.with(player, cell), player))
    }
}
