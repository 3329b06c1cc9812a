//! The integers that hold a board.

use std::fmt::Debug;
use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

/// A set of cells in one integer.
pub(super) trait Word:
    Copy
    + Debug
    + Default
    + Ord
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + 'static
{
    const ZERO: Self;
    const ONE: Self;

    /// Addition, which wraps.
    fn plus(self, other: Self) -> Self;

    /// Subtraction, which wraps.
    fn minus(self, other: Self) -> Self;

    fn count(self) -> i32;

    /// The number of the lowest set bit.
    fn first(self) -> u32;

    fn low_word(self) -> u64;

    /// The low bits of `wide`.
    fn truncated(wide: u128) -> Self;

    fn widened(self) -> u128;

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::ZERO
    }

    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & self.minus(Self::ONE)
    }

    /// The numbers of the set bits, the lowest first.
    #[inline(always)]
    fn bits(self) -> impl Iterator<Item = u32> {
        let rests = std::iter::successors(Some(self), |rest| Some(rest.without_lowest()));
        rests.take_while(|rest| rest.any()).map(Self::first)
    }

    #[inline(always)]
    fn lowest(self) -> Self {
        self & Self::ZERO.minus(self)
    }
}

macro_rules! word {
    ($($integer:ty),*) => {$(
        impl Word for $integer {
            const ZERO: Self = 0;
            const ONE: Self = 1;

            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn count(self) -> i32 {
                self.count_ones() as i32
            }

            #[inline(always)]
            fn first(self) -> u32 {
                self.trailing_zeros()
            }

            #[inline(always)]
            fn low_word(self) -> u64 {
                self as u64
            }

            #[inline(always)]
            fn truncated(wide: u128) -> Self {
                wide as Self
            }

            #[inline(always)]
            fn widened(self) -> u128 {
                self as u128
            }
        }
    )*};
}
word!(u64, u128);
