//! Boards as bit slices: a vector for each cell and player, with a bit for each of 512 positions.
//!
//! A position is first a record of a few words, and a full block of records is transposed in place.
//! Only the last mover can have a line, so their stones are kept apart from the other player's:
//!
//! ```text
//! record: | last mover's stones | other's stones |   and a tag, wherever there is room
//! tag:    | empty cells, up to 127: 7 bits | A moved last: 1 bit |
//! ```
//!
//! Position `64 × b + j` of a block is bit `b` of byte `j`, so that a byte-wise shift spreads a slice
//! over 64 labels.

use std::ops::{BitAnd, BitOr, Not};

use super::each;
use crate::game::{Bits, Game};

pub(crate) const BLOCK: usize = 512;
pub(super) const TAG_BITS: usize = 8;
pub(crate) const GROUP: usize = 64;

/// Boards of one word: A's stones, B's stones and the ply of each.
#[cfg(target_arch = "x86_64")]
pub(crate) type Group = [[u64; GROUP]; 3];

/// Its operations are loops over a cache line, which the compiler turns into the vector
/// instructions of the [`CpuPath`](crate::CpuPath) that they are inlined into.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Slice([u64; 8]);

impl Slice {
    pub(super) const NONE: Self = Self([0; 8]);

    #[inline(always)]
    pub(super) fn is_all(self) -> bool {
        self.0.iter().fold(!0, |all, word| all & word) == !0
    }

    #[inline(always)]
    pub(super) fn bytes(self) -> [u8; 64] {
        bytemuck::cast(self.0.map(u64::to_le))
    }
}

impl BitAnd for Slice {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(each(
            0,
            #[inline(always)]
            |word| self.0[word] & other.0[word],
        ))
    }
}

impl BitOr for Slice {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(each(
            0,
            #[inline(always)]
            |word| self.0[word] | other.0[word],
        ))
    }
}

