//! `inarow count`: counts a whole game, one shard of it, or the first few moves from a position.

use bytesize::ByteSize;
use clap::ValueEnum;
use inarow::{
    Census, CheckpointError, CountError, Game, Limits, Report, Shard, SplitError, StopAt, Subject,
    draw,
};

use crate::checkpoint::{CheckpointArgs, CheckpointAt};
use crate::exit::{Exit, Failure};
use crate::input::FromArgs;
use crate::options::{GameArgs, LimitArgs, one_of};
use crate::output;
use crate::show::count::{csv, json, perft, text};
use crate::show::json::write_line;

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow count
  inarow count --game 4,5,4 --values --format json
  inarow count --game 4,4,4 --gravity --by-ply
  inarow count --game connect4 --depth 10 --from 44
  inarow count --games-only --stop-at decided")]
pub(crate) struct Args {
    /// Also solve every position
    #[arg(long, conflicts_with = "games_only")]
    values: bool,
    /// Count games alone, which reaches larger boards
    #[arg(long)]
    games_only: bool,
    /// Where a game stops. Also counts games up to symmetry, in both senses; for small boards
    #[arg(long, value_name = "WHEN", value_parser = one_of(&STOPS))]
    stop_at: Option<StopAt>,
    /// Count only the positions and the sequences of moves (perft) this far, on any board
    #[arg(long, value_name = "MOVES", conflicts_with_all = ["values", "games_only", "stop_at", "shard", "checkpoint"], value_parser = clap::value_parser!(u16).range(..=Game::MAX_CELLS as i64))]
    depth: Option<u16>,
    #[command(flatten)]
    from: FromArgs,
    /// Count only part I of N, and print it as JSON for `inarow merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    checkpoint: CheckpointArgs,
    #[command(flatten)]
    view: ViewArgs,
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
}

