//! Splits a record into its cells.

use std::borrow::Cow;
use std::cell::RefCell;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use memchr::{memchr, memchr_iter};

use super::syntax::Syntax;
use super::{MAX_COLUMNS, json};

#[derive(Clone, Debug, Default)]
pub(super) struct Cell<'a> {
    /// Without quotes or escapes.
    pub(super) text: Cow<'a, [u8]>,
    /// Whether spaces at its ends were meant.
    pub(super) is_quoted: bool,
}

impl<'a> Cell<'a> {
    pub(super) fn bare(text: &'a [u8]) -> Self {
        Self {
            text: text.into(),
            is_quoted: false,
        }
    }

    pub(super) fn quoted(text: impl Into<Cow<'a, [u8]>>) -> Self {
        Self {
            text: text.into(),
            is_quoted: true,
        }
    }
}

/// A record's parts. One value serves many records in turn, to keep its memory.
#[derive(Clone, Debug, Default)]
pub(super) struct Record<'a> {
    pub(super) cells: Vec<Cell<'a>>,
    /// The name of each cell, if the record is a JSON object.
    pub(super) keys: Vec<Cow<'a, [u8]>>,
    /// Whether other programs might split the record differently, so that it must be written anew.
    pub(super) is_irregular: bool,
    /// Whether it is a JSON value, which is a record even if it is `null` or `""`.
    pub(super) is_value: bool,
    /// What makes it a bad record, whatever its position.
    pub(super) flaw: Option<Cow<'static, str>>,
}

impl<'a> Record<'a> {
    #[inline]
    pub(super) fn split(&mut self, text: &'a [u8], syntax: Syntax) {
        self.cells.clear();
        self.keys.clear();
        (self.is_irregular, self.is_value, self.flaw) = (false, false, None);
        match syntax {
            Syntax::Delimited(delimiter) if is_remark(text) && !text.contains(&delimiter) => {}
            Syntax::Delimited(delimiter) => self.split_row(text, delimiter),
            _ if is_remark(text) && syntax != Syntax::Whole => {}
            Syntax::Spaced => self.split_words(text, b" \t", None),
            Syntax::Arff(attributes) => self.split_instance(text, attributes),
            _ if syntax.is_json() => json::split(text, self),
            _ => self.cells.push(Cell::quoted(text)),
        }
        if self.cells.len() > MAX_COLUMNS {
            self.reject(
                text,
                format!("there are too many columns: the limit is {MAX_COLUMNS}"),
            );
        }
    }

    /// Makes it a bad record that has its whole text as its one cell.
    pub(super) fn reject(&mut self, text: &'a [u8], flaw: impl Into<Cow<'static, str>>) {
        self.keys.clear();
        self.cells.clear();
        self.cells.push(Cell::quoted(text));
        self.flaw = Some(flaw.into());
    }

    /// Whether it holds nothing but white space and the old end-of-file mark.
    pub(super) fn is_blank(&self) -> bool {
        let is_blank = |cell: &Cell<'_>| matches!(cell.text.trim_ascii(), b"" | b"\x1A");
        !self.is_value && self.cells.iter().all(is_blank)
    }

    #[inline]
    fn split_row(&mut self, row: &'a [u8], delimiter: u8) {
        if memchr(b'"', row).is_none() {
            return self
                .cells
                .extend(row.split(|&byte| byte == delimiter).map(Cell::bare));
        }
        read_row(row, delimiter, |(written, value)| {
            let inner = written
                .strip_prefix(b"\"")
                .and_then(|rest| rest.strip_suffix(b"\""));
            let cell = match inner {
                Some(inner) if inner == value => Cell::quoted(inner),
                _ if written == value => Cell::bare(written),
                _ => Cell::quoted(value.to_vec()),
            };
            if written.trim_ascii_start().starts_with(b"\"") && !has_paired_quotes(written) {
                self.flaw = Some("a quote is never closed".into());
            }
            self.is_irregular |= inner.is_none() && written.contains(&b'"');
            self.cells.push(cell);
        });
    }

    /// A row of ARFF. Weka parts values at commas and spaces alike, but other programs write bare
    /// values with spaces in them, or leave them out.
    fn split_instance(&mut self, line: &'a [u8], attributes: usize) {
        if line.trim_ascii_start().starts_with(b"{") {
            return self.reject(
                line,
                "sparse ARFF is not read: save the file in the dense form",
            );
        }
        for separators in [&b","[..], b"\t", b", \t"] {
            (self.cells, self.flaw) = (Vec::new(), None);
            self.split_words(line, separators, Some(b'%'));
            if let Some(last) = self.cells.last_mut().filter(|cell| !cell.is_quoted)
                && let [b'{', weight @ .., b'}'] = &*last.text
            {
                *last = Cell {
                    text: weight.trim_ascii().to_vec().into(),
                    is_quoted: false,
                };
                if self.cells.len() == attributes + 1 {
                    break;
                }
            } else if self.cells.len() == attributes {
                break;
            }
        }
    }

    /// Values as Weka and R write them: bare, or in quotes with backslash escapes.
    pub(super) fn split_words(&mut self, line: &'a [u8], separators: &[u8], comment: Option<u8>) {
        let is_padding = |byte: &u8| {
            *byte == b' '
                || (*byte == b'\t' && separators != b"\t")
                || (separators.contains(&b' ') && separators.contains(byte))
        };
        let mut rest = line;
        loop {
            rest = &rest[rest.iter().take_while(|byte| is_padding(byte)).count()..];
            if rest.first().is_none_or(|&byte| Some(byte) == comment) {
                return;
            }
            let ends = |text: &[u8]| {
                text.iter()
                    .position(|&byte| separators.contains(&byte) || Some(byte) == comment)
                    .unwrap_or(text.len())
            };
            let (cell, after) = match unquote(rest) {
                Some((value, after)) if after[..ends(after)].trim_ascii().is_empty() => {
                    (Cell::quoted(value), after)
                }
                None if comment.is_some() && b"'\"".contains(&rest[0]) => {
                    return self.reject(line, "a quote is never closed");
                }
                _ => (Cell::bare(rest[..ends(rest)].trim_ascii_end()), rest),
            };
            self.cells.push(cell);
            rest = &after[ends(after)..];
            rest = &rest[usize::from(rest.first().is_some_and(|byte| separators.contains(byte)))..];
        }
    }
}

/// The quoted value that `text` starts with, and what follows it.
fn unquote(text: &[u8]) -> Option<(Vec<u8>, &[u8])> {
    let (&quote, rest) = text
        .split_first()
        .filter(|split| b"'\"".contains(split.0))?;
    let (mut bytes, mut value) = (rest.iter(), Vec::new());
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
            let padding = text[start..end]
                .iter()
                .rev()
                .take_while(|&&byte| is_quoted && byte == b' ')
                .count();
            visit((&text[at..end], &value[..length - padding]));
            match result {
                ReadFieldResult::Field { record_end: false } => at = end + 1,
                _ => return is_closed.then_some(end),
            }
        }
    })
}

pub(super) fn has_paired_quotes(text: &[u8]) -> bool {
    memchr_iter(b'"', text).count().is_multiple_of(2)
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
