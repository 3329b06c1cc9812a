//! Victory by continuous fours: every move threatens a line, so every reply is forced.
//!
//! ```text
//! . . . . . .
//! O X X X 1 2      1 is a four, so O must block at 2.
//! . . . . X .
//! . . . . X .
//! . . . . 3 .      Then 3 makes four in that column with both ends open,
//! . . . . . .      and O cannot block twice.
//! ```
//!
//! A block is forced only if the blocker cannot make a line instead. So where a block is itself a four,
//! the next four must be played on the cell that stops it.
//!
//! Under [fouls](super::fouls) a four of Black's must be no foul, and a four of White's also wins if its
//! block is one.
//!
//! `gaps(side, n)` is the gaps of that side's open lines that lack n stones. A move to a gap of a line
//! that lacks two is a four, and the gap of one that lacks one is called a *five*.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::failures::Failed;
use super::searcher::Searcher;
use super::win::Win;
use crate::evaluate::Side::{self, Attacker, Defender};
use crate::evaluate::{Bookmark, Gaps};
use crate::game::Bits;

/// The winner's moves, short of the one that makes the line. It is empty if that can be made at once.
pub(super) type Vcf = ArrayVec<u16, LONGEST>;

/// Composed problems on 15×15 take up to about 80 fours.
const LONGEST: usize = 96;
/// The most fours that the quick search plays in one attack.
const USUAL_DEPTH: usize = 14;

/// Which fours to try.
#[derive(Clone, Copy)]
enum Candidates {
    All,
    /// Those in a line that has come to lack two since this moment, and those in two such lines of any
    /// age.
    Since(Bookmark),
}

/// The two relevance zones of a VCF, as in [`WinKind::Vcf`](super::win::WinKind::Vcf).
struct VcfZones<const N: usize> {
    zone: Bits<N>,
    wider: Bits<N>,
}

impl<const N: usize> Searcher<N> {
    /// A VCF for `side`, who is to move, in which each four builds on the one before. It misses some.
    #[inline]
    pub(super) fn quick_vcf(&mut self, side: Side) -> Option<Vcf> {
        let mut vcf = Vcf::new();
        let candidates = Candidates::Since(Bookmark::START);
        let is_won = !self.fives(side).is_empty()
            || self.search_fours(side, candidates, USUAL_DEPTH, &mut vcf);
        is_won.then_some(vcf)
    }

    /// A VCF of any kind for the attacker, who is to move, in about the fewest moves.
    pub(super) fn any_vcf(&mut self) -> Option<Vcf> {
        let mut depths = [2, 4, 6, 9, USUAL_DEPTH, LONGEST].into_iter();
        depths.find_map(|depth| self.vcf_within(depth))
    }

    /// A VCF of any kind for the attacker, who is to move, with at most `depth` fours.
    pub(super) fn vcf_within(&mut self, depth: usize) -> Option<Vcf> {
        let mut vcf = Vcf::new();
        let is_won = !self.fives(Attacker).is_empty()
            || self.search_fours(Attacker, Candidates::All, depth, &mut vcf);
        is_won.then_some(vcf)
    }

    /// Most of all searching is done here, so games without fouls get a copy that never asks about them.
    #[inline(always)]
    fn search_fours(
        &mut self,
        side: Side,
        candidates: Candidates,
        depth: usize,
        vcf: &mut Vcf,
    ) -> bool {
        if self.fouls.apply() {
            self.extend::<true>(side, candidates, depth, vcf)
        } else {
            self.extend::<false>(side, candidates, depth, vcf)
        }
    }

