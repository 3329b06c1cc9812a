//! Settles one form and one game for many records, from a sample of them.

use std::borrow::Cow;
use std::sync::OnceLock;

use super::board::{self, Alphabet, Grid};
use super::compact::Compact;
use super::error::{ParseError, Stage};
use super::form::{self, Attempt, Form, Meaning, Task};
use super::parser::{Given, Parser};
use super::reading::Reading;
use super::text;
use crate::game::{Game, Mark, Player, Position};
use crate::runtime::Limits;

/// A form beats a rival that reads some record differently only if the records that it alone fits
/// outnumber the rival's by this much.
const MARGIN: usize = 4;

/// One record's position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Written<'a> {
    /// A move list or a board.
    Text(Cow<'a, str>),
    /// The cells row by row from the top left, and the length of a row if that is known.
    Cells(Vec<Cow<'a, str>>, Option<usize>),
}

impl Written<'_> {
    /// Hands `then` the attempts at reading it, and the text that their faults point into.
    fn attempt<T>(&self, task: &Task<'_>, then: impl FnOnce(Vec<Attempt>, &str) -> T) -> T {
        match self {
            Self::Text(text) => {
                let text = text::clean(text);
                then(form::attempts(&text, task), &text)
            }
            Self::Cells(cells, cols) => {
                let cleaned: Vec<_> = cells.iter().map(|cell| text::clean(cell)).collect();
                let cells: Vec<_> = cleaned.iter().map(|cell| board::bare(cell)).collect();
                let grid = match cols {
                    Some(cols) => Grid::of_rows(cells.chunks(*cols).map(<[_]>::to_vec).collect()),
                    None => Grid::flat(cells),
                };
                then(grid.attempts(task), "")
            }
        }
    }
}

/// Reads records in one form, as positions of one game. It comes from [`Parser::survey`].
#[derive(Clone)]
pub struct Reader {
    parser: Parser,
    form: Form,
    /// Built when it is first needed, since a survey tries many readers.
    compact: OnceLock<Option<Compact>>,
}

impl Reader {
    fn new(parser: Parser, form: Form) -> Self {
        Self {
            parser,
            form,
            compact: OnceLock::new(),
        }
    }

    /// This reader for the game in which the other mark starts.
    pub fn with_other_first(&self) -> Self {
        let first = Some(self.game().mark(Player::B));
        Self::new(starting(&self.parser, first).into_owned(), self.form)
    }

    /// The game of every record.
    pub fn game(&self) -> Game {
        self.parser.given.game
    }

    /// Whether records are boards, not move lists.
    pub fn reads_boards(&self) -> bool {
        matches!(self.form, Form::Board(_))
    }

    /// The form, as a phrase that follows "read as".
    pub fn how(&self) -> String {
        self.form.describe()
    }

    /// Reads one record.
    ///
    /// # Errors
    /// If it is not a legal position in this form.
    #[inline]
    pub fn read(&self, written: &Written<'_>, limits: &Limits) -> Result<Position, ParseError> {
        self.read_compact(written, limits)
            .map_or_else(|| self.read_fully(written, limits), Ok)
    }

    /// As [`Self::read`], but slower, and with the moves and their notation.
    ///
    /// # Errors
    /// If it is not a legal position in this form.
    pub fn reading(&self, written: &Written<'_>, limits: &Limits) -> Result<Reading, ParseError> {
        let task = Task {
            parser: &self.parser,
            form: Some(self.form),
            limits: Some(limits),
        };
        written.attempt(&task, |attempts, text| {
            form::choose(attempts, self.game()).map_err(|fault| fault.locate(text))
        })
    }

    /// Spells a board for a [`CellReader`](crate::CellReader), without checking that it is legal.
    /// Returns `false` unless `text` has one byte for each of the game's `cells`, with or without
    /// slashes between rows. [`Self::read`] takes every other spelling.
    #[inline]
    pub fn read_cells(&self, text: &[u8], cells: &mut [i8]) -> bool {
        cells.len() == self.game().cells()
            && self
                .compact()
                .is_some_and(|compact| compact.cells(text, self.game().cols(), cells))
    }

