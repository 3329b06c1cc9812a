//! A table of proofs that threads share. Keys are kept whole, so a hit is never false.
//!
//! It starts empty and doubles as it fills, so a small search touches little memory. Doubling
//! adds a segment and frees nothing, so the table never holds more than its limit.

use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxBuildHasher;

const SHARDS: usize = 64;
const WAYS: usize = 4;

pub(super) struct Table<K, V> {
    shards: Vec<Locked<K, V>>,
    /// The most buckets that one shard may have.
    max_buckets: usize,
}

/// Aligned so that two locks never share a cache line.
#[repr(align(64))]
struct Locked<K, V>(Mutex<Shard<K, V>>);

struct Shard<K, V> {
    /// Segment 0 holds bucket 0, and segment `i` holds the buckets from `2^(i-1)` up to `2^i`.
    segments: Vec<Box<[Bucket<K, V>]>>,
    buckets: usize,
    entries: usize,
}

type Bucket<K, V> = [Entry<K, V>; WAYS];

#[derive(Clone, Copy, Default)]
struct Entry<K, V> {
    key: K,
    value: V,
    /// The binary digits in the count of nodes that it took to prove. 0 marks an unused entry.
    cost: u8,
}

#[inline]
pub(super) fn hash(key: &impl Hash) -> u64 {
    let mixed = FxBuildHasher
        .hash_one(key)
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    mixed ^ mixed >> 32
}

impl<K: Copy + Default + Eq + Hash, V: Copy + Default> Table<K, V> {
    pub(super) fn new(bytes: u64) -> Self {
        let shard = || Shard {
            segments: Vec::new(),
            buckets: 0,
            entries: 0,
        };
        let buckets = bytes / (SHARDS * size_of::<Bucket<K, V>>()) as u64;
        Self {
            shards: (0..SHARDS).map(|_| Locked(Mutex::new(shard()))).collect(),
            max_buckets: usize::try_from(buckets).unwrap_or(usize::MAX).max(1),
        }
    }

    #[inline]
    pub(super) fn get(&self, key: &K) -> Option<V> {
        let hash = hash(key);
        let mut shard = self.shard(hash);
        let index = hash as usize & shard.buckets.checked_sub(1)?;
        let entry = shard.bucket(index).iter().find(|entry| entry.holds(key))?;
        Some(entry.value)
    }

    /// Lets `change` edit the value of `key`, which starts as the default and took `nodes` to
    /// prove. A full bucket gives up its cheapest entry.
    #[inline]
    pub(super) fn update(&self, key: &K, nodes: u64, change: impl FnOnce(&mut V)) {
        let hash = hash(key);
        let mut shard = self.shard(hash);
        if 2 * shard.entries >= WAYS * shard.buckets && 2 * shard.buckets <= self.max_buckets {
            shard.double();
        }
        let Some(mask) = shard.buckets.checked_sub(1) else {
            return;
        };
        let bucket = shard.bucket(hash as usize & mask);
        let cheapest = || (0..WAYS).min_by_key(|&way| bucket[way].cost).unwrap_or(0);
        let way = bucket
            .iter()
            .position(|entry| entry.holds(key))
            .unwrap_or_else(cheapest);
        let entry = &mut bucket[way];
        let was_unused = entry.cost == 0;
        if !entry.holds(key) {
            *entry = Entry {
                key: *key,
                ..Entry::default()
            };
        }
        entry.cost = entry.cost.max(nodes.max(1).ilog2() as u8 + 1);
        change(&mut entry.value);
        shard.entries += usize::from(was_unused);
    }

    #[inline]
    fn shard(&self, hash: u64) -> MutexGuard<'_, Shard<K, V>> {
        let Locked(shard) = &self.shards[(hash >> (64 - SHARDS.ilog2())) as usize];
        shard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K: Eq, V> Entry<K, V> {
    #[inline]
    fn holds(&self, key: &K) -> bool {
        self.key == *key && self.cost != 0
    }
}

impl<K: Copy + Default + Hash, V: Copy + Default> Shard<K, V> {
    #[inline]
    fn bucket(&mut self, index: usize) -> &mut Bucket<K, V> {
        let segment = usize::BITS - index.leading_zeros();
        &mut self.segments[segment as usize][index - (1 << segment >> 1)]
    }

    /// Stays as it is if the system refuses the memory.
    #[cold]
    fn double(&mut self) {
        let added = self.buckets.max(1);
        let mut upper = Vec::new();
        if upper.try_reserve_exact(added).is_err() {
            self.entries = 0;
            return;
        }
        let moves_up =
            |entry: &Entry<K, V>| entry.cost != 0 && hash(&entry.key) as usize & added != 0;
        upper.extend(self.segments.iter_mut().flatten().map(|bucket| {
            bucket.each_mut().map(|entry| {
                if moves_up(entry) {
                    std::mem::take(entry)
                } else {
                    Entry::default()
                }
            })
        }));
        upper.resize(added, Bucket::default());
        self.segments.push(upper.into_boxed_slice());
        self.buckets += added;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn filled(bytes: u64) -> Table<u64, u64> {
        let table = Table::new(bytes);
        for key in 0..100_000 {
            table.update(&key, 1, |value| *value += 3 * key + 1);
        }
        table
    }

    fn hits(table: &Table<u64, u64>) -> usize {
        let found = |key| {
            table
                .get(&key)
                .inspect(|&value| assert_eq!(value, 3 * key + 1))
        };
        (0..200_000).filter_map(found).count()
    }

    fn bytes(table: &Table<u64, u64>) -> usize {
        let buckets = table
            .shards
            .iter()
            .map(|shard| shard.0.lock().unwrap().buckets);
        buckets.sum::<usize>() * size_of::<Bucket<u64, u64>>()
    }

    #[test]
    fn it_grows_with_use_and_keeps_most_entries() {
        assert_eq!(bytes(&Table::new(1 << 40)), 0);
        let table = filled(1 << 40);
        assert!(hits(&table) > 90_000);
        assert!(bytes(&table) < 10 << 20);
    }

    #[test]
    fn it_stays_within_its_limit() {
        let table = filled(100_000);
        assert!((50_000..=100_000).contains(&bytes(&table)));
        assert!(hits(&table) > 2_000);
    }
}
