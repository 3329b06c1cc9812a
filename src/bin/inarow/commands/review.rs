//! `inarow review`.

use inarow::{Position, Solver};

use crate::exit::{Exit, Failure};
use crate::input::PositionArgs;
use crate::options::{ColourArgs, Format, GameArgs, LimitArgs};
use crate::show::{json, review};
use crate::{output, progress};

/// Go through a game: which move gave the result away, and when it became a dead draw
#[derive(clap::Args)]
#[command(before_help = "Examples:
  inarow review 'b2 b3 a3 c1 a1 c3 a2'
  inarow review '[[0,0],[2,0],[1,1],[2,1],[2,2]]' --format json")]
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
}

impl Args {
    pub(super) fn run(self) -> Result<Exit, Failure> {
        let limits = self.limits.limits(LimitArgs::INTERACTIVE);
        let reading = self.position.read(&self.rules, &limits)?;
        let Some(moves) = &reading.moves else {
            return Err(Failure::refused(
                "a board does not say in which order it was played: give review the moves, or give the board to analyse",
            ));
        };
        let game = reading.position.game();
        progress::finish_on_interrupt();
        limits.progress().stage("nodes searched:", None);
        let review = Solver::new(limits)
            .review(&Position::new(game), moves)
            .map_err(Failure::refused)?;
        output::print(|out| match self.format {
            Format::Text => review::write(out, &reading, &review, self.colour.palette()),
            Format::Json => json::write_answer(out, game, review.is_complete(), &review),
        })?;
        Ok(Exit::answered(review.is_complete()))
    }
}
