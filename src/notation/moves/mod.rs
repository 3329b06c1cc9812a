//! Move lists. The reader of each format finds the moves in a text, and [`play`] holds them to the rules.

pub(super) mod gomocup;
mod list;
pub(super) mod objects;
pub(super) mod pgn;
mod players;
pub(super) mod sgf;
mod style;
mod tokens;

pub(super) use list::MoveList;
pub(super) use style::{Style, letter};

use super::error::Stage::{AfterEnd, BadMove, OtherGame};
use super::error::{Fault, SLOT, Setting, excerpt};
use super::reading::Reading;
use crate::game::{Cell, MoveError, MoveFault, Position};

pub(super) const LOST_DIGITS: &str =
    "these moves were saved as a floating-point number, which loses digits: save them as text";

/// One move, before a [`Style`] says which cell it means.
#[derive(Clone, Copy)]
pub(super) struct WrittenMove<'a> {
    text: &'a str,
    /// In the order written. A letter is its place in the alphabet, from 0, and a move of one
    /// number has 0 for the second.
    numbers: [i32; 2],
}

/// Plays `moves` from `start`. The error names the first that breaks a rule.
pub(super) fn play(start: Position, style: Style, moves: &[WrittenMove]) -> Result<Reading, Fault> {
    play_by(Position::play, start, style, moves)
}

/// The same, where `rule` makes each move.
pub(super) fn play_by(
    rule: impl Fn(&Position, Cell) -> Result<Position, MoveError>,
    start: Position,
    style: Style,
    moves: &[WrittenMove],
) -> Result<Reading, Fault> {
    let game = start.game();
    if style.drops() && !game.gravity() {
        let message = format!("a column is a move only under gravity: add {SLOT}");
        return Err(OtherGame.says(message).about(Setting::Gravity));
    }
    let kind = if style.drops() { "column " } else { "" };
    let mut position = start;
    let mut cells = Vec::with_capacity(moves.len());
    for &WrittenMove { text, numbers } in moves {
        let ply = position.ply();
        let fault = |cause: &str| {
            let message = format!("move {}, {kind}{}, {cause}", ply + 1, excerpt(text));
            BadMove.at(text, message)
        };
        let Some(cell) = style.cell(&position, numbers) else {
            let shape = format!("{}×{}", game.rows(), game.cols());
            return Err(fault(&format!("is off the board, which is {shape}")));
        };
        position = rule(&position, cell).map_err(|error| match error.cause {
            cause @ MoveFault::GameOver(_) => {
                let fault = if let Some(foul) = position.foul() {
                    fault(&format!("{cause} on move {ply}, by Black's {foul}"))
                } else if !game.renju() && goes_on_under_exact(start, &cells) {
                    fault(&format!("{cause} on move {ply}, with a line longer than k"))
                        .recommend("if a line is exactly k long, use", Setting::Exact)
                } else {
                    fault(&format!("{cause} on move {ply}"))
                };
                let is_on_board = |it: &WrittenMove| style.cell(&position, it.numbers).is_some();
                fault.at_stage_if(moves.iter().all(is_on_board), AfterEnd)
            }
            MoveFault::Taken if style.drops() => fault("is into a full column"),
            cause => fault(&cause.to_string()),
        })?;
        cells.push(cell);
    }
    Ok(Reading {
        position,
        moves: Some(cells),
        ..Reading::new(start, style)
    })
}

/// Whether a game that has ended would not have, if a line had to be exactly k long.
fn goes_on_under_exact(start: Position, moves: &[Cell]) -> bool {
    let cells: Vec<_> = start.cells().collect();
    let exact = start.game().with_exact(true);
    let Ok(start) = Position::set_up(exact, &cells, start.mover()) else {
        return false;
    };
    let end = moves
        .iter()
        .try_fold(start, |before, &cell| before.play(cell));
    end.is_ok_and(|end| end.outcome().is_none())
}
