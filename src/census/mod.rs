//! Counts and lists the positions and games of a whole game. It never calls a search, so that each
//! can check the other.

mod bags;
mod binomials;
mod columns;
pub(crate) mod cost;
mod counts;
mod error;
mod frontier;
mod games;
pub(crate) mod graph;
mod lanes;
mod lines;
mod list;
mod method;
pub(crate) mod part;
mod perft;
mod report;
mod seen;
pub(crate) mod sweep;
mod walk;

pub use counts::{CountScope, Counts};
pub use error::CountError;
pub use list::{Entries, Entry, Games, List, Positions, SampleError};
pub use perft::Perft;
pub use report::{Column, Report, Subject};
pub use walk::StopAt;

use crate::game::Game;
use crate::runtime::Limits;

/// What to count of a game: by default its positions, their symmetry classes and its games.
///
/// ```
/// use inarow::{Census, Game, Limits, StopAt, Subject};
///
/// let census = Census::new(Game::TICTACTOE).games_only().stop_at(StopAt::Decided);
/// let report = census.run(&Limits::default())?;
/// assert_eq!(report.total(Subject::GamesMerged), Some(23_129_u32.into()));
/// # Ok::<(), inarow::CountError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Census {
    game: Game,
    scope: CountScope,
    games_only: bool,
    stop_at: Option<StopAt>,
}

impl Census {
    /// The default count of `game`.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            scope: CountScope::Statuses,
            games_only: false,
            stop_at: None,
        }
    }

    /// Also solves every position.
    #[must_use]
    pub fn with_values(self) -> Self {
        Self {
            scope: CountScope::Values,
            games_only: false,
            ..self
        }
    }

    /// Counts games alone, which reaches larger boards.
    #[must_use]
    pub fn games_only(self) -> Self {
        Self {
            scope: CountScope::Statuses,
            games_only: true,
            ..self
        }
    }

    /// Ends games at `stop`, and also counts them up to symmetry, in both senses. This keeps every
    /// position, so it is for small boards.
    #[must_use]
    pub fn stop_at(self, stop: StopAt) -> Self {
        Self {
            stop_at: Some(stop),
            ..self
        }
    }

    /// Whether the usual method for this count would take it on.
    pub fn fits(self, limits: &Limits) -> bool {
        self.admit(limits).is_ok()
    }

    /// Counts. What time leaves uncounted is unknown in the report, with the reason.
    ///
    /// # Errors
    /// If the count would not fit within the memory of `limits`. That is mostly known at once.
    pub fn run(self, limits: &Limits) -> Result<Report, CountError> {
        let mut report = match self.count(&limits.start()) {
            Err(CountError::Stopped) => Report::new(self.game),
            counted => counted?,
        };
        if self.games_only
            && let Err(error) = report.figures(Subject::Games)
            && error != CountError::Stopped
        {
            return Err(error);
        }
        report.stop_at = self.stop_at;
        Ok(report.only(|subject| match subject {
            Subject::Positions | Subject::Classes => !self.games_only,
            Subject::Games => true,
            Subject::GamesUpToSymmetry | Subject::GamesMerged => self.stop_at.is_some(),
            Subject::Values => self.scope == CountScope::Values,
        }))
    }

    /// The game, or why this count has no shards.
    pub(crate) fn splittable(self) -> Result<Game, &'static str> {
        Err(match self {
            _ if self.game.exact() => {
                "a count under exact k cannot be split: it follows games through every position"
            }

            Self {
                scope: CountScope::Values,
                ..
            } => "values cannot be split: a position's value depends on the whole ply after it",
            Self {
                games_only: true, ..
            } => "a count of games alone cannot be split: it visits no positions to share out",
            Self {
                stop_at: Some(_), ..
            } => "a count to a stop cannot be split: it follows games through every position",
            _ => return Ok(self.game),
        })
    }
}
