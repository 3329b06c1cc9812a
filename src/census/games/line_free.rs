//! Counts the boards on which nobody has a line, by inclusion and exclusion.
//!
//! Choose some lines for A and some for B, with no cell in both. If they fill `i` and `j` cells,
//! a multinomial counts the boards that hold them all. Summed over every choice, negated where the
//! number of lines is odd, only the line-free boards are left. So it is enough to know the signed
//! number of choices for each `(i, j)`: a polynomial in two variables.
//!
//! The lines are taken one at a time, keeping a polynomial for each [`Cover`].

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use super::cover::{Ahead, Cover};
use super::polynomial::{Change, Sum, Terms};
use crate::census::CountError;
use crate::census::binomials::Binomials;
use crate::census::cost::Cost;
use crate::game::{Bits, Game, Geometry, with_width};
use crate::runtime::Budget;

const BLOCK_BYTES: usize = 1 << 19;
const MOST_BLOCKS: usize = 1024;
/// Roughly the work on one core for each word of a coefficient, per line.
const SECONDS_PER_WORD: f64 = 4e-9;

/// The line-free boards with as many stones of each player as each ply has.
pub(super) fn by_ply(game: Game, budget: &Budget<'_>) -> Result<Vec<BigUint>, CountError> {
    let (game, width) = (upright(game), width(game));
    let choices = with_width!(game, N => {
        Counter { geometry: Geometry::<N>::new(game), width, budget }.choices()?
    });
    let (choose, modulus) = (
        Binomials::new(game.cells()),
        BigUint::from(1_u8) << (64 * width),
    );
    let choices: Vec<_> = choices.iter().collect();
    let boards_at = |ply: usize| {
        let (a, b) = (ply.div_ceil(2), ply / 2);
        let holding = |i: usize, j: usize| {
            let (a, b) = (a.checked_sub(i)?, b.checked_sub(j)?);
            Some(choose.get(game.cells() - i - j, a + b) * choose.get(a + b, a))
        };
        // Covers were merged with their colours swapped, so only the two ways together are right.
        let term = |&([i, j], ref count): &([u8; 2], BigUint)| {
            let ways = [holding(i.into(), j.into()), holding(j.into(), i.into())];
            count * ways.into_iter().flatten().sum::<BigUint>()
        };
        budget.check()?;
        Ok(choices.iter().map(term).sum::<BigUint>() % &modulus / 2_u8)
    };
    (0..=game.cells()).into_par_iter().map(boards_at).collect()
}

/// The board turned so that its rows are the short way. Fewer covers arise, and the count is the same.
fn upright(game: Game) -> Game {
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
        (size_of::<Cover<N>>() + size_of::<Step<N>>(), Geometry::<N>::new(game).lines().len())
    });
    Cost {
        bytes: 2.0 * covers * (terms * (2.0 + 8.0 * width) + cover_bytes as f64),
        seconds: covers * terms * width * lines as f64 * SECONDS_PER_WORD,
    }
}

/// The covers that hash alike, each with its polynomial.
#[derive(Default)]
struct Block<const N: usize> {
    covers: Vec<Cover<N>>,
    /// Where each cover's terms end.
    ends: Vec<usize>,
    terms: Terms,
    bytes: usize,
}

impl<const N: usize> Block<N> {
    fn terms_of(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }
}

/// A cover after one more line, and the cover that it came from.
#[derive(Clone, Copy)]
struct Step<const N: usize> {
    cover: Cover<N>,
    block: u16,
    index: u32,
    change: Change,
}

struct Counter<'a, const N: usize> {
    geometry: Geometry<N>,
    width: usize,
    budget: &'a Budget<'a>,
}

