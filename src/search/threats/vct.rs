//! Victory by continuous threats: a quick depth-first search, in which every move of the attacker's
//! would lead to a VCF if it were ignored.
//!
//! After such a move, the defender's replies are of three kinds:
//!
//! ```text
//! . d X X X d .      Most lie outside the VCF's zone, or lose to another VCF.
//! . . . . . . .      A few are real defences (d).
//! O O O c c . .      And the defender's own fours (c) must be blocked first.
//! ```
//!
//! As in Allis's threat-space search, the defender is given all the real defences at once, so the
//! attack is one line of play. Only the counter-fours branch off. That is sound because an extra stone
//! never hurts the defender, so a win against all those stones is a win against each. Under
//! [fouls](super::fouls) one may, so that holds only if the win's zone has none of them.
//!
//! The search can also follow a *template*, which is a win in a similar position. It then tries the
//! template's move first and searches only a little where that fails. This is Kawano's simulation. A
//! template only suggests moves, and every reply is still answered on the real board.
//!
//! A move of the attacker's is *free* unless it blocks a counter-four. `gaps(side, n)` is the gaps of
//! that side's open lines that lack n stones, so `gaps(side, 2)` is that side's fours.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::failures::Failed;
use super::replies::Replies;
use super::searcher::Searcher;
use super::vcf::Vcf;
use super::win::{Answer, Defences, MOST_STONES_AT_ONCE, Win, WinKind, template_for};
use crate::evaluate::Side::{Attacker, Defender};
use crate::evaluate::{Bookmark, CLOSED_THREE, Threat};
use crate::game::Bits;
use crate::search::pruning::Rule;

/// The depth is an allowance, of which each threat uses 1 to 3. The best moves come first, so a deep
/// first try is quickest.
const FIRST_DEPTH: u8 = 8;
const DEPTH_STEP: usize = 4;
const DEPTH_LIMIT: u8 = 60;
/// The depth that may go into mending a template where it fails.
const MENDING_DEPTH: u8 = 2;
/// A threat with more real defences is left to the proof-number search.
const MOST_DEFENCES: usize = 4;
/// A [shape score](crate::evaluate::LineCounts::shape_scores) up to this builds next to nothing.
const FAINT_SHAPE: i32 = 3;

/// A move that the attacker may try. They sort best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct ThreatMove {
    rank: i32,
    /// What it takes from the depth.
    cost: u8,
    cell: u16,
}

/// A reply, or with `None` a pass, that loses to a VCF. Few turns end in a win, so these become
/// [`Answer`]s only then.
struct LostReply {
    cell: Option<usize>,
    vcf: Vcf,
}

type LostReplies = ArrayVec<LostReply, 12>;

/// How far the attack may go on from a turn of the defender's.
#[derive(Clone, Copy)]
struct Outlook<'a, const N: usize> {
    depth: u8,
    /// The moment before the attacker's last free move.
    since: Bookmark,
    /// How a similar turn was answered.
    templates: &'a [Answer<N>],
}

impl<const N: usize> Searcher<N> {
    /// A VCF or a VCT for the attacker, who is to move, if one is found within about `nodes`.
    pub(crate) fn vct(&mut self, nodes: u64) -> Option<Arc<Win<N>>> {
        self.allow(nodes);
        for depth in (FIRST_DEPTH..DEPTH_LIMIT).step_by(DEPTH_STEP) {
            self.was_cut_off = false;
            let win = self.attack(depth, Bookmark::START, None);
            if win.is_some() || self.is_out_of_nodes() || !self.was_cut_off {
                return win;
            }
        }
        None
    }

    /// A win much like `template`, within `nodes`, or fewer if the template is small.
    pub(super) fn simulate(&mut self, template: &Win<N>, nodes: u64) -> Option<Arc<Win<N>>> {
        self.allow(nodes.min(100 + 30 * u64::from(template.steps)));
        self.attack(0, Bookmark::START, Some(template))
    }

    /// The attacker's turn. Their last free move came after the moment `since`.
    fn attack(
        &mut self,
        mut depth: u8,
        since: Bookmark,
        template: Option<&Win<N>>,
    ) -> Option<Arc<Win<N>>> {
        self.nodes += 1;
        if let Some(vcf) = self.quick_vcf(Attacker) {
            return Some(self.vcf_win(&vcf));
        }
        let must_block = self.fives(Defender);
        if self.is_out_of_nodes() || must_block.len() > 1 {
            return None;
        }
        let (hint, templates) = match template.map(Win::original_kind) {
            Some(WinKind::Move(cell, then)) => (Some(usize::from(*cell)), then.answers()),
            Some(WinKind::Replies(answers)) => (None, &answers[..]),
            _ => (None, &[][..]),
        };
        if let Some(block) = must_block.first() {
            return self.try_move(block, depth, Some(since), templates);
        }
        if let Some(cell) = hint
            && self.board.empty().contains(cell)
            && let Some(win) = self.try_move(cell, depth, None, templates)
        {
            return Some(win);
        }
        if template.is_some() {
            depth = depth.max(MENDING_DEPTH);
        }
        if depth == 0 || self.failures.has(self.board.stones(), Failed::Vct, depth) {
            self.was_cut_off = true;
            return None;
        }
        for ThreatMove { cost, cell, .. } in self.candidates(depth, since) {
            if let Some(win) = self.try_move(cell.into(), depth - cost, None, &[]) {
                return Some(win);
            }
        }
        self.note_failure(Failed::Vct, depth);
        None
    }

