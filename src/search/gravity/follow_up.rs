//! Bounds that need no search, from Allis's follow-up play.
//!
//! The leader is to move. Pair the empty cells of each column from the top down. A column with an
//! odd number has its playable cell left over; suppose that an even number of columns do. The
//! follower can then answer every move: in the lower cell of a pair by taking the upper one, and
//! in a left-over cell by taking another. So the follower is sure of every upper cell, and the
//! leader gets at most the rest. If those and the leader's stones hold no line, the leader cannot
//! win; if the follower's then hold one, the follower wins. Under misère none of this holds.
//!
//! A threat of the follower's in an upper cell ends the game there, so the cells above it are out
//! of the leader's reach. A threat in a lower cell can be made an upper one by pairing that column
//! from the threat down, which leaves out an odd number of cells. That is the remedy when the
//! number of empty cells is odd.

use super::layout::Layout;
use super::score::{Score, win};
use super::word::Word;

/// A position in which the follower has just moved.
#[derive(Clone, Copy)]
pub(super) struct FollowUp<W> {
    pub(super) leader: W,
    pub(super) follower: W,
    pub(super) playable: W,
    /// The follower's.
    pub(super) threats: W,
}

/// Below every score.
pub(super) const NOTHING: Score = -100;

impl<W: Word> FollowUp<W> {
    /// A score that the follower is sure of, when an even number of cells are empty.
    #[inline(always)]
    pub(super) fn even(self, layout: &Layout<W>) -> Score {
        self.with_upper(layout, layout.upper)
    }

    /// The same when the number is odd.
    #[inline(always)]
    pub(super) fn odd(self, layout: &Layout<W>) -> Score {
        let threats = self.threats & !self.playable;
        let shadow = layout.above(threats & layout.upper);
        let threat = (threats & !layout.upper & !shadow).lowest();
        // A carry runs from the threat up to the spare bit of its column.
        let spare = (layout.cells.plus(threat)) & !layout.cells;
        let column = spare.minus(spare >> layout.rows);
        let score = self.with_upper(layout, layout.upper ^ column);
        if threat.any() { score } else { NOTHING }
    }

    #[inline(always)]
    fn with_upper(self, layout: &Layout<W>, upper: W) -> Score {
        let claimed = upper & !self.playable;
        let unreached = layout.above(self.threats & claimed);
        let reached = layout.cells & !(self.leader | self.follower | unreached);
        let wins = layout.has_line(self.follower | reached & claimed);
        let score = if wins { win(unreached.count() + 1) } else { 0 };
        if layout.has_line(self.leader | reached & !claimed) {
            NOTHING
        } else {
            score
        }
    }
}
