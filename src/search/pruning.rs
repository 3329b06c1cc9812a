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
    Pairing,
    Potential,
    Horizon,
    OpenLines,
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
    pub(super) fn without(self, rule: Rule) -> Self {
        Self {
            off: self.off | 1 << rule as u32,
        }
    }
}
