//! The positions that follow from one, with transpositions merged.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::geometry::{Geometry, Symmetry};
use crate::position::Board;
use crate::rules::Player;

/// Nodes are numbered breadth first, so every move leads to a higher number.
pub(crate) struct Graph<const N: usize> {
    pub(crate) geometry: Geometry<N>,
    pub(crate) boards: Vec<Board<N>>,
    /// The nodes at each depth.
    pub(crate) layers: Vec<Range<usize>>,
    /// Each move as its cell and the node that it leads to, node by node.
    moves: Vec<(u16, u32)>,
    first_moves: Vec<u32>,
}

impl<const N: usize> Graph<N> {
    /// The graph down to `depth`, with positions that `group` maps to each other merged too.
    ///
    /// # Errors
    /// If it has more than `most` nodes: then the nodes at each depth that did fit.
    pub(crate) fn build(
        geometry: Geometry<N>,
        root: Board<N>,
        group: &[Symmetry],
        depth: usize,
        most: usize,
    ) -> Result<Self, Vec<usize>> {
        let mut graph = Self {
            geometry,
            boards: vec![root],
            layers: Vec::new(),
            moves: Vec::new(),
            first_moves: vec![0],
        };
        let (mut layer, mut numbers) = (0..1, FxHashMap::default());
        while !layer.is_empty() {
            graph.layers.push(layer.clone());
            numbers.clear();
            for node in layer.clone() {
                let board = graph.boards[node];
                if graph.layers.len() <= depth && board.outcome(&graph.geometry).is_none() {
                    let mover = Player::at_ply(board.ply());
                    for cell in graph.geometry.playable(board.occupied()) {
                        let child = board.with(mover, cell);
                        let number = *numbers.entry(child.canonical(group)).or_insert_with(|| {
                            graph.boards.push(child);
                            graph.boards.len() as u32 - 1
                        });
                        graph.moves.push((cell as u16, number));
                    }
                }
                graph.first_moves.push(graph.moves.len() as u32);
                if graph.boards.len() > most {
                    return Err(graph.layers.iter().map(Range::len).collect());
                }
            }
            layer = layer.end..graph.boards.len();
        }
        Ok(graph)
    }

    /// Each legal move as its cell and its node, row by row from the top left.
    pub(crate) fn moves(
        &self,
        node: usize,
    ) -> impl ExactSizeIterator<Item = (usize, usize)> + Clone {
        let moves =
            &self.moves[self.first_moves[node] as usize..self.first_moves[node + 1] as usize];
        moves
            .iter()
            .map(|&(cell, child)| (usize::from(cell), child as usize))
    }
}
