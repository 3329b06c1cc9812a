//! What the compiler is told about a board, so that it can fold shifts and unroll loops.

use super::layout::Layout;
use super::table::Key;
use crate::rules::Game;

pub(super) trait Shape: Copy + Send + Sync + 'static {
    type Word: Key;

    fn layout(&self) -> Layout<Self::Word>;
}

/// Everything is known.
#[derive(Clone, Copy)]
pub(super) struct ConnectFour;

impl Shape for ConnectFour {
    type Word = u64;

    #[inline(always)]
    fn layout(&self) -> Layout<u64> {
        Layout::CONNECT4
    }
}

/// Four in a row, on a board with at least four cells on each side.
#[derive(Clone, Copy)]
pub(super) struct Fours<W>(pub(super) Layout<W>);

impl<W: Key> Shape for Fours<W> {
    type Word = W;

    #[inline(always)]
    fn layout(&self) -> Layout<W> {
        Layout {
            rows: self.0.rows.clamp(4, Game::MAX_SIDE as u32),
            cols: self.0.cols.clamp(4, Game::MAX_SIDE as u32),
            k: 4,
            ..self.0
        }
    }
}

/// Nothing is known.
impl<W: Key> Shape for Layout<W> {
    type Word = W;

    #[inline(always)]
    fn layout(&self) -> Self {
        *self
    }
}
