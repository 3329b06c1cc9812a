//! Checks a proof, as `docs/proofs.md` defines it. It never searches, and takes nothing from the rest
//! of the library but the names of the rules and of the results.

mod check;
mod lemmas;
mod read;
mod rules;

use std::io::BufRead;

use serde::Serialize;

use crate::game::{Game, Outcome, Player};

/// What a proof has been found to prove.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// The rules.
    pub game: Game,
    /// Whether only A's lines count, so that B wins by stopping them.
    pub maker_breaker: bool,
    /// The stones, as the rows from the top joined by `/`.
    pub board: String,
    /// Whose turn it is.
    pub to_move: Player,
    /// The result under perfect play.
    pub value: Outcome,
    /// How many steps the proof has.
    pub steps: usize,
}

/// Why a proof does not hold.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum VerifyError {
    /// It could not be read.
    #[error(transparent)]
    Read(#[from] std::io::Error),
    /// It is wrong, damaged or cut short.
    #[error("line {line}: {reason}")]
    #[non_exhaustive]
    Flaw {
        /// From 1.
        line: usize,
        /// What is wrong there.
        reason: String,
    },
}

/// The reason why a line is wrong.
type Flawed<T> = Result<T, String>;

fn require(holds: bool, reason: &str) -> Flawed<()> {
    if holds {
        Ok(())
    } else {
        Err(reason.to_owned())
    }
}

/// Checks a proof from [`Solver::write_proof`](crate::Solver::write_proof), or from anywhere else.
///
/// ```
/// use inarow::{Game, Outcome, Position, Solver};
///
/// let (solver, mut proof) = (Solver::default(), Vec::new());
/// solver.write_proof(&solver.solve(&Position::new(Game::TICTACTOE)), &mut proof)?;
/// assert_eq!(inarow::verify(&proof[..])?.value, Outcome::Draw);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// At the first flaw that it finds.
pub fn verify(mut proof: impl BufRead) -> Result<Claim, VerifyError> {
    let mut text = read::Text::new(&mut proof);
    let claim = text.claim()?;
    match claim.game.cells() {
        ..=64 => check::run::<1>(claim, text),
        65..=256 => check::run::<4>(claim, text),
        _ => check::run::<7>(claim, text),
    }
}
