//! A position together with the way it was written.

use super::board::Alphabet;
use super::error::{Fault, ParseError, Stage};
use super::moves::{self, MoveList, Style, sgf};
use super::{Notation, text};
use crate::game::{Cell, Position};

/// A position together with the way it was written, from [`Parser::parse`](crate::Parser::parse).
#[derive(Clone, Debug)]
pub struct Reading {
    /// The position.
    pub position: Position,
    /// The moves, if the text gave them.
    pub moves: Option<Vec<Cell>>,
    /// Where those moves began: the empty board, unless a game record sets up stones.
    pub start: Position,
    /// If the text was a board.
    pub(super) alphabet: Option<Alphabet>,
    /// How the user names a move.
    pub(super) style: Style,
}

impl Reading {
    /// A game from `start`, before its first move.
    pub(super) fn new(start: Position, style: Style) -> Self {
        Self {
            position: start,
            moves: Some(Vec::new()),
            start,
            alphabet: None,
            style,
        }
    }

    /// How the text was read, as a phrase that follows "Read as".
    pub fn how(&self) -> String {
        let style = self.style.describe();
        let is_set_up = self.start.is_set_up() || self.start.ply() > 0;
        match (self.alphabet, self.position.ply()) {
            (Some(alphabet), _) => format!("{}; moves are {style}", alphabet.describe()),
            _ if is_set_up => format!("a set-up position; moves are {style}"),
            (_, 0) => format!("the empty board; moves are {style}"),
            (_, 1) => format!("1 move in {style}"),
            (_, count) => format!("{count} moves in {style}"),
        }
    }

    /// The move to `cell`, as the user would write it.
    pub fn name(&self, cell: Cell) -> String {
        self.style.name(self.position.game(), cell)
    }

    /// What to write above the cell's column and beside its row, so that they give its name.
    pub fn margins(&self, cell: Cell) -> [String; 2] {
        self.style.margins(self.position.game(), cell)
    }

    /// The notation in which moves are named, unless it is a game record's own.
    pub fn notation(&self) -> Option<Notation> {
        self.style.notation()
    }

    /// That notation in words, such as `columns counted from 1`.
    pub fn moves_are(&self) -> &'static str {
        self.style.describe()
    }

    /// The line between two cells. A column's name does not give a cell, so there it has rows too.
    pub(crate) fn line_name(&self, ends: [Cell; 2]) -> String {
        let [[left, first], [right, last]] = ends.map(|end| self.margins(end));
        match ends {
            [from, to] if !self.style.drops() => format!("{}–{}", self.name(from), self.name(to)),
            _ if left == right => format!("column {left}, rows {last}–{first}"),
            _ if first == last => format!("columns {left}–{right}, row {first}"),
            _ => format!("columns {left}–{right}, rows {first}–{last}"),
        }
    }

    /// Reads one more move, which must be legal in `position`. A cell's name is always understood, and
    /// under gravity a column's letter.
    ///
    /// # Errors
    /// If the text is not one legal move.
    pub fn read_move(&self, position: &Position, text: &str) -> Result<Cell, ParseError> {
        let text = text::clean(text);
        let cell = self.one_move(position, &text);
        cell.map_err(|fault| fault.locate(&text))
    }

    fn one_move(&self, position: &Position, text: &str) -> Result<Cell, Fault> {
        let (style, written) = match sgf::point(text) {
            Some(point) if self.style == Style::Sgf => (Style::Sgf, vec![point]),
            _ => {
                let game = position.game();
                let is_letter =
                    matches!(text.trim().as_bytes(), [byte] if byte.is_ascii_alphabetic());
                let asked = if is_letter && game.gravity() {
                    Style::Letters
                } else {
                    self.style
                };
                let list = MoveList::new(text, game, Some(asked))?;
                let is_name = list.styles() == [Style::Names] || asked == Style::Sgf;
                let style = if is_name { Style::Names } else { asked };
                (style, list.moves(position, style)?)
            }
        };
        if written.len() != 1 {
            return Err(Stage::Unreadable.says("give one move"));
        }
        let after = moves::play(*position, style, &written)?;
        Ok(after.moves.unwrap_or_default()[0])
    }
}
