//! What the rules say of a game or a position. These calls are quick enough for the main thread.

use inarow::{Cell, Game, Parser, Solver, Status};
use serde_json::json;
use wasm_bindgen::prelude::*;

use crate::record::position;
use crate::{Answer, answer, from_user, limits};

/// The bytes for a solver that will search nothing.
const IDLE_MEMORY: u64 = 1 << 20;

/// The game of this name, or of `ROWS,COLS,K`.
#[wasm_bindgen]
pub fn named_game(name: &str) -> Answer {
    answer(&name.parse::<Game>()?)
}

/// The same game, if there is such a game.
#[wasm_bindgen]
pub fn checked_game(game: &str) -> Answer {
    answer(&from_user::<Game>(game)?)
}

/// The board, the turn and how the game has ended, if the record is legal.
#[wasm_bindgen]
pub fn replay(record: &str) -> Answer {
    let position = position(record)?;
    answer(&json!({
        "board": position,
        "toMove": position.to_move(),
        "outcome": position.outcome(),
        "foul": position.foul(),
    }))
}

#[wasm_bindgen]
pub fn legal_moves(record: &str) -> Answer {
    answer(&position(record)?.legal_moves())
}

#[wasm_bindgen]
pub fn forbidden(record: &str) -> Answer {
    let fouls = position(record)?.forbidden().into_iter();
    let named = fouls.map(|(cell, foul)| json!({ "cell": cell, "foul": foul }));
    answer(&named.collect::<Vec<_>>())
}

#[wasm_bindgen]
pub fn status(record: &str, seconds: f64) -> Answer {
    answer(&position(record)?.status(&limits(seconds)))
}

#[wasm_bindgen]
pub fn can_win(record: &str, seconds: f64) -> Answer {
    answer(&position(record)?.can_win(&limits(seconds)))
}

#[wasm_bindgen]
pub fn reason(record: &str, row: u8, col: u8) -> Answer {
    let position = position(record)?;
    let cell = Cell::new(row, col);
    position.play(cell)?;
    answer(&position.reason(cell))
}

/// The explanation of a game that is over or dead, whose analysis takes no search. Otherwise `null`.
#[wasm_bindgen]
pub fn ending(record: &str, seconds: f64) -> Answer {
    let position = position(record)?;
    let limits = limits(seconds).with_memory(IDLE_MEMORY);
    let status = position.status(&limits);
    let explain = |_| {
        let names = Parser::new(position.game()).empty();
        Solver::new(limits).analyse(&position).explain(&names)
    };
    answer(&status.filter(|&it| it != Status::Winnable).map(explain))
}
