//! Perfect play, by search.

mod alpha_beta;
#[cfg(test)]
mod fit;
mod frame;
mod gravity;
mod monotone;
mod open_lines;
mod pruning;
mod strong;
mod table;
mod team;
#[cfg(test)]
mod tests;
mod weak;
mod worker;

use alpha_beta::AlphaBeta;
use monotone::MonotoneEngine;
use pruning::Pruning;
use serde::Serialize;

use crate::game::{Cell, Game, Monotone, Outcome, Player, Position, with_width};
use crate::runtime::{Budget, Limits, Stopped};

/// A position's result under perfect play. What a limit left unproved is `None`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The result.
    pub value: Option<Outcome>,
    /// The moves left, the winner hurrying and the loser delaying. For a draw, the empty cells.
    pub plies: Option<usize>,
}

/// As much of a solution as the limits allowed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Proved {
    /// If it is not solved, the values that it is proved not to have.
    pub(crate) ruled_out: Vec<Outcome>,
    /// The value and, unless the game is over, one move that keeps it.
    pub(crate) solved: Option<(Outcome, Option<Cell>)>,
}

impl Proved {
    pub(crate) fn solved(value: Outcome, cell: impl Into<Option<Cell>>) -> Self {
        Self {
            ruled_out: Vec::new(),
            solved: Some((value, cell.into())),
        }
    }

    pub(crate) fn ruling_out(winners: impl IntoIterator<Item = Player>) -> Self {
        Self {
            ruled_out: winners.into_iter().map(Outcome::from).collect(),
            solved: None,
        }
    }

    pub(crate) fn value(&self) -> Option<Outcome> {
        self.solved.map(|(value, _)| value)
    }
}

/// A search for the unfinished positions of one game, which remembers what it proves from one query
/// to the next. Threads may query it at the same time.
pub(crate) trait Engine: Send + Sync {
    /// The value and one move that keeps it, or what was proved before a limit ended the search.
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved;

    /// The value and plies. If the budget ends between the two, the value is still given.
    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation;

    /// Whether `player` can force a win in at most `plies` more moves, counting both players'.
    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped>;

    /// The nodes searched in all queries so far.
    fn nodes(&self) -> u64;

    fn solve(
        &self,
        position: &Position,
        budget: &Budget<'_>,
    ) -> Result<(Outcome, Option<Cell>), Stopped> {
        self.prove(position, budget).solved.ok_or(Stopped)
    }

    fn value(&self, position: &Position, budget: &Budget<'_>) -> Result<Outcome, Stopped> {
        Ok(self.solve(position, budget)?.0)
    }

    /// Whether `player` can force a win. It costs less than the value.
    fn wins(
        &self,
        position: &Position,
        player: Player,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        self.wins_within(position, player, position.empty_cells(), budget)
    }
}

/// An engine that also answers for finished positions.
pub(crate) struct Search(pub(crate) Box<dyn Engine>);

impl Search {
    /// The engine that is made for these rules, if there is one. Tables are held to the memory of
    /// `limits`; time and threads come with each query.
    pub(crate) fn specialised(game: Game, limits: &Limits) -> Option<Self> {
        match Monotone::of(game) {
            Some(_) => Some(Self::general(
                game,
                limits.table_memory(),
                Pruning::default(),
            )),
            None => gravity::engine(game, limits, Pruning::default()).map(Self),
        }
    }

    pub(crate) fn new(game: Game, limits: &Limits) -> Self {
        Self::specialised(game, limits)
            .unwrap_or_else(|| Self::general(game, limits.table_memory(), Pruning::default()))
    }

    /// A search that takes a board of any size.
    fn general(game: Game, bytes: u64, pruning: Pruning) -> Self {
        Self(with_width!(game, N => match Monotone::of(game) {
            Some(game) => Box::new(MonotoneEngine::<N>::new(game, bytes, pruning)),
            None => Box::new(AlphaBeta::<N>::new(game, bytes, pruning)),
        }))
    }
}

impl Engine for Search {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        let over = position
            .outcome()
            .map(|outcome| Proved::solved(outcome, None));
        over.unwrap_or_else(|| self.0.prove(position, budget))
    }

    fn value(&self, position: &Position, budget: &Budget<'_>) -> Result<Outcome, Stopped> {
        position
            .outcome()
            .map_or_else(|| self.0.value(position, budget), Ok)
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        match position.outcome() {
            None => self.0.evaluate(position, budget),
            value => Evaluation {
                value,
                plies: Some(0),
            },
        }
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        match position.outcome() {
            Some(outcome) => Ok(outcome == player.into()),
            None => self.0.wins_within(position, player, plies, budget),
        }
    }

    fn nodes(&self) -> u64 {
        self.0.nodes()
    }
}
