//! The states from which a search has found no way on.

use std::hash::Hash;

use rustc_hash::FxHashSet;

use crate::runtime::Limits;

/// Adds `key` to `dead_ends`, first forgetting them all rather than grow too large.
pub(super) fn remember<K: Eq + Hash>(dead_ends: &mut FxHashSet<K>, key: K, limits: &Limits) {
    // A set that grows holds its old table and one twice as large, and two may be in use.
    let bytes = 8 * dead_ends.len() * (size_of::<K>() + 1);
    if dead_ends.len() == dead_ends.capacity()
        && bytes > 1 << 16
        && bytes as u64 > limits.memory().min(1 << 30)
    {
        dead_ends.clear();
    }
    dead_ends.insert(key);
}
