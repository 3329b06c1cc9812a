//! The symmetries of a board, written out plainly.

use std::collections::HashMap;

use inarow::{Cell, Game, Player};

use super::plain::Plain;

/// Each rotation and reflection that keeps the rules. On a thin board some are the same map.
pub fn cell_maps(game: Game) -> Vec<HashMap<Cell, Cell>> {
    let (bottom, right) = (game.rows() as u8 - 1, game.cols() as u8 - 1);
    let images = |row: u8, col: u8| {
        let (up, left) = (bottom - row, right - col);
        [
            (row, col),
            (row, left),
            (up, col),
            (up, left),
            (col, row),
            (left, row),
            (col, up),
            (left, up),
        ]
    };
    let count = if game.gravity() {
        2
    } else if bottom == right {
        8
    } else {
        4
    };
    let map = |which: usize| {
        let cells = (0..=bottom).flat_map(|row| (0..=right).map(move |col| (row, col)));
        let pair = |(row, col)| {
            let (to_row, to_col) = images(row, col)[which];
            (Cell::new(row, col), Cell::new(to_row, to_col))
        };
        cells.map(pair).collect()
    };
    (0..count).map(map).collect()
}

/// The cells of the board under each symmetry.
pub fn board_images(plain: &Plain) -> Vec<Vec<Option<Player>>> {
    let index = |cell: &Cell| cell.row() * plain.game.cols() + cell.col();
    let image = |map: &HashMap<Cell, Cell>| {
        let mut cells = plain.cells.clone();
        map.iter()
            .for_each(|(from, to)| cells[index(to)] = plain.cells[index(from)]);
        cells
    };
    cell_maps(plain.game).iter().map(image).collect()
}
