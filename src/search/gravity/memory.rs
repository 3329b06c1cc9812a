//! An engine's tables: a shared one that starts small and grows with the work done, up to the
//! memory limit, and a small one on loan to each thread.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use super::score::{Bounds, Score};
use super::table::{KeyWord, ScoreEntry, ScoreTable};
use crate::runtime::{Budget, Decoder, Encoder, Limits, Locked, Unusable};
use crate::search::engine::TableCap;

/// Bits of bucket number in the first table.
const FIRST_BITS: u32 = 12;
/// Each table has `1 << GROWTH` times the buckets of the one before.
const GROWTH: u32 = 2;
/// Buckets copied between looks at the clock.
const COPY_STEP: usize = 1 << 12;
/// The shared table grows once there have been this many nodes for each bucket.
const NODES_PER_BUCKET: u64 = 4;
/// A table with so many bits of bucket number is slow to copy, and waits for this many nodes instead.
const LARGE_BITS: u32 = 22;
const NODES_PER_LARGE_BUCKET: u64 = 16;
/// A private table should fit a core's own cache.
const PRIVATE_BYTES: u64 = 512 << 10;
/// The private tables together may take one part in so many of the memory.
const PRIVATE_PART: u64 = 16;
/// An entry that cost less is about as quick to prove again as to save and to load.
const LEAST_SAVED_COST: u32 = 8;

pub(super) struct Memory<K> {
    table: RwLock<Arc<ScoreTable<K>>>,
    key_bits: u32,
    /// The most bits of bucket number. Whoever holds the lock may grow the table.
    max_bits: Mutex<u32>,
    /// All its memory, and the part that the shared table may use for now, while it is copied too.
    bytes: u64,
    allowed_bytes: AtomicU64,
    private_bits: u32,
    private: Locked<PrivateTables<K>>,
    nodes: AtomicU64,
}

struct PrivateTables<K> {
    /// Those that are not on loan.
    spare: Vec<ScoreTable<K>>,
    /// How many more may be made.
    unmade: u64,
}

impl<K: KeyWord> Memory<K> {
    /// `None` if keys of `key_bits` need a larger table than `bytes`, or the system refuses one.
    pub(super) fn new(key_bits: u32, bytes: u64) -> Option<Self> {
        let bucket = ScoreTable::<K>::BUCKET_BYTES;
        let min_bits = ScoreTable::<K>::min_index_bits(key_bits);
        let private_bits = (PRIVATE_BYTES / bucket).ilog2().clamp(min_bits, key_bits);
        let private_count = bytes / PRIVATE_PART / (bucket << private_bits);
        // A table and the one before it exist together while entries are copied.
        let buckets = (bytes - bytes / PRIVATE_PART) / (bucket + (bucket >> GROWTH));
        let max_bits = buckets.max(2).ilog2().min(key_bits);
        // Steps of `GROWTH` lead from the first size to the last.
        let steps = max_bits
            .checked_sub(min_bits)?
            .min(max_bits.saturating_sub(FIRST_BITS))
            / GROWTH;
        Some(Self {
            table: RwLock::new(Arc::new(ScoreTable::new(
                key_bits,
                max_bits - steps * GROWTH,
            )?)),
            key_bits,
            max_bits: Mutex::new(max_bits),
            bytes,
            allowed_bytes: AtomicU64::new(u64::MAX),
            private_bits,
            private: Locked::new(PrivateTables {
                spare: Vec::new(),
                unmade: private_count,
            }),
            nodes: AtomicU64::new(0),
        })
    }

    /// As [`Engine::cap_tables`](crate::search::Engine::cap_tables).
    pub(super) fn cap(&self, cap: TableCap) -> u64 {
        let allowed = cap.of(self.bytes);
        self.allowed_bytes.store(allowed, Relaxed);
        let shared = ScoreTable::<K>::BUCKET_BYTES << self.table().index_bits();
        shared.max(allowed) + self.bytes / PRIVATE_PART
    }

