//! The nodes of a proof-number search, with transpositions merged, and how results flow back up.
//!
//! A node's *cost* is a guess at the leaves that its whole proof takes, and its *proof number* is the
//! part of that which is still to do. Both only steer the search. A node is won only when a win can be
//! built for it from its children's wins. It is *settled* once it is won or given up.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::Attacks;
use super::expand::{Expanded, LeafResult};
use super::node::{Defence, Expansion, NO_NODE, NodeId, TreeEdge, TreeNode};
use super::path::Path;
use super::table::{Insertion, NodeTable};
use crate::evaluate::{Side, Stones, Threat, with_stone};
use crate::search::pruning::Pruning;
use crate::search::threats::fouls::Fouls;
use crate::search::threats::win::Win;

pub(crate) const ROOT: NodeId = 0;

/// The root has no parent to guess its cost, so this stands in.
const FIRST_GUESS: f32 = 100.0;
/// Each move of the attacker's multiplies a cost by this, to allow for the work spent on other moves.
const WASTE: f32 = 1.2;
/// A tree of more nodes takes so long to free that the answer should not wait for it.
const SLOW_TO_FREE: usize = 100_000;

/// What a node's children say about it. The fields are those of [`TreeNode`].
struct Summary<const N: usize> {
    cost: f32,
    proof_number: f32,
    win: Option<Arc<Win<N>>>,
}

/// How many of the replies at one turn of the defender's have an answer.
pub(in crate::search) struct RepliesAnswered {
    pub(in crate::search) answered: usize,
    pub(in crate::search) all: usize,
}

pub(crate) struct Tree<const N: usize> {
    pub(super) attacks: Attacks,
    pruning: Pruning,
    pub(super) fouls: Fouls,
    pub(crate) nodes: NodeTable<N>,
    bytes: AtomicU64,
}

impl<const N: usize> Tree<N> {
    /// A node with its entry in the table, and room for a second copy while garbage is collected.
    const NODE_BYTES: u64 = 2 * size_of::<TreeNode<N>>() as u64 + 32;

    pub(crate) fn new(
        stones: Stones<N>,
        to_move: Side,
        attacks: Attacks,
        pruning: Pruning,
    ) -> Self {
        let tree = Self {
            attacks,
            pruning,
            fouls: Fouls::default(),
            nodes: NodeTable::new(),
            bytes: AtomicU64::new(0),
        };
        tree.insert(TreeNode::leaf(stones, to_move, FIRST_GUESS));
        tree
    }

    /// A tree of a game with fouls must be told of them, or its zones would be too small.
    pub(in crate::search::threats) fn under(mut self, fouls: Fouls) -> Self {
        self.fouls = fouls;
        self
    }

    pub(crate) fn root(&self) -> &TreeNode<N> {
        self.node(ROOT)
    }

    #[inline]
    pub(crate) fn node(&self, id: NodeId) -> &TreeNode<N> {
        self.nodes.get(id)
    }

    /// `None` if the move has not been followed yet.
    #[inline]
    pub(crate) fn child(&self, edge: &TreeEdge) -> Option<&TreeNode<N>> {
        (edge.child != NO_NODE).then(|| self.node(edge.child))
    }

    /// About how much memory it takes.
    pub(in crate::search) fn bytes(&self) -> u64 {
        self.bytes.load(Relaxed)
    }

    /// Adds the steps of new wins to its size.
    pub(super) fn count_win_steps(&self, steps: u64) {
        self.bytes.fetch_add(steps * Win::<N>::BYTES, Relaxed);
    }

    /// The progress at the defender's first turn that is not a forced block, after the best attacks.
    pub(in crate::search) fn replies_answered(&self) -> Option<RepliesAnswered> {
        let mut node = self.root();
        loop {
            let held = node.expansion();
            let expansion = held.as_ref()?;
            if let Some(defence) = &expansion.defence
                && expansion.threat != Threat::Line
            {
                let all = expansion.moves.len();
                let answered = all - defence.replies.open.len();
                return Some(RepliesAnswered { answered, all });
            }
            node = self.child(self.best_attack(expansion)?)?;
        }
    }

    /// The node that a move leads to, which is added if need be. The move is to `cell`, and is one of the
    /// `expansion` of `parent`.
    pub(crate) fn follow(
        &self,
        parent: &TreeNode<N>,
        expansion: &mut Expansion<N>,
        cell: u16,
    ) -> NodeId {
        let edge = expansion.edges.iter_mut().find(|edge| edge.cell == cell);
        let edge = edge.expect("the move is one of the node's");
        if edge.child == NO_NODE {
            let mover = parent.to_move;
            let stones = with_stone(parent.stones, mover, cell.into());
            edge.child = self.insert(TreeNode::leaf(stones, mover.other(), edge.prior_cost));
        }
        edge.child
    }

