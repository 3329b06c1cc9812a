//! `inarow solve`.

use std::io::{self, Write};
use std::time::Instant;

use serde::Serialize;

use super::exit::{Exit, Failure};
use super::input::FromArgs;
use super::options::{Format, GameArgs, LimitArgs};
use super::{output, progress};
use crate::limits::Limits;
use crate::merge::solve::{MOST_SHARDS, Merged, NextRun};
use crate::merge::{self, Job};
use crate::notation::Reading;
use crate::position::Position;
use crate::render::{json, words};
use crate::rules::{Cell, Mark, Outcome, Player};
use crate::search::{Proof, Search};
use crate::shard::Shard;

/// Prove the value under perfect play, and give one move that keeps it
#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow solve --game 4,4,3
  inarow solve --game connect4 --from 4453 --format json
  inarow solve --game 5,5,4 --shard 1/4")]
pub(super) struct Args {
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Prove only part I of N, and write it as JSON for merge
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// In a shard, ask only whether this player can force a win
    #[arg(long, value_name = "a|b", requires = "shard", value_parser = parse_player)]
    ask: Option<Player>,
    #[command(flatten)]
    from: FromArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(None);
        let from = self.from.read(&self.rules, &limits)?;
        progress::finish_on_interrupt();
        limits.progress().stage("nodes searched:", None);
        match self.shard {
            Some(shard) => solve_shard(from.position, shard, self.ask, &limits),
            None => solve(&from, self.format, &limits),
        }
    }
}

fn solve(from: &Reading, format: Format, limits: &Limits) -> Result<Exit, Failure> {
    let started = Instant::now();
    let search = Search::new(from.position.game(), limits);
    let proof = search.prove(&from.position, &limits.start());
    let seconds = started.elapsed().as_secs_f64();
    Solution::new(from.position, proof, search.nodes(), seconds)
        .print(format, |cell| from.name(cell))
}

fn solve_shard(
    root: Position,
    shard: Shard,
    ask: Option<Player>,
    limits: &Limits,
) -> Result<Exit, Failure> {
    if shard.count() > MOST_SHARDS {
        return Err(Failure::usage(format_args!(
            "solve splits into at most {MOST_SHARDS} shards in one round. With a --time-limit, \
             merge splits what is left further"
        )));
    }
    let (part, complete) = merge::solve::prove(root, shard, ask, &limits.start());
    output::print(|out| merge::write(out, root.game(), complete, shard, Job::Solve, &part))?;
    Ok(Exit::answered(complete))
}

/// Prints what the shards of a proof come to.
pub(super) fn print_merged(merged: Merged, format: Format) -> Result<Exit, Failure> {
    let mut solution = Solution::new(merged.root, merged.proof, merged.nodes, merged.seconds);
    solution.next = Some(merged.next.iter().flat_map(commands).collect());
    solution.print(format, |cell| merged.root.game().cell_name(cell))
}

fn commands(run: &NextRun) -> impl Iterator<Item = String> {
    let game = run.from.game();
    let mut command = format!(
        "inarow solve --game {},{},{}",
        game.rows(),
        game.cols(),
        game.k()
    );
    let switches = [
        (game.gravity(), " --gravity"),
        (game.misere(), " --misere"),
        (game.mark(Player::A) == Mark::O, " --first o"),
    ];
    command.extend(
        switches
            .into_iter()
            .filter_map(|(is_on, flag)| is_on.then_some(flag)),
    );
    command += &format!(" --notation board --from {} --ask {}", run.from, run.ask);
    command.extend(
        run.time_limit
            .map(|seconds| format!(" --time-limit {seconds}")),
    );
    (1..=run.shards).map(move |number| format!("{command} --shard {number}/{}", run.shards))
}

#[derive(Serialize)]
struct Solution {
    board: Position,
    value: Option<Outcome>,
    r#move: Option<Cell>,
    /// The values that it is proved not to have.
    ruled_out: Vec<Outcome>,
    nodes: u64,
    seconds: f64,
    /// From `merge`, the commands of the next round.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Vec<String>>,
}

impl Solution {
    fn new(board: Position, proof: Proof, nodes: u64, seconds: f64) -> Self {
        let value = proof.solved.map(|(value, _)| value);
        let mut ruled_out = vec![Outcome::A, Outcome::B, Outcome::Draw];
        ruled_out
            .retain(|other| value.map_or(proof.ruled_out.contains(other), |value| value != *other));
        Self {
            board,
            value,
            r#move: proof.solved.and_then(|(_, cell)| cell),
            ruled_out,
            nodes,
            seconds,
            next: None,
        }
    }

    fn print(&self, format: Format, name: impl Fn(Cell) -> String) -> Result<Exit, Failure> {
        let complete = self.value.is_some();
        output::print(|out| match format {
            Format::Json => json::write_answer(out, self.board.game(), complete, self),
            Format::Text => self.write_text(out, name),
        })?;
        Ok(Exit::answered(complete))
    }

    fn write_text(&self, out: &mut impl Write, name: impl Fn(Cell) -> String) -> io::Result<()> {
        let game = self.board.game();
        writeln!(out, "Rules: {}", words::rules(game))?;
        if self.board.ply() > 0 {
            writeln!(out, "Board: {}", self.board)?;
        }
        writeln!(out, "Value: {}", words::or_unknown(self.value))?;
        match (self.board.to_move(), self.r#move) {
            (None, _) => writeln!(out, "Move:  none, the game is over")?,
            (Some(mover), Some(cell)) => writeln!(
                out,
                "Move:  {} for {}",
                name(cell),
                words::player(game, mover)
            )?,
            (Some(_), None) => writeln!(out, "Move:  unknown")?,
        }
        for outcome in self.ruled_out.iter().filter(|_| self.value.is_none()) {
            match outcome.winner() {
                Some(player) => writeln!(
                    out,
                    "Known: {} cannot force a win",
                    words::player(game, player)
                )?,
                None => writeln!(out, "Known: it is not a draw")?,
            }
        }
        writeln!(
            out,
            "Work:  {} nodes in {:.3} s",
            words::grouped(self.nodes),
            self.seconds
        )?;
        if let Some(next @ [_, ..]) = self.next.as_deref() {
            writeln!(
                out,
                "\nRun these next, then merge their output together with these files:"
            )?;
            next.iter()
                .try_for_each(|command| writeln!(out, "{command}"))?;
        }
        Ok(())
    }
}

fn parse_player(text: &str) -> Result<Player, &'static str> {
    match text {
        "a" | "A" => Ok(Player::A),
        "b" | "B" => Ok(Player::B),
        _ => Err("give a or b"),
    }
}
