//! The first records of a file under one syntax, and how well each place in them reads.

use std::borrow::Cow;

use inarow::{Mark, Parser, Position, Survey, Written};

use super::cells::{MAX_COLUMNS, Record, is_name};
use super::layout::{Column, Columns, POSITION};
use super::place::{Hint, Place};
use super::source::text;
use super::syntax::{Cut, Syntax};

/// A title and a header take at most this many rows.
pub(super) const TOP_ROWS: usize = 32;
/// Places are compared on the top rows and on about this many of the others.
const SPREAD_ROWS: usize = 32;
/// The most columns beside a board's that may also look like cells.
const MAX_SURPLUS: usize = 8;

pub(super) struct Row<'a> {
    pub(super) cut: Cut,
    pub(super) record: Record<'a>,
    /// The mark that starts, if the row says so and the file names its columns apart from the rows.
    first: Option<Mark>,
}

impl Row<'_> {
    pub(super) fn texts(&self) -> Vec<Cow<'_, str>> {
        let cells = self.record.cells.iter();
        cells.map(|cell| text(cell.text.trim_ascii())).collect()
    }

    fn get(&self, column: usize) -> Cow<'_, str> {
        let cell = self.record.cells.get(column);
        text(cell.map_or(&[], |cell| cell.text.trim_ascii()))
    }

    /// Whether it is a remark such as `# made by …`, or Excel's `sep=;`.
    fn is_remark(&self) -> bool {
        let start = self.get(0);
        start.starts_with("sep=") || (start.starts_with(['#', '%']) && is_name(&start[1..]))
    }
}

pub(super) struct Sheet<'a> {
    pub(super) syntax: Syntax,
    pub(super) rows: Vec<Row<'a>>,
    /// The columns, if the file names them apart from its rows.
    pub(super) declared: Option<Columns>,
    /// The usual number of cells in a row.
    pub(super) width: usize,
}

/// One place in a sheet, tried on some of its rows.
pub(super) struct Trial {
    pub(super) place: Place,
    /// The row that names the columns.
    pub(super) header: Option<usize>,
    /// The first row that is a record.
    pub(super) start: usize,
    pub(super) hint: Hint,
    /// The position in each record tried, where it is legal.
    pub(super) positions: Vec<Option<Position>>,
    /// How many of them are positions, legal or not.
    pub(super) read: usize,
    /// Whether the place holds only numbers, which may well be something else than positions.
    pub(super) is_numeric: bool,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(
        file: &'a [u8],
        syntax: Syntax,
        cuts: Vec<Cut>,
        mut declared: Option<Columns>,
    ) -> Self {
        let row = |cut: Cut| {
            let mut record = Record::default();
            record.split(&file[cut.record.clone()], syntax);
            let first = None;
            (!record.is_blank()).then_some(Row { cut, record, first })
        };
        let mut rows: Vec<_> = cuts.into_iter().filter_map(row).collect();
        if syntax.is_json() {
            declared = Some(keys_of(&rows));
        }
        if let Some(columns) = &declared {
            for row in &mut rows {
                row.first = columns.first(&row.record);
                if syntax.is_json() {
                    columns.arrange(&mut row.record);
                }
            }
        }
        let mut widths: Vec<_> = rows.iter().map(|row| row.record.cells.len()).collect();
        widths.sort_unstable();
        let usual = widths.chunk_by(|a, b| a == b).max_by_key(|run| run.len());
        Self {
            width: match &declared {
                Some(columns) => columns.list().len(),
                None => usual.map_or(0, |run| run[0]),
            },
            syntax,
            rows,
            declared,
        }
    }

    /// Each list of names that may be the header, with its row unless it is declared.
    pub(super) fn possible_headers(&self) -> Vec<(Option<usize>, Vec<Cow<'_, str>>)> {
        match &self.declared {
            Some(_) => vec![(None, self.names(None))],
            None => (self.rows.iter().take(TOP_ROWS).enumerate())
                .map(|(at, row)| (Some(at), row.texts()))
                .collect(),
        }
    }

