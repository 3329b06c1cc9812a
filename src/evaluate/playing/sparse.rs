//! Products with a matrix that skip the lanes which are zero. Most of the network's time goes here, and
//! about three lanes in five are skipped.

#![allow(unsafe_code)]

use super::vector::{Matrix, Vector};
use crate::runtime::Cpu;

/// A vector with no negative lane.
#[derive(Clone, Copy)]
pub(super) struct Sparse<'a> {
    vector: &'a Vector,
    /// A bit for each lane that is not zero.
    lanes: u64,
}

impl<'a> Sparse<'a> {
    #[inline(always)]
    pub(super) fn of<C: Cpu>(cpu: C, vector: &'a Vector) -> Self {
        let mut lanes = 0;
        for (at, part) in vector.0.as_chunks().0.iter().enumerate() {
            lanes |= u64::from(positive_lanes(cpu, part)) << (16 * at);
        }
        Self { vector, lanes }
    }

    /// Adds the vector times `matrix` to `sum`.
    #[inline(always)]
    pub(super) fn add_product(mut self, matrix: &Matrix, mut sum: Vector) -> Vector {
        while self.lanes != 0 {
            let lane = self.lanes.trailing_zeros() as usize;
            sum = sum.plus_scaled(self.vector.0[lane], &matrix[lane]);
            self.lanes &= self.lanes - 1;
        }
        sum
    }
}

/// The compiler does not find the instructions for this by itself.
#[inline(always)]
fn positive_lanes<C: Cpu>(_: C, numbers: &[f32; 16]) -> u16 {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::*;

        use bytemuck::cast;

        use crate::runtime::CpuPath;
        // SAFETY: a value of `C` proves that the CPU has the instructions of its path, and every x86-64 has
        // SSE. The one load reads the sixteen `numbers`.
        unsafe {
            let mut lanes = 0;
            match C::PATH {
                CpuPath::Avx512 => {
                    let numbers = _mm512_loadu_ps(numbers.as_ptr());
                    lanes = _mm512_cmp_ps_mask::<_CMP_GT_OQ>(numbers, _mm512_setzero_ps());
                }
                CpuPath::Avx2 => {
                    for (at, part) in cast::<_, [__m256; 2]>(*numbers).into_iter().enumerate() {
                        let is_positive = _mm256_cmp_ps::<_CMP_GT_OQ>(part, _mm256_setzero_ps());
                        lanes |= (_mm256_movemask_ps(is_positive) as u16) << (8 * at);
                    }
                }
                CpuPath::Portable | CpuPath::Neon => {
                    for (at, part) in cast::<_, [__m128; 4]>(*numbers).into_iter().enumerate() {
                        let is_positive = _mm_cmpgt_ps(part, _mm_setzero_ps());
                        lanes |= (_mm_movemask_ps(is_positive) as u16) << (4 * at);
                    }
                }
            }
            lanes
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        let bit = |lane: usize| u16::from(numbers[lane] > 0.0) << lane;
        (0..16).map(bit).sum()
    }
}
