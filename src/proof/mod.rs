//! The proof checker. `docs/proofs.md` defines the format, and this module accepts exactly the files
//! that it describes. It never searches, and so that it can check the solvers, it takes nothing from
//! the rest of the library but the names of the rules and of the results.
//!
//! A proof is a claim about a position, and then numbered steps that link only to earlier steps. It is
//! checked in three passes:
//!
//! 1. [`read`] parses the steps in order. A *lemma* is about no position, so [`lemma`] checks it at once.
//! 2. [`obligation`] goes back from the claim, and works out what each other step has to show.
//! 3. [`check`] goes forward again, and checks that each of those steps shows it.

mod cell_set;
mod check;
mod claim;
mod fouls;
mod lemma;
mod obligation;
mod read;
mod rulebook;
mod step;
mod symmetry;

use std::io::BufRead;

use serde::Serialize;

use crate::game::{Game, Outcome, Player};
use read::{Header, TextLines};
use rulebook::Rulebook;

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
    /// For a win under renju, whether the proof also holds if the loser may pass, as the RIF's rules
    /// allow. JSON has it only then.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub against_passes: Option<bool>,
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

/// The error says what is wrong, and the caller adds where.
type Checked<T> = Result<T, String>;

/// One of the conditions of `docs/proofs.md`, with what to say if it is not met.
fn require(condition: bool, reason: &str) -> Checked<()> {
    if condition {
        Ok(())
    } else {
        Err(reason.to_owned())
    }
}

/// Places a reason at a line of the file.
fn flaw_at(line: usize) -> impl Fn(String) -> VerifyError {
    move |reason| VerifyError::Flaw { line, reason }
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
    verify_text(&mut TextLines::new(&mut proof))
}

/// This is not generic, so that the checker is compiled once and not for each kind of reader.
fn verify_text(text: &mut TextLines<'_>) -> Result<Claim, VerifyError> {
    let header = read::header(text)?;
    match header.claim.game.cells() {
        ..=64 => verify_steps::<1>(header, text),
        65..=256 => verify_steps::<4>(header, text),
        _ => verify_steps::<7>(header, text),
    }
}

/// A set of cells takes `W` words.
fn verify_steps<const W: usize>(
    header: Header,
    text: &mut TextLines<'_>,
) -> Result<Claim, VerifyError> {
    let rules = Rulebook::<W>::new(header.claim.game, header.claim.maker_breaker);
    let claimed = claim::obligations(&rules, &header)?;
    let body = read::body(&rules, text)?;
    let obligations = obligation::hand_down(&rules, &body, &claimed)?;
    let meets_passes = check::all(&rules, &body.steps, &obligations)?;
    let is_renju_win = header.claim.game.renju() && header.claim.value != Outcome::Draw;
    Ok(Claim {
        steps: body.steps.len(),
        against_passes: is_renju_win.then_some(meets_passes),
        ..header.claim
    })
}
