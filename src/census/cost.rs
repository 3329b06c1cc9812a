//! What a count will cost, and whether the limits allow that. Each method gives its own estimate.

use super::CountError;
use crate::game::Game;
use crate::runtime::Limits;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cost {
    pub(crate) bytes: f64,
    /// On one core.
    pub(crate) seconds: f64,
}

/// The `cost` of `game`, if it has one and that is within `limits`.
pub(super) fn admit(
    game: Game,
    limits: &Limits,
    cost: impl Fn(Game) -> Option<Cost>,
) -> Result<Cost, CountError> {
    let limit = limits.memory();
    let is_modest = |cost: Cost| cost.bytes <= limit as f64 && cost.seconds < 3600.0;
    let fits = || {
        game.smaller()
            .find(|&game| cost(game).is_some_and(is_modest))
    };
    match cost(game) {
        Some(cost) if cost.bytes <= limit as f64 => Ok(cost),
        Some(cost) => Err(CountError::TooLittleMemory {
            needed: cost.bytes,
            limit,
            fits: fits(),
        }),
        None => Err(CountError::TooManyBoards {
            boards: boards(game),
            fits: fits(),
        }),
    }
}

/// The boards on which each player has a possible number of stones.
pub(super) fn boards(game: Game) -> f64 {
    let height = if game.gravity() { game.rows() } else { 1 };
    // How many ways there are to place each number of stones, colours apart.
    let mut shapes = vec![0.0; game.cells() + 1];
    shapes[0] = 1.0;
    for _ in 0..game.cells() / height {
        for stones in (1..shapes.len()).rev() {
            shapes[stones] = shapes[stones.saturating_sub(height)..=stones].iter().sum();
        }
    }
    let mut colourings = 1.0;
    let at_ply = |(ply, shapes): (usize, &f64)| {
        colourings *= ply.max(1) as f64 / ply.div_ceil(2).max(1) as f64;
        shapes * colourings
    };
    shapes.iter().enumerate().map(at_ply).sum()
}
