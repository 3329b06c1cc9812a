//! A bit for each of 512 positions, in the vector registers of one [`CpuPath`].
//!
//! The operators name their instructions. Written as loops over words, they are split and shuffled by the
//! compiler wherever a kernel is long, which takes several times as long.

use std::marker::PhantomData;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not, Shl, Shr};

use arrayvec::ArrayVec;
use bytemuck::{Pod, Zeroable};

use super::array_of;
use super::transpose::transpose_bits;
use crate::game::Game;
use crate::runtime::Cpu;
#[cfg(any(target_arch = "x86_64", doc))]
use crate::runtime::CpuPath;

/// A cache line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Words(pub(super) [u64; 8]);

/// Position `64 × b + j` of a block is bit `b` of byte `j`, so that to transpose the bits within each byte
/// spreads some slices over the labels.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Slice<C>(Words, PhantomData<C>);

// SAFETY: it is `Words` under another name. The derived traits would ask the same of `C`.
unsafe impl<C: Cpu> Zeroable for Slice<C> {}
// SAFETY: as above.
unsafe impl<C: Cpu> Pod for Slice<C> {}

impl<C: Cpu> Slice<C> {
    pub(super) const NONE: Self = Self(Words([0; 8]), PhantomData);
    pub(super) const ALL: Self = Self(Words([!0; 8]), PhantomData);
    pub(super) const FIRST_HALF: Self = Self(Words([!0, !0, !0, !0, 0, 0, 0, 0]), PhantomData);

    #[inline(always)]
    pub(super) fn splat(word: u64) -> Self {
        Self(Words([word; 8]), PhantomData)
    }

    #[inline(always)]
    pub(super) fn is_all(self) -> bool {
        (!self).is_none()
    }

    #[inline(always)]
    pub(super) fn is_none(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: code can get the `Cpu` type of either path only from `dispatch`, which has found its instructions.
        // The vectors are plain bits, of the same size as the words.
        unsafe {
            use std::arch::x86_64::*;
            use std::mem::transmute;
            if C::PATH == CpuPath::Avx512 {
                let vector = transmute::<Words, __m512i>(self.0);
                return _mm512_test_epi64_mask(vector, vector) == 0;
            } else if C::PATH == CpuPath::Avx2 {
                let [low, high] = transmute::<Words, [__m256i; 2]>(self.0);
                let both = _mm256_or_si256(low, high);
                return _mm256_testz_si256(both, both) == 1;
            }
        }
        self.0.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// The bit of the block's position number `at`.
    pub(super) fn bit(&self, at: usize) -> bool {
        self.0.0[at % 64 / 8] >> (at % 8 * 8 + at / 64) & 1 == 1
    }

    /// Gives each position a byte, made of its bit in each of `slices`.
    #[inline(always)]
    pub(super) fn spread<const BITS: usize>(slices: &[Self; BITS], bytes: &mut [u8; 512]) {
        let mut groups = [Self::NONE; 8];
        groups[..BITS].copy_from_slice(slices);
        transpose_bits(&mut groups);
        for (bytes, group) in bytes.as_chunks_mut::<64>().0.iter_mut().zip(&groups) {
            *bytes = bytemuck::cast(array_of::<u64, 8>(
                #[inline(always)]
                |word| group.0.0[word].to_le(),
            ));
        }
    }
}

/// A slice for each cell, and perhaps for one more row. To allocate them would take a tenth of the time.
pub(super) type Slices<C> = ArrayVec<Slice<C>, { Game::MAX_CELLS + Game::MAX_SIDE }>;

/// Makes `slices` so many that are empty. To return them would copy all the room that they have.
#[inline(always)]
pub(super) fn blank<C: Cpu>(slices: &mut Slices<C>, count: usize) -> &mut [Slice<C>] {
    slices.extend(std::iter::repeat_n(Slice::NONE, count));
    slices
}

/// Gives an operator to [`Slice`], with its instructions in AVX-512 and in AVX2.
macro_rules! slice_operator {
    ($op:ident $method:ident $assign_op:ident $assign:ident $avx512:ident $avx2:ident) => {
        impl<C: Cpu> $op for Slice<C> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                #[cfg(target_arch = "x86_64")]
                // SAFETY: code can get the `Cpu` type of either path only from `dispatch`, which has found its
                // instructions. The vectors are plain bits, of the same size as the words.
                unsafe {
                    use std::arch::x86_64::*;
                    use std::mem::transmute;
                    if const { matches!(C::PATH, CpuPath::Avx512) } {
                        let [one, two] = transmute::<[Words; 2], [__m512i; 2]>([self.0, other.0]);
                        self.0 = transmute::<__m512i, Words>($avx512(one, two));
                        return self;
                    } else if const { matches!(C::PATH, CpuPath::Avx2) } {
                        let [a, b, c, d] = transmute::<[Words; 2], [__m256i; 4]>([self.0, other.0]);
                        self.0 = transmute::<[__m256i; 2], Words>([$avx2(a, c), $avx2(b, d)]);
                        return self;
                    }
                }
                for word in 0..8 {
                    self.0.0[word].$assign(other.0.0[word]);
                }
                self
            }
        }

        impl<C: Cpu> $assign_op for Slice<C> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}
slice_operator!(BitAnd bitand BitAndAssign bitand_assign _mm512_and_si512 _mm256_and_si256);
slice_operator!(BitOr bitor BitOrAssign bitor_assign _mm512_or_si512 _mm256_or_si256);
slice_operator!(BitXor bitxor BitXorAssign bitxor_assign _mm512_xor_si512 _mm256_xor_si256);

/// Gives [`Slice`] a shift of each of its words, with its instructions in AVX-512 and in AVX2.
macro_rules! slice_shift {
    ($op:ident $method:ident $avx512:ident $avx2:ident) => {
        impl<C: Cpu> $op<usize> for Slice<C> {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, bits: usize) -> Self {
                #[cfg(target_arch = "x86_64")]
                // SAFETY: as for the other operators, and every x86-64 has SSE2.
                unsafe {
                    use std::arch::x86_64::*;
                    use std::mem::transmute;
                    let count = _mm_cvtsi32_si128(bits as i32);
                    if const { matches!(C::PATH, CpuPath::Avx512) } {
                        let vector = transmute::<Words, __m512i>(self.0);
                        self.0 = transmute::<__m512i, Words>($avx512(vector, count));
                        return self;
                    } else if const { matches!(C::PATH, CpuPath::Avx2) } {
                        let [a, b] = transmute::<Words, [__m256i; 2]>(self.0);
                        self.0 =
                            transmute::<[__m256i; 2], Words>([$avx2(a, count), $avx2(b, count)]);
                        return self;
                    }
                }
                for word in &mut self.0.0 {
                    *word = word.$method(bits);
                }
                self
            }
        }
    };
}
slice_shift!(Shl shl _mm512_sll_epi64 _mm256_sll_epi64);
slice_shift!(Shr shr _mm512_srl_epi64 _mm256_srl_epi64);

impl<C: Cpu> Not for Slice<C> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}
