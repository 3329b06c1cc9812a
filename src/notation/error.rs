//! Why a text was refused, and where.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::Notation;
use crate::game::{Game, Mark};

/// Characters of context shown on each side of the offending text.
const CONTEXT: usize = 36;

/// Why a text is not a position.
///
/// It prints as one line that names the cause and the place. The alternate form, `{:#}`, goes on
/// to show the offending text, underlined.
///
/// ```
/// use inarow::{Game, Position};
///
/// let error = Position::parse(Game::TICTACTOE, "b2 a1 b2").unwrap_err();
/// assert_eq!(error.to_string(), "move 3, b2, plays a cell that is already taken (character 7)");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    /// With a [`SLOT`] for each of the settings.
    message: String,
    settings: Vec<Setting>,
    /// In words, and on the lines after that the offending text, underlined.
    place: String,
    pub(super) unproved: Option<Box<Unproved>>,
    pub(super) stage: Stage,
    /// The addresses of the offending text. Readers pass slices around, not offsets, and
    /// [`Self::locate`] finds the slice in the whole again.
    addresses: Range<usize>,
}

/// The broad reason for a [`ParseError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParseErrorKind {
    /// The text is neither a board nor a move list.
    Unreadable,
    /// It is a board or a record, but not one of this game.
    OtherGame,
    /// It is a board or a move list that no legal game gives.
    Illegal,
    /// Two readings fit, and they mean different positions.
    Ambiguous,
}

/// Why one reading of a text fails, before its place is known.
pub(super) type Fault = ParseError;

/// A board whose legality a limit left unknown.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Unproved {
    /// The game that it would be a position of.
    pub game: Game,
    /// Rows from the top, joined by `/`.
    pub board: String,
}

/// Something to set, which a [`ParseError`] recommends. It prints as the library's name for it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Setting {
    /// This notation.
    Notation(Notation),
    /// The marks: these, or else any.
    Marks(Option<String>),
    /// This mark as the one that starts.
    First(Mark),
    /// The game.
    Game,
    /// The line length, or the whole game.
    LineLength,
    /// Gravity.
    Gravity,
    /// Lines of exactly k.
    Exact,
    /// Renju.
    Renju,
    /// The misère rule.
    Misere,
    /// That a board's bottom row comes first.
    BottomFirst,
    /// That A is to move on every board, whatever the numbers of stones.
    FirstToMove,
    /// That a record's tag or column of this name be ignored.
    Ignore(String),
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Notation(notation) => write!(f, "`Notation::{notation:?}`"),
            Self::Marks(Some(marks)) => write!(f, "the `Marks` {marks}"),
            Self::Marks(None) => f.write_str("`Parser::with_marks`"),
            Self::First(mark) => write!(f, "`Game::with_first(Mark::{mark})`"),
            Self::Game | Self::LineLength => f.write_str("another `Game`"),
            Self::Gravity => f.write_str("`Game::with_gravity`"),
            Self::Exact => f.write_str("`Game::with_exact`"),
            Self::Renju => f.write_str("`Game::RENJU`"),
            Self::Misere => f.write_str("`Game::with_misere`"),
            Self::BottomFirst => f.write_str("`Parser::with_bottom_first`"),
            Self::FirstToMove => f.write_str("`Parser::with_to_move(Player::A)`"),
            Self::Ignore(name) => write!(f, "`Parser::ignoring({name:?})`"),
        }
    }
}

/// Stands in a message for the name of a [`Setting`]. No [`excerpt`] holds it.
pub(super) const SLOT: char = '\0';

impl ParseError {
    /// The broad reason.
    pub fn kind(&self) -> ParseErrorKind {
        match self.stage {
            Stage::Unreadable | Stage::Ragged => ParseErrorKind::Unreadable,
            Stage::OtherGame => ParseErrorKind::OtherGame,
            Stage::BadMove | Stage::AfterEnd | Stage::Illegal | Stage::Misread => {
                ParseErrorKind::Illegal
            }
            Stage::Ambiguous => ParseErrorKind::Ambiguous,
        }
    }

    /// The board, if all that is wrong is that a limit left its legality unknown.
    pub fn unproved(&self) -> Option<&Unproved> {
        self.unproved.as_deref()
    }

