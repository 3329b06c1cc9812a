//! Counts the positions of four in a row on four tall columns, where a wall would be nearly all of
//! the board.
//!
//! The last column's stacks lie along the bits of a vector, and the first three are visited. A board
//! is a position if it is a line-free one with one more stone, so each vector follows from three
//! earlier ones. Few are kept: the first column goes depth first, and each middle one in blocks
//! that are closed under taking a stone off, so that a pair of blocks is a piece of work by itself.

mod dead;
mod last;

use std::array;

use rayon::prelude::*;

use self::dead::Shapes;
use self::last::{Last, Lines, Stacks};
use crate::census::CountError;
use crate::census::cost::Cost;
use crate::census::part::Part;
use crate::census::seen::{PlySeen, Seen, add_plies};
use crate::game::{Game, Player};
use crate::runtime::{Budget, CpuPath, Shard, Stopped};

/// The stacks that a block counts. Shard files depend on it.
const BLOCK: usize = 64;
const MOST_ROWS: usize = 12;

/// Whether this is the way to count `game`, which has gravity and lines of at least k.
pub(super) fn suits(game: Game) -> bool {
    (game.cols(), game.k()) == (4, 4) && (7..=MOST_ROWS).contains(&game.rows())
}

pub(super) fn cost(game: Game) -> Cost {
    let (rows, stacks) = (game.rows() as f64, super::Stacks::count(game));
    let vector = f64::from(16 << game.rows().next_multiple_of(2).max(8)) / 64.0;
    Cost {
        bytes: vector * (2.0 * (rows + 2.0) * (BLOCK as f64 + rows).powi(2) + (rows + 1.0).powi(3)),
        seconds: 2e-10 * vector * stacks.powi(3),
    }
}

/// Pairs of blocks. Each stands for its mirror image too.
fn pieces(game: Game) -> impl Iterator<Item = [usize; 2]> {
    let blocks = (super::Stacks::count(game) as usize).div_ceil(BLOCK);
    (0..blocks).flat_map(|third| (0..=third).map(move |second| [second, third]))
}

pub(super) fn piece_count(game: Game) -> u64 {
    pieces(game).count() as u64
}

