//! Proof-number search, with the scout at its leaves.
//!
//! A node's *cost* is a guess at the work left to prove it: the least among the attacker's moves,
//! and the sum over the defender's. The search follows the cheapest attack and the dearest defence,
//! which is the likeliest to refute it. Costs only steer: a win is a [`Win`], whatever they say.

use std::hash::BuildHasher;
use std::sync::Arc;

use arrayvec::ArrayVec;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::expand::Task;
use super::field::{ATTACKER, DEFENDER, Stones};
use super::scout::Replies;
use super::win::{Step, Win, likeliest};
use super::{Pruning, Rule};
use crate::game::Bits;

pub(super) type Id = u32;
const UNBORN: Id = Id::MAX;
const ROOT: Id = 0;

/// The scout finds a win of so few steps for itself.
const SMALL_WIN: u32 = 60;

/// Which moves the attacker tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reach {
    Threats,
    Quiet,
}

/// What would follow if the defender passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A line.
    Forced,
    /// A win by fours.
    Threatened,
    /// A win by threats.
    Pressed,
    /// Nothing that the scout can see.
    Free,
}

#[derive(Clone, Copy)]
pub(super) struct Edge {
    cell: u16,
    node: Id,
    /// For an attack: its cost until it has been looked at, and what its cost is multiplied by.
    guess: f32,
    penalty: f32,
}

impl Edge {
    pub(super) fn new(cell: usize, guess: f32, penalty: f32) -> Self {
        Self {
            cell: cell as u16,
            node: UNBORN,
            guess,
            penalty,
        }
    }
}

pub(super) struct Defence<const N: usize> {
    pub(super) replies: Replies<N>,
    pub(super) kind: Kind,
    /// How many there are on the board.
    pub(super) stones: usize,
    /// The defender's own fours.
    pub(super) counters: Bits<N>,
    /// The moves that the scout has yet to try, the strongest last.
    pub(super) unsifted: Vec<u16>,
    /// Those that it could not answer.
    pub(super) edges: Vec<Edge>,
    /// The cost that the attack before this turn was expected to have.
    pub(super) expected: f32,
}

impl<const N: usize> Defence<N> {
    /// Under a threat only fours are used widely, so that the zone stays small.
    pub(super) fn answer(&mut self, cell: usize, win: Arc<Win<N>>, pruning: Pruning) {
        let may_widen =
            pruning.has(Rule::WinZones) && (win.is_fours() || self.kind >= Kind::Pressed);
        self.replies.answer(Some(cell), win, may_widen);
        self.edges
            .retain(|edge| self.replies.open.contains(edge.cell.into()));
    }

    /// Wins against other moves, which may show how to meet `cell`.
    pub(super) fn guides(&self, cell: usize) -> ArrayVec<Arc<Win<N>>, 3> {
        let answers = &self.replies.answers;
        if self.counters.contains(cell) {
            return [Win::after_replies(answers.clone(), Bits::EMPTY)]
                .into_iter()
                .collect();
        }
        let mut guides = ArrayVec::<Arc<Win<N>>, 3>::new();
        for answer in answers.iter().rev().filter(|answer| !answer.win.is_fours()) {
            if !guides.is_full()
                && guides
                    .iter()
                    .all(|guide| guide.first_move() != answer.win.first_move())
            {
                guides.push(answer.win.clone());
            }
        }
        guides
    }

    /// The cost of a move that the scout could not answer. A threat leaves the attack no easier than
    /// it was. After a quiet move, the fewer defences there are the weaker each is.
    fn guess(&self) -> f32 {
        let count = (self.edges.len()
            + self
                .replies
                .answers
                .iter()
                .filter(|answer| answer.win.size > 3 * SMALL_WIN)
                .count()) as f32;
        match self.kind {
            Kind::Forced => self.expected * 2.0,
            Kind::Threatened => self.expected * 1.3,
            Kind::Pressed => 3.0 * count.powf(0.8),
            Kind::Free if self.stones < 3 => 1e6,
            Kind::Free if self.stones < 5 => 1000.0,
            Kind::Free => 100.0,
        }
    }
}

