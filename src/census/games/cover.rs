//! What a choice of lines for each player means for the lines not yet considered.

use std::ops::Range;

use crate::game::{Bits, Direction, Geometry};

/// The lines not yet considered.
pub(super) struct Ahead<const N: usize> {
    /// For each colour.
    directions: [Vec<Direction<N>>; 2],
    k: usize,
    /// Lines through all these cells are not counted against colour 0.
    excused: Option<Bits<N>>,
}

impl<const N: usize> Ahead<N> {
    pub(super) fn new(geometry: &Geometry<N>, excused: Option<Bits<N>>) -> Self {
        let mut ahead = Self {
            directions: [(); 2].map(|()| geometry.directions().to_vec()),
            k: geometry.game.k(),
            excused,
        };
        for direction in &mut ahead.directions[0] {
            let is_excused = |&start: &usize| {
                excused.is_some_and(|cells| cells.is_subset(direction.line(start, ahead.k)))
            };
            let starts: Bits<N> = direction.starts.into_iter().filter(is_excused).collect();
            direction.starts &= !starts;
        }
        ahead
    }

    /// Takes out the next line, and says which colours may choose it. They go by their first cell,
    /// so that few cells lie both on a line behind and on a line ahead.
    pub(super) fn take(&mut self) -> Option<(Bits<N>, Range<usize>)> {
        let directions = self.directions[1].iter().enumerate();
        let firsts = directions.filter_map(|(at, direction)| Some((direction.starts.first()?, at)));
        let (start, at) = firsts.min()?;
        let first_colour = usize::from(!self.directions[0][at].starts.contains(start));
        for directions in &mut self.directions {
            directions[at].starts = directions[at].starts.without(start);
        }
        Some((self.directions[1][at].line(start, self.k), first_colour..2))
    }

    /// The cells of the lines that lie wholly in `set`.
    #[inline]
    fn cells_of_lines_in(&self, colour: usize, set: Bits<N>) -> Bits<N> {
        let mut cells = Bits::EMPTY;
        for direction in &self.directions[colour] {
            cells |= direction.cover(direction.line_starts(set), self.k);
        }
        cells
    }

    #[inline]
    fn has_line(&self, colour: usize, set: Bits<N>) -> bool {
        (self.directions[colour].iter()).any(|direction| !direction.line_starts(set).is_empty())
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

    /// Forgets what no line ahead depends on, and puts the colours in a standard order if they have
    /// the same lines. Also says whether that swapped them.
    ///
    /// `None` if a line ahead is already full: choosing it would change only the sign, so
    /// everything that follows cancels in pairs.
    #[inline]
    pub(super) fn settle(self, ahead: &Ahead<N>) -> Option<(Self, bool)> {
        let [a, b] = [0, 1].map(|colour| ahead.cells_of_lines_in(colour, self.open[colour]));
        if ahead.has_line(0, a & self.filled) || ahead.has_line(1, b & self.filled) {
            return None;
        }
        let swap = ahead.excused.is_none() && a > b;
        let settled = Self {
            open: if swap { [b, a] } else { [a, b] },
            filled: self.filled & (a | b),
        };
        Some((settled, swap))
    }
}
