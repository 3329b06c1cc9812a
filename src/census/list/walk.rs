//! A depth-first walk that can be cut into pieces without changing its order.

use std::ops::Range;
use std::sync::Arc;

use super::Entry;
use crate::game::Status;
use crate::runtime::{Budget, Shard, Stopped};

/// A tree whose leaves, in order, are the candidates for a list.
pub(super) trait Tree: Send + Sync + 'static {
    type Node: Copy + Send + Sync;

    /// In order.
    fn roots(&self) -> Vec<Self::Node>;

    fn is_leaf(&self, node: &Self::Node) -> bool;

    /// Pushes an inner node's children, the last one first.
    fn expand(&self, node: &Self::Node, stack: &mut Vec<Self::Node>);

    /// Roughly the most leaves below `node`, and at least 1. On huge boards it is capped
    /// so that sums stay finite.
    fn size(&self, node: &Self::Node) -> f64;

    /// The status of what a leaf stands for, if that is legal and passes the filters.
    fn status(&self, leaf: &Self::Node, budget: &Budget<'_>) -> Result<Option<Status>, Stopped>;

    /// Writes the position and the moves of a leaf.
    fn fill(&self, leaf: &Self::Node, entry: &mut Entry);
}

/// What is left of a list.
pub(super) trait Cursor: Send + Sync {
    /// Writes the next entry, unless none is left.
    fn next(&mut self, entry: &mut Entry, budget: &Budget<'_>) -> Result<bool, Stopped>;

    /// Takes the front off, up to about `size` entries, unless nothing is left.
    fn split(&mut self, size: usize) -> Option<Box<dyn Cursor>>;

    /// A measure of the work left, which falls to 0.
    fn left(&self) -> f64;
}

pub(super) struct Walk<T: Tree> {
    tree: Arc<T>,
    /// The subtrees not yet visited, the next one last.
    stack: Vec<T::Node>,
    steps: u64,
}

impl<T: Tree> Walk<T> {
    /// The walk over one shard's run of the leaves.
    ///
    /// The whole list owns a range of numbers, and each node divides its range among its children
    /// by their sizes. A leaf belongs to the shard whose span holds the start of its range. Starts
    /// never fall along the list, so the shards follow each other however rough the sizes are.
    pub(super) fn new(tree: Arc<T>, shard: Shard) -> Self {
        const WHOLE: u64 = 1 << 52;
        let span = shard.span(WHOLE);
        let mut children = tree.roots();
        children.reverse();
        let (mut stack, mut pending) = (Vec::new(), divide(&*tree, &children, 0..WHOLE));
        while let Some((node, range)) = pending.pop() {
            let is_leaf = tree.is_leaf(&node);
            if span.contains(&range.start) && (range.end <= span.end || is_leaf) {
                stack.push(node);
            } else if range.start.max(span.start) < range.end.min(span.end) && !is_leaf {
                children.clear();
                tree.expand(&node, &mut children);
                pending.extend(divide(&*tree, &children, range));
            }
        }
        stack.reverse();
        Self {
            tree,
            stack,
            steps: 0,
        }
    }

    pub(super) fn is_over(&self) -> bool {
        self.stack.is_empty()
    }

    /// Visits one node, and returns it if it is a leaf.
    #[inline]
    pub(super) fn step(&mut self) -> Option<T::Node> {
        let node = self.stack.pop()?;
        if self.tree.is_leaf(&node) {
            return Some(node);
        }
        self.tree.expand(&node, &mut self.stack);
        None
    }
}

/// Shares `range` among `nodes`, which are given last first. Every part starts inside it, even an
/// empty one.
fn divide<T: Tree>(tree: &T, nodes: &[T::Node], range: Range<u64>) -> Vec<(T::Node, Range<u64>)> {
    let total: f64 = nodes.iter().map(|node| tree.size(node)).sum();
    let (mut after, mut end) = (0.0, range.end);
    let part = |node: &T::Node| {
        after += tree.size(node);
        let width = (after / total * (range.end - range.start) as f64) as u64;
        let start = range.end - width.clamp(1, range.end - range.start);
        (*node, start..std::mem::replace(&mut end, start))
    };
    nodes.iter().map(part).collect()
}

impl<T: Tree> Cursor for Walk<T> {
    fn next(&mut self, entry: &mut Entry, budget: &Budget<'_>) -> Result<bool, Stopped> {
        while !self.is_over() {
            budget.tick(&mut self.steps)?;
            if let Some(leaf) = self.step()
                && let Some(status) = self.tree.status(&leaf, budget)?
            {
                entry.status = status;
                self.tree.fill(&leaf, entry);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn split(&mut self, size: usize) -> Option<Box<dyn Cursor>> {
        if self.is_over() {
            return None;
        }
        let (mut front, mut taken, size) = (Vec::new(), 0.0, size as f64);
        while taken < size
            && let Some(node) = self.stack.pop()
        {
            let leaves = self.tree.size(&node);
            if leaves <= size || self.tree.is_leaf(&node) {
                front.push(node);
                taken += leaves;
            } else {
                self.tree.expand(&node, &mut self.stack);
                // Counting the step ends the loop even where every branch is a dead end.
                taken += 1.0;
            }
        }
        front.reverse();
        Some(Box::new(Self {
            tree: self.tree.clone(),
            stack: front,
            steps: 0,
        }))
    }

    fn left(&self) -> f64 {
        self.stack.iter().map(|node| self.tree.size(node)).sum()
    }
}
