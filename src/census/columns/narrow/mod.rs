//! Counts the positions of four in a row on four tall columns, where a wall would be nearly the
//! whole board.
//!
//! The stacks of the first three columns are visited one by one, and those of the last lie along
//! the bits of a vector. A board is a position if it is empty, or is a line-free position with one
//! more stone of the mover's. So the vector for stacks a, b and c follows from three earlier ones, each
//! with one of those stacks a stone shorter, and from the drops in the last column itself.
//!
//! Few vectors need be kept. The stacks are ordered depth first, so the first column needs only
//! those beneath its present one. The two middle columns go a [`StackBlock`] at a time. That is a run of
//! stacks, its *own*, together with all the stacks beneath them. A pair of blocks thus holds every
//! position that leads to one of its own, and is a piece of work by itself.

mod block;
mod dead;
mod last;
#[cfg(test)]
mod tests;

use self::block::{BLOCK, StackBlock, StackLines, depth_first};
use self::dead::DeadDraws;
use self::last::{LastColumn, StackSet};
use crate::census::CountError;
use crate::census::cost::Cost;
use crate::census::parallel::{self, Pool};
use crate::census::part::Part;
use crate::census::stacks::Stacks;
use crate::census::tally::{PlyTally, Tally, add_plies};
use crate::game::Game;
use crate::runtime::{Budget, CpuPath, Locked, Shard, Stopped};

const MOST_ROWS: usize = 12;

/// Whether this is the way to count a game with gravity. Shard files depend on it.
pub(super) fn suits(game: Game) -> bool {
    game.cols() == 4 && game.k() == 4 && (7..=MOST_ROWS).contains(&game.rows())
}

/// The words of a vector, which has a bit for each way to fill the last column.
fn vector_words(game: Game) -> usize {
    match game.rows() {
        ..=8 => 8,
        9..=10 => 32,
        _ => 128,
    }
}

/// The vectors that one thread keeps: for each height of the first column, one for each pair of
/// stacks in the middle ones. Every axis has a spare place at 0.
fn kept_vectors(game: Game) -> usize {
    (game.rows() + 2) * (BLOCK + game.rows() + 1).pow(2)
}

pub(in crate::census) fn cost(game: Game, threads: usize) -> Option<Cost> {
    if !suits(game) {
        return None;
    }
    let vector = 8 * vector_words(game);
    let stacks = Stacks::count(game);
    let tables = (game.rows() + 1).pow(3) * (vector + 256) + 256 * vector + 512 * stacks as usize;
    let threads = threads.min(pieces(game).len());
    Some(Cost {
        bytes: (tables + threads * kept_vectors(game) * vector) as f64,
        seconds: 2e-10 * vector as f64 * stacks.powi(3),
    })
}

/// The numbers of the blocks in the second column and the third. The outer columns take every stack,
/// so a pair of different blocks also stands for its mirror image, in which the two are swapped.
fn pieces(game: Game) -> Vec<[usize; 2]> {
    let blocks = (Stacks::count(game) as usize).div_ceil(BLOCK);
    let mut pieces = Vec::new();
    for third in 0..blocks {
        for second in 0..=third {
            pieces.push([second, third]);
        }
    }
    pieces
}

pub(in crate::census) fn piece_count(game: Game) -> u64 {
    pieces(game).len() as u64
}

