//! Counts games without playing them.

mod cover;
mod line_free;
mod paths;
mod tally;

use num_bigint::BigUint;

pub(crate) use paths::{PathCounts, StopAt, count_paths};

use crate::limits::{Budget, Stopped};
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
        "counting these games needs {} {}, and the limit is {}. {instead}",
        if *reached { "more than" } else { "about" },
        size(*needed),
        size(*limit as f64)
    )]
    Memory {
        needed: f64,
        /// Whether the work ran into the limit, where it was not refused on an estimate.
        reached: bool,
        limit: u64,
        instead: &'static str,
    },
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

fn size(bytes: f64) -> String {
    let units = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"];
    let power = (bytes.max(1.0).log2() / 10.0) as usize;
    match units.get(power) {
        Some(unit) => format!("{:.1} {unit}", bytes / 1024_f64.powi(power as i32)),
        None => format!("{bytes:.0e} bytes"),
    }
}

/// Holds one method of counting to the memory limit.
#[derive(Clone, Copy)]
struct Room {
    limit: u64,
    /// What would fit instead.
    instead: &'static str,
}

impl Room {
    fn admit(self, estimate: f64) -> Result<(), CountError> {
        self.check(estimate, false)
    }

    fn hold(self, bytes: usize) -> Result<(), CountError> {
        self.check(bytes as f64, true)
    }

    fn check(self, needed: f64, reached: bool) -> Result<(), CountError> {
        if needed <= self.limit as f64 {
            return Ok(());
        }
        Err(CountError::Memory {
            needed,
            reached,
            limit: self.limit,
            instead: self.instead,
        })
    }
}

/// Warns of a job of `seconds` on one core, if it will take more than a day on those given.
fn warn_if_long(seconds: f64, budget: &Budget<'_>) {
    let days = seconds / budget.limits.threads() as f64 / 86_400.0;
    if days >= 1.0 {
        let note = format!("this will take about {days:.0} days");
        budget.limits.progress().note(&note);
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