    /// Adds at most `depth` fours to `vcf` so that it wins, if they can be found. The side to move
    /// cannot make a line at once.
    fn extend<const FOULS: bool>(
        &mut self,
        side: Side,
        candidates: Candidates,
        depth: usize,
        vcf: &mut Vcf,
    ) -> bool {
        let fours = self.board.shared_gaps(side, 2);
        if fours.all.is_empty() {
            return false;
        }
        self.nodes += 1;
        // The last block may have been a four too, and then only a four that blocks it will do.
        let must_block = if FOULS {
            self.fives(side.other())
        } else {
            self.board.gaps(side.other(), 1)
        };
        let cells = match (must_block.first(), candidates) {
            (Some(block), _) if must_block == Bits::single(block) => fours.all & must_block,
            (Some(_), _) => return false,
            (None, Candidates::Since(moment)) => {
                fours.shared | self.board.gaps_since(side, 2, moment)
            }
            (None, Candidates::All) => {
                let stones = self.board.stones();
                if self.failures.has(stones, Failed::Vcf, depth as u8) {
                    return false;
                }
                fours.all
            }
        };
        let last_four = if FOULS {
            // Black's blocks may have made a foul of the cell that stops an old four.
            let cells = if must_block.is_empty() {
                fours.all
            } else {
                cells
            };
            let mut cells = (cells & self.may_be_last(side, &fours)).into_iter();
            cells.find(|&cell| self.is_last_four(side, cell))
        } else {
            let mut cells = (cells & fours.shared).into_iter();
            cells.find(|&cell| self.makes_two_fours(side, cell))
        };
        if let Some(cell) = last_four {
            vcf.push(cell as u16);
            return true;
        }
        if depth <= 1 || self.is_out_of_nodes() {
            return false;
        }
        // White may also win by a four that crosses nothing, but whose block sets up a foul.
        let must_build = must_block.is_empty()
            && matches!(candidates, Candidates::Since(_))
            && !(FOULS && self.fouls.are_of(side.other()));
        for cell in cells {
            // The next four nearly always lies in a line that crosses this one. The few wins that go on
            // in the same direction are left to the search of all fours.
            if must_build && !self.board.is_crossing(side, cell) {
                continue;
            }
            if FOULS && self.is_foul(side, cell) {
                continue;
            }
            let before_four = self.board.play(side, cell);
            let fives = if FOULS {
                self.fives(side)
            } else {
                self.board.gaps_since(side, 1, before_four)
            };
            let Some(block) = fives.first() else {
                // Black could make only an overline of it.
                self.board.undo(side, cell, before_four);
                continue;
            };
            vcf.push(cell as u16);
            let before_block = self.board.play(side.other(), block);
            // A four that was forced on the side does not narrow its next choice.
            let next = match candidates {
                Candidates::Since(_) if must_block.is_empty() => Candidates::Since(before_four),
                _ => candidates,
            };
            let is_won = self.extend::<FOULS>(side, next, depth - 1, vcf);
            self.board.undo(side.other(), block, before_block);
            self.board.undo(side, cell, before_four);
            if is_won {
                return true;
            }
            vcf.pop();
        }
        if matches!(candidates, Candidates::All) {
            self.note_failure(Failed::Vcf, depth as u8);
        }
        false
    }

    /// Whether the move leaves two cells that would each make a line.
    #[inline(always)]
    fn makes_two_fours(&mut self, side: Side, cell: usize) -> bool {
        let before = self.board.play(side, cell);
        let fives = self.board.gaps_since(side, 1, before);
        self.board.undo(side, cell, before);
        fives.len() > 1
    }

    /// Whether `fours` are a VCF for the attacker, who is to move. It leaves the board as it was.
    pub(super) fn is_vcf(&mut self, fours: &[u16]) -> bool {
        let Some((&cell, rest)) = fours.split_first() else {
            return !self.board.gaps(Attacker, 1).is_empty();
        };
        let cell = usize::from(cell);
        if !self.board.empty().contains(cell) || self.is_foul(Attacker, cell) {
            return false;
        }
        let before = self.board.play(Attacker, cell);
        let fives = self.board.gaps(Attacker, 1);
        let is_won = self.fives(Defender).is_empty()
            && match fives.first() {
                Some(block) if self.is_foul(Defender, block) => rest.is_empty(),
                Some(_) if rest.is_empty() => fives.len() > 1,
                Some(block) => self.after_reply(block, |searcher| searcher.is_vcf(rest)),
                None => false,
            };
        self.board.undo(Attacker, cell, before);
        is_won
    }

