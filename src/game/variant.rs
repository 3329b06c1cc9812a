//! The board's shape, the line length and the rule switches.

use std::fmt;
use std::num::IntErrorKind;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Cell, Goal, Length, Mark, Outcome, Placement, Player, Rules};

/// The rules of one k-in-a-row game.
///
/// ```
/// use inarow::Game;
///
/// let game = Game::new(6, 7, 4)?.with_gravity(true);
/// assert_eq!(game, "connect4".parse()?);
/// assert!(Game::new(27, 3, 3).is_err());
/// # Ok::<(), inarow::GameError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct Game {
    rows: u8,
    cols: u8,
    k: u16,
    rules: Rules,
    first: Mark,
}

/// Why there is no such [`Game`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// Rows, columns or the line length is zero.
    #[error("rows, columns and k must each be at least 1")]
    Zero,
    /// The board is past the size limit.
    #[error(
        "the board is too large: the limit is {} on a side and {} cells",
        Game::MAX_SIDE,
        Game::MAX_CELLS
    )]
    TooLarge,
    /// The line length is past the size limit.
    #[error("k is too large: the limit is {}", Game::MAX_CELLS)]
    LineTooLong,
    /// Renju was asked for with another board, or with a rule switch.
    #[error("renju is played on 15,15,5, and goes with none of gravity, misère and exact")]
    Renju,
    /// The text is neither a game's name nor three numbers.
    #[error(
        "'{0}' is not a game: give ROWS,COLS,K or one of tictactoe, connect4, gomoku, gomoku-standard, renju"
    )]
    Unknown(String),
}

impl Game {
    pub(crate) const MAX_SIDE: usize = 26;
    /// The most cells that a board may have.
    pub const MAX_CELLS: usize = 400;

    /// Noughts and crosses: 3,3,3.
    pub const TICTACTOE: Self = Self::plain(3, 3, 3);
    /// Connect Four: 6,7,4 with gravity.
    pub const CONNECT4: Self = Self::plain(6, 7, 4).with_gravity(true);
    /// Free-style gomoku: 15,15,5.
    pub const GOMOKU: Self = Self::plain(15, 15, 5);
    /// Standard gomoku: 15,15,5, where a line is exactly five long.
    pub const GOMOKU_STANDARD: Self = Self::GOMOKU.with_exact(true);
    /// Renju: 15,15,5, where A is Black. Black wins only by exactly five, and loses by a
    /// [`Foul`](crate::Foul). White wins by five or more. Nobody passes, and the first move is free.
    ///
    /// It has no switches of its own: turning one on gives [`Self::GOMOKU`] with that switch.
    pub const RENJU: Self = Self {
        rules: Rules(Placement::Free, Goal::MakeLine, Length::Renju),
        ..Self::GOMOKU
    };

