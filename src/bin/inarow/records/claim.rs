//! The places that may hold the positions, and whether their content bears that out.

use std::borrow::Cow;

use inarow::Survey;

use super::names::{self, Hint, runs};
use super::place::Place;
use super::sheet::Sheet;
use super::surplus;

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
    pub(super) fn holds_more(&self, table: &Sheet<'_>) -> Option<&'static str> {
        let is_line = !self.sheet.is_table() && self.is_numeric() && !self.reads_boards();
        (is_line && table.is_table()).then(|| surplus::sign(table, &self.survey.positions))?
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
