//! The value of one position, with a move that keeps it.

use serde::Serialize;

use super::Solver;
use crate::game::{Cell, Monotone, Outcome, Player, Position};
use crate::runtime::Instant;
use crate::search::{Proved, Task, maker_breaker};

/// What [`Solver::solve`] proved.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// The position.
    pub board: Position,
    /// The result under perfect play, unless a limit left it unknown.
    pub value: Option<Outcome>,
    /// One move that keeps the value, not always the fastest win. In JSON it is `move`.
    #[serde(rename = "move")]
    pub cell: Option<Cell>,
    /// The values that it is proved not to have.
    pub ruled_out: Vec<Outcome>,
    /// The nodes searched, which include those of any other call on this solver meanwhile.
    pub nodes: u64,
    /// The time taken.
    pub seconds: f64,
    /// Whether it is of [`Solver::solve_maker_breaker`]. JSON has it only if so.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub maker_breaker: bool,
}

impl Solution {
    /// Whose turn it is, unless the game is over. Under Maker-Breaker, a line of B's does not end it.
    pub fn to_move(&self) -> Option<Player> {
        if self.maker_breaker && self.board.maker_breaker_winner().is_none() {
            Some(self.board.mover())
        } else {
            self.board.to_move()
        }
    }

    pub(super) fn new(board: Position, proved: &Proved, nodes: u64, seconds: f64) -> Self {
        let value = proved.value();
        let is_out = |other: &Outcome| {
            value.map_or(proved.ruled_out.contains(other), |value| value != *other)
        };
        Self {
            board,
            value,
            cell: proved.solved.and_then(|(_, cell)| cell),
            ruled_out: Outcome::ALL.into_iter().filter(is_out).collect(),
            nodes,
            seconds,
            maker_breaker: false,
        }
    }
}

impl Solver {
    /// As [`Self::solve`], where A wins with a line and B by preventing that: B's own lines count
    /// for nothing. `None` under gravity, misère, exact k or renju. [`Position::set_up_maker_breaker`] gives
    /// the positions in which play has gone on past a line of B's.
    pub fn solve_maker_breaker(&self, position: &Position) -> Option<Solution> {
        let monotone = Monotone::of(position.game())?;
        // The weak game has tables of its own, which need the memory.
        self.forget_tables();
        let mut task = maker_breaker::task(monotone, position, &self.limits);
        Some(Solution {
            maker_breaker: true,
            ..self.run_to_the_end(position, &mut *task)
        })
    }

    /// The value and one move that keeps it, or what a limit left ruled out. It uses no book.
    pub fn solve(&self, position: &Position) -> Solution {
        let search = self.unbooked(position.game());
        self.run_to_the_end(position, &mut *search.task(position))
    }

    fn run_to_the_end(&self, position: &Position, task: &mut dyn Task) -> Solution {
        let started = Instant::now();
        let proved = task.run(&self.limits.start(), None);
        let seconds = started.elapsed().as_secs_f64();
        Solution::new(*position, &proved, task.nodes(), seconds)
    }
}
