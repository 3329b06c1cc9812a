//! The places that may hold the positions, and whether their content bears that out.

use std::borrow::Cow;

use inarow::Survey;

use super::cells::{Cell, Record};
use super::names::{self, Hint, runs};
use super::place::Place;
use super::sheet::Sheet;
use super::syntax::Syntax;

/// The most columns beside a board's that may also look like cells.
const MAX_SURPLUS: usize = 8;

pub(super) struct Claim<'a> {
    pub(super) sheet: &'a Sheet<'a>,
    pub(super) place: Place,
    pub(super) hint: Hint,
    survey: Survey,
    /// How many of the records tried are legal positions.
    pub(super) legal: usize,
    /// The text of those that are positions, legal or not.
    pub(super) read: Vec<Cow<'a, str>>,
}

impl<'a> Claim<'a> {
    pub(super) fn new(sheet: &'a Sheet<'a>, mut place: Place, hint: Hint) -> Self {
        if let Place::Moves(columns, pads_with_0) = &mut place {
            *pads_with_0 = sheet.pads_with_0(columns);
        }
        let sample: Vec<_> = sheet.tried().map(|it| sheet.written(it, &place)).collect();
        let survey = sheet.parser.survey(&sample);
        let read = sheet.tried().zip(&survey.read).filter(|row| *row.1);
        Self {
            read: read.map(|row| row.0.text(place.columns()[0])).collect(),
            legal: survey.positions.iter().flatten().count(),
            survey,
            sheet,
            place,
            hint,
        }
    }

    pub(super) fn is_numeric(&self) -> bool {
        let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
        self.read
            .iter()
            .all(|text| has_digit(text) && !text.contains(char::is_alphabetic))
    }

    fn reads_boards(&self) -> bool {
        matches!(&self.survey.reader, Ok(reader) if reader.reads_boards())
    }

    /// Where whole lines of numbers are read as moves, what shows in `table` that they hold more.
    /// Games may start or end alike by chance, so a weaker sign needs more illegal games beside it.
    pub(super) fn holds_more(&self, table: &Sheet<'_>) -> Option<&'static str> {
        if self.sheet.is_table() || !table.is_table() || !self.is_numeric() || self.reads_boards() {
            return None;
        }
        let numbers = |row: &Record<'_>| {
            let filled = (0..row.cells.len()).filter(|&at| !row.cells[at].is_blank());
            filled.map(|at| row.text(at).parse().ok()).collect()
        };
        let rows: Vec<Vec<f64>> = table.rows.iter().filter_map(numbers).collect();
        let all = |test: &dyn Fn(&[f64]) -> bool| rows.iter().all(|row| test(row));
        let resumes = |pair: &[Cell<'_>]| pair[0].is_blank() && !pair[1].is_blank();
        let indent = |row: &Record<'_>| row.cells.iter().take_while(|it| it.is_blank()).count();
        let margin = table.rows.iter().map(indent).min().unwrap_or(0);
        let has_hole = |row: &Record<'_>| row.cells[margin..].windows(2).any(resumes);
        // Tabs may only line up what was typed.
        let is_typed = table.chunk.syntax == Syntax::Delimited(b'\t') && !table.is_even();
        let counts = |from| (from..).zip(&rows).all(|(n, row)| row[0] == f64::from(n));
        let is_result = |number| (-1.0..=2.0).contains(&number);
        let is_padded = |row: &Vec<f64>| row.ends_with(&[-1.0]) || row.ends_with(&[0.0; 2]);
        // A first row 0, 1, 2… is pandas' header, unless it and the rest look like games.
        let (names, illegal) = (&table.columns.names, self.survey.read.len() - self.legal);
        let is_numbered = names.ends_with(&[(names.len() - 1).to_string()]);
        let is_short = |row: &Record<'_>| row.text(names.len() - 1).is_empty();
        let is_headed = names.starts_with(&[String::new(), "0".into()])
            || (is_numbered && illegal == 1 && self.survey.positions[0].is_none())
            || (is_numbered && table.rows.iter().any(is_short));
        Some(match illegal {
            _ if is_headed => "stand under a header of numbers",
            _ if !is_typed && table.rows.iter().any(has_hole) => "go on after empty cells",
            _ if rows.len() < 3.max(table.rows.len() / 2) => return None,
            0 if table.chunk.syntax == Syntax::Spaced => return None,
            _ if counts(0) || counts(1) => "are numbered",
            1.. if all(&|row| row[0] + 1.0 == row.len() as f64) => "start with their length",
            0 | 1 => return None,
            _ if all(&|row| row.iter().all(|it| [0.0, 1.0].contains(it))) => "may be planes",
            _ if all(&|row| row.len() == rows[0].len()) && rows.iter().any(is_padded) => {
                "may be padded"
            }
            _ if all(&|row| is_result(row[row.len() - 1])) => "may end with a result",
            _ if all(&|row| row[0] == rows[0][0]) || all(&|row| row[0] > 0.0) => return None,
            _ if all(&|row| is_result(row[0])) => "may start with a result",
            _ => return None,
        })
    }

    pub(super) fn is_mostly_legal(&self) -> bool {
        4 * self.legal >= 3 * self.survey.read.len()
    }

    /// Whether the column may just as well hold counts, scores or the next move. Each of those
    /// reads as a very short game.
    pub(super) fn may_be_other(&self) -> bool {
        let Self {
            sheet,
            hint,
            survey,
            read,
            ..
        } = self;
        let is_one_of_many = sheet.is_table() && self.place.columns().len() == 1;
        if !is_one_of_many || self.reads_boards() || read.is_empty() {
            return false;
        }
        let plies = || survey.positions.iter().flatten().map(|it| it.ply());
        let (shortest, longest) = (plies().min(), plies().max().unwrap_or(usize::MAX));
        let is_short = longest < 4 || (longest < 7 && shortest == Some(longest));
        let numbers = |text: &str| runs(text, char::is_ascii_digit).len();
        let lone: Option<Vec<f64>> = read.iter().map(|text| text.parse().ok()).collect();
        let cells = sheet.parser.game().cells() as f64;
        match lone {
            // No count of moves is greater than the number of cells.
            Some(lone) if *hint >= Hint::Moves => lone.iter().all(|&number| number <= cells),
            Some(_) if *hint != Hint::Some && sheet.has_header => true,
            Some(_) => is_short || 10 * self.legal < 9 * read.len(),
            None if longest == 1 => true,
            None if *hint == Hint::Moves => false,
            None if self.is_numeric() && read.iter().all(|text| numbers(text) <= 2) => true,
            None => self.legal == 0 && *hint < Hint::Moves && read.iter().all(|it| it.len() <= 3),
        }
    }

    pub(super) fn holds(&self) -> bool {
        let (rows, is_unnamed) = (self.survey.read.len(), self.hint <= Hint::None);
        let reads_well = match is_unnamed && self.sheet.is_table() && self.is_numeric() {
            true => self.is_mostly_legal(),
            false => 4 * self.read.len() >= rows,
        };
        // Lines that all pass for titles and a header are not a table of no records.
        let is_lost = rows == 0 && is_unnamed && self.sheet.has_header;
        reads_well && !is_lost && !self.may_be_other()
    }

    /// Whether some record is a legal position in both places, but not the same one.
    pub(super) fn differs_from(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|claim| claim.survey.positions.iter().rev());
        ours.zip(theirs)
            .any(|pair| matches!(pair, (Some(one), Some(other)) if one != other))
    }

