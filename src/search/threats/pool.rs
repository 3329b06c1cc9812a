//! Keeps one copy of small wins that are equal.
//!
//! Wins are most of a tree's memory. A win says nothing of its position, and the same few fours win in
//! position after position, with the same zone. So each new small win is looked up among the latest ones, and
//! gives way to its equal. That is hash consing, with a table that forgets.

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

    /// Puts equal wins in the place of the new parts of `win`, and gives the number of new steps that are left.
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

/// Equal parts have been pooled already, so parts are told apart by their addresses.
fn hash<const N: usize>(win: &Win<N>) -> u64 {
    let mut hasher = FxHasher::default();
    win.zone.0.hash(&mut hasher);
    match &win.kind {
        WinKind::Vcf { fours, wider } => (fours, wider.0).hash(&mut hasher),
        WinKind::Move(cell, then) => (cell, Arc::as_ptr(then)).hash(&mut hasher),
        WinKind::Replies(answers) => {
            for answer in answers {
                (answer.stones.first(), Arc::as_ptr(&answer.win)).hash(&mut hasher);
            }
        }
        WinKind::Reused(original) => Arc::as_ptr(original).hash(&mut hasher),
    }
    hasher.finish()
}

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
