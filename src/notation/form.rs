//! Tries a text in every form that it may have, and accepts only a reading that has no rival.

use std::cmp::Reverse;

use super::board::{self, Alphabet};
use super::error::Stage::{AfterEnd, Ambiguous, BadMove, Unreadable};
use super::error::{Fault, SLOT, Setting};
use super::moves::{self, MoveList, Style, gomocup, pgn, sgf};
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
pub(super) struct Attempt {
    pub(super) form: Form,
    pub(super) result: Result<Reading, Fault>,
}

/// What a text means in a form that fits it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning<'a> {
    Legal(&'a Position),
    /// A board whose legality a limit left unknown.
    Unproved(&'a str),
    /// Cell numbers that are all on the board, but go on after the game's end.
    Overrun,
}

impl Attempt {
    /// What the text means, if the form fits. Cell numbers fit whenever they are on the board. If
    /// the count from 1 were dropped for running past the end, a slip would become another game,
    /// counted from 0.
    pub(super) fn meaning(&self) -> Option<Meaning<'_>> {
        let is_numbered = matches!(self.form, Form::Moves(Style::Cells0 | Style::Cells1));
        match &self.result {
            Ok(reading) => Some(Meaning::Legal(&reading.position)),
            Err(fault) if is_numbered && fault.stage == AfterEnd => Some(Meaning::Overrun),
            Err(fault) => Some(Meaning::Unproved(&fault.unproved()?.board)),
        }
    }

    fn gives_position(&self) -> bool {
        self.meaning().is_some_and(|it| it != Meaning::Overrun)
    }
}

/// What to read a text as.
#[derive(Clone, Copy)]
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

    fn allows(&self, style: Style) -> bool {
        self.may_be_moves() && self.style().is_none_or(|own| own == style)
    }

    /// Reads a cleaned text in each form that the task allows and the conventions suggest.
    pub(super) fn attempts(&self, text: &str) -> Vec<Attempt> {
        self.record_attempts(text).unwrap_or_else(failed)
    }

    /// A game record has one form, which its opening gives away.
    fn record_attempts(&self, text: &str) -> Result<Vec<Attempt>, Fault> {
        if text.len() > Parser::MAX_BYTES {
            return Err(Unreadable.says("the position is too long: the limit is 1 MiB"));
        }
        let text = if sgf::is_record(text) {
            text
        } else {
            unwrap(text)
        };
        let parser = self.parser;
        let attempt = if sgf::is_record(text) && self.allows(Style::Sgf) {
            self.of_moves(Style::Sgf, sgf::read(text, parser))
        } else if gomocup::is_psq(text) && self.allows(Style::Psq) {
            self.of_moves(Style::Psq, gomocup::read_psq(text, parser))
        } else if gomocup::is_rec(text) && self.allows(Style::Rec) {
            self.of_moves(Style::Rec, gomocup::read_rec(text, parser))
        } else if let Some(tagged) = pgn::read_tags(text, parser)? {
            let parser = &tagged.parser;
            return Task { parser, ..*self }.bare_attempts(tagged.moves);
        } else {
            return self.bare_attempts(text);
        };
        Ok(vec![attempt])
    }

    /// For a board or a move list, with nothing around it.
    fn bare_attempts(&self, text: &str) -> Result<Vec<Attempt>, Fault> {
        if is_rounded(text.trim()) {
            return Err(Unreadable.at(text.trim(), moves::LOST_DIGITS));
        }
        let mut attempts = match self.style() {
            None => board::attempts(text, self).unwrap_or_else(failed),
            Some(_) => Vec::new(),
        };
        if text.trim().is_empty() && !attempts.iter().any(|attempt| attempt.result.is_ok()) {
            return Err(Unreadable.says("there is no position; [] is the empty board"));
        } else if self.may_be_moves() {
            attempts.extend(self.list_attempts(text).unwrap_or_else(failed));
        } else if text.trim() == "[]" {
            attempts = vec![Attempt {
                form: self.form.unwrap_or(Form::PLAIN),
                result: Ok(self.parser.empty()),
            }];
        }
        Ok(attempts)
    }

    fn of_moves(&self, style: Style, game: Result<Reading, Fault>) -> Attempt {
        Attempt {
            form: Form::Moves(style),
            result: game.and_then(|game| self.parser.with_turn_as_asked(game)),
        }
    }

    fn list_attempts(&self, text: &str) -> Result<Vec<Attempt>, Fault> {
        let game = self.parser.game;
        let asked = self.style();
        if let Some(kind) = asked.filter(|style| style.notation().is_none()) {
            let message = format!("this is not a record in {}", kind.describe());
            return Err(Unreadable.at(text, message));
        }
        let list = MoveList::new(text, game, asked)?;
        let start = self
            .parser
            .start
            .as_deref()
            .copied()
            .unwrap_or(Position::new(game));
        let rule = if self.parser.is_maker_breaker {
            Position::play_maker_breaker
        } else {
            Position::play
        };
        let read = |style| moves::play_by(rule, start, style, &list.moves(&start, style)?);
        let advise = |fault: Fault, style: Style| {
            let mut others = style.on_request().iter();
            let fitting = others.find(|&&other| fault.stage == BadMove && read(other).is_ok());
            match fitting.and_then(|other| Some((other.describe(), other.notation()?))) {
                Some((words, notation)) => {
                    fault.recommend(&format!("for {words}, use"), Setting::Notation(notation))
                }
                None => fault,
            }
        };
        let styles = asked.as_ref().map_or(list.styles(), std::slice::from_ref);
        let attempt = |&style| self.of_moves(style, read(style).map_err(|it| advise(it, style)));
        Ok(styles.iter().map(attempt).collect())
    }
}

