//! `inarow review`.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use inarow::{Limits, Reading, Review, Solver};
use serde::Serialize;

use crate::exit::{Exit, Failure};
use crate::input::PositionArgs;
use crate::options::{BookArgs, ColourArgs, Format, GameArgs, LimitArgs};
use crate::output_file::{STANDARD_STREAM, check_apart};
use crate::records::{DataError, FileArgs, Unit};
use crate::show::{json, review};
use crate::{output, progress};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow review 'b2 b3 a3 c1 a1 c3 a2'
  inarow review '[[0,0],[2,0],[1,1],[2,1],[2,2]]' --format json
  inarow review --from X../.O./... 'c1 a1 c3'
  inarow review --game connect4 --each --file games.csv")]
pub(crate) struct Args {
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// The file holds many games, in any form that label reads. The time limit is for each
    #[arg(long)]
    each: bool,
    /// The game starts from this board or move list [default: the empty board]
    #[arg(
        long,
        value_name = "POSITION",
        allow_hyphen_values = true,
        conflicts_with = "each"
    )]
    from: Option<String>,
    #[command(flatten)]
    colour: ColourArgs,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    layout: FileArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    book: BookArgs,
}

const NO_MOVES: &str = "a board does not say in which order it was played: give review the moves, or give the board to analyse";

/// Where in its file one of many games is.
#[derive(Clone, Copy)]
struct Origin {
    unit: Unit,
    line: u64,
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.unit {
            Unit::Line => write!(f, "on line {}", self.line),
            Unit::Record | Unit::Game => write!(f, "in record {}", self.line),
        }
    }
}

/// In JSON, one of many games.
#[derive(Serialize)]
struct Record<T> {
    record_line: u64,
    #[serde(flatten)]
    fields: T,
}

#[derive(Serialize)]
struct NoGame<'a> {
    error: &'a str,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(LimitArgs::INTERACTIVE);
        if let Some(from) = &self.from {
            if self.layout != FileArgs::default() {
                return Err(Failure::usage(
                    "--from is for one game, and not for a file of many",
                ));
            }
            return self.review_one(
                &self.position.read_from(from, &self.rules, &limits)?,
                &limits,
            );
        }
        if self.each || self.layout != FileArgs::default() {
            let no_file = Failure::usage("--each and --column need --file, or a pipe");
            return self.review_each(self.position.path().ok_or(no_file)?, &limits);
        }
        // Only a regular file can be read a second time, to see whether it holds many games.
        let many =
            (self.position.path()).filter(|path| path.is_file() && self.holds_games(path, &limits));
        let reading = match (self.position.read(&self.rules, &limits), many) {
            (Err(_), Some(path)) => return self.review_each(path, &limits),
            (reading, _) => reading?,
        };
        if many.is_some() {
            let note = "the file was read as one game, but each record is a game too: --each reviews those";
            limits.progress().note(note);
        }
        self.review_one(&reading, &limits)
    }

    fn review_one(&self, reading: &Reading, limits: &Limits) -> Result<Exit, Failure> {
        let solver = self.book.solver_for(reading.position.game(), limits)?;
        progress::finish_on_interrupt();
        limits.progress().stage("nodes searched:", None);
        let review = review_of(reading, &solver).map_err(Failure::refused)?;
        output::print(|out| match self.format {
            Format::Text => review::write(out, reading, &review, self.colour.palette()),
            Format::Json => {
                json::write_answer(out, review.board.game(), review.is_complete(), &review)
            }
        })?;
        Ok(Exit::answered(review.is_complete()))
    }

    /// Whether two records or more are games of three moves or more. Rows of bare numbers count,
    /// although `--each` would ask where their moves are.
    fn holds_games(&self, path: &Path, limits: &Limits) -> bool {
        let whole_lines = FileArgs {
            column: Some("1..".to_owned()),
            ..FileArgs::default()
        };
        let open = |args| self.position.data_set(path, &self.rules, args);
        let Ok(data) = open(&self.layout).or_else(|_| open(&whole_lines)) else {
            return false;
        };
        let mut games = 0;
        let count = |_, reading: Result<Reading, String>| {
            if reading.is_ok_and(|reading| reading.moves.is_some_and(|moves| moves.len() > 2)) {
                games += 1;
            }
            if games < 2 {
                Ok(())
            } else {
                Err(DataError::Interrupted)
            }
        };
        matches!(data.for_each(limits, count), Err(DataError::Interrupted))
    }

    fn review_each(&self, path: &Path, limits: &Limits) -> Result<Exit, Failure> {
        check_apart(Path::new(STANDARD_STREAM), [path])?;
        let data = self.position.data_set(path, &self.rules, &self.layout)?;
        let solver = self.book.solver_for(data.game(), limits)?;
        for note in &data.notes {
            limits.progress().note(note);
        }
        let mut first_bad = None;
        let mut is_complete = true;
        let mut out = io::stdout().lock();
        let unit = data.unit();
        let show = |line, reading: Result<Reading, String>| {
            let origin = Origin { unit, line };
            let written = match reading.and_then(|it| Ok((review_of(&it, &solver)?, it))) {
                Ok((review, reading)) => {
                    is_complete &= review.is_complete();
                    self.write_one(&mut out, origin, &reading, &review)
                }
                Err(cause) => {
                    first_bad.get_or_insert(format!("{unit} {line}: {cause}"));
                    self.write_bad(&mut out, origin, &cause)
                }
            };
            written.map_err(DataError::Write)
        };
        data.for_each(limits, show)
            .map_err(|error| Failure::in_data(path, error))?;
        match first_bad {
            Some(cause) => Err(Failure::in_data(path, DataError::Refused(cause))),
            None => Ok(Exit::answered(is_complete)),
        }
    }

    fn write_one(
        &self,
        out: &mut impl Write,
        origin: Origin,
        reading: &Reading,
        review: &Review,
    ) -> io::Result<()> {
        match self.format {
            Format::Text => {
                writeln!(out, "== The game {origin}")?;
                review::write(out, reading, review, self.colour.palette())?;
                writeln!(out)
            }
            Format::Json => {
                let record = Record {
                    record_line: origin.line,
                    fields: review,
                };
                json::write_answer(out, review.board.game(), review.is_complete(), &record)
            }
        }
    }

    fn write_bad(&self, out: &mut impl Write, origin: Origin, error: &str) -> io::Result<()> {
        match self.format {
            Format::Text => writeln!(out, "== No game {origin}: {error}\n"),
            Format::Json => json::write_line(
                out,
                &Record {
                    record_line: origin.line,
                    fields: NoGame { error },
                },
            ),
        }
    }
}

fn review_of(reading: &Reading, solver: &Solver) -> Result<Review, String> {
    let moves = reading.moves.as_ref().ok_or(NO_MOVES)?;
    solver
        .review(&reading.start, moves)
        .map_err(|error| error.to_string())
}
