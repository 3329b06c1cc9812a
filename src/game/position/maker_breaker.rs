//! Positions for [`Solver::solve_maker_breaker`](crate::Solver::solve_maker_breaker), in which play
//! may have gone on past a line of B's.
//!
//! Everywhere else such a position counts as set up and over: won by A if A has a line, and otherwise
//! by B. So no other engine ever searches one.

use super::validate::board_of;
use super::{BoardError, MoveError, Position};
use crate::game::{Cell, Game, Geometry, MAX_WORDS, Outcome, Player};

impl Position {
    /// As [`Self::set_up`], where B's lines count for nothing.
    ///
    /// ```
    /// use inarow::{Cell, Game, Outcome, Player::{A, B}, Position, Solver};
    ///
    /// // OOO/XX./X..
    /// let cells = [Some(B), Some(B), Some(B), Some(A), Some(A), None, Some(A), None, None];
    /// let position = Position::set_up_maker_breaker(Game::TICTACTOE, &cells, A)?;
    /// let solution = Solver::default().solve_maker_breaker(&position).unwrap();
    /// assert_eq!((solution.value, solution.cell), (Some(Outcome::A), Some(Cell::new(1, 2))));
    /// # Ok::<(), inarow::BoardError>(())
    /// ```
    ///
    /// # Errors
    /// If the size is wrong, a stone floats, or A is to move and has a line.
    pub fn set_up_maker_breaker(
        game: Game,
        cells: &[Option<Player>],
        to_move: Player,
    ) -> Result<Self, BoardError> {
        match Self::set_up(game, cells, to_move) {
            Err(BoardError::BothHaveLines | BoardError::MovedAfterLine(_)) if !game.renju() => {}
            ordinary => return ordinary,
        }
        let board = board_of::<MAX_WORDS>(cells);
        let a_has_line = Geometry::new(game).has_made(board.stones(Player::A));
        if a_has_line && to_move == Player::A {
            return Err(BoardError::MovedAfterLine(game.mark(Player::A)));
        }
        Ok(Self {
            game,
            board,
            ply: board.ply() as u16,
            mover: to_move,
            outcome: Some(if a_has_line { Outcome::A } else { Outcome::B }),
            foul: None,
            is_set_up: true,
        })
    }

    /// As [`Self::play`], where a line of B's does not end the game.
    ///
    /// # Errors
    /// If the cell is taken or off the board, or the game is over.
    pub fn play_maker_breaker(&self, cell: Cell) -> Result<Self, MoveError> {
        if self.outcome != Some(Outcome::B) || self.game.renju() {
            return self.play(cell);
        }
        let mut next = Self {
            outcome: None,
            is_set_up: true,
            ..*self
        };
        next.place(cell)?;
        if next.outcome != Some(Outcome::A) {
            next.outcome = Some(Outcome::B);
        }
        Ok(next)
    }

    /// Who has won under Maker-Breaker, if that game is over.
    pub(crate) fn maker_breaker_winner(&self) -> Option<Player> {
        if self.outcome == Some(Outcome::A) {
            Some(Player::A)
        } else {
            (self.empty_cells() == 0).then_some(Player::B)
        }
    }
}
