//! Counts the boards on which nobody has a line, by inclusion and exclusion.
//!
//! Choose some lines for A and some for B, with no cell in both. If they fill `i` and `j` cells,
//! a multinomial counts the boards that hold them all. Summed over every choice, negated where the
//! number of lines is odd, only the line-free boards are left. So it is enough to know the signed
//! number of choices for each `(i, j)`: a polynomial in two variables.
//!
//! The lines are taken one at a time, keeping a polynomial for each [`Cover`].

use num_bigint::BigUint;
use rayon::prelude::*;

use super::cover::{Ahead, Cover};
use crate::census::CountError;
use crate::census::binomials::Binomials;
use crate::census::cost::Cost;
use crate::census::frontier::{Change, Frontier, Terms, step_bytes};
use crate::game::{Game, Geometry, with_width};
use crate::runtime::Budget;

/// Roughly the work on one core for each word of a coefficient, per line.
const SECONDS_PER_WORD: f64 = 4e-9;

/// The line-free boards with as many stones of each player as each ply has.
///
/// With `excused` cells, the player who moved last may have lines, so long as each passes through
/// all of those cells. The `game` should be [`upright`]. Progress is a step for each line.
pub(in crate::census) fn by_ply(
    game: Game,
    excused: Option<&[usize]>,
    budget: &Budget<'_>,
) -> Result<Vec<BigUint>, CountError> {
    let choices = with_width!(game, N => choices::<N>(game, excused, budget)?);
    let (choose, modulus) = (
        Binomials::new(game.cells()),
        BigUint::from(1_u8) << (64 * width(game)),
    );
    let choices: Vec<_> = choices.iter().collect();
    let boards_at = |ply: usize| {
        let (a, b) = (ply.div_ceil(2), ply / 2);
        let holding = |i: usize, j: usize| {
            let (a, b) = (a.checked_sub(i)?, b.checked_sub(j)?);
            Some(choose.get(game.cells() - i - j, a + b) * choose.get(a + b, a))
        };
        // Where covers were merged with their colours swapped, only the two ways together are right.
        let term = |&([i, j], ref count): &([u8; 2], BigUint)| {
            let (i, j) = (usize::from(i), usize::from(j));
            let other = if excused.is_some() { (i, j) } else { (j, i) };
            let ways = [holding(i, j), holding(other.0, other.1)];
            count * ways.into_iter().flatten().sum::<BigUint>()
        };
        budget.check()?;
        Ok(choices.iter().map(term).sum::<BigUint>() % &modulus / 2_u8)
    };
    (0..=game.cells()).into_par_iter().map(boards_at).collect()
}

/// The board turned so that its rows are the short way. Fewer covers arise, and the count is the same.
pub(in crate::census) fn upright(game: Game) -> Game {
    match Game::new(game.cols(), game.rows(), game.k()) {
        Ok(turned) if game.cols() > game.rows() => turned,
        _ => game,
    }
}

/// The words in a coefficient.
///
/// Coefficients wrap round. That is harmless, as all that follows is sums and products, and what
/// they give in the end is twice a number of boards, which is less than the modulus.
fn width(game: Game) -> usize {
    let boards = BigUint::from(3_u8).pow(game.cells() as u32);
    (boards.bits() as usize + 1).div_ceil(64)
}

/// From roughly the most covers at one time, and the terms in each.
///
/// Each column may be filled to any depth that its lines ahead can tell apart, in either colour.
/// The factor for lines across the columns, and the terms, are fitted to runs on two dozen boards.
pub(in crate::census) fn cost(game: Game) -> Cost {
    let game = upright(game);
    let [rows, cols, k] = [game.rows(), game.cols(), game.k()].map(|number| number as f64);
    let (spare_rows, lines_across) = ((rows - k).max(0.0), (cols - k + 1.0).max(0.0));
    let mut per_column = 1.0 + 2.0 * spare_rows.min(k - 1.0);
    if lines_across > 0.0 && k > 1.0 {
        per_column = per_column.max(2.0);
    }
    let covers = per_column.powf(cols) / 2.0 * (k / 2.0).clamp(1.0, 2.5).powf(lines_across);
    let (terms, width) = (
        4.0 + 0.7 * (spare_rows * cols).powi(2) / k,
        width(game) as f64,
    );
    let (cover_bytes, lines) = with_width!(game, N => {
        (step_bytes::<Cover<N>>(), Geometry::<N>::new(game).lines().len())
    });
    Cost {
        bytes: 2.0 * covers * (terms * (2.0 + 8.0 * width) + cover_bytes as f64),
        seconds: covers * terms * width * lines as f64 * SECONDS_PER_WORD,
    }
}

/// The polynomial of every choice of lines.
fn choices<const N: usize>(
    game: Game,
    excused: Option<&[usize]>,
    budget: &Budget<'_>,
) -> Result<Terms, CountError> {
    let geometry = Geometry::<N>::new(game);
    let mut ahead = Ahead::new(
        &geometry,
        excused.map(|cells| cells.iter().copied().collect()),
    );
    // No board has more stones of one colour.
    let most = game.cells().div_ceil(2);
    let mut frontier = Frontier::new(Cover::new(geometry.full), most, width(game), budget);
    while let Some((line, colours)) = ahead.take() {
        // The line goes to neither colour, and to each.
        frontier.advance(0, |cover, deal| {
            let mut deal = |cover: Cover<N>, raise, negate| {
                if let Some((cover, swap)) = cover.settle(&ahead) {
                    deal(
                        cover,
                        Change {
                            raise,
                            negate,
                            swap,
                        },
                    );
                }
            };
            deal(cover, [0, 0], false);
            for colour in colours.clone() {
                if let Some((chosen, added)) = cover.choose(line, colour) {
                    let mut raise = [0, 0];
                    raise[colour] = added as u16;
                    deal(chosen, raise, true);
                }
            }
        })?;
        budget.limits.progress().advance(1);
    }
    Ok(frontier.into_terms())
}
