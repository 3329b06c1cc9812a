//! Cells of one byte each, packed into bits.

use std::convert::identity;

use super::{Cpu, CpuPath, each};

/// For 64 cells of one byte each: A's (1) and B's (2 or −1). One that is neither, nor empty (0),
/// counts for both.
#[inline(always)]
pub(crate) fn cell_bits<C: Cpu>(_: C, cells: &[i8; 64]) -> [u64; 2] {
    let among = identity(
        #[inline(always)]
        |[one, two, three]: [i8; 3]| -> u64 {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: a `Cpu` proves that its path's instructions are there, every x86-64 has SSE2, and
            // each load is of bytes within `cells`.
            unsafe {
                use std::arch::x86_64::*;
                let at = |offset: usize| cells.as_ptr().add(offset);
                let mut bits = 0;
                match C::PATH {
                    CpuPath::Avx512 => {
                        let cells = _mm512_loadu_si512(at(0).cast());
                        for value in [one, two, three] {
                            bits |= _mm512_cmpeq_epi8_mask(cells, _mm512_set1_epi8(value));
                        }
                    }
                    CpuPath::Avx2 => {
                        for offset in [0, 32] {
                            let (cells, mut any) = (
                                _mm256_loadu_si256(at(offset).cast()),
                                _mm256_setzero_si256(),
                            );
                            for value in [one, two, three] {
                                any = _mm256_or_si256(
                                    any,
                                    _mm256_cmpeq_epi8(cells, _mm256_set1_epi8(value)),
                                );
                            }
                            bits |= u64::from(_mm256_movemask_epi8(any) as u32) << offset;
                        }
                    }
                    _ => {
                        for offset in [0, 16, 32, 48] {
                            let (cells, mut any) =
                                (_mm_loadu_si128(at(offset).cast()), _mm_setzero_si128());
                            for value in [one, two, three] {
                                any =
                                    _mm_or_si128(any, _mm_cmpeq_epi8(cells, _mm_set1_epi8(value)));
                            }
                            bits |= u64::from(_mm_movemask_epi8(any) as u16) << offset;
                        }
                    }
                }
                bits
            }
            #[cfg(not(target_arch = "x86_64"))]
            {
                // One multiplication gathers the low bits of eight bytes.
                let ones: [u8; 64] = each(0, |at| {
                    u8::from((cells[at] == one) | (cells[at] == two) | (cells[at] == three))
                });
                u64::from_le_bytes(each(0, |at| {
                    (u64::from_le_bytes(ones.as_chunks().0[at]).wrapping_mul(0x0102_0408_1020_4080)
                        >> 56) as u8
                }))
            }
        },
    );
    [!among([0, 2, -1]), !among([0, 1, 1])]
}

/// A cell in two bits: 1 if it is empty, 2 for A, 3 for B, and 0 if it is none of those.
#[inline(always)]
pub(crate) fn code(cell: i8) -> u8 {
    let code = (cell as u8).wrapping_add(1).min(4);
    (code | if code == 0 { 3 } else { 0 }) & 3
}

/// The [`code`] of each cell, four to a byte with the first lowest.
#[inline(always)]
pub(crate) fn cell_codes<C: Cpu>(_: C, cells: &[i8; 128]) -> [u8; 32] {
    #[cfg(target_arch = "x86_64")]
    if let CpuPath::Avx2 | CpuPath::Avx512 = C::PATH {
        use std::arch::x86_64::*;
        let cells: [__m256i; 4] = bytemuck::cast(*cells);
        let mut fours = cells;
        // SAFETY: a `Cpu` proves that its path's instructions are there, and both paths have AVX2.
        return bytemuck::cast(unsafe {
            let codes: __m256i = bytemuck::cast(each::<u8, 32>(
                0,
                #[inline(always)]
                |at| code((at % 16) as i8 - 1),
            ));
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
    let codes: [u8; 128] = each(0, |at| code(cells[at]));
    each(0, |at| {
        (u32::from_le_bytes(codes.as_chunks().0[at]).wrapping_mul(0x0104_1040) >> 24) as u8
    })
}
