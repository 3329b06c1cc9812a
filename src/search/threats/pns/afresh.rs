//! A small search by one thread, with a tree of its own that it then throws away.

use std::sync::Arc;

use super::{Attacks, Expander, Path, ROOT, Tree};
use crate::runtime::{Budget, Stopped};
use crate::search::threats::methods::NODES_PER_LEAF;
use crate::search::threats::prover::Situation;
use crate::search::threats::win::Win;

impl<const N: usize> Expander<N> {
    /// The win, if it is found within about `nodes`. A win that is found with fewer is found with more too,
    /// and it is the same whatever this expander has done before.
    pub(in crate::search::threats) fn search_afresh(
        &mut self,
        Situation { stones, to_move }: Situation<N>,
        attacks: Attacks,
        nodes: u64,
        budget: &Budget<'_>,
    ) -> Result<Option<Arc<Win<N>>>, Stopped> {
        let searcher = &mut self.searcher;
        searcher.failures.clear();
        let tree = Tree::new(stones, to_move, attacks, searcher.pruning).under(searcher.fouls);
        let mut path = Path::new();
        let mut spent = 0;
        while spent < nodes
            && let Some(leaf) = tree.select(ROOT, &mut path)
        {
            budget.check()?;
            let before = self.searcher.nodes;
            tree.store(&path, self.expand(&leaf));
            tree.back_up(&mut path);
            spent += self.searcher.nodes - before + NODES_PER_LEAF;
        }
        Ok(tree.root().win().cloned())
    }
}
