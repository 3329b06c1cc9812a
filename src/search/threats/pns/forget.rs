//! Makes room in a full tree, by forgetting the work on attacks that look much dearer than the best.
//!
//! Such an attack becomes a leaf again. It keeps its numbers until it is next chosen, and is then searched from
//! nothing, so its work may be done twice. No answer can change, since a leaf claims nothing.

use bitvec::vec::BitVec;

use super::node::{Expansion, NodeId, TreeEdge};
use super::tree::{ROOT, Tree};

/// How many times dearer than the best an attack may look and be kept. Each is tried until one makes room.
const TOLERANCES: [f32; 4] = [4.0, 2.0, 1.4, 1.0];
/// A win is out of reach if what is left to prove is over so many times the visits so far.
const MOST_LEFT: f32 = 16.0;
/// A tree may have a visit for every so many bytes of its room, which comes to filling that about 16 times.
const BYTES_PER_VISIT: u64 = 128;

impl<const N: usize> Tree<N> {
    /// Whether to go on by forgetting, with so many bytes of `room`. It must not do so for ever: it may be going
    /// round in circles, and a large board's complete search gets its time only once the trees have stopped.
    pub(in crate::search) fn is_worth_making_room_for(&self, room: u64) -> bool {
        let root = self.root();
        root.proof_number() < MOST_LEFT * root.visits() as f32
            && u64::from(root.visits()) < room / BYTES_PER_VISIT
    }

    /// Forgets as little as it can to come down to `bytes`. The best attacks alone may take more. No leaf
    /// may be busy.
    pub(in crate::search) fn forget_down_to(&mut self, bytes: u64) {
        for tolerance in TOLERANCES {
            if self.bytes() <= bytes {
                break;
            }
            let is_kept = self.reached_by_attacks_within(tolerance);
            for id in is_kept.iter_zeros() {
                *self.node(id as NodeId).expansion() = None;
            }
            self.collect_garbage();
        }
    }

    /// For each node, whether the root leads to it by attacks that are all within the `tolerance`.
    fn reached_by_attacks_within(&self, tolerance: f32) -> BitVec {
        let mut is_reached = BitVec::repeat(false, self.nodes.len());
        let mut waiting = vec![ROOT];
        while let Some(id) = waiting.pop() {
            if !is_reached.replace(id as usize, true)
                && let Some(expansion) = &*self.node(id).expansion()
            {
                waiting.extend(self.children_within(expansion, tolerance));
            }
        }
        is_reached
    }

    /// All the children at a turn of the defender's, or those of the attacks that are cheap enough.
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
