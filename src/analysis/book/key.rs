//! A number for each early position, which it shares only with its images.
//!
//! The high bits say which cells are taken. The low [`MAX_PLY`] bits have one for each stone, set for B's. Of a
//! position and its images, the one with the smallest number gives the key.
//!
//! Under gravity, the high bits are the heights of the columns from the left, as digits in base rows + 1. The
//! stones go up each column in the same order.
//!
//! ```text
//!     . . .
//!     X . .     heights  2 0 1 in base 4  =  33
//!     O . X     stones   O X X            =  0b100       key = 33 << 20 | 0b100
//! ```
//!
//! Without gravity, they are the place of the set of cells among all sets: the smaller sets come first, and those
//! of one size are in colexicographic order. The stones go row by row from the top left.

use crate::game::{Board, Cell, Game, MAX_WORDS, Player, Position, Symmetry};
use crate::runtime::Limits;

pub(super) type Key = u128;

/// The most stones. The heights take at most 104 bits, on 26 columns of 15 cells.
pub(super) const MAX_PLY: usize = 20;

/// The most without gravity. The sets of up to 18 of 400 cells take 103 bits.
const MAX_PLACED: usize = 18;

pub(super) fn max_ply(game: Game) -> usize {
    if game.gravity() { MAX_PLY } else { MAX_PLACED }
}

/// `None` if no table can hold `position`. Under renju none can, since a board does not show a foul.
pub(super) fn of(position: &Position) -> Option<Key> {
    let game = position.game();
    if position.ply() > max_ply(game) || position.is_set_up() || game.renju() {
        return None;
    }
    if !game.gravity() {
        let board = position.board::<MAX_WORDS>();
        let images = Symmetry::group(game)
            .into_iter()
            .map(|symmetry| board.map(&symmetry));
        return images.map(|image| encode_placed(game, image)).min();
    }
    let columns = 0..position.game().cols() as u8;
    Some(encode(position, columns.clone()).min(encode(position, columns.rev())))
}

fn encode(position: &Position, columns: impl Iterator<Item = u8>) -> Key {
    let rows = position.game().rows() as u8;
    let mut heights = 0;
    let mut stones = 0;
    for col in columns {
        heights *= Key::from(rows) + 1;
        let upwards = (0..rows).rev();
        for stone in upwards.map_while(|row| position.stone(Cell::new(row, col))) {
            heights += 1;
            stones = stones << 1 | stone.index() as Key;
        }
    }
    heights << MAX_PLY | stones
}

fn encode_placed(game: Game, board: Board<MAX_WORDS>) -> Key {
    let mut place: Key = (0..board.ply())
        .map(|size| choose(game.cells(), size))
        .sum();
    let mut stones = 0;
    for (before, cell) in board.occupied().into_iter().enumerate() {
        place += choose(cell, before + 1);
        stones = stones << 1 | Key::from(board.stones(Player::B).contains(cell));
    }
    place << MAX_PLY | stones
}

fn choose(cells: usize, size: usize) -> Key {
    (0..size).fold(1, |sets, taken| {
        sets * cells.saturating_sub(taken) as Key / (taken as Key + 1)
    })
}

/// The legal position whose key is `key`, if there is one.
pub(super) fn position(game: Game, key: Key) -> Option<Position> {
    let cells = if game.gravity() {
        dropped_stones(game, key)?
    } else {
        placed_stones(game, key)?
    };
    let position = Position::from_cells(game, &cells, &Limits::default()).ok()?;
    (of(&position) == Some(key)).then_some(position)
}

fn placed_stones(game: Game, key: Key) -> Option<Vec<Option<Player>>> {
    let mut place = key >> MAX_PLY;
    let mut size = 0;
    while let Some(later) = place.checked_sub(choose(game.cells(), size)) {
        place = later;
        size += 1;
        if size > MAX_PLACED {
            return None;
        }
    }
    let mut cells = vec![None; game.cells()];
    let mut stones = key % (1 << MAX_PLY);
    for number in (1..=size).rev() {
        let cell = (0..game.cells()).rfind(|&cell| choose(cell, number) <= place)?;
        place -= choose(cell, number);
        cells[cell] = Some(Player::BOTH[stones as usize & 1]);
        stones >>= 1;
    }
    Some(cells)
}

fn dropped_stones(game: Game, key: Key) -> Option<Vec<Option<Player>>> {
    // This comes first, since it can take long to prove a crowded board legal.
    if ply(game, key) > MAX_PLY {
        return None;
    }
    let mut cells = vec![None; game.cells()];
    let mut stones = key % (1 << MAX_PLY);
    for (col, height) in (0..game.cols()).rev().zip(heights_from_right(game, key)) {
        for row in game.rows() - height..game.rows() {
            cells[row * game.cols() + col] = Some(Player::BOTH[stones as usize & 1]);
            stones >>= 1;
        }
    }
    Some(cells)
}

/// How many stones the position of `key` has, under gravity.
pub(super) fn ply(game: Game, key: Key) -> usize {
    heights_from_right(game, key).sum()
}

fn heights_from_right(game: Game, key: Key) -> impl Iterator<Item = usize> {
    let base = game.rows() as Key + 1;
    let mut heights = key >> MAX_PLY;
    (0..game.cols()).map(move |_| {
        let height = heights % base;
        heights /= base;
        height as usize
    })
}
