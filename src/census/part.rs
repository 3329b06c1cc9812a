//! One shard's share of a count, and the sum of all the shares.

use serde::{Deserialize, Serialize};

use super::binomials::choose;
use super::methods::INCLUSION_EXCLUSION;
use super::shards::Split;
use super::tally::{self, PlyTally};
use super::{CountError, Report, Subject, games};
use crate::game::{Game, Symmetry};

/// What one shard counted. It is written into shard files: a change to it, or to how the pieces are
/// cut and dealt, needs a new version of their format.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Part {
    #[serde(default, skip_serializing_if = "is_default")]
    split: Split,
    pieces: u64,
    plies: Vec<PlyTally>,
}

fn is_default(split: &Split) -> bool {
    *split == Split::default()
}

/// Why some parts are not the shards of one count.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum SumError {
    #[error("no count of {0} is ever split into shards")]
    NeverSplit(Game),
    #[error(
        "shards 1 and {0} split the count in different ways: run them with the same release and the same --memory"
    )]
    Mixed(usize),
    #[error("shard {0} does not have one set of figures for each ply")]
    Plies(usize),
    #[error("the shards hold {found} pieces of work, but the whole count has {expected}")]
    Pieces { found: u128, expected: u64 },
    #[error("the shards' figures for ply {0} are impossible, so a file has been changed")]
    Impossible(usize),
}

impl Part {
    pub(super) fn new(pieces: usize, plies: Vec<PlyTally>) -> Self {
        Self {
            split: Split::Boards,
            pieces: pieces as u64,
            plies,
        }
    }

    /// A share of the count by lines. Its won positions are a signed sum, kept modulo 2⁶⁴.
    pub(super) fn by_lines(pieces: usize, plies: Vec<PlyTally>) -> Self {
        Self {
            split: Split::Lines,
            ..Self::new(pieces, plies)
        }
    }

    /// Whether it needs the second version of the shards' format.
    pub(crate) fn is_by_lines(&self) -> bool {
        self.split == Split::Lines
    }

    pub(super) fn plies(&self) -> &[PlyTally] {
        &self.plies
    }

    /// Adds up the parts of all of a game's shards, given in order, and checks the sum.
    pub(crate) fn merge(game: Game, parts: &[Self]) -> Result<Report, SumError> {
        let split = parts.first().map_or(Split::Boards, |part| part.split);
        if let Some(index) = parts.iter().position(|part| part.split != split) {
            return Err(SumError::Mixed(index + 1));
        }
        let (sharding, _) = split.sharding(game, 1).ok_or(SumError::NeverSplit(game))?;
        let is_misshapen = |part: &Self| part.plies.len() != game.cells() + 1;
        if let Some(index) = parts.iter().position(is_misshapen) {
            return Err(SumError::Plies(index + 1));
        }
        let expected = (sharding.pieces)(game);
        let found = parts.iter().map(|part| u128::from(part.pieces)).sum();
        if found != u128::from(expected) {
            return Err(SumError::Pieces { found, expected });
        }

        let mut plies: Vec<PlyTally> = Vec::new();
        for ply in 0..=game.cells() {
            match sum_at(ply, parts) {
                Some(sum) if can_follow(game, &plies, sum) && makes_classes(game, sum) => {
                    plies.push(sum);
                }
                _ => return Err(SumError::Impossible(ply)),
            }
        }
        let mut report = tally::report(game, &plies);
        let games = if (INCLUSION_EXCLUSION.is_sound_for)(game.rules()) {
            Ok(games::from_tallies(game, &plies))
        } else {
            Err(CountError::GamesLeftOut)
        };
        report.set(Subject::Games, games);
        Ok(report)
    }
}

/// `None` if a sum overflows.
fn sum_at(ply: usize, parts: &[Part]) -> Option<PlyTally> {
    let mut sum = PlyTally::default();
    for part in parts {
        let mut all = part.plies[ply].all;
        if part.is_by_lines() {
            sum.all.won = sum.all.won.wrapping_add(std::mem::take(&mut all.won));
        }
        sum.all = sum.all.checked_add(all)?;
        sum.symmetric = sum.symmetric.checked_add(part.plies[ply].symmetric)?;
    }
    Some(sum)
}

/// Whether the ply after the `earlier` ones can have so many positions.
fn can_follow(game: Game, earlier: &[PlyTally], tally: PlyTally) -> bool {
    let ply = earlier.len();
    let line_free = u128::from(tally.all.line_free);
    let positions = line_free + u128::from(tally.all.won);
    let Some(before) = earlier.last() else {
        return line_free == 1 && positions == 1;
    };
    let parents = u128::from(before.all.line_free);
    if game.gravity() {
        // Each position follows from a line-free one, by a drop in one of the columns.
        return positions <= parents * game.cols() as u128;
    }
    let boards = u128::from(choose(game.cells(), ply) * choose(ply, ply / 2));
    // Each line-free position follows from as many others as the last player has stones.
    let most_line_free = parents * (game.cells() + 1 - ply) as u128 / ply.div_ceil(2) as u128;
    let can_have_line = ply + 1 >= 2 * game.k();
    positions <= boards && line_free <= most_line_free && (can_have_line || line_free == boards)
}

/// Whether Burnside's lemma gives a whole number of classes for each status.
fn makes_classes(game: Game, PlyTally { all, symmetric }: PlyTally) -> bool {
    let symmetries = Symmetry::group(game).len() as u64;
    let is_whole = |all: u64, symmetric: u64| {
        let fixed = all.checked_add(symmetric);
        symmetric <= all.saturating_mul(symmetries - 1)
            && fixed.is_some_and(|fixed| fixed.is_multiple_of(symmetries))
    };
    all.dead <= all.line_free
        && symmetric.dead <= symmetric.line_free
        && is_whole(all.won, symmetric.won)
        && is_whole(all.dead, symmetric.dead)
        && is_whole(
            all.line_free - all.dead,
            symmetric.line_free - symmetric.dead,
        )
}
