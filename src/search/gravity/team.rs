//! Several threads on one search, after Weill's ABDADA.
//!
//! Every thread starts at the root and they share the table. Once a position's first move has
//! failed, a thread puts off the moves that another is in, and so they spread out. This only orders
//! moves: whichever thread finishes first has a whole proof.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use super::word::Word;

const PLACES: usize = 1 << 12;

pub(super) struct Team {
    /// Part of the key of each position that a thread is in. A clash only changes the order.
    busy: Box<[AtomicU32]>,
    done: AtomicBool,
}

impl Team {
    pub(super) fn new() -> Self {
        Self {
            busy: (0..PLACES).map(|_| AtomicU32::new(0)).collect(),
            done: AtomicBool::new(false),
        }
    }

    fn place(&self, key: impl Word) -> (&AtomicU32, u32) {
        let hash = key.low_word().wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 32;
        (&self.busy[(hash >> 20) as usize % PLACES], hash as u32)
    }

    pub(super) fn is_busy(&self, key: impl Word) -> bool {
        let (place, mark) = self.place(key);
        place.load(Relaxed) == mark
    }

    pub(super) fn enter(&self, key: impl Word) {
        let (place, mark) = self.place(key);
        place.store(mark, Relaxed);
    }

    pub(super) fn leave(&self, key: impl Word) {
        self.place(key).0.store(0, Relaxed);
    }

    pub(super) fn is_done(&self) -> bool {
        self.done.load(Relaxed)
    }

    /// Tells every thread to stop.
    pub(super) fn finish(&self) {
        self.done.store(true, Relaxed);
    }
}
