//! `inarow worksheet`.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use inarow::{Analysis, List, Status, draw};

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{BookArgs, GameArgs, LimitArgs, parse_range};
use crate::output_file::write_whole;
use crate::show::words::plural;
use crate::wanted::{Value, Wanted};

/// A position that takes longer is passed over.
const TIME_PER_POSITION: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow worksheet --puzzles 3 --output puzzles.html
  inarow worksheet --value draw --keeps 1 > defences.html
  inarow worksheet --game connect4 --plies 5 --seed 2 > connect4.html

By default the player to move wins, in 3 to 7 moves, and only one first move does it.")]
pub(crate) struct Args {
    /// How many puzzles. No two are rotations or reflections of each other
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u64).range(1..=600))]
    puzzles: u64,
    #[command(flatten)]
    wanted: Wanted,
    /// Only positions after this many moves: 5, or a range such as 5-7
    #[arg(long, value_name = "N", value_parser = parse_range)]
    ply: Option<RangeInclusive<usize>>,
    /// Which puzzles to draw
    #[arg(long, value_name = "S", default_value_t = 0)]
    seed: u64,
    /// Write to this file, whole or not at all [default: standard output]
    #[arg(long, short, value_name = "FILE.html")]
    output: Option<PathBuf>,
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
        let (limits, mut wanted) = (self.limits.limits(None), self.wanted);
        let from = self.from.read(&self.rules, &limits)?;
        if wanted.value.is_empty() {
            wanted.value.push(Value::Win);
            wanted.plies.get_or_insert(3..=7);
        }
        wanted.keeps.get_or_insert(1..=1);
        let solver = self.book.solver(&limits)?;
        let hasty = solver.with_limits(limits.clone().with_time(TIME_PER_POSITION));
        let list = List::positions(from.position)
            .with_statuses(&[Status::Winnable])
            .with_plies(self.ply.unwrap_or(0..=usize::MAX))
            .with_filter(move |position| {
                Ok(position.legal_moves().len() > 1
                    && wanted.includes(position, &hasty) == Some(true))
            });
        let drawn = list
            .unique()
            .sample(self.puzzles, self.seed)
            .distinct()
            .from_random_play()
            .entries(&limits)?;
        let puzzles: Vec<_> = drawn
            .flatten()
            .map(|entry| solver.analyse(&entry.position))
            .collect();
        if (puzzles.len() as u64) < self.puzzles {
            return Err(Failure::refused(format_args!(
                "there are only {} of that kind: ask for fewer, or loosen the filters",
                plural(puzzles.len(), "puzzle")
            )));
        }
        write_whole(self.output.as_deref(), |mut out| {
            draw::worksheet(&mut out, &puzzles, &from)
        })?;
        Ok(Exit::answered(puzzles.iter().all(Analysis::is_complete)))
    }
}
