//! The weight of the lines through each cell, for all cells at once.

use super::directions::{ByDirection, Grid};
use super::gaps::LinesByGap;
use crate::game::Bits;
use crate::search::open_lines::FAR;

const DIGITS: usize = 10;
const WAY_DIGITS: usize = 8;

/// A number for each cell, as the set of cells that have each binary digit.
pub(super) struct Weights<const N: usize>([Bits<N>; DIGITS]);

impl<const N: usize> Weights<N> {
    /// Each line adds the weight for its lack, which is below 64, to each of its cells. A sum that
    /// overflows spoils only the order of moves.
    #[inline(always)]
    pub(super) fn new(grid: &Grid<N>, by_gap: &LinesByGap<N>, weights: [u8; FAR]) -> Self {
        let mut term = [ByDirection::default(); WAY_DIGITS];
        for (lines, weight) in by_gap.0.into_iter().zip(weights) {
            for (digit, term) in term.iter_mut().enumerate() {
                if weight >> digit & 1 == 1 {
                    *term |= lines;
                }
            }
        }
        let mut sum = term;
        for _ in 1..grid.k {
            let mut carry = ByDirection::default();
            for digit in 0..WAY_DIGITS {
                term[digit] = grid.forward(term[digit]);
                let half = sum[digit] ^ term[digit];
                (sum[digit], carry) = (half ^ carry, half & carry | sum[digit] & term[digit]);
            }
        }
        let mut total = [Bits::EMPTY; DIGITS];
        let mut carries = [Bits::EMPTY; 3];
        for digit in 0..DIGITS {
            let [a, b, c, d] = if digit < WAY_DIGITS {
                sum[digit].0
            } else {
                Default::default()
            };
            let mut add = |adder: usize, x: Bits<N>, y: Bits<N>| {
                let carry = carries[adder];
                carries[adder] = (x ^ y) & carry | x & y;
                x ^ y ^ carry
            };
            let (low, high) = (add(0, a, b), add(1, c, d));
            total[digit] = add(2, low, high);
        }
        Self(total)
    }

    #[inline(always)]
    pub(super) fn heaviest(&self, mut cells: Bits<N>) -> Option<usize> {
        for digit in (0..DIGITS).rev() {
            let heavier = cells & self.0[digit];
            cells = std::hint::select_unpredictable(heavier.is_empty(), cells, heavier);
        }
        cells.first()
    }

    #[inline(always)]
    pub(super) fn get(&self, cell: usize) -> i32 {
        (0..DIGITS)
            .map(|digit| i32::from(self.0[digit].contains(cell)) << digit)
            .sum()
    }
}
