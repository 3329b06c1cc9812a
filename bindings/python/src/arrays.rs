//! Many boards at once, each as one byte for each cell.

use std::collections::HashMap;
use std::time::Instant;

use inarow::{BoardStatus, CellReader, Game, Limits, Parser, Player, Position, Solver, Written};

use crate::job;

/// The boards that a thread takes at a time.
const CHUNK: usize = 1 << 14;
/// The texts that settle the notation.
const SAMPLE: usize = 1000;
/// A cell that makes its board illegal.
const NO_CELL: i8 = 3;

pub fn statuses(reader: &CellReader, game: Game, cells: &[i8], limits: &Limits) -> Vec<u8> {
    let (mut out, started) = (vec![0; cells.len() / game.cells()], Instant::now());
    job::share(
        limits,
        cells
            .chunks(CHUNK * game.cells())
            .zip(out.chunks_mut(CHUNK)),
        |(cells, out)| {
            let mut statuses = [BoardStatus::Unknown; CHUNK];
            reader
                .statuses(
                    cells,
                    &mut statuses[..out.len()],
                    &job::rest(limits, started),
                )
                .unwrap_or_default();
            out.iter_mut()
                .zip(&statuses)
                .for_each(|(out, &status)| *out = status as u8);
        },
    );
    out
}

/// A missing text is an illegal board. The error says why no one notation reads the texts, and at which row.
pub fn read(
    parser: &Parser,
    texts: &[Option<String>],
    limits: &Limits,
) -> Result<Vec<i8>, (Option<usize>, inarow::ParseError)> {
    fn written(text: &str) -> Written<'_> {
        Written::Text(text.into())
    }
    let (size, is_start) = (parser.game().cells(), |text: &str| {
        ["", "[]"].contains(&text)
    });
    let sampled = texts
        .iter()
        .enumerate()
        .filter_map(|(row, text)| Some((row, text.as_deref().filter(|text| !is_start(text))?)));
    let (rows, sample): (Vec<_>, Vec<_>) = sampled
        .take(SAMPLE)
        .map(|(row, text)| (row, (written(text), None)))
        .unzip();
    let reader = parser
        .survey(&sample)
        .reader
        .map_err(|(at, error)| (rows.get(at).copied(), error))?;
    let mut cells = vec![NO_CELL; texts.len() * size];
    let first = parser.game().mark(Player::A).as_char();
    job::share(
        limits,
        texts.chunks(SAMPLE).zip(cells.chunks_mut(SAMPLE * size)),
        |(texts, cells)| {
            for (text, cells) in texts.iter().zip(cells.chunks_mut(size)) {
                let Some(text) = text else { continue };
                match reader.read(&written(text), limits) {
                    _ if is_start(text) => cells.fill(0),
                    Ok(position) => {
                        for (cell, stone) in cells.iter_mut().zip(position.cells()) {
                            *cell = stone.map_or(0, |player| 1 + player as i8);
                        }
                    }
                    // A board whose legality is open goes on, and will be unknown, not illegal.
                    Err(error) => {
                        let marks = error
                            .unproved()
                            .into_iter()
                            .flat_map(|open| open.board.chars());
                        for (cell, mark) in cells.iter_mut().zip(marks.filter(|&mark| mark != '/'))
                        {
                            *cell = if mark == '.' {
                                0
                            } else {
                                1 + i8::from(mark != first)
                            };
                        }
                    }
                }
            }
        },
    );
    Ok(cells)
}

/// For each board and action, the value for the player to move and the plies, which are 0 unless
/// both are known. The time limit is for each board. `positions` stand in for the boards of their rows.
pub fn move_values(
    solver: &Solver,
    game: Game,
    cells: &[i8],
    positions: &HashMap<usize, Position>,
    limits: &Limits,
) -> (Vec<i8>, Vec<i16>) {
    let (boards, actions) = (
        cells.len() / game.cells(),
        if game.gravity() {
            game.cols()
        } else {
            game.cells()
        },
    );
    let (mut values, mut plies) = (vec![0; boards * actions], vec![0; boards * actions]);
    let solver = solver.with_limits(
        limits
            .clone()
            .with_threads((limits.threads() / boards.max(1)).max(1)),
    );
    let stone = |cell: &i8| match cell {
        0 => Some(None),
        1 => Some(Some(Player::A)),
        2 | -1 => Some(Some(Player::B)),
        _ => None,
    };
    job::share(
        limits,
        cells
            .chunks(game.cells())
            .zip(values.chunks_mut(actions).zip(plies.chunks_mut(actions)))
            .enumerate(),
        |(row, (cells, (values, plies)))| {
            let stones: Option<Vec<_>> = cells.iter().map(stone).collect();
            let Some(position) = positions
                .get(&row)
                .copied()
                .or_else(|| Position::from_cells(game, &stones?, limits).ok())
            else {
                return;
            };
            for option in solver.move_values(&position) {
                let action = option.cell.col()
                    + if game.gravity() {
                        0
                    } else {
                        option.cell.row() * game.cols()
                    };
                if let Some((value, length)) = option.value.zip(option.plies) {
                    values[action] = value.winner().map_or(0, |winner| {
                        if Some(winner) == position.to_move() {
                            1
                        } else {
                            -1
                        }
                    });
                    plies[action] = length as i16;
                }
            }
        },
    );
    (values, plies)
}
