//! `inarow explore`: a page with every position that can follow, to click through.

use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use inarow::{Atlas, Game, Limits, Position, draw};

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{GameArgs, LimitArgs};
use crate::output_file::{FileFormat, OutputFile, STANDARD_STREAM, promised_format};
use crate::schedule::rest;
use crate::show::words::grouped;

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow explore --output tictactoe.html
  inarow explore --game 4,4,4 --gravity --output small-connect4.html")]
pub(crate) struct Args {
    /// Write to this file, whole or not at all; gzipped if its name ends in .gz [default: -, standard output]
    #[arg(long, short, value_name = "FILE.html", default_value = STANDARD_STREAM, hide_default_value = true)]
    output: PathBuf,
    /// Start with the values hidden
    #[arg(long)]
    hide_values: bool,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        promised_format(&self.output, &[FileFormat::Html])?;
        let limits = self.limits.limits(None);
        let started = Instant::now();
        let root = self.from.read(&self.rules, &limits)?.position;
        if root.is_set_up() {
            return Err(Failure::usage("a page cannot start from a set-up position"));
        } else if root.game().renju() {
            return Err(Failure::usage(
                "a page of renju is not made: use tree or analyse",
            ));
        }
        let file = OutputFile::create(&self.output)?;
        let atlas = atlas(root, rest(&limits, started))?;
        file.write(|mut out| draw::page(&mut out, &atlas, !self.hide_values))?;
        Ok(Exit::Answered)
    }
}

/// [`Atlas::new`] heeds only the memory limit. So it runs in a pool of `--threads` threads, and is
/// waited for no longer than `--time-limit`.
fn atlas(root: Position, limits: Limits) -> Result<Atlas, Failure> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(limits.threads())
        .build()
        .map_err(|error| Failure::limit(format_args!("cannot start the threads: {error}")))?;
    let time = limits.time().unwrap_or(Duration::MAX);
    let (sender, receiver) = mpsc::channel();
    pool.spawn(move || {
        let atlas = Atlas::new(&root, &limits).ok_or_else(|| too_large(root.game(), &limits));
        // Nobody listens once the time is up.
        let _ = sender.send(atlas);
    });
    match receiver.recv_timeout(time) {
        Ok(atlas) => atlas,
        Err(RecvTimeoutError::Timeout | RecvTimeoutError::Disconnected) => Err(Failure::limit(
            "time ran out before every position was labelled: raise --time-limit",
        )),
    }
}

fn too_large(game: Game, limits: &Limits) -> Failure {
    let most = Atlas::capacity(game, limits);
    let holder = if most == Atlas::MAX_POSITIONS {
        "a page holds: start later with --from; any position with at most 12 empty cells fits"
    } else {
        "--memory holds: raise it, or start later with --from"
    };
    Failure::limit(format_args!(
        "more than {} positions follow from this one, which is the most that {holder}",
        grouped(most)
    ))
}
