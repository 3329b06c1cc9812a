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

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use super::{BoardGroup, GROUP, array_of};
use crate::game::{Bits, Board, Game, MAX_WORDS, with_width};
use crate::runtime::CpuPath;

/// The positions in a block.
pub(in crate::detect) const BLOCK: usize = 512;
const TAG_BITS: usize = 8;
/// The most empty cells that a tag tells apart.
const MOST_EMPTY: usize = (1 << (TAG_BITS - 1)) - 1;

/// A bit for each position of a block. Its operations are loops over a cache line, which the
/// compiler turns into the vector instructions of the [`CpuPath`] that they are inlined into.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(64))]
pub(super) struct Slice([u64; 8]);

impl Slice {
    pub(super) const NONE: Self = Self([0; 8]);
    pub(super) const ALL: Self = Self([!0; 8]);

    #[inline(always)]
    pub(super) fn is_all(self) -> bool {
        self.0.iter().fold(!0, |all, word| all & word) == !0
    }

    #[inline(always)]
    pub(super) fn is_none(self) -> bool {
        (!self).is_all()
    }

    /// The bit of the block's position number `at`.
    fn bit(&self, at: usize) -> bool {
        self.byte(at % 64) >> (at / 64) & 1 == 1
    }

    /// A byte for each position of the block's `run`th 64, made of its bit in each of `slices`.
    #[inline(always)]
    pub(super) fn to_bytes<const BITS: usize>(slices: &[Self; BITS], run: usize) -> [u8; 64] {
        array_of(
            #[inline(always)]
            |at| {
                let mut byte = 0;
                for (place, slice) in slices.iter().enumerate() {
                    byte |= u8::from(slice.byte(at) & 1 << (run % 8) != 0) << place;
                }
                byte
            },
        )
    }

    /// One of its 64 bytes, with each word's lowest first.
    #[inline(always)]
    fn byte(&self, at: usize) -> u8 {
        let at = if cfg!(target_endian = "big") {
            at ^ 7
        } else {
            at
        };
        bytemuck::cast_ref::<_, [u8; 64]>(&self.0)[at]
    }
}

/// Gives an operator to [`Slice`], word by word.
macro_rules! slice_operator {
    ($op:ident $method:ident $assign_op:ident $assign:ident) => {
        impl $op for Slice {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(array_of(
                    #[inline(always)]
                    |word| self.0[word].$method(other.0[word]),
                ))
            }
        }

        impl $assign_op for Slice {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}
slice_operator!(BitAnd bitand BitAndAssign bitand_assign);
slice_operator!(BitOr bitor BitOrAssign bitor_assign);
slice_operator!(BitXor bitxor BitXorAssign bitxor_assign);

impl Not for Slice {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(array_of(
            #[inline(always)]
            |word| !self.0[word],
        ))
    }
}

/// The slices of one block. Past the last position they hold nonsense.
#[derive(Clone, Copy)]
pub(super) struct BlockSlices<'a> {
    /// For each cell, where the last mover has it, and where the other player has.
    pub(super) last: &'a [Slice],
    pub(super) other: &'a [Slice],
    tag: &'a [Slice; TAG_BITS],
}

impl BlockSlices<'_> {
    #[inline(always)]
    pub(super) fn a_moved_last(&self) -> Slice {
        self.tag[0]
    }

    #[inline(always)]
    pub(super) fn occupied(&self, cell: usize) -> Slice {
        self.last[cell] | self.other[cell]
    }

    /// The stones of its position number `at`.
    pub(super) fn board(&self, at: usize) -> Board<MAX_WORDS> {
        let stones = |slices: &[Slice]| {
            let mut stones = Bits::EMPTY;
            for (word, slices) in stones.0.iter_mut().zip(slices.chunks(64)) {
                let bits = slices.iter().rev().map(|slice| u64::from(slice.bit(at)));
                *word = bits.fold(0, |word, bit| word << 1 | bit);
            }
            stones
        };
        let board = Board([stones(self.last), stones(self.other)]);
        if self.a_moved_last().bit(at) {
            board
        } else {
            board.swapped()
        }
    }

    /// Where at most `most` cells are empty. It compares from the lowest bit up.
    #[inline(always)]
    pub(super) fn empty_at_most(&self, most: usize) -> Slice {
        let most = most.min(MOST_EMPTY - 1);
        let mut holds = Slice::ALL;
        for (bit, &set) in self.tag[1..].iter().enumerate() {
            if most >> bit & 1 == 1 {
                holds |= !set;
            } else {
                holds &= !set;
            }
        }
        holds
    }
}

