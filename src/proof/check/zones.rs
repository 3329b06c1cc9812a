//! Relevance zones, which let one win serve for many positions, and the step `like`, which does so.
//!
//! A zone is a promise about the *strict game*. There the prover wins only by making a line, and loses
//! if the board fills up first, or if the opponent has a filled line after any move of theirs, even a
//! run too long for exact k. So a stone never hurts the opponent, and a strict win is a real one.
//!
//! A line is *open* if it has no stone of the prover's, and stones of the opponent's are *scattered* if
//! no two lie in one open line. Take away any of the opponent's stones, and give them a scattered set
//! of extra ones outside the zone. A step with zones promises that:
//!
//! 1. the prover still wins the strict game;
//! 2. if the extra stones are outside the *wider* zone too, the prover also wins after any one more
//!    stone outside the zone, scattered or not.
//!
//! An extra stone can matter in two ways: by taking a cell that the win uses, or by letting the
//! opponent fill a line in place of a block. So a zone has the win's own cells, and the gaps of the open
//! lines that lack two at a turn of the opponent's. None may lack only one at such a turn, so any other
//! open line lacks at least three, and scattered stones supply only one:
//!
//! ```text
//! k = 4    O z z O    an extra stone on z would leave O one move from the line
//!          O e . .    an extra stone on e leaves O two moves away, which is too slow
//! ```
//!
//! Under Maker-Breaker the opponent has no lines, so any set of extra stones counts as scattered.
//! [`super::fouls`] says what renju adds.

use super::{Aim, CellSet, Checked, Obligation, StepChecker, StepLink, Transfer, require};

#[derive(Clone, Copy)]
pub(super) struct RelevanceZones<const W: usize> {
    pub(super) zone: CellSet<W>,
    pub(super) wider: CellSet<W>,
}

impl<const W: usize> StepChecker<'_, W> {
    /// Zones are only for wins, without gravity or misère. Under gravity an extra stone makes the cell
    /// above playable, under misère the prover wants the opponent to have stones, and a draw may depend
    /// on any cell.
    pub(super) fn uses_zones(&self, here: &Obligation<W>) -> bool {
        here.aim == Aim::Win && !self.rules.game.gravity() && !self.rules.game.misere()
    }

    /// The zones of a step that keeps the first promise, with a wider zone that makes the second
    /// follow from it.
    pub(super) fn zones_from(&self, zone: CellSet<W>) -> RelevanceZones<W> {
        let wider = if self.rules.maker_breaker {
            // Every set is scattered, with one more stone or without.
            CellSet::EMPTY
        } else {
            // No extra stone is outside this, and the one more stone by itself is scattered.
            self.rules.all_cells
        };
        RelevanceZones { zone, wider }
    }

    /// The zones of the step that `link` names, as they lie on the board of the step that links.
    pub(super) fn linked_zones(&self, link: StepLink) -> Option<RelevanceZones<W>> {
        let RelevanceZones { zone, wider } = (*self.zones.get(link.index())?)?;
        Some(RelevanceZones {
            zone: self.rules.symmetries.undo(link.symmetry, zone),
            wider: self.rules.symmetries.undo(link.symmetry, wider),
        })
    }

    /// `like`: the model's first promise covers this position, if the stones that are only here are
    /// scattered and outside its zone. Further stones must stay scattered together with those, so
    /// their open lines join the zone.
    pub(super) fn transfer(
        &self,
        here: &Obligation<W>,
        transfer: &Transfer<W>,
    ) -> Checked<RelevanceZones<W>> {
        let model = self
            .linked_zones(transfer.model)
            .ok_or("'like' needs a win with zones, which these rules or that step lack")?;
        require(
            self.can_do_without(transfer.only_in_model, model.zone),
            "a missing stone is in the zone",
        )?;
        let mut zone = model.zone;
        for extra in transfer.only_here.iter() {
            // By now the zone has the open lines of the earlier extra stones, so one test does for both.
            require(
                !zone.contains(extra),
                "an extra stone is in the zone, or in an open line with another",
            )?;
            for line in self.rules.lines_through(extra) {
                if line.cells.is_disjoint(here.prover_stones) {
                    zone |= line.cells;
                }
            }
        }
        if self.rules.game.renju() {
            // A stone in a zone must stay, and those in the open lines need not.
            zone = model.zone | (zone - here.opponent_stones);
        }
        Ok(self.zones_from(zone))
    }
}
