//! Why a count, or a part of one, was not made.

use bytesize::ByteSize;

use crate::game::Game;
use crate::runtime::Stopped;

/// Why a count has no answer, or lacks a figure.
///
/// ```
/// use inarow::{Census, CountError, Game, Limits};
///
/// let refusal = Census::new(Game::GOMOKU).run(&Limits::default());
/// assert!(matches!(refusal, Err(CountError::TooManyBoards { .. })));
/// ```
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CountError {
    /// The count is past what any method can number, whatever the limits.
    #[error("there are about {boards:.1e} boards to visit, too many to count{}", instead(*fits))]
    #[non_exhaustive]
    TooManyBoards {
        /// The boards with a possible number of stones for each player.
        boards: f64,
        /// A smaller board on which the same count would fit.
        fits: Option<Game>,
    },
    /// It would need more memory than the limit.
    #[error("it needs about {} of memory, and the limit is {}{}", at_least(*needed), ByteSize(*limit), instead(*fits))]
    #[non_exhaustive]
    TooLittleMemory {
        /// The estimate, in bytes: a limit of this size is enough for the count to start.
        needed: f64,
        /// The limit, in bytes.
        limit: u64,
        /// A smaller board on which the same count would fit.
        fits: Option<Game>,
    },
    /// The count outgrew its estimate, and reached the limit.
    #[error("it reached the limit of {} of memory", ByteSize(*limit))]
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
    /// Nothing counts under renju.
    #[error("renju is not counted, since a board does not say whether its last move was a foul")]
    Renju,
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

/// An amount of memory in words. Rounding takes off at most a twentieth, so that much is added
/// first, and a limit of the size shown is enough.
fn at_least(bytes: f64) -> String {
    let bytes = 1.05 * bytes;
    if bytes < u64::MAX as f64 {
        ByteSize(bytes as u64).to_string()
    } else {
        format!("{bytes:.1e} bytes")
    }
}
