//! Wins in which every move threatens a line. On a gomoku board those are fours.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::field::{ATTACKER, DEFENDER, Mark};
use super::scout::Scout;
use super::win::{Step, Win};
use crate::game::Bits;

/// The side's moves, short of the one that makes the line.
pub(super) type Fours = ArrayVec<u16, 64>;

/// Enough for any run of fours that has only one way to go on.
const USUAL_DEPTH: usize = 14;

impl<const N: usize> Scout<'_, N> {
    /// A win by fours for `side`, who is to move, each four using the stone before it.
    #[inline]
    pub(super) fn fours(&mut self, side: usize) -> Option<Fours> {
        let mut fours = Fours::new();
        let is_won = !self.field.gaps(side, 1).is_empty()
            || self.extend(side, Some([0; 4]), USUAL_DEPTH, &mut fours);
        is_won.then_some(fours)
    }

    /// A win by any fours, in about the fewest moves.
    pub(super) fn any_fours(&mut self) -> Option<Fours> {
        let mut fours = Fours::new();
        let mut depths = [2, 4, 6, 9, 14, fours.capacity()].into_iter();
        let is_won = !self.field.gaps(ATTACKER, 1).is_empty()
            || depths.any(|depth| self.extend(ATTACKER, None, depth, &mut fours));
        is_won.then_some(fours)
    }

    /// For a side that cannot win at once. With a mark, only lines made `since` then are used.
    fn extend(
        &mut self,
        side: usize,
        since: Option<Mark>,
        depth: usize,
        fours: &mut Fours,
    ) -> bool {
        let [mut cells, crossings] = self.field.gaps_and_crossings(side, 2);
        if cells.is_empty() {
            return false;
        }
        self.nodes += 1;
        let threats = self.field.gaps(1 - side, 1);
        match (threats.first(), since) {
            (Some(block), _) if threats == Bits::single(block) => cells &= threats,
            (Some(_), _) => return false,
            (None, Some(since)) => cells = cells & crossings | self.field.new_gaps(side, 2, since),
            (None, None) if self.has_failed(1, depth as u8) => return false,
            (None, None) => {}
        }
        for cell in cells & crossings {
            let mark = self.field.play(side, cell);
            let is_double = self.field.new_gaps(side, 1, mark).len() > 1;
            self.field.undo(side, cell, mark);
            if is_double {
                fours.push(cell as u16);
                return true;
            }
        }
        if depth <= 1 || self.is_spent() {
            return false;
        }
        for cell in cells {
            let mark = self.field.play(side, cell);
            fours.push(cell as u16);
            let block = self
                .field
                .new_gaps(side, 1, mark)
                .first()
                .expect("the move made a threat");
            let other = self.field.play(1 - side, block);
            // A block that had to be made may lead on to any four.
            let since = since.map(|since| if threats.is_empty() { mark } else { since });
            let is_won = self.extend(side, since, depth - 1, fours);
            self.field.undo(1 - side, block, other);
            self.field.undo(side, cell, mark);
            if is_won {
                return true;
            }
            fours.pop();
        }
        if since.is_none() {
            self.note_failure(1, depth as u8);
        }
        false
    }

    /// The zone of `side`'s `fours`, and if it is wanted the `WIDER` one.
    ///
    /// Whenever the other side is to move they must block, unless they can make a line. An extra
    /// stone matters only if it takes one of the cells played, or is in a line of theirs that lacks
    /// two at such a turn. Two stones together matter also in a line that lacks three.
    pub(super) fn zones<const WIDER: bool>(&mut self, side: usize, fours: &[u16]) -> [Bits<N>; 2] {
        let Some((&cell, rest)) = fours.split_first() else {
            return [self.field.gaps(side, 1), Bits::EMPTY];
        };
        let (cell, mark) = (usize::from(cell), self.field.play(side, cell.into()));
        let threats = self.field.gaps(side, 1);
        let mut zones = [
            threats.with(cell) | self.field.gaps(1 - side, 2),
            if WIDER {
                self.field.gaps(1 - side, 3)
            } else {
                Bits::EMPTY
            },
        ];
        if let Some(block) = threats.first().filter(|_| !rest.is_empty()) {
            let other = self.field.play(1 - side, block);
            let later = self.zones::<WIDER>(side, rest);
            zones = [zones[0] | later[0], zones[1] | later[1]];
            self.field.undo(1 - side, block, other);
        }
        self.field.undo(side, cell, mark);
        zones
    }

    pub(super) fn win_by(&mut self, fours: &[u16]) -> Arc<Win<N>> {
        let [zone, wider] = self.zones::<true>(ATTACKER, fours);
        Arc::new(Win {
            moves: fours.len() as u16 + 1,
            zone,
            size: 1,
            step: Step::Fours {
                cells: fours.into(),
                wider,
            },
        })
    }

    /// The cells where the attacker might stop the defender's win by fours, if there is one.
    pub(super) fn danger(&mut self) -> Option<Bits<N>> {
        let fours = self.fours(DEFENDER)?;
        Some(self.zones::<false>(DEFENDER, &fours)[0] | self.field.gaps(ATTACKER, 2))
    }
}
