//! A book's entries in order of key, packed so that they can be searched where they lie.
//!
//! The bytes are a run of blocks, and every number in them is LEB128:
//!
//! ```text
//! block:  first key's high 64 bits, its low 64 bits, the length of the entries in bytes, entries
//! entry:  step from the key before (0 for the block's first), result
//! ```
//!
//! So opening a table takes one hop for each block, and a look-up reads one block.

use std::borrow::Cow;
use std::iter;
use std::ops::Range;

use super::key::Key;
use crate::game::{Outcome, Player, Position};
use crate::search::Evaluation;

/// A block ends after so many entries, or before a step that does not fit in 64 bits.
const BLOCK_ENTRIES: usize = 32;
/// A win within so many moves is found about as fast as it is looked up, so no book holds one.
const QUICK_WIN: u16 = 9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Entry {
    pub(super) key: Key,
    pub(super) result: PackedResult,
}

/// A value and its plies in one number: 0 for a draw, and otherwise the moves until a line is made.
/// Whoever makes the last move makes the line, so the number also says who wins. Two numbers that no game is as
/// long as stand for a win of A's or of B's whose plies are not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct PackedResult(pub(super) u16);

impl PackedResult {
    const A_WINS: Self = Self(510);
    const B_WINS: Self = Self(511);

    pub(super) fn of_value(value: Outcome) -> Self {
        match value {
            Outcome::A => Self::A_WINS,
            Outcome::B => Self::B_WINS,
            Outcome::Draw => Self(0),
        }
    }

    pub(super) fn has_plies(self) -> bool {
        self != Self::A_WINS && self != Self::B_WINS
    }

    /// `None` unless both the value and the plies are known.
    pub(super) fn of(evaluation: Evaluation) -> Option<Self> {
        let plies = evaluation.plies?;
        match evaluation.value? {
            Outcome::Draw => Some(Self(0)),
            _ => Some(Self(plies as u16)),
        }
    }

    pub(super) fn evaluation(self, position: &Position) -> Evaluation {
        match usize::from(self.0) {
            _ if !self.has_plies() => Evaluation {
                value: Some(if self == Self::A_WINS {
                    Outcome::A
                } else {
                    Outcome::B
                }),
                plies: None,
            },
            0 => Evaluation {
                value: Some(Outcome::Draw),
                plies: Some(position.empty_cells()),
            },
            plies => {
                let last_mover = Player::at_ply(position.ply() + plies - 1);
                Evaluation {
                    value: Some(position.game().line_outcome(last_mover)),
                    plies: Some(plies),
                }
            }
        }
    }

    pub(super) fn is_quick_win(self) -> bool {
        (1..=QUICK_WIN).contains(&self.0)
    }
}

#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Table {
    bytes: Cow<'static, [u8]>,
    blocks: Vec<Block>,
    /// How many entries there are.
    len: usize,
}

#[derive(Clone, PartialEq, Eq)]
struct Block {
    first_key: Key,
    /// Where its entries lie in the table's bytes.
    entries: Range<usize>,
}

impl Table {
    /// `entries` must be in rising order of key.
    pub(super) fn pack(entries: impl IntoIterator<Item = Entry>) -> Self {
        let mut entries = entries.into_iter().peekable();
        let mut bytes = Vec::new();
        let mut block = Vec::new();
        let mut len = 0;
        while let Some(first_key) = entries.peek().map(|entry| entry.key) {
            let mut previous = first_key;
            block.clear();
            for _ in 0..BLOCK_ENTRIES {
                let is_near = |entry: &Entry| entry.key - previous <= u64::MAX.into();
                let Some(entry) = entries.next_if(is_near) else {
                    break;
                };
                push_number(&mut block, (entry.key - previous) as u64);
                push_number(&mut block, entry.result.0.into());
                previous = entry.key;
                len += 1;
            }
            push_number(&mut bytes, (first_key >> 64) as u64);
            push_number(&mut bytes, first_key as u64);
            push_number(&mut bytes, block.len() as u64);
            bytes.extend_from_slice(&block);
        }
        Self::open(bytes.into(), len).expect("the blocks are whole")
    }

