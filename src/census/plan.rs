//! Chooses among the [methods](super::methods) by what each would cost, and runs the choice.

use super::cost::{self, Cost};
use super::methods::{CountJob, CountMethod, CountTask, METHODS};
use super::{CountError, Report, Subject, memory};
use crate::game::Game;
use crate::runtime::{Budget, Limits};

/// A method that takes fewer core-seconds is used at once: more estimates would not pay their way.
const QUICK_SECONDS: f64 = 0.02;
/// Games that need a count of their own come unasked only if that takes fewer core-seconds.
const UNASKED_GAMES_SECONDS: f64 = 120.0;
/// A refusal suggests a smaller board only if that takes fewer core-seconds.
pub(super) const SUGGESTED_SECONDS: f64 = 3600.0;

/// A method that can do a job, with its estimate.
struct Offer {
    method: &'static CountMethod,
    job: CountJob,
    cost: Cost,
}

/// The offers for one task.
pub(super) struct CountPlan {
    game: Game,
    task: CountTask,
    /// Those that fit in memory, the quickest first.
    offers: Vec<Offer>,
    /// The least memory among those that do not.
    least_bytes: Option<f64>,
}

impl CountPlan {
    pub(super) fn new(game: Game, task: CountTask, limits: &Limits) -> Self {
        Self::within(f64::INFINITY, game, task, limits)
    }

    /// Leaves out the methods that would take more than `seconds`.
    fn within(seconds: f64, game: Game, task: CountTask, limits: &Limits) -> Self {
        let mut plan = Self {
            game,
            task,
            offers: Vec::new(),
            least_bytes: None,
        };
        let mut job = CountJob {
            game: simplest(game),
            task,
            threads: limits.threads(),
            seconds_to_beat: seconds,
        };
        for method in &METHODS {
            let Some(cost) = method.estimate(job) else {
                continue;
            };
            if !cost.fits(limits) {
                let least = plan.least_bytes.unwrap_or(f64::INFINITY);
                plan.least_bytes = Some(least.min(cost.bytes));
            } else if cost.seconds <= seconds {
                let is_quicker = |offer: &Offer| offer.cost.seconds <= cost.seconds;
                let place = plan.offers.partition_point(is_quicker);
                plan.offers.insert(place, Offer { method, job, cost });
                job.seconds_to_beat = job.seconds_to_beat.min(cost.seconds);
                if cost.seconds < QUICK_SECONDS {
                    break;
                }
            }
        }
        plan
    }

    pub(super) fn fits(&self) -> bool {
        !self.offers.is_empty()
    }

    /// Does the task, and then counts the games if the method has left them out.
    pub(super) fn run(&self, budget: &Budget<'_>) -> Result<Report, CountError> {
        let limits = budget.limits;
        if !self.fits() {
            let fits = |game| Self::within(SUGGESTED_SECONDS, game, self.task, limits).fits();
            return Err(refusal(self.game, self.least_bytes, limits, &fits));
        }
        limits.install(|| {
            let mut report = self.run_offers(budget)?;
            if !report.has(Subject::Games) {
                add_games(&mut report, self.game, budget);
            }
            report.game = self.game;
            Ok(report)
        })
    }

    /// Runs the quickest offer. If that outgrows its estimate of memory, the next one takes over.
    fn run_offers(&self, budget: &Budget<'_>) -> Result<Report, CountError> {
        for offer in &self.offers {
            budget.limits.warn_if_long(offer.cost.seconds);
            match (offer.method.run)(offer.job, budget) {
                Err(CountError::MemoryReached { .. }) => {}
                counted => return counted,
            }
        }
        let limit = budget.limits.memory();
        Err(CountError::MemoryReached { limit })
    }
}

/// Nothing can fall in a single row, and a count without gravity is far cheaper.
pub(super) fn simplest(game: Game) -> Game {
    game.with_gravity(game.gravity() && game.rows() > 1)
}

/// Counts the games of `report`, which are left out if that would take long.
pub(super) fn add_games(report: &mut Report, game: Game, budget: &Budget<'_>) {
    let plan = CountPlan::within(UNASKED_GAMES_SECONDS, game, CountTask::Games, budget.limits);
    let games = if plan.fits() {
        plan.run_offers(budget)
    } else {
        Err(CountError::GamesLeftOut)
    };
    let table = games.and_then(|games| games.figures(Subject::Games).map(<[_]>::to_vec));
    report.set(Subject::Games, table);
}

/// Why `game` is not counted: it needs `bytes`, or without them no method can take it on.
pub(super) fn refusal(
    game: Game,
    bytes: Option<f64>,
    limits: &Limits,
    fits: &dyn Fn(Game) -> bool,
) -> CountError {
    let fits = game.smaller().find(|&smaller| fits(smaller));
    match bytes {
        Some(bytes) => CountError::TooLittleMemory {
            needed: memory::limit_for(bytes, limits),
            limit: limits.memory(),
            fits,
        },
        None => CountError::TooManyBoards {
            boards: cost::boards(game),
            fits,
        },
    }
}