    const NAMED: [(&'static str, Self); 5] = [
        ("tictactoe", Self::TICTACTOE),
        ("connect4", Self::CONNECT4),
        ("gomoku", Self::GOMOKU),
        ("gomokustandard", Self::GOMOKU_STANDARD),
        ("renju", Self::RENJU),
    ];

    const fn plain(rows: u8, cols: u8, k: u16) -> Self {
        Self {
            rows,
            cols,
            k,
            rules: Rules(Placement::Free, Goal::MakeLine, Length::AtLeast),
            first: Mark::X,
        }
    }

    /// `k` in a row on `rows` by `cols` cells: no gravity, a line wins, and X starts.
    ///
    /// # Errors
    /// If a number is zero, a side is over 26, or the cells or `k` are over 400.
    pub const fn new(rows: usize, cols: usize, k: usize) -> Result<Self, GameError> {
        if rows == 0 || cols == 0 || k == 0 {
            Err(GameError::Zero)
        } else if rows > Self::MAX_SIDE || cols > Self::MAX_SIDE || rows * cols > Self::MAX_CELLS {
            Err(GameError::TooLarge)
        } else if k > Self::MAX_CELLS {
            Err(GameError::LineTooLong)
        } else {
            Ok(Self::plain(rows as u8, cols as u8, k as u16))
        }
    }

    /// With gravity, a stone drops to the lowest empty cell of its column.
    #[must_use]
    pub const fn with_gravity(mut self, gravity: bool) -> Self {
        if gravity {
            self = self.without_fouls();
        }
        self.rules.0 = if gravity {
            Placement::Gravity
        } else {
            Placement::Free
        };
        self
    }

    /// Under misère, whoever makes a line loses.
    #[must_use]
    pub const fn with_misere(mut self, misere: bool) -> Self {
        if misere {
            self = self.without_fouls();
        }
        self.rules.1 = if misere {
            Goal::AvoidLine
        } else {
            Goal::MakeLine
        };
        self
    }

    /// With `exact`, a run longer than k is no line, and play goes on.
    #[must_use]
    pub const fn with_exact(mut self, exact: bool) -> Self {
        self.rules.2 = if exact {
            Length::Exactly
        } else if self.renju() {
            Length::Renju
        } else {
            Length::AtLeast
        };
        self
    }

    /// This game with those of the switches that are true turned on, as a command line's flags do.
    ///
    /// # Errors
    /// If it is renju, and any is.
    pub const fn adding(self, gravity: bool, misere: bool, exact: bool) -> Result<Self, GameError> {
        if self.renju() && (gravity || misere || exact) {
            return Err(GameError::Renju);
        }
        Ok(self
            .with_gravity(self.gravity() || gravity)
            .with_misere(self.misere() || misere)
            .with_exact(self.exact() || exact))
    }

    const fn without_fouls(mut self) -> Self {
        if self.renju() {
            self.rules.2 = Length::AtLeast;
        }
        self
    }

    /// The game without fouls in which both players' lines are as `player`'s are here.
    pub(crate) const fn lines_of(self, player: Player) -> Self {
        match player {
            Player::A if self.renju() => self.with_exact(true),
            _ => self.without_fouls(),
        }
    }

    /// Sets the mark that player A uses. It changes only how boards are read and written.
    #[must_use]
    pub const fn with_first(self, first: Mark) -> Self {
        Self { first, ..self }
    }

    /// This board and line, with the switches and the first mark of `other`. Renju keeps its own board.
    pub(crate) const fn with_rules_of(self, other: Self) -> Self {
        if other.renju() {
            return other;
        }
        Self {
            rules: other.rules,
            first: other.first,
            ..self
        }
    }

    /// The number of rows.
    #[inline]
    pub const fn rows(self) -> usize {
        self.rows as usize
    }

    /// The number of columns.
    #[inline]
    pub const fn cols(self) -> usize {
        self.cols as usize
    }

    /// The length of a line.
    #[inline]
    pub const fn k(self) -> usize {
        self.k as usize
    }

    /// Whether stones drop.
    #[inline]
    pub const fn gravity(self) -> bool {
        matches!(self.rules.0, Placement::Gravity)
    }

    /// Whether a line loses.
    #[inline]
    pub const fn misere(self) -> bool {
        matches!(self.rules.1, Goal::AvoidLine)
    }

    /// Whether a line is exactly k long, for both players. So it is false under renju.
    #[inline]
    pub const fn exact(self) -> bool {
        matches!(self.rules.2, Length::Exactly)
    }

    /// Whether it is [renju](Self::RENJU).
    #[inline]
    pub const fn renju(self) -> bool {
        matches!(self.rules.2, Length::Renju)
    }

    pub(crate) const fn rules(self) -> Rules {
        self.rules
    }

    /// The mark that `player` uses.
    #[inline]
    pub const fn mark(self, player: Player) -> Mark {
        match player {
            Player::A => self.first,
            Player::B => self.first.other(),
        }
    }

    /// The same rules on ever smaller boards, the longer side shrinking first.
    pub(crate) fn smaller(self) -> impl Iterator<Item = Self> {
        let shrink = |game: &Self| {
            let mut smaller = *game;
            if game.rows >= game.cols {
                smaller.rows -= 1;
            } else {
                smaller.cols -= 1;
            }
            (smaller.rows > 0).then_some(smaller)
        };
        std::iter::successors(shrink(&self), shrink)
    }

    /// Who uses `mark`.
    #[inline]
    pub fn player(self, mark: Mark) -> Player {
        if mark == self.first {
            Player::A
        } else {
            Player::B
        }
    }

    /// The number of cells.
    #[inline]
    pub const fn cells(self) -> usize {
        self.rows() * self.cols()
    }

    #[inline]
    pub(crate) const fn contains(self, cell: Cell) -> bool {
        cell.row() < self.rows() && cell.col() < self.cols()
    }

    /// The cell's number, row by row from the top left, which is also its bit.
    #[inline]
    pub(crate) const fn index(self, cell: Cell) -> usize {
        cell.row() * self.cols() + cell.col()
    }

    /// The inverse of [`Self::index`].
    #[inline]
    pub(crate) const fn cell(self, index: usize) -> Cell {
        Cell::new((index / self.cols()) as u8, (index % self.cols()) as u8)
    }

    /// The name of a cell on the board: `a1` is the bottom left.
    pub fn cell_name(self, cell: Cell) -> String {
        format!(
            "{}{}",
            char::from(b'a'.saturating_add(cell.col() as u8)),
            self.rows().saturating_sub(cell.row())
        )
    }

    /// A player with their mark: `A (X)`.
    pub fn player_name(self, player: Player) -> String {
        format!("{player} ({})", self.mark(player))
    }

    /// The rules in a sentence: `3×3 board, 3 in a row wins, X starts`.
    pub fn describe(self) -> String {
        if self.renju() {
            let black = self.first;
            return format!("renju, 15×15 board, {black} is Black, starts, and loses by a foul");
        }
        format!(
            "{}×{} board{}, {}{} in a row {}, {} starts",
            self.rows,
            self.cols,
            if self.gravity() { " with gravity" } else { "" },
            if self.exact() { "exactly " } else { "" },
            self.k,
            if self.misere() { "loses" } else { "wins" },
            self.first
        )
    }

    /// The result when `maker` completes a line.
    #[inline]
    pub(crate) fn line_outcome(self, maker: Player) -> Outcome {
        match self.rules.1 {
            Goal::MakeLine => maker.into(),
            Goal::AvoidLine => maker.opponent().into(),
        }
    }

    /// How many more moves `player` gets after `ply` moves, should the board fill up.
    #[inline]
    pub(crate) fn moves_left(self, player: Player, ply: usize) -> usize {
        (self.cells() - ply + usize::from(player == Player::at_ply(ply))) / 2
    }
}

impl Default for Game {
    fn default() -> Self {
        Self::TICTACTOE
    }
}

/// Writes `ROWS,COLS,K`, then any rule switches in words. Renju has only its name.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.renju() {
            return f.write_str("renju");
        }
        let exact = if self.exact() { " exact" } else { "" };
        let misere = if self.misere() { " misère" } else { "" };
        let gravity = if self.gravity() { " with gravity" } else { "" };
        let Self { rows, cols, k, .. } = self;
        write!(f, "{rows},{cols},{k}{exact}{misere}{gravity}")
    }
}

