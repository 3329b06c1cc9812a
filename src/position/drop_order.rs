//! Under gravity, looks for an order of alternate drops that builds a board.

use rustc_hash::FxHashSet;

use super::Board;
use crate::bits::Bits;
use crate::limits::{Budget, Stopped};
use crate::rules::{Game, Player};

/// Whether the stones can be lifted off the tops of their columns in alternate colours, beginning
/// with one of `last_moves`.
pub(super) fn exists<const N: usize>(
    game: Game,
    board: Board<N>,
    last_moves: Bits<N>,
    budget: &Budget<'_>,
) -> Result<bool, Stopped> {
    let mut search = Unstacking {
        cols: game.cols(),
        board,
        stuck: FxHashSet::default(),
        nodes: 0,
        budget,
    };
    search.lift(board.occupied(), last_moves)
}

struct Unstacking<'a, const N: usize> {
    cols: usize,
    board: Board<N>,
    stuck: FxHashSet<Bits<N>>,
    nodes: u64,
    budget: &'a Budget<'a>,
}

impl<const N: usize> Unstacking<'_, N> {
    fn lift(&mut self, left: Bits<N>, allowed: Bits<N>) -> Result<bool, Stopped> {
        if left.is_empty() {
            return Ok(true);
        }
        if self.stuck.contains(&left) {
            return Ok(false);
        }
        self.budget.tick(&mut self.nodes)?;
        let tops = left & !(left << self.cols);
        let mover = Player::at_ply(left.len()).opponent();
        for cell in tops & allowed & self.board.stones(mover) {
            if self.lift(left.without(cell), left)? {
                return Ok(true);
            }
        }
        self.stuck.insert(left);
        Ok(false)
    }
}
