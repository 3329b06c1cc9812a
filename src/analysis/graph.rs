//! The top of the game graph, small enough to draw, with each position solved.

use rustc_hash::FxHashMap;

use super::Solver;
use super::judge::{Judge, either};
use super::opponent::Style;
use crate::census::graph;
use crate::game::{Cell, Player, Position, Status, with_one_or_all_words};
use crate::runtime::Budget;
use crate::search::{Evaluation, Search};

/// A node with its edges, its place in the index, and its share of a picture.
const NODE_BYTES: usize = 1 << 10;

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
    /// Whether a position that is reached in several ways is one node; it is by default.
    pub merged: bool,
    /// Keeps only one best move for this player, and every reply, as far as a dead draw.
    pub strategy: Option<Player>,
}

impl Default for GraphOptions {
    fn default() -> Self {
        Self {
            depth: 2,
            unique: false,
            max_nodes: 1000,
            merged: true,
            strategy: None,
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
    /// Its positions, if they were all counted.
    pub size: Option<usize>,
    /// The most that were allowed: by the options, or fewer by the memory limit.
    pub most: usize,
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
        let budget = self.limits.start();
        let most = options
            .max_nodes
            .min(self.limits.table_memory() as usize / 2 / NODE_BYTES);
        let mut graph = self
            .grow(root, options, most, &budget)
            .map_err(|error| GraphError {
                size: with_one_or_all_words!(root.game(), N => Graph::size::<N>(root, options, &budget)),
                ..error
            })?;
        // The graph has the other half of the memory.
        let solver = Self {
            openings: self.openings.clone(),
            ..Self::new(self.limits.clone().with_memory(self.limits.memory() / 2))
        };
        graph.solve(&solver.search(root.game()), &budget);
        Ok(graph)
    }

    /// The graph's nodes and edges, a layer at a time, with nothing solved.
    fn grow(
        &self,
        root: &Position,
        options: GraphOptions,
        most: usize,
        budget: &Budget<'_>,
    ) -> Result<Graph, GraphError> {
        let mut nodes = vec![Node::unsolved(*root)];
        let mut layer = 0..1;
        for depth in 0..options.depth.min(root.empty_cells()) {
            // The places of the next layer's nodes.
            let mut places = FxHashMap::default();
            for parent in layer.clone() {
                if !options.merged {
                    places.clear();
                }
                for (cell, child) in self.shown_moves(&nodes[parent].position, options, budget) {
                    let key = if options.unique {
                        child.canonical()
                    } else {
                        child
                    };
                    let to = *places.entry(key).or_insert_with(|| {
                        nodes.push(Node::unsolved(child));
                        nodes.len() - 1
                    });
                    nodes[parent].add_move(cell, to);
                }
                if nodes.len() > most {
                    return Err(GraphError {
                        size: None,
                        most,
                        fitting_depth: depth,
                        fitting_size: layer.end,
                    });
                }
            }
            layer = layer.end..nodes.len();
        }
        Ok(Graph { nodes })
    }

    fn shown_moves(
        &self,
        position: &Position,
        options: GraphOptions,
        budget: &Budget<'_>,
    ) -> Vec<(Cell, Position)> {
        let mut moves: Vec<_> = position.children().collect();
        let Some(strategist) = options.strategy else {
            return moves;
        };
        if position.status_within(budget) == Ok(Status::DeadDraw) {
            moves.clear();
        } else if position.to_move() == Some(strategist) {
            let mut solver = self.with_limits(self.limits.clone());
            solver.style = Style::default();
            if let Some(time) = budget.share(0.1).left() {
                solver.limits = solver.limits.with_time(time);
            }
            let choice = solver.choose(position).map(|choice| choice.cell);
            moves.retain(|&(cell, _)| Some(cell) == choice);
        }
        moves
    }
}

impl Node {
    fn unsolved(position: Position) -> Self {
        Self {
            position,
            status: None,
            evaluation: Evaluation::default(),
            edges: Vec::new(),
        }
    }

    fn add_move(&mut self, cell: Cell, to: usize) {
        match self.edges.iter_mut().find(|edge| edge.to == to) {
            Some(edge) => edge.cells.push(cell),
            None => self.edges.push(Edge {
                cells: vec![cell],
                to,
            }),
        }
    }
}

impl Graph {
    /// No graph has more positions.
    pub const MAX_NODES: usize = 300_000;

    /// The positions of a graph with every move, if they can be counted within the limits.
    fn size<const N: usize>(
        root: &Position,
        options: GraphOptions,
        budget: &Budget<'_>,
    ) -> Option<usize> {
        let can_walk = !root.is_set_up() && !root.game().renju();
        if !options.merged || options.strategy.is_some() || !can_walk {
            return None;
        }
        let room = budget.limits.table_memory() as usize / (64 * N + 32);
        let extent = (options.depth, Self::MAX_NODES.min(room));
        let walk =
            graph::Graph::<N>::build(root.game(), root.board(), options.unique, extent, budget);
        walk.ok()
            .filter(|walk| walk.is_whole)
            .map(|walk| walk.len())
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
                    let judge = Judge::with_status(search, node.status);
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
