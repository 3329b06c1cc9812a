//! The vector kernels, and the forms in which they keep boards.
//!
//! A kernel is written once, and compiled for each [`CpuPath`]. None is
//! generic over the type of label or the board's width, since each copy takes seconds to compile.

#![allow(unsafe_code)]
// Other targets have no path with byte shuffles.
#![cfg_attr(
    not(any(target_arch = "x86_64", target_arch = "aarch64")),
    allow(unused)
)]

mod bytes;
mod cells;
mod codes;
mod counts;
mod fillable;
mod group_lines;
mod labels;
mod lines;
#[cfg(target_arch = "x86_64")]
mod lists;
mod nibbles;
mod orders;
mod short_pair;
mod slice;
mod sliced_boards;
mod small_boards;
mod transpose;
mod winning_move;

pub(super) use self::cells::CellSlicer;
pub(super) use self::codes::{cell_codes, code};
pub(super) use self::group_lines::GroupLines;
pub(super) use self::labels::ByteLabel;
pub(super) use self::lines::LineKernel;
#[cfg(target_arch = "x86_64")]
pub(super) use self::lists::ListReader;
pub(super) use self::sliced_boards::{BLOCK, SlicedBoards};
use self::small_boards::SmallBoards;
use crate::game::{Bits, Board, Game, MAX_WORDS, Status};
use crate::runtime::{CpuPath, Portable};

/// The boards, or lists of moves, that are read together, one to a lane.
pub(super) const GROUP: usize = 64;

/// A group of boards, each player's stones on which fit in a `T`.
pub(super) struct BoardGroup<T> {
    /// A's and B's.
    pub(super) stones: [[T; GROUP]; 2],
    pub(super) plies: [T; GROUP],
}

impl<T: Copy + Default> Default for BoardGroup<T> {
    #[inline(always)]
    fn default() -> Self {
        Self {
            stones: [[T::default(); GROUP]; 2],
            plies: [T::default(); GROUP],
        }
    }
}

pub(super) fn is_three_by_three(game: Game) -> bool {
    game.rows() == 3 && game.cols() == 3 && game.k() == 3
}

/// Legal positions, in the form that suits their game and the CPU path.
#[derive(Clone, Debug)]
pub(super) enum PackedBoards {
    /// 3,3,3 without gravity, where the CPU can shuffle bytes.
    Small(SmallBoards),
    Sliced(LineKernel, SlicedBoards),
}

impl PackedBoards {
    pub(super) fn new(game: Game, path: CpuPath) -> Self {
        if is_three_by_three(game) && !game.gravity() && path != CpuPath::Portable {
            Self::Small(SmallBoards::default())
        } else {
            Self::Sliced(LineKernel::new(game), SlicedBoards::new(game))
        }
    }

    /// The same boards, in a form that `path` can label.
    pub(super) fn repacked(self, game: Game, path: CpuPath) -> Self {
        if self.len() == 0 {
            return Self::new(game, path);
        }
        match self {
            Self::Small(boards) if path == CpuPath::Portable => {
                let mut repacked = Self::new(game, path);
                let [a, b] = boards.stones();
                for (&a, &b) in a.iter().zip(b) {
                    let board = small_board(a, b);
                    repacked.push(board, board.ply(), path);
                }
                repacked
            }
            boards => boards,
        }
    }

    pub(super) fn len(&self) -> usize {
        match self {
            Self::Small(boards) => boards.len(),
            Self::Sliced(_, boards) => boards.len(),
        }
    }

    pub(super) fn clear(&mut self) {
        match self {
            Self::Small(boards) => boards.clear(),
            Self::Sliced(_, boards) => boards.clear(),
        }
    }

    /// Adds a board of `ply` stones, in the narrowest width that holds the game.
    #[inline(always)]
    pub(super) fn push<const N: usize>(&mut self, board: Board<N>, ply: usize, path: CpuPath) {
        match self {
            Self::Small(boards) if N == 1 => boards.push(board.0.map(|stones| stones.0[0] as u16)),
            Self::Small(_) => unreachable!("3×3 takes one word"),
            Self::Sliced(_, boards) => boards.push(board, ply, path),
        }
    }

    /// Adds a group of 3×3 boards.
    #[inline(always)]
    pub(super) fn push_small_group(&mut self, group: &BoardGroup<u16>, path: CpuPath) {
        let [a, b] = &group.stones;
        match self {
            Self::Small(boards) => boards.push_group(&group.stones),
            Self::Sliced(_, boards) => {
                for (lane, &ply) in group.plies.iter().enumerate() {
                    boards.push(small_board(a[lane], b[lane]), ply.into(), path);
                }
            }
        }
    }

    /// Adds a group of boards of one word, where whole groups have come before.
    #[cfg(target_arch = "x86_64")]
    pub(super) fn push_group(&mut self, group: &BoardGroup<u64>, path: CpuPath) {
        match self {
            Self::Small(boards) => {
                boards.push_group(&group.stones.map(|stones| stones.map(|word| word as u16)));
            }
            Self::Sliced(_, boards) => boards.push_group(group, path),
        }
    }

    /// Fills `out`, which has a place for each position.
    pub(super) fn label<L: ByteLabel>(&self, game: Game, out: &mut [L], path: CpuPath) {
        match self {
            Self::Small(boards) => nibbles::label(game, boards, out, path),
            Self::Sliced(lines, boards) => lines.label(boards, out, path),
        }
    }

    /// Under gravity, a kernel's dead draw is only a board that it could not show to be winnable. This
    /// corrects those that `is_winnable` finds to be so.
    pub(super) fn settle_dead_draws(
        &self,
        statuses: &mut [Status],
        path: CpuPath,
        is_winnable: &dyn Fn(Board<MAX_WORDS>) -> bool,
    ) {
        let Self::Sliced(_, boards) = self else {
            return;
        };
        let last_block = boards.unfinished_block(path);
        let blocks = boards.blocks::<Portable>(&last_block);
        for (block, statuses) in blocks.zip(statuses.chunks_mut(BLOCK)) {
            let is_doubted = |status| status == Status::DeadDraw;
            revise(statuses, is_doubted, |at, status| {
                if is_winnable(block.board(at)) {
                    *status = Status::Winnable;
                }
            });
        }
    }
}

/// Hands `change` each of the few `labels` that `is_doubted`, with its place.
#[inline(always)]
pub(super) fn revise<L: Copy>(
    labels: &mut [L],
    is_doubted: impl Fn(L) -> bool,
    mut change: impl FnMut(usize, &mut L),
) {
    const RUN: usize = 32;
    for (run, labels) in labels.chunks_mut(RUN).enumerate() {
        // Without an early exit, this test takes a vector at a time.
        if labels
            .iter()
            .fold(false, |any, &label| any | is_doubted(label))
        {
            for (at, label) in (run * RUN..).zip(labels) {
                if is_doubted(*label) {
                    change(at, label);
                }
            }
        }
    }
}

#[inline(always)]
fn small_board(a: u16, b: u16) -> Board<1> {
    Board([Bits([a.into()]), Bits([b.into()])])
}

/// `array::from_fn`, which is not always inlined and would then lose the instruction set.
#[inline(always)]
fn array_of<T: Copy + Default, const L: usize>(value: impl Fn(usize) -> T) -> [T; L] {
    let mut values = [T::default(); L];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}
