//! A board that keeps each line's stones counted, move by move.
//!
//! Each direction lists its cells line after line, and a cell's place there is its *slot*. A line of
//! k cells is known by the slot of its last one, so the k lines through a cell have neighbouring
//! slots, and one addition to a word of tallies updates them all.
//!
//! ```text
//! tally: | stones that spoil the line: 5 bits | the side's own stones: 3 bits |
//! ```
//!
//! Under exact k a stone of the attacker's next to either end spoils a line. The defender is given
//! longer lines too. That can only lose us wins, and it means that no stone hurts the defender.

use crate::game::{Bits, Game, off_centre};

pub(super) const ATTACKER: usize = 0;
pub(super) const DEFENDER: usize = 1;
/// A tally has three bits for stones, and a word has eight tallies.
pub(crate) const LENGTHS: std::ops::RangeInclusive<usize> = 3..=8;

/// What a stone is worth that leaves one line two short.
pub(super) const CLOSED_THREE: i32 = 13;

const SLOTS: usize = 2048;
/// No line has this slot.
const NOWHERE: u16 = SLOTS as u16 - 1;
const SPOILT: u8 = 8;
const EACH: u64 = u64::MAX / 255;

/// The attacker's stones, then the defender's.
pub(super) type Stones<const N: usize> = [Bits<N>; 2];

pub(crate) struct Layout<const N: usize> {
    pub(super) game: Game,
    pub(super) slots: Vec<[u16; 4]>,
    /// For each cell, the lines that it lies just beyond.
    beyond: Vec<[u16; 8]>,
    lines: Box<[Bits<N>; SLOTS]>,
    /// The cell at each slot.
    cells: Vec<u16>,
    /// Each cell as a set. Setting one word of a set would stall the next read of it as a vector.
    singles: Vec<Bits<N>>,
    /// For each cell, more the nearer it is to the middle.
    pub(super) central: Vec<i32>,
}

impl<const N: usize> Layout<N> {
    pub(crate) fn new(game: Game) -> Self {
        let (rows, cols, k) = (game.rows() as isize, game.cols() as isize, game.k());
        let mut layout = Self {
            game,
            slots: vec![[0; 4]; game.cells()],
            beyond: vec![[NOWHERE; 8]; game.cells()],
            lines: vec![Bits::EMPTY; SLOTS]
                .try_into()
                .expect("one for each slot"),
            cells: Vec::with_capacity(4 * game.cells()),
            singles: (0..game.cells()).map(Bits::single).collect(),
            central: (0..game.cells())
                .map(|cell| -(off_centre(game, game.cell(cell)) as i32))
                .collect(),
        };
        let is_on =
            |&(row, col): &(isize, isize)| (0..rows).contains(&row) && (0..cols).contains(&col);
        let mut slot = 0;
        for (way, (down, right)) in [(0, 1), (1, 0), (1, 1), (1, -1)].into_iter().enumerate() {
            let points = (0..rows * cols).map(|cell| (cell / cols, cell % cols));
            for first in points.filter(|&(row, col)| !is_on(&(row - down, col - right))) {
                let points = std::iter::successors(Some(first), |&(row, col)| {
                    Some((row + down, col + right)).filter(is_on)
                });
                let cells: Vec<_> = points
                    .map(|(row, col)| (row * cols + col) as usize)
                    .collect();
                for (at, &cell) in cells.iter().enumerate() {
                    layout.slots[cell][way] = slot;
                    layout.cells.push(cell as u16);
                    if at + 1 >= k {
                        layout.lines[usize::from(slot)] =
                            cells[at + 1 - k..=at].iter().copied().collect();
                    }
                    if at >= k {
                        layout.beyond[cell][2 * way] = slot - 1;
                    }
                    if at + k < cells.len() {
                        layout.beyond[cell][2 * way + 1] = slot + k as u16;
                    }
                    slot += 1;
                }
            }
        }
        layout
    }

    /// The cells of the lines through `cell` that hold none of `blocks`.
    pub(super) fn lines_through(&self, cell: usize, blocks: Bits<N>) -> Bits<N> {
        let lines = self.slots[cell]
            .iter()
            .flat_map(|&slot| &self.lines[usize::from(slot)..][..self.game.k()]);
        lines
            .filter(|line| !line.intersects(blocks))
            .fold(Bits::EMPTY, |all, &line| all | line)
    }
}

/// How long each list of lines was.
pub(super) type Mark = [u16; 4];

pub(super) struct Field<'a, const N: usize> {
    pub(super) layout: &'a Layout<N>,
    pub(super) stones: Stones<N>,
    pub(super) empty: Bits<N>,
    k: usize,
    /// 1 in each of k bytes.
    ones: u64,
    /// For each tally, a 1 in the nibble of what the line lacks, from one to five.
    nibbles: [u32; 256],
    tallies: [[u8; SLOTS + 8]; 2],
    /// By side and by the stones that they lacked (1 to 3), lines in the order in which they came to
    /// that. A line stays listed until the move is taken back, so its tally says if it still holds.
    near: [[[u16; SLOTS]; 4]; 2],
    marks: [Mark; 2],
}

