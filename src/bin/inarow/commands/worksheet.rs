//! `inarow worksheet`: a page of puzzles to print, and their answers.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use inarow::{
    Analysis, Composer, Limits, List, Position, Puzzle, PuzzleKind, SampleError, Solver, Status,
    Stopped, draw,
};

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{BookArgs, GameArgs, LimitArgs, one_of, parse_range};
use crate::output_file::{FileFormat, OutputFile, STANDARD_STREAM, check_apart, promised_format};
use crate::schedule::rest;
use crate::show::words::plural;
use crate::wanted::{Value, Wanted, range_flag};

/// A position that takes longer is passed over.
const TIME_PER_POSITION: Duration = Duration::from_secs(2);

#[rustfmt::skip]
const KINDS: [(&str, PuzzleKind, &str); 2] = [
    ("fours", PuzzleKind::Fours, "Every move of the winner's is a four"),
    ("threats", PuzzleKind::Threats, "Fours alone do not win"),
];

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow worksheet --puzzles 3 --output puzzles.html
  inarow worksheet --value draw --keeps 1 > defences.html
  inarow worksheet --game connect4 --plies 5 --seed 2 > connect4.html
  inarow worksheet --game gomoku --puzzles 12 > gomoku.html

By default the player to move wins, in 3 to 7 moves, and only one first move does it.
Gomoku's puzzles come from the engine's own games, and take 5 to 15 moves.")]
pub(crate) struct Args {
    /// How many puzzles. No two are rotations or reflections of each other
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u64).range(1..=600))]
    puzzles: u64,
    #[command(flatten)]
    wanted: Wanted,
    /// Only positions after this many moves: 5, or a range such as 5-7
    #[arg(long, value_name = "N", value_parser = parse_range)]
    ply: Option<RangeInclusive<usize>>,
    /// In gomoku, only puzzles of this kind [default: half of each]
    #[arg(long, value_parser = one_of(&KINDS), ignore_case = true, conflicts_with_all = ["value", "keeps"])]
    kind: Option<PuzzleKind>,
    /// Which puzzles to draw
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write to this file, whole or not at all; gzipped if its name ends in .gz [default: -, standard output]
    #[arg(long, short, value_name = "FILE.html", default_value = STANDARD_STREAM, hide_default_value = true)]
    output: PathBuf,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    book: BookArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        promised_format(&self.output, &[FileFormat::Html])?;
        check_apart(&self.output, self.book.path())?;
        let limits = self.limits.limits(None);
        let started = Instant::now();
        let from = self.from.read(&self.rules, &limits)?;
        let solver = self.book.solver_for(from.position.game(), &limits)?;
        let file = OutputFile::create(&self.output)?;

        if let Some(composer) = self.composer(from.position)? {
            let puzzles = self.compose(&composer, &rest(&limits, started))?;
            file.write(|mut out| draw::puzzles(&mut out, &puzzles, &from))?;
            return Ok(Exit::Answered);
        }
        let positions = self.find_puzzles(from.position, &solver, &limits, started)?;
        let answer = |position| solver.with_limits(rest(&limits, started)).analyse(position);
        let puzzles: Vec<_> = positions.iter().map(answer).collect();
        file.write(|mut out| draw::worksheet(&mut out, &puzzles, &from))?;
        Ok(Exit::answered(puzzles.iter().all(Analysis::is_complete)))
    }

    /// A composer, if the game suits one and no filter needs every move's value.
    fn composer(&self, start: Position) -> Result<Option<Composer>, Failure> {
        let needs_values = !self.wanted.value.is_empty() || self.wanted.keeps.is_some();
        let Some(mut composer) = Composer::new(start).filter(|_| !needs_values) else {
            return match self.kind {
                Some(_) => Err(Failure::usage(
                    "--kind is for five in a row on an open board, such as --game gomoku",
                )),
                None => Ok(None),
            };
        };
        if let Some(kind) = self.kind {
            composer = composer.with_kind(kind);
        }
        if let Some(lengths) = &self.wanted.plies {
            composer = composer.with_lengths(lengths.clone());
        }
        if let Some(stones) = &self.ply {
            composer = composer.with_stones(stones.clone());
        }
        Ok(Some(composer))
    }

    fn compose(&self, composer: &Composer, limits: &Limits) -> Result<Vec<Puzzle>, Failure> {
        let count = self.puzzles as usize;
        let puzzles = composer
            .compose(count, self.seed, limits)
            .map_err(|Stopped| Failure::limit("time ran out: raise --time-limit"))?;
        if puzzles.len() < count {
            return Err(Failure::refused(format_args!(
                "the engine's games gave only {} of that kind: ask for fewer, or loosen the filters",
                plural(puzzles.len(), "puzzle")
            )));
        }
        Ok(puzzles)
    }

    /// The filters that were given, and the defaults for the rest.
    fn wanted(&self) -> Wanted {
        let mut wanted = self.wanted.clone();
        if wanted.value.is_empty() {
            wanted.value.push(Value::Win);
            wanted.plies.get_or_insert(3..=7);
        }
        // Every move keeps a loss.
        if !wanted.asks_only_for(Value::Loss) {
            wanted.keeps.get_or_insert(1..=1);
        }
        wanted
    }

    /// Draws positions from random games until enough of them pass the filters.
    fn find_puzzles(
        &self,
        root: Position,
        solver: &Solver,
        limits: &Limits,
        started: Instant,
    ) -> Result<Vec<Position>, Failure> {
        let wanted = self.wanted();
        wanted.check(root.game())?;
        let ply = self.ply.as_ref().map(|ply| range_flag("ply", ply));
        let flags = [wanted.flags(), Vec::from_iter(ply)].concat().join(" ");
        let filter = Filter {
            wanted,
            solver: solver.with_limits(limits.clone()),
            limits: limits.clone(),
            started,
        };
        let sample = List::positions(root)
            .with_statuses(&[Status::Winnable])
            .with_plies(self.ply.clone().unwrap_or(0..=usize::MAX))
            .with_filter(move |position| filter.is_puzzle(position))
            .unique()
            .sample(self.puzzles, self.seed)
            .distinct()
            .from_random_play();
        let mut positions = Vec::new();
        let entries = sample.entries(&rest(limits, started)).map_err(|error| {
            let none = format!("no position with {flags} came up in random games");
            match error {
                SampleError::TooRare(_) => {
                    Failure::limit(format_args!("{none}: loosen the filters"))
                }
                SampleError::Stopped => Failure::limit(format_args!(
                    "{none}: loosen the filters, or raise --time-limit"
                )),
                error => error.into(),
            }
        });
        for entry in entries? {
            let entry = entry.map_err(|Stopped| {
                let found = plural(positions.len(), "puzzle");
                Failure::limit(format_args!(
                    "time ran out after {found}: raise --time-limit"
                ))
            })?;
            positions.push(entry.position);
        }
        if (positions.len() as u64) < self.puzzles {
            return Err(Failure::refused(format_args!(
                "there are only {} with {flags}: ask for fewer, or loosen the filters",
                plural(positions.len(), "puzzle")
            )));
        }
        Ok(positions)
    }
}

struct Filter {
    wanted: Wanted,
    solver: Solver,
    /// For the whole command, which `started` then.
    limits: Limits,
    started: Instant,
}

impl Filter {
    fn is_puzzle(&self, position: &Position) -> Result<bool, Stopped> {
        if position.legal_moves().len() < 2 {
            return Ok(false);
        }
        let time = self.time_left().min(TIME_PER_POSITION);
        let solver = self.solver.with_limits(self.limits.clone().with_time(time));
        match self.wanted.includes(position, &solver) {
            Some(is_wanted) => Ok(is_wanted),
            None if self.time_left().is_zero() => Err(Stopped),
            None => Ok(false),
        }
    }

    fn time_left(&self) -> Duration {
        let left = rest(&self.limits, self.started).time();
        left.unwrap_or(Duration::MAX)
    }
}
