//! What a black stone makes in one row, column or diagonal.
//!
//! Only the five cells on either side of it matter. They are the bits of a word, with the stone at bit 5:
//!
//! ```text
//! bit   0 1 2 3 4 5 6 7 8 9 10
//!       . . . . X X . X . . O      A three: a stone on 6 would make a straight four.
//!       . . X . X X X . X . .      Two fours: a stone on 3 or on 7 would make five.
//! ```

use super::{Cells, RenjuBoard, SIDE};
use crate::game::Bits;

/// Rows down and columns to the right.
pub(super) type Step = (isize, isize);

pub(super) const DIRECTIONS: [Step; 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// The bit of the new stone.
const MIDDLE: usize = 5;
const LENGTH: usize = 2 * MIDDLE + 1;
/// A bit of [`Cells`] that is no cell's.
const OFF_BOARD: u8 = u8::MAX;

/// For each cell and direction, the cells that could lie in one five with it.
pub(super) static WITHIN_FOUR: [[Cells; 4]; SIDE * SIDE] = {
    let mut table = [[Bits::EMPTY; 4]; SIDE * SIDE];
    let mut entry = 0;
    while entry < 4 * SIDE * SIDE {
        let (cell, direction) = (entry / 4, entry % 4);
        let mut distance = -4;
        while distance <= 4 {
            if let Some(near) = cell_at(cell, DIRECTIONS[direction], distance) {
                table[cell][direction].0[near / 64] |= 1 << (near % 64);
            }
            distance += 1;
        }
        entry += 1;
    }
    table
};

/// For each cell and direction, the cells of its row, by their bits. Those off the board are [`OFF_BOARD`].
static ROWS: [[[u8; LENGTH]; 4]; SIDE * SIDE] = {
    let mut table = [[[OFF_BOARD; LENGTH]; 4]; SIDE * SIDE];
    let mut entry = 0;
    while entry < 4 * SIDE * SIDE * LENGTH {
        let (cell, direction, place) = (entry / LENGTH / 4, entry / LENGTH % 4, entry % LENGTH);
        let distance = place as isize - MIDDLE as isize;
        if let Some(near) = cell_at(cell, DIRECTIONS[direction], distance) {
            table[cell][direction][place] = near as u8;
        }
        entry += 1;
    }
    table
};

/// The cell that lies so many steps from `cell`, if that is on the board.
#[inline]
pub(super) const fn cell_at(cell: usize, (down, right): Step, distance: isize) -> Option<usize> {
    let row = (cell / SIDE).wrapping_add_signed(down * distance);
    let col = (cell % SIDE).wrapping_add_signed(right * distance);
    if row < SIDE && col < SIDE {
        Some(row * SIDE + col)
    } else {
        None
    }
}

/// No row holds both a three and a four through one stone: the empty ends of a straight four, and the
/// cells beyond them that must not be black, leave no room for a four.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Nothing,
    /// It seems to be a three. The bits are the cells that would make it a straight four.
    Three(u16),
    /// One more stone would make exactly five. A straight four is one four.
    Four,
    TwoFours,
    Five,
    Overline,
}

impl Shape {
    /// For a three through `cell`, the cells that would make it a straight four.
    pub(super) fn straight_four_cells(
        self,
        cell: usize,
        step: Step,
    ) -> impl Iterator<Item = usize> {
        let bits = match self {
            Self::Three(bits) => bits,
            _ => 0,
        };
        let places = Bits([bits.into()]).into_iter();
        places.filter_map(move |place| cell_at(cell, step, place as isize - MIDDLE as isize))
    }
}

pub(super) struct Row {
    black: u16,
    /// A cell off the board is neither black nor empty.
    empty: u16,
}

impl Row {
    /// What a black stone on `cell` makes in one of the [`DIRECTIONS`].
    #[inline]
    pub(super) fn shape(board: &RenjuBoard, cell: usize, direction: usize) -> Shape {
        if !(board.black & WITHIN_FOUR[cell][direction]).has_several() {
            return Shape::Nothing;
        }
        let bits_in = |cells: Cells| {
            let places = ROWS[cell][direction].iter().rev();
            places.fold(0, |bits, &near| {
                bits << 1 | u16::from(cells.contains(near.into()))
            })
        };
        let black = bits_in(board.black) | 1 << MIDDLE;
        let empty = !black & bits_in(!board.white.with(OFF_BOARD.into()));
        Self { black, empty }.read()
    }

    fn read(&self) -> Shape {
        let upwards = (self.black >> MIDDLE).trailing_ones();
        let downwards = (self.black << (16 - MIDDLE)).leading_ones();
        match upwards + downwards {
            5 => return Shape::Five,
            6.. => return Shape::Overline,
            _ => {}
        }
        let fives = (1..=MIDDLE).fold(0, |cells, start| cells | self.last_gap(start, 5));
        // The two ends of a straight four are five cells apart.
        let is_straight = fives & fives >> 5 != 0;
        match fives.count_ones() {
            0 => self.three(),
            1 => Shape::Four,
            _ if is_straight => Shape::Four,
            _ => Shape::TwoFours,
        }
    }

    fn three(&self) -> Shape {
        let mut cells = 0;
        for start in 2..=MIDDLE {
            let ends = 1 << (start - 1) | 1 << (start + 4);
            let beyond = 1 << (start - 2) | 1 << (start + 5);
            if self.empty & ends == ends && self.black & beyond == 0 {
                cells |= self.last_gap(start, 4);
            }
        }
        if cells == 0 {
            Shape::Nothing
        } else {
            Shape::Three(cells)
        }
    }

    /// The one empty cell that would complete a run of just `length` from `start`, or else none.
    fn last_gap(&self, start: usize, length: usize) -> u16 {
        let missing = ((1 << length) - 1) << start & !self.black;
        let flanks = 1 << (start - 1) | 1 << (start + length);
        if missing.is_power_of_two() && self.black & flanks == 0 {
            missing & self.empty
        } else {
            0
        }
    }
}
