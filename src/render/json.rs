//! The one object that a command prints under `--format json`.

use std::io::{self, Write};

use serde::Serialize;

use crate::rules::Game;

#[derive(Serialize)]
struct Answer<'a, T> {
    game: Game,
    complete: bool,
    #[serde(flatten)]
    fields: &'a T,
}

/// Writes `game`, `complete` and then `fields`, on one line.
pub(crate) fn write_answer(
    out: &mut impl Write,
    game: Game,
    complete: bool,
    fields: &impl Serialize,
) -> io::Result<()> {
    serde_json::to_writer(
        &mut *out,
        &Answer {
            game,
            complete,
            fields,
        },
    )?;
    writeln!(out)
}
