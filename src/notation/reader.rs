//! Reads many records in one form.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::board::{self, Grid};
use super::compact::Compact;
use super::error::{ParseError, Stage};
use super::form::{self, Attempt, Form, Meaning, Task};
use super::parser::Parser;
use super::reading::Reading;
use super::text;
use crate::game::{Game, Mark, Player, Position};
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

impl Written<'_> {
    /// Hands `then` the attempts at reading it, and the text that their faults point into.
    pub(super) fn attempt<T>(
        &self,
        task: &Task<'_>,
        then: impl FnOnce(Vec<Attempt>, &str) -> T,
    ) -> T {
        match self {
            Self::Text(text) => {
                let text = text::clean(text);
                then(form::attempts(&text, task), &text)
            }
            Self::Cells(cells, cols) => {
                let cleaned: Vec<_> = cells.iter().map(|cell| text::clean(cell)).collect();
                let cells: Vec<_> = cleaned.iter().map(|cell| board::bare(cell)).collect();
                let grid = match cols {
                    Some(cols) => Grid::of_rows(cells.chunks(*cols).map(<[_]>::to_vec).collect()),
                    None => Grid::flat(cells),
                };
                then(grid.attempts(task), "")
            }
        }
    }
}

/// Reads records in one form, as positions of one game. It comes from [`Parser::survey`].
#[derive(Clone)]
pub struct Reader {
    pub(super) parser: Parser,
    pub(super) form: Form,
    /// Built when it is first needed, since a survey tries many readers.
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

    /// This reader for the game in which the other mark starts.
    pub fn with_other_first(&self) -> Self {
        let first = Some(self.game().mark(Player::B));
        Self::new(starting(&self.parser, first).into_owned(), self.form)
    }

    /// The game of every record.
    pub fn game(&self) -> Game {
        self.parser.given.game
    }

    /// Whether records are boards, not move lists.
    pub fn reads_boards(&self) -> bool {
        matches!(self.form, Form::Board(_))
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
        let task = Task {
            parser: &self.parser,
            form: Some(self.form),
            limits: Some(limits),
        };
        written.attempt(&task, |attempts, text| {
            form::choose(attempts, self.game()).map_err(|fault| fault.locate(text))
        })
    }

    /// Spells a board for a [`CellReader`](crate::CellReader), without checking that it is legal.
    /// Returns `false` unless `text` has one byte for each of the game's `cells`, with or without
    /// slashes between rows. [`Self::read`] takes every other spelling.
    #[inline]
    pub fn read_cells(&self, text: &[u8], cells: &mut [i8]) -> bool {
        cells.len() == self.game().cells()
            && self
                .compact()
                .is_some_and(|compact| compact.cells(text, self.game().cols(), cells))
    }

    #[inline]
    fn compact(&self) -> Option<&Compact> {
        self.compact
            .get_or_init(|| Compact::new(self.form, &self.parser))
            .as_ref()
    }

    /// The quick way to read a legal position that has one byte for each cell or move.
    #[inline]
    fn read_compact(&self, written: &Written<'_>, limits: &Limits) -> Option<Position> {
        let compact = self.compact()?;
        match written {
            Written::Text(text) => compact.read(text.as_bytes(), limits),
            Written::Cells(cells, cols)
                if self.reads_boards() && cols.is_none_or(|cols| cols == self.game().cols()) =>
            {
                let byte = |cell: &Cow<'_, str>| match cell.trim_ascii().as_bytes() {
                    // A slash would pass for the end of a row.
                    &[byte] if byte != b'/' => Some(byte),
                    _ => None,
                };
                compact.read(&cells.iter().map(byte).collect::<Option<Vec<_>>>()?, limits)
            }
            Written::Cells(..) => None,
        }
    }

    /// `first` is the mark that starts in this record, where it has its own.
    pub(super) fn attempt(&self, written: &Written<'_>, first: Option<Mark>) -> Outcome {
        let parser = starting(&self.parser, first);
        let task = Task {
            parser: &parser,
            form: Some(self.form),
            limits: None,
        };
        written.attempt(&task, |attempts, text| {
            let overruns = attempts
                .iter()
                .any(|attempt| attempt.meaning() == Some(Meaning::Overrun));
            match form::choose(attempts, self.game()) {
                Ok(reading) => Outcome::Legal(reading.position),
                Err(fault) => Outcome::Refused {
                    stage: fault.stage,
                    overruns,
                    error: fault.locate(text),
                },
            }
        })
    }
}

pub(super) fn starting(parser: &Parser, first: Option<Mark>) -> Cow<'_, Parser> {
    match first {
        Some(first) => Cow::Owned(Parser {
            given: parser.given.with_first(first),
            ..parser.clone()
        }),
        None => Cow::Borrowed(parser),
    }
}

pub(super) enum Outcome {
    Legal(Position),
    Refused {
        stage: Stage,
        overruns: bool,
        error: ParseError,
    },
}

impl Outcome {
    pub(super) fn meaning(&self) -> Option<Meaning<'_>> {
        match self {
            Self::Legal(position) => Some(Meaning::Legal(position)),
            Self::Refused { overruns, .. } => overruns.then_some(Meaning::Overrun),
        }
    }

    /// Whether the record is in this form, legal or not.
    pub(super) fn is_read(&self) -> bool {
        !matches!(
            self,
            Self::Refused {
                stage: Stage::Unreadable | Stage::Ragged | Stage::OtherGame,
                ..
            }
        )
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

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
            text in "[XO.xob0_e-]{9}|[012]{9}|[RYe.]{9}|([XO..]{3}[//.]){2}[XO.]{3}|[0-9]{1,30}",
        ) {
            let (small, wide) = (Parser::new(Game::TICTACTOE), Game::new(6, 10, 4).unwrap().with_gravity(true));
            let parser = [
                small.clone().with_marks("R,Y,e".parse().unwrap()),
                small,
                Parser::new(Game::TICTACTOE.with_gravity(true)),
                Parser::new(Game::TICTACTOE.with_first(Mark::O)),
                Parser::new(Game::CONNECT4),
                Parser::new(wide).with_notation(crate::notation::Notation::Columns0),
            ];
            let cells = text.chars().map(|c| c.to_string().into()).collect();
            for written in [Written::Text(text.as_str().into()), Written::Cells(cells, None)] {
                if let Ok(reader) = parser[choice].survey(&[(written.clone(), None)]).reader
                    && let Some(quick) = reader.read_compact(&written, &Limits::default())
                {
                    assert_eq!(reader.reading(&written, &Limits::default()).map(|full| full.position), Ok(quick));
                }
            }
        }
    }
}
