//! Whether one move made all of a board's runs, for a block of positions at once.
//!
//! A game ends with its first run, so a won board is legal only if some stone lies in every run. A
//! [`LinePair`] *needs* a stone if it has a run, and would have none without that stone.

use super::lines::{BlockFindings, LineKernel, LinePair};
use super::slice::{Slice, Slices, blank};
use super::sliced_boards::BlockSlices;
use crate::runtime::Cpu;

/// For each cell, where at least one pair needs its stone, and where at least two do.
struct Needed<'a, C> {
    by_one: &'a mut [Slice<C>],
    by_two: &'a mut [Slice<C>],
}

impl<C: Cpu> Needed<'_, C> {
    #[inline(always)]
    fn add(&mut self, cell: usize, positions: Slice<C>) {
        self.by_two[cell] |= self.by_one[cell] & positions;
        self.by_one[cell] |= positions;
    }
}

impl LinePair {
    /// Shows `visit` each of its cells, and where it needs that one of the `stones`. Returns where it has a run.
    #[inline(always)]
    fn for_each_needed<C: Cpu>(
        &self,
        stones: &[Slice<C>],
        k: usize,
        mut visit: impl FnMut(usize, Slice<C>),
    ) -> Slice<C> {
        let [start, end] = self.ends();
        let shared = self.shared_held_by(stones, k);
        let first = shared & stones[start];
        let has_partner = end != start;
        let second = if has_partner {
            shared & stones[end]
        } else {
            Slice::NONE
        };
        visit(start, first & !second);
        visit(end, second & !first);
        for along in 1..k {
            visit(self.line.cell(along), first | second);
        }
        first | second
    }
}

impl LineKernel {
    /// Without gravity, a won board can be reached if one move made all its runs. That is so if they lie in one
    /// pair, or in two that need the same stone. Boards with more are rare, and stay unexplained.
    #[inline(never)]
    pub(super) fn explain_runs<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        findings: &mut BlockFindings<C>,
        cpu: C,
    ) {
        cpu.run(
            #[inline(always)]
            || {
                findings.unexplained = match self.game.k() {
                    4 => self.has_runs_apart(block.last, 4),
                    k => self.has_runs_apart(block.last, k),
                };
            },
        );
    }

    /// Where three pairs have runs, or two that need no stone in common.
    #[inline(always)]
    fn has_runs_apart<C: Cpu>(&self, last: &[Slice<C>], k: usize) -> Slice<C> {
        let mut room = Slices::new();
        let needed = blank(&mut room, last.len());
        let mut some_is_shared = Slice::NONE;
        let [mut one, mut two, mut three] = [Slice::NONE; 3];
        for pair in &self.pairs {
            let runs = pair.for_each_needed(
                last,
                k,
                #[inline(always)]
                |cell, positions| {
                    some_is_shared |= needed[cell] & positions;
                    needed[cell] |= positions;
                },
            );
            three |= two & runs;
            two |= one & runs;
            one |= runs;
        }
        three | two & !some_is_shared
    }

    /// Takes one stone of a run out of `last`, from the top of a column: one that two pairs need, if there is such a stone.
    /// Returns where no run of the last mover's is then left.
    #[inline(always)]
    pub(super) fn take_back_winning_move<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        last: &mut [Slice<C>],
        k: usize,
    ) -> Slice<C> {
        let (mut room, mut more_room) = (Slices::new(), Slices::new());
        let mut needed = Needed {
            by_one: blank(&mut room, last.len()),
            by_two: blank(&mut more_room, last.len()),
        };
        for pair in &self.pairs {
            pair.for_each_needed(
                last,
                k,
                #[inline(always)]
                |cell, positions| needed.add(cell, positions),
            );
        }
        let mut taken = Slice::NONE;
        for candidates in [needed.by_two, needed.by_one] {
            for (cell, &candidate) in candidates.iter().enumerate() {
                let mut takes = candidate & !taken;
                if let Some(above) = cell.checked_sub(self.game.cols()) {
                    takes &= !block.occupied(above);
                }
                last[cell] &= !takes;
                taken |= takes;
            }
        }
        !self.runs(last, k)
    }
}
