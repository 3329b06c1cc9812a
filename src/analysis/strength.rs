//! How well to play: a number from 0 to 1, along a ladder of ways to choose a move.

use std::fmt;

use fastrand::Rng;
use serde::Serialize;

/// One way to choose a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rung {
    /// Any legal move.
    Random,
    /// It sees so many plies ahead. Where that shows no difference, it picks among the likeliest few.
    ShortSighted { sight: usize, among: usize },
    /// It sees as far as the last of those, and otherwise follows a short search by the playing engine.
    Advised { playouts: u32 },
    /// A best move where one can be proved, and otherwise the playing engine's.
    Perfect,
}

/// The plies that [`Level::Hard`] and the rungs above it see.
pub(super) const LONG_SIGHT: usize = 7;

/// Each rung with its strength.
#[rustfmt::skip]
const LADDER: [(f64, Rung); 7] = [
    (0.0, Rung::Random),
    (Level::Easy.strength().0, Rung::ShortSighted { sight: 1, among: 12 }),
    (Level::Medium.strength().0, Rung::ShortSighted { sight: 3, among: 5 }),
    (Level::Hard.strength().0, Rung::ShortSighted { sight: LONG_SIGHT, among: 2 }),
    (0.8, Rung::Advised { playouts: 16 }),
    (0.9, Rung::Advised { playouts: 256 }),
    (Level::Perfect.strength().0, Rung::Perfect),
];

/// How well to play, from 0 for random moves to 1 for the best that we have.
///
/// A [`Level`] names one. Between two levels each move is made at one or the other by lot, and the nearer
/// is the likelier. From 0.6 on, more and more moves also follow the playing engine.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize)]
pub struct Strength(f64);

/// A number that is not from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a strength is a number from 0 to 1")]
pub struct StrengthError;

/// The strengths that have names.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// Strength 0.2. It takes a win at once, and otherwise plays at random among the twelve likeliest moves.
    Easy,
    /// Strength 0.4. It also blocks, and makes a fork if there is one.
    Medium,
    /// Strength 0.6. It sees seven moves ahead.
    Hard,
    /// Strength 1. It plays a best move where the limits allow that to be proved, and otherwise the one
    /// that [`Solver::advise`](crate::Solver::advise) would put first.
    #[default]
    Perfect,
}

impl Level {
    /// The strength of this name.
    pub const fn strength(self) -> Strength {
        Strength(match self {
            Self::Easy => 0.2,
            Self::Medium => 0.4,
            Self::Hard => 0.6,
            Self::Perfect => 1.0,
        })
    }
}

impl Strength {
    /// # Errors
    /// Unless `strength` is from 0 to 1.
    pub fn new(strength: f64) -> Result<Self, StrengthError> {
        let is_valid = (0.0..=1.0).contains(&strength);
        is_valid.then_some(Self(strength)).ok_or(StrengthError)
    }

    /// The number, from 0 to 1.
    pub fn get(self) -> f64 {
        self.0
    }

    /// One of the two rungs on either side.
    pub(super) fn draw_rung(self, rng: &mut Rng) -> Rung {
        let above = LADDER.partition_point(|&(at, _)| at < self.0).max(1);
        let (low, lower) = LADDER[above - 1];
        let (high, higher) = LADDER[above];
        let lot = f64::from(rng.u32(..)) / (f64::from(u32::MAX) + 1.0);
        if lot < (self.0 - low) / (high - low) {
            higher
        } else {
            lower
        }
    }
}

impl From<Level> for Strength {
    fn from(level: Level) -> Self {
        level.strength()
    }
}

impl Default for Strength {
    fn default() -> Self {
        Level::default().strength()
    }
}

impl fmt::Display for Strength {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
