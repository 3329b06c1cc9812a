//! A transposition table of proofs that threads share. Keys are kept whole, so a hit is never false.
//!
//! It starts at one bucket and grows by linear hashing: whenever a bucket overflows, the next few
//! in turn are split in two. So a small search touches little memory, a large one never pauses,
//! and the table stops exactly at its limit. Where an entry lies decides only whether it is found,
//! so growth needs no care for other threads.
//!
//! An entry is a head word, then its key, then its value's sets:
//!
//! ```text
//! head: | lock, in a bucket's first entry: 1 | cost: 7 | notes: 56 |
//! ```
//!
//! The cost is the number of binary digits in the nodes that the proof took, or 0 if unused.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::slice::ChunksExact;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Mutex, OnceLock};

use bytemuck::Pod;
use rustc_hash::FxBuildHasher;

use super::engine::TableCap;
use crate::game::Bits;
use crate::runtime::{Decoder, Encoder, Unusable, Zeroed, prefetch, zeroed};

const WAYS: usize = 4;
/// Buckets split at each overflow.
const SPLITS: usize = 8;
/// The buckets of the first segment. Each later one doubles the total.
const FIRST_SEGMENT: usize = 256;
const LOCK: u64 = 1 << 63;
const NOTE_BITS: u32 = 56;
/// An entry that cost less is about as quick to prove again as to save and to load.
const LEAST_SAVED_COST: u8 = 4;

/// Keys are `K` sets of cells. An entry holds `V` more, and notes of type `T`.
pub(super) struct ProofTable<const N: usize, const K: usize, const V: usize, T: Pod> {
    segments: [OnceLock<Option<Zeroed<AtomicU64>>>; 40],
    buckets: AtomicUsize,
    /// Its size at the memory limit, and the size that it may grow to for now.
    max_buckets: usize,
    allowed_buckets: AtomicUsize,
    growing: Mutex<()>,
    notes: PhantomData<T>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry<const N: usize, const V: usize, T> {
    pub(super) sets: [Bits<N>; V],
    /// At most seven bytes.
    pub(super) notes: T,
}

/// A locked bucket.
struct Bucket<'a>(&'a [AtomicU64]);

#[inline(always)]
pub(super) fn hash(key: &impl Hash) -> u64 {
    let mixed = FxBuildHasher
        .hash_one(key)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}

impl<const N: usize, const K: usize, const V: usize, T: Pod> ProofTable<N, K, V, T> {
    const ENTRY_WORDS: usize = 1 + (K + V) * N;
    const BUCKET_WORDS: usize = WAYS * Self::ENTRY_WORDS;

    pub(super) fn new(bytes: u64) -> Self {
        let buckets = bytes / (Self::BUCKET_WORDS * size_of::<u64>()) as u64;
        let max_buckets = usize::try_from(buckets).unwrap_or(usize::MAX).max(1);
        Self {
            segments: [const { OnceLock::new() }; 40],
            buckets: AtomicUsize::new(1),
            max_buckets,
            allowed_buckets: AtomicUsize::new(max_buckets),
            growing: Mutex::new(()),
            notes: PhantomData,
        }
    }

    /// As [`Engine::cap_tables`](super::Engine::cap_tables).
    pub(super) fn cap(&self, cap: TableCap) -> u64 {
        let allowed = cap.of(self.max_buckets as u64) as usize;
        self.allowed_buckets.store(allowed, Relaxed);
        let buckets = allowed.max(self.buckets.load(Relaxed));
        buckets as u64 * (Self::BUCKET_WORDS * size_of::<u64>()) as u64
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: &[Bits<N>; K]) {
        let words = self.words(self.home(key)).unwrap_or_default();
        words.iter().step_by(8).for_each(prefetch);
    }

    #[inline(always)]
    pub(super) fn get(&self, key: &[Bits<N>; K]) -> Option<Entry<N, V, T>> {
        let words = self.words(self.home(key))?;
        // Most looks miss, and a miss needs no lock.
        let entry = (words.chunks_exact(Self::ENTRY_WORDS)).find(|entry| holds(entry, key))?;
        let _bucket = Bucket::lock(words)?;
        holds(entry, key).then(|| Self::value(entry))
    }