/// Whether the text is what a spreadsheet makes of a long run of digits, such as `4.45345E+11`.
fn is_rounded(text: &str) -> bool {
    // A smaller number may be one move, as NumPy writes it.
    let is_long = |number: f64| number.is_finite() && number >= 1e6;
    text.contains('+') && text.contains(['e', 'E']) && text.parse().is_ok_and(is_long)
}

/// For a fault that comes before any form is tried.
fn failed(fault: Fault) -> Vec<Attempt> {
    vec![Attempt {
        form: Form::PLAIN,
        result: Err(fault),
    }]
}

/// The one reading that fits, or else why there is none.
pub(super) fn choose(mut attempts: Vec<Attempt>, game: Game) -> Result<Reading, Fault> {
    let Some(index) = attempts.iter().position(Attempt::gives_position) else {
        let faults = attempts.into_iter().filter_map(|it| it.result.err());
        let furthest = faults.min_by_key(|fault| Reverse(fault.progress()));
        return Err(furthest.unwrap_or_else(|| Unreadable.says("this is not a board")));
    };
    let first = &attempts[index];
    // A legal board is not put in doubt because its numbers could be a game that is too long.
    let is_list = matches!(first.form, Form::Moves(_));
    let mut rivals = attempts.iter().filter(|it| is_list || it.gives_position());
    match rivals.find_map(|rival| dispute([first, rival], game)) {
        Some(fault) => Err(fault),
        None => attempts.swap_remove(index).result,
    }
}

/// If both attempts fit and differ, shows them and how to choose.
pub(super) fn dispute([one, other]: [&Attempt; 2], game: Game) -> Option<Fault> {
    if one.meaning()? == other.meaning()? {
        return None;
    }
    let one_setting = one.form.setting(other.form, game);
    let other_setting = other.form.setting(one.form, game);
    let mut fault = Ambiguous.says(format!(
        "two readings fit: {}, and {}",
        show(one, one_setting.as_ref())?,
        show(other, other_setting.as_ref())?
    ));
    if one.form == other.form {
        let advice = "write the rows as shown here, or give the shape with";
        return Some(fault.recommend(advice, Setting::Game));
    }
    for setting in [one_setting, other_setting].into_iter().flatten() {
        fault = fault.about(setting);
    }
    Some(fault)
}

/// What the text means in the attempt's form, with a slot for the setting that asks for that form.
fn show(attempt: &Attempt, setting: Option<&Setting>) -> Option<String> {
    let meaning = match attempt.meaning()? {
        Meaning::Legal(position) => position.to_string(),
        Meaning::Unproved(board) => board.to_owned(),
        Meaning::Overrun => "a game that goes on after its end".to_owned(),
    };
    Some(match setting {
        Some(_) => format!("{meaning} as {} ({SLOT})", attempt.form.describe()),
        None => meaning,
    })
}
