//! Finds the position in a file: where `--column` says, else where the header says, else in content
//! that can be nothing else. Where two places have the same claim, or none has any, it refuses.

use inarow::{Parser, Survey, Written};

use super::container::Container;
use super::layout::{Column, Layout, POSITION};
use super::names::{self, Hint};
use super::place::Place;
use super::sheet::Sheet;
use super::stream::Stream;
use super::syntax::Syntax;
use super::{DataError, SAMPLE, TOP_ROWS};
use crate::show::words::{excerpt, with_flags};

/// The most columns beside a board's that may also look like cells.
const MAX_SURPLUS: usize = 8;

/// `column` is the value of `--column`. With the layout come the offset of the first record, and
/// whether there is one.
pub(super) fn layout(
    stream: &mut Stream,
    extension: &str,
    parser: &Parser,
    column: Option<&str>,
) -> Result<(Layout, usize, bool), DataError> {
    let mut container = Container::of(stream, extension, parser)?;
    if container.syntaxes.contains(&Syntax::Lines)
        && column.is_none()
        && is_one_board(stream, parser)
    {
        container = Container::only(0, Syntax::Whole);
    }
    let Container {
        start,
        syntaxes,
        declared,
    } = container;
    let cuts = |syntax| {
        Ok((
            syntax,
            start,
            stream.peek(syntax, start, TOP_ROWS + SAMPLE)?,
        ))
    };
    let cuts: Vec<_> = syntaxes
        .into_iter()
        .map(cuts)
        .collect::<Result<_, DataError>>()?;
    let is_csv = ["csv", "tsv"].contains(&extension);
    let mut sheets: Vec<_> = cuts
        .into_iter()
        .map(|cuts| Sheet::new(stream, cuts, declared.clone(), is_csv, parser))
        .collect();
    if let Some(row) = sheets[0].rows.first().filter(|row| {
        row.record
            .flaw
            .as_ref()
            .is_some_and(|flaw| flaw.contains("too many columns"))
    }) {
        return Err(DataError::at(
            stream.line_at(row.span.start),
            row.record.flaw.as_deref().unwrap_or_default(),
        ));
    }
    let is_quoted = |sheet: &Sheet<'_>| {
        sheet
            .rows
            .iter()
            .any(|row| row.record.cells[0].is_quoted && row.record.flaw.is_none())
    };
    sheets.retain(|sheet| match sheet.syntax {
        Syntax::Delimited(b',') if is_quoted(sheet) => true,
        Syntax::Delimited(_) | Syntax::Spaced => sheet.names.len() > 1,
        _ => true,
    });
    // A one-column CSV is a CSV.
    if sheets[0].syntax == Syntax::Delimited(b',')
        && sheets[0].names.len() == 1
        && (is_csv || sheets[0].has_header())
    {
        sheets.truncate(1);
    }
    // Under a header of words, a row of numbers is not one list of moves.
    let is_word = |name: &&String| name.chars().filter(|c| c.is_alphabetic()).count() > 1;
    if sheets.iter().any(|sheet| {
        sheet.syntax != Syntax::Spaced
            && sheet.names.len() > 1
            && sheet.names.iter().any(|name| is_word(&name))
    }) {
        sheets.retain(|sheet| sheet.syntax != Syntax::Lines || sheet.has_header());
    }
    let claim = match column {
        Some(choice) => chosen(&sheets, choice)?,
        None => unasked(&sheets)?,
    };
    Ok((
        claim.settle(stream)?,
        claim.sheet.start,
        !claim.sheet.rows.is_empty(),
    ))
}

/// Whether the file is a board on several lines, as `winner --file` reads it.
fn is_one_board(stream: &Stream, parser: &Parser) -> bool {
    let Some(file) = stream.whole().map(|file| stream.charset().text(file)) else {
        return false;
    };
    let lines = file
        .split(['\n', '\r'])
        .filter(|line| !line.trim().is_empty());
    let lines: Vec<_> = lines
        .take(SAMPLE)
        .map(|line| (Written::Text(line.into()), None))
        .collect();
    let whole = parser.survey(&[(Written::Text(file.clone()), None)]);
    let Some(reader) = whole
        .reader
        .ok()
        .filter(|reader| reader.reads_boards() && lines.len() > 1)
    else {
        return false;
    };
    let legal = parser.survey(&lines).positions.iter().flatten().count();
    let is_likelier = whole.positions[0].is_some() || (whole.read[0] && 2 * legal < lines.len());
    legal == 0 || (legal < lines.len() && is_likelier && reader.game() == parser.game())
}

