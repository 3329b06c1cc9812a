//! Samples without repeats. They are drawn whole, and held in memory.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use hashbrown::hash_table;
use rustc_hash::FxBuildHasher;

use super::numbered::{DrawScratch, EntrySource};
use super::sample::{SampleSpec, generator};
use super::{Entry, List, SampleError};
use crate::census::memory;
use crate::game::Cell;
use crate::runtime::{Budget, Shard, Stopped};

/// So many repeats in a row show that there are few matches, and so that they can all be listed.
const REPEATS: usize = 1000;

/// Different entries, in the order in which they came.
pub(super) struct DistinctEntries {
    entries: Vec<Entry>,
    /// Each entry's place in that list.
    places: HashTable<usize>,
    /// The most that the memory holds.
    room: usize,
}

impl DistinctEntries {
    /// Draws up to `sample.size` entries of `list`.
    pub(super) fn draw(
        list: &List,
        sample: SampleSpec,
        budget: &Budget<'_>,
    ) -> Result<Self, SampleError> {
        let draws = list.draws(sample, budget)?;
        // The list of entries and the table of places grow by doubling.
        let entry_bytes =
            2 * size_of::<Entry>() + size_of::<Cell>() * list.from.game().cells() + 64;
        let free = memory::room(budget.limits).saturating_sub(draws.bytes() as u64);
        let mut drawn = Self {
            entries: Vec::new(),
            places: HashTable::new(),
            room: (free / entry_bytes as u64).try_into().unwrap_or(usize::MAX),
        };
        let mut entry = Entry::blank(list.from);
        let mut scratch = DrawScratch::default();
        let mut repeats = 0;
        for number in 0.. {
            if drawn.len() >= sample.size || repeats == REPEATS {
                break;
            }
            draws.write(number, &mut entry, &mut scratch, budget)?;
            repeats = if drawn.add(&entry)? { 0 } else { repeats + 1 };
        }

        // A player may never reach most of the matches, and a sample of its games must not have them.
        if repeats == REPEATS && list.player.is_none() {
            // The matches that have not come up follow, in a random order.
            let start = drawn.entries.len();
            let mut all = list.walk(Shard::WHOLE);
            while all.next(&mut entry, budget)? {
                drawn.add(&entry)?;
            }
            let mut rng = generator(sample.seed, u64::MAX);
            for place in start..drawn.entries.len() {
                let other = rng.u64(start as u64..=place as u64);
                drawn.entries.swap(place, other as usize);
            }
        }
        drawn
            .entries
            .truncate(sample.size.try_into().unwrap_or(usize::MAX));
        Ok(drawn)
    }

    pub(super) fn len(&self) -> u64 {
        self.entries.len() as u64
    }

    /// Adds `entry` if it is new, and says whether it was.
    fn add(&mut self, entry: &Entry) -> Result<bool, Stopped> {
        let hash = |entry: &Entry| FxBuildHasher.hash_one((&entry.position, &entry.moves));
        let entries = &mut self.entries;
        let found = self.places.entry(
            hash(entry),
            |&place| entries[place] == *entry,
            |&place| hash(&entries[place]),
        );
        let hash_table::Entry::Vacant(slot) = found else {
            return Ok(false);
        };
        if entries.len() >= self.room {
            return Err(Stopped);
        }
        slot.insert(entries.len());
        entries.push(entry.clone());
        Ok(true)
    }
}

impl EntrySource for DistinctEntries {
    fn write(
        &self,
        number: u64,
        entry: &mut Entry,
        _: &mut DrawScratch,
        _: &Budget<'_>,
    ) -> Result<(), Stopped> {
        entry.clone_from(&self.entries[number as usize]);
        Ok(())
    }
}
