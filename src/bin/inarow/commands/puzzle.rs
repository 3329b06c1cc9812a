//! `inarow puzzle`: every first move that wins.

use std::io::{self, Write};
use std::time::Instant;

use inarow::{Game, Puzzle, PuzzleOptions, Reading};

use crate::exit::{Exit, Failure};
use crate::input::PositionArgs;
use crate::options::{BookArgs, Format, GameArgs, LimitArgs};
use crate::show::json;
use crate::show::words::{self, plural};
use crate::{output, progress, schedule};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow puzzle 'b2 b3 a3 c1' --within 3
  inarow puzzle --game connect4 4455 --within 9 --format json
  inarow puzzle --game gomoku --file puzzle.txt --to-move x --fours")]
pub(crate) struct Args {
    /// Only wins in at most this many moves, counting both players' [default: any length]
    #[arg(long, value_name = "PLIES", value_parser = clap::value_parser!(u32).range(1..))]
    within: Option<u32>,
    /// Only wins in which every move but the last threatens to make a line
    #[arg(long)]
    fours: bool,
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    book: BookArgs,
}

#[derive(serde::Serialize)]
struct JsonAnswer<'a> {
    game: Game,
    #[serde(flatten)]
    puzzle: &'a Puzzle,
    read_as: String,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(LimitArgs::INTERACTIVE);
        let started = Instant::now();
        let reading = self.position.read(&self.rules, &limits)?;
        let game = reading.position.game();
        let solver = self.book.solver_for(game, &limits)?;
        let options = PuzzleOptions::default()
            .with_most_plies(self.within.map(|plies| plies as usize))
            .with_fours(self.fours);
        progress::finish_on_interrupt();
        limits.progress().stage("nodes searched:", None);
        let puzzle = solver
            .with_limits(schedule::rest(&limits, started))
            .puzzle(&reading.position, options);
        output::print(|out| match self.format {
            Format::Text => write_text(out, &reading, &puzzle),
            Format::Json => {
                let answer = JsonAnswer {
                    game,
                    puzzle: &puzzle,
                    read_as: reading.how(),
                };
                json::write_line(out, &answer)
            }
        })?;
        Ok(Exit::answered(puzzle.complete))
    }
}

fn write_text(out: &mut impl Write, reading: &Reading, puzzle: &Puzzle) -> io::Result<()> {
    writeln!(out, "{}", words::heading(reading))?;
    let game = puzzle.board.game();
    let Some(mover) = puzzle.to_move else {
        return writeln!(out, "The game is over, so there is no solution.");
    };
    write!(out, "{} to move and win", game.player_name(mover))?;
    if puzzle.options.fours {
        write!(out, " by fours")?;
    }
    if let Some(plies) = puzzle.options.within {
        let moves = plural(plies, "move");
        write!(out, " within {moves}, counting both players'")?;
    }
    writeln!(out, ".\n")?;
    if !puzzle.solutions.is_empty() {
        write_solutions(out, reading, puzzle)?;
    }
    writeln!(out, "{}", verdict(puzzle))
}

fn write_solutions(out: &mut impl Write, reading: &Reading, puzzle: &Puzzle) -> io::Result<()> {
    let names = puzzle.solutions.iter().map(|win| reading.name(win.cell));
    let width = names.map(|name| name.len()).fold("move".len(), usize::max);
    writeln!(out, "{:width$}  length  line", "move")?;
    for win in &puzzle.solutions {
        let name = reading.name(win.cell);
        let line = words::moves(reading, &win.line);
        writeln!(out, "{name:width$}  {:6}  {line}", win.plies)?;
    }
    writeln!(out)
}

/// How many solutions there are, and whether there may be more.
fn verdict(puzzle: &Puzzle) -> String {
    let count = puzzle.solutions.len();
    if !puzzle.complete {
        return format!(
            "The list may not be complete: a limit was reached with {} found and {} unsettled.\n\
             Raise --time-limit, or narrow the search with --within or --fours.",
            plural(count, "solution"),
            plural(puzzle.unsettled.len(), "move")
        );
    }
    match count {
        0 if puzzle.options.fours && puzzle.board.game().misere() => {
            "There is no solution. Under misère a line loses, so nothing wins by fours.".to_owned()
        }
        0 => "There is no solution.".to_owned(),
        1 => "There is exactly one solution.".to_owned(),
        _ => format!("There are {count} solutions, and no other move wins in this way."),
    }
}
