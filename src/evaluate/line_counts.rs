//! A board that keeps the stones in each line counted, move by move.
//!
//! A line is *open* for a side while nothing spoils it, and its *lack* is the number of stones that
//! it still needs. In gomoku's words, an open line that lacks one is a four, and one that lacks two
//! is part of a three. Its empty cells are its *gaps*.
//!
//! Each side has a byte for each line:
//!
//! ```text
//! count: | stones that spoil the line: 5 bits | the side's own stones: 3 bits |
//! ```
//!
//! The k lines through a cell in one direction have neighbouring slots in the [`LineMap`], so one
//! addition to a word of counts updates them all.

use std::sync::Arc;

use super::line_map::{LineMap, NO_LINE, SLOTS};
use super::side::{Side, Stones};
use crate::game::Bits;

/// What [`LineCounts::shape_scores`] gives for a stone that leaves just one line lacking two.
pub(crate) const CLOSED_THREE: i32 = 13;

/// What a spoiling stone adds to a count.
const SPOILT: u8 = 8;
/// 1 in each byte.
const EACH_BYTE: u64 = u64::MAX / 255;
/// Lines that lack at most this many stones are kept in lists.
const MOST_LISTED: usize = 3;

/// A moment in one side's play: the length that each of its lists then had.
#[derive(Clone, Copy)]
pub(crate) struct Bookmark([u16; MOST_LISTED + 1]);

impl Bookmark {
    /// Before any stone.
    pub(crate) const START: Self = Self([0; _]);
}

/// The gaps of some lines.
pub(crate) struct Gaps<const N: usize> {
    pub(crate) all: Bits<N>,
    /// Those that lie in more than one of the lines.
    pub(crate) shared: Bits<N>,
}

pub(crate) struct LineCounts<const N: usize> {
    map: Arc<LineMap<N>>,
    stones: Stones<N>,
    empty: Bits<N>,
    k: usize,
    /// For each side, whether its own stone next to either end of a line spoils that line.
    is_exact: [bool; 2],
    /// 1 in each of k bytes.
    ones: u64,
    /// For each count of an open line that lacks one to five stones, a 1 in that nibble.
    lack_nibbles: [u32; 256],
    /// By side and slot.
    counts: [[u8; SLOTS + 8]; 2],
    /// By side and lack, the lines in the order in which they came to have that lack. A line stays
    /// listed until that move is taken back, so only its count says whether it still has it.
    lists: [[[u16; SLOTS]; MOST_LISTED + 1]; 2],
    /// By side, the lengths of those lists.
    ends: [Bookmark; 2],
}

impl<const N: usize> LineCounts<N> {
    /// An empty board. For each side, `is_exact` says whether a run longer than k fails to be a line.
    pub(crate) fn new(map: Arc<LineMap<N>>, is_exact: [bool; 2]) -> Box<Self> {
        let k = map.game.k();
        let blank = std::array::from_fn(|slot| match map.lines.get(slot) {
            Some(line) if !line.is_empty() => 0,
            _ => SPOILT,
        });
        Box::new(Self {
            stones: [Bits::EMPTY; 2],
            empty: Bits::below(map.game.cells()),
            map,
            k,
            is_exact,
            ones: EACH_BYTE >> (64 - 8 * k),
            lack_nibbles: std::array::from_fn(|count| match k.saturating_sub(count) {
                lack @ 1..=5 => 1 << (4 * (lack - 1)),
                _ => 0,
            }),
            counts: [blank; 2],
            lists: [[[0; SLOTS]; _]; 2],
            ends: [Bookmark::START; 2],
        })
    }

    #[inline(always)]
    pub(crate) fn map(&self) -> &LineMap<N> {
        &self.map
    }

    #[inline(always)]
    pub(crate) fn stones(&self) -> Stones<N> {
        self.stones
    }

    #[inline(always)]
    pub(crate) fn empty(&self) -> Bits<N> {
        self.empty
    }