pub(super) enum State<const N: usize> {
    Fresh,
    Busy,
    Attack(Box<[Edge]>),
    Defence(Box<Defence<N>>),
    Won(Arc<Win<N>>),
    /// No win is within reach. That proves nothing.
    Lost,
}

struct Node<const N: usize> {
    stones: Stones<N>,
    is_attack: bool,
    cost: f32,
    expected: f32,
    guide: Option<Arc<Win<N>>>,
    state: State<N>,
}

pub(super) struct Tree<const N: usize> {
    reach: Reach,
    pruning: Pruning,
    nodes: Vec<Node<N>>,
    ids: HashTable<Id>,
    /// Roughly what the nodes and their wins take.
    pub(super) bytes: u64,
}

impl<const N: usize> Tree<N> {
    pub(super) fn new(stones: Stones<N>, is_attack: bool, reach: Reach, pruning: Pruning) -> Self {
        let mut tree = Self {
            reach,
            pruning,
            nodes: Vec::new(),
            ids: HashTable::new(),
            bytes: 0,
        };
        let expected = if reach == Reach::Threats {
            1.0
        } else if (stones[0] | stones[1]).len() < 3 {
            1e5
        } else {
            10.0
        };
        tree.insert(Node {
            stones,
            is_attack,
            cost: expected,
            expected,
            guide: None,
            state: State::Fresh,
        });
        tree
    }

    pub(super) fn win(&self) -> Option<&Arc<Win<N>>> {
        self.won(ROOT)
    }

    /// Infinite once nothing is left to try.
    pub(super) fn cost(&self) -> f32 {
        self.node(ROOT).cost
    }

    /// At the first turn of the defender's that has a choice, on the favourite line: how many moves
    /// have been answered, and how many need an answer.
    pub(super) fn progress(&self) -> Option<(usize, usize)> {
        let mut id = ROOT;
        loop {
            id = match &self.nodes.get(id as usize)?.state {
                State::Attack(edges) => {
                    edges
                        .iter()
                        .min_by(|one, other| {
                            self.attack_cost(one).total_cmp(&self.attack_cost(other))
                        })?
                        .node
                }
                State::Defence(defence) if defence.kind == Kind::Forced => {
                    defence.edges.first()?.node
                }
                State::Defence(defence) => {
                    return Some((
                        defence.replies.answers.len(),
                        defence.replies.answers.len() + defence.replies.open.len(),
                    ));
                }
                _ => return None,
            };
        }
    }

    fn node(&self, id: Id) -> &Node<N> {
        &self.nodes[id as usize]
    }

    fn won(&self, id: Id) -> Option<&Arc<Win<N>>> {
        match &self.nodes.get(id as usize)?.state {
            State::Won(win) => Some(win),
            _ => None,
        }
    }

    /// The stones say whose turn it is, since nobody passes in the tree.
    fn insert(&mut self, node: Node<N>) -> Id {
        let Self {
            nodes, ids, bytes, ..
        } = self;
        let hash = |&id: &Id| FxBuildHasher.hash_one(nodes[id as usize].stones);
        let entry = ids.entry(
            FxBuildHasher.hash_one(node.stones),
            |&id| nodes[id as usize].stones == node.stones,
            hash,
        );
        let id = *entry.or_insert(nodes.len() as Id).get();
        if id as usize == nodes.len() {
            *bytes += 3 * size_of::<Node<N>>() as u64;
            nodes.push(node);
        }
        id
    }

    fn attack_cost(&self, edge: &Edge) -> f32 {
        match self.nodes.get(edge.node as usize) {
            Some(node) => node.cost * edge.penalty,
            None => edge.guess,
        }
    }

