//! What is known about a file once its first records have been read.

use inarow::{Limits, ParseError, Parser, Player, Position, Reader, Reading, Written};

use super::cells::Record;
use super::columns::Columns;
use super::place::Place;
use super::syntax::Syntax;
use crate::show::words::{excerpt, with_flags};

pub(super) struct Layout {
    pub(super) syntax: Syntax,
    pub(super) columns: Columns,
    pub(super) place: Place,
    pub(super) parser: Parser,
    /// For when the other mark starts, and for the rest. Game records need none.
    pub(super) readers: Option<[Reader; 2]>,
    /// Where empty cells are written as nothing or as spaces, how many cells there are.
    pub(super) gaps: Option<usize>,
}

impl Layout {
    /// Whether a blank record is the empty board.
    pub(super) fn is_empty_board(&self, record: &Record<'_>) -> bool {
        self.gaps.is_some_and(|cells| match self.place {
            Place::Cells(..) => self.columns.len() == cells && record.raw.len() + 1 == cells,
            _ => record.raw.len() == cells,
        })
    }

    /// Brings a record's cells into the file's columns, and says why if it is a bad one.
    #[inline]
    pub(super) fn fit(&self, record: &mut Record<'_>, takes_any_key: bool) -> Result<(), String> {
        let arranged = self.columns.arrange(record);
        let (count, width) = (record.cells.len(), self.columns.len());
        let fits = match count > width {
            true => self.columns.narrow(record, self.syntax),
            false => count == width || self.place.is_within(count),
        };
        match &record.flaw {
            Some(flaw) => Err(flaw.clone()),
            None if fits => arranged.or_else(|stray| takes_any_key.then_some(()).ok_or(stray)),
            None => Err(format!(
                "the file has {width} columns, but this row has {count}"
            )),
        }
    }

    /// The position in a record that fits, as it is written, and the reader for it.
    #[inline]
    fn written<'a>(&self, record: &'a Record) -> Result<(Written<'a>, Option<&Reader>), String> {
        let written = self.place.written(record, self.parser.game())?;
        let is_missing =
            |&&at: &&usize| *record.cells[at].text == *b"?" && !record.cells[at].is_quoted;
        if matches!(self.syntax, Syntax::Arff(_))
            && !matches!(self.place, Place::Moves(..))
            && let Some(&column) = self.place.columns().iter().find(is_missing)
        {
            let name = excerpt(&self.columns.names[column]);
            return Err(format!("the value of '{name}' is missing"));
        } else if let (Written::Cells(cells, _), None) = (&written, self.gaps)
            && cells.iter().all(|cell| cell.trim().is_empty())
        {
            return Err("there is no position: its cells are all blank".to_owned());
        }
        let is_usual = |other: &Reader| record.first != Some(other.game().mark(Player::A));
        let reader = self
            .readers
            .as_ref()
            .map(|both| &both[usize::from(is_usual(&both[0]))]);
        Ok((written, reader))
    }

    /// The position in a record that fits. The outer error says why it holds none.
    #[inline]
    pub(super) fn read(&self, record: &Record, limits: &Limits) -> Result<Parsed, String> {
        Ok(match self.written(record)? {
            (written, Some(reader)) => reader.read(&written, limits),
            _ => self.game(record, limits).map(|game| game.position),
        })
    }

    /// As [`Self::read`] after [`Self::fit`], but slower, and with the moves and their notation.
    pub(super) fn reading(&self, record: &mut Record, limits: &Limits) -> Result<Reading, String> {
        self.fit(record, true)?;
        let reading = match self.written(record)? {
            (written, Some(reader)) => reader.reading(&written, limits),
            _ => self.game(record, limits),
        };
        reading.map_err(|error| with_flags(error).to_string())
    }

    /// A record that says for itself how it is written.
    pub(super) fn game(&self, record: &Record<'_>, limits: &Limits) -> Result<Reading, ParseError> {
        self.parser.parse(&record.charset.text(record.raw), limits)
    }

    /// Where the position is and how it is written, as a phrase that follows "read".
    pub(super) fn describe(&self) -> String {
        let Some([_, reader]) = &self.readers else {
            return "each game as ".to_owned() + &format!("{:?}", self.syntax).to_uppercase();
        };
        let columns = self.place.describe(&self.columns.names);
        let place = match (self.syntax, &self.place) {
            (Syntax::Lines, _) => "each line".to_owned(),
            (Syntax::Whole, _) => "the file".to_owned(),
            (_, Place::Column(..)) => format!("column '{columns}'"),
            (_, Place::Planes(..)) => format!("columns '{columns}', a plane for each player,"),
            _ => format!("columns '{columns}'"),
        };
        format!("{place} as {}", reader.how())
    }
}

type Parsed = Result<Position, ParseError>;
