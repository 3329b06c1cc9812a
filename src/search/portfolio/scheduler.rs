//! Deals out quotas of nodes to the methods, in rounds that double in size.
//!
//! Nobody knows beforehand which method will settle a position, so each gets its [share] of every
//! round. Whichever finishes, the others have then cost a bounded multiple of its own work. The clock
//! only ends the whole search, so a run on one thread repeats exactly.
//!
//! [share]: super::shares

use super::method::{Finding, Method};
use super::shares::{Contender, MethodKind, Terrain};
use crate::game::{Game, Player};
use crate::runtime::{Budget, Decoder, Encoder, Stopped, Unusable};

/// Rounds stop growing here while a tree takes part, so that the favourite is chosen afresh every few
/// seconds. A depth-first search alone needs them to grow, since its table may lose its work.
const LONGEST_ROUND: u64 = 1 << 23;
/// A method saves its shares up until they come to a step of this many nodes.
const SMALLEST_STEP: u64 = 128;

struct Member<'a> {
    attacker: Player,
    kind: MethodKind,
    method: Box<dyn Method + 'a>,
    /// The nodes that it has been dealt and has not yet used.
    credit: f32,
}

/// The state of one question between two steps.
pub(super) struct Scheduler<'a> {
    members: Vec<Member<'a>>,
    mover: Player,
    terrain: Terrain,
    game: Game,
    /// For each player as attacker.
    findings: [Finding; 2],
    /// The nodes of a whole share in the next round.
    next_round: u64,
    /// The place of the member whose turn is next, once this round has been dealt.
    turn: Option<usize>,
    /// Whether a tree that has filled its memory stays, so that a run with more can take it up.
    pub(super) keeps_full_trees: bool,
}

impl<'a> Scheduler<'a> {
    pub(super) fn new(mover: Player, terrain: Terrain, game: Game, first_round: u64) -> Self {
        Self {
            members: Vec::new(),
            mover,
            terrain,
            game,
            findings: [Finding::Pending; 2],
            next_round: first_round,
            turn: None,
            keeps_full_trees: false,
        }
    }

    /// Members take their turns in the order in which they were added.
    pub(super) fn add(&mut self, attacker: Player, kind: MethodKind, method: Box<dyn Method + 'a>) {
        self.members.push(Member {
            attacker,
            kind,
            method,
            credit: 0.0,
        });
    }

    pub(super) fn finding(&self, attacker: Player) -> Finding {
        self.findings[attacker.index()]
    }

    /// Notes an answer that took no search.
    pub(super) fn settle(&mut self, attacker: Player, finding: Finding) {
        self.findings[attacker.index()] = finding;
    }

    /// Whether any method is still at work.
    pub(super) fn has_work(&self) -> bool {
        let mut members = self.members.iter();
        members.any(|member| member.is_at_work(&self.findings))
    }

    /// Gives the next member its turn, but no more than `most` nodes of it.
    pub(super) fn step(&mut self, most: u64, budget: &Budget<'_>) -> Result<(), Stopped> {
        let place = match self.turn {
            Some(place) if place < self.members.len() => place,
            _ => {
                self.deal_round(budget);
                0
            }
        };
        self.turn = Some(place + 1);
        let Some(member) = self.members.get_mut(place) else {
            return Ok(());
        };
        if member.credit < SMALLEST_STEP as f32 || !member.is_at_work(&self.findings) {
            return Ok(());
        }
        let quota = most.min(member.credit as u64);
        member.credit -= quota as f32;
        self.findings[member.attacker.index()] = member.method.step(quota, budget)?;
        // Only the main tree of a long search is worth a note.
        let matters = self.next_round >= LONGEST_ROUND && member.kind == MethodKind::LikeliestTree;
        if matters && member.is_waiting(&self.findings) {
            budget.limits.progress().note(&format!(
                "the search for {}'s win by threats has stopped for lack of memory",
                member.attacker
            ));
        }
        Ok(())
    }

    /// Writes the findings, the size of the rounds, and the work of each member that may yet matter.
    pub(super) fn save(&self, out: &mut Encoder<'_>) {
        self.findings.iter().for_each(|finding| finding.save(out));
        out.number(self.next_round);
        let is_won = |finding: &Finding| matches!(finding, Finding::Proved { .. });
        for member in &self.members {
            let matters = member.is_at_work(&self.findings) || member.is_waiting(&self.findings);
            if matters && !self.findings.iter().any(is_won) {
                out.flag(true);
                out.size(member.attacker.index());
                out.size(member.kind as usize);
                member.method.save(out);
            }
        }
        out.flag(false);
    }

