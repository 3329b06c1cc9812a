//! Chooses how a count of positions is split into shards, and runs them: one on its own, or all in
//! turn for a checkpoint.

use serde::{Deserialize, Serialize};

use super::cost::Cost;
use super::methods::{CountJob, CountMethod, CountTask, METHODS, Sharding};
use super::part::Part;
use super::plan::{self, SUGGESTED_SECONDS};
use super::{CountError, Report};
use crate::game::Game;
use crate::runtime::{Budget, CpuPath, Limits, Shard};

/// The split by lines is chosen only where it is this many times as quick, since it has few large pieces.
const LINES_GAIN: f64 = 8.0;
/// A count that takes fewer core-seconds is not worth that.
const LEAST_SECONDS_FOR_LINES: f64 = 1000.0;
/// The memory that a shard is taken to have if none is set. It cannot depend on the machine, since all
/// the shards of a count must agree on the split.
const USUAL_SHARD_BYTES: u64 = 8 << 30;
/// A checkpointed count has a shard for every so many core-seconds, and at least `FEWEST_SHARDS`.
const SECONDS_PER_SHARD: f64 = 16.0;
const FEWEST_SHARDS: u32 = 24;
const MOST_SHARDS: u32 = 4096;

/// What a count's shards share out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Split {
    /// The boards themselves, by the one such method that suits the game.
    #[default]
    Boards,
    /// The sums of the count by [lines](super::lines).
    Lines,
}

impl Split {
    /// The best for `game`, where a shard may take so many `bytes`.
    fn best(game: Game, bytes: u64) -> Self {
        let limits = Limits::default().with_threads(1).with_memory(bytes);
        let seconds = |split: Self| {
            let (_, cost) = split.sharding(game, 1)?;
            cost.fits(&limits).then_some(cost.seconds)
        };
        match seconds(Self::Boards).zip(seconds(Self::Lines)) {
            Some((boards, lines)) if boards > LEAST_SECONDS_FOR_LINES.max(LINES_GAIN * lines) => {
                Self::Lines
            }
            _ => Self::Boards,
        }
    }

    /// How the positions of `game` are split, and what all the shards together cost.
    pub(super) fn sharding(self, game: Game, threads: usize) -> Option<(&'static Sharding, Cost)> {
        let job = CountJob {
            game,
            task: CountTask::Positions,
            threads,
            seconds_to_beat: f64::INFINITY,
        };
        let offer = |method: &'static CountMethod| {
            let sharding = method.sharding.as_ref().filter(|own| own.split == self)?;
            Some((sharding, method.estimate(job)?))
        };
        METHODS.iter().find_map(offer)
    }

    /// The same, unless a shard would not fit `limits`.
    fn admit(self, game: Game, limits: &Limits) -> Result<(&'static Sharding, Cost), CountError> {
        match self.sharding(game, limits.threads()) {
            Some((sharding, cost)) if cost.fits(limits) => Ok((sharding, cost)),
            refused => {
                let fits = |game| {
                    let offer = self.sharding(game, limits.threads());
                    offer.is_some_and(|(_, cost)| {
                        cost.fits(limits) && cost.seconds <= SUGGESTED_SECONDS
                    })
                };
                let bytes = refused.map(|(_, cost)| cost.bytes);
                Err(plan::refusal(game, bytes, limits, &fits))
            }
        }
    }
}

/// Counts `shard`'s share of the positions.
pub(super) fn run_shard(game: Game, shard: Shard, budget: &Budget<'_>) -> Result<Part, CountError> {
    let limits = budget.limits;
    let (_, memory) = limits.chosen();
    let split = Split::best(game, memory.unwrap_or(USUAL_SHARD_BYTES));
    let (sharding, cost) = split.admit(game, limits)?;
    limits.warn_if_long(cost.seconds / f64::from(shard.count()));
    limits.install(|| (sharding.count)(game, shard, CpuPath::best(), budget))
}

/// A count whose shards are run in turn. A checkpoint holds it as JSON.
#[derive(Serialize, Deserialize)]
pub(crate) struct ShardedCount {
    split: Split,
    shards: u32,
    finished: Vec<Part>,
}

impl ShardedCount {
    pub(crate) fn new(game: Game, limits: &Limits) -> Self {
        let split = Split::best(game, limits.memory());
        let seconds = split
            .sharding(game, 1)
            .map_or(0.0, |(_, cost)| cost.seconds);
        Self {
            split,
            shards: ((seconds / SECONDS_PER_SHARD) as u32).clamp(FEWEST_SHARDS, MOST_SHARDS),
            finished: Vec::new(),
        }
    }

    pub(crate) fn has_begun(&self) -> bool {
        !self.finished.is_empty()
    }

    /// Runs the shards that are left, and shows itself to `after_each`.
    pub(crate) fn run(
        &mut self,
        game: Game,
        budget: &Budget<'_>,
        after_each: &mut dyn FnMut(&Self),
    ) -> Result<(), CountError> {
        let limits = budget.limits;
        let (sharding, cost) = self.split.admit(game, limits)?;
        let done = self.finished.len() as u32;
        limits.warn_if_long(cost.seconds * (1.0 - f64::from(done) / f64::from(self.shards)));
        let progress = limits.progress();
        progress.stage("Counting", Some(self.shards.saturating_sub(done).into()));
        let quiet = limits.clone().without_reports();
        let budget = budget.under(&quiet);
        for shard in Shard::all(self.shards).skip(self.finished.len()) {
            let count = || (sharding.count)(game, shard, CpuPath::best(), &budget);
            let part = limits.install(count);
            if part == Err(CountError::Stopped) {
                let now = self.finished.len();
                let all = self.shards;
                progress.note(&format!(
                    "{now} of {all} shards are counted, {done} of them by earlier runs"
                ));
            }
            self.finished.push(part?);
            progress.advance(1);
            after_each(self);
        }
        Ok(())
    }

    /// The figures, once every shard is finished. `None` if the shards do not make a whole.
    pub(crate) fn report(&self, game: Game, budget: &Budget<'_>) -> Option<Report> {
        let mut report = Part::merge(game, &self.finished).ok()?;
        if game.gravity() {
            budget
                .limits
                .install(|| plan::add_games(&mut report, game, budget));
        }
        Some(report)
    }
}
