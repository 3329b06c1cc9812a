//! What a sweep finds at each ply, and the figures that follow from it.

use std::ops::{Add, Mul};

use serde::{Deserialize, Serialize};

use crate::census::games::line_at;
use crate::census::{Report, Subject};
use crate::game::{Game, Status, Symmetry};

/// Some positions of one ply, in terms that hold under any rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Seen {
    /// Without a line.
    pub(super) open: u64,
    /// With a line.
    pub(super) won: u64,
    /// The open ones where no continuation makes a line, full boards included.
    pub(super) dead: u64,
}

impl Seen {
    pub(super) fn checked_add(self, other: Self) -> Option<Self> {
        Some(Self {
            open: self.open.checked_add(other.open)?,
            won: self.won.checked_add(other.won)?,
            dead: self.dead.checked_add(other.dead)?,
        })
    }

    fn by_status(self, game: Game, ply: usize) -> [u64; 5] {
        let is_full = ply == game.cells();
        let mut counts = [0; 5];
        counts[Status::from(line_at(game, ply)) as usize] = self.won;
        counts[if is_full {
            Status::Draw
        } else {
            Status::DeadDraw
        } as usize] = self.dead;
        counts[Status::Winnable as usize] = self.open - self.dead;
        counts
    }
}

impl Add for Seen {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            open: self.open + other.open,
            won: self.won + other.won,
            dead: self.dead + other.dead,
        }
    }
}

impl Mul<u64> for Seen {
    type Output = Self;

    fn mul(self, times: u64) -> Self {
        Self {
            open: self.open * times,
            won: self.won * times,
            dead: self.dead * times,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlySeen {
    pub(super) all: Seen,
    /// Each position once for every symmetry, the identity apart, that leaves it unchanged.
    pub(super) symmetric: Seen,
}

impl Add for PlySeen {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            all: self.all + other.all,
            symmetric: self.symmetric + other.symmetric,
        }
    }
}

/// Adds two sets of figures, ply by ply.
pub(super) fn add_plies<T: Add<Output = T>>(one: Vec<T>, other: Vec<T>) -> Vec<T> {
    one.into_iter().zip(other).map(|(a, b)| a + b).collect()
}

/// The positions and their classes.
pub(super) fn report(game: Game, plies: &[PlySeen]) -> Report {
    let symmetries = Symmetry::group(game).len() as u64;
    let rows = |of: fn(&PlySeen) -> Seen| {
        plies
            .iter()
            .enumerate()
            .map(move |(ply, seen)| of(seen).by_status(game, ply))
    };
    // Burnside's lemma: the classes are the mean number that a symmetry leaves alone.
    let classes =
        rows(|seen| seen.all + seen.symmetric).map(|fixed| fixed.map(|count| count / symmetries));
    Report::new(game)
        .with(Subject::Positions, Ok(rows(|seen| seen.all)))
        .with(Subject::Classes, Ok(classes))
}
