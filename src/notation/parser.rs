//! What the user has said about a text before it is read.

use std::fmt;
use std::str::FromStr;

use super::error::Stage::{Illegal, OtherGame, Unreadable};
use super::error::{Fault, ParseError, SLOT, Setting};
use super::moves::Style;
use super::reading::Reading;
use super::{board, form, text};
use crate::game::{Game, Player, Position};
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
        let text = text::clean(text);
        match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
            [a, b, empty] if a == b || a == empty || b == empty => {
                Err(Unreadable.says("the three marks must differ"))
            }
            [a, b, empty] if ![a, b].contains(&"") => Ok(Self([a, b, empty].map(String::from))),
            _ => Err(Unreadable.says("give FIRST,SECOND,EMPTY, such as R,Y,e")),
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
    pub(super) game: Game,
    /// Whether the user gave these. The text may supply the rest.
    pub(super) is_shape_given: bool,
    is_k_given: bool,
    pub(super) notation: Option<Notation>,
    pub(super) marks: Option<Marks>,
    pub(super) to_move: Option<Player>,
}

impl Parser {
    /// The most bytes in one position.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Reads positions of `game`, in whichever form alone fits the text.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            is_shape_given: true,
            is_k_given: true,
            notation: None,
            marks: None,
            to_move: None,
        }
    }

    /// Lets a board or a game record give its own rows and columns. The other rules stay.
    #[must_use]
    pub fn with_any_shape(mut self) -> Self {
        self.is_shape_given = false;
        self
    }

    /// Lets a game record give the line length too. A bare board of another shape is refused, since
    /// its line length is never guessed.
    #[must_use]
    pub fn with_any_game(mut self) -> Self {
        self.is_k_given = false;
        self.with_any_shape()
    }

    /// Reads only `notation`.
    #[must_use]
    pub fn with_notation(mut self, notation: Notation) -> Self {
        self.notation = Some(notation);
        self
    }

    /// Reads boards in `marks`.
    #[must_use]
    pub fn with_marks(mut self, marks: Marks) -> Self {
        self.marks = Some(marks);
        self
    }

    /// Reads boards as [set-up positions](Position::set_up), with `player` to move.
    #[must_use]
    pub fn with_to_move(mut self, player: Player) -> Self {
        self.to_move = Some(player);
        self
    }

    /// The game, should the text say nothing of its own.
    pub fn game(&self) -> Game {
        self.game
    }

    /// Whether a text may give its own rows and columns.
    pub fn takes_any_shape(&self) -> bool {
        !self.is_shape_given
    }

    /// Whether `text` could be one cell of a board.
    pub fn is_cell(&self, text: &str) -> bool {
        self.is_one_cell(board::bare(&text::clean(text)))
    }

    /// The empty board, for a user who will go on in the notation asked for.
    pub fn empty(&self) -> Reading {
        let style = self.notation.and_then(Style::of);
        let style = style.unwrap_or(Style::usual(self.game));
        let empty = Reading::new(Position::new(self.game), style);
        self.turned(empty.clone()).unwrap_or(empty)
    }

    /// Reads a move list or a board. `limits` matter only for a board under gravity, whose legality
    /// takes a search.
    ///
    /// # Errors
    /// If the text is unreadable or illegal, or if two readings fit and mean different positions.
    pub fn parse(&self, text: &str, limits: &Limits) -> Result<Reading, ParseError> {
        let text = text::clean(text);
        let attempts = self.task(None, Some(limits)).attempts(&text);
        form::choose(attempts, self.game).map_err(|fault| fault.locate(&text))
    }

    /// `reading`, with the player to move that was asked for.
    pub(super) fn turned(&self, mut reading: Reading) -> Result<Reading, Fault> {
        let position = reading.position;
        if let Some(player) = self.to_move.filter(|&player| player != position.mover()) {
            let cells: Vec<_> = position.cells().collect();
            let turned = Position::set_up(position.game(), &cells, player);
            reading.position = turned.map_err(|error| Illegal.says(error))?;
            reading.start = reading.position;
            reading.moves.iter_mut().for_each(Vec::clear);
        }
        Ok(reading)
    }

    /// The only rows and columns that a board can have, unless it is free to give its own.
    pub(super) fn shape(&self) -> Option<(usize, usize)> {
        (self.is_shape_given || !self.is_k_given).then(|| (self.game.rows(), self.game.cols()))
    }

    /// The game on a board of this shape. `k` is the text's own line length, if it has one.
    pub(super) fn game_on(&self, shape: (usize, usize), k: Option<usize>) -> Result<Game, Fault> {
        let (game, k) = (self.game, k.filter(|_| !self.is_k_given));
        let (rows, cols) = (game.rows(), game.cols());
        let refuse = |why| OtherGame.says(format!("the board is {}×{}, {why}", shape.0, shape.1));
        if shape != (rows, cols) && self.is_shape_given {
            return Err(refuse(format!("but the game's is {rows}×{cols}")));
        }
        let shaped = Game::new(shape.0, shape.1, k.unwrap_or(game.k()));
        let shaped = shaped.map_err(|error| OtherGame.says(error))?;
        if shape != (rows, cols) && !self.is_k_given && k.is_none() {
            let fault = refuse(format!("so the line length must be given: use {SLOT}"));
            return Err(fault.about(Setting::LineLength));
        }
        Ok(shaped.with_rules_of(game))
    }

    /// This parser for `game`, with nothing left to the text.
    pub(super) fn for_game(&self, game: Game) -> Self {
        Self {
            notation: self.notation,
            marks: self.marks.clone(),
            to_move: self.to_move,
            ..Self::new(game)
        }
    }
}
