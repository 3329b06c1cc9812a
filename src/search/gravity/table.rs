//! Proved bounds, shared between threads without locks.
//!
//! A bucket has two slots: the first keeps the entry that cost most, the second the latest. A hit
//! is never a guess, because a slot and its bucket's number together hold the whole key, and a
//! slot is read whole or not at all. A race can only lose an entry.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, fence};

use super::score::{Bounds, Score};
use super::word::Word;
use crate::runtime::{Zeroed, prefetch, zeroed};

/// Odd, so that multiplying by it modulo a power of two loses nothing.
const MIXER: u64 = 0x9E37_79B9_7F4A_7C15;
const WIDE_MIXER: u128 = (MIXER as u128) << 64 | 0xF39C_C060_5CED_C835;

/// The number that an odd `number` multiplies to 1, modulo 2¹²⁸. Each of Newton's steps doubles the
/// bits that are right, and three are right at the start.
const fn inverse(number: u128) -> u128 {
    let mut guess = number;
    while number.wrapping_mul(guess) != 1 {
        guess = guess.wrapping_mul(2_u128.wrapping_sub(number.wrapping_mul(guess)));
    }
    guess
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScoreEntry {
    pub(super) bounds: Bounds,
    /// The logarithm of the nodes that the proof took, up to 15.
    pub(super) cost: u32,
}

impl ScoreEntry {
    /// `cost | least | most` in 4, `bits` and `bits` bits. Zero says nothing about the score.
    #[inline(always)]
    fn pack(self, bits: u32) -> u64 {
        let limit = 1 << (bits - 1);
        let least = self.bounds.least + limit;
        let most = limit - self.bounds.most;
        u64::from((self.cost << bits | least as u32) << bits | most as u32)
    }

    #[inline(always)]
    fn unpack(packed: u64, bits: u32) -> Self {
        let field = |at: u32| (packed >> at & ((1 << bits) - 1)) as Score;
        let limit = 1 << (bits - 1);
        Self {
            bounds: Bounds {
                least: field(bits) - limit,
                most: limit - field(0),
            },
            cost: (packed >> (2 * bits) & 15) as u32,
        }
    }
}

/// A position's key, and how a slot holds it beside a packed [`ScoreEntry`].
pub(super) trait KeyWord: Word {
    const SLOT_WORDS: usize;
    /// Enough for every score on a board of this width.
    const SCORE_BITS: u32;
    /// The low bits of a scrambled key that a slot holds.
    const KEPT_BITS: u32;

    /// A one-to-one map on numbers of `bits` bits, which mixes well into the high ones.
    fn scramble(self, bits: u32) -> Self;

    /// The inverse of that.
    fn unscramble(self, bits: u32) -> Self;

    /// The kept bits of the key, and the packed entry.
    fn read(slot: &[AtomicU64]) -> (Self, u64);

    fn write(self, slot: &[AtomicU64], packed: u64);
}

/// One word: 48 bits of key above 16 of entry.
impl KeyWord for u64 {
    const SLOT_WORDS: usize = 1;
    const SCORE_BITS: u32 = 6;
    const KEPT_BITS: u32 = 48;

    #[inline(always)]
    fn scramble(self, bits: u32) -> Self {
        self.wrapping_mul(MIXER) & (!0 >> (64 - bits))
    }

    fn unscramble(self, bits: u32) -> Self {
        self.wrapping_mul(const { inverse(MIXER as u128) as u64 }) & (!0 >> (64 - bits))
    }

    #[inline(always)]
    fn read(slot: &[AtomicU64]) -> (Self, u64) {
        let word = slot[0].load(Relaxed);
        (word >> 16, word & 0xFFFF)
    }

    #[inline(always)]
    fn write(self, slot: &[AtomicU64], packed: u64) {
        slot[0].store(self << 16 | packed, Relaxed);
    }
}

/// Set in a wide slot's first word while a thread writes the slot.
const WRITING: u64 = 1 << 20;

/// Three words under a sequence lock: a count of writes above the entry, then the whole key.
impl KeyWord for u128 {
    const SLOT_WORDS: usize = 3;
    const SCORE_BITS: u32 = 8;
    const KEPT_BITS: u32 = 128;

    #[inline(always)]
    fn scramble(self, bits: u32) -> Self {
        self.wrapping_mul(WIDE_MIXER) & (!0 >> (128 - bits))
    }

    fn unscramble(self, bits: u32) -> Self {
        self.wrapping_mul(const { inverse(WIDE_MIXER) }) & (!0 >> (128 - bits))
    }

    #[inline(always)]
    fn read(slot: &[AtomicU64]) -> (Self, u64) {
        let head = slot[0].load(Acquire);
        let key = u128::from(slot[1].load(Relaxed)) << 64 | u128::from(slot[2].load(Relaxed));
        fence(Acquire);
        let whole = head & WRITING == 0 && slot[0].load(Relaxed) == head;
        if whole { (key, head % WRITING) } else { (0, 0) }
    }

    #[inline(always)]
    fn write(self, slot: &[AtomicU64], packed: u64) {
        let head = slot[0].load(Relaxed) & !WRITING;
        if (slot[0].compare_exchange(head, head | WRITING, Acquire, Relaxed)).is_ok() {
            fence(Release);
            slot[1].store((self >> 64) as u64, Relaxed);
            slot[2].store(self as u64, Relaxed);
            let count = (head - head % WRITING).wrapping_add(2 * WRITING);
            slot[0].store(count | packed, Release);
        }
    }
}

/// Its methods take scrambled keys, whose high bits number the bucket.
pub(super) struct ScoreTable<K> {
    words: Zeroed<AtomicU64>,
    key_bits: u32,
    /// The bits of a key below the bucket's number.
    shift: u32,
    keys: PhantomData<K>,
}

impl<K: KeyWord> ScoreTable<K> {
    pub(super) const BUCKET_BYTES: u64 = 16 * K::SLOT_WORDS as u64;

    /// The fewest bits of bucket number with which keys of `key_bits` stay whole.
    pub(super) fn min_index_bits(key_bits: u32) -> u32 {
        key_bits.saturating_sub(K::KEPT_BITS).max(1)
    }

    /// `None` if the system refuses the memory.
    pub(super) fn new(key_bits: u32, index_bits: u32) -> Option<Self> {
        assert!((Self::min_index_bits(key_bits)..=key_bits).contains(&index_bits));
        Some(Self {
            words: zeroed(
                1usize
                    .checked_shl(index_bits)?
                    .checked_mul(2 * K::SLOT_WORDS)?,
            )?,
            key_bits,
            shift: key_bits - index_bits,
            keys: PhantomData,
        })
    }

    pub(super) fn index_bits(&self) -> u32 {
        self.key_bits - self.shift
    }

    #[inline(always)]
    fn slots(&self, bucket: usize) -> (&[AtomicU64], &[AtomicU64]) {
        self.words[2 * K::SLOT_WORDS * bucket..][..2 * K::SLOT_WORDS].split_at(K::SLOT_WORDS)
    }

    #[inline(always)]
    fn slots_for(&self, key: K) -> (&[AtomicU64], &[AtomicU64]) {
        self.slots((key >> self.shift).low_word() as usize)
    }

    #[inline(always)]
    fn kept(key: K) -> K {
        key & K::truncated(!0 >> (128 - K::KEPT_BITS))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: K) {
        let (first, second) = self.slots_for(key);
        prefetch(&first[0]);
        if K::SLOT_WORDS > 1 {
            prefetch(&second[K::SLOT_WORDS - 1]);
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, key: K) -> ScoreEntry {
        let (first, second) = self.slots_for(key);
        let (first_key, first) = K::read(first);
        let (second_key, second) = K::read(second);
        let second = if second_key == Self::kept(key) {
            second
        } else {
            0
        };
        let packed = if first_key == Self::kept(key) {
            first
        } else {
            second
        };
        ScoreEntry::unpack(packed, K::SCORE_BITS)
    }

    #[inline(always)]
    pub(super) fn put(&self, key: K, entry: ScoreEntry) {
        let (first, second) = self.slots_for(key);
        let (held_key, held) = K::read(first);
        let takes_first = held_key == Self::kept(key)
            || entry.cost >= ScoreEntry::unpack(held, K::SCORE_BITS).cost;
        if takes_first && held_key != Self::kept(key) {
            held_key.write(second, held);
        }
        key.write(
            if takes_first { first } else { second },
            entry.pack(K::SCORE_BITS),
        );
    }

    /// Shows `visit` the key of each entry in `buckets`, and the entry. The costlier of a bucket comes last.
    #[inline]
    pub(super) fn for_each(&self, buckets: Range<usize>, mut visit: impl FnMut(K, ScoreEntry)) {
        for bucket in buckets {
            let (first, second) = self.slots(bucket);
            for (kept, packed) in [K::read(second), K::read(first)] {
                if packed != 0 {
                    let key = K::truncated(bucket as u128) << self.shift | kept;
                    visit(key, ScoreEntry::unpack(packed, K::SCORE_BITS));
                }
            }
        }
    }

    /// Copies the entries of `buckets` into `other`.
    pub(super) fn copy_to(&self, other: &Self, buckets: Range<usize>) {
        self.for_each(buckets, |key, entry| other.put(key, entry));
    }
}
