//! What renju's fouls change in the searches for wins by threats.
//!
//! A win is used for positions in which the defender has gained or lost stones. Under fouls that can
//! change a ruling, so a win's zone also holds the *grounds* of each ruling that it relies on. The
//! defender's stones must then stay as they are on the whole zone: none may be added there, and none
//! taken away. Without fouls, a stone in the zone may always be taken away.
//!
//! | The attacker | Relies on | Because |
//! |---|---|---|
//! | Black | Each of Black's own moves being no foul | A missing white stone can bring a three or a four to life, and an extra one can make a false three real |
//! | White | Each reply that is left out being a foul | A missing black stone can undo a foul, and so can an extra one |
//! | White | Each four of Black's that is ignored leading only to an overline | Without one of its stones, it may be a true four |
//!
//! White relies on no other foul. A move of Black's that is searched as if it were legal, and is a foul
//! in the real position, only ends the game sooner.

use std::sync::Arc;

use super::replies::Replies;
use super::searcher::Searcher;
use super::win::Win;
use crate::evaluate::Side::{self, Attacker, Defender};
use crate::evaluate::Stones;
use crate::game::{Bits, LocalDefence, RenjuBoard, Ruling};

/// Which side is Black, if the game has fouls. The default is a game without them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fouls {
    black: Option<Side>,
}

impl Fouls {
    pub(super) fn of(defence: LocalDefence) -> Self {
        let side = |player| {
            if player == defence.attacker() {
                Attacker
            } else {
                Defender
            }
        };
        Self {
            black: defence.fouler().map(side),
        }
    }

    #[inline(always)]
    pub(super) fn apply(self) -> bool {
        self.black.is_some()
    }

    #[inline(always)]
    pub(super) fn are_of(self, side: Side) -> bool {
        self.black == Some(side)
    }

    /// The board on which the moves of `side` are ruled, if that side is Black.
    #[inline(always)]
    fn board<const N: usize>(self, stones: Stones<N>, side: Side) -> Option<RenjuBoard> {
        self.are_of(side)
            .then(|| RenjuBoard::new(stones[side], stones[side.other()]))
    }

    #[inline]
    pub(super) fn forbid<const N: usize>(self, stones: Stones<N>, side: Side, cell: usize) -> bool {
        let board = self.board(stones, side);
        board.is_some_and(|board| board.is_foul(cell))
    }

    /// The cells on which it rests that a move is no foul, or `None` if it is one.
    #[inline(always)]
    pub(super) fn grounds_of_move<const N: usize>(
        self,
        stones: Stones<N>,
        side: Side,
        cell: usize,
    ) -> Option<Bits<N>> {
        match self.board(stones, side) {
            Some(board) => board.grounds_of_legality(cell).map(Bits::resize),
            None => Some(Bits::EMPTY),
        }
    }

    /// The cells on which it rests that those of `cells` that are fouls of `side`'s are so.
    pub(super) fn grounds_of_fouls<const N: usize>(
        self,
        stones: Stones<N>,
        side: Side,
        cells: Bits<N>,
    ) -> Bits<N> {
        let Some(board) = self.board(stones, side) else {
            return Bits::EMPTY;
        };
        let grounds = cells
            .into_iter()
            .filter_map(|cell| board.grounds_of_foul(cell));
        grounds.fold(Bits::EMPTY, |all, own| all | own.resize())
    }

    /// The win that starts with the attacker's move to `cell`, which is no foul.
    pub(super) fn win_after_move<const N: usize>(
        self,
        stones: Stones<N>,
        cell: usize,
        then: Arc<Win<N>>,
    ) -> Arc<Win<N>> {
        let grounds = self.grounds_of_move(stones, Attacker, cell);
        Win::after_move(cell, grounds.expect("no foul is tried"), then)
    }

    /// Whether a win with this `zone` still works if the defender loses the stones that they were `given` for it.
    #[inline(always)]
    pub(super) fn can_do_without<const N: usize>(self, given: Bits<N>, zone: &Bits<N>) -> bool {
        !self.apply() || !zone.intersects(given)
    }
}

impl<const N: usize> Searcher<N> {
    /// As [`Fouls::forbid`], but the counts of lines spare most cells a ruling.
    #[inline(always)]
    pub(super) fn is_foul(&self, side: Side, cell: usize) -> bool {
        self.fouls.are_of(side)
            && self.board.may_be_foul(side, cell)
            && self.fouls.forbid(self.board.stones(), side, cell)
    }

    /// Those of the empty `cells` that are fouls of `side`'s.
    pub(super) fn fouls_among(&self, side: Side, cells: Bits<N>) -> Bits<N> {
        if !self.fouls.are_of(side) {
            return Bits::EMPTY;
        }
        let is_foul = |&cell: &usize| self.is_foul(side, cell);
        cells.into_iter().filter(is_foul).collect()
    }

    /// The cells where `side` would make a line. The board counts a defender's longer runs as lines, but
    /// Black's are fouls.
    #[inline(always)]
    pub(super) fn fives(&self, side: Side) -> Bits<N> {
        let cells = self.board.gaps(side, 1);
        if side == Defender && self.fouls.are_of(side) && !cells.is_empty() {
            self.without_overlines(side, cells)
        } else {
            cells
        }
    }

    #[cold]
    fn without_overlines(&self, black: Side, cells: Bits<N>) -> Bits<N> {
        let stones = self.board.stones();
        let board = RenjuBoard::new(stones[black], stones[black.other()]);
        let is_five = |&cell: &usize| board.ruling(cell) == Ruling::Five;
        cells.into_iter().filter(is_five).collect()
    }

    /// The defender's fouls among `cells`. A foul fills a line, or lies in two that lack three at most.
    pub(crate) fn defenders_fouls(&self, cells: Bits<N>) -> Bits<N> {
        if !self.fouls.are_of(Defender) {
            return Bits::EMPTY;
        }
        let [fours, threes] = [2, 3].map(|lack| self.board.shared_gaps(Defender, lack));
        let crossings = fours.shared | threes.shared | fours.all & threes.all;
        self.fouls_among(Defender, cells & (crossings | self.board.gaps(Defender, 1)))
    }

    /// Takes the fouls out of the open `replies`, and adds to their zone what fouls make it need. If the
    /// turn `meets_pass`, the answer to that has narrowed the replies already.
    ///
    /// In a position where the defender has lost a stone, they can play on its cell. Without fouls any
    /// answer meets that, since it can do without its own stone. Here only a four or the answer to a pass
    /// is sure to, so a turn with neither stands for no other position.
    pub(super) fn allow_for_fouls(&self, replies: &mut Replies<N>, meets_pass: bool) {
        let has_four = !self.board.gaps(Attacker, 1).is_empty();
        if !has_four && !meets_pass {
            replies.zone = Win::EVERYWHERE;
        }
        let fouls = self.defenders_fouls(replies.open | self.board.gaps(Defender, 1));
        replies.open &= !fouls;
        replies.zone |= self
            .fouls
            .grounds_of_fouls(self.board.stones(), Defender, fouls);
    }
}
