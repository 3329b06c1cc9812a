//! What the user has said about a text before it is read.

use std::fmt;
use std::str::FromStr;

use super::error::{Fault, Stage};
use super::text;
use crate::rules::{Game, Mark, Player};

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
        let marks: Vec<_> = text::clean(text)
            .split(',')
            .map(|mark| mark.trim().to_owned())
            .collect();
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
}

impl Rules {
    /// The game on a board of this shape.
    pub(super) fn game_on(self, rows: usize, cols: usize) -> Result<Game, Fault> {
        let game = self.game;
        if (rows, cols) == (game.rows(), game.cols()) {
            return Ok(game);
        }
        let refuse = |why: String| {
            Fault::new(
                Stage::OtherGame,
                format_args!("the board is {rows}×{cols}, {why}"),
            )
        };
        if self.shape_given {
            return Err(refuse(format!(
                "but the game's is {}×{}",
                game.rows(),
                game.cols()
            )));
        }
        let shaped =
            Game::new(rows, cols, game.k()).map_err(|error| Fault::new(Stage::OtherGame, error))?;
        if !self.k_given {
            return Err(refuse(
                "so the line length must be given: use -k or --game".to_owned(),
            ));
        }
        Ok(self.switched(shaped))
    }

    /// The only rows and columns that a board can have, unless it is free to give its own.
    pub(super) fn shape(self) -> Option<(usize, usize)> {
        (self.shape_given || !self.k_given).then(|| (self.game.rows(), self.game.cols()))
    }

    /// These rules, with a line of `k` unless the user gave a length.
    pub(super) fn or_k(self, k: usize) -> Self {
        match Game::new(self.game.rows(), self.game.cols(), k) {
            Ok(game) if !self.k_given => Self {
                game: self.switched(game),
                k_given: true,
                ..self
            },
            _ => self,
        }
    }

    pub(crate) fn with_first(self, first: Mark) -> Self {
        Self {
            game: self.game.with_first(first),
            ..self
        }
    }

    /// `game` with these rules' gravity, misère and first mark.
    pub(super) fn switched(self, game: Game) -> Game {
        game.with_gravity(self.game.gravity())
            .with_misere(self.game.misere())
            .with_first(self.game.mark(Player::A))
    }
}

/// Rules that leave nothing to the text.
impl From<Game> for Rules {
    fn from(game: Game) -> Self {
        Self {
            game,
            shape_given: true,
            k_given: true,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Options {
    pub(crate) rules: Rules,
    pub(crate) notation: Option<Notation>,
    pub(crate) marks: Option<Marks>,
}
