//! What is known about a file once its first records have been read.

use inarow::{Limits, Mark, ParseError, Parser, Player, Position, Reader, Reading, Written};
use rustc_hash::FxHashMap;

use super::cells::{Cell, Record};
use super::output::PREFIX;
use super::place::Place;
use super::syntax::Syntax;
use crate::show::words::{excerpt, with_flags};
use crate::text::Charset;

/// The name of the position's column, where the file gives none.
pub(super) const POSITION: &str = "position";

#[derive(Clone, Debug, Default)]
pub(super) struct Column {
    pub(super) name: Vec<u8>,
    /// Whether the file says that it holds numbers.
    pub(super) is_numeric: bool,
}

impl Column {
    pub(super) fn named(name: impl AsRef<[u8]>) -> Self {
        Self {
            name: name.as_ref().to_vec(),
            is_numeric: false,
        }
    }
}

/// A file's columns, in order.
#[derive(Clone, Debug, Default)]
pub(super) struct Columns {
    list: Vec<Column>,
    by_name: FxHashMap<Vec<u8>, usize>,
    /// Those that may say which mark starts.
    firsts: Vec<usize>,
}

impl FromIterator<Column> for Columns {
    fn from_iter<I: IntoIterator<Item = Column>>(columns: I) -> Self {
        let mut all = Self::default();
        columns.into_iter().for_each(|column| all.push(column));
        all
    }
}

impl Columns {
    pub(super) fn push(&mut self, column: Column) {
        let index = self.list.len();
        self.by_name.insert(column.name.clone(), index);
        self.firsts.extend(is_first(&column.name).then_some(index));
        self.list.push(column);
    }

    pub(super) fn list(&self) -> &[Column] {
        &self.list
    }

    pub(super) fn find(&self, name: &[u8]) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// The mark that starts in a record that says so. Call it before [`Self::arrange`].
    pub(super) fn first(&self, record: &Record<'_>) -> Option<Mark> {
        let mark = |column: usize| match record.cells.get(column)?.text.trim_ascii() {
            b"x" | b"X" => Some(Mark::X),
            b"o" | b"O" => Some(Mark::O),
            _ => None,
        };
        if record.keys.is_empty() {
            self.firsts.iter().rev().copied().find_map(mark)
        } else {
            let keyed = (0..record.keys.len()).filter(|&at| is_first(&record.keys[at]));
            keyed.rev().find_map(mark)
        }
    }

    /// Puts the cells of a JSON record in these columns, and returns the place in the record of a
    /// key that is not among them.
    pub(super) fn arrange(&self, record: &mut Record<'_>) -> Option<usize> {
        let names = self.list.iter().map(|column| &column.name[..]);
        if record.keys.iter().map(|key| &key[..]).eq(names) {
            return None;
        }
        let (mut arranged, mut stray) = (vec![Cell::default(); self.list.len()], None);
        for (at, cell) in record.cells.drain(..).enumerate() {
            match self.find(record.keys.get(at).map_or(POSITION.as_bytes(), |key| key)) {
                Some(column) => arranged[column] = cell,
                None => stray = stray.or(Some(at)),
            }
        }
        record.cells = arranged;
        stray
    }
}

fn is_first(mut name: &[u8]) -> bool {
    while let Some(rest) = name.strip_prefix(PREFIX.as_bytes()) {
        name = rest;
    }
    name.trim_ascii().eq_ignore_ascii_case(b"first")
}

pub(super) struct Layout {
    pub(super) syntax: Syntax,
    pub(super) columns: Columns,
    pub(super) place: Place,
    pub(super) parser: Parser,
    /// For when the other mark starts, and for the rest. Game records need none.
    pub(super) readers: Option<[Reader; 2]>,
    /// Whether empty cells are written as nothing or as spaces.
    pub(super) has_gaps: bool,
}

impl Layout {
    /// Whether a record of this length, with nothing in it, is the empty board and not a blank row.
    pub(super) fn is_empty_board(&self, length: usize) -> bool {
        let cells = self
            .readers
            .as_ref()
            .map_or(0, |readers| readers[1].game().cells());
        self.has_gaps
            && match self.place {
                Place::Cells(..) => self.columns.list.len() == cells && length + 1 == cells,
                _ => length == cells,
            }
    }

    /// The reader and the column, if each position is a board in one column whose legality and status
    /// take no search, and no other column bears on it.
    pub(super) fn lone_board(&self) -> Option<(&Reader, usize)> {
        let ([_, reader], Place::Column(column, path)) = (self.readers.as_ref()?, &self.place)
        else {
            return None;
        };
        let is_quick = reader.reads_boards() && !reader.game().gravity() && !reader.game().exact();
        (is_quick && path.is_empty() && self.columns.firsts.is_empty()).then_some((reader, *column))
    }

