//! Settles one form and one game for many records, from a sample of them.
//!
//! Every form that some record suggests gets a *trial* on the whole sample. The form in which most
//! records are legal is taken, unless the sample gives a reason to doubt it. A wrong form would not
//! make every record bad: it would give some of them another position, with no error.

use std::cmp::Reverse;

use super::error::ParseError;
use super::error::Stage::{AfterEnd, BadMove, Illegal, Misread};
use super::form::{self, Attempt, Form};
use super::moves::Style;
use super::parser::Parser;
use super::reader::{Reader, Written};
use crate::game::Game;
use crate::runtime::ColdSort;

/// A form beats a rival that reads some record differently only if the records that it alone fits
/// outnumber the rival's by this much.
const MARGIN: usize = 4;
/// More forms and games than any real file suggests.
const MAX_TRIALS: usize = 12;

/// Why no one form reads a sample of records.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{error}")]
#[non_exhaustive]
pub struct Unsettled {
    /// The place in the sample of a record that shows it, from 0.
    pub record: usize,
    /// What is wrong with that record.
    pub error: ParseError,
}

/// A form and a game that some records fit.
struct Suggestion {
    form: Form,
    game: Game,
    records: usize,
}

impl Parser {
    /// Settles one form for many records, from a sample of them.
    ///
    /// ```
    /// use inarow::{Game, Limits, Parser, Written};
    ///
    /// // Alone, `1 5` could count from 0 or from 1.
    /// let sample = ["1 5", "9 5 3"].map(Written::from);
    /// let reader = Parser::new(Game::TICTACTOE).settle(&sample)?;
    /// assert_eq!(reader.read(&sample[0], &Limits::default())?.to_string(), "X../.O./...");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If no form reads any record, if two forms fit the sample and mean different positions, or if
    /// the sample shows that it needs another setting.
    pub fn settle(&self, sample: &[Written<'_>]) -> Result<Reader, Unsettled> {
        let mut suggestions = Vec::new();
        let mut closest: Option<Unsettled> = None;
        for (record, written) in sample.iter().enumerate() {
            let tally = |attempt: &Attempt| self.tally(attempt, &mut suggestions);
            if let Err(error) = written.read(&self.task(None, None), tally)
                && closest
                    .as_ref()
                    .is_none_or(|it| it.error.stage < error.stage)
            {
                closest = Some(Unsettled { record, error });
            }
        }
        suggestions.cold_sort_by_key(|suggestion| Reverse(suggestion.records));
        let trials: Vec<_> = (suggestions.iter().take(MAX_TRIALS))
            .map(|it| Trial::new(self.for_game(it.game), it.form, sample))
            .collect();
        let Some(best) = trials.iter().min_by_key(|trial| Reverse(trial.score())) else {
            return closest.map_or_else(|| Ok(Reader::new(self.clone(), Form::PLAIN)), Err);
        };
        if let Some(reader) = best.offsets_from_centre(sample) {
            return Ok(reader);
        }
        let mut rivals = trials.iter().filter(|rival| !best.beats(rival));
        let doubt = rivals
            .find_map(|rival| best.dispute(rival))
            .or_else(|| best.counts_from_elsewhere(sample))
            .or_else(|| best.is_misread());
        doubt.map_or_else(|| Ok(best.reader.clone()), Err)
    }

    /// Counts the attempt towards its form, if the text is in that form.
    fn tally(&self, attempt: &Attempt, suggestions: &mut Vec<Suggestion>) {
        let game = match &attempt.result {
            Ok(reading) => reading.position.game().with_rules_of(self.game),
            Err(_) if is_in_form(attempt) => self.game,
            Err(_) => return,
        };
        let form = attempt.form;
        let mut known = suggestions.iter_mut();
        match known.find(|it| it.form == form && it.game == game) {
            Some(suggestion) => suggestion.records += 1,
            None => suggestions.push(Suggestion {
                form,
                game,
                records: 1,
            }),
        }
    }
}

/// Whether the text is in the attempt's form, even if it breaks the rules.
fn is_in_form(attempt: &Attempt) -> bool {
    match &attempt.result {
        Ok(_) => true,
        Err(fault) => matches!(fault.stage, BadMove | AfterEnd | Illegal | Misread),
    }
}

/// How one reader fares on each record of the sample.
struct Trial {
    reader: Reader,
    attempts: Vec<Attempt>,
}

/// Legal records count first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Score {
    legal: usize,
    in_form: usize,
}

