//! Decides whether to play a [trap](crate::advice::best_trap) in the place of the engine's best move.

use super::{Choice, Chooser, unproved};
use crate::advice::Effort;
use crate::analysis::judge::Judge;
use crate::game::Cell;
use crate::runtime::Budget;
use crate::search::Evaluation;

/// Whether the top level sets traps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Traps {
    WhereDrawish,
    Never,
}

/// What comes of looking for a trap in a position whose value is not proved.
pub(super) enum TrapSearch {
    /// A trap that seems safe, or a move that is forced.
    Play(Choice),
    NotDrawish,
    NoSafeTrap,
}

impl Chooser<'_> {
    /// In a drawn position, a trap that is proved to keep the draw.
    pub(super) fn drawing_trap(&self, judge: &Judge<'_>) -> Option<Cell> {
        let cell = self.trap(&self.budget.share(0.6));
        let child = self.position.play(cell).ok()?;
        let loses = judge.wins(&child, child.mover(), &self.budget.share(0.5));
        (loses == Ok(false)).then_some(cell)
    }

    pub(super) fn look_for_trap(&self) -> TrapSearch {
        let daring = self.solver.style.daring;
        let first_look = self.budget.share(0.2);
        let best = self.best_by_estimate(Evaluation::default(), &first_look);
        let chances = best.chance.map(|chance| chance.get());
        let Some(chance) = chances.filter(|chance| daring.finds_drawish(*chance)) else {
            return TrapSearch::NotDrawish;
        };
        // The engine ends early only if it has no choice to make.
        if first_look.check().is_ok() {
            return TrapSearch::Play(best);
        }
        let trap = self.trap(&self.budget.share(0.8));
        // If the first test fails, there is still time to find a better move.
        let test = |budget: &Budget<'_>| self.if_safe(trap, chance - daring.risk, budget);
        let safe = test(&self.budget.share(0.5)).and_then(|_| test(self.budget));
        safe.map_or(TrapSearch::NoSafeTrap, TrapSearch::Play)
    }

    fn trap(&self, budget: &Budget<'_>) -> Cell {
        let counsel = self.solver.counsel(self.search, self.position, None);
        counsel.trap(self.solver.style.daring, budget)
    }

    /// The choice of `cell`, if the engine gives it the `least` chance or more against the best play.
    fn if_safe(&self, cell: Cell, least: f64, budget: &Budget<'_>) -> Option<Choice> {
        let child = self.position.play(cell).ok()?;
        child.to_move()?;
        let counsel = self.solver.counsel(self.search, &child, None);
        let reply = &counsel.advise(&[], Effort::on(1), budget)[0];
        let chance = reply.chance.complement();
        (chance.get() >= least).then_some(Choice {
            chance: Some(chance),
            ..unproved(cell)
        })
    }
}
