//! Labels many legal positions at once.

#![allow(unsafe_code)]

mod bytes;
mod lanes;
mod nibbles;
mod shifts;

pub(crate) use lanes::{Lane, Planes};

use crate::game::{Geometry, Outcome, Status};
use crate::runtime::{Cpu, CpuPath, Kernel};

/// What a kernel writes for each position.
///
/// # Safety
/// Every value must be exactly one initialised byte, since the kernels copy labels as bytes.
pub(crate) unsafe trait Label: Copy {
    /// Whether pending positions are split into winnable ones and dead draws.
    const SPLITS_PENDING: bool;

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

/// Fills `out`, which has a place for each position. Dead draws are exact only without gravity.
pub(crate) struct Detect<'a, T, const L: usize, const N: usize, O> {
    pub(crate) geometry: &'a Geometry<N>,
    pub(crate) planes: &'a Planes<T, L, N>,
    pub(crate) out: &'a mut [O],
}

impl<T: Lane, const L: usize, const N: usize, O: Label> Kernel for Detect<'_, T, L, N, O> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, _cpu: C) {
        shifts::label::<C, _, _, _, _>(self.geometry, self.planes, self.out);
    }
}

/// As [`Detect`] on the narrowest lanes, by table look-ups where the game is 3,3,3.
pub(crate) struct DetectSmall<'a, O>(pub(crate) Detect<'a, u16, 32, 1, O>);

impl<O: Label> Kernel for DetectSmall<'_, O> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let (game, planes) = (self.0.geometry.game, self.0.planes);
        if (game.rows(), game.cols(), game.k()) != (3, 3, 3) {
            return self.0.run(cpu);
        }
        match C::PATH {
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx512 => nibbles::label::<bytes::Avx512, _, _>(cpu, game, planes, self.0.out),
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx2 => nibbles::label::<bytes::Avx2, _, _>(cpu, game, planes, self.0.out),
            #[cfg(target_arch = "aarch64")]
            CpuPath::Neon => nibbles::label::<bytes::Neon, _, _>(cpu, game, planes, self.0.out),
            _ => self.0.run(cpu),
        }
    }
}
