//! Tries a text in every form that it may have, and accepts only a reading that has no rival.

use super::board::{self, Alphabet};
use super::error::Stage::{AfterEnd, BadMove, Illegal, Unreadable};
use super::error::{Fault, SLOT, Setting};
use super::moves::{self, List, Step, Style, pgn, psq, sgf};
use super::parser::{Notation, Parser};
use super::reading::Reading;
use super::wrapping::unwrap;
use crate::game::{Game, Position};
use crate::runtime::Limits;

/// One way of writing positions, with nothing left to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Moves(Style),
    Board(Alphabet),
}

impl Form {
    /// For a text that suggests no other.
    pub(super) const PLAIN: Self = Self::Board(Alphabet::Letters);

    pub(super) fn describe(self) -> String {
        match self {
            Self::Moves(style) => style.describe().to_owned(),
            Self::Board(alphabet) => alphabet.describe(),
        }
    }

    /// What chooses this form over `rival`.
    fn setting(self, rival: Self, game: Game) -> Option<Setting> {
        match (self, rival) {
            (Self::Moves(style), _) => style.notation().map(Setting::Notation),
            (Self::Board(_), Self::Moves(_)) => Some(Setting::Notation(Notation::Board)),
            _ if self == rival => None,
            (Self::Board(alphabet), _) => Some(Setting::Marks(Some(alphabet.marks(game)?))),
        }
    }
}

/// What came of reading a text in a form.
pub(super) type Attempt = (Form, Result<Reading, Fault>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning<'a> {
    Legal(&'a Position),
    Doubtful(&'a str),
    Overrun,
}

/// What the text means in the attempt's form, if it fits. Cell numbers fit when they are on the
/// board: were one count to be dropped for running past the end, a slip would become another game.
pub(super) fn meaning((form, result): &Attempt) -> Option<Meaning<'_>> {
    let is_numbered = matches!(form, Form::Moves(Style::Cells0 | Style::Cells1));
    match result {
        Ok(reading) => Some(Meaning::Legal(&reading.position)),
        Err(fault) if is_numbered && fault.stage == AfterEnd => Some(Meaning::Overrun),
        Err(fault) => Some(Meaning::Doubtful(&fault.unproved()?.board)),
    }
}

/// What to read a text as.
pub(super) struct Task<'a> {
    pub(super) parser: &'a Parser,
    /// The form, once it is settled.
    pub(super) form: Option<Form>,
    /// For the search that proves a board legal under gravity. Without them there is no search,
    /// and such a board becomes a position of the game without gravity.
    pub(super) limits: Option<&'a Limits>,
}

impl Parser {
    pub(super) fn task<'a>(&'a self, form: Option<Form>, limits: Option<&'a Limits>) -> Task<'a> {
        Task {
            parser: self,
            form,
            limits,
        }
    }
}