    /// Lets `change` make the value of `key`, which took `nodes` to prove, from any that it had. A
    /// full bucket gives up its cheapest entry.
    #[inline(always)]
    pub(super) fn update(
        &self,
        key: &[Bits<N>; K],
        nodes: u64,
        change: impl FnOnce(Option<Entry<N, V, T>>) -> Entry<N, V, T>,
    ) {
        let Some(bucket) = self.words(self.home(key)).and_then(Bucket::lock) else {
            return;
        };
        let known = bucket.entries().find(|entry| holds(entry, key));
        let Some(entry) = known.or_else(|| bucket.entries().min_by_key(|entry| cost(entry))) else {
            return;
        };
        let overflows = known.is_none() && cost(entry) != 0;
        let value = change(known.map(Self::value));
        let mut head = [0; 8];
        const { assert!(size_of::<T>() <= 7) };
        head[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value.notes));
        head[7] = known.map_or(0, cost).max(nodes.max(1).ilog2() as u8 + 1);
        set_head(entry, u64::from_le_bytes(head));
        let (key_words, value_words) = entry[1..].split_at(K * N);
        write(key_words, key);
        write(value_words, &value.sets);
        drop(bucket);
        if overflows && self.buckets.load(Relaxed) < self.allowed_buckets.load(Relaxed) {
            self.grow();
        }
    }

    /// Writes the number of costly entries, the words of each, and then a head of zero.
    pub(super) fn save(&self, out: &mut Encoder<'_>) {
        let mut count = 0;
        self.for_each_costly(&mut |_| count += 1);
        out.number(count);
        self.for_each_costly(&mut |entry| {
            out.words(&[entry[0].load(Relaxed) & !LOCK]);
            for word in &entry[1..] {
                out.words(&[word.load(Relaxed)]);
            }
        });
        out.words(&[0]);
    }

    fn for_each_costly(&self, visit: &mut dyn FnMut(&[AtomicU64])) {
        let is_costly = |entry: &&[AtomicU64]| cost(entry) >= LEAST_SAVED_COST;
        for index in 0..self.buckets.load(Relaxed) {
            if let Some(bucket) = self.words(index).and_then(Bucket::lock) {
                bucket.entries().filter(is_costly).for_each(&mut *visit);
            }
        }
    }

    /// Adds what [`Self::save`] wrote.
    pub(super) fn restore(&self, input: &mut Decoder) -> Result<(), Unusable> {
        // The entries come in the order of their hashes, and would crowd a table that grew as they came.
        let entries = input.number()?.min(input.bytes_left());
        let wanted = self.allowed_buckets.load(Relaxed).min(entries as usize);
        while self.buckets.load(Relaxed) < wanted && self.grow().is_some() {}
        loop {
            let [head] = input.words()?;
            if head == 0 {
                return Ok(());
            }
            let mut key = [Bits::EMPTY; K];
            let mut sets = [Bits::EMPTY; V];
            for set in key.iter_mut().chain(&mut sets) {
                *set = Bits(input.words()?);
            }
            let notes = bytemuck::pod_read_unaligned(&head.to_le_bytes()[..size_of::<T>()]);
            let nodes = 1 << ((head >> NOTE_BITS).clamp(1, 64) - 1);
            self.update(&key, nodes, |_| Entry { sets, notes });
        }
    }

    #[inline(always)]
    fn value(entry: &[AtomicU64]) -> Entry<N, V, T> {
        let notes =
            bytemuck::pod_read_unaligned(&entry[0].load(Relaxed).to_le_bytes()[..size_of::<T>()]);
        let sets = read(&entry[1 + K * N..]);
        Entry { sets, notes }
    }

    /// A key's bucket is the low bits of its hash, with one bit fewer where that bucket does not exist.
    #[inline(always)]
    fn home(&self, key: &[Bits<N>; K]) -> usize {
        let buckets = self.buckets.load(Relaxed);
        let mask = usize::MAX >> buckets.leading_zeros();
        let index = hash(key) as usize & mask;
        index & mask >> u32::from(index >= buckets)
    }

    /// `None` if the system refused the memory.
    #[inline(always)]
    fn words(&self, bucket: usize) -> Option<&[AtomicU64]> {
        let segment = (usize::BITS - (bucket / FIRST_SEGMENT).leading_zeros()) as usize;
        let start = (1 << segment >> 1) * FIRST_SEGMENT;
        let map = || {
            let end = self.max_buckets.min(FIRST_SEGMENT << segment);
            zeroed((end - start) * Self::BUCKET_WORDS)
        };
        let words = self.segments.get(segment)?.get_or_init(map).as_ref()?;
        Some(&words[(bucket - start) * Self::BUCKET_WORDS..][..Self::BUCKET_WORDS])
    }

    /// Splits the next few buckets, unless another thread is in the way.
    #[inline(never)]
    fn grow(&self) -> Option<()> {
        let _alone = self.growing.try_lock().ok()?;
        let first = self.buckets.load(Relaxed);
        for new in first..self.allowed_buckets.load(Relaxed).min(first + SPLITS) {
            let bit = 1 << new.ilog2();
            let to = Bucket::lock(self.words(new)?)?;
            let from = Bucket::lock(self.words(new - bit)?)?;
            for (entry, slot) in from.entries().zip(to.entries()) {
                if cost(entry) != 0 && hash(&read::<N, K>(&entry[1..])) as usize & bit != 0 {
                    set_head(slot, entry[0].load(Relaxed) & !LOCK);
                    set_head(entry, 0);
                    for (word, copy) in entry.iter().zip(slot).skip(1) {
                        copy.store(word.load(Relaxed), Relaxed);
                    }
                }
            }
            self.buckets.store(new + 1, Relaxed);
        }
        Some(())
    }
}

