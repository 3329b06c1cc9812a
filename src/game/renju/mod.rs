//! Renju's fouls, as in sections 9.1 to 9.3 of the RIF's rules.
//!
//! Black is A. A move of Black's that makes exactly five wins. Any other is a *foul*, and loses, if it
//! makes a longer run, two fours or two threes. A three counts only if Black could make it a straight
//! four by a move that is neither a foul nor a five, so the ruling is recursive.
//!
//! [`row`] reads one row through a cell, and [`grounds`] says which cells a ruling rests on.

mod grounds;
mod row;
#[cfg(test)]
mod tests;

use std::fmt;

use serde::Serialize;

use super::{Bits, Board, Player};
use row::{DIRECTIONS, Row, Shape};

/// The side of the board.
const SIDE: usize = 15;
/// The words of a set of its cells.
pub(crate) const WORDS: usize = 4;

type Cells = Bits<WORDS>;

/// What makes a move of Black's a foul under renju. Where several hold, the first is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Foul {
    /// It makes six or more in a row.
    Overline,
    /// It makes two fours, which may lie in one row.
    DoubleFour,
    /// It makes two threes that could each become a straight four.
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Overline => "overline",
            Self::DoubleFour => "double four",
            Self::DoubleThree => "double three",
        })
    }
}

/// What comes of a move of Black's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ruling {
    Five,
    Foul(Foul),
    PlayGoesOn,
}

impl Ruling {
    pub(crate) fn foul(self) -> Option<Foul> {
        match self {
            Self::Foul(foul) => Some(foul),
            Self::Five | Self::PlayGoesOn => None,
        }
    }
}

/// The stones that a move of Black's is ruled on.
#[derive(Clone, Copy)]
pub(crate) struct RenjuBoard {
    black: Cells,
    white: Cells,
}

impl<const N: usize> From<Board<N>> for RenjuBoard {
    fn from(board: Board<N>) -> Self {
        Self::new(board.stones(Player::A), board.stones(Player::B))
    }
}

impl RenjuBoard {
    #[inline]
    pub(crate) fn new<const N: usize>(black: Bits<N>, white: Bits<N>) -> Self {
        Self {
            black: black.resize(),
            white: white.resize(),
        }
    }

    /// The ruling on a black stone on the empty `cell`.
    pub(crate) fn ruling(&self, cell: usize) -> Ruling {
        let shapes = self.shapes(cell);
        ruling_at_a_glance(shapes).unwrap_or_else(|| {
            let after = self.with_black(cell);
            let is_three = |&(step, shape): &(_, Shape)| {
                let mut cells = shape.straight_four_cells(cell, step);
                cells.any(|next| after.ruling(next) == Ruling::PlayGoesOn)
            };
            let mut threes = DIRECTIONS.into_iter().zip(shapes).filter(is_three);
            if threes.nth(1).is_some() {
                Ruling::Foul(Foul::DoubleThree)
            } else {
                Ruling::PlayGoesOn
            }
        })
    }

    pub(crate) fn is_foul(&self, cell: usize) -> bool {
        self.ruling(cell).foul().is_some()
    }

    /// Those of the empty `cells` that are fouls.
    pub(crate) fn fouls_among<const N: usize>(&self, cells: Bits<N>) -> Bits<N> {
        cells
            .into_iter()
            .filter(|&cell| self.is_foul(cell))
            .collect()
    }

    /// What a black stone on `cell` would make in each direction.
    fn shapes(&self, cell: usize) -> [Shape; 4] {
        std::array::from_fn(|direction| Row::shape(self, cell, direction))
    }

    fn with_black(&self, cell: usize) -> Self {
        Self {
            black: self.black.with(cell),
            ..*self
        }
    }
}

/// The ruling, unless it depends on which of two or more seeming threes are real.
fn ruling_at_a_glance(shapes: [Shape; 4]) -> Option<Ruling> {
    let count = |test: fn(&Shape) -> bool| shapes.iter().filter(|shape| test(shape)).count();
    if shapes.contains(&Shape::Five) {
        Some(Ruling::Five)
    } else if shapes.contains(&Shape::Overline) {
        Some(Ruling::Foul(Foul::Overline))
    } else if shapes.contains(&Shape::TwoFours) || count(|shape| *shape == Shape::Four) > 1 {
        Some(Ruling::Foul(Foul::DoubleFour))
    } else if count(|shape| matches!(shape, Shape::Three(_))) > 1 {
        None
    } else {
        Some(Ruling::PlayGoesOn)
    }
}
