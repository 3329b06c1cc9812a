//! The account of a defender's turn: which moves have an answer, and which still need one.
//!
//! An *answer* is a win for the attacker after that move. If the attacker threatens to make a line, only
//! the block needs one, since any other move lets the line be made. If there are two such threats, one
//! block is enough to search, since the other threat then wins.

use std::sync::Arc;

use super::searcher::Searcher;
use super::win::{Answer, Win};
use crate::evaluate::Side::{Attacker, Defender};
use crate::game::Bits;
use crate::search::pruning::Rule;

pub(super) struct Replies<const N: usize> {
    pub(super) answers: Vec<Answer<N>>,
    /// The moves that have no answer yet.
    pub(super) open: Bits<N>,
    /// Where an extra stone of the defender's would matter at once: it would block a four, or give
    /// them a line to make in place of a block.
    pub(super) zone: Bits<N>,
}

impl<const N: usize> Searcher<N> {
    /// The defender's moves, before any is answered. `None` if they can make a line or the board is
    /// full.
    #[inline]
    pub(super) fn replies(&self) -> Option<Replies<N>> {
        let fives = self.board.gaps(Attacker, 1);
        let open = match fives.first() {
            Some(block) if self.pruning.has(Rule::ForcedReplies) => Bits::single(block),
            _ => self.board.empty(),
        };
        if open.is_empty() || !self.fives(Defender).is_empty() {
            return None;
        }
        Some(Replies {
            answers: Vec::new(),
            open,
            zone: fives | self.board.gaps(Defender, 2),
        })
    }
}

impl<const N: usize> Replies<N> {
    /// Notes a win after the defender's move to `cell`, or with `None` after a pass.
    ///
    /// With `use_zone`, the win also answers every move outside its zone. Such a move leaves the
    /// defender without the stone on `cell`, which cannot help them, and with one that the zone allows.
    /// Under fouls the caller must see that the win can do without that stone.
    pub(super) fn answer(&mut self, cell: Option<usize>, win: Arc<Win<N>>, use_zone: bool) {
        if let Some(cell) = cell {
            self.open = self.open.without(cell);
        }
        let is_wide = use_zone && !self.open.is_subset(win.zone);
        if is_wide {
            self.open &= win.zone;
        }
        self.answers.push(Answer::new(cell, is_wide, win));
    }

    /// The attacker's win, once every move has an answer or is a foul.
    pub(super) fn take_win(&mut self) -> Arc<Win<N>> {
        debug_assert!(self.open.is_empty());
        Win::after_replies(std::mem::take(&mut self.answers), self.zone)
    }
}
