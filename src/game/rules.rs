//! The rule switches, as a type to match on.

/// Whatever depends on the rules matches on this with no `..` and no `_` arm, so that a new rule
/// does not compile until each such place has been thought about. What a prover may assume under
/// each rule set is in [`assumptions`](super::assumptions).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Rules(pub(crate) Placement, pub(crate) Goal, pub(crate) Length);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Placement {
    Free,
    Gravity,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    MakeLine,
    AvoidLine,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Length {
    AtLeast,
    Exactly,
    /// Exactly five for A, who can also lose by a foul, and five or more for B. It comes only on renju's
    /// own board, without gravity or misère.
    Renju,
}
