//! Memory for the searches' tables.

use std::ops::Deref;
use std::slice;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

const HUGE_PAGE: usize = 2 << 20;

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
    let _ = address;
}

/// Atomic words that start at zero, aligned to a page. A page costs nothing until it is touched.
///
/// From 2 MiB the pages are huge where the system allows. That saves most misses in the address
/// cache, but each first touch clears 2 MiB: start with a small table, and grow it when it fills.
pub(crate) struct ZeroedWords {
    map: MmapRaw,
    /// The bytes skipped to reach a huge page's boundary.
    skipped: usize,
    len: usize,
}

impl ZeroedWords {
    /// `None` if the system refuses the memory.
    pub(crate) fn new(len: usize) -> Option<Self> {
        let bytes = len.max(1).checked_mul(size_of::<AtomicU64>())?;
        let slack = if bytes >= HUGE_PAGE { HUGE_PAGE } else { 0 };
        let map = MmapRaw::from(MmapMut::map_anon(bytes.checked_add(slack)?).ok()?);
        let mut skipped = 0;
        if slack > 0 {
            skipped = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
            // Ordinary pages will do if this is refused.
            #[cfg(target_os = "linux")]
            let _ = map.advise_range(memmap2::Advice::HugePage, skipped, bytes);
        }
        Some(Self { map, skipped, len })
    }
}

impl Deref for ZeroedWords {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is private, zeroed, writable and lives as long as `self`. It holds
        // `len` words after `skipped`, which is a whole number of pages, and is only ever reached
        // through these atomics.
        unsafe { slice::from_raw_parts(self.map.as_mut_ptr().add(self.skipped).cast(), self.len) }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn words_start_at_zero_and_keep_what_is_stored() {
        for len in [0, 1, 513, HUGE_PAGE / 8, HUGE_PAGE / 8 + 1] {
            let words = ZeroedWords::new(len).unwrap();
            assert_eq!(words.len(), len);
            for (word, number) in words.iter().zip(1..) {
                prefetch(word);
                assert_eq!(word.swap(number, Relaxed), 0);
            }
            assert!((words.iter().zip(1..)).all(|(word, number)| word.load(Relaxed) == number));
        }
    }

    #[test]
    fn an_impossible_size_is_refused() {
        assert!(ZeroedWords::new(usize::MAX / 8).is_none());
    }
}
