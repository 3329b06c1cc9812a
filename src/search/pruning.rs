//! The pruning rules by name, so that tests can switch each one off, and the fitted weights.
//!
//! The argument for each rule stands where it is applied.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    ForcedReplies,
    Forks,
    DeadCells,
    Symmetry,
    Stealing,
    ThreatSequences,
    WeakGame,
    WinZones,
    HoldZones,
    Supersets,
    PartialPairing,
    FreeThreats,
    Domination,
    TrialPairing,
    Potential,
    Horizon,
    OpenLines,
    SafeMoves,
    FollowUp,
    OddThreat,
    Table,
    Gifts,
    Likes,
}

/// The rules in force. Outside tests this is nothing: every rule is on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pruning {
    #[cfg(test)]
    off: u32,
    /// Weights that the fitter is trying.
    #[cfg(test)]
    pub(super) trial: Option<&'static [f32]>,
}

impl Pruning {
    #[inline(always)]
    pub(super) fn has(self, _rule: Rule) -> bool {
        cfg_select! {
            test => self.off >> _rule as u32 & 1 == 0,
            _ => true,
        }
    }

    #[inline(always)]
    pub(super) fn weights(self, fitted: &'static [f32]) -> &'static [f32] {
        cfg_select! {
            test => self.trial.unwrap_or(fitted),
            _ => fitted,
        }
    }

    #[cfg(test)]
    pub(super) fn without(rules: &[Rule]) -> Self {
        Self {
            off: rules.iter().fold(0, |off, &rule| off | 1 << rule as u32),
            trial: None,
        }
    }
}
