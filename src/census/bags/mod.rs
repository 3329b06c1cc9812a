//! Counts the games of a board with gravity, with one number for all the boards that have the same
//! columns in some order.
//!
//! Such a multiset of columns is a *bag*. No order of drops that builds a line-free board can end
//! early, and how many there are does not depend on where the columns stand. So the games still
//! going on at a ply are the sum, over its bags, of those orders times the line-free arrangements.

mod arrangements;
mod numbering;
#[cfg(test)]
mod tests;

use std::ops::Add;

use num_bigint::BigUint;
use rayon::prelude::*;

use self::arrangements::Arrangements;
use self::numbering::{Bag, MOST_COLS, Numbering};
use super::CountError;
use super::cost::Cost;
use super::games::ending_at;
use super::lanes::LANES;
use crate::game::{Game, Goal, Length, Placement, Player, Rules};
use crate::runtime::{Budget, CpuPath, Zeroed, prefetch, zeroed};

/// The bags in one piece of work.
const PIECE: usize = 1 << 14;
/// With no more bytes of orders, a piece's sum over its arrangements and moves fits in 128 bits.
const MOST_BYTES: usize = 11;

/// `None` if the method does not suit the game.
pub(super) fn cost(game: Game) -> Option<Cost> {
    // It takes any part of a line-free board to be line-free, which fails under exact k.
    let Rules(placement, Goal::MakeLine | Goal::AvoidLine, length) = game.rules();
    let suits = placement == Placement::Gravity && length == Length::AtLeast;
    let sizes = suits.then(|| numbering::sizes(game))??;
    // Both this guess at the bits of the most orders and the time are fitted to runs with k = 4.
    let bits = |ply: usize| 4.0 + ply as f64 * (game.cols() as f64 / 2.0).log2();
    let bytes = |ply: usize| sizes[ply] * (bits(ply) / 8.0).ceil().max(1.0);
    let arrangements = Arrangements::bytes(game);
    let batches = sizes.iter().map(|size| (size / LANES as f64).ceil());
    let layers = (1..sizes.len()).map(|ply| bytes(ply - 1) + bytes(ply));
    Some(Cost {
        bytes: layers.fold(0.0, f64::max) + arrangements + Numbering::bytes(game),
        seconds: 6e-8 * sizes.iter().sum::<f64>() + 3e-10 * arrangements * batches.sum::<f64>(),
    })
}

/// The games that end at each ply.
pub(super) fn count(game: Game, budget: &Budget<'_>) -> Result<Vec<[BigUint; 3]>, CountError> {
    let mut arriving = BigUint::from(1_u8);
    let ending = |(ply, open): (usize, Open)| {
        let arrived = std::mem::replace(&mut arriving, open.moves);
        ending_at(game, ply, &arrived, &open.games)
    };
    let plies = open_by_ply(game, CpuPath::best(), budget)?;
    Ok(plies.into_iter().enumerate().map(ending).collect())
}

/// What is still going on at one ply.
#[derive(Debug, Default, PartialEq)]
struct Open {
    positions: u64,
    games: BigUint,
    /// The ways to make each of those games one move longer.
    moves: BigUint,
    most_orders: u128,
}

impl Add for Open {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            positions: self.positions + other.positions,
            games: self.games + other.games,
            moves: self.moves + other.moves,
            most_orders: self.most_orders.max(other.most_orders),
        }
    }
}

/// For each bag of a ply, the orders of drops that build it, in `width` bytes, the least first.
struct Orders {
    bytes: Zeroed<u8>,
    width: usize,
}

impl Orders {
    fn new(bags: usize, width: usize) -> Result<Self, CountError> {
        let len = bags.checked_mul(width).ok_or(CountError::OutOfMemory)?;
        let bytes = zeroed(len + size_of::<u128>()).ok_or(CountError::OutOfMemory)?;
        Ok(Self { bytes, width })
    }

    #[inline(always)]
    fn of(&self, bag: u32) -> u128 {
        let bytes = self.bytes[bag as usize * self.width..].first_chunk();
        u128::from_le_bytes(*bytes.expect("there are spare bytes")) & ((1 << (8 * self.width)) - 1)
    }
}

