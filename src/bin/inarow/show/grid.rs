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

/// Draws the board with the names of `reading` in the margins, and with a frame if it is roomy.
pub(crate) fn write(
    out: &mut impl Write,
    position: &Position,
    reading: &Reading,
    palette: Palette,
    entry: impl Fn(Cell) -> Entry,
) -> io::Result<()> {
    write_as(out, position, reading, palette, is_roomy(position), entry)
}

/// The same, for a caller who chooses whether it has a frame.
pub(crate) fn write_as(
    out: &mut impl Write,
    position: &Position,
    reading: &Reading,
    palette: Palette,
    is_framed: bool,
    entry: impl Fn(Cell) -> Entry,
) -> io::Result<()> {
    let game = position.game();
    let rows: Vec<_> = (0..game.rows() as u8)
        .map(|row| Row {
            name: reading.margins(Cell::new(row, 0))[1].clone(),
            entries: (0..game.cols() as u8)
                .map(|col| entry(Cell::new(row, col)))
                .collect(),
        })
        .collect();
    let column_names: Vec<_> = (0..game.cols() as u8)
        .map(|col| reading.margins(Cell::new(0, col))[0].clone())
        .collect();
    let layout = Layout::fitting(&rows, &column_names, is_framed, palette);

    let heads = column_names
        .iter()
        .map(|name| layout.centre(name, palette::FAINT));
    layout.write_line(out, "", " ", heads)?;
    if layout.is_framed {
        layout.write_framed(out, &rows, game.cols())
    } else {
        layout.write_bare(out, &rows)
    }
}

struct Row {
    name: String,
    entries: Vec<Entry>,
}

struct Layout {
    is_framed: bool,
    /// The characters for the rows' names.
    margin_width: usize,
    cell_width: usize,
    palette: Palette,
}

impl Layout {
    fn fitting(rows: &[Row], column_names: &[String], is_framed: bool, palette: Palette) -> Self {
        let mut cell_width = column_names.iter().map(String::len).max().unwrap_or(0);
        for entry in rows.iter().flat_map(|row| &row.entries) {
            cell_width = cell_width.max(entry.text.len());
            if is_framed {
                cell_width = cell_width.max(entry.caption.len());
            }
        }
        if is_framed {
            // A space on either side keeps the text off the frame.
            cell_width += 2;
        }
        Self {
            is_framed,
            margin_width: rows.iter().map(|row| row.name.len()).fold(2, usize::max),
            cell_width,
            palette,
        }
    }

    fn write_framed(&self, out: &mut impl Write, rows: &[Row], cols: usize) -> io::Result<()> {
        let rule = || std::iter::repeat_n("-".repeat(self.cell_width), cols);
        for Row { name, entries } in rows {
            self.write_line(out, "", "+", rule())?;
            let texts = entries
                .iter()
                .map(|entry| self.centre(&entry.text, entry.style));
            self.write_line(out, name, "|", texts)?;
            if entries.iter().any(|entry| !entry.caption.is_empty()) {
                let caption = |entry: &Entry| self.centre(&entry.caption, palette::FAINT);
                self.write_line(out, "", "|", entries.iter().map(caption))?;
            }
        }
        self.write_line(out, "", "+", rule())
    }

    /// One line for each row, with a dot for an empty cell.
    fn write_bare(&self, out: &mut impl Write, rows: &[Row]) -> io::Result<()> {
        let text = |entry: &Entry| match entry.text.as_str() {
            "" => self.centre(".", entry.style),
            text => self.centre(text, entry.style),
        };
        for Row { name, entries } in rows {
            self.write_line(out, name, " ", entries.iter().map(text))?;
        }
        Ok(())
    }

    /// Writes `cells` with a `bar` before, between and after them.
    fn write_line(
        &self,
        out: &mut impl Write,
        margin: &str,
        bar: &str,
        cells: impl Iterator<Item = String>,
    ) -> io::Result<()> {
        let mut line = format!("{margin:>width$} {bar}", width = self.margin_width);
        for cell in cells {
            line += &cell;
            line += bar;
        }
        writeln!(out, "{}", line.trim_end())
    }

    fn centre(&self, text: &str, style: Style) -> String {
        let width = self.cell_width;
        self.palette.paint(style, format_args!("{text:^width$}"))
    }
}
