//! The positions that the search has looked at, with what it thinks of each move.
//!
//! Move orders that reach one position share its node, so this is a graph and not a tree. A node's
//! value is the mean of the network's own estimate and of its moves' values, each weighted by how
//! often the search has chosen it (Czech, Korus and Kersting, 2021). Wins and losses that are
//! certain go up by minimax instead (Winands, Björnsson and Saito, 2008). A [fallible](super::traps)
//! player's value leans towards that of their obvious move.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use super::assess::{Assessment, Decided};

/// A quiet position keeps only its likeliest moves, except at the root and for a fallible player.
const MOST_MOVES: usize = 24;
const LEAST_PRIOR: f32 = 0.001;
/// A node's part of a hash table that is half empty and being copied, and what its allocation wastes.
const NODE_BYTES: usize = 4 * size_of::<(u64, Node)>() + 16;

/// A move. Its value and result are those of the player who makes it.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) cell: u16,
    /// The threads that are now searching below it.
    pub(super) searchers: u16,
    /// How likely the network thinks it to be the best.
    pub(crate) prior: f32,
    pub(crate) visits: u32,
    /// The expected score, as it was at the last visit.
    pub(crate) value: f32,
    pub(crate) decided: Option<Decided>,
}

impl Edge {
    fn new(cell: usize, prior: f32) -> Self {
        Self {
            cell: cell as u16,
            searchers: 0,
            prior,
            visits: 0,
            value: 0.0,
            decided: None,
        }
    }

    pub(super) fn is_won(&self) -> bool {
        matches!(self.decided, Some(Decided::Won(_)))
    }

    pub(super) fn is_lost(&self) -> bool {
        matches!(self.decided, Some(Decided::Lost(_)))
    }

    /// Orders a node's moves: the quickest win, then the most visited, and last the slowest loss.
    pub(crate) fn merit(&self) -> impl Ord + use<> {
        let certainty = match self.decided {
            Some(Decided::Won(plies)) => i32::MAX - i32::from(plies),
            Some(Decided::Lost(plies)) => i32::MIN + i32::from(plies),
            Some(Decided::Drawn) | None => 0,
        };
        // Positive floats are in the same order as their bits.
        (
            certainty,
            self.visits,
            self.value.to_bits(),
            self.prior.to_bits(),
        )
    }
}

/// A position. Its value and result are those of the player to move.
pub(crate) struct Node {
    pub(crate) edges: Box<[Edge]>,
    /// The network's estimate. A position with a forced move has none.
    own_value: Option<f32>,
    /// The expected score.
    pub(crate) value: f32,
    /// One, and the visits of its moves.
    pub(crate) visits: u32,
    pub(crate) decided: Option<Decided>,
    /// The visits at which it was last searched for a win by threats.
    pub(super) vct_visits: u32,
    /// The part of the visits that the obvious move gets. It is 0 unless the player to move is
    /// [fallible](super::traps), in which case the most obvious moves come first.
    pub(super) obvious_share: f32,
}

/// Which of a quiet position's moves get an edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Keep {
    All,
    Likeliest,
}

impl Node {
    /// A `temperature` above 1 makes the priors more even. They need not add up to 1.
    pub(super) fn new(assessment: &Assessment<'_>, keep: Keep, temperature: f32) -> Self {
        match *assessment {
            Assessment::Decided(result, cell) => {
                let mut node = Self::with_edges(Vec::new(), Some(result.value()));
                if let Some(cell) = cell {
                    node.decide(cell, result);
                }
                node.decided = Some(result);
                node
            }
            Assessment::Forced(cell) => Self::with_edges(vec![Edge::new(cell, 1.0)], None),
            Assessment::Open(ref estimate) => {
                let priors = estimate.moves.iter().zip(estimate.policy);
                let mut edges: Vec<_> = priors
                    .map(|(it, &prior)| Edge::new(it.cell.into(), prior))
                    .collect();
                let is_cut = keep == Keep::Likeliest && !estimate.is_narrow;
                if is_cut {
                    edges.retain(|edge| edge.prior >= LEAST_PRIOR);
                }
                edges.sort_by(|one, other| other.prior.total_cmp(&one.prior));
                if is_cut {
                    edges.truncate(MOST_MOVES);
                }
                for edge in &mut edges {
                    edge.prior = edge.prior.powf(temperature.recip());
                }
                Self::with_edges(edges, Some(estimate.value))
            }
        }
    }

    fn with_edges(edges: Vec<Edge>, own_value: Option<f32>) -> Self {
        Self {
            edges: edges.as_slice().into(),
            own_value,
            value: own_value.unwrap_or(0.5),
            visits: 1,
            decided: None,
            vct_visits: 0,
            obvious_share: 0.0,
        }
    }