fn open_by_ply(game: Game, path: CpuPath, budget: &Budget<'_>) -> Result<Vec<Open>, CountError> {
    let (numbering, arrangements) = (Numbering::new(game), Arrangements::new(game));
    let (progress, limit) = (budget.limits.progress(), budget.limits.memory());
    let all = (1..=game.cells()).map(|ply| numbering.size(ply) as u64);
    progress.stage("Counting games", Some(all.sum()));
    let mut parents = Orders::new(1, 1)?;
    parents.bytes[0] = 1;
    let mut plies = vec![Open {
        positions: 1,
        games: 1_u8.into(),
        moves: game.cols().into(),
        most_orders: 1,
    }];
    for ply in 1..=game.cells() {
        let most = plies[ply - 1].most_orders * game.cols() as u128;
        let (bags, width) = (numbering.size(ply), most.max(1).ilog2() as usize / 8 + 1);
        if width > MOST_BYTES {
            return Err(CountError::Overflow);
        } else if parents.bytes.len() as u64 + bags as u64 * width as u64 > limit {
            return Err(CountError::MemoryReached { limit });
        }
        let mut children = Orders::new(bags, width)?;
        let step = Step {
            game,
            numbering: &numbering,
            arrangements: &arrangements,
            parents: &parents,
            ply,
            width,
        };
        let fill = |(piece, orders): (usize, &mut [u8])| {
            budget.check()?;
            let open = path.run(
                #[inline(always)]
                || step.fill(piece * PIECE, orders),
            );
            progress.advance((orders.len() / width) as u64);
            Ok::<_, CountError>(open)
        };
        let pieces = children.bytes[..bags * width].par_chunks_mut(PIECE * width);
        let each = pieces.enumerate().map(fill);
        plies.push(each.try_reduce(Open::default, |one, other| Ok(one + other))?);
        parents = children;
    }
    Ok(plies)
}

/// From the ply before to `ply`.
struct Step<'a> {
    game: Game,
    numbering: &'a Numbering,
    arrangements: &'a Arrangements,
    parents: &'a Orders,
    ply: usize,
    width: usize,
}

impl Step<'_> {
    /// Works out the orders of the bags from number `first` on.
    #[inline(always)]
    fn fill(&self, first: usize, orders: &mut [u8]) -> Open {
        let (numbering, last) = (self.numbering, Player::at_ply(self.ply).opponent());
        let mut bag: Bag = numbering.bag(self.ply, first as u32);
        let mut windows = self.arrangements.windows();
        let (mut open, mut games, mut moves) = (Open::default(), 0, 0);
        let mut parents = Vec::with_capacity(LANES * MOST_COLS);
        for batch in orders.chunks_mut(LANES * self.width) {
            let (mut boards, mut traits) = ([[0; 2]; LANES], [(0, 1, 0); LANES]);
            parents.clear();
            for lane in 0..batch.len() / self.width {
                numbering.parents(&bag, last, |parent| {
                    prefetch(&self.parents.bytes[parent as usize * self.parents.width]);
                    parents.push(parent);
                });
                boards[lane] = numbering.board(&bag);
                // Cells are numbered from the top row.
                let full = (boards[lane][0] | boards[lane][1]) & ((1 << self.game.cols()) - 1);
                let room = self.game.cols() as u32 - full.count_ones();
                traits[lane] = (parents.len(), numbering.repeats(&bag), room);
                numbering.advance(&mut bag);
            }
            let line_free = self.arrangements.line_free(&boards, &mut windows);
            let mut start = 0;
            for (lane, slot) in batch.chunks_exact_mut(self.width).enumerate() {
                let ((end, repeats, room), mut orders) = (traits[lane], 0);
                for &parent in &parents[std::mem::replace(&mut start, end)..end] {
                    orders += self.parents.of(parent);
                }
                slot.copy_from_slice(&orders.to_le_bytes()[..self.width]);
                let boards = line_free[lane] / repeats;
                open.positions += u64::from(boards) * u64::from(orders > 0);
                open.most_orders = open.most_orders.max(orders);
                games += orders * u128::from(boards);
                moves += orders * u128::from(boards * room);
            }
        }
        (open.games, open.moves) = (games.into(), moves.into());
        open
    }
}
