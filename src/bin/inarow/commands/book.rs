//! `inarow book`.

use std::io::ErrorKind;
use std::path::PathBuf;

use inarow::{Book, Mark, Solver};

use crate::exit::{Exit, Failure};
use crate::options::{GameArgs, LimitArgs};
use crate::{output_file, progress};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow book --game connect4 --depth 10 --output connect4.book
  inarow book --game 5,6,4 --gravity --depth 8 --output small.book")]
pub(crate) struct Args {
    /// Solve every position of up to this many moves
    #[arg(long, value_name = "MOVES", value_parser = clap::value_parser!(u8).range(..=Book::MAX_DEPTH as i64))]
    depth: u8,
    /// The book. It is saved every minute, and the same command goes on from there
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let (game, name) = (
            self.rules.game()?.with_first(Mark::X),
            self.output.display(),
        );
        let mut book = match std::fs::read(&self.output) {
            Ok(bytes) => Book::from_bytes(&bytes)
                .map_err(|error| Failure::refused(format_args!("{name}: {error}")))?,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Book::new(game).map_err(Failure::usage)?
            }
            Err(error) => return Err(Failure::file("read", &self.output, &error)),
        };
        if book.game() != game {
            return Err(Failure::refused(format_args!(
                "{name} is a book of another game, {}",
                book.game()
            )));
        }
        let write = |book: &Book| {
            output_file::write_whole(Some(&self.output), |out| out.write_all(&book.to_bytes()))
        };
        let mut written = Ok(write(&book)?);
        progress::finish_on_interrupt();
        let solver = Solver::new(self.limits.limits(None));
        let extended = solver.extend(&mut book, self.depth.into(), |book| written = write(book));
        written?;
        extended.map(|()| Exit::Answered).map_err(|_| {
            Failure::limit(format_args!(
                "time or memory ran out: {name} has what was finished, and the same command goes on"
            ))
        })
    }
}
