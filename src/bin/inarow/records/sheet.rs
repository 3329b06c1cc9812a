//! The first records of a file under one syntax, in their columns.

use inarow::{Mark, Parser, Survey, Written};

use super::cells::Record;
use super::columns::{Columns, POSITION};
use super::layout::Layout;
use super::place::Place;
use super::stream::Chunk;
use super::syntax::Syntax;
use super::{DataError, MAX_COLUMNS, Result, SAMPLE, TOP_ROWS, header};
use crate::show::words::with_flags;

pub(super) struct Sheet<'a> {
    pub(super) chunk: &'a Chunk,
    pub(super) parser: &'a Parser,
    /// The records, without what is above them.
    pub(super) rows: Vec<Record<'a>>,
    /// Where a header or titles end.
    pub(super) top: Option<usize>,
    /// Without a header their names are empty.
    pub(super) columns: Columns,
    pub(super) has_header: bool,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(
        chunk: &'a Chunk,
        named: Option<Columns>,
        is_csv: bool,
        parser: &'a Parser,
    ) -> Self {
        let mut rows: Vec<_> = chunk.rows().collect();
        let (above, named) = match chunk.syntax {
            Syntax::Lines | Syntax::Delimited(_) | Syntax::Spaced => {
                header::find(&rows, is_csv, parser)
            }
            syntax if syntax.is_json() => (0, Some(keys_of(&rows))),
            _ => (0, named),
        };
        let (width, mut columns) = (
            usual(&rows, |row| row.cells.len()),
            named.unwrap_or_default(),
        );
        let is_weighted =
            |row: &Record| row.raw.contains(&b'{') && row.cells.len() == columns.len() + 1;
        if matches!(chunk.syntax, Syntax::Arff(_)) && rows.iter().any(is_weighted) {
            columns.push(b"weight", chunk.charset, true);
        }
        let has_header = columns.len() > 0;
        while !has_header && columns.len() < width.max(1) {
            columns.push(b"", chunk.charset, false);
        }
        let top = rows
            .drain(..above)
            .next_back()
            .map(|it| it.start + it.raw.len());
        rows.iter_mut().for_each(|row| _ = columns.arrange(row));
        Self {
            chunk,
            parser,
            rows,
            top,
            columns,
            has_header,
        }
    }

    pub(super) fn is_table(&self) -> bool {
        self.columns.len() > 1
    }

    pub(super) fn is_even(&self) -> bool {
        self.rows
            .iter()
            .all(|row| row.cells.len() == self.columns.len())
    }

    /// Whether the file is one JSON object, with others or with lists of text inside.
    pub(super) fn may_wrap_records(&self) -> bool {
        let nests =
            |text: &[u8]| text.contains(&b'"') && text.starts_with(b"[") || text.starts_with(b"{");
        let is_object = matches!(self.chunk.syntax, Syntax::JsonLines | Syntax::JsonStream);
        is_object && matches!(&self.rows[..], [row] if row.cells.iter().any(|it| nests(&it.text)))
    }

    /// The rows on which places are compared. A sorted file does not show its variety at the top.
    pub(super) fn tried(&self) -> impl Iterator<Item = &Record<'a>> {
        let (top, rest) = self.rows.split_at(self.rows.len().min(TOP_ROWS));
        let rest = rest.iter().step_by(rest.len() / TOP_ROWS + 1);
        top.iter().chain(rest)
    }

    /// The row's position at `place`, with the mark that starts if the row gives one.
    pub(super) fn written<'r>(
        &self,
        row: &'r Record,
        place: &Place,
    ) -> (Written<'r>, Option<Mark>) {
        let is_whole = row.flaw.is_none() && place.is_within(row.cells.len());
        match place.written(row, self.parser.game()) {
            Ok(written) if is_whole => (written, row.first),
            _ => (Written::Text("".into()), row.first),
        }
    }

    /// Whether in `columns` no move follows a 0, and some row has more of them than can be played.
    pub(super) fn pads_with_0(&self, columns: &[usize]) -> bool {
        let game = self.parser.game();
        let most = if game.gravity() { game.rows() } else { 1 };
        let zeros = |row: &Record<'_>| {
            let is_0 = columns.iter().map(|&at| row.text(at).parse() == Ok(0.0));
            is_0.clone()
                .is_sorted()
                .then(|| is_0.filter(|&is| is).count())
        };
        let counts: Option<Vec<_>> = self.rows.iter().map(zeros).collect();
        let has_moves = self.rows.iter().any(|row| row.has_numbered_move(columns));
        has_moves && counts.is_some_and(|all| all.iter().any(|&it| it > most))
    }

    /// Lets a range such as `2..10` reach past most of the rows, as it must when games differ in length.
    pub(super) fn widen_for(&mut self, choice: &str) {
        let end = choice.split_once("..").and_then(|it| it.1.parse().ok());
        if self.is_table() && !self.has_header && !self.is_even() {
            for _ in self.columns.len()..end.filter(|&end| end <= MAX_COLUMNS).unwrap_or(0) {
                self.columns.push(b"", self.chunk.charset, false);
            }
        }
    }

    /// Whether the lines are a run of digits, a space and an integer: a position and its score.
    pub(super) fn has_scores(&self) -> bool {
        let is_scored = |row: &&Record<'_>| {
            let is_run = row.text(0).bytes().all(|byte| byte.is_ascii_digit());
            is_run && row.cells.len() == 2 && row.text(1).parse::<i64>().is_ok()
        };
        let scored = || self.rows.iter().filter(is_scored);
        // Among move lists of many lengths, `4 5` is one more.
        let share = if scored().any(|row| row.text(0).len() > 3) {
            2
        } else {
            1
        };
        let is_bare = self.chunk.syntax == Syntax::Spaced && !self.has_header;
        is_bare && share * scored().count() >= self.rows.len().max(1)
    }

    /// Settles the notation of the positions at `place`.
    pub(super) fn settle(&self, place: &Place) -> Result<Layout> {
        let (syntax, rows) = (self.chunk.syntax, self.rows.iter().take(SAMPLE));
        let sample: Vec<_> = rows.map(|row| self.written(row, place)).collect();
        let readers = match self.parser.survey(&sample).reader {
            _ if syntax.is_game_record() => None,
            Ok(reader) => Some([reader.with_other_first(), reader]),
            Err((index, error)) => {
                let Record { start, flaw, .. } = &self.rows[index];
                let cause = flaw.clone().unwrap_or(format!("{:#}", with_flags(error)));
                return Err(DataError::at(self.chunk.line_at(*start), cause));
            }
        };
        let cells = readers.as_ref().map_or(0, |both| both[0].game().cells());
        let has_gaps = sample.iter().any(|(written, _)| match written {
            Written::Text(text) => !self.is_table() && text.len() == cells && text.contains("  "),
            Written::Cells(all, _) => all
                .iter()
                .any(|it| it.trim().is_empty() != all[0].trim().is_empty()),
            _ => false,
        });
        Ok(Layout {
            syntax,
            columns: self.named_columns(place),
            place: place.clone(),
            parser: self.parser.clone(),
            readers,
            gaps: has_gaps.then_some(cells),
        })
    }

    /// The header's columns, or else ours.
    fn named_columns(&self, place: &Place) -> Columns {
        if self.has_header {
            return self.columns.clone();
        }
        let (mut columns, has_scores) = (Columns::default(), self.has_scores());
        for column in 0..self.columns.len() {
            let (name, is_numeric) = match place {
                Place::Column(own, _) if *own == column => (POSITION, false),
                _ if has_scores => ("score", true),
                _ => (&*format!("column{}", column + 1), false),
            };
            columns.push(name.as_bytes(), self.chunk.charset, is_numeric);
        }
        columns
    }
}

pub(super) fn survey<'a>(parser: &Parser, texts: impl IntoIterator<Item = &'a str>) -> Survey {
    let written = |text: &'a str| (Written::Text(text.into()), None);
    parser.survey(&texts.into_iter().map(written).collect::<Vec<_>>())
}

/// The commonest width, and of those the greatest.
pub(super) fn usual(rows: &[Record<'_>], width: impl Fn(&Record<'_>) -> usize) -> usize {
    let mut widths: Vec<_> = rows.iter().map(width).collect();
    widths.sort_unstable();
    let runs = widths.chunk_by(|a, b| a == b);
    runs.max_by_key(|run| run.len()).map_or(0, |run| run[0])
}

/// The keys of JSON records, in the order in which they first appear.
fn keys_of(rows: &[Record<'_>]) -> Columns {
    let mut columns = Columns::default();
    for row in rows.iter().filter(|row| row.flaw.is_none()) {
        let unnamed = row.keys.is_empty().then_some(POSITION.as_bytes());
        for key in row.keys.iter().map(|key| &key[..]).chain(unnamed) {
            if !columns.has(key) && columns.len() < MAX_COLUMNS {
                columns.push(key, row.charset, false);
            }
        }
    }
    columns
}
