//! Wins on open boards, for lines of 3 to 8, free or exact. It can only ever say yes.
//! `docs/internals/search-threats.md` has the outline.

mod course;
mod expand;
mod field;
#[cfg(test)]
mod fit;
mod fours;
mod guides;
mod network;
mod node;
mod scout;
mod steer;
#[cfg(test)]
mod tests;
mod tree;
mod view;
mod win;
mod write;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use course::Course;
use field::{ATTACKER, DEFENDER, Stones};
pub(super) use field::{LENGTHS, Layout};
use rustc_hash::FxHashMap;
pub(super) use scout::Scout;
pub(super) use steer::Reach;

use tree::{ROOT, Tree};
use win::Win;
pub(super) use write::write;

use super::pruning::{Pruning, Rule};
use super::team::Team;
use crate::game::{
    Bits, Cell, Game, Geometry, Goal, Length, Placement, Player, Position, Rules, Symmetry,
};
use crate::runtime::{Budget, Stopped};

/// The most positions whose wins are kept from one question to the next.
const MOST_KNOWN: usize = 1 << 10;

pub(super) struct Prover<const N: usize> {
    layout: Layout<N>,
    geometry: Geometry<N>,
    group: Vec<Symmetry>,
    pruning: Pruning,
    /// By the attacker's stones, the defender's, and whether the attacker is to move.
    known: Mutex<FxHashMap<(Stones<N>, bool), Course<N>>>,
    nodes: AtomicU64,
}

/// One search for one player's win, which can be left and taken up again.
pub(super) struct Hunt<const N: usize> {
    pub(super) attacker: Player,
    pub(super) reach: Reach,

    key: (Stones<N>, bool),
    tree: Mutex<Tree<N>>,
    /// The nodes to give to fours of any kind, until those have all been tried.
    fours: Option<u64>,
    is_full: bool,
}

