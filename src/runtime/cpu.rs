//! Compiles one generic kernel for each instruction set, and picks one at run time.

#![allow(unsafe_code)]

use std::fmt;
use std::sync::OnceLock;

use serde::Serialize;

/// An instruction set that the kernels are compiled for.
///
/// ```
/// use inarow::CpuPath;
///
/// assert!(CpuPath::available().contains(&CpuPath::best()));
/// assert!(CpuPath::available().contains(&CpuPath::Portable));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum CpuPath {
    /// Whatever every CPU of the build's target has.
    Portable,
    /// 64-bit Arm's vectors.
    Neon,
    /// AVX2 with BMI2: Haswell, Zen and later.
    Avx2,
    /// AVX-512 as in Ice Lake, Zen 4 and later.
    Avx512,
}

/// Work to be compiled once per [`CpuPath`].
///
/// Only code inlined into `run` gets the instruction set, so mark `run` and its callees
/// `#[inline(always)]`. A rayon closure or a recursive call must re-enter through [`Cpu::run`].
pub(crate) trait Kernel {
    type Output;

    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// A value of such a type is proof that this CPU has the instructions of `PATH`.
pub(crate) trait Cpu: Copy + Send + Sync + 'static {
    const PATH: CpuPath;

    /// Calls `work` in a function compiled for this instruction set. Mark the closure
    /// `#[inline(always)]`.
    fn run<T>(self, work: impl FnOnce() -> T) -> T;
}

impl CpuPath {
    /// The paths that this CPU can run, the fastest last.
    pub fn available() -> Vec<Self> {
        [Self::Portable, Self::Neon, Self::Avx2, Self::Avx512]
            .into_iter()
            .filter(|path| path.is_available())
            .collect()
    }

    /// The fastest path, unless the environment variable `INAROW_CPU` names another that this CPU
    /// can run.
    pub fn best() -> Self {
        static BEST: OnceLock<CpuPath> = OnceLock::new();
        *BEST.get_or_init(|| {
            let available = Self::available();
            let asked = std::env::var("INAROW_CPU").unwrap_or_default();
            let named = available
                .iter()
                .find(|path| path.as_str().eq_ignore_ascii_case(&asked));
            named
                .or(available.last())
                .copied()
                .unwrap_or(Self::Portable)
        })
    }

    const fn as_str(self) -> &'static str {
        match self {
            Self::Portable => "portable",
            Self::Neon => "neon",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
        }
    }

    pub(crate) fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Neon::detect().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => Avx2::detect().is_some(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => Avx512::detect().is_some(),
            _ => false,
        }
    }

    /// Calls `work` in a function compiled for this path, so that a loop of your own gets its
    /// instructions too. Mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        struct Closure<F>(F);

        impl<T, F: FnOnce() -> T> Kernel for Closure<F> {
            type Output = T;

            #[inline(always)]
            fn run<C: Cpu>(self, _: C) -> T {
                self.0()
            }
        }
        self.dispatch(Closure(work))
    }

    /// Runs `kernel` on this path, or on the portable one if the CPU lacks it.
    #[inline]
    pub(crate) fn dispatch<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        if let (Self::Avx512, Some(cpu)) = (self, Avx512::detect()) {
            return enter(cpu, kernel);
        }
        #[cfg(target_arch = "x86_64")]
        if let (Self::Avx2, Some(cpu)) = (self, Avx2::detect()) {
            return enter(cpu, kernel);
        }
        #[cfg(target_arch = "aarch64")]
        if let (Self::Neon, Some(cpu)) = (self, Neon::detect()) {
            return enter(cpu, kernel);
        }
        enter(Portable, kernel)
    }
}

impl fmt::Display for CpuPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[inline(always)]
fn enter<C: Cpu, K: Kernel>(cpu: C, kernel: K) -> K::Output {
    cpu.run(
        #[inline(always)]
        move || kernel.run(cpu),
    )
}

/// The instructions that the whole build assumes.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
    const PATH: CpuPath = CpuPath::Portable;

    #[inline(always)]
    fn run<T>(self, work: impl FnOnce() -> T) -> T {
        work()
    }
}

/// Defines a [`Cpu`] whose only constructor, `detect`, tests for each of the features.
macro_rules! instruction_set {
    ($name:ident, $arch:literal, $detected:ident, $($feature:tt)+) => {
        #[cfg(target_arch = $arch)]
        #[derive(Clone, Copy)]
        struct $name(());

        #[cfg(target_arch = $arch)]
        impl $name {
            #[inline]
            fn detect() -> Option<Self> {
                static PRESENT: OnceLock<bool> = OnceLock::new();
                PRESENT.get_or_init(|| $(std::arch::$detected!($feature))&&+).then_some(Self(()))
            }
        }

        #[cfg(target_arch = $arch)]
        impl Cpu for $name {
            const PATH: CpuPath = CpuPath::$name;

            #[inline(always)]
            fn run<T>(self, work: impl FnOnce() -> T) -> T {
                $(#[target_feature(enable = $feature)])+
                #[inline]
                fn enabled<T>(work: impl FnOnce() -> T) -> T {
                    work()
                }
                // SAFETY: `self` comes only from `detect`, which found each of these features.
                unsafe { enabled(work) }
            }
        }
    };
}

instruction_set!(Neon, "aarch64", is_aarch64_feature_detected, "neon");
instruction_set!(Avx2, "x86_64", is_x86_feature_detected, "avx2" "bmi1" "bmi2" "lzcnt" "popcnt");
instruction_set!(
    Avx512, "x86_64", is_x86_feature_detected,
    "avx2" "bmi1" "bmi2" "lzcnt" "popcnt" "gfni" "avx512f" "avx512bw" "avx512cd" "avx512dq" "avx512vl"
    "avx512vbmi" "avx512vbmi2" "avx512bitalg" "avx512vpopcntdq"
);

/// Asks for the cache line that holds `item`, without waiting for it.
#[inline(always)]
pub(crate) fn prefetch<T>(item: &T) {
    let address = std::ptr::from_ref(item);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 has SSE, and a prefetch changes nothing that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes nothing that a program can see.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    // Other CPUs do without.
    let _ = address;
}