/// Counts `shard`'s share of the positions.
pub(in crate::census) fn count(
    game: Game,
    shard: Shard,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Part, CountError> {
    let stacks = depth_first(game);
    let counter = counter(game, &stacks, path, budget)?;
    let mut dealt = Vec::new();
    for (number, piece) in (0..).zip(pieces(game)) {
        if shard.is_dealt(number) {
            dealt.push(piece);
        }
    }
    let progress = budget.limits.progress();
    progress.stage("Counting positions", Some(dealt.len() as u64));
    let first = StackBlock::new(&stacks, 0..stacks.len());
    let total = Locked::new(PlyTally::for_each_ply(game));
    parallel::for_each_index(dealt.len(), |at| {
        let [second, third] = dealt[at];
        let middle = dealt[at].map(|number| StackBlock::numbered(&stacks, number));
        let mut plies = counter.count([&first, &middle[0], &middle[1]], budget)?;
        if second != third {
            for tally in &mut plies {
                tally.all = tally.all * 2;
            }
        }
        add_plies(&mut total.lock(), &plies);
        progress.advance(1);
        Ok::<(), Stopped>(())
    })?;
    Ok(Part::new(dealt.len(), total.into_inner()))
}

/// A [`NarrowTables`] of any width.
trait BlockCounter: Sync {
    /// The positions whose first three columns have the own stacks of these blocks.
    fn count(
        &self,
        blocks: [&StackBlock; 3],
        budget: &Budget<'_>,
    ) -> Result<Vec<PlyTally>, Stopped>;
}

fn counter(
    game: Game,
    stacks: &[StackLines],
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Box<dyn BlockCounter>, Stopped> {
    Ok(match vector_words(game) {
        8 => Box::new(NarrowTables::<8>::new(game, stacks, path, budget)?),
        32 => Box::new(NarrowTables::<32>::new(game, stacks, path, budget)?),
        _ => Box::new(NarrowTables::<128>::new(game, stacks, path, budget)?),
    })
}

/// What the threads share, for vectors of `W` words.
struct NarrowTables<const W: usize> {
    game: Game,
    path: CpuPath,
    last: LastColumn<W>,
    dead: DeadDraws<W>,
    vectors: Pool<Vec<StackSet<W>>>,
}

/// A count for each ply of the tallest board.
type Tallies = [Tally; 4 * MOST_ROWS + 1];

impl<const W: usize> BlockCounter for NarrowTables<W> {
    fn count(
        &self,
        blocks: [&StackBlock; 3],
        budget: &Budget<'_>,
    ) -> Result<Vec<PlyTally>, Stopped> {
        let make = || Vec::with_capacity(kept_vectors(self.game));
        self.vectors
            .lend(make, |vectors| self.count_in(vectors, blocks, budget))
    }
}

impl<const W: usize> NarrowTables<W> {
    fn new(
        game: Game,
        stacks: &[StackLines],
        path: CpuPath,
        budget: &Budget<'_>,
    ) -> Result<Self, Stopped> {
        Ok(Self {
            game,
            path,
            last: LastColumn::new(game.rows(), stacks),
            dead: DeadDraws::new(game, stacks, budget)?,
            vectors: Pool::new(),
        })
    }

    /// As [`BlockCounter::count`], with room for the vectors of line-free positions.
    fn count_in(
        &self,
        line_free: &mut Vec<StackSet<W>>,
        blocks: [&StackBlock; 3],
        budget: &Budget<'_>,
    ) -> Result<Vec<PlyTally>, Stopped> {
        line_free.clear();
        let plane_len = (blocks[1].stacks.len() + 1) * (blocks[2].stacks.len() + 1);
        line_free.resize((self.game.rows() + 2) * plane_len, StackSet::NONE);
        let mut all: Tallies = [Tally::default(); _];
        let mut symmetric: Tallies = [Tally::default(); _];
        for first in 0..blocks[0].stacks.len() {
            budget.check()?;
            self.path.run(
                #[inline(always)]
                || self.count_plane(blocks, first, line_free, &mut all, &mut symmetric),
            );
        }
        let at_ply = |ply: usize| PlyTally {
            all: all[ply],
            symmetric: symmetric[ply],
        };
        Ok((0..=self.game.cells()).map(at_ply).collect())
    }

    /// Goes through the boards that have stack number `first` of its block in the first column.
    ///
    /// `line_free` has the line-free positions, by the first column's height and then by the places
    /// of the middle stacks. Each axis counts from 1 and is empty at 0, which stands for the stack
    /// beneath the empty one. A *plane* is the part for one height. In depth-first order, the last stack
    /// visited that is one stone lower than `first` is the one beneath it, so its plane is still there.
    #[inline(always)]
    fn count_plane(
        &self,
        [firsts, seconds, thirds]: [&StackBlock; 3],
        first: usize,
        line_free: &mut [StackSet<W>],
        all: &mut Tallies,
        symmetric: &mut Tallies,
    ) {
        let a = &firsts.stacks[first];
        let row_len = thirds.stacks.len() + 1;
        let plane_len = (seconds.stacks.len() + 1) * row_len;
        let plane = (a.height + 1) * plane_len;
        for (second, b) in seconds.stacks.iter().enumerate() {
            let row = plane + (second + 1) * row_len;
            for (third, c) in thirds.stacks.iter().enumerate() {
                let place = row + third + 1;
                let stones = a.height + b.height + c.height;
                let mut reached = if stones == 0 {
                    StackSet::only(StackLines::EMPTY_BIT)
                } else {
                    StackSet::NONE
                };
                // A top stone came last if the board without it is a line-free position, and it was
                // that player's turn. Whose turn it was depends on the last column's height.
                for (parent, top) in [
                    (place - plane_len, a.top),
                    (plane + b.below * row_len + third + 1, b.top),
                    (row + c.below, c.top),
                ] {
                    reached = reached | line_free[parent] & *self.last.moved_last(top, stones);
                }
                let without_line = if a.has_line | b.has_line | c.has_line {
                    StackSet::NONE
                } else {
                    self.last.avoiding(a.held[0] & b.held[1] & c.held[2])
                };
                self.last.add_drops(&mut reached, &without_line, stones);
                line_free[place] = reached & without_line;

                if first >= firsts.borrowed
                    && second >= seconds.borrowed
                    && third >= thirds.borrowed
                {
                    self.tally([a, b, c], &reached, &line_free[place], &mut all[stones..]);
                    // Of these boards, only the one with `a` in the last column is symmetric.
                    if b.bit == c.bit {
                        let own = reached & StackSet::only(a.bit);
                        let tallies = &mut symmetric[stones..];
                        self.tally_symmetric([a, b], &own, &line_free[place], tallies);
                    }
                }
            }
        }
    }

    /// Adds the positions `reached` to `tallies`, which go by the last column's height.
    #[inline(always)]
    fn tally(
        &self,
        stacks: [&StackLines; 3],
        reached: &StackSet<W>,
        line_free: &StackSet<W>,
        tallies: &mut [Tally],
    ) {
        let positions = reached.by_height();
        let line_free_positions = line_free.by_height();
        for height in 0..StackSet::<W>::ROWS + 1 {
            tallies[height].line_free += line_free_positions[height];
            tallies[height].won += positions[height] - line_free_positions[height];
        }
        self.dead.count(stacks, line_free, &self.last, tallies);
    }

    /// The same for the board whose columns are a, b, b and a, if it is among those `reached`.
    #[cold]
    #[inline(never)]
    fn tally_symmetric(
        &self,
        [a, b]: [&StackLines; 2],
        reached: &StackSet<W>,
        line_free: &StackSet<W>,
        tallies: &mut [Tally],
    ) {
        if line_free.contains(a.bit) {
            tallies[a.height].line_free += 1;
            self.dead
                .count([a, b, b], &StackSet::only(a.bit), &self.last, tallies);
        } else if reached.contains(a.bit) {
            tallies[a.height].won += 1;
        }
    }
}
