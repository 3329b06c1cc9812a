//! What has to be shown for a claim to be true.

use super::cell_set::CellSet;
use super::obligation::{Aim, Obligation};
use super::read::Header;
use super::rulebook::Rulebook;
use super::{Checked, Claim, VerifyError, flaw_at, require};
use crate::game::{Mark, Outcome, Player};

/// The obligations that the links of `end` carry, in order. A game that is over has none.
pub(super) fn obligations<const W: usize>(
    rules: &Rulebook<W>,
    header: &Header,
) -> Result<Vec<Obligation<W>>, VerifyError> {
    let claim = &header.claim;
    let result = result_so_far(rules, claim).map_err(flaw_at(header.board_line))?;
    for_value(claim, result).map_err(flaw_at(header.value_line))
}

/// Checks the board, and gives the result if the game is over. The board may be one that no game
/// reaches: no step relies on how it came about.
fn result_so_far<const W: usize>(rules: &Rulebook<W>, claim: &Claim) -> Checked<Option<Outcome>> {
    let mover = claim.to_move;
    let waiter = mover.opponent();
    let taken = stones(claim, mover) | stones(claim, waiter);
    require(
        taken.iter().all(|cell| rules.is_supported(cell, taken)),
        "a stone of the board floats",
    )?;
    require(
        !rules.has_made(mover, stones(claim, mover)),
        "the player to move already has a line",
    )?;
    let black = stones(claim, Player::A);
    require(
        !rules.is_black(Player::A)
            || !rules.has_filled(Player::A, black)
            || rules.has_made(Player::A, black),
        "Black has an overline",
    )?;
    Ok(if rules.has_made(waiter, stones(claim, waiter)) {
        let winner = if claim.game.misere() { mover } else { waiter };
        Some(winner.into())
    } else if taken != rules.all_cells {
        None
    } else if claim.maker_breaker {
        Some(Outcome::B)
    } else {
        Some(Outcome::Draw)
    })
}

fn for_value<const W: usize>(
    claim: &Claim,
    result: Option<Outcome>,
) -> Checked<Vec<Obligation<W>>> {
    require(
        !claim.maker_breaker || claim.value != Outcome::Draw,
        "maker-breaker has no draws",
    )?;
    if let Some(result) = result {
        require(
            result == claim.value,
            "the game is over, with another result",
        )?;
        return Ok(Vec::new());
    }
    let show = |prover: Player, aim: Aim| Obligation {
        prover,
        aim,
        to_move: claim.to_move,
        prover_stones: stones(claim, prover),
        opponent_stones: stones(claim, prover.opponent()),
    };
    Ok(match claim.value {
        Outcome::A => vec![show(Player::A, Aim::Win)],
        // Breaker wins by keeping Maker from a line, which the steps call not losing.
        Outcome::B if claim.maker_breaker => vec![show(Player::B, Aim::AvoidLoss)],
        Outcome::B => vec![show(Player::B, Aim::Win)],
        Outcome::Draw => vec![
            show(Player::A, Aim::AvoidLoss),
            show(Player::B, Aim::AvoidLoss),
        ],
    })
}

fn stones<const W: usize>(claim: &Claim, player: Player) -> CellSet<W> {
    let own = match claim.game.mark(player) {
        Mark::X => 'X',
        Mark::O => 'O',
    };
    let marks = claim.board.chars().filter(|&mark| mark != '/');
    marks
        .enumerate()
        .filter_map(|(cell, mark)| (mark == own).then_some(cell))
        .collect()
}
