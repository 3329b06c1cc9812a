//! Back-propagation through the network, and Adam (Kingma and Ba, 2015) with weight decay.
//!
//! Each step of [`Network::evaluate`] has its reverse here. A *slope* is the derivative of the loss
//! with respect to some value on the way.

use bytemuck::Zeroable;
use fastrand::Rng;

use super::Example;
use crate::evaluate::features::Input;
use crate::evaluate::lanes::{Lanes, Matrix, WIDTH};
use crate::evaluate::network::{Activations, LAYERS, Network, SUM_SCALE, pass_messages};
use crate::runtime::CpuPath;

/// How much the cost counts beside the policy.
const COST_WEIGHT: f32 = 0.4;
/// The loss on the cost is Huber's: past this error it grows no faster.
const LARGEST_ERROR: f32 = 1.5;
/// How much of Adam's running means is kept at each step.
const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.99;
const WEIGHT_DECAY: f32 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Losses {
    pub(super) cost: f32,
    /// The cross-entropy.
    pub(super) policy: f32,
}

/// Adam's running means of one weight's gradient and of its square.
#[derive(Clone, Copy, Default)]
struct Moments {
    mean: f32,
    square: f32,
}

pub(super) fn weights_of(network: &mut Network) -> &mut [f32] {
    bytemuck::cast_slice_mut(std::slice::from_mut(network))
}

pub(super) fn random_network(rng: &mut Rng) -> Network {
    let mut network = Network::zeroed();
    weights_of(&mut network).fill_with(|| 0.2 * (rng.f32() - 0.5));
    // The cost head starts with every unit active, and with a guess well above zero.
    network.hidden_bias = [Lanes([1.0; WIDTH]); _];
    network.cost = network.cost.plus(&Lanes([0.1; WIDTH]));
    network
}

pub(super) struct Learner {
    pub(super) network: Network,
    /// The network with its matrices transposed.
    transposed: Network,
    /// The sum over the examples since the last step.
    pub(super) gradient: Network,
    moments: Vec<Moments>,
    pub(super) steps: i32,
    activations: Activations,
    /// For each row, the slopes at the output of the layer in hand, at its update, and at its message.
    cell_slopes: Vec<Lanes>,
    update_slopes: Vec<Lanes>,
    message_slopes: Vec<Lanes>,
}

impl Learner {
    pub(super) fn new(network: Network) -> Box<Self> {
        let mut learner = Box::new(Self {
            network,
            transposed: network,
            gradient: Network::zeroed(),
            moments: vec![Moments::default(); size_of::<Network>() / size_of::<f32>()],
            steps: 0,
            activations: Activations::default(),
            cell_slopes: Vec::new(),
            update_slopes: Vec::new(),
            message_slopes: Vec::new(),
        });
        learner.transpose();
        learner
    }

    fn transpose(&mut self) {
        for (copy, layer) in self.transposed.layers.iter_mut().zip(&self.network.layers) {
            copy.update = layer.update.each_ref().map(transposed);
        }
        self.transposed.hidden = self.network.hidden.each_ref().map(transposed);
    }

    pub(super) fn clear_gradient(&mut self) {
        self.gradient = Network::zeroed();
    }

    /// Moves the weights against the gradient that has been gathered, and clears it.
    pub(super) fn descend(&mut self, rate: f32) {
        self.steps += 1;
        let bias = |decay: f32| 1.0 - decay.powi(self.steps);
        let rate = rate * bias(SQUARE_DECAY).sqrt() / bias(MEAN_DECAY);
        let weights = weights_of(&mut self.network).iter_mut();
        let slopes = weights_of(&mut self.gradient).iter();
        for ((weight, slope), Moments { mean, square }) in
            weights.zip(slopes).zip(&mut self.moments)
        {
            // The small terms keep the moments from becoming subnormal, which is slow.
            *mean += (1.0 - MEAN_DECAY) * (slope - *mean) + 1e-20;
            *square += (1.0 - SQUARE_DECAY) * (slope * slope - *square) + 1e-12;
            *weight -= rate * (*mean / square.sqrt() + WEIGHT_DECAY * *weight);
        }
        self.clear_gradient();
        self.transpose();
    }

