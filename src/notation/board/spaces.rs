//! Boards whose empty cells are spaces, so that only its place tells which cell a mark is in.

use super::CellRows;
use super::cells::chars;

/// The most characters from one cell to the next.
const MAX_PITCH: usize = 4;

/// Each way of laying cells over `lines` that puts every mark in one. A board that is free to
/// give its shape is square, or else as wide as its lines.
pub(super) fn tables<'a>(
    lines: &[&'a str],
    closed: bool,
    shape: Option<(usize, usize)>,
) -> Vec<CellRows<'a>> {
    let lines = if closed {
        lines
    } else {
        rows(lines, shape.map(|shape| shape.0))
    };
    let lines: CellRows<'a> = lines.iter().map(|line| chars(line)).collect();
    let widest = lines.iter().map(Vec::len).max().unwrap_or(0);
    let width = lines
        .iter()
        .all(|line| line.len() == widest)
        .then_some(widest);
    if closed && width.is_none() {
        return Vec::new();
    }
    let cols = shape.map_or(lines.len(), |shape| shape.1).max(1);
    let indent = lines
        .iter()
        .filter_map(|line| line.iter().position(|&c| c != " "))
        .min()
        .unwrap_or(0);
    let mut layouts = Vec::new();
    for pitch in 1..=MAX_PITCH {
        let span = (cols - 1) * pitch + 1;
        for offset in (indent + 1).saturating_sub(span)..=indent {
            // The best layouts fill their lines; the next best are centred, or end where they do.
            let rank = match width.and_then(|width| width.checked_sub(offset + span)) {
                Some(0) if offset == 0 => 0,
                Some(after) if after == offset && offset <= pitch => 1,
                _ if closed => continue,
                Some(0) => 2,
                _ => 3 + usize::from(pitch > 2),
            };
            layouts.extend(lay(&lines, offset, pitch, cols).map(|table| (rank, table)));
        }
    }
    let best = layouts.iter().map(|layout| layout.0).min();
    layouts.retain(|layout| Some(layout.0) == best);
    match width.filter(|_| shape.is_none() && best.is_none_or(|rank| rank > 2)) {
        Some(width)
            if lines
                .iter()
                .any(|line| line.windows(2).any(|pair| pair == [" "; 2]))
                || layouts.is_empty() =>
        {
            (1..=2)
                .filter_map(|pitch| lay(&lines, 0, pitch, width.div_ceil(pitch)))
                .skip_while(is_only_spacing)
                .collect()
        }
        _ if shape.is_none() && best > Some(2) && is_full_rectangle(&lines) => Vec::new(),
        _ => layouts.into_iter().map(|layout| layout.1).collect(),
    }
}

/// Whether every other column is blank and the rest are full.
fn is_only_spacing(table: &CellRows<'_>) -> bool {
    table.iter().all(|row| {
        row.len() > 1
            && row
                .iter()
                .enumerate()
                .all(|(col, cell)| cell.is_empty() == (col % 2 == 1))
    })
}

fn is_full_rectangle(lines: &CellRows<'_>) -> bool {
    let marks = |line: &Vec<&str>| line.iter().filter(|&&c| c != " ").count();
    lines.iter().all(|line| marks(line) == marks(&lines[0]))
}

/// The lines that are rows: blank ones at either end may be, or may be only white space.
fn rows<'a, 'b>(lines: &'b [&'a str], count: Option<usize>) -> &'b [&'a str] {
    let trimmed = |is_padding: fn(&str) -> bool| {
        let start = lines.iter().position(|line| !is_padding(line)).unwrap_or(0);
        let end = lines
            .iter()
            .rposition(|line| !is_padding(line))
            .map_or(0, |last| last + 1);
        &lines[start..end]
    };
    let choices = [
        trimmed(str::is_empty),
        lines.strip_suffix(&[""]).unwrap_or(lines),
        trimmed(|line| line.trim().is_empty()),
    ];
    choices
        .into_iter()
        .find(|rows| Some(rows.len()) == count)
        .unwrap_or(choices[0])
}

fn lay<'a>(lines: &CellRows<'a>, offset: usize, pitch: usize, cols: usize) -> Option<CellRows<'a>> {
    let is_cell = |at: usize| {
        at.checked_sub(offset)
            .is_some_and(|at| at.is_multiple_of(pitch) && at / pitch < cols)
    };
    let row = |line: &Vec<&'a str>| {
        let fits = line
            .iter()
            .enumerate()
            .all(|(at, &c)| c == " " || is_cell(at));
        fits.then(|| {
            (0..cols)
                .map(|col| line.get(offset + col * pitch).map_or("", |c| c.trim()))
                .collect()
        })
    };
    lines.iter().map(row).collect()
}
