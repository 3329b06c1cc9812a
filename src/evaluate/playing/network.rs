//! The playing network: a graph network over the cells and lines of an [`Input`].
//!
//! 1. Each cell starts as the sum of a vector for each of its features.
//! 2. In each layer it gets a message along each of its lines, from that line's other gaps. It is
//!    updated from those, from itself, and from the maximum over all cells. So the network learns
//!    which threats lead to which, and who has the initiative.
//! 3. The policy head scores each move. The value head reads the sum and the maximum of all cells.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

use super::input::{FEATURES, Input, LINE_TYPES};
use super::sparse::Sparse;
use super::vector::{BLOCK, Matrix, Vector};
use crate::evaluate::Weights;
use crate::game::Game;
use crate::runtime::{Cpu, CpuPath, Kernel};

pub(crate) const LAYERS: usize = 4;
/// What the sum over the cells is multiplied by, to be about as large as their maximum.
pub(crate) const SUM_SCALE: f32 = 1.0 / 32.0;
/// A file holds each weight times this, as a little-endian `i16`, in the order of [`Network`].
pub(crate) const FILE_SCALE: f32 = 2048.0;

/// The games that one network plays. Their strategies have little in common.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// A line wins, and a stone may go anywhere.
    Open,
    /// A line wins, and stones drop.
    Gravity,
}

impl Family {
    /// `None` under misère, which has no network.
    pub(crate) fn of(game: Game) -> Option<Self> {
        if game.misere() {
            None
        } else if game.gravity() {
            Some(Self::Gravity)
        } else {
            Some(Self::Open)
        }
    }

    /// Its network, which is unpacked on first use. `None` if its [`Weights`] are missing.
    pub(crate) fn network(self) -> Option<&'static Network> {
        static LOADED: [OnceLock<Box<Network>>; 2] = [const { OnceLock::new() }; 2];
        let file = match self {
            Self::Open => Weights::OpenAdvice.bytes()?,
            Self::Gravity => Weights::GravityAdvice.bytes()?,
        };
        let unpack = || Network::from_bytes(file).expect("the file is whole");
        Some(LOADED[self as usize].get_or_init(unpack))
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Network {
    pub(crate) features: [Vector; FEATURES],
    pub(crate) layers: [Layer; LAYERS],
    pub(crate) policy: Vector,
    /// The value head's hidden layer.
    pub(crate) from_sum: Matrix,
    pub(crate) from_maximum: Matrix,
    pub(crate) hidden_bias: Vector,
    pub(crate) value: Vector,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Layer {
    /// A message is the sum of a line's other gaps, times its type's gate, less its threshold, or 0.
    pub(crate) gates: [Vector; LINE_TYPES],
    pub(crate) thresholds: [Vector; LINE_TYPES],
    pub(crate) from_cell: Matrix,
    pub(crate) from_messages: Matrix,
    pub(crate) from_maximum: Matrix,
    pub(crate) bias: Vector,
}

/// The network's outputs, and what it works out on the way. Rows that are no cell's stay zero.
#[derive(Default)]
pub(crate) struct Activations {
    /// Each row before each layer, and after the last.
    pub(crate) cells: [Vec<Vector>; LAYERS + 1],
    pub(crate) maxima: [Vector; LAYERS + 1],
    pub(crate) messages: [Vec<Vector>; LAYERS],
    pub(crate) sum: Vector,
    pub(crate) hidden: Vector,
    /// For each of the input's moves, how likely it is to be the best. They add up to 1.
    pub(crate) policy: Vec<f32>,
    /// The mover's expected score, from 0 to 1.
    pub(crate) value: f32,
}

impl Network {
    /// `None` if there are too many weights or too few.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Box<Self>> {
        let mut network: Box<Self> = bytemuck::zeroed_box();
        let weights = network.weights_mut();
        if bytes.len() != 2 * weights.len() {
            return None;
        }
        for (weight, &pair) in weights.iter_mut().zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(pair)) / FILE_SCALE;
        }
        Some(network)
    }

    pub(crate) fn weights_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(std::slice::from_mut(self))
    }

    pub(crate) fn evaluate(&self, input: &Input, activations: &mut Activations) {
        self.evaluate_on(CpuPath::best(), input, activations);
    }

    pub(crate) fn evaluate_on(&self, path: CpuPath, input: &Input, activations: &mut Activations) {
        path.dispatch(Forward {
            network: self,
            input,
            activations,
        });
    }
}

