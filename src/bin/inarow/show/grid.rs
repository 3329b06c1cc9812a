//! A board in the terminal.

use std::io::{self, Write};

use anstyle::Style;
use inarow::{Cell, Position, Reading};

use super::palette::{self, Palette};

/// What to write in a cell: `text`, and below it a `caption` where the grid has room.
#[derive(Default)]
pub(crate) struct Entry {
    pub(crate) text: String,
    pub(crate) caption: String,
    pub(crate) style: Style,
}

impl Entry {
    /// The stone on `cell`, or nothing.
    pub(crate) fn stone(position: &Position, cell: Cell) -> Self {
        position.stone(cell).map_or_else(Self::default, |player| {
            let mark = position.game().mark(player);
            Self {
                text: mark.to_string(),
                style: palette::mark(mark),
                ..Self::default()
            }
        })
    }
}

/// Whether the board is small enough for a frame, captions and whole words in 80 columns.
pub(crate) fn is_roomy(position: &Position) -> bool {
    position.game().cols() <= 7 && position.game().rows() <= 8
}

/// Draws the board with the names of `reading` in the margins.
pub(crate) fn write(
    out: &mut impl Write,
    position: &Position,
    reading: &Reading,
    palette: Palette,
    entry: impl Fn(Cell) -> Entry,
) -> io::Result<()> {
    let (game, is_framed) = (position.game(), is_roomy(position));
    let entries: Vec<_> = (0..game.rows() as u8)
        .flat_map(|row| (0..game.cols() as u8).map(move |col| Cell::new(row, col)))
        .map(entry)
        .collect();
    let widest = entries
        .iter()
        .map(|entry| {
            entry
                .text
                .len()
                .max(if is_framed { entry.caption.len() } else { 0 })
        })
        .max();
    let heads: Vec<_> = (0..game.cols() as u8)
        .map(|col| reading.margins(Cell::new(0, col))[0].clone())
        .collect();
    let sides: Vec<_> = (0..game.rows() as u8)
        .map(|row| reading.margins(Cell::new(row, 0))[1].clone())
        .collect();
    let indent = sides.iter().map(String::len).fold(2, usize::max);
    let width = heads
        .iter()
        .map(String::len)
        .fold(widest.unwrap_or(0), usize::max)
        + if is_framed { 2 } else { 0 };
    let (bar, blank) = if is_framed { ("|", "") } else { (" ", ".") };
    let rule = vec![format!(
        "+{}",
        format!("{}+", "-".repeat(width)).repeat(game.cols())
    )];
    let centre = |text: &str, style| palette.paint(style, format_args!("{text:^width$}"));
    let mut line = |margin: &str, bar: &str, cells: Vec<String>| {
        writeln!(
            out,
            "{}",
            format!("{margin:>indent$} {bar}{}{bar}", cells.join(bar)).trim_end()
        )
    };

    line(
        "",
        " ",
        heads
            .iter()
            .map(|head| centre(head, palette::FAINT))
            .collect(),
    )?;
    for (row, entries) in entries.chunks(game.cols()).enumerate() {
        if is_framed {
            line("", "", rule.clone())?;
        }
        let has_captions = is_framed && entries.iter().any(|entry| !entry.caption.is_empty());
        let texts = entries.iter().map(|entry| {
            centre(
                if entry.text.is_empty() {
                    blank
                } else {
                    &entry.text
                },
                entry.style,
            )
        });
        line(&sides[row], bar, texts.collect())?;
        if has_captions {
            line(
                "",
                bar,
                entries
                    .iter()
                    .map(|entry| centre(&entry.caption, palette::FAINT))
                    .collect(),
            )?;
        }
    }
    if is_framed {
        line("", "", rule)
    } else {
        Ok(())
    }
}
