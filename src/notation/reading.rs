//! A position together with the way it was written.

use super::board::Alphabet;
use super::error::{Fault, ParseError, Stage};
use super::form::Form;
use super::moves::{self, List, Style, sgf};
use super::text;
use crate::game::{Cell, Position};

/// A position together with the way it was written, from [`Parser::parse`](crate::Parser::parse).
#[derive(Clone, Debug)]
pub struct Reading {
    /// The position.
    pub position: Position,
    /// The moves, if the text gave them.
    pub moves: Option<Vec<Cell>>,
    form: Form,
    /// How the user names a move.
    style: Style,
}

impl Reading {
    pub(super) fn of_moves(position: Position, moves: Vec<Cell>, style: Style) -> Self {
        Self {
            position,
            moves: Some(moves),
            form: Form::Moves(style),
            style,
        }
    }

    pub(super) fn of_board(position: Position, alphabet: Alphabet, style: Style) -> Self {
        Self {
            position,
            moves: None,
            form: Form::Board(alphabet),
            style,
        }
    }

    /// How the text was read, as a phrase that follows "Read as".
    pub fn how(&self) -> String {
        let style = self.style.describe();
        match (self.form, self.position.ply()) {
            (Form::Board(alphabet), _) => {
                format!("a board{}; moves are {style}", alphabet.describe())
            }
            (_, 0) => format!("the empty board; moves are {style}"),
            (_, 1) => format!("1 move in {style}"),
            (_, count) => format!("{count} moves in {style}"),
        }
    }

    /// The move to `cell`, as the user would write it.
    pub fn name(&self, cell: Cell) -> String {
        self.style.name(self.position.game(), cell)
    }

    /// Reads one more move, which must be legal in `position`. A cell's name is always understood.
    ///
    /// # Errors
    /// If the text is not one legal move.
    pub fn read_move(&self, position: &Position, text: &str) -> Result<Cell, ParseError> {
        let text = text::clean(text);
        let read = || {
            let spelt = match self.style { Style::Sgf => sgf::point(&text).map(|step| vec![step]), Style::Letters => moves::letters(&text, position.game()), _ => None };
let (style, steps) = match spelt {
                Some(steps) => (self.style, steps),
                None => {
                    let list = List::new(&text, position.game())?;
                    let is_name = list.styles() == [Style::Names] || matches!(self.style, Style::Sgf | Style::Letters);
                    let style = if is_name { Style::Names } else { self.style };
                    (style, list.steps(style)?)
                }
            };
            match steps[..] {
                [_] => Ok(moves::play(*position, style, &steps)?.1[0]),
                _ => Err(Fault::new(Stage::Unreadable, "give one move")),
            }
        };
        read().map_err(|fault: Fault| fault.locate(&text))
    }
}
