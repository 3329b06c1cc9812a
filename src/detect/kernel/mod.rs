//! Labels many legal positions at once.

#![allow(unsafe_code)]
// Other targets have no path with byte shuffles.
#![cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64")),
    allow(unused)
)]

mod bytes;
mod cells;
mod lines;
#[cfg(target_arch = "x86_64")]
mod lists;
mod nibbles;
mod planes;
mod slices;

pub(crate) use cells::{cell_bits, cell_codes, code};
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
