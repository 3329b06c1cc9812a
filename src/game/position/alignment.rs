//! Swaps the colours of a position for code that tells whose turn it is by counting stones.
//!
//! A position is *aligned* if A is to move just when the number of stones is even. Every position
//! that play reaches is aligned, and one that was set up may not be.

use super::Position;
use crate::game::{Outcome, Player, SwappableColours};

/// The exchange of colours, or none, that aligns a position and all that follow it. It is its own
/// inverse.
#[derive(Clone, Copy)]
pub(crate) struct Alignment {
    swaps: bool,
}

impl SwappableColours {
    #[inline]
    pub(crate) fn alignment(self, position: &Position) -> Alignment {
        Alignment {
            swaps: position.mover != Player::at_ply(position.ply()),
        }
    }
}

impl Alignment {
    #[inline]
    pub(crate) fn apply(self, position: &Position) -> Position {
        if !self.swaps {
            return *position;
        }
        Position {
            board: position.board.swapped(),
            mover: position.mover.opponent(),
            outcome: position.outcome.map(Outcome::exchanged),
            ..*position
        }
    }

    #[inline]
    pub(crate) fn player(self, player: Player) -> Player {
        if self.swaps {
            player.opponent()
        } else {
            player
        }
    }
}

impl Position {
    /// Where the colours cannot be swapped, a position is left as it is.
    #[inline]
    fn alignment(&self) -> Alignment {
        match SwappableColours::of(self.game) {
            Some(colours) => colours.alignment(self),
            None => Alignment { swaps: false },
        }
    }

    #[inline]
    pub(crate) fn aligned(&self) -> Self {
        self.alignment().apply(self)
    }

    /// What `outcome` is in the aligned position, and the reverse.
    #[inline]
    pub(crate) fn aligned_outcome(&self, outcome: Outcome) -> Outcome {
        match outcome.winner() {
            Some(winner) => self.alignment().player(winner).into(),
            None => outcome,
        }
    }

    /// The reverse of [`Self::aligned`], for a position that follows the aligned one.
    #[inline]
    pub(crate) fn adopt(&self, later: Self) -> Self {
        Self {
            is_set_up: self.is_set_up,
            ..self.alignment().apply(&later)
        }
    }
}
