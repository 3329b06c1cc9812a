//! Works out a file's layout: its syntax, its header, the place of the position and its notation.
//!
//! The file is split in each way that its [`Kind`] allows, and the place in it that reads best as
//! positions decides among them.

use inarow::{Parser, Reader, Survey, Written};

use super::DataError;
use super::head::Head;
use super::kind::{self, Kind};
use super::layout::{Column, Columns, Layout, POSITION};
use super::place::{Hint, Place};
use super::sheet::{Sheet, TOP_ROWS, Trial};
use super::syntax::Syntax;
use crate::show::words::excerpt;

/// The notation is settled from this many records.
pub(super) const SAMPLE: usize = 1000;

/// `column` is the value of `--column`.
pub(super) fn layout(
    head: &mut Head,
    options: &Parser,
    column: Option<&str>,
) -> Result<Layout, DataError> {
    let Kind {
        start,
        syntaxes,
        declared,
    } = Kind::of(head, options)?;
    let mut splits = Vec::new();
    for syntax in syntaxes {
        splits.push((syntax, head.cuts(syntax, start, TOP_ROWS + SAMPLE)?));
    }
    let sniffer = Sniffer {
        head,
        options,
        start,
    };
    let sheet = |(syntax, cuts)| Sheet::new(head.text(), syntax, cuts, declared.clone());
    let mut sheets: Vec<_> = splits.into_iter().map(sheet).collect();
    if sheets.len() > 1 {
        sheets.retain(|sheet| sheet.width > 1 || sheet.syntax == Syntax::Lines);
    }
    let choice = sniffer.choose(&sheets, column);
    let has_positions = choice.as_ref().is_ok_and(|choice| choice.has_positions);
    let choice = match head.whole() {
        // A board on several lines, as `winner --file` reads it.
        Some(file) if !has_positions && column.is_none() && kind::is_board(file, options) => {
            let cuts = Syntax::Whole
                .cut(file, true)
                .into_iter()
                .flatten()
                .collect();
            let sniffer = Sniffer {
                start: 0,
                ..sniffer
            };
            sniffer.choose(&[Sheet::new(file, Syntax::Whole, cuts, None)], None)
        }
        _ => choice,
    };
    Ok(choice?.layout)
}

struct Choice {
    layout: Layout,
    /// Whether any record that was tried is a legal position.
    has_positions: bool,
}

/// One place in one way of splitting the file.
struct Candidate<'s, 'a> {
    sheet: &'s Sheet<'a>,
    trial: Trial,
    /// Whether a convention or the header says that this is the place.
    is_named: bool,
}

impl Candidate<'_, '_> {
    fn legal(&self) -> usize {
        self.trial.positions.iter().flatten().count()
    }

    /// What sort of evidence there is for it, the weightiest first: whether it reads at all well,
    /// its name, and whether it is more than a column of numbers.
    fn standing(&self) -> (bool, bool, Hint, bool) {
        let Trial {
            positions,
            read,
            hint,
            is_numeric,
            ..
        } = &self.trial;
        let is_line = self.sheet.width == 1;
        // A score or a best move reads as a game of one move.
        let is_trivial = !is_line
            && matches!(self.trial.place, Place::Column(_))
            && self.legal() > 0
            && positions
                .iter()
                .flatten()
                .all(|position| position.ply() <= 1)
            && (*hint == Hint::None || *is_numeric);
        let reads_well = match is_numeric {
            _ if self.is_named => true,
            true if *hint == Hint::None => 4 * self.legal() >= 3 * positions.len().max(1),
            true => 2 * self.legal() >= positions.len(),
            false => 4 * read >= positions.len(),
        };
        let hint = if *read > 0 || positions.is_empty() {
            *hint
        } else {
            Hint::None
        };
        (reads_well && !is_trivial, self.is_named, hint, !is_numeric)
    }

    /// Orders candidates. A reading that accounts for the whole line is worth more than one of a
    /// part, and most if it keeps the line's columns.
    fn merit(&self) -> impl Ord {
        let weight = match (self.sheet.syntax, &self.trial.place) {
            (Syntax::Delimited(_), Place::Cells(..)) => 5,
            (Syntax::Lines, _) => 4,
            _ => 3,
        };
        let (
            standing,
            Trial {
                read, hint, header, ..
            },
        ) = (self.standing(), &self.trial);
        let is_spaced = self.sheet.syntax == Syntax::Spaced;
        // Where nothing reads well, the error should be about the column that the user meant.
        let meant = if standing.0 {
            (Hint::None, false)
        } else {
            (*hint, self.sheet.width == 1)
        };
        (
            standing.0,
            meant,
            standing,
            weight * self.legal(),
            weight * read,
            header.is_some(),
            !is_spaced,
        )
    }

