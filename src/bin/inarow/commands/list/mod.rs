//! `inarow list`: writes the positions or games that follow a position, or a sample of them.

mod memory;
mod rows;

use std::io::{self, IsTerminal, Write};
use std::ops::RangeInclusive;
use std::time::Instant;

use clap::ValueEnum;
use inarow::{
    Entries, Limits, List, Position, SampleError, Shard, Solver, Status, Stopped, Strength,
};

use self::memory::MemoryShares;
use self::rows::{RowFormat, Rows};
use super::count::{check_least_memory, with_affordable_threads};
use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::level::StrengthParser;
use crate::options::{BookArgs, GameArgs, LimitArgs, parse_range};
use crate::records::Fields;
use crate::wanted::Wanted;
use crate::{output, progress, schedule};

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
    /// Draw from the engine's games, at a strength from 0 to 1 or a level's name
    #[arg(long, value_name = "STRENGTH", value_parser = StrengthParser, requires = "sample", conflicts_with = "random_play")]
    strength: Option<Strength>,
    /// Which sample to draw [default: 0]
    #[arg(long, value_name = "S", requires = "sample")]
    seed: Option<u64>,
    /// Add these to status: can_win, value, plies, best, moves, keeps, history, advice
    #[arg(long, value_name = "FIELD,…", value_parser = parse_fields)]
    fields: Option<Fields>,
    /// How to write each record
    #[arg(long, value_enum, default_value_t)]
    format: RowFormat,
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
        let limits = with_affordable_threads(self.limits.limits(None));
        let started = Instant::now();
        check_least_memory(&limits)?;
        let from = self.from.read(&self.rules, &limits)?;
        let mut fields = self.fields.clone().unwrap_or_default();
        if matches!(self.what, What::Games) && fields.has_moves() {
            return Err(Failure::usage(
                "--fields moves is for positions: a game has its moves already, and none can follow",
            ));
        }
        if from.position.is_set_up() && fields.has_history() {
            return Err(Failure::usage(
                "--fields history needs a start that was reached by play, and this one is set up",
            ));
        } else if from.position.is_set_up() && matches!(self.what, What::Positions) {
            // The stones do not show whose turn it is.
            fields = fields.with_to_move();
        }
        let shares = MemoryShares::new(&self, &limits);
        let solver = self.book.solver_for(from.position.game(), &shares.solver)?;
        let mut list = self.list(from.position);
        if !self.wanted.is_everything() {
            list = self.with_solved_filter(list, &solver, &shares.solver, started);
        }
        let entries = list.entries(&schedule::rest(&shares.list, started))?;
        let row_limits = schedule::rest(&shares.solver, started);
        let rows = Rows::new(self.what, &from, &fields, solver, self.format, &row_limits)
            .map_err(Failure::limit)?;
        // Ctrl-C then leaves only whole lines.
        progress::finish_on_interrupt();
        if self.shard.is_none_or(|shard| shard.number() == 1) {
            output::print(|out| out.write_all(rows.header().as_bytes()))?;
        }
        write_rows(entries, &rows, shares.piece_bytes, &limits)?;
        Ok(Exit::Answered)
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
        if let Some(strength) = self.strength {
            list = list.from_play(strength);
        }
        if self.unique {
            list = list.unique();
        }
        list.shard(self.shard.unwrap_or(Shard::WHOLE))
    }

    /// Keeps the entries that pass `--value`, `--plies` and `--keeps`. Each thread of the list asks
    /// about one position at a time, so each search has one thread.
    fn with_solved_filter(
        &self,
        list: List,
        solver: &Solver,
        limits: &Limits,
        started: Instant,
    ) -> List {
        let wanted = self.wanted.clone();
        let solver = solver.with_limits(limits.clone());
        let limits = limits.clone().with_threads(1);
        list.with_filter(move |position| {
            let solver = solver.with_limits(schedule::rest(&limits, started));
            wanted.includes(position, &solver).ok_or(Stopped)
        })
    }
}

/// A run of the list, for one thread to format.
struct ListPiece {
    entries: Entries,
    /// The share of the list's work that is done once it is written.
    done: f64,
}

struct Formatted {
    text: Vec<u8>,
    /// `None` if a limit cut the piece short.
    done: Option<f64>,
}

impl ListPiece {
    fn format(mut self, rows: &Rows) -> Formatted {
        let mut text = Vec::new();
        let mut done = Some(self.done);
        while let Some(entry) = self.entries.advance() {
            if !entry.is_ok_and(|entry| rows.write(entry, &mut text)) {
                done = None;
                break;
            }
        }
        Formatted { text, done }
    }
}

fn write_rows(
    mut entries: Entries,
    rows: &Rows,
    piece_bytes: usize,
    limits: &Limits,
) -> Result<(), Failure> {
    let progress = limits.progress();
    // On a terminal the rows show the progress, and a bar would get in among them.
    if !io::stdout().is_terminal() {
        progress.stage("listing", Some(PROGRESS_STEPS as u64));
    }
    let whole = entries.work_left().max(1.0);
    let next = |size| {
        Ok(entries.split(size).map(|front| ListPiece {
            entries: front,
            done: 1.0 - entries.work_left() / whole,
        }))
    };
    let mut shown = 0;
    let write = |Formatted { text, done }| {
        io::stdout().write_all(&text)?;
        let done = done.ok_or_else(|| {
            Failure::limit("stopped early: only the beginning of the list was written")
        })?;
        let steps = ((done * PROGRESS_STEPS) as u64).saturating_sub(shown);
        progress.advance(steps);
        shown += steps;
        Ok(())
    };
    let most_rows = (piece_bytes / rows.usual_length()).max(1);
    let format = |piece: ListPiece| Ok(piece.format(rows));
    schedule::in_order((limits.threads(), most_rows), next, format, write)
}

impl From<SampleError> for Failure {
    fn from(error: SampleError) -> Self {
        match error {
            SampleError::Renju => Self::usage(error),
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
