//! Writes the records of one file: their own cells, then *our fields*, the labels that we add.

use std::io::Write;

use rustc_hash::FxHashSet;

use super::fields::{Fields, Label};
use super::format::{FieldWriter, Naming, RecordFormat, push_cell, push_json, push_text};
use crate::records::cut::{Record, Syntax, json};
use crate::records::layout::{Layout, POSITION};

/// What became of a record.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending<'a> {
    Complete,
    /// A limit left some field unknown.
    Unknown,
    Bad(&'a str),
}

pub(super) struct Output<'a> {
    layout: &'a Layout,
    format: RecordFormat,
    /// `None` in JSON.
    pub(super) delimiter: Option<u8>,
    pub(super) fields: &'a Fields,
    /// The name of the file, if each record is to carry it because there are several.
    pub(super) file: Option<&'a str>,
    /// Our fields' names among the file's columns.
    naming: Naming,
    /// The same among the keys of a JSON record that has every column, as they are written.
    naming_among_keys: Naming,
    /// For each column, a name of its own as JSON's `"name":`.
    members: Vec<String>,
}

impl<'a> Output<'a> {
    pub(super) fn new(
        layout: &'a Layout,
        format: RecordFormat,
        fields: &'a Fields,
        file: Option<&'a str>,
    ) -> Self {
        let mut names = layout.columns.names.clone();
        let mut taken = FxHashSet::default();
        for (name, number) in names.iter_mut().zip(1..) {
            if name.is_empty() {
                *name = format!("column{number}");
            }
            while !taken.insert(name.clone()) {
                *name += &format!("_{number}");
            }
        }
        let keys: Vec<_> = layout.columns.headings.iter().map(|it| &it.bytes).collect();
        let member = |name| format!("{}:", serde_json::json!(name));
        Self {
            layout,
            format,
            delimiter: format.delimiter(),
            fields,
            file,
            naming: Naming::avoiding(&names),
            naming_among_keys: Naming::avoiding(&keys),
            members: names.iter().map(member).collect(),
        }
    }

    /// What comes before the first record: a row of names, or the bracket of a JSON array.
    pub(super) fn header(&self) -> Vec<u8> {
        let mut out = Vec::new();
        let Some(delimiter) = self.delimiter else {
            return Vec::from_iter((self.format == RecordFormat::Json).then_some(b'['));
        };
        let names = self.layout.columns.headings.iter().map(|it| &it.bytes[..]);
        self.push_row(names, delimiter, &mut out);
        let file = self.file.iter().map(|_| &Label::File);
        for &field in file.chain(&self.fields.0).chain(&[Label::Error]) {
            out.push(delimiter);
            self.naming.write(field, &mut out);
        }
        out.push(b'\n');
        out
    }

