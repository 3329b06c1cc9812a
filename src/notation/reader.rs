//! Reads many records in one form.

use std::borrow::Cow;
use std::sync::OnceLock;

use arrayvec::ArrayVec;

use super::board::{self, Alphabet, Grid};
use super::compact::Compact;
use super::error::ParseError;
use super::form::{self, Attempt, Form, Task};
use super::parser::{Notation, Parser};
use super::reading::Reading;
use super::text;
use crate::game::{Game, Position};
use crate::runtime::Limits;

/// One record's position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Written<'a> {
    /// A move list or a board.
    Text(Cow<'a, str>),
    /// The cells row by row from the top left, and the length of a row if that is known.
    Cells(Vec<Cow<'a, str>>, Option<usize>),
}

impl<'a> From<&'a str> for Written<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl Written<'_> {
    /// Reads it as `task` says, after showing `see` each attempt.
    pub(super) fn read(
        &self,
        task: &Task,
        see: impl FnMut(&Attempt),
    ) -> Result<Reading, ParseError> {
        let (text, attempts) = match self {
            Self::Text(text) => {
                let text = text::clean(text);
                let attempts = task.attempts(&text);
                (text, attempts)
            }
            Self::Cells(cells, cols) => {
                // In one text, so that faults can be ordered by their places.
                let cleaned = cells.iter().map(|cell| text::clean(cell) + "\r");
                let cleaned: String = cleaned.collect();
                let cells: Vec<_> = cleaned.split_terminator('\r').map(board::bare).collect();
                let grid = match cols.filter(|&cols| cols > 0 && !cells.is_empty()) {
                    Some(cols) => Grid::of_rows(cells.chunks(cols).map(<[_]>::to_vec).collect()),
                    None => Grid::flat(cells),
                };
                ("".into(), grid.attempts(task))
            }
        };
        attempts.iter().for_each(see);
        form::choose(attempts, task.parser.game).map_err(|fault| fault.locate(&text))
    }
}

/// Reads records in one form, as positions of one game. It comes from [`Parser::settle`].
#[derive(Clone)]
pub struct Reader {
    pub(super) parser: Parser,
    pub(super) form: Form,
    /// Built when it is first needed, since settling tries many readers.
    compact: OnceLock<Option<Compact>>,
}

impl Reader {
    pub(super) fn new(parser: Parser, form: Form) -> Self {
        Self {
            parser,
            form,
            compact: OnceLock::new(),
        }
    }

    /// A reader of the same form, for records that state other rules: see [`Parser::obeying`].
    /// The board stays this reader's, unless `parser` has one of its own.
    #[must_use]
    pub fn with_rules_of(&self, parser: &Parser) -> Self {
        let game = if parser.is_shape_given {
            parser.game
        } else {
            self.game().with_rules_of(parser.game)
        };
        Self::new(self.parser.for_game(game), self.form)
    }

    /// The game of every record.
    pub fn game(&self) -> Game {
        self.parser.game
    }

    /// The notation of the records, unless they are game records, which have their own.
    pub fn notation(&self) -> Option<Notation> {
        match self.form {
            Form::Board(_) => Some(Notation::Board),
            Form::Moves(style) => style.notation(),
        }
    }

    /// The form, as a phrase that follows "read as".
    pub fn how(&self) -> String {
        self.form.describe()
    }

    /// Reads one record.
    ///
    /// # Errors
    /// If it is not a legal position in this form.
    #[inline]
    pub fn read(&self, written: &Written<'_>, limits: &Limits) -> Result<Position, ParseError> {
        self.read_compact(written, limits)
            .map_or_else(|| Ok(self.reading(written, limits)?.position), Ok)
    }

    /// As [`Self::read`], but slower, and with the moves and their notation.
    ///
    /// # Errors
    /// If it is not a legal position in this form.
    pub fn reading(&self, written: &Written<'_>, limits: &Limits) -> Result<Reading, ParseError> {
        written.read(&self.parser.task(Some(self.form), Some(limits)), |_| {})
    }

    /// The position, if `text` is a legal one with one byte for each cell, or under gravity for each move.
    /// [`Self::read`] takes every other spelling, and says what is wrong with one.
    #[inline]
    pub fn read_bytes(&self, text: &[u8], limits: &Limits) -> Option<Position> {
        self.compact()?.read(text, limits)
    }

    /// Spells a board for a [`CellReader`](crate::CellReader), without checking that it is legal.
    /// Returns `false` unless `text` has one byte for each of the game's `cells`, with or without
    /// slashes between rows. [`Self::read`] takes every other spelling.
    #[inline]
    pub fn read_cells(&self, text: &[u8], cells: &mut [i8]) -> bool {
        let game = self.game();
        let compact = self.compact();
        cells.len() == game.cells() && compact.is_some_and(|it| it.cells(text, game.cols(), cells))
    }

    #[inline]
    fn compact(&self) -> Option<&Compact> {
        let build = || Compact::new(self.form, &self.parser);
        self.compact.get_or_init(build).as_ref()
    }

    /// The quick way to read a legal position that has one byte for each cell or move.
    #[inline]
    fn read_compact(&self, written: &Written<'_>, limits: &Limits) -> Option<Position> {
        let compact = self.compact()?;
        match written {
            Written::Text(text) => compact.read(text.as_bytes(), limits),
            Written::Cells(cells, cols)
                if matches!(self.form, Form::Board(_))
                    && cols.is_none_or(|cols| cols == self.game().cols()) =>
            {
                let mut text = ArrayVec::<u8, { Game::MAX_CELLS }>::new();
                let is_signed = self.form == Form::Board(Alphabet::Numbers)
                    && !cells.iter().any(|cell| cell.contains('2'));
                for cell in cells {
                    match cell.trim_ascii().as_bytes() {
                        // A slash would pass for the end of a row.
                        &[byte] if byte != b'/' => text.try_push(byte).ok()?,
                        b"-1" if is_signed => text.try_push(b'2').ok()?,
                        _ => return None,
                    }
                }
                compact.read(&text, limits)
            }
            Written::Cells(..) => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::game::Mark;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 6000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_compact_reader_agrees_with_the_full_one(
            choice in 0..6_usize,
            text in "[XO.xob0_e-]{9}|[012]{9}|[001~~2]{9}|[RYe.]{9}|([XO..]{3}[//.]){2}[XO.]{3}|[0-9]{1,30}",
        ) {
            let small = Parser::new(Game::TICTACTOE);
            let wide = Game::new(6, 10, 4).unwrap().with_gravity(true);
            let parser = [
                small.clone().with_marks("R,Y,e".parse().unwrap()),
                small,
                Parser::new(Game::TICTACTOE.with_gravity(true)),
                Parser::new(Game::TICTACTOE.with_first(Mark::O)),
                Parser::new(Game::CONNECT4),
                Parser::new(wide).with_notation(Notation::Columns0),
            ];
            let cells = text.chars().map(|c| c.to_string().replace('~', "-1").into()).collect();
            for written in [Written::Text(text.as_str().into()), Written::Cells(cells, None)] {
                if let Ok(reader) = parser[choice].settle(std::slice::from_ref(&written))
                    && let Some(quick) = reader.read_compact(&written, &Limits::default())
                {
                    assert_eq!(reader.reading(&written, &Limits::default()).map(|full| full.position), Ok(quick));
                }
            }
        }
    }
}
