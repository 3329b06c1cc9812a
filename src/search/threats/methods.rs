//! The searches for wins by threats, as [`Method`]s of the portfolio.
//!
//! A *step* here is a method's turn in one round. A method either finds a win or leaves the question
//! open, so giving one up never changes an answer.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::pns::{Attacks, Expander, Path, ROOT, Tree};
use super::pool::WinPool;
use super::prover::Prover;
use crate::game::Position;
use crate::runtime::{Budget, Decoder, Encoder, Stopped, Unusable};
use crate::search::portfolio::{Finding, Method};
use crate::search::team::Team;

/// A VCF search does not watch the clock, so it gets no more nodes than this at a time.
const VCF_SLICE: u64 = 1 << 16;
/// It is given up after so many, and the trees go on looking.
const MOST_VCF_NODES: u64 = 1 << 20;
/// A shorter step is not worth starting threads for.
const SHORTEST_TEAM_STEP: u64 = 1 << 13;
/// To choose a leaf and to run the network there take as long as this many nodes. They are taken from
/// the quota, since in a quiet position they are nearly all the work.
pub(super) const NODES_PER_LEAF: u64 = 100;
/// A tree pools its wins once it has taken one part in so many of its room.
const POOLED_FROM_PART: u64 = 4;

/// A search for a VCF of any kind, where the attacker is to move.
pub(super) struct VcfSearch<const N: usize> {
    prover: Arc<Prover<N>>,
    position: Position,
    /// The nodes that it may still be given. There are none once it has tried every four.
    nodes_left: u64,
}

impl<const N: usize> VcfSearch<N> {
    pub(super) fn new(prover: Arc<Prover<N>>, position: &Position) -> Self {
        Self {
            prover,
            position: *position,
            nodes_left: MOST_VCF_NODES,
        }
    }
}

impl<const N: usize> Method for VcfSearch<N> {
    /// Each slice starts again from the root, and the table of failures takes it past what it has done.
    fn step(&mut self, mut quota: u64, budget: &Budget<'_>) -> Result<Finding, Stopped> {
        let stones = self.prover.situation(&self.position).stones;
        while quota > 0 && self.nodes_left > 0 {
            budget.check()?;
            let slice = quota.min(VCF_SLICE);
            quota -= slice;
            self.nodes_left = self.nodes_left.saturating_sub(slice);
            let win = self.prover.with_expanders(1, |expanders| {
                let searcher = &mut expanders[0].searcher;
                searcher.board.load(stones);
                searcher.allow(slice);
                let vcf = searcher.any_vcf();
                if !searcher.is_out_of_nodes() {
                    self.nodes_left = 0;
                }
                vcf.map(|vcf| searcher.vcf_win(&vcf))
            });
            if let Some(win) = win {
                return Ok(self.prover.keep_win(&self.position, win));
            }
        }
        Ok(Finding::Pending)
    }

    fn is_exhausted(&self) -> bool {
        self.nodes_left == 0
    }
}

/// A proof-number search that threads share.
pub(super) struct TreeSearch<const N: usize> {
    prover: Arc<Prover<N>>,
    position: Position,
    tree: Tree<N>,
    /// The tree's size, as it was last reported to the memory that the trees share.
    bytes: u64,
    /// Whether it can make no more room.
    is_full: bool,
}

/// Where a step of a [`TreeSearch`] ends.
struct StepLimits {
    bytes: u64,
    /// The quota of all threads together, of which they have used `spent`.
    nodes: u64,
    spent: AtomicU64,
}

impl<const N: usize> TreeSearch<N> {
    pub(super) fn new(prover: Arc<Prover<N>>, position: &Position, attacks: Attacks) -> Self {
        let root = prover.situation(position);
        let tree =
            Tree::new(root.stones, root.to_move, attacks, prover.pruning).under(prover.fouls);
        Self {
            prover,
            position: *position,
            tree,
            bytes: 0,
            is_full: false,
        }
    }

    /// One thread's part in a step.
    fn grow(
        &self,
        expander: &mut Expander<N>,
        limits: &StepLimits,
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        let mut path = Path::new();
        // A pool takes time, so it is used only once memory may run short.
        let mut pool = (self.bytes > limits.bytes / POOLED_FROM_PART).then(WinPool::new);
        let tree = &self.tree;
        loop {
            budget.check()?;
            let is_spent = limits.spent.load(Relaxed) >= limits.nodes;
            if is_spent || tree.root().is_settled() || tree.bytes() > limits.bytes {
                return Ok(());
            }
            let Some(leaf) = tree.select(ROOT, &mut path) else {
                // Other threads have all the useful leaves, or the root has just been settled.
                tree.mend();
                std::thread::yield_now();
                continue;
            };
            let before = expander.searcher.nodes;
            let mut expanded = expander.expand(&leaf);
            if let Some(pool) = &mut pool {
                expanded.share_wins(pool);
            }
            tree.store(&path, expanded);
            tree.back_up(&mut path);
            let nodes = expander.searcher.nodes - before;
            budget.limits.progress().advance(nodes);
            limits.spent.fetch_add(nodes + NODES_PER_LEAF, Relaxed);
        }
    }
}

impl<const N: usize> Method for TreeSearch<N> {
    fn step(&mut self, quota: u64, budget: &Budget<'_>) -> Result<Finding, Stopped> {
        let threads = if quota < SHORTEST_TEAM_STEP {
            1
        } else {
            budget.limits.threads()
        };
        let limits = StepLimits {
            bytes: self.prover.memory.room(self.bytes),
            nodes: quota.saturating_mul(threads as u64),
            spent: AtomicU64::new(0),
        };
        let visits = self.tree.root().visits();
        let result = self.prover.with_expanders(threads, |expanders| {
            Team::run(expanders, &|expander, _| {
                self.grow(expander, &limits, budget)
            })
        });
        let tree = &mut self.tree;
        self.prover.count_leaves(tree.root().visits() - visits);
        self.prover.memory.resize(self.bytes, tree.bytes());
        self.bytes = tree.bytes();
        if let Some(win) = tree.root().win().cloned() {
            return Ok(self.prover.keep_win(&self.position, win));
        }
        if result.is_ok() && self.bytes > limits.bytes && !tree.root().is_settled() {
            tree.collect_garbage();
            if tree.is_worth_making_room_for(limits.bytes) {
                tree.forget_down_to(limits.bytes / 4 * 3);
            }
            self.prover.memory.resize(self.bytes, tree.bytes());
            self.bytes = tree.bytes();
            self.is_full = self.bytes > limits.bytes / 10 * 9;
        }
        result.map(|()| Finding::Pending)
    }

    fn is_exhausted(&self) -> bool {
        self.is_full || self.tree.root().is_settled()
    }

    fn is_full(&self) -> bool {
        self.is_full
    }

    fn save(&self, out: &mut Encoder<'_>) {
        self.tree.save(out);
    }

    fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        let memory = &self.prover.memory;
        let tree = &mut self.tree;
        tree.restore(input, self.position.game().cells(), memory.allowed())?;
        memory.resize(self.bytes, tree.bytes());
        self.bytes = tree.bytes();
        Ok(())
    }

    fn proof_number(&self) -> Option<f32> {
        Some(self.tree.root().proof_number())
    }

    fn progress(&self) -> Option<String> {
        let replies = self.tree.replies_answered()?;
        let text = format!("{} of {} replies refuted", replies.answered, replies.all);
        Some(text)
    }
}

impl<const N: usize> Drop for TreeSearch<N> {
    fn drop(&mut self) {
        self.prover.memory.resize(self.bytes, 0);
    }
}
