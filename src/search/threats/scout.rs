//! A quick search for a win by threats: moves that would win by fours if they were ignored.
//!
//! After Allis, the defender is given all the real defences to a threat at once, so the attack is
//! one line of play. That is sound, since no stone hurts the defender. Only the defender's own fours
//! branch off, and they are tried last, with the win already found as a guide.

use std::hash::BuildHasher;
use std::sync::Arc;

use arrayvec::ArrayVec;
use rustc_hash::FxBuildHasher;

use super::field::{ATTACKER, CLOSED_THREE, DEFENDER, Field, Layout, Mark};
use super::fours::Fours;
use super::network::{Network, Thought};
use super::view::View;
use super::win::{Answer, Gift, Step, Win, likeliest};
use super::{Pruning, Rule};
use crate::game::Bits;

const FAILURE_BITS: u32 = 16;
/// Each threat takes 1 to 3 of the effort. The best moves come first, so a deep first try is quickest.
const FIRST_EFFORT: u8 = 8;
/// A threat with more real defences is left to the tree.
const MOST_DEFENCES: usize = 4;
/// The effort that may go into mending a guide where it fails.
const MENDING: u8 = 2;

/// One thread's board, and what it has failed to win.
pub(in crate::search) struct Scout<'a, const N: usize> {
    pub(super) field: Box<Field<'a, N>>,
    pub(super) pruning: Pruning,
    /// In place of the fitted ones.
    pub(super) networks: Option<&'a [Network]>,
    pub(super) view: View,
    pub(super) thought: Thought,
    pub(super) nodes: u64,
    limit: u64,
    /// Part of a position's hash, then the effort that found nothing. A clash can only lose a win.
    failures: Vec<u32>,
    /// Whether more effort would have tried more moves.
    was_cut: bool,
}

/// What is left to prove at a turn of the defender's.
pub(super) struct Replies<const N: usize> {
    pub(super) answers: Vec<Answer<N>>,
    /// The moves that have no answer yet.
    pub(super) open: Bits<N>,
    /// Where an extra stone would matter at once.
    pub(super) zone: Bits<N>,
}

impl<const N: usize> Replies<N> {
    /// A win after one move of the defender's, or after a pass, also answers any move outside its
    /// zone: it stands without the one stone, and with the other.
    pub(super) fn answer(&mut self, cell: Option<usize>, win: Arc<Win<N>>, may_widen: bool) {
        self.open = cell.map_or(self.open, |cell| self.open.without(cell));
        let is_wide = may_widen && !self.open.is_subset(win.zone);
        if is_wide {
            self.open &= win.zone;
        }
        self.answers.push(Answer::to(cell, is_wide, win));
    }

    pub(super) fn win(&mut self) -> Arc<Win<N>> {
        debug_assert!(self.open.is_empty() && !self.answers.is_empty());
        Win::after_replies(std::mem::take(&mut self.answers), self.zone)
    }
}

impl<'a, const N: usize> Scout<'a, N> {
    pub(in crate::search) fn new(layout: &'a Layout<N>, pruning: Pruning) -> Self {
        Self {
            field: Field::new(layout),
            pruning,
            networks: None,
            view: View::default(),
            thought: Thought::default(),
            nodes: 0,
            limit: 0,
            failures: vec![0; 1 << FAILURE_BITS],
            was_cut: false,
        }
    }

    /// Searches give up after this many more nodes.
    pub(super) fn allow(&mut self, nodes: u64) {
        self.limit = self.nodes.saturating_add(nodes);
    }

    pub(super) fn is_spent(&self) -> bool {
        self.nodes > self.limit
    }

    fn failure(&mut self, kind: u8) -> (&mut u32, u32) {
        let hash = FxBuildHasher
            .hash_one((self.field.stones, kind))
            .wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (
            &mut self.failures[(hash >> (64 - FAILURE_BITS)) as usize],
            (hash >> 16) as u32 & !0xFF,
        )
    }

    pub(super) fn has_failed(&mut self, kind: u8, effort: u8) -> bool {
        let (&mut entry, mark) = self.failure(kind);
        entry & !0xFF == mark && entry as u8 >= effort
    }

    pub(super) fn note_failure(&mut self, kind: u8, effort: u8) {
        if !self.is_spent() {
            let (entry, mark) = self.failure(kind);
            *entry = mark | u32::from(effort);
        }
    }

    /// A win for the attacker, who is to move, found within about `nodes`.
    pub(super) fn search(&mut self, nodes: u64) -> Option<Arc<Win<N>>> {
        self.allow(nodes);
        for effort in (FIRST_EFFORT..60).step_by(4) {
            self.was_cut = false;
            let win = self.attack(effort, [0; 4], None);
            if win.is_some() || self.is_spent() || !self.was_cut {
                return win;
            }
        }
        None
    }

