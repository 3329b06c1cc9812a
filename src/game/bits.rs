//! A set of cells in `N` machine words.
//!
//! Bit `row * cols + col` stands for a cell, with no padding between rows:
//!
//! ```text
//! 0 1 2
//! 3 4 5
//! 6 7 8
//! ```

use std::array;
use std::ops::{Not, Shl, Shr};

/// Words enough for the largest board.
pub(crate) const MAX_WORDS: usize = 7;

/// A set of cells on any board.
pub(crate) type WideBits = Bits<MAX_WORDS>;

/// Evaluates `$body` with the constant `$n` set to the narrowest word count that holds `$game`.
macro_rules! with_width {
    ($game:expr, $n:ident => $body:expr) => {
        match $game.cells() {
            0..=64 => {
                const $n: usize = 1;
                $body
            }
            65..=128 => {
                const $n: usize = 2;
                $body
            }
            129..=256 => {
                const $n: usize = 4;
                $body
            }
            _ => {
                const $n: usize = $crate::game::MAX_WORDS;
                $body
            }
        }
    };
}
pub(crate) use with_width;

/// As [`with_width`], with only one word or the most. It is for work that is seldom done on a large
/// board, and so is not worth compiling four times.
macro_rules! with_one_or_all_words {
    ($game:expr, $n:ident => $body:expr) => {
        if $game.cells() <= 64 {
            const $n: usize = 1;
            $body
        } else {
            const $n: usize = $crate::game::MAX_WORDS;
            $body
        }
    };
}
pub(crate) use with_one_or_all_words;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Bits<const N: usize>(pub(crate) [u64; N]);

impl<const N: usize> Bits<N> {
    pub(crate) const EMPTY: Self = Self([0; N]);

    #[inline(always)]
    const fn word_of(index: usize) -> usize {
        if N == 1 { 0 } else { index / 64 }
    }

    #[inline(always)]
    pub(crate) fn single(index: usize) -> Self {
        Self::EMPTY.with(index)
    }

    /// The cells `0..count`.
    #[inline]
    pub(crate) fn below(count: usize) -> Self {
        Self(array::from_fn(|word| {
            match count.saturating_sub(64 * word) {
                64.. => !0,
                bits => (1 << bits) - 1,
            }
        }))
    }

    #[inline(always)]
    pub(crate) fn with(mut self, index: usize) -> Self {
        self.0[Self::word_of(index)] |= 1 << (index % 64);
        self
    }

    #[inline(always)]
    pub(crate) fn without(mut self, index: usize) -> Self {
        self.0[Self::word_of(index)] &= !(1 << (index % 64));
        self
    }

    #[inline(always)]
    pub(crate) fn contains(&self, index: usize) -> bool {
        self.0[Self::word_of(index)] >> (index % 64) & 1 == 1
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub(crate) fn intersects(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub(crate) fn is_subset(self, of: Self) -> bool {
        (self & !of).is_empty()
    }

    #[inline(always)]
    pub(crate) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Whether it has two cells or more. Without a CPU's instruction for `len`, this is far quicker.
    #[inline]
    pub(crate) fn has_several(self) -> bool {
        let mut seen = false;
        let mut several = false;
        for word in self.0 {
            several |= word & word.wrapping_sub(1) != 0 || seen && word != 0;
            seen |= word != 0;
        }
        several
    }

    /// The lowest cell.
    #[inline(always)]
    pub(crate) fn first(self) -> Option<usize> {
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// The same set in `M` words, which must be enough to hold it.
    #[inline(always)]
    pub(crate) fn resize<const M: usize>(self) -> Bits<M> {
        debug_assert!(self.0.iter().skip(M).all(|&word| word == 0));
        Bits(array::from_fn(|word| self.word(word)))
    }

    #[inline(always)]
    fn word(&self, word: usize) -> u64 {
        self.0.get(word).copied().unwrap_or(0)
    }
}

impl<const N: usize> Default for Bits<N> {
    fn default() -> Self {
        Self::EMPTY
    }
}

/// Gives `&`, `|` and `^` to a wrapper of `N` words.
macro_rules! wordwise {
    ($words:ident) => {
        wordwise!($words: BitAnd bitand BitAndAssign bitand_assign);
        wordwise!($words: BitOr bitor BitOrAssign bitor_assign);
        wordwise!($words: BitXor bitxor BitXorAssign bitxor_assign);
    };
    ($words:ident: $op:ident $method:ident $assign_op:ident $assign:ident) => {
        impl<const N: usize> std::ops::$op for $words<N> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                std::ops::$assign_op::$assign(&mut self, other);
                self
            }
        }

        impl<const N: usize> std::ops::$assign_op for $words<N> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                for word in 0..N {
                    self.0[word].$assign(other.0[word]);
                }
            }
        }
    };
}
pub(crate) use wordwise;
wordwise!(Bits);