#[derive(Clone, Debug)]
pub(in crate::detect) struct SlicedBoards {
    cells: usize,
    /// The words of a record, and the bits where the other player's stones and the tag begin.
    words: usize,
    other_at: usize,
    tag_at: usize,
    /// For each block, 64 vectors for each word. The last block holds records until it is full.
    vectors: Vec<Slice>,
    len: usize,
}

/// Where a record's first word goes in its block, so that the transposition puts it in its place.
/// Each further word is 64 vectors on.
#[inline(always)]
fn vector_and_lane(position: usize) -> (usize, usize) {
    (position % 8 * 8 + position / 64, position / 8 % 8)
}

/// The last mover's stones and the other player's, in one word of a board after `ply` moves.
#[inline(always)]
fn last_and_other(a: u64, b: u64, ply: u64) -> [u64; 2] {
    let exchanged = (ply & 1).wrapping_sub(1) & (a ^ b);
    [a ^ exchanged, b ^ exchanged]
}

impl SlicedBoards {
    pub(in crate::detect) fn new(game: Game) -> Self {
        let cells = game.cells();
        let width = with_width!(game, N => size_of::<Bits<N>>() / size_of::<u64>());
        let mut boards = Self {
            cells,
            words: 2 * width + 1,
            other_at: 64 * width,
            tag_at: 128 * width,
            vectors: Vec::new(),
            len: 0,
        };
        if 2 * cells + TAG_BITS <= 64 {
            boards.words = 1;
            boards.other_at = cells;
            boards.tag_at = 64 - TAG_BITS;
        } else if cells + TAG_BITS <= 64 * width {
            boards.words = 2 * width;
            boards.tag_at = 64 * width - TAG_BITS;
        }
        boards
    }

    pub(in crate::detect) fn len(&self) -> usize {
        self.len
    }

    pub(in crate::detect) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    fn block_len(&self) -> usize {
        64 * self.words
    }

    /// The first vector of the block that is being filled.
    #[inline(always)]
    fn open_block(&mut self) -> usize {
        let start = self.len / BLOCK * self.block_len();
        if start == self.vectors.len() {
            self.grow();
        }
        start
    }

    #[cold]
    fn grow(&mut self) {
        let len = self.vectors.len() + self.block_len();
        self.vectors.resize(len, Slice::NONE);
    }

    /// Counts some boards that have been written, and transposes their block if they fill it.
    #[inline(always)]
    fn add_to_len(&mut self, boards: usize, path: CpuPath) {
        self.len += boards;
        if self.len.is_multiple_of(BLOCK) {
            let end = self.len / BLOCK * self.block_len();
            let start = end - self.block_len();
            transpose(&mut self.vectors[start..end], path);
        }
    }

    /// Adds a board of `ply` stones, in the narrowest width that holds the game.
    #[inline(always)]
    pub(in crate::detect) fn push<const N: usize>(
        &mut self,
        board: Board<N>,
        ply: usize,
        path: CpuPath,
    ) {
        let Board([a, b]) = board;
        let (vector, lane) = vector_and_lane(self.len % BLOCK);
        let first = self.open_block() + vector;
        let tag = (self.cells.wrapping_sub(ply).min(MOST_EMPTY) << 1 | ply & 1) as u64;
        if N == 1 && self.words == 1 {
            let [last, other] = last_and_other(a.0[0], b.0[0], ply as u64);
            self.vectors[first].0[lane] = last | other << self.other_at | tag << (64 - TAG_BITS);
        } else {
            let vectors = &mut self.vectors[first..=first + 64 * (2 * N - 1)];
            for word in 0..N {
                let [last, other] = last_and_other(a.0[word], b.0[word], ply as u64);
                vectors[64 * word].0[lane] = last;
                vectors[64 * (N + word)].0[lane] = other;
            }
            let word = &mut self.vectors[first + self.tag_at / 64 * 64].0[lane];
            if self.words > 2 * N {
                *word = tag;
            } else {
                *word |= tag << (64 - TAG_BITS);
            }
        }
        self.add_to_len(1, path);
    }

