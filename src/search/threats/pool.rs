//! Keeps one copy of small wins that are equal.
//!
//! Wins are most of a tree's memory. A win is its moves and its zone, and the same few fours win in position
//! after position, with the same zone. So each new small win is looked up among the latest ones, and gives way
//! to its equal. That is hash consing, with a table in which a new entry replaces an old one.
//!
//! Only an [`Original`](super::win::Original) holds a position, and none is ever replaced.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rustc_hash::FxHasher;

use super::win::{Answer, Win, WinKind};

/// Only a win of up to so many steps is pooled. Larger ones are seldom equal.
const MOST_POOLED_STEPS: u32 = 64;

/// Equal wins mostly come close together, so 256 times as many slots save only a twentieth more.
const SLOTS: usize = 1 << 14;

struct Slot<const N: usize> {
    /// It saves a look at the win itself, which is seldom in the cache.
    hash: u64,
    win: Arc<Win<N>>,
}

impl<const N: usize> Win<N> {
    /// If so, the same copy may stand for several positions, and its address does not tell them apart.
    pub(super) fn may_be_pooled(&self) -> bool {
        self.steps <= MOST_POOLED_STEPS
    }
}

/// One thread's latest small wins.
pub(super) struct WinPool<const N: usize> {
    slots: Vec<Option<Slot<N>>>,
}

impl<const N: usize> WinPool<N> {
    pub(super) fn new() -> Self {
        let slots = std::iter::repeat_with(|| None).take(SLOTS).collect();
        Self { slots }
    }

    /// Puts equal wins in the place of the new parts of `win`, and gives the number of new `Win`s that are left.
    /// A part is new if nothing else holds it.
    pub(super) fn share(&mut self, win: &mut Arc<Win<N>>) -> u64 {
        let Some(new) = Arc::get_mut(win) else {
            return 0;
        };
        let in_parts = match &mut new.kind {
            WinKind::Vcf { .. } => 0,
            WinKind::Move(_, then) => self.share(then),
            WinKind::Replies(answers) => self.share_answers(answers),
            WinKind::Reused(original) => match Arc::get_mut(original) {
                // A new original has no equal, so neither has the win that holds it. Both are counted.
                Some(original) => return 2 + self.share(&mut original.win),
                None => 0,
            },
        };
        if !win.may_be_pooled() {
            return 1 + in_parts;
        }
        let hash = hash(win);
        let place = hash as usize % SLOTS;
        match &mut self.slots[place] {
            Some(old) if old.hash == hash && are_equal(&old.win, win) => {
                *win = old.win.clone();
                in_parts
            }
            slot => {
                let win = win.clone();
                *slot = Some(Slot { hash, win });
                1 + in_parts
            }
        }
    }

    pub(super) fn share_answers(&mut self, answers: &mut [Answer<N>]) -> u64 {
        let wins = answers.iter_mut().map(|answer| &mut answer.win);
        wins.map(|win| self.share(win)).sum()
    }
}

/// It takes in no address, so that a run on one thread repeats.
fn hash<const N: usize>(win: &Win<N>) -> u64 {
    let mut hasher = FxHasher::default();
    (win.zone.0, win.steps, win.first_move()).hash(&mut hasher);
    match &win.kind {
        WinKind::Vcf { fours, wider } => (fours, wider.0).hash(&mut hasher),
        WinKind::Move(..) => {}
        WinKind::Replies(answers) => {
            for answer in answers {
                (answer.stones.first(), answer.win.zone.0).hash(&mut hasher);
            }
        }
        WinKind::Reused(original) => original.stones.map(|own| own.0).hash(&mut hasher),
    }
    hasher.finish()
}

/// Equal parts have been pooled already, so parts are compared by address. `moves` and `steps` follow from them.
fn are_equal<const N: usize>(one: &Win<N>, other: &Win<N>) -> bool {
    let are_equal_answers = |(one, other): (&Answer<N>, &Answer<N>)| {
        one.stones == other.stones
            && one.is_wide == other.is_wide
            && Arc::ptr_eq(&one.win, &other.win)
    };
    let has_equal_kind = match (&one.kind, &other.kind) {
        (
            WinKind::Vcf { fours, wider },
            WinKind::Vcf {
                fours: other_fours,
                wider: other_wider,
            },
        ) => fours == other_fours && wider == other_wider,
        (WinKind::Move(cell, then), WinKind::Move(other_cell, other_then)) => {
            cell == other_cell && Arc::ptr_eq(then, other_then)
        }
        (WinKind::Replies(answers), WinKind::Replies(others)) => {
            answers.len() == others.len() && answers.iter().zip(others).all(are_equal_answers)
        }
        (WinKind::Reused(original), WinKind::Reused(other)) => Arc::ptr_eq(original, other),
        _ => false,
    };
    has_equal_kind && one.zone == other.zone
}
