//! The *grounds* of a ruling: cells on which the loser's stones must stay as they are, for the ruling
//! to stand. A win that is used for other positions keeps the winner's stones and varies the loser's,
//! so its relevance zone must hold the grounds of every ruling that it relies on.
//!
//! `docs/proofs.md` defines the same sets, and a proof's zones must be no larger than the search's.

use super::row::{DIRECTIONS, Shape, WITHIN_FOUR, cell_at};
use super::{Cells, Foul, RenjuBoard, Ruling, ruling_at_a_glance};
use crate::game::Bits;

impl RenjuBoard {
    /// `None` if Black's move to `cell` is a foul. Otherwise it stays legal however White's stones
    /// change outside these cells.
    ///
    /// A white stone never makes a four or a seeming three. So it can turn a legal move into a foul
    /// only by going missing, or by making legal the straight four of a false three.
    pub(crate) fn grounds_of_legality(&self, cell: usize) -> Option<Cells> {
        let alone = self.without_white().shapes(cell);
        if let Some(Ruling::Five | Ruling::PlayGoesOn) = ruling_at_a_glance(alone) {
            return Some(Bits::EMPTY);
        }
        if self.is_foul(cell) {
            return None;
        }
        let seen = self.seen_for_white(cell);
        let has_false_three = ruling_at_a_glance(self.shapes(cell)).is_none();
        Some(if has_false_three {
            seen
        } else {
            seen & self.white
        })
    }

    /// `None` unless Black's move to `cell` is a foul. It then stays one however Black's stones change
    /// outside these cells, unless it comes to make five.
    ///
    /// An overline or two fours depend only on their own rows. A three also depends on the ruling on
    /// its straight four, which a further stone in any direction may change.
    pub(crate) fn grounds_of_foul(&self, cell: usize) -> Option<Cells> {
        let is_at_fault: fn(Shape) -> bool = match self.ruling(cell).foul()? {
            Foul::Overline => |shape| shape == Shape::Overline,
            Foul::DoubleFour => |shape| matches!(shape, Shape::Four | Shape::TwoFours),
            Foul::DoubleThree => return Some(self.seen_for_black(cell)),
        };
        let mut grounds = Bits::EMPTY;
        for (direction, shape) in self.shapes(cell).into_iter().enumerate() {
            if is_at_fault(shape) {
                grounds |= self.sight(cell, direction);
            }
        }
        Some(grounds)
    }

    /// Every cell where a white stone could matter to the ruling on `cell`. A row that holds nothing
    /// without White's stones holds nothing with any.
    fn seen_for_white(&self, cell: usize) -> Cells {
        let mut seen = Bits::EMPTY;
        let alone = self.without_white().shapes(cell);
        for (shape, near) in alone.into_iter().zip(WITHIN_FOUR[cell]) {
            if shape != Shape::Nothing {
                seen |= near;
            }
        }
        for next in self.further_rulings(cell) {
            seen |= self.with_black(cell).seen_for_white(next);
        }
        seen
    }

    /// Every cell where a black stone could matter to the ruling on `cell`.
    fn seen_for_black(&self, cell: usize) -> Cells {
        let mut seen = Bits::EMPTY;
        for direction in 0..DIRECTIONS.len() {
            seen |= self.sight(cell, direction);
        }
        for next in self.further_rulings(cell) {
            seen |= self.with_black(cell).seen_for_black(next);
        }
        seen
    }

    /// If the ruling on `cell` turns on its threes, the cells that would make them straight fours.
    fn further_rulings(&self, cell: usize) -> Cells {
        let shapes = self.shapes(cell);
        if ruling_at_a_glance(shapes).is_some() {
            return Bits::EMPTY;
        }
        let threes = DIRECTIONS.into_iter().zip(shapes);
        threes
            .flat_map(|(step, shape)| shape.straight_four_cells(cell, step))
            .collect()
    }

    /// `cell`, and up to five cells each way from it, short of any white stone.
    fn sight(&self, cell: usize, direction: usize) -> Cells {
        let ray = |sign: isize| {
            (0..=5)
                .map_while(move |distance| cell_at(cell, DIRECTIONS[direction], sign * distance))
                .take_while(|&near| !self.white.contains(near))
        };
        ray(1).chain(ray(-1)).collect()
    }

    pub(super) fn without_white(&self) -> Self {
        Self {
            white: Bits::EMPTY,
            ..*self
        }
    }
}
