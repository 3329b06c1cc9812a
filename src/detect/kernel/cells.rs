//! Cells of one byte each, packed into bits.

use super::{BlockStones, array_of};
use crate::game::{Bits, Board, MAX_WORDS};
use crate::runtime::{Cpu, CpuPath, Kernel};

/// A run of cells, with a bit for each in one stream for A and in one for B. A cell that holds
/// neither player's number, nor 0, is set in both.
///
/// The streams are plain bytes, since a board is read from any bit of them in a load and a shift.
pub(in crate::detect) struct BitStreams([Vec<[u8; 8]>; 2]);

impl BitStreams {
    /// With room for so many `cells`.
    pub(in crate::detect) fn new(cells: usize) -> Self {
        // Reading the last board runs on past it.
        let words = vec![[0; 8]; cells / 64 + MAX_WORDS + 2];
        Self([words.clone(), words])
    }

    #[inline(never)]
    pub(in crate::detect) fn fill(&mut self, cells: &[i8], path: CpuPath) {
        path.dispatch(FillStreams {
            streams: self,
            cells,
        });
    }

    /// The board of the cells `full`, which begins at cell `start` of the run.
    #[inline(always)]
    pub(in crate::detect) fn board<const N: usize>(&self, start: usize, full: Bits<N>) -> Board<N> {
        let mut board = Board::default();
        for (stones, stream) in board.0.iter_mut().zip(&self.0) {
            let bytes = &stream.as_flattened()[start / 8..][..8 * N + 8];
            for word in 0..N {
                let two_words = bytes[8 * word..].first_chunk().expect("a word is spare");
                stones.0[word] = (u128::from_le_bytes(*two_words) >> (start % 8)) as u64;
            }
            *stones &= full;
        }
        board
    }

    /// Reads a block of boards of `size` cells, which is at most 64. Past the last board it is nonsense.
    #[inline(always)]
    pub(in crate::detect) fn read_block(&self, size: usize, stones: &mut BlockStones) {
        let full = u64::MAX >> (64 - size);
        for (words, stream) in stones.0.iter_mut().zip(&self.0) {
            // A row of records holds every eighth board. Those begin `size` bytes apart, at the same bit.
            for (row, words) in words.as_chunks_mut::<64>().0.iter_mut().enumerate() {
                let bit = row * size;
                let bytes = &stream.as_flattened()[bit / 8..];
                read_every(size, bytes, words);
                for word in words.iter_mut() {
                    *word = *word >> (bit % 8) & full;
                }
                if bit % 8 + size > 64 {
                    let mut rests = [0; 64];
                    read_every(size, &bytes[8..], &mut rests);
                    for (word, rest) in words.iter_mut().zip(rests) {
                        *word |= rest << (64 - bit % 8) & full;
                    }
                }
            }
        }
    }
}

/// The word at every `stride`th of the `bytes`.
#[inline(always)]
fn read_every(stride: usize, bytes: &[u8], words: &mut [u64; 64]) {
    assert!(stride <= 64 && 63 * stride + 8 <= bytes.len());
    for (at, word) in words.iter_mut().enumerate() {
        // SAFETY: by the assertion, all eight bytes are in the slice.
        let eight = unsafe {
            bytes
                .as_ptr()
                .add(at * stride)
                .cast::<[u8; 8]>()
                .read_unaligned()
        };
        *word = u64::from_le_bytes(eight);
    }
}

struct FillStreams<'a> {
    streams: &'a mut BitStreams,
    cells: &'a [i8],
}

impl Kernel for FillStreams<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let (whole, rest) = self.cells.as_chunks::<64>();
        let mut padded = [0; 64];
        padded[..rest.len()].copy_from_slice(rest);
        let [a, b] = &mut self.streams.0;
        for (cells, (a, b)) in whole.iter().chain([&padded]).zip(a.iter_mut().zip(b)) {
            *a = (!among(cpu, cells, [0, 2, -1])).to_le_bytes();
            *b = (!among(cpu, cells, [0, 1, 1])).to_le_bytes();
        }
    }
}

/// A bit for each of `cells` that holds one of `values`.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
fn among<C: Cpu>(_: C, cells: &[i8; 64], values: [i8; 3]) -> u64 {
    use std::arch::x86_64::*;

    let mut bits = 0;
    // SAFETY: a `Cpu` proves that its path's instructions are there, every x86-64 has SSE2, and the
    // one load is of the 64 bytes of `cells`.
    unsafe {
        match C::PATH {
            CpuPath::Avx512 => {
                let cells = _mm512_loadu_si512(cells.as_ptr().cast());
                for value in values {
                    bits |= _mm512_cmpeq_epi8_mask(cells, _mm512_set1_epi8(value));
                }
            }
            CpuPath::Avx2 => {
                let vectors: [__m256i; 2] = bytemuck::cast(*cells);
                for (at, cells) in vectors.into_iter().enumerate() {
                    let mut any = _mm256_setzero_si256();
                    for value in values {
                        any =
                            _mm256_or_si256(any, _mm256_cmpeq_epi8(cells, _mm256_set1_epi8(value)));
                    }
                    bits |= u64::from(_mm256_movemask_epi8(any) as u32) << (32 * at);
                }
            }
            _ => {
                let vectors: [__m128i; 4] = bytemuck::cast(*cells);
                for (at, cells) in vectors.into_iter().enumerate() {
                    let mut any = _mm_setzero_si128();
                    for value in values {
                        any = _mm_or_si128(any, _mm_cmpeq_epi8(cells, _mm_set1_epi8(value)));
                    }
                    bits |= u64::from(_mm_movemask_epi8(any) as u16) << (16 * at);
                }
            }
        }
    }
    bits
}

/// A bit for each of `cells` that holds one of `values`.
#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
fn among<C: Cpu>(_: C, cells: &[i8; 64], [one, two, three]: [i8; 3]) -> u64 {
    let flags: [u8; 64] =
        array_of(|at| u8::from((cells[at] == one) | (cells[at] == two) | (cells[at] == three)));
    // One multiplication gathers the low bits of eight bytes.
    u64::from_le_bytes(array_of(|at| {
        let eight = u64::from_le_bytes(flags.as_chunks().0[at]);
        (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
    }))
}

/// A cell in two bits: 1 if it is empty, 2 for A, 3 for B, and 0 if it is none of those.
#[inline(always)]
pub(in crate::detect) fn code(cell: i8) -> u8 {
    let code = (cell as u8).wrapping_add(1).min(4);
    (code | if code == 0 { 3 } else { 0 }) & 3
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
