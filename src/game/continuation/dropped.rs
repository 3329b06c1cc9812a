//! Under gravity, a continuation in which a given player makes the first line.

use rustc_hash::FxHashSet;

use super::schedule::moves_to_fill;
use crate::game::dead_ends::remember;
use crate::game::{Bits, Board, Geometry, Player};
use crate::runtime::{Budget, Stopped};

/// Searches the real moves, heading for the line that `maker` could fill soonest.
///
/// A line that cannot be filled even with all others ignored never can be later, so it is dropped,
/// and a branch ends when none is left.
pub(super) fn first_line<const N: usize>(
    geometry: &Geometry<N>,
    board: Board<N>,
    maker: Player,
    budget: &Budget<'_>,
) -> Result<Option<Vec<usize>>, Stopped> {
    let mut search = Drops {
        geometry,
        maker,
        budget,
        hopeless: FxHashSet::default(),
        moves: Vec::new(),
        nodes: 0,
    };
    let lines: Vec<_> = board.open_lines(geometry, maker).collect();
    Ok(search.reaches(board, &lines)?.then_some(search.moves))
}

struct Drops<'a, const N: usize> {
    geometry: &'a Geometry<N>,
    maker: Player,
    budget: &'a Budget<'a>,
    hopeless: FxHashSet<Board<N>>,
    moves: Vec<usize>,
    nodes: u64,
}

impl<const N: usize> Drops<'_, N> {
    fn reaches(&mut self, board: Board<N>, lines: &[Bits<N>]) -> Result<bool, Stopped> {
        let mover = Player::at_ply(board.ply());
        let mut children = Vec::new();
        for cell in self.geometry.playable(board.occupied()) {
            let child = board.with(mover, cell);
            if self.geometry.completes_line(board.stones(mover), cell) {
                if mover == self.maker {
                    self.moves.push(cell);
                    return Ok(true);
                }
            } else if !self.hopeless.contains(&child) {
                children.extend(
                    self.prospects(child, lines)?
                        .map(|(soonest, lines)| (soonest, cell, lines)),
                );
            }
        }
        children.sort_by_key(|&(soonest, ..)| soonest);
        for (_, cell, lines) in children {
            self.moves.push(cell);
            if self.reaches(board.with(mover, cell), &lines)? {
                return Ok(true);
            }
            self.moves.pop();
        }
        remember(&mut self.hopeless, board, self.budget.limits);
        Ok(false)
    }

    /// The moves to the soonest of `lines` and those that can still be filled, if any can.
    fn prospects(
        &mut self,
        board: Board<N>,
        lines: &[Bits<N>],
    ) -> Result<Option<(usize, Vec<Bits<N>>)>, Stopped> {
        let (mut soonest, mut fillable) = (usize::MAX, Vec::new());
        let unspoilt: Option<Vec<_>> = self
            .geometry
            .game
            .exact()
            .then(|| board.open_lines(self.geometry, self.maker).collect());
        let is_open = |line: &&Bits<N>| {
            !line.intersects(board.stones(self.maker.opponent()))
                && unspoilt.as_ref().is_none_or(|open| open.contains(line))
        };
        for &line in lines.iter().filter(is_open) {
            self.budget.tick(&mut self.nodes)?;
            if let Some(moves) =
                moves_to_fill(self.geometry.game, board, self.maker, line, self.budget)?
            {
                soonest = soonest.min(moves);
                fillable.push(line);
            }
        }
        Ok((!fillable.is_empty()).then_some((soonest, fillable)))
    }
}
