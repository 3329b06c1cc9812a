//! A short search that ranks the moves, for play below the top strength.

use std::cmp::Reverse;

use fastrand::Rng;

use super::adviser::TUNING;
use super::assess::assessor;
use super::playout::Search;
use super::turn::Turn;
use crate::game::{Cell, Position};
use crate::runtime::{ColdSort, Locked};

/// The moves of an unfinished position that the engine would consider, the best first.
///
/// `rng` upsets the priors of those moves, so that games vary. The search keeps nothing and reads no
/// clock, so the answer depends on the arguments alone.
pub(crate) fn rank(position: &Position, playouts: u32, rng: &mut Rng) -> Vec<Cell> {
    let mut assessor = assessor(position.game());
    let graph = Locked::default();
    let turn = Turn::of(position);
    let search = Search::new(&graph, turn, &assessor.assess(&turn), TUNING);
    for edge in &mut search.graph().node(search.root).edges {
        let noise = f32::from(rng.u8(1..)) / 255.0;
        edge.prior *= noise * noise;
    }
    for _ in 0..playouts {
        search.playout(&mut *assessor, 0);
    }
    let mut edges = search.graph().node(search.root).edges.to_vec();
    edges.cold_sort_by_key(|edge| Reverse(edge.merit()));
    let cells = edges.iter().map(|edge| edge.cell.into());
    cells.map(|cell| position.game().cell(cell)).collect()
}
