//! Counts in binary, for each position of a block at once.

use super::slice::Slice;
use crate::game::Game;
use crate::runtime::Cpu;

/// Enough to count every cell of a board.
const BITS: usize = Game::MAX_CELLS.ilog2() as usize + 1;
/// So many fit in the registers of AVX2, and are enough for a small board.
const FEW_BITS: usize = 5;

/// A number for each position, as a slice for each of its bits from the lowest up.
pub(super) struct Counts<C>(pub(super) [Slice<C>; BITS]);

impl<C: Cpu> Counts<C> {
    /// At how many of so many `cells` a condition `holds`.
    #[inline(always)]
    pub(super) fn of(cells: usize, holds: impl Fn(usize) -> Slice<C>) -> Self {
        if cells < 1 << FEW_BITS {
            Self::in_bits::<FEW_BITS>(cells, holds)
        } else {
            Self::in_bits::<BITS>(cells, holds)
        }
    }

    #[inline(always)]
    fn in_bits<const USED: usize>(cells: usize, holds: impl Fn(usize) -> Slice<C>) -> Self {
        let mut counts = Self([Slice::NONE; BITS]);
        // Taking four cells at a time saves most of the carrying.
        for first in (0..cells).step_by(4) {
            let mut ones = [Slice::NONE; 4];
            for (cell, one) in (first..).zip(&mut ones) {
                if cell < cells {
                    *one = holds(cell);
                }
            }
            let twos = [
                counts.add(0, ones[0], ones[1]),
                counts.add(0, ones[2], ones[3]),
            ];
            let mut carry = counts.add(1, twos[0], twos[1]);
            for bit in 2..USED {
                carry = counts.add(bit, carry, Slice::NONE);
            }
        }
        counts
    }

    /// A full adder: adds two slices to one `bit`, and returns the carry.
    #[inline(always)]
    fn add(&mut self, bit: usize, one: Slice<C>, other: Slice<C>) -> Slice<C> {
        let either = one ^ other;
        let carry = one & other | either & self.0[bit];
        self.0[bit] ^= either;
        carry
    }

    /// What they leave of `whole`, which none of them exceeds.
    #[inline(always)]
    pub(super) fn taken_from(&self, whole: usize) -> Self {
        // In two's complement, −n is !n + 1.
        let mut rest = Self([Slice::NONE; BITS]);
        let mut carry = Slice::ALL;
        for bit in 0..BITS {
            rest.0[bit] = Slice::splat(u64::MAX * (whole >> bit & 1) as u64);
            carry = rest.add(bit, !self.0[bit], carry);
        }
        rest
    }

    #[inline(always)]
    pub(super) fn is_odd(&self) -> Slice<C> {
        self.0[0]
    }

    /// Where they are half of `whole`, rounded down.
    #[inline(always)]
    pub(super) fn is_half_of(&self, whole: &Self) -> Slice<C> {
        let mut differs = self.0[BITS - 1];
        for bit in 1..BITS {
            differs |= self.0[bit - 1] ^ whole.0[bit];
        }
        !differs
    }
}
