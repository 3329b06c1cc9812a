//! From cells of one byte each straight to slices, with no step that takes one board at a time.
//!
//! A block has eight groups of 64 boards, and a byte of a [`Slice`] has a bit for each group. So the groups
//! are first laid over each other, which gives each player's bytes board by board. Those are then
//! transposed, to lie cell by cell.

use std::borrow::Cow;

use super::codes::code;
use super::counts::Counts;
use super::slice::{Slice, Words};
use super::sliced_boards::{BLOCK, SlicedBoards};
use super::transpose::transpose_bytes;
use super::{GROUP, array_of};
use crate::detect::BoardStatus;
use crate::game::Game;
use crate::runtime::{Cpu, CpuPath, Kernel, Portable, prefetch};

const GROUPS: usize = BLOCK / GROUP;

/// Slices one block after another, in buffers that are used again.
pub(in crate::detect) struct CellSlicer {
    size: usize,
    /// For A and for B, a byte for each cell of a group's boards. It has that player's bit of the
    /// cell's [`code`] in each group.
    overlaid: [Vec<Words>; 2],
    boards: SlicedBoards,
    /// Where a cell is not 0, 1, 2 or −1, or the numbers of stones do not fit taking turns.
    wrong_numbers: Words,
}

impl CellSlicer {
    pub(in crate::detect) fn new(game: Game) -> Self {
        let none = Words([0; 8]);
        // The last board's cells are read up to 16 at a time, which runs on past it.
        let overlaid = vec![none; game.cells() + 1];
        Self {
            size: game.cells(),
            overlaid: [overlaid.clone(), overlaid],
            boards: SlicedBoards::new(game),
            wrong_numbers: none,
        }
    }

    /// The first block of the boards in `cells`. If they are too few, empty ones make up the rest.
    #[inline(never)]
    pub(in crate::detect) fn slice(&mut self, cells: &[i8], path: CpuPath) -> &SlicedBoards {
        let mut cells = Cow::Borrowed(cells);
        if cells.len() < BLOCK * self.size {
            cells.to_mut().resize(BLOCK * self.size, 0);
        }
        path.dispatch(Slicing {
            slicer: self,
            cells: &cells,
        });
        &self.boards
    }

    /// Makes those of the latest block's `statuses` illegal whose boards have wrong numbers.
    pub(in crate::detect) fn mark_wrong_numbers(&self, statuses: &mut [BoardStatus]) {
        let wrong: Slice<Portable> = bytemuck::cast(self.wrong_numbers);
        if wrong.is_none() {
            return;
        }
        let mut flags = [0; BLOCK];
        Slice::spread(&[wrong], &mut flags);
        for (status, flag) in statuses.iter_mut().zip(flags) {
            *status = if flag == 1 {
                BoardStatus::Illegal
            } else {
                *status
            };
        }
    }
}

struct Slicing<'a> {
    slicer: &'a mut CellSlicer,
    cells: &'a [i8],
}

impl Kernel for Slicing<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, _: C) {
        let Self { slicer, cells } = self;
        let size = slicer.size;
        overlay::<C>(cells, size, &mut slicer.overlaid);
        let mut block = slicer.boards.only_block::<C>();
        let (a, b) = (&mut block.last[..size], &mut block.other[..size]);
        to_slices(&slicer.overlaid[0], a);
        to_slices(&slicer.overlaid[1], b);

        let plies = Counts::of(
            size,
            #[inline(always)]
            |cell| a[cell] | b[cell],
        );
        let mut wrong = !Counts::of(
            size,
            #[inline(always)]
            |cell| b[cell],
        )
        .is_half_of(&plies);
        for (a, b) in a.iter_mut().zip(b) {
            wrong |= *a & *b;
            // The last mover's stones come first.
            let exchanged = (*a ^ *b) & !plies.is_odd();
            *a ^= exchanged;
            *b ^= exchanged;
        }
        block.set_tag(plies.is_odd(), &plies.taken_from(size));
        slicer.wrong_numbers = bytemuck::cast(wrong);
    }
}

