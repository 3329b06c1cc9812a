//! Uniform draws of stones on a board, blind to lines.

use fastrand::Rng;
use num_bigint::BigUint;

use super::weights::Weights;
use crate::census::binomials::Binomials;
use crate::game::{MAX_WORDS, Position};

/// Draws the cells that are added to a position, in a random order.
///
/// Read as stones of alternate colours, or as moves, the draws make every candidate of the chosen
/// plies equally likely. So whatever test is put to them, those that pass are uniform too.
pub(super) struct Shapes {
    /// How many stones may be added, and how many candidates each number gives.
    sizes: Vec<usize>,
    weights: Weights,
    empty: Vec<u16>,
    /// Under gravity, from the left.
    columns: Vec<Column>,
}

struct Column {
    /// From the bottom.
    empty: Vec<u16>,
    /// For each number of stones shared with the columns to its left, how many land here.
    heights: Vec<Option<Weights>>,
}

impl Shapes {
    /// For boards at any of `plies`. `None` if there is none.
    pub(super) fn of_boards(from: &Position, plies: impl Iterator<Item = usize>) -> Option<Self> {
        let choose = Binomials::new(from.empty_cells());
        let colourings = |size| choose.get(size, size / 2).clone();
        Self::new(
            from,
            plies,
            |_, _| 1_u8.into(),
            |size, shapes| {
                colourings(size) * shapes.unwrap_or(choose.get(from.empty_cells(), size))
            },
        )
    }

    /// For move lists that end at any of `plies`. `None` if there is none.
    pub(super) fn of_move_lists(
        from: &Position,
        plies: impl Iterator<Item = usize>,
    ) -> Option<Self> {
        let choose = Binomials::new(from.empty_cells());
        let interleavings = |size, height| choose.get(size, height).clone();
        let free_orders = |size| (1..=from.empty_cells()).rev().take(size).product();
        Self::new(from, plies, interleavings, |size, orders| {
            orders.cloned().unwrap_or_else(|| free_orders(size))
        })
    }

    /// `ways(size, height)` counts the ways for one column to take `height` of `size` stones.
    /// `candidates(size, stacked)` counts the candidates, given the ways to stack them under gravity.
    fn new(
        from: &Position,
        plies: impl Iterator<Item = usize>,
        ways: impl Fn(usize, usize) -> BigUint,
        candidates: impl Fn(usize, Option<&BigUint>) -> BigUint,
    ) -> Option<Self> {
        let (game, occupied) = (from.game(), from.board::<MAX_WORDS>().occupied());
        let cells = (0..game.cells() as u16).filter(|&cell| !occupied.contains(cell.into()));
        let mut stacked = vec![BigUint::ZERO; from.empty_cells() + 1];
        stacked[0] = 1_u8.into();
        let mut columns = Vec::new();
        for col in (0..game.cols()).filter(|_| game.gravity()) {
            let in_column = |&cell: &u16| usize::from(cell) % game.cols() == col;
            let empty: Vec<_> = cells.clone().rev().filter(in_column).collect();
            let heights = |size: usize| {
                let heights = 0..=size.min(empty.len());
                Weights::new(heights.map(|height| ways(size, height) * &stacked[size - height]))
            };
            let heights: Vec<_> = (0..stacked.len()).map(heights).collect();
            let total = |weights: &Option<Weights>| weights.as_ref().map(Weights::total).cloned();
            stacked = heights
                .iter()
                .map(|weights| total(weights).unwrap_or_default())
                .collect();
            columns.push(Column { empty, heights });
        }
        let sizes: Vec<_> = plies.map(|ply| ply - from.ply()).collect();
        let weight = |&size: &usize| candidates(size, game.gravity().then(|| &stacked[size]));
        Some(Self {
            weights: Weights::new(sizes.iter().map(weight))?,
            sizes,
            empty: cells.collect(),
            columns,
        })
    }

    /// Replaces `cells` with a draw.
    pub(super) fn draw(&self, rng: &mut Rng, cells: &mut Vec<u16>) {
        let size = self.sizes[self.weights.pick(rng)];
        cells.clear();
        if self.columns.is_empty() {
            cells.extend(&self.empty);
        }
        for column in self.columns.iter().rev() {
            if let Some(heights) = &column.heights[size - cells.len()] {
                cells.extend(&column.empty[..heights.pick(rng)]);
            }
        }
        for at in 0..size {
            // Drawn as a `u32`, so that a seed means the same on every platform.
            let other = rng.u32(at as u32..cells.len() as u32);
            cells.swap(at, other as usize);
        }
        cells.truncate(size);
    }
}
