//! The pruning rules, which tests can switch off one by one.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Rule {
    /// Never let the opponent win at once.
    SafeMoves,
    /// A score is bounded by the cells that are left.
    Horizon,
    /// Bounds from answering each move on top of it.
    FollowUp,
    /// Follow-up play on an odd number of cells, made even by a threat.
    OddThreat,
    /// Bounds that were proved before.
    Table,
    /// A position and its mirror image share their bounds.
    Mirror,
}

/// Outside tests this is nothing, and every rule is on.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rules {
    #[cfg(test)]
    pub(super) off: Option<Rule>,
}

impl Rules {
    #[inline(always)]
    pub(super) fn has(self, _rule: Rule) -> bool {
        #[cfg(test)]
        return self.off != Some(_rule);
        #[cfg(not(test))]
        true
    }
}