impl Not for Slice {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(each(
            0,
            #[inline(always)]
            |word| !self.0[word],
        ))
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Slices {
    cells: usize,
    /// The words of a record, and the bits where the other player's stones and the tag begin.
    words: usize,
    pub(super) other_at: usize,
    pub(super) tag_at: usize,
    /// For each block, 64 vectors for each word. The last block holds records until it is full.
    vectors: Vec<Slice>,
    len: usize,
}

impl Slices {
    /// Boards will come in `width` words.
    pub(crate) fn new(game: Game, width: usize) -> Self {
        let (cells, bits) = (game.cells(), 64 * width);
        let (other_at, tag_at, words) = match cells {
            _ if 2 * cells + TAG_BITS <= 64 => (cells, 64 - TAG_BITS, 1),
            _ if cells + TAG_BITS <= bits => (bits, bits - TAG_BITS, 2 * width),
            _ => (bits, 2 * bits, 2 * width + 1),
        };
        Self {
            cells,
            words,
            other_at,
            tag_at,
            vectors: Vec::new(),
            len: 0,
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds the stones of A and of B after `ply` moves. Says if that fills a block, which must then
    /// be [sealed](Self::seal).
    #[inline(always)]
    pub(crate) fn push<const N: usize>(&mut self, [a, b]: [Bits<N>; 2], ply: usize) -> bool {
        let (start, at) = (self.len / BLOCK * 64 * self.words, self.len % BLOCK);
        if start == self.vectors.len() {
            self.grow();
        }
        let (row, lane) = (start + at % 8 * 8 + at / 64, at / 8 % 8);
        let swapped = Bits([(ply as u64 & 1).wrapping_sub(1); N]) & (a ^ b);
        let (last, other) = (a ^ swapped, b ^ swapped);
        let tag = (self.cells.wrapping_sub(ply).min(127) << 1 | ply & 1) as u64;
        if N == 1 && self.words == 1 {
            self.vectors[row].0[lane] =
                last.0[0] | other.0[0] << self.other_at | tag << (64 - TAG_BITS);
        } else {
            let rows = &mut self.vectors[row..=row + 64 * (2 * N - 1)];
            for word in 0..N {
                (rows[64 * word].0[lane], rows[64 * (N + word)].0[lane]) =
                    (last.0[word], other.0[word]);
            }
            let word = &mut self.vectors[row + self.tag_at / 64 * 64].0[lane];
            *word = if self.words > 2 * N {
                tag
            } else {
                *word | tag << (64 - TAG_BITS)
            };
        }
        self.len += 1;
        self.len.is_multiple_of(BLOCK)
    }

    /// As [`Self::push`] for each board, where whole groups have come before.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub(crate) fn push_group(&mut self, [a, b, plies]: &Group) -> bool {
        let start = self.len / BLOCK * 64 * self.words;
        if start == self.vectors.len() {
            self.grow();
        }
        let mut words = [[0; GROUP]; 3];
        for at in 0..GROUP {
            let swapped = (plies[at] & 1).wrapping_sub(1) & (a[at] ^ b[at]);
            let (last, other, tag) = (
                a[at] ^ swapped,
                b[at] ^ swapped,
                (self.cells as u64 - plies[at]) << 1 | plies[at] & 1,
            );
            [words[0][at], words[1][at], words[2][at]] = match self.words {
                1 => [last | other << self.other_at | tag << (64 - TAG_BITS), 0, 0],
                2 => [last | tag << (64 - TAG_BITS), other, 0],
                _ => [last, other, tag],
            };
        }
        for (word, records) in words[..self.words].iter().enumerate() {
            let rows = &mut self.vectors[start + 64 * word + self.len % BLOCK / GROUP..][..57];
            for row in 0..8 {
                rows[8 * row].0 = each(
                    0,
                    #[inline(always)]
                    |lane| records[8 * lane + row],
                );
            }
        }
        self.len += GROUP;
        self.len.is_multiple_of(BLOCK)
    }

    #[cold]
    fn grow(&mut self) {
        self.vectors
            .resize(self.vectors.len() + 64 * self.words, Slice::NONE);
    }

    #[inline(always)]
    pub(crate) fn seal(&mut self) {
        let size = 64 * self.words;
        transpose(&mut self.vectors[(self.len / BLOCK - 1) * size..][..size]);
    }

    /// Shows `visit` the slices of each block. Past the last position they hold nonsense.
    #[inline(always)]
    pub(super) fn for_each_block(&self, mut visit: impl FnMut(&[Slice])) {
        let (size, sealed) = (64 * self.words, self.len / BLOCK);
        let mut ragged = self.vectors[sealed * size..][..if self.len.is_multiple_of(BLOCK) {
            0
        } else {
            size
        }]
            .to_vec();
        transpose(&mut ragged);
        for block in self.vectors[..sealed * size]
            .chunks_exact(size)
            .chain(ragged.chunks_exact(size))
        {
            visit(block);
        }
    }
}

/// Transposes each 64 × 64 bits, in all eight lanes at once. The six rounds of swaps go three at a
/// time, on eight rows that stay in registers.
#[inline(always)]
fn transpose(vectors: &mut [Slice]) {
    for rows in vectors.as_chunks_mut::<64>().0 {
        for first in 0..8 {
            swap_among::<8>(rows, first);
        }
        for first in 0..8 {
            swap_among::<1>(rows, 8 * first);
        }
    }
}

#[inline(always)]
fn swap_among<const STEP: usize>(rows: &mut [Slice; 64], first: usize) {
    // Half a slice at a time, since AVX2 has only sixteen registers.
    for half in 0..2 {
        let mut own: [[u64; 4]; 8] = each(
            [0; 4],
            #[inline(always)]
            |at| rows[first + at * STEP].0.as_chunks().0[half],
        );
        swap_pairs::<4, STEP>(&mut own);
        swap_pairs::<2, STEP>(&mut own);
        swap_pairs::<1, STEP>(&mut own);
        for at in 0..8 {
            rows[first + at * STEP].0.as_chunks_mut().0[half] = own[at];
        }
    }
}

#[inline(always)]
fn swap_pairs<const APART: usize, const STEP: usize>(rows: &mut [[u64; 4]; 8]) {
    let mask = u64::MAX / ((1 << (APART * STEP)) + 1);
    for pair in 0..4 {
        let low = pair / APART * 2 * APART + pair % APART;
        let (one, other) = (rows[low], rows[low + APART]);
        let differences: [u64; 4] = each(
            0,
            #[inline(always)]
            |lane| (one[lane] >> (APART * STEP) ^ other[lane]) & mask,
        );
        rows[low] = each(
            0,
            #[inline(always)]
            |lane| one[lane] ^ differences[lane] << (APART * STEP),
        );
        rows[low + APART] = each(
            0,
            #[inline(always)]
            |lane| other[lane] ^ differences[lane],
        );
    }
}