/// One place in one way of splitting the file.
struct Claim<'s, 'a> {
    sheet: &'s Sheet<'a>,
    place: Place,
    hint: Hint,
    survey: Survey,
}

impl<'s, 'a> Claim<'s, 'a> {
    fn new(sheet: &'s Sheet<'a>, place: Place, hint: Hint) -> Self {
        let sample: Vec<_> = sheet
            .tried()
            .map(|row| sheet.written(row, &place))
            .collect();
        Self {
            survey: sheet.parser.survey(&sample),
            sheet,
            place,
            hint,
        }
    }

    fn legal(&self) -> usize {
        self.survey.positions.iter().flatten().count()
    }

    /// The records that are positions, legal or not.
    fn read(&self) -> usize {
        self.survey.read.iter().filter(|&&is_read| is_read).count()
    }

    /// The text of each record that is a position.
    fn texts(&self) -> Vec<String> {
        let rows = self
            .sheet
            .tried()
            .zip(&self.survey.read)
            .filter(|row| *row.1);
        rows.map(|(row, _)| self.sheet.cell(row, self.place.columns()[0]).into_owned())
            .collect()
    }

    fn is_numeric(&self) -> bool {
        self.texts().iter().all(|text| {
            !text.contains(char::is_alphabetic) && text.contains(|c: char| c.is_ascii_digit())
        })
    }

    fn holds_json(&self) -> bool {
        self.sheet.tried().any(|row| {
            self.sheet
                .cell(row, self.place.columns()[0])
                .starts_with('{')
        })
    }

    /// Whether the column may just as well hold counts, scores or the next move. Each of those
    /// reads as a very short game.
    fn may_be_other(&self) -> bool {
        let is_board = self
            .survey
            .reader
            .as_ref()
            .is_ok_and(|reader| reader.reads_boards());
        if is_board
            || self.read() == 0
            || self.sheet.names.len() == 1
            || !matches!(self.place, Place::Column(..))
        {
            return false;
        }
        let (texts, game) = (self.texts(), self.sheet.parser.game());
        let plies = || {
            self.survey
                .positions
                .iter()
                .flatten()
                .map(|position| position.ply())
        };
        let longest = plies().max().unwrap_or(usize::MAX);
        let numbers = |text: &String| {
            text.split(|c: char| !c.is_ascii_digit())
                .filter(|part| !part.is_empty())
                .count()
        };
        match texts
            .iter()
            .map(|text| text.parse().ok())
            .collect::<Option<Vec<f64>>>()
        {
            // No count of moves is greater than the number of cells.
            Some(lone) if self.hint >= Hint::Moves => {
                lone.iter().all(|&number| number <= game.cells() as f64)
            }
            Some(_) if self.hint == Hint::Some || !self.sheet.has_header() => {
                10 * self.legal() < 9 * texts.len()
                    || longest
                        < if plies().all(|ply| ply == longest) {
                            7
                        } else {
                            4
                        }
            }
            Some(_) => true,
            None => {
                longest == 1
                    || (self.legal() == 0
                        && self.hint < Hint::Moves
                        && texts.iter().all(|text| text.len() <= 3))
                    || (self.hint != Hint::Moves
                        && self.is_numeric()
                        && texts.iter().all(|text| numbers(text) <= 2))
            }
        }
    }

    /// Whether the content bears the claim out.
    fn holds(&self) -> bool {
        let rows = self.survey.read.len();
        let is_unnamed = self.hint <= Hint::None && self.sheet.names.len() > 1;
        let reads_well = if is_unnamed && self.is_numeric() {
            4 * self.legal() >= 3 * rows
        } else {
            4 * self.read() >= rows
        };
        // Lines that all pass for titles and a header are not a table of no records.
        let is_lost = rows == 0 && self.hint <= Hint::None && self.sheet.has_header();
        reads_well && !is_lost && !self.may_be_other()
    }

