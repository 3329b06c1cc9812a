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

/// A move after which `maker` can still fill some line.
struct Prospect<const N: usize> {
    cell: usize,
    /// The lines that can be filled, and the moves that the soonest takes.
    lines: Vec<Bits<N>>,
    soonest: usize,
}

impl<const N: usize> Drops<'_, N> {
    /// Whether `maker` can make the first line from `board`, where only `lines` may be fillable.
    fn reaches(&mut self, board: Board<N>, lines: &[Bits<N>]) -> Result<bool, Stopped> {
        let mover = board.mover();
        let mut prospects: Vec<Prospect<N>> = Vec::new();
        for cell in self.geometry.playable(board.occupied()) {
            if self.geometry.completes_line(board.stones(mover), cell) {
                if mover == self.maker {
                    self.moves.push(cell);
                    return Ok(true);
                }
            } else if !self.hopeless.contains(&board.with(mover, cell))
                && let Some(prospect) = self.prospect(board, cell, lines)?
            {
                // The soonest is tried first. A sort would be compiled once for each width of board.
                let place = prospects.partition_point(|other| other.soonest <= prospect.soonest);
                prospects.insert(place, prospect);
            }
        }
        for Prospect { cell, lines, .. } in prospects {
            self.moves.push(cell);
            if self.reaches(board.with(mover, cell), &lines)? {
                return Ok(true);
            }
            self.moves.pop();
        }
        remember(&mut self.hopeless, board, self.budget.limits);
        Ok(false)
    }

    fn prospect(
        &mut self,
        before: Board<N>,
        cell: usize,
        lines: &[Bits<N>],
    ) -> Result<Option<Prospect<N>>, Stopped> {
        let game = self.geometry.game;
        let board = before.with(before.mover(), cell);
        // Under exact k, the maker's own stones can close a line too.
        let open_lines = || Vec::from_iter(board.open_lines(self.geometry, self.maker));
        let unspoilt = game.exact().then(open_lines);
        let mut prospect = Prospect {
            cell,
            lines: Vec::new(),
            soonest: usize::MAX,
        };
        for &line in lines {
            let is_open = !line.intersects(board.stones(self.maker.opponent()))
                && unspoilt.as_ref().is_none_or(|open| open.contains(&line));
            if !is_open {
                continue;
            }
            self.budget.tick(&mut self.nodes)?;
            if let Some(moves) = moves_to_fill(game, board, self.maker, line, self.budget)? {
                prospect.soonest = prospect.soonest.min(moves);
                prospect.lines.push(line);
            }
        }
        Ok((!prospect.lines.is_empty()).then_some(prospect))
    }
}
