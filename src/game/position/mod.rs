//! Legal positions.

mod board;
pub(crate) mod drop_order;
pub(crate) mod exact_order;
mod validate;

use std::fmt;

pub(crate) use board::Board;
pub use validate::BoardError;

use crate::game::{Cell, Game, Geometry, MAX_WORDS, Outcome, Player, Symmetry, with_width};

/// A position that some legal game reaches, or that follows one that was [set up](Self::set_up).
///
/// It prints as its rows from the top, joined by `/`.
///
/// ```
/// use inarow::{Cell, Game, Outcome, Position};
///
/// let moves = [(0, 0), (2, 0), (1, 1), (2, 1), (2, 2)].map(|(row, col)| Cell::new(row, col));
/// let position = Position::from_moves(Game::TICTACTOE, moves)?;
/// assert_eq!(position.to_string(), "X../.X./OOX");
/// assert_eq!(position.outcome(), Some(Outcome::A));
/// # Ok::<(), inarow::MoveError>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    game: Game,
    board: Board<MAX_WORDS>,
    ply: u16,
    outcome: Option<Outcome>,
    origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin {
    Played,
    SetUp,
    /// Set up, with B to move where the number of stones is even.
    OutOfTurn,
}

/// A move that the rules forbid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("move {number}, {cell}, {cause}")]
#[non_exhaustive]
pub struct MoveError {
    /// Which move of the game it is, from 1.
    pub number: usize,
    /// Where it was played.
    pub cell: Cell,
    /// What forbids it.
    pub cause: MoveFault,
}

/// What forbids a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MoveFault {
    /// There is no such cell.
    #[error("is off the board")]
    OffBoard,
    /// The cell holds a stone.
    #[error("plays a cell that is already taken")]
    Taken,
    /// Under gravity, the cell below is empty.
    #[error("would float: the cell below it is empty")]
    Floating,
    /// The move before ended the game, with this result.
    #[error("comes after the game ended: {}", match .0 {
        Outcome::A => "A had won",
        Outcome::B => "B had won",
        Outcome::Draw => "the board was full",
    })]
    GameOver(Outcome),
}

impl Position {
    /// The empty board.
    pub fn new(game: Game) -> Self {
        Self {
            game,
            board: Board::default(),
            ply: 0,
            outcome: None,
            origin: Origin::Played,
        }
    }

    /// The position after `moves`, A's first.
    ///
    /// # Errors
    /// At the first move that the rules forbid.
    pub fn from_moves(
        game: Game,
        moves: impl IntoIterator<Item = Cell>,
    ) -> Result<Self, MoveError> {
        let mut position = Self::new(game);
        moves
            .into_iter()
            .try_for_each(|cell| position.place(cell))?;
        Ok(position)
    }

    /// Wraps a board that an engine reached by legal moves.
    pub(crate) fn from_board_unchecked<const N: usize>(
        geometry: &Geometry<N>,
        board: Board<N>,
    ) -> Self {
        let ply = board.ply();

        debug_assert!(!geometry.has_made(board.stones(Player::at_ply(ply))));
        Self {
            game: geometry.game,
            board: board.resize(),
            ply: ply as u16,
            outcome: board.outcome(geometry),
            origin: Origin::Played,
        }
    }

    /// The rules in force.
    #[inline]
    pub fn game(&self) -> Game {
        self.game
    }

    /// How many moves have been played.
    #[inline]
    pub fn ply(&self) -> usize {
        usize::from(self.ply)
    }

    /// The result, if the game is over.
    #[inline]
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Whose turn it is, unless the game is over.
    #[inline]
    pub fn to_move(&self) -> Option<Player> {
        self.outcome.is_none().then(|| self.mover())
    }

    /// Whether it comes from a set-up that no game is known to reach.
    #[inline]
    pub fn is_set_up(&self) -> bool {
        self.origin != Origin::Played
    }

    /// Whose turn it would be, were the game not over.
    #[inline]
    pub(crate) fn mover(&self) -> Player {
        self.aligned_player(Player::at_ply(self.ply()))
    }

    /// The engines tell whose turn it is from the number of stones. Where that would be wrong, this
    /// is the position with the players exchanged.
    #[inline]
    pub(crate) fn aligned(&self) -> Self {
        if self.origin == Origin::OutOfTurn {
            self.exchanged(Origin::SetUp)
        } else {
            *self
        }
    }

    /// The reverse, for a position that follows the aligned one.
    #[inline]
    pub(crate) fn adopt(&self, later: Self) -> Self {
        if self.origin == Origin::OutOfTurn {
            later.exchanged(self.origin)
        } else {
            Self {
                origin: self.origin,
                ..later
            }
        }
    }

    fn exchanged(&self, origin: Origin) -> Self {
        Self {
            board: self.board.swapped(),
            outcome: self.outcome.map(Outcome::exchanged),
            origin,
            ..*self
        }
    }

    /// Who `player` is in the aligned position, and the reverse.
    #[inline]
    pub(crate) fn aligned_player(&self, player: Player) -> Player {
        if self.origin == Origin::OutOfTurn {
            player.opponent()
        } else {
            player
        }
    }

    #[inline]
    pub(crate) fn aligned_outcome(&self, outcome: Outcome) -> Outcome {
        if self.origin == Origin::OutOfTurn {
            outcome.exchanged()
        } else {
            outcome
        }
    }

