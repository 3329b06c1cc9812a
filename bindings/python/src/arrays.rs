//! Work on many boards at once. The boards lie end to end, each with a byte for each cell, row by row
//! from the top left, as [`CellReader`] takes them.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use inarow::{BoardError, BoardStatus, CellReader, Game, Limits, Player, Position};

use crate::{actions, job};

/// The boards that a thread takes at a time, for work that is quick on each.
const CHUNK: usize = 1 << 14;

/// A byte that is no cell, and so makes its board illegal.
pub const NO_CELL: i8 = 3;

pub fn byte_of(stone: Option<Player>) -> i8 {
    match stone {
        None => 0,
        Some(Player::A) => 1,
        Some(Player::B) => 2,
    }
}

/// `None` unless every byte is a cell.
pub fn stones_of(board: &[i8]) -> Option<Vec<Option<Player>>> {
    let stone = |byte: &i8| match byte {
        0 => Some(None),
        1 => Some(Some(Player::A)),
        2 | -1 => Some(Some(Player::B)),
        _ => None,
    };
    board.iter().map(stone).collect()
}

pub fn write_board(position: &Position, board: &mut [i8]) {
    for (byte, stone) in board.iter_mut().zip(position.cells()) {
        *byte = byte_of(stone);
    }
}

/// The number of each board's status, as Python's `Status` has it. The time is for the whole call.
pub fn statuses(reader: &CellReader, game: Game, boards: &[i8], limits: &Limits) -> Vec<u8> {
    let started = Instant::now();
    let mut numbers = vec![0; boards.len() / game.cells()];
    let chunks = boards
        .chunks(CHUNK * game.cells())
        .zip(numbers.chunks_mut(CHUNK));
    job::for_each_in_parallel(limits, chunks, |(boards, numbers)| {
        let statuses = &mut [BoardStatus::Unknown; CHUNK][..numbers.len()];
        reader
            .statuses(boards, statuses, &job::remaining(limits, started))
            .expect("there is a place for each board");
        for (number, status) in numbers.iter_mut().zip(statuses) {
            *number = *status as u8;
        }
    });
    numbers
}

/// Whether each board is proved to be illegal. The time is for the whole call.
pub fn are_illegal(reader: &CellReader, game: Game, boards: &[i8], limits: &Limits) -> Vec<bool> {
    // The reader is far quicker, but under gravity it would also search for dead draws.
    if !game.gravity() {
        let numbers = statuses(reader, game, boards, limits).into_iter();
        return numbers
            .map(|number| number == BoardStatus::Illegal as u8)
            .collect();
    }
    let started = Instant::now();
    let mut verdicts = vec![false; boards.len() / game.cells()];
    let chunks = boards
        .chunks(CHUNK * game.cells())
        .zip(verdicts.chunks_mut(CHUNK));
    job::for_each_in_parallel(limits, chunks, |(boards, verdicts)| {
        for (board, is_illegal) in boards.chunks(game.cells()).zip(verdicts) {
            *is_illegal = stones_of(board).is_none_or(|stones| {
                let position =
                    Position::from_cells(game, &stones, &job::remaining(limits, started));
                position.is_err_and(|error| error != BoardError::Unknown)
            });
        }
    });
    verdicts
}

/// The board after each list of actions, and by index the positions that a foul has ended, which their
/// boards do not show. The lists lie end to end, and have these `lengths`.
pub fn replay(
    game: Game,
    mut actions: &[i16],
    lengths: &[usize],
    limits: &Limits,
) -> (Vec<i8>, HashMap<usize, Position>) {
    let lists: Vec<_> = lengths
        .iter()
        .map(|&length| actions.split_off(..length).expect("the lengths add up"))
        .collect();
    let mut boards = vec![NO_CELL; lists.len() * game.cells()];
    let chunks = lists
        .chunks(CHUNK)
        .zip(boards.chunks_mut(CHUNK * game.cells()));
    let fouled = Mutex::new(HashMap::new());
    job::for_each_in_parallel(limits, chunks.enumerate(), |(chunk, (lists, boards))| {
        let places = (chunk * CHUNK..).zip(boards.chunks_mut(game.cells()));
        for (list, (index, board)) in lists.iter().zip(places) {
            match actions::replay(game, list) {
                Some(position) if position.foul().is_some() => {
                    fouled
                        .lock()
                        .expect("no thread panics")
                        .insert(index, position);
                }
                Some(position) => write_board(&position, board),
                None => {}
            }
        }
    });
    (boards, fouled.into_inner().expect("no thread panics"))
}
