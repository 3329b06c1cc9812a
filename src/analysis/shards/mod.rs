//! Splits a count or a proof into shards, and joins them again.
//!
//! [`mod@file`] is the JSON that a shard writes, and [`set`] checks that some files make a whole.
//! `census` splits a count itself, and [`solve`] splits a proof.

mod file;
mod set;
mod solve;

use file::Job;
pub use file::ShardFile;
use set::Flaw;
pub use set::MergeError;
pub use solve::NextRun;

use super::Solution;
use crate::census::part::Part;
use crate::census::{Census, CountError, Report};
use crate::runtime::{Limits, Shard};

/// Why a shard was not run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SplitError {
    /// The job cannot be split in this way, for this reason.
    #[error("{0}")]
    Whole(&'static str),
    /// The count would not fit.
    #[error(transparent)]
    Count(CountError),
}

/// What the shards of one job come to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Merged {
    /// Of [`Census::shard`].
    Count(Report),
    /// Of [`Solver::solve_shard`](crate::Solver::solve_shard): what is proved, with the work of all
    /// shards together, and until the value is, the next round.
    Solve(Box<Solution>, Vec<NextRun>),
}

impl Census {
    /// Counts one part, for [`ShardFile::merge`].
    ///
    /// # Errors
    /// If this kind of count cannot be split, or would not fit.
    pub fn shard(self, shard: Shard, limits: &Limits) -> Result<ShardFile, SplitError> {
        let game = self.splittable().map_err(SplitError::Whole)?;
        let part = match self.count_shard(shard, &limits.start()) {
            Err(CountError::Stopped) => None,
            counted => Some(counted.map_err(SplitError::Count)?),
        };
        let mut file = ShardFile::new(game, part.is_some(), Job::Count, shard, &part);
        if part.is_some_and(|part| part.is_by_lines()) {
            file.format_version = 2;
        }
        Ok(file)
    }
}

impl ShardFile {
    /// Joins the shards of one job, given in any order.
    ///
    /// # Errors
    /// If one is missing, repeated, damaged, unfinished or from another job.
    pub fn merge(files: &[Self]) -> Result<Merged, MergeError> {
        let first = files.first().ok_or(Flaw::None)?;
        set::check_one_job(files)?;
        match first.command {
            Job::Solve => Ok(solve::merge(files)?),
            Job::Count => {
                let ordered = set::in_order(files.iter())?.into_iter();
                let parts: Vec<_> = ordered.map(Self::finished_part).collect::<Result<_, _>>()?;
                let report = Part::merge(first.game, &parts).map_err(Flaw::Sum)?;
                Ok(Merged::Count(report))
            }
        }
    }
}
