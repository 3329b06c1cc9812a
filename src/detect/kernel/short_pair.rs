//! Counts a player's stones in a pair of short lines, of 3 to 5 cells. Every loop is unrolled.
//!
//! ```text
//! s m m m e     The fuller line has the stones on m, and one more if s or e has one.
//!               Both lines are closed to the opponent by a stone on any m, or by stones on both s and e.
//! ```

use super::lines::{LinePair, SlicedLine};
use super::slice::{Slice, Words};
use crate::game::Game;
use crate::runtime::Cpu;

/// The longest line that is short.
const LONGEST: usize = 5;

const _: () = assert!(Game::MAX_CELLS * size_of::<Words>() <= u16::MAX as usize);

/// A [`LinePair`], with the places of its slices worked out.
#[derive(Clone, Copy, Debug)]
pub(super) struct ShortPair {
    pub(super) line: SlicedLine,
    /// How many bytes into a player's slices each of its k + 1 cells lies, in their order along the line.
    offsets: [u16; LONGEST + 1],
}

/// One player's stones in a pair of lines of `K` cells.
pub(super) struct PairStones<C, const K: usize> {
    /// Item n says where the fuller line has more than n of them. If either line is open to the player, then
    /// so is that one.
    pub(super) more_than: [Slice<C>; K],
    /// Where they close both lines to the opponent.
    pub(super) blocking: Slice<C>,
}

impl ShortPair {
    /// `None` if the lines are too long.
    pub(super) fn new(pair: &LinePair, k: usize) -> Option<Self> {
        let [_, end] = pair.ends();
        let mut offsets = [0; LONGEST + 1];
        for (along, offset) in offsets.get_mut(..=k)?.iter_mut().enumerate() {
            let cell = if along < k {
                pair.line.cell(along)
            } else {
                end
            };
            *offset = (cell * size_of::<Words>()) as u16;
        }
        Some(Self {
            line: pair.line,
            offsets,
        })
    }

    /// # Safety
    /// `stones` must have a slice for every cell of the pair's board. To check that here would slow the whole kernel.
    #[inline(always)]
    pub(super) unsafe fn count<C: Cpu, const K: usize>(
        &self,
        stones: &[Slice<C>],
    ) -> PairStones<C, K> {
        let mut cells = [Slice::NONE; LONGEST + 1];
        for (cell, &offset) in cells[..=K].iter_mut().zip(&self.offsets) {
            // SAFETY: the offset is a whole number of slices, and is that of a cell of the board.
            *cell = unsafe { stones.as_ptr().byte_add(offset.into()).read() };
        }
        let mut more_than = [Slice::NONE; K];
        let mut blocking = Slice::NONE;
        for along in 1..K {
            more_than[along - 1] = cells[along];
            blocking |= cells[along];
        }
        more_than[K - 1] = cells[0] | cells[K];
        blocking |= cells[0] & cells[K];
        sort(&mut more_than);
        PairStones {
            more_than,
            blocking,
        }
    }
}

/// Sorts each position's bits, ones first, by a shortest sorting network. Item n then says where more than n are set.
#[inline(always)]
fn sort<C: Cpu, const K: usize>(bits: &mut [Slice<C>; K]) {
    #[rustfmt::skip]
    let network: &[(usize, usize)] = const {
        match K {
            3 => &[(0, 1), (1, 2), (0, 1)],
            4 => &[(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)],
            5 => &[(0, 1), (3, 4), (2, 4), (2, 3), (0, 3), (0, 2), (1, 4), (1, 3), (1, 2)],
            _ => panic!("a short line has 3 to 5 cells"),
        }
    };
    for &(first, second) in network {
        let either = bits[first] | bits[second];
        bits[second] &= bits[first];
        bits[first] = either;
    }
}