    /// Whose stone is on `cell`, if it is on the board and taken.
    #[inline]
    pub fn stone(&self, cell: Cell) -> Option<Player> {
        let owns = |player: &Player| self.board.0[player.index()].contains(self.game.index(cell));
        self.game
            .contains(cell)
            .then(|| Player::BOTH.into_iter().find(owns))?
    }

    /// Whose stone is on each cell, row by row from the top left, as [`Self::from_cells`] takes them.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Option<Player>> {
        let [a, b] = &self.board.0;
        (0..self.game.cells()).map(|cell| {
            [None, Some(Player::A), Some(Player::B), None]
                [usize::from(a.contains(cell)) + 2 * usize::from(b.contains(cell))]
        })
    }

    /// The one position that stands for all of this one's rotations and reflections; under gravity,
    /// for it and its mirror image.
    #[must_use]
    pub fn canonical(&self) -> Self {
        Self {
            board: self.board.canonical(&Symmetry::group(self.game)),
            ..*self
        }
    }

    /// The legal moves, row by row from the top left.
    pub fn legal_moves(&self) -> Vec<Cell> {
        if self.outcome.is_some() {
            return Vec::new();
        }
        with_width!(self.game, N => {
            let playable = Geometry::<N>::new(self.game).playable(self.board::<N>().occupied());
            playable.into_iter().map(|index| self.game.cell(index)).collect()
        })
    }

    /// The position after the player to move takes `cell`.
    ///
    /// # Errors
    /// If the rules forbid the move.
    pub fn play(&self, cell: Cell) -> Result<Self, MoveError> {
        let mut next = *self;
        next.place(cell).map(|()| next)
    }

    /// Each legal move with the position that it leads to.
    pub fn children(&self) -> impl Iterator<Item = (Cell, Self)> {
        self.legal_moves()
            .into_iter()
            .filter_map(|cell| Some((cell, self.play(cell).ok()?)))
    }

    /// Where a stone dropped into `col` lands, unless the column is full or off the board.
    pub fn landing(&self, col: usize) -> Option<Cell> {
        let col = u8::try_from(col).ok()?;
        let mut upwards = (0..self.game.rows() as u8)
            .rev()
            .map(|row| Cell::new(row, col));
        upwards.find(|&cell| self.game.contains(cell) && self.stone(cell).is_none())
    }

    #[inline]
    pub(crate) fn empty_cells(&self) -> usize {
        self.game.cells() - self.ply()
    }

    /// The stones in `N` words, which must hold the game.
    #[inline]
    pub(crate) fn board<const N: usize>(&self) -> Board<N> {
        self.board.resize()
    }

    fn place(&mut self, cell: Cell) -> Result<(), MoveError> {
        if let Some(cause) = self.fault(cell) {
            return Err(MoveError {
                number: self.ply() + 1,
                cell,
                cause,
            });
        }
        let mover = self.mover();
        self.board = self.board.with(mover, self.game.index(cell));
        self.ply += 1;
        if self.is_in_line(mover, cell) {
            self.outcome = Some(self.game.line_outcome(mover));
        } else if self.empty_cells() == 0 {
            self.outcome = Some(Outcome::Draw);
        }
        Ok(())
    }

    fn fault(&self, cell: Cell) -> Option<MoveFault> {
        let below_is_empty = || {
            let below = Cell::new(cell.row() as u8 + 1, cell.col() as u8);
            self.game.contains(below) && self.stone(below).is_none()
        };
        if let Some(outcome) = self.outcome {
            Some(MoveFault::GameOver(outcome))
        } else if !self.game.contains(cell) {
            Some(MoveFault::OffBoard)
        } else if self.stone(cell).is_some() {
            Some(MoveFault::Taken)
        } else {
            (self.game.gravity() && below_is_empty()).then_some(MoveFault::Floating)
        }
    }

    /// Walks outwards from the cell, so it needs no table and costs the same on any board.
    fn is_in_line(&self, owner: Player, cell: Cell) -> bool {
        let stones = &self.board.0[owner.index()];
        let run = |down: i8, right: i8| {
            let step = |at: Cell| {
                let next = Cell::new(
                    (at.row() as u8).wrapping_add_signed(down),
                    (at.col() as u8).wrapping_add_signed(right),
                );
                (self.game.contains(next) && stones.contains(self.game.index(next))).then_some(next)
            };
            std::iter::successors(step(cell), |&at| step(at)).count()
        };
        let k = self.game.k();
        let is_line = |length: usize| length == k || (length > k && (!self.game.exact() || k == 1));
        (self.ply() + 1 >= 2 * k || self.is_set_up())
            && [(0, 1), (1, 0), (1, 1), (1, -1)]
                .into_iter()
                .any(|(down, right)| is_line(1 + run(down, right) + run(-down, -right)))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut text, cols) = ([b'/'; Game::MAX_CELLS + Game::MAX_SIDE], self.game.cols());
        let [a, b] = Player::BOTH.map(|player| self.game.mark(player).as_char() as u8);
        let text = &mut text[..self.game.rows() * (cols + 1) - 1];
        for (row, marks) in text.chunks_mut(cols + 1).enumerate() {
            for (cell, mark) in (row * cols..).zip(&mut marks[..cols]) {
                let [is_a, is_b] = self
                    .board
                    .0
                    .each_ref()
                    .map(|stones| usize::from(stones.contains(cell)));
                *mark = [b'.', a, b][(is_a | is_b << 1) % 3];
            }
        }
        f.pad(str::from_utf8(text).map_err(|_| fmt::Error)?)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({}: {self})", self.game)
    }
}

/// Writes the board as text.
impl serde::Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