struct Forward<'a> {
    network: &'a Network,
    input: &'a Input,
    activations: &'a mut Activations,
}

impl Kernel for Forward<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(mut self, cpu: C) {
        self.embed();
        for depth in 0..LAYERS {
            self.run_layer(cpu, depth);
        }
        self.run_heads();
    }
}

impl Forward<'_> {
    #[inline(always)]
    fn embed(&mut self) {
        let Self {
            network,
            input,
            activations,
        } = self;
        let rows = (input.cells.len() + 1).next_multiple_of(BLOCK);
        for vectors in activations
            .cells
            .iter_mut()
            .chain(&mut activations.messages)
        {
            vectors.resize(rows, Vector::ZERO);
        }
        let mut context = Vector::ZERO;
        for feature in input.context {
            context = context.plus(&network.features[usize::from(feature)]);
        }
        for (features, row) in input.cells.iter().zip(&mut activations.cells[0][1..]) {
            let mut sum = context;
            for &feature in features {
                sum = sum.plus(&network.features[usize::from(feature)]);
            }
            *row = sum;
        }
        activations.maxima[0] = activate(&mut activations.cells[0], input.cells.len());
    }

    #[inline(always)]
    fn run_layer<C: Cpu>(&mut self, cpu: C, depth: usize) {
        let Self {
            network,
            input,
            activations,
        } = self;
        let layer = &network.layers[depth];
        let (earlier, later) = activations.cells.split_at_mut(depth + 1);
        let before = &earlier[depth];
        let after = &mut later[0];
        let messages = &mut activations.messages[depth];
        messages.fill(Vector::ZERO);
        for line in &input.lines {
            let gate = &layer.gates[usize::from(line.line_type)];
            let threshold = &layer.thresholds[usize::from(line.line_type)];
            let [a, b, c, d] = line.rows.map(|row| &before[usize::from(row)]);
            let sum = a.plus(b).plus(&c.plus(d));
            for (row, own) in line.rows.into_iter().zip([a, b, c, d]) {
                let message = sum.minus(own).times(gate).minus(threshold).relu();
                messages[usize::from(row)] = message.plus(&messages[usize::from(row)]);
            }
        }
        let shared = layer
            .bias
            .plus_product(&activations.maxima[depth], &layer.from_maximum);
        for row in 1..=input.cells.len() {
            let cell = Sparse::of(cpu, &before[row]);
            let message = Sparse::of(cpu, &messages[row]);
            let sum = cell.add_product(&layer.from_cell, shared.plus(&before[row]));
            after[row] = message.add_product(&layer.from_messages, sum);
        }
        activations.maxima[depth + 1] = activate(after, input.cells.len());
    }

    #[inline(always)]
    fn run_heads(&mut self) {
        let Self {
            network,
            input,
            activations,
        } = self;
        let cells = &activations.cells[LAYERS];
        let mut sum = Vector::ZERO;
        for cell in cells {
            sum = sum.plus_scaled(SUM_SCALE, cell);
        }
        activations.sum = sum;
        activations.hidden = (network.hidden_bias)
            .plus_product(&sum, &network.from_sum)
            .plus_product(&activations.maxima[LAYERS], &network.from_maximum)
            .relu();
        activations.value = 1.0 / (1.0 + (-activations.hidden.dot(&network.value)).exp());

        let policy = &mut activations.policy;
        policy.clear();
        let mut best = f32::MIN;
        for candidate in &input.moves {
            let score = cells[usize::from(candidate.row)].dot(&network.policy);
            best = best.max(score);
            policy.push(score);
        }
        let mut total = 0.0;
        for score in policy.iter_mut() {
            *score = (*score - best).exp();
            total += *score;
        }
        policy.iter_mut().for_each(|weight| *weight /= total);
    }
}

/// Cuts off what is negative in the rows of so many `cells`, zeroes the rest, and returns the maximum.
#[inline(always)]
fn activate(rows: &mut [Vector], cells: usize) -> Vector {
    let mut maximum = Vector::ZERO;
    for row in &mut rows[1..=cells] {
        *row = row.relu();
        maximum = maximum.max(row);
    }
    rows[0] = Vector::ZERO;
    rows[cells + 1..].fill(Vector::ZERO);
    maximum
}
