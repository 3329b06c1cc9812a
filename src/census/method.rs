//! Picks the method for a count, by what each would cost, and runs it.

use super::cost::{self, Cost};
use super::part::Part;
use super::{Census, CountError, CountScope, Report, StopAt, Subject};
use super::{bags, columns, games, lines, sweep, walk};
use crate::game::Game;
use crate::runtime::{Budget, CpuPath, Limits, Shard};

/// Under gravity, the core-seconds up to which a sweep is worth its games, and those up to which
/// bags are counted unasked where no sweep is.
const SWEEP_SECONDS: f64 = 300.0;
const BAG_SECONDS: f64 = 120.0;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Walk(StopAt),
    /// Games alone: without gravity, and with.
    LineFree,
    Bags,
    /// With `bags` the games are counted that way afterwards.
    Sweep {
        bags: bool,
    },
    Columns {
        bags: bool,
    },
}

impl Census {
    /// For `game`, which may be a smaller one than ours.
    fn method(self, game: Game, limits: &Limits) -> Method {
        if let Some(stop) = self.stop_at.or(game.exact().then_some(StopAt::End)) {
            return Method::Walk(stop);
        } else if !game.gravity() {
            return if self.games_only {
                Method::LineFree
            } else {
                Method::Sweep { bags: false }
            };
        }
        let seconds = |cost: Option<Cost>| {
            let fitting = cost.filter(|cost| cost.bytes <= limits.memory() as f64);
            fitting.map_or(f64::INFINITY, |cost| cost.seconds)
        };
        let (by_bags, by_columns) = (bags::cost(game), columns::cost(game));
        let swept = seconds(sweep::cost(game, self.scope, limits.threads()));
        // A sweep's own games take about three times as long as its positions.
        let beats_sweep = seconds(by_bags) <= 3.0 * swept;
        if self.games_only && by_bags.is_some() && beats_sweep {
            return Method::Bags;
        }
        let bags = beats_sweep && seconds(by_bags) <= BAG_SECONDS;
        let needs_sweep =
            self.games_only || self.scope == CountScope::Values || by_columns.is_none();
        if needs_sweep || swept < SWEEP_SECONDS && (!bags || swept < seconds(by_columns)) {
            Method::Sweep { bags }
        } else {
            Method::Columns { bags }
        }
    }

    pub(super) fn admit(self, limits: &Limits) -> Result<Cost, CountError> {
        cost::admit(self.game, limits, |game| match self.method(game, limits) {
            Method::Walk(_) => walk::cost(game, u64::MAX as f64),
            Method::LineFree => Some(games::cost(game)),
            Method::Bags => bags::cost(game),
            Method::Sweep { .. } => sweep::cost(game, self.scope, limits.threads()),
            Method::Columns { .. } => columns::cost(game),
        })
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

    pub(super) fn count(self, budget: &Budget<'_>) -> Result<Report, CountError> {
        let (game, limits) = (self.game, budget.limits);
        let (method, admitted) = (self.method(game, limits), self.admit(limits));
        let seconds = admitted.as_ref().map_or(f64::INFINITY, |cost| cost.seconds);
        if seconds > 1.0 && !matches!(method, Method::Walk(_) | Method::LineFree) {
            match limits.install(|| self.take_short_cut(seconds, budget)) {
                None | Some(Err(CountError::MemoryReached { .. })) => {}
                Some(counted) => return counted,
            }
        }
        limits.warn_if_long(admitted?.seconds);
        limits.install(|| {
            let (report, has_bags) = match method {
                Method::Walk(stop) => {
                    let most = walk::capacity(game, f64::INFINITY, limits.memory());
                    (walk::count(game, stop, most, budget)?, false)
                }
                Method::LineFree => (games::count(game, budget)?, false),
                Method::Bags => (Report::new(game), true),
                Method::Sweep { bags } => (sweep::count(game, self.scope, !bags, budget)?, bags),
                Method::Columns { bags } => {
                    let whole = columns::count(game, Shard::WHOLE, CpuPath::best(), budget)?;
                    (whole.into_report(game), bags)
                }
            };
            Ok(match has_bags {
                true => report.with(Subject::Games, bags::count(game, budget)),
                false => report,
            })
        })
    }

    /// Tries a method that should take far less than `seconds`, but whose memory is hard to foresee.
    fn take_short_cut(
        self,
        seconds: f64,
        budget: &Budget<'_>,
    ) -> Option<Result<Report, CountError>> {
        let (game, limits) = (self.game, budget.limits);
        // A sweep visits every board, reached or not. Where few are, a plain walk is quicker.
        let most = walk::capacity(game, seconds / 4.0, limits.memory());
        if walk::cost(game, most as f64).is_some() {
            return Some(walk::count(game, StopAt::End, most, budget));
        }
        let is_cheaper =
            |cost: Cost| cost.seconds < seconds && cost.bytes <= limits.memory() as f64;
        let cost = lines::cost(game)
            .filter(|&cost| self.scope == CountScope::Statuses && is_cheaper(cost))?;
        limits.warn_if_long(cost.seconds);
        Some(lines::count(game, budget).map(|whole| whole.into_report(game)))
    }
}
