//! Counts games without playing them.

mod cover;
pub(super) mod line_free;

pub(super) use line_free::cost;
use num_bigint::BigUint;

use super::{CountError, Report, Subject};
use crate::game::{Game, Geometry, Outcome, Player, with_width};
use crate::runtime::Budget;

/// The games of a board without gravity.
pub(super) fn count(game: Game, budget: &Budget<'_>) -> Result<Report, CountError> {
    let lines = with_width!(game, N => Geometry::<N>::new(game).lines().len());
    (budget.limits.progress()).stage("Counting games", Some(lines as u64));
    let games = by_ply(
        game,
        line_free::by_ply(line_free::upright(game), None, budget)?,
    );
    Ok(Report::new(game).with(Subject::Games, Ok(games)))
}

/// The games that end at each ply, from the number of line-free boards at each, without gravity.
///
/// Every order of a line-free board's stones is a game still going on, so a board of `a` and `b`
/// stones stands for `a!·b!` of them. Extend each by one move: those that are then no longer going
/// on have just made their first line.
pub(super) fn by_ply(
    game: Game,
    line_free: impl IntoIterator<Item = BigUint>,
) -> Vec<[BigUint; 3]> {
    let mut orders = BigUint::from(1_u8);
    let (mut arriving, mut games) = (orders.clone(), Vec::new());
    for (ply, boards) in line_free.into_iter().enumerate() {
        orders *= ply.div_ceil(2).max(1);
        let open = &orders * boards;
        games.push(ending_at(game, ply, &arriving, &open));
        arriving = open * (game.cells() - ply);
    }
    games
}

/// The result when move number `ply` makes a line.
pub(super) fn line_at(game: Game, ply: usize) -> Outcome {
    game.line_outcome(Player::at_ply(ply).opponent())
}

/// The games that end at `ply`, given how many are `arriving` there and how many of those are still
/// `open`, that is without a line.
pub(super) fn ending_at(
    game: Game,
    ply: usize,
    arriving: &BigUint,
    open: &BigUint,
) -> [BigUint; 3] {
    let mut games: [BigUint; 3] = Default::default();
    games[line_at(game, ply) as usize] = arriving - open;
    if ply == game.cells() {
        games[Outcome::Draw as usize] = open.clone();
    }
    games
}
