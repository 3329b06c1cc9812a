//! The way from the root to a leaf, and how much of it is reconsidered after each leaf.
//!
//! One more leaf hardly changes the numbers of a node that has had thousands. So a thread keeps to its move at such
//! a node for a while, and does not bring it up to date meanwhile. That saves time, and keeps threads away from the
//! locks of the few nodes that lie on every path. A win is never held back: it always goes up as far as it settles nodes.

use super::node::{NodeId, TreeNode};
use super::templates::Template;
use super::tree::Tree;

/// A node is reconsidered at least so many times while its visits double. With several threads that holds
/// only on average, since they count visits at the same time.
const REVIEWS_PER_DOUBLING: u32 = 32;

/// The nodes from the start of a selection down to its leaf.
pub(crate) type Path<const N: usize> = Vec<PathNode<N>>;

#[derive(Clone)]
pub(crate) struct PathNode<const N: usize> {
    pub(super) id: NodeId,
    /// The move that led to it.
    pub(super) cell: u16,
    /// What has become of the template here.
    pub(super) template: Template<N>,
}

impl<const N: usize> PathNode<N> {
    pub(super) fn start(id: NodeId) -> Self {
        Self {
            id,
            cell: 0,
            template: None,
        }
    }
}

impl<const N: usize> TreeNode<N> {
    /// Whether it is time to reconsider this node. One that was settled by way of another path is due at once,
    /// so that its parent hears of it.
    fn is_due(&self) -> bool {
        let visits = self.visits();
        // As a power of two, the period stays the same while the visits double.
        let period = 1 << (visits / REVIEWS_PER_DOUBLING).max(1).ilog2();
        self.is_settled() || visits.is_multiple_of(period)
    }
}

impl<const N: usize> Tree<N> {
    /// Brings `path` up to date as far as its highest node that is due, and cuts it off there. The next
    /// [selection](Self::select) goes on from what is left.
    pub(crate) fn back_up(&self, path: &mut Path<N>) {
        let is_due = |step: &PathNode<N>| self.node(step.id).is_due();
        let highest_due = path.iter().position(is_due).unwrap_or(0);
        while let Some(&PathNode { id, .. }) = path.last() {
            self.refresh(id);
            if path.len() <= highest_due + 1 && !self.node(id).is_settled() {
                break;
            }
            path.pop();
        }
    }

    /// Brings all of `path` up to date, and leaves it empty.
    pub(crate) fn back_up_whole(&self, path: &mut Path<N>) {
        while let Some(step) = path.pop() {
            self.refresh(step.id);
        }
    }
}
