//! Settles one form and one game for many records, from a sample of them.

use super::error::ParseError;
use super::error::Stage::{self, AfterEnd, BadMove, Illegal, Misread, OtherGame};
use super::form::{self, Attempt, Form, meaning};
use super::parser::Parser;
use super::reader::{Reader, Written};
use crate::game::{Game, Mark, Position};

/// A form beats a rival that reads some record differently only if the records that it alone fits
/// outnumber the rival's by this much.
const MARGIN: usize = 4;
/// More forms and games than any real file suggests.
const MAX_TRIALS: usize = 12;

type Sample<'a> = [(Written<'a>, Option<Mark>)];
/// A record, and what it shows to be wrong.
type Complaint = (usize, ParseError);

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
        let (mut seen, mut faults) = (Vec::<((Form, Game), usize)>::new(), Vec::new());
        for (index, (written, first)) in sample.iter().enumerate() {
            let count = |(form, result): &Attempt| {
                let game = match result {
                    Ok(reading) => reading.position.game().with_rules_of(self.game),
                    Err(fault) if is_of_this_game(fault.stage) => self.game,
                    Err(_) => return,
                };
                match seen.iter_mut().find(|entry| entry.0 == (*form, game)) {
                    Some(entry) => entry.1 += 1,
                    None => seen.push(((*form, game), 1)),
                }
            };
            let result = written.read(&self.starting(*first).task(None, None), count);
            faults.extend(result.err().map(|error| (index, error)));
        }
        seen.sort_by_key(|entry| std::cmp::Reverse(entry.1));
        let tried = |((form, game), _)| Trial::new(self.for_game(game), form, sample);
        let trials: Vec<_> = seen.into_iter().take(MAX_TRIALS).map(tried).collect();
        let Some(best) = trials.iter().rev().max_by_key(|trial| trial.score()) else {
            return self.without_form(faults, sample.len());
        };
        let mut rivals = trials.iter().filter(|rival| !best.beats(rival));
        let complaint = rivals.find_map(|rival| best.dispute(rival));
        let complaint = complaint.or_else(|| best.miscounted(sample).or_else(|| best.misread()));
        let position = |attempt: &Attempt| Some(attempt.1.as_ref().ok()?.position);
        Survey {
            reader: complaint.map_or_else(|| Ok(best.reader.clone()), Err),
            positions: best.attempts.iter().map(position).collect(),
            read: best.attempts.iter().map(is_read).collect(),
        }
    }

    /// The record that came closest says why no form reads any. A board of another game is read.
    fn without_form(&self, faults: Vec<Complaint>, records: usize) -> Survey {
        let mut read = vec![false; records];
        for (index, fault) in &faults {
            read[*index] = fault.stage == OtherGame;
        }
        let closest = faults.into_iter().rev().max_by_key(|fault| fault.1.stage);
        Survey {
            reader: closest.map_or_else(|| Ok(Reader::new(self.clone(), Form::PLAIN)), Err),
            positions: vec![None; records],
            read,
        }
    }

    /// This parser for a record in which `first` starts, where it says so.
    fn starting(&self, first: Option<Mark>) -> Self {
        let mut parser = self.clone();
        parser.game = first.map_or(self.game, |first| self.game.with_first(first));
        parser
    }
}

/// Whether a text that failed at `stage` is in the form, and only breaks the rules.
fn is_of_this_game(stage: Stage) -> bool {
    matches!(stage, BadMove | AfterEnd | Illegal | Misread)
}

fn is_read((_, result): &Attempt) -> bool {
    result
        .as_ref()
        .err()
        .is_none_or(|fault| is_of_this_game(fault.stage))
}

/// How one reader fares on each record of the sample.
struct Trial {
    reader: Reader,
    attempts: Vec<Attempt>,
}

impl Trial {
    fn new(parser: Parser, form: Form, sample: &Sample<'_>) -> Self {
        let attempt = |(written, first): &(Written<'_>, _)| {
            let parser = parser.starting(*first);
            (form, written.read(&parser.task(Some(form), None), |_| {}))
        };
        let attempts = sample.iter().map(attempt).collect();
        let reader = Reader::new(parser, form);
        Self { reader, attempts }
    }

    /// The records that are legal, and those that are in the form.
    fn score(&self) -> (usize, usize) {
        let legal = self.attempts.iter().filter(|attempt| attempt.1.is_ok());
        let read = self.attempts.iter().filter(|attempt| is_read(attempt));
        (legal.count(), read.count())
    }

    fn beside<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (usize, [&'a Attempt; 2])> {
        let pairs = self.attempts.iter().zip(&other.attempts);
        pairs.map(Into::into).enumerate()
    }

    fn beats(&self, other: &Self) -> bool {
        let fits = || {
            self.beside(other)
                .map(|(_, pair)| pair.map(|one| meaning(one).is_some()))
        };
        let count = |wanted| fits().filter(|&fit| fit == wanted).count();
        count([true, false]) > MARGIN * count([false, true])
    }

    /// The first record that both fit in different ways.
    fn dispute(&self, other: &Self) -> Option<Complaint> {
        let dispute = |(index, pair)| Some((index, form::dispute(pair, self.reader.game())?));
        self.beside(other).find_map(dispute)
    }

    /// Where the sample plainly counts from the other end than the convention does, the records that
    /// happen to fit the convention would be misread. This gives one that does not fit.
    fn miscounted(&self, sample: &Sample<'_>) -> Option<Complaint> {
        let Reader { parser, form, .. } = &self.reader;
        let (Form::Moves(style), None) = (form, parser.notation) else {
            return None;
        };
        let other = Self::new(parser.clone(), Form::Moves(style.on_request()?.0), sample);
        let misfit = self.beside(&other).find_map(|(index, pair)| match pair {
            [(_, Err(error)), (_, Ok(_))] => Some((index, error.clone())),
            _ => None,
        });
        misfit.filter(|_| other.beats(self))
    }

    /// Where more records are upside down or in other marks than are legal, the legal ones are
    /// misread too. This gives the first of the others.
    fn misread(&self) -> Option<Complaint> {
        let fault = |index: usize| Some((index, self.attempts[index].1.as_ref().err()?));
        let faults = (0..self.attempts.len()).filter_map(fault);
        let mut misread = faults.filter(|fault| fault.1.stage == Misread);
        let (index, first) = misread.next()?;
        (misread.count() >= self.score().0).then(|| (index, first.clone()))
    }
}
