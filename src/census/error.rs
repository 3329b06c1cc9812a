//! Why a count, or a part of one, was not made.

use crate::game::Game;
use crate::runtime::Stopped;

/// Why a count has no answer, or lacks a figure.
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
    /// The count outgrew its estimate, and reached the limit.
    #[error("it reached the limit of {} of memory", size(*limit as f64))]
    #[non_exhaustive]
    MemoryReached {
        /// The limit, in bytes.
        limit: u64,
    },
    /// The system refused memory that was within the limit.
    #[error("the system refused the memory")]
    OutOfMemory,
    /// More games reach one position than its counter holds.
    #[error("more games reach one position than its counter holds")]
    Overflow,
    /// Under gravity, the positions were counted by a method that does not follow games.
    #[error("with gravity they are a costly count of their own; ask for a count of games only")]
    GamesLeftOut,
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

/// An amount of memory in words, rounded up so that a limit of this size is enough.
fn size(bytes: f64) -> String {
    let units = ["KiB", "MiB", "GiB", "TiB", "PiB"];
    let power = (bytes.log2() / 10.0).clamp(1.0, units.len() as f64) as i32;
    let number = (bytes / 1024_f64.powi(power) * 10.0).ceil() / 10.0;
    format!("{number} {}", units[power as usize - 1])
}
