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
    place: Option<Box<Place>>,
    unproved: Option<Box<Unproved>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    /// From 1, unless the text is one line.
    line: Option<usize>,
    character: usize,
    underlined: String,
}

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
        }
    }
}

/// Stands in a message for the name of a [`Setting`]. No [`excerpt`] holds it.
pub(super) const SLOT: char = '\0';

impl ParseError {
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
        let Some(place) = &self.place else {
            return Ok(());
        };
        match place.line {
            Some(line) => write!(f, " (line {line}, character {})", place.character)?,
            None => write!(f, " (character {})", place.character)?,
        }
        if f.alternate() {
            write!(f, "\n{}", place.underlined)?;
        }
        Ok(())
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
    /// It would be legal the other way up, or in other marks.
    Misread,
}

/// Why one reading of a text fails.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) stage: Stage,
    message: String,
    settings: Vec<Setting>,
    /// The addresses of the offending text. Readers pass slices around, not offsets, and
    /// [`Self::locate`] finds the slice in the whole again.
    addresses: Range<usize>,
    pub(super) unproved: Option<Box<Unproved>>,
}

impl Fault {
    pub(super) fn new(stage: Stage, message: impl fmt::Display) -> Self {
        Self {
            stage,
            message: message.to_string(),
            settings: Vec::new(),
            addresses: 0..0,
            unproved: None,
        }
    }

    pub(super) fn unreadable(part: &str, message: impl fmt::Display) -> Self {
        Self::new(Stage::Unreadable, message).at(part)
    }

    /// Blames `part`, a slice of the text being read.
    pub(super) fn at(self, part: &str) -> Self {
        let start = part.as_ptr().addr();
        Self {
            addresses: start..start + part.len(),
            ..self
        }
    }

    pub(super) fn advise(mut self, advice: impl fmt::Display) -> Self {
        self.message = format!("{}; {advice}", self.message);
        self
    }

    /// Says what the next [`SLOT`] of the message stands for.
    pub(super) fn about(mut self, setting: Setting) -> Self {
        self.settings.push(setting);
        self
    }

    /// Adds `advice`, which ends in the name of `setting`.
    pub(super) fn recommend(self, advice: impl fmt::Display, setting: Setting) -> Self {
        self.advise(format_args!("{advice} {SLOT}")).about(setting)
    }

    /// Orders faults by how much of the text was understood.
    pub(super) fn progress(&self) -> (Stage, usize) {
        (self.stage, self.addresses.start)
    }

    pub(super) fn locate(self, text: &str) -> ParseError {
        let place = || {
            let start = self.addresses.start.checked_sub(text.as_ptr().addr())?;
            Place::new(text, start..start + self.addresses.len()).map(Box::new)
        };
        ParseError {
            place: place(),
            message: self.message,
            settings: self.settings,
            unproved: self.unproved,
        }
    }
}

impl From<Fault> for ParseError {
    fn from(fault: Fault) -> Self {
        fault.locate("")
    }
}

impl Place {
    fn new(text: &str, span: Range<usize>) -> Option<Self> {
        let (above, part, below) = (
            text.get(..span.start)?,
            text.get(span.clone())?,
            text.get(span.end..)?,
        );
        let before = above.rsplit('\n').next()?;
        let character = before.chars().count() + 1;
        let (part, after) = match part.split_once('\n') {
            Some((first_line, _)) => (first_line, ""),
            None => (part, below.split('\n').next()?),
        };
        let before: String = match character.checked_sub(CONTEXT + 2) {
            Some(hidden) => ['…']
                .into_iter()
                .chain(before.chars().skip(hidden + 1).map(printable))
                .collect(),
            None => before.chars().map(printable).collect(),
        };
        let (part, after) = (excerpt(part), excerpt(after));
        let underline = " ".repeat(before.width()) + &"^".repeat(part.width().max(1));
        Some(Self {
            line: text
                .trim_end()
                .contains('\n')
                .then(|| above.matches('\n').count() + 1),
            character,
            underlined: format!("    {before}{part}{after}\n    {underline}"),
        })
    }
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
