//! Solves and counts that can be stopped, and taken up again by a later run.
//!
//! [`mod@file`] keeps the work whole on the disk. What a solve saves is up to its engine's
//! [`Task`]. A count is cut into shards, and saves those that are finished.

mod file;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use file::CheckpointFile;
pub(super) use file::Question;

use super::{Solution, Solver, SplitError};
use crate::census::shards::ShardedCount;
use crate::census::{Census, CountError, Report};
use crate::game::{Monotone, Position};
use crate::runtime::{Instant, Limits, Unusable};
use crate::search::maker_breaker;
use crate::search::{Proved, Task};

/// Where a long job keeps its work, and how often it saves.
///
/// ```no_run
/// use inarow::{Checkpoint, Game, Position, Solver};
///
/// let checkpoint = Checkpoint::new("gomoku.checkpoint");
/// let run = Solver::default().solve_with_checkpoint(&Position::new(Game::GOMOKU), &checkpoint)?;
/// println!("{:?}", run.answer.value);
/// run.saved?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    path: PathBuf,
    interval: Option<Duration>,
}

impl Checkpoint {
    /// The file at `path`, which need not exist yet. It is saved at the end of a run, however that
    /// ends, and every minute before then, or less often if saving would take over 2% of the time.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            interval: None,
        }
    }

    /// Saves after every `interval` of work, however long saving takes.
    #[must_use]
    pub fn with_interval(self, interval: Duration) -> Self {
        Self {
            interval: Some(interval),
            ..self
        }
    }

    pub(super) fn open<'a>(
        &self,
        question: Question,
        limits: &'a Limits,
    ) -> Result<CheckpointFile<'a>, CheckpointError> {
        CheckpointFile::open(self, question, limits)
    }
}

/// What a run with a [`Checkpoint`] came to.
#[derive(Debug)]
#[non_exhaustive]
pub struct Checkpointed<T> {
    /// What the same job gives with no checkpoint.
    pub answer: T,
    /// Whether the last save succeeded. If it did not, the file holds the save before it.
    pub saved: io::Result<()>,
}

/// Why a job did not start from its [`Checkpoint`]. The file is left as it was.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The file cannot be read, or its folder cannot be written to.
    #[error(transparent)]
    File(#[from] io::Error),
    /// Another run is saving to the same file.
    #[error("another run is using this checkpoint")]
    InUse,
    /// The file does not begin as a checkpoint does.
    #[error("this is not a checkpoint")]
    NotACheckpoint,
    /// The file is only part of a checkpoint, or has changed since it was written.
    #[error("the checkpoint is damaged or cut short")]
    Damaged,
    /// A later release wrote it.
    #[error("the checkpoint has version {0}, and this release reads version {known}", known = file::VERSION)]
    Version(u32),
    /// It holds the work for another question, which this describes.
    #[error("the checkpoint is for another question: {0}")]
    OtherQuestion(String),
    /// The work does not suit this memory limit. It was saved under a limit of so many bytes.
    #[error("the checkpoint does not suit this memory limit: it was saved under one of {}", bytesize::ByteSize(*.0))]
    Memory(u64),
    /// This job cannot have a checkpoint, or would not fit.
    #[error(transparent)]
    Job(#[from] SplitError),
}

impl Solver {
    /// As [`Self::solve`], but it goes on from `checkpoint` if that exists, and saves its work there.
    /// The time limit is for the search, and does not count the loading or the last save.
    ///
    /// # Errors
    /// If the file is there and cannot be used, or cannot be made.
    pub fn solve_with_checkpoint(
        &self,
        position: &Position,
        checkpoint: &Checkpoint,
    ) -> Result<Checkpointed<Solution>, CheckpointError> {
        let question = Question::solve(position);
        let file = checkpoint.open(question, &self.limits)?;
        let search = self.unbooked(position.game());
        self.run_task(position, &mut *search.task(position), file)
    }

    /// The same for [`Self::solve_maker_breaker`].
    ///
    /// # Errors
    /// Also under gravity, misère or exact k.
    pub fn solve_maker_breaker_with_checkpoint(
        &self,
        position: &Position,
        checkpoint: &Checkpoint,
    ) -> Result<Checkpointed<Solution>, CheckpointError> {
        let no_game = SplitError::Whole("Maker-Breaker is not played under these rules");
        let monotone = Monotone::of(position.game()).ok_or(no_game)?;
        let question = Question::maker_breaker(position);
        let file = checkpoint.open(question, &self.limits)?;
        // The weak game has tables of its own, which need the memory.
        self.forget_tables();
        let mut task = maker_breaker::task(monotone, position, &self.limits);
        let mut run = self.run_task(position, &mut *task, file)?;
        run.answer.maker_breaker = true;
        Ok(run)
    }

    pub(super) fn run_task(
        &self,
        position: &Position,
        task: &mut dyn Task,
        mut file: CheckpointFile<'_>,
    ) -> Result<Checkpointed<Solution>, CheckpointError> {
        let started = Instant::now();
        file.restore(&mut |input| task.restore(input))?;
        let budget = self.limits.start();
        let mut proved = Proved::default();
        loop {
            let nodes_before = task.nodes();
            proved = proved.and(task.run(&budget, Some(file.time_to_next_save())));
            let is_solved = proved.solved.is_some();
            // A run that only reads its answer from the file leaves the file alone.
            let is_as_saved = is_solved && task.nodes() == nodes_before && file.exists();
            let saved = if is_as_saved {
                Ok(())
            } else {
                file.save(&|out| task.save(out))
            };
            if is_solved || budget.check().is_err() {
                let seconds = started.elapsed().as_secs_f64();
                let answer = Solution::new(*position, &proved, task.nodes(), seconds);
                return Ok(Checkpointed { answer, saved });
            }
            file.note_failure(saved);
        }
    }
}

impl Census {
    /// As [`Self::run`], but it goes on from `checkpoint` if that exists, and saves its work there.
    ///
    /// # Errors
    /// If the file is there and cannot be used, or cannot be made. Also if this count would not fit,
    /// or is of a kind that [cannot be split](Self::shard).
    pub fn run_with_checkpoint(
        self,
        limits: &Limits,
        checkpoint: &Checkpoint,
    ) -> Result<Checkpointed<Report>, CheckpointError> {
        let game = self.splittable().map_err(SplitError::Whole)?;
        let mut file = checkpoint.open(Question::count(game), limits)?;
        let mut count = ShardedCount::new(game, limits);
        file.restore(&mut |input| {
            let mut json = vec![0; input.bytes_left() as usize];
            input.bytes(&mut json)?;
            count = serde_json::from_slice(&json).map_err(|_| Unusable::Damaged)?;
            Ok(())
        })?;
        let save = |file: &mut CheckpointFile<'_>, count: &ShardedCount| {
            let json = serde_json::to_vec(count).expect("a count is plain data");
            file.save(&|out| out.bytes(&json))
        };
        let budget = limits.start();
        let finished = count.run(game, &budget, &mut |count| {
            if file.time_to_next_save().is_zero() {
                let saved = save(&mut file, count);
                file.note_failure(saved);
            }
        });
        let saved = match &finished {
            Err(error) if *error != CountError::Stopped && !count.has_begun() => Ok(()),
            _ => save(&mut file, &count),
        };
        let answer = match finished {
            Ok(()) => count
                .report(game, &budget)
                .ok_or(CheckpointError::Damaged)?,
            Err(CountError::Stopped) => Report::new(game),
            Err(error) => return Err(SplitError::Count(error).into()),
        };
        let answer = self.asked_part(answer);
        Ok(Checkpointed { answer, saved })
    }
}
