//! Dead draws without gravity, for a block of positions at once. A position is winnable if a player has
//! moves enough to fill an open line, as in [`Board::has_fillable_line`](crate::game::Board::has_fillable_line).

use super::lines::LineKernel;
use super::slice::Slice;
use super::sliced_boards::BlockSlices;
use crate::game::Game;
use crate::runtime::Cpu;

impl LineKernel {
    /// Adds the positions with a line that can be filled to those that are `known` to be no dead draw.
    #[inline(never)]
    pub(super) fn add_fillable<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        known: &mut Slice<C>,
        cpu: C,
    ) {
        cpu.run(
            #[inline(always)]
            || match self.game.k() {
                3 => self.add_fillable_of::<C, 3>(block, known, 3),
                4 => self.add_fillable_of::<C, 4>(block, known, 4),
                5 => self.add_fillable_of::<C, 5>(block, known, 5),
                k => self.add_fillable_of::<C, { Game::MAX_SIDE }>(block, known, k),
            },
        );
    }

    /// `MOST` is the length of the counters. It is at least k, unless the board has no lines.
    #[inline(always)]
    fn add_fillable_of<C: Cpu, const MOST: usize>(
        &self,
        block: &BlockSlices<'_, C>,
        known: &mut Slice<C>,
        k: usize,
    ) {
        // With 2k empty cells, each player has k moves left.
        if (block.empty_at_most(2 * k - 1) & !*known).is_none() {
            self.add_open_lines(block, known, k);
        } else if !self.lines.is_empty() {
            self.add_by_counting::<C, MOST>(block, known, k);
        }
    }

    /// Where both players have k moves left, any open line will do. That soon settles a large board.
    #[inline(always)]
    fn add_open_lines<C: Cpu>(&self, block: &BlockSlices<'_, C>, known: &mut Slice<C>, k: usize) {
        let BlockSlices { last, other, .. } = *block;
        for lines in self.lines.chunks(8) {
            for line in lines {
                let closed_to_last = line.touched_by(other, k) | line.spoilt_by(last);
                let closed_to_other = line.touched_by(last, k) | line.spoilt_by(other);
                *known |= !(closed_to_last & closed_to_other);
            }
            if known.is_all() {
                break;
            }
        }
    }

    #[inline(always)]
    fn add_by_counting<C: Cpu, const MOST: usize>(
        &self,
        block: &BlockSlices<'_, C>,
        known: &mut Slice<C>,
        k: usize,
    ) {
        let BlockSlices { last, other, .. } = *block;
        let other = &other[..last.len()];
        // Item n says where the last mover, and the other player, have no more than n moves left.
        let mut last_has_at_most = [Slice::NONE; MOST];
        let mut other_has_at_most = [Slice::NONE; MOST];
        for moves in 0..k {
            last_has_at_most[moves] = block.empty_at_most(2 * moves + 1);
            other_has_at_most[moves] = block.empty_at_most(2 * moves);
        }
        for lines in self.lines.chunks(8) {
            for line in lines {
                let mut last_cannot = line.spoilt_by(last);
                let mut other_cannot = line.spoilt_by(other);
                // A counter in unary: item n says where the line has more than n empty cells.
                let mut more_gaps_than = [Slice::NONE; MOST];
                for along in 0..k {
                    let cell = line.start + along * line.step;
                    let is_empty = !(last[cell] | other[cell]);
                    for gaps in (1..along + 1).rev() {
                        more_gaps_than[gaps] |= more_gaps_than[gaps - 1] & is_empty;
                    }
                    more_gaps_than[0] |= is_empty;
                    last_cannot |= other[cell];
                    other_cannot |= last[cell];
                }
                for gaps in 0..k {
                    last_cannot |= more_gaps_than[gaps] & last_has_at_most[gaps];
                    other_cannot |= more_gaps_than[gaps] & other_has_at_most[gaps];
                }
                *known |= !(last_cannot & other_cannot);
            }
            if known.is_all() {
                break;
            }
        }
    }
}
