//! What a choice of lines for each player means for the lines not yet considered.

use crate::game::{Bits, Direction, Geometry};

/// The lines not yet considered.
pub(super) struct Ahead<const N: usize> {
    directions: Vec<Direction<N>>,
    k: usize,
}

impl<const N: usize> Ahead<N> {
    pub(super) fn new(geometry: &Geometry<N>) -> Self {
        Self {
            directions: geometry.directions().to_vec(),
            k: geometry.game.k(),
        }
    }

    /// Takes out the next line. They go by their first cell, so that few cells lie both on a line
    /// behind and on a line ahead.
    pub(super) fn take(&mut self) -> Option<Bits<N>> {
        let directions = self.directions.iter_mut();
        let firsts =
            directions.filter_map(|direction| Some((direction.starts.first()?, direction)));
        let (start, direction) = firsts.min_by_key(|(start, _)| *start)?;
        direction.starts = direction.starts.without(start);
        Some(direction.line(start, self.k))
    }

    /// The cells of the lines that lie wholly in `set`.
    #[inline]
    fn cells_of_lines_in(&self, set: Bits<N>) -> Bits<N> {
        let mut cells = Bits::EMPTY;
        for direction in &self.directions {
            cells |= direction.cover(direction.line_starts(set), self.k);
        }
        cells
    }

    #[inline]
    fn has_line(&self, set: Bits<N>) -> bool {
        (self.directions.iter()).any(|direction| !direction.line_starts(set).is_empty())
    }
}

/// All that the lines ahead need to know of the lines chosen so far. Choices with the same cover
/// go on in the same ways, so they are counted together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cover<const N: usize> {
    /// For each colour, the cells of the lines ahead that cross no chosen line of the other.
    open: [Bits<N>; 2],
    /// The open cells that are on a chosen line. Each is open to that line's colour alone.
    filled: Bits<N>,
}

impl<const N: usize> Cover<N> {
    /// No line chosen.
    pub(super) fn new(board: Bits<N>) -> Self {
        Self {
            open: [board; 2],
            filled: Bits::EMPTY,
        }
    }

    /// Gives `line` to `colour`, if it is open to it. Also says how many cells that newly fills.
    #[inline]
    pub(super) fn choose(mut self, line: Bits<N>, colour: usize) -> Option<(Self, usize)> {
        line.is_subset(self.open[colour]).then(|| {
            let added = (line & !self.filled).len();
            self.filled |= line;
            self.open[1 - colour] &= !line;
            (self, added)
        })
    }

    /// Forgets what no line ahead depends on, and puts the colours in a standard order. Also says
    /// whether that swapped them.
    ///
    /// `None` if a line ahead is already full: choosing it would change only the sign, so
    /// everything that follows cancels in pairs.
    #[inline]
    pub(super) fn settle(self, ahead: &Ahead<N>) -> Option<(Self, bool)> {
        let [a, b] = self.open.map(|open| ahead.cells_of_lines_in(open));
        if ahead.has_line(a & self.filled) || ahead.has_line(b & self.filled) {
            return None;
        }
        let settled = Self {
            open: [a.min(b), a.max(b)],
            filled: self.filled & (a | b),
        };
        Some((settled, a > b))
    }
}