    pub(super) fn add_gradient(&mut self, example: &Example) -> Losses {
        let input = &example.input;
        self.network.evaluate(input, &mut self.activations);
        let error = self.activations.log_cost - example.log_cost;
        let clamped = error.clamp(-LARGEST_ERROR, LARGEST_ERROR);
        let losses = Losses {
            cost: COST_WEIGHT * clamped * (error - clamped / 2.0),
            policy: scores_to_slopes(&mut self.activations.scores, example),
        };
        let rows = input.cells.len() + 1;
        self.cell_slopes.resize(rows, Lanes::ZERO);
        self.update_slopes.resize(rows, Lanes::ZERO);
        self.message_slopes.resize(rows, Lanes::ZERO);
        CpuPath::best().run(
            #[inline(always)]
            || {
                self.back_through_heads(input, COST_WEIGHT * clamped);
                for depth in (0..LAYERS).rev() {
                    self.back_through_layer(input, depth);
                }
                self.back_through_embedding(input);
            },
        );
        losses
    }

    /// The scores have already been turned into their slopes.
    #[inline(always)]
    fn back_through_heads(&mut self, input: &Input, cost_slope: f32) {
        let activations = &self.activations;
        let gradient = &mut self.gradient;
        let threat = input.threat as usize;
        gradient.cost = gradient.cost.plus(&activations.hidden.scaled(cost_slope));
        let hidden_slope = through_relu(self.network.cost.scaled(cost_slope), &activations.hidden);
        gradient.hidden_bias[threat] = gradient.hidden_bias[threat].plus(&hidden_slope);
        for (matrix, pool) in gradient.hidden.iter_mut().zip(activations.pools) {
            add_outer_products(matrix, &[pool], &[hidden_slope]);
        }
        let [from_sum, from_maximum] = &self.transposed.hidden;
        let sum_slope = through(&hidden_slope, from_sum).scaled(SUM_SCALE);
        let mut maximum_slope = through(&hidden_slope, from_maximum);

        gradient.unseen.0[threat] += activations.scores[0];
        for (row, slope) in self.cell_slopes.iter_mut().enumerate().skip(1) {
            let cell = activations.cells[LAYERS][row];
            let score_slope = activations.scores[row];
            gradient.policy = gradient.policy.plus(&cell.scaled(score_slope));
            // In each lane, the maximum's slope goes to the first row that reaches it.
            let is_maximum = cell.zip(&activations.pools[1], |own, most| f32::from(own == most));
            let taken = is_maximum.times(&maximum_slope);
            maximum_slope = maximum_slope.minus(&taken);
            let from_policy = self.network.policy.scaled(score_slope);
            *slope = from_policy.plus(&sum_slope).plus(&taken);
        }
    }