    /// Whether a run longer than k fails to be a line for this side.
    pub(super) fn is_exact(&self, side: Side) -> bool {
        self.is_exact[side]
    }

    /// Sets up `stones`, which have no line. It is quickest where few of them have changed.
    pub(crate) fn load(&mut self, stones: Stones<N>) {
        for side in Side::BOTH {
            for cell in self.stones[side] & !stones[side] {
                self.count_stone(side, cell, Change::Remove);
            }
        }
        for side in Side::BOTH {
            for cell in stones[side] & !self.stones[side] {
                self.count_stone(side, cell, Change::Add);
            }
        }
        self.stones = stones;
        self.empty = Bits::below(self.map.game.cells()) & !(stones[0] | stones[1]);
        self.ends = [Bookmark::START; 2];
        for side in Side::BOTH {
            for slot in (0..self.map.cells.len()).step_by(8) {
                self.list(side, slot, self.word(side, slot), EACH_BYTE);
            }
        }
    }

    /// Plays a stone that makes no line, and returns the moment before it.
    #[inline(always)]
    pub(crate) fn play(&mut self, side: Side, cell: usize) -> Bookmark {
        let before = self.ends[side];
        let words = self.count_stone(side, cell, Change::Add);
        for (slot, word) in self.map.slots[cell].into_iter().zip(words) {
            self.list(side, slot.into(), word, self.ones);
        }
        self.toggle(side, cell);
        before
    }

    /// Takes back the latest move, for which [`Self::play`] returned `before`.
    #[inline(always)]
    pub(crate) fn undo(&mut self, side: Side, cell: usize, before: Bookmark) {
        self.count_stone(side, cell, Change::Remove);
        self.toggle(side, cell);
        self.ends[side] = before;
    }

    /// The gaps of the side's open lines that lack so many stones, from 1 to 3.
    #[inline(always)]
    pub(crate) fn gaps(&self, side: Side, lack: usize) -> Bits<N> {
        self.gaps_since(side, lack, Bookmark::START)
    }

    /// The same, of only those lines that have come to that lack `since` a moment.
    #[inline(always)]
    pub(crate) fn gaps_since(&self, side: Side, lack: usize, since: Bookmark) -> Bits<N> {
        let mut cells = Bits::EMPTY;
        for line in self.listed(side, lack, since) {
            cells |= line;
        }
        cells & self.empty
    }

    /// As [`Self::gaps`], and also where those lines overlap or cross.
    #[inline(always)]
    pub(crate) fn shared_gaps(&self, side: Side, lack: usize) -> Gaps<N> {
        let mut once = Bits::EMPTY;
        let mut twice = Bits::EMPTY;
        for line in self.listed(side, lack, Bookmark::START) {
            twice |= once & line;
            once |= line;
        }
        Gaps {
            all: once & self.empty,
            shared: twice & self.empty,
        }
    }

    /// Whether open lines of the side's that lack at most three run through `cell` in two directions or more.
    #[inline(always)]
    pub(crate) fn is_crossing(&self, side: Side, cell: usize) -> bool {
        let mut directions = 0;
        for slot in self.map.slots[cell] {
            let lines = self.lacking(self.word(side, slot.into()), MOST_LISTED) & self.ones << 7;
            directions += usize::from(lines != 0);
        }
        directions >= 2
    }

    /// False if a stone of the side's on `cell` cannot be a foul under renju: it fills no line, spoilt or not,
    /// lies in at most one that lacks two, and makes an open three in at most one direction. An open three is
    /// two neighbouring lines that lack three.
    #[inline(always)]
    pub(crate) fn may_be_foul(&self, side: Side, cell: usize) -> bool {
        debug_assert_eq!(self.k, 5);
        let mut with_four_stones = 0;
        let mut fours_by_byte = 0;
        let mut threes = 0;
        for slot in self.map.slots[cell] {
            let word = self.word(side, slot.into());
            with_four_stones |= word & self.ones << 2;
            fours_by_byte += self.lacking(word, 2) >> 7 & self.ones;
            let lines = self.lacking(word, 3) >> 7 & self.ones;
            threes += usize::from(lines & lines >> 8 != 0);
        }
        let fours = fours_by_byte.wrapping_mul(EACH_BYTE) >> 56;
        with_four_stones != 0 || fours > 1 || threes > 1
    }