    /// The value of `--column` that chooses it.
    pub(super) fn choice(&self) -> String {
        self.place.describe(&self.sheet.columns.names)
    }
}

/// Every place in a sheet that its names or its content suggest.
pub(super) fn suggested<'a>(sheet: &'a Sheet<'a>) -> Vec<Claim<'a>> {
    let (parser, mut claims) = (sheet.parser, Vec::new());
    let mut columns: Vec<_> = sheet
        .columns
        .names
        .iter()
        .map(|it| &**it)
        .enumerate()
        .collect();
    for place in names::places(&columns, parser) {
        columns.retain(|column| !place.columns().contains(&column.0));
        let hint = if matches!(place, Place::Moves(..)) {
            Hint::Moves
        } else {
            Hint::Cells
        };
        claims.push(Claim::new(sheet, place, hint));
    }
    let mut cell_like = Vec::new();
    for (column, name) in columns {
        let cells = sheet.tried().filter(|it| parser.is_cell(&it.text(column)));
        let (holds_cells, hint) = (2 * cells.count() > sheet.tried().count(), Hint::of(name));
        cell_like.extend(holds_cells.then_some(column));
        if !sheet.is_table() || hint > Hint::None || (hint == Hint::None && !holds_cells) {
            claims.push(Claim::new(
                sheet,
                Place::column(column),
                hint.max(Hint::None),
            ));
        }
    }
    for run in cell_like.chunk_by(|a, b| a + 1 == *b) {
        let size = match run.len().isqrt().pow(2) {
            square @ 9.. if parser.takes_any_shape() => square,
            _ => parser.game().cells(),
        };
        if size > 1 && run.len() <= size + MAX_SURPLUS {
            let places = run
                .windows(size)
                .map(|cells| Place::Cells(cells.to_vec(), None));
            claims.extend(places.map(|place| Claim::new(sheet, place, Hint::None)));
        }
    }
    claims
}
