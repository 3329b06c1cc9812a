//! Finds the nodes that the root still needs, and drops the others.
//!
//! A settled node needs none of its children, and an answered reply needs no node. No leaf may be busy,
//! and no path may be kept, since the nodes get new numbers.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::node::{Expansion, NO_NODE, NodeId, TreeEdge};
use super::tree::{ROOT, Tree};
use crate::search::threats::win::Win;

/// A walk through the nodes that are needed, breadth first. It numbers them afresh as it meets them, and
/// visits them in that order.
pub(super) struct Renumbering {
    /// The old numbers, in the new order.
    order: Vec<NodeId>,
    /// The new numbers, in the old order.
    numbers: Vec<NodeId>,
    visited: usize,
}

impl Renumbering {
    /// For a tree of so many `nodes`. The root keeps its number.
    pub(super) fn new(nodes: usize) -> Self {
        let mut numbers = vec![NO_NODE; nodes];
        numbers[ROOT as usize] = ROOT;
        Self {
            order: vec![ROOT],
            numbers,
            visited: 0,
        }
    }

    /// The old number of the next node to visit.
    pub(super) fn visit(&mut self) -> Option<NodeId> {
        let id = *self.order.get(self.visited)?;
        self.visited += 1;
        Some(id)
    }

    /// The new number of the node that `edge` leads to, if it has one that is needed.
    pub(super) fn meet<const N: usize>(
        &mut self,
        expansion: &Expansion<N>,
        edge: &TreeEdge,
    ) -> Option<NodeId> {
        if edge.child == NO_NODE || !expansion.is_open(edge) {
            return None;
        }
        let number = &mut self.numbers[edge.child as usize];
        if *number == NO_NODE {
            *number = self.order.len() as NodeId;
            self.order.push(edge.child);
        }
        Some(*number)
    }
}

impl<const N: usize> Tree<N> {
    /// Moves the nodes that are needed to a new table. It cannot be stopped, since that would lose the tree,
    /// but it takes only a small part of the time that the tree took to grow.
    pub(in crate::search) fn collect_garbage(&mut self) {
        let mut old = self.clear();
        let mut walk = Renumbering::new(old.len());
        while let Some(id) = walk.visit() {
            let node = old.get_mut(id).take();
            if node.is_settled() {
                *node.expansion() = None;
            }
            if let Some(expansion) = &mut *node.expansion() {
                for place in 0..expansion.edges.len() {
                    let child = walk.meet(expansion, &expansion.edges[place]);
                    expansion.edges[place].child = child.unwrap_or(NO_NODE);
                }
            }
            self.insert(node);
        }
        // A win that only the garbage shares must not be counted as shared.
        drop(old);
        self.count_win_steps(self.distinct_win_steps());
    }

    fn distinct_win_steps(&self) -> u64 {
        let mut seen = FxHashSet::default();
        let mut steps = 0;
        let mut count = |win: &Arc<Win<N>>| {
            if seen.insert(Arc::as_ptr(win).addr()) {
                steps += win.stored_steps(&mut |part| seen.insert(part));
            }
        };
        for node in self.nodes.iter() {
            if let Some(expansion) = &*node.expansion() {
                for answer in expansion.answers() {
                    count(&answer.win);
                }
            }
            if let Some(win) = node.win() {
                count(win);
            }
        }
        steps
    }
}
