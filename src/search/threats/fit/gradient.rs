//! Back-propagation through the network, and Adam (Kingma and Ba, 2015).

use bytemuck::{Zeroable, cast_slice, cast_slice_mut};
use fastrand::Rng;

use super::Lesson;
use crate::runtime::CpuPath;
use crate::search::threats::network::{
    LAYERS, Lanes, Network, POOLING, Thought, WIDTH, pass_along,
};

/// How much the value counts beside the moves, and the error past which it counts no more.
const VALUE_WEIGHT: f32 = 0.4;
const LARGEST_ERROR: f32 = 1.5;

pub(super) fn flat(network: &mut Network) -> &mut [f32] {
    cast_slice_mut(std::slice::from_mut(network))
}

pub(super) fn random(rng: &mut Rng) -> Network {
    let mut network = Network::zeroed();
    flat(&mut network).fill_with(|| 0.3 * (rng.f32() - 0.5));
    network.pooled_bias = [Lanes([1.0; WIDTH]); _];
    network.value = network.value.plus(&Lanes([0.1; WIDTH]));
    network
}

#[inline(always)]
fn scaled(lanes: Lanes, by: f32) -> Lanes {
    lanes.times(&Lanes([by; WIDTH]))
}

fn transposed(matrix: &[Lanes; WIDTH]) -> [Lanes; WIDTH] {
    std::array::from_fn(|row| Lanes(std::array::from_fn(|lane| matrix[lane].0[row])))
}

/// Adds the slope of a matrix that took each of `inputs` to an output with that slope.
#[inline(always)]
fn add_products(matrix: &mut [Lanes; WIDTH], inputs: &[Lanes], slopes: &[Lanes]) {
    for (lane, rows) in matrix.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let [mut a, mut b, mut c, mut d] = *rows;
        for (input, &slope) in inputs.iter().zip(slopes) {
            let by = &input.0[4 * lane..][..4];
            (a, b) = (a.plus(&scaled(slope, by[0])), b.plus(&scaled(slope, by[1])));
            (c, d) = (c.plus(&scaled(slope, by[2])), d.plus(&scaled(slope, by[3])));
        }
        *rows = [a, b, c, d];
    }
}

/// `slope` times each of two matrices.
#[inline(always)]
fn through(slope: &Lanes, matrices: [&[Lanes; WIDTH]; 2]) -> [Lanes; 2] {
    let [mut one, mut other] = [Lanes::default(); 2];
    for lane in 0..WIDTH / 2 {
        let (a, b) = (slope.0[2 * lane], slope.0[2 * lane + 1]);
        one =
            one.plus(&matrices[0][2 * lane].zip(&matrices[0][2 * lane + 1], |x, y| a * x + b * y));
        other = other
            .plus(&matrices[1][2 * lane].zip(&matrices[1][2 * lane + 1], |x, y| a * x + b * y));
    }
    [one, other]
}

pub(super) struct Learner {
    pub(super) network: Network,
    /// The network with its matrices transposed.
    turned: Network,
    pub(super) slope: Network,
    moments: Vec<[f32; 2]>,
    steps: i32,
    thought: Thought,
    /// The slopes at the cells, before a layer's ReLU, and at what was heard.
    rows: [Vec<Lanes>; 3],
}

impl Learner {
    pub(super) fn new(network: Network) -> Box<Self> {
        let mut learner = Box::new(Self {
            network,
            turned: network,
            slope: Network::zeroed(),
            moments: vec![[0.0; 2]; size_of::<Network>() / 4],
            steps: 0,
            thought: Thought::default(),
            rows: Default::default(),
        });
        learner.turn();
        learner
    }

    fn turn(&mut self) {
        for (turned, layer) in self.turned.layers.iter_mut().zip(&self.network.layers) {
            (turned.own, turned.heard) = (transposed(&layer.own), transposed(&layer.heard));
        }
        self.turned.pooled = self.network.pooled.each_ref().map(transposed);
    }

    /// Moves the weights down the slope that has been gathered.
    pub(super) fn step(&mut self, rate: f32) {
        self.steps += 1;
        let rate =
            rate * (1.0 - 0.99_f32.powi(self.steps)).sqrt() / (1.0 - 0.9_f32.powi(self.steps));
        let slopes: &[f32] = cast_slice(std::slice::from_ref(&self.slope));
        for ((weight, slope), [mean, square]) in flat(&mut self.network)
            .iter_mut()
            .zip(slopes)
            .zip(&mut self.moments)
        {
            // The small terms keep the moments from becoming subnormal, which is slow.
            *mean += 0.1 * (slope - *mean) + 1e-20;
            *square += 0.01 * (slope * slope - *square) + 1e-12;
            *weight -= rate * (*mean / square.sqrt() + 0.02 * *weight);
        }
        self.slope = Network::zeroed();
        self.turn();
    }

    /// Gathers one lesson's slope. Gives the loss on its value, and on its moves.
    pub(super) fn learn(&mut self, lesson: &Lesson) -> [f32; 2] {
        self.network.think(&lesson.view, &mut self.thought);
        CpuPath::best().run(
            #[inline(always)]
            || self.backward(lesson),
        )
    }

