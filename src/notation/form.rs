//! Tries a text in every form that it may have, and accepts only a reading that has no rival.

use super::board::{self, Alphabet};
use super::error::{Fault, SLOT, Setting, Stage};
use super::moves::{self, List, Record, Step, Style, pgn, psq, sgf};
use super::parser::{Notation, Parser};
use super::reading::Reading;
use super::text::{self, MAX_BYTES};
use crate::game::{Game, Position};
use crate::runtime::Limits;

/// One way of writing positions, with nothing left to decide.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Moves(Style),
    Board(Alphabet),
}

impl Form {
    pub(super) fn describe(self) -> String {
        match self {
            Self::Moves(style) => style.describe().to_owned(),
            Self::Board(alphabet) => format!("a board{}", alphabet.describe()),
        }
    }

    /// What chooses this form over `rival`.
    fn setting(self, rival: Self, game: Game) -> Option<Setting> {
        match (self, rival) {
            (Self::Moves(style), _) => style.notation().map(Setting::Notation),
            (Self::Board(_), Self::Moves(_)) => Some(Setting::Notation(Notation::Board)),
            (Self::Board(alphabet), _) => alphabet
                .marks(game)
                .filter(|_| self != rival)
                .map(|marks| Setting::Marks(Some(marks))),
        }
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
}

pub(super) struct Attempt {
    pub(super) form: Form,
    pub(super) result: Result<Reading, Fault>,
}

impl Attempt {
    /// What the text means in this form, if it fits. Cell numbers fit when they are on the board:
    /// were one count to be dropped for running past the end, a slip would become another game.
    pub(super) fn meaning(&self) -> Option<Meaning<'_>> {
        match &self.result {
            Ok(reading) => Some(Meaning::Legal(&reading.position)),
            Err(fault) => match (&fault.unproved, self.form) {
                (Some(unproved), _) => Some(Meaning::Doubtful(&unproved.board)),
                (_, Form::Moves(Style::Cells0 | Style::Cells1))
                    if fault.stage == Stage::AfterEnd =>
                {
                    Some(Meaning::Overrun)
                }
                _ => None,
            },
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Meaning<'a> {
    Legal(&'a Position),
    Doubtful(&'a str),
    Overrun,
}

impl std::fmt::Display for Meaning<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Legal(position) => position.fmt(f),
            Self::Doubtful(board) => board.fmt(f),
            Self::Overrun => "a game that goes on after its end".fmt(f),
        }
    }
}

/// Reads a cleaned text in each form that the task allows and the conventions suggest.
pub(super) fn attempts(text: &str, task: &Task<'_>) -> Vec<Attempt> {
    let given = task.parser.given;
    let failed = |fault| {
        vec![Attempt {
            form: task.form.unwrap_or(Form::Board(Alphabet::Letters)),
            result: Err(fault),
        }]
    };
    if text.len() > MAX_BYTES {
        return failed(too_long());
    }
    let text = if sgf::is_record(text) {
        text
    } else {
        match pgn::moves(text::unwrap(text)) {
            Ok(moves) => moves,
            Err(fault) => return failed(fault),
        }
    };
    let record = |style, found: Result<Record<'_>, Fault>| {
        vec![Attempt {
            form: Form::Moves(style),
            result: found.and_then(|record| task.parser.turned(record.play(style)?)),
        }]
    };
    let allows = |style| task.may_be_moves() && task.style().is_none_or(|wanted| wanted == style);
    if sgf::is_record(text) && allows(Style::Sgf) {
        return record(Style::Sgf, sgf::read(text, given));
    }
    if psq::is_record(text) && allows(Style::Psq) {
        return record(Style::Psq, psq::read(text, given));
    }
    let mut attempts = if task.style().is_none() {
        board::attempts(text, task)
    } else {
        Vec::new()
    };
    if text.trim().is_empty() && !attempts.iter().any(|attempt| attempt.result.is_ok()) {
        return failed(Fault::new(
            Stage::Unreadable,
            "there is no position; [] is the empty board",
        ));
    }
    if task.may_be_moves() {
        attempts.extend(list_attempts(text, task));
    } else if text.trim() == "[]" {
        return vec![Attempt {
            form: task.form.unwrap_or(Form::Board(Alphabet::Letters)),
            result: Ok(task.parser.empty()),
        }];
    }
    attempts
}

