//! What the user has said about a text before it is read.

use std::fmt;
use std::str::FromStr;

use super::error::{Fault, ParseError, SLOT, Setting, Stage};
use super::form::{self, Task};
use super::moves::Style;
use super::reading::Reading;
use super::text;
use crate::game::{Game, Mark, Player, Position};
use crate::runtime::Limits;

/// A way of writing a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Notation {
    /// Moves as row and column, from 0.
    Pairs,
    /// Moves as row and column, from 1.
    Pairs1,
    /// Moves as cell numbers from 0, row by row from the top left.
    Cells0,
    /// Moves as cell numbers from 1, row by row from the top left.
    Cells1,
    /// Moves as on a numeric keypad: 1 is the bottom left.
    Numpad,
    /// Moves as cell names: a1 is the bottom left.
    Names,
    /// Moves as columns from 1, under gravity.
    Columns,
    /// Moves as columns from 0, under gravity.
    Columns0,
    /// Moves as column letters from a, under gravity.
    Letters,
    /// The cells of a board, row by row from the top left.
    Board,
}

/// Writes its name in lower case.
impl fmt::Display for Notation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// Marks of one's own for the first player, the second player and an empty cell. They are parsed
/// from text such as `R,Y,e`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marks(pub(super) [String; 3]);

impl FromStr for Marks {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let marks: Vec<_> = text::clean(text)
            .split(',')
            .map(|mark| mark.trim().to_owned())
            .collect();
        match <[String; 3]>::try_from(marks) {
            Ok([a, b, empty]) if a == b || a == empty || b == empty => {
                Err(Fault::new(Stage::Unreadable, "the three marks must differ").into())
            }
            Ok(marks) if !marks[0].is_empty() && !marks[1].is_empty() => Ok(Self(marks)),
            _ => {
                Err(Fault::new(Stage::Unreadable, "give FIRST,SECOND,EMPTY, such as R,Y,e").into())
            }
        }
    }
}

/// The rules as far as they were given. The text may supply the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Given {
    /// The game, should the text say nothing of its own.
    pub(crate) game: Game,
    pub(crate) shape_given: bool,
    pub(crate) k_given: bool,
}

impl Given {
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
            return Err(
                refuse(format!("so the line length must be given: use {SLOT}"))
                    .about(Setting::LineLength),
            );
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

    /// `game` with these rules' switches and first mark.
    pub(super) fn switched(self, game: Game) -> Game {
        game.with_gravity(self.game.gravity())
            .with_misere(self.game.misere())
            .with_exact(self.game.exact())
            .with_first(self.game.mark(Player::A))
    }
}

/// Rules that leave nothing to the text.
impl From<Game> for Given {
    fn from(game: Game) -> Self {
        Self {
            game,
            shape_given: true,
            k_given: true,
        }
    }
}

/// Reads positions as people write them, with what is known beforehand about the text.
///
/// ```
/// use inarow::{Game, Limits, Notation, Parser};
///
/// let parser = Parser::new(Game::TICTACTOE).with_notation(Notation::Numpad);
/// let reading = parser.parse("7 5", &Limits::default())?;
/// assert_eq!(reading.position.to_string(), "X../.O./...");
/// assert_eq!(reading.name(reading.position.legal_moves()[0]), "8");
/// # Ok::<(), inarow::ParseError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Parser {
    pub(super) given: Given,
    pub(super) notation: Option<Notation>,
    pub(super) marks: Option<Marks>,
    pub(super) to_move: Option<Player>,
}

impl Parser {
    /// Reads positions of `game`, in whichever form alone fits the text.
    pub fn new(game: Game) -> Self {
        Self {
            given: game.into(),
            notation: None,
            marks: None,
            to_move: None,
        }
    }

    /// Lets a board or a game record give its own rows and columns. The other rules stay.
    #[must_use]
    pub fn with_any_shape(mut self) -> Self {
        self.given.shape_given = false;
        self
    }

    /// Lets a game record give the line length too. A bare board of another shape is refused, since
    /// its line length is never guessed.
    #[must_use]
    pub fn with_any_game(mut self) -> Self {
        self.given.k_given = false;
        self.with_any_shape()
    }

    /// Reads only `notation`.
    #[must_use]
    pub fn with_notation(self, notation: Notation) -> Self {
        Self {
            notation: Some(notation),
            ..self
        }
    }

    /// Reads boards in `marks`.
    #[must_use]
    pub fn with_marks(self, marks: Marks) -> Self {
        Self {
            marks: Some(marks),
            ..self
        }
    }

    /// Reads boards as [set-up positions](Position::set_up), with `player` to move.
    #[must_use]
    pub fn with_to_move(self, player: Player) -> Self {
        Self {
            to_move: Some(player),
            ..self
        }
    }

    /// `reading`, with the player to move that was asked for.
    pub(super) fn turned(&self, reading: Reading) -> Result<Reading, Fault> {
        match self
            .to_move
            .filter(|&player| player != reading.position.mover())
        {
            None => Ok(reading),
            Some(player) => {
                let (game, cells): (_, Vec<_>) =
                    (reading.position.game(), reading.position.cells().collect());
                Ok(reading.set_up(
                    Position::set_up(game, &cells, player)
                        .map_err(|error| Fault::new(Stage::Illegal, error))?,
                ))
            }
        }
    }

    /// The game, should the text say nothing of its own.
    pub fn game(&self) -> Game {
        self.given.game
    }

    /// Whether a text may give its own rows and columns.
    pub fn takes_any_shape(&self) -> bool {
        !self.given.shape_given
    }

    /// The empty board, for a user who will go on in the notation asked for.
    pub fn empty(&self) -> Reading {
        let style = self
            .notation
            .and_then(Style::of)
            .unwrap_or(Style::usual(self.game()));
        let empty = Reading::of_moves(Position::new(self.game()), Vec::new(), style);
        self.turned(empty.clone()).unwrap_or(empty)
    }

    /// Reads a move list or a board. `limits` matter only for a board under gravity, whose legality
    /// takes a search.
    ///
    /// # Errors
    /// If the text is unreadable or illegal, or if two readings fit and mean different positions.
    pub fn parse(&self, text: &str, limits: &Limits) -> Result<Reading, ParseError> {
        let text = text::clean(text);
        let task = Task {
            parser: self,
            form: None,
            limits: Some(limits),
        };
        form::choose(form::attempts(&text, &task), self.game()).map_err(|fault| fault.locate(&text))
    }
}
