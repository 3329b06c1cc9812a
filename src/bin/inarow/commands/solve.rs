//! `inarow solve`: proves the value of one position, or one shard of that proof.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};
use std::time::Instant;

use bytesize::MIB;
use inarow::{
    Limits, Mark, NextRun, Player, Position, ProofError, Reading, Shard, Solution, Solver,
};
use serde::Serialize;

use crate::checkpoint::CheckpointArgs;
use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{Format, GameArgs, LimitArgs};
use crate::output_file::{FileFormat, OutputFile, is_same_place, promised_format};
use crate::schedule::rest;
use crate::show::{json, words};
use crate::{output, progress};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow solve --game 4,4,3
  inarow solve --game connect4 --from 4453 --format json
  inarow solve --game 5,5,4 --shard 1/4
  inarow solve --game 6,6,4 --gravity --checkpoint work.checkpoint")]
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
    /// Also write a proof of the value, for verify; gzipped if its name ends in .gz. With -, the
    /// proof goes to standard output and the answer to standard error. With --shard, FILE gets the
    /// shard and its proofs, for merge --proof
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// In a shard, ask only whether this player can force a win
    #[arg(long, value_name = "a|b", requires = "shard", value_parser = parse_player)]
    ask: Option<Player>,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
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
        let started = Instant::now();
        let from = if self.maker_breaker {
            self.from.read_maker_breaker(&self.rules, &limits)?
        } else {
            self.from.read(&self.rules, &limits)?
        };
        let proof = self.proof.as_deref().map(|path| self.create_proof(path));
        let proof = proof.transpose()?;
        progress::finish_on_interrupt();
        limits.progress().stage("nodes searched:", None);
        // Freeing a large win step by step would only delay the exit.
        let solver = ManuallyDrop::new(Solver::new(limits.clone()));
        match self.shard {
            Some(shard) => self.solve_shard(&solver, &from.position, shard, proof),
            None => self.solve_whole(&solver, &from, proof, || rest(&limits, started)),
        }
    }

    fn create_proof(&self, path: &Path) -> Result<OutputFile, Failure> {
        // A shard is one line of JSON, which holds its proofs.
        let allowed: &[_] = match self.shard {
            Some(_) => &[FileFormat::Json, FileFormat::Jsonl, FileFormat::Proof],
            None => &[FileFormat::Proof],
        };
        promised_format(path, allowed)?;
        OutputFile::create(path)
    }

    /// The search and the writing of its proof share one time limit, of which `left` gives the rest.
    fn solve_whole(
        &self,
        solver: &Solver,
        from: &Reading,
        proof: Option<OutputFile>,
        left: impl Fn() -> Limits,
    ) -> Result<Exit, Failure> {
        let solver = solver.with_limits(left());
        let checkpoint = self.checkpoint.start()?;
        let mut saved = Ok(());
        let solution = if let Some(at) = &checkpoint {
            if proof
                .as_ref()
                .is_some_and(|proof| is_same_place(&proof.path, at.path))
            {
                return Err(Failure::usage("--proof and --checkpoint need a file each"));
            }
            let run = if self.maker_breaker {
                solver.solve_maker_breaker_with_checkpoint(&from.position, &at.checkpoint)
            } else {
                solver.solve_with_checkpoint(&from.position, &at.checkpoint)
            };
            let run = run.map_err(|error| at.refusal(error))?;
            saved = at.conclude(run.saved, run.answer.value.is_none());
            run.answer
        } else if self.maker_breaker {
            let no_game =
                || Failure::usage("--maker-breaker does not go with gravity, exact k or renju");
            solver
                .solve_maker_breaker(&from.position)
                .ok_or_else(no_game)?
        } else {
            solver.solve(&from.position)
        };
        let is_aside = proof.as_ref().is_some_and(OutputFile::is_standard_output);
        let written = match proof {
            Some(file) if solution.value.is_some() => {
                let solver = solver.with_limits(left());
                write_proof(file, |out| solver.write_proof(&solution, out))
            }
            _ => Ok(()),
        };
        // The value is printed even if its proof or its checkpoint could not be written.
        let exit = Answer::solved(solution, from).print(self.format, is_aside)?;
        written.and(saved)?;
        Ok(exit)
    }

    fn solve_shard(
        &self,
        solver: &Solver,
        root: &Position,
        shard: Shard,
        proof: Option<OutputFile>,
    ) -> Result<Exit, Failure> {
        let part = match proof {
            Some(_) => solver.prove_shard(root, shard, self.ask),
            None => solver.solve_shard(root, shard, self.ask),
        };
        let part = part.map_err(Failure::usage)?;
        let exit = Exit::answered(part.is_complete());
        match proof {
            Some(file) if !file.is_standard_output() => {
                let written = file.write(|mut out| json::write_line(&mut out, &part));
                output::print(|out| json::write_line(out, &part.without_proofs()))?;
                written?;
            }
            _ => output::print(|out| json::write_line(out, &part))?,
        }
        Ok(exit)
    }
}