    /// The newest table. One that it has replaced stays true, and so safe to use.
    pub(super) fn table(&self) -> Arc<ScoreTable<K>> {
        (self.table.read().unwrap_or_else(PoisonError::into_inner)).clone()
    }

    /// A table for one thread alone, if there is room for it.
    pub(super) fn lend(&self) -> Option<ScoreTable<K>> {
        let PrivateTables { spare, unmade } = &mut *self.private.lock();
        spare.pop().or_else(|| {
            *unmade = unmade.checked_sub(1)?;
            ScoreTable::new(self.key_bits, self.private_bits)
        })
    }

    pub(super) fn take_back(&self, table: Option<ScoreTable<K>>) {
        self.private.lock().spare.extend(table);
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn count(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Replaces the table if it has filled, unless time runs out first.
    pub(super) fn grow(&self, budget: &Budget<'_>) {
        let nodes_per_bucket = if self.table().index_bits() < LARGE_BITS {
            NODES_PER_BUCKET
        } else {
            NODES_PER_LARGE_BUCKET
        };
        self.grow_for(self.nodes() / nodes_per_bucket, budget);
    }

    /// Writes each costly entry: its key before scrambling, and a byte each for its bounds and its cost.
    pub(super) fn save(&self, out: &mut Encoder<'_>) {
        out.section("gravity");
        let table = self.table();
        table.for_each(0..1 << table.index_bits(), |key, entry| {
            if entry.cost >= LEAST_SAVED_COST {
                let key = key.unscramble(self.key_bits).widened().to_le_bytes();
                let Bounds { least, most } = entry.bounds;
                out.bytes(&key[..self.key_bytes()]);
                out.bytes(&[
                    least as u8,
                    most.min(i8::MAX.into()) as u8,
                    entry.cost as u8,
                ]);
            }
        });
    }

    /// Adds what [`Self::save`] wrote, which is all the rest of the `input`.
    pub(super) fn restore(&self, input: &mut Decoder) -> Result<(), Unusable> {
        input.section("gravity")?;
        let entries = input.bytes_left() / (self.key_bytes() as u64 + 3);
        while self.grow_for(2 * entries, &Limits::default().start()) {}
        let table = self.table();
        for _ in 0..entries {
            let mut key = [0; 16];
            let mut fields = [0; 3];
            input.bytes(&mut key[..self.key_bytes()])?;
            input.bytes(&mut fields)?;
            let [least, most, cost] = fields.map(|byte| Score::from(byte as i8));
            // Wide slots have room for looser bounds than narrow ones, and every score lies within both.
            let limit = 1 << (K::SCORE_BITS - 1);
            if least > most || least >= limit || most <= -limit || !(0..16).contains(&cost) {
                return Err(Unusable::Damaged);
            }
            let entry = ScoreEntry {
                bounds: Bounds {
                    least: least.max(-limit),
                    most: most.min(limit),
                },
                cost: cost as u32,
            };
            let key = K::truncated(u128::from_le_bytes(key));
            table.put(key.scramble(self.key_bits), entry);
        }
        Ok(())
    }

    fn key_bytes(&self) -> usize {
        self.key_bits.div_ceil(8) as usize
    }

    /// Takes the next size of table if this one has no more than so many `buckets`, and says whether it did.
    fn grow_for(&self, buckets: u64, budget: &Budget<'_>) -> bool {
        let Ok(mut max_bits) = self.max_bits.try_lock() else {
            return false;
        };
        let old = self.table();
        let bits = old.index_bits();
        let old_bytes = ScoreTable::<K>::BUCKET_BYTES << bits;
        let fits = old_bytes + (old_bytes << GROWTH) <= self.allowed_bytes.load(Relaxed);
        if bits == *max_bits || !fits || buckets < 1 << bits {
            return false;
        }
        let Some(new) = ScoreTable::new(self.key_bits, bits + GROWTH) else {
            *max_bits = bits;
            return false;
        };
        for start in (0..1 << bits).step_by(COPY_STEP) {
            if budget.check().is_err() {
                return false;
            }
            old.copy_to(&new, start..(start + COPY_STEP).min(1 << bits));
        }
        *self.table.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(new);
        true
    }
}
