//! An engine that looks in a book first.

use std::sync::Arc;

use super::Book;
use crate::game::{Outcome, Player, Position};
use crate::runtime::{Budget, Stopped};
use crate::search::{Engine, Evaluation, Proved, Search};

pub(in crate::analysis) struct Booked(
    pub(in crate::analysis) Arc<Book>,
    pub(in crate::analysis) Arc<Search>,
);

impl Engine for Booked {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        let keeper = |known: Evaluation| {
            let (value, mover) = (known.value?, position.to_move()?);
            let keeps = |child: &Position| {
                value == mover.opponent().into()
                    || self
                        .0
                        .get(child)
                        .is_some_and(|after| after.value == known.value)
            };
            let (cell, _) = position.children().find(|(_, child)| keeps(child))?;
            Some(Proved::solved(value, cell))
        };
        let known = self.0.get(position).and_then(keeper);
        known.unwrap_or_else(|| self.1.prove(position, budget))
    }

    fn value(&self, position: &Position, budget: &Budget<'_>) -> Result<Outcome, Stopped> {
        let known = self.0.get(position).and_then(|known| known.value);
        known.map_or_else(|| self.1.value(position, budget), Ok)
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        self.0
            .get(position)
            .unwrap_or_else(|| self.1.evaluate(position, budget))
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        match self.0.get(position) {
            Some(known) => Ok(known.value == Some(player.into()) && known.plies <= Some(plies)),
            None => self.1.wins_within(position, player, plies, budget),
        }
    }

    fn nodes(&self) -> u64 {
        self.1.nodes()
    }
}
