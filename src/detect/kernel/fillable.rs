//! Dead draws without gravity, for a block of positions at once. A position is winnable if a player has
//! moves enough to fill an open line, as in [`Board::has_fillable_line`](crate::game::Board::has_fillable_line).
//!
//! While each player has k moves left, any open line will do. After that, the fewer moves a player has,
//! the more stones a line must have already.

use super::lines::{BlockFindings, LineKernel, LinePair};
use super::slice::Slice;
use super::sliced_boards::BlockSlices;
use crate::game::Game;
use crate::runtime::{Cpu, CpuPath};

/// So many pairs are tested, or counted, between two looks at whether every position is settled.
const TESTS_AT_A_TIME: usize = 4;
const COUNTS_AT_A_TIME: usize = 16;

/// What counting the stones of every line shows.
pub(super) struct Counted<C> {
    /// Where the last mover has a run of k.
    pub(super) runs: Slice<C>,
    pub(super) fillable: Slice<C>,
}

/// One player of a block. `MOST` is at least k.
struct Filler<'a, C, const MOST: usize> {
    own: &'a [Slice<C>],
    opponents: &'a [Slice<C>],
    /// Item n says where the player has moves enough to fill a line that has n stones.
    can_fill_from: [Slice<C>; MOST],
}

impl<C: Cpu> BlockSlices<'_, C> {
    /// Whether a player has fewer than k moves left in some position.
    #[inline(always)]
    pub(super) fn has_late_position(&self, k: usize) -> bool {
        !self.empty_at_most(2 * k - 1).is_none()
    }
}

impl LineKernel {
    /// Finds the winnable positions of a block that has no late one. On a large board a few lines do.
    #[inline(never)]
    pub(super) fn find_open_lines<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        findings: &mut BlockFindings<C>,
        cpu: C,
    ) {
        let k = self.game.k();
        let BlockSlices { last, other, .. } = *block;
        cpu.run(
            #[inline(always)]
            || {
                let mut settled = findings.is_over();
                for pairs in self.scattered_pairs.chunks(TESTS_AT_A_TIME) {
                    for pair in pairs {
                        settled |=
                            !(pair.closed_to(last, other, k) & pair.closed_to(other, last, k));
                    }
                    if settled.is_all() {
                        break;
                    }
                }
                findings.winnable = settled;
            },
        );
    }

    /// For any block.
    #[inline(never)]
    pub(super) fn count_stones<C: Cpu>(&self, block: &BlockSlices<'_, C>, cpu: C) -> Counted<C> {
        cpu.run(
            #[inline(always)]
            || match self.game.k() {
                3 => self.count_short_lines::<C, 3>(block),
                4 => self.count_short_lines::<C, 4>(block),
                5 => self.count_short_lines::<C, 5>(block),
                // A line that is longer still fits on no board, so none will be counted.
                k => self.count_long_lines(block, k.min(Game::MAX_SIDE)),
            },
        )
    }

    /// Only AVX-512 has registers enough for whole slices. The other paths take half of the block at a time,
    /// and the compiler drops the work on the other half.
    #[inline(always)]
    fn count_short_lines<C: Cpu, const K: usize>(&self, block: &BlockSlices<'_, C>) -> Counted<C> {
        if C::PATH == CpuPath::Avx512 {
            return self.count_part::<C, K>(block, Slice::ALL);
        }
        let first = self.count_part::<C, K>(block, Slice::FIRST_HALF);
        let second = self.count_part::<C, K>(block, !Slice::FIRST_HALF);
        Counted {
            runs: first.runs | second.runs,
            fillable: first.fillable | second.fillable,
        }
    }

    /// On a small board every pair has to be counted, and that finds the runs too.
    #[inline(always)]
    fn count_part<C: Cpu, const K: usize>(
        &self,
        block: &BlockSlices<'_, C>,
        part: Slice<C>,
    ) -> Counted<C> {
        let [last, other] = Filler::<C, K>::both(block, K);
        let mut runs = Slice::NONE;
        let mut fillable = Slice::NONE;
        let mut more_than = [Slice::NONE; K];
        for pairs in self.scattered_pairs.chunks(COUNTS_AT_A_TIME) {
            if (fillable | block.empty_at_most(0) | !part).is_all() {
                runs = self.runs(block.last, K);
                break;
            }
            for pair in pairs {
                count(&mut more_than, pair, last.own);
                runs |= more_than[K - 1];
                fillable |= last.has_moves_for(&more_than) & last.has_open(pair, K);
                count(&mut more_than, pair, other.own);
                fillable |= other.has_moves_for(&more_than) & other.has_open(pair, K);
            }
        }
        Counted {
            runs: runs & part,
            fillable: fillable & part,
        }
    }

    /// A count takes about k² steps, so a pair is counted only if that could settle a position.
    #[inline(always)]
    fn count_long_lines<C: Cpu>(&self, block: &BlockSlices<'_, C>, k: usize) -> Counted<C> {
        let mut fillable = Slice::NONE;
        let more_than = &mut [Slice::NONE; Game::MAX_SIDE][..k];
        for player in &Filler::<C, { Game::MAX_SIDE }>::both(block, k) {
            for pair in &self.scattered_pairs {
                let is_open = player.has_open(pair, k);
                if !(is_open & !fillable).is_none() {
                    count(more_than, pair, player.own);
                    fillable |= player.has_moves_for(more_than) & is_open;
                }
            }
        }
        let runs = self.runs(block.last, k);
        Counted { runs, fillable }
    }
}

