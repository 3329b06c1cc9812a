//! Writes records: their own cells, then our fields.

use std::fmt::Display;
use std::io::Write;

use inarow::{Mark, Status};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::cells::Record;
use super::fields::{Field, Fields, Labels};
use super::json;
use super::layout::{Layout, POSITION};
use super::syntax::Syntax;
use crate::text::Charset;

/// What one of our fields takes before its name, where the record has a field of that name.
pub(super) const PREFIX: &str = "inarow_";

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

/// How many times each of our fields takes the [`PREFIX`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Naming(pub(super) [u16; Field::ALL.len()]);

impl Naming {
    /// Names that differ from all of `taken`.
    fn avoiding<'a>(taken: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut clashes = Vec::new();
        for mut name in taken {
            let mut prefixes = 0;
            while let Some(rest) = name.strip_prefix(PREFIX.as_bytes()) {
                (name, prefixes) = (rest, prefixes + 1);
            }
            let field = Field::ALL
                .iter()
                .position(|field| field.name().as_bytes() == name);
            clashes.extend(field.map(|field| (prefixes, field)));
        }
        clashes.sort_unstable();
        let mut naming = Self::default();
        for (prefixes, field) in clashes {
            naming.0[field] += u16::from(usize::from(naming.0[field]) == prefixes);
        }
        naming
    }

    fn write(self, field: Field, out: &mut Vec<u8>) {
        (0..self.0[field as usize]).for_each(|_| out.extend_from_slice(PREFIX.as_bytes()));
        out.extend_from_slice(field.name().as_bytes());
    }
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

    /// Writes each field after a separator, and returns whether all of them were proved.
    pub(super) fn write_fields(
        self,
        fields: &Fields,
        naming: Naming,
        (board, first): (&dyn Display, Mark),
        labels: &Labels,
        out: &mut Vec<u8>,
    ) -> bool {
        let mut is_complete = true;
        for &field in &fields.0 {
            self.open_field(field, naming, out);
            let Labels {
                status,
                can_win,
                evaluation,
                best,
                ..
            } = labels;
            let written = match field {
                Field::Status => status.map(|status| self.word(status.as_str(), out)),
                Field::CanWin => can_win.as_ref().map(|players| self.list(players, out)),
                Field::Value => evaluation
                    .value
                    .map(|value| self.word(Status::from(value).as_str(), out)),
                Field::Plies => evaluation.plies.map(|plies| push_json(&plies, out)),
                Field::Best => best.as_ref().map(|cells| self.list(cells, out)),
                Field::Moves => labels.moves.as_ref().map(|moves| {
                    is_complete &= labels.knows_moves();
                    self.list(moves, out);
                }),
                Field::Keeps => labels.keeps.as_ref().map(|cells| self.list(cells, out)),
                Field::History => labels.history.as_ref().map(|cells| self.list(cells, out)),
                Field::Verdict => labels
                    .verdict
                    .map(|verdict| self.word(verdict.as_str(), out)),
                Field::Board => Some(board.to_string()).map(|board| self.word(&board, out)),
                Field::First => Some(first.to_string()).map(|mark| self.word(&mark, out)),
                Field::File | Field::Complete | Field::Error => None,
            };
            if written.is_none() {
                is_complete = false;
                out.extend_from_slice(self.delimiter().map_or(b"null", |_| b"unknown"));
            }
        }
        is_complete
    }

    fn open_field(self, field: Field, naming: Naming, out: &mut Vec<u8>) {
        match self.delimiter() {
            Some(delimiter) => out.push(delimiter),
            None => {
                out.extend_from_slice(b",\"");
                naming.write(field, out);
                out.extend_from_slice(b"\":");
            }
        }
    }

    /// Writes text of ours that needs no escapes.
    fn word(self, word: &str, out: &mut Vec<u8>) {
        let quote = self.delimiter().is_none().then_some(b'"');
        out.extend(quote);
        out.extend_from_slice(word.as_bytes());
        out.extend(quote);
    }

    /// A list is JSON in every format.
    fn list(self, items: &impl Serialize, out: &mut Vec<u8>) {
        let start = out.len();
        push_json(items, out);
        if let Some(delimiter) = self.delimiter() {
            push_cell(&out.split_off(start), delimiter, out);
        }
    }
}

/// Writes the records of one file.
pub(super) struct Output {
    format: RecordFormat,
    syntax: Syntax,
    fields: Fields,
    /// Our fields' names among the file's columns.
    naming: Naming,
    /// For each column, its name as JSON's `"name":`, and whether it holds numbers.
    members: Vec<(Vec<u8>, bool)>,
    /// The position's column, if it has only one. Spaces at its ends may be cells.
    position: Option<usize>,
    /// The name of the file, where records say it.
    file: Option<String>,
}

