//! Perfect play, by search. [`Search`] picks the engine for a game.
//!
//! | Rules | Engine |
//! |---|---|
//! | A line wins, without gravity | The [`portfolio`] of [`strong`], [`weak`], [`threats`] and [`pairing`] |
//! | Renju | The [`portfolio`] of [`renju`] and [`threats`] |
//! | A line wins, with gravity | [`gravity`] |
//! | Any others | [`alpha_beta`], which is also the portfolio's complete search under exact k |
//!
//! [`certify`] writes what they find as a proof, and [`fours`] finds every win by fours for a puzzle.
//! `docs/internals/search.md` has the outline.

mod alpha_beta;
mod certify;
mod compact;
mod engine;
pub(crate) mod fours;
mod frame;
mod gravity;
pub(crate) mod maker_breaker;
mod node_limit;
mod open_lines;
mod pairing;
mod portfolio;
pub(crate) mod pruning;
mod renju;
mod strong;
mod table;
mod task;
mod team;
#[cfg(test)]
mod tests;
pub(crate) mod threats;
mod weak;
mod worker;

pub(crate) use certify::{Item, Link, ProofGoal, Steps};
pub(crate) use engine::{Engine, Search, TableCap};
pub(crate) use node_limit::with_node_limit;
pub(crate) use portfolio::MANY_CELLS;
pub use portfolio::ThreatSearch;
use serde::Serialize;
pub(crate) use task::Task;

use crate::game::{Cell, Outcome, Player};
use crate::runtime::ColdSort;

/// A position's result under perfect play. What a limit left unproved is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The result.
    pub value: Option<Outcome>,
    /// The moves left, the winner hurrying and the loser delaying. For a draw, the empty cells.
    pub plies: Option<usize>,
}

/// A proved win whose exact length may not be known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ForcedWin {
    /// The most moves that it takes, counting both players'.
    pub at_most: usize,
    /// One way that it goes, with the loser playing real defences.
    pub line: Vec<Cell>,
}

/// As much of a solution as the limits allowed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Proved {
    /// If it is not solved, the values that it is proved not to have.
    pub(crate) ruled_out: Vec<Outcome>,
    /// The value and, unless the game is over, one move that keeps it.
    pub(crate) solved: Option<(Outcome, Option<Cell>)>,
}

impl Proved {
    pub(crate) fn solved(value: Outcome, cell: impl Into<Option<Cell>>) -> Self {
        Self {
            ruled_out: Vec::new(),
            solved: Some((value, cell.into())),
        }
    }

    pub(crate) fn ruling_out(winners: impl IntoIterator<Item = Player>) -> Self {
        Self {
            ruled_out: winners.into_iter().map(Outcome::from).collect(),
            solved: None,
        }
    }

    /// All that two attempts at one position proved.
    pub(crate) fn and(mut self, later: Self) -> Self {
        self.ruled_out.extend(later.ruled_out);
        self.ruled_out.cold_sort_by_key(|&value| value as u8);
        self.ruled_out.dedup();
        self.solved = later.solved.or(self.solved);
        self
    }

    pub(crate) fn value(&self) -> Option<Outcome> {
        self.solved.map(|(value, _)| value)
    }
}