    /// As [`Self::search`], for these stones of the attacker's and the defender's.
    pub(in crate::search) fn search_at(
        &mut self,
        stones: [Bits<N>; 2],
        nodes: u64,
    ) -> Option<Arc<Win<N>>> {
        self.field.load(stones);
        self.search(nodes)
    }

    /// A win much like `guide`, which is one for a similar position.
    pub(super) fn imitate(&mut self, guide: &Win<N>, nodes: u64) -> Option<Arc<Win<N>>> {
        self.allow(nodes.min(100 + 30 * u64::from(guide.size)));
        self.attack(0, [0; 4], Some(guide))
    }

    /// The attacker's turn. Their last free move came after the mark `since`.
    fn attack(&mut self, effort: u8, since: Mark, guide: Option<&Win<N>>) -> Option<Arc<Win<N>>> {
        self.nodes += 1;
        if let Some(fours) = self.fours(ATTACKER) {
            return Some(self.win_by(&fours));
        }
        let threats = self.field.gaps(DEFENDER, 1);
        if self.is_spent() || threats.len() > 1 {
            return None;
        }
        let (hint, answers) = match guide.map(Win::own_step) {
            Some(Step::Move(cell, then)) => (Some(usize::from(*cell)), then.answers()),
            Some(Step::Replies(answers)) => (None, &answers[..]),
            _ => (None, &[][..]),
        };
        if let Some(block) = threats.first() {
            return self.try_move(block, effort, Some(since), answers);
        }
        if let Some(cell) = hint.filter(|&cell| self.field.empty.contains(cell))
            && let Some(win) = self.try_move(cell, effort, None, answers)
        {
            return Some(win);
        }
        let effort = if guide.is_some() {
            effort.max(MENDING)
        } else {
            effort
        };
        if effort == 0 || self.has_failed(0, effort) {
            self.was_cut = true;
            return None;
        }
        for (_, cost, cell) in self.threats(effort, since) {
            if let Some(win) = self.try_move(cell.into(), effort - cost, None, &[]) {
                return Some(win);
            }
        }
        self.note_failure(0, effort);
        None
    }

    /// The threats worth `effort`, the best first, each with its cost. One that does not build on the
    /// last move costs more, and one that builds nothing across it is left out.
    fn threats(&mut self, effort: u8, since: Mark) -> ArrayVec<(i32, u8, u16), 48> {
        let field = &self.field;
        let (fours, mut threes) = (
            field.gaps(ATTACKER, 2),
            field.gaps_and_crossings(ATTACKER, 3)[1],
        );
        let [theirs, their_doubles] = field.gaps_and_crossings(DEFENDER, 2);
        if !their_doubles.is_empty() {
            threes &= theirs;
        }
        let related = field.new_gaps(ATTACKER, 2, since) | field.new_gaps(ATTACKER, 3, since);
        let mut found = ArrayVec::new();
        for cell in fours | threes {
            let cost = if related.contains(cell) { 1 } else { 2 };
            if cost > effort {
                self.was_cut = true;
                continue;
            }
            let shapes = field.shapes(ATTACKER, cell);
            let (sum, best) = (
                shapes.iter().sum::<i32>(),
                shapes.into_iter().fold(0, i32::max),
            );
            let across = shapes.into_iter().filter(|&shape| shape > 3).count();
            if across > 1 || theirs.contains(cell) {
                let cost = cost + u8::from(sum - best < CLOSED_THREE);
                self.was_cut |= cost > effort;
                if cost <= effort {
                    _ = found.try_push((best / 2 - sum, cost, cell as u16));
                }
            }
        }
        found.sort_unstable();
        found
    }

    fn try_move(
        &mut self,
        cell: usize,
        effort: u8,
        since: Option<Mark>,
        guides: &[Answer<N>],
    ) -> Option<Arc<Win<N>>> {
        let mark = self.field.play(ATTACKER, cell);
        let win = self.defend(effort, since.unwrap_or(mark), guides);
        self.field.undo(ATTACKER, cell, mark);
        Some(Win::after_move(cell, win?))
    }

    /// The defender's moves before any is answered: a threat must be blocked. `None` if they can
    /// make a line, or the board is full.
    pub(super) fn replies(&self) -> Option<Replies<N>> {
        let threats = self.field.gaps(ATTACKER, 1);
        let open = match threats.first() {
            Some(block) if self.pruning.has(Rule::ForcedReplies) => Bits::single(block),
            _ => self.field.empty,
        };
        let zone = threats | self.field.gaps(DEFENDER, 2);
        (self.field.gaps(DEFENDER, 1).is_empty() && !open.is_empty()).then(|| Replies {
            answers: Vec::new(),
            open,
            zone,
        })
    }