impl Output {
    pub(super) fn new(
        layout: &Layout,
        charset: Charset,
        format: RecordFormat,
        fields: Fields,
        file: Option<&str>,
    ) -> Self {
        let (mut names, mut members) = (FxHashSet::default(), Vec::new());
        for (at, column) in layout.columns.list().iter().enumerate() {
            let mut name = charset.text(column.name.trim_ascii()).into_owned();
            if name.is_empty() {
                name = format!("column{}", at + 1);
            }
            while names.contains(&name) {
                name = format!("{name}_{}", at + 1);
            }
            let mut member = Vec::new();
            push_json(&name, &mut member);
            member.push(b':');
            members.push((member, column.is_numeric));
            names.insert(name);
        }
        Self {
            format,
            syntax: layout.syntax,
            fields,
            naming: Naming::avoiding(names.iter().map(String::as_bytes)),
            members,
            file: file.map(str::to_owned),
            position: match layout.place.columns() {
                [column] => Some(*column),
                _ => None,
            },
        }
    }

    /// The delimiter, if a regular row is written as it stands with a status after it.
    pub(super) fn adds_only_status(&self) -> Option<u8> {
        let is_copied =
            |&delimiter: &u8| [Syntax::Lines, Syntax::Delimited(delimiter)].contains(&self.syntax);
        self.format
            .delimiter()
            .filter(is_copied)
            .filter(|_| self.fields == Fields::default() && self.file.is_none())
    }

    /// If so, a record may have keys that are not among the file's columns.
    pub(super) fn is_json(&self) -> bool {
        self.format.delimiter().is_none()
    }

    pub(super) fn header(&self, layout: &Layout) -> Vec<u8> {
        let mut out = Vec::new();
        let Some(delimiter) = self.format.delimiter() else {
            return if self.format == RecordFormat::Json {
                b"[".to_vec()
            } else {
                out
            };
        };
        for column in layout.columns.list() {
            self.push_own(&column.name, delimiter, &mut out);
            out.push(delimiter);
        }
        let file = self.file.iter().map(|_| &Field::File);
        for &field in file.chain(&self.fields.0).chain(&[Field::Error]) {
            self.naming.write(field, &mut out);
            out.push(if field == Field::Error {
                b'\n'
            } else {
                delimiter
            });
        }
        out
    }

    /// Writes the record's own cells, and returns the names that our fields take after them.
    ///
    /// In a JSON array every record starts with a comma and a line end. A row has no more cells
    /// than the file has columns.
    #[inline]
    pub(super) fn start(
        &self,
        raw: &[u8],
        record: &Record<'_>,
        charset: Charset,
        out: &mut Vec<u8>,
    ) -> Naming {
        if self.format == RecordFormat::Json {
            out.extend_from_slice(b",\n");
        }
        let naming = match self.format.delimiter() {
            Some(delimiter) => self.start_row(raw, record, delimiter, out),
            None => self.start_object(raw, record, charset, out),
        };
        if let Some(file) = &self.file {
            self.format.open_field(Field::File, naming, out);
            match self.format.delimiter() {
                Some(delimiter) => push_text(file.as_bytes(), delimiter, out),
                None => push_json(file, out),
            }
        }
        naming
    }

    #[inline]
    fn start_row(
        &self,
        raw: &[u8],
        record: &Record<'_>,
        delimiter: u8,
        out: &mut Vec<u8>,
    ) -> Naming {
        let is_regular = !record.is_irregular && record.flaw.is_none();
        if self.syntax == Syntax::Delimited(delimiter) && is_regular {
            out.extend_from_slice(raw);
        } else {
            for (at, cell) in record.cells.iter().enumerate() {
                out.extend((at > 0).then_some(delimiter));
                self.push_own(&cell.text, delimiter, out);
            }
        }
        out.extend((record.cells.len().max(1)..self.members.len()).map(|_| delimiter));
        self.naming
    }