impl Trial {
    fn new(parser: Parser, form: Form, sample: &[Written<'_>]) -> Self {
        let task = parser.task(Some(form), None);
        let attempt = |written: &Written<'_>| Attempt {
            form,
            result: written.read(&task, |_| {}),
        };
        Self {
            attempts: sample.iter().map(attempt).collect(),
            reader: Reader::new(parser, form),
        }
    }

    fn count(&self, is_counted: impl Fn(&Attempt) -> bool) -> usize {
        self.attempts.iter().filter(|it| is_counted(it)).count()
    }

    fn score(&self) -> Score {
        Score {
            legal: self.count(|attempt| attempt.result.is_ok()),
            in_form: self.count(is_in_form),
        }
    }

    /// The places of the records that this form fits and the `other` does not.
    fn fits_alone<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = usize> {
        let fits = |trial: &Self, record: usize| trial.attempts[record].meaning().is_some();
        (0..self.attempts.len()).filter(move |&record| fits(self, record) && !fits(other, record))
    }

    fn beats(&self, other: &Self) -> bool {
        self.fits_alone(other).count() > MARGIN * other.fits_alone(self).count()
    }

    /// The record's fault, as a doubt about the whole sample.
    fn doubt_at(&self, record: usize) -> Option<Unsettled> {
        let error = self.attempts[record].result.as_ref().err()?.clone();
        Some(Unsettled { record, error })
    }

    /// The first record that both fit in different ways.
    fn dispute(&self, other: &Self) -> Option<Unsettled> {
        (0..self.attempts.len()).find_map(|record| {
            let both = [&self.attempts[record], &other.attempts[record]];
            let error = form::dispute(both, self.reader.game())?;
            Some(Unsettled { record, error })
        })
    }

    /// Pairs can only be offsets from the centre if several records have negative numbers, and none
    /// is then off the board. But `-1,-1` alone may be padding.
    fn offsets_from_centre(&self, sample: &[Written<'_>]) -> Option<Reader> {
        let Reader { parser, form, .. } = &self.reader;
        if *form != Form::Moves(Style::Pairs) || parser.notation.is_some() {
            return None;
        }
        let centre = Self::new(parser.clone(), Form::Moves(Style::Centre), sample);
        let has_negative = |&record: &usize| {
            centre.attempts[record].result.as_ref().is_ok_and(|game| {
                let mut names = game.moves.iter().flatten().map(|&cell| game.name(cell));
                names.any(|name| name.contains('-') && name != "-1,-1")
            })
        };
        let is_sure = centre.fits_alone(self).filter(has_negative).count() > 1
            && self.fits_alone(&centre).next().is_none();
        is_sure.then_some(centre.reader)
    }

    /// Some styles apply only when asked for, such as columns from 0. Where the sample is plainly
    /// in one of them, this gives a record that shows it.
    fn counts_from_elsewhere(&self, sample: &[Written<'_>]) -> Option<Unsettled> {
        let Reader { parser, form, .. } = &self.reader;
        let (Form::Moves(style), None) = (form, parser.notation) else {
            return None;
        };
        style.on_request().iter().find_map(|&other| {
            let other = Self::new(parser.clone(), Form::Moves(other), sample);
            let record = other.fits_alone(self).next()?;
            self.doubt_at(record).filter(|_| other.beats(self))
        })
    }

    /// A file may be upside down, in other marks, or started by the other player. Many of its boards
    /// then say so, but one with as many stones of each player may still be legal, and would be
    /// misread. So only a board on which A has one stone more speaks for the file.
    fn is_misread(&self) -> Option<Unsettled> {
        let says_so = |it: &Attempt| {
            it.result
                .as_ref()
                .is_err_and(|fault| fault.stage == Misread)
        };
        let is_odd = |it: &Attempt| {
            it.result
                .as_ref()
                .is_ok_and(|ok| ok.position.ply() % 2 == 1)
        };
        let against = self.count(says_so);
        let legal = self.score().legal;
        // A user who names the notation wants illegal boards to be bad records, and there may be many.
        let is_doubtful = match self.reader.parser.notation {
            Some(_) => against > legal.max(1),
            None => against > self.count(is_odd) && MARGIN * against >= legal,
        };
        if is_doubtful {
            self.doubt_at(self.attempts.iter().position(says_so)?)
        } else {
            None
        }
    }
}
