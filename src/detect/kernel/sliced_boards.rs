//! Boards as bit slices: a vector for each cell and player, with a bit for each of 512 positions.
//!
//! A position is first a record of a few words, and a full block of records is transposed in place.
//! Only the last mover can have a line, so their stones are kept apart from the other player's:
//!
//! ```text
//! record: | last mover's stones | other's stones |   and a tag, wherever there is room
//! tag:    | empty cells, up to 127: 7 bits | A moved last: 1 bit |
//! ```

use bytemuck::Zeroable;

use super::counts::Counts;
use super::slice::{Slice, Words};
use super::transpose::transpose;
#[cfg(target_arch = "x86_64")]
use super::{BoardGroup, GROUP, array_of};
use crate::game::{Bits, Board, Game, MAX_WORDS, with_width};
use crate::runtime::{Cpu, CpuPath};

/// The positions in a block.
pub(in crate::detect) const BLOCK: usize = 512;
const TAG_BITS: usize = 8;
/// The most empty cells that a tag tells apart.
const MOST_EMPTY: usize = (1 << (TAG_BITS - 1)) - 1;

/// The slices of one block. Past the last position they hold nonsense.
#[derive(Clone, Copy)]
pub(super) struct BlockSlices<'a, C> {
    /// For each cell, where the last mover has it, and where the other player has.
    pub(super) last: &'a [Slice<C>],
    pub(super) other: &'a [Slice<C>],
    tag: &'a [Slice<C>; TAG_BITS],
}

impl<C: Cpu> BlockSlices<'_, C> {
    #[inline(always)]
    pub(super) fn a_moved_last(&self) -> Slice<C> {
        self.tag[0]
    }

    #[inline(always)]
    pub(super) fn occupied(&self, cell: usize) -> Slice<C> {
        self.last[cell] | self.other[cell]
    }

    /// The stones of its position number `at`.
    pub(super) fn board(&self, at: usize) -> Board<MAX_WORDS> {
        let stones = |slices: &[Slice<C>]| {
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

    /// Where at least `least` cells are empty, which is not 0.
    #[inline(always)]
    pub(super) fn empty_at_least(&self, least: usize) -> Slice<C> {
        let least = least.min(MOST_EMPTY);
        let (low_bits, high_bits) = self.tag[1..].split_at(least.ilog2() as usize + 1);
        let mut by_low_bits = Slice::ALL;
        for (bit, &set) in low_bits.iter().enumerate() {
            if least >> bit & 1 == 1 {
                by_low_bits &= set;
            } else {
                by_low_bits |= set;
            }
        }
        // Taken from the top, these are shared with the tests for other numbers.
        let mut by_high_bits = Slice::NONE;
        for &set in high_bits.iter().rev() {
            by_high_bits |= set;
        }
        by_low_bits | by_high_bits
    }
}

/// As [`BlockSlices`], to be written.
pub(super) struct BlockSlicesMut<'a, C> {
    pub(super) last: &'a mut [Slice<C>],
    pub(super) other: &'a mut [Slice<C>],
    tag: &'a mut [Slice<C>],
}

impl<C: Cpu> BlockSlicesMut<'_, C> {
    #[inline(always)]
    pub(super) fn set_tag(&mut self, a_moved_last: Slice<C>, empty: &Counts<C>) {
        self.tag[0] = a_moved_last;
        let (bits, higher_bits) = empty.0.split_at(TAG_BITS - 1);
        let mut is_over_most = Slice::NONE;
        for &bit in higher_bits {
            is_over_most |= bit;
        }
        for (tag, &bit) in self.tag[1..].iter_mut().zip(bits) {
            *tag = bit | is_over_most;
        }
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
    vectors: Vec<Words>,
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
        self.vectors.resize(len, Words::zeroed());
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

    /// The record of a board of one word with `ply` stones, and zeros for the words that it does not need.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn record(&self, a: u64, b: u64, ply: u64) -> [u64; 3] {
        let [last, other] = last_and_other(a, b, ply);
        let tag = (self.cells as u64).wrapping_sub(ply) << 1 | ply & 1;
        match self.words {
            1 => [last | other << self.other_at | tag << (64 - TAG_BITS), 0, 0],
            2 => [last | tag << (64 - TAG_BITS), other, 0],
            _ => [last, other, tag],
        }
    }

    /// Replaces all the boards with one block, whose slices the caller is to write.
    #[inline(always)]
    pub(super) fn only_block<C: Cpu>(&mut self) -> BlockSlicesMut<'_, C> {
        self.clear();
        self.open_block();
        self.len = BLOCK;
        let block = bytemuck::cast_slice_mut(&mut self.vectors);
        let places = [
            0..self.cells,
            self.other_at..self.other_at + self.cells,
            self.tag_at..self.tag_at + TAG_BITS,
        ];
        let [last, other, tag] = block
            .get_disjoint_mut(places)
            .expect("a record has room for each");
        BlockSlicesMut { last, other, tag }
    }

    /// As [`Self::push`] for each board, where whole groups have come before.
    #[cfg(target_arch = "x86_64")]
    pub(in crate::detect) fn push_group(&mut self, group: &BoardGroup<u64>, path: CpuPath) {
        let first = self.open_block() + self.len % BLOCK / GROUP;
        path.run(
            #[inline(always)]
            || {
                let [a, b] = &group.stones;
                let mut records = [[0; GROUP]; 3];
                for (at, &ply) in group.plies.iter().enumerate() {
                    [records[0][at], records[1][at], records[2][at]] =
                        self.record(a[at], b[at], ply);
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
    pub(super) fn unfinished_block(&self, path: CpuPath) -> Vec<Words> {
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
    pub(super) fn blocks<'a, C: Cpu>(
        &'a self,
        unfinished: &'a [Words],
    ) -> impl Iterator<Item = BlockSlices<'a, C>> {
        let full = &self.vectors[..self.len / BLOCK * self.block_len()];
        let blocks = full.chunks_exact(self.block_len());
        let blocks = blocks.chain(unfinished.chunks_exact(self.block_len()));
        blocks.map(bytemuck::cast_slice).map(|block| BlockSlices {
            last: &block[..self.cells],
            other: &block[self.other_at..][..self.cells],
            tag: block[self.tag_at..]
                .first_chunk()
                .expect("a record has a tag"),
        })
    }
}