    /// Under fouls, those of the `fours` that may be unstoppable. Only the shared ones can threaten two cells.
    /// A block lies among the fours too, and White's stone can make it a foul only if it already may be one.
    #[inline(always)]
    fn may_be_last(&self, side: Side, fours: &Gaps<N>) -> Bits<N> {
        let blocker = side.other();
        let may_be_foul = |cell| self.board.may_be_foul(blocker, cell);
        if self.fouls.are_of(blocker) && fours.all.into_iter().any(may_be_foul) {
            fours.all
        } else {
            fours.shared
        }
    }

    /// Under fouls, whether the four on `cell` is itself no foul, and cannot be stopped: it threatens two
    /// cells, or one where the block is a foul.
    fn is_last_four(&mut self, side: Side, cell: usize) -> bool {
        let before = self.board.play(side, cell);
        let fives = self.fives(side);
        let is_foul = |block| self.is_foul(side.other(), block);
        let is_unstoppable = fives.len() > 1 || fives.first().is_some_and(is_foul);
        self.board.undo(side, cell, before);
        is_unstoppable && !self.is_foul(side, cell)
    }

    /// Under fouls, the grounds of the rulings that a four relies on, just after it is played: that it
    /// was no foul, that the other side's fours lead only to overlines, and that any block is a foul.
    fn grounds_of_four(&self, side: Side, cell: usize, fives: Bits<N>) -> Bits<N> {
        let stones = self.board.stones();
        let before = stones.map(|own| own.without(cell));
        let own = self.fouls.grounds_of_move(before, side, cell);
        let mut replies = self.board.gaps(side.other(), 1);
        if fives.len() == 1 {
            replies |= fives;
        }
        own.expect("no foul is tried") | self.fouls.grounds_of_fouls(stones, side.other(), replies)
    }

    /// The cells where one extra stone of the other side's might stop `side`'s `vcf`.
    pub(super) fn vcf_zone(&mut self, side: Side, vcf: &[u16]) -> Bits<N> {
        self.vcf_zones::<false>(side, vcf).zone
    }

    /// Plays the VCF through to find its zones. The wider zone, which is for a second extra stone in
    /// the same line, is worked out only if `WIDER`.
    ///
    /// Whenever the other side is to move they must block, unless they can make a line. So an extra
    /// stone matters only if it takes one of the cells played, or lies in a line of theirs that lacks
    /// two at such a turn. Two extra stones together also matter in a line that lacks three.
    fn vcf_zones<const WIDER: bool>(&mut self, side: Side, vcf: &[u16]) -> VcfZones<N> {
        let Some((&cell, rest)) = vcf.split_first() else {
            return VcfZones {
                zone: self.board.gaps(side, 1),
                wider: Bits::EMPTY,
            };
        };
        let cell = usize::from(cell);
        let before_four = self.board.play(side, cell);
        let fives = self.fives(side);
        let mut zones = VcfZones {
            zone: fives.with(cell) | self.board.gaps(side.other(), 2),
            wider: Bits::EMPTY,
        };
        if self.fouls.apply() {
            zones.zone |= self.grounds_of_four(side, cell, fives);
        }
        if WIDER {
            zones.wider = self.board.gaps(side.other(), 3);
        }
        if !rest.is_empty()
            && let Some(block) = fives.first()
        {
            let before_block = self.board.play(side.other(), block);
            let later = self.vcf_zones::<WIDER>(side, rest);
            self.board.undo(side.other(), block, before_block);
            zones.zone |= later.zone;
            zones.wider |= later.wider;
        }
        self.board.undo(side, cell, before_four);
        zones
    }

    /// The attacker's `vcf` as a win.
    pub(super) fn vcf_win(&mut self, vcf: &[u16]) -> Arc<Win<N>> {
        let VcfZones { zone, wider } = self.vcf_zones::<true>(Attacker, vcf);
        Win::by_fours(vcf.into(), zone, wider)
    }

    /// If the defender would have a VCF after a pass, the attacker's moves that might stop it: those
    /// in its zone, and fours.
    pub(super) fn parries_of_defenders_vcf(&mut self) -> Option<Bits<N>> {
        let vcf = self.quick_vcf(Defender)?;
        Some(self.vcf_zone(Defender, &vcf) | self.board.gaps(Attacker, 2))
    }
}