    /// Takes up what [`Self::save`] wrote for the same question. A member that had given up starts again.
    pub(super) fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        for finding in &mut self.findings {
            *finding = Finding::load(input, self.game)?;
        }
        // The round that was cut short is dealt again.
        self.next_round = self.next_round.max(input.number()? / 2);
        while input.flag()? {
            let attacker = input.one_of(&Player::BOTH)?;
            let kind = input.one_of(&MethodKind::ALL)?;
            let mut members = self.members.iter_mut();
            let member = members.find(|own| own.attacker == attacker && own.kind == kind);
            member.ok_or(Unusable::Damaged)?.method.restore(input)?;
        }
        Ok(())
    }

    fn deal_round(&mut self, budget: &Budget<'_>) {
        let findings = self.findings;
        let keeps_full_trees = self.keeps_full_trees;
        self.members.retain(|member| {
            member.is_at_work(&findings) || keeps_full_trees && member.is_waiting(&findings)
        });
        let round = self.next_round;
        let favourite = self.favourite();
        for (place, member) in self.members.iter_mut().enumerate() {
            let is_favourite = Some(place) == favourite;
            let contender = Contender {
                kind: member.kind,
                terrain: self.terrain,
                cells: self.game.cells(),
                round,
                is_for_mover: member.attacker == self.mover,
                favourite_with: member.method.proof_number().filter(|_| is_favourite),
            };
            member.credit += round as f32 * contender.share();
            if is_favourite
                && round == LONGEST_ROUND
                && let Some(progress) = member.method.progress()
            {
                let stage = format!("{progress}; nodes:");
                budget.limits.progress().stage(&stage, None);
            }
        }
        self.next_round = round.saturating_mul(2);
        let is_growing = |member: &Member<'_>| member.kind.is_tree() && !member.method.is_full();
        if self.members.iter().any(is_growing) {
            self.next_round = self.next_round.min(LONGEST_ROUND);
        }
    }

    /// The place of the tree of likeliest moves that seems to have the least left to do.
    fn favourite(&self) -> Option<usize> {
        let members = self.members.iter().enumerate();
        members
            .filter(|(_, member)| {
                member.kind == MethodKind::LikeliestTree && !member.method.is_full()
            })
            .filter_map(|(place, member)| Some((place, member.method.proof_number()?)))
            .min_by(|one, other| one.1.total_cmp(&other.1))
            .map(|(place, _)| place)
    }
}

impl Member<'_> {
    fn is_at_work(&self, findings: &[Finding; 2]) -> bool {
        findings[self.attacker.index()] == Finding::Pending && !self.method.is_exhausted()
    }

    /// Whether it would be at work if it had more memory.
    fn is_waiting(&self, findings: &[Finding; 2]) -> bool {
        findings[self.attacker.index()] == Finding::Pending && self.method.is_full()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use super::*;
    use crate::runtime::{Limits, Progress};

    /// A tree that is full after so many more steps.
    struct Filling(u32);

    impl Method for Filling {
        fn step(&mut self, _: u64, _: &Budget<'_>) -> Result<Finding, Stopped> {
            self.0 -= 1;
            Ok(Finding::Pending)
        }

        fn is_exhausted(&self) -> bool {
            self.is_full()
        }

        fn is_full(&self) -> bool {
            self.0 == 0
        }
    }

    #[derive(Default)]
    struct Notes(Mutex<Vec<String>>);

    impl Progress for Notes {
        fn note(&self, message: &str) {
            self.0.lock().unwrap().push(message.to_owned());
        }
    }

    #[test]
    fn a_tree_that_fills_its_memory_says_so_once_if_the_search_is_long() {
        for (steps, expected) in [(2, 0), (30, 1)] {
            let notes = Arc::new(Notes::default());
            let limits = Limits::default().with_progress(notes.clone());
            let mut scheduler =
                Scheduler::new(Player::A, Terrain::LargeAndOpen, Game::GOMOKU, 1024);
            scheduler.keeps_full_trees = true;
            scheduler.add(
                Player::A,
                MethodKind::LikeliestTree,
                Box::new(Filling(steps)),
            );
            for _ in 0..100 {
                scheduler.step(u64::MAX, &limits.start()).unwrap();
            }
            assert!(!scheduler.has_work());
            assert_eq!(notes.0.lock().unwrap().len(), expected);
        }
    }
}