    /// The number of the node for this position, which is `node` unless there was one already.
    pub(super) fn insert(&self, node: TreeNode<N>) -> NodeId {
        let expansion_bytes = node.expansion().as_ref().map_or(0, |own| own.bytes());
        match self.nodes.insert(node) {
            Insertion::Found(id) => id,
            Insertion::Added(id) => {
                self.bytes
                    .fetch_add(Self::NODE_BYTES + expansion_bytes, Relaxed);
                id
            }
        }
    }

    /// Stores what was found at the leaf that ends `path`, and counts the visit to each node above it.
    pub(crate) fn store(&self, path: &Path<N>, expanded: Expanded<N>) {
        for step in path {
            self.node(step.id).add_visits(1);
        }
        self.count_win_steps(expanded.win_steps);
        let leaf = self.node(path[path.len() - 1].id);
        let mut held = leaf.expansion();
        match expanded.result {
            LeafResult::Won(win) => leaf.set_win(1.0, win),
            LeafResult::Open(mut expansion) => {
                if let Some(narrow) = &*held {
                    self.bytes.fetch_sub(narrow.bytes(), Relaxed);
                    expansion.keep_attacks_of(narrow);
                }
                self.bytes.fetch_add(expansion.bytes(), Relaxed);
                *held = Some(expansion);
            }
            LeafResult::GivenUp => leaf.give_up(),
        }
        leaf.set_busy(false);
    }

    /// Brings a node up to date with its children.
    ///
    /// Other threads may change the children meanwhile. That leaves the numbers a little stale, but the node
    /// is settled only on the grounds of children that are settled, and those change no more.
    pub(crate) fn refresh(&self, id: NodeId) {
        let node = self.node(id);
        let mut held = node.expansion();
        let Some(expansion) = held.as_deref_mut().filter(|_| !node.is_settled()) else {
            return;
        };
        let summary = match &mut expansion.defence {
            Some(defence) => self.sum_of_replies(&expansion.edges, defence),
            None => self.best_of_attacks(node.stones, expansion),
        };
        if let Some(win) = summary.win {
            node.set_win(summary.cost, Win::reusable(win, node.stones));
            self.count_win_steps(2);
        } else {
            let proof_number = summary.proof_number.max(node.overrun(summary.cost));
            node.set_numbers(summary.cost, proof_number);
        }
    }

    /// An OR node: one winning move is enough.
    fn best_of_attacks(&self, stones: Stones<N>, expansion: &Expansion<N>) -> Summary<N> {
        for edge in &expansion.edges {
            if let Some(child) = self.child(edge)
                && let Some(win) = child.win()
            {
                return Summary {
                    cost: 1.0 + WASTE * child.cost(),
                    proof_number: 0.0,
                    win: Some(
                        self.fouls
                            .win_after_move(stones, edge.cell.into(), win.clone()),
                    ),
                };
            }
        }
        while let Some(edge) = self.best_attack(expansion) {
            let Some(child) = self.child(edge) else {
                return Summary {
                    cost: edge.prior_cost,
                    proof_number: edge.prior_cost * edge.penalty(),
                    win: None,
                };
            };
            // Another thread may have given the child up just now. That must not give up this node, which
            // would be for good, so the choice is then made again.
            let left = child.proof_number();
            if left.is_finite() {
                return Summary {
                    cost: 1.0 + WASTE * child.cost(),
                    proof_number: WASTE * left * edge.penalty(),
                    win: None,
                };
            }
        }
        Summary {
            cost: f32::INFINITY,
            proof_number: f32::INFINITY,
            win: None,
        }
    }

    /// An AND node: every reply needs an answer. The win of each child that has one is first noted in
    /// `defence`, where its zone may answer other replies too.
    fn sum_of_replies(&self, edges: &[TreeEdge], defence: &mut Defence<N>) -> Summary<N> {
        for edge in edges {
            if defence.is_open(edge.cell.into())
                && let Some(child) = self.child(edge)
                && let Some(win) = child.win()
            {
                defence.answer(edge.cell.into(), win.clone(), self.pruning, self.fouls);
                defence.answered_cost += child.cost();
            }
        }
        let mut cost = 1.0 + defence.answered_cost;
        let mut proof_number = 0.0;
        for edge in edges {
            if defence.is_open(edge.cell.into()) {
                let child = self.child(edge);
                cost += child.map_or(edge.prior_cost, |child| child.cost());
                proof_number += child.map_or(edge.prior_cost, |child| child.proof_number());
            }
        }
        let is_won = defence.replies.open.is_empty();
        Summary {
            cost,
            proof_number,
            win: is_won.then(|| defence.replies.take_win()),
        }
    }

    /// Takes every node away, the root too.
    pub(super) fn clear(&mut self) -> NodeTable<N> {
        self.bytes = AtomicU64::new(0);
        self.nodes.take()
    }
}

impl<const N: usize> Drop for Tree<N> {
    /// Frees many nodes on another thread. If they are few or the system refuses one, they are freed here.
    fn drop(&mut self) {
        if self.nodes.len() > SLOW_TO_FREE {
            let nodes = self.nodes.take();
            _ = std::thread::Builder::new().spawn(move || drop(nodes));
        }
    }
}
