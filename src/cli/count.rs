//! `inarow count`.

use clap::ValueEnum;

use super::exit::{Exit, Failure};
use super::options::{GameArgs, LimitArgs};
use super::output;
use crate::enumerate::{self, StopAt};
use crate::limits::Budget;
use crate::merge::{self, Job};
use crate::render::count::{Report, Subject, csv, json, svg, text};
use crate::rules::Game;
use crate::shard::Shard;
use crate::sweep::{self, CountError, CountScope, Part};

/// Count every position and every game, and with --values solve every position
#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow count
  inarow count --game 4,5,4 --values --format json
  inarow count --game 4,4,4 --gravity --by-ply
  inarow count --games-only --stop-at decided")]
pub(super) struct Args {
    /// Also solve every position
    #[arg(long, conflicts_with = "games_only")]
    values: bool,
    /// Count games alone. Without gravity this visits no positions, so it reaches larger boards
    #[arg(long)]
    games_only: bool,
    /// Where a game stops. Also counts games up to symmetry, in both senses; for small boards
    #[arg(long, value_name = "WHEN")]
    stop_at: Option<StopAt>,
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

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let (game, limits) = (self.game.game()?, self.limits.limits(None));
        let budget = limits.start();
        if let Some(shard) = self.shard {
            return self.run_shard(game, shard, &budget);
        }
        let mut report = Report::new(game, self.stop_at);
        if let Some(stop_at) = self.stop_at {
            add_paths(&mut report, game, stop_at, &budget)?;
        }
        match (self.games_only, self.stop_at) {
            (false, _) => self.add_positions(&mut report, game, &budget)?,
            (true, None) => self.add_games(&mut report, game, &budget)?,
            (true, Some(_)) => {}
        }
        self.view.print(&report)
    }

    fn add_positions(
        &self,
        report: &mut Report,
        game: Game,
        budget: &Budget<'_>,
    ) -> Result<(), Failure> {
        let scope = if self.values {
            CountScope::Values
        } else {
            CountScope::Statuses
        };
        match sweep::count(game, scope, budget) {
            Ok(counts) => report.add_counts(&counts),
            Err(stopped @ CountError::Stopped) => {
                let subjects = [Subject::Positions, Subject::Classes, Subject::Games];
                report.add_unknown(&subjects, &stopped);
                report.add_unknown(self.values.then_some(Subject::Values).as_slice(), &stopped);
            }
            Err(error) => return Err(self.refusal(game, &error, budget)),
        }
        Ok(())
    }

    fn add_games(
        &self,
        report: &mut Report,
        game: Game,
        budget: &Budget<'_>,
    ) -> Result<(), Failure> {
        if game.gravity() {
            match sweep::count(game, CountScope::Statuses, budget).and_then(|counts| counts.games) {
                Err(error) if error != CountError::Stopped => {
                    return Err(self.refusal(game, &error, budget));
                }
                games => report.add_games(Subject::Games, games.as_deref()),
            }
        } else {
            let games = unless_refused(enumerate::count_games(game, budget))?;
            report.add_games(
                Subject::Games,
                games.as_ref().map(|games| &games.by_ply[..]),
            );
        }
        Ok(())
    }

    fn run_shard(&self, game: Game, shard: Shard, budget: &Budget<'_>) -> Result<Exit, Failure> {
        let is_json = matches!(self.view.format, None | Some(CountFormat::Json));
        let obstacles = [
            (
                game.gravity(),
                "a count with gravity cannot be split: which boards are reached depends on the whole ply before",
            ),
            (
                self.values,
                "--values cannot be split: a position's value depends on the whole ply after it",
            ),
            (
                self.games_only,
                "--games-only cannot be split: it visits no positions to share out",
            ),
            (
                self.stop_at.is_some(),
                "--stop-at cannot be split: it follows games through every position",
            ),
            (
                !is_json,
                "a shard is always JSON: give --format to `inarow merge`",
            ),
        ];
        if let Some((_, reason)) = obstacles.iter().find(|(applies, _)| *applies) {
            return Err(Failure::usage(reason));
        }
        let part = match sweep::count_shard(game, shard, budget) {
            Ok(part) => Some(part),
            Err(CountError::Stopped) => None,
            Err(error) => return Err(self.refusal(game, &error, budget)),
        };
        output::print(|out| merge::write(out, game, part.is_some(), shard, Job::Count, &part))?;
        match part {
            Some(_) => Ok(Exit::Answered),
            None => Err(Failure::limit(CountError::Stopped)),
        }
    }

    /// Says what else would do.
    fn refusal(&self, game: Game, error: &CountError, budget: &Budget<'_>) -> Failure {
        let mut message = format!("cannot count {game}: {error}.");
        if self.values && sweep::fits(game, CountScope::Statuses, budget.limits) {
            message += " Without --values, this board fits.";
        } else if !game.gravity() {
            message += " --games-only reaches larger boards.";
        }
        if matches!(error, CountError::TooLittleMemory { .. }) {
            message += " --memory sets the limit.";
        }
        Failure::limit(message)
    }
}

fn add_paths(
    report: &mut Report,
    game: Game,
    stop_at: StopAt,
    budget: &Budget<'_>,
) -> Result<(), Failure> {
    let paths = unless_refused(enumerate::count_paths(game, stop_at, budget))?;
    let paths = paths.as_ref();
    report.add_games(Subject::Games, paths.map(|paths| &paths.games.by_ply[..]));
    report.add_games(
        Subject::GamesUpToSymmetry,
        paths.map(|paths| &paths.classes.by_ply[..]),
    );
    report.add_games(
        Subject::GamesMerged,
        paths.map(|paths| &paths.merged.by_ply[..]),
    );
    Ok(())
}

/// A count that ran out of time is still reported, as unknown.
fn unless_refused<T>(
    counted: Result<T, enumerate::CountError>,
) -> Result<Result<T, CountError>, Failure> {
    match counted {
        Ok(counts) => Ok(Ok(counts)),
        Err(enumerate::CountError::Stopped) => Ok(Err(CountError::Stopped)),
        Err(error) => Err(Failure::limit(error)),
    }
}

/// Prints the count that `parts`, one from each shard in order, add up to.
pub(super) fn merge(game: Game, parts: &[Part], view: &ViewArgs) -> Result<Exit, Failure> {
    let mut report = Report::new(game, None);
    report.add_counts(&Part::merge(game, parts).map_err(Failure::refused)?);
    view.print(&report)
}

impl ViewArgs {
    fn print(&self, report: &Report) -> Result<Exit, Failure> {
        output::print(|out| match self.format.unwrap_or(CountFormat::Text) {
            CountFormat::Text => text::write(out, report, self.by_ply),
            CountFormat::Json => json::write(out, report, self.by_ply),
            CountFormat::Csv => csv::write(out, report, self.by_ply),
            CountFormat::Svg => svg::write(out, report),
        })?;
        report
            .reason()
            .map_or(Ok(Exit::Answered), |reason| Err(Failure::limit(reason)))
    }
}
