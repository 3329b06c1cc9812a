//! Writes the proof of a solution, for [`verify`](crate::verify).

use std::io::{self, Write};

use super::{MergeError, Solution, Solver};
use crate::game::{Mark, Monotone, Outcome, Player};
use crate::runtime::Stopped;
use crate::search::{Link, ProofGoal, Steps, maker_breaker};

/// Why a proof was not written to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ProofError {
    /// The output failed.
    #[error(transparent)]
    Write(#[from] io::Error),
    /// The value is unknown, or time or memory ran out.
    #[error("a limit was reached before the proof was whole")]
    Stopped,
    /// A foul has ended the game. A proof is about a board, which does not show that.
    #[error("a foul has ended the game, and a proof's board cannot show that")]
    Foul,
    /// The shards to join do not make a whole.
    #[error(transparent)]
    Shards(#[from] MergeError),
}

impl From<Stopped> for ProofError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

impl Solver {
    /// Writes a proof of `solution`'s value, in a second pass that is quickest straight after
    /// [`Self::solve`]. `docs/proofs.md` defines the format.
    ///
    /// # Errors
    /// If the output or a limit cuts it short. The writer remembers the steps that it has written, in
    /// the memory that the solver's tables leave.
    ///
    /// # Panics
    /// It may, if `solution` has been changed to a value that is wrong.
    pub fn write_proof(&self, solution: &Solution, out: &mut dyn Write) -> Result<(), ProofError> {
        let position = &solution.board;
        let budget = self.limits.start();
        if !solution.maker_breaker {
            let super::Engines {
                search, adviser, ..
            } = self.engines(position.game());
            // The writer needs the memory that the tables leave.
            adviser.forget();
            return write(solution, out, |goal, steps| {
                Ok(search.write(position, goal, steps, &budget)?)
            });
        }
        let monotone = Monotone::of(position.game()).ok_or(ProofError::Stopped)?;
        // The weak game has tables of its own, which need the memory.
        self.forget_tables();
        write(solution, out, |goal, steps| {
            let link = maker_breaker::certify(monotone, position, goal.prover, steps, &budget);
            Ok(link?)
        })
    }
}

/// Writes the claim and the end, around the steps of each `strategy` that the value needs.
pub(super) fn write(
    solution: &Solution,
    out: &mut dyn Write,
    mut strategy: impl FnMut(ProofGoal, &mut Steps<'_>) -> Result<Link, ProofError>,
) -> Result<(), ProofError> {
    let value = solution.value.ok_or(ProofError::Stopped)?;
    if solution.board.foul().is_some() {
        return Err(ProofError::Foul);
    }
    write_claim(solution, value, out)?;
    // A win needs the winner's strategy, a draw each player's, and a finished game none.
    let is_needed =
        |prover: &Player| solution.to_move().is_some() && value != prover.opponent().into();
    let must_win = value != Outcome::Draw;
    let mut steps = Steps::new(solution.board.game(), out);
    let mut end = "end".to_owned();
    for prover in Player::BOTH.into_iter().filter(is_needed) {
        let link = strategy(ProofGoal { prover, must_win }, &mut steps);
        let link = link.map_err(|error| steps.failure.take().map_or(error, ProofError::Write))?;
        end += &format!(" {link}");
    }
    Ok(writeln!(out, "{end}")?)
}

fn write_claim(solution: &Solution, value: Outcome, out: &mut dyn Write) -> io::Result<()> {
    let position = &solution.board;
    let game = position.game();
    writeln!(out, "inarow-proof 1")?;
    write!(out, "game {},{},{}", game.rows(), game.cols(), game.k())?;
    for (is_on, word) in [
        (game.gravity(), "gravity"),
        (game.misere(), "misere"),
        (game.exact(), "exact"),
        (game.renju(), "renju"),
        (solution.maker_breaker, "maker-breaker"),
        (game.mark(Player::A) == Mark::O, "o-starts"),
    ] {
        if is_on {
            write!(out, " {word}")?;
        }
    }
    writeln!(out, "\nboard {position} {}", position.mover())?;
    writeln!(out, "value {value}")
}
