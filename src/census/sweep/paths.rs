//! Counts the games under gravity, by keeping for each line-free position the number of games that
//! reach it.

use num_bigint::BigUint;
use rayon::prelude::*;

use super::gravity::Reached;
use super::matrix::{Block, Source, Sweep, plane, split_off};
use super::split::Class;
use super::{CountError, cost};
use crate::census::games::ending_at;
use crate::census::lanes::{LANES, Lanes, Plane};
use crate::game::Player;

/// The numbers of one ply, packed in the order of its positions' bits.
struct Layer<'a> {
    open: &'a [Lanes],
    /// For each word of `open`, the set bits before it.
    ranks: Plane,
    /// Has one spare number after the last.
    paths: Plane,
}

/// In vectors: the ranks and the paths of the widest even or odd ply.
fn layer_lens(matrix: &Sweep<'_>, reached: &Reached, parity: usize) -> [usize; 2] {
    let plies = || (parity..reached.plies.len()).step_by(2);
    let ranks = plies().map(|ply| matrix.plies[ply].len);
    let paths = plies().map(|ply| reached.plies[ply].open as usize / 8 + 1);
    [ranks.max().unwrap_or(0), paths.max().unwrap_or(0)]
}

/// Checks that the two layers fit beside what is already held.
fn admit(matrix: &Sweep<'_>, reached: &Reached) -> Result<(), CountError> {
    let limits = matrix.budget.limits;
    let layers = [0, 1].map(|parity| layer_lens(matrix, reached, parity));
    let kept = reached.open.iter().map(|plane| plane.len());
    let vectors: usize = kept.chain(layers.into_iter().flatten()).sum();
    let tables = cost::table_bytes(&matrix.split, limits.threads()).unwrap_or(f64::INFINITY);
    let (needed, limit) = (
        tables + (vectors * size_of::<Lanes>()) as f64,
        limits.memory(),
    );
    if needed > limit as f64 {
        return Err(CountError::TooLittleMemory {
            needed,
            limit,
            fits: None,
        });
    }
    Ok(())
}

/// The games that end at each ply.
pub(super) fn count(
    matrix: &Sweep<'_>,
    reached: &Reached,
) -> Result<Vec<[BigUint; 3]>, CountError> {
    admit(matrix, reached)?;
    let game = matrix.game();
    let layer = |parity| {
        let [ranks, paths] = layer_lens(matrix, reached, parity);
        Ok::<_, CountError>(Layer {
            open: &reached.open[0],
            ranks: plane(ranks)?,
            paths: plane(paths)?,
        })
    };
    let (mut parents, mut children) = (layer(0)?, layer(1)?);
    parents.paths[0].0[0] = 1;
    let positions = reached.plies[1..].iter().map(|seen| seen.open).sum();
    (matrix.budget.limits.progress()).stage("Counting games", Some(positions));
    let mut games = vec![Default::default()];
    let mut arriving = game.cols() as u128;
    for ply in 1..reached.open.len() {
        children.open = &reached.open[ply];
        let sums = fill(matrix, ply, &parents, &mut children)?;
        games.push(ending_at(game, ply, &arriving.into(), &sums.paths.into()));
        arriving = sums.continued;
        std::mem::swap(&mut parents, &mut children);
    }
    Ok(games)
}

/// Sums of 64-bit numbers, fewer than memory holds, so they cannot overflow.
#[derive(Clone, Copy, Default)]
struct Sums {
    paths: u128,
    /// The paths that are one move longer.
    continued: u128,
}

