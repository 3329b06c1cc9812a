//! `inarow explore`.

use std::path::PathBuf;

use inarow::{Atlas, draw};

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{GameArgs, LimitArgs};
use crate::output_file::write_whole;
use crate::show::words::grouped;

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow explore --output tictactoe.html
  inarow explore --game 4,4,4 --gravity --output small-connect4.html")]
pub(crate) struct Args {
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(long, short, value_name = "FILE.html")]
    output: Option<PathBuf>,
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
        let limits = self.limits.limits(LimitArgs::INTERACTIVE);
        let root = self.from.read(&self.rules, &limits)?.position;
        if root.is_set_up() {
            return Err(Failure::usage("a page cannot start from a set-up position"));
        }
        let atlas = Atlas::new(&root, &limits).ok_or_else(|| {
            let most = Atlas::capacity(root.game(), &limits);
            let why = match most {
                Atlas::MAX_POSITIONS => "a page holds: start later with --from; any position with at most 12 empty cells fits",
                _ => "--memory holds: raise it, or start later with --from",
            };
            Failure::limit(format_args!("more than {} positions follow from this one, which is the most that {why}", grouped(most)))
        })?;
        write_whole(self.output.as_deref(), |mut out| {
            draw::page(&mut out, &atlas, !self.hide_values)
        })?;
        Ok(Exit::Answered)
    }
}