    #[inline(always)]
    fn back_through_layer(&mut self, input: &Input, depth: usize) {
        let gradient = &mut self.gradient.layers[depth];
        let before = &self.activations.cells[depth];
        let after = &self.activations.cells[depth + 1];
        let [from_cell, from_message] = &self.transposed.layers[depth].update;
        for row in 1..self.cell_slopes.len() {
            let slope = through_relu(self.cell_slopes[row], &after[row].minus(&before[row]));
            gradient.bias = gradient.bias.plus(&slope);
            self.update_slopes[row] = slope;
            self.cell_slopes[row] = self.cell_slopes[row].plus(&through(&slope, from_cell));
            self.message_slopes[row] = through(&slope, from_message);
        }
        let inputs = [before, &self.activations.messages[depth]];
        for (matrix, inputs) in gradient.update.iter_mut().zip(inputs) {
            add_outer_products(matrix, &inputs[1..], &self.update_slopes[1..]);
        }
        // A gate's gradient has a term for each cell of the line with each other cell.
        for line in &input.lines {
            let mut cells = Lanes::ZERO;
            let mut slopes = Lanes::ZERO;
            let mut with_itself = Lanes::ZERO;
            for row in line.rows {
                let row = usize::from(row);
                cells = cells.plus(&before[row]);
                slopes = slopes.plus(&self.message_slopes[row]);
                with_itself = with_itself.plus(&before[row].times(&self.message_slopes[row]));
            }
            let gate = &mut gradient.gates[usize::from(line.line_type)];
            *gate = gate.plus(&cells.times(&slopes)).minus(&with_itself);
        }
        // Passing messages is symmetric, so it carries the slopes back too.
        let gates = &self.network.layers[depth].gates;
        pass_messages(input, gates, &self.message_slopes, &mut self.cell_slopes);
    }

    #[inline(always)]
    fn back_through_embedding(&mut self, input: &Input) {
        let contexts = &mut self.gradient.contexts[input.threat as usize];
        for (row, cell) in (1..).zip(&input.cells) {
            let slope = through_relu(self.cell_slopes[row], &self.activations.cells[0][row]);
            let context = &mut contexts[usize::from(cell.is_move)];
            *context = context.plus(&slope);
            for shape in cell.shapes {
                let shape = &mut self.gradient.shapes[usize::from(shape)];
                *shape = shape.plus(&slope);
            }
        }
    }
}

/// Takes the softmax over the moves, replaces each score by its slope, and returns the cross-entropy.
fn scores_to_slopes(scores: &mut [f32], example: &Example) -> f32 {
    let moves_in_row = |row: usize| match row {
        0 => example.unseen_moves,
        _ => f32::from(example.input.cells[row - 1].is_move),
    };
    let rows = (0..scores.len()).filter(|&row| moves_in_row(row) > 0.0);
    let best = rows.map(|row| scores[row]).fold(f32::MIN, f32::max);
    for (row, score) in scores.iter_mut().enumerate() {
        *score = moves_in_row(row) * (*score - best).clamp(-30.0, 0.0).exp();
    }
    let total: f32 = scores.iter().sum();
    for score in scores.iter_mut() {
        *score /= total;
    }
    let targets = example.policy.iter();
    let loss = targets.map(|&(row, share)| -share * scores[row].ln()).sum();
    for &(row, share) in &example.policy {
        scores[row] -= share;
    }
    loss
}

fn transposed(matrix: &Matrix) -> Matrix {
    std::array::from_fn(|row| Lanes(std::array::from_fn(|lane| matrix[lane].0[row])))
}

#[inline(always)]
fn through_relu(slope: Lanes, output: &Lanes) -> Lanes {
    slope.zip(output, |slope, own| if own > 0.0 { slope } else { 0.0 })
}

/// `slope` times a matrix.
#[inline(always)]
fn through(slope: &Lanes, matrix: &Matrix) -> Lanes {
    let mut sum = Lanes::ZERO;
    for lane in (0..WIDTH).step_by(2) {
        let mix = |even: f32, odd: f32| slope.0[lane] * even + slope.0[lane + 1] * odd;
        sum = sum.plus(&matrix[lane].zip(&matrix[lane + 1], mix));
    }
    sum
}

/// Adds the gradient of a matrix that took each of `inputs` to an output with that slope.
#[inline(always)]
fn add_outer_products(gradient: &mut Matrix, inputs: &[Lanes], slopes: &[Lanes]) {
    for (lane, row) in gradient.iter_mut().enumerate() {
        let mut sum = *row;
        for (input, slope) in inputs.iter().zip(slopes) {
            sum = sum.plus(&slope.scaled(input.0[lane]));
        }
        *row = sum;
    }
}