    #[inline]
    fn compact(&self) -> Option<&Compact> {
        self.compact
            .get_or_init(|| Compact::new(self.form, &self.parser))
            .as_ref()
    }

    /// The quick way to read a legal position that has one byte for each cell or move.
    #[inline]
    fn read_compact(&self, written: &Written<'_>, limits: &Limits) -> Option<Position> {
        let compact = self.compact()?;
        match written {
            Written::Text(text) => compact.read(text.as_bytes(), limits),
            Written::Cells(cells, cols)
                if self.reads_boards() && cols.is_none_or(|cols| cols == self.game().cols()) =>
            {
                let byte = |cell: &Cow<'_, str>| match cell.trim_ascii().as_bytes() {
                    // A slash would pass for the end of a row.
                    &[byte] if byte != b'/' => Some(byte),
                    _ => None,
                };
                compact.read(&cells.iter().map(byte).collect::<Option<Vec<_>>>()?, limits)
            }
            Written::Cells(..) => None,
        }
    }

    fn read_fully(&self, written: &Written<'_>, limits: &Limits) -> Result<Position, ParseError> {
        match self.attempt(written, None, Some(limits)) {
            Outcome::Legal(position) => Ok(position),
            Outcome::Refused { error, .. } => Err(error),
        }
    }

    /// `first` is the mark that starts in this record, where it has its own.
    fn attempt(
        &self,
        written: &Written<'_>,
        first: Option<Mark>,
        limits: Option<&Limits>,
    ) -> Outcome {
        let parser = starting(&self.parser, first);
        let task = Task {
            parser: &parser,
            form: Some(self.form),
            limits,
        };
        written.attempt(&task, |attempts, text| {
            let overruns = attempts
                .iter()
                .any(|attempt| attempt.meaning() == Some(Meaning::Overrun));
            match form::choose(attempts, self.game()) {
                Ok(reading) => Outcome::Legal(reading.position),
                Err(fault) => Outcome::Refused {
                    stage: fault.stage,
                    overruns,
                    error: fault.locate(text),
                },
            }
        })
    }
}

fn starting(parser: &Parser, first: Option<Mark>) -> Cow<'_, Parser> {
    match first {
        Some(first) => Cow::Owned(Parser {
            given: parser.given.with_first(first),
            ..parser.clone()
        }),
        None => Cow::Borrowed(parser),
    }
}

enum Outcome {
    Legal(Position),
    Refused {
        stage: Stage,
        overruns: bool,
        error: ParseError,
    },
}

impl Outcome {
    fn meaning(&self) -> Option<Meaning<'_>> {
        match self {
            Self::Legal(position) => Some(Meaning::Legal(position)),
            Self::Refused { overruns, .. } => overruns.then_some(Meaning::Overrun),
        }
    }

    /// Whether the record is in this form, legal or not.
    fn is_read(&self) -> bool {
        !matches!(
            self,
            Self::Refused {
                stage: Stage::Unreadable | Stage::Ragged | Stage::OtherGame,
                ..
            }
        )
    }
}

/// How one reader fares on the sample.
struct Trial {
    reader: Reader,
    outcomes: Vec<Outcome>,
}

