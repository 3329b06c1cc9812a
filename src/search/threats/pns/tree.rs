//! The nodes of a proof-number search, with transpositions merged, and how results flow back up.
//!
//! A node's *cost* is a guess at the leaves that its whole proof takes, and its *proof number* is the
//! part of that which is still to do. Both only steer the search. A node is won only when a win can be
//! built for it from its children's wins. It is *settled* once it is won or given up.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Attacks;
use super::expand::{Expanded, LeafResult};
use super::node::{Defence, Expansion, NO_NODE, NodeId, TreeEdge, TreeNode};
use super::path::Path;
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
    pub(crate) nodes: Vec<TreeNode<N>>,
    /// The transposition table. The stones say whose turn it is, since nobody passes in the tree.
    ids: HashTable<NodeId>,
    expansion_bytes: u64,
    /// The steps of all the wins that it holds.
    win_steps: u64,
}

impl<const N: usize> Tree<N> {
    pub(crate) fn new(
        stones: Stones<N>,
        to_move: Side,
        attacks: Attacks,
        pruning: Pruning,
    ) -> Self {
        let mut tree = Self {
            attacks,
            pruning,
            fouls: Fouls::default(),
            nodes: Vec::new(),
            ids: HashTable::new(),
            expansion_bytes: 0,
            win_steps: 0,
        };
        tree.find_or_insert(TreeNode::leaf(stones, to_move, FIRST_GUESS));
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

    pub(crate) fn node(&self, id: NodeId) -> &TreeNode<N> {
        &self.nodes[id as usize]
    }

    pub(super) fn node_mut(&mut self, id: NodeId) -> &mut TreeNode<N> {
        &mut self.nodes[id as usize]
    }

    /// `None` if the move has not been followed yet.
    #[inline]
    pub(crate) fn child(&self, edge: &TreeEdge) -> Option<&TreeNode<N>> {
        self.nodes.get(edge.child as usize)
    }

    /// About how much memory it takes, with room for a second copy of its nodes while they are moved.
    pub(in crate::search) fn bytes(&self) -> u64 {
        let node_bytes = 2 * size_of::<TreeNode<N>>() as u64 + 32;
        self.nodes.len() as u64 * node_bytes
            + self.expansion_bytes
            + self.win_steps * Win::<N>::BYTES
    }

    /// The progress at the defender's first turn that is not a forced block, after the best attacks.
    pub(in crate::search) fn replies_answered(&self) -> Option<RepliesAnswered> {
        let mut expansion = self.root().expansion.as_ref()?;
        loop {
            if let Some(defence) = &expansion.defence
                && expansion.threat != Threat::Line
            {
                let all = expansion.moves.len();
                let answered = all - defence.replies.open.len();
                return Some(RepliesAnswered { answered, all });
            }
            let child = self.child(self.best_attack(expansion)?)?;
            expansion = child.expansion.as_ref()?;
        }
    }

    /// The node that `edge` leads to from `parent`, which is added if need be.
    pub(crate) fn follow(&mut self, parent: NodeId, edge: TreeEdge) -> NodeId {
        if edge.child != NO_NODE {
            return edge.child;
        }
        let mover = self.node(parent).to_move;
        let stones = with_stone(self.node(parent).stones, mover, edge.cell.into());
        let child = self.find_or_insert(TreeNode::leaf(stones, mover.other(), edge.prior_cost));
        if let Some(expansion) = &mut self.node_mut(parent).expansion
            && let Some(own) = expansion.edges.iter_mut().find(|own| own.cell == edge.cell)
        {
            own.child = child;
        }
        child
    }

    fn find_or_insert(&mut self, node: TreeNode<N>) -> NodeId {
        let Self { nodes, ids, .. } = self;
        let entry = ids.entry(
            FxBuildHasher.hash_one(node.stones),
            |&id| nodes[id as usize].stones == node.stones,
            |&id| FxBuildHasher.hash_one(nodes[id as usize].stones),
        );
        let id = *entry.or_insert(nodes.len() as NodeId).get();
        if id as usize == nodes.len() {
            nodes.push(node);
        }
        id
    }

    /// Stores what was found at the leaf that ends `path`, and counts the visit to each node above it.
    pub(crate) fn store(&mut self, path: &Path<N>, expanded: Expanded<N>) {
        self.win_steps += expanded.win_steps;
        let leaf = &mut self.nodes[path[path.len() - 1].id as usize];
        leaf.is_busy = false;
        match expanded.result {
            LeafResult::Won(win) => {
                leaf.cost = 1.0;
                leaf.proof_number = 0.0;
                leaf.win = Some(win);
            }
            LeafResult::Open(mut expansion) => {
                if let Some(narrow) = leaf.expansion.take() {
                    self.expansion_bytes -= narrow.bytes();
                    expansion.keep_attacks_of(&narrow);
                }
                self.expansion_bytes += expansion.bytes();
                leaf.expansion = Some(expansion);
            }
            LeafResult::GivenUp => {
                leaf.cost = f32::INFINITY;
                leaf.proof_number = f32::INFINITY;
            }
        }
        for step in path {
            let node = self.node_mut(step.id);
            node.visits = node.visits.saturating_add(1);
        }
    }

    /// Brings a node up to date with its children.
    pub(crate) fn refresh(&mut self, id: NodeId) {
        if self.node(id).is_settled() {
            return;
        }
        let Some(mut expansion) = self.node_mut(id).expansion.take() else {
            return;
        };
        let summary = match &mut expansion.defence {
            Some(defence) => self.sum_of_replies(&expansion.edges, defence),
            None => self.best_of_attacks(self.node(id).stones, &expansion),
        };
        let node = &mut self.nodes[id as usize];
        node.expansion = Some(expansion);
        node.cost = summary.cost;
        node.proof_number = summary.proof_number.max(node.overrun());
        if let Some(win) = summary.win {
            node.proof_number = 0.0;
            node.win = Some(Win::reusable(win, node.stones));
            self.win_steps += 2;
        }
    }

    /// An OR node: one winning move is enough.
    fn best_of_attacks(&self, stones: Stones<N>, expansion: &Expansion<N>) -> Summary<N> {
        for edge in &expansion.edges {
            if let Some(child) = self.child(edge)
                && let Some(win) = &child.win
            {
                return Summary {
                    cost: 1.0 + WASTE * child.cost,
                    proof_number: 0.0,
                    win: Some(
                        self.fouls
                            .win_after_move(stones, edge.cell.into(), win.clone()),
                    ),
                };
            }
        }
        let mut summary = Summary {
            cost: f32::INFINITY,
            proof_number: f32::INFINITY,
            win: None,
        };
        if let Some(edge) = self.best_attack(expansion) {
            let child = self.child(edge);
            let left = child.map_or(edge.prior_cost, |child| WASTE * child.proof_number);
            summary.cost = child.map_or(edge.prior_cost, |child| 1.0 + WASTE * child.cost);
            summary.proof_number = left * edge.penalty();
        }
        summary
    }

    /// An AND node: every reply needs an answer. The win of each child that has one is first noted in
    /// `defence`, where its zone may answer other replies too.
    fn sum_of_replies(&self, edges: &[TreeEdge], defence: &mut Defence<N>) -> Summary<N> {
        for edge in edges {
            if defence.is_open(edge.cell.into())
                && let Some(child) = self.child(edge)
                && let Some(win) = &child.win
            {
                defence.answer(edge.cell.into(), win.clone(), self.pruning, self.fouls);
                defence.answered_cost += child.cost;
            }
        }
        let mut cost = 1.0 + defence.answered_cost;
        let mut proof_number = 0.0;
        for edge in edges {
            if defence.is_open(edge.cell.into()) {
                let child = self.child(edge);
                cost += child.map_or(edge.prior_cost, |child| child.cost);
                proof_number += child.map_or(edge.prior_cost, |child| child.proof_number);
            }
        }
        let is_won = defence.replies.open.is_empty();
        Summary {
            cost,
            proof_number,
            win: is_won.then(|| defence.replies.take_win()),
        }
    }

    /// Drops every node, the root too.
    pub(super) fn clear(&mut self) -> Vec<TreeNode<N>> {
        self.ids = HashTable::new();
        self.expansion_bytes = 0;
        self.win_steps = 0;
        std::mem::take(&mut self.nodes)
    }

    /// Adds a node that may have been expanded, and that holds so many new `win_steps`.
    pub(super) fn adopt(&mut self, node: TreeNode<N>, win_steps: u64) -> NodeId {
        self.expansion_bytes += node.expansion.as_ref().map_or(0, |own| own.bytes());
        self.win_steps += win_steps;
        self.find_or_insert(node)
    }

    /// Drops the nodes that the root no longer needs, by copying the others breadth first. No leaf
    /// may be busy. It cannot be stopped, since that would lose the tree, but it takes only a small
    /// part of the time that the tree took to grow.
    pub(in crate::search) fn collect_garbage(&mut self) {
        let mut old: Vec<_> = self.clear().into_iter().map(OldNode::Unmoved).collect();
        self.keep(&mut old[ROOT as usize]);
        let mut next = 0;
        while let Some(node) = self.nodes.get_mut(next) {
            if let Some(mut expansion) = node.expansion.take()
                && !node.is_settled()
            {
                for place in 0..expansion.edges.len() {
                    let edge = expansion.edges[place];
                    expansion.edges[place].child = match old.get_mut(edge.child as usize) {
                        Some(child) if expansion.is_open(&edge) => self.keep(child),
                        _ => NO_NODE,
                    };
                }
                self.expansion_bytes += expansion.bytes();
                self.nodes[next].expansion = Some(expansion);
            }
            next += 1;
        }
        // A win that only the garbage shares must not be counted as shared.
        drop(old);
        self.win_steps = self.count_win_steps();
    }

    /// Moves a node back into the tree, unless that has been done, and returns its new number.
    fn keep(&mut self, old: &mut OldNode<N>) -> NodeId {
        let id = match std::mem::replace(old, OldNode::MovedTo(NO_NODE)) {
            OldNode::Unmoved(node) => self.find_or_insert(node),
            OldNode::MovedTo(id) => id,
        };
        *old = OldNode::MovedTo(id);
        id
    }

    fn count_win_steps(&self) -> u64 {
        let expansions = self.nodes.iter().flat_map(|node| &node.expansion);
        let answers = expansions.flat_map(|expansion| expansion.answers());
        let wins = self.nodes.iter().flat_map(|node| &node.win);
        let mut seen = FxHashSet::default();
        let mut steps = 0;
        for win in answers.map(|answer| &answer.win).chain(wins) {
            if seen.insert(Arc::as_ptr(win).addr()) {
                steps += win.stored_steps(&mut |part| seen.insert(part));
            }
        }
        steps
    }
}

enum OldNode<const N: usize> {
    Unmoved(TreeNode<N>),
    MovedTo(NodeId),
}

impl<const N: usize> Drop for Tree<N> {
    /// Frees many nodes on another thread. If they are few or the system refuses one, they are freed here.
    fn drop(&mut self) {
        let nodes = std::mem::take(&mut self.nodes);
        if nodes.len() > SLOW_TO_FREE {
            _ = std::thread::Builder::new().spawn(move || drop(nodes));
        }
    }
}