    /// The same error, with a program's own `name` for each setting that it recommends.
    #[must_use]
    pub fn naming(mut self, name: impl Fn(&Setting) -> String) -> Self {
        for setting in self.settings.drain(..) {
            self.message = self.message.replacen(SLOT, &name(&setting), 1);
        }
        self
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.clone().naming(Setting::to_string).message)?;
        match self.place.split_once('\n') {
            Some((in_words, _)) if !f.alternate() => f.write_str(in_words),
            _ => f.write_str(&self.place),
        }
    }
}

impl std::error::Error for ParseError {}

/// How far a reading got. When none succeeds, the one that got furthest explains why.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// The text is not of this kind.
    Unreadable,
    /// The marks are a board's, but they make no rectangle.
    Ragged,
    /// The moves were read, and one is off the board or breaks a rule.
    BadMove,
    /// The moves are all on the board, but go on after the game's end.
    AfterEnd,
    /// The text is a board or a record, but not of this game.
    OtherGame,
    /// The board is the game's, but no legal play reaches it.
    Illegal,
    /// It would be legal the other way up, in other marks, or if the other player started.
    Misread,
    /// It is legal, but so is another reading.
    Ambiguous,
}

impl Stage {
    pub(super) fn says(self, message: impl fmt::Display) -> Fault {
        Fault {
            message: message.to_string(),
            settings: Vec::new(),
            place: String::new(),
            unproved: None,
            stage: self,
            addresses: 0..0,
        }
    }

    pub(super) fn at(self, part: &str, message: impl fmt::Display) -> Fault {
        self.says(message).at(part)
    }

    /// A fault that quotes `part`, and goes on with `complaint`.
    pub(super) fn quoting(self, part: &str, complaint: &str) -> Fault {
        self.at(part, format!("'{}' {complaint}", excerpt(part)))
    }
}

impl Fault {
    /// Blames `part`, a slice of the text being read.
    pub(super) fn at(mut self, part: &str) -> Self {
        self.addresses = part.as_ptr().addr()..part.as_ptr().addr() + part.len();
        self
    }

    /// This fault at another `stage`, if it `applies`.
    pub(super) fn at_stage_if(mut self, applies: bool, stage: Stage) -> Self {
        if applies {
            self.stage = stage;
        }
        self
    }

    /// Says what the next [`SLOT`] of the message stands for.
    pub(super) fn about(mut self, setting: Setting) -> Self {
        self.settings.push(setting);
        self
    }

    /// Adds `advice`, which ends in the name of `setting`.
    pub(super) fn recommend(mut self, advice: &str, setting: Setting) -> Self {
        self.message += &format!("; {advice} {SLOT}");
        self.about(setting)
    }

    /// Orders faults by how much of the text was understood.
    pub(super) fn progress(&self) -> (Stage, usize) {
        (self.stage, self.addresses.start)
    }

    /// Finds the blamed part in the whole `text`, and notes its line and character.
    pub(super) fn locate(mut self, text: &str) -> ParseError {
        let part = std::mem::take(&mut self.addresses);
        let start = part.start.checked_sub(text.as_ptr().addr());
        let found = start.and_then(|start| place(text, start, part.len()));
        self.place = found.unwrap_or_default();
        self
    }
}

/// ` (line 2, character 3)`, and below that the line with `length` bytes from `start` underlined.
fn place(text: &str, start: usize, length: usize) -> Option<String> {
    let (above, rest) = text.split_at_checked(start)?;
    let before = above.rsplit('\n').next()?;
    let rest_of_line = rest.get(..length).and(rest.split('\n').next())?;
    let (part, after) = rest_of_line.split_at(length.min(rest_of_line.len()));
    let part = excerpt(part);
    let after = excerpt(after);
    let character = before.chars().count() + 1;
    let hidden = character.saturating_sub(CONTEXT + 1);
    let shown: String = before.chars().skip(hidden).map(printable).collect();
    let before = "…".repeat(hidden.min(1)) + &shown;
    let underline = " ".repeat(before.width()) + &"^".repeat(part.width().max(1));
    let line = if text.trim_end().contains('\n') {
        format!("line {}, ", above.matches('\n').count() + 1)
    } else {
        String::new()
    };
    let shown = format!("    {before}{part}{after}\n    {underline}");
    Some(format!(" ({line}character {character})\n{shown}"))
}

/// The start of the user's text, made safe to show in a one-line message.
pub(super) fn excerpt(text: &str) -> String {
    let mut chars = text.chars().map(printable);
    let mut shown: String = chars.by_ref().take(CONTEXT).collect();
    shown.extend(chars.next().map(|_| '…'));
    shown
}

fn printable(c: char) -> char {
    match c {
        _ if c.is_whitespace() => ' ',
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}
