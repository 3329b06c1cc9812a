//! One shard's share of a count, and the sum of all the shares.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::seen::{self, PlySeen, Seen};
use super::{CountError, Report, Subject, columns, games, sweep};
use crate::game::{Game, Symmetry};

/// What one shard saw. It is written into shard files: a change to it, or to how the pieces are
/// cut and dealt, needs a new version of their format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    pieces: u64,
    plies: Vec<PlySeen>,
}

/// Why some parts are not the shards of one count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SumError {
    #[error("no count of {0} is ever split into shards")]
    NeverSplit(Game),
    #[error("shard {0} does not have one set of figures for each ply")]
    Plies(usize),
    #[error("the shards hold {found} pieces of work, but the whole count has {expected}")]
    Pieces { found: u128, expected: u64 },
    #[error("the shards' figures for ply {0} are impossible, so a file has been changed")]
    Impossible(usize),
}

impl Part {
    pub(super) fn new(pieces: usize, plies: Vec<PlySeen>) -> Self {
        Self {
            pieces: pieces as u64,
            plies,
        }
    }

    /// Adds up the parts of all of a game's shards, given in order, and checks the sum.
    pub(crate) fn merge(game: Game, parts: &[Self]) -> Result<Report, SumError> {
        let expected = match game.gravity() {
            true => columns::cost(game).map(|_| columns::piece_count(game)),
            false => sweep::is_countable(game).then(|| sweep::piece_count(game)),
        };
        let expected = expected.ok_or(SumError::NeverSplit(game))?;
        let is_misshapen = |part: &Self| part.plies.len() != game.cells() + 1;
        if let Some(index) = parts.iter().position(is_misshapen) {
            return Err(SumError::Plies(index + 1));
        }
        let found = parts.iter().map(|part| u128::from(part.pieces)).sum();

        if found != u128::from(expected) {
            return Err(SumError::Pieces { found, expected });
        }
        let symmetries = Symmetry::group(game).len() as u64;
        let mut plies: Vec<PlySeen> = Vec::new();
        for ply in 0..=game.cells() {
            let sum = |of: fn(&PlySeen) -> Seen| {
                let mut each = parts.iter().map(|part| of(&part.plies[ply]));
                each.try_fold(Seen::default(), Seen::checked_add)
            };
            let seen = (sum(|seen| seen.all).zip(sum(|seen| seen.symmetric)))
                .map(|(all, symmetric)| PlySeen { all, symmetric })
                .filter(|seen| is_possible(game, symmetries, &plies, seen));
            plies.push(seen.ok_or(SumError::Impossible(ply))?);
        }
        Ok(Self::new(0, plies).into_report(game))
    }

    /// The counts, if this part is the whole.
    pub(super) fn into_report(self, game: Game) -> Report {
        let line_free = self.plies.iter().map(|seen| BigUint::from(seen.all.open));
        let games = match game.gravity() {
            true => Err(CountError::GamesLeftOut),
            false => Ok(games::by_ply(game, line_free)),
        };
        seen::report(game, &self.plies).with(Subject::Games, games)
    }
}

/// Whether `seen` can follow the `earlier` plies.
fn is_possible(game: Game, symmetries: u64, earlier: &[PlySeen], seen: &PlySeen) -> bool {
    let (ply, PlySeen { all, symmetric }) = (earlier.len(), *seen);
    let is_within_bounds = if game.gravity() {
        // Each position follows from a line-free one, by one of the columns.
        let most = earlier.last().map_or(1, |before| {
            u128::from(before.all.open) * game.cols() as u128
        });
        u128::from(all.open) + u128::from(all.won) <= most
    } else {
        let boards = sweep::choose(game.cells(), ply) * sweep::choose(ply, ply / 2);
        // Each line-free position follows from as many others as the last player has stones.
        let most_open = earlier.last().map_or(1, |before| {
            u128::from(before.all.open) * (game.cells() + 1 - ply) as u128 / ply.div_ceil(2) as u128
        });
        all.open.saturating_add(all.won) <= boards
            && u128::from(all.open) <= most_open
            && (ply + 1 >= 2 * game.k() || all.open == boards)
    };
    let makes_classes = |all: u64, symmetric: u64| {
        symmetric <= all.saturating_mul(symmetries - 1)
            && all
                .checked_add(symmetric)
                .is_some_and(|fixed| fixed.is_multiple_of(symmetries))
    };
    is_within_bounds
        && all.dead <= all.open
        && symmetric.dead <= symmetric.open
        && makes_classes(all.won, symmetric.won)
        && makes_classes(all.dead, symmetric.dead)
        && makes_classes(all.open - all.dead, symmetric.open - symmetric.dead)
}
