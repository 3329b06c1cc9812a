//! The formats in which records are written, and how a value is written in each.

use std::fmt::Display;
use std::io::Write;

use serde::Serialize;

use super::fields::Label;

/// What goes before the name of a field that we add, where the record already has one of that name.
const PREFIX: &[u8] = b"inarow_";

/// The formats of a command that writes many records.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum RecordFormat {
    /// Commas, with a header
    Csv,
    /// Tabs, with a header
    Tsv,
    /// One JSON object per line
    Jsonl,
    /// One JSON array of objects
    Json,
    /// CSV with the input's own delimiter.
    #[value(skip)]
    Delimited(u8),
}

impl RecordFormat {
    /// What separates cells, unless the format is JSON.
    pub(super) fn delimiter(self) -> Option<u8> {
        match self {
            Self::Csv => Some(b','),
            Self::Tsv => Some(b'\t'),
            Self::Delimited(delimiter) => Some(delimiter),
            Self::Jsonl | Self::Json => None,
        }
    }
}

/// A name in its two parts.
pub(in crate::records) struct Unprefixed<'a> {
    /// How many times it had the [`PREFIX`].
    prefixes: usize,
    pub(in crate::records) name: &'a [u8],
}

pub(in crate::records) fn unprefixed(mut name: &[u8]) -> Unprefixed<'_> {
    let mut prefixes = 0;
    while let Some(rest) = name.strip_prefix(PREFIX) {
        name = rest;
        prefixes += 1;
    }
    Unprefixed { prefixes, name }
}

/// How many times each of our fields takes the [`PREFIX`].
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Naming([u16; Label::ALL.len()]);

impl Naming {
    /// Names that differ from all of `taken`.
    pub(super) fn avoiding(taken: &[impl AsRef<[u8]>]) -> Self {
        let mut clashes = Vec::new();
        for name in taken {
            let Unprefixed { prefixes, name } = unprefixed(name.as_ref());
            let field = Label::ALL
                .iter()
                .position(|it| it.name().as_bytes() == name);
            clashes.extend(field.map(|field| (prefixes, field)));
        }
        // From the fewest prefixes up, each clash moves our name on by one.
        clashes.sort_unstable();
        let mut naming = Self::default();
        for (prefixes, field) in clashes {
            if usize::from(naming.0[field]) == prefixes {
                naming.0[field] += 1;
            }
        }
        naming
    }

    #[inline]
    pub(super) fn write(&self, field: Label, out: &mut Vec<u8>) {
        for _ in 0..self.0[field as usize] {
            out.extend_from_slice(PREFIX);
        }
        out.extend_from_slice(field.name().as_bytes());
    }
}

/// Adds our fields to a record. Writing to memory cannot fail.
pub(super) struct FieldWriter<'a> {
    /// `None` in JSON.
    pub(super) delimiter: Option<u8>,
    pub(super) naming: Naming,
    pub(super) out: &'a mut Vec<u8>,
}

impl FieldWriter<'_> {
    /// Writes what comes before the field's value: a separator, and in JSON its name.
    #[inline(always)]
    pub(super) fn open(&mut self, field: Label) -> &mut Self {
        self.out.push(self.delimiter.unwrap_or(b','));
        if self.delimiter.is_none() {
            self.out.push(b'"');
            self.naming.write(field, self.out);
            self.out.extend_from_slice(b"\":");
        }
        self
    }

    /// Text of ours that needs no escapes.
    #[inline]
    pub(super) fn word(&mut self, word: impl AsRef<[u8]>) {
        let quote = self.delimiter.is_none().then_some(b'"');
        self.out.extend(quote);
        self.out.extend_from_slice(word.as_ref());
        self.out.extend(quote);
    }

    /// The same for a value that prints as such text.
    pub(super) fn shown(&mut self, value: &dyn Display) {
        let quote = self.delimiter.map_or("\"", |_| "");
        let _ = write!(self.out, "{quote}{value}{quote}");
    }

    /// Text that may hold the user's.
    pub(super) fn text(&mut self, text: &str) {
        match self.delimiter {
            Some(delimiter) => push_text(text.as_bytes(), delimiter, self.out),
            None => push_json(text, self.out),
        }
    }

    /// For what a limit left unproved.
    pub(super) fn unknown(&mut self) {
        let word = if self.delimiter.is_some() {
            "unknown"
        } else {
            "null"
        };
        self.out.extend_from_slice(word.as_bytes());
    }

    /// A number or a list is JSON in every format.
    pub(super) fn json(&mut self, value: &impl Serialize) {
        let start = self.out.len();
        push_json(value, self.out);
        if let Some(delimiter) = self.delimiter {
            push_cell(&self.out.split_off(start), delimiter, self.out);
        }
    }
}

pub(super) fn push_json(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    // Writing to memory fails only at a map key that is no string, and these values have none.
    let _ = serde_json::to_writer(out, value);
}

/// Whether a spreadsheet would take `cell` for a formula, unless it is a number.
pub(super) fn starts_formula(cell: &[u8]) -> bool {
    matches!(cell, [b'\t' | b'\r', ..])
        || matches!(cell.trim_ascii_start(), [b'=' | b'+' | b'-' | b'@', ..])
}

/// Takes off the apostrophe that [`push_text`] puts on.
#[inline]
pub(in crate::records) fn unguarded(cell: &[u8]) -> &[u8] {
    match cell {
        [b'\'', rest @ ..] if starts_formula(rest) && !rest.contains(&b'\'') => rest,
        _ => cell,
    }
}

/// Writes a cell, after an apostrophe if it would be a formula.
pub(super) fn push_text(cell: &[u8], delimiter: u8, out: &mut Vec<u8>) {
    let is_number = || str::from_utf8(cell).is_ok_and(|text| text.parse::<f64>().is_ok());
    // `-inf` parses as a number, but is a formula to a spreadsheet.
    if starts_formula(cell) && !(cell.last().is_some_and(u8::is_ascii_digit) && is_number()) {
        push_cell(&[b"'", cell].concat(), delimiter, out);
    } else {
        push_cell(cell, delimiter, out);
    }
}

/// Quotes a cell that a spreadsheet might split, whichever delimiter it expects.
pub(super) fn push_cell(cell: &[u8], delimiter: u8, out: &mut Vec<u8>) {
    let is_special =
        |byte| matches!(byte, b'"' | b'\n' | b'\r' | b',' | b';' | b'\t') | (byte == delimiter);
    // Without an early exit the test takes a vector at a time.
    if !cell.iter().fold(false, |any, &byte| any | is_special(byte)) {
        return out.extend_from_slice(cell);
    }
    out.push(b'"');
    for piece in cell.split_inclusive(|&byte| byte == b'"') {
        out.extend_from_slice(piece);
        if piece.ends_with(b"\"") {
            out.push(b'"');
        }
    }
    out.push(b'"');
}
