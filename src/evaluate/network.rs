//! A small neural network that guesses how much work a win will take, and which moves matter.
//!
//! It is a graph network over the [`Input`]'s cells, and knows no coordinates, board size or k:
//!
//! 1. Each cell starts as the sum of a vector for each of its shapes.
//! 2. In each of five layers, it gets a message from the other gaps of its lines, and is updated
//!    from that and from itself. So the network learns which threats lead to which.
//! 3. The policy head scores each cell. The cost head reads the sum and the maximum of all cells.

use bytemuck::{Pod, Zeroable};

use super::Weights;
use super::features::{Input, LINE_TYPES, SHAPES, THREATS};
use super::lanes::{Lanes, Matrix};

pub(crate) const LAYERS: usize = 5;
/// What the sum over the cells is multiplied by, to be about as large as their maximum.
pub(crate) const SUM_SCALE: f32 = 1.0 / 32.0;
/// A file holds each weight times this, as a little-endian `i16`, in the order of [`Networks`].
pub(crate) const FILE_SCALE: f32 = 2048.0;

/// A network for the turns of each [`Side`](super::Side).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Networks(pub(crate) [Network; 2]);

impl Networks {
    /// The networks in `weights/threats.bin`. Without that file, they find every move as good as the next.
    pub(crate) fn fitted() -> Box<Self> {
        match Weights::Threats.bytes() {
            Some(file) => Self::from_bytes(file).expect("the file is whole"),
            None => bytemuck::zeroed_box(),
        }
    }