    /// Takes the player to move to be fallible. `appeal` says how good a cell looks at a glance.
    pub(super) fn make_fallible(&mut self, obvious_share: f32, appeal: &dyn Fn(usize) -> u32) {
        self.obvious_share = obvious_share;
        self.edges.sort_unstable_by_key(|edge| {
            (
                Reverse(appeal(edge.cell.into())),
                Reverse(edge.prior.to_bits()),
            )
        });
    }

    /// The place of the move that a fallible player would most likely make.
    pub(super) fn obvious_move(&self) -> Option<usize> {
        let first = || self.edges.iter().position(|edge| !edge.is_lost());
        (self.obvious_share > 0.0).then(first).flatten()
    }

    /// `None` only if the board is full.
    pub(crate) fn best(&self) -> Option<&Edge> {
        self.edges.iter().max_by_key(|edge| edge.merit())
    }

    /// Notes the result of a move, which need not have had an edge.
    pub(super) fn decide(&mut self, cell: usize, result: Decided) {
        let known = self
            .edges
            .iter()
            .position(|edge| usize::from(edge.cell) == cell);
        let at = known.unwrap_or_else(|| {
            self.edges = [&self.edges[..], &[Edge::new(cell, 0.0)]].concat().into();
            self.edges.len() - 1
        });
        self.edges[at].value = result.value();
        self.edges[at].decided = Some(result);
        self.update();
    }

    /// Brings the visits, value and result up to date with those of the moves.
    fn update(&mut self) {
        let mut weight = if self.own_value.is_some() { 1.0 } else { 0.0 };
        let mut total = self.own_value.unwrap_or(0.0);
        let mut is_open = false;
        let mut is_won = false;
        self.visits = 1;
        for edge in &self.edges {
            self.visits += edge.visits;
            is_open |= edge.decided.is_none();
            is_won |= edge.is_won();
            // Nobody will play a move that is known to lose.
            if !edge.is_lost() {
                weight += edge.visits as f32;
                total += edge.visits as f32 * edge.value;
            }
        }
        self.decided = None;
        if is_won || !is_open {
            self.decided = self.best().and_then(|edge| edge.decided);
        }
        if let Some(result) = self.decided {
            self.value = result.value();
        } else if weight > 0.0 {
            self.value = total / weight;
            if let Some(obvious) = self.obvious_move().map(|at| self.edges[at])
                && obvious.visits > 0
            {
                self.value -= self.obvious_share * (self.value - obvious.value).max(0.0);
            }
        }
    }

    fn bytes(&self) -> u64 {
        (NODE_BYTES + size_of_val(&*self.edges)) as u64
    }
}

/// The nodes, by their positions' keys.
#[derive(Default)]
pub(crate) struct Graph {
    nodes: FxHashMap<u64, Node>,
    bytes: u64,
}

impl Graph {
    /// The most memory that it may be using.
    pub(super) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(super) fn get(&self, key: u64) -> Option<&Node> {
        self.nodes.get(&key)
    }

    /// The node must be there.
    pub(crate) fn node(&mut self, key: u64) -> &mut Node {
        self.nodes
            .get_mut(&key)
            .expect("no node goes during a search")
    }

    /// Adds a node, unless another thread has just done so.
    pub(super) fn add(&mut self, key: u64, node: Node) {
        self.nodes.entry(key).or_insert_with(|| {
            self.bytes += node.bytes();
            node
        });
    }

    /// Counts a visit to the move `at` of one node, and brings it up to date with the `child`.
    pub(super) fn back_up(&mut self, key: u64, at: usize, child: u64) {
        let news = self.get(child).map(|child| (child.value, child.decided));
        let node = self.node(key);
        let edge = &mut node.edges[at];
        edge.searchers -= 1;
        edge.visits += 1;
        if let (Some((value, decided)), None) = (news, edge.decided) {
            edge.value = 1.0 - value;
            edge.decided = decided.map(Decided::before);
        }
        node.update();
    }

    /// Forgets the least visited nodes, but never the `root`, until it takes at most so many `bytes`.
    /// Their parents keep what they learnt from them. No playout may be under way.
    pub(super) fn shrink(&mut self, bytes: u64, root: u64) {
        let mut least_visits = 2_u32;
        while self.bytes > bytes && self.nodes.len() > 1 {
            self.nodes
                .retain(|&key, node| node.visits >= least_visits || key == root);
            self.bytes = self.nodes.values().map(Node::bytes).sum();
            least_visits = least_visits.saturating_mul(2);
        }
    }
}
