//! The playing network's vectors, and their products with matrices.

use crate::evaluate::lanes::vector;
use crate::runtime::{Cpu, CpuPath};

pub(crate) const WIDTH: usize = 48;
/// Lists of vectors are multiplied so many at a time, so their lengths are multiples of this.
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

/// Adds to each of `outputs` its input times `matrix`. Nearly all the network's time goes here.
#[inline(always)]
pub(crate) fn add_products<C: Cpu>(
    cpu: C,
    inputs: &[Vector],
    matrix: &Matrix,
    outputs: &mut [Vector],
) {
    cpu.run(
        #[inline(always)]
        || {
            // As many sums as fit in the registers share each load from the matrix.
            match C::PATH {
                CpuPath::Avx512 => add_products_by::<BLOCK>(inputs, matrix, outputs),
                CpuPath::Avx2 | CpuPath::Neon => add_products_by::<2>(inputs, matrix, outputs),
                CpuPath::Portable => add_products_by::<1>(inputs, matrix, outputs),
            }
        },
    );
}

#[inline(always)]
fn add_products_by<const ROWS: usize>(inputs: &[Vector], matrix: &Matrix, outputs: &mut [Vector]) {
    let blocks = inputs.as_chunks::<ROWS>().0.iter();
    for (inputs, outputs) in blocks.zip(outputs.as_chunks_mut::<ROWS>().0) {
        let mut sums = *outputs;
        for (lane, weights) in matrix.iter().enumerate() {
            for row in 0..ROWS {
                sums[row] = sums[row].plus_scaled(inputs[row].0[lane], weights);
            }
        }
        *outputs = sums;
    }
}
