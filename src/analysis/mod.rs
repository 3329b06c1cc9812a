//! The solver as a library user meets it.

mod advise;
pub(crate) mod atlas;
mod book;
mod checkpoint;
mod estimates;
pub(crate) mod explanation;
mod graded;
mod graph;
mod judge;
mod lines;
mod opponent;
mod promise;
mod proof;
mod puzzle;
mod reason;
mod report;
mod review;
mod shards;
mod solution;
mod strength;
mod swept;

use std::sync::Arc;

pub use atlas::Atlas;
pub use book::{Book, BookError, CheckError, CheckedWin};
pub use checkpoint::{Checkpoint, CheckpointError, Checkpointed};
pub use explanation::Explanation;
pub use graded::Opponent;
pub use graph::{Edge, Graph, GraphError, GraphOptions, Node};
use judge::Judge;
pub(crate) use lines::{Fate, Line};
pub use opponent::Choice;
pub use proof::ProofError;
pub use puzzle::{Composer, Puzzle, PuzzleKind, PuzzleOptions, WinningLine};
pub use reason::Reason;
pub use report::{Analysis, MoveReason, MoveValue};
pub use review::{Review, ReviewedMove, Verdict};
pub use shards::{MergeError, Merged, NextRun, ShardFile, SplitError};
pub use solution::Solution;
pub use strength::{Level, Strength, StrengthError};

use crate::advice::Adviser;
use crate::game::{Cell, Game, Outcome, Position};
use crate::runtime::{Limits, Locked};
use crate::search::{Engine, Evaluation, Search};

/// Answers questions about perfect play, and gives advice where it cannot.
///
/// It remembers what it proves for as long as it is asked about the same game, and threads may
/// share it. The time limit applies to each call. The openings of Connect Four and of gomoku come from a [`Book`].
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
    tables: Arc<Tables>,
    openings: Openings,
    style: opponent::Style,
}

#[derive(Clone, Default)]
enum Openings {
    #[default]
    BuiltIn,
    Given(Arc<Book>),
    Searched,
}

/// What solvers that were made by [`Solver::with_limits`] share.
#[derive(Default)]
struct Tables {
    limits: Limits,
    latest: Locked<Option<Engines>>,
}

/// What a solver keeps for the game that it was last asked about.
#[derive(Clone)]
struct Engines {
    game: Game,
    search: Arc<Search>,
    adviser: Arc<Adviser>,
}

impl Solver {
    /// A solver that keeps to `limits`.
    pub fn new(limits: Limits) -> Self {
        Self {
            tables: Arc::new(Tables {
                limits: limits.clone(),
                latest: Locked::default(),
            }),
            limits,
            openings: Openings::BuiltIn,
            style: opponent::Style::default(),
        }
    }

    /// A solver that shares this one's tables, and so its memory limit, but takes its time, threads
    /// and progress from `limits`.
    #[must_use]
    pub fn with_limits(&self, limits: Limits) -> Self {
        Self {
            limits,
            tables: self.tables.clone(),
            openings: self.openings.clone(),
            style: self.style,
        }
    }

    /// Looks up the openings of `book`'s game there, in place of the built-in book.
    #[must_use]
    pub fn with_book(self, book: Book) -> Self {
        Self {
            openings: Openings::Given(Arc::new(book)),
            ..self
        }
    }

    /// Searches everything afresh, as [`Self::solve`] always does. The answers are the same.
    #[must_use]
    pub fn without_book(self) -> Self {
        Self {
            openings: Openings::Searched,
            ..self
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
        let budget = self.limits.start();
        let search = self.search(position.game());
        let whole = search.evaluate(position, &budget);
        Judge::new(&search)
            .best_moves(position, whole, &[], &budget)
            .ok()
    }

    /// Every move that keeps the value, whatever its plies, or `None` if a limit left that unknown.
    pub fn keeping_moves(&self, position: &Position) -> Option<Vec<Cell>> {
        let budget = self.limits.start();
        let search = self.search(position.game());
        Judge::new(&search).keeping_moves(position, &budget).ok()
    }

    /// What each legal move leads to, row by row from the top left.
    pub fn move_values(&self, position: &Position) -> Vec<MoveValue> {
        let budget = self.limits.start();
        let search = self.search(position.game());
        let judge = Judge::at(&search, position, &budget);
        judge.move_values(position, &|_| Evaluation::default(), &budget)
    }

    /// The same with no `plies`, which is much quicker.
    pub fn move_outcomes(&self, position: &Position) -> Vec<MoveValue> {
        let budget = self.limits.start();
        let search = self.search(position.game());
        let judge = Judge::at(&search, position, &budget);
        judge
            .without_plies()
            .move_values(position, &|_| Evaluation::default(), &budget)
    }

    /// Everything about a position that can be proved within the limits, and advice if the best
    /// moves cannot.
    pub fn analyse(&self, position: &Position) -> Analysis {
        report::analyse(self, position, &self.limits.start())
    }

    /// The engine for `game`, behind its book.
    fn search(&self, game: Game) -> Arc<Search> {
        let search = self.unbooked(game);
        match self.book(game) {
            Some(book) => Arc::new(Search(Box::new(book::Booked { book, search }))),
            None => search,
        }
    }

    fn book(&self, game: Game) -> Option<Arc<Book>> {
        match &self.openings {
            Openings::Given(book) if book.serves(game) => Some(book.clone()),
            Openings::Given(_) | Openings::BuiltIn => Book::built_in(game),
            Openings::Searched => None,
        }
    }

    fn forget_tables(&self) {
        *self.tables.latest.lock() = None;
    }

    fn unbooked(&self, game: Game) -> Arc<Search> {
        self.engines(game).search
    }

    /// The engines for `game`, in place of any other game's.
    fn engines(&self, game: Game) -> Engines {
        let Tables { limits, latest } = &*self.tables;
        let mut latest = latest.lock();
        latest.take_if(|known| known.game != game);
        let engines = latest.get_or_insert_with(|| {
            let search =
                Search::specialised(game, limits).unwrap_or_else(|| swept::search(game, limits));
            Engines {
                game,
                search: Arc::new(search),
                adviser: Arc::new(Adviser::new(game)),
            }
        });
        engines.clone()
    }
}

impl std::fmt::Debug for Solver {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Solver")
            .field("limits", &self.limits)
            .finish_non_exhaustive()
    }
}
