//! The first records of a file under one syntax, and the header above them.

use std::borrow::Cow;
use std::ops::Range;

use inarow::{Mark, Parser, Written};

use super::cells::{Record, is_name};
use super::layout::{Column, Columns, POSITION};
use super::names::{self, Hint};
use super::place::Place;
use super::stream::Stream;
use super::syntax::Syntax;
use super::{MAX_COLUMNS, TOP_ROWS};
use crate::text::Charset;

pub(super) struct Row<'a> {
    pub(super) span: Range<usize>,
    pub(super) record: Record<'a>,
    /// The mark that starts, if the row says so.
    first: Option<Mark>,
}

pub(super) struct Sheet<'a> {
    pub(super) syntax: Syntax,
    pub(super) parser: &'a Parser,
    charset: Charset,
    /// The records, without what is above them.
    pub(super) rows: Vec<Row<'a>>,
    /// Where they start.
    pub(super) start: usize,
    /// Those that the file names. Without a header there are none.
    pub(super) columns: Columns,
    /// For each column. They are empty without a header.
    pub(super) names: Vec<String>,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(
        stream: &'a Stream,
        (syntax, start, cuts): (Syntax, usize, Vec<Range<usize>>),
        declared: Option<Columns>,
        is_csv: bool,
        parser: &'a Parser,
    ) -> Self {
        let row = |span: Range<usize>| {
            let mut record = Record::default();
            record.split(&stream.text()[span.clone()], syntax);
            (!record.is_blank()).then_some(Row {
                span,
                record,
                first: None,
            })
        };
        let mut sheet = Self {
            rows: cuts.into_iter().filter_map(row).collect(),
            charset: stream.charset(),
            columns: Columns::default(),
            names: Vec::new(),
            syntax,
            parser,
            start,
        };
        let width = usual(sheet.rows.iter().map(|row| row.record.cells.len()));
        match (declared, syntax) {
            (Some(declared), _) => {
                sheet.columns = declared;
                let is_weighted = |row: &Row<'_>| {
                    stream.text()[row.span.clone()].contains(&b'{')
                        && row.record.cells.len() == sheet.columns.list().len() + 1
                };
                if sheet.rows.iter().any(is_weighted) {
                    sheet.columns.push(Column {
                        is_numeric: true,
                        ..Column::named("weight")
                    });
                }
            }
            (_, Syntax::Lines | Syntax::Delimited(_) | Syntax::Spaced) => {
                sheet.take_header(width, is_csv)
            }
            _ if syntax.is_json() => sheet.columns = keys_of(&sheet.rows),
            _ => {}
        }
        for row in &mut sheet.rows {
            row.first = sheet.columns.first(&row.record);
            if syntax.is_json() && row.record.flaw.is_none() {
                sheet.columns.arrange(&mut row.record);
            }
        }
        let name = |column: &Column| sheet.charset.text(column.name.trim_ascii()).into_owned();
        sheet.names = match sheet.columns.list() {
            [] => vec![String::new(); width.max(1)],
            columns => columns.iter().map(name).collect(),
        };
        sheet
    }

    pub(super) fn has_header(&self) -> bool {
        !self.columns.list().is_empty()
    }

    pub(super) fn cell<'r>(&self, row: &'r Row<'_>, column: usize) -> Cow<'r, str> {
        self.charset.text(
            row.record
                .cells
                .get(column)
                .map_or(&[], |cell| cell.text.trim_ascii()),
        )
    }

    fn cells<'r>(&self, row: &'r Row<'_>) -> Vec<Cow<'r, str>> {
        (0..row.record.cells.len())
            .map(|column| self.cell(row, column))
            .collect()
    }

    /// The rows on which places are compared. A sorted file does not show its variety at the top.
    pub(super) fn tried(&self) -> impl Iterator<Item = &Row<'a>> {
        let (top, rest) = self.rows.split_at(self.rows.len().min(TOP_ROWS));
        top.iter()
            .chain(rest.iter().step_by(rest.len() / TOP_ROWS + 1))
    }

    /// The row's position at `place`, with the mark that starts if the row gives one.
    pub(super) fn written<'r>(
        &self,
        row: &'r Row<'_>,
        place: &Place,
    ) -> (Written<'r>, Option<Mark>) {
        let is_whole = row.record.flaw.is_none() && place.is_within(row.record.cells.len());
        let written = place
            .written(&row.record.cells, self.charset, self.parser)
            .ok()
            .filter(|_| is_whole);
        (written.unwrap_or(Written::Text("".into())), row.first)
    }

    /// Whether a cell is a board, or a game of more than one move.
    fn is_position(&self, cell: &str) -> bool {
        let survey = self.parser.survey(&[(Written::Text(cell.into()), None)]);
        let is_board = survey.read[0] && survey.reader.is_ok_and(|reader| reader.reads_boards());
        is_board || survey.positions[0].is_some_and(|position| position.ply() > 1)
    }

    /// How like a header a row is: `Err` if it is surely a record, and `None` if it may be one.
    fn likeness(&self, at: usize, width: usize, is_csv: bool) -> Result<Option<(usize, Hint)>, ()> {
        let cells = self.cells(&self.rows[at]);
        let filled: Vec<_> = cells
            .iter()
            .map(|cell| &**cell)
            .enumerate()
            .filter(|cell| !cell.1.is_empty())
            .collect();
        let hint = filled
            .iter()
            .map(|cell| Hint::of(cell.1))
            .max()
            .unwrap_or(Hint::None);
        let is_number = |cell: &str| cell.parse::<f64>().is_ok_and(f64::is_finite);
        // pandas numbers the columns that have no names.
        let is_numbering = filled
            .iter()
            .zip(0..)
            .all(|(cell, number)| cell.1 == format!("{number}"));
        if width == 1 {
            let is_named = hint > Hint::None && !cells[0].contains(' ');
            let is_titled = is_csv && (is_name(&cells[0]) || (is_numbering && at == 0));
            return match self.is_position(&cells[0]) {
                true => Err(()),
                false => Ok((cells.len() == 1 && (is_named || is_titled))
                    .then_some((usize::from(is_named), hint))),
            };
        }
        if hint >= Hint::Moves || is_numbering || !names::places(&filled, self.parser).is_empty() {
            return Ok(Some((filled.len().min(width), hint.max(Hint::Some))));
        }
        let values = filled
            .iter()
            .filter(|cell| is_number(cell.1) || ["x", "o", "X", "O", "."].contains(&cell.1))
            .count();
        if values >= filled.len().min(3)
            || filled
                .iter()
                .take(TOP_ROWS)
                .any(|cell| self.is_position(cell.1))
        {
            return Err(());
        }
        let is_words = filled.iter().any(|cell| is_name(cell.1))
            && !filled.iter().any(|cell| is_number(cell.1));
        Ok(is_words.then_some((filled.len().min(width), hint)))
    }

    /// Takes off the likeliest header above the first record, and the titles above it. Of two alike
    /// it is the upper, so that a bad record is reported rather than dropped as a title.
    fn take_header(&mut self, width: usize, is_csv: bool) {
        let used = usual(self.rows.iter().map(|row| {
            row.record
                .cells
                .iter()
                .rposition(|cell| !cell.text.is_empty())
                .map_or(0, |last| last + 1)
        }));
        let top = (0..self.rows.len().min(TOP_ROWS))
            .map_while(|at| Some((at, self.likeness(at, width, is_csv).ok()?)));
        let is_wide = |at: usize| {
            let Record { cells, flaw, .. } = &self.rows[at].record;
            flaw.is_none()
                && cells.len() + 1 >= used
                && (cells.len() > 1 || width == 1 || cells[0].is_quoted)
        };
        let headers = top
            .filter(|row| is_wide(row.0))
            .filter_map(|(at, likeness)| Some((likeness?, std::cmp::Reverse(at))));
        let above = match headers.max() {
            Some((_, std::cmp::Reverse(at))) => {
                let header = self.cells(&self.rows[at]);
                let is_in_line = |(column, name): (usize, &Cow<'_, str>)| {
                    Hint::of(name) > Hint::None
                        && self
                            .rows
                            .get(at + 1)
                            .is_some_and(|row| self.is_position(&self.cell(row, column)))
                };
                // R gives the column of row names no name.
                let has_row_names =
                    header.len() + 1 == used && !header.iter().enumerate().any(is_in_line);
                let names = self.rows[at]
                    .record
                    .cells
                    .iter()
                    .map(|name| Column::named(&name.text));
                self.columns = has_row_names
                    .then(Column::default)
                    .into_iter()
                    .chain(names)
                    .collect();
                at + 1
            }
            None => {
                // Such as `# made by …`, or Excel's `sep=;`.
                let is_remark = |start: Cow<'_, str>| {
                    start.starts_with("sep=")
                        || (start.starts_with(['#', '%']) && is_name(&start[1..]))
                };
                self.rows
                    .iter()
                    .take(TOP_ROWS)
                    .take_while(|row| is_remark(self.cell(row, 0)))
                    .count()
            }
        };
        if let Some(last) = self.rows.drain(..above).next_back() {
            self.start = last.span.end;
        }
    }
}

/// The commonest width, and of those the greatest.
fn usual(widths: impl Iterator<Item = usize>) -> usize {
    let mut widths: Vec<_> = widths.collect();
    widths.sort_unstable();
    widths
        .chunk_by(|a, b| a == b)
        .max_by_key(|run| run.len())
        .map_or(0, |run| run[0])
}

/// The keys of JSON records, in the order in which they first appear.
fn keys_of(rows: &[Row<'_>]) -> Columns {
    let mut columns = Columns::default();
    for Row { record, .. } in rows.iter().filter(|row| row.record.flaw.is_none()) {
        let unnamed = record.keys.is_empty().then_some(POSITION.as_bytes());
        for key in record.keys.iter().map(|key| &key[..]).chain(unnamed) {
            if columns.find(key).is_none() && columns.list().len() < MAX_COLUMNS {
                columns.push(Column::named(key));
            }
        }
    }
    columns
}
