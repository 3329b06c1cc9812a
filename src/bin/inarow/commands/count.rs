//! `inarow count`.
use clap::ValueEnum;
use inarow::{Census, CountError, Game, Limits, Report, Shard, SplitError, StopAt, draw};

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
    #[arg(long, value_name = "MOVES", conflicts_with_all = ["values", "games_only", "stop_at", "shard"], value_parser = clap::value_parser!(u16).range(..=Game::MAX_CELLS as i64))]
    depth: Option<u16>,
    #[command(flatten)]
    from: FromArgs,
    /// Count only part I of N, and print it as JSON for `inarow merge`
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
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
        let (game, limits) = (self.game.game()?, self.limits.limits(None));
        if let Some(depth) = self.depth {
            return self.perft(depth.into(), &limits);
        } else if self.from.is_given() {
            return Err(Failure::usage(
                "a count from a position needs --depth; the rules go after --game",
            ));
        }
        let census = self
            .stop_at
            .into_iter()
            .fold(Census::new(game), Census::stop_at);
        let census = match (self.values, self.games_only) {
            (true, _) => census.with_values(),
            (_, true) => census.games_only(),
            _ => census,
        };
        let refuse = |error| self.refusal(game, &error, &limits);
        let Some(shard) = self.shard else {
            return self.view.print(&census.run(&limits).map_err(refuse)?);
        };
        if !matches!(self.view.format, None | Some(CountFormat::Json)) {
            return Err(Failure::usage(
                "a shard is always JSON: give --format to `inarow merge`",
            ));
        }
        let file = census.shard(shard, &limits).map_err(|error| match error {
            SplitError::Count(error) => refuse(error),
            error => {
                let flags = [
                    (game.exact(), "--exact"),
                    (self.values, "--values"),
                    (self.games_only, "--games-only"),
                ];
                let flag = flags
                    .iter()
                    .find(|flag| flag.0)
                    .map_or("--stop-at", |flag| flag.1);
                Failure::usage(format_args!(
                    "--shard does not go with {flag}, since {error}"
                ))
            }
        })?;
        output::print(|out| write_line(out, &file))?;
        if file.is_complete() {
            Ok(Exit::Answered)
        } else {
            Err(Failure::limit(CountError::Stopped))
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
        crate::progress::finish_on_interrupt();
        let counted = from.position.perft(depth, limits);
        output::print(|out| write(out, &from, &counted))?;
        match counted.positions_by_ply.len() - 1 {
            _ if counted.sequences_by_move.is_some() => Ok(Exit::Answered),
            done if done == depth => Err(Failure::limit(
                "a limit left the split by first move unknown",
            )),
            done => Err(Failure::limit(format_args!(
                "a limit of time, memory or depth ended the count after {done} moves"
            ))),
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

impl ViewArgs {
    pub(super) fn print(&self, report: &Report) -> Result<Exit, Failure> {
        output::print(|out| match self.format.unwrap_or(CountFormat::Text) {
            CountFormat::Text => text::write(out, report, self.by_ply),
            CountFormat::Json => json::write(out, report, self.by_ply),
            CountFormat::Csv => csv::write(out, report, self.by_ply),
            CountFormat::Svg => draw::counts(out, report),
        })?;
        crate::show::count::reason(report)
            .map_or(Ok(Exit::Answered), |reason| Err(Failure::limit(reason)))
    }
}
