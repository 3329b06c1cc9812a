//! `inarow analyse`.

use std::io::Write;
use std::time::Instant;

use clap::ValueEnum;
use inarow::{Analysis, Unproved, draw};

use crate::exit::{Exit, Failure};
use crate::input::PositionArgs;
use crate::options::{BookArgs, ColourArgs, GameArgs, LimitArgs};
use crate::show::{json, words};
use crate::{output, progress, show};

#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow analyse X../.O./...
  inarow analyse 'b2 b3' --format json
  inarow analyse --game connect4 2252576253462244111563365343671351441
  inarow analyse OXX/XXO/OO. --format svg > dead-draw.svg")]
pub(crate) struct Args {
    /// How to write the answer
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    colour: ColourArgs,
    #[command(flatten)]
    position: PositionArgs,
    #[command(flatten)]
    rules: GameArgs,
    #[command(flatten)]
    limits: LimitArgs,
    #[command(flatten)]
    book: BookArgs,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Svg,
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(LimitArgs::INTERACTIVE);
        let started = Instant::now();
        let reading = match self.position.read_or_unproved(&self.rules, &limits)? {
            Ok(reading) => reading,
            Err(unproved) => return self.report_unproved(&unproved),
        };
        let position = &reading.position;
        progress::finish_on_interrupt();
        limits.progress().stage("nodes searched:", None);
        let analysis = self
            .book
            .solver(&crate::schedule::rest(&limits, started))?
            .analyse(position);
        let complete = analysis.is_complete();
        output::print(|out| match self.format {
            Format::Text => show::analysis::write(out, &reading, &analysis, self.colour.palette()),
            Format::Json => {
                let answer = WithReading {
                    analysis: &analysis,
                    read_as: reading.how(),
                };
                json::write_answer(out, position.game(), complete, &answer)
            }
            Format::Svg => draw::analysis(out, &analysis, &reading),
        })?;
        Ok(Exit::answered(complete))
    }

    fn report_unproved(&self, unproved: &Unproved) -> Result<Exit, Failure> {
        output::print(|out| match self.format {
            Format::Text => writeln!(
                out,
                "Rules:  {}\nBoard:  {}\nStatus: unknown",
                unproved.game.describe(),
                unproved.board
            ),
            Format::Json => {
                let fields = [
                    "to_move", "status", "can_win", "value", "plies", "best", "moves", "line",
                    "witness", "reasons",
                ];
                let mut answer =
                    std::collections::BTreeMap::from(fields.map(|field| (field, None)));
                answer.insert("board", Some(&unproved.board));
                json::write_answer(out, unproved.game, false, &answer)
            }
            Format::Svg => Ok(()),
        })?;
        Err(Failure::limit(words::LEGALITY_UNKNOWN))
    }
}

#[derive(serde::Serialize)]
struct WithReading<'a> {
    #[serde(flatten)]
    analysis: &'a Analysis,
    read_as: String,
}