    #[inline]
    pub(super) fn writer<'p>(&self, naming: Naming, out: &'p mut Vec<u8>) -> FieldWriter<'p> {
        FieldWriter {
            delimiter: self.delimiter,
            naming,
            out,
        }
    }

    /// Writes the record's own cells, and returns the names that our fields take after them.
    ///
    /// In a JSON array every record starts with a comma and a line end. A row has no more cells
    /// than the file has columns.
    #[inline]
    pub(super) fn begin(&self, record: &Record<'_>, out: &mut Vec<u8>) -> Naming {
        let syntax = self.layout.syntax;
        let mut naming = self.naming;
        if self.format == RecordFormat::Json {
            out.extend_from_slice(b",\n");
        }
        if let Some(delimiter) = self.delimiter {
            if syntax == Syntax::Delimited(delimiter)
                && !record.is_irregular
                && record.flaw.is_none()
            {
                out.extend_from_slice(record.raw);
            } else {
                self.push_row(record.cells.iter().map(|it| &*it.text), delimiter, out);
            }
            let missing = self.members.len().saturating_sub(record.cells.len().max(1));
            out.extend(std::iter::repeat_n(delimiter, missing));
        } else if syntax.is_json() {
            reopen_object(record, syntax, out);
            let has_usual_keys =
                record.strays.is_empty() && record.keys.len() == self.members.len();
            naming = if has_usual_keys {
                self.naming_among_keys
            } else {
                Naming::avoiding(&record.keys)
            };
        } else {
            self.open_object(record, out);
        }
        if let Some(file) = self.file {
            self.writer(naming, out).open(Label::File).text(file);
        }
        naming
    }

    /// Writes a row's cells. One that came from CSV stays as it was. Other text gets an apostrophe if a
    /// spreadsheet would take it for a formula.
    fn push_row<'c>(
        &self,
        cells: impl Iterator<Item = &'c [u8]>,
        delimiter: u8,
        out: &mut Vec<u8>,
    ) {
        for (at, cell) in cells.enumerate() {
            if at > 0 {
                out.push(delimiter);
            }
            match self.layout.syntax {
                Syntax::Delimited(_) => push_cell(cell, delimiter, out),
                _ => push_text(cell, delimiter, out),
            }
        }
    }

    /// Writes a row's cells as an object without its closing brace.
    fn open_object(&self, record: &Record<'_>, out: &mut Vec<u8>) {
        let Layout { columns, place, .. } = self.layout;
        for (at, member) in self.members.iter().enumerate() {
            out.push(if at == 0 { b'{' } else { b',' });
            out.extend_from_slice(member.as_bytes());
            // In a board with no other mark for an empty cell, spaces may be those, so they are kept.
            let has_gaps = |board: &[u8]| board.iter().all(|byte| b"xoXO0AB /|".contains(byte));
            let value = match record.cells.get(at) {
                Some(cell) if cell.is_quoted => &cell.text,
                Some(cell) if place.columns() == [at] && has_gaps(&cell.text) => &cell.text,
                cell => cell.map_or(&[][..], |cell| cell.text.trim_ascii()),
            };
            let is_numeric = columns.headings[at].is_numeric;
            match is_numeric.then(|| serde_json::from_slice::<serde_json::Number>(value)) {
                Some(Ok(_)) => out.extend_from_slice(value),
                Some(Err(_)) if matches!(value, b"?" | b"") => out.extend_from_slice(b"null"),
                _ => push_json(&record.charset.text(value), out),
            }
        }
    }

    /// Ends a record after its fields, or a bad one after its own cells.
    #[inline]
    pub(super) fn end(&self, mut writer: FieldWriter<'_>, ending: Ending<'_>) {
        match (ending, self.delimiter) {
            (Ending::Bad(error), delimiter) => {
                // In a table, each of our fields is left empty.
                writer
                    .out
                    .extend(self.fields.0.iter().filter_map(|_| delimiter));
                writer.open(Label::Error).text(error);
            }
            (_, Some(delimiter)) => writer.out.push(delimiter),
            (Ending::Unknown, None) => writer.open(Label::Complete).json(&false),
            (Ending::Complete, None) => {}
        }
        if self.delimiter.is_none() {
            writer.out.push(b'}');
        }
        if self.format != RecordFormat::Json {
            writer.out.push(b'\n');
        }
    }
}

/// Writes a JSON record as an object without its closing brace.
#[inline]
fn reopen_object(record: &Record<'_>, syntax: Syntax, out: &mut Vec<u8>) {
    let value = json::value_in(record.raw);
    if record.flaw.is_some() {
        out.extend_from_slice(b"{\"record\":");
        push_json(&record.charset.text(value), out);
    } else if record.keys.is_empty() {
        // Writing to memory cannot fail.
        let _ = write!(out, "{{\"{POSITION}\":");
        out.extend_from_slice(&json::on_one_line(value));
    } else if syntax == Syntax::JsonLines {
        out.extend_from_slice(value[..value.len() - 1].trim_ascii_end());
    } else {
        out.extend_from_slice(json::on_one_line(&value[..value.len() - 1]).trim_ascii_end());
    }
}
