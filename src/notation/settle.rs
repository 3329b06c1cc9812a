//! Settles one form and one game for many records, from a sample of them.

use super::board::Alphabet;
use super::error::{ParseError, Stage};
use super::form::{self, Form, Task};
use super::parser::{Given, Parser};
use super::reader::{Outcome, Reader, Written, starting};
use crate::game::{Game, Mark, Position};

/// A form beats a rival that reads some record differently only if the records that it alone fits
/// outnumber the rival's by this much.
const MARGIN: usize = 4;

/// How one reader fares on the sample.
struct Trial {
    reader: Reader,
    outcomes: Vec<Outcome>,
}

impl Trial {
    fn new(reader: Reader, sample: &[(Written<'_>, Option<Mark>)]) -> Self {
        let outcomes = sample
            .iter()
            .map(|(written, first)| reader.attempt(written, *first))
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