impl<'a, const N: usize> Field<'a, N> {
    pub(super) fn new(layout: &'a Layout<N>) -> Box<Self> {
        let k = layout.game.k();
        let blank = std::array::from_fn(|slot| {
            if layout.lines.get(slot).is_some_and(|line| !line.is_empty()) {
                0
            } else {
                SPOILT
            }
        });
        Box::new(Self {
            layout,
            stones: [Bits::EMPTY; 2],
            empty: Bits::below(layout.game.cells()),
            k,
            ones: EACH >> (64 - 8 * k),
            nibbles: std::array::from_fn(|stones| match k.saturating_sub(stones) {
                lack @ 1..=5 => 1 << (4 * lack - 4),
                _ => 0,
            }),
            tallies: [blank; 2],
            near: [[[0; SLOTS]; 4]; 2],
            marks: [[0; 4]; 2],
        })
    }

    /// Sets up `stones`, which have no line.
    pub(super) fn load(&mut self, stones: Stones<N>) {
        for side in [ATTACKER, DEFENDER] {
            (self.stones[side] & !stones[side])
                .into_iter()
                .for_each(|cell| self.undo(side, cell, [0; 4]));
        }
        for side in [ATTACKER, DEFENDER] {
            (stones[side] & !self.stones[side])
                .into_iter()
                .for_each(|cell| _ = self.tally(side, cell, true));
        }
        (self.stones, self.empty, self.marks) = (
            stones,
            Bits::below(self.layout.game.cells()) & !(stones[0] | stones[1]),
            [[0; 4]; 2],
        );
        for side in [ATTACKER, DEFENDER] {
            for slot in (0..4 * self.layout.game.cells()).step_by(8) {
                self.list(side, slot, self.word(side, slot), EACH);
            }
        }
    }

    #[inline(always)]
    fn word(&self, side: usize, slot: usize) -> u64 {
        u64::from_le_bytes(
            self.tallies[side][slot % SLOTS..][..8]
                .try_into()
                .expect("eight bytes"),
        )
    }

    /// Adds or removes a stone, and gives the side's words of tallies.
    #[inline(always)]
    fn tally(&mut self, side: usize, cell: usize, adds: bool) -> [u64; 4] {
        let ones = if adds {
            self.ones
        } else {
            self.ones.wrapping_neg()
        };
        let mut words = [0; 4];
        for (way, slot) in self.layout.slots[cell]
            .map(usize::from)
            .into_iter()
            .enumerate()
        {
            words[way] = self.word(side, slot).wrapping_add(ones);
            let others = self.word(1 - side, slot).wrapping_add(ones << 3);
            self.tallies[side][slot % SLOTS..][..8].copy_from_slice(&words[way].to_le_bytes());
            self.tallies[1 - side][slot % SLOTS..][..8].copy_from_slice(&others.to_le_bytes());
        }
        if side == ATTACKER && self.layout.game.exact() {
            for slot in self.layout.beyond[cell] {
                let tally = &mut self.tallies[ATTACKER][usize::from(slot) % SLOTS];
                *tally = tally.wrapping_add(if adds { SPOILT } else { SPOILT.wrapping_neg() });
            }
        }
        words
    }

    /// The top bits of those of `word`'s bytes whose lines lack from one to `most` stones.
    #[inline(always)]
    fn lacking(&self, word: u64, most: usize) -> u64 {
        // No tally reaches 128, so a sum's top bit says whether it reaches a bound.
        let reaches = |bound: usize| word.wrapping_add(EACH * (128 - bound as u64));
        reaches(self.k - most) & !reaches(self.k) & EACH << 7
    }

    /// Lists the lines among `word`'s `bytes` that lack one to three stones.
    #[inline(always)]
    fn list(&mut self, side: usize, slot: usize, word: u64, bytes: u64) {
        let mut found = self.lacking(word, 3) & bytes << 7;
        while found != 0 {
            let byte = found.trailing_zeros() as usize / 8;
            let lack = (self.k - (word >> (8 * byte) & 0xFF) as usize) % 4;
            let length = &mut self.marks[side][lack];
            self.near[side][lack][usize::from(*length) % SLOTS] = (slot + byte) as u16;
            *length += 1;
            found &= found - 1;
        }
    }

    /// Plays a stone that makes no line, and returns what [`Self::undo`] needs.
    #[inline(always)]
    pub(super) fn play(&mut self, side: usize, cell: usize) -> Mark {
        let (mark, words) = (self.marks[side], self.tally(side, cell, true));
        for (slot, word) in self.layout.slots[cell].into_iter().zip(words) {
            self.list(side, slot.into(), word, self.ones);
        }
        self.toggle(side, cell);
        mark
    }

