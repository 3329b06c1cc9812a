//! A small neural network that guesses how much work a win will take, and which moves matter.
//!
//! It only steers the tree. It knows no coordinates, board size or k, just what the lines through
//! each empty cell lack. Four times over, each cell hears from the others in its lines, and so it
//! learns which threats lead to which. `fit.rs` makes the weights.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};

use super::view::{KINDS, LINE_STATES, SHAPES, View};
use crate::runtime::CpuPath;

pub(super) const WIDTH: usize = 32;
pub(super) const LAYERS: usize = 4;
/// The file holds each weight times this, as a little-endian `i16`, in the order of [`Network`].
pub(super) const SCALE: f32 = 2048.0;
/// What the sum over the cells is multiplied by, to be about as large as their maximum.
pub(super) const POOLING: f32 = 1.0 / 32.0;

/// For the attacker's turns, and for the defender's.
pub(super) static FITTED: LazyLock<Vec<Network>> =
    LazyLock::new(|| read(include_bytes!("network.bin")));

fn read(bytes: &[u8]) -> Vec<Network> {
    let mut networks = bytemuck::zeroed_vec(2);
    let weights: &mut [f32] = bytemuck::cast_slice_mut(&mut networks);
    for (weight, &bytes) in weights.iter_mut().zip(bytes.as_chunks().0) {
        *weight = f32::from(i16::from_le_bytes(bytes)) / SCALE;
    }
    networks
}

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Lanes(pub(super) [f32; WIDTH]);

impl Lanes {
    #[inline(always)]
    pub(super) fn zip(mut self, other: &Self, join: impl Fn(f32, f32) -> f32) -> Self {
        for lane in 0..WIDTH {
            self.0[lane] = join(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub(super) fn plus(self, other: &Self) -> Self {
        self.zip(other, |a, b| a + b)
    }

    #[inline(always)]
    pub(super) fn times(self, other: &Self) -> Self {
        self.zip(other, |a, b| a * b)
    }

    #[inline(always)]
    pub(super) fn max(self, other: &Self) -> Self {
        self.zip(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    pub(super) fn dot(self, other: &Self) -> f32 {
        let mut sums = self.times(other).0;
        for half in [16, 8, 4, 2, 1] {
            for lane in 0..half {
                sums[lane] += sums[lane + half];
            }
        }
        sums[0]
    }
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Layer {
    pub(super) gates: [Lanes; LINE_STATES],
    pub(super) own: [Lanes; WIDTH],
    pub(super) heard: [Lanes; WIDTH],
    pub(super) bias: Lanes,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Network {
    pub(super) shapes: [Lanes; SHAPES],
    /// By the kind of turn, and whether the cell is among the moves.
    pub(super) turns: [[Lanes; 2]; KINDS],
    pub(super) layers: [Layer; LAYERS],
    pub(super) policy: Lanes,
    /// By the kind of turn, the score of a cell that is out of view.
    pub(super) unseen: Lanes,
    pub(super) pooled: [[Lanes; WIDTH]; 2],
    pub(super) pooled_bias: [Lanes; KINDS],
    pub(super) value: Lanes,
}

/// What the network works out on the way. Row 0 stands for no cell, and stays zero.
#[derive(Default)]
pub(super) struct Thought {
    pub(super) cells: [Vec<Lanes>; LAYERS + 1],
    pub(super) heard: [Vec<Lanes>; LAYERS],
    /// The sum over the cells, and their maximum.
    pub(super) pools: [Lanes; 2],
    pub(super) hidden: Lanes,
    /// For each row, the logarithm of its weight among the moves; in row 0, for those out of view.
    pub(super) scores: Vec<f32>,
    /// The logarithm of the work.
    pub(super) value: f32,
}

impl Network {
    pub(super) fn think(&self, view: &View, thought: &mut Thought) {
        CpuPath::best().run(
            #[inline(always)]
            || self.forward(view, thought),
        );
    }

    #[inline(always)]
    fn forward(&self, view: &View, thought: &mut Thought) {
        let (zero, rows, kind) = (
            Lanes::default(),
            (view.cells.len() + 1).next_multiple_of(2),
            view.kind as usize,
        );
        thought
            .cells
            .iter_mut()
            .for_each(|cells| cells.resize(rows, zero));
        for (cell, out) in view.cells.iter().zip(&mut thought.cells[0][1..]) {
            let mut sum = self.turns[kind][usize::from(cell.is_move)];
            for shape in cell.shapes {
                sum = sum.plus(&self.shapes[usize::from(shape) % SHAPES]);
            }
            *out = sum.max(&zero);
        }
        for (at, layer) in self.layers.iter().enumerate() {
            let (before, after) = thought.cells.split_at_mut(at + 1);
            let (cells, heard) = (&before[at], &mut thought.heard[at]);
            heard.clear();
            heard.resize(rows, zero);
            pass_along(view, &layer.gates, cells, heard);
            for (row, pair) in after[0].as_chunks_mut::<2>().0.iter_mut().enumerate() {
                let inputs = [
                    [&cells[2 * row], &heard[2 * row]],
                    [&cells[2 * row + 1], &heard[2 * row + 1]],
                ];
                let [one, other] = mix(inputs, [&layer.own, &layer.heard], layer.bias);
                *pair = [
                    one.max(&zero).plus(inputs[0][0]),
                    other.max(&zero).plus(inputs[1][0]),
                ];
            }
            after[0][0] = zero;
        }
        let (mut sum, mut most) = (zero, zero);
        thought.scores.clear();
        thought.scores.push(self.unseen.0[kind]);
        for cell in &thought.cells[LAYERS][1..=view.cells.len()] {
            (sum, most) = (sum.plus(cell), most.max(cell));
            thought.scores.push(cell.dot(&self.policy));
        }
        thought.pools = [sum.times(&Lanes([POOLING; WIDTH])), most];

        thought.hidden = mix(
            [thought.pools.each_ref(); 2],
            self.pooled.each_ref(),
            self.pooled_bias[kind],
        )[0]
        .max(&zero);
        thought.value = thought.hidden.dot(&self.value);
    }
}

/// Adds to each cell's row of `heard` what the other cells of its lines hold.
#[inline(always)]
pub(super) fn pass_along(
    view: &View,
    gates: &[Lanes; LINE_STATES],
    cells: &[Lanes],
    heard: &mut [Lanes],
) {
    for line in &view.lines {
        let (gate, mut sum) = (
            &gates[usize::from(line.state) % LINE_STATES],
            Lanes::default(),
        );
        for row in line.rows {
            sum = sum.plus(&cells[usize::from(row)]);
        }
        for row in line.rows {
            let row = usize::from(row);
            heard[row] = sum
                .zip(&cells[row], |all, own| all - own)
                .times(gate)
                .plus(&heard[row]);
        }
    }
}

/// For each of two cells, `bias` plus its two inputs times their matrices. Two at once keep the adders busy.
#[inline(always)]
fn mix(inputs: [[&Lanes; 2]; 2], matrices: [&[Lanes; WIDTH]; 2], bias: Lanes) -> [Lanes; 2] {
    let [mut one, mut other] = [bias; 2];
    for (lane, (own, heard)) in matrices[0].iter().zip(matrices[1]).enumerate() {
        let [a, b, c, d] = [
            inputs[0][0].0[lane],
            inputs[0][1].0[lane],
            inputs[1][0].0[lane],
            inputs[1][1].0[lane],
        ];
        one = one.plus(&own.zip(heard, |own, heard| a * own + b * heard));
        other = other.plus(&own.zip(heard, |own, heard| c * own + d * heard));
    }
    [one, other]
}