    /// The columns' names, which are empty if there is no header.
    pub(super) fn names(&self, header: Option<usize>) -> Vec<Cow<'_, str>> {
        match (&self.declared, header) {
            (Some(columns), _) => {
                let columns = columns.list().iter();
                columns
                    .map(|column| text(column.name.trim_ascii()))
                    .collect()
            }
            (None, Some(header)) => self.rows[header].texts(),
            (None, None) => vec![Cow::default(); self.width],
        }
    }

    /// The places that the contents of the rows suggest.
    pub(super) fn places(&self, options: &Parser) -> Vec<Place> {
        let game = options.game();
        let holds_cells = |&column: &usize| {
            let tried = self.tried().map(|at| self.rows[at].get(column));
            let tried: Vec<_> = tried.map(|cell| options.is_cell(&cell)).collect();
            2 * tried.iter().filter(|&&is_cell| is_cell).count() >= tried.len()
        };
        let (cell_like, others): (Vec<_>, Vec<_>) = (0..self.width).partition(holds_cells);
        let mut places: Vec<_> = others.into_iter().map(Place::Column).collect();
        for run in cell_like.chunk_by(|a, b| a + 1 == *b) {
            let square = run.len().isqrt().pow(2);
            let size = if !options.takes_any_shape() || square < 9 {
                game.cells()
            } else {
                square
            };
            if (size..=size + MAX_SURPLUS).contains(&run.len()) && size > 1 {
                places.extend(
                    run.windows(size)
                        .map(|cells| Place::Cells(cells.to_vec(), None)),
                );
            }
            if run.len() <= MAX_SURPLUS {
                places.extend(run.iter().copied().map(Place::Column));
            }
        }
        places
    }

    /// The rows on which places are compared. A sorted file does not show its variety at the top.
    fn tried(&self) -> impl Iterator<Item = usize> {
        let (count, top) = (self.rows.len(), self.rows.len().min(TOP_ROWS));
        (0..top).chain((top..count).step_by(count / SPREAD_ROWS + 1))
    }

    /// Each of these rows' position at `place`, with the mark that starts if the row gives one.
    pub(super) fn sample(
        &self,
        place: &Place,
        rows: impl Iterator<Item = usize>,
        header: Option<&Columns>,
    ) -> Vec<(Written<'_>, Option<Mark>)> {
        let record = |at: usize| {
            let Row { record, first, .. } = &self.rows[at];
            let is_whole = record.flaw.is_none() && place.is_within(record.cells.len());
            let written = is_whole.then(|| place.written(&record.cells));
            let first = first.or_else(|| header?.first(record));
            (written.unwrap_or(Written::Text("".into())), first)
        };
        rows.map(record).collect()
    }

    /// Tries `place`, under a header that is known or that it finds.
    pub(super) fn trial(&self, place: Place, header: Option<usize>, options: &Parser) -> Trial {
        let survey = Survey::new(&self.sample(&place, self.tried(), None), options);
        let is_plain = self.declared.is_none() && self.syntax != Syntax::Whole;
        let header = header.or_else(|| self.header(&place, &survey).filter(|_| is_plain));
        let is_remark = |at: &usize| is_plain && self.rows[*at].is_remark() && !survey.read[*at];
        let start = match header {
            Some(header) => header + 1,
            None => (0..self.rows.len().min(TOP_ROWS))
                .take_while(is_remark)
                .count(),
        };
        let hint = match place {
            Place::Column(column) => self.names(header).get(column).map(|name| Hint::of(name)),
            Place::Cells(..) => None,
        };
        let is_numeric = |at: usize| {
            let is_number = |c: char| c.is_ascii_digit() || " \t,;|-.".contains(c);
            let cell = self.rows[at].get(place.columns()[0]);
            cell.chars().all(is_number)
        };
        let read = || {
            self.tried()
                .zip(&survey.read)
                .skip(start)
                .filter(|row| *row.1)
        };
        Trial {
            header,
            start,
            hint: hint.unwrap_or(Hint::None),
            read: read().count(),
            is_numeric: matches!(place, Place::Column(_)) && read().all(|row| is_numeric(row.0)),
            positions: survey.positions[start..].to_vec(),
            place,
        }
    }

    /// The likeliest header above the first position. Of two alike it is the upper, so that a bad
    /// record is reported rather than dropped as a title.
    fn header(&self, place: &Place, survey: &Survey) -> Option<usize> {
        let likeness = |at: usize| {
            let names = self.rows[at].texts();
            let own = place
                .columns()
                .iter()
                .map(|&column| Some(&**names.get(column)?));
            let own: Vec<_> = own.collect::<Option<_>>()?;
            let hint = Hint::of(own[0]);
            let is_header = match place {
                Place::Cells(..) => {
                    let is_mark = |name: &&str| ["", "x", "o", "X", "O"].contains(name);
                    let is_new = |at: usize| !own[..at].contains(&own[at]);
                    !own.iter().any(is_mark)
                        && (0..own.len()).all(is_new)
                        && survey.positions[at].is_none_or(|position| position.ply() == 0)
                }
                // What pandas writes for a column without a name.
                _ if names == ["", "0"] => true,
                _ if survey.read[at] => false,
                _ if self.syntax == Syntax::Lines => hint > Hint::None && !own[0].contains(' '),
                _ => {
                    let has_number = names.iter().any(|name| name.parse::<i64>().is_ok());
                    hint > Hint::Some || (is_name(own[0]) && !has_number)
                }
            };
            let filled = names.iter().filter(|name| !name.is_empty()).count();
            is_header.then_some(((filled.min(self.width), hint), at))
        };
        let top = &survey.read[..self.rows.len().min(TOP_ROWS)];
        let end = top
            .iter()
            .position(|&is_read| is_read)
            .map_or(top.len(), |at| at + 1);
        let headers = (0..end).rev().filter_map(likeness);
        headers.max_by_key(|header| header.0).map(|header| header.1)
    }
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