    fn defence_cost(&self, defence: &Defence<N>, guess: f32, edge: &Edge) -> f32 {
        match self.nodes.get(edge.node as usize) {
            Some(node) => node.cost,
            None if defence.counters.contains(edge.cell.into()) => guess * edge.guess / 2.0,
            None => guess * edge.guess,
        }
    }

    /// Brings a node up to date with its children.
    fn refresh(&mut self, id: Id) {
        let mut state = std::mem::replace(&mut self.nodes[id as usize].state, State::Busy);
        let mut cost = self.node(id).cost;
        match &mut state {
            State::Attack(edges) => {
                cost = edges
                    .iter()
                    .map(|edge| self.attack_cost(edge))
                    .fold(f32::INFINITY, f32::min);
                if let Some(win) = edges.iter().find_map(|edge| {
                    Some(Win::after_move(
                        edge.cell.into(),
                        self.won(edge.node)?.clone(),
                    ))
                }) {
                    state = State::Won(win);
                }
            }
            State::Defence(defence) => {
                while let Some((cell, win)) = defence
                    .edges
                    .iter()
                    .find_map(|edge| Some((edge.cell, self.won(edge.node)?)))
                {
                    defence.answer(cell.into(), win.clone(), self.pruning);
                }
                let guess = defence.guess();
                cost = defence
                    .edges
                    .iter()
                    .map(|edge| self.defence_cost(defence, guess, edge))
                    .sum::<f32>()
                    + 0.01;
                if defence.replies.open.is_empty()
                    && let State::Defence(defence) = std::mem::replace(&mut state, State::Busy)
                {
                    state = State::Won(defence.replies.win());
                }
            }
            _ => {}
        }
        let node = &mut self.nodes[id as usize];
        (node.cost, node.state) = match state {
            State::Won(_) => (0.0, state),
            State::Lost => (f32::INFINITY, state),
            _ if cost.is_infinite() => (cost, State::Lost),
            _ => (cost, state),
        };
        node.guide
            .take_if(|_| node.cost == 0.0 || node.cost.is_infinite());
    }

    /// Takes the most useful piece of work that no thread has. `path` leads to it from the root.
    pub(super) fn take(&mut self, path: &mut Vec<Id>) -> Option<(Stones<N>, Task<N>)> {
        path.clear();
        if !self.descend(ROOT, false, path) && !self.descend(ROOT, true, path) {
            return None;
        }
        let node = &mut self.nodes[*path.last()? as usize];
        let defence = match std::mem::replace(&mut node.state, State::Busy) {
            State::Defence(defence) => Some(defence),
            _ => None,
        };

        Some((
            node.stones,
            Task {
                is_attack: node.is_attack,
                reach: self.reach,
                expected: node.expected,
                guide: node.guide.clone(),
                defence,
            },
        ))
    }

    pub(super) fn give(&mut self, path: &[Id], state: State<N>) {
        let steps = match &state {
            State::Won(win) => win.size,
            State::Defence(defence) => {
                defence
                    .replies
                    .answers
                    .iter()
                    .map(|answer| answer.win.size)
                    .sum::<u32>()
                    / 2
                    + 3
            }
            _ => 2,
        };
        self.bytes += u64::from(steps) * 2 * size_of::<Win<N>>() as u64;
        if let Some(&leaf) = path.last() {
            self.nodes[leaf as usize].state = state;
        }
        path.iter().rev().for_each(|&id| self.refresh(id));
    }