    /// `None` if there are too many weights or too few.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Box<Self>> {
        let mut networks: Box<Self> = bytemuck::zeroed_box();
        let weights: &mut [f32] = bytemuck::cast_slice_mut(&mut networks.0);
        if bytes.len() != 2 * weights.len() {
            return None;
        }
        for (weight, &pair) in weights.iter_mut().zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(pair)) / FILE_SCALE;
        }
        Some(networks)
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Network {
    pub(crate) shapes: [Lanes; SHAPES],
    /// A cell also starts with one of these, by the threat and by whether it is among the moves.
    pub(crate) contexts: [[Lanes; 2]; THREATS],
    pub(crate) layers: [Layer; LAYERS],
    pub(crate) policy: Lanes,
    /// The score of a cell that is out of view, with a lane for each threat.
    pub(crate) unseen: Lanes,
    /// The cost head's hidden layer, from the sum and from the maximum.
    pub(crate) hidden: [Matrix; 2],
    pub(crate) hidden_bias: [Lanes; THREATS],
    pub(crate) cost: Lanes,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Layer {
    /// What each type of line multiplies the messages along it by.
    pub(crate) gates: [Lanes; LINE_TYPES],
    /// A cell's update, from itself and from its message.
    pub(crate) update: [Matrix; 2],
    pub(crate) bias: Lanes,
}

/// The network's outputs, and what it works out on the way. Row 0 of each layer stays zero.
#[derive(Default)]
pub(crate) struct Activations {
    /// Each row before each layer, and after the last.
    pub(crate) cells: [Vec<Lanes>; LAYERS + 1],
    pub(crate) messages: [Vec<Lanes>; LAYERS],
    /// The scaled sum of the last layer's rows, and their maximum.
    pub(crate) pools: [Lanes; 2],
    pub(crate) hidden: Lanes,
    /// For each row, the logarithm of its weight among the moves.
    pub(crate) scores: Vec<f32>,
    /// The logarithm of the nodes that a proof of the attacker's win will take.
    pub(crate) log_cost: f32,
}

/// A way to work out a cell's update, which is most of the network's work.
pub(super) trait Update {
    /// The bias of the `layer` at `depth`, plus the products of `cell` and `message` with its matrices.
    fn of(&self, depth: usize, layer: &Layer, cell: &Lanes, message: &Lanes) -> Lanes;
}

#[cfg(any(test, feature = "train"))]
struct FloatUpdate;

#[cfg(any(test, feature = "train"))]
impl Update for FloatUpdate {
    #[inline(always)]
    fn of(&self, _: usize, layer: &Layer, cell: &Lanes, message: &Lanes) -> Lanes {
        affine([cell, message], &layer.update, layer.bias)
    }
}

impl Network {
    /// Runs it in floats throughout, as the trainer must. Searches run it [quantised](super::quantised).
    #[cfg(any(test, feature = "train"))]
    pub(crate) fn evaluate(&self, input: &Input, activations: &mut Activations) {
        crate::runtime::CpuPath::best().run(
            #[inline(always)]
            || self.forward(input, &FloatUpdate, activations),
        );
    }

    #[inline(always)]
    pub(super) fn forward(
        &self,
        input: &Input,
        update: &impl Update,
        activations: &mut Activations,
    ) {
        self.embed(input, activations);
        self.run_layers(input, update, activations);
        self.run_heads(input, activations);
    }

    #[inline(always)]
    fn embed(&self, input: &Input, activations: &mut Activations) {
        let rows = input.cells.len() + 1;
        for cells in &mut activations.cells {
            cells.resize(rows, Lanes::ZERO);
        }
        let contexts = &self.contexts[input.threat as usize];
        for (cell, row) in input.cells.iter().zip(&mut activations.cells[0][1..]) {
            let mut sum = contexts[usize::from(cell.is_move)];
            for shape in cell.shapes {
                sum = sum.plus(&self.shapes[usize::from(shape) % SHAPES]);
            }
            *row = sum.relu();
        }
    }

    #[inline(always)]
    fn run_layers(&self, input: &Input, update: &impl Update, activations: &mut Activations) {
        for (depth, layer) in self.layers.iter().enumerate() {
            let (earlier, later) = activations.cells.split_at_mut(depth + 1);
            let before = &earlier[depth];
            let after = &mut later[0];
            let messages = &mut activations.messages[depth];
            messages.clear();
            messages.resize(before.len(), Lanes::ZERO);
            pass_messages(input, &layer.gates, before, messages);
            for row in 1..after.len() {
                let update = update.of(depth, layer, &before[row], &messages[row]);
                after[row] = update.relu().plus(&before[row]);
            }
        }
    }

    #[inline(always)]
    fn run_heads(&self, input: &Input, activations: &mut Activations) {
        let threat = input.threat as usize;
        let mut sum = Lanes::ZERO;
        let mut maximum = Lanes::ZERO;
        activations.scores.clear();
        activations.scores.push(self.unseen.0[threat]);
        for cell in &activations.cells[LAYERS][1..=input.cells.len()] {
            sum = sum.plus(cell);
            maximum = maximum.max(cell);
            activations.scores.push(cell.dot(&self.policy));
        }
        activations.pools = [sum.scaled(SUM_SCALE), maximum];
        let pools = activations.pools.each_ref();
        activations.hidden = affine(pools, &self.hidden, self.hidden_bias[threat]).relu();
        activations.log_cost = activations.hidden.dot(&self.cost);
    }
}

/// Adds to each cell's message the other gaps of each of its lines, times that line's gate.
#[inline(always)]
pub(crate) fn pass_messages(
    input: &Input,
    gates: &[Lanes; LINE_TYPES],
    cells: &[Lanes],
    messages: &mut [Lanes],
) {
    for line in &input.lines {
        let gate = &gates[usize::from(line.line_type) % LINE_TYPES];
        let mut sum = Lanes::ZERO;
        for row in line.rows {
            sum = sum.plus(&cells[usize::from(row)]);
        }
        for row in line.rows {
            let row = usize::from(row);
            messages[row] = sum.minus(&cells[row]).times(gate).plus(&messages[row]);
        }
    }
}

/// `bias` plus each of two vectors times its matrix. The sums of two rows at once would not fit in
/// AVX2's registers.
#[inline(always)]
fn affine(vectors: [&Lanes; 2], matrices: &[Matrix; 2], bias: Lanes) -> Lanes {
    let mut sum = bias;
    for (lane, (left, right)) in matrices[0].iter().zip(&matrices[1]).enumerate() {
        let [a, b] = [vectors[0].0[lane], vectors[1].0[lane]];
        sum = sum.plus(&left.zip(right, |left, right| a * left + b * right));
    }
    sum
}
