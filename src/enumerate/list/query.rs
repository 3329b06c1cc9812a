//! What to list.

use std::ops::RangeInclusive;

use crate::position::Position;
use crate::rules::Status;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Positions,
    Games,
}

/// The positions or games that follow `from` and pass every filter.
#[derive(Clone, Debug)]
pub(crate) struct Query {
    pub(crate) kind: Kind,
    pub(crate) from: Position,
    /// Of a position, or of a game's last position.
    pub(crate) statuses: Vec<Status>,
    /// Counted from the empty board.
    pub(crate) plies: RangeInclusive<usize>,
    /// One of each symmetry class.
    pub(crate) unique: bool,
}

impl Query {
    pub(crate) fn all(kind: Kind, from: Position) -> Self {
        Self {
            kind,
            from,
            statuses: Status::ALL.to_vec(),
            plies: 0..=usize::MAX,
            unique: false,
        }
    }

    #[inline]
    pub(super) fn wants(&self, status: Status) -> bool {
        self.statuses.contains(&status)
    }

    /// The plies asked for, less those that cannot follow `from`.
    pub(super) fn open_plies(&self) -> RangeInclusive<usize> {
        let last = match self.from.outcome() {
            Some(_) => self.from.ply(),
            None => self.from.game().cells(),
        };
        self.from.ply().max(*self.plies.start())..=last.min(*self.plies.end())
    }
}

/// One listed position or game.
pub(crate) struct Entry<'a> {
    /// For a game, its last position.
    pub(crate) position: Position,
    pub(crate) status: Status,
    /// For a game, the cell numbers played after the query's `from`.
    pub(crate) moves: &'a [u16],
}
