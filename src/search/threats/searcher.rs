//! One thread's state for the depth-first searches in [`vcf`](super::vcf) and [`vct`](super::vct).

use std::sync::Arc;

use super::failures::{Failed, FailureTable};
use super::fouls::Fouls;
use crate::evaluate::{LineCounts, LineMap, Side};
use crate::game::LocalDefence;
use crate::search::pruning::Pruning;

/// A board to search from, a count of nodes, and a memory of what has failed.
pub(crate) struct Searcher<const N: usize> {
    pub(crate) board: Box<LineCounts<N>>,
    pub(super) pruning: Pruning,
    pub(super) fouls: Fouls,
    /// The nodes visited since the count was last collected.
    pub(super) nodes: u64,
    node_limit: u64,
    pub(super) failures: FailureTable,
    /// Whether a deeper VCT search would have tried more moves.
    pub(super) was_cut_off: bool,
}

impl<const N: usize> Searcher<N> {
    pub(crate) fn new(
        defence: impl Into<LocalDefence>,
        map: Arc<LineMap<N>>,
        pruning: Pruning,
    ) -> Self {
        let defence = defence.into();
        debug_assert_eq!(defence.game(), map.game);
        // Even under exact k, the defender's longer runs count as lines, so that no stone hurts the
        // defender. That can lose a win of the attacker's, and never invent one.
        let is_exact = [defence.attacker_needs_exactly_k(), false];
        Self {
            board: LineCounts::new(map, is_exact),
            pruning,
            fouls: Fouls::of(defence),
            nodes: 0,
            node_limit: 0,
            failures: FailureTable::new(),
            was_cut_off: false,
        }
    }

    /// Searches give up after about this many more nodes.
    pub(super) fn allow(&mut self, nodes: u64) {
        self.node_limit = self.nodes.saturating_add(nodes);
    }

    pub(super) fn is_out_of_nodes(&self) -> bool {
        self.nodes > self.node_limit
    }

    /// A search that ran out of nodes has not failed, so that is not noted.
    pub(super) fn note_failure(&mut self, search: Failed, depth: u8) {
        if !self.is_out_of_nodes() {
            self.failures.insert(self.board.stones(), search, depth);
        }
    }

    /// What `work` finds once the defender has played `cell`.
    #[inline]
    pub(super) fn after_reply<T>(&mut self, cell: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.board.play(Side::Defender, cell);
        let found = work(self);
        self.board.undo(Side::Defender, cell, before);
        found
    }
}
