//! The one allocator of large tables.

#![allow(unsafe_code)]

#[cfg(not(target_family = "wasm"))]
pub(crate) use mapped::Zeroed;

#[cfg(target_family = "wasm")]
pub(crate) type Zeroed<T> = Box<[T]>;

/// `len` zeroed items, or `None` if the system refuses the memory.
pub(crate) fn zeroed<T: bytemuck::Zeroable>(len: usize) -> Option<Zeroed<T>> {
    cfg_select! {
        target_family = "wasm" => bytemuck::try_zeroed_slice_box(len).ok(),
        _ => Zeroed::new(len),
    }
}

#[cfg(not(target_family = "wasm"))]
mod mapped {
    use std::marker::PhantomData;
    use std::ops::{Deref, DerefMut};
    use std::slice;

    use memmap2::{MmapMut, MmapRaw};

    const HUGE_PAGE: usize = 2 << 20;

    /// Items straight from the system. A page costs nothing until it is touched.
    ///
    /// From 2 MiB the pages are huge where the system allows. That saves most misses in the address
    /// cache, but each first touch clears 2 MiB: start with a small table, and grow it when it fills.
    pub(crate) struct Zeroed<T> {
        map: MmapRaw,
        /// The bytes skipped to reach a huge page's boundary.
        skipped: usize,
        len: usize,
        items: PhantomData<T>,
    }

    impl<T: bytemuck::Zeroable> Zeroed<T> {
        pub(super) fn new(len: usize) -> Option<Self> {
            const { assert!(align_of::<T>() <= 4096) };
            let bytes = len.max(1).checked_mul(size_of::<T>())?;
            let slack = if bytes >= HUGE_PAGE { HUGE_PAGE } else { 0 };
            let map = MmapRaw::from(MmapMut::map_anon(bytes.checked_add(slack)?).ok()?);
            let mut skipped = 0;
            if slack > 0 {
                skipped = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
                // Ordinary pages will do if this is refused.
                #[cfg(target_os = "linux")]
                let _ = map.advise_range(memmap2::Advice::HugePage, skipped, bytes);
            }
            Some(Self {
                map,
                skipped,
                len,
                items: PhantomData,
            })
        }
    }

    impl<T> Deref for Zeroed<T> {
        type Target = [T];

        #[inline(always)]
        fn deref(&self) -> &[T] {
            // SAFETY: the mapping is private, writable and lives as long as `self`. It holds `len`
            // items after `skipped`, a whole number of pages, and zeros are a valid item.
            unsafe {
                slice::from_raw_parts(self.map.as_mut_ptr().add(self.skipped).cast(), self.len)
            }
        }
    }

    impl<T> DerefMut for Zeroed<T> {
        #[inline(always)]
        fn deref_mut(&mut self) -> &mut [T] {
            // SAFETY: as above, and `self` is borrowed alone.
            unsafe {
                slice::from_raw_parts_mut(self.map.as_mut_ptr().add(self.skipped).cast(), self.len)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU64;
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn words_start_at_zero_and_keep_what_is_stored() {
        for len in [0, 1, 513, 1 << 18, (1 << 18) + 1] {
            let words = zeroed::<AtomicU64>(len).unwrap();
            assert_eq!(words.len(), len);
            for (word, number) in words.iter().zip(1..) {
                assert_eq!(word.swap(number, Relaxed), 0);
            }
            assert!((words.iter().zip(1..)).all(|(word, number)| word.load(Relaxed) == number));
        }
    }

    #[test]
    fn an_impossible_size_is_refused() {
        assert!(zeroed::<AtomicU64>(usize::MAX / 8).is_none());
    }
}
