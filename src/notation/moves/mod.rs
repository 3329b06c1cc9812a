//! Move lists: each reader finds the steps in a text, and [`play`] holds them to the rules.

mod list;
pub(super) mod pgn;
pub(super) mod psq;
pub(super) mod sgf;
mod style;
mod tokens;

pub(super) use list::List;
pub(super) use style::Style;

use super::error::{Fault, SLOT, Setting, Stage, excerpt};
use super::reading::Reading;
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
    let drops = matches!(style, Style::Columns | Style::Columns0 | Style::Letters);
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
                let is_overline = !game.exact() && ends_in_overline(&position, &cells);
                let overline = if is_overline { OVERLINE } else { "" };
                let fault = fault(
                    stage,
                    &format_args!("{} on move {}{overline}", error.cause, number - 1),
                );
                if is_overline {
                    fault.recommend("if a line is exactly k long, use", Setting::Exact)
                } else {
                    fault
                }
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

const OVERLINE: &str = ", with a line longer than k";

/// Whether the last of `moves` made a line longer than k.
pub(super) fn ends_in_overline(position: &Position, moves: &[Cell]) -> bool {
    let Some(&last) = moves.last() else {
        return false;
    };
    let run = |down: isize, right: isize| {
        let cell = |steps: isize| {
            Some(Cell::new(
                last.row().checked_add_signed(steps * down)? as u8,
                last.col().checked_add_signed(steps * right)? as u8,
            ))
        };
        (1..)
            .map_while(cell)
            .take_while(|&cell| position.stone(cell) == position.stone(last))
            .count()
    };
    [(0, 1), (1, 0), (1, 1), (1, -1)]
        .into_iter()
        .any(|(down, right)| run(down, right) + run(-down, -right) >= position.game().k())
}

/// A game record's word for its rules, if they are renju's.
fn refuse_renju(rules: &str) -> Result<(), Fault> {
    const NAMES: [&str; 7] = [
        "renju",
        "rif",
        "sakata",
        "soosyrv",
        "taraguchi",
        "tarannikov",
        "yamaguchi",
    ];
    let lower = rules.to_lowercase();
    if lower
        .split(|c: char| !c.is_alphabetic())
        .any(|word| NAMES.contains(&word))
    {
        return Err(Fault::new(
            Stage::OtherGame,
            "the record is of renju, whose forbidden moves are not among our rules",
        )
        .at(rules));
    }
    Ok(())
}

/// A game record, read but not yet played.
pub(super) struct Record<'a> {
    pub(super) start: Position,
    pub(super) steps: Vec<Step<'a>>,
    /// Its word for its rules.
    pub(super) rules: &'a str,
}

impl Record<'_> {
    pub(super) fn play(&self, style: Style) -> Result<Reading, Fault> {
        refuse_renju(self.rules)?;
        let (position, cells) = play(self.start, style, &self.steps)?;
        let is_exact = ["standard", "exact"]
            .iter()
            .any(|name| self.rules.to_lowercase().contains(name));
        if is_exact && !position.game().exact() && ends_in_overline(&position, &cells) {
            let fault = Fault::new(Stage::OtherGame, format_args!("the game ends{OVERLINE}"))
                .at(self.rules);
            return Err(fault.recommend("for the record's own rule, use", Setting::Exact));
        }
        let mut reading = Reading::of_moves(position, cells, style);
        reading.start = self.start;
        Ok(reading)
    }
}

/// The columns in `d d e c` or `DDEC`, if the text is only such letters.
pub(super) fn letters(text: &str, game: Game) -> Option<Vec<Step<'_>>> {
    let moves = text.match_indices(|c: char| !c.is_whitespace() && !",;>_-[]()\"'".contains(c));
    let step = |(_, text): (usize, &'_ str)| match *text.to_ascii_lowercase().as_bytes() {
        [letter @ b'a'..=b'z'] if usize::from(letter - b'a') < game.cols() => {
            Some([i32::from(letter - b'a'), 0])
        }
        _ => None,
    };
    let steps: Option<Vec<_>> = moves
        .map(|found| {
            Some(Step {
                text: found.1,
                numbers: step(found)?,
            })
        })
        .collect();
    // On a board of A and B, dashes are empty cells.
    steps.filter(|steps| {
        !steps.is_empty()
            && (!text.contains(['-', '_']) || text.trim().len() + 1 == 2 * steps.len())
    })
}