    /// Among claims with the same hint, a reading of the whole line is worth more than one of a
    /// part, and most if it keeps the line's columns.
    fn strength(&self) -> (Hint, usize, usize) {
        let weight = match (self.sheet.syntax, &self.place) {
            (Syntax::Delimited(_), Place::Cells(..)) => 5,
            _ if self.sheet.names.len() == 1 => 4,
            _ if self.sheet.has_header()
                && self
                    .survey
                    .reader
                    .as_ref()
                    .is_ok_and(|reader| reader.reads_boards()) =>
            {
                5
            }
            _ => 3,
        };
        (self.hint, weight * self.legal(), weight * self.read())
    }

    /// Whether `other` has as good a claim, and other positions.
    fn is_rivalled_by(&self, other: &Self) -> bool {
        let mut pairs = self
            .survey
            .positions
            .iter()
            .rev()
            .zip(other.survey.positions.iter().rev());
        let is_part_of_line = self.sheet.syntax == Syntax::Lines
            && other.sheet.syntax != Syntax::Spaced
            && self.is_numeric();
        (self.sheet.syntax == other.sheet.syntax || is_part_of_line)
            && self.hint == other.hint
            && 10 * other.legal() >= 9 * self.legal()
            && pairs.any(|(ours, theirs)| ours.is_some() && theirs.is_some() && ours != theirs)
    }

    /// The value of `--column` that chooses it.
    fn choice(&self) -> String {
        let name = |column: usize| match &self.sheet.names[column] {
            name if name.is_empty() => (column + 1).to_string(),
            name => excerpt(name),
        };
        self.place.describe(name)
    }

    /// Settles the notation.
    fn settle(&self, stream: &Stream) -> Result<Layout, DataError> {
        let Self { sheet, place, .. } = self;
        let sample: Vec<_> = sheet
            .rows
            .iter()
            .take(SAMPLE)
            .map(|row| sheet.written(row, place))
            .collect();
        let reader = sheet
            .parser
            .survey(&sample)
            .reader
            .map_err(|(index, error)| {
                let (row, is_lost) = (
                    &sheet.rows[index],
                    self.read() == 0 && self.hint <= Hint::None && sheet.syntax == Syntax::Lines,
                );
                let cause = row
                    .record
                    .flaw
                    .as_ref()
                    .map_or_else(|| format!("{:#}", with_flags(error)), ToString::to_string);
                let tip = if is_lost {
                    "\n  tip: in a table, --column says where the position is"
                } else {
                    ""
                };
                DataError::at(stream.line_at(row.span.start), cause + tip)
            });
        // Where empty cells are written as nothing or as spaces, so is the empty board.
        let cells = reader.as_ref().map_or(0, |reader| reader.game().cells());
        let has_gaps = sample.iter().any(|(written, _)| match written {
            Written::Cells(all, _) => {
                all.iter().any(|cell| cell.trim().is_empty())
                    && all.iter().any(|cell| !cell.trim().is_empty())
            }
            Written::Text(text) => {
                sheet.names.len() == 1 && text.len() == cells && text.contains("  ")
            }
            _ => false,
        });
        let unnamed = |column: usize| match place {
            Place::Column(own, _) if *own == column => Column::named(POSITION),
            _ if has_scores(sheet) => Column {
                is_numeric: true,
                ..Column::named("score")
            },
            _ => Column::named(format!("column{}", column + 1)),
        };
        Ok(Layout {
            syntax: sheet.syntax,
            columns: if sheet.has_header() {
                sheet.columns.clone()
            } else {
                (0..sheet.names.len()).map(unnamed).collect()
            },
            place: place.clone(),
            parser: sheet.parser.clone(),
            readers: match sheet.syntax {
                syntax if syntax.is_game_record() => None,
                _ => reader.map(|reader| Some([reader.with_other_first(), reader]))?,
            },
            has_gaps,
        })
    }
}