    /// As [`Self::push`] for each board, where whole groups have come before.
    pub(in crate::detect) fn push_group(&mut self, group: &BoardGroup<u64>, path: CpuPath) {
        let first = self.open_block() + self.len % BLOCK / GROUP;
        path.run(
            #[inline(always)]
            || {
                let [a, b] = &group.stones;
                let mut records = [[0; GROUP]; 3];
                for (at, &ply) in group.plies.iter().enumerate() {
                    let [last, other] = last_and_other(a[at], b[at], ply);
                    let tag = (self.cells as u64 - ply) << 1 | ply & 1;
                    [records[0][at], records[1][at], records[2][at]] = match self.words {
                        1 => [last | other << self.other_at | tag << (64 - TAG_BITS), 0, 0],
                        2 => [last | tag << (64 - TAG_BITS), other, 0],
                        _ => [last, other, tag],
                    };
                }
                for (word, records) in records[..self.words].iter().enumerate() {
                    // By `vector_and_lane`, a group has every eighth vector.
                    let vectors = &mut self.vectors[first + 64 * word..][..7 * 8 + 1];
                    for row in 0..8 {
                        vectors[8 * row].0 = array_of(
                            #[inline(always)]
                            |lane| records[8 * lane + row],
                        );
                    }
                }
            },
        );
        self.add_to_len(GROUP, path);
    }

    /// A transposed copy of the block that is being filled. It is empty if there is none.
    pub(super) fn unfinished_block(&self, path: CpuPath) -> Vec<Slice> {
        if self.len.is_multiple_of(BLOCK) {
            return Vec::new();
        }
        let start = self.len / BLOCK * self.block_len();
        let mut block = self.vectors[start..][..self.block_len()].to_vec();
        transpose(&mut block, path);
        block
    }

    /// Every block, ending with the [`unfinished`](Self::unfinished_block) one.
    #[inline(always)]
    pub(super) fn blocks<'a>(
        &'a self,
        unfinished: &'a [Slice],
    ) -> impl Iterator<Item = BlockSlices<'a>> {
        let full = &self.vectors[..self.len / BLOCK * self.block_len()];
        let blocks = full.chunks_exact(self.block_len());
        let blocks = blocks.chain(unfinished.chunks_exact(self.block_len()));
        blocks.map(|block| BlockSlices {
            last: &block[..self.cells],
            other: &block[self.other_at..][..self.cells],
            tag: block[self.tag_at..]
                .first_chunk()
                .expect("a record has a tag"),
        })
    }
}

/// Transposes each 64 × 64 bits, in all eight lanes at once. The six rounds of swaps go three at a
/// time, on eight rows that stay in registers.
#[inline(never)]
fn transpose(vectors: &mut [Slice], path: CpuPath) {
    path.run(
        #[inline(always)]
        || {
            for rows in vectors.as_chunks_mut::<64>().0 {
                for first in 0..8 {
                    swap_among::<8>(rows, first);
                }
                for first in 0..8 {
                    swap_among::<1>(rows, 8 * first);
                }
            }
        },
    );
}

/// The three rounds among eight rows that lie `STEP` apart.
#[inline(always)]
fn swap_among<const STEP: usize>(rows: &mut [Slice; 64], first: usize) {
    // Half a slice at a time, since AVX2 has only sixteen registers.
    for half in 0..2 {
        let mut own: [[u64; 4]; 8] = array_of(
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

/// One round: rows that lie `APART` among the eight swap blocks of `APART × STEP` bits.
#[inline(always)]
fn swap_pairs<const APART: usize, const STEP: usize>(rows: &mut [[u64; 4]; 8]) {
    let bits = APART * STEP;
    let low_blocks = u64::MAX / ((1 << bits) + 1);
    for pair in 0..4 {
        let low = pair / APART * 2 * APART + pair % APART;
        let one = rows[low];
        let other = rows[low + APART];
        let differences: [u64; 4] = array_of(
            #[inline(always)]
            |lane| (one[lane] >> bits ^ other[lane]) & low_blocks,
        );
        rows[low] = array_of(
            #[inline(always)]
            |lane| one[lane] ^ differences[lane] << bits,
        );
        rows[low + APART] = array_of(
            #[inline(always)]
            |lane| other[lane] ^ differences[lane],
        );
    }
}
