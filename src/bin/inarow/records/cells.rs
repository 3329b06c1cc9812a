//! Splits a record into its cells.

use std::borrow::Cow;

use memchr::memchr;

use super::source::text;
use super::syntax::Syntax;
use super::{arff, json};

/// As many as a spreadsheet has.
pub(super) const MAX_COLUMNS: usize = 1 << 14;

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
    pub(super) fn split(&mut self, text: &'a [u8], syntax: Syntax) {
        self.cells.clear();
        self.keys.clear();
        (self.is_irregular, self.is_value, self.flaw) = (false, false, None);
        match syntax {
            Syntax::Delimited(delimiter) if is_remark(text) && !text.contains(&delimiter) => {}
            Syntax::Delimited(delimiter) => self.split_row(text, delimiter),
            Syntax::Whole => self.cells.push(Cell::quoted(text)),
            _ if is_remark(text) => {}
            Syntax::Lines => self.cells.push(Cell::quoted(text)),
            Syntax::Spaced => {
                let words = text.split(u8::is_ascii_whitespace);
                let words = words.filter(|word| !word.is_empty()).take(MAX_COLUMNS + 1);
                self.cells.extend(words.map(Cell::bare));
            }
            Syntax::Arff => arff::split(text, self),
            Syntax::JsonLines | Syntax::JsonStream | Syntax::JsonArray => json::split(text, self),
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

    fn split_row(&mut self, mut rest: &'a [u8], delimiter: u8) {
        while self.cells.len() <= MAX_COLUMNS {
            let stop = |&byte: &u8| byte == delimiter || byte == b'"' || byte == b'\r';
            let mut end = rest.iter().position(stop).unwrap_or(rest.len());
            if rest.get(end).is_none_or(|&byte| byte == delimiter) {
                self.cells.push(Cell::bare(&rest[..end]));
            } else {
                end = self.push_awkward(rest, end, delimiter);
            }
            match rest.get(end + 1..) {
                Some(after) => rest = after,
                None => return,
            }
        }
    }

    /// Adds the first cell of `rest`, which has a quote or a `\r` at `at`, and returns its length.
    fn push_awkward(&mut self, rest: &'a [u8], at: usize, delimiter: u8) -> usize {
        if rest[at] == b'"' && rest[..at].iter().all(|&byte| byte == b' ') {
            let close = closing_quote(&rest[at..]).map(|length| at + length);
            let padding = close.and_then(|close| cell_end(&rest[close + 1..], delimiter));
            match (close, padding) {
                (Some(close), Some(padding)) => {
                    self.is_irregular |= at + padding > 0;
                    self.cells
                        .push(Cell::quoted(undouble(&rest[at + 1..close])));
                    return close + 1 + padding;
                }
                (None, _) => self.flaw = Some("a quote is never closed".into()),
                _ => {}
            }
        }
        let end = memchr(delimiter, rest).unwrap_or(rest.len());
        self.is_irregular = true;
        self.cells.push(Cell::bare(&rest[..end]));
        end
    }
}

/// Whether a line is a Markdown fence, or a comment in words after `#` or `//`.
pub(super) fn is_remark(line: &[u8]) -> bool {
    match line {
        [b'`', b'`', b'`', language @ ..] => {
            language.trim_ascii().iter().all(u8::is_ascii_alphanumeric)
        }
        [b'#', b' ', words @ ..] | [b'/', b'/', words @ ..] => is_name(&text(words)),
        _ => false,
    }
}

/// Whether `text` is made of words rather than of marks.
pub(super) fn is_name(text: &str) -> bool {
    let letters = text.chars().filter(|c| c.is_alphabetic());
    let words = letters.filter(|c| !"xobXOB".contains(*c)).count();
    words > 0 && 4 * words >= text.chars().count()
}

/// The place of the quote that closes the one that `text` starts with.
pub(super) fn closing_quote(text: &[u8]) -> Option<usize> {
    let mut at = 1;
    loop {
        at += memchr(b'"', &text[at..])?;
        if text.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// The length of the padding that `text` starts with, if the end of a cell follows it.
pub(super) fn cell_end(text: &[u8], delimiter: u8) -> Option<usize> {
    let padding = text.iter().take_while(|byte| b" \r".contains(byte)).count();
    let ends = |&byte: &u8| byte == delimiter || byte == b'\n';
    text.get(padding).is_none_or(ends).then_some(padding)
}

fn undouble(text: &[u8]) -> Cow<'_, [u8]> {
    if !text.contains(&b'"') {
        return text.into();
    }
    let mut is_second = true;
    let keep = |&byte: &u8| {
        is_second ^= byte == b'"';
        byte != b'"' || is_second
    };
    text.iter().copied().filter(keep).collect()
}
