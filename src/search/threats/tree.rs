//! Proof-number search, with the scout at its leaves and the network's guesses for numbers.

use std::hash::BuildHasher;
use std::sync::Arc;

use arrayvec::ArrayVec;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::Pruning;
use super::expand::{Found, Task};
use super::field::{ATTACKER, DEFENDER, Stones};
use super::guides::{self, Guide};
use super::node::{Defence, Edge, Id, Node, Turn, UNBORN};
use super::steer::{Reach, WASTE};
use super::view::Kind;
use super::win::Win;

pub(super) const ROOT: Id = 0;

/// A node's size, what is left of that, and its win.
type Standing<const N: usize> = (f32, f32, Option<Arc<Win<N>>>);

/// The nodes from the first down to a task, each with the move that led to it.
pub(super) type Path = Vec<(u16, Id)>;

pub(super) struct Tree<const N: usize> {
    pub(super) reach: Reach,
    pruning: Pruning,
    pub(super) nodes: Vec<Node<N>>,
    ids: HashTable<Id>,
    turn_bytes: u64,
    /// The steps of all the wins that it holds.
    steps: u64,
}

impl<const N: usize> Tree<N> {
    pub(super) fn new(stones: Stones<N>, is_attack: bool, reach: Reach, pruning: Pruning) -> Self {
        let mut tree = Self {
            reach,
            pruning,
            nodes: Vec::new(),
            ids: HashTable::new(),
            turn_bytes: 0,
            steps: 0,
        };
        tree.insert(Node::new(stones, is_attack, 100.0));
        tree
    }

    pub(super) fn root(&self) -> &Node<N> {
        &self.nodes[ROOT as usize]
    }

    pub(super) fn child(&self, edge: &Edge) -> Option<&Node<N>> {
        self.nodes.get(edge.node as usize)
    }

    /// About what it takes, with room for its nodes to be moved.
    pub(super) fn bytes(&self) -> u64 {
        self.nodes.len() as u64 * (2 * size_of::<Node<N>>() as u64 + 32)
            + self.turn_bytes
            + self.steps * Win::<N>::BYTES
    }

    /// At the first turn of the defender's that has a choice, on the favourite line: how many moves
    /// have been answered, and how many need an answer.
    pub(super) fn progress(&self) -> Option<(usize, usize)> {
        let mut turn = self.root().turn.as_ref()?;
        loop {
            match &turn.defence {
                Some(defence) if turn.kind != Kind::Forced => {
                    return Some((
                        turn.moves.len() - defence.replies.open.len(),
                        turn.moves.len(),
                    ));
                }
                _ => turn = self.child(self.best_attack(turn)?)?.turn.as_ref()?,
            }
        }
    }

    /// The stones say whose turn it is, since nobody passes in the tree.
    fn insert(&mut self, node: Node<N>) -> Id {
        let Self { nodes, ids, .. } = self;
        let hash = |&id: &Id| FxBuildHasher.hash_one(nodes[id as usize].stones);
        let entry = ids.entry(
            FxBuildHasher.hash_one(node.stones),
            |&id| nodes[id as usize].stones == node.stones,
            hash,
        );
        let id = *entry.or_insert(nodes.len() as Id).get();
        if id as usize == nodes.len() {
            nodes.push(node);
        }
        id
    }

    /// Brings a node up to date with its children.
    pub(super) fn refresh(&mut self, id: Id) {
        let node = &mut self.nodes[id as usize];
        if node.is_settled() {
            return;
        }
        let Some(mut turn) = node.turn.take() else {
            return;
        };
        let (size, left, win) = match &mut turn.defence {
            Some(defence) => self.add_up(&turn.edges, defence),
            None => self.choose(&turn),
        };
        let node = &mut self.nodes[id as usize];
        let win = win.map(|win| Win::kept(win, node.stones));
        self.steps += 2 * u64::from(win.is_some());
        (node.size, node.left, node.win, node.turn) = (size, left, win, Some(turn));
    }

    fn choose(&self, turn: &Turn<N>) -> Standing<N> {
        for edge in &turn.edges {
            if let Some(child) = self.child(edge)
                && let Some(win) = child.win.clone()
            {
                return (
                    1.0 + WASTE * child.size,
                    0.0,
                    Some(Win::after_move(edge.cell.into(), win)),
                );
            }
        }
        let Some(edge) = self.best_attack(turn) else {
            return (f32::INFINITY, f32::INFINITY, None);
        };
        let seen = |child: &Node<N>| (1.0 + WASTE * child.size, WASTE * child.left);
        let (size, left) = self.child(edge).map_or((edge.guess, edge.guess), seen);
        (size, left * edge.detour(), None)
    }

    fn add_up(&self, edges: &[Edge], defence: &mut Defence<N>) -> Standing<N> {
        for edge in edges {
            if defence.is_open(edge.cell.into())
                && let Some(child) = self.child(edge)
                && let Some(win) = child.win.clone()
            {
                defence.answer(edge.cell.into(), win, self.pruning);
                defence.done += child.size;
            }
        }
        let (mut size, mut left) = (1.0 + defence.done, 0.0);
        for edge in edges
            .iter()
            .filter(|edge| defence.is_open(edge.cell.into()))
        {
            let seen = |child: &Node<N>| (child.size, child.left);
            let own = self.child(edge).map_or((edge.guess, edge.guess), seen);
            (size, left) = (size + own.0, left + own.1);
        }
        let is_won = defence.replies.open.is_empty();
        (size, left, is_won.then(|| defence.replies.win()))
    }

