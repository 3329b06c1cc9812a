//! Boards side by side, one per vector lane.
//!
//! Each operation is a fixed-length loop over a cache line, which the compiler turns into the
//! vector instructions of the [`CpuPath`](crate::CpuPath) it is inlined into.

use std::ops::{Add, BitAnd, BitOr, Not, Shl, Shr, Sub};

use crate::game::{Bits, Board};

/// An unsigned integer that holds one word of one board.
pub(crate) trait Lane:
    bytemuck::Pod
    + Ord
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<Self, Output = Self>
    + Shr<Self, Output = Self>
{
    const ZERO: Self;
    const ONE: Self;
    const BITS: usize;

    fn from_word(word: u64) -> Self;

    fn to_word(self) -> u64;

    fn ones(self) -> Self;

    #[inline(always)]
    fn of(number: usize) -> Self {
        Self::from_word(number as u64)
    }

    /// All ones if `condition` holds, else zero.
    #[inline(always)]
    fn mask(condition: bool) -> Self {
        if condition { !Self::ZERO } else { Self::ZERO }
    }
}

macro_rules! lanes {
    ($($lane:ty),*) => {$(
        impl Lane for $lane {
            const ZERO: Self = 0;
            const ONE: Self = 1;
            const BITS: usize = <$lane>::BITS as usize;

            #[inline(always)]
            fn from_word(word: u64) -> Self {
                word as Self
            }

            #[inline(always)]
            fn to_word(self) -> u64 {
                self.into()
            }

            #[inline(always)]
            fn ones(self) -> Self {
                self.count_ones() as Self
            }
        }
    )*};
}
lanes!(u16, u32, u64);

/// `array::from_fn`, which is not always inlined and would then lose the instruction set.
#[inline(always)]
pub(super) fn each<T: Copy, const L: usize>(fill: T, value: impl Fn(usize) -> T) -> [T; L] {
    let mut values = [fill; L];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// `L` sets of cells of `N` words each, as `[word][lane]`. `L` lanes fill a cache line.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
pub(super) struct Sets<T, const L: usize, const N: usize>(pub(super) [[T; L]; N]);

impl<T: Lane, const L: usize, const N: usize> Sets<T, L, N> {
    pub(super) const EMPTY: Self = Self([[T::ZERO; L]; N]);

    #[inline(always)]
    pub(super) fn build(value: impl Fn(usize, usize) -> T) -> Self {
        let mut sets = Self::EMPTY;
        for word in 0..N {
            for lane in 0..L {
                sets.0[word][lane] = value(word, lane);
            }
        }
        sets
    }

    #[inline(always)]
    pub(super) fn splat(set: Bits<N>) -> Self {
        Self::build(
            #[inline(always)]
            |word, _| T::from_word(set.0[word]),
        )
    }

    #[inline(always)]
    pub(super) fn get(&self, lane: usize) -> Bits<N> {
        Bits(each(0, |word| self.0[word][lane].to_word()))
    }

    #[inline(always)]
    fn fold(&self, add: impl Fn(T, T) -> T) -> [T; L] {
        let mut total = [T::ZERO; L];
        for word in &self.0 {
            total = each(
                T::ZERO,
                #[inline(always)]
                |lane| add(total[lane], word[lane]),
            );
        }
        total
    }

    /// Per lane, non-zero unless the set is empty.
    #[inline(always)]
    pub(super) fn any(&self) -> [T; L] {
        self.fold(
            #[inline(always)]
            |any, word| any | word,
        )
    }

    #[inline(always)]
    pub(super) fn len(&self) -> [T; L] {
        self.fold(
            #[inline(always)]
            |count, word| count + word.ones(),
        )
    }

    /// The cells that are in the set, as is the cell `by` bits on. `by` is from 1 to a lane less 1.
    #[inline(always)]
    pub(super) fn and_shifted(self, by: usize) -> Self {
        let (down, up) = (T::of(by % T::BITS), T::of((T::BITS - by) % T::BITS));
        Self::build(
            #[inline(always)]
            |word, lane| {
                let carried = if word + 1 < N {
                    self.0[word + 1][lane] << up
                } else {
                    T::ZERO
                };
                self.0[word][lane] & (self.0[word][lane] >> down | carried)
            },
        )
    }
}

impl<T: Lane, const L: usize, const N: usize> BitAnd for Sets<T, L, N> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self::build(
            #[inline(always)]
            |word, lane| self.0[word][lane] & other.0[word][lane],
        )
    }
}

impl<T: Lane, const L: usize, const N: usize> BitOr for Sets<T, L, N> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self::build(
            #[inline(always)]
            |word, lane| self.0[word][lane] | other.0[word][lane],
        )
    }
}

impl<T: Lane, const L: usize, const N: usize> Not for Sets<T, L, N> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self::build(
            #[inline(always)]
            |word, lane| !self.0[word][lane],
        )
    }
}

/// Boards as one array per player. Lanes past the last board hold empty boards.
#[derive(Clone, Debug)]
pub(crate) struct Planes<T, const L: usize, const N: usize> {
    stones: [Vec<Sets<T, L, N>>; 2],
    len: usize,
}

impl<T: Lane, const L: usize, const N: usize> Planes<T, L, N> {
    pub(crate) fn new() -> Self {
        Self {
            stones: [Vec::new(), Vec::new()],
            len: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn clear(&mut self) {
        self.stones.iter_mut().for_each(Vec::clear);
        self.len = 0;
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, board: Board<N>) {
        let (block, lane) = (self.len / L, self.len % L);
        for (blocks, stones) in self.stones.iter_mut().zip(board.0) {
            if lane == 0 {
                blocks.push(Sets::EMPTY);
            }
            for (plane, word) in blocks[block].0.iter_mut().zip(stones.0) {
                plane[lane] = T::from_word(word);
            }
        }
        self.len += 1;
    }

    /// Writes what `label` makes of each block of A's and B's stones.
    #[inline(always)]
    pub(super) fn map_into<O: Copy>(
        &self,
        out: &mut [O],
        label: impl Fn(&Sets<T, L, N>, &Sets<T, L, N>) -> [O; L],
    ) {
        for ((a, b), out) in self.stones[0]
            .iter()
            .zip(&self.stones[1])
            .zip(out.chunks_mut(L))
        {
            let labels = label(a, b);
            match <&mut [O; L]>::try_from(&mut *out) {
                Ok(whole) => *whole = labels,
                Err(_) => out.copy_from_slice(&labels[..out.len()]),
            }
        }
    }

    /// Each player's stones. Where a board is one word, that is a board per element.
    #[inline(always)]
    pub(super) fn flat(&self) -> [&[T]; 2] {
        const { assert!(size_of::<Sets<T, L, N>>() == size_of::<[[T; L]; N]>()) };
        // SAFETY: a block is lanes with no padding, and the blocks hold at least `len` of them.
        self.stones
            .each_ref()
            .map(|blocks| unsafe { std::slice::from_raw_parts(blocks.as_ptr().cast(), self.len) })
    }
}
