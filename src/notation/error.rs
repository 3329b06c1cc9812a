//! Why a text was refused, and where.

use std::fmt;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::rules::Game;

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
    message: String,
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
pub(crate) struct Unproved {
    pub(crate) game: Game,
    /// Rows from the top, joined by `/`.
    pub(crate) board: String,
}

impl ParseError {
    pub(crate) fn unproved(&self) -> Option<&Unproved> {
        self.unproved.as_deref()
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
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
}

/// Why one reading of a text fails.
#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub(super) stage: Stage,
    pub(super) message: String,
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
pub(crate) fn excerpt(text: &str) -> String {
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