/// The strongest claim, unless it has a rival.
fn strongest<'s, 'a>(mut claims: Vec<Claim<'s, 'a>>) -> Result<Option<Claim<'s, 'a>>, DataError> {
    claims.sort_by_key(|claim| std::cmp::Reverse(claim.strength()));
    let mut claims = claims.into_iter();
    let Some(best) = claims.next() else {
        return Ok(None);
    };
    Err(DataError::Refused(
        match claims.find(|other| best.is_rivalled_by(other)) {
            None => return Ok(Some(best)),
            Some(rival) if best.sheet.syntax != rival.sheet.syntax => format!(
                "the position could be the whole line or a part: choose with --column '1..{}' or --column '{}'",
                rival.sheet.names.len(),
                rival.choice()
            ),
            Some(rival) if rival.choice() == best.choice() => {
                "the columns could be cells or moves: choose with --notation".to_owned()
            }
            Some(rival) => format!(
                "the position could be in two places: choose with --column '{}' or --column '{}'",
                best.choice(),
                rival.choice()
            ),
        },
    ))
}

fn chosen<'s, 'a>(sheets: &'s [Sheet<'a>], choice: &str) -> Result<Claim<'s, 'a>, DataError> {
    let claims = |sheet: &'s Sheet<'a>| {
        let places = Place::chosen(choice, &sheet.names, sheet.parser).unwrap_or_default();
        // A column is not the whole line, unless there is only one.
        let hint = if sheet.syntax == Syntax::Lines && sheets.len() > 1 {
            Hint::None
        } else {
            Hint::Some
        };
        let claims = places
            .into_iter()
            .map(move |place| Claim::new(sheet, place, hint));
        claims.map(|claim| Claim {
            hint: if claim.read() == 0 {
                Hint::Against
            } else {
                claim.hint
            },
            ..claim
        })
    };
    strongest(sheets.iter().flat_map(claims).collect())?.ok_or_else(|| {
        DataError::NoSuchColumn(format!(
            "there is no column '{}': {}",
            excerpt(choice),
            columns_of(&sheets[0])
        ))
    })
}

fn unasked<'s, 'a>(sheets: &'s [Sheet<'a>]) -> Result<Claim<'s, 'a>, DataError> {
    if let Some(sheet) = sheets.iter().find(|sheet| has_scores(sheet)) {
        let is_pair = |row| sheet.cell(row, 0).len() == 1 && !sheet.cell(row, 1).starts_with('-');
        if sheet.rows.iter().all(is_pair) {
            let doubt = "each line could be two moves, or a move and a score: choose with --column 1..2 or --column 1";
            return Err(DataError::Refused(doubt.to_owned()));
        }
        return Ok(Claim::new(sheet, Place::column(0), Hint::Moves));
    }
    let (sound, others): (Vec<_>, Vec<_>) = sheets.iter().flat_map(claims).partition(Claim::holds);
    if let Some(claim) = strongest(sound)? {
        return Ok(claim);
    }
    // Nothing reads. What the header names, or else the whole line, gives the truest complaint.
    let (doubtful, others): (Vec<_>, Vec<_>) = others.into_iter().partition(Claim::may_be_other);
    let doubtful = doubtful.into_iter().max_by_key(Claim::strength);
    let floor = doubtful
        .as_ref()
        .map_or(Hint::None, |claim| claim.hint.max(Hint::None));
    let is_table = |sheet: &Sheet<'_>| {
        sheet.names.len() > 1
            && (sheet.has_header() || doubtful.is_some())
            && sheet.syntax != Syntax::Spaced
    };
    let is_lines = !sheets.iter().any(is_table);
    let meant = others.into_iter().filter(|claim| {
        (claim.hint > floor && claim.hint > Hint::Some)
            || (claim.hint == Hint::Some && floor == Hint::None && !claim.holds_json())
            || (is_lines && claim.sheet.names.len() == 1)
    });
    meant.rev().max_by_key(Claim::strength).ok_or_else(|| {
        let why = match &doubtful {
            Some(claim) => format!(
                "column '{}' holds lone numbers or single moves, which may not be games",
                claim.choice()
            ),
            None => "check --game and --marks".to_owned(),
        };
        DataError::Refused(format!(
            "no column surely holds positions of this game ({why}): name one with --column; {}",
            columns_of(doubtful.as_ref().map_or(&sheets[0], |claim| claim.sheet))
        ))
    })
}

