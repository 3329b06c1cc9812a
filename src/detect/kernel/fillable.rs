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
        !self.empty_at_least(2 * k).is_all()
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
    #[inline(always)]
    pub(super) fn count_stones<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        k: usize,
        cpu: C,
    ) -> Counted<C> {
        match (k, self.game.exact()) {
            (3, false) => self.count_short_lines::<C, 3, false>(block, cpu),
            (4, false) => self.count_short_lines::<C, 4, false>(block, cpu),
            (5, false) => self.count_short_lines::<C, 5, false>(block, cpu),
            (3, true) => self.count_short_lines::<C, 3, true>(block, cpu),
            (4, true) => self.count_short_lines::<C, 4, true>(block, cpu),
            (5, true) => self.count_short_lines::<C, 5, true>(block, cpu),
            // A line that is longer than the longest side fits on no board, so none will be counted.
            _ => self.count_any_lines(block, k.min(Game::MAX_SIDE), cpu),
        }
    }

    /// Only AVX-512 has registers enough for whole slices. The other paths take half of the block at a time,
    /// and the compiler drops the work on the other half.
    #[inline(never)]
    fn count_short_lines<C: Cpu, const K: usize, const EXACT: bool>(
        &self,
        block: &BlockSlices<'_, C>,
        cpu: C,
    ) -> Counted<C> {
        cpu.run(
            #[inline(always)]
            || {
                if C::PATH == CpuPath::Avx512 {
                    return self.count_part::<C, K, EXACT>(block, Slice::ALL);
                }
                let first = self.count_part::<C, K, EXACT>(block, Slice::FIRST_HALF);
                let second = self.count_part::<C, K, EXACT>(block, !Slice::FIRST_HALF);
                Counted {
                    runs: first.runs | second.runs,
                    fillable: first.fillable | second.fillable,
                }
            },
        )
    }

    /// On a small board every pair has to be counted, and that finds the runs too. The inner loop is nearly all
    /// of the time, so two tests are left out of it for the last mover:
    ///
    /// - Whether they have any move left, which is asked afterwards. The other player has one in every pending game.
    /// - Whether they can fill an empty line. Such a line is nearly always open to the other player too, who has at
    ///   least as many moves.
    #[inline(always)]
    fn count_part<C: Cpu, const K: usize, const EXACT: bool>(
        &self,
        block: &BlockSlices<'_, C>,
        part: Slice<C>,
    ) -> Counted<C> {
        let [last, other] = Filler::<C, K>::both(block, K);
        assert!(last.own.len() == self.game.cells() && other.own.len() == self.game.cells());
        let mut runs = Slice::NONE;
        let mut fillable = Slice::NONE;
        for (chunk, pairs) in self.short_pairs.chunks(COUNTS_AT_A_TIME).enumerate() {
            // Before the first chunk this test would only cost time.
            if chunk > 0 && (block.empty_at_least(1) & part & !fillable).is_none() {
                runs = self.runs(block.last, K);
                break;
            }
            let mut last_reaches_some_line = Slice::NONE;
            for pair in pairs {
                // SAFETY: the pair is one of this game's, and by the assertion so are the slices.
                let mut others = unsafe { pair.count::<C, K>(other.own) };
                // With moves enough for an empty line, a first stone is as good as there.
                others.more_than[0] |= other.can_fill_from[0];
                let other_reaches = other.reaches(&others.more_than);
                // SAFETY: as above.
                let lasts = unsafe { pair.count::<C, K>(last.own) };
                let mut last_reaches = last.reaches(&lasts.more_than);
                runs |= lasts.more_than[K - 1];
                let mut closed_to_last = others.blocking;
                let mut closed_to_other = lasts.blocking;
                if EXACT {
                    closed_to_last |= pair.line.spoilt_by(last.own);
                    closed_to_other |= pair.line.spoilt_by(other.own);
                    // Under exact k, a stone just beyond an empty line may leave it open to the last mover alone.
                    last_reaches |= last.can_fill_from[0];
                }
                last_reaches_some_line |= last_reaches & !closed_to_last;
                fillable |= other_reaches & !closed_to_other;
            }
            fillable |= last_reaches_some_line & last.can_fill_from[K - 1];
        }
        Counted {
            runs: runs & part,
            fillable: fillable & part,
        }
    }

    /// A count takes about k² steps, so a pair is counted only if that could settle a position.
    #[inline(never)]
    fn count_any_lines<C: Cpu>(&self, block: &BlockSlices<'_, C>, k: usize, cpu: C) -> Counted<C> {
        cpu.run(
            #[inline(always)]
            || {
                let mut fillable = Slice::NONE;
                let more_than = &mut [Slice::NONE; Game::MAX_SIDE][..k];
                for player in &Filler::<C, { Game::MAX_SIDE }>::both(block, k) {
                    for pair in &self.scattered_pairs {
                        let is_open = !pair.closed_to(player.own, player.opponents, k);
                        if !(is_open & !fillable).is_none() {
                            pair.count(player.own, more_than);
                            fillable |= player.has_moves_for(more_than) & is_open;
                        }
                    }
                }
                let runs = self.runs(block.last, k);
                Counted { runs, fillable }
            },
        )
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
            last.can_fill_from[stones] = block.empty_at_least(2 * gaps);
            other.can_fill_from[stones] = block.empty_at_least(2 * gaps - 1);
        }
        [last, other]
    }

    /// Where the player has moves enough for a line. `more_than[n]` says where it has more than n of their stones.
    #[inline(always)]
    fn has_moves_for(&self, more_than: &[Slice<C>]) -> Slice<C> {
        let has_a_move = self.can_fill_from[more_than.len() - 1];
        self.can_fill_from[0] | has_a_move & self.reaches(more_than)
    }

    /// Where a line is within the player's reach: they have moves enough for it, if they have any. It is never so of
    /// an empty line.
    #[inline(always)]
    fn reaches(&self, more_than: &[Slice<C>]) -> Slice<C> {
        let k = more_than.len();
        // Moves enough for a line of so many stones are enough for a fuller one, so the tests nest.
        let mut reaches = more_than[0];
        #[allow(clippy::needless_range_loop, reason = "an iterator is slower on AVX2")]
        for stones in 1..k - 1 {
            reaches = reaches & self.can_fill_from[stones] | more_than[stones];
        }
        reaches
    }
}

impl LinePair {
    /// Makes `more_than[n]` say where its fuller line has more than n of `stones`.
    #[inline(always)]
    fn count<C: Cpu>(&self, stones: &[Slice<C>], more_than: &mut [Slice<C>]) {
        let [start, end] = self.ends();
        more_than[0] = stones[start] | stones[end];
        for along in 1..more_than.len() {
            let stone = stones[self.line.cell(along)];
            more_than[along] = more_than[along - 1] & stone;
            for n in (1..along).rev() {
                more_than[n] |= more_than[n - 1] & stone;
            }
            more_than[0] |= stone;
        }
    }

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
