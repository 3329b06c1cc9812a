//! Counts the positions of a game with gravity without visiting them, column by column.
//!
//! `docs/internals/counting.md` explains the method. It shares nothing with the sweep.

mod cut;
mod dead;
mod lines;
mod narrow;
mod reached;
mod side;
mod stacks;
#[cfg(test)]
mod tests;
mod turns;

use std::ops::Range;

use rayon::prelude::*;

use self::cut::{Cut, Tally};
use self::reached::{Pass, Weights};
use self::stacks::{Stacks, lead, tops};
use self::turns::{OPEN, Turns};
use super::CountError;
use super::cost::{Cost, boards};
use super::part::Part;
use super::seen::{PlySeen, add_plies};
use crate::game::continuation::is_winnable;
use crate::game::{Board, Game, Goal, Length, Placement, Rules};
use crate::runtime::{Budget, CpuPath, Shard, Stopped};

/// Each job is cut into this many pieces. Shard files depend on it.
const PIECES: u64 = 1 << 12;

#[derive(Clone, Copy)]
enum Job {
    /// By this pass, over walls.
    Reached(usize),
    /// Over shapes.
    Dead,
    /// Over the left halves of the boards that are their own mirror image.
    Symmetric,
}

/// The wall, with the wider side on its left; and if they differ, its mirror image, which costs less
/// and so counts all that it can.
fn walls(game: Game) -> Vec<(Range<usize>, Weights)> {
    let width = (game.k() - 1).min(game.cols());
    let (wide, narrow) = ((game.cols() - width).div_ceil(2), (game.cols() - width) / 2);
    let wall = |start, even, left_alone| (start..start + width, Weights { even, left_alone });
    if wide == narrow {
        vec![wall(wide, 1, 2)]
    } else {
        vec![wall(wide, 0, 1), wall(narrow, 1, 1)]
    }
}

fn jobs(game: Game) -> impl Iterator<Item = Job> {
    (0..walls(game).len())
        .map(Job::Reached)
        .chain([Job::Dead, Job::Symmetric])
}

pub(super) fn piece_count(game: Game) -> u64 {
    if narrow::suits(game) {
        return narrow::piece_count(game);
    }
    jobs(game).count() as u64 * PIECES
}

/// `None` if the method does not suit the rules, or its counters might not hold the figures.
pub(super) fn cost(game: Game) -> Option<Cost> {
    // It takes any part of a line-free board to be line-free, which fails under exact k.
    let Rules(placement, Goal::MakeLine | Goal::AvoidLine, length) = game.rules();
    let stacks = Stacks::count(game);
    let (wall, _) = walls(game).swap_remove(0);
    let fillings = stacks.powi(wall.start as i32);
    let is_narrow = game.cells() <= 64 && stacks <= u16::MAX.into() && fillings <= u32::MAX.into();
    let is_countable = is_narrow && boards(game) < 0.49 * u64::MAX as f64;
    (placement == Placement::Gravity && length == Length::AtLeast && is_countable).then(|| {
        if narrow::suits(game) {
            return narrow::cost(game);
        }
        // The constants are fitted to boards of k = 4 and 28 to 49 cells.
        let (visits, states) = (
            stacks.powi(wall.end as i32),
            10.0 * stacks.powi(game.cols() as i32 / 2).sqrt(),
        );
        Cost {
            bytes: 150.0 * fillings + states * (20.0 * stacks + 0.02 * fillings),
            seconds: 7e-9 * visits
                + 4e-6 * stacks.powi(wall.len() as i32)
                + 1e-6 * (game.rows() as f64 + 1.0).powi(game.cols() as i32),
        }
    })
}