    #[inline(always)]
    pub(super) fn undo(&mut self, side: usize, cell: usize, mark: Mark) {
        self.tally(side, cell, false);
        self.toggle(side, cell);
        self.marks[side] = mark;
    }

    #[inline(always)]
    fn toggle(&mut self, side: usize, cell: usize) {
        self.stones[side] ^= self.layout.singles[cell];
        self.empty ^= self.layout.singles[cell];
    }

    /// The side's open lines that lack so many stones, and have come to that `since` a mark.
    #[inline(always)]
    fn lines(&self, side: usize, lack: usize, since: Mark) -> impl Iterator<Item = Bits<N>> {
        let listed =
            &self.near[side][lack][usize::from(since[lack])..usize::from(self.marks[side][lack])];
        let slots = listed.iter().map(|&slot| usize::from(slot) % SLOTS);
        // A line that no longer holds reads as empty, which spares a branch that is hard to predict.
        slots.map(move |slot| {
            self.layout.lines[if usize::from(self.tallies[side][slot]) == self.k - lack {
                slot
            } else {
                NOWHERE.into()
            }]
        })
    }

    /// The empty cells of the side's open lines that lack so many stones, from 1 to 3.
    #[inline(always)]
    pub(super) fn gaps(&self, side: usize, lack: usize) -> Bits<N> {
        self.new_gaps(side, lack, [0; 4])
    }

    #[inline(always)]
    pub(super) fn new_gaps(&self, side: usize, lack: usize, since: Mark) -> Bits<N> {
        let mut all = Bits::EMPTY;
        for line in self.lines(side, lack, since) {
            all |= line;
        }
        all & self.empty
    }

    /// The gaps, and those of them that are in more than one such line.
    #[inline(always)]
    pub(super) fn gaps_and_crossings(&self, side: usize, lack: usize) -> [Bits<N>; 2] {
        let (mut once, mut twice) = (Bits::EMPTY, Bits::EMPTY);
        for line in self.lines(side, lack, [0; 4]) {
            (once, twice) = (once | line, twice | once & line);
        }
        [once & self.empty, twice & self.empty]
    }

    /// For each direction, what a stone of the side's on `cell` would be worth there.
    #[inline]
    pub(super) fn shapes(&self, side: usize, cell: usize) -> [i32; 4] {
        // By the stones that the best lines lack now, and by their number. Two lines that lack three
        // make an open three, and one a closed three.
        const WORTH: [[i32; 5]; 6] = [
            [0; 5],
            [0, 99, 99, 99, 99],
            [0, 26, 60, 60, 60],
            [0, CLOSED_THREE, 27, 32, 32],
            [0, 4, 11, 14, 16],
            [0, 0, 1, 2, 3],
        ];
        self.layout.slots[cell].map(|slot| {
            let word = self.word(side, slot.into());
            let count = |lack: usize| {
                let differences = word ^ (EACH * (self.k - lack) as u64);
                ((!(differences.wrapping_add(EACH * 127)) >> 7 & self.ones).wrapping_mul(EACH)
                    >> 56) as usize
            };
            let best = (1..=self.k.min(5))
                .map(|lack| (lack, count(lack)))
                .find(|found| found.1 > 0);
            best.map_or(0, |(lack, count)| WORTH[lack][count.min(4)])
        })
    }

    /// For each slot, how many of the side's lines through its cell lack one stone, two, and so on to
    /// five: a nibble for each.
    #[inline(always)]
    pub(super) fn lacks(&self, side: usize, counts: &mut Vec<u32>) {
        let (tallies, slots) = (&self.tallies[side], self.layout.cells.len());
        let nibble = |&tally: &u8| self.nibbles[usize::from(tally)];
        let mut sum: u32 = tallies[..self.k - 1].iter().map(nibble).sum();
        counts.clear();
        counts.extend(
            tallies[..slots]
                .iter()
                .zip(&tallies[self.k - 1..])
                .map(|(first, last)| {
                    let own = sum + nibble(last);
                    sum = own - nibble(first);
                    own
                }),
        );
    }

    /// Gives `visit` the lack and the cells of each of the side's open lines that has a stone, and
    /// lacks at most `most`.
    #[inline(always)]
    pub(super) fn each_line(&self, side: usize, most: usize, mut visit: impl FnMut(usize, &[u16])) {
        for first in (0..self.layout.cells.len()).step_by(8) {
            let mut found = self.lacking(self.word(side, first), most.min(self.k - 1));
            while found != 0 {
                let slot = first + found.trailing_zeros() as usize / 8;
                visit(
                    self.k - usize::from(self.tallies[side][slot]),
                    &self.layout.cells[slot + 1 - self.k..=slot],
                );
                found &= found - 1;
            }
        }
    }
}
