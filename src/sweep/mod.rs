//! Counts, and solves, every position of a game, hundreds of positions to an instruction.
//!
//! `docs/counting.md` explains the method.

mod backward;
mod census;
mod counts;
mod error;
mod estimate;
mod gravity;
mod lines;
mod matrix;
#[cfg(test)]
pub(crate) mod oracle;
mod paths;
mod sparse;
mod split;
#[cfg(test)]
mod tests;

pub(crate) use census::Part;
pub(crate) use counts::ByStatus;
pub use counts::Counts;
pub use error::CountError;

use crate::kernel::CpuPath;
use crate::limits::{Budget, Limits};
use crate::rules::Game;
use crate::shard::Shard;
use matrix::Matrix;

/// How much [`Game::count`] works out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CountScope {
    /// Positions and classes by status, and games by result.
    Statuses,
    /// Those, and the value of every position under perfect play.
    Values,
}

impl Game {
    /// Counts every position and every game.
    ///
    /// ```
    /// use inarow::{CountScope, Game, Limits, Outcome};
    ///
    /// let counts = Game::new(4, 4, 4)?.count(CountScope::Values, &Limits::default())?;
    /// assert_eq!(counts.positions_by_ply().iter().sum::<u64>(), 9_722_011);
    /// assert_eq!(counts.value(), Some(Outcome::Draw));
    /// assert_eq!(counts.values(Outcome::A), Some(2_304_458));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// At once if the count would not fit within `limits`, and later if they stop it before the
    /// positions are counted.
    pub fn count(self, scope: CountScope, limits: &Limits) -> Result<Counts, CountError> {
        count(self, scope, &limits.start())
    }
}

pub(crate) fn count(
    game: Game,
    scope: CountScope,
    budget: &Budget<'_>,
) -> Result<Counts, CountError> {
    // Nothing can fall in a single row, and a count without gravity is far cheaper.
    let game = game.with_gravity(game.gravity() && game.rows() > 1);
    let limits = budget.limits;
    let admitted = estimate::admit(game, scope, limits);
    let seconds = admitted.as_ref().map_or(f64::INFINITY, |cost| cost.seconds);
    // A sweep visits every board, reached or not. Where few are, a plain walk is quicker.
    if seconds > 1.0 {
        let quicker = (seconds / 4.0 / sparse::POSITION_SECONDS) as u64;
        let limit = quicker.min(sparse::capacity(game, limits.memory()));
        if sparse::seems_within(game, limit)
            && let Some(counts) = sparse::count(game, scope, limit, budget)?
        {
            return Ok(counts);
        }
    }
    let cost = admitted?;
    limits.warn_if_long(cost.seconds);
    limits.install(|| sweep(game, scope, CpuPath::best(), budget))
}

/// Counts `shard`'s share of the positions of a game without gravity.
pub(crate) fn count_shard(
    game: Game,
    shard: Shard,
    budget: &Budget<'_>,
) -> Result<Part, CountError> {
    debug_assert!(!game.gravity());
    let limits = budget.limits;
    let cost = estimate::admit(game, CountScope::Statuses, limits)?;
    limits.warn_if_long(cost.seconds / f64::from(shard.count()));
    Ok(limits.install(|| census::count(game, shard, CpuPath::best(), budget))?)
}

fn sweep(
    game: Game,
    scope: CountScope,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Counts, CountError> {
    if game.gravity() {
        return sweep_with_gravity(&Matrix::new(game, path, budget), scope);
    }
    let counts = census::count(game, Shard::WHOLE, path, budget)?.into_counts(game);
    if scope == CountScope::Statuses {
        return Ok(counts);
    }
    let (matrix, last_ply) = (Matrix::new(game, path, budget), counts.positions.len() - 1);
    Ok(counts.with_forced(backward::solve(&matrix, last_ply, None, |_, _| {})))
}

fn sweep_with_gravity(matrix: &Matrix<'_>, scope: CountScope) -> Result<Counts, CountError> {
    let reached = gravity::reach(matrix)?;
    let plies = gravity::statuses(matrix, &reached)?;
    let solve = || backward::solve(matrix, plies.len() - 1, Some(&reached.open), |_, _| {});
    let forced = (scope == CountScope::Values).then(solve);
    let counts = Counts::new(matrix.game(), &plies, paths::count(matrix, &reached));
    Ok(forced.into_iter().fold(counts, Counts::with_forced))
}

/// Whether the sweep would take on this count.
pub(crate) fn fits(game: Game, scope: CountScope, limits: &Limits) -> bool {
    estimate::admit(game, scope, limits).is_ok()
}
