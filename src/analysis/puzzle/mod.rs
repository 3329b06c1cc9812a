//! Every first move that wins, each with its shortest length and its line.

mod compose;

pub use compose::{Composer, PuzzleKind};
use serde::Serialize;

use super::Solver;
use super::advise::is_out_of_reach;
use super::judge::Judge;
use super::promise::{Candidate, by_promise};
use crate::game::{Cell, Player, Position};
use crate::runtime::{Budget, Stopped};
use crate::search::fours::{Finding, Fours};

/// Wins of up to so many plies are cheap to rule out one length at a time.
const SHORT: usize = 7;
/// The provers' tables leave an eighth of the memory. The search for fours takes one part in so many.
const MEMORY_PART: u64 = 12;

/// Which wins solve a puzzle. By default any win does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PuzzleOptions {
    /// The most moves that a win may take, counting both players'.
    pub within: Option<usize>,
    /// Whether every move but the last must threaten to make a line. Under misère no win is of that kind.
    pub fours: bool,
}

impl PuzzleOptions {
    /// Sets [`Self::within`].
    #[must_use]
    pub fn with_most_plies(self, plies: impl Into<Option<usize>>) -> Self {
        let within = plies.into();
        Self { within, ..self }
    }

    /// Sets [`Self::fours`].
    #[must_use]
    pub fn with_fours(self, fours: bool) -> Self {
        Self { fours, ..self }
    }
}

/// A position and its solutions, from [`Solver::puzzle`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// Whether every other move is proved not to be a solution.
    pub complete: bool,
    /// The position.
    pub board: Position,
    /// Who is to win, unless the game is over.
    pub to_move: Option<Player>,
    /// Which wins count.
    #[serde(flatten)]
    pub options: PuzzleOptions,
    /// The shortest first, and then row by row from the top left.
    pub solutions: Vec<WinningLine>,
    /// The moves that a limit left unproved, row by row.
    pub unsettled: Vec<Cell>,
}

/// One solution of a [`Puzzle`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct WinningLine {
    /// The first move.
    pub cell: Cell,
    /// The fewest moves in which it wins against any defence, counting itself and both players'.
    pub plies: usize,
    /// So many moves, which start with that one and end the game.
    pub line: Vec<Cell>,
}

impl Solver {
    /// Every first move with which the player to move wins, in the way that `options` ask for.
    ///
    /// Short wins are looked for first. If a limit ends the search, those that it has found are exact.
    ///
    /// ```
    /// use inarow::{Game, Position, PuzzleOptions, Solver};
    ///
    /// let position = Position::parse(Game::GOMOKU, "h8 a1 i8 a15 j8 o15")?;
    /// let options = PuzzleOptions::default().with_most_plies(3).with_fours(true);
    /// let puzzle = Solver::default().puzzle(&position, options);
    /// assert!(puzzle.complete);
    /// let names = puzzle.solutions.iter().map(|win| Game::GOMOKU.cell_name(win.cell));
    /// assert_eq!(names.collect::<Vec<_>>(), ["g8", "k8"]);
    /// # Ok::<(), inarow::ParseError>(())
    /// ```
    pub fn puzzle(&self, position: &Position, options: PuzzleOptions) -> Puzzle {
        let budget = self.limits.start();
        let mut puzzle = Puzzle {
            complete: false,
            board: *position,
            to_move: position.to_move(),
            options,
            solutions: Vec::new(),
            unsettled: position.legal_moves(),
        };
        let searched = if options.fours {
            let bytes = self.tables.limits.table_memory() / MEMORY_PART;
            puzzle.search_fours(bytes, &budget)
        } else {
            let search = self.search(position.game());
            puzzle.search_all_moves(&Judge::at(&search, position, &budget), &budget)
        };
        if searched.is_ok() {
            puzzle.unsettled.clear();
        }
        puzzle.complete = puzzle.unsettled.is_empty();
        puzzle
    }
}

impl Puzzle {
    fn most_plies(&self) -> usize {
        let within = self.options.within.unwrap_or(usize::MAX);
        within.min(self.board.empty_cells())
    }

    fn search_fours(&mut self, bytes: u64, budget: &Budget<'_>) -> Result<(), Stopped> {
        let Some(mut fours) = Fours::new(&self.board, bytes) else {
            return Ok(());
        };
        // A win ends on the winner's move, unless it can end on a foul.
        let stride = fours.shortest_four() - 1;
        for plies in (1..=self.most_plies()).step_by(stride) {
            self.ask_about_each(|cell, _| fours.try_first_move(cell, plies, budget))?;
        }
        Ok(())
    }

    fn search_all_moves(&mut self, judge: &Judge<'_>, budget: &Budget<'_>) -> Result<(), Stopped> {
        let winner = self.board.mover();
        let takes_any_length = self.most_plies() == self.board.empty_cells();
        for plies in 1..=self.most_plies() {
            // One search to the end rules a move out far sooner than one for each length would.
            if plies == SHORT + 1 && takes_any_length && !is_out_of_reach(&self.board) {
                self.ask_about_each(|_, child| {
                    Ok(if judge.wins(child, winner, budget)? {
                        Finding::NotSoSoon
                    } else {
                        Finding::Never
                    })
                })?;
            }
            self.ask_about_each(|cell, child| {
                if !judge.wins_within(child, winner, plies - 1, budget)? {
                    return Ok(Finding::NotSoSoon);
                }
                let rest = natural_line(judge, child, winner, plies - 1, budget)?;
                Ok(Finding::Wins([vec![cell], rest].concat()))
            })?;
        }
        Ok(())
    }

    /// Asks about each unsettled move and the position after it, and notes what is found.
    fn ask_about_each(
        &mut self,
        mut ask: impl FnMut(Cell, &Position) -> Result<Finding, Stopped>,
    ) -> Result<(), Stopped> {
        for cell in self.unsettled.clone() {
            let child = self.board.play(cell).expect("the move is legal");
            match ask(cell, &child)? {
                Finding::NotSoSoon => continue,
                Finding::Never => {}
                Finding::Wins(line) => {
                    let plies = line.len();
                    self.solutions.push(WinningLine { cell, plies, line });
                }
            }
            self.unsettled.retain(|&other| other != cell);
        }
        Ok(())
    }
}

/// Perfect play from a position that `winner` wins in just so many `plies`. Of equal moves it takes the
/// likeliest, so the loser blocks where a player would.
fn natural_line(
    judge: &Judge<'_>,
    position: &Position,
    winner: Player,
    plies: usize,
    budget: &Budget<'_>,
) -> Result<Vec<Cell>, Stopped> {
    let likeliest_best = |position: &Position, plies_left| {
        for candidate in by_promise(position) {
            if judge.is_perfect(&candidate.child, winner.into(), plies_left, budget)? {
                return Ok(candidate);
            }
        }
        Err(Stopped)
    };
    let mut position = *position;
    let mut line = Vec::new();
    for plies_left in (1..=plies).rev() {
        let Candidate { cell, child } = likeliest_best(&position, plies_left)?;
        line.push(cell);
        position = child;
    }
    Ok(line)
}
