//! What the user has said about a text before it is read.

use std::fmt;
use std::str::FromStr;

use crate::rules::{Game, Mark};

/// A way of writing a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub(crate) enum Notation {
    /// Moves as row and column, from 0
    Pairs,
    /// Moves as row and column, from 1
    Pairs1,
    /// Moves as cell numbers from 0, row by row from the top left
    Cells0,
    /// Moves as cell numbers from 1, row by row from the top left
    Cells1,
    /// Moves as on a numeric keypad: 1 is the bottom left
    Numpad,
    /// Moves as cell names: a1 is the bottom left
    Names,
    /// Moves as columns from 1, under gravity
    Columns,
    /// Moves as columns from 0, under gravity
    Columns0,
    /// The cells of a board, row by row from the top left
    Board,
}

/// Writes the name that `--notation` takes.
impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// The user's own marks for the first player, the second player and an empty cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Marks(pub(super) [String; 3]);

impl FromStr for Marks {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let marks: Vec<_> = text.split(',').map(|mark| mark.trim().to_owned()).collect();
        match <[String; 3]>::try_from(marks) {
            Ok([a, b, empty]) if a == b || a == empty || b == empty => {
                Err("the three marks must differ")
            }
            Ok(marks) if !marks[0].is_empty() && !marks[1].is_empty() => Ok(Self(marks)),
            _ => Err("give FIRST,SECOND,EMPTY, such as R,Y,e"),
        }
    }
}

/// The rules as far as they were given. The text may supply the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rules {
    /// The game, should the text say nothing of its own.
    pub(crate) game: Game,
    pub(crate) shape_given: bool,
    pub(crate) k_given: bool,
    pub(crate) first: Option<Mark>,
}

/// Rules that leave nothing to the text.
impl From<Game> for Rules {
    fn from(game: Game) -> Self {
        Self {
            game,
            shape_given: true,
            k_given: true,
            first: Some(game.mark(crate::rules::Player::A)),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub(crate) rules: Rules,
    pub(crate) notation: Option<Notation>,
    pub(crate) marks: Option<Marks>,
}