    /// What `work` finds once the defender has played `cell`.
    #[inline]
    pub(super) fn after<T>(&mut self, cell: usize, work: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.field.play(DEFENDER, cell);
        let found = work(self);
        self.field.undo(DEFENDER, cell, mark);
        found
    }

    /// The defender's turn. `guides` are the answers of a similar position.
    fn defend(&mut self, effort: u8, since: Mark, guides: &[Answer<N>]) -> Option<Arc<Win<N>>> {
        self.nodes += 1;
        let mut replies = self.replies()?;
        let widens = self.pruning.has(Rule::WinZones);
        // Few of these turns end in a win, so their fours are written out only then.
        let mut refuted = ArrayVec::<(Option<usize>, Fours), 12>::new();
        let (mut open, mut is_quiet) = (replies.open, false);
        if open.len() > 1 {
            if let Some(fours) = self.fours(ATTACKER) {
                open &= if widens {
                    self.zones::<false>(ATTACKER, &fours)[0]
                } else {
                    open
                };
                refuted.push((None, fours));
            } else {
                let guide = guides
                    .iter()
                    .find(|answer| answer.stones.is_empty() && !answer.win.is_fours())?;
                replies.answer(None, self.attack(0, [0; 4], Some(&guide.win))?, widens);
                (open, is_quiet) = (replies.open, true);
            }
        }
        let counters = if open.len() > 1 {
            self.field.gaps(DEFENDER, 2)
        } else {
            Bits::EMPTY
        };
        for cell in open & !counters {
            if open.len() > 1
                && open.contains(cell)
                && !refuted.is_full()
                && !is_quiet
                && let Some((zone, fours)) = self.after(cell, |scout| {
                    scout
                        .fours(ATTACKER)
                        .map(|fours| (scout.zones::<false>(ATTACKER, &fours)[0], fours))
                })
            {
                open = open.without(cell) & if widens { zone } else { open };
                refuted.push((Some(cell), fours));
            }
        }
        let (mut defences, mut found) = (open & !counters, Vec::new());
        if guides.is_empty() && defences.len() > MOST_DEFENCES && widens {
            return None;
        }
        while let Some(first) = defences.first() {
            let guide = likeliest(guides, first);
            let is_alike = |&cell: &usize| match (guide, likeliest(guides, cell)) {
                (Some(one), Some(other)) => Arc::ptr_eq(one, other),
                _ => true,
            };
            let most = if is_quiet || !self.pruning.has(Rule::Gifts) {
                1
            } else {
                Gift::new().capacity()
            };
            let (mut stones, mut marks) = (Gift::new(), ArrayVec::<_, 6>::new());
            for cell in defences.into_iter().filter(is_alike).take(most) {
                // A stone that would make a four with the others waits for the next gift.
                if stones.is_empty() || !self.field.gaps(DEFENDER, 2).contains(cell) {
                    marks.push(self.field.play(DEFENDER, cell));
                    stones.push(cell as u16);
                    defences = defences.without(cell);
                }
            }
            let win = self.attack(effort, since, guide.map(|guide| &**guide));
            for (&cell, mark) in stones.iter().zip(marks).rev() {
                self.field.undo(DEFENDER, cell.into(), mark);
            }
            let win = win?;
            let is_wide = is_quiet && widens && !(defences | open & counters).is_subset(win.zone);
            if is_wide {
                (defences, open) = (defences & win.zone, open & win.zone);
            }
            found.push(Answer {
                stones,
                is_wide,
                win,
            });
        }
        replies.answers.append(&mut found);
        if !(open & counters).is_empty() {
            // After the block, this turn comes again.
            let again = Win::after_replies(replies.answers.clone(), Bits::EMPTY);
            for cell in open & counters {
                let guide = guides
                    .iter()
                    .find(|answer| answer.stones[..] == [cell as u16] && !answer.win.is_fours());
                let guide = guide.map_or(&again, |answer| &answer.win);
                let win = self.after(cell, |scout| scout.attack(0, since, Some(guide)))?;
                replies.answers.push(Answer::to(cell, false, win));
            }
        }
        for (cell, fours) in refuted {
            let win = match cell {
                Some(cell) => self.after(cell, |scout| scout.win_by(&fours)),
                None => self.win_by(&fours),
            };
            replies.answers.push(Answer::to(cell, widens, win));
        }
        replies.open = Bits::EMPTY;
        Some(replies.win())
    }
}
