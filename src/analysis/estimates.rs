//! The estimates in a review: who stood better after each move, and where a better move was missed.

use super::advise::proved_chance;
use super::{MoveValue, Solver};
use crate::advice::{Chance, Effort};
use crate::game::{Cell, Outcome, Player, Position};
use crate::runtime::Budget;
use crate::search::{Engine, Search};

/// A move or a position is clearly better if it scores at least so much more.
const CLEAR_GAIN: f64 = 0.1;

pub(super) struct Estimates {
    /// A's, in each position from the start.
    pub(super) chances: Vec<Chance>,
    /// For each move, one that is clearly better.
    pub(super) better_moves: Vec<Option<Cell>>,
}

/// A's chance as `player`'s own, or the other way round.
fn seen_by(player: Player, chance: Chance) -> Chance {
    match player {
        Player::A => chance,
        Player::B => chance.complement(),
    }
}

impl Solver {
    /// `moves` lead from each of `positions` to the next, and `values` has what is proved of those. It
    /// works back from the end, so that what happened in the game corrects what was expected.
    pub(super) fn estimate(
        &self,
        search: &Search,
        positions: &[Position],
        moves: &[Cell],
        values: &[Option<Outcome>],
        budget: &Budget<'_>,
    ) -> Estimates {
        let proved =
            |value: &Option<_>| value.map_or(Chance::EVEN, |it| proved_chance(Player::A, it));
        let mut estimates = Estimates {
            chances: values.iter().map(proved).collect(),
            better_moves: vec![None; moves.len()],
        };
        let keeps_value = |ply: usize| {
            values[ply].is_some() && values.get(ply + 1).is_none_or(|&next| next == values[ply])
        };
        let mut open: Vec<_> = (0..positions.len())
            .filter(|&ply| !keeps_value(ply))
            .collect();
        while let Some(ply) = open.pop() {
            let position = &positions[ply];
            let mover = position.mover();
            let stage = budget.share(1.0 / (open.len() + 1) as f64);
            let played = moves.get(ply).map(|&cell| MoveValue {
                cell,
                value: values[ply + 1],
                plies: None,
            });
            let keeping_move =
                values[ply].and_then(|_| search.solve(position, &stage.share(0.5)).ok()?.1);
            let (cell, mut best) = match (keeping_move, values[ply]) {
                (Some(cell), Some(value)) => (cell, proved_chance(mover, value)),
                _ => {
                    let counsel = self.counsel(search, position, values[ply]);
                    let advice = &counsel.advise(played.as_slice(), Effort::on(1), &stage)[0];
                    (advice.cell, advice.chance)
                }
            };
            if let Some(played) = played {
                let actual = seen_by(mover, estimates.chances[ply + 1]);
                if cell == played.cell || actual > best {
                    best = actual;
                } else if best.get() - actual.get() >= CLEAR_GAIN {
                    estimates.better_moves[ply] = Some(cell);
                }
            }
            if values[ply].is_none() {
                estimates.chances[ply] = seen_by(mover, Chance::estimated(best.get() as f32));
            }
        }
        estimates
    }
}

/// The number of the move by which the player who ends up worse lost most, if they once stood clearly better
/// than they do at the end.
pub(super) fn largest_loss(positions: &[Position], chances: &[Chance]) -> Option<usize> {
    let last = *chances.last()?;
    let loser = Player::BOTH
        .into_iter()
        .find(|&player| seen_by(player, last) < Chance::EVEN)?;
    let best = chances.iter().map(|&it| seen_by(loser, it)).max()?;
    if best.get() - seen_by(loser, last).get() < CLEAR_GAIN {
        return None;
    }
    let loss = |number: usize| {
        seen_by(loser, chances[number - 1]).get() - seen_by(loser, chances[number]).get()
    };
    let numbers = (1..chances.len()).filter(|&number| positions[number - 1].mover() == loser);
    let worst = numbers.max_by(|&one, &other| loss(one).total_cmp(&loss(other)))?;
    (loss(worst) > 0.0).then_some(worst)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Game;

    #[test]
    fn a_game_has_a_turning_point_only_if_it_turned() {
        let positions = ["[]", "h8", "h8 a1", "h8 a1 i8", "h8 a1 i8 a3"]
            .map(|moves| Position::parse(Game::GOMOKU, moves).unwrap());
        let turning_point =
            |scores: [f32; 5]| largest_loss(&positions, &scores.map(Chance::estimated));
        assert_eq!(turning_point([0.5, 0.45, 0.45, 0.44, 0.45]), None);
        assert_eq!(turning_point([1.0, 1.0, 1.0, 0.98, 1.0]), None);
        assert_eq!(turning_point([0.5, 0.5, 0.56, 0.56, 0.64]), Some(4));
        assert_eq!(turning_point([0.5, 0.2, 0.3, 0.1, 0.1]), Some(1));
    }
}
