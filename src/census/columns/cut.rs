//! A board cut in three: a wall of k − 1 columns, which no line can pass, and a side to its left and
//! right. Given the wall, only the order of the drops ties the sides together.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::side::{Side, words_of};
use super::stacks::{Stacks, cells_of};
use super::turns::{OPEN, Turns};
use crate::game::{Bits, Game, Geometry};

pub(super) struct Cut<'a> {
    pub(super) geometry: Geometry<1>,
    pub(super) stacks: &'a Stacks,
    pub(super) turns: &'a Turns,
    pub(super) wall: Range<usize>,
    pub(super) wall_cells: Bits<1>,
    /// Its fillings are visited one by one, and those of the right 64 at a time.
    pub(super) left: Side,
    pub(super) right: Side,
    /// By the right's lead, from its least, then by the state after the wall and the left.
    endings: Vec<Vec<OnceLock<Box<[u64]>>>>,
    ending_words: AtomicUsize,
}

impl<'a> Cut<'a> {
    pub(super) fn new(
        game: Game,
        stacks: &'a Stacks,
        turns: &'a Turns,
        wall: Range<usize>,
    ) -> Self {
        let right = Side::new(game, stacks, wall.end..game.cols());
        let leads = right.groups[0].lead..=-right.groups[0].lead;
        Self {
            geometry: Geometry::new(game),
            stacks,
            turns,
            wall_cells: cells_of(game, wall.clone()),
            left: Side::new(game, stacks, 0..wall.start),
            right,
            endings: leads
                .map(|_| vec![OnceLock::new(); turns.states(wall.end)])
                .collect(),
            ending_words: 0.into(),
            wall,
        }
    }

    /// The memory that grows as the count goes on.
    pub(super) fn bytes(&self) -> u64 {
        8 * self.ending_words.load(Relaxed) as u64
    }

    /// Among the right's fillings of this `lead`, those that end a board which alternate drops build.
    #[inline(always)]
    pub(super) fn endings(&self, state: u32, lead: i32) -> &[u64] {
        self.endings[(lead - self.right.groups[0].lead) as usize][state as usize].get_or_init(
            || {
                let ends = |filling| {
                    self.turns
                        .after(self.wall.end, state, self.right.stacks(filling))
                        == OPEN
                };
                let word = |word: usize| {
                    (0..64).rfold(0, |bits, bit| bits << 1 | u64::from(ends(64 * word + bit)))
                        & self.right.all[word]
                };
                let words = words_of(self.right.leading(lead));
                self.ending_words.fetch_add(words.len(), Relaxed);
                words.map(word).collect()
            },
        )
    }
}

/// Counts for the few keys, of many, that turn up: `width` counts for each.
#[derive(Default)]
pub(super) struct Tally {
    width: usize,
    /// By key, 0 or where its counts end.
    ends: Vec<u32>,
    keys: Vec<u32>,
    counts: Vec<u32>,
}

impl Tally {
    pub(super) fn restart(&mut self, width: usize) {
        self.keys
            .drain(..)
            .for_each(|key| self.ends[key as usize] = 0);
        self.counts.clear();
        self.width = width;
    }

    #[inline(always)]
    pub(super) fn add(&mut self, key: u32, at: usize) {
        let end = match self.ends.get(key as usize) {
            Some(&end) if end > 0 => end as usize,
            _ => self.admit(key),
        };
        self.counts[end - self.width + at] += 1;
    }

    fn admit(&mut self, key: u32) -> usize {
        self.keys.push(key);
        self.counts.resize(self.counts.len() + self.width, 0);
        self.ends.resize(self.ends.len().max(key as usize + 1), 0);
        self.ends[key as usize] = self.counts.len() as u32;
        self.counts.len()
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (u32, &[u32])> {
        self.keys
            .iter()
            .copied()
            .zip(self.counts.chunks_exact(self.width))
    }
}
