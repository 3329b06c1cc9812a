//! Counts and lists the positions and games of a whole game. It never calls a search, so that each
//! can check the other.

mod binomials;
mod columns;
pub(crate) mod cost;
mod counts;
mod error;
mod games;
pub(crate) mod graph;
mod list;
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

use self::cost::Cost;
use self::part::Part;
use crate::game::Game;
use crate::runtime::{Budget, CpuPath, Limits, Shard};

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

    /// Counts games alone. Without gravity this visits no positions, so it reaches larger boards.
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

    /// Where games stop, if the count has to walk through every position.
    fn walks_to(self) -> Option<StopAt> {
        self.stop_at.or(self.game.exact().then_some(StopAt::End))
    }

    fn visits_no_positions(self) -> bool {
        self.games_only && !self.game.gravity()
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

    /// Counting by columns is quicker, but under gravity only the sweep gives games and values. So
    /// the sweep has every count that it can do within the limits and in a few minutes.
    fn goes_by_columns(self, game: Game, limits: &Limits) -> bool {
        let is_modest = |cost: Cost| cost.bytes <= limits.memory() as f64 && cost.seconds < 300.0;
        let wants_more = self.games_only || self.scope == CountScope::Values;
        !wants_more
            && columns::cost(game).is_some()
            && !sweep::cost(game, self.scope, limits.threads()).is_some_and(is_modest)
    }

    /// Counts `shard`'s share, for a count that is [`Self::splittable`].
    pub(crate) fn count_shard(self, shard: Shard, budget: &Budget<'_>) -> Result<Part, CountError> {
        let (game, limits) = (self.game, budget.limits);
        let cost = match game.gravity() {
            true => cost::admit(game, limits, columns::cost),
            false => self.admit(limits),
        };
        limits.warn_if_long(cost?.seconds / f64::from(shard.count()));
        limits.install(|| match game.gravity() {
            true => columns::count(game, shard, CpuPath::best(), budget),
            false => sweep::count_shard(game, shard, budget),
        })
    }

    fn admit(self, limits: &Limits) -> Result<Cost, CountError> {
        cost::admit(self.game, limits, |game| match self.walks_to() {
            Some(_) => walk::cost(game, u64::MAX as f64),
            None if self.visits_no_positions() => Some(games::cost(game)),
            None if self.goes_by_columns(game, limits) => columns::cost(game),
            None => sweep::cost(game, self.scope, limits.threads()),
        })
    }

    fn count(self, budget: &Budget<'_>) -> Result<Report, CountError> {
        let (game, limits) = (self.game, budget.limits);
        let admitted = self.admit(limits);
        let seconds = admitted.as_ref().map_or(f64::INFINITY, |cost| cost.seconds);
        // A sweep visits every board, reached or not. Where few are, a plain walk is quicker.
        if seconds > 1.0 && self.walks_to().is_none() && !self.visits_no_positions() {
            let most = walk::capacity(game, seconds / 4.0, limits.memory());
            if walk::cost(game, most as f64).is_some() {
                match limits.install(|| walk::count(game, StopAt::End, most, budget)) {
                    Err(CountError::MemoryReached { .. }) => {}
                    counted => return counted,
                }
            }
        }
        limits.warn_if_long(admitted?.seconds);
        limits.install(|| match self.walks_to() {
            Some(stop) => walk::count(
                game,
                stop,
                walk::capacity(game, f64::INFINITY, limits.memory()),
                budget,
            ),
            None if self.visits_no_positions() => games::count(game, budget),
            None if self.goes_by_columns(game, limits) => {
                Ok(columns::count(game, Shard::WHOLE, CpuPath::best(), budget)?.into_report(game))
            }
            None => sweep::count(game, self.scope, budget),
        })
    }
}
