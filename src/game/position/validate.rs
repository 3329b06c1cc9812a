//! Decides whether some legal game reaches a board.

use super::{Board, Position, drop_order, exact_order};
use crate::game::{Bits, Cell, Game, Geometry, MAX_WORDS, Mark, Outcome, Player, with_width};
use crate::runtime::{Budget, Limits, Stopped};

/// Why a board is not a [`Position`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The number of cells is not the game's.
    #[error("the board has {found} cell{}, but the game has {expected}", if *.found == 1 { "" } else { "s" })]
    #[non_exhaustive]
    Size {
        /// The cells given.
        found: usize,
        /// The game's cells.
        expected: usize,
    },
    /// Turns did not alternate.
    #[error("{first} has {firsts} marks and {} has {seconds}: {}", first.other(), turn_fault(*first, *firsts, *seconds))]
    #[non_exhaustive]
    Turns {
        /// The mark that starts.
        first: Mark,
        /// How many of those there are.
        firsts: usize,
        /// How many there are of the other mark.
        seconds: usize,
    },
    /// Under gravity, this stone has an empty cell below it.
    #[error("the stone at {0} floats: the cell below it is empty")]
    Floating(Cell),
    /// Both players have a line.
    #[error("both players have a line, but the game ends at the first one")]
    BothHaveLines,
    /// This mark has a line, yet the other moved last.
    #[error("{other} moved after {0}'s line had ended the game", other = .0.other())]
    MovedAfterLine(Mark),
    /// No one move can have made all of this mark's lines.
    #[error("{0} had a line before the last move: no one move makes all of {0}'s lines")]
    EarlierLine(Mark),
    /// Under gravity, no order of alternate drops builds the board.
    #[error("no order of alternate drops builds this board without the game ending first")]
    NoDropOrder,
    /// Under exact k, every order of moves makes a line before the last one.
    #[error(
        "no order of moves builds this board without a line of exactly k ending the game first"
    )]
    NoExactOrder,
    /// Under renju, this mark is Black's and has an overline, yet White moved last.
    #[error("{other} moved after {0}'s overline had ended the game", other = .0.other())]
    MovedAfterOverline(Mark),
    /// Under renju, every order of moves has a foul or a five before the last one.
    #[error("no order of moves builds this board without a foul or a five ending the game first")]
    NoRenjuOrder,
    /// A limit ended the search for an order of moves. The board may yet be legal.
    #[error("a limit was reached before an order of moves was found or ruled out")]
    Unknown,
}

fn turn_fault(first: Mark, firsts: usize, seconds: usize) -> String {
    if firsts > seconds {
        format!("{first} moved twice in a row")
    } else if seconds == firsts + 1 {
        format!("{first} starts, so {} cannot have more", first.other())
    } else {
        format!("{} moved twice in a row", first.other())
    }
}

impl Position {
    /// The position with these `cells`, given row by row from the top left.
    ///
    /// `limits` matter only under gravity, exact k or renju, where legality takes a search. Under renju
    /// a foul has ended the game only if no order of moves builds the board without one.
    ///
    /// ```
    /// use inarow::{Game, Limits, Player::A, Position};
    ///
    /// let mut cells = [None; 9];
    /// cells[4] = Some(A);
    /// let position = Position::from_cells(Game::TICTACTOE, &cells, &Limits::default())?;
    /// assert_eq!(position.to_string(), ".../.X./...");
    ///
    /// cells[0] = Some(A);
    /// assert!(Position::from_cells(Game::TICTACTOE, &cells, &Limits::default()).is_err());
    /// # Ok::<(), inarow::BoardError>(())
    /// ```
    ///
    /// # Errors
    /// If no legal game reaches the board, or a limit left that unknown.
    pub fn from_cells(
        game: Game,
        cells: &[Option<Player>],
        limits: &Limits,
    ) -> Result<Self, BoardError> {
        if cells.len() != game.cells() {
            return Err(BoardError::Size {
                found: cells.len(),
                expected: game.cells(),
            });
        }
        with_width!(game, N => {
            Self::from_board(&Geometry::<N>::new(game), board_of(cells), &limits.start())
        })
    }