/// Counts `shard`'s share of the positions.
pub(super) fn count(
    game: Game,
    shard: Shard,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Part, CountError> {
    if narrow::suits(game) {
        return narrow::count(game, shard, path, budget);
    }
    let stacks = Stacks::new(game);
    let turns = Turns::new(game, &stacks, budget)?;
    let pass = |(wall, weights)| Pass::new(Cut::new(game, &stacks, &turns, wall), weights);
    let passes: Vec<_> = walls(game).into_iter().map(pass).collect();
    let (cut, progress) = (&passes[0].cut, budget.limits.progress());
    let nothing = || vec![PlySeen::default(); game.cells() + 1];
    let mut dealt: Vec<_> = (0..PIECES).filter(|&piece| shard.is_dealt(piece)).collect();
    // Neighbours cost alike, so in this order the progress is even.
    dealt.sort_by_key(|piece| piece.reverse_bits());
    let mut total = nothing();
    for job in jobs(game) {
        let (name, base, digits) = match job {
            Job::Reached(0) => ("Counting positions", stacks.len(), cut.wall.len()),
            Job::Reached(_) => ("Counting their mirror images", stacks.len(), cut.wall.len()),
            Job::Dead => ("Counting dead draws", game.rows() + 1, game.cols()),
            Job::Symmetric => ("Counting classes", stacks.len(), game.cols().div_ceil(2)),
        };
        progress.stage(name, Some(dealt.len() as u64));
        let count_piece = |&piece: &u64| {
            let bound = |piece: u64| {
                ((base as u128).pow(digits as u32) * u128::from(piece) / u128::from(PIECES)) as u64
            };
            let (numbers, mut plies) = (bound(piece)..bound(piece + 1), nothing());
            path.run(
                #[inline(always)]
                || match job {
                    _ if numbers.is_empty() => Ok(()),
                    Job::Reached(pass) => passes[pass].count(numbers, &mut plies, budget),
                    Job::Dead => count_dead(cut, numbers, &mut plies, budget),
                    Job::Symmetric => count_symmetric(cut, numbers, &mut plies, budget),
                },
            )?;
            progress.advance(1);
            let (bytes, limit) = (
                passes.iter().map(|pass| pass.cut.bytes()).sum::<u64>(),
                budget.limits.memory(),
            );
            if bytes > limit {
                Err(CountError::MemoryReached { limit })
            } else {
                Ok(plies)
            }
        };
        let each = dealt.par_iter().with_max_len(16).map(count_piece);
        total = add_plies(
            total,
            each.try_reduce(nothing, |left, right| Ok(add_plies(left, right)))?,
        );
    }
    Ok(Part::new(jobs(game).count() * dealt.len(), total))
}

#[inline(always)]
fn count_dead(
    cut: &Cut<'_>,
    shapes: Range<u64>,
    plies: &mut [PlySeen],
    budget: &Budget<'_>,
) -> Result<(), Stopped> {
    let (game, mut tally) = (cut.geometry.game, Tally::default());
    let base = game.rows() as u64 + 1;
    for shape in shapes {
        let heights: Vec<_> = (0..game.cols() as u32)
            .map(|col| (shape / base.pow(col) % base) as usize)
            .collect();
        // One of each pair of mirror images stands for both: the lower on the left, which costs less.
        let images = match heights.iter().cmp(heights.iter().rev()) {
            std::cmp::Ordering::Less => 2,
            std::cmp::Ordering::Equal => 1,
            std::cmp::Ordering::Greater => continue,
        };
        budget.check()?;
        plies[heights.iter().sum::<usize>()].all.dead +=
            images * dead::count(cut, &heights, &mut tally, budget)?;
    }
    Ok(())
}

/// These boards are few enough to be labelled one by one.
#[inline(always)]
fn count_symmetric(
    cut: &Cut<'_>,
    halves: Range<u64>,
    plies: &mut [PlySeen],
    budget: &Budget<'_>,
) -> Result<(), Stopped> {
    let Cut {
        geometry,
        stacks,
        turns,
        ..
    } = cut;
    let (cols, mut nodes) = (geometry.game.cols(), 0);
    // With one column the mirror is no symmetry of its own.
    let halves = if cols > 1 { halves } else { 0..0 };
    let mut columns = vec![0; cols];
    for half in halves {
        budget.tick(&mut nodes)?;
        for (col, stack) in stacks.digits(half, cols.div_ceil(2)).enumerate() {
            (columns[col], columns[cols - 1 - col]) = (stack, stack);
        }
        let board: Board<1> = stacks.board(&columns, 0);
        if !(0..=1).contains(&lead(board)) || geometry.has_line(board.stones(board.mover())) {
            continue;
        }
        let (seen, last) = (
            &mut plies[board.ply()].symmetric,
            board.stones(board.mover().opponent()),
        );
        if geometry.has_line(last) {
            let came_last = |cell: usize| {
                let (col, mut before) = (cell % cols, columns.clone());
                before[col] = stacks.0[usize::from(before[col])].below as u16;
                turns.after(0, OPEN, &before) == OPEN
            };
            let shared = geometry
                .lines_in(last)
                .fold(tops(geometry.game, board), |shared, line| shared & line);
            seen.won += u64::from(shared.into_iter().any(came_last));
        } else if turns.after(0, OPEN, &columns) == OPEN {
            seen.open += 1;
            seen.dead += u64::from(!is_winnable(geometry, board, budget)?);
        }
    }
    Ok(())
}