    fn start_object(
        &self,
        raw: &[u8],
        record: &Record<'_>,
        charset: Charset,
        out: &mut Vec<u8>,
    ) -> Naming {
        if self.syntax.is_json() {
            let value = json::value_in(raw);
            if record.flaw.is_some() {
                out.extend_from_slice(b"{\"record\":");
                push_json(&charset.text(value), out);
            } else if record.keys.is_empty() {
                // Writing to memory cannot fail.
                let _ = write!(out, "{{\"{POSITION}\":");
                out.extend_from_slice(&json::on_one_line(value));
            } else {
                out.extend_from_slice(
                    json::on_one_line(&value[..value.len() - 1]).trim_ascii_end(),
                );
            }
            return Naming::avoiding(record.keys.iter().map(|key| &key[..]));
        }
        for (at, (member, is_numeric)) in self.members.iter().enumerate() {
            out.push(if at == 0 { b'{' } else { b',' });
            out.extend_from_slice(member);
            let value = record.cells.get(at).map_or(&[][..], |cell| {
                let keeps_spaces =
                    cell.is_quoted || (self.position == Some(at) && has_gap(&cell.text));
                if keeps_spaces {
                    &cell.text
                } else {
                    cell.text.trim_ascii()
                }
            });
            match is_numeric.then(|| serde_json::from_slice::<serde_json::Number>(value)) {
                Some(Ok(_)) => out.extend_from_slice(value),
                Some(Err(_)) if matches!(value, b"?" | b"") => out.extend_from_slice(b"null"),
                _ => push_json(&charset.text(value), out),
            }
        }
        self.naming
    }

    /// Ends a record with its fields, and returns whether all of them were proved.
    pub(super) fn end(
        &self,
        naming: Naming,
        board: (&dyn Display, Mark),
        labels: &Labels,
        out: &mut Vec<u8>,
    ) -> bool {
        let is_complete = self
            .format
            .write_fields(&self.fields, naming, board, labels, out);
        match self.format.delimiter() {
            Some(delimiter) => out.push(delimiter),
            None if is_complete => {}
            None => {
                self.format.open_field(Field::Complete, naming, out);
                out.extend_from_slice(b"false");
            }
        }
        self.close(out);
        is_complete
    }

    /// Ends a bad record.
    pub(super) fn end_with_error(&self, naming: Naming, error: &str, out: &mut Vec<u8>) {
        self.format.open_field(Field::Error, naming, out);
        match self.format.delimiter() {
            Some(delimiter) => {
                out.extend(self.fields.0.iter().map(|_| delimiter));
                push_text(error.as_bytes(), delimiter, out);
            }
            None => push_json(&error, out),
        }
        self.close(out);
    }

    fn close(&self, out: &mut Vec<u8>) {
        out.extend_from_slice(match self.format {
            RecordFormat::Json => b"}",
            RecordFormat::Jsonl => b"}\n",
            _ => b"\n",
        });
    }

    /// What was a spreadsheet's cell stays as it was; other text must not become a formula.
    fn push_own(&self, cell: &[u8], delimiter: u8, out: &mut Vec<u8>) {
        match self.syntax {
            Syntax::Delimited(_) => push_cell(cell, delimiter, out),
            _ => push_text(cell, delimiter, out),
        }
    }
}

/// Whether spaces may be a board's empty cells, since it shows none.
fn has_gap(position: &[u8]) -> bool {
    position.iter().all(|byte| b"xoXO0AB /|".contains(byte))
}

fn push_json(value: &(impl Serialize + ?Sized), out: &mut Vec<u8>) {
    // These values have no map keys, and writing to memory cannot fail.
    let _ = serde_json::to_writer(out, value);
}

/// Whether a spreadsheet would take `cell` for a formula, unless it is a number.
pub(super) fn starts_formula(cell: &[u8]) -> bool {
    matches!(cell.first(), Some(b'\t' | b'\r'))
        || matches!(
            cell.trim_ascii_start().first(),
            Some(b'=' | b'+' | b'-' | b'@')
        )
}

/// Writes a cell, after an apostrophe if it would be a formula.
fn push_text(cell: &[u8], delimiter: u8, out: &mut Vec<u8>) {
    let is_number = || {
        cell.last().is_some_and(u8::is_ascii_digit)
            && str::from_utf8(cell).is_ok_and(|text| text.parse::<f64>().is_ok())
    };
    if starts_formula(cell) && !is_number() {
        push_cell(&[b"'", cell].concat(), delimiter, out);
    } else {
        push_cell(cell, delimiter, out);
    }
}

/// Quotes a cell that a spreadsheet might split, whichever delimiter it expects.
fn push_cell(cell: &[u8], delimiter: u8, out: &mut Vec<u8>) {
    let is_special =
        |byte| matches!(byte, b'"' | b'\n' | b'\r' | b',' | b';' | b'\t') | (byte == delimiter);
    // Without an early exit the test takes a vector at a time.
    if !cell.iter().fold(false, |any, &byte| any | is_special(byte)) {
        return out.extend_from_slice(cell);
    }
    out.push(b'"');
    for piece in cell.split_inclusive(|&byte| byte == b'"') {
        out.extend_from_slice(piece);
        out.extend(piece.last().filter(|&&byte| byte == b'"'));
    }
    out.push(b'"');
}