// How a count is shown. A doc comment would become the summary of each command that takes these.
#[derive(clap::Args)]
pub(super) struct ViewArgs {
    /// Break every figure down by the number of moves played
    #[arg(long)]
    pub(super) by_ply: bool,
    /// How to write the answer [default: text]
    #[arg(long)]
    pub(super) format: Option<CountFormat>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum CountFormat {
    Text,
    Json,
    Csv,
    Svg,
}

#[rustfmt::skip]
const STOPS: [(&str, StopAt, &str); 3] = [
    ("end", StopAt::End, "At a line or a full board"),
    ("dead-draw", StopAt::DeadDraw, "Also at a dead draw"),
    ("decided", StopAt::Decided, "As soon as every legal continuation has the same result"),
];

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let game = self.game.game()?;
        refuse_renju(game)?;
        let limits = with_affordable_threads(self.limits.limits(None));
        if let Some(depth) = self.depth {
            check_least_memory(&limits)?;
            return self.perft(depth.into(), &limits);
        }
        if self.from.is_given() {
            return Err(Failure::usage(
                "a count from a position needs --depth; the rules go after --game",
            ));
        }
        let census = self.census(game);
        // A count that does not fit has a refusal of its own, with its estimate.
        if let Err(too_little) = check_least_memory(&limits)
            && census.fits(&limits)
        {
            return Err(too_little);
        }
        if let Some(at) = self.checkpoint.start()? {
            return self.count_with_checkpoint(game, &at, &limits);
        }
        match self.shard {
            Some(shard) => self.count_shard(game, shard, &limits),
            None => match census.run(&limits) {
                Ok(report) => self.view.print(&report),
                Err(error) => Err(self.refusal(game, &error, &limits)),
            },
        }
    }

    fn census(&self, game: Game) -> Census {
        let mut census = Census::new(game);
        if let Some(stop) = self.stop_at {
            census = census.stop_at(stop);
        }
        if self.values {
            census = census.with_values();
        }
        if self.games_only {
            census = census.games_only();
        }
        census
    }

    fn count_with_checkpoint(
        &self,
        game: Game,
        at: &CheckpointAt<'_>,
        limits: &Limits,
    ) -> Result<Exit, Failure> {
        let run = match self
            .census(game)
            .run_with_checkpoint(limits, &at.checkpoint)
        {
            Ok(run) => run,
            Err(CheckpointError::Job(SplitError::Count(error))) => {
                return Err(self.refusal(game, &error, limits));
            }
            Err(error) => return Err(at.refusal(error)),
        };
        let saved = at.conclude(run.saved, run.answer.total(Subject::Positions).is_none());
        let printed = self.view.print(&run.answer);
        saved.and(printed)
    }

    fn count_shard(&self, game: Game, shard: Shard, limits: &Limits) -> Result<Exit, Failure> {
        if !matches!(self.view.format, None | Some(CountFormat::Json)) {
            return Err(Failure::usage(
                "a shard is always JSON: give --format to `inarow merge`",
            ));
        }
        let file = match self.census(game).shard(shard, limits) {
            Ok(file) => file,
            Err(SplitError::Count(error)) => return Err(self.refusal(game, &error, limits)),
            Err(error) => {
                let flag = self.flag_against_shards(game);
                return Err(Failure::usage(format_args!(
                    "--shard does not go with {flag}, since {error}"
                )));
            }
        };
        output::print(|out| write_line(out, &file))?;
        if file.is_complete() {
            Ok(Exit::Answered)
        } else {
            Err(Failure::limit(CountError::Stopped))
        }
    }

    /// The flag that the library's reason for not splitting a count is about.
    fn flag_against_shards(&self, game: Game) -> &'static str {
        if game.exact() {
            "--exact"
        } else if self.stop_at.is_some() {
            "--stop-at"
        } else if self.values {
            "--values"
        } else if self.games_only {
            "--games-only"
        } else {
            "these rules"
        }
    }

    fn perft(&self, depth: usize, limits: &Limits) -> Result<Exit, Failure> {
        let write = match self.view.format.unwrap_or(CountFormat::Text) {
            CountFormat::Text => perft::text,
            CountFormat::Json => perft::json,
            CountFormat::Csv => perft::csv,
            CountFormat::Svg => {
                return Err(Failure::usage(
                    "--depth has no chart: use text, json or csv",
                ));
            }
        };
        let from = self.from.read(&self.game, limits)?;
        refuse_renju(from.position.game())?;
        crate::progress::finish_on_interrupt();
        let counted = from.position.perft(depth, limits);
        output::print(|out| write(out, &from, &counted))?;
        let finished = counted.positions_by_ply.len() - 1;
        if counted.sequences_by_move.is_some() {
            Ok(Exit::Answered)
        } else if finished == depth {
            Err(Failure::limit(
                "a limit left the split by first move unknown",
            ))
        } else {
            Err(Failure::limit(format_args!(
                "a limit of time, memory or depth ended the count after {finished} moves"
            )))
        }
    }

    /// Says what else would do.
    fn refusal(&self, game: Game, error: &CountError, limits: &Limits) -> Failure {
        let mut message = format!("cannot count {game}: {error}.");
        if self.stop_at.is_some() {
            message += " --stop-at keeps every position.";
        } else if self.values && Census::new(game).fits(limits) {
            message += " Without --values, this board fits.";
        } else if !game.gravity() && !game.exact() && !self.games_only {
            message += " --games-only reaches larger boards.";
        }
        if matches!(
            error,
            CountError::TooLittleMemory { .. } | CountError::MemoryReached { .. }
        ) {
            message += " --memory sets the limit.";
        }
        Failure::limit(message)
    }
}

fn refuse_renju(game: Game) -> Result<(), Failure> {
    if game.renju() {
        return Err(Failure::usage(CountError::Renju));
    }
    Ok(())
}

impl ViewArgs {
    pub(super) fn print(&self, report: &Report) -> Result<Exit, Failure> {
        output::print(|out| match self.format.unwrap_or(CountFormat::Text) {
            CountFormat::Text => text::write(out, report, self.by_ply),
            CountFormat::Json => json::write(out, report, self.by_ply),
            CountFormat::Csv => csv::write(out, report, self.by_ply),
            CountFormat::Svg => draw::counts(out, report),
        })?;
        match crate::show::count::reason(report) {
            Some(reason) => Err(Failure::limit(reason)),
            None => Ok(Exit::Answered),
        }
    }
}

/// The least `--memory` that the program can keep to, however small the job.
const LEAST_MEMORY: ByteSize = ByteSize::mib(16);

/// Refuses a limit below [`LEAST_MEMORY`].
pub(super) fn check_least_memory(limits: &Limits) -> Result<(), Failure> {
    if limits.memory() < LEAST_MEMORY.as_u64() {
        return Err(Failure::limit(format_args!(
            "the program itself needs about {LEAST_MEMORY} of memory, and the limit is {}. \
             --memory sets the limit.",
            ByteSize(limits.memory())
        )));
    }
    Ok(())
}

/// The same limits, with no more threads than their memory can carry.
pub(super) fn with_affordable_threads(limits: Limits) -> Limits {
    const MEMORY_PER_THREAD: ByteSize = ByteSize::mib(4);
    let affordable = (limits.memory() / MEMORY_PER_THREAD.as_u64()).max(1);
    if affordable < limits.threads() as u64 {
        limits.with_threads(affordable as usize)
    } else {
        limits
    }
}
