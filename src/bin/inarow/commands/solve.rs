//! `inarow solve`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use inarow::{Cell, Mark, NextRun, Player, ProofError, Shard, Solution, Solver};
use serde::Serialize;

use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{Format, GameArgs, LimitArgs};
use crate::output_file::OutputFile;
use crate::show::{json, words};
use crate::{output, progress};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow solve --game 4,4,3
  inarow solve --game connect4 --from 4453 --format json
  inarow solve --game 5,5,4 --shard 1/4")]
pub(crate) struct Args {
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Prove only part I of N, and write it as JSON for merge
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// A wins with a line, and B by preventing that; B's own lines count for nothing
    #[arg(long, conflicts_with_all = ["shard", "gravity", "misere", "exact"])]
    maker_breaker: bool,
    /// Also write a proof of the value, for verify; gzipped if its name ends in .gz. With
    /// --shard, FILE gets the shard and its proofs, for merge --proof; - is standard output
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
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
        // Freeing a large win step by step would only delay the exit.
        let solver = ManuallyDrop::new(Solver::new(limits));
        let is_printed = self.shard.is_some() && self.proof.as_deref() == Some(Path::new("-"));
        // A file that cannot be written should not come to light only after the search.
        let path = self.proof.as_deref().filter(|_| !is_printed);
        let file = path.map(OutputFile::create).transpose()?;
        let Some(shard) = self.shard else {
            let no_game = || Failure::usage("--maker-breaker does not go with gravity or exact k");
            let solution = match self.maker_breaker {
                true => solver
                    .solve_maker_breaker(&from.position)
                    .ok_or_else(no_game)?,
                false => solver.solve(&from.position),
            };
            let answer = Answer {
                solution,
                read_as: Some(from.how()),
                next: None,
            };
            let write = |file| write_proof(file, |out| solver.write_proof(&answer.solution, out));
            let proved = answer.solution.value.and(file).map(write);
            let exit = answer.print(self.format, |cell| from.name(cell))?;
            return proved.transpose().map(|_| exit);
        };
        let solve = if self.proof.is_some() {
            Solver::prove_shard
        } else {
            Solver::solve_shard
        };
        let mut part = solve(&solver, &from.position, shard, self.ask).map_err(Failure::usage)?;
        if let Some(file) = file {
            write_proof(file, |mut out| Ok(json::write_line(&mut out, &part)?))?;
            part = part.without_proofs();
        }
        output::print(|out| json::write_line(out, &part))?;
        Ok(Exit::answered(part.is_complete()))
    }
}

pub(super) fn write_proof(
    file: OutputFile,
    write: impl FnOnce(&mut dyn Write) -> Result<(), ProofError>,
) -> Result<(), Failure> {
    let path = file.path.clone();
    let failure = |error| match error {
        ProofError::Write(error) => Failure::unwritten(&path, error),
        ProofError::Shards(error) => error.into(),
        _ => Failure::limit(format_args!("{error}: {} was not written", path.display())),
    };
    file.fill(|out| write(out).map_err(failure))
}

/// Prints what the shards of a proof come to.
pub(super) fn print_merged(
    solution: Solution,
    next: &[NextRun],
    format: Format,
) -> Result<Exit, Failure> {
    let game = solution.board.game();
    let answer = Answer {
        solution,
        read_as: None,
        next: Some(next.iter().flat_map(commands).collect()),
    };
    answer.print(format, |cell| game.cell_name(cell))
}

fn commands(run: &NextRun) -> impl Iterator<Item = String> {
    let game = run.from.game();
    let (rows, cols, k) = (game.rows(), game.cols(), game.k());
    let mut command = format!("inarow solve --game {rows},{cols},{k}");
    command.extend(game.gravity().then_some(" --gravity"));
    command.extend(game.misere().then_some(" --misere"));
    command.extend(game.exact().then_some(" --exact"));
    command.extend((game.mark(Player::A) == Mark::O).then_some(" --first o"));
    command += &format!(" --notation board --from {} --ask {}", run.from, run.ask);
    command.extend(run.time_limit.map(|time| format!(" --time-limit {time}")));
    command.extend(run.threads.map(|threads| format!(" --threads {threads}")));
    command.extend(run.memory.map(|bytes| match bytes % (1 << 20) {
        0 => format!(" --memory {}M", bytes >> 20),
        _ => format!(" --memory {bytes}"),
    }));
    command.extend(run.with_proofs.then_some(" --proof -"));
    (1..=run.shards).map(move |number| format!("{command} --shard {number}/{}", run.shards))
}

#[derive(Serialize)]
struct Answer {
    #[serde(flatten)]
    solution: Solution,
    #[serde(skip_serializing_if = "Option::is_none")]
    read_as: Option<String>,
    /// From `merge`, the commands of the next round.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Vec<String>>,
}

impl Answer {
    fn print(&self, format: Format, name: impl Fn(Cell) -> String) -> Result<Exit, Failure> {
        let complete = self.solution.value.is_some();
        output::print(|out| match format {
            Format::Json => json::write_answer(out, self.solution.board.game(), complete, self),
            Format::Text => self.write_text(out, name),
        })?;
        Ok(Exit::answered(complete))
    }

    fn write_text(&self, out: &mut impl Write, name: impl Fn(Cell) -> String) -> io::Result<()> {
        let Self { solution, next, .. } = self;
        let (board, game) = (solution.board, solution.board.game());
        let twist = solution
            .maker_breaker
            .then_some("; Maker-Breaker, so B wins by stopping A");
        writeln!(out, "Rules: {}{}", game.describe(), twist.unwrap_or(""))?;
        if board.ply() > 0 {
            writeln!(out, "Board: {board}")?;
        }
        writeln!(out, "Value: {}", words::or_unknown(solution.value))?;
        let player = |player| game.player_name(player);
        match (board.to_move(), solution.cell) {
            (None, _) => writeln!(out, "Move:  none, the game is over")?,
            (Some(by), Some(cell)) => writeln!(out, "Move:  {} for {}", name(cell), player(by))?,
            (Some(_), None) => writeln!(out, "Move:  unknown")?,
        }
        for outcome in &solution.ruled_out {
            match outcome.winner() {
                _ if solution.value.is_some() => {}
                Some(winner) => writeln!(out, "Known: {} cannot force a win", player(winner))?,
                None => writeln!(out, "Known: it is not a draw")?,
            }
        }
        let nodes = words::grouped(solution.nodes);
        writeln!(out, "Work:  {nodes} nodes in {:.3} s", solution.seconds)?;
        if let Some(next @ [_, ..]) = next.as_deref() {
            let advice = "Run these next, then merge their output together with these files";
            writeln!(out, "\n{advice}:\n{}", next.join("\n"))?;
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