impl Trial {
    fn new(reader: Reader, sample: &[(Written<'_>, Option<Mark>)]) -> Self {
        let outcomes = sample
            .iter()
            .map(|(written, first)| reader.attempt(written, *first, None))
            .collect();
        Self { reader, outcomes }
    }

    fn score(&self) -> (usize, usize) {
        let count = |test: fn(&Outcome) -> bool| {
            self.outcomes.iter().filter(|outcome| test(outcome)).count()
        };
        (
            count(|outcome| matches!(outcome, Outcome::Legal(_))),
            count(Outcome::is_read),
        )
    }

    /// The records that this reader fits and `other` does not.
    fn lead(&self, other: &Self) -> usize {
        let pairs = self.outcomes.iter().zip(&other.outcomes);
        pairs
            .filter(|(ours, theirs)| ours.meaning().is_some() && theirs.meaning().is_none())
            .count()
    }

    /// Where more records are upside down or in other marks than are legal, the legal ones are
    /// misread too. This gives the first of the others.
    fn misread(&self) -> Option<(usize, ParseError)> {
        let misread =
            self.outcomes
                .iter()
                .enumerate()
                .filter_map(|(index, outcome)| match outcome {
                    Outcome::Refused {
                        stage: Stage::Misread,
                        error,
                        ..
                    } => Some((index, error)),
                    _ => None,
                });
        let first = misread
            .clone()
            .next()
            .filter(|_| misread.count() > self.score().0);
        first.map(|(index, error)| (index, error.clone()))
    }

    /// The first record that both fit in different ways, and the complaint.
    fn dispute(&self, other: &Self) -> Option<(usize, ParseError)> {
        self.outcomes
            .iter()
            .zip(&other.outcomes)
            .enumerate()
            .find_map(|(index, (ours, theirs))| {
                let readings = [
                    (self.reader.form, ours.meaning()?),
                    (other.reader.form, theirs.meaning()?),
                ];
                (readings[0].1 != readings[1].1)
                    .then(|| (index, form::ambiguous(readings, self.reader.game()).into()))
            })
    }
}

/// What a sample of records shows about their notation.
#[non_exhaustive]
pub struct Survey {
    /// The reader; or the record that shows why there is none, and the complaint.
    pub reader: Result<Reader, (usize, ParseError)>,
    /// Each record's position in the likeliest form, where it is legal.
    pub positions: Vec<Option<Position>>,
    /// Whether each record is in that form, legal or not.
    pub read: Vec<bool>,
}

impl Parser {
    /// Settles one form for many records, from a sample of them. Each comes with the mark that starts
    /// in it, where it has its own.
    ///
    /// ```
    /// use inarow::{Game, Limits, Parser, Written};
    ///
    /// // Alone, `1 5` could count from 0 or from 1.
    /// let sample = ["1 5", "9 5 3"].map(|text| (Written::Text(text.into()), None));
    /// let reader = Parser::new(Game::TICTACTOE).survey(&sample).reader.unwrap();
    /// assert_eq!(reader.read(&sample[0].0, &Limits::default())?.to_string(), "X../.O./...");
    /// # Ok::<(), inarow::ParseError>(())
    /// ```
    pub fn survey(&self, sample: &[(Written<'_>, Option<Mark>)]) -> Survey {
        let (readers, complaint) = candidates(sample, self);
        let trials: Vec<_> = readers
            .into_iter()
            .map(|reader| Trial::new(reader, sample))
            .collect();
        let Some(best) = trials.iter().rev().max_by_key(|trial| trial.score()) else {
            let (reader, read) = match complaint {
                Some(Complaint {
                    index, error, read, ..
                }) => (Err((index, error)), read),
                None => (
                    Ok(Reader::new(self.clone(), Form::Board(Alphabet::Letters))),
                    vec![false; sample.len()],
                ),
            };
            return Survey {
                reader,
                positions: vec![None; sample.len()],
                read,
            };
        };
        let rivals = trials
            .iter()
            .filter(|rival| best.lead(rival) <= MARGIN * rival.lead(best));
        let dispute = rivals
            .filter_map(|rival| best.dispute(rival))
            .next()
            .or_else(|| miscounted(best, sample, self))
            .or_else(|| best.misread());
        let position = |outcome: &Outcome| match outcome {
            Outcome::Legal(position) => Some(*position),
            Outcome::Refused { .. } => None,
        };
        Survey {
            reader: dispute.map_or_else(|| Ok(best.reader.clone()), Err),
            positions: best.outcomes.iter().map(position).collect(),
            read: best.outcomes.iter().map(Outcome::is_read).collect(),
        }
    }
}

/// Where the sample plainly counts from the other end than the convention does, the records that
/// happen to fit the convention would be misread. This gives one that does not fit.
fn miscounted(
    best: &Trial,
    sample: &[(Written<'_>, Option<Mark>)],
    parser: &Parser,
) -> Option<(usize, ParseError)> {
    let (Form::Moves(style), None) = (best.reader.form, parser.notation) else {
        return None;
    };
    let other = Trial::new(
        Reader::new(best.reader.parser.clone(), Form::Moves(style.on_request()?)),
        sample,
    );
    if other.lead(best) <= MARGIN * best.lead(&other) {
        return None;
    }
    best.outcomes
        .iter()
        .zip(&other.outcomes)
        .enumerate()
        .find_map(|(index, pair)| match pair {
            (Outcome::Refused { error, .. }, Outcome::Legal(_)) => Some((index, error.clone())),
            _ => None,
        })
}

/// Why no form reads the sample, from the record that came closest.
struct Complaint {
    index: usize,
    stage: Stage,
    error: ParseError,
    /// Which records are boards of some other game.
    read: Vec<bool>,
}

/// A reader for each form and game that some record suggests, the commonest first.
fn candidates(
    sample: &[(Written<'_>, Option<Mark>)],
    parser: &Parser,
) -> (Vec<Reader>, Option<Complaint>) {
    /// More than any real file suggests.
    const MAX_READERS: usize = 12;
    let mut seen: Vec<((Form, Game), usize)> = Vec::new();
    let mut complaint: Option<Complaint> = None;
    let mut read = vec![false; sample.len()];
    for (index, (written, first)) in sample.iter().enumerate() {
        let task = Task {
            parser: &starting(parser, *first),
            form: None,
            limits: None,
        };
        written.attempt(&task, |attempts, text| {
            for attempt in &attempts {
                let game = match &attempt.result {
                    Ok(reading) => reading.position.game(),
                    Err(fault)
                        if matches!(
                            fault.stage,
                            Stage::BadMove | Stage::AfterEnd | Stage::Illegal | Stage::Misread
                        ) =>
                    {
                        parser.given.game
                    }
                    Err(_) => continue,
                };
                let key = (attempt.form, parser.given.switched(game));
                match seen.iter_mut().find(|entry| entry.0 == key) {
                    Some(entry) => entry.1 += 1,
                    None => seen.push((key, 1)),
                }
            }
            if let Err(fault) = form::choose(attempts, parser.given.game) {
                read[index] = fault.stage == Stage::OtherGame;
                if complaint
                    .as_ref()
                    .is_none_or(|known| known.stage < fault.stage)
                {
                    complaint = Some(Complaint {
                        index,
                        stage: fault.stage,
                        error: fault.locate(text),
                        read: Vec::new(),
                    });
                }
            }
        });
    }
    seen.sort_by_key(|entry| std::cmp::Reverse(entry.1));
    let reader = |((form, game), _)| {
        let given = Given::from(game);
        Reader::new(
            Parser {
                given,
                ..parser.clone()
            },
            form,
        )
    };
    (
        seen.into_iter().take(MAX_READERS).map(reader).collect(),
        complaint.map(|complaint| Complaint { read, ..complaint }),
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 6000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_compact_reader_agrees_with_the_full_one(
            choice in 0..6_usize,
            text in "[XO.xob0_e-]{9}|[012]{9}|[RYe.]{9}|([XO..]{3}[//.]){2}[XO.]{3}|[0-9]{1,30}",
        ) {
            let (small, wide) = (Parser::new(Game::TICTACTOE), Game::new(6, 10, 4).unwrap().with_gravity(true));
            let parser = [
                small.clone().with_marks("R,Y,e".parse().unwrap()),
                small,
                Parser::new(Game::TICTACTOE.with_gravity(true)),
                Parser::new(Game::TICTACTOE.with_first(Mark::O)),
                Parser::new(Game::CONNECT4),
                Parser::new(wide).with_notation(crate::notation::Notation::Columns0),
            ];
            let cells = text.chars().map(|c| c.to_string().into()).collect();
            for written in [Written::Text(text.as_str().into()), Written::Cells(cells, None)] {
                if let Ok(reader) = parser[choice].survey(&[(written.clone(), None)]).reader
                    && let Some(quick) = reader.read_compact(&written, &Limits::default())
                {
                    assert_eq!(reader.read_fully(&written, &Limits::default()), Ok(quick));
                }
            }
        }
    }
}
