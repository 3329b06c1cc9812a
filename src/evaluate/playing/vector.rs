//! The playing network's vectors, and their products with matrices.

use crate::evaluate::lanes::vector;

pub(crate) const WIDTH: usize = 48;
/// The trainer multiplies vectors so many at a time, so the lengths of their lists are multiples of this.
pub(crate) const BLOCK: usize = 4;

vector!(Vector, WIDTH);

/// For each lane of an input, what 1 there adds to the output.
pub(crate) type Matrix = [Vector; WIDTH];

impl Vector {
    #[inline(always)]
    pub(crate) fn plus_scaled(self, factor: f32, other: &Self) -> Self {
        self.zip(other, |a, b| a + factor * b)
    }

    /// Adds `input` times `matrix`.
    #[inline(always)]
    pub(crate) fn plus_product(mut self, input: &Self, matrix: &Matrix) -> Self {
        for (&factor, row) in input.0.iter().zip(matrix) {
            self = self.plus_scaled(factor, row);
        }
        self
    }
}
