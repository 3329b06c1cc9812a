//! The flags for a checkpoint, which `solve` and `count` share.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use inarow::{Checkpoint, CheckpointError};

use crate::exit::Failure;
use crate::options::parse_seconds;
use crate::output_file::STANDARD_STREAM;
use crate::signals;

// A doc comment would become the summary of each command that takes these.
#[derive(clap::Args)]
pub(crate) struct CheckpointArgs {
    /// Save the work in FILE at intervals, at a limit and on a signal, and go on from FILE if it exists
    #[arg(long, value_name = "FILE", conflicts_with = "shard")]
    checkpoint: Option<PathBuf>,
    /// How often to save [default: every minute, or less often if saving is slow]
    #[arg(long, value_name = "SECONDS", requires = "checkpoint", value_parser = parse_seconds)]
    save_every: Option<Duration>,
}

/// The checkpoint that was asked for.
pub(crate) struct CheckpointAt<'a> {
    pub(crate) path: &'a Path,
    pub(crate) checkpoint: Checkpoint,
}

impl CheckpointArgs {
    /// If there is a checkpoint, a signal from now on only ends the job, so that it is saved.
    pub(crate) fn start(&self) -> Result<Option<CheckpointAt<'_>>, Failure> {
        let Some(path) = &self.checkpoint else {
            return Ok(None);
        };
        if path == STANDARD_STREAM {
            return Err(Failure::usage(
                "--checkpoint needs a file, which a later run can read",
            ));
        }
        let mut checkpoint = Checkpoint::new(path);
        match self.save_every {
            Some(Duration::ZERO) => return Err(Failure::usage("--save-every must be more than 0")),
            Some(interval) => checkpoint = checkpoint.with_interval(interval),
            None => {}
        }
        signals::watch();
        signals::finish_on_interrupt();
        Ok(Some(CheckpointAt { path, checkpoint }))
    }
}

impl CheckpointAt<'_> {
    pub(crate) fn refusal(&self, error: CheckpointError) -> Failure {
        let path = self.path.display();
        match error {
            CheckpointError::File(error) => Failure::file("use", self.path, &error),
            CheckpointError::Job(error) => Failure::usage(format_args!(
                "this job cannot have a checkpoint, since {error}"
            )),
            CheckpointError::Memory(_) => {
                Failure::refused(format_args!("{path}: {error}. --memory sets the limit."))
            }
            CheckpointError::OtherQuestion(_) => Failure::refused(format_args!(
                "{path}: {error}\n\n  tip: to start afresh, delete it or give another name"
            )),
            _ => Failure::refused(format_args!("{path}: {error}")),
        }
    }

    /// Fails if the last save did. If the job `is_unfinished`, it says how to go on.
    pub(crate) fn conclude(
        &self,
        saved: io::Result<()>,
        is_unfinished: bool,
    ) -> Result<(), Failure> {
        saved.map_err(|error| Failure::file("write", self.path, &error))?;
        if is_unfinished {
            let path = self.path.display();
            let note =
                format!("{path} has the work so far, and the same command goes on from there");
            crate::progress::terminal().note(&note);
        }
        Ok(())
    }
}