/// Has `write` write a proof to `file`, and says why if that is cut short.
pub(super) fn write_proof(
    file: OutputFile,
    write: impl FnOnce(&mut dyn Write) -> Result<(), ProofError>,
) -> Result<(), Failure> {
    let path = file.path.clone();
    let result = if file.is_replaceable() {
        format!("{} was not written", path.display())
    } else {
        "the output is cut short".to_owned()
    };
    let failure = |error| match error {
        ProofError::Write(error) => Failure::unwritten(&path, error),
        ProofError::Shards(error) => error.into(),
        ProofError::Foul => Failure::refused(format_args!("{error}: {result}")),
        _ => Failure::limit(format_args!("{error}: {result}")),
    };
    file.fill(|out| write(out).map_err(failure))
}

/// What `solve` prints, and `merge` for the shards of a solve.
#[derive(Serialize)]
pub(super) struct Answer {
    #[serde(flatten)]
    solution: Solution,
    /// The solution's move, as the user would write it.
    #[serde(skip)]
    move_name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    read_as: Option<String>,
    /// From `merge`, the commands of the next round.
    #[serde(skip_serializing_if = "Option::is_none")]
    next: Option<Vec<String>>,
}

impl Answer {
    fn solved(solution: Solution, from: &Reading) -> Self {
        Self {
            move_name: solution.cell.map(|cell| from.name(cell)),
            solution,
            read_as: Some(from.how()),
            next: None,
        }
    }

    pub(super) fn merged(solution: Solution, next: &[NextRun]) -> Self {
        let game = solution.board.game();
        Self {
            move_name: solution.cell.map(|cell| game.cell_name(cell)),
            solution,
            read_as: None,
            next: Some(next.iter().flat_map(command_lines).collect()),
        }
    }

    /// Prints it, on standard error if it `is_aside` because a proof takes standard output.
    pub(super) fn print(&self, format: Format, is_aside: bool) -> Result<Exit, Failure> {
        if is_aside {
            output::print_aside(|out| self.write(out, format))?;
        } else {
            output::print(|out| self.write(out, format))?;
        }
        Ok(Exit::answered(self.is_complete()))
    }

    fn is_complete(&self) -> bool {
        self.solution.value.is_some()
    }

    fn write(&self, out: &mut impl Write, format: Format) -> io::Result<()> {
        let game = self.solution.board.game();
        match format {
            Format::Json => json::write_answer(out, game, self.is_complete(), self),
            Format::Text => self.write_text(out),
        }
    }

    fn write_text(&self, out: &mut impl Write) -> io::Result<()> {
        let solution = &self.solution;
        let board = solution.board;
        let game = board.game();
        write!(out, "Rules: {}", game.describe())?;
        if solution.maker_breaker {
            write!(out, "; Maker-Breaker, so B wins by stopping A")?;
        }
        writeln!(out)?;
        if board.ply() > 0 {
            writeln!(out, "Board: {board}")?;
        }
        writeln!(out, "Value: {}", words::or_unknown(solution.value))?;
        match (board.to_move(), &self.move_name) {
            (None, _) => writeln!(out, "Move:  none, the game is over")?,
            (Some(by), Some(cell)) => writeln!(out, "Move:  {cell} for {}", game.player_name(by))?,
            (Some(_), None) => writeln!(out, "Move:  unknown")?,
        }
        if !self.is_complete() {
            for outcome in &solution.ruled_out {
                match outcome.winner().map(|winner| game.player_name(winner)) {
                    Some(winner) => writeln!(out, "Known: {winner} cannot force a win")?,
                    None => writeln!(out, "Known: it is not a draw")?,
                }
            }
        }
        let nodes = words::grouped(solution.nodes);
        writeln!(out, "Work:  {nodes} nodes in {:.3} s", solution.seconds)?;
        if let Some(next @ [_, ..]) = self.next.as_deref() {
            let advice = "Run these next, then merge their output together with these files";
            writeln!(out, "\n{advice}:\n{}", next.join("\n"))?;
        }
        Ok(())
    }
}

/// The command for each shard of `run`.
fn command_lines(run: &NextRun) -> impl Iterator<Item = String> {
    let game = run.from.game();
    let mut command = format!(
        "inarow solve --game {},{},{}",
        game.rows(),
        game.cols(),
        game.k()
    );
    command.extend(game.gravity().then_some(" --gravity"));
    command.extend(game.misere().then_some(" --misere"));
    command.extend(game.exact().then_some(" --exact"));
    command.extend((game.mark(Player::A) == Mark::O).then_some(" --first o"));
    command += &format!(" --notation board --from {} --ask {}", run.from, run.ask);
    command.extend(run.time_limit.map(|time| format!(" --time-limit {time}")));
    command.extend(run.threads.map(|threads| format!(" --threads {threads}")));
    // A rounded size would be another limit.
    command.extend(run.memory.map(|bytes| match bytes % MIB {
        0 => format!(" --memory {}M", bytes / MIB),
        _ => format!(" --memory {bytes}"),
    }));
    command.extend(run.with_proofs.then_some(" --proof -"));
    (1..=run.shards).map(move |number| format!("{command} --shard {number}/{}", run.shards))
}

fn parse_player(text: &str) -> Result<Player, &'static str> {
    match text {
        "a" | "A" => Ok(Player::A),
        "b" | "B" => Ok(Player::B),
        _ => Err("give a or b"),
    }
}
