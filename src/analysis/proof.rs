//! Writes the proof of a solution, for [`verify`](crate::verify).

use std::io::{self, Write};

use super::{MergeError, Solution, Solver};
use crate::game::{Mark, Outcome, Player};
use crate::runtime::Stopped;
use crate::search::{Goal, Link, Steps, maker_breaker};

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
    /// If the output or a limit cuts it short.
    ///
    /// # Panics
    /// It may, if `solution` has been changed to a value that is wrong.
    pub fn write_proof(&self, solution: &Solution, out: &mut dyn Write) -> Result<(), ProofError> {
        let (position, budget) = (&solution.board, self.limits.start());
        write(solution, out, |goal, steps| {
            Ok(match solution.maker_breaker {
                true => maker_breaker::certify(position, goal.prover, steps, &budget)?,
                false => self
                    .unbooked(position.game())
                    .write(position, goal, steps, &budget)?,
            })
        })
    }
}

/// Writes the claim and the end, around the steps of each `strategy` that the value needs.
pub(super) fn write(
    solution: &Solution,
    out: &mut dyn Write,
    mut strategy: impl FnMut(Goal, &mut Steps<'_>) -> Result<Link, ProofError>,
) -> Result<(), ProofError> {
    let (position, game) = (&solution.board, solution.board.game());
    let value = solution.value.ok_or(ProofError::Stopped)?;
    let switches = [
        (game.gravity(), " gravity"),
        (game.misere(), " misere"),
        (game.exact(), " exact"),
        (solution.maker_breaker, " maker-breaker"),
        (game.mark(Player::A) == Mark::O, " o-starts"),
    ];
    let switches: String = switches
        .into_iter()
        .filter_map(|(is_on, word)| is_on.then_some(word))
        .collect();
    writeln!(
        out,
        "inarow-proof 1\ngame {},{},{}{switches}",
        game.rows(),
        game.cols(),
        game.k()
    )?;
    writeln!(out, "board {position} {}\nvalue {value}", position.mover())?;

    let is_over = match solution.maker_breaker {
        true => position.outcome() == Some(Outcome::A) || position.empty_cells() == 0,
        false => position.outcome().is_some(),
    };
    let provers = Player::BOTH
        .into_iter()
        .filter(|&player| !is_over && value != player.opponent().into());
    let (mut steps, mut end) = (Steps::new(game, out), "end".to_owned());
    for prover in provers {
        let link = strategy(
            Goal {
                prover,
                must_win: value != Outcome::Draw,
            },
            &mut steps,
        );
        end += &format!(
            " {}",
            link.map_err(|error| steps.failure.take().map_or(error, ProofError::Write))?
        );
    }
    Ok(writeln!(out, "{end}")?)
}
