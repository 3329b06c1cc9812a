//! One thread's search for whether a score reaches a target.

use std::sync::Arc;

use super::children::Children;
use super::memory::Memory;
use super::node::Node;
use super::rule::{Rule, Rules};
use super::score::{Score, win};
use super::shape::Shape;
use super::table::{Entry, Key, Table};
use super::word::Word;
use crate::kernel::Cpu;
use crate::limits::{Budget, Stopped};

/// Nodes between looks at the clock and at other threads.
const POLL: u64 = 512;

pub(super) struct Prover<'a, S: Shape, const LANES: usize> {
    shape: S,
    rules: Rules,
    memory: &'a Memory<S::Word>,
    table: Arc<Table<S::Word>>,
    budget: &'a Budget<'a>,
    pub(super) nodes: u64,
    reported: u64,
    /// The count of nodes at which to give up.
    pub(super) node_limit: u64,
    /// The last move that reached its target.
    pub(super) cut: S::Word,
}

impl<'a, S: Shape, const LANES: usize> Prover<'a, S, LANES> {
    pub(super) fn new(
        shape: S,
        rules: Rules,
        memory: &'a Memory<S::Word>,
        budget: &'a Budget<'a>,
    ) -> Self {
        Self {
            shape,
            rules,
            memory,
            table: memory.table(),
            budget,
            nodes: 0,
            reported: 0,
            node_limit: u64::MAX,
            cut: S::Word::ZERO,
        }
    }

    /// A lower bound on the score that reaches `target`, or an upper bound that does not.
    #[inline(always)]
    pub(super) fn search<C: Cpu>(
        &mut self,
        cpu: C,
        node: &Node<S::Word>,
        target: Score,
    ) -> Result<Score, Stopped> {
        cpu.run(
            #[inline(always)]
            || self.expand(cpu, node, target),
        )
    }

    #[inline(always)]
    fn expand<C: Cpu>(
        &mut self,
        cpu: C,
        node: &Node<S::Word>,
        target: Score,
    ) -> Result<Score, Stopped> {
        let (layout, rules) = (self.shape.layout(), self.rules);
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) {
            self.poll()?;
        }
        if !rules.has(Rule::SafeMoves) && node.winning_moves(&layout).any() {
            return Ok(win(node.empty));
        }
        if rules.has(Rule::Horizon)
            && let Some(bound) = node.horizon(rules).decide(target)
        {
            return Ok(bound);
        }
        let mut children = Children::<_, LANES>::new();
        let mut moves = node.moves;
        let mut lanes = 0u32;
        while moves.any() {
            let lane = layout.col_of(moves) as usize;
            children.fill(lane, moves.lowest(), &layout, node, rules);
            if children.floors[lane] >= target {
                self.cut = moves.lowest();
                return Ok(children.floors[lane]);
            }
            if rules.has(Rule::Mirror) && (node.mover | node.waiter).count() < 12 {
                let key = layout.key(node.waiter, node.mover | node.waiter | moves.lowest());
                children.keys[lane] = key.min(layout.mirror(key)).scramble(layout.key_bits());
            }
            self.table.prefetch(children.keys[lane]);
            lanes |= 1 << lane;
            moves = moves.without_lowest();
        }
        let mut best = -win(node.empty - 1);
        let mut open = [(0, 0); LANES];
        let mut count = 0;
        while lanes != 0 {
            let lane = lanes.trailing_zeros() as usize;
            lanes &= lanes - 1;
            match self
                .table
                .get(children.keys[lane])
                .bounds
                .decide(1 - target)
            {
                Some(bound) if -bound >= target => {
                    self.cut = children.stones[lane];
                    return Ok(-bound);
                }
                Some(bound) => best = best.max(-bound),
                None => {
                    open[count] = (-children.merits[lane], lane);
                    count += 1;
                }
            }
        }
        open[..count].sort_unstable();
        for &(_, lane) in &open[..count] {
            let before = self.nodes;
            let bound = self.search(cpu, &children.node(lane, node), 1 - target)?;
            let Entry { mut bounds, cost } = self.table.get(children.keys[lane]);
            bounds.learn(1 - target, bound);
            let cost = cost.max((self.nodes - before).ilog2().min(15));
            if rules.has(Rule::Table) {
                self.table.put(children.keys[lane], Entry { bounds, cost });
            }
            if -bound >= target {
                self.cut = children.stones[lane];
                return Ok(-bound);
            }
            best = best.max(-bound);
        }
        Ok(best)
    }

    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Result<(), Stopped> {
        self.report();
        self.memory.grow(self.budget);
        self.table = self.memory.table();
        if self.nodes >= self.node_limit {
            return Err(Stopped);
        }
        self.budget.check()
    }

    pub(super) fn report(&mut self) {
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.memory.count(nodes);
        self.budget.limits.progress().advance(nodes);
    }
}
