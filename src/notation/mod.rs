//! Reads positions as people write them. `docs/notation.md` lists the forms and the conventions.

mod board;
mod compact;
mod error;
mod form;
mod moves;
mod options;
mod reading;
mod settle;
mod text;

pub use error::ParseError;
pub(crate) use error::{Unproved, excerpt};
pub(crate) use options::{Marks, Notation, Options, Rules};
pub(crate) use reading::Reading;
pub(crate) use settle::{Reader, Survey, Written, is_cell};
pub(crate) use text::{MAX_BYTES, MAX_NESTING, UTF8_BOM, decode, is_wordy, utf16_order};

use crate::limits::Limits;
use crate::position::Position;
use crate::rules::Game;
use form::Task;

impl Position {
    /// Reads a move list or a board of `game`, in any of the usual forms.
    ///
    /// Pairs are row and column from 0, columns count from 1, and `a1` is the bottom left. Under
    /// gravity, the search that proves a board legal has no limit here; [`Self::from_cells`] takes
    /// one.
    ///
    /// ```
    /// use inarow::{Game, Position};
    ///
    /// for text in ["[[0,0],[1,1]]", "a3 b2", "X../.O./...", "[[1,0,0],[0,-1,0],[0,0,0]]"] {
    ///     assert_eq!(Position::parse(Game::TICTACTOE, text)?.to_string(), "X../.O./...");
    /// }
    /// assert_eq!(Position::parse(Game::CONNECT4, "4453")?.ply(), 4);
    /// # Ok::<(), inarow::ParseError>(())
    /// ```
    ///
    /// # Errors
    /// If the text is unreadable or illegal, or if two readings fit and mean different positions.
    pub fn parse(game: Game, text: &str) -> Result<Self, ParseError> {
        let options = Options {
            rules: game.into(),
            notation: None,
            marks: None,
        };
        read(text, &options, &Limits::default()).map(|reading| reading.position)
    }
}

/// Whether `line` is the first of a game record that goes on over more lines.
pub(crate) fn opens_game_record(line: &str) -> bool {
    moves::psq::is_record(line) || (moves::sgf::is_record(line) && !line.contains(')'))
}

/// `limits` matter only for a board under gravity.
pub(crate) fn read(text: &str, options: &Options, limits: &Limits) -> Result<Reading, ParseError> {
    let text = text::clean(text);
    let task = Task {
        options,
        form: None,
        limits: Some(limits),
    };
    form::choose(form::attempts(&text, &task), options.rules.game)
        .map_err(|fault| fault.locate(&text))
}

/// Reads a file's worth of UTF-8 or UTF-16.
pub(crate) fn read_bytes(
    bytes: &[u8],
    options: &Options,
    limits: &Limits,
) -> Result<Reading, ParseError> {
    if bytes.len() > MAX_BYTES {
        return Err(form::too_long().into());
    }
    // A game record may name its players in an older encoding.
    read(
        &decode(bytes).unwrap_or_else(|error| error.lossy),
        options,
        limits,
    )
}
