//! Monte Carlo search, guided by the network.
//!
//! A *playout* goes down from the root to a position that is not yet in the graph, assesses it, and
//! carries its value back up. At each step it takes the move with the best mix of value and promise,
//! by AlphaZero's rule (PUCT). Threads share the graph under a lock, which they let go while they assess.

use std::cmp::Reverse;
use std::sync::MutexGuard;

use super::assess::Decided::Won;
use super::assess::{Assessment, Assessor};
use super::graph::{Edge, Graph, Keep, Node};
use super::turn::Turn;
use crate::game::Player;
use crate::runtime::Locked;

/// A search for a win by threats cannot be stopped, so it is held to a few milliseconds.
const MOST_VCT_NODES: u64 = 10_000;

/// The numbers that shape a search.
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    /// Above 1, it evens out the priors. The policy learns from short searches, and so is too sure.
    pub(crate) temperature: f32,
    /// How much a move's prior counts beside its value.
    pub(crate) exploration: f32,
    /// How that grows with the logarithm of a node's visits.
    pub(crate) growth: f32,
    /// How much worse than the position an untried move is taken to be.
    pub(crate) doubt: f32,
    /// A node is searched for a win by threats at so many visits, and each time that they quadruple.
    pub(crate) first_vct: u32,
    /// The nodes of that search, for each visit.
    pub(crate) vct_nodes: u64,
}

/// The search from one position.
pub(crate) struct Search<'a> {
    graph: &'a Locked<Graph>,
    turn: Turn,
    /// The key of a node that no move leads to, which keeps even the unlikely moves.
    pub(crate) root: u64,
    tuning: Tuning,
    /// The opponent, if they are taken to be [fallible](super::traps).
    fallible: Option<Fallible>,
}

#[derive(Clone, Copy)]
struct Fallible {
    player: Player,
    obvious_share: f32,
}

/// One move of a playout.
struct Descent {
    parent: u64,
    edge: usize,
    child: u64,
}

impl<'a> Search<'a> {
    /// `assessment` is that of `turn`. The root's moves soon catch up with what the graph knows.
    pub(crate) fn new(
        graph: &'a Locked<Graph>,
        turn: Turn,
        assessment: &Assessment<'_>,
        tuning: Tuning,
    ) -> Self {
        let root = !turn.key;
        let search = Self {
            graph,
            turn,
            root,
            tuning,
            fallible: None,
        };
        search
            .graph()
            .add(root, Node::new(assessment, Keep::All, tuning.temperature));
        search
    }

    pub(super) fn against_fallible(self, obvious_share: f32) -> Self {
        Self {
            fallible: Some(Fallible {
                player: self.turn.mover.opponent(),
                obvious_share,
            }),
            ..self
        }
    }

