//! `inarow list`.

mod rows;

use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::time::Instant;

use clap::ValueEnum;
use inarow::{Entries, Limits, List, Position, SampleError, Shard, Status, Stopped};
use rows::{Format, Rows};

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{BookArgs, GameArgs, LimitArgs, parse_range};
use crate::records::Fields;
use crate::wanted::Wanted;
use crate::{output, progress, schedule};

/// About the bytes that one thread formats at a time.
const PIECE_BYTES: usize = 1 << 18;
const PROGRESS_STEPS: f64 = 10_000.0;

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow list positions --status dead-draw --unique
  inarow list games --ply 5 --from 'X../.O./...'
  inarow list positions --fields status,value,plies --format csv
  inarow list games --game 5,5,4 --sample 10 --seed 1 --format jsonl")]
pub(crate) struct Args {
    /// What to list
    #[arg(value_enum)]
    what: What,
    /// Only these, of a, b, draw, winnable, dead-draw, pending and finished
    #[arg(long, value_name = "STATUS,…", value_delimiter = ',', value_parser = parse_status)]
    status: Vec<&'static [Status]>,
    /// Only positions after, or games of, this many moves: 5, or a range such as 5-7
    #[arg(long, value_name = "N", value_parser = parse_range)]
    ply: Option<RangeInclusive<usize>>,
    #[command(flatten)]
    wanted: Wanted,
    /// Only one of each symmetry class, of positions or of whole games
    #[arg(long)]
    unique: bool,
    /// Draw this many uniformly at random, with replacement
    #[arg(long, value_name = "N")]
    sample: Option<u64>,
    /// Draw without repeats
    #[arg(long, requires = "sample")]
    distinct: bool,
    /// Draw from games of random moves, at an even spread of plies
    #[arg(long, requires = "sample")]
    random_play: bool,
    /// Which sample to draw [default: 0]
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
    /// Add these to status: can_win, value, plies, best, moves, keeps, history
    #[arg(long, value_name = "FIELD,…", value_parser = parse_fields)]
    fields: Option<Fields>,
    /// How to write each record
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write only part I of N; joined in order, the parts are the whole output
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    book: BookArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum What {
    /// Each reachable board once, ply by ply
    Positions,
    /// Each sequence of moves that ends the game
    Games,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(None);
        let from = self.from.read(&self.rules, &limits)?;
        let (solver, fields) = (
            self.book.solver(&limits)?,
            self.fields.clone().unwrap_or_default(),
        );
        if matches!(self.what, What::Games) && fields.has_moves() {
            return Err(Failure::usage(
                "--fields moves is for positions: a game has its moves already, and none can follow",
            ));
        }
        let mut list = self.list(from.position);
        if !self.wanted.is_everything() {
            let (wanted, solver, limits, started) = (
                self.wanted.clone(),
                solver.with_limits(limits.clone()),
                limits.clone().with_threads(1),
                Instant::now(),
            );
            list = list.with_filter(move |position| {
                wanted
                    .includes(
                        position,
                        &solver.with_limits(schedule::rest(&limits, started)),
                    )
                    .ok_or(Stopped)
            });
        }
        let entries = list.entries(&limits)?;
        let rows = Rows::new(self.what, &from, &fields, solver, self.format, &limits)
            .map_err(Failure::limit)?;
        // Ctrl-C then leaves only whole lines.
        progress::finish_on_interrupt();
        if self.shard.is_none_or(|shard| shard.number() == 1) {
            output::print(|out| out.write_all(rows.header().as_bytes()))?;
        }
        write_rows(entries, &rows, &limits).map(|()| Exit::Answered)
    }

    fn list(&self, from: Position) -> List {
        let mut list = match self.what {
            What::Positions => List::positions(from),
            What::Games => List::games(from),
        };
        if !self.status.is_empty() {
            list = list.with_statuses(&self.status.concat());
        }
        if let Some(plies) = &self.ply {
            list = list.with_plies(plies.clone());
        }
        if let Some(size) = self.sample {
            list = list.sample(size, self.seed.unwrap_or(0));
        }
        if self.distinct {
            list = list.distinct();
        }
        if self.random_play {
            list = list.from_random_play();
        }
        list = list.shard(self.shard.unwrap_or(Shard::WHOLE));
        if self.unique { list.unique() } else { list }
    }
}

fn write_rows(mut entries: Entries, rows: &Rows, limits: &Limits) -> Result<(), Failure> {
    let (progress, whole, mut shown) = (limits.progress(), entries.work_left().max(1.0), 0);
    // On a terminal the rows show the progress, and a bar would get in among them.
    if !io::stdout().is_terminal() {
        progress.stage("listing", Some(PROGRESS_STEPS as u64));
    }
    let next = |size| {
        Ok(entries
            .split(size)
            .map(|piece| (piece, 1.0 - entries.work_left() / whole)))
    };
    let work = |(mut piece, done): (Entries, f64)| {
        let mut text = Vec::new();
        while let Some(entry) = piece.advance() {
            if !entry.is_ok_and(|entry| rows.write(entry, &mut text)) {
                return Ok((text, None));
            }
        }
        Ok((text, Some(done)))
    };
    schedule::in_order(
        (limits.threads(), PIECE_BYTES / rows.usual_length()),
        next,
        work,
        |(text, done)| {
            io::stdout().write_all(&text)?;
            let done = done.ok_or_else(|| {
                Failure::limit("stopped early: only the beginning of the list was written")
            })?;
            let steps = ((done * PROGRESS_STEPS) as u64).saturating_sub(shown);
            progress.advance(steps);
            shown += steps;
            Ok(())
        },
    )
}

impl From<SampleError> for Failure {
    fn from(error: SampleError) -> Self {
        match error {
            SampleError::NoMatch => Self::refused(error),
            SampleError::TooRare(_) => Self::limit(format_args!(
                "{error}. Loosen the filters, or give a --time-limit to go on trying for that long"
            )),
            _ => Self::limit(error),
        }
    }
}

/// Takes the labels as they are printed too, such as `Pending (dead draw)`.
fn parse_status(text: &str) -> Result<&'static [Status], &'static str> {
    let letters = text.chars().filter(|c| c.is_alphanumeric());
    Ok(match &*letters.collect::<String>().to_lowercase() {
        "a" => &[Status::A],
        "b" => &[Status::B],
        "draw" => &[Status::Draw],
        "winnable" | "pendingwinnable" => &[Status::Winnable],
        "deaddraw" | "pendingdeaddraw" => &[Status::DeadDraw],
        "pending" => &[Status::Winnable, Status::DeadDraw],
        "finished" => &[Status::A, Status::B, Status::Draw],
        _ => return Err("choose from a, b, draw, winnable, dead-draw, pending and finished"),
    })
}

/// Every record has a status: it comes first unless the list places it.
fn parse_fields(text: &str) -> Result<Fields, String> {
    let has_status = text
        .split(',')
        .any(|name| name.trim().eq_ignore_ascii_case("status"));
    if has_status {
        text.parse()
    } else {
        format!("status,{text}").parse()
    }
}