/// Every place in a sheet that its names or its content suggest.
fn claims<'s, 'a>(sheet: &'s Sheet<'a>) -> Vec<Claim<'s, 'a>> {
    let (parser, named): (_, Vec<_>) = (
        sheet.parser,
        sheet.names.iter().map(|name| &**name).enumerate().collect(),
    );
    let mut places: Vec<_> = names::places(&named, parser)
        .into_iter()
        .map(|place| match place {
            Place::Moves(_) => (place, Hint::Moves),
            _ => (place, Hint::Cells),
        })
        .collect();
    let is_taken = |column: &usize| {
        places
            .iter()
            .any(|place| place.0.columns().contains(column))
    };
    let holds_cells = |&column: &usize| {
        2 * sheet
            .tried()
            .filter(|row| parser.is_cell(&sheet.cell(row, column)))
            .count()
            > sheet.tried().count()
    };
    let (cell_like, others): (Vec<_>, Vec<_>) = (0..named.len())
        .filter(|column| !is_taken(column))
        .partition(holds_cells);
    let hint = |column: usize| Hint::of(named[column].1);
    let is_alone = named.len() == 1;
    let columns = others.into_iter().chain(
        cell_like
            .iter()
            .copied()
            .filter(|&column| is_alone || hint(column) > Hint::None),
    );
    places.extend(
        columns
            .filter(|&column| is_alone || hint(column) > Hint::Against)
            .map(|column| (Place::column(column), hint(column).max(Hint::None))),
    );
    for run in cell_like.chunk_by(|a, b| a + 1 == *b) {
        let square = run.len().isqrt().pow(2);
        let size = if parser.takes_any_shape() && square >= 9 {
            square
        } else {
            parser.game().cells()
        };
        if size > 1 && run.len() <= size + MAX_SURPLUS {
            places.extend(
                run.windows(size)
                    .map(|cells| (Place::Cells(cells.to_vec(), None), Hint::None)),
            );
        }
    }
    places
        .into_iter()
        .map(|(place, hint)| Claim::new(sheet, place, hint))
        .collect()
}

/// Whether the lines are a run of digits, a space and an integer: a position and its score.
fn has_scores(sheet: &Sheet<'_>) -> bool {
    let is_scored = |row: &&super::sheet::Row<'_>| {
        row.record.cells.len() == 2
            && sheet.cell(row, 0).bytes().all(|byte| byte.is_ascii_digit())
            && sheet.cell(row, 1).parse::<i64>().is_ok()
    };
    let scored: Vec<_> = sheet.rows.iter().filter(is_scored).collect();
    // Among move lists of many lengths, `4 5` is one more.
    let are_runs = scored.iter().any(|row| sheet.cell(row, 0).len() > 3);
    sheet.syntax == Syntax::Spaced
        && !sheet.has_header()
        && !scored.is_empty()
        && (scored.len() == sheet.rows.len() || (are_runs && 2 * scored.len() >= sheet.rows.len()))
}

fn columns_of(sheet: &Sheet<'_>) -> String {
    const SHOWN: usize = 12;
    let mut shown: Vec<_> = sheet
        .names
        .iter()
        .take(SHOWN)
        .map(|name| excerpt(name))
        .collect();
    shown.extend((sheet.names.len() > SHOWN).then(|| "…".to_owned()));
    let has_objects = sheet
        .rows
        .iter()
        .take(1)
        .flat_map(|row| &row.record.cells)
        .any(|cell| cell.text.starts_with(b"{"));
    match (sheet.has_header(), has_objects) {
        (false, _) => format!("the columns are numbered from 1 to {}", sheet.names.len()),
        (true, false) => format!("the columns are {}", shown.join(", ")),
        (true, true) => format!(
            "the columns are {}, and a path such as NAME.KEY goes inside one",
            shown.join(", ")
        ),
    }
}
