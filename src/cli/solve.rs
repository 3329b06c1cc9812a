//! `inarow solve`.

use std::io::Write;
use std::time::Instant;

use serde::Serialize;

use super::exit::{Exit, Failure};
use super::input::FromArgs;
use super::options::{Format, GameArgs, LimitArgs};
use super::{output, progress};
use crate::position::Position;
use crate::render::{json, words};
use crate::rules::{Cell, Outcome};
use crate::search::Search;

/// Prove the value under perfect play, and give one move that keeps it
#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow solve --game 4,4,3
  inarow solve --game 4,5,4 --gravity --format json")]
pub(super) struct Args {
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

#[derive(Serialize)]
struct Solution {
    board: Position,
    value: Option<Outcome>,
    r#move: Option<Cell>,
    nodes: u64,
    seconds: f64,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(None);
        let board = self.from.read(&self.rules, &limits)?.position;
        let game = board.game();
        progress::finish_on_interrupt();
        limits.progress().stage("nodes searched:", None);
        let started = Instant::now();
        let search = Search::new(game, &limits);
        let solved = search.solve(&board, &limits.start()).ok();
        let solution = Solution {
            board,
            value: solved.map(|(value, _)| value),
            r#move: solved.and_then(|(_, cell)| cell),
            nodes: search.nodes(),
            seconds: started.elapsed().as_secs_f64(),
        };
        output::print(|out| match self.format {
            Format::Json => json::write_answer(out, game, solved.is_some(), &solution),
            Format::Text => writeln!(
                out,
                "{}\nValue: {}\nMove: {}\n{} nodes in {:.3} s",
                words::rules(game),
                words::or_unknown(solution.value),
                words::or_unknown(solution.r#move),
                words::grouped(solution.nodes),
                solution.seconds
            ),
        })?;
        Ok(Exit::answered(solved.is_some()))
    }
}