    /// Whether `other` is as good a place in the same columns, with other positions.
    fn is_rivalled_by(&self, other: &Self) -> bool {
        let mut pairs = self
            .trial
            .positions
            .iter()
            .rev()
            .zip(other.trial.positions.iter().rev());
        self.sheet.syntax == other.sheet.syntax
            && self.standing().0
            && self.standing() == other.standing()
            && 10 * other.legal() >= 9 * self.legal()
            && pairs.any(|(ours, theirs)| ours.is_some() && theirs.is_some() && ours != theirs)
    }

    /// The value of `--column` that chooses it.
    fn choice(&self) -> String {
        let names = self.sheet.names(self.trial.header);
        self.trial.place.describe(|column| match names.get(column) {
            Some(name) if !name.is_empty() => excerpt(name),
            _ => (column + 1).to_string(),
        })
    }
}

#[derive(Clone, Copy)]
struct Sniffer<'a> {
    head: &'a Head,
    options: &'a Parser,
    /// Where the rows start.
    start: usize,
}

impl Sniffer<'_> {
    fn choose(&self, sheets: &[Sheet<'_>], column: Option<&str>) -> Result<Choice, DataError> {
        let candidates = |sheet| match column {
            Some(choice) => self.chosen(sheet, choice).into_iter().collect(),
            None => self.candidates(sheet),
        };
        let candidates: Vec<_> = sheets.iter().flat_map(candidates).collect();
        let Some(best) = candidates
            .iter()
            .rev()
            .max_by_key(|candidate| candidate.merit())
        else {
            return Err(no_column(sheets, column));
        };
        if let Some(rival) = candidates.iter().find(|other| best.is_rivalled_by(other)) {
            return Err(DataError::Refused(format!(
                "the position could be in two places: choose with --column '{}' or --column '{}'",
                best.choice(),
                rival.choice()
            )));
        }
        let is_table = sheets
            .iter()
            .any(|sheet| !matches!(sheet.syntax, Syntax::Lines | Syntax::Spaced));
        let is_doubtful = column.is_none() && is_table && !best.standing().0;
        if is_doubtful && best.sheet.width > 1 && best.trial.hint == Hint::None {
            return Err(no_column(sheets, None));
        }
        let layout = self.settle(best).map_err(|error| match error {
            DataError::Refused(cause) if is_doubtful => DataError::Refused(format!(
                "{cause}\n  tip: --column says where the position is"
            )),
            error => error,
        })?;
        Ok(Choice {
            layout,
            has_positions: best.legal() > 0,
        })
    }

    fn candidates<'s, 'a>(&self, sheet: &'s Sheet<'a>) -> Vec<Candidate<'s, 'a>> {
        let candidate = |place, header, is_named| Candidate {
            sheet,
            trial: sheet.trial(place, header, self.options),
            is_named,
        };
        if sheet.width <= 1 {
            return vec![candidate(Place::Column(0), None, false)];
        }
        if has_scores(sheet) {
            return vec![candidate(Place::Column(0), None, true)];
        }
        let named = sheet
            .possible_headers()
            .into_iter()
            .find_map(|(header, names)| {
                let names = names.iter().map(|name| &**name).enumerate();
                let place = Place::of_named_cells(names, self.options.game())?;
                // A game that fills the board names each cell too.
                Some(candidate(place, header, true))
                    .filter(|named| named.trial.read > 0 || named.trial.positions.is_empty())
            });
        if let Some(named) = named {
            return vec![named];
        }
        let places = sheet.places(self.options).into_iter();
        let mut found: Vec<_> = places.map(|place| candidate(place, None, false)).collect();
        for candidate in &mut found {
            candidate.is_named = are_numbered(&candidate.trial, sheet);
        }
        found
    }

    /// The place that `--column` gives, by a header's names or else by numbers.
    fn chosen<'s, 'a>(&self, sheet: &'s Sheet<'a>, choice: &str) -> Option<Candidate<'s, 'a>> {
        let place = |names: &[_]| Place::chosen(choice, names, self.options.game());
        let by_number = place(&vec!["".into(); sheet.width]).filter(|_| sheet.declared.is_none());
        let (header, place) = match by_number.filter(|_| !choice.trim().is_empty()) {
            Some(numbered) => {
                let header = sheet.trial(numbered.clone(), None, self.options).header;
                (header, place(&sheet.names(header)).unwrap_or(numbered))
            }
            None => (sheet.possible_headers().into_iter())
                .find_map(|(header, names)| Some((header, place(&names)?)))?,
        };
        Some(Candidate {
            sheet,
            trial: sheet.trial(place, header, self.options),
            is_named: false,
        })
    }

    /// Settles the notation of the chosen place.
    fn settle(
        &self,
        Candidate { sheet, trial, .. }: &Candidate<'_, '_>,
    ) -> Result<Layout, DataError> {
        let columns = columns(sheet, trial);
        let rows = trial.start..sheet.rows.len().min(trial.start + SAMPLE);
        let header = trial.header.map(|_| &columns);
        let sample = sheet.sample(&trial.place, rows.clone(), header);
        let reader = if sample.is_empty() {
            Reader::of_boards(self.options)
        } else {
            Survey::new(&sample, self.options)
                .reader
                .map_err(|(index, error)| {
                    let row = &sheet.rows[trial.start + index];
                    let line = self.head.line_at(row.cut.record.start);
                    match &row.record.flaw {
                        Some(flaw) => DataError::at(line, flaw),
                        None => DataError::at(
                            line,
                            format_args!("{:#}", crate::input::with_flags(error)),
                        ),
                    }
                })?
        };
        // Where empty cells are written as nothing or as spaces, so is the empty board.
        let cells = reader.game().cells();
        let has_gaps = |(written, _): &(Written<'_>, _)| match written {
            Written::Cells(all, _) => all.len() == sheet.width && all.iter().any(|c| c.is_empty()),
            Written::Text(text) => sheet.width == 1 && text.len() == cells && text.contains("  "),
        };
        let separators = usize::from(matches!(trial.place, Place::Cells(..)));
        Ok(Layout {
            syntax: sheet.syntax,
            start: trial
                .start
                .checked_sub(1)
                .map_or(self.start, |above| sheet.rows[above].cut.next),
            empty_board: sample.iter().any(has_gaps).then_some(cells - separators),
            place: trial.place.clone(),
            columns,
            reader,
        })
    }
}

