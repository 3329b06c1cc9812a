//! Counts the games of a board with gravity, with one number for all the boards that have the same
//! *multiset* of columns, that is the same stacks in any order.
//!
//! ```text
//! . O .     O . .     . . O
//! X X .     X . X     X . X     Three of the six boards of one multiset
//! ```
//!
//! No order of drops that builds a line-free board can end the game early, and the number of such
//! orders does not depend on where the columns stand. It is the sum of the numbers for the multisets
//! with one stone fewer. So the games still going on at a ply are the sum, over its multisets, of
//! their orders times their line-free [`arrangements`]. The games that end are what is missing.

mod arrangements;
mod numbering;
#[cfg(test)]
mod tests;

use num_bigint::BigUint;

use self::arrangements::Arrangements;
use self::numbering::{MOST_COLS, Numbering};
use super::cost::Cost;
use super::games::ending_at;
use super::lanes::{LANES, Lanes};
use super::memory::Meter;
use super::parallel::{self, Pool};
use super::{CountError, Report, Subject};
use crate::game::{Board, Game, Player};
use crate::runtime::{Budget, CpuPath, Locked, Zeroed, prefetch, zeroed};

/// The multisets in one piece of work.
const PIECE: usize = 1 << 14;
/// The widest number of orders, in bytes. A piece's sums then fit in 128 bits.
const MOST_WIDTH: usize = 11;

/// `None` if the board's multisets cannot be numbered.
pub(super) fn cost(game: Game, threads: usize) -> Option<Cost> {
    let sizes = numbering::sizes(game)?;
    // The guess at the bits of a ply's largest number, and the times, are fitted to runs with k = 4.
    let bits = |ply: usize| 4.0 + ply as f64 * (game.cols() as f64 / 2.0).log2();
    let ply_bytes = |ply: usize| sizes[ply] * (bits(ply) / 8.0).ceil().max(1.0);
    let two_plies = (1..sizes.len()).map(|ply| ply_bytes(ply - 1) + ply_bytes(ply));
    let batches: f64 = sizes.iter().map(|size| (size / LANES as f64).ceil()).sum();
    Some(Cost {
        bytes: two_plies.fold(0.0, f64::max) + table_bytes(game, threads) as f64,
        seconds: 6e-8 * sizes.iter().sum::<f64>()
            + 2e-9 * Numbering::bytes(game) as f64
            + Arrangements::seconds(game, batches),
    })
}

fn table_bytes(game: Game, threads: usize) -> usize {
    Numbering::bytes(game) + Arrangements::bytes(game, threads)
}

/// Counts the games that end at each ply.
pub(super) fn count(game: Game, budget: &Budget<'_>) -> Result<Report, CountError> {
    let mut arriving = BigUint::from(1_u8);
    let mut rows = Vec::new();
    for ongoing in ongoing_by_ply(game, CpuPath::best(), budget)? {
        rows.push(ending_at(game, rows.len(), &arriving, &ongoing.games));
        arriving = ongoing.continuations;
    }
    let mut report = Report::new(game);
    report.set(Subject::Games, Ok(rows));
    Ok(report)
}

/// What has not yet made a line at one ply.
#[derive(Debug, Default)]
struct Ongoing {
    /// The line-free positions, which come as a check on the rest.
    positions: u64,
    games: BigUint,
    /// The ways to make each of those games one move longer.
    continuations: BigUint,
    /// The most orders of drops that any multiset has.
    most_orders: u128,
}

impl Ongoing {
    fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.games += other.games;
        self.continuations += other.continuations;
        self.most_orders = self.most_orders.max(other.most_orders);
    }
}

/// For each multiset of a ply, the number of orders of drops that build it. This is nearly all of
/// the memory, so the numbers are little-endian and no wider than the ply needs.
struct OrderCounts {
    bytes: Zeroed<u8>,
    width: usize,
}

impl OrderCounts {
    fn new(multisets: usize, width: usize, meter: &Meter) -> Result<Self, CountError> {
        // The spare bytes let the last number be read as a whole `u128`.
        let len = multisets
            .saturating_mul(width)
            .saturating_add(size_of::<u128>());
        meter.take(len)?;
        let bytes = zeroed(len).ok_or(CountError::OutOfMemory)?;
        Ok(Self { bytes, width })
    }

    #[inline(always)]
    fn prefetch(&self, number: u32) {
        prefetch(&self.bytes[number as usize * self.width]);
    }

    #[inline(always)]
    fn get(&self, number: u32) -> u128 {
        let bytes = self.bytes[number as usize * self.width..].first_chunk();
        u128::from_le_bytes(*bytes.expect("there are spare bytes")) & ((1 << (8 * self.width)) - 1)
    }
}