    pub(crate) fn graph(&self) -> MutexGuard<'a, Graph> {
        self.graph.lock()
    }

    /// One playout, which passes over so many of the root's best moves if it has others. Returns
    /// whether it assessed a position.
    pub(crate) fn playout(&self, assessor: &mut dyn Assessor, passed_over: usize) -> bool {
        let mut graph = self.graph();
        let mut path = Vec::with_capacity(32);
        let mut turn = self.turn;
        let mut key = self.root;
        let mut has_assessed = false;
        while let node = graph.node(key)
            && node.decided.is_none()
        {
            if node.visits >= self.tuning.first_vct.max(node.vct_visits.saturating_mul(4)) {
                node.vct_visits = node.visits;
                let nodes = (self.tuning.vct_nodes * u64::from(node.visits)).min(MOST_VCT_NODES);
                drop(graph);
                let win = assessor.win_by_threats(&turn, nodes);
                graph = self.graph();
                if let Some(win) = win {
                    graph.node(key).decide(win.cell, Won(win.plies));
                }
                continue;
            }
            let at = self.select(node, if path.is_empty() { passed_over } else { 0 });
            node.edges[at].searchers += 1;
            let edge = node.edges[at];
            turn = turn.after(edge.cell.into());
            path.push(Descent {
                parent: key,
                edge: at,
                child: turn.key,
            });
            key = turn.key;
            if edge.decided.is_some() {
                break;
            }
            if let Some(child) = graph.get(key) {
                // By other paths the position may have had more visits than this move has given it.
                // Its value is then news enough.
                if child.visits > edge.visits + u32::from(edge.searchers) && child.edges.len() > 1 {
                    break;
                }
                continue;
            }
            drop(graph);
            let assessment = assessor.assess(&turn);
            let is_forced = matches!(assessment, Assessment::Forced(_));
            let is_open = matches!(assessment, Assessment::Open(_));
            let fallible = self
                .fallible
                .filter(|it| it.player == turn.mover && is_open);
            // The obvious move need not be one that the network likes.
            let keep = if fallible.is_some() {
                Keep::All
            } else {
                Keep::Likeliest
            };
            let mut node = Node::new(&assessment, keep, self.tuning.temperature);
            if let Some(Fallible { obvious_share, .. }) = fallible {
                node.make_fallible(obvious_share, &|cell| assessor.appeal(&turn, cell));
            }
            has_assessed = true;
            graph = self.graph();
            graph.add(key, node);
            // A position with a forced move has no value of its own.
            if !is_forced {
                break;
            }
        }
        for Descent {
            parent,
            edge,
            child,
        } in path.into_iter().rev()
        {
            graph.back_up(parent, edge, child);
        }
        has_assessed
    }

    /// The move to look at next, in a node that is not decided.
    fn select(&self, node: &Node, passed_over: usize) -> usize {
        if let Some(at) = node.obvious_move()
            && node.edges[at].decided.is_none()
            && (node.edges[at].visits as f32) < node.obvious_share * node.visits as f32
        {
            return at;
        }
        let alive = || {
            node.edges
                .iter()
                .enumerate()
                .filter(|(_, edge)| !edge.is_lost())
        };
        let mut priors = f32::MIN_POSITIVE;
        let mut tried_priors = 0.0;
        for (_, edge) in alive() {
            priors += edge.prior;
            if edge.visits > 0 {
                tried_priors += edge.prior;
            }
        }
        // Values differ less where the game is nearly decided.
        let spread = (4.0 * node.value * (1.0 - node.value)).max(0.04).sqrt();
        let untried_value =
            node.value - spread * self.tuning.doubt * (tried_priors / priors).sqrt();
        let visits = node.visits as f32;
        let weight = self.tuning.exploration + self.tuning.growth * (1.0 + visits / 500.0).ln();
        let exploration = spread * weight * visits.sqrt();
        let score = |edge: &Edge| {
            let visits = edge.visits as f32;
            // A thread that is still searching counts as a loss, which sends the others elsewhere.
            let tries = visits + f32::from(edge.searchers);
            let value = if tries == 0.0 {
                untried_value
            } else {
                edge.value * visits / tries
            };
            value + exploration * (edge.prior / priors) / (1.0 + tries)
        };
        if passed_over == 0 {
            return highest(alive(), score);
        }
        let mut ranked: Vec<_> = alive().collect();
        ranked.sort_by_key(|(_, edge)| Reverse(edge.merit()));
        let skipped = if passed_over < ranked.len() {
            passed_over
        } else {
            0
        };
        highest(ranked.into_iter().skip(skipped), score)
    }
}

/// The place of the first edge with the highest score.
fn highest<'a>(
    edges: impl Iterator<Item = (usize, &'a Edge)>,
    score: impl Fn(&Edge) -> f32,
) -> usize {
    let mut best = 0;
    let mut best_score = f32::MIN;
    for (at, edge) in edges {
        let score = score(edge);
        if score > best_score {
            best = at;
            best_score = score;
        }
    }
    best
}
