//! The sweep's value of given positions, for other engines' tests to check against.

use rustc_hash::FxHashSet;

use super::matrix::Matrix;
use super::{backward, gravity};
use crate::kernel::CpuPath;
use crate::kernel::sweep::Lanes;
use crate::limits::Limits;
use crate::position::Position;
use crate::rules::{Game, Outcome, Player};

/// The value of each of `positions`. Every call sweeps the whole game, so ask for all at once.
pub(crate) fn values(game: Game, positions: &[Position]) -> Vec<Outcome> {
    let limits = Limits::default();
    let budget = limits.start();
    let matrix = Matrix::new(game, CpuPath::best(), &budget);
    let open = game
        .gravity()
        .then(|| gravity::reach(&matrix).unwrap().open);
    let last_ply = open.as_ref().map_or(game.cells(), |open| open.len() - 1);
    let mut found = vec![None; positions.len()];
    let read = |ply, [wins, avoids_loss]: [&[Lanes]; 2]| {
        let mover = Player::at_ply(ply);
        for (found, position) in found.iter_mut().zip(positions) {
            let is_in = |plane| matrix.probe(plane, position.board());
            if position.ply() == ply {
                *found = Some(match (is_in(wins), is_in(avoids_loss)) {
                    (true, _) => mover.opponent().into(),
                    (false, true) => Outcome::Draw,
                    (false, false) => mover.into(),
                });
            }
        }
    };
    backward::solve(&matrix, last_ply, open.as_deref(), read).unwrap();
    found.into_iter().map(Option::unwrap).collect()
}

/// Every position of a small game with its value, by ply.
pub(crate) fn all_values(game: Game) -> Vec<(Position, Outcome)> {
    let (mut positions, mut seen) = (vec![Position::new(game)], FxHashSet::default());
    let mut next = 0;
    while let Some(&position) = positions.get(next) {
        let children = position.children().map(|(_, child)| child);
        positions.extend(children.filter(|child| seen.insert(child.board::<1>())));
        next += 1;
    }
    let values = values(game, &positions);
    positions.into_iter().zip(values).collect()
}
