//! One thread's search for whether a score reaches a target.
//!
//! Each function gives a lower bound on the mover's score that reaches the target, or an upper
//! bound that does not. A position's table entry is read and written by its parent.

use std::sync::Arc;

use super::GravityEngine;
use super::children::{Child, Children, LaneSet, Ranked, key_after, lanes_fit_vectors, mirrors};
use super::node::{GravityNode, horizon};
use super::order::{self, History};
use super::score::{Score, win};
use super::shape::Shape;
use super::table::{ScoreEntry, ScoreTable};
use super::top_order::{self, Occasion, TopOrder};
use super::word::Word;
use crate::runtime::{Budget, Cpu, CpuPath, Kernel, Stopped};
use crate::search::pruning::Rule;
use crate::search::team::Team;

/// Nodes between looks at the clock and at other threads.
const POLL: u64 = 128;
/// Nodes between reports of progress.
const REPORT: u64 = 1 << 12;
/// With fewer empty cells a proof is cheap and soon useless, so it stays in the thread's cache.
const SHARED_EMPTY: i32 = 20;
/// With fewer, telling the team about a position costs more than searching it twice.
const TEAM_EMPTY: i32 = SHARED_EMPTY + 4;

type Found = Result<Score, Stopped>;

/// A position that this thread is in and another has decided.
#[derive(Clone, Copy)]
struct Overtaken {
    /// In the worker's path.
    place: usize,
    bound: Score,
}

/// Aligned so that no two threads write to one cache line.
#[repr(align(128))]
pub(super) struct GravityWorker<'a, S: Shape, const LANES: usize> {
    engine: &'a GravityEngine<S, LANES>,
    budget: &'a Budget<'a>,
    table: Arc<ScoreTable<S::Word>>,
    private: Option<ScoreTable<S::Word>>,
    /// For an even and an odd number of empty cells.
    history: [History; 2],
    /// `None` until the search has proved to be a long one.
    top_order: Option<Box<TopOrder>>,
    /// The bit of the move that led to the node in hand.
    last_move: u32,
    team: Option<Arc<Team>>,
    /// In a team, the key and target of each shared position that this thread is in.
    path: Vec<(S::Word, Score)>,
    overtaken: Option<Overtaken>,
    nodes: u64,
    reported: u64,
    node_limit: u64,
    /// The last move that reached its target.
    cut: S::Word,
}

/// A search from the root, to be compiled for each instruction set.
struct RootSearch<'p, 'a, S: Shape, const LANES: usize> {
    worker: &'p mut GravityWorker<'a, S, LANES>,
    root: &'p GravityNode<S::Word>,
    target: Score,
}

impl<S: Shape, const LANES: usize> Kernel for RootSearch<'_, '_, S, LANES> {
    type Output = Found;

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) -> Found {
        // Where the lanes do not fit vectors, AVX-512 adds nothing to AVX2, so it gets no copy.
        if const { matches!(C::PATH, CpuPath::Avx512) && !lanes_fit_vectors::<S::Word, LANES>() } {
            CpuPath::Avx2.dispatch(self)
        } else {
            self.worker.search(cpu, self.root, self.target)
        }
    }
}

impl<'a, S: Shape, const LANES: usize> GravityWorker<'a, S, LANES> {
    pub(super) fn new(engine: &'a GravityEngine<S, LANES>, budget: &'a Budget<'a>) -> Self {
        Self {
            engine,
            budget,
            table: engine.memory.table(),
            private: engine.memory.lend(),
            history: [History::BLANK; 2],
            top_order: None,
            last_move: 0,
            team: None,
            path: Vec::new(),
            overtaken: None,
            nodes: 0,
            reported: 0,
            node_limit: 0,
            cut: S::Word::ZERO,
        }
    }

    /// Searches stop after about `nodes` more nodes.
    pub(super) fn allow(&mut self, nodes: u64) {
        self.node_limit = self.nodes.saturating_add(nodes);
    }

    /// A bound and, if it reaches `target`, a move that is sure of it. The root's horizon must
    /// leave `target` open.
    pub(super) fn prove(
        &mut self,
        root: &GravityNode<S::Word>,
        target: Score,
        team: Option<Arc<Team>>,
    ) -> Result<(Score, S::Word), Stopped> {
        self.team = team;
        self.last_move = 0;
        if self.top_order.is_none() && self.node_limit >= top_order::LEAST_NODES {
            self.top_order = Some(TopOrder::new(self.engine.shape.layout().game()));
        }
        let found = self.engine.setup.cpu.dispatch(RootSearch {
            worker: self,
            root,
            target,
        });
        self.team = None;
        Ok((found?, self.cut))
    }

