//! All that the page needs to draw a position, so that it has no rules of its own.

use inarow::{Cell, Position, Solver};
use serde_json::{Value, json};
use wasm_bindgen::JsError;

use crate::scene::Scene;

pub fn of(scene: &Scene) -> Result<Value, JsError> {
    let play = scene.play()?;
    let (end, reading, game) = (play.end(), &play.reading, play.end().game());
    let legal = end.legal_moves();
    let made = end
        .outcome()
        .map(|_| {
            Solver::new(crate::limits(100))
                .analyse(&end)
                .explain(reading)
                .made
        })
        .unwrap_or_default();
    let cells = (0..game.rows() as u8)
        .flat_map(|row| (0..game.cols() as u8).map(move |col| Cell::new(row, col)));
    let describe = |cell: Cell| {
        let leads_to = legal.iter().find(|own| {
            if game.gravity() {
                own.col() == cell.col()
            } else {
                **own == cell
            }
        });
        json!({
            "name": game.cell_name(cell),
            "label": reading.name(cell),
            "margins": reading.margins(cell),
            "stone": end.stone(cell),
            "move": leads_to.map(|&own| game.cell_name(own)),
            "made": made.contains(&cell),
        })
    };
    Ok(json!({
        "game": game,
        "board": end,
        "toMove": end.to_move(),
        "outcome": end.outcome(),
        "cells": cells.map(describe).collect::<Vec<_>>(),
        "movers": play.positions.iter().map(Position::to_move).collect::<Vec<_>>(),
    }))
}
