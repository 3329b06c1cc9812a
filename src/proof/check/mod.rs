//! Checks that each step about a position meets its obligation.
//!
//! The steps are taken in order, so each may rely on those that it links to. A step that passes
//! shows that the prover reaches the *aim*, which is to win or not to lose, unless the game is already
//! over. Many wins show more, and give back [relevance zones](zones) for later steps to use.
//!
//! An earlier pass, in `proof/obligation.rs`, gave each step its obligation. It checked whose turn it
//! is and that the listed moves are legal. Lemmas are about no position, and are not checked here.

mod follow_up;
mod fouls;
mod moves;
mod outlook;
mod vcf;
mod zones;

use super::cell_set::CellSet;
use super::fouls::{BlackMove, union};
use super::obligation::{Aim, Obligation};
use super::rulebook::Rulebook;
use super::step::{Argument, ProofStep, Reply, StepLink, Transfer};
use super::{Checked, VerifyError, flaw_at, require};
use outlook::LineCounts;
use zones::RelevanceZones;

/// It also says whether every turn of the opponent's has an answer to a pass.
pub(super) fn all<const W: usize>(
    rules: &Rulebook<W>,
    steps: &[ProofStep<W>],
    obligations: &[Option<Obligation<W>>],
) -> Result<bool, VerifyError> {
    let mut checker = StepChecker {
        rules,
        counts: LineCounts::new(rules),
        zones: Vec::new(),
        meets_passes: true,
    };
    for (index, (step, obligation)) in steps.iter().zip(obligations).enumerate() {
        let Some(here) = obligation else { continue };
        let zones = checker
            .check(here, &step.argument)
            .map_err(flaw_at(step.line))?;
        if zones.is_some() {
            checker.zones.resize(index, None);
            checker.zones.push(zones);
        }
    }
    Ok(checker.meets_passes)
}

struct StepChecker<'a, const W: usize> {
    rules: &'a Rulebook<W>,
    counts: LineCounts<'a, W>,
    /// Each step's zones, as far as the last step that has any. So the proof of a draw needs no room here.
    zones: Vec<Option<RelevanceZones<W>>>,
    /// Under renju, whether every `replies` so far would also answer a pass.
    meets_passes: bool,
}

impl<const W: usize> StepChecker<'_, W> {
    /// Checks one step, and gives its zones if it has any.
    fn check(
        &mut self,
        here: &Obligation<W>,
        argument: &Argument<W>,
    ) -> Checked<Option<RelevanceZones<W>>> {
        match argument {
            &Argument::Move { cell, then } => self.one_move(here, cell, then),
            Argument::Replies(replies) => self.replies(here, replies),
            Argument::Vcf(cells) => self.vcf(here, cells).map(Some),
            Argument::Transfer(transfer) => self.transfer(here, transfer).map(Some),
            &Argument::FollowUp { threat } => self.follow_up(here, threat).map(|()| None),
            Argument::Lemma(_) => unreachable!("a lemma has no obligation of its own"),
        }
    }
}
