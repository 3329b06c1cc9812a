//! The top of the game graph, small enough to draw, with each position solved.

use super::Solver;
use super::judge::{Judge, either};
use crate::census::graph;
use crate::game::{Cell, Position, Status, with_width};
use crate::runtime::{Budget, Limits};
use crate::search::{Evaluation, Search};

/// The positions within a few moves of one, with transpositions merged, from [`Solver::graph`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Graph {
    /// Breadth first, from the root.
    pub nodes: Vec<Node>,
}

/// One position of a [`Graph`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// The position; where symmetric ones are merged, the first that was met.
    pub position: Position,
    /// `None` if a limit left it unknown.
    pub status: Option<Status>,
    /// Its result under perfect play.
    pub evaluation: Evaluation,
    /// Its moves, unless it is at the graph's depth.
    pub edges: Vec<Edge>,
}

/// A move in a [`Graph`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edge {
    /// More than one where symmetric moves are merged.
    pub cells: Vec<Cell>,
    /// The place among the nodes of the position that it leads to.
    pub to: usize,
}

/// How much of the game a [`Graph`] shows. Change the fields of the default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GraphOptions {
    /// How many moves to follow; 2 by default.
    pub depth: usize,
    /// Whether rotations and reflections are merged too; not by default.
    pub unique: bool,
    /// The most positions; 1,000 by default.
    pub max_nodes: usize,
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self {
            depth: 2,
            unique: false,
            max_nodes: 1000,
        }
    }
}

/// A graph with too many positions, and the deepest part of it that has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the graph has too many positions; a depth of {fitting_depth} would fit, with {fitting_size}"
)]
#[non_exhaustive]
pub struct GraphError {
    /// Its positions, if there are at most [`Graph::MAX_NODES`].
    pub size: Option<usize>,
    /// The greatest depth that fits.
    pub fitting_depth: usize,
    /// The positions down to that depth.
    pub fitting_size: usize,
}

impl Solver {
    /// Builds and solves the graph from `root`. [`draw`](crate::draw) makes a picture of it.
    ///
    /// # Errors
    /// If it has more positions than `options` allow.
    pub fn graph(&self, root: &Position, options: GraphOptions) -> Result<Graph, GraphError> {
        let mut graph = with_width!(root.game(), N => Graph::grow::<N>(root, options))?;
        graph.solve(&self.search(root.game()), &self.limits.start());
        Ok(graph)
    }
}

impl Graph {
    /// No graph has more positions.
    pub const MAX_NODES: usize = 300_000;

    fn grow<const N: usize>(root: &Position, options: GraphOptions) -> Result<Self, GraphError> {
        let (extent, unlimited) = ((options.depth, Self::MAX_NODES), Limits::default());
        let walk = graph::Graph::<N>::build(
            root.game(),
            root.board(),
            options.unique,
            extent,
            &unlimited.start(),
        )
        .expect("there is no limit");
        if !walk.is_whole || walk.len() > options.max_nodes {
            let totals = walk.layers.iter().scan(0, |total, layer| {
                *total += layer.boards.len();
                Some(*total)
            });
            let fitting = totals
                .take_while(|&total| total <= options.max_nodes)
                .enumerate();
            let (fitting_depth, fitting_size) = fitting.last().unwrap_or((0, 1));
            return Err(GraphError {
                size: walk.is_whole.then(|| walk.len()),
                fitting_depth,
                fitting_size,
            });
        }
        let node = |position| Node {
            position,
            status: None,
            evaluation: Evaluation::default(),
            edges: Vec::new(),
        };
        let (mut nodes, mut parents) = (vec![node(*root)], 0..1);
        for (depth, layer) in walk.layers.iter().enumerate().skip(1) {
            let mut places = vec![None; layer.boards.len()];
            for parent in parents.clone() {
                let position = nodes[parent].position;
                for (cell, child) in position.children() {
                    let to = *places[walk.find(depth, child.board())].get_or_insert_with(|| {
                        nodes.push(node(child));
                        nodes.len() - 1
                    });
                    let edges = &mut nodes[parent].edges;
                    match edges.iter_mut().find(|edge| edge.to == to) {
                        Some(edge) => edge.cells.push(cell),
                        None => edges.push(Edge {
                            cells: vec![cell],
                            to,
                        }),
                    }
                }
            }
            parents = parents.end..nodes.len();
        }
        Ok(Self { nodes })
    }

    /// Solves the deepest positions first, since they help with the rest. A first round with even
    /// shares of the time keeps one hard position from starving the easy ones.
    fn solve(&mut self, search: &Search, budget: &Budget<'_>) {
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

    /// Whether everything was proved.
    pub fn is_complete(&self) -> bool {
        self.nodes
            .iter()
            .all(|node| node.status.is_some() && node.evaluation.plies.is_some())
    }

    /// Whether the move is proved to keep the value.
    pub fn keeps_value(&self, from: &Node, edge: &Edge) -> bool {
        from.evaluation.value.is_some()
            && from.evaluation.value == self.nodes[edge.to].evaluation.value
    }
}
