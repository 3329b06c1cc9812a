//! `inarow merge`.

use std::io::BufReader;
use std::path::PathBuf;

use inarow::{MergeError, Merged, ShardFile, Solver};

use super::count::{CountFormat, ViewArgs};
use super::solve;
use crate::exit::{Exit, Failure};
use crate::options::{Format, LimitArgs};
use crate::output_file::OutputFile;
use crate::{input, text};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow count --shard 1/2 > 1.json; inarow count --shard 2/2 > 2.json; inarow merge 1.json 2.json
  for i in 1 2 3; do inarow solve --game 4,4,3 --shard $i/3; done | inarow merge - --format json")]
pub(crate) struct Args {
    /// What count or solve wrote under --shard, in any order; - is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also join the proofs that the shards of a solve hold; gzipped if its name ends in .gz
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    #[command(flatten)]
    view: ViewArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let mut files = Vec::new();
        for path in &self.files {
            let name = input::name(path);
            let open = || text::open(text::unpack(input::open(path)?)?.0, None);
            let text = open().map_err(|error| Failure::file("read", name, &error))?;
            let read = ShardFile::read_all(&name.display().to_string(), BufReader::new(text.bytes));
            files.extend(read.map_err(|error| Failure::file("read", name, &error))??);
        }
        let merged = ShardFile::merge(&files)?;
        if let Some(path) = &self.proof
            && !matches!(&merged, Merged::Solve(solution, _) if solution.value.is_none())
        {
            let solver = Solver::new(LimitArgs::default().limits(None));
            let file = OutputFile::create(path)?;
            solve::write_proof(file, |out| solver.join_proof(&files, out))?;
        }
        match (merged, self.view.format, self.view.by_ply) {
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
