//! The rules of the game, worked out plainly.

use std::array;
use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, Sub};

use crate::game::Game;

/// Cells, numbered row by row from the top left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Set<const W: usize>([u64; W]);

impl<const W: usize> Set<W> {
    pub(super) const NONE: Self = Self([0; W]);

    pub(super) fn of(cells: impl IntoIterator<Item = usize>) -> Self {
        let mut set = Self::NONE;
        cells
            .into_iter()
            .for_each(|cell| set.0[cell / 64] |= 1 << (cell % 64));
        set
    }

    pub(super) fn has(self, cell: usize) -> bool {
        self.0[cell / 64] >> (cell % 64) & 1 == 1
    }

    pub(super) fn is_none(self) -> bool {
        self.0.iter().all(|&word| word == 0)
    }

    pub(super) fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    pub(super) fn cells(mut self) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let word = self.0.iter().position(|&word| word != 0)?;
            let bit = self.0[word].trailing_zeros() as usize;
            self.0[word] ^= 1 << bit;
            Some(64 * word + bit)
        })
    }
}

impl<const W: usize> BitOr for Set<W> {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const W: usize> BitAnd for Set<W> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const W: usize> Sub for Set<W> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|word| self.0[word] & !other.0[word]))
    }
}

pub(super) struct Rules<const W: usize> {
    pub(super) game: Game,
    pub(super) all: Set<W>,
    pub(super) lines: Vec<Set<W>>,
    /// For each line, the cells where a stone of the same player's makes it too long to count.
    flanks: Vec<Set<W>>,
    /// For each cell, the numbers of the lines through it.
    pub(super) through: Vec<Vec<usize>>,
    /// For each side, the stones last asked about, and how many of them each line holds. The next
    /// position mostly differs by a stone or two.
    tallies: RefCell<[(Set<W>, Vec<u8>); 2]>,
}

impl<const W: usize> Rules<W> {
    pub(super) fn new(game: Game) -> Self {
        let (rows, cols, k) = (
            game.rows() as isize,
            game.cols() as isize,
            game.k() as isize,
        );
        let (mut lines, mut flanks) = (Vec::new(), Vec::new());
        for start in 0..rows * cols {
            for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
                let cell = |steps: isize| {
                    let (row, col) = (start / cols + steps * down, start % cols + steps * right);
                    ((0..rows).contains(&row) && (0..cols).contains(&col))
                        .then(|| (row * cols + col) as usize)
                };
                if cell(k - 1).is_some() {
                    lines.push(Set::of((0..k).filter_map(cell)));
                    flanks.push(Set::of(
                        [-1, k]
                            .into_iter()
                            .filter_map(cell)
                            .filter(|_| game.exact() && k > 1),
                    ));
                }
            }
        }
        let through = |cell| {
            (0..lines.len())
                .filter(|&line| lines[line].has(cell))
                .collect()
        };
        Self {
            game,
            all: Set::of(0..game.cells()),
            through: (0..game.cells()).map(through).collect(),
            tallies: RefCell::new(array::from_fn(|_| (Set::NONE, vec![0; lines.len()]))),
            lines,
            flanks,
        }
    }

    /// For each side, item n has the missing cells of the lines that lack n of its `stones`, and hold
    /// none of the other's. Item 0 has the lines made. With `overlines`, the second side's longer runs
    /// count even under exact k.
    pub(super) fn gaps(&self, stones: [Set<W>; 2], overlines: bool) -> [[Set<W>; 4]; 2] {
        let (k, mut tallies) = (self.game.k(), self.tallies.borrow_mut());
        for ((counted, counts), stones) in tallies.iter_mut().zip(stones) {
            for (cells, change) in [(stones - *counted, 1), (*counted - stones, -1)] {
                for &line in cells.cells().flat_map(|cell| &self.through[cell]) {
                    counts[line] = counts[line].wrapping_add_signed(change);
                }
            }
            *counted = stones;
        }
        array::from_fn(|side| {
            let (mut gaps, own) = ([Set::NONE; 4], stones[side]);
            let counts = tallies[side].1.iter().zip(&tallies[1 - side].1);
            for (line, (&count, &others)) in counts.enumerate() {
                let lack = k - usize::from(count) + 4 * usize::from(others);
                if lack < 4 && ((overlines && side == 1) || (self.flanks[line] & own).is_none()) {
                    gaps[lack] =
                        gaps[lack] | (self.lines[line] - if lack == 0 { Set::NONE } else { own });
                }
            }
            gaps
        })
    }

    /// Whether some k cells in a row are all among `cells`.
    pub(super) fn has_run(&self, cells: Set<W>) -> bool {
        self.lines.iter().any(|&line| (line - cells).is_none())
    }

    pub(super) fn is_playable(&self, cell: usize, taken: Set<W>) -> bool {
        let below = cell + self.game.cols();
        !taken.has(cell) && (!self.game.gravity() || below >= self.game.cells() || taken.has(below))
    }

    /// Whether `turn` maps the game onto itself.
    pub(super) fn allows(&self, turn: u8) -> bool {
        turn < if self.game.gravity() {
            2
        } else if self.game.rows() == self.game.cols() {
            8
        } else {
            4
        }
    }

    /// A turn's bits say, in order: mirror left and right, flip top and bottom, exchange rows and columns.
    pub(super) fn turn_cell(&self, turn: u8, cell: usize) -> usize {
        let (rows, cols) = (self.game.rows(), self.game.cols());
        let col = if turn & 1 == 0 {
            cell % cols
        } else {
            cols - 1 - cell % cols
        };
        let row = if turn & 2 == 0 {
            cell / cols
        } else {
            rows - 1 - cell / cols
        };
        if turn & 4 == 0 {
            row * cols + col
        } else {
            col * cols + row
        }
    }

    pub(super) fn turn(&self, turn: u8, set: Set<W>) -> Set<W> {
        if turn == 0 {
            set
        } else {
            Set::of(set.cells().map(|cell| self.turn_cell(turn, cell)))
        }
    }

    pub(super) fn turn_back(&self, turn: u8, set: Set<W>) -> Set<W> {
        if turn == 0 {
            set
        } else {
            Set::of(
                self.all
                    .cells()
                    .filter(|&cell| set.has(self.turn_cell(turn, cell))),
            )
        }
    }

    pub(super) fn name(&self, cell: usize) -> String {
        format!(
            "{}{}",
            char::from(b'a' + (cell % self.game.cols()) as u8),
            self.game.rows() - cell / self.game.cols()
        )
    }
}
