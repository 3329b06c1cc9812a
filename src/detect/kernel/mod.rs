//! Labels many legal positions at once.

#![allow(unsafe_code)]
// Other targets have no path with byte shuffles.
#![cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64")),
    allow(unused)
)]

mod bytes;
mod lines;
#[cfg(target_arch = "x86_64")]
mod lists;
mod nibbles;
mod planes;
mod slices;

use std::convert::identity;

pub(crate) use lines::Lines;
#[cfg(target_arch = "x86_64")]
pub(crate) use lists::ListReader;
pub(crate) use planes::Planes;
pub(crate) use slices::{BLOCK, GROUP, Slices};

use super::BoardStatus;
use crate::game::{Game, Outcome, Status};
use crate::runtime::{Cpu, CpuPath, Kernel};

/// What a kernel writes for each position.
///
/// # Safety
/// Every value must be exactly one initialised byte, since the kernels copy labels as bytes.
pub(crate) unsafe trait Label: Copy {
    /// Whether pending positions are split into winnable ones and dead draws.
    const SPLITS_PENDING: bool;
    /// For boards that may be illegal, what to write where a player has a run of k.
    const DOUBTFUL: Option<Self> = None;

    fn of(status: Status) -> Self;
}

// SAFETY: `Status` is a `repr(u8)` enum without fields.
unsafe impl Label for Status {
    const SPLITS_PENDING: bool = true;

    #[inline(always)]
    fn of(status: Status) -> Self {
        status
    }
}

const _: () = assert!(size_of::<Option<Outcome>>() == 1);

// SAFETY: it is one byte, as asserted above, and that byte tells its four values apart.
unsafe impl Label for Option<Outcome> {
    const SPLITS_PENDING: bool = false;

    #[inline(always)]
    fn of(status: Status) -> Self {
        status.outcome()
    }
}

// SAFETY: `BoardStatus` is a `repr(u8)` enum without fields.
unsafe impl Label for BoardStatus {
    const SPLITS_PENDING: bool = true;
    const DOUBTFUL: Option<Self> = Some(Self::Unknown);

    #[inline(always)]
    fn of(status: Status) -> Self {
        status.into()
    }
}

/// `array::from_fn`, which is not always inlined and would then lose the instruction set.
#[inline(always)]
fn each<T: Copy, const L: usize>(fill: T, value: impl Fn(usize) -> T) -> [T; L] {
    let mut values = [fill; L];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// Fills the labels, which have a place for each position.
pub(crate) struct Detect<'a, O>(
    pub(crate) &'a Lines,
    pub(crate) &'a Slices,
    pub(crate) &'a mut [O],
);

impl<O: Label> Kernel for Detect<'_, O> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, _: C) {
        self.0.label(self.1, self.2);
    }
}

/// The same for 3,3,3, on any path but the portable one, which has no byte shuffles.
pub(crate) struct DetectSmall<'a, O>(
    pub(crate) Game,
    pub(crate) &'a Planes,
    pub(crate) &'a mut [O],
);

impl<O: Label> Kernel for DetectSmall<'_, O> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let Self(game, planes, out) = self;
        match C::PATH {
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx512 => nibbles::label::<bytes::Avx512, _, _>(cpu, game, planes, out),
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx2 => nibbles::label::<bytes::Avx2, _, _>(cpu, game, planes, out),
            #[cfg(target_arch = "aarch64")]
            CpuPath::Neon => nibbles::label::<bytes::Neon, _, _>(cpu, game, planes, out),
            _ => unreachable!("the portable path keeps slices"),
        }
    }
}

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
