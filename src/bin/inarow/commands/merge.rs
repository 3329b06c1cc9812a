//! `inarow merge`.

use std::io::BufReader;
use std::path::PathBuf;

use inarow::{MergeError, Merged, ShardFile};

use super::count::{CountFormat, ViewArgs};
use super::solve;
use crate::exit::{Exit, Failure};
use crate::input::{self, EncodingArgs};
use crate::options::Format;

/// Put the shards of a count or a solve together into the whole answer
#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow count --shard 1/2 > 1.json; inarow count --shard 2/2 > 2.json; inarow merge 1.json 2.json
  for i in 1 2 3; do inarow solve --game 4,4,3 --shard $i/3; done | inarow merge - --format json")]
pub(crate) struct Args {
    /// What count or solve wrote under --shard, in any order; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    view: ViewArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let mut files = Vec::new();
        for path in &self.files {
            let (text, name) = (EncodingArgs::default().open(path)?, input::name(path));
            let read = ShardFile::read_all(&name.display().to_string(), BufReader::new(text.bytes));
            files.extend(read.map_err(|error| Failure::file("read", name, &error))??);
        }
        match (
            ShardFile::merge(&files)?,
            self.view.format,
            self.view.by_ply,
        ) {
            (Merged::Count(report), ..) => self.view.print(&report),
            (Merged::Solve(solution, next), None | Some(CountFormat::Text), false) => {
                solve::print_merged(*solution, &next, Format::Text)
            }
            (Merged::Solve(solution, next), Some(CountFormat::Json), false) => {
                solve::print_merged(*solution, &next, Format::Json)
            }
            _ => Err(Failure::usage(
                "these are shards of solve: --by-ply, csv and svg are for shards of count",
            )),
        }
    }
}

impl From<MergeError> for Failure {
    fn from(error: MergeError) -> Self {
        Self::refused(error)
    }
}
