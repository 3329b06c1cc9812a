//! Perfect play, by search.

mod alpha_beta;
mod frame;
mod gravity;
mod prover;
mod pruning;
mod strong;
mod table;
mod tally;
#[cfg(test)]
mod tests;
mod weak;
mod worker;

use alpha_beta::AlphaBeta;
use prover::Prover;
use pruning::Pruning;
use serde::Serialize;

use crate::bits::with_width;
use crate::limits::{Budget, Limits, Stopped};
use crate::position::Position;
use crate::rules::{Cell, Game, Outcome, Player};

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
pub(crate) struct Proof {
    /// If it is not solved, the values that it is proved not to have.
    pub(crate) ruled_out: Vec<Outcome>,
    /// The value and, unless the game is over, one move that keeps it.
    pub(crate) solved: Option<(Outcome, Option<Cell>)>,
}

impl Proof {
    fn of(solution: Result<(Outcome, Cell), Stopped>) -> Self {
        Self {
            ruled_out: Vec::new(),
            solved: solution.ok().map(|(value, cell)| (value, Some(cell))),
        }
    }
}

/// A search for the unfinished positions of one game. Threads may query it at the same time.
trait Engine: Send + Sync {
    /// The value, and one move that keeps it.
    fn solve(&self, position: &Position, budget: &Budget<'_>) -> Result<(Outcome, Cell), Stopped>;

    /// The value alone.
    fn value(&self, position: &Position, budget: &Budget<'_>) -> Result<Outcome, Stopped> {
        Ok(self.solve(position, budget)?.0)
    }

    /// The value and plies. If the budget ends between the two, the value is still given.
    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation;

    /// Like [`Self::solve`], but tells what was proved before a limit ended it.
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proof {
        Proof::of(self.solve(position, budget))
    }

    /// Whether `player` can force a win.
    fn wins(
        &self,
        position: &Position,
        player: Player,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        Ok(self.value(position, budget)? == player.into())
    }

    /// Whether `player` can force a win in at most `plies` more moves, counting both players'.
    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        if !self.wins(position, player, budget)? {
            return Ok(false);
        }
        Ok(self.evaluate(position, budget).plies.ok_or(Stopped)? <= plies)
    }

    /// The nodes searched in all queries so far.
    fn nodes(&self) -> u64;
}

/// Solves positions of one game, and remembers what it proves from one query to the next.
pub(crate) struct Search {
    engine: Box<dyn Engine>,
}

impl Search {
    /// Tables are held to the memory of `limits`; time and threads come with each query.
    pub(crate) fn new(game: Game, limits: &Limits) -> Self {
        match gravity::engine(game, limits) {
            Some(engine) => Self { engine },
            None => Self::general(game, limits.table_memory(), Pruning::default()),
        }
    }

    /// A search that takes a board of any size.
    fn general(game: Game, bytes: u64, pruning: Pruning) -> Self {
        let engine: Box<dyn Engine> = if game.gravity() || game.misere() {
            with_width!(game, N => Box::new(AlphaBeta::<N>::new(game, bytes, pruning)))
        } else {
            with_width!(game, N => Box::new(Prover::<N>::new(game, bytes, pruning)))
        };
        Self { engine }
    }

    pub(crate) fn value(
        &self,
        position: &Position,
        budget: &Budget<'_>,
    ) -> Result<Outcome, Stopped> {
        position
            .outcome()
            .map_or_else(|| self.engine.value(position, budget), Ok)
    }

    /// The value and, unless the game is over, one move that keeps it.
    pub(crate) fn solve(
        &self,
        position: &Position,
        budget: &Budget<'_>,
    ) -> Result<(Outcome, Option<Cell>), Stopped> {
        match position.outcome() {
            Some(outcome) => Ok((outcome, None)),
            None => self
                .engine
                .solve(position, budget)
                .map(|(value, cell)| (value, Some(cell))),
        }
    }

    pub(crate) fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        match position.outcome() {
            Some(outcome) => Evaluation {
                value: Some(outcome),
                plies: Some(0),
            },
            None => self.engine.evaluate(position, budget),
        }
    }

    /// Like [`Self::solve`], but tells what was proved before a limit ended it.
    pub(crate) fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proof {
        match position.outcome() {
            Some(outcome) => Proof {
                ruled_out: Vec::new(),
                solved: Some((outcome, None)),
            },
            None => self.engine.prove(position, budget),
        }
    }

    /// Whether `player` can force a win. It costs less than the value.
    pub(crate) fn wins(
        &self,
        position: &Position,
        player: Player,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        match position.outcome() {
            Some(outcome) => Ok(outcome == player.into()),
            None => self.engine.wins(position, player, budget),
        }
    }

    /// Whether `player` can force a win in at most `plies` more moves, counting both players'.
    pub(crate) fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        match position.outcome() {
            Some(outcome) => Ok(outcome == player.into()),
            None => self.engine.wins_within(position, player, plies, budget),
        }
    }

    pub(crate) fn nodes(&self) -> u64 {
        self.engine.nodes()
    }
}
