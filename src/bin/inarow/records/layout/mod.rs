//! What is known about a file once its first records have been read, and so how to read any of them.

mod columns;
mod place;
mod played;
mod statements;

use inarow::{Game, Limits, ParseError, Parser, Position, Reader, Reading, Written};

pub(super) use columns::{Columns, POSITION, without_hash};
pub(super) use place::{Field, Place};
pub(super) use played::Played;
pub(super) use statements::Statements;

use super::cut::{Record, Syntax};
use crate::show::words::{excerpt, with_flags};

pub(super) struct Layout {
    pub(super) syntax: Syntax,
    pub(super) columns: Columns,
    pub(super) place: Place,
    /// The game of the first records. Others may state their own.
    pub(super) game: Game,
    /// The user's settings, before any rules that a record states.
    pub(super) parser: Parser,
    /// It reads the file's one form. Game records, such as SGF, have none: each says how it is written.
    pub(super) reader: Option<Reader>,
    pub(super) statements: Statements,
    /// Whether empty cells are written as nothing or as spaces, so that a record may be all blank.
    pub(super) has_blank_cells: bool,
}

/// Why a record gives no position.
pub(super) enum Unread {
    Position(ParseError),
    /// The fault is not in the position, but in the record around it.
    Record(String),
}

impl Unread {
    pub(super) fn message(self) -> String {
        match self {
            Self::Position(error) => with_flags(error).to_string(),
            Self::Record(cause) => cause,
        }
    }
}

impl From<String> for Unread {
    fn from(cause: String) -> Self {
        Self::Record(cause)
    }
}

impl From<ParseError> for Unread {
    fn from(error: ParseError) -> Self {
        Self::Position(error)
    }
}

impl Layout {
    /// Whether a blank record is the empty board, and not just a gap in the file.
    pub(super) fn is_empty_board(&self, record: &Record<'_>) -> bool {
        let Some(reader) = self.reader.as_ref().filter(|_| self.has_blank_cells) else {
            return false;
        };
        let cells = reader.game().cells();
        // With a column for each cell, the empty board is just the delimiters between them.
        match self.place {
            Place::Cells { .. } => self.columns.len() == cells && record.raw.len() + 1 == cells,
            _ => record.raw.len() == cells,
        }
    }

    /// Brings a record's cells into the file's columns, and says why if it is a bad one.
    #[inline]
    pub(super) fn fit(&self, record: &mut Record<'_>) -> Result<(), String> {
        self.columns.arrange(record);
        let count = record.cells.len();
        let width = self.columns.len();
        let fits = if count > width {
            self.columns.narrow(record, self.syntax)
        } else {
            count == width || self.place.is_within(count)
        };
        match &record.flaw {
            Some(flaw) => Err(flaw.clone()),
            None if fits => Ok(()),
            None => Err(format!(
                "the file has {width} columns, but this row has {count}"
            )),
        }
    }

    /// The position in a record that [fits](Self::fit).
    #[inline]
    pub(super) fn position(
        &self,
        record: &Record<'_>,
        limits: &Limits,
    ) -> Result<Position, Unread> {
        let Some(reader) = &self.reader else {
            return Ok(self.reading(record, limits)?.position);
        };
        let written = self.written(record)?;
        if self.statements.are_absent(record) {
            return Ok(reader.read(&written, limits)?);
        }
        let reader = self.statements.reader(record, &self.parser, reader)?;
        let position = reader.read(&written, limits)?;
        self.statements
            .check_turn(record, &self.parser, &position)?;
        Ok(position)
    }

    /// As [`Self::position`], but slower, and with the moves and their notation.
    pub(super) fn reading(&self, record: &Record<'_>, limits: &Limits) -> Result<Reading, Unread> {
        let Some(reader) = &self.reader else {
            return Ok(self
                .parser
                .parse(&record.charset.text(record.raw), limits)?);
        };
        let reader = self.statements.reader(record, &self.parser, reader)?;
        let reading = reader.reading(&self.written(record)?, limits)?;
        self.statements
            .check_turn(record, &self.parser, &reading.position)?;
        Ok(reading)
    }

    #[inline]
    fn written<'a>(&self, record: &'a Record<'_>) -> Result<Written<'a>, String> {
        let written = self.place.written(record, self.parser.game())?;
        if let &[column] = self.place.columns()
            && !record.keys.is_empty()
            && record.cells[column].text.is_empty()
            && let heading = &self.columns.headings[column].bytes
            && !record.keys.iter().any(|key| **key == **heading)
        {
            let name = excerpt(&self.columns.names[column]);
            return Err(format!("the record has no '{name}'"));
        }
        // In ARFF a bare `?` is a missing value. In other files it may be a board's empty cell.
        let is_missing = |&&column: &&usize| {
            let cell = &record.cells[column];
            *cell.text == *b"?" && !cell.is_quoted
        };
        if matches!(self.syntax, Syntax::Arff(_))
            && !matches!(self.place, Place::Moves { .. })
            && let Some(&column) = self.place.columns().iter().find(is_missing)
        {
            let name = excerpt(&self.columns.names[column]);
            return Err(format!("the value of '{name}' is missing"));
        } else if let Written::Cells(cells, _) = &written
            && !self.has_blank_cells
            && cells.iter().all(|cell| cell.trim().is_empty())
        {
            return Err("there is no position: its cells are all blank".to_owned());
        }
        Ok(written)
    }

    /// Where the position is and how it is written, as a phrase that follows "read".
    pub(super) fn describe(&self) -> String {
        let Some(reader) = &self.reader else {
            return format!(
                "each game as {}",
                format!("{:?}", self.syntax).to_uppercase()
            );
        };
        let columns = self.place.selector(&self.columns.names);
        let place = match (self.syntax, &self.place) {
            (Syntax::Lines, Place::Field(_)) => "each line".to_owned(),
            (Syntax::Grids, _) => "each block of lines".to_owned(),
            (Syntax::Whole, _) => "the file".to_owned(),
            (_, Place::Field(_)) => format!("column '{columns}'"),
            (_, Place::Planes { .. }) => format!("columns '{columns}', a plane for each player,"),
            _ => format!("columns '{columns}'"),
        };
        let mut phrase = format!("{place} as {}", reader.how());
        if let Some(names) = self.statements.names() {
            phrase += &format!(", heeding {names}");
        }
        phrase
    }
}