/// Lays the groups of the first block of `cells` over each other. Its boards have `size` cells.
#[inline(always)]
fn overlay<C: Cpu>(cells: &[i8], size: usize, [a, b]: &mut [Vec<Words>; 2]) {
    let (block, later) = cells.as_chunks::<64>().0.split_at(GROUPS * size);
    let mut later = later.as_chunks::<GROUPS>().0.iter();
    let low_bits = Slice::<C>::splat(u64::MAX / 3);
    for at in 0..size {
        // The CPU does not foresee reads from eight places in turn, so the next block is asked for.
        if let Some(vectors) = later.next() {
            vectors.iter().for_each(prefetch);
        }
        // A byte has room for four codes: those of the even groups, or those of the odd ones.
        let mut codes = [Slice::NONE; 2];
        for group in 0..GROUPS {
            let cells = &block[group * size + at];
            let bytes: [u8; 64] = array_of(
                #[inline(always)]
                |lane| code(cells[lane]),
            );
            codes[group % 2] |= bytemuck::cast::<_, Slice<C>>(bytes) << (group / 2 * 2);
        }
        let [even, odd] = codes;
        a[at] = bytemuck::cast(even & low_bits | odd << 1 & !low_bits);
        b[at] = bytemuck::cast(even >> 1 & low_bits | odd & !low_bits);
    }
}

/// Fills a slice for each cell, from one player's `overlaid` bytes.
#[inline(always)]
fn to_slices<C: Cpu>(overlaid: &[Words], slices: &mut [Slice<C>]) {
    let size = slices.len();
    let bytes: &[u8] = bytemuck::cast_slice(overlaid);
    #[cfg(target_arch = "x86_64")]
    if let CpuPath::Avx2 | CpuPath::Avx512 = C::PATH {
        // SAFETY: code can get the `Cpu` type of either path only from `dispatch`, and both have AVX2.
        return unsafe { interleave_to_slices(bytes, bytemuck::cast_slice_mut(slices)) };
    }
    for (eight, slices) in slices.chunks_mut(8).enumerate() {
        let bytes = &bytes[8 * eight..];
        assert!(size <= Game::MAX_CELLS && (GROUP - 1) * size + 8 <= bytes.len());
        let mut rows = [Slice::NONE; 8];
        for (row, words) in rows.iter_mut().enumerate() {
            *words = bytemuck::cast(Words(array_of(
                #[inline(always)]
                |lane| {
                    // SAFETY: the board is one of the group's, so by the assertion its eight bytes are in the slice.
                    let word = unsafe {
                        bytes
                            .as_ptr()
                            .add((8 * lane + row) * size)
                            .cast::<[u8; 8]>()
                            .read()
                    };
                    u64::from_le_bytes(word)
                },
            )));
        }
        transpose_bytes(&mut rows);
        for (at, &row) in rows.iter().enumerate() {
            if let Some(slice) = slices.get_mut(at) {
                *slice = row;
            }
        }
    }
}

/// As [`to_slices`], 16 cells of 32 boards at a time. Four rounds of interleaving transpose 16 × 16 bytes.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn interleave_to_slices(bytes: &[u8], slices: &mut [[std::arch::x86_64::__m256i; 2]]) {
    use std::arch::x86_64::*;
    let size = slices.len();
    for (sixteen, slices) in slices.chunks_mut(16).enumerate() {
        let bytes = &bytes[16 * sixteen..];
        assert!(size <= Game::MAX_CELLS && (GROUP - 1) * size + 16 <= bytes.len());
        for half in 0..2 {
            let mut rows = [_mm256_setzero_si256(); 16];
            for (board, row) in (32 * half..).zip(&mut rows) {
                // SAFETY: both boards are the group's, so by the assertion their 16 bytes are in the slice.
                *row = unsafe {
                    let low = bytes.as_ptr().add(board * size);
                    _mm256_loadu2_m128i(low.add(16 * size).cast(), low.cast())
                };
            }
            for _ in 0..4 {
                let before = rows;
                for at in 0..8 {
                    rows[2 * at] = _mm256_unpacklo_epi8(before[at], before[at + 8]);
                    rows[2 * at + 1] = _mm256_unpackhi_epi8(before[at], before[at + 8]);
                }
            }
            for (at, &row) in rows.iter().enumerate() {
                if let Some(slice) = slices.get_mut(at) {
                    slice[half] = row;
                }
            }
        }
    }
}
