//! A transposition table of the positions where a quick search has found no win.
//!
//! It keeps only part of a hash, so a hit may be false. That can lose a win, and never invent one.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::evaluate::Stones;

const INDEX_BITS: u32 = 16;

/// The search that failed.
#[derive(Clone, Copy)]
pub(super) enum Failed {
    Vct,
    Vcf,
}

/// Each entry is 24 bits of the hash, above the depth that found nothing.
pub(super) struct FailureTable(Vec<u32>);

impl FailureTable {
    pub(super) fn new() -> Self {
        Self(vec![0; 1 << INDEX_BITS])
    }

    pub(super) fn clear(&mut self) {
        self.0.fill(0);
    }

    /// Whether this search has failed here at `depth` or more.
    #[inline]
    pub(super) fn has<const N: usize>(&self, stones: Stones<N>, search: Failed, depth: u8) -> bool {
        let (index, check) = place(stones, search);
        let entry = self.0[index];
        entry & !0xFF == check && entry as u8 >= depth
    }

    pub(super) fn insert<const N: usize>(&mut self, stones: Stones<N>, search: Failed, depth: u8) {
        let (index, check) = place(stones, search);
        self.0[index] = check | u32::from(depth);
    }
}

/// An entry's index, and the bits of the hash that it holds.
#[inline]
fn place<const N: usize>(stones: Stones<N>, search: Failed) -> (usize, u32) {
    let hash = FxBuildHasher
        .hash_one((stones, search as u8))
        .wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let index = (hash >> (64 - INDEX_BITS)) as usize;
    (index, (hash >> 16) as u32 & !0xFF)
}