    /// Turns the scores into their slopes, and gives the cross-entropy.
    fn compare_moves(scores: &mut [f32], lesson: &Lesson) -> f32 {
        let counts = || {
            std::iter::once(lesson.unseen)
                .chain(lesson.view.cells.iter().map(|cell| f32::from(cell.is_move)))
        };
        let best = scores
            .iter()
            .zip(counts())
            .filter(|own| own.1 > 0.0)
            .fold(f32::MIN, |best, own| best.max(*own.0));
        for (score, count) in scores.iter_mut().zip(counts()) {
            *score = if count > 0.0 {
                count * (*score - best).max(-30.0).exp()
            } else {
                0.0
            };
        }
        let total: f32 = scores.iter().sum();
        scores.iter_mut().for_each(|score| *score /= total);
        let loss = lesson
            .shares
            .iter()
            .map(|&(row, share)| -share * scores[usize::from(row)].ln())
            .sum();
        lesson
            .shares
            .iter()
            .for_each(|&(row, share)| scores[usize::from(row)] -= share);
        loss
    }

    #[inline(always)]
    fn backward(&mut self, lesson: &Lesson) -> [f32; 2] {
        let Self {
            network,
            turned,
            slope,
            thought,
            rows: [cells, inner, heard],
            ..
        } = self;
        let (view, zero) = (&lesson.view, Lanes::default());
        let (kind, rows) = (view.kind as usize, view.cells.len() + 1);
        let where_positive = |slope: f32, output: f32| if output > 0.0 { slope } else { 0.0 };

        let error = thought.value - lesson.value;
        let clamped = error.clamp(-LARGEST_ERROR, LARGEST_ERROR);
        let losses = [
            VALUE_WEIGHT * clamped * (error - clamped / 2.0),
            Self::compare_moves(&mut thought.scores, lesson),
        ];
        slope.value = slope
            .value
            .plus(&scaled(thought.hidden, VALUE_WEIGHT * clamped));
        let hidden =
            scaled(network.value, VALUE_WEIGHT * clamped).zip(&thought.hidden, where_positive);
        slope.pooled_bias[kind] = slope.pooled_bias[kind].plus(&hidden);
        for pool in 0..2 {
            add_products(&mut slope.pooled[pool], &[thought.pools[pool]], &[hidden]);
        }
        let [sum, mut most] = through(&hidden, turned.pooled.each_ref());
        let sum = scaled(sum, POOLING);

        slope.unseen.0[kind] += thought.scores[0];
        for rows_of in [&mut *cells, inner, heard] {
            rows_of.resize(rows, zero);
        }
        for (row, slopes) in cells.iter_mut().enumerate().skip(1) {
            let (cell, score) = (thought.cells[LAYERS][row], thought.scores[row]);
            slope.policy = slope.policy.plus(&scaled(cell, score));
            let own = cell
                .zip(&thought.pools[1], |own, most| f32::from(own == most))
                .times(&most);
            most = most.zip(&own, |all, taken| all - taken);
            *slopes = scaled(network.policy, score).plus(&sum).plus(&own);
        }
        for at in (0..LAYERS).rev() {
            let (layer, inputs) = (&mut slope.layers[at], &thought.cells[at]);
            for row in 1..rows {
                let added =
                    thought.cells[at + 1][row].zip(&inputs[row], |after, before| after - before);
                inner[row] = cells[row].zip(&added, where_positive);
                layer.bias = layer.bias.plus(&inner[row]);
                let back = through(
                    &inner[row],
                    [&turned.layers[at].own, &turned.layers[at].heard],
                );
                (cells[row], heard[row]) = (cells[row].plus(&back[0]), back[1]);
            }
            add_products(&mut layer.own, &inputs[1..], &inner[1..]);
            add_products(&mut layer.heard, &thought.heard[at][1..], &inner[1..]);
            for line in &view.lines {
                let (mut said, mut sum, mut own) = (zero, zero, zero);
                for row in line.rows {
                    let row = usize::from(row);
                    (said, sum) = (said.plus(&inputs[row]), sum.plus(&heard[row]));
                    own = own.plus(&inputs[row].times(&heard[row]));
                }
                let gate = &mut layer.gates[usize::from(line.state)];
                *gate = gate.plus(&said.times(&sum)).zip(&own, |all, own| all - own);
            }
            // Hearing is symmetric, so it carries the slopes back too.
            pass_along(view, &network.layers[at].gates, heard, cells);
        }
        for (row, cell) in (1..).zip(&view.cells) {
            let own = cells[row].zip(&thought.cells[0][row], where_positive);
            let turn = &mut slope.turns[kind][usize::from(cell.is_move)];
            *turn = turn.plus(&own);
            for shape in cell.shapes {
                slope.shapes[usize::from(shape)] = slope.shapes[usize::from(shape)].plus(&own);
            }
        }
        losses
    }
}