    /// Each level of the recursion enters the instruction set again, since only inlined code gets it.
    #[inline(always)]
    fn search<C: Cpu>(&mut self, cpu: C, node: &GravityNode<S::Word>, target: Score) -> Found {
        cpu.run(
            #[inline(always)]
            move || self.visit(cpu, node, target),
        )
    }

    #[inline(always)]
    fn visit<C: Cpu>(&mut self, cpu: C, node: &GravityNode<S::Word>, target: Score) -> Found {
        let pruning = self.engine.setup.pruning;
        self.nodes += 1;
        if self.nodes.is_multiple_of(POLL) {
            self.poll()?;
        }
        if !pruning.has(Rule::SafeMoves) && node.winning_moves(&self.engine.shape.layout()).any() {
            return Ok(win(node.empty));
        }
        if pruning.has(Rule::Horizon)
            && let Some(bound) = horizon(node.empty, pruning).decide(target)
        {
            return Ok(bound);
        }
        if node.moves.without_lowest().any() {
            self.choose(cpu, node, target)
        } else if node.moves.any() {
            let bound = self.play_forced(cpu, node, target);
            self.cut = node.moves;
            bound
        } else {
            Ok(-win(node.empty - 1))
        }
    }

    /// For a node with one move.
    #[inline(always)]
    fn play_forced<C: Cpu>(&mut self, cpu: C, node: &GravityNode<S::Word>, target: Score) -> Found {
        let layout = self.engine.shape.layout();
        let pruning = self.engine.setup.pruning;
        let key = key_after(&layout, node, node.moves, mirrors(&layout, node, pruning));
        self.table(node.empty - 1).prefetch(key);
        let (child, floor) = Child::new(&layout, node, node.moves, pruning);
        if floor >= target {
            return Ok(floor);
        }
        let known = self.table(node.empty - 1).get(key).bounds;
        match known.decide(1 - target) {
            Some(bound) => Ok(-bound),
            None => {
                self.last_move = node.moves.first();
                self.play(cpu, &child.node(node), key, target)
            }
        }
    }

    /// For a node with several moves. All are examined and looked up before any is searched.
    #[inline(always)]
    fn choose<C: Cpu>(&mut self, cpu: C, node: &GravityNode<S::Word>, target: Score) -> Found {
        let layout = self.engine.shape.layout();
        let pruning = self.engine.setup.pruning;
        let columns = &self.engine.columns;
        let table = self.table(node.empty - 1);
        let mut children = Children::new::<C>(&layout, columns, node, pruning);
        for lane in children.lanes {
            table.prefetch(children.keys[lane]);
        }
        let mut sure = children.examine::<C>(&layout, node, pruning);
        if sure.number() < target {
            // No move wins on the third ply, so each leaves a reply that is safe.
            let ceiling = -horizon(node.empty - 1, pruning).least;
            if pruning.has(Rule::Horizon) && ceiling < target {
                return Ok(ceiling);
            }
            children.rank::<C>(
                &layout,
                columns,
                node,
                order::weights(node.empty, target, pruning),
                &self.history[node.side()],
            );
            // The table may show that a move reaches the target, or that it cannot.
            let mut best = -win(node.empty - 1);
            let mut open = LaneSet::default();
            for lane in children.lanes {
                let bounds = table.get(children.keys[lane]).bounds;
                let floor = -bounds.most;
                let ceiling = -bounds.least;
                sure = sure.max(Ranked::new(floor, lane));
                best = best.max(if ceiling < target { ceiling } else { best });
                open.toggle(lane, ceiling >= target);
            }
            if sure.number() < target {
                return Ok(best.max(self.play_each(cpu, node, &mut children, open, target)?));
            }
        }
        self.cut = children.stones[sure.lane()];
        Ok(sure.number())
    }

