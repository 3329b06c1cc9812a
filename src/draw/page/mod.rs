//! The explorer: one page that holds its style, its script and every label.

use std::io::{self, Write};

use serde::Serialize;

use super::svg::Escaped;
use crate::analysis::atlas::{Atlas, Label};
use crate::game::{Game, Position};

/// The digits run up from here to `~`, so `<` cannot be among them.
const ZERO: u8 = b'?';

#[derive(Serialize)]
struct Data<'a> {
    game: Game,
    board: Position,
    positions: usize,
    labels: &'a [Label],
}

/// One self-contained HTML page on which to click through every position of `atlas`. Its reader
/// can show or hide the values.
pub fn page(out: &mut impl Write, atlas: &Atlas, shows_values: bool) -> io::Result<()> {
    let game = atlas.root.game();
    // The template alternates between text and the names of what to put in.
    for (at, piece) in include_str!("page.html").split("@@").enumerate() {
        match (at % 2, piece) {
            (1, "rules") => write!(out, "{}", Escaped(&game.describe()))?,
            (1, "checked") => out.write_all(if shows_values { b" checked" } else { b"" })?,
            (1, "style") => out.write_all(include_bytes!("page.css"))?,
            (1, "script") => out.write_all(include_bytes!("page.js"))?,
            (1, "data") => {
                let data = Data {
                    game,
                    board: atlas.root,
                    positions: atlas.positions,
                    labels: &atlas.labels,
                };
                serde_json::to_writer(&mut *out, &data)?;
            }
            (1, "numbers") => {
                let digits =
                    |number: &u32| [12, 6, 0].map(|shift| ZERO + (number >> shift & 63) as u8);
                out.write_all(&atlas.numbers.iter().flat_map(digits).collect::<Vec<_>>())?;
            }
            _ => out.write_all(piece.as_bytes())?,
        }
    }
    Ok(())
}