    /// Finds the blocks of a table of `len` entries. `None` if they do not fill `bytes` exactly.
    pub(super) fn open(bytes: Cow<'static, [u8]>, len: usize) -> Option<Self> {
        let mut blocks = Vec::with_capacity(len.min(bytes.len()).div_ceil(BLOCK_ENTRIES));
        let mut rest = &bytes[..];
        while !rest.is_empty() {
            let high = Key::from(take_number(&mut rest)?);
            let low = Key::from(take_number(&mut rest)?);
            let length = usize::try_from(take_number(&mut rest)?).ok()?;
            let start = bytes.len() - rest.len();
            rest = rest.get(length..)?;
            blocks.push(Block {
                first_key: high << 64 | low,
                entries: start..start + length,
            });
        }
        Some(Self { bytes, blocks, len })
    }

    /// Whether it has as many entries as it should, in rising order, and no game in it lasts longer
    /// than `cells` moves. Unlike [`Self::open`], this reads every entry.
    pub(super) fn is_well_formed(&self, cells: usize) -> bool {
        let mut previous = None;
        let mut count = 0;
        for entry in self.entries() {
            if Some(entry.key) <= previous
                || entry.result.has_plies() && usize::from(entry.result.0) > cells
            {
                return false;
            }
            previous = Some(entry.key);
            count += 1;
        }
        count == self.len
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(super) fn get(&self, key: Key) -> Option<PackedResult> {
        let after = self.blocks.partition_point(|block| block.first_key <= key);
        let block = self.blocks[..after].last()?;
        let entry = self.entries_of(block).find(|entry| entry.key >= key)?;
        (entry.key == key).then_some(entry.result)
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = Entry> {
        self.blocks.iter().flat_map(|block| self.entries_of(block))
    }

    /// This table with `new` entries, which are in rising order of key. They replace any with the same keys.
    pub(super) fn with(&self, new: impl IntoIterator<Item = Entry>) -> Self {
        let mut old = self.entries().peekable();
        let mut new = new.into_iter().peekable();
        Self::pack(iter::from_fn(|| match new.peek() {
            Some(&next) => old.next_if(|old| old.key < next.key).or_else(|| {
                old.next_if(|old| old.key == next.key);
                new.next()
            }),
            None => old.next(),
        }))
    }

    fn entries_of(&self, block: &Block) -> impl Iterator<Item = Entry> {
        let mut rest = &self.bytes[block.entries.clone()];
        let mut key = block.first_key;
        iter::from_fn(move || {
            key = key.checked_add(take_number(&mut rest)?.into())?;
            let result = PackedResult(take_number(&mut rest)?.try_into().ok()?);
            Some(Entry { key, result })
        })
    }
}

fn push_number(bytes: &mut Vec<u8>, number: u64) {
    leb128::write::unsigned(bytes, number).expect("a Vec takes any write");
}

#[inline]
fn take_number(bytes: &mut &[u8]) -> Option<u64> {
    leb128::read::unsigned(bytes).ok()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn a_table_holds_what_a_map_does_for_keys_of_any_width() {
        let mut rng = fastrand::Rng::with_seed(1);
        for bits in [0, 4, 12, 64, 65, 72, 124] {
            let mut map = BTreeMap::new();
            let mut table = Table::default();
            for count in [0, 1, 31, 1, 300] {
                let mut new = BTreeMap::new();
                for _ in 0..count {
                    new.insert(rng.u128(..1 << bits), PackedResult(rng.u16(..=400)));
                }
                new.retain(|key, _| !map.contains_key(key));
                table = table.with(new.iter().map(|(&key, &result)| Entry { key, result }));
                map.append(&mut new);

                assert!(table.is_well_formed(400));
                let entries = table.entries().map(|entry| (entry.key, entry.result));
                assert!(entries.eq(map.clone()));
                for key in map
                    .keys()
                    .flat_map(|&key| [key.wrapping_sub(1), key, key + 1])
                {
                    assert_eq!(table.get(key), map.get(&key).copied());
                }
            }
        }
    }
}