    /// The position in a record that fits. The outer error says why it holds none.
    #[inline]
    pub(super) fn read(
        &self,
        cells: &[Cell<'_>],
        first: Option<Mark>,
        charset: Charset,
        limits: &Limits,
    ) -> Result<Result<Position, ParseError>, String> {
        let written = self.place.written(cells, charset, &self.parser)?;
        if let Syntax::Arff(_) = self.syntax
            && !matches!(self.place, Place::Moves(_))
            && let Some(&column) = self
                .place
                .columns()
                .iter()
                .find(|&&column| *cells[column].text == *b"?" && !cells[column].is_quoted)
        {
            return Err(format!(
                "the value of '{}' is missing",
                self.name(column, charset)
            ));
        }
        if let Written::Cells(cells, _) = &written
            && !self.has_gaps
            && cells.iter().all(|cell| cell.trim().is_empty())
        {
            return Err("there is no position: its cells are all blank".to_owned());
        }
        Ok(match self.reader(first) {
            Some(reader) => reader.read(&written, limits),
            None => (self.parser.parse(&charset.text(&cells[0].text), limits))
                .map(|reading| reading.position),
        })
    }

    /// For a record in which `first` starts.
    #[inline]
    fn reader(&self, first: Option<Mark>) -> Option<&Reader> {
        let [other, usual] = self.readers.as_ref()?;
        Some(if first == Some(other.game().mark(Player::A)) {
            other
        } else {
            usual
        })
    }

    /// As [`Self::read`] after [`Self::fit`], but slower, and with the moves and their notation.
    pub(super) fn reading(
        &self,
        record: &mut Record<'_>,
        charset: Charset,
        limits: &Limits,
    ) -> Result<Reading, String> {
        let first = self.columns.first(record);
        let misfit = self.fit(record, true);
        if let Some(flaw) = record.flaw.take().map(String::from).or(misfit) {
            return Err(flaw);
        }
        let written = self.place.written(&record.cells, charset, &self.parser)?;
        let read = match self.reader(first) {
            Some(reader) => reader.reading(&written, limits),
            None => self
                .parser
                .parse(&charset.text(&record.cells[0].text), limits),
        };
        read.map_err(|error| with_flags(error).to_string())
    }

    fn name(&self, column: usize, charset: Charset) -> String {
        excerpt(charset.text(&self.columns.list[column].name).trim())
    }

    /// Brings a record's cells into the file's columns, and says why if it does not fit them.
    #[inline]
    pub(super) fn fit(&self, record: &mut Record<'_>, takes_any_key: bool) -> Option<String> {
        if self.syntax.is_json() && record.flaw.is_none() {
            let stray = self.columns.arrange(record).filter(|_| !takes_any_key)?;
            let key = record
                .keys
                .get(stray)
                .map_or(POSITION.into(), |key| Charset::UTF_8.text(key));
            return Some(format!(
                "'{}' has no column, since the first records lack it: use --format jsonl",
                excerpt(&key)
            ));
        }
        let (count, width) = (record.cells.len(), self.columns.list().len());
        let misfit = || format!("the file has {width} columns, but this row has {count}");
        if count <= width {
            return (count < width && !self.place.is_within(count)).then(misfit);
        }
        record.is_irregular = true;
        let is_empty = |cell: &Cell<'_>| cell.text.trim_ascii().is_empty();
        if record.cells[width..].iter().all(is_empty) {
            record.cells.truncate(width);
            return None;
        }
        // The last column takes the rest, so that nothing is lost and our fields stay in line.
        let delimiter = match self.syntax {
            Syntax::Delimited(delimiter) => delimiter,
            Syntax::Spaced => b' ',
            _ => b',',
        };
        let rest: Vec<_> = record
            .cells
            .drain(width - 1..)
            .map(|cell| cell.text)
            .collect();
        record.cells.push(Cell::quoted(rest.join(&delimiter)));
        Some(misfit())
    }

    /// Where the position is and how it is written, as a phrase that follows "read".
    pub(super) fn describe(&self, charset: Charset) -> String {
        let Some([_, reader]) = &self.readers else {
            return format!(
                "each game as {}",
                format!("{:?}", self.syntax).to_uppercase()
            );
        };
        let columns = self.place.describe(|column| self.name(column, charset));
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
