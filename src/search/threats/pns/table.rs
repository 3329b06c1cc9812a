//! The nodes of a tree, which can be found by number or by position while other threads add more.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::node::{NodeId, TreeNode};
use crate::runtime::Locked;

/// The transposition table has so many parts, each under its own lock, that two threads seldom want the same.
const PARTS: usize = 256;

pub(crate) struct NodeTable<const N: usize> {
    /// In the order in which they were added. A node never moves, so to read one takes no lock.
    nodes: boxcar::Vec<TreeNode<N>>,
    /// The transposition table. The stones say whose turn it is, since nobody passes in the tree.
    ids: Box<[Locked<HashTable<NodeId>>]>,
}

/// What became of a node that was offered to the table.
pub(super) enum Insertion {
    Added(NodeId),
    /// Its position was there already.
    Found(NodeId),
}

impl<const N: usize> NodeTable<N> {
    pub(super) fn new() -> Self {
        Self {
            nodes: boxcar::Vec::new(),
            ids: std::iter::repeat_with(Locked::default)
                .take(PARTS)
                .collect(),
        }
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.count()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &TreeNode<N>> {
        self.nodes.iter().map(|(_, node)| node)
    }

    #[inline]
    pub(super) fn get(&self, id: NodeId) -> &TreeNode<N> {
        &self.nodes[id as usize]
    }

    pub(super) fn get_mut(&mut self, id: NodeId) -> &mut TreeNode<N> {
        let node = self.nodes.get_mut(id as usize);
        node.expect("the table gave out this number")
    }

    pub(super) fn insert(&self, node: TreeNode<N>) -> Insertion {
        let hash = FxBuildHasher.hash_one(node.stones);
        // Within a part, `HashTable` goes by the lowest bits and the highest, so these lie between.
        let mut ids = self.ids[(hash >> 32) as usize % PARTS].lock();
        if let Some(&id) = ids.find(hash, |&id| self.get(id).stones == node.stones) {
            return Insertion::Found(id);
        }
        let id = self.nodes.push(node) as NodeId;
        ids.insert_unique(hash, id, |&id| FxBuildHasher.hash_one(self.get(id).stones));
        Insertion::Added(id)
    }

    /// Takes every node away, and leaves the table empty.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new())
    }
}
