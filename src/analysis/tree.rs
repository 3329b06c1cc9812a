//! The top of the game graph, small enough to draw, with each position solved.

use std::ops::Range;

use super::graph::Graph;
use super::judge::{Judge, either};
use crate::bits::with_width;
use crate::geometry::{Geometry, Symmetry};
use crate::limits::Budget;
use crate::position::Position;
use crate::rules::{Cell, Status};
use crate::search::{Evaluation, Search};

/// A refused graph is measured up to this many positions.
pub(crate) const MOST_COUNTED: usize = 300_000;

pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    /// The nodes at each depth.
    pub(crate) layers: Vec<Range<usize>>,
}

pub(crate) struct Node {
    pub(crate) position: Position,
    pub(crate) status: Option<Status>,
    pub(crate) evaluation: Evaluation,
    pub(crate) edges: Vec<Edge>,
}

pub(crate) struct Edge {
    /// More than one where symmetric moves are merged.
    pub(crate) cells: Vec<Cell>,
    pub(crate) to: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Extent {
    pub(crate) depth: usize,
    pub(crate) merges_symmetric: bool,
    pub(crate) most_nodes: usize,
}

/// A graph with too many nodes, and the deepest part of it that has not.
pub(crate) struct TooLarge {
    /// `None` if it is over [`MOST_COUNTED`].
    pub(crate) size: Option<usize>,
    pub(crate) fitting_depth: usize,
    pub(crate) fitting_size: usize,
}

impl Tree {
    /// The graph from `root`, with nothing solved yet.
    pub(crate) fn grow(root: Position, extent: Extent) -> Result<Self, TooLarge> {
        let game = root.game();
        let group = if extent.merges_symmetric {
            Symmetry::group(game)
        } else {
            Vec::new()
        };
        with_width!(game, N => match Graph::<N>::build(Geometry::new(game), root.board(), &group, extent.depth, MOST_COUNTED) {
            Ok(graph) if graph.boards.len() <= extent.most_nodes => Ok(Self::from_graph(&graph)),
            Ok(graph) => Err(TooLarge::new(Some(graph.boards.len()), graph.layers.iter().map(Range::len), extent)),
            Err(layers) => Err(TooLarge::new(None, layers.into_iter(), extent)),
        })
    }

    fn from_graph<const N: usize>(graph: &Graph<N>) -> Self {
        let node = |(node, &board)| {
            let mut edges = Vec::<Edge>::new();
            for (cell, to) in graph.moves(node) {
                let cell = graph.geometry.game.cell(cell);
                match edges.iter_mut().find(|edge| edge.to == to) {
                    Some(edge) => edge.cells.push(cell),
                    None => edges.push(Edge {
                        cells: vec![cell],
                        to,
                    }),
                }
            }
            Node {
                position: Position::from_board_unchecked(&graph.geometry, board),
                status: None,
                evaluation: Evaluation::default(),
                edges,
            }
        };
        Self {
            nodes: graph.boards.iter().enumerate().map(node).collect(),
            layers: graph.layers.clone(),
        }
    }

    /// Solves the deepest positions first, since they help with the rest. A first round with even
    /// shares of the time keeps one hard position from starving the easy ones.
    pub(crate) fn solve(&mut self, search: &Search, budget: &Budget<'_>) {
        let stage = budget.share(0.1);
        for node in &mut self.nodes {
            node.status = node.position.status_within(&stage).ok();
        }
        for round in [budget.share(0.5), *budget] {
            let mut open: Vec<_> = self
                .nodes
                .iter_mut()
                .filter(|node| node.evaluation.plies.is_none())
                .collect();
            while let Some(node) = open.pop() {
                if node.position.outcome().is_some() || round.check().is_ok() {
                    let judge = Judge {
                        search,
                        is_dead: node.status == Some(Status::DeadDraw),
                    };
                    let found =
                        judge.evaluate(&node.position, &round.share(1.0 / (open.len() + 1) as f64));
                    node.evaluation = either(node.evaluation, found);
                }
            }
        }
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.nodes
            .iter()
            .all(|node| node.status.is_some() && node.evaluation.plies.is_some())
    }

    /// Whether the move is proved to keep the value.
    pub(crate) fn keeps_value(&self, from: &Node, edge: &Edge) -> bool {
        from.evaluation.value.is_some()
            && from.evaluation.value == self.nodes[edge.to].evaluation.value
    }
}

impl TooLarge {
    fn new(size: Option<usize>, layers: impl Iterator<Item = usize>, extent: Extent) -> Self {
        let totals = layers.scan(0, |total, nodes| {
            *total += nodes;
            Some(*total)
        });
        let (fitting_depth, fitting_size) = totals
            .take_while(|&total| total <= extent.most_nodes)
            .enumerate()
            .last()
            .unwrap_or((0, 1));
        Self {
            size,
            fitting_depth,
            fitting_size,
        }
    }
}
