//! What the steps ask about fouls. Without renju there are none, and every set here is empty.
//!
//! Under renju a stone can change a ruling, by coming or by going. So a zone also holds the *grounds* of
//! each ruling that its win relies on, and its promises take away no stone that lies in it.

use super::{BlackMove, CellSet, Checked, Obligation, StepChecker, union};

impl<const W: usize> StepChecker<'_, W> {
    /// The grounds on which the prover's move to `cell` is no foul. It is a flaw if it is one.
    pub(super) fn legal_move(&self, here: &Obligation<W>, cell: usize) -> Checked<CellSet<W>> {
        if !self.rules.is_black(here.prover) {
            return Ok(CellSet::EMPTY);
        }
        let played = BlackMove::new(self.rules, here.prover_stones, here.opponent_stones, cell);
        if played.is_foul() {
            return Err(format!("the move {} is a foul", self.rules.name(cell)));
        }
        Ok(played.grounds_of_legality())
    }

    /// Those of the empty `cells` where a move of the opponent's would be a foul.
    pub(super) fn opponents_fouls(&self, here: &Obligation<W>, cells: CellSet<W>) -> CellSet<W> {
        if !self.rules.is_black(here.opponent()) {
            return CellSet::EMPTY;
        }
        cells.filter(|cell| self.reply(here, cell).is_foul())
    }

    pub(super) fn grounds_of_fouls(&self, here: &Obligation<W>, fouls: CellSet<W>) -> CellSet<W> {
        union(
            fouls
                .iter()
                .map(|cell| self.reply(here, cell).grounds_of_foul()),
        )
    }

    /// Whether a win with this `zone` still holds once the opponent's `stones` are taken away.
    pub(super) fn can_do_without(&self, stones: CellSet<W>, zone: CellSet<W>) -> bool {
        !self.rules.game.renju() || stones.is_disjoint(zone)
    }

    fn reply(&self, here: &Obligation<W>, cell: usize) -> BlackMove<'_, W> {
        BlackMove::new(self.rules, here.opponent_stones, here.prover_stones, cell)
    }
}
