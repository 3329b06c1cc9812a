//! Bounds that need no search, from Allis's follow-up play.
//!
//! The leader is to move. Pair the empty cells of each column from the top down. A column with an
//! odd number has its playable cell left over; suppose that an even number of columns do. The
//! follower can then answer every move: in the lower cell of a pair by taking the upper one, and
//! in a left-over cell by taking another. So the follower is sure of every upper cell, and the
//! leader gets at most the rest. If those and the leader's stones hold no line, the leader cannot
//! win; if the follower's then hold one, the follower wins. The rules must allow
//! [`FollowUpPlay`](crate::game::FollowUpPlay).
//!
//! ```text
//! u u u u      With X to move, O is sure of every upper cell (u).
//! l l l l      X gets at most the lower cells (l) and the left-over ones (e).
//! u e e u      If X has no line among those, X cannot win.
//! l X O l
//! ```
//!
//! The follower answers either of the first two left-over cells with the other, so a line that needs both is no
//! danger. Allis calls that a baseinverse.
//!
//! A line of the leader's is no danger either if it lies straight above one that the follower is sure of, since the
//! lower line is full first. That is one case of Allis's aftereven.
//!
//! A threat of the follower's in an upper cell ends the game there, so the cells above it are out
//! of the leader's reach. A threat in a lower cell can be made an upper one by pairing that column
//! from the threat down, which leaves out an odd number of cells. That is the remedy when the
//! number of empty cells is odd.

use super::columns::Columns;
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
    /// Whether an odd number of cells are empty.
    pub(super) odd: bool,
}

/// Below every score.
pub(super) const NOTHING: Score = -100;

impl<W: Word> FollowUp<W> {
    /// A score that the follower is sure of, or [`NOTHING`].
    #[inline(always)]
    pub(super) fn floor(self, layout: &Columns<W>) -> Score {
        let shifted = if self.odd {
            self.odd_threat_column(layout)
        } else {
            W::ZERO
        };
        let claimed = (layout.upper ^ shifted) & !self.playable;
        let unreached = layout.above(self.threats & claimed);
        let reached = layout.cells & !(self.leader | self.follower | unreached);
        let left_over = self.playable & (layout.upper ^ shifted);
        let pair = [left_over.lowest(), left_over.without_lowest().lowest()];
        let leaders = self.leader | reached & !claimed;
        let followers = self.follower | reached & claimed;
        let dangers = layout.in_any_direction(
            #[inline(always)]
            |step| {
                let lines = |cells| layout.line_starts(cells, step);
                // Of two lines in one direction, the one that starts higher in a column is higher all along.
                let too_late = layout.above(lines(followers));
                (lines(leaders & !pair[0]) | lines(leaders & !pair[1])) & !too_late
            },
        );
        let holds = (shifted.any() | !self.odd) & !dangers.any();
        let wins = layout.lines(followers).any();
        // At the latest, the follower wins with the last cell that can be reached.
        let score = if wins { win(unreached.count() + 1) } else { 0 };
        if holds { score } else { NOTHING }
    }

    /// A column whose lowest threat, playable ones aside, is in a lower cell; or nothing.
    #[inline(always)]
    fn odd_threat_column(self, layout: &Columns<W>) -> W {
        let threats = self.threats & !self.playable;
        let threat = (threats & !layout.upper & !layout.above(threats)).lowest();
        // A carry runs from the threat up to the spare bit of its column.
        let spare = layout.cells.plus(threat) & !layout.cells;
        spare.minus(spare >> layout.rows)
    }
}
