//! Splits a record into its cells.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use inarow::Mark;
use memchr::memchr;

use super::stream::Chunk;
use super::syntax::Syntax;
use super::{MAX_COLUMNS, json};
use crate::text::Charset;

pub(super) const TOO_WIDE: &str = "there are too many columns: the limit is 16384";

#[derive(Clone, Debug, Default)]
pub(super) struct Cell<'a> {
    /// Without quotes or escapes.
    pub(super) text: Cow<'a, [u8]>,
    /// Whether spaces at its ends were meant.
    pub(super) is_quoted: bool,
}

impl<'a> Cell<'a> {
    pub(super) fn new(text: impl Into<Cow<'a, [u8]>>, is_quoted: bool) -> Self {
        let text = text.into();
        Self { text, is_quoted }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.trim_ascii().is_empty()
    }
}

/// A record's parts. One value serves many records in turn, to keep its memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Record<'a> {
    pub(super) raw: &'a [u8],
    /// Where it starts in its chunk.
    pub(super) start: usize,
    pub(super) charset: Charset,
    pub(super) cells: Vec<Cell<'a>>,
    /// The name of each cell, if the record is a JSON object.
    pub(super) keys: Vec<Cow<'a, [u8]>>,
    /// Whether other programs might split the record differently, so that it must be written anew.
    pub(super) is_irregular: bool,
    /// Whether it is a JSON value, which is a record even if it is `null` or `""`.
    pub(super) is_value: bool,
    /// What makes it a bad record, whatever its position.
    pub(super) flaw: Option<String>,
    /// The mark that starts, if a column says so.
    pub(super) first: Option<Mark>,
}

impl<'a> Record<'a> {
    #[inline]
    pub(super) fn split(&mut self, chunk: &'a Chunk, span: &Range<usize>) {
        let (text, syntax) = (&chunk.text[span.clone()], chunk.syntax);
        (self.raw, self.start, self.charset) = (text, span.start, chunk.charset);
        self.cells.clear();
        self.keys.clear();
        (self.is_irregular, self.is_value, self.flaw) = (false, false, None);
        match syntax {
            Syntax::Delimited(delimiter) if is_remark(text) && !text.contains(&delimiter) => {}
            Syntax::Delimited(delimiter) => self.split_row(text, delimiter),
            _ if is_remark(text) && syntax != Syntax::Whole => {}
            // A spreadsheet's empty row.
            Syntax::Lines if text.iter().all(|byte| b",;".contains(byte)) => {}
            Syntax::Spaced => self.split_words(text, b" \t", None),
            Syntax::Arff(attributes) => self.split_instance(text, attributes),
            _ if syntax.is_json() => json::split(text, self),
            _ => self.cells.push(Cell::new(text, true)),
        }
        if self.cells.len() > MAX_COLUMNS {
            self.reject(text, TOO_WIDE);
        }
    }

    /// A cell without its padding, or nothing if there is no such cell.
    pub(super) fn text(&self, column: usize) -> Cow<'_, str> {
        let cell = self.cells.get(column).map(|cell| cell.text.trim_ascii());
        self.charset.text(cell.unwrap_or_default())
    }

    /// Whether one of `columns` holds a number that no board's cell does.
    pub(super) fn has_numbered_move(&self, columns: &[usize]) -> bool {
        let is_move = |&at: &usize| self.text(at).parse::<f64>().is_ok_and(|it| it > 2.0);
        columns.iter().any(is_move)
    }

    /// Makes it a bad record that has its whole text as its one cell.
    pub(super) fn reject(&mut self, text: &'a [u8], flaw: &str) {
        self.keys.clear();
        self.cells = vec![Cell::new(text, true)];
        self.flaw = Some(flaw.into());
    }

    /// Whether it holds nothing but white space and the old end-of-file mark.
    pub(super) fn is_blank(&self) -> bool {
        let is_blank = |cell: &Cell<'_>| matches!(cell.text.trim_ascii(), b"" | b"\x1A");
        !self.is_value && self.cells.iter().all(is_blank)
    }

    #[inline]
    fn split_row(&mut self, row: &'a [u8], delimiter: u8) {
        // Most rows have no quotes, or only those that wrap a cell.
        let has_quotes = memchr(b'"', row).is_some();
        let mut plain = row.split(|&byte| byte == delimiter).map(|cell| match cell {
            _ if !has_quotes || !cell.contains(&b'"') => Some(Cell::new(cell, false)),
            [b'"', inner @ .., b'"'] if !inner.contains(&b'"') => Some(Cell::new(inner, true)),
            _ => None,
        });
        if plain
            .try_for_each(|cell| cell.map(|cell| self.cells.push(cell)))
            .is_some()
        {
            return;
        }
        self.cells.clear();
        read_row(row, delimiter, |(written, value)| {
            let cell = match written {
                [b'"', inner @ .., b'"'] if inner == value => Cell::new(inner, true),
                _ if written == value => Cell::new(written, false),
                _ => Cell::new(value.to_vec(), true),
            };
            if written.trim_ascii_start().starts_with(b"\"") && quotes(written) % 2 == 1 {
                self.flaw = Some("a quote is never closed".into());
            }
            // By the rules a quote stands at each end, and those between are doubled.
            let is_wrapped =
                written.starts_with(b"\"") && written.len() == value.len() + 2 + quotes(value);
            self.is_irregular |=
                !(is_wrapped && written.ends_with(b"\"")) && written.contains(&b'"');
            self.cells.push(cell);
        });
    }

    /// A row of ARFF. Weka parts values at commas and spaces alike, but other programs write bare
    /// values with spaces in them, or leave them out.
    fn split_instance(&mut self, line: &'a [u8], attributes: usize) {
        const SPARSE: &str = "sparse ARFF is not read: save the file in the dense form";
        if line.trim_ascii_start().starts_with(b"{") {
            return self.reject(line, SPARSE);
        }
        for separators in [&b","[..], b"\t", b", \t"] {
            (self.cells, self.flaw) = (Vec::new(), None);
            self.split_words(line, separators, Some(b'%'));
            let mut width = attributes;
            if let Some(last) = self.cells.last_mut().filter(|cell| !cell.is_quoted)
                && let [b'{', weight @ .., b'}'] = &*last.text
            {
                (last.text, width) = (weight.trim_ascii().to_vec().into(), width + 1);
            }
            if self.cells.len() == width {
                break;
            }
        }
    }

    /// Values as Weka and R write them: bare, or in quotes with backslash escapes.
    pub(super) fn split_words(&mut self, line: &'a [u8], separators: &[u8], comment: Option<u8>) {
        let padding: &[u8] = match separators {
            b"\t" => b" ",
            b"," => b" \t",
            spaces => spaces,
        };
        let ends_cell = |&byte: &u8| separators.contains(&byte) || Some(byte) == comment;
        let end = |text: &[u8]| text.iter().position(ends_cell).unwrap_or(text.len());
        let mut rest = line;
        loop {
            rest = &rest[rest.iter().take_while(|it| padding.contains(it)).count()..];
            if rest.first().is_none_or(|&byte| Some(byte) == comment) {
                return;
            }
            let (cell, after) = match unquote(rest) {
                Some((value, after)) if after[..end(after)].trim_ascii().is_empty() => {
                    (Cell::new(value, true), after)
                }
                None if comment.is_some() && b"'\"".contains(&rest[0]) => {
                    return self.reject(line, "a quote is never closed");
                }
                _ => (Cell::new(rest[..end(rest)].trim_ascii_end(), false), rest),
            };
            self.cells.push(cell);
            rest = &after[end(after)..];
            rest = &rest[usize::from(rest.first().is_some_and(|byte| separators.contains(byte)))..];
        }
    }
}

