//! Makes room in a full tree, by forgetting the work on attacks that look much dearer than the best.
//!
//! Such an attack becomes a leaf again, but keeps its numbers. So it is searched anew only if the best
//! one turns out to be as dear. No answer can change, since a leaf claims nothing.

use bitvec::vec::BitVec;

use super::node::{Expansion, NodeId, TreeEdge};
use super::tree::{ROOT, Tree};

/// How many times dearer than the best an attack may look and be kept. Each is tried until one makes room.
const TOLERANCES: [f32; 4] = [4.0, 2.0, 1.4, 1.0];

impl<const N: usize> Tree<N> {
    /// Forgets as little as it can to come down to `bytes`. The best attacks alone may take more. No leaf
    /// may be busy.
    pub(in crate::search) fn forget_down_to(&mut self, bytes: u64) {
        for tolerance in TOLERANCES {
            if self.bytes() <= bytes {
                break;
            }
            let is_kept = self.reached_by_attacks_within(tolerance);
            for id in is_kept.iter_zeros() {
                self.nodes[id].expansion = None;
            }
            self.collect_garbage();
        }
    }

    /// A bit for each node.
    fn reached_by_attacks_within(&self, tolerance: f32) -> BitVec {
        let mut is_reached = BitVec::repeat(false, self.nodes.len());
        let mut waiting = vec![ROOT];
        while let Some(id) = waiting.pop() {
            if !is_reached.replace(id as usize, true)
                && let Some(expansion) = &self.node(id).expansion
            {
                waiting.extend(self.children_within(expansion, tolerance));
            }
        }
        is_reached
    }

    /// Those of all the defender's replies, or of the attacks that are cheap enough.
    fn children_within(
        &self,
        expansion: &Expansion<N>,
        tolerance: f32,
    ) -> impl Iterator<Item = NodeId> {
        let cost = |edge: &TreeEdge| self.attack_cost(expansion, edge);
        let is_attackers_turn = expansion.defence.is_none();
        let best = self.best_attack(expansion).filter(|_| is_attackers_turn);
        let most = best.map(|best| tolerance * cost(best));
        let edges = expansion.edges.iter();
        edges
            .filter(|edge| self.child(edge).is_some())
            .filter(move |edge| most.is_none_or(|most| cost(edge) <= most))
            .map(|edge| edge.child)
    }
}