fn too_long() -> Fault {
    Fault::new(
        Stage::Unreadable,
        format_args!(
            "the position is too long: the limit is {} MiB",
            MAX_BYTES >> 20
        ),
    )
}

fn play(parser: &Parser, style: Style, steps: &[Step<'_>]) -> Result<Reading, Fault> {
    let (position, cells) = moves::play(Position::new(parser.game()), style, steps)?;
    parser.turned(Reading::of_moves(position, cells, style))
}

fn list_attempts(text: &str, task: &Task<'_>) -> Vec<Attempt> {
    let game = task.parser.given.game;
    let may_be_letters = task
        .style()
        .map_or(game.gravity(), |style| style == Style::Letters);
    if let Some(steps) = may_be_letters.then(|| moves::letters(text, game)).flatten() {
        return vec![Attempt {
            form: Form::Moves(Style::Letters),
            result: play(task.parser, Style::Letters, &steps),
        }];
    }
    let list = match task.style() {
        Some(Style::Letters) if text.trim() != "[]" => Err(Fault::unreadable(
            text,
            "these are not the letters of the board's columns",
        )),
        Some(style @ (Style::Sgf | Style::Psq)) => Err(Fault::unreadable(
            text,
            format_args!("this is not a record in {}", style.describe()),
        )),
        _ => List::new(text, game),
    };
    let list = match list {
        Ok(list) => list,
        Err(fault) => {
            return vec![Attempt {
                form: Form::Moves(task.style().unwrap_or(Style::Pairs)),
                result: Err(fault),
            }];
        }
    };
    let read = |style| play(task.parser, style, &list.steps(style)?);
    let attempt = |&style: &Style| {
        let advise = |fault: Fault| {
            let other = style
                .on_request()
                .filter(|&other| fault.stage == Stage::BadMove && read(other).is_ok());
            match other.zip(other.and_then(Style::notation)) {
                Some((other, notation)) => fault.recommend(
                    format_args!("for {}, use", other.describe()),
                    Setting::Notation(notation),
                ),
                None => fault,
            }
        };
        Attempt {
            form: Form::Moves(style),
            result: read(style).map_err(advise),
        }
    };
    match task.style() {
        Some(style) => vec![attempt(&style)],
        None => list.styles().iter().map(attempt).collect(),
    }
}

/// The one reading that fits, or else why there is none.
pub(super) fn choose(mut attempts: Vec<Attempt>, game: Game) -> Result<Reading, Fault> {
    let fitting: Vec<_> = attempts
        .iter()
        .enumerate()
        .filter_map(|(index, attempt)| Some((index, attempt.form, attempt.meaning()?)))
        .collect();
    if let Some(&(index, form, meaning)) = fitting.iter().find(|fit| fit.2 != Meaning::Overrun) {
        let is_rival = |other: Form, meant: Meaning<'_>| {
            meant != meaning
                && (meant != Meaning::Overrun || matches!(form, Form::Moves(_)) && other != form)
        };
        return match fitting.iter().find(|fit| is_rival(fit.1, fit.2)) {
            Some(&(_, other, meant)) => Err(ambiguous([(form, meaning), (other, meant)], game)),
            None => attempts.swap_remove(index).result,
        };
    }
    let faults = attempts
        .into_iter()
        .rev()
        .filter_map(|attempt| attempt.result.err());
    Err(faults
        .max_by_key(Fault::progress)
        .unwrap_or_else(|| Fault::new(Stage::Unreadable, "this is not a board")))
}

/// Shows two readings of one text, and how to choose.
pub(super) fn ambiguous(readings: [(Form, Meaning<'_>); 2], game: Game) -> Fault {
    let settings = [0, 1].map(|index| readings[index].0.setting(readings[1 - index].0, game));
    let show = |index: usize| match (readings[index], &settings[index]) {
        ((form, meaning), Some(_)) => format!("{meaning} as {} ({SLOT})", form.describe()),
        ((_, meaning), None) => meaning.to_string(),
    };
    let fault = Fault::new(
        Stage::Illegal,
        format_args!("two readings fit: {}, and {}", show(0), show(1)),
    );
    if readings[0].0 == readings[1].0 {
        fault.recommend(
            "write the rows as shown here, or give the shape with",
            Setting::Game,
        )
    } else {
        settings.into_iter().flatten().fold(fault, Fault::about)
    }
}