/// Counts in unary. Afterwards `more_than[n]` says where the fuller line of `pair` has more than n of `stones`.
#[inline(always)]
fn count<C: Cpu>(more_than: &mut [Slice<C>], pair: &LinePair, stones: &[Slice<C>]) {
    let [start, end] = pair.ends();
    more_than[0] = stones[start] | stones[end];
    for along in 1..more_than.len() {
        let stone = stones[pair.line.cell(along)];
        more_than[along] = more_than[along - 1] & stone;
        for n in (1..along).rev() {
            more_than[n] |= more_than[n - 1] & stone;
        }
        more_than[0] |= stone;
    }
}

impl<'a, C: Cpu, const MOST: usize> Filler<'a, C, MOST> {
    /// The last mover, and the other player.
    #[inline(always)]
    fn both(block: &BlockSlices<'a, C>, k: usize) -> [Self; 2] {
        // Of one length, the two need only one check of bounds.
        let others = &block.other[..block.last.len()];
        let mut last = Self {
            own: block.last,
            opponents: others,
            can_fill_from: [Slice::NONE; MOST],
        };
        let mut other = Self {
            own: others,
            opponents: block.last,
            can_fill_from: [Slice::NONE; MOST],
        };
        for stones in 0..k {
            // The other player moves next, and so needs one empty cell less for as many moves.
            let gaps = k - stones;
            last.can_fill_from[stones] = !block.empty_at_most(2 * gaps - 1);
            other.can_fill_from[stones] = !block.empty_at_most(2 * gaps - 2);
        }
        [last, other]
    }

    /// Where the player has moves enough for a line with this [`count`] of their stones.
    #[inline(always)]
    fn has_moves_for(&self, more_than: &[Slice<C>]) -> Slice<C> {
        let most = more_than.len() - 1;
        let mut has_moves = self.can_fill_from[most];
        for (&has_more, &can_fill) in more_than[..most].iter().zip(&self.can_fill_from) {
            has_moves &= has_more | can_fill;
        }
        has_moves
    }

    /// Where a line of `pair` is open to the player. If one is, then so is the one with the most stones.
    #[inline(always)]
    fn has_open(&self, pair: &LinePair, k: usize) -> Slice<C> {
        !pair.closed_to(self.own, self.opponents, k)
    }
}

impl LinePair {
    /// Where neither line is open to the player who has the `own` stones.
    #[inline(always)]
    fn closed_to<C: Cpu>(&self, own: &[Slice<C>], opponents: &[Slice<C>], k: usize) -> Slice<C> {
        let [start, end] = self.ends();
        let mut closed = opponents[start] & opponents[end];
        for along in 1..k {
            closed |= opponents[self.line.cell(along)];
        }
        closed | self.line.spoilt_by(own)
    }
}
