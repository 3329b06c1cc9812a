//! `inarow merge`.

use std::fs::File;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};

use super::count::{self, CountFormat, ViewArgs};
use super::exit::{Exit, Failure};
use super::options::Format;
use super::solve;
use crate::merge::{self, Job, MergeError, ShardFile};

/// Put the shards of a count or a solve together into the whole answer
#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow count --shard 1/2 > 1.json; inarow count --shard 2/2 > 2.json; inarow merge 1.json 2.json
  for i in 1 2 3; do inarow solve --game 4,4,3 --shard $i/3; done | inarow merge - --format json")]
pub(super) struct Args {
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
            files.extend(read(path).map_err(|error| Failure::file("read", path, &error))??);
        }
        merge::check_one_job(&files)?;
        match files[0].command {
            Job::Count => self.merge_count(&files),
            Job::Solve => self.merge_solve(&files),
        }
    }

    fn merge_count(&self, files: &[ShardFile]) -> Result<Exit, Failure> {
        let parts = merge::in_order(files.iter())?
            .into_iter()
            .map(ShardFile::finished_part);
        count::merge(
            files[0].game,
            &parts.collect::<Result<Vec<_>, _>>()?,
            &self.view,
        )
    }

    fn merge_solve(&self, files: &[ShardFile]) -> Result<Exit, Failure> {
        let format = match (self.view.format, self.view.by_ply) {
            (None | Some(CountFormat::Text), false) => Format::Text,
            (Some(CountFormat::Json), false) => Format::Json,
            _ => {
                return Err(Failure::usage(
                    "these are shards of solve: --by-ply, csv and svg are for shards of count",
                ));
            }
        };
        solve::print_merged(merge::solve::merge(files)?, format)
    }
}

fn read(path: &Path) -> io::Result<Result<Vec<ShardFile>, MergeError>> {
    if path == Path::new("-") {
        return ShardFile::read_all("standard input", io::stdin().lock());
    }
    ShardFile::read_all(
        &path.display().to_string(),
        BufReader::new(File::open(path)?),
    )
}

impl From<MergeError> for Failure {
    fn from(error: MergeError) -> Self {
        Self::refused(error)
    }
}
