//! The memory that an engine's proof-number trees share.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::search::engine::TableCap;

#[derive(Default)]
pub(in crate::search) struct TreeMemory {
    /// The bytes that are set aside for trees.
    all: u64,
    /// The part of that which the trees may use now.
    allowed: AtomicU64,
    used: AtomicU64,
    /// The peak of `used`. It counts as still held, since the wins that a tree has found outlive it and
    /// the allocator may keep the rest.
    most_used: AtomicU64,
}

impl TreeMemory {
    pub(in crate::search) fn new(bytes: u64) -> Self {
        Self {
            all: bytes,
            allowed: AtomicU64::new(bytes),
            ..Self::default()
        }
    }

    /// Limits the trees to a part of their memory, and returns the most bytes that they may then hold,
    /// as [`Engine::cap_tables`](crate::search::Engine::cap_tables) does.
    pub(in crate::search) fn cap(&self, cap: TableCap) -> u64 {
        self.allowed.store(cap.of(self.all), Relaxed);
        cap.of(self.all).max(self.most_used.load(Relaxed))
    }

    /// All that the trees may use now.
    pub(super) fn allowed(&self) -> u64 {
        self.allowed.load(Relaxed)
    }

    /// What a tree that has `own` bytes may grow to. It leaves an eighth of the room for the others.
    pub(super) fn room(&self, own: u64) -> u64 {
        let others = self.used.load(Relaxed).saturating_sub(own);
        self.allowed.load(Relaxed).saturating_sub(others) / 8 * 7
    }

    /// Notes that a tree has gone from one size to another.
    pub(super) fn resize(&self, from: u64, to: u64) {
        let change = to.wrapping_sub(from);
        let used = self.used.fetch_add(change, Relaxed).wrapping_add(change);
        self.most_used.fetch_max(used, Relaxed);
    }
}