    /// The fours and open threes that are worth trying within `depth`, the best first.
    fn candidates(&mut self, depth: u8, since: Bookmark) -> ArrayVec<ThreatMove, 48> {
        let board = &self.board;
        let fours = board.gaps(Attacker, 2);
        let mut threes = board.shared_gaps(Attacker, 3).shared;
        let counter_fours = board.shared_gaps(Defender, 2);
        if !counter_fours.shared.is_empty() {
            // The defender has an open three, so a three of ours is too slow unless it blocks that.
            threes &= counter_fours.all;
        }
        let follow_ups =
            board.gaps_since(Attacker, 2, since) | board.gaps_since(Attacker, 3, since);
        let mut found = ArrayVec::new();
        for cell in fours | threes {
            // A threat costs more if it does not build on the last move.
            let mut cost = if follow_ups.contains(cell) { 1 } else { 2 };
            if cost > depth {
                self.was_cut_off = true;
                continue;
            }
            let scores = board.shape_scores(Attacker, cell);
            let directions = scores.iter().filter(|&&score| score > FAINT_SHAPE).count();
            if directions < 2 && !counter_fours.all.contains(cell) {
                continue;
            }
            // It also costs more if it builds little across its own line.
            let total: i32 = scores.iter().sum();
            let best = scores.into_iter().fold(0, i32::max);
            cost += u8::from(total - best < CLOSED_THREE);
            if cost > depth {
                self.was_cut_off = true;
                continue;
            }
            _ = found.try_push(ThreatMove {
                rank: best / 2 - total,
                cost,
                cell: cell as u16,
            });
        }
        found.sort_unstable();
        found
    }

    /// A win that starts with the attacker's move to `cell`. `since` is given for a forced block, so
    /// that the next threat builds on the last free move and not on the block.
    fn try_move(
        &mut self,
        cell: usize,
        depth: u8,
        since: Option<Bookmark>,
        templates: &[Answer<N>],
    ) -> Option<Arc<Win<N>>> {
        if self.is_foul(Attacker, cell) {
            return None;
        }
        let before = self.board.play(Attacker, cell);
        let win = self.defend(Outlook {
            depth,
            since: since.unwrap_or(before),
            templates,
        });
        self.board.undo(Attacker, cell, before);
        win.map(|win| self.fouls.win_after_move(self.board.stones(), cell, win))
    }

    /// The defender's turn: every reply needs an answer. Against a four, the block is the only reply.
    fn defend(&mut self, outlook: Outlook<'_, N>) -> Option<Arc<Win<N>>> {
        self.nodes += 1;
        let mut replies = self.replies()?;
        let mut lost = LostReplies::new();
        let mut threat = Threat::Line;
        if replies.open.len() > 1 {
            threat = self.answer_pass(&mut replies, &mut lost, outlook)?;
        }
        if self.fouls.apply() {
            self.allow_for_fouls(&mut replies, threat != Threat::Line);
        }
        let mut counter_fours = Bits::EMPTY;
        if replies.open.len() > 1 {
            counter_fours = self.board.gaps(Defender, 2);
        }
        if threat == Threat::Vcf {
            self.answer_by_vcf(&mut replies, &mut lost, counter_fours);
        }
        self.answer_defences(&mut replies, counter_fours, threat, outlook)?;
        self.answer_counter_fours(&mut replies, outlook)?;
        for LostReply { cell, vcf } in lost {
            let win = match cell {
                Some(cell) => self.after_reply(cell, |searcher| searcher.vcf_win(&vcf)),
                None => self.vcf_win(&vcf),
            };
            let is_wide = self.is_wide(cell, &win.zone);
            replies.answers.push(Answer::new(cell, is_wide, win));
        }
        if self.fouls.apply() {
            // A cursor falls back on the first answer, which must then need no stone of its own.
            replies.answers.sort_by_key(|answer| !answer.is_to_pass());
        }
        Some(replies.take_win())
    }

    /// Whether a VCF with this `zone`, after the `reply` or a pass, also answers the moves outside that.
    #[inline(always)]
    fn is_wide(&self, reply: Option<usize>, zone: &Bits<N>) -> bool {
        let given = reply.into_iter().collect();
        self.pruning.has(Rule::WinZones) && self.fouls.can_do_without(given, zone)
    }

