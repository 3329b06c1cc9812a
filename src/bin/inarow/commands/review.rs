//! `inarow review`.

use std::io::{self, Write};
use std::path::Path;

use inarow::{Limits, Reading, Review, Solver};
use serde::Serialize;

use crate::exit::{Exit, Failure};
use crate::input::PositionArgs;
use crate::options::{BookArgs, ColourArgs, Format, GameArgs, LimitArgs};
use crate::records::{DataError, DataSet};
use crate::show::{json, review};
use crate::{output, progress};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow review 'b2 b3 a3 c1 a1 c3 a2'
  inarow review '[[0,0],[2,0],[1,1],[2,1],[2,2]]' --format json
  inarow review --game connect4 --each --file games.csv")]
pub(crate) struct Args {
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The file holds many games, in any form that label reads. The time limit is for each
    #[arg(long)]
    each: bool,
    /// Which column of such a file holds the moves [default: told from the file]
    #[arg(long, value_name = "COLUMN")]
    column: Option<String>,
    #[command(flatten)]
    colour: ColourArgs,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    book: BookArgs,
}

const NO_MOVES: &str = "a board does not say in which order it was played: give review the moves, or give the board to analyse";

/// In JSON, one of many games.
#[derive(Serialize)]
struct Record<T> {
    record_line: u64,
    #[serde(flatten)]
    fields: T,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(LimitArgs::INTERACTIVE);
        let solver = self.book.solver(&limits)?;
        let open = |path| {
            self.position
                .data_set(path, &self.rules, self.column.as_deref())
        };
        if self.each || self.column.is_some() {
            let path = self
                .position
                .path()
                .ok_or(Failure::usage("--each and --column need --file, or a pipe"))?;
            return self.review_each(open(path)?, path, &solver, &limits);
        }
        // Only a regular file can be read a second time, to see whether it holds many games.
        let many = self
            .position
            .path()
            .filter(|path| path.is_file() && self.holds_games(path, &limits));
        let reading = match (self.position.read(&self.rules, &limits), many) {
            (Err(_), Some(path)) => return self.review_each(open(path)?, path, &solver, &limits),
            (reading, _) => reading?,
        };
        if many.is_some() {
            limits.progress().note("the file was read as one game, but each record is a game too: --each reviews those");
        }
        progress::finish_on_interrupt();
        limits.progress().stage("nodes searched:", None);
        let review = review_of(&reading, &solver).map_err(Failure::refused)?;
        output::print(|out| match self.format {
            Format::Text => review::write(out, &reading, &review, self.colour.palette()),
            Format::Json => {
                json::write_answer(out, review.board.game(), review.is_complete(), &review)
            }
        })?;
        Ok(Exit::answered(review.is_complete()))
    }

    fn holds_games(&self, path: &Path, limits: &Limits) -> bool {
        let mut games = 0;
        let count = |_, reading: Result<Reading, String>| {
            games += usize::from(
                reading.is_ok_and(|reading| reading.moves.is_some_and(|moves| moves.len() > 2)),
            );
            if games < 2 {
                Ok(())
            } else {
                Err(DataError::Interrupted)
            }
        };
        let data = self.position.data_set(path, &self.rules, None);
        data.is_ok_and(|data| matches!(data.for_each(limits, count), Err(DataError::Interrupted)))
    }

    fn review_each(
        &self,
        data: DataSet,
        path: &Path,
        solver: &Solver,
        limits: &Limits,
    ) -> Result<Exit, Failure> {
        let (mut first_bad, mut is_complete, mut out) = (None, true, io::stdout().lock());
        let show = |record_line, reading: Result<Reading, String>| {
            let found = reading.and_then(|reading| Ok((review_of(&reading, solver)?, reading)));
            match &found {
                Ok((review, _)) => is_complete &= review.is_complete(),
                Err(cause) => _ = first_bad.get_or_insert(format!("line {record_line}: {cause}")),
            }
            let written = match (found, self.format) {
                (Ok((review, reading)), Format::Text) => {
                    writeln!(out, "== The game on line {record_line}")
                        .and_then(|()| {
                            review::write(&mut out, &reading, &review, self.colour.palette())
                        })
                        .and_then(|()| writeln!(out))
                }
                (Ok((fields, _)), Format::Json) => json::write_answer(
                    &mut out,
                    fields.board.game(),
                    fields.is_complete(),
                    &Record {
                        record_line,
                        fields,
                    },
                ),
                (Err(cause), Format::Text) => {
                    writeln!(out, "== No game on line {record_line}: {cause}\n")
                }
                (Err(cause), Format::Json) => json::write_line(
                    &mut out,
                    &Record {
                        record_line,
                        fields: serde_json::json!({ "error": cause }),
                    },
                ),
            };
            written.map_err(DataError::Write)
        };
        data.for_each(limits, show)
            .map_err(|error| Failure::in_data(path, error))?;
        first_bad.map_or(Ok(Exit::answered(is_complete)), |cause| {
            Err(Failure::in_data(path, DataError::Refused(cause)))
        })
    }
}

fn review_of(reading: &Reading, solver: &Solver) -> Result<Review, String> {
    let moves = reading.moves.as_ref().ok_or(NO_MOVES)?;
    solver
        .review(&reading.start, moves)
        .map_err(|error| error.to_string())
}
