//! Finds the win at a leaf of an outline.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use crate::evaluate::Side::Attacker;
use crate::runtime::{Budget, Stopped};
use crate::search::team::Team;
use crate::search::threats::pns::{Attacks, Expander};
use crate::search::threats::prover::{Prover, Situation};
use crate::search::threats::win::Win;

/// The search that finds a leaf's win.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Finder {
    Vcf,
    LikeliestTree,
    ThreatTree,
}

impl Finder {
    /// An outline gives a finder as its place here.
    pub(super) const ALL: [Self; 3] = [Self::Vcf, Self::LikeliestTree, Self::ThreatTree];
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Leaf<const N: usize> {
    pub(super) situation: Situation<N>,
    pub(super) finder: Finder,
}

impl<const N: usize> Leaf<N> {
    /// The win, if it is found within about `nodes`. It is always the same one.
    pub(super) fn find(
        self,
        expander: &mut Expander<N>,
        nodes: u64,
        budget: &Budget<'_>,
    ) -> Result<Option<Arc<Win<N>>>, Stopped> {
        let Situation { stones, to_move } = self.situation;
        let searcher = &mut expander.searcher;
        let attacks = match self.finder {
            Finder::Vcf if to_move == Attacker => {
                searcher.board.load(stones);
                return Ok(searcher.quick_vcf_win());
            }
            Finder::Vcf => return Ok(None),
            Finder::LikeliestTree => Attacks::Likeliest,
            Finder::ThreatTree => Attacks::Threats,
        };
        expander.search_afresh(self.situation, attacks, nodes, budget)
    }
}

impl<const N: usize> Prover<N> {
    /// What `work` makes of each of `items`, on all the threads. If the budget ends, it has the results for
    /// only the first few.
    pub(super) fn map_on_threads<I: Sync, T: Send + Sync>(
        &self,
        items: &[I],
        budget: &Budget<'_>,
        work: &(dyn Fn(&I, &mut Expander<N>) -> Result<T, Stopped> + Sync),
    ) -> Vec<T> {
        let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
        let next = AtomicUsize::new(0);
        let threads = budget.limits.threads().min(items.len());
        _ = self.with_expanders(threads.max(1), |expanders| {
            Team::run(expanders, &|expander, _| {
                loop {
                    budget.check()?;
                    let place = next.fetch_add(1, Relaxed);
                    let Some(item) = items.get(place) else {
                        return Ok(());
                    };
                    _ = results[place].set(work(item, expander)?);
                    budget.limits.progress().advance(1);
                }
            })
        });
        results
            .into_iter()
            .map_while(OnceLock::into_inner)
            .collect()
    }
}