/// The quoted value that `text` starts with, and what follows it.
fn unquote(text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let &quote = text.first().filter(|byte| b"'\"".contains(byte))?;
    let (mut bytes, mut value) = (text[1..].iter(), Vec::new());
    loop {
        value.push(match *bytes.next()? {
            b'\\' => match *bytes.next()? {
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                escaped => escaped,
            },
            byte if byte == quote => return Some((value, bytes.as_slice())),
            byte => byte,
        });
    }
}

/// Shows `visit` each cell of the first row of CSV, as written and as meant. Returns where the row's
/// line end is, if it has one. Spaces around a quoted cell are padding.
pub(super) fn read_row<'a>(
    text: &'a [u8],
    delimiter: u8,
    mut visit: impl FnMut((&'a [u8], &[u8])),
) -> Option<usize> {
    thread_local! {
        /// Building a reader costs far more than a row does.
        static CSV: RefCell<(u8, Reader, Vec<u8>)> = RefCell::default();
    }
    CSV.with_borrow_mut(|(known, reader, value)| {
        if std::mem::replace(known, delimiter) != delimiter {
            *reader = ReaderBuilder::new().delimiter(delimiter).build();
        }
        reader.reset();
        value.resize(value.len().max(text.len()), 0);
        let mut at = 0;
        loop {
            let spaces = text[at..].iter().take_while(|&&byte| byte == b' ').count();
            let is_quoted = text.get(at + spaces) == Some(&b'"');
            let start = if is_quoted { at + spaces } else { at };
            let (result, read, length) = reader.read_field(&text[start..], value);
            let is_closed = matches!(result, ReadFieldResult::Field { .. }) && read > 0;
            let end = start + read - usize::from(is_closed);
            let is_padding = |&&byte: &&u8| is_quoted && byte == b' ';
            let padding = text[start..end].iter().rev().take_while(is_padding).count();
            visit((&text[at..end], &value[..length - padding]));
            match result {
                ReadFieldResult::Field { record_end: false } => at = end + 1,
                _ => return is_closed.then_some(end),
            }
        }
    })
}

pub(super) fn quotes(text: &[u8]) -> usize {
    text.iter().filter(|&&byte| byte == b'"').count()
}

/// Whether a line is a Markdown fence, or a comment in words after `#` or `//`.
#[inline]
pub(super) fn is_remark(line: &[u8]) -> bool {
    match line {
        [b'`', b'`', b'`', language @ ..] => {
            language.trim_ascii().iter().all(u8::is_ascii_alphanumeric)
        }
        [b'#', b' ', words @ ..] | [b'/', b'/', words @ ..] => {
            is_name(&String::from_utf8_lossy(words))
        }
        _ => false,
    }
}

/// Whether `text` is made of words rather than of marks.
pub(super) fn is_name(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    let words = letters.filter(|c| !"xobXOB".contains(*c)).count();
    words > 0 && 4 * words >= text.chars().count()
}
