//! The sweep's value of given positions, for other engines' tests to check against.

use super::matrix::Matrix;
use crate::game::{Game, Outcome, Position};
use crate::runtime::{CpuPath, Limits};

/// The value of each of `positions`. Every call sweeps the whole game, so ask for all at once.
pub(crate) fn values(game: Game, positions: &[Position]) -> Vec<Outcome> {
    let (matrix, mut found) = (
        Matrix::new(game, CpuPath::best()),
        vec![None; positions.len()],
    );
    let swept = super::values::solve(&matrix, &Limits::default().start(), |ply, planes| {
        for (found, position) in found
            .iter_mut()
            .zip(positions)
            .filter(|pair| pair.1.ply() == ply)
        {
            *found = Some(super::values::read(&matrix, planes, position));
        }
    });
    swept.unwrap();
    found.into_iter().map(Option::unwrap).collect()
}

/// Every position of a small game with its value, by ply.
pub(crate) fn all_values(game: Game) -> Vec<(Position, Outcome)> {
    let positions: Vec<_> = Position::new(game).positions().collect();
    let values = values(game, &positions);
    positions.into_iter().zip(values).collect()
}