impl<const N: usize> Hunt<N> {
    /// A guess at the work left; infinite once there is nothing more to try.
    pub(super) fn cost(&self) -> f32 {
        if self.is_full && self.fours.is_none() {
            f32::INFINITY
        } else {
            lock(&self.tree)
                .root()
                .left
                .min(self.fours.map_or(f32::INFINITY, |_| f32::MAX))
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        lock(&self.tree).bytes()
    }

    /// How many of the replies to the favourite first move are still open, and how many there were.
    pub(super) fn progress(&self) -> Option<(usize, usize)> {
        lock(&self.tree).progress()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn key<const N: usize>(position: &Position, attacker: Player) -> (Stones<N>, bool) {
    let board = position.board();
    (
        [board.stones(attacker), board.stones(attacker.opponent())],
        position.mover() == attacker,
    )
}

impl<const N: usize> Prover<N> {
    pub(super) fn new(game: Game, pruning: Pruning) -> Option<Self> {
        match game.rules() {
            Rules(Placement::Free, Goal::MakeLine, Length::AtLeast | Length::Exactly)
                if LENGTHS.contains(&game.k()) => {}
            Rules(
                Placement::Free | Placement::Gravity,
                Goal::MakeLine | Goal::AvoidLine,
                Length::AtLeast | Length::Exactly,
            ) => return None,
        }
        Some(Self {
            layout: Layout::new(game),
            geometry: Geometry::new(game),
            group: Symmetry::group(game),
            pruning,
            known: Mutex::default(),
            nodes: AtomicU64::new(0),
        })
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// `None` if the defender has a run of k or more, which the search would take for a line.
    pub(super) fn hunt(
        &self,
        position: &Position,
        attacker: Player,
        reach: Reach,
    ) -> Option<Hunt<N>> {
        let key = key(position, attacker);
        let fours = (key.1 && reach == Reach::Threats).then_some(1 << 12);
        let tree = Mutex::new(Tree::new(key.0, key.1, reach, self.pruning));
        (!self.geometry.has_line(key.0[DEFENDER])).then_some(Hunt {
            attacker,
            reach,
            key,
            tree,
            fours,
            is_full: false,
        })
    }

    /// Goes on with `hunt` until the budget ends, keeping its tree within `bytes`. Says if it has won.
    pub(super) fn pursue(
        &self,
        hunt: &mut Hunt<N>,
        threads: usize,
        bytes: u64,
        budget: &Budget<'_>,
    ) -> bool {
        let mut scouts: Vec<_> = (0..threads)
            .map(|_| Scout::new(&self.layout, self.pruning))
            .collect();
        let mut win = None;
        if let Some(nodes) = hunt.fours {
            let scout = &mut scouts[0];
            scout.field.load(hunt.key.0);
            scout.allow(nodes);
            win = scout.any_fours().map(|fours| scout.win_by(&fours));
            // A search of fours does not watch the clock, so it must stay short.
            hunt.fours = (scout.is_spent() && nodes < 1 << 16).then_some(2 * nodes);
        }
        let work = |scout: &mut Scout<'_, N>, _| {
            let mut path = Vec::new();
            loop {
                budget.check()?;
                let mut tree = lock(&hunt.tree);
                if tree.root().is_settled() || tree.bytes() > bytes {
                    return Ok::<_, Stopped>(());
                }
                let task = tree.take(ROOT, &mut path);
                drop(tree);
                let Some(task) = task else {
                    std::thread::yield_now();
                    continue;
                };
                let before = scout.nodes;

                let found = scout.work(&task, &self.group);
                budget.limits.progress().advance(scout.nodes - before);
                lock(&hunt.tree).give(&path, found);
            }
        };
        if win.is_none() && !hunt.is_full && Team::run(&mut scouts, work).is_ok() {
            let mut tree = lock(&hunt.tree);
            if !tree.root().is_settled() && tree.bytes() > bytes {
                tree.sweep();
                hunt.is_full = tree.bytes() > bytes / 10 * 9;
            }
        }
        self.nodes
            .fetch_add(scouts.iter().map(|scout| scout.nodes).sum(), Relaxed);
        let win = win.or_else(|| lock(&hunt.tree).root().win.clone());
        win.map(|win| self.remember(hunt.key, Course::new(win, hunt.key.0)))
            .is_some()
    }

    fn remember(&self, key: (Stones<N>, bool), course: Course<N>) {
        let mut known = lock(&self.known);
        if known.len() >= MOST_KNOWN {
            known.clear();
        }
        known.entry(key).or_insert(course);
    }

    /// The course of a known win here, or of one that up to `back` moves have followed.
    fn course(&self, (stones, is_attack): (Stones<N>, bool), back: usize) -> Option<Course<N>> {
        let known = lock(&self.known);
        if let found @ Some(_) = known.get(&(stones, is_attack)).cloned() {
            return found;
        }
        let leads_here = |(own, _): &(Stones<N>, bool)| {
            own[0].is_subset(stones[0]) && own[1].is_subset(stones[1])
        };
        if back == 0 || !known.keys().any(leads_here) {
            return None;
        }
        drop(known);
        let last = if is_attack { DEFENDER } else { ATTACKER };
        let course = stones[last].into_iter().find_map(|cell| {
            let before = stones.map(|own| own.without(cell));
            let course = self.course((before, !is_attack), back - 1)?;
            match is_attack {
                true => Some(course.defend(cell, &self.geometry)),
                false => course
                    .attack()
                    .filter(|(own, _)| *own == cell && self.winning_cell(before).is_none())
                    .map(|(_, next)| next),
            }
        })?;
        self.remember((stones, is_attack), course.clone());
        Some(course)
    }

    fn winning_cell(&self, stones: Stones<N>) -> Option<usize> {
        (self.geometry.completions(stones[ATTACKER]) & !(stones[ATTACKER] | stones[DEFENDER]))
            .first()
    }

    /// A win that was proved at exactly this position.
    pub(super) fn win(&self, position: &Position, attacker: Player) -> Option<Arc<Win<N>>> {
        let key = key(position, attacker);
        lock(&self.known)
            .get(&key)
            .filter(|course| course.is_at(key.0))
            .map(|course| course.win().clone())
    }

    /// Of a known win in an unfinished position: the most plies that it takes, and a line of it in
    /// which the defender resists.
    pub(super) fn forced_win(
        &self,
        position: &Position,
        attacker: Player,
    ) -> Option<(usize, Vec<Cell>)> {
        let (mut stones, mut is_attack) = key(position, attacker);
        let mut course = self.course((stones, is_attack), 2)?;
        let (plies, mut line) = (2 * course.moves() - usize::from(is_attack), Vec::new());
        loop {
            let (empty, winning): (Bits<N>, _) = (
                self.geometry.full & !(stones[0] | stones[1]),
                self.winning_cell(stones),
            );
            let cell = match (is_attack, winning) {
                (true, Some(cell)) => {
                    line.push(self.geometry.game.cell(cell));
                    return Some((plies, line));
                }
                (true, None) => {
                    let (cell, next) = course.attack()?;
                    course = next;
                    cell
                }
                (false, _) => {
                    let own = || {
                        course
                            .defences(&self.geometry)
                            .into_iter()
                            .find(|&cell| empty.contains(cell))
                    };
                    let cell = winning.or_else(own).or(empty.first())?;
                    course = course.defend(cell, &self.geometry);
                    cell
                }
            };
            line.push(self.geometry.game.cell(cell));
            stones[usize::from(!is_attack)] = stones[usize::from(!is_attack)].with(cell);
            is_attack = !is_attack;
        }
    }
}