fn ongoing_by_ply(
    game: Game,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Vec<Ongoing>, CountError> {
    let meter = Meter::new(budget.limits);
    meter.take(table_bytes(game, budget.limits.threads()))?;
    let numbering = Numbering::new(game);
    let arrangements = Arrangements::new(game);
    let scratch = Pool::new();
    let progress = budget.limits.progress();
    let sizes = (1..=game.cells()).map(|ply| numbering.size(ply) as u64);
    progress.stage("Counting games", Some(sizes.sum()));

    let mut parents = OrderCounts::new(1, 1, &meter)?;
    parents.bytes[0] = 1;
    let mut plies = vec![Ongoing {
        positions: 1,
        games: 1_u8.into(),
        continuations: game.cols().into(),
        most_orders: 1,
    }];
    for ply in 1..=game.cells() {
        let most_orders = plies[ply - 1].most_orders * game.cols() as u128;
        let width = most_orders.max(1).ilog2() as usize / 8 + 1;
        if width > MOST_WIDTH {
            return Err(CountError::Overflow);
        }
        let size = numbering.size(ply);
        let mut children = OrderCounts::new(size, width, &meter)?;
        let filler = PlyFiller {
            game,
            numbering: &numbering,
            arrangements: &arrangements,
            parents: &parents,
            ply,
            width,
        };
        let total = Locked::new(Ongoing::default());
        let pieces = children.bytes[..size * width].chunks_mut(PIECE * width);
        parallel::for_each(pieces.enumerate(), |(piece, counts)| {
            budget.check()?;
            let ongoing = scratch.lend(
                || arrangements.scratch(),
                |scratch| filler.fill(piece * PIECE, counts, scratch, path),
            );
            total.lock().add(ongoing);
            progress.advance((counts.len() / width) as u64);
            Ok::<(), CountError>(())
        })?;
        plies.push(total.into_inner());
        meter.give_back(parents.bytes.len());
        parents = children;
    }
    Ok(plies)
}

/// Works out the order counts of `ply` from those of the ply before.
struct PlyFiller<'a> {
    game: Game,
    numbering: &'a Numbering,
    arrangements: &'a Arrangements,
    parents: &'a OrderCounts,
    ply: usize,
    width: usize,
}

/// What is noted of one multiset while the counts of its parents are being fetched.
#[derive(Clone, Copy, Default)]
struct Noted {
    /// Where its parents end in the batch's list of them.
    parents_end: usize,
    /// How many orders of its columns give each of its boards.
    repeats: u32,
    /// Its columns that are not full.
    moves: u32,
}

impl PlyFiller<'_> {
    /// Fills `counts`, which begin at multiset number `first`, a batch of [`LANES`] at a time.
    fn fill(
        &self,
        first: usize,
        counts: &mut [u8],
        scratch: &mut [Lanes],
        path: CpuPath,
    ) -> Ongoing {
        let numbering = self.numbering;
        let last_player = Player::at_ply(self.ply).opponent();
        let top_row = (1 << self.game.cols()) - 1;
        let mut multiset = numbering.multiset(self.ply, first as u32);
        let mut parents = Vec::with_capacity(LANES * MOST_COLS);
        let mut ongoing = Ongoing::default();
        let mut games = 0;
        let mut continuations = 0;
        for batch in counts.chunks_mut(LANES * self.width) {
            let mut boards = [Board::default(); LANES];
            let mut notes = [Noted::default(); LANES];
            parents.clear();
            for lane in 0..batch.len() / self.width {
                numbering.for_each_parent(&multiset, last_player, |parent| {
                    self.parents.prefetch(parent);
                    parents.push(parent);
                });
                boards[lane] = numbering.board(&multiset);
                let full_columns = boards[lane].occupied().0[0] & top_row;
                notes[lane] = Noted {
                    parents_end: parents.len(),
                    repeats: numbering.repeats(&multiset),
                    moves: self.game.cols() as u32 - full_columns.count_ones(),
                };
                numbering.advance(&mut multiset);
            }
            let line_free = self.arrangements.line_free(&boards, scratch, path);

            let mut parents_start = 0;
            for (lane, slot) in batch.chunks_exact_mut(self.width).enumerate() {
                let noted = notes[lane];
                let mut orders = 0;
                for &parent in &parents[parents_start..noted.parents_end] {
                    orders += self.parents.get(parent);
                }
                parents_start = noted.parents_end;
                slot.copy_from_slice(&orders.to_le_bytes()[..self.width]);

                let boards = line_free[lane] / noted.repeats;
                ongoing.positions += u64::from(boards) * u64::from(orders > 0);
                ongoing.most_orders = ongoing.most_orders.max(orders);
                games += orders * u128::from(boards);
                continuations += orders * u128::from(boards * noted.moves);
            }
        }
        ongoing.games = games.into();
        ongoing.continuations = continuations.into();
        ongoing
    }
}