    /// A set-up position, as in a puzzle: any number of stones each, with this player to move.
    ///
    /// # Errors
    /// If the size is wrong, a stone floats, or the player to move has a line.
    pub fn set_up(
        game: Game,
        cells: &[Option<Player>],
        to_move: Player,
    ) -> Result<Self, BoardError> {
        // A board that play is quickly seen to reach is an ordinary position.
        let hurried = Limits::default().with_time(std::time::Duration::ZERO);
        match Self::from_cells(game, cells, &hurried) {
            Ok(reached) if reached.mover() == to_move && reached.foul.is_none() => {
                return Ok(reached);
            }
            Err(error @ BoardError::Size { .. }) => return Err(error),
            _ => {}
        }
        if game.renju() {
            return Self::set_up_renju(game, board_of(cells), to_move);
        }
        let geometry = Geometry::<MAX_WORDS>::new(game);
        let board = board_of(cells);
        check_stones(&geometry, board, to_move)?;
        let last_mover = to_move.opponent();
        let outcome = if geometry.has_made(board.stones(last_mover)) {
            Some(game.line_outcome(last_mover))
        } else {
            (board.ply() == game.cells()).then_some(Outcome::Draw)
        };
        Ok(Self {
            game,
            board,
            ply: board.ply() as u16,
            mover: to_move,
            outcome,
            foul: None,
            is_set_up: true,
        })
    }

    /// One order of moves that reaches this position. `limits` matter only under gravity, exact k or
    /// renju.
    ///
    /// # Errors
    /// If a limit ended the search, or the position was set up.
    pub fn history(&self, limits: &Limits) -> Result<Vec<Cell>, Stopped> {
        if self.is_set_up() {
            return Err(Stopped);
        }
        let budget = limits.start();
        if self.game.renju() {
            return self.renju_history(&budget);
        }
        let geometry = Geometry::new(self.game);
        let mut board = self.board;
        let mut moves = Vec::new();
        // Some stone of the last mover's can always be taken back to leave a legal position.
        while board.ply() > 0 {
            let stones = Vec::from_iter(board.stones(board.mover().opponent()));
            for cell in stones.into_iter().rev() {
                match Self::from_board(&geometry, board.without(cell), &budget) {
                    Ok(before) if before.outcome.is_none() => {
                        board = before.board;
                        moves.push(self.game.cell(cell));
                        break;
                    }
                    Err(BoardError::Unknown) => return Err(Stopped),
                    _ => {}
                }
            }
        }
        moves.reverse();
        Ok(moves)
    }

    /// Validates two disjoint sets of stones.
    pub(crate) fn from_board<const N: usize>(
        geometry: &Geometry<N>,
        board: Board<N>,
        budget: &Budget<'_>,
    ) -> Result<Self, BoardError> {
        let game = geometry.game;
        let [firsts, seconds] = board.0.map(Bits::len);
        if firsts != seconds && firsts != seconds + 1 {
            return Err(BoardError::Turns {
                first: game.mark(Player::A),
                firsts,
                seconds,
            });
        }
        if game.renju() {
            return Self::from_renju_board(game, board.resize(), budget);
        }
        let mover = Player::at_ply(firsts + seconds);
        let last = board.stones(mover.opponent());
        check_stones(geometry, board, mover)?;
        if game.exact() && board.0.iter().any(|&stones| geometry.has_line(stones)) {
            return match exact_order::exists(geometry, Board::default(), board, budget) {
                Ok(true) => Ok(Self::from_board_unchecked(geometry, board)),
                Ok(false) => Err(BoardError::NoExactOrder),
                Err(Stopped) => Err(BoardError::Unknown),
            };
        }
        // Without the last stone there was no line, so that stone is on every line. Any order of
        // the other stones is then legal, gravity apart.
        let last_moves = geometry
            .lines_in(last)
            .fold(last, |shared, line| shared & line);
        if last_moves.is_empty() && firsts > 0 {
            return Err(BoardError::EarlierLine(game.mark(mover.opponent())));
        }
        if game.gravity() {
            let winning_moves = geometry.has_line(last).then_some(last_moves);
            match drop_order::exists(game, board, winning_moves, budget) {
                Ok(true) => {}
                Ok(false) => return Err(BoardError::NoDropOrder),
                Err(Stopped) => return Err(BoardError::Unknown),
            }
        }
        Ok(Self::from_board_unchecked(geometry, board))
    }
}

pub(super) fn board_of<const N: usize>(cells: &[Option<Player>]) -> Board<N> {
    let stones = |player| (0..cells.len()).filter(move |&cell| cells[cell] == Some(player));
    Board(Player::BOTH.map(|player| stones(player).collect()))
}

/// What holds of any position, set up or not.
fn check_stones<const N: usize>(
    geometry: &Geometry<N>,
    board: Board<N>,
    to_move: Player,
) -> Result<(), BoardError> {
    let game = geometry.game;
    let occupied = board.occupied();
    if game.gravity()
        && let Some(cell) = (occupied & !(occupied >> game.cols() | geometry.bottom_row)).first()
    {
        Err(BoardError::Floating(game.cell(cell)))
    } else if !geometry.has_made(board.stones(to_move)) {
        Ok(())
    } else if geometry.has_made(board.stones(to_move.opponent())) {
        Err(BoardError::BothHaveLines)
    } else {
        Err(BoardError::MovedAfterLine(game.mark(to_move)))
    }
}
