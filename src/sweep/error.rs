//! Why a count, or a part of one, was not made.

use crate::limits::{Stopped, size};
use crate::rules::Game;

/// Why [`Game::count`] has no answer, or lacks a figure.
///
/// ```
/// use inarow::{CountError, CountScope, Game, Limits};
///
/// let refusal = Game::GOMOKU.count(CountScope::Statuses, &Limits::default());
/// assert!(matches!(refusal, Err(CountError::TooManyBoards { .. })));
/// ```
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// The count is past what the sweep can number, whatever the limits.
    #[error("there are about {boards:.1e} boards to visit, too many to count{}", instead(*fits))]
    #[non_exhaustive]
    TooManyBoards {
        /// The boards with a possible number of stones for each player.
        boards: f64,
        /// A smaller board on which the same count would fit.
        fits: Option<Game>,
    },
    /// It would need more memory than the limit.
    #[error("it needs about {} of memory, and the limit is {}{}", size(*needed), size(*limit as f64), instead(*fits))]
    #[non_exhaustive]
    TooLittleMemory {
        /// The estimate, in bytes.
        needed: f64,
        /// The limit, in bytes.
        limit: u64,
        /// A smaller board on which the same count would fit.
        fits: Option<Game>,
    },
    /// The system refused memory that was within the limit.
    #[error("the system refused the memory")]
    OutOfMemory,
    /// More games reach one position than its counter holds.
    #[error("more games reach one position than its counter holds")]
    Overflow,
    /// Time ran out, or the count was cancelled.
    #[error("the count was stopped before it finished")]
    Stopped,
}

impl From<Stopped> for CountError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

fn instead(fits: Option<Game>) -> String {
    fits.map_or_else(String::new, |game| format!("; {game} would fit"))
}