pub(super) fn count(
    game: Game,
    shard: Shard,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Part, CountError> {
    match game.rows() {
        ..=8 => Sweep::<8>::new(game, budget)?.count(shard, path, budget),
        9..=10 => Sweep::<32>::new(game, budget)?.count(shard, path, budget),
        _ => Sweep::<128>::new(game, budget)?.count(shard, path, budget),
    }
}

/// A stack in one of the first three columns.
#[derive(Clone, Copy)]
struct Stack {
    height: usize,
    top: Player,
    /// Where the stack without its top stone is, in the same list from 1. The empty one has 0.
    below: usize,
    /// Its bit in the last column.
    bit: usize,
    /// By the column that it stands in: the lines that it has a stone on, and no enemy stone on.
    on: [Lines; 3],
    clear: [Lines; 3],
    /// For each player, a bit for each upright line that it has no enemy stone on.
    upright: [u16; 2],
    has_line: bool,
}

/// Every stack, each just before those that are built on it.
fn stacks(rows: usize) -> Vec<Stack> {
    let (mut all, mut waiting) = (Vec::new(), vec![(0, 0, [0_u16; 2])]);
    while let Some((below, height, stones)) = waiting.pop() {
        let upright = |cells: u16| cells & cells >> 1 & cells >> 2 & cells >> 3;
        let clear = [1, 0].map(|enemy| !stones[enemy] & ((1 << rows) - 1));
        let has_line = stones.into_iter().any(|stones| upright(stones) != 0);
        all.push(Stack {
            height,
            top: if stones[0] > stones[1] {
                Player::A
            } else {
                Player::B
            },
            below,
            bit: 1 << height | usize::from(stones[1]),
            on: array::from_fn(|col| Lines::through(stones, col)),
            clear: array::from_fn(|col| Lines::through(clear, col)),
            upright: clear.map(upright),
            has_line,
        });
        if height < rows && !has_line {
            let [a, b] = stones;
            let above = [[a | 1 << height, b], [a, b | 1 << height]];
            waiting.extend(above.map(|stones| (all.len(), height + 1, stones)));
        }
    }
    all
}

/// Vectors have `W` words.
struct Sweep<const W: usize> {
    game: Game,
    stacks: Vec<Stack>,
    last: Last<W>,
    shapes: Shapes<W>,
}

impl<const W: usize> Sweep<W> {
    fn new(game: Game, budget: &Budget<'_>) -> Result<Self, Stopped> {
        let stacks = stacks(game.rows());
        Ok(Self {
            game,
            last: Last::new(game.rows(), &stacks),
            shapes: Shapes::new(game, &stacks, budget)?,
            stacks,
        })
    }

    fn count(&self, shard: Shard, path: CpuPath, budget: &Budget<'_>) -> Result<Part, CountError> {
        let dealt = (0..)
            .zip(pieces(self.game))
            .filter(|piece| shard.is_dealt(piece.0));
        let dealt: Vec<_> = dealt.map(|piece| piece.1).collect();
        let progress = budget.limits.progress();
        progress.stage("Counting positions", Some(dealt.len() as u64));
        let count = |&piece: &[usize; 2]| {
            let plies = path.run(
                #[inline(always)]
                || self.count_piece(piece, budget),
            );
            progress.advance(1);
            plies
        };
        let nothing = || vec![PlySeen::default(); self.game.cells() + 1];
        let each = dealt.par_iter().with_max_len(1).map(count);
        let plies = each.try_reduce(nothing, |one, other| Ok(add_plies(one, other)))?;
        Ok(Part::new(dealt.len(), plies))
    }

    /// The block's stacks after the lower ones that they are built on, and how many those are.
    fn block(&self, number: usize) -> (Vec<Stack>, usize) {
        let first = number * BLOCK;
        let below = |&at: &usize| self.stacks[at].below.checked_sub(1);
        let mut members: Vec<_> = std::iter::successors(below(&first), below).collect();
        let borrowed = members.len();
        members.reverse();
        members.extend(first..self.stacks.len().min(first + BLOCK));
        let renumbered = |&at: &usize| Stack {
            below: members.partition_point(|&member| member < self.stacks[at].below),
            ..self.stacks[at]
        };
        (members.iter().map(renumbered).collect(), borrowed)
    }

    #[inline(always)]
    fn count_piece(&self, piece: [usize; 2], budget: &Budget<'_>) -> Result<Vec<PlySeen>, Stopped> {
        let [(seconds, borrowed_seconds), (thirds, borrowed_thirds)] =
            piece.map(|block| self.block(block));
        // The line-free positions, for each stack under the first column's. Every axis counts from 1,
        // and has no positions at 0.
        let (row, plane) = (thirds.len() + 1, (seconds.len() + 1) * (thirds.len() + 1));
        let mut open = vec![Stacks::<W>::NONE; (self.game.rows() + 2) * plane];
        let [mut all, mut symmetric] = [(); 2].map(|()| [Seen::default(); 4 * MOST_ROWS + 1]);
        for a in &self.stacks {
            budget.check()?;
            for (second, b) in seconds.iter().enumerate() {
                for (third, c) in thirds.iter().enumerate() {
                    let (start, ply) = ((a.height + 1) * plane, a.height + b.height + c.height);
                    let at = start + (second + 1) * row + third + 1;
                    let parents = [
                        (at - plane, a.top),
                        (start + b.below * row + third + 1, b.top),
                        (start + (second + 1) * row + c.below, c.top),
                    ];
                    let mut reached = if ply == 0 {
                        Stacks::only(1)
                    } else {
                        Stacks::NONE
                    };
                    for (parent, top) in parents {
                        reached = reached | open[parent] & *self.last.after(top, ply);
                    }
                    let free = match a.has_line | b.has_line | c.has_line {
                        true => Stacks::NONE,
                        false => self.last.off(a.on[0] & b.on[1] & c.on[2]),
                    };
                    self.last.drop_onto(&mut reached, &free, ply);
                    open[at] = reached & free;
                    if second >= borrowed_seconds && third >= borrowed_thirds {
                        self.tally([a, b, c], &reached, &open[at], &mut all[ply..]);
                        if b.bit == c.bit {
                            let own = Stacks::only(a.bit);
                            self.tally(
                                [a, b, c],
                                &(reached & own),
                                &(open[at] & own),
                                &mut symmetric[ply..],
                            );
                        }
                    }
                }
            }
        }
        let images = if piece[0] == piece[1] { 1 } else { 2 };
        let seen = |ply: usize| PlySeen {
            all: all[ply] * images,
            symmetric: symmetric[ply],
        };
        Ok((0..=self.game.cells()).map(seen).collect())
    }

    /// Adds to `seen`, by the last column's height.
    #[inline(always)]
    fn tally(&self, stacks: [&Stack; 3], reached: &Stacks<W>, open: &Stacks<W>, seen: &mut [Seen]) {
        let (all, free) = (reached.by_height(), open.by_height());
        for height in 0..Stacks::<W>::ROWS + 1 {
            seen[height].open += free[height];
            seen[height].won += all[height] - free[height];
        }
        self.shapes.count_dead(stacks, open, &self.last, seen);
    }
}