/// Also sets the bits past the board: mask the result.
impl<const N: usize> Not for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self([!0; N])
    }
}

/// Moves every cell to a lower number. Any distance is allowed.
impl<const N: usize> Shr<usize> for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn shr(self, by: usize) -> Self {
        let mut moved = Self::EMPTY;
        let whole = if by < 64 {
            self
        } else {
            Self(array::from_fn(|word| self.word(word + by / 64)))
        };
        for word in 0..N {
            let pair = u128::from(whole.word(word + 1)) << 64 | u128::from(whole.0[word]);
            moved.0[word] = (pair >> (by % 64)) as u64;
        }
        moved
    }
}

/// Moves every cell to a higher number. Any distance is allowed.
impl<const N: usize> Shl<usize> for Bits<N> {
    type Output = Self;

    #[inline(always)]
    fn shl(self, by: usize) -> Self {
        let mut moved = Self::EMPTY;
        let whole = if by < 64 {
            self
        } else {
            Self(array::from_fn(|word| self.word(word.wrapping_sub(by / 64))))
        };
        for word in 0..N {
            let pair =
                u128::from(whole.0[word]) << 64 | u128::from(whole.word(word.wrapping_sub(1)));
            moved.0[word] = (pair << (by % 64) >> 64) as u64;
        }
        moved
    }
}

/// The cells of a set, lowest first.
#[derive(Clone, Debug)]
pub(crate) struct Members<const N: usize>(Bits<N>);

impl<const N: usize> Iterator for Members<N> {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let index = self.0.first()?;
        let word = &mut self.0.0[Bits::<N>::word_of(index)];
        *word &= *word - 1;
        Some(index)
    }

    /// This goes through the words once, where `next` looks for the first each time.
    #[inline(always)]
    fn fold<T, F: FnMut(T, usize) -> T>(self, mut result: T, mut add: F) -> T {
        for (place, mut word) in self.0.0.into_iter().enumerate() {
            while word != 0 {
                result = add(result, 64 * place + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
        result
    }
}

impl<const N: usize> IntoIterator for Bits<N> {
    type Item = usize;
    type IntoIter = Members<N>;

    #[inline(always)]
    fn into_iter(self) -> Members<N> {
        Members(self)
    }
}

impl<const N: usize> FromIterator<usize> for Bits<N> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(cells: I) -> Self {
        cells.into_iter().fold(Self::EMPTY, Self::with)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shifts_move_each_member() {
        let mut rng = fastrand::Rng::with_seed(1);
        for by in 0..500 {
            let set: WideBits = Bits(array::from_fn(|_| rng.u64(..)));
            let members = || (0..448).filter(|&index| set.contains(index));
            assert!(set.into_iter().eq(members()));
            assert_eq!(set.into_iter().collect::<WideBits>(), set);
            assert!(
                (set >> by)
                    .into_iter()
                    .eq(members().filter_map(|index| index.checked_sub(by)))
            );
            assert!(
                (set << by).into_iter().eq(members()
                    .map(|index| index + by)
                    .filter(|&index| index < 448))
            );
            let few: WideBits = (0..by % 4).map(|_| rng.usize(..448)).collect();
            assert_eq!(few.has_several(), few.len() > 1);
            assert!(WideBits::below(by).into_iter().eq(0..by.min(448)));
        }
    }
}
