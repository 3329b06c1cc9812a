//! The solver as a library user meets it.

pub(crate) mod atlas;
pub(crate) mod graph;
mod judge;
mod lines;
pub(crate) mod opponent;
mod report;
pub(crate) mod review;
pub(crate) mod tree;

use std::sync::{Arc, Mutex, PoisonError};

pub(crate) use lines::{Fate, Line, Lines};
pub(crate) use report::analyse;
pub use report::{Analysis, MoveValue};

use crate::limits::{Budget, Limits, Stopped};
use crate::position::Position;
use crate::rules::{Cell, Game, Outcome, Player};
use crate::search::{Evaluation, Search};

/// Answers questions about perfect play.
///
/// It remembers what it proves for as long as it is asked about the same game, and threads may
/// share it. The time limit applies to each call.
///
/// ```
/// use inarow::{Cell, Game, Outcome, Position, Solver, Status};
///
/// let solver = Solver::default();
/// let position = Position::parse(Game::TICTACTOE, "X../.O./...")?;
/// let analysis = solver.analyse(&position);
/// assert_eq!(analysis.status, Some(Status::Winnable));
/// assert_eq!(analysis.value, Some(Outcome::Draw));
///
/// let position = Position::parse(Game::TICTACTOE, "XX./OO./...")?;
/// assert_eq!(solver.evaluate(&position).plies, Some(1));
/// assert_eq!(solver.best_moves(&position), Some(vec![Cell::new(0, 2)]));
/// # Ok::<(), inarow::ParseError>(())
/// ```
#[derive(Default)]
pub struct Solver {
    limits: Limits,
    latest: Mutex<Option<(Game, Arc<Search>)>>,
}

impl Solver {
    /// A solver that keeps to `limits`.
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            latest: Mutex::new(None),
        }
    }

    /// The result under perfect play, or `None` if a limit left it unknown.
    pub fn value(&self, position: &Position) -> Option<Outcome> {
        self.search(position.game())
            .value(position, &self.limits.start())
            .ok()
    }

    /// The result and its distance, which can take much longer to prove.
    pub fn evaluate(&self, position: &Position) -> Evaluation {
        self.search(position.game())
            .evaluate(position, &self.limits.start())
    }

    /// Every move with the best value and plies, or `None` if a limit left that unknown.
    pub fn best_moves(&self, position: &Position) -> Option<Vec<Cell>> {
        let (search, budget) = (self.search(position.game()), self.limits.start());
        let whole = search.evaluate(position, &budget);
        best_moves(&search, position, whole, &budget).ok()
    }

    /// Everything about a position that can be proved within the limits.
    pub fn analyse(&self, position: &Position) -> Analysis {
        report::analyse(
            &self.search(position.game()),
            position,
            &self.limits.start(),
        )
    }

    pub(crate) fn search(&self, game: Game) -> Arc<Search> {
        let mut latest = self.latest.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(known, _)| *known != game);
        latest
            .get_or_insert_with(|| (game, Arc::new(Search::new(game, &self.limits))))
            .1
            .clone()
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}

/// Every move that keeps `whole`, the position's own value and plies.
pub(crate) fn best_moves(
    search: &Search,
    position: &Position,
    whole: Evaluation,
    budget: &Budget<'_>,
) -> Result<Vec<Cell>, Stopped> {
    judge::Judge::new(search).best_moves(position, whole, &[], budget)
}

/// Orders results for `player`: the fastest win is the greatest, and the fastest loss the least.
pub(crate) fn merit(player: Player, value: Outcome, plies: usize) -> isize {
    let haste = (Game::MAX_CELLS + 1 - plies) as isize;
    match value.winner() {
        Some(winner) if winner == player => haste,
        Some(_) => -haste,
        None => 0,
    }
}