/// Whether the lines are a run of digits, a space and an integer: a position and its score.
fn has_scores(sheet: &Sheet<'_>) -> bool {
    let scored = sheet.rows.iter().filter_map(|row| match &row.texts()[..] {
        [moves, score] if moves.bytes().all(|byte| byte.is_ascii_digit()) => {
            score.parse::<i64>().ok().map(|_| moves.len())
        }
        _ => None,
    });
    let lengths: Vec<_> = scored.collect();
    // Among move lists of many lengths, `4 5` is one more.
    let are_runs = lengths.iter().any(|&length| length > 3);
    sheet.syntax == Syntax::Spaced
        && (lengths.len() == sheet.rows.len()
            || (are_runs && 2 * lengths.len() >= sheet.rows.len()))
}

/// Whether the place is columns such as `V1`…`V9`, with no more of that name on either side.
fn are_numbered(trial: &Trial, sheet: &Sheet<'_>) -> bool {
    let names = sheet.names(trial.header);
    let stem = |column: usize| {
        let name = names.get(column)?;
        Some(name.trim_end_matches(|c: char| c.is_ascii_digit())).filter(|stem| stem != name)
    };
    match *trial.place.columns() {
        [first, .., last] if trial.read > 0 && stem(first).is_some() => (first.saturating_sub(1)
            ..=last + 1)
            .all(|column| (stem(column) == stem(first)) == (first..=last).contains(&column)),
        _ => false,
    }
}

fn columns(sheet: &Sheet<'_>, trial: &Trial) -> Columns {
    let unnamed = |column: usize| match &trial.place {
        Place::Column(place) if *place == column => Column::named(POSITION),
        _ if has_scores(sheet) => Column {
            is_numeric: true,
            ..Column::named("score")
        },
        _ => Column::named(format!("column{}", column + 1)),
    };
    match (&sheet.declared, trial.header) {
        (Some(declared), _) if sheet.width > 0 => declared.clone(),
        (None, Some(header)) => {
            let names = sheet.rows[header].record.cells.iter();
            names.map(|name| Column::named(&name.text)).collect()
        }
        _ => (0..sheet.width.max(1)).map(unnamed).collect(),
    }
}

/// Says that no column is the position, or none is `choice`, and lists those that there are.
fn no_column(sheets: &[Sheet<'_>], choice: Option<&str>) -> DataError {
    const SHOWN: usize = 12;
    let mut headers = sheets[0]
        .possible_headers()
        .into_iter()
        .map(|header| header.1);
    let names = headers
        .find(|names| names.len() == sheets[0].width)
        .unwrap_or_default();
    let mut shown: Vec<_> = names.iter().take(SHOWN).map(|name| excerpt(name)).collect();
    shown.extend((names.len() > SHOWN).then(|| "…".to_owned()));
    let shown = shown.join(", ");
    match choice {
        Some(choice) => DataError::NoSuchColumn(format!(
            "there is no column '{}': the file begins with {shown}",
            excerpt(choice)
        )),
        None => DataError::Refused(format!(
            "no column holds positions of this game: name one with --column, or check --game and \
             --marks; the file begins with {shown}"
        )),
    }
}