    /// For each direction, a guess at what a stone of the side's on `cell` would be worth there.
    #[inline]
    pub(crate) fn shape_scores(&self, side: Side, cell: usize) -> [i32; 4] {
        // By the least lack of a line through the cell, and by the number of such lines. A stone in
        // two lines that lack three makes an open three, and a stone in one makes a closed three.
        const SCORES: [[i32; 5]; 6] = [
            [0; 5],
            [0, 99, 99, 99, 99],
            [0, 26, 60, 60, 60],
            [0, CLOSED_THREE, 27, 32, 32],
            [0, 4, 11, 14, 16],
            [0, 0, 1, 2, 3],
        ];
        let mut found = [0; 4];
        for (slot, score) in self.map.slots[cell].into_iter().zip(&mut found) {
            let word = self.word(side, slot.into());
            for (scores, lack) in SCORES[1..].iter().zip(1..=self.k) {
                // A byte of `differences` is zero just where adding 127 leaves its top bit clear.
                let differences = word ^ (EACH_BYTE * (self.k - lack) as u64);
                let matches = !differences.wrapping_add(EACH_BYTE * 127) >> 7 & self.ones;
                let lines = (matches.wrapping_mul(EACH_BYTE) >> 56) as usize;
                if lines > 0 {
                    *score = scores[lines.min(4)];
                    break;
                }
            }
        }
        found
    }

    /// For each slot, how many of the side's open lines through its cell, in its direction, lack one
    /// stone, two, and so on to five. Each number takes a nibble, the lowest first.
    #[inline(always)]
    pub(super) fn lacks_by_slot(&self, side: Side, lacks: &mut Vec<u32>) {
        let counts = &self.counts[side];
        let nibble = |&count: &u8| self.lack_nibbles[usize::from(count)];
        // A window of k lines slides along the slots.
        let mut window: u32 = counts[..self.k - 1].iter().map(nibble).sum();
        let edges = counts[..self.map.cells.len()]
            .iter()
            .zip(&counts[self.k - 1..]);
        lacks.clear();
        lacks.extend(edges.map(|(first, last)| {
            let whole = window + nibble(last);
            window = whole - nibble(first);
            whole
        }));
    }

    /// The side's open lines through `cell`. Each weighs 1 if it lacks five stones, and eight times as
    /// much for each one fewer.
    pub(crate) fn line_weight(&self, side: Side, cell: usize) -> u32 {
        let windows = self.map.slots[cell].map(|slot| &self.counts[side][slot.into()..][..self.k]);
        let lacks = windows.into_iter().flatten();
        let lacks = lacks.filter_map(|&count| self.k.checked_sub(count.into()));
        let near = lacks.filter(|lack| (1..=5).contains(lack));
        near.map(|lack| 1 << (3 * (5 - lack))).sum()
    }

    /// Gives `visit` the lack and the cells of each of the side's open lines that has a stone, and
    /// lacks at most `most`.
    #[inline(always)]
    pub(super) fn for_each_line(
        &self,
        side: Side,
        most: usize,
        mut visit: impl FnMut(usize, &[u16]),
    ) {
        for first in (0..self.map.cells.len()).step_by(8) {
            let mut found = self.lacking(self.word(side, first), most.min(self.k - 1));
            while found != 0 {
                let slot = first + found.trailing_zeros() as usize / 8;
                let lack = self.k - usize::from(self.counts[side][slot]);
                visit(lack, &self.map.cells[slot + 1 - self.k..=slot]);
                found &= found - 1;
            }
        }
    }

