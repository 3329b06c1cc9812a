//! Shows that a book's wins by threats are whole, and writes them as proofs.

use std::io::Write;

use serde::Serialize;

use super::Book;
use crate::analysis::{ProofError, Solution, proof};
use crate::game::{Player, Position};
use crate::runtime::Limits;
use crate::search::threats::outline::{Incomplete, Outline};
use crate::search::{Link, Proved, Steps};

/// A win by threats in a book, which [`Book::check`] has found to be whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CheckedWin {
    /// Where it starts.
    pub board: Position,
    /// Who wins.
    pub winner: Player,
    /// The steps that the book holds.
    pub steps: usize,
    /// The positions beyond those, whose wins were found again.
    pub leaves: usize,
    /// The nodes within which each of those was found.
    pub leaf_nodes: u64,
}

/// Why a win in a book was not shown to be whole.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// None of [`Book::wins`] starts at the position.
    #[error("the book has no win by threats that starts at this position")]
    NoSuchWin,
    /// So many leaves were not found again. Their positions are still searched in the usual way.
    #[error("{0} of its leaves were not found within their nodes")]
    Leaves(usize),
    /// A stored step is malformed, or leaves a reply without an answer.
    #[error("one of its steps does not answer every reply")]
    Step,
    /// A limit was reached, or the proof could not be written.
    #[error(transparent)]
    Unfinished(#[from] ProofError),
}

impl From<Incomplete> for CheckError {
    fn from(cause: Incomplete) -> Self {
        match cause {
            Incomplete::Leaves(missing) => Self::Leaves(missing),
            Incomplete::Step => Self::Step,
            Incomplete::Stopped => ProofError::Stopped.into(),
        }
    }
}

impl Book {
    /// The positions from which it holds a win by threats, in the order in which they were added.
    pub fn wins(&self) -> impl Iterator<Item = Position> {
        self.outlines
            .iter()
            .filter_map(|outline| self.start_of(outline))
    }

    /// Goes through every step and every reply of the win at `position`, which is one of [`Self::wins`], and finds
    /// each leaf's win again within its nodes. With `proof`, it also writes the whole win there, for
    /// [`verify`](crate::verify). It takes about as long as the win took to prove, and as much memory.
    ///
    /// # Errors
    /// If the win is not whole, or a limit or the output cuts the work short.
    pub fn check(
        &self,
        position: &Position,
        proof: Option<&mut dyn Write>,
        limits: &Limits,
    ) -> Result<CheckedWin, CheckError> {
        let outline = self.outline_from(position).ok_or(CheckError::NoSuchWin)?;
        let winner = outline.head.winner;
        let reader = self.reader(winner).ok_or(CheckError::Step)?;
        let budget = limits.start();
        let mut checked = Err(Incomplete::Stopped);
        let mut check = |steps: Option<&mut Steps<'_>>| -> Option<Link> {
            checked = reader.check(outline, steps, &budget);
            checked.ok()?.1
        };
        let mut written = Ok(());
        if let Some(out) = proof {
            let solution = Solution::new(*position, &Proved::solved(winner.into(), None), 0, 0.0);
            written = proof::write(&solution, out, |_, steps| {
                check(Some(steps)).ok_or(ProofError::Stopped)
            });
        } else {
            check(None);
        }
        if let Err(failure @ ProofError::Write(_)) = written {
            return Err(failure.into());
        }
        let (size, _) = checked?;
        Ok(CheckedWin {
            board: *position,
            winner,
            steps: size.steps,
            leaves: size.leaves,
            leaf_nodes: outline.head.leaf_nodes,
        })
    }

    pub(super) fn outline_from(&self, position: &Position) -> Option<&Outline> {
        let is_here = |start: Position| {
            start.cells().eq(position.cells()) && start.mover() == position.mover()
        };
        let mut outlines = self
            .outlines
            .iter()
            .filter(|_| self.serves(position.game()));
        outlines.find(|outline| self.start_of(outline).is_some_and(is_here))
    }

    fn start_of(&self, outline: &Outline) -> Option<Position> {
        let mut cells = vec![None; self.game.cells()];
        for player in Player::BOTH {
            for &cell in &outline.head.stones[player.index()] {
                *cells.get_mut(usize::from(cell))? = Some(player);
            }
        }
        Position::set_up(self.game, &cells, outline.head.to_move).ok()
    }
}
