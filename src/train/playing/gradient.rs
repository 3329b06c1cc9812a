//! The gradient of the playing network's loss on one sample, by back-propagation.
//!
//! The loss is the cross-entropy of the policy, plus [`VALUE_WEIGHT`] times that of the value. A name
//! that starts with `d_` is the derivative of the loss by that thing.

use super::Sample;
use crate::evaluate::playing::network::{LAYERS, Layer, SUM_SCALE};
use crate::evaluate::playing::vector::{BLOCK, Matrix, Vector, WIDTH};
use crate::evaluate::playing::{Activations, Input, Network};
use crate::runtime::{Cpu, CpuPath, Kernel};

pub(super) const VALUE_WEIGHT: f32 = 2.0;

/// By how much the network's outputs are further from a sample than the best possible ones.
#[derive(Clone, Copy, Default)]
pub(super) struct Loss {
    pub(super) policy: f32,
    pub(super) value: f32,
}

/// Sums the gradient over samples.
pub(super) struct Gradient {
    pub(super) sum: Box<Network>,
    pub(super) loss: Loss,
    activations: Activations,
    d_after: Vec<Vector>,
    d_before: Vec<Vector>,
    d_messages: Vec<Vector>,
}

/// A copy of `network` with each matrix transposed, for going backwards.
pub(super) fn transposed(network: &Network) -> Box<Network> {
    let mut copy: Box<Network> = bytemuck::zeroed_box();
    let transpose = |matrix: &Matrix| -> Matrix {
        std::array::from_fn(|row| Vector(std::array::from_fn(|col| matrix[col].0[row])))
    };
    for (copy, layer) in copy.layers.iter_mut().zip(&network.layers) {
        copy.from_cell = transpose(&layer.from_cell);
        copy.from_messages = transpose(&layer.from_messages);
        copy.from_maximum = transpose(&layer.from_maximum);
    }
    copy.from_sum = transpose(&network.from_sum);
    copy.from_maximum = transpose(&network.from_maximum);
    copy
}

impl Gradient {
    pub(super) fn new() -> Self {
        Self {
            sum: bytemuck::zeroed_box(),
            loss: Loss::default(),
            activations: Activations::default(),
            d_after: Vec::new(),
            d_before: Vec::new(),
            d_messages: Vec::new(),
        }
    }

    /// `backwards` is the network [`transposed`].
    pub(super) fn add(&mut self, network: &Network, backwards: &Network, sample: &Sample) {
        network.evaluate(&sample.input, &mut self.activations);
        let loss = loss(&self.activations, sample);
        self.loss.policy += loss.policy;
        self.loss.value += loss.value;
        CpuPath::best().dispatch(Backward {
            gradient: self,
            network,
            backwards,
            sample,
        });
    }
}

pub(super) fn loss(outputs: &Activations, sample: &Sample) -> Loss {
    let divergence = |target: f32, output: f32| target * (target.max(1e-9) / output.max(1e-9)).ln();
    let policy = sample.policy.iter().zip(&outputs.policy);
    Loss {
        policy: policy
            .map(|(&target, &output)| divergence(target, output))
            .sum(),
        value: divergence(sample.value, outputs.value)
            + divergence(1.0 - sample.value, 1.0 - outputs.value),
    }
}

struct Backward<'a> {
    gradient: &'a mut Gradient,
    network: &'a Network,
    backwards: &'a Network,
    sample: &'a Sample,
}

impl Kernel for Backward<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(mut self, cpu: C) {
        self.heads();
        for depth in (0..LAYERS).rev() {
            self.layer(cpu, depth);
        }
        self.embedding();
    }
}

