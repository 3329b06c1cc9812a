//! The value of every action on each of many boards.

use std::collections::HashMap;
use std::sync::Arc;

use inarow::{Game, Limits, Position, Solver};

use crate::watch::Unreported;
use crate::{actions, arrays, job};

/// What is asked.
pub struct Question<'a> {
    pub game: Game,
    /// End to end, as in [`arrays`].
    pub boards: &'a [i8],
    /// They stand in for the boards at their indices.
    pub positions: HashMap<usize, Position>,
    pub wants_plies: bool,
}

/// An entry for each action of some boards. The arrays are the caller's, who thus keeps what was
/// finished before Ctrl-C.
pub struct Answers<'a> {
    /// 1, 0 or −1 for the player to move.
    pub values: &'a mut [i8],
    pub plies: &'a mut [i16],
    pub known: &'a mut [bool],
}

impl Question<'_> {
    /// Fills in the entries that it can prove. The time limit is for each board.
    pub fn answer(&self, solver: &Solver, answers: Answers<'_>, limits: &Limits) {
        let boards = self.boards.len() / self.game.cells();
        limits
            .progress()
            .stage("Boards solved", Some(boards as u64));
        // Boards are shared out first, and threads that would be left idle join in their searches.
        let each = limits
            .clone()
            .with_threads((limits.threads() / boards.max(1)).max(1))
            .with_progress(Arc::new(Unreported(limits.clone())));
        let solver = solver.with_limits(each.clone());
        let width = actions::count(self.game);
        let rows = (answers.values.chunks_mut(width))
            .zip(answers.plies.chunks_mut(width))
            .zip(answers.known.chunks_mut(width))
            .map(|((values, plies), known)| Answers {
                values,
                plies,
                known,
            });
        job::for_each_in_parallel(limits, rows.enumerate(), |(index, row)| {
            if let Some(position) = self.position(index, &each) {
                self.fill_row(&solver, &position, row);
            }
            limits.progress().advance(1);
        });
    }

    fn position(&self, index: usize, limits: &Limits) -> Option<Position> {
        if let Some(&position) = self.positions.get(&index) {
            return Some(position);
        }
        let cells = self.game.cells();
        let stones = arrays::stones_of(&self.boards[index * cells..][..cells])?;
        Position::from_cells(self.game, &stones, limits).ok()
    }

    fn fill_row(&self, solver: &Solver, position: &Position, row: Answers<'_>) {
        let moves = if self.wants_plies {
            solver.move_values(position)
        } else {
            solver.move_outcomes(position)
        };
        for candidate in moves {
            let is_whole = candidate.plies.is_some() || !self.wants_plies;
            let Some(outcome) = candidate.value.filter(|_| is_whole) else {
                continue;
            };
            let action = actions::of_cell(self.game, candidate.cell);
            row.values[action] = match outcome.winner() {
                None => 0,
                winner if winner == position.to_move() => 1,
                Some(_) => -1,
            };
            row.plies[action] = candidate.plies.unwrap_or(0) as i16;
            row.known[action] = true;
        }
    }
}
