//! What the user has said about a text before it is read.

use std::fmt;
use std::str::FromStr;

use super::board::Alphabet;
use super::error::Stage::{Illegal, OtherGame, Unreadable};
use super::error::{Fault, ParseError, SLOT, Setting};
use super::moves::{Style, gomocup, pgn, sgf};
use super::reading::Reading;
use super::wrapping::unwrap;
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
    /// Moves as column and row, each counted from the centre, as in Gomocup's openings.
    Centre,
    /// The cells of a board, row by row from the top left.
    Board,
}

impl Notation {
    /// Every notation.
    pub const ALL: &[Self] = &[
        Self::Pairs,
        Self::Pairs1,
        Self::Cells0,
        Self::Cells1,
        Self::Numpad,
        Self::Names,
        Self::Columns,
        Self::Columns0,
        Self::Letters,
        Self::Centre,
        Self::Board,
    ];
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
    pub(super) is_k_given: bool,
    /// Gravity, misère and exact k.
    pub(super) are_switches_given: bool,
    /// The names of tags and columns whose word on the rules does not count.
    ignored: Vec<String>,
    pub(super) notation: Option<Notation>,
    pub(super) marks: Option<Marks>,
    pub(super) to_move: Option<Player>,
    pub(super) is_bottom_first: bool,
    pub(super) is_maker_breaker: bool,
    /// Where a move list begins, unless that is the empty board.
    pub(super) start: Option<Box<Position>>,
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
            are_switches_given: true,
            ignored: Vec::new(),
            notation: None,
            marks: None,
            to_move: None,
            is_bottom_first: false,
            is_maker_breaker: false,
            start: None,
        }
    }

    /// Lets a board or a game record give its own rows and columns. The other rules stay.
    #[must_use]
    pub fn with_any_shape(mut self) -> Self {
        self.is_shape_given = false;
        self
    }

    /// Lets a game record say which mark starts, and turn on gravity, misère or exact k, where it would
    /// otherwise be refused. If its shape is free too, it may choose renju. A record never turns one of
    /// those off.
    #[must_use]
    pub fn with_any_switches(mut self) -> Self {
        self.are_switches_given = false;
        self
    }

    /// Lets a game record give its shape, its switches and its line length. A bare board of another
    /// shape is refused, since its line length is never guessed.
    #[must_use]
    pub fn with_any_game(mut self) -> Self {
        self.is_k_given = false;
        self.with_any_shape().with_any_switches()
    }

    /// Disregards what a record's tag of this name, such as `RU`, says about the rules.
    #[must_use]
    pub fn ignoring(mut self, name: &str) -> Self {
        self.ignored.push(name.to_owned());
        self
    }

    /// Whether [`Self::ignoring`] was given this name, in any letter case.
    pub fn ignores(&self, name: &str) -> bool {
        self.ignored.iter().any(|it| it.eq_ignore_ascii_case(name))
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

    /// Reads boards whose bottom row comes first.
    #[must_use]
    pub fn with_bottom_first(mut self) -> Self {
        self.is_bottom_first = true;
        self
    }

    /// Reads boards as [set-up positions](Position::set_up), with `player` to move.
    #[must_use]
    pub fn with_to_move(mut self, player: Player) -> Self {
        self.to_move = Some(player);
        self
    }

    /// Plays move lists from `start`, whose rules and turn then hold. A board or a game record has a
    /// start of its own.
    #[must_use]
    pub fn with_start(self, start: Position) -> Self {
        Self {
            start: Some(Box::new(start)),
            to_move: None,
            ..self.for_game(start.game())
        }
    }

    /// Lets boards and move lists go on past a line of B's, as
    /// [`Solver::solve_maker_breaker`](crate::Solver::solve_maker_breaker) does.
    #[must_use]
    pub fn with_maker_breaker(mut self) -> Self {
        self.is_maker_breaker = true;
        self
    }

    /// The game, should the text say nothing of its own.
    pub fn game(&self) -> Game {
        self.game
    }

    /// The notation that was asked for.
    pub fn notation(&self) -> Option<Notation> {
        self.notation
    }

    /// Whether a text may give its own rows and columns.
    pub fn takes_any_shape(&self) -> bool {
        !self.is_shape_given
    }

    /// Whether `text` is a game record that says which game it is of, so that [`Self::with_any_game`]
    /// reads it with no help. A board or a list of moves does not.
    ///
    /// ```
    /// use inarow::Parser;
    ///
    /// assert!(Parser::names_game("(;GM[4]SZ[15];B[hh])"));
    /// assert!(Parser::names_game("[Game \"Connect Four\"] 4453"));
    /// assert!(!Parser::names_game("[Event \"club night\"] 1. h8 h9"));
    /// assert!(!Parser::names_game("h8 h9"));
    /// ```
    pub fn names_game(text: &str) -> bool {
        let text = text::clean(text);
        if sgf::is_record(&text) {
            return sgf::names_game(&text);
        }
        let text = unwrap(&text);
        let open_minded = Self::new(Game::default()).with_any_game();
        match pgn::read_tags(text, &open_minded) {
            Ok(Some(tagged)) => tagged.parser.is_shape_given,
            Ok(None) => gomocup::is_psq(text),
            Err(_) => false,
        }
    }

    /// Whether `text` could be one cell of a board.
    pub fn is_cell(&self, text: &str) -> bool {
        self.is_one_cell(board::bare(&text::clean(text)))
    }

    /// The player that a word names: a mark, `A` or `B`, `first` or `second`, or `black` or `white`.
    pub fn player(&self, word: &str) -> Option<Player> {
        let stone = |alphabet: Alphabet| alphabet.symbol(word, self)?.stone();
        match word.to_lowercase().as_str() {
            _ if let Some(player) = stone(Alphabet::Own) => Some(player),
            "a" | "first" | "black" => Some(Player::A),
            "b" | "second" | "white" => Some(Player::B),
            _ => stone(Alphabet::LettersAndZeros),
        }
    }

    /// The empty board, for a user who will go on in the notation asked for.
    pub fn empty(&self) -> Reading {
        let style = self.notation.and_then(Style::of);
        let style = style.unwrap_or(Style::usual(self.game));
        let empty = Reading::new(Position::new(self.game), style);
        self.with_turn_as_asked(empty.clone()).unwrap_or(empty)
    }

    /// Reads a move list or a board. `limits` matter only for a board whose legality takes a
    /// search, as under gravity or renju.
    ///
    /// # Errors
    /// If the text is unreadable or illegal, or if two readings fit and mean different positions.
    pub fn parse(&self, text: &str, limits: &Limits) -> Result<Reading, ParseError> {
        let text = text::clean(text);
        let attempts = self.task(None, Some(limits)).attempts(&text);
        form::choose(attempts, self.game).map_err(|fault| fault.locate(&text))
    }

    /// `reading`, with the player to move that was asked for.
    pub(super) fn with_turn_as_asked(&self, mut reading: Reading) -> Result<Reading, Fault> {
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
        let game = self.game;
        let k = k.filter(|_| !self.is_k_given);
        let rows = game.rows();
        let cols = game.cols();
        let refuse = |why| OtherGame.says(format!("the board is {}×{}, {why}", shape.0, shape.1));
        if shape != (rows, cols) && (self.is_shape_given || game.renju()) {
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

    /// This parser for `game`, whose shape and line length are no longer left to the text.
    #[must_use]
    pub fn for_game(&self, game: Game) -> Self {
        Self {
            game,
            is_shape_given: true,
            is_k_given: true,
            ..self.clone()
        }
    }
}
