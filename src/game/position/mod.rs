//! Legal positions.

mod alignment;
mod board;
pub(crate) mod drop_order;
pub(crate) mod exact_order;
mod maker_breaker;
mod parents;
mod renju;
mod validate;

use std::fmt;

pub(crate) use board::Board;
pub use validate::BoardError;

use crate::game::{
    Cell, Foul, Game, Geometry, MAX_WORDS, Outcome, Player, RenjuBoard, Symmetry, with_width,
};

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
    /// Whose turn it is, or would be if the game were not over.
    mover: Player,
    outcome: Option<Outcome>,
    foul: Option<Foul>,
    is_set_up: bool,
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
            mover: Player::A,
            outcome: None,
            foul: None,
            is_set_up: false,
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
        for cell in moves {
            position.place(cell)?;
        }
        Ok(position)
    }

    /// Wraps a board that an engine reached by legal moves.
    pub(crate) fn from_board_unchecked<const N: usize>(
        geometry: &Geometry<N>,
        board: Board<N>,
    ) -> Self {
        let ply = board.ply();
        let mover = Player::at_ply(ply);
        debug_assert!(!geometry.has_made(board.stones(mover)));
        let has_line = geometry.has_made(board.stones(mover.opponent()));
        Self::after_plies(geometry.game, board, ply, has_line)
    }

    /// The same, for a caller that knows the `ply`, and whether the last mover `has_line`.
    #[inline]
    pub(crate) fn after_plies<const N: usize>(
        game: Game,
        board: Board<N>,
        ply: usize,
        has_line: bool,
    ) -> Self {
        Self {
            game,
            board: board.resize(),
            ply: ply as u16,
            mover: Player::at_ply(ply),
            outcome: game.outcome_at(ply, has_line),
            foul: None,
            is_set_up: false,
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
        self.outcome.is_none().then_some(self.mover)
    }

    /// Whether it comes from a set-up that no game is known to reach.
    #[inline]
    pub fn is_set_up(&self) -> bool {
        self.is_set_up
    }

    /// Whose turn it would be, were the game not over.
    #[inline]
    pub(crate) fn mover(&self) -> Player {
        self.mover
    }

    /// How many more moves `player` gets, should the board fill up.
    #[inline]
    pub(crate) fn moves_left(&self, player: Player) -> usize {
        (self.empty_cells() + usize::from(player == self.mover)) / 2
    }

    /// The unfinished position with these stones, which legal moves from this one have reached.
    pub(crate) fn later<const N: usize>(&self, board: Board<N>) -> Self {
        let is_same_turn = (board.ply() - self.ply()).is_multiple_of(2);
        Self {
            board: board.resize(),
            ply: board.ply() as u16,
            mover: if is_same_turn {
                self.mover
            } else {
                self.mover.opponent()
            },
            ..*self
        }
    }

    /// Whose stone is on `cell`, if it is on the board and taken.
    #[inline]
    pub fn stone(&self, cell: Cell) -> Option<Player> {
        if !self.game.contains(cell) {
            return None;
        }
        let owns = |player: &Player| self.board.0[player.index()].contains(self.game.index(cell));
        Player::BOTH.into_iter().find(owns)
    }

    /// Whose stone is on each cell, row by row from the top left, as [`Self::from_cells`] takes them.
    #[inline]
    pub fn cells(&self) -> impl Iterator<Item = Option<Player>> {
        const OWNERS: [Option<Player>; 4] = [None, Some(Player::A), Some(Player::B), None];
        (0..self.game.cells()).map(|cell| OWNERS[self.owner_code(cell)])
    }

    /// 0 for an empty cell, 1 for A's and 2 for B's. It takes no branch, which on random boards is
    /// several times as fast.
    #[inline]
    fn owner_code(&self, cell: usize) -> usize {
        let [a, b] = &self.board.0;
        usize::from(a.contains(cell)) | usize::from(b.contains(cell)) << 1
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

    /// The legal moves, row by row from the top left. A foul is one, and loses at once.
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
        if self.game.renju() && mover == Player::A {
            let board = RenjuBoard::from(self.board);
            self.foul = board.ruling(self.game.index(cell)).foul();
        }
        self.board = self.board.with(mover, self.game.index(cell));
        self.ply += 1;
        self.mover = mover.opponent();
        if self.foul.is_some() {
            self.outcome = Some(Outcome::B);
        } else if self.is_in_line(mover, cell) {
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
        let has_enough_stones = self.ply() + 1 >= 2 * k || self.is_set_up;
        has_enough_stones
            && [(0, 1), (1, 0), (1, 1), (1, -1)]
                .into_iter()
                .any(|(down, right)| is_line(1 + run(down, right) + run(-down, -right)))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cols = self.game.cols();
        let [a, b] = Player::BOTH.map(|player| self.game.mark(player).as_char() as u8);
        let by_code = [b'.', a, b, b'.'];
        let mut buffer = [b'/'; Game::MAX_CELLS + Game::MAX_SIDE];
        let text = &mut buffer[..self.game.rows() * (cols + 1) - 1];
        for (row, marks) in text.chunks_mut(cols + 1).enumerate() {
            for (cell, mark) in (row * cols..).zip(&mut marks[..cols]) {
                *mark = by_code[self.owner_code(cell)];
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
