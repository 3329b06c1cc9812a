//! Helpers shared by the test files. Without the command line, some go unused.
#![allow(dead_code)]

#[cfg(feature = "cli")]
pub mod command;
pub mod plain;
pub mod renju;
pub mod symmetry;

use inarow::{Cell, Game, Position};
use serde_json::Value;

/// The game under each of the four rule sets.
pub fn rule_sets(rows: usize, cols: usize, k: usize) -> [Game; 4] {
    let game = Game::new(rows, cols, k).unwrap();
    [(false, false), (false, true), (true, false), (true, true)]
        .map(|(gravity, misere)| game.with_gravity(gravity).with_misere(misere))
}

/// Those four, and each again under exact k.
pub fn all_rule_sets(rows: usize, cols: usize, k: usize) -> [Game; 8] {
    std::array::from_fn(|at| rule_sets(rows, cols, k)[at % 4].with_exact(at >= 4))
}

/// The records of a JSON Lines file in `tests/data`.
pub fn records(name: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(format!("{}/tests/data/{name}", env!("CARGO_MANIFEST_DIR")))
        .unwrap();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The game that a record names in `game`, `gravity` and `misere`.
pub fn game_of(record: &Value) -> Game {
    let game: Game = record["game"].as_str().unwrap().parse().unwrap();
    game.with_gravity(record["gravity"] == true)
        .with_misere(record["misere"] == true)
        .with_exact(record["exact"] == true)
}

/// Random legal moves from the empty board, until there are `plies` or the game ends.
pub fn random_game(game: Game, plies: usize, rng: &mut fastrand::Rng) -> (Vec<Cell>, Position) {
    let (mut moves, mut position) = (Vec::new(), Position::new(game));
    while moves.len() < plies
        && let Some(cell) = rng.choice(position.legal_moves())
    {
        moves.push(cell);
        position = position.play(cell).unwrap();
    }
    (moves, position)
}

/// As [`random_game`], but each player makes a line only when no other move is left.
pub fn stalling_game(game: Game, plies: usize, rng: &mut fastrand::Rng) -> (Vec<Cell>, Position) {
    let (mut moves, mut position) = (Vec::new(), Position::new(game));
    while moves.len() < plies && position.outcome().is_none() {
        let mut legal = position.legal_moves();
        rng.shuffle(&mut legal);
        let stalls = |cell: &&Cell| position.play(**cell).unwrap().outcome().is_none();
        let cell = *legal.iter().find(stalls).unwrap_or(&legal[0]);
        moves.push(cell);
        position = position.play(cell).unwrap();
    }
    (moves, position)
}
