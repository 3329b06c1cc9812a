//! Counts and lists the positions and games of a whole game. It never calls a search, so that each
//! can check the other.
//!
//! [`methods`] has the table of counting methods, and [`plan`] chooses among them.

mod binomials;
mod columns;
mod cost;
mod error;
mod frontier;
mod games;
pub(crate) mod graph;
mod lanes;
mod lines;
mod list;
mod memory;
mod methods;
mod multisets;
mod parallel;
pub(crate) mod part;
mod perft;
mod plan;
mod report;
pub(crate) mod shards;
mod stacks;
pub(crate) mod sweep;
mod tally;
mod walk;

pub use error::CountError;
pub use list::{Entries, Entry, List, SampleError};
pub use perft::Perft;
pub use report::{Column, Report, Subject};
pub use walk::StopAt;

use self::methods::CountTask;
use self::part::Part;
use self::plan::CountPlan;
use crate::game::Game;
use crate::runtime::{Budget, Limits, Shard};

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
    with_values: bool,
    games_only: bool,
    stop_at: Option<StopAt>,
}

impl Census {
    /// The default count of `game`.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            with_values: false,
            games_only: false,
            stop_at: None,
        }
    }

    /// Also solves every position.
    #[must_use]
    pub fn with_values(self) -> Self {
        Self {
            with_values: true,
            games_only: false,
            ..self
        }
    }

    /// Counts games alone, which reaches larger boards.
    #[must_use]
    pub fn games_only(self) -> Self {
        Self {
            with_values: false,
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

    /// Whether some method would take this count on within `limits`.
    pub fn fits(self, limits: &Limits) -> bool {
        !self.game.renju() && CountPlan::new(self.game, self.task(), limits).fits()
    }

    /// Counts. What time leaves uncounted is unknown in the report, with the reason.
    ///
    /// # Errors
    /// If the count would not fit within the memory of `limits`. That is mostly known at once.
    /// Renju is never counted.
    pub fn run(self, limits: &Limits) -> Result<Report, CountError> {
        if self.game.renju() {
            return Err(CountError::Renju);
        }
        let budget = limits.start();
        let mut report = match CountPlan::new(self.game, self.task(), limits).run(&budget) {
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
        Ok(self.asked_part(report))
    }

    pub(crate) fn asked_part(self, report: Report) -> Report {
        report.only(|subject| self.asks_for(subject))
    }

    fn task(self) -> CountTask {
        match self.stop_at {
            Some(stop) => CountTask::StoppedGames(stop),
            None if self.games_only => CountTask::Games,
            None if self.with_values => CountTask::Values,
            None => CountTask::Positions,
        }
    }

    fn asks_for(self, subject: Subject) -> bool {
        match subject {
            Subject::Positions | Subject::Classes => !self.games_only,
            Subject::Games => true,
            Subject::GamesUpToSymmetry | Subject::GamesMerged => self.stop_at.is_some(),
            Subject::Values => self.with_values,
        }
    }

    /// The game, or why this count has no shards.
    pub(crate) fn splittable(self) -> Result<Game, &'static str> {
        let can_split = |method: &methods::CountMethod| {
            method.sharding.is_some() && (method.is_sound_for)(self.game.rules())
        };
        if !methods::METHODS.iter().any(can_split) {
            return Err(
                "a count under these rules cannot be split: it follows games through every position",
            );
        }
        match self.task() {
            CountTask::Positions => Ok(self.game),
            CountTask::Values => {
                Err("values cannot be split: a position's value depends on the whole ply after it")
            }
            CountTask::Games => {
                Err("a count of games alone cannot be split: it visits no positions to share out")
            }
            CountTask::StoppedGames(_) => {
                Err("a count to a stop cannot be split: it follows games through every position")
            }
        }
    }

    /// Counts `shard`'s share, for a count that is [`Self::splittable`].
    pub(crate) fn count_shard(self, shard: Shard, budget: &Budget<'_>) -> Result<Part, CountError> {
        shards::run_shard(self.game, shard, budget)
    }
}