    /// The side's counts of the eight lines from `slot` on.
    #[inline(always)]
    fn word(&self, side: Side, slot: usize) -> u64 {
        let bytes = &self.counts[side][slot % SLOTS..][..8];
        u64::from_le_bytes(bytes.try_into().expect("eight bytes"))
    }

    #[inline(always)]
    fn set_word(&mut self, side: Side, slot: usize, word: u64) {
        self.counts[side][slot % SLOTS..][..8].copy_from_slice(&word.to_le_bytes());
    }

    /// Updates the counts, and returns the side's new word for each direction.
    #[inline(always)]
    fn count_stone(&mut self, side: Side, cell: usize, change: Change) -> [u64; 4] {
        let ones = change.signed(self.ones);
        let mut words = [0; 4];
        for (slot, word) in self.map.slots[cell].into_iter().zip(&mut words) {
            let slot = usize::from(slot);
            *word = self.word(side, slot).wrapping_add(ones);
            let spoilt = self.word(side.other(), slot).wrapping_add(ones << 3);
            self.set_word(side, slot, *word);
            self.set_word(side.other(), slot, spoilt);
        }
        if self.is_exact[side] {
            for slot in self.map.flanked[cell] {
                let count = &mut self.counts[side][usize::from(slot) % SLOTS];
                *count = count.wrapping_add(change.signed(SPOILT.into()) as u8);
            }
        }
        words
    }

    #[inline(always)]
    fn toggle(&mut self, side: Side, cell: usize) {
        self.stones[side] ^= self.map.singles[cell];
        self.empty ^= self.map.singles[cell];
    }

    /// The top bits of those of `word`'s bytes whose lines lack from one to `most` stones.
    #[inline(always)]
    fn lacking(&self, word: u64, most: usize) -> u64 {
        // No count reaches 128, so the top bit of this sum says whether a count reaches the bound.
        let reaches = |bound: usize| word.wrapping_add(EACH_BYTE * (128 - bound as u64));
        reaches(self.k - most) & !reaches(self.k) & EACH_BYTE << 7
    }

    /// Lists the lines that lack few enough stones, among those of `word` that have a 1 in `bytes`.
    #[inline(always)]
    fn list(&mut self, side: Side, first_slot: usize, word: u64, bytes: u64) {
        let mut found = self.lacking(word, MOST_LISTED) & bytes << 7;
        while found != 0 {
            let byte = found.trailing_zeros() as usize / 8;
            let count = (word >> (8 * byte) & 0xFF) as usize;
            let lack = (self.k - count) % (MOST_LISTED + 1);
            let length = &mut self.ends[side].0[lack];
            self.lists[side][lack][usize::from(*length) % SLOTS] = (first_slot + byte) as u16;
            *length += 1;
            found &= found - 1;
        }
    }

    /// The lines that were listed `since` a moment. One whose lack has changed comes as an empty set,
    /// which spares a branch that is hard to predict.
    #[inline(always)]
    fn listed(&self, side: Side, lack: usize, since: Bookmark) -> impl Iterator<Item = Bits<N>> {
        let places = usize::from(since.0[lack])..usize::from(self.ends[side].0[lack]);
        self.lists[side][lack][places].iter().map(move |&slot| {
            let slot = usize::from(slot) % SLOTS;
            let is_current = usize::from(self.counts[side][slot]) == self.k - lack;
            self.map.lines[if is_current { slot } else { NO_LINE.into() }]
        })
    }
}

#[derive(Clone, Copy)]
enum Change {
    Add,
    Remove,
}

impl Change {
    /// What to add, with wrapping, for a stone that is worth `amount`.
    #[inline(always)]
    fn signed(self, amount: u64) -> u64 {
        match self {
            Self::Add => amount,
            Self::Remove => amount.wrapping_neg(),
        }
    }
}
