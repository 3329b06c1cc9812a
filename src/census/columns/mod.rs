//! Counts the positions of a game with gravity without visiting them.
//!
//! The board is cut in three. The *wall* is k − 1 columns in the middle, so that no line reaches
//! from one side of it to the other. For Connect Four:
//!
//! ```text
//!  left    wall    right
//!  . . │ . . . │ . .
//!  . . │ . . . │ . .
//!  . . │ . O . │ . .
//!  . O │ . X . │ . .
//!  . X │ X O . │ . X
//!  O X │ O X O │ X O
//! ```
//!
//! A *filling* of some columns is a choice of a [stack](super::stacks) for each. The method rests
//! on three facts.
//!
//! 1. Every part of a line-free board is line-free, so no game ends on the way to it. Such a board is
//!    therefore a position exactly when alternate drops can build its columns, and a finite
//!    [`automaton`] that reads the stacks decides that.
//! 2. Once the wall is filled, each side makes [`lines`] or not by itself. Only the automaton's
//!    state ties the sides together. So the left's fillings are counted by the state that they lead
//!    to, and each count is multiplied by the right's fillings that are accepted from that state.
//!    That gives the [`positions`], from the fillings of five columns and not of seven.
//! 3. Whether the gaps of a line can be filled depends only on the heights of the columns. So
//!    for given heights, the [`dead`] draws are the boards that avoid a list of patterns, and they
//!    are counted in the same way.
//!
//! Symmetry classes also need the boards that are their own mirror image, which [`symmetric`] labels
//! one by one. No table is shared with the sweep, so each checks the other.

mod automaton;
mod cut;
mod dead;
mod diagram;
mod histogram;
mod lines;
pub(super) mod narrow;
mod positions;
mod routes;
mod shape;
mod side;
mod symmetric;
#[cfg(test)]
mod tests;

use std::ops::Range;

use self::automaton::Automaton;
use self::cut::BoardCut;
use self::positions::{Pass, PassWeights};
use super::CountError;
use super::cost::{Cost, boards};
use super::memory::Meter;
use super::parallel;
use super::part::Part;
use super::stacks::{StackId, Stacks};
use super::tally::{PlyTally, add_plies};
use crate::game::Game;
use crate::runtime::{Budget, CpuPath, Locked, Shard};

/// Each stage is cut into this many pieces. Shard files depend on it.
const PIECES: u64 = 1 << 12;

/// Where a wall stands, and what its pass counts.
struct Wall {
    cols: Range<usize>,
    weights: PassWeights,
}

/// The wall of each *pass*, which is one trip through all the fillings of a wall.
///
/// A pass cannot count a won board whose lines all reach into the right side. Its mirror image is
/// counted instead, whose lines all reach into the left. With a central wall, one pass counts those
/// twice. If the wall is off centre, the mirror image has its wall elsewhere, and so two are needed:
///
/// ```text
///  . . │ . . . │ .     The first pass counts only the boards whose lines all reach into the left.
///  . │ . . . │ . .     The second counts every board but the mirror images of those.
/// ```
///
/// The second has the bulk of the boards because the left's fillings are visited one by one, and it
/// has fewer of them.
fn walls(game: Game) -> Vec<Wall> {
    let width = (game.k() - 1).min(game.cols());
    let wider_side = (game.cols() - width).div_ceil(2);
    let narrower_side = (game.cols() - width) / 2;
    let wall = |start, left_only, others| Wall {
        cols: start..start + width,
        weights: PassWeights { left_only, others },
    };
    if wider_side == narrower_side {
        vec![wall(wider_side, 2, 1)]
    } else {
        vec![wall(wider_side, 1, 0), wall(narrower_side, 1, 1)]
    }
}

/// One stage of the count. Each goes through a range of numbered items.
#[derive(Clone, Copy)]
enum CountStage {
    /// The pass with this number, over the fillings of its wall.
    Positions(usize),
    /// Over the heights that the columns can have.
    DeadDraws,
    /// Over the left halves of the boards that are their own mirror image.
    Symmetric,
}

impl CountStage {
    fn all(game: Game) -> Vec<Self> {
        let passes = (0..walls(game).len()).map(Self::Positions);
        passes.chain([Self::DeadDraws, Self::Symmetric]).collect()
    }