    /// Finds what the attacker threatens, which answers every reply outside its zone. A threat slower
    /// than a VCF is looked for only where the template has one.
    #[inline(always)]
    fn answer_pass(
        &mut self,
        replies: &mut Replies<N>,
        lost: &mut LostReplies,
        outlook: Outlook<'_, N>,
    ) -> Option<Threat> {
        let use_zones = self.pruning.has(Rule::WinZones);
        if let Some(vcf) = self.quick_vcf(Attacker) {
            if use_zones {
                replies.open &= self.vcf_zone(Attacker, &vcf);
            }
            lost.push(LostReply { cell: None, vcf });
            return Some(Threat::Vcf);
        }
        let mut templates = outlook.templates.iter();
        let template = templates.find(|answer| answer.is_to_pass() && !answer.win.is_vcf())?;
        let win = self.attack(0, Bookmark::START, Some(&template.win))?;
        replies.answer(None, win, use_zones);
        Some(Threat::Vct)
    }

    /// Sets aside the replies that lose to some VCF, and those outside its zone. If only one reply is
    /// left it is not tried, since the search of the real defences looks for a VCF first.
    #[inline(always)]
    fn answer_by_vcf(
        &mut self,
        replies: &mut Replies<N>,
        lost: &mut LostReplies,
        counter_fours: Bits<N>,
    ) {
        for cell in replies.open & !counter_fours {
            if !replies.open.contains(cell) {
                continue;
            } else if replies.open.len() <= 1 || lost.is_full() {
                break;
            }
            let before = self.board.play(Defender, cell);
            if let Some(vcf) = self.quick_vcf(Attacker) {
                replies.open = replies.open.without(cell);
                let zone = self.vcf_zone(Attacker, &vcf);
                if self.is_wide(Some(cell), &zone) {
                    replies.open &= zone;
                }
                lost.push(LostReply {
                    cell: Some(cell),
                    vcf,
                });
            }
            self.board.undo(Defender, cell, before);
        }
    }

    /// Answers the real defences, as many at once as may be. Only the `counter_fours` are left open.
    #[inline(always)]
    fn answer_defences(
        &mut self,
        replies: &mut Replies<N>,
        counter_fours: Bits<N>,
        threat: Threat,
        outlook: Outlook<'_, N>,
    ) -> Option<()> {
        let use_zones = self.pruning.has(Rule::WinZones);
        let is_too_many = (replies.open & !counter_fours).len() > MOST_DEFENCES;
        if is_too_many && outlook.templates.is_empty() && use_zones {
            return None;
        }
        // A threat that is slower than a VCF has many defences, too many to give away together. So they
        // are taken singly, and each win also answers the replies outside its zone.
        let is_slow = threat == Threat::Vct;
        let mut at_once = if is_slow || !self.pruning.has(Rule::AllDefencesAtOnce) {
            1
        } else {
            MOST_STONES_AT_ONCE
        };
        while let Some(first) = (replies.open & !counter_fours).first() {
            let template = template_for(outlook.templates, first);
            let has_same_template = |&cell: &usize| {
                template_for(outlook.templates, cell).map(Arc::as_ptr) == template.map(Arc::as_ptr)
            };
            let defences = (replies.open & !counter_fours).into_iter();
            let mut stones = Defences::new();
            let mut moments = ArrayVec::<Bookmark, MOST_STONES_AT_ONCE>::new();
            for cell in defences.filter(has_same_template).take(at_once) {
                // A stone that would make a four with the others waits for the next group.
                if stones.is_empty() || !self.board.gaps(Defender, 2).contains(cell) {
                    moments.push(self.board.play(Defender, cell));
                    stones.push(cell as u16);
                    replies.open = replies.open.without(cell);
                }
            }
            let win = self.attack(outlook.depth, outlook.since, template.map(Arc::as_ref));
            for (&cell, before) in stones.iter().zip(moments).rev() {
                self.board.undo(Defender, cell.into(), before);
            }
            let win = win?;
            let given = stones.iter().map(|&cell| usize::from(cell)).collect();
            let is_free = self.fouls.can_do_without(given, &win.zone);
            if !is_free && stones.len() > 1 {
                // A ruling rests on one of the stones, so they are answered singly.
                replies.open |= given;
                at_once = 1;
                continue;
            }
            let is_wide = is_slow && use_zones && is_free && !replies.open.is_subset(win.zone);
            if is_wide {
                replies.open &= win.zone;
            }
            replies.answers.push(Answer {
                stones,
                is_wide,
                win,
            });
        }
        Some(())
    }

    /// Once a counter-four has been blocked, much the same turn comes again. So the answers found so
    /// far are its template, unless it has one of its own.
    #[inline(always)]
    fn answer_counter_fours(
        &mut self,
        replies: &mut Replies<N>,
        outlook: Outlook<'_, N>,
    ) -> Option<()> {
        if replies.open.is_empty() {
            return Some(());
        }
        let this_turn = Win::after_replies(replies.answers.clone(), Bits::EMPTY);
        for cell in replies.open {
            let mut templates = outlook.templates.iter();
            let own =
                templates.find(|answer| answer.stones[..] == [cell as u16] && !answer.win.is_vcf());
            let template = own.map_or(&this_turn, |answer| &answer.win);
            let win = self.after_reply(cell, |searcher| {
                searcher.attack(0, outlook.since, Some(template))
            })?;
            replies.answer(Some(cell), win, false);
        }
        Some(())
    }
}
