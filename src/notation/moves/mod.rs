//! Move lists: each reader finds the steps in a text, and [`play`] holds them to the rules.

mod list;
pub(super) mod psq;
pub(super) mod sgf;
mod style;
mod tokens;

pub(super) use list::List;
pub(super) use style::Style;

use super::error::{Fault, SLOT, Setting, Stage, excerpt};
use crate::game::{Cell, Game, MoveFault, Position};

/// One move as written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step<'a> {
    text: &'a str,
    /// What [`Style::cell`] takes.
    numbers: [i32; 2],
}

/// Plays `steps` from `position`, and returns where they lead and their cells.
pub(super) fn play(
    mut position: Position,
    style: Style,
    steps: &[Step<'_>],
) -> Result<(Position, Vec<Cell>), Fault> {
    let game = position.game();
    let drops = matches!(style, Style::Columns | Style::Columns0);
    if drops && !game.gravity() {
        return Err(Fault::new(
            Stage::OtherGame,
            format_args!("a column is a move only under gravity: add {SLOT}"),
        )
        .about(Setting::Gravity));
    }
    let mut cells = Vec::with_capacity(steps.len().min(game.cells()));
    for step in steps {
        let number = position.ply() + 1;
        let fault = |stage, cause: &dyn std::fmt::Display| {
            let (kind, written) = (if drops { "column " } else { "" }, excerpt(step.text));
            Fault::new(
                stage,
                format_args!("move {number}, {kind}{written}, {cause}"),
            )
            .at(step.text)
        };
        let cell = style
            .cell(&position, step.numbers)
            .ok_or_else(|| fault(Stage::BadMove, &off_board(game)))?;
        position = position.play(cell).map_err(|error| match error.cause {
            MoveFault::GameOver(_) => {
                let on_board = steps
                    .iter()
                    .all(|step| style.cell(&position, step.numbers).is_some());
                let stage = if on_board {
                    Stage::AfterEnd
                } else {
                    Stage::BadMove
                };
                fault(
                    stage,
                    &format_args!("{} on move {}", error.cause, number - 1),
                )
            }
            MoveFault::Taken if drops => fault(Stage::BadMove, &"is into a full column"),
            cause => fault(Stage::BadMove, &cause),
        })?;
        cells.push(cell);
    }
    Ok((position, cells))
}

fn off_board(game: Game) -> String {
    format!("is off the board, which is {}×{}", game.rows(), game.cols())
}
