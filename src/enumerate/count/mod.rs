//! Counts games without playing them.

mod cover;
mod line_free;
mod paths;
mod tally;

use num_bigint::BigUint;

pub(crate) use paths::{StopAt, count_paths};

use crate::limits::{Budget, Stopped, size};
use crate::rules::{Game, Outcome, Player};

/// Games by their length, then by result in the order A, B, draw. It ends at the longest game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct GameCounts {
    pub(crate) by_ply: Vec<[BigUint; 3]>,
}

impl GameCounts {
    fn add(&mut self, ply: usize, outcome: Outcome, games: impl Into<BigUint>) {
        let games = games.into();
        if games != BigUint::ZERO {
            let plies = self.by_ply.len().max(ply + 1);
            self.by_ply.resize(plies, Default::default());
            self.by_ply[ply][outcome as usize] += games;
        }
    }
}

/// The limit that kept games from being counted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum CountError {
    #[error(
        "counting these games needs about {} of memory, and the limit is {}{}. --memory sets the limit",
        size(*needed),
        size(*limit as f64),
        fits.map_or_else(String::new, |game| format!("; {game} would fit"))
    )]
    TooLittleMemory {
        needed: f64,
        limit: u64,
        fits: Option<Game>,
    },
    #[error(
        "counting these games reached the limit of {} of memory. --memory sets the limit",
        size(*.0 as f64)
    )]
    MemoryReached(u64),
    #[error("--stop-at keeps every position, and takes boards of at most 64 cells")]
    TooManyCells,
    #[error("a count of games is past 128 bits. --games-only without --stop-at has no such limit")]
    Overflow,
    #[error("stopped before the games were counted")]
    Stopped,
}

impl From<Stopped> for CountError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// Roughly what a count takes.
struct Cost {
    bytes: f64,
    core_seconds: f64,
}

/// Refuses a game whose `cost` is over the memory limit, and warns of a long one.
fn admit(
    game: Game,
    budget: &Budget<'_>,
    cost: impl Fn(Game) -> Result<Cost, Stopped>,
) -> Result<(), CountError> {
    let (own, limit) = (cost(game)?, budget.limits.memory());
    if own.bytes > limit as f64 {
        let fits = |&game: &Game| cost(game).is_ok_and(|cost| cost.bytes <= limit as f64);
        return Err(CountError::TooLittleMemory {
            needed: own.bytes,
            limit,
            fits: game.smaller().find(fits),
        });
    }
    budget.limits.warn_if_long(own.core_seconds);
    Ok(())
}

/// Holds the work itself to the memory limit, since an estimate can be too low.
fn hold(bytes: usize, budget: &Budget<'_>) -> Result<(), CountError> {
    match budget.limits.memory() {
        limit if bytes as u64 > limit => Err(CountError::MemoryReached(limit)),
        _ => Ok(()),
    }
}

/// The games of a board without gravity, from its number of line-free boards at each ply.
///
/// Every order of a line-free board's stones is a game still going on, so a board of `a` and `b`
/// stones stands for `a!·b!` of them. Extend each by one move: those that are then no longer going
/// on have just made their first line.
pub(crate) fn count_games(game: Game, budget: &Budget<'_>) -> Result<GameCounts, CountError> {
    assert!(!game.gravity(), "gravity forbids some orders of the stones");
    let boards = budget.limits.install(|| line_free::by_ply(game, budget))?;
    let mut counts = GameCounts::default();
    let (mut orders, mut going) = (BigUint::from(1_u8), BigUint::from(1_u8));
    for (ply, boards) in boards.iter().enumerate().skip(1) {
        orders *= ply.div_ceil(2);
        let extended = going * (game.cells() + 1 - ply);
        going = boards * &orders;
        let outcome = game.line_outcome(Player::at_ply(ply - 1));
        counts.add(ply, outcome, extended - &going);
    }
    counts.add(game.cells(), Outcome::Draw, going);
    Ok(counts)
}
