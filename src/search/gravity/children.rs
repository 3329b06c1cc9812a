//! Everything that bit arithmetic can tell about a position's children, one column to a lane.

use super::follow_up::{FollowUp, NOTHING};
use super::layout::Layout;
use super::node::{Node, safe_moves};
use super::order;
use super::rule::{Rule, Rules};
use super::score::{Score, win};
use super::table::Key;

/// Lanes of columns that have no move hold nonsense.
pub(super) struct Children<W, const LANES: usize> {
    /// The new stone.
    pub(super) stones: [W; LANES],
    threats: [W; LANES],
    replies: [W; LANES],
    /// A score that the move is sure of.
    pub(super) floors: [Score; LANES],
    /// Scrambled.
    pub(super) keys: [W; LANES],
    pub(super) merits: [i32; LANES],
}

impl<W: Key, const LANES: usize> Children<W, LANES> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            stones: [W::ZERO; LANES],
            threats: [W::ZERO; LANES],
            replies: [W::ZERO; LANES],
            floors: [0; LANES],
            keys: [W::ZERO; LANES],
            merits: [0; LANES],
        }
    }

    /// Has no branch that depends on `lane`, so that a loop over the lanes becomes vector code.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        lane: usize,
        stone: W,
        layout: &Layout<W>,
        parent: &Node<W>,
        rules: Rules,
    ) {
        let stones = parent.mover | stone;
        let occupied = stones | parent.waiter;
        let playable = layout.playable(occupied);
        let threats = layout.threats(stones, layout.cells & !occupied);
        let replies = safe_moves(playable, threats, rules);
        let follow_up = FollowUp {
            leader: parent.waiter,
            follower: stones,
            playable,
            threats,
        };
        let floor = match parent.empty % 2 {
            1 if rules.has(Rule::FollowUp) => follow_up.even(layout),
            0 if rules.has(Rule::OddThreat) => follow_up.odd(layout),
            _ => NOTHING,
        };
        self.stones[lane] = stone;
        self.threats[lane] = threats;
        self.replies[lane] = replies;
        self.floors[lane] = if replies.any() {
            floor
        } else {
            win(parent.empty - 2)
        };
        self.keys[lane] = layout
            .key(parent.waiter, occupied)
            .scramble(layout.key_bits());
        self.merits[lane] = order::merit(layout, lane, threats);
    }

    #[inline(always)]
    pub(super) fn node(&self, lane: usize, parent: &Node<W>) -> Node<W> {
        Node {
            mover: parent.waiter,
            waiter: parent.mover | self.stones[lane],
            threats: self.threats[lane],
            moves: self.replies[lane],
            empty: parent.empty - 1,
        }
    }
}
