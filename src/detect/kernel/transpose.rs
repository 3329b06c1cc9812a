//! Turns the records of a block into its slices.

use super::slice::{Slice, Words};
use crate::runtime::{Cpu, CpuPath, Kernel};

/// Transposes each 64 × 64 bits, in all eight lanes at once.
#[inline(never)]
pub(super) fn transpose(vectors: &mut [Words], path: CpuPath) {
    path.dispatch(Transposition(vectors));
}

struct Transposition<'a>(&'a mut [Words]);

impl Kernel for Transposition<'_> {
    type Output = ();

    /// The six rounds of swaps go three at a time, on eight rows that stay in registers.
    #[inline(always)]
    fn run<C: Cpu>(self, _: C) {
        let vectors: &mut [Slice<C>] = bytemuck::cast_slice_mut(self.0);
        for rows in vectors.as_chunks_mut::<64>().0 {
            for first in 0..8 {
                swap_among::<C, 8>(rows, first);
            }
            for first in 0..8 {
                swap_among::<C, 1>(rows, 8 * first);
            }
        }
    }
}

/// Transposes each 8 × 8 bytes of eight rows, in all eight lanes at once.
#[inline(always)]
pub(super) fn transpose_bytes<C: Cpu>(rows: &mut [Slice<C>; 8]) {
    swap_thrice::<C, 8>(rows);
}

/// Transposes each 8 × 8 bits of eight rows, in all 64 bytes at once.
#[inline(always)]
pub(super) fn transpose_bits<C: Cpu>(rows: &mut [Slice<C>; 8]) {
    swap_thrice::<C, 1>(rows);
}

/// The three rounds among eight rows that lie `STEP` apart.
#[inline(always)]
fn swap_among<C: Cpu, const STEP: usize>(rows: &mut [Slice<C>; 64], first: usize) {
    let mut own = [Slice::NONE; 8];
    for at in 0..8 {
        own[at] = rows[first + at * STEP];
    }
    swap_thrice::<C, STEP>(&mut own);
    for at in 0..8 {
        rows[first + at * STEP] = own[at];
    }
}

/// The rounds may come in any order. In this one, rows of zeros at the end cost the least.
#[inline(always)]
fn swap_thrice<C: Cpu, const STEP: usize>(rows: &mut [Slice<C>; 8]) {
    swap_pairs::<C, 1, STEP>(rows);
    swap_pairs::<C, 2, STEP>(rows);
    swap_pairs::<C, 4, STEP>(rows);
}

/// One round: rows that lie `APART` among the eight swap blocks of `APART × STEP` bits.
#[inline(always)]
fn swap_pairs<C: Cpu, const APART: usize, const STEP: usize>(rows: &mut [Slice<C>; 8]) {
    let bits = APART * STEP;
    let low_blocks = Slice::splat(u64::MAX / ((1 << bits) + 1));
    for pair in 0..4 {
        let low = pair / APART * 2 * APART + pair % APART;
        let differences = (rows[low] >> bits ^ rows[low + APART]) & low_blocks;
        rows[low] ^= differences << bits;
        rows[low + APART] ^= differences;
    }
}
