//! Without gravity, a continuation in which a given player makes the first line.

use rustc_hash::FxHashSet;

use crate::game::dead_ends::remember;
use crate::game::{Bits, Board, Geometry, Player};
use crate::runtime::{Budget, Stopped};

/// A shortest such continuation.
///
/// A move by `maker` off the line only takes a cell from the opponent and forces one more move on
/// them, so it never helps. What is left is to find the opponent enough harmless cells.
pub(super) fn first_line<const N: usize>(
    geometry: &Geometry<N>,
    board: Board<N>,
    maker: Player,
    budget: &Budget<'_>,
) -> Result<Option<Vec<usize>>, Stopped> {
    let (ply, empty) = (board.ply(), geometry.playable(board.occupied()));
    let left = geometry.game.moves_left(maker, ply);
    let mut gaps: Vec<_> = board
        .open_lines(geometry, maker)
        .map(|line| line & empty)
        .filter(|gap| gap.len() <= left)
        .collect();
    gaps.sort_by_key(|gap| gap.len());

    let (opponent, head_start) = (
        board.stones(maker.opponent()),
        usize::from(Player::at_ply(ply) == maker),
    );
    let harmless: Bits<N> = empty
        .into_iter()
        .filter(|&cell| geometry.game.exact() || !geometry.completes_line(opponent, cell))
        .collect();
    let mut search = Waiting {
        geometry,
        budget,
        nodes: 0,
        dead_ends: FxHashSet::default(),
    };
    for gap in gaps {
        if let Some(waits) = search.extend(opponent, harmless & !gap, gap.len() - head_start)? {
            let (mut own, mut waits) = (gap.into_iter(), waits.into_iter().rev());
            let next = |ply| {
                if Player::at_ply(ply) == maker {
                    own.next()
                } else {
                    waits.next()
                }
            };
            return Ok(Some(
                (ply..geometry.game.cells())
                    .map_while(next)
                    .take(2 * gap.len() - head_start)
                    .collect(),
            ));
        }
    }
    Ok(None)
}

struct Waiting<'a, const N: usize> {
    geometry: &'a Geometry<N>,
    budget: &'a Budget<'a>,
    nodes: u64,
    dead_ends: FxHashSet<[Bits<N>; 2]>,
}

impl<const N: usize> Waiting<'_, N> {
    /// `count` of `choices` that can be added to `stones` with no line, the last first. Under exact k
    /// their order matters.
    fn extend(
        &mut self,
        stones: Bits<N>,
        mut choices: Bits<N>,
        count: usize,
    ) -> Result<Option<Vec<usize>>, Stopped> {
        let (key, is_exact) = ([stones, choices], self.geometry.game.exact());
        if count == 0 || (is_exact && self.dead_ends.contains(&key)) {
            return Ok((count == 0).then(Vec::new));
        }
        for cell in choices {
            if choices.len() < count {
                break;
            }
            self.budget.tick(&mut self.nodes)?;
            let rest = choices.without(cell);
            if !self.geometry.completes_line(stones, cell)
                && let Some(mut waits) = self.extend(stones.with(cell), rest, count - 1)?
            {
                waits.push(cell);
                return Ok(Some(waits));
            }
            choices = if is_exact { choices } else { rest };
        }
        if is_exact {
            remember(&mut self.dead_ends, key, self.budget.limits);
        }
        Ok(None)
    }
}
