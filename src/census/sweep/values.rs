//! The sweep's value of single positions.

use super::matrix::{Blocks, Matrix, plane};
use super::split::Split;
use super::{backward, gravity};
use crate::census::cost::Cost;
use crate::census::lanes::{Lanes, Plane};
use crate::census::{CountError, CountScope};
use crate::game::{Game, Outcome, Player, Position};
use crate::runtime::{Budget, CpuPath};

/// The value of every position up to some ply.
pub(crate) struct Values {
    matrix: Matrix,
    /// By ply: where the player who moved last wins, and where they avoid losing.
    planes: Vec<[Plane; 2]>,
}

impl Values {
    /// `None` if the game cannot be swept.
    pub(crate) fn cost(game: Game, last_ply: usize, threads: usize) -> Option<Cost> {
        let (cost, game) = (
            super::cost(game, CountScope::Values, threads)?,
            super::simplest(game),
        );
        let kept: usize = Blocks::all(&Split::new(game))[..=last_ply]
            .iter()
            .map(|ply| ply.len)
            .sum();
        Some(Cost {
            bytes: cost.bytes + (2 * kept * size_of::<Lanes>()) as f64,
            ..cost
        })
    }

    pub(crate) fn new(
        game: Game,
        last_ply: usize,
        budget: &Budget<'_>,
    ) -> Result<Self, CountError> {
        let matrix = Matrix::new(super::simplest(game), CpuPath::best());
        let room = |ply: &Blocks| Ok([plane(ply.len)?, plane(ply.len)?]);
        let mut planes: Vec<_> = matrix.plies[..=last_ply]
            .iter()
            .map(room)
            .collect::<Result<_, CountError>>()?;
        solve(&matrix, budget, |ply, found| {
            for (kept, found) in planes.get_mut(ply).into_iter().flatten().zip(found) {
                kept.copy_from_slice(&found[..matrix.plies[ply].len]);
            }
        })?;
        Ok(Self { matrix, planes })
    }

    /// `None` past the last ply.
    pub(crate) fn get(&self, position: &Position) -> Option<Outcome> {
        let [wins, avoids_loss] = self.planes.get(position.ply())?;
        Some(read(&self.matrix, [wins, avoids_loss], position))
    }
}

/// Shows `visit` the planes of each ply that a game reaches.
pub(super) fn solve(
    matrix: &Matrix,
    budget: &Budget<'_>,
    visit: impl FnMut(usize, [&[Lanes]; 2]),
) -> Result<(), CountError> {
    let (sweep, game) = (matrix.sweep(budget), matrix.game());
    let reached = game.gravity().then(|| gravity::reach(&sweep)).transpose()?;
    let open = reached.as_ref().map(|reached| &reached.open[..]);
    backward::solve(
        &sweep,
        open.map_or(game.cells(), |open| open.len() - 1),
        open,
        visit,
    )
    .map(drop)
}

pub(super) fn read(matrix: &Matrix, planes: [&[Lanes]; 2], position: &Position) -> Outcome {
    let mover = Player::at_ply(position.ply());
    match planes.map(|plane| matrix.probe(plane, position.board())) {
        [true, _] => mover.opponent().into(),
        [false, true] => Outcome::Draw,
        [false, false] => mover.into(),
    }
}