impl Backward<'_> {
    /// Leaves in `d_after` the derivative by the last layer's rows.
    #[inline(always)]
    fn heads(&mut self) {
        let Self {
            network,
            backwards,
            sample,
            ..
        } = *self;
        let Gradient {
            sum,
            activations,
            d_after,
            ..
        } = &mut *self.gradient;
        let cells = &activations.cells[LAYERS];
        let d_logit = VALUE_WEIGHT * (activations.value - sample.value);
        sum.value = sum.value.plus_scaled(d_logit, &activations.hidden);
        let d_hidden = where_positive(
            Vector::ZERO.plus_scaled(d_logit, &network.value),
            &activations.hidden,
        );
        sum.hidden_bias = sum.hidden_bias.plus(&d_hidden);
        add_outer_products(&[activations.sum], &[d_hidden], &mut sum.from_sum);
        add_outer_products(
            &[activations.maxima[LAYERS]],
            &[d_hidden],
            &mut sum.from_maximum,
        );

        let d_sum = Vector::ZERO.plus_product(&d_hidden, &backwards.from_sum);
        d_after.clear();
        d_after.resize(cells.len(), Vector::ZERO.plus_scaled(SUM_SCALE, &d_sum));
        let d_maximum = Vector::ZERO.plus_product(&d_hidden, &backwards.from_maximum);
        share_among_greatest(d_maximum, &activations.maxima[LAYERS], cells, d_after);
        for (at, candidate) in sample.input.moves.iter().enumerate() {
            let row = usize::from(candidate.row);
            let d_score = activations.policy[at] - sample.policy[at];
            sum.policy = sum.policy.plus_scaled(d_score, &cells[row]);
            d_after[row] = d_after[row].plus_scaled(d_score, &network.policy);
        }
    }

    /// From the derivative by a layer's output, in `d_after`, to that by its input, in the same place.
    #[inline(always)]
    fn layer<C: Cpu>(&mut self, cpu: C, depth: usize) {
        let Gradient {
            sum,
            activations,
            d_after,
            d_before,
            d_messages,
            ..
        } = &mut *self.gradient;
        let sum = &mut sum.layers[depth];
        let backwards = &self.backwards.layers[depth];
        let before = &activations.cells[depth];
        let mut d_shared = Vector::ZERO;
        for (d_row, row) in d_after.iter_mut().zip(&activations.cells[depth + 1]) {
            *d_row = where_positive(*d_row, row);
            d_shared = d_shared.plus(d_row);
        }
        sum.bias = sum.bias.plus(&d_shared);
        add_outer_products(
            &[activations.maxima[depth]],
            &[d_shared],
            &mut sum.from_maximum,
        );
        add_outer_products(before, d_after, &mut sum.from_cell);
        add_outer_products(
            &activations.messages[depth],
            d_after,
            &mut sum.from_messages,
        );

        d_before.clone_from(d_after);
        add_products(cpu, d_after, &backwards.from_cell, d_before);
        d_messages.clear();
        d_messages.resize(before.len(), Vector::ZERO);
        add_products(cpu, d_after, &backwards.from_messages, d_messages);
        let d_maximum = Vector::ZERO.plus_product(&d_shared, &backwards.from_maximum);
        share_among_greatest(d_maximum, &activations.maxima[depth], before, d_before);
        let flow = Flow {
            cells: before,
            d_messages,
            d_cells: d_before,
        };
        flow.along_lines(&self.sample.input, &self.network.layers[depth], sum);
        std::mem::swap(d_after, d_before);
    }

    #[inline(always)]
    fn embedding(&mut self) {
        let input = &self.sample.input;
        let Gradient {
            sum,
            activations,
            d_after,
            ..
        } = &mut *self.gradient;
        let mut d_context = Vector::ZERO;
        for (features, row) in input.cells.iter().zip(1..) {
            let d_row = where_positive(d_after[row], &activations.cells[0][row]);
            d_context = d_context.plus(&d_row);
            for &feature in features {
                let sum = &mut sum.features[usize::from(feature)];
                *sum = sum.plus(&d_row);
            }
        }
        for feature in input.context {
            let sum = &mut sum.features[usize::from(feature)];
            *sum = sum.plus(&d_context);
        }
    }
}

/// One layer's messages, backwards.
struct Flow<'a> {
    cells: &'a [Vector],
    d_messages: &'a [Vector],
    d_cells: &'a mut [Vector],
}

impl Flow<'_> {
    #[inline(always)]
    fn along_lines(self, input: &Input, layer: &Layer, sum: &mut Layer) {
        for line in &input.lines {
            let line_type = usize::from(line.line_type);
            let gate = &layer.gates[line_type];
            let rows = line.rows.map(usize::from);
            let [a, b, c, d] = rows.map(|row| &self.cells[row]);
            let total = a.plus(b).plus(&c.plus(d));
            let mut d_total = Vector::ZERO;
            for row in rows {
                let others = total.minus(&self.cells[row]);
                let message = others.times(gate).minus(&layer.thresholds[line_type]);
                let d_message = where_positive(self.d_messages[row], &message);
                sum.gates[line_type] = d_message.times(&others).plus(&sum.gates[line_type]);
                sum.thresholds[line_type] = sum.thresholds[line_type].minus(&d_message);
                let d_others = d_message.times(gate);
                d_total = d_total.plus(&d_others);
                self.d_cells[row] = self.d_cells[row].minus(&d_others);
            }
            for row in rows {
                self.d_cells[row] = self.d_cells[row].plus(&d_total);
            }
        }
    }
}

/// The derivative by what went into a ReLU, given that by what came `out`.
#[inline(always)]
fn where_positive(derivative: Vector, out: &Vector) -> Vector {
    derivative.zip(
        out,
        |derivative, out| if out > 0.0 { derivative } else { 0.0 },
    )
}

/// Shares the derivative by a `maximum` among the rows that reach it.
#[inline(always)]
fn share_among_greatest(
    d_maximum: Vector,
    maximum: &Vector,
    rows: &[Vector],
    d_rows: &mut [Vector],
) {
    let reaches = |row: &Vector| row.zip(maximum, |a, b| if a == b { 1.0 } else { 0.0 });
    let mut count = Vector::ZERO;
    for row in rows {
        count = count.plus(&reaches(row));
    }
    let share = d_maximum.zip(&count, |derivative, count| derivative / count);
    for (row, d_row) in rows.iter().zip(d_rows) {
        *d_row = reaches(row).times(&share).plus(d_row);
    }
}

/// Adds the derivative by a matrix, given its inputs and the derivatives by its outputs.
#[inline(always)]
fn add_outer_products(inputs: &[Vector], d_outputs: &[Vector], d_matrix: &mut Matrix) {
    for first in (0..WIDTH).step_by(BLOCK) {
        let block = &mut d_matrix[first..first + BLOCK];
        let mut sums: [Vector; BLOCK] = std::array::from_fn(|at| block[at]);
        for (input, d_output) in inputs.iter().zip(d_outputs) {
            for (at, sum) in sums.iter_mut().enumerate() {
                *sum = sum.plus_scaled(input.0[first + at], d_output);
            }
        }
        block.copy_from_slice(&sums);
    }
}

/// Adds to each of `outputs` its input times `matrix`.
#[inline(always)]
fn add_products<C: Cpu>(cpu: C, inputs: &[Vector], matrix: &Matrix, outputs: &mut [Vector]) {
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
