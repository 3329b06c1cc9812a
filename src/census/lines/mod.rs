//! Counts the positions of a game without gravity from its lines, and visits only the few boards
//! that a symmetry leaves unchanged.
//!
//! A won board is a position when some cell lies on all its lines. Such cells are neighbours along
//! one line, so there is one more of them than there are pairs of neighbours among them. Summing
//! over cells and taking away over pairs thus counts each won position once.

mod dead;
mod symmetric;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use super::cost::Cost;
use super::games::line_free;
use super::part::Part;
use super::seen::PlySeen;
use super::{CountError, sweep};
use crate::game::{Bits, Game, Geometry, Placement, Rules, Symmetry};
use crate::runtime::Budget;

/// `None` if the method does not suit the game.
pub(super) fn cost(game: Game) -> Option<Cost> {
    let Rules(placement, ..) = game.rules();
    (placement == Placement::Free && game.k() <= dead::LONGEST && sweep::is_countable(game)).then(
        || {
            let game = line_free::upright(game);
            let (free, dead, symmetric) = (
                line_free::cost(game),
                dead::cost(game),
                symmetric::cost(game),
            );
            let runs = 2.0 * hubs(&Geometry::new(game)).len() as f64;
            Cost {
                bytes: dead.bytes.max(2.0 * free.bytes).max(symmetric.bytes),
                seconds: dead.seconds + runs * free.seconds + symmetric.seconds,
            }
        },
    )
}

/// The cells of lines, and their pairs of neighbours: one of each class, with the size of the class.
fn hubs(geometry: &Geometry<1>) -> BTreeMap<Bits<1>, u64> {
    let mut all = BTreeSet::new();
    for &line in geometry.lines() {
        let cells = Vec::from_iter(line);
        all.extend(
            cells
                .windows(1)
                .chain(cells.windows(2))
                .map(|hub| Bits::from_iter(hub.iter().copied())),
        );
    }
    let (group, mut classes) = (Symmetry::group(geometry.game), BTreeMap::new());
    for hub in all {
        let least = group
            .iter()
            .fold(hub, |least, symmetry| least.min(symmetry.map(hub)));
        *classes.entry(least).or_default() += 1;
    }
    classes
}

pub(super) fn count(game: Game, budget: &Budget<'_>) -> Result<Part, CountError> {
    let geometry = Geometry::new(line_free::upright(game));
    // This needs the most memory, so a count that does not fit ends early.
    let dead = dead::by_ply(&geometry, budget)?;
    let hubs = hubs(&geometry);
    let steps = (1 + hubs.len()) * geometry.lines().len();
    (budget.limits.progress()).stage("Counting positions", Some(steps as u64));
    let boards = |excused: Option<&[usize]>| -> Result<Vec<u64>, CountError> {
        let each = line_free::by_ply(geometry.game, excused, budget)?.into_iter();
        each.map(|boards| boards.try_into().map_err(|_| CountError::Overflow))
            .collect()
    };
    let mut plies = vec![PlySeen::default(); game.cells() + 1];
    for ((seen, open), dead) in plies.iter_mut().zip(boards(None)?).zip(dead) {
        (seen.all.open, seen.all.dead) = (open, dead);
    }
    for (hub, images) in hubs {
        // The sum may wrap on its way, but it ends as a number of boards.
        let weight = if hub.len() == 1 {
            images
        } else {
            images.wrapping_neg()
        };
        for (PlySeen { all, .. }, boards) in
            plies.iter_mut().zip(boards(Some(&Vec::from_iter(hub)))?)
        {
            all.won = all.won.wrapping_add(weight.wrapping_mul(boards - all.open));
        }
    }
    for (seen, symmetric) in plies.iter_mut().zip(symmetric::by_ply(&geometry, budget)?) {
        seen.symmetric = symmetric;
    }
    Ok(Part::new(0, plies))
}