fn fill(
    matrix: &Sweep<'_>,
    ply: usize,
    parents: &Layer<'_>,
    layer: &mut Layer<'_>,
) -> Result<Sums, CountError> {
    let strips: Vec<_> = matrix.plies[ply].strips().collect();
    let open = |&(block, strip): &(&Block, usize)| &layer.open[block.strip(strip)];
    let ones = |strip| {
        bytemuck::cast_slice::<_, u64>(open(strip))
            .iter()
            .map(|w| w.count_ones() as usize)
            .sum()
    };
    let sizes: Vec<usize> = strips.par_iter().map(ones).collect();

    let mut ranks = &mut *layer.ranks;
    let mut paths: &mut [u64] = bytemuck::cast_slice_mut(&mut layer.paths);
    let (mut jobs, mut first_rank) = (Vec::new(), 0);
    for (strip @ &(block, number), size) in strips.iter().zip(sizes) {
        jobs.push(StripJob {
            block,
            number,
            first_rank,
            open: open(strip),
            ranks: split_off(&mut ranks, block.rows),
            paths: split_off(&mut paths, size),
        });
        first_rank += size as u64;
    }
    let run = |job: StripJob<'_>| {
        matrix.budget.check()?;
        let positions = job.paths.len() as u64;
        let sums = matrix.path.run(
            #[inline(always)]
            || job.run(matrix, ply, parents),
        );
        matrix.budget.limits.progress().advance(positions);
        sums.ok_or(CountError::Overflow)
    };
    let each = jobs.into_par_iter().with_max_len(1).map(run);
    each.try_reduce(Sums::default, |a, b| {
        Ok(Sums {
            paths: a.paths + b.paths,
            continued: a.continued + b.continued,
        })
    })
}

struct StripJob<'a> {
    block: &'a Block,
    number: usize,
    first_rank: u64,
    open: &'a [Lanes],
    ranks: &'a mut [Lanes],
    paths: &'a mut [u64],
}

impl StripJob<'_> {
    /// `None` if a position has too many paths for a word.
    #[inline(always)]
    fn run(self, matrix: &Sweep<'_>, ply: usize, parents: &Layer<'_>) -> Option<Sums> {
        let (block, first_lane) = (self.block, self.number * LANES);
        let (mover, last) = (Player::at_ply(ply), Player::at_ply(ply - 1));
        let rows = &matrix.rows.classes[block.row_class];
        let lanes = &matrix.lanes.classes[block.lane_class];
        let before = &matrix.plies[ply - 1];
        // A block that does not exist has no links into it.
        let row_parents = block.row_class.minus(Class::one(last));
        let row_parents = row_parents
            .and_then(|class| before.block(class))
            .unwrap_or(block);
        let row_parents = row_parents.strip(self.number).start;
        let lane_parents = before.block(block.row_class).unwrap_or(block);
        let (open, ranks) = (parents.open, &*parents.ranks);
        let paths: &[u64] = bytemuck::cast_slice(&parents.paths);
        let paths_to = |vector: usize, lane: usize| {
            let word = open[vector].0[lane / 64] << (63 - lane % 64);
            let rank = ranks[vector].0[lane / 64] + u64::from((word << 1).count_ones());
            u128::from(paths[rank as usize] * (word >> 63))
        };

        let (mut sums, mut done) = (Sums::default(), 0);
        for (row, (open, ranks)) in self.open.iter().zip(self.ranks).enumerate() {
            let row_links = rows.links(Source::Parents, last).of(row);
            let row_moves = rows.links(Source::Children, mover).of(row).len();
            for (word, (&open, rank)) in open.0.iter().zip(&mut ranks.0).enumerate() {
                *rank = self.first_rank + done as u64;
                for bit in crate::game::Bits([open]) {
                    let (lane, mut sum) = (64 * word + bit, 0);
                    for &parent in row_links {
                        sum += paths_to(row_parents + parent as usize, lane);
                    }
                    for &parent in lanes.links(Source::Parents, last).of(first_lane + lane) {
                        let strip = lane_parents.strip(parent as usize / LANES);
                        sum += paths_to(strip.start + row, parent as usize % LANES);
                    }
                    self.paths[done] = u64::try_from(sum).ok()?;
                    done += 1;
                    let lane_moves = lanes.links(Source::Children, mover).of(first_lane + lane);
                    sums.paths += sum;
                    sums.continued += sum * (row_moves + lane_moves.len()) as u128;
                }
            }
        }
        Some(sums)
    }
}
