//! What can still happen: whether anyone, or a given player, can win some legal continuation.

mod dropped;
mod placed;
mod renju;
mod schedule;

use crate::game::{
    Bits, Board, Cell, Geometry, Goal, Length, Placement, Player, Position, Rules, Status,
    SwappableColours, with_width,
};
use crate::runtime::{Budget, Limits, Stopped};

impl Position {
    /// What has happened so far, or `None` if a limit left it unknown. `limits` matter only under
    /// gravity, where a dead draw takes a search.
    ///
    /// ```
    /// use inarow::{Game, Limits, Position, Status};
    ///
    /// // O's bottom row is open, but the last move is X's.
    /// let position = Position::parse(Game::TICTACTOE, "OXX/XXO/OO.")?;
    /// assert_eq!(position.status(&Limits::default()), Some(Status::DeadDraw));
    /// # Ok::<(), inarow::ParseError>(())
    /// ```
    pub fn status(&self, limits: &Limits) -> Option<Status> {
        self.status_within(&limits.start()).ok()
    }

    pub(crate) fn status_within(&self, budget: &Budget<'_>) -> Result<Status, Stopped> {
        if let Some(outcome) = self.outcome() {
            return Ok(outcome.into());
        }
        let game = self.game();
        let winnable = match SwappableColours::of(game) {
            Some(colours) => with_width!(game, N => {
                let aligned = colours.alignment(self).apply(self);
                is_winnable(&Geometry::<N>::new(game), aligned.board(), budget)?
            }),
            None => renju::is_winnable(self, budget)?,
        };
        Ok(if winnable {
            Status::Winnable
        } else {
            Status::DeadDraw
        })
    }

    /// Who wins at least one legal continuation; for a finished game, its winner. `None` if a limit
    /// left it unknown.
    pub fn can_win(&self, limits: &Limits) -> Option<Vec<Player>> {
        let budget = limits.start();
        let mut winners = Vec::new();
        for player in Player::BOTH {
            if self.winning_continuation(player, &budget).ok()?.is_some() {
                winners.push(player);
            }
        }
        Some(winners)
    }

    /// Legal moves after which `winner` has won, if there are any.
    pub(crate) fn winning_continuation(
        &self,
        winner: Player,
        budget: &Budget<'_>,
    ) -> Result<Option<Vec<Cell>>, Stopped> {
        if let Some(outcome) = self.outcome() {
            return Ok((outcome.winner() == Some(winner)).then(Vec::new));
        }
        let game = self.game();
        let (Rules(placement, goal, Length::AtLeast | Length::Exactly), Some(colours)) =
            (game.rules(), SwappableColours::of(game))
        else {
            return renju::winning_moves(self, winner, budget);
        };
        let alignment = colours.alignment(self);
        let aligned = alignment.apply(self);
        let maker = alignment.player(match goal {
            Goal::MakeLine => winner,
            Goal::AvoidLine => winner.opponent(),
        });
        let cells = with_width!(game, N => {
            let first_line = match placement {
                Placement::Free => placed::first_line,
                Placement::Gravity => dropped::first_line,
            };
            first_line(&Geometry::<N>::new(game), aligned.board(), maker, budget)?
        });
        Ok(cells.map(|cells| cells.into_iter().map(|cell| game.cell(cell)).collect()))
    }
}

/// Whether some continuation of an unfinished `board` ends with a line.
///
/// It is enough that one line can be filled with the others ignored: if one of those comes first,
/// the game has a winner too.
pub(crate) fn is_winnable<const N: usize>(
    geometry: &Geometry<N>,
    board: Board<N>,
    budget: &Budget<'_>,
) -> Result<bool, Stopped> {
    match geometry.game.rules() {
        Rules(
            Placement::Free,
            Goal::MakeLine | Goal::AvoidLine,
            Length::AtLeast | Length::Exactly,
        ) => {
            return Ok(board.has_fillable_line(geometry));
        }
        Rules(Placement::Gravity, Goal::MakeLine | Goal::AvoidLine, Length::AtLeast) => {
            if fills_with_a_line(geometry, board) {
                return Ok(true);
            }
            for maker in Player::BOTH {
                for line in board.open_lines(geometry, maker) {
                    if schedule::moves_to_fill(geometry.game, board, maker, line, budget)?.is_some()
                    {
                        return Ok(true);
                    }
                }
            }
        }
        // A schedule does not say who makes each wait, and here the maker's can spoil the line.
        Rules(Placement::Gravity, Goal::MakeLine | Goal::AvoidLine, Length::Exactly) => {
            for maker in Player::BOTH {
                if dropped::first_line(geometry, board, maker, budget)?.is_some() {
                    return Ok(true);
                }
            }
        }
        Rules(
            Placement::Free | Placement::Gravity,
            Goal::MakeLine | Goal::AvoidLine,
            Length::Renju,
        ) => {
            let position = Position::new(geometry.game).later(board);
            return renju::is_winnable(&position, budget);
        }
    }
    Ok(false)
}

/// Whether there is a line once the players have filled the board in turn, row by row from the
/// bottom. That makes stripes or a chequerboard, so it settles nearly every board with room left.
#[inline(always)]
fn fills_with_a_line<const N: usize>(geometry: &Geometry<N>, board: Board<N>) -> bool {
    let empty = geometry.full & !board.occupied();
    // A running XOR from the last cell leaves a 1 at the first empty cell to be filled, the third, …
    let mut odd = empty;
    for round in 0..(64 * N).next_power_of_two().ilog2() {
        odd ^= odd >> (1 << round);
    }
    let mover = Player::at_ply(board.ply());
    geometry.has_line(board.stones(mover) | empty & odd)
        || geometry.has_line(board.stones(mover.opponent()) | empty & !odd)
}

/// Whether `maker` could fill the open `line` if no other line ended the game first.
pub(crate) fn is_fillable<const N: usize>(
    geometry: &Geometry<N>,
    board: Board<N>,
    maker: Player,
    line: Bits<N>,
    budget: &Budget<'_>,
) -> Result<bool, Stopped> {
    let game = geometry.game;
    if game.gravity() {
        return Ok(schedule::moves_to_fill(game, board, maker, line, budget)?.is_some());
    }
    Ok((line & !board.occupied()).len() <= game.moves_left(maker, board.ply()))
}
