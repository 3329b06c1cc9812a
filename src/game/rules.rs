//! The rule switches, as a type to match on.

use super::Game;

/// Whatever depends on the rules matches on this with no `..` and no `_` arm, so that a new rule
/// does not compile until each such place has been thought about.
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
}

/// A game in which an extra stone never hurts its owner. Zones, pairings and strategy stealing rest
/// on that, so the code that uses them asks for this type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Monotone(Game);

impl Monotone {
    pub(crate) fn of(game: Game) -> Option<Self> {
        match game.rules() {
            Rules(Placement::Free, Goal::MakeLine, Length::AtLeast) => Some(Self(game)),
            // A stone spoils the lines that it lies just beyond.
            Rules(Placement::Free, Goal::MakeLine, Length::Exactly) => None,
            // A stone opens the cell above it to the opponent.
            Rules(Placement::Gravity, Goal::MakeLine, Length::AtLeast | Length::Exactly) => None,
            // A stone brings its owner's lines nearer.
            Rules(
                Placement::Free | Placement::Gravity,
                Goal::AvoidLine,
                Length::AtLeast | Length::Exactly,
            ) => None,
        }
    }

    pub(crate) fn game(self) -> Game {
        self.0
    }
}
