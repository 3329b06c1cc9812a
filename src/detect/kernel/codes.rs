//! Cells of one byte each, packed into two bits each.

use super::array_of;
use crate::runtime::Cpu;
#[cfg(target_arch = "x86_64")]
use crate::runtime::CpuPath;

/// A cell in two bits: none for 0, which is empty; the low one for A's 1; the high one for B's 2 or −1;
/// and both for any other number.
#[inline(always)]
pub(in crate::detect) fn code(cell: i8) -> u8 {
    (cell as u8).min(3) - u8::from(cell == -1)
}

/// The [`code`] of each cell, four to a byte with the first lowest.
#[inline(always)]
pub(in crate::detect) fn cell_codes<C: Cpu>(_: C, cells: &[i8; 128]) -> [u8; 32] {
    #[cfg(target_arch = "x86_64")]
    if let CpuPath::Avx2 | CpuPath::Avx512 = C::PATH {
        use std::arch::x86_64::*;
        let cells: [__m256i; 4] = bytemuck::cast(*cells);
        let mut fours = cells;
        // SAFETY: a `Cpu` proves that its path's instructions are there, and both paths have AVX2.
        return bytemuck::cast(unsafe {
            let codes: __m256i = bytemuck::cast(array_of::<u8, 32>(
                #[inline(always)]
                |at| code((at % 16) as i8 - 1),
            ));
            // Look each code up, and then join neighbours twice, by multiplying and adding.
            for (fours, cells) in fours.iter_mut().zip(cells) {
                let indices = _mm256_min_epu8(
                    _mm256_add_epi8(cells, _mm256_set1_epi8(1)),
                    _mm256_set1_epi8(4),
                );
                let twos = _mm256_maddubs_epi16(
                    _mm256_shuffle_epi8(codes, indices),
                    _mm256_set1_epi16(4 << 8 | 1),
                );
                *fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(16 << 16 | 1));
            }
            let bytes = _mm256_packus_epi16(
                _mm256_packus_epi32(fours[0], fours[1]),
                _mm256_packus_epi32(fours[2], fours[3]),
            );
            _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
        });
    }
    // One multiplication gathers the codes of four bytes.
    let codes: [u8; 128] = array_of(|at| code(cells[at]));
    array_of(|at| {
        (u32::from_le_bytes(codes.as_chunks().0[at]).wrapping_mul(0x0104_1040) >> 24) as u8
    })
}