/// Reads `ROWS,COLS,K`, `tictactoe`, `connect4`, `gomoku`, `gomoku-standard` or `renju`.
impl FromStr for Game {
    type Err = GameError;

    fn from_str(text: &str) -> Result<Self, GameError> {
        let name = text.to_ascii_lowercase().replace(['-', '_', ' '], "");
        if let Some(&(_, game)) = Self::NAMED.iter().find(|(known, _)| *known == name) {
            return Ok(game);
        }
        let number = |part: &str| match part.trim().parse::<usize>() {
            Err(error) if *error.kind() == IntErrorKind::PosOverflow => Some(usize::MAX),
            parsed => parsed.ok(),
        };
        match text.split(',').map(number).collect::<Vec<_>>()[..] {
            [Some(rows), Some(cols), Some(k)] => Self::new(rows, cols, k),
            _ => Err(GameError::Unknown(text.to_owned())),
        }
    }
}

/// A game as JSON has it.
#[derive(Serialize, Deserialize)]
struct Fields {
    rows: usize,
    cols: usize,
    k: usize,
    gravity: bool,
    misere: bool,
    #[serde(default)]
    exact: bool,
    #[serde(default)]
    renju: bool,
    first: Mark,
}

impl TryFrom<Fields> for Game {
    type Error = GameError;

    fn try_from(raw: Fields) -> Result<Self, GameError> {
        let game = match Self::new(raw.rows, raw.cols, raw.k)? {
            plain if !raw.renju => plain,
            Self::GOMOKU => Self::RENJU,
            _ => return Err(GameError::Renju),
        };
        let game = game.adding(raw.gravity, raw.misere, raw.exact)?;
        Ok(game.with_first(raw.first))
    }
}

impl From<Game> for Fields {
    fn from(game: Game) -> Self {
        Self {
            rows: game.rows(),
            cols: game.cols(),
            k: game.k(),
            gravity: game.gravity(),
            misere: game.misere(),
            exact: game.exact(),
            renju: game.renju(),
            first: game.first,
        }
    }
}