impl Task<'_> {
    pub(super) fn may_be_moves(&self) -> bool {
        match self.form {
            Some(form) => matches!(form, Form::Moves(_)),
            None => self.parser.notation != Some(Notation::Board),
        }
    }

    /// The style of moves that was settled or asked for.
    fn style(&self) -> Option<Style> {
        match self.form {
            Some(Form::Moves(style)) => Some(style),
            _ => self.parser.notation.and_then(Style::of),
        }
    }

    /// Reads a cleaned text in each form that the task allows and the conventions suggest.
    pub(super) fn attempts(&self, text: &str) -> Vec<Attempt> {
        self.any_attempts(text).unwrap_or_else(failed)
    }

    fn any_attempts(&self, text: &str) -> Result<Vec<Attempt>, Fault> {
        if text.len() > Parser::MAX_BYTES {
            return Err(Unreadable.says("the position is too long: the limit is 1 MiB"));
        }
        let text = if sgf::is_record(text) {
            text
        } else {
            pgn::moves(unwrap(text))?
        };
        let allows = |style| self.may_be_moves() && self.style().is_none_or(|own| own == style);
        if sgf::is_record(text) && allows(Style::Sgf) {
            return Ok(vec![
                self.of_moves(Style::Sgf, sgf::read(text, self.parser)),
            ]);
        } else if psq::is_record(text) && allows(Style::Psq) {
            return Ok(vec![
                self.of_moves(Style::Psq, psq::read(text, self.parser)),
            ]);
        }
        let mut attempts = match self.style() {
            None => board::attempts(text, self).unwrap_or_else(failed),
            Some(_) => Vec::new(),
        };
        if text.trim().is_empty() && !attempts.iter().any(|attempt| attempt.1.is_ok()) {
            return Err(Unreadable.says("there is no position; [] is the empty board"));
        } else if self.may_be_moves() {
            attempts.extend(self.list_attempts(text).unwrap_or_else(failed));
        } else if text.trim() == "[]" {
            attempts = vec![(self.form.unwrap_or(Form::PLAIN), Ok(self.parser.empty()))];
        }
        Ok(attempts)
    }

    fn of_moves(&self, style: Style, game: Result<Reading, Fault>) -> Attempt {
        let turned = game.and_then(|game| self.parser.turned(game));
        (Form::Moves(style), turned)
    }

    fn list_attempts(&self, text: &str) -> Result<Vec<Attempt>, Fault> {
        let (game, asked) = (self.parser.game, self.style());
        let play = |style, steps: &[Step<'_>]| moves::play(Position::new(game), style, steps);
        if asked.map_or(game.gravity(), |style| style == Style::Letters)
            && let Some(steps) = moves::letters(text, game)
        {
            return Ok(vec![
                self.of_moves(Style::Letters, play(Style::Letters, &steps)),
            ]);
        } else if asked == Some(Style::Letters) && text.trim() != "[]" {
            return Err(Unreadable.at(text, "these are not the letters of the board's columns"));
        } else if let Some(kind @ (Style::Sgf | Style::Psq)) = asked {
            return Err(Unreadable.at(text, format!("this is not a record in {}", kind.describe())));
        }
        let list = List::new(text, game)?;
        let read = |style| self.parser.turned(play(style, &list.steps(style)?)?);
        let attempt = |&style: &Style| {
            let advise = |fault: Fault| match style.on_request() {
                Some((other, notation)) if fault.stage == BadMove && read(other).is_ok() => {
                    let advice = format!("for {}, use", other.describe());
                    fault.recommend(&advice, Setting::Notation(notation))
                }
                _ => fault,
            };
            (Form::Moves(style), read(style).map_err(advise))
        };
        let styles = asked.as_ref().map_or(list.styles(), std::slice::from_ref);
        Ok(styles.iter().map(attempt).collect())
    }
}

/// For a fault that comes before any form is tried.
fn failed(fault: Fault) -> Vec<Attempt> {
    vec![(Form::PLAIN, Err(fault))]
}

/// The one reading that fits, or else why there is none.
pub(super) fn choose(mut attempts: Vec<Attempt>, game: Game) -> Result<Reading, Fault> {
    let is_game = |attempt| meaning(attempt).is_some_and(|meant| meant != Meaning::Overrun);
    let Some(index) = attempts.iter().position(is_game) else {
        let faults = attempts.into_iter().filter_map(|attempt| attempt.1.err());
        let furthest = faults.rev().max_by_key(Fault::progress);
        return Err(furthest.unwrap_or_else(|| Unreadable.says("this is not a board")));
    };
    let first = &attempts[index];
    let is_list = matches!(first.0, Form::Moves(_));
    let mut rivals = attempts.iter().filter(|other| is_list || is_game(other));
    match rivals.find_map(|other| dispute([first, other], game)) {
        Some(fault) => Err(fault),
        None => attempts.swap_remove(index).1,
    }
}

/// If both attempts fit and differ, shows them and how to choose.
pub(super) fn dispute(attempts: [&Attempt; 2], game: Game) -> Option<Fault> {
    let meanings = [meaning(attempts[0])?, meaning(attempts[1])?];
    if meanings[0] == meanings[1] {
        return None;
    }
    let forms = attempts.map(|attempt| attempt.0);
    let settings = [0, 1].map(|at| forms[at].setting(forms[1 - at], game));
    let [one, other] = [0, 1].map(|at| {
        let shown = match meanings[at] {
            Meaning::Legal(position) => &position.to_string(),
            Meaning::Doubtful(board) => board,
            Meaning::Overrun => "a game that goes on after its end",
        };
        match settings[at] {
            Some(_) => format!("{shown} as {} ({SLOT})", forms[at].describe()),
            None => shown.to_owned(),
        }
    });
    let fault = Illegal.says(format!("two readings fit: {one}, and {other}"));
    let advice = "write the rows as shown here, or give the shape with";
    Some(match forms[0] == forms[1] {
        true => fault.recommend(advice, Setting::Game),
        false => settings.into_iter().flatten().fold(fault, Fault::about),
    })
}
