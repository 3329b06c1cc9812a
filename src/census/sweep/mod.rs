//! Counts, and solves, every position of a game, hundreds of positions to an instruction.
//!
//! `docs/internals/counting.md` explains the method.

mod backward;
mod cost;
mod gravity;
mod lines;
mod matrix;
#[cfg(test)]
pub(crate) mod oracle;
mod paths;
mod split;
mod statuses;
#[cfg(test)]
mod tests;
mod values;

pub(super) use cost::{cost, is_countable};
use num_bigint::BigUint;
pub(super) use split::choose;
pub(super) use statuses::piece_count;
pub(crate) use values::Values;

use self::matrix::{Matrix, Sweep};
use super::part::Part;
use super::{CountError, CountScope, Report, Subject, seen};
use crate::game::Game;
use crate::runtime::{Budget, CpuPath, Shard};

/// Nothing can fall in a single row, and a count without gravity is far cheaper.
fn simplest(game: Game) -> Game {
    game.with_gravity(game.gravity() && game.rows() > 1)
}

/// Counts everything in `scope`. Under gravity the games are left out, unless `with_games`.
pub(super) fn count(
    game: Game,
    scope: CountScope,
    with_games: bool,
    budget: &Budget<'_>,
) -> Result<Report, CountError> {
    let mut report = count_on(CpuPath::best(), simplest(game), scope, with_games, budget)?;
    report.game = game;
    Ok(report)
}

/// Counts `shard`'s share of the positions of a game without gravity.
pub(super) fn count_shard(
    game: Game,
    shard: Shard,
    budget: &Budget<'_>,
) -> Result<Part, CountError> {
    Ok(statuses::count(game, shard, CpuPath::best(), budget)?)
}

fn count_on(
    path: CpuPath,
    game: Game,
    scope: CountScope,
    with_games: bool,
    budget: &Budget<'_>,
) -> Result<Report, CountError> {
    let add_values = |report: Report, sweep: &Sweep<'_>, open| {
        let forced = backward::solve(sweep, report.plies() - 1, open, |_, _| {});
        let positions = report.figures(Subject::Positions)?.to_vec();
        let values = |([a, b, rest @ ..], [a_forced, b_forced]): ([BigUint; 5], [u64; 2])| {
            [
                a + a_forced,
                b + b_forced,
                rest.iter().sum::<BigUint>() - a_forced - b_forced,
            ]
        };
        Ok(report.with(
            Subject::Values,
            forced.map(|all| positions.into_iter().zip(all).map(values)),
        ))
    };
    if !game.gravity() {
        let report = statuses::count(game, Shard::WHOLE, path, budget)?.into_report(game);
        return match scope {
            CountScope::Statuses => Ok(report),
            CountScope::Values => add_values(report, &Matrix::new(game, path).sweep(budget), None),
        };
    }
    let matrix = Matrix::new(game, path);
    let sweep = matrix.sweep(budget);
    let reached = gravity::reach(&sweep)?;
    let mut report = seen::report(game, &gravity::statuses(&sweep, &reached)?);
    if scope == CountScope::Values {
        report = add_values(report, &sweep, Some(&reached.open[..]))?;
    }
    if with_games {
        report = report.with(Subject::Games, paths::count(&sweep, &reached));
    }
    Ok(report)
}