    /// Tries the moves of `open` until one reaches `target`.
    #[inline(always)]
    fn play_each<C: Cpu>(
        &mut self,
        cpu: C,
        node: &GravityNode<S::Word>,
        children: &mut Children<S::Word, LANES>,
        mut open: LaneSet,
        target: Score,
    ) -> Found {
        let mut best = Score::MIN;
        let mut failed = S::Word::ZERO;
        let occasion = Occasion {
            empty: node.empty,
            last_move: self.last_move,
        };
        let is_near_top = node.empty >= top_order::LEAST_EMPTY;
        if is_near_top && !open.is_empty() {
            self.reorder(node, children, occasion);
        }
        while !open.is_empty() {
            // After the first move has failed, put off those that another thread is in.
            let mut among = open;
            if failed.any()
                && let Some(team) = self.team_at(node.empty - 1)
            {
                open.for_each(|lane| {
                    among.toggle(lane, team.is_busy(children.keys[lane].low_word()))
                });
            }
            let lane = children.most_promising(if among.is_empty() { open } else { among });
            open.toggle(lane, true);
            let child = children.child(lane);
            self.last_move = child.stone.first();
            let bound = self.play(cpu, &child.node(node), children.keys[lane], target)?;
            if bound >= target {
                self.history[node.side()].record(child.stone, failed);
                if is_near_top && let Some(top_order) = &mut self.top_order {
                    top_order.record(occasion, child.stone, failed);
                }
                self.cut = child.stone;
                return Ok(bound);
            }
            best = best.max(bound);
            failed = failed | child.stone;
        }
        Ok(best)
    }

    #[inline(never)]
    fn reorder(
        &mut self,
        node: &GravityNode<S::Word>,
        children: &mut Children<S::Word, LANES>,
        occasion: Occasion,
    ) {
        if let Some(top_order) = &mut self.top_order {
            children.add_merits(&top_order.gains(
                &self.engine.shape.layout(),
                node,
                occasion,
                self.nodes,
            ));
        }
    }

    /// Searches `child` and stores what that proves. The target and the result are the parent's.
    #[inline(always)]
    fn play<C: Cpu>(
        &mut self,
        cpu: C,
        child: &GravityNode<S::Word>,
        key: S::Word,
        target: Score,
    ) -> Found {
        let before = self.nodes;
        let target = 1 - target;
        let bound = match self.team_at(child.empty) {
            Some(_) => self.search_in_team(cpu, child, key, target)?,
            None => self.search(cpu, child, target)?,
        };
        if self.engine.setup.pruning.has(Rule::Table) {
            let table = self.table(child.empty);
            let ScoreEntry { mut bounds, cost } = table.get(key);
            bounds.learn(target, bound);
            let cost = cost.max(((self.nodes - before) | 1).ilog2().min(15));
            table.put(key, ScoreEntry { bounds, cost });
        }
        Ok(-bound)
    }

    /// Tells the team that this thread is in `node`, and leaves it if another thread decides it first.
    #[inline(never)]
    fn search_in_team<C: Cpu>(
        &mut self,
        cpu: C,
        node: &GravityNode<S::Word>,
        key: S::Word,
        target: Score,
    ) -> Found {
        if let Some(bound) = self.table.get(key).bounds.decide(target) {
            return Ok(bound);
        }
        if let Some(team) = &self.team {
            team.enter(key.low_word());
        }
        self.path.push((key, target));
        let found = self.search(cpu, node, target);
        self.path.pop();
        if let Some(team) = &self.team {
            team.leave(key.low_word());
        }
        let here = self.path.len();
        match self.overtaken.take_if(|overtaken| overtaken.place == here) {
            Some(overtaken) => Ok(overtaken.bound),
            None => found,
        }
    }

    #[inline(always)]
    fn team_at(&self, empty: i32) -> Option<&Team> {
        self.team.as_deref().filter(|_| empty >= TEAM_EMPTY)
    }

    #[inline(always)]
    fn table(&self, empty: i32) -> &ScoreTable<S::Word> {
        match &self.private {
            Some(private) if empty < SHARED_EMPTY => private,
            _ => &self.table,
        }
    }

    /// Fails to unwind the search: all the way, or as far as `overtaken`.
    #[cold]
    #[inline(never)]
    fn poll(&mut self) -> Result<(), Stopped> {
        if self.nodes.is_multiple_of(REPORT) {
            self.report();
            self.engine.memory.grow(self.budget);
            self.table = self.engine.memory.table();
        }
        if self.nodes.is_multiple_of(4 * POLL) {
            self.budget.check()?;
        }
        if self.nodes >= self.node_limit || self.team.as_deref().is_some_and(Team::is_done) {
            return Err(Stopped);
        }
        self.overtaken = self
            .path
            .iter()
            .enumerate()
            .find_map(|(place, &(key, target))| {
                let bound = self.table.get(key).bounds.decide(target)?;
                Some(Overtaken { place, bound })
            });
        self.overtaken.map_or(Ok(()), |_| Err(Stopped))
    }

    fn report(&mut self) {
        let nodes = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.engine.memory.count(nodes);
        self.budget.limits.progress().advance(nodes);
    }
}

impl<S: Shape, const LANES: usize> Drop for GravityWorker<'_, S, LANES> {
    fn drop(&mut self) {
        self.report();
        self.engine.memory.take_back(self.private.take());
    }
}