    fn name(self) -> &'static str {
        match self {
            Self::Positions(0) => "Counting positions",
            Self::Positions(_) => "Counting their mirror images",
            Self::DeadDraws => "Counting dead draws",
            Self::Symmetric => "Counting classes",
        }
    }

    /// The numbers of the items in one piece.
    fn items(self, cut: &BoardCut<'_>, piece: u64) -> Range<u64> {
        let game = cut.geometry.game;
        let stacks = cut.stacks.len() as u128;
        let all = match self {
            Self::Positions(_) => stacks.pow(cut.wall.len() as u32),
            Self::DeadDraws => (game.rows() as u128 + 1).pow(game.cols() as u32),
            Self::Symmetric => stacks.pow(game.cols().div_ceil(2) as u32),
        };
        let start = |piece: u64| (all * u128::from(piece) / u128::from(PIECES)) as u64;
        start(piece)..start(piece + 1)
    }
}

pub(super) fn piece_count(game: Game) -> u64 {
    CountStage::all(game).len() as u64 * PIECES
}

/// `None` if the board belongs to the [`narrow`] count, or its figures might overflow.
pub(super) fn cost(game: Game, threads: usize) -> Option<Cost> {
    let stacks = Stacks::count(game);
    let wall = &walls(game)[0].cols;
    let left_fillings = stacks.powi(wall.start as i32);
    let can_be_numbered = game.cells() <= 64
        && stacks <= StackId::MAX.into()
        && left_fillings <= u32::MAX.into()
        && boards(game) < 0.49 * u64::MAX as f64;
    if narrow::suits(game) || !can_be_numbered {
        return None;
    }
    // The constants are fitted to boards of k = 4 and 28 to 49 cells.
    let states = 10.0 * stacks.powi(game.cols() as i32 / 2).sqrt();
    let bytes_per_state = 20.0 * stacks + 0.02 * left_fillings + 256.0 * threads as f64;
    let wall_fillings = stacks.powi(wall.len() as i32);
    let shapes = (game.rows() as f64 + 1.0).powi(game.cols() as i32);
    Some(Cost {
        bytes: 150.0 * left_fillings + states * bytes_per_state,
        seconds: wall_fillings * (4e-6 + 7e-9 * left_fillings) + 1e-6 * shapes,
    })
}

/// Counts `shard`'s share of the positions.
pub(super) fn count(
    game: Game,
    shard: Shard,
    path: CpuPath,
    budget: &Budget<'_>,
) -> Result<Part, CountError> {
    let meter = Meter::new(budget.limits);
    let stacks = Stacks::new(game);
    let automaton = Automaton::new(game, &stacks, &meter, budget)?;
    let mut passes = Vec::new();
    for wall in walls(game) {
        let cut = BoardCut::new(game, wall.cols, &stacks, &automaton, &meter)?;
        passes.push(Pass::new(cut, wall.weights)?);
    }
    let first_cut = &passes[0].cut;

    // Neighbouring pieces cost alike, so in bit-reversed order the progress is even.
    let scattered = (0..PIECES).map(|at| at.reverse_bits() >> (u64::BITS - PIECES.ilog2()));
    let pieces: Vec<u64> = scattered.filter(|&piece| shard.is_dealt(piece)).collect();
    let progress = budget.limits.progress();
    let stages = CountStage::all(game);
    let total = Locked::new(PlyTally::for_each_ply(game));
    for &stage in &stages {
        progress.stage(stage.name(), Some(pieces.len() as u64));
        parallel::for_each_index(pieces.len(), |at| {
            let items = stage.items(first_cut, pieces[at]);
            if !items.is_empty() {
                let plies = match stage {
                    CountStage::Positions(pass) => passes[pass].count(items, path, budget)?,
                    CountStage::DeadDraws => dead::count(first_cut, items, path, budget)?,
                    CountStage::Symmetric => symmetric::count(first_cut, items, budget)?,
                };
                add_plies(&mut total.lock(), &plies);
            }
            progress.advance(1);
            Ok::<(), CountError>(())
        })?;
    }
    Ok(Part::new(stages.len() * pieces.len(), total.into_inner()))
}