    /// Takes the most useful piece of work below `first` that no thread has.
    pub(super) fn take(&mut self, first: Id, path: &mut Path) -> Option<Task<N>> {
        path.clear();
        let guide = [false, true]
            .into_iter()
            .find_map(|may_stray| self.descend((0, first), None, may_stray, path))?;
        let (mut guides, mut four) = (guide.into_iter().collect(), None);
        if let [.., (attack, parent), (reply, _)] = path[..]
            && let Some(defence) = self.nodes[parent as usize].defence()
        {
            guides::add_others(&mut guides, defence, reply.into());
            four = (defence.kind == Kind::Forced && parent != first).then_some(attack.into());
        }
        let node = &mut self.nodes[path.last()?.1 as usize];
        node.is_busy = true;
        Some(Task {
            stones: node.stones,
            is_attack: node.is_attack,
            reach: self.reach,
            expected: node.size,
            four,
            guides,
        })
    }

    pub(super) fn give(&mut self, path: &Path, (found, steps): (Found<N>, u64)) {
        self.steps += steps;
        let node = &mut self.nodes[path[path.len() - 1].1 as usize];
        node.is_busy = false;
        match found {
            Found::Win(win) => (node.size, node.left, node.win) = (1.0, 0.0, Some(win)),
            Found::Moves(turn) => {
                self.turn_bytes += turn.bytes();
                node.turn = Some(turn);
            }
            Found::Nothing => (node.size, node.left) = (f32::INFINITY, f32::INFINITY),
        }
        for &(_, id) in path.iter().rev() {
            self.nodes[id as usize].work = self.nodes[id as usize].work.saturating_add(1);
            self.refresh(id);
        }
    }

    /// Extends `path` to a task, and gives its guide. Only if it `may_stray` does it try the attacker's
    /// second choice, where the first is in hand.
    fn descend(
        &mut self,
        (cell, id): (u16, Id),
        guide: Guide<N>,
        may_stray: bool,
        path: &mut Path,
    ) -> Option<Guide<N>> {
        path.push((cell, id));
        let mut tried = ArrayVec::<u16, 4>::new();
        loop {
            let node = &self.nodes[id as usize];
            let next = match &node.turn {
                _ if node.is_busy || node.is_settled() || tried.is_full() => None,
                None => return Some(guide),
                Some(_) if node.is_attack && !tried.is_empty() && !may_stray => None,
                Some(_) => self.next(node, &tried),
            };
            let Some(&edge) = next else {
                path.pop();
                return None;
            };
            let then = match node.defence() {
                Some(defence) => guides::after_reply(guide.as_deref(), defence, edge.cell.into()),
                None => guide
                    .as_ref()
                    .and_then(|guide| guides::after_move(guide, edge.cell)),
            };
            let child = self.bear(id, edge);
            if let found @ Some(_) = self.descend((edge.cell, child), then, may_stray, path) {
                return found;
            }
            // The child may have been settled by way of another parent.
            self.refresh(id);
            if !self.nodes[child as usize].is_settled() {
                tried.push(edge.cell);
            }
        }
    }

    pub(super) fn bear(&mut self, id: Id, edge: Edge) -> Id {
        if edge.node != UNBORN {
            return edge.node;
        }
        let Node {
            mut stones,
            is_attack,
            ..
        } = self.nodes[id as usize];
        let side = if is_attack { ATTACKER } else { DEFENDER };
        stones[side] = stones[side].with(edge.cell.into());
        let child = self.insert(Node::new(stones, !is_attack, edge.guess));
        let edges = self.nodes[id as usize]
            .turn
            .iter_mut()
            .flat_map(|turn| &mut turn.edges);
        edges
            .filter(|own| own.cell == edge.cell)
            .for_each(|own| own.node = child);
        child
    }

    /// Drops the nodes that the root no longer needs. No work may be in hand.
    pub(super) fn sweep(&mut self) {
        let mut old: Vec<_> = std::mem::take(&mut self.nodes)
            .into_iter()
            .map(Ok::<_, Id>)
            .collect();
        (self.ids, self.turn_bytes) = (HashTable::new(), 0);
        let mut adopt = |tree: &mut Self, id: Id| {
            let entry = &mut old[id as usize];
            let id = std::mem::replace(entry, Err(UNBORN))
                .map_or_else(|moved| moved, |node| tree.insert(node));
            *entry = Err(id);
            id
        };
        adopt(self, ROOT);
        let mut next = 0;
        while let Some(node) = self.nodes.get_mut(next) {
            if let Some(mut turn) = node.turn.take().filter(|_| !node.is_settled()) {
                for at in 0..turn.edges.len() {
                    let edge = turn.edges[at];
                    let is_needed = edge.node != UNBORN && turn.is_open(&edge);
                    turn.edges[at].node = if is_needed {
                        adopt(self, edge.node)
                    } else {
                        UNBORN
                    };
                }
                self.turn_bytes += turn.bytes();
                self.nodes[next].turn = Some(turn);
            }
            next += 1;
        }
        drop(old);
        self.steps = self.count_steps();
    }

    fn count_steps(&self) -> u64 {
        let turns = self.nodes.iter().flat_map(|node| &node.turn);
        let answers = turns
            .flat_map(|turn| turn.answers())
            .map(|answer| &answer.win);
        let (mut seen, mut steps) = (FxHashSet::default(), 0);
        for win in answers.chain(self.nodes.iter().flat_map(|node| &node.win)) {
            if seen.insert(Arc::as_ptr(win).addr()) {
                steps += win.count(&mut |part| seen.insert(part));
            }
        }
        steps
    }
}

impl<const N: usize> Drop for Tree<N> {
    /// A large tree takes seconds to free, and the answer should not wait for that. If the system
    /// refuses the thread, it is freed here.
    fn drop(&mut self) {
        if self.nodes.len() > 100_000 {
            let nodes = std::mem::take(&mut self.nodes);
            _ = std::thread::Builder::new().spawn(move || drop(nodes));
        }
    }
}
