//! The pruning rules by name, so that tests can switch each one off.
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
}

#[cfg(test)]
impl Rule {
    pub(super) const ALL: [Self; 17] = [
        Self::ForcedReplies,
        Self::Forks,
        Self::DeadCells,
        Self::Symmetry,
        Self::Stealing,
        Self::ThreatSequences,
        Self::WeakGame,
        Self::WinZones,
        Self::HoldZones,
        Self::Supersets,
        Self::PartialPairing,
        Self::FreeThreats,
        Self::Domination,
        Self::TrialPairing,
        Self::Potential,
        Self::Horizon,
        Self::OpenLines,
    ];
}

/// The rules in force. The default is all of them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pruning {
    #[cfg(test)]
    off: u32,
}

impl Pruning {
    #[cfg(not(test))]
    #[inline(always)]
    pub(super) fn has(self, _: Rule) -> bool {
        true
    }

    #[cfg(test)]
    pub(super) fn has(self, rule: Rule) -> bool {
        self.off >> rule as u32 & 1 == 0
    }

    #[cfg(test)]
    pub(super) fn without(rules: &[Rule]) -> Self {
        Self {
            off: rules.iter().fold(0, |off, &rule| off | 1 << rule as u32),
        }
    }
}