impl<const N: usize> Counter<'_, N> {
    /// The polynomial of every choice of lines.
    fn choices(&self) -> Result<Terms, CountError> {
        let mut ahead = Ahead::new(&self.geometry);
        let mut blocks = vec![Block {
            covers: vec![Cover::new(self.geometry.full)],
            ends: vec![1],
            terms: Terms::one(self.width),
            bytes: 0,
        }];
        let progress = self.budget.limits.progress();
        progress.stage("counting games", Some(self.geometry.lines().len() as u64));
        while let Some(line) = ahead.take() {
            blocks = self.consider(line, &ahead, &blocks)?;
            progress.advance(1);
        }
        // With no line ahead there is only one cover.
        let last = blocks.into_iter().find(|block| !block.covers.is_empty());
        Ok(last.map(|block| block.terms).unwrap_or_default())
    }

    fn consider(
        &self,
        line: Bits<N>,
        ahead: &Ahead<N>,
        blocks: &[Block<N>],
    ) -> Result<Vec<Block<N>>, CountError> {
        let bytes: usize = blocks.iter().map(|block| block.bytes).sum();
        let count = bytes.div_ceil(BLOCK_BYTES).clamp(1, MOST_BLOCKS);
        let held = AtomicUsize::new(bytes);
        let keep = |bytes| {
            self.budget.check()?;
            // An estimate can be too low, so the work itself is held to the limit too.
            match self.budget.limits.memory() {
                limit if (held.fetch_add(bytes, Relaxed) + bytes) as u64 > limit => {
                    Err(CountError::MemoryReached { limit })
                }
                _ => Ok(()),
            }
        };
        let branch = |(number, block)| {
            let steps = steps(line, ahead, number as u16, block, count);
            keep(steps.iter().map(|steps| size_of_val(&steps[..])).sum()).map(|()| steps)
        };
        let steps: Vec<_> = blocks
            .par_iter()
            .enumerate()
            .map(branch)
            .collect::<Result<_, _>>()?;
        let gather = |target: usize| {
            let steps = steps
                .iter()
                .flat_map(|from| &from[target])
                .copied()
                .collect();
            let block = self.merge(steps, blocks);
            keep(block.bytes).map(|()| block)
        };
        (0..count).into_par_iter().map(gather).collect()
    }

    /// Adds up the polynomials of the steps that reach each cover.
    fn merge(&self, mut steps: Vec<Step<N>>, from: &[Block<N>]) -> Block<N> {
        steps.sort_unstable_by_key(|step| step.cover);
        // No board has more stones of one colour.
        let mut sum = Sum::new(self.geometry.game.cells().div_ceil(2), self.width);
        let mut block = Block::default();
        for alike in steps.chunk_by(|one, other| one.cover == other.cover) {
            for step in alike {
                let source = &from[usize::from(step.block)];
                sum.add(
                    &source.terms,
                    source.terms_of(step.index as usize),
                    step.change,
                );
            }
            let start = block.terms.len();
            sum.drain_into(&mut block.terms);
            if block.terms.len() > start {
                block.covers.push(alike[0].cover);
                block.ends.push(block.terms.len());
            }
        }
        block.covers.shrink_to_fit();
        block.ends.shrink_to_fit();
        block.bytes =
            block.terms.shrink() + size_of_val(&block.covers[..]) + size_of_val(&block.ends[..]);
        block
    }
}

/// Gives `line` to neither colour and to each, and deals the results among `count` blocks.
fn steps<const N: usize>(
    line: Bits<N>,
    ahead: &Ahead<N>,
    number: u16,
    block: &Block<N>,
    count: usize,
) -> Vec<Vec<Step<N>>> {
    let mut dealt = vec![Vec::new(); count];
    for (index, &cover) in (0..).zip(&block.covers) {
        let mut deal = |cover: Cover<N>, raise, negate| {
            if let Some((cover, swap)) = cover.settle(ahead) {
                dealt[FxBuildHasher.hash_one(cover) as usize % count].push(Step {
                    cover,
                    block: number,
                    index,
                    change: Change {
                        raise,
                        negate,
                        swap,
                    },
                });
            }
        };
        deal(cover, [0, 0], false);
        for colour in 0..2 {
            if let Some((chosen, added)) = cover.choose(line, colour) {
                let mut raise = [0, 0];
                raise[colour] = added as u16;
                deal(chosen, raise, true);
            }
        }
    }
    dealt.iter_mut().for_each(Vec::shrink_to_fit);
    dealt
}
