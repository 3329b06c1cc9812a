//! A position as JavaScript holds it: the rules, a board to start from, and moves.

use inarow::{Cell, Game, Mark, Player, Position, Reading};
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsError;

/// A `PositionJson` of `src/types.ts`.
#[derive(Deserialize, Serialize)]
pub struct Record {
    game: Game,
    /// Rows from the top, joined by `/`.
    start: String,
    /// Who moves there, or would if the game were not over.
    turn: Player,
    pub moves: Vec<Cell>,
}

impl Record {
    pub fn from_json(json: &str) -> Result<Self, JsError> {
        crate::from_user(json)
    }

    /// `turn` counts only if the game is over at its `start`.
    pub fn new(start: &Position, turn: Player, moves: Vec<Cell>) -> Self {
        Self {
            game: start.game(),
            start: start.to_string(),
            turn: start.to_move().unwrap_or(turn),
            moves,
        }
    }

    /// `turn` is the one that the reader was told of.
    pub fn of(reading: Reading, turn: Option<Player>) -> Self {
        let by_count = Player::BOTH[reading.start.ply() % 2];
        let moves = reading.moves.unwrap_or_default();
        Self::new(&reading.start, turn.unwrap_or(by_count), moves)
    }

    pub fn start(&self) -> Result<Position, JsError> {
        let stone = |mark| match mark {
            'X' => Ok(Some(self.game.player(Mark::X))),
            'O' => Ok(Some(self.game.player(Mark::O))),
            '.' => Ok(None),
            _ => Err(JsError::new(&format!(
                "the board holds {mark:?}, which is not X, O or a dot"
            ))),
        };
        let marks = self.start.chars().filter(|&mark| mark != '/');
        let cells = marks.map(stone).collect::<Result<Vec<_>, _>>()?;
        Ok(Position::set_up(self.game, &cells, self.turn)?)
    }

    pub fn end(&self) -> Result<Position, JsError> {
        let mut position = self.start()?;
        for (number, &cell) in (1..).zip(&self.moves) {
            position = position.play(cell).map_err(|error| {
                let name = self.game.cell_name(cell);
                JsError::new(&format!("move {number}, {name}, {}", error.cause))
            })?;
        }
        Ok(position)
    }
}

/// The position after the moves of the record in `json`.
pub fn position(json: &str) -> Result<Position, JsError> {
    Record::from_json(json)?.end()
}
