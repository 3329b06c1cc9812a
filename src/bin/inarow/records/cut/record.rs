//! Splits a record into its cells, which are its values in the sense of a spreadsheet.

use std::borrow::Cow;
use std::ops::Range;

use super::{Chunk, Syntax, csv, json, words};
use crate::records::MAX_COLUMNS;
use crate::text::Charset;

pub(in crate::records) const TOO_WIDE: &str = "there are too many columns: the limit is 16384";

#[derive(Clone, Debug, Default)]
pub(in crate::records) struct Cell<'a> {
    /// Without quotes or escapes.
    pub(in crate::records) text: Cow<'a, [u8]>,
    /// Whether spaces at its ends were meant.
    pub(in crate::records) is_quoted: bool,
}

impl<'a> Cell<'a> {
    #[inline]
    pub(in crate::records) fn bare(text: impl Into<Cow<'a, [u8]>>) -> Self {
        Self {
            text: text.into(),
            is_quoted: false,
        }
    }

    #[inline]
    pub(in crate::records) fn quoted(text: impl Into<Cow<'a, [u8]>>) -> Self {
        Self {
            text: text.into(),
            is_quoted: true,
        }
    }

    pub(in crate::records) fn is_blank(&self) -> bool {
        self.text.trim_ascii().is_empty()
    }
}

/// A record's parts. One value serves many records in turn, to keep its memory.
#[derive(Clone, Debug, Default)]
pub(in crate::records) struct Record<'a> {
    /// The whole record, as the file has it.
    pub(in crate::records) raw: &'a [u8],
    /// Where it starts in its chunk.
    pub(in crate::records) start: usize,
    pub(in crate::records) charset: Charset,
    /// A comment has no cells.
    pub(in crate::records) cells: Vec<Cell<'a>>,
    /// The keys of a JSON object, as they are written.
    pub(in crate::records) keys: Vec<Cow<'a, [u8]>>,
    /// The members of a JSON object whose keys are not among the file's columns.
    pub(in crate::records) strays: Vec<(Cow<'a, [u8]>, Cell<'a>)>,
    /// Whether other programs might split the record differently, so that it must be written anew.
    pub(in crate::records) is_irregular: bool,
    /// Whether it is a JSON value, which is a record even if it is `null` or `""`.
    pub(in crate::records) is_json: bool,
    /// What makes it a bad record, whatever its position.
    pub(in crate::records) flaw: Option<String>,
}

impl<'a> Record<'a> {
    /// Makes this the record at `span` of `chunk`.
    #[inline]
    pub(in crate::records) fn load(&mut self, chunk: &'a Chunk, span: &Range<usize>) {
        self.start = span.start;
        self.charset = chunk.charset;
        self.split_as(&chunk.text[span.clone()], chunk.syntax, chunk.is_plain_json);
    }

    #[inline]
    pub(in crate::records) fn split(&mut self, text: &'a [u8], syntax: Syntax) {
        self.split_as(text, syntax, false);
    }

    #[inline]
    fn split_as(&mut self, text: &'a [u8], syntax: Syntax, is_plain_json: bool) {
        self.raw = text;
        self.cells.clear();
        self.keys.clear();
        self.strays.clear();
        self.is_irregular = false;
        self.is_json = false;
        self.flaw = None;
        match syntax {
            Syntax::Delimited(delimiter) if is_comment(text) && !text.contains(&delimiter) => {}
            Syntax::Delimited(delimiter) => csv::split(text, delimiter, self),
            Syntax::Whole => self.cells.push(Cell::quoted(text)),
            Syntax::Grids if text.contains(&b'\n') => self.cells.push(Cell::quoted(text)),
            _ if is_comment(text) => {}
            // A spreadsheet writes an empty row as its delimiters.
            Syntax::Lines if text.iter().all(|byte| b",;".contains(byte)) => {}
            Syntax::Spaced => words::split_spaced(text, self),
            Syntax::Arff(attributes) => words::split_arff(text, attributes, self),
            Syntax::JsonLines | Syntax::JsonStream | Syntax::JsonArray => {
                json::split(text, is_plain_json, self)
            }
            Syntax::Lines | Syntax::Grids | Syntax::Sgf | Syntax::Pgn | Syntax::Psq => {
                self.cells.push(Cell::quoted(text));
            }
        }
        if self.cells.len() > MAX_COLUMNS {
            self.reject(text, TOO_WIDE);
        }
    }

    /// A cell without its padding, or nothing if there is no such cell.
    pub(in crate::records) fn text(&self, column: usize) -> Cow<'_, str> {
        let cell = self.cells.get(column).map(|cell| cell.text.trim_ascii());
        self.charset.text(cell.unwrap_or_default())
    }

    /// The number of cells up to the last that is not blank.
    pub(in crate::records) fn filled_width(&self) -> usize {
        let last = self.cells.iter().rposition(|cell| !cell.is_blank());
        last.map_or(0, |last| last + 1)
    }

    /// Makes it a bad record that has its whole text as its one cell.
    pub(super) fn reject(&mut self, text: &'a [u8], flaw: &str) {
        self.keys.clear();
        self.cells = vec![Cell::quoted(text)];
        self.flaw = Some(flaw.into());
    }

    /// Whether it holds nothing but a comment, white space or DOS's end-of-file mark.
    pub(in crate::records) fn is_blank(&self) -> bool {
        let is_blank = |cell: &Cell<'_>| matches!(cell.text.trim_ascii(), b"" | b"\x1A");
        !self.is_json && self.cells.iter().all(is_blank)
    }
}

/// Whether a line is a Markdown fence, or words after `#` or `//`.
#[inline]
pub(in crate::records) fn is_comment(line: &[u8]) -> bool {
    match line {
        [b'`', b'`', b'`', language @ ..] => {
            language.trim_ascii().iter().all(u8::is_ascii_alphanumeric)
        }
        [b'#', b' ', words @ ..] | [b'/', b'/', words @ ..] => {
            is_prose(&String::from_utf8_lossy(words))
        }
        _ => false,
    }
}

/// Whether `text` is made of words: a quarter of it or more is letters that are no board's marks.
pub(in crate::records) fn is_prose(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    let no_marks = letters.filter(|c| !"xobXOB".contains(*c)).count();
    no_marks > 0 && 4 * no_marks >= text.chars().count()
}
