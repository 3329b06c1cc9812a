//! Move lists: each reader finds the steps in a text, and [`play`] holds them to the rules.

mod list;
pub(super) mod pgn;
pub(super) mod psq;
pub(super) mod sgf;
mod style;
mod tokens;

pub(super) use list::List;
pub(super) use style::{Style, letter};

use super::error::Stage::{AfterEnd, BadMove, OtherGame};
use super::error::{Fault, SLOT, Setting, excerpt};
use super::reading::Reading;
use crate::game::{Game, Geometry, MAX_WORDS, MoveFault, Position};

const OVERLINE: &str = ", with a line longer than k";

/// One move as written, and the numbers that [`Style::cell`] takes.
pub(super) type Step<'a> = (&'a str, [i32; 2]);

pub(super) fn play(start: Position, style: Style, steps: &[Step<'_>]) -> Result<Reading, Fault> {
    let (game, mut position, mut cells) = (start.game(), start, Vec::with_capacity(steps.len()));
    if style.drops() && !game.gravity() {
        let message = format!("a column is a move only under gravity: add {SLOT}");
        return Err(OtherGame.says(message).about(Setting::Gravity));
    }
    for &(text, numbers) in steps {
        let (ply, kind) = (position.ply(), if style.drops() { "column " } else { "" });
        let fault = |cause: &str| {
            let (number, written) = (ply + 1, excerpt(text));
            BadMove.at(text, format!("move {number}, {kind}{written}, {cause}"))
        };
        let off_board = || format!("is off the board, which is {}×{}", game.rows(), game.cols());
        let cell = style.cell(&position, numbers);
        let cell = cell.ok_or_else(|| fault(&off_board()))?;
        position = position.play(cell).map_err(|error| match error.cause {
            cause @ MoveFault::GameOver(_) => {
                let fault = match ends_in_overline(&position) {
                    false => fault(&format!("{cause} on move {ply}")),
                    true => fault(&format!("{cause} on move {ply}{OVERLINE}"))
                        .recommend("if a line is exactly k long, use", Setting::Exact),
                };
                let is_on_board = |step: &Step<'_>| style.cell(&position, step.1).is_some();
                fault.staged(steps.iter().all(is_on_board), AfterEnd)
            }
            MoveFault::Taken if style.drops() => fault("is into a full column"),
            cause => fault(&cause.to_string()),
        })?;
        cells.push(cell);
    }
    let mut reading = Reading::new(start, style);
    (reading.position, reading.moves) = (position, Some(cells));
    Ok(reading)
}

/// Whether the game was won by a line that would not count under exact k.
fn ends_in_overline(position: &Position) -> bool {
    let stones = position.board().stones(position.mover().opponent());
    let has_line = |game| Geometry::<MAX_WORDS>::new(game).has_made(stones);
    has_line(position.game()) && !has_line(position.game().with_exact(true))
}

/// `rules` is a game record's word for its rules.
fn refuse_renju(rules: &str) -> Result<(), Fault> {
    const NAMES: &str = "renju rif sakata soosyrv taraguchi tarannikov yamaguchi";
    let is_renju = |word: &str| NAMES.split(' ').any(|name| name.eq_ignore_ascii_case(word));
    let message = "the record is of renju, whose forbidden moves are not among our rules";
    match rules.split(|c: char| !c.is_alphabetic()).any(is_renju) {
        true => Err(OtherGame.at(rules, message)),
        false => Ok(()),
    }
}

/// Plays a game record, unless its own `rules` would give another result.
fn replay(start: Position, style: Style, steps: &[Step], rules: &str) -> Result<Reading, Fault> {
    refuse_renju(rules)?;
    let (reading, name) = (play(start, style, steps)?, rules.to_lowercase());
    if (name.contains("standard") || name.contains("exact")) && ends_in_overline(&reading.position)
    {
        let fault = OtherGame.at(rules, format!("the game ends{OVERLINE}"));
        return Err(fault.recommend("for the record's own rule, use", Setting::Exact));
    }
    Ok(reading)
}

/// The columns in `d d e c` or `DDEC`, if the text is only such letters.
pub(super) fn letters<'a>(text: &'a str, game: Game) -> Option<Vec<Step<'a>>> {
    let step = |text: &'a str| {
        let col = text.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
        (usize::from(col) < game.cols()).then_some((text, [col.into(), 0]))
    };
    let moves = text.matches(|c: char| !c.is_whitespace() && !",;>_-[]()\"'".contains(c));
    let steps: Vec<_> = moves.map(step).collect::<Option<_>>()?;
    // On a board of A and B, dashes are empty cells.
    let is_list = !text.contains(['-', '_']) || text.trim().len() + 1 == 2 * steps.len();
    (is_list && !steps.is_empty()).then_some(steps)
}