impl<'a> Bucket<'a> {
    /// `None` if another thread has it. To miss an entry or lose one costs only time.
    #[inline(always)]
    fn lock(words: &'a [AtomicU64]) -> Option<Self> {
        (words[0].fetch_or(LOCK, Acquire) & LOCK == 0).then(|| Self(words))
    }

    #[inline(always)]
    fn entries(&self) -> ChunksExact<'a, AtomicU64> {
        self.0.chunks_exact(self.0.len() / WAYS)
    }
}

impl Drop for Bucket<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        self.0[0].store(self.0[0].load(Relaxed) & !LOCK, Release);
    }
}

#[inline(always)]
fn cost(entry: &[AtomicU64]) -> u8 {
    ((entry[0].load(Relaxed) & !LOCK) >> NOTE_BITS) as u8
}

#[inline(always)]
fn set_head(entry: &[AtomicU64], head: u64) {
    entry[0].store(entry[0].load(Relaxed) & LOCK | head, Relaxed);
}

#[inline(always)]
fn holds<const N: usize, const K: usize>(entry: &[AtomicU64], key: &[Bits<N>; K]) -> bool {
    entry[1].load(Relaxed) == key[0].0[0] && read(&entry[1..]) == *key && cost(entry) != 0
}

#[inline(always)]
fn read<const N: usize, const SETS: usize>(words: &[AtomicU64]) -> [Bits<N>; SETS] {
    let mut sets = [Bits::EMPTY; SETS];
    for at in 0..SETS * N {
        sets[at / N].0[at % N] = words[at].load(Relaxed);
    }
    sets
}

#[inline(always)]
fn write<const N: usize, const SETS: usize>(words: &[AtomicU64], sets: &[Bits<N>; SETS]) {
    for at in 0..SETS * N {
        words[at].store(sets[at / N].0[at % N], Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Small = ProofTable<2, 1, 1, [u8; 7]>;

    fn value(key: u64) -> Entry<2, 1, [u8; 7]> {
        Entry {
            sets: [Bits([3 * key, !key])],
            notes: [key as u8; 7],
        }
    }

    /// Keys differ only in their last word.
    fn fill(table: &Small) {
        (0..100_000).for_each(|key| table.update(&[Bits([0, key])], key, |_| value(key)));
    }

    fn hits(table: &Small) -> usize {
        let found = |key| {
            let found = table.get(&[Bits([0, key])]);
            found.inspect(|&found| assert_eq!(found, value(key)))
        };
        (0..200_000).filter_map(found).count()
    }

    fn bytes(table: &Small) -> usize {
        table.buckets.load(Relaxed) * Small::BUCKET_WORDS * 8
    }

    #[test]
    fn it_grows_with_use_and_keeps_most_entries() {
        let table = Small::new(1 << 40);
        assert_eq!(hits(&table), 0);
        assert!(bytes(&table) < 1000);
        fill(&table);
        assert!(hits(&table) > 90_000);
        assert!(bytes(&table) < 12 << 20);
    }

    #[test]
    fn it_stays_within_its_limit() {
        let table = Small::new(100_000);
        fill(&table);
        assert!((99_000..=100_000).contains(&bytes(&table)));
        assert!(hits(&table) > 2_000);
    }

    #[test]
    fn threads_never_read_a_torn_entry() {
        for limit in [1, 1 << 30] {
            let table = Small::new(limit);
            std::thread::scope(|scope| {
                for _ in 0..4 {
                    scope.spawn(|| (fill(&table), hits(&table), fill(&table)));
                }
            });
            assert!(hits(&table) > 0);
        }
    }
}
