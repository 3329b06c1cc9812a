//! Counts, and solves, every position of a game, hundreds of positions to an instruction.
//!
//! The board is cut into two [`halves`], so that a board is a pair of *fillings*, one of each. The
//! fillings of one half lie along the lanes of a vector, and those of the other are run past them.
//!
//! - Without gravity a board's status follows from the board alone, and [`statuses`] stores nothing.
//! - Values depend on the next ply, so [`backward`] keeps a [`matrix`] with a bit for each board.
//! - With [`gravity`], only a sweep of that matrix from the empty board shows which boards are reached.

mod backward;
mod cost;
mod gravity;
mod halves;
mod lines;
mod matrix;
#[cfg(test)]
pub(crate) mod oracle;
mod root;
mod statuses;
#[cfg(test)]
mod tests;
mod values;

pub(super) use self::cost::{free_cost, gravity_cost, is_countable};
pub(super) use self::halves::cycles;
use self::matrix::{BoardMatrix, Sweep};
pub(crate) use self::root::RootSweep;
pub(super) use self::statuses::{count as count_shard, piece_count};
pub(crate) use self::values::Values;
use super::lanes::Plane;
use super::methods::CountTask;
use super::report::ReportRow;
use super::{CountError, Report, Subject, games, tally};
use crate::game::{Game, Outcome, Status};
use crate::runtime::{Budget, CpuPath, Shard};

/// Counts the positions and the games of a board without gravity, and their values if asked.
pub(super) fn count_free(
    game: Game,
    task: CountTask,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Report, CountError> {
    let whole = statuses::count(game, Shard::WHOLE, path, budget)?;
    let mut report = tally::report(game, whole.plies());
    report.set(Subject::Games, Ok(games::from_tallies(game, whole.plies())));
    if task == CountTask::Values {
        let matrix = BoardMatrix::new(game, path);
        let values = values(&report, &matrix.sweep(budget), None);
        report.set(Subject::Values, values);
    }
    Ok(report)
}

/// Counts the positions of a board with gravity, and their values if asked.
pub(super) fn count_gravity(
    game: Game,
    task: CountTask,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Report, CountError> {
    let matrix = BoardMatrix::new(game, path);
    let sweep = matrix.sweep(budget);
    let reached = gravity::reach(&sweep)?;
    let mut report = tally::report(game, &gravity::statuses(&sweep, &reached)?);
    if task == CountTask::Values {
        let values = values(&report, &sweep, Some(&reached.line_free));
        report.set(Subject::Values, values);
    }
    Ok(report)
}

/// The positions of `report` by their value.
fn values(
    report: &Report,
    sweep: &Sweep<'_>,
    line_free: Option<&[Plane]>,
) -> Result<Vec<ReportRow>, CountError> {
    let positions = report.figures(Subject::Positions)?;
    let forced = backward::solve(sweep, positions.len() - 1, line_free, &mut |_, _| {})?;
    let mut rows = Vec::new();
    for (positions, [by_a, by_b]) in positions.iter().zip(forced) {
        let count = |status: Status| &positions[status as usize];
        let line_free = count(Status::Draw) + count(Status::Winnable) + count(Status::DeadDraw);
        let mut row = ReportRow::default();
        row[Outcome::A as usize] = count(Status::A) + by_a;
        row[Outcome::B as usize] = count(Status::B) + by_b;
        row[Outcome::Draw as usize] = line_free - by_a - by_b;
        rows.push(row);
    }
    Ok(rows)
}
