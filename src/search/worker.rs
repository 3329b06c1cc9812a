//! One thread's part in a search: counting nodes, stopping, and sharing out moves.
//!
//! Every thread searches the whole tree with the same table. A thread puts off a move that another
//! is inside, and when it comes back the table usually has the answer.

use std::hash::Hash;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::thread;

use super::table::hash;
use crate::bits::Bits;
use crate::limits::{Budget, Stopped};

/// Nodes between looks at the clock.
const CHECK_EVERY: u64 = 128;
const REPORT_EVERY: u64 = 1 << 14;
/// A job gets more threads only once it has outlasted this many nodes.
pub(super) const ALONE: u64 = 1 << 12;
/// With room for a game of 400 plies.
const STACK_BYTES: usize = 8 << 20;

pub(super) struct Worker<'a> {
    budget: &'a Budget<'a>,
    crew: Option<&'a Crew>,
    nodes: u64,
    quota: u64,
}

struct Crew {
    finished: AtomicBool,
    /// Hashes of the moves that threads are inside. A false hit only changes the order of moves.
    claims: Vec<AtomicU64>,
}

/// Runs `job` for about `quota` nodes on each thread, and adds them to `nodes`.
///
/// `job` must give the same answer whichever thread finishes it first.
pub(super) fn run<T: Send>(
    budget: &Budget<'_>,
    quota: u64,
    nodes: &AtomicU64,
    job: &(dyn Fn(&mut Worker<'_>) -> Result<T, Stopped> + Sync),
) -> Result<T, Stopped> {
    let work = |crew: Option<&Crew>, quota| {
        let mut worker = Worker {
            budget,
            crew,
            nodes: 0,
            quota,
        };
        let answer = job(&mut worker);
        nodes.fetch_add(worker.nodes, Relaxed);
        if let Some(crew) = crew {
            crew.finished.store(true, Relaxed);
        }
        answer
    };
    let alone = work(None, quota.min(ALONE));
    if alone.is_ok() || quota <= ALONE {
        return alone;
    }
    budget.check()?;
    let threads = budget.limits.threads();
    if threads == 1 {
        return work(None, quota);
    }
    let crew = Crew {
        finished: AtomicBool::new(false),
        claims: (0..1 << 12).map(|_| AtomicU64::new(0)).collect(),
    };
    thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |_| {
            thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, || work(Some(&crew), quota))
                .ok()
        };
        let others: Vec<_> = (1..threads).map_while(spawn).collect();
        others
            .into_iter()
            .fold(work(Some(&crew), quota), |answer, other| {
                answer.or(other
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            })
    })
}

impl<'a> Worker<'a> {
    /// Counts a node. Fails once the budget or the quota is spent, or another thread has finished.
    #[inline]
    pub(super) fn tick(&mut self) -> Result<(), Stopped> {
        self.nodes += 1;
        if self.nodes.is_multiple_of(CHECK_EVERY) {
            self.check()
        } else {
            Ok(())
        }
    }

    #[inline]
    pub(super) fn nodes(&self) -> u64 {
        self.nodes
    }

    #[cold]
    fn check(&self) -> Result<(), Stopped> {
        if self.nodes.is_multiple_of(REPORT_EVERY) {
            self.budget.limits.progress().advance(REPORT_EVERY);
        }
        if self.nodes >= self.quota || self.crew.is_some_and(|crew| crew.finished.load(Relaxed)) {
            return Err(Stopped);
        }
        self.budget.check()
    }

    /// The `cells`, as moves from the position that `node` names.
    #[inline(always)]
    pub(super) fn moves<const N: usize>(&self, node: &impl Hash, cells: Bits<N>) -> Moves<'a, N> {
        Moves {
            fresh: cells,
            put_off: Bits::EMPTY,
            sharing: self.crew.map(|crew| (crew, hash(node))),
            claim: None,
            started: false,
        }
    }
}

/// The moves of one node that are still to be tried.
pub(super) struct Moves<'a, const N: usize> {
    fresh: Bits<N>,
    put_off: Bits<N>,
    sharing: Option<(&'a Crew, u64)>,
    claim: Option<&'a AtomicU64>,
    started: bool,
}

impl<const N: usize> Moves<'_, N> {
    /// The move that `best` picks from those that are still `wanted`.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        wanted: Bits<N>,
        best: impl Fn(Bits<N>) -> Option<usize>,
    ) -> Option<usize> {
        self.release();
        while let Some(cell) = best(self.fresh & wanted) {
            self.fresh = self.fresh.without(cell);
            // The first move often settles the node, so every thread helps with it.
            if !std::mem::replace(&mut self.started, true) || self.try_claim(cell) {
                return Some(cell);
            }
            self.put_off = self.put_off.with(cell);
        }
        let cell = best(self.put_off & wanted)?;
        self.put_off = self.put_off.without(cell);
        Some(cell)
    }

    #[inline]
    fn try_claim(&mut self, cell: usize) -> bool {
        let Some((crew, node)) = self.sharing else {
            return true;
        };
        let name = hash(&(node, cell));
        let slot = &crew.claims[name as usize % crew.claims.len()];
        if slot.load(Relaxed) == name {
            return false;
        }
        slot.store(name, Relaxed);
        self.claim = Some(slot);
        true
    }

    #[inline]
    fn release(&mut self) {
        if let Some(slot) = self.claim.take() {
            slot.store(0, Relaxed);
        }
    }
}

impl<const N: usize> Drop for Moves<'_, N> {
    #[inline]
    fn drop(&mut self) {
        self.release();
    }
}
