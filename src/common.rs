//! The characters that a list of words has in common.
//!
//! Most words are ASCII, and their bytes are counted in an array. Only a word with other bytes is
//! normalised and split into grapheme clusters.

use std::{fmt, iter, mem};

use rustc_hash::FxHashMap;
use serde::{Serialize, Serializer};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

/// The characters in every word, repeats included, sorted by code point.
///
/// A character is what a reader sees as one (an extended grapheme cluster), after NFC. No words
/// have nothing in common.
///
/// ```
/// let common = inarow::common_characters(["bella", "label", "roller"]);
/// assert_eq!(common.iter().collect::<Vec<_>>(), ["e", "l", "l"]);
/// assert_eq!(common.to_string(), "e l l");
/// ```
pub fn common_characters<W: AsRef<str>>(words: impl IntoIterator<Item = W>) -> CommonCharacters {
    let mut words = words.into_iter();
    let Some(first) = words.next() else {
        return CommonCharacters::default();
    };
    let mut shared = Shared::of(first.as_ref());
    for word in words {
        shared.intersect(word.as_ref());
    }
    shared.into_characters()
}

/// The answer of [`common_characters`]. It prints with spaces between, and serialises as a list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CommonCharacters(Vec<(String, usize)>);

impl CommonCharacters {
    /// Each character, as many times as it is in every word.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .flat_map(|(character, count)| iter::repeat_n(character.as_str(), *count))
    }
}

impl fmt::Display for CommonCharacters {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut characters = self.iter();
        f.write_str(characters.next().unwrap_or_default())?;
        characters.try_for_each(|character| write!(f, " {character}"))
    }
}

impl Serialize for CommonCharacters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

/// What the words so far share. A count is at most a word's length, so it cannot overflow.
struct Shared {
    /// Each ASCII character that is still shared, and how many times.
    ascii: Vec<(u8, usize)>,
    /// The same for all other characters.
    other: FxHashMap<String, usize>,
    /// How often each byte is in the latest word. Only the entries in `ascii` are read, so only they
    /// are reset, and the rest may wrap.
    seen: [usize; 256],
}

impl Shared {
    fn of(word: &str) -> Self {
        let mut shared = Self {
            ascii: (0..128).map(|byte| (byte, usize::MAX)).collect(),
            other: FxHashMap::default(),
            seen: [0; 256],
        };
        shared.other = shared.count(word);
        shared.intersect_ascii();
        shared
    }

    fn into_characters(self) -> CommonCharacters {
        let spell = |(byte, count)| (char::from(byte).to_string(), count);
        let mut counts: Vec<_> = self
            .ascii
            .into_iter()
            .map(spell)
            .chain(self.other)
            .collect();
        counts.sort_unstable();
        CommonCharacters(counts)
    }

    /// Keeps only what `word` has too.
    #[inline]
    fn intersect(&mut self, word: &str) {
        if self.ascii.is_empty() && self.other.is_empty() {
            return;
        }
        let other = self.count(word);
        if !self.other.is_empty() {
            self.other.retain(|character, count| {
                *count = other.get(character).map_or(0, |&seen| seen.min(*count));
                *count > 0
            });
        }
        self.intersect_ascii();
    }

    /// Counts the word's ASCII characters into `seen`, and returns the counts of the others.
    #[inline]
    fn count(&mut self, word: &str) -> FxHashMap<String, usize> {
        let mut all_bits = 0;
        for byte in word.bytes() {
            all_bits |= byte;
            self.seen[usize::from(byte)] = self.seen[usize::from(byte)].wrapping_add(1);
        }
        if all_bits.is_ascii() {
            FxHashMap::default()
        } else {
            self.recount_clusters(word)
        }
    }

    /// As [`Self::count`], for a word in which an ASCII byte may be part of another character.
    #[cold]
    fn recount_clusters(&mut self, word: &str) -> FxHashMap<String, usize> {
        self.seen.fill(0);
        let composed: String = word.nfc().collect();
        let mut other = FxHashMap::<&str, usize>::default();
        for cluster in composed.graphemes(true) {
            // CR LF is the one cluster of two ASCII bytes. It counts as two here, as in ASCII words.
            if cluster.is_ascii() {
                for byte in cluster.bytes() {
                    self.seen[usize::from(byte)] += 1;
                }
            } else {
                *other.entry(cluster).or_default() += 1;
            }
        }
        other
            .into_iter()
            .map(|(cluster, count)| (cluster.to_owned(), count))
            .collect()
    }

    /// Lowers each count in `ascii` to that in `seen`.
    #[inline]
    fn intersect_ascii(&mut self) {
        let mut lost = false;
        for (byte, count) in &mut self.ascii {
            *count = mem::take(&mut self.seen[usize::from(*byte)]).min(*count);
            lost |= *count == 0;
        }
        if lost {
            self.ascii.retain(|&(_, count)| count > 0);
        }
    }
}
