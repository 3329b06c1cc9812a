//! Without gravity, a continuation in which a given player makes the first line.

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
        .filter(|&cell| !geometry.completes_line(opponent, cell))
        .collect();
    let mut search = Waiting {
        geometry,
        budget,
        nodes: 0,
    };
    for gap in gaps {
        if let Some(waits) = search.extend(opponent, harmless & !gap, gap.len() - head_start)? {
            let (mut own, mut waits) = (gap.into_iter(), (waits & empty).into_iter());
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
}

impl<const N: usize> Waiting<'_, N> {
    /// `stones` with `count` of `choices` added and still no line.
    fn extend(
        &mut self,
        stones: Bits<N>,
        mut choices: Bits<N>,
        count: usize,
    ) -> Result<Option<Bits<N>>, Stopped> {
        if count == 0 {
            return Ok(Some(stones));
        }
        while choices.len() >= count
            && let Some(cell) = choices.first()
        {
            self.budget.tick(&mut self.nodes)?;
            choices = choices.without(cell);
            if !self.geometry.completes_line(stones, cell)
                && let Some(found) = self.extend(stones.with(cell), choices, count - 1)?
            {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }
}
