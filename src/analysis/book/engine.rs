//! An engine that looks in a book first.

use std::sync::Arc;

use super::Book;
use crate::analysis::judge::Judge;
use crate::game::{Cell, Outcome, Player, Position};
use crate::runtime::{Budget, Stopped};
use crate::search::threats::outline::Detail;
use crate::search::{Engine, Evaluation, ForcedWin, Proved, Search, with_node_limit};

/// An outline's win may be far from the quickest, and slow to look up. So the search first gets these nodes.
const NODES_FOR_A_QUICK_WIN: u64 = 10_000;
/// So few stones have few orders, so a look at the stored steps of an outline is quicker still.
const OPENING_PLIES: usize = 12;

pub(in crate::analysis) struct Booked {
    pub(in crate::analysis) book: Arc<Book>,
    pub(in crate::analysis) search: Arc<Search>,
}

impl Booked {
    /// The value in the table, if it also has a move that keeps it.
    fn solution_in_table(&self, position: &Position) -> Option<(Outcome, Cell)> {
        let value = self.book.get(position)?.value?;
        let is_lost = value == position.mover().opponent().into();
        let keeps = |child: &Position| {
            let after = child.outcome().or_else(|| self.book.get(child)?.value);
            after == Some(value) || is_lost && child.outcome().is_none()
        };
        // A strategy goes on after only one of the moves that keep the value.
        let goes_on = |child: &Position| {
            let mut replies = child.children().map(|(_, reply)| reply);
            replies.all(|reply| reply.outcome().is_some() || self.book.get(&reply).is_some())
        };
        let keepers: Vec<_> = position
            .children()
            .filter(|(_, child)| keeps(child))
            .collect();
        let on_strategy = keepers.iter().find(|(_, child)| goes_on(child));
        Some((value, on_strategy.or(keepers.first())?.0))
    }

    /// For a position just beyond the table. Its mover does at least as well as in each of its parents,
    /// where the opponent could have chosen another move. The best of those bounds is often exact, and one
    /// yes-or-no search shows that, where a search from nothing has to prove a bound on either side.
    fn evaluation_by_parents(
        &self,
        position: &Position,
        budget: &Budget<'_>,
    ) -> Option<Evaluation> {
        // In an ending, a search is about as quick as these look-ups.
        if self.book.table.len() == 0 || position.ply() > position.empty_cells() {
            return None;
        }
        let known = |parent| {
            let Evaluation { value, plies } = self.book.get(&parent)?;
            value.zip(plies)
        };
        let for_mover = |&(value, plies): &(Outcome, usize)| match value.winner() {
            Some(winner) if winner == position.mover() => isize::MAX - plies as isize,
            Some(_) => isize::MIN + plies as isize,
            None => 0,
        };
        let (value, plies) = position.parents().filter_map(known).max_by_key(for_mover)?;
        let is_exact = Judge::new(&self.search).is_perfect(position, value, plies, budget);
        (is_exact == Ok(true)).then_some(Evaluation {
            value: Some(value),
            plies: Some(plies - 1),
        })
    }

    /// The value, if the table or an outline has it, or it is quicker to find than to look up.
    fn known_value(&self, position: &Position, budget: &Budget<'_>) -> Option<Outcome> {
        let in_table = self.book.get(position).and_then(|known| known.value);
        in_table
            .or_else(|| self.opening_by_outline(position, budget))
            .or_else(|| self.at_once(position, budget).value())
            .or_else(|| self.winner_by_outline(position, budget))
    }

    fn opening_by_outline(&self, position: &Position, budget: &Budget<'_>) -> Option<Outcome> {
        if position.ply() > OPENING_PLIES {
            return None;
        }
        Some(
            self.book
                .win(position, Detail::StoredValue, budget)?
                .0
                .into(),
        )
    }

    fn winner_by_outline(&self, position: &Position, budget: &Budget<'_>) -> Option<Outcome> {
        Some(self.book.win(position, Detail::Value, budget)?.0.into())
    }

    /// What the search proves in next to no time. It is asked only where there are outlines to be spared.
    fn at_once(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        if self.book.outlines.is_empty() {
            return Proved::default();
        }
        let limits = with_node_limit(budget.limits, NODES_FOR_A_QUICK_WIN);
        self.search.prove(position, &budget.under(&limits))
    }
}

impl Engine for Booked {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        if let Some((value, cell)) = self.solution_in_table(position) {
            return Proved::solved(value, cell);
        }
        let quick = self.at_once(position, budget);
        if quick.solved.is_some() {
            return quick;
        }
        if let Some((winner, win)) = self.book.win(position, Detail::FirstMove, budget) {
            return Proved::solved(winner.into(), win.line[0]);
        }
        self.search.prove(position, budget)
    }

    fn value(&self, position: &Position, budget: &Budget<'_>) -> Result<Outcome, Stopped> {
        let known = self.known_value(position, budget);
        known.map_or_else(|| self.search.value(position, budget), Ok)
    }

    fn recall(&self, position: &Position, budget: &Budget<'_>) -> Option<Outcome> {
        let in_table = self.solution_in_table(position).map(|(value, _)| value);
        in_table.or_else(|| self.winner_by_outline(position, budget))
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        if let Some(known) = self
            .book
            .get(position)
            .filter(|known| known.plies.is_some())
        {
            return known;
        }
        if let Some(known) = self.evaluation_by_parents(position, &budget.share(0.5)) {
            return known;
        }
        let value = self.known_value(position, budget);
        let searched = self.search.evaluate(position, budget);
        Evaluation {
            value: value.or(searched.value),
            ..searched
        }
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        let known = self.book.get(position).unwrap_or_default();
        let has_time_for_any = plies >= position.empty_cells();
        // A search for a short win is quicker than a look through the outlines.
        let value = if has_time_for_any {
            self.known_value(position, budget)
        } else {
            known.value
        };
        match (value, known.plies) {
            (Some(value), _) if value != player.into() => Ok(false),
            (Some(_), Some(length)) => Ok(length <= plies),
            (Some(_), None) if has_time_for_any => Ok(true),
            _ => self.search.wins_within(position, player, plies, budget),
        }
    }

    fn forced_win(&self, position: &Position, budget: &Budget<'_>) -> Option<ForcedWin> {
        let in_hand = || self.search.forced_win(position, budget);
        in_hand().or_else(|| {
            self.book.win(position, Detail::Value, budget)?;
            // The book's win must not be given where `prove` would play another.
            if self.at_once(position, budget).solved.is_some() {
                return in_hand();
            }
            Some(self.book.win(position, Detail::WholeLine, budget)?.1)
        })
    }

    fn nodes(&self) -> u64 {
        self.search.nodes()
    }
}