    /// Only if it `may_stray` does it try the attacker's second choice, where the first is in hand.
    fn descend(&mut self, id: Id, may_stray: bool, path: &mut Vec<Id>) -> bool {
        path.push(id);
        self.refresh(id);
        let mut tried = ArrayVec::<u16, 4>::new();
        loop {
            let is_new = |edge: &&Edge| !tried.contains(&edge.cell);
            let edge = match &self.node(id).state {
                State::Fresh => return true,
                State::Defence(defence) if !defence.unsifted.is_empty() => return true,
                _ if tried.is_full() => None,
                State::Attack(_) if !tried.is_empty() && !may_stray => None,
                State::Attack(edges) => edges
                    .iter()
                    .filter(is_new)
                    .min_by(|one, other| self.attack_cost(one).total_cmp(&self.attack_cost(other))),
                State::Defence(defence) => {
                    let (guess, edges) =
                        (defence.guess(), defence.edges.iter().rev().filter(is_new));
                    edges.max_by(|one, other| {
                        self.defence_cost(defence, guess, one)
                            .total_cmp(&self.defence_cost(defence, guess, other))
                    })
                }
                _ => None,
            };
            let Some(&edge) = edge else {
                path.pop();
                return false;
            };
            let child = if edge.node == UNBORN {
                self.bear(id, edge)
            } else {
                edge.node
            };
            if self.descend(child, may_stray, path) {
                return true;
            }
            // The child may have been settled by way of another parent.
            self.refresh(id);
            tried.push(edge.cell);
        }
    }

    fn bear(&mut self, id: Id, edge: Edge) -> Id {
        let (parent, cell) = (self.node(id), usize::from(edge.cell));
        let mut stones = parent.stones;
        let side = if parent.is_attack { ATTACKER } else { DEFENDER };
        stones[side] = stones[side].with(cell);
        let (cost, expected, guide) = match &parent.state {
            State::Defence(defence) => {
                let inherited = parent
                    .guide
                    .as_ref()
                    .and_then(|guide| likeliest(guide.answers(), cell))
                    .cloned();
                let own = match defence.counters.contains(cell) {
                    true => defence.guides(cell).pop(),
                    false => defence
                        .replies
                        .answers
                        .iter()
                        .rev()
                        .find(|answer| answer.win.size > SMALL_WIN)
                        .map(|answer| answer.win.clone()),
                };
                (
                    self.defence_cost(defence, defence.guess(), &edge),
                    defence.guess(),
                    own.or(inherited),
                )
            }
            _ => {
                let then = parent.guide.as_ref().and_then(|guide| match &guide.step {
                    Step::Move(hint, then) => (*hint == edge.cell).then(|| then.clone()),
                    _ => Some(guide.clone()),
                });
                (edge.guess / edge.penalty, parent.expected, then)
            }
        };
        let child = self.insert(Node {
            stones,
            is_attack: !parent.is_attack,
            cost,
            expected,
            guide,
            state: State::Fresh,
        });
        edges_of(&mut self.nodes[id as usize].state)
            .iter_mut()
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
        (self.ids, self.bytes) = (HashTable::new(), 0);
        let mut adopt = |tree: &mut Self, id: Id| {
            let entry = &mut old[id as usize];
            let id = std::mem::replace(entry, Err(UNBORN))
                .map_or_else(|moved| moved, |node| tree.insert(node));
            *entry = Err(id);
            id
        };
        adopt(self, ROOT);
        let mut next = 0;
        while next < self.nodes.len() {
            let mut state = std::mem::replace(&mut self.nodes[next].state, State::Busy);
            edges_of(&mut state)
                .iter_mut()
                .filter(|edge| edge.node != UNBORN)
                .for_each(|edge| edge.node = adopt(self, edge.node));
            let steps: u64 = match &state {
                State::Won(win) => win.size.into(),
                State::Defence(defence) => {
                    3 + defence
                        .replies
                        .answers
                        .iter()
                        .map(|answer| u64::from(answer.win.size))
                        .sum::<u64>()
                }
                _ => 2,
            };
            self.bytes += steps * size_of::<Win<N>>() as u64;
            self.nodes[next].state = state;
            next += 1;
        }
    }
}

fn edges_of<const N: usize>(state: &mut State<N>) -> &mut [Edge] {
    match state {
        State::Attack(edges) => edges,
        State::Defence(defence) => &mut defence.edges,
        _ => &mut [],
    }
}
