//! Finds a board's rows: in one line, in an array or in a drawing.

use super::alphabet::{is_one_cell, shows_blanks};
use super::cells::{self, Edges, bare, chars, fields, words};
use super::frame::{self, is_bar};
use super::{CellRows, Grid, margins};
use crate::game::{Game, GameError};
use crate::notation::error::{Fault, Stage};
use crate::notation::moves::Style;
use crate::notation::parser::Parser;
use crate::notation::text::inside_quotes;

/// Enough for the largest board with a rule and two spacers to each row, and wide cells.
const MAX_LINES: usize = 8 * Game::MAX_SIDE;
const MAX_INK: usize = 256 * Game::MAX_CELLS;

/// The ways of laying out `text`, in rounds. A later round takes more of it to be coordinates, and
/// counts only if the earlier ones give no board.
pub(super) fn rounds<'a>(text: &'a str, parser: &Parser) -> Result<Vec<Vec<Grid<'a>>>, Fault> {
    let too_large = || Fault::new(Stage::Unreadable, GameError::TooLarge);
    if text.len() > MAX_INK {
        return Err(too_large());
    }
    if let Some(grids) = array(text, parser) {
        return Ok(vec![
            grids
                .into_iter()
                .map(|grid| Grid {
                    style: Some(Style::Pairs),
                    ..grid
                })
                .collect(),
        ]);
    }
    let lines: Vec<_> = text.split('\n').collect();
    let visible: Vec<_> = lines
        .iter()
        .filter(|line| !line.trim().is_empty())
        .collect();
    if visible.len() > MAX_LINES {
        return Err(too_large());
    }
    let lines = &lines[lines
        .iter()
        .position(|line| !line.is_empty())
        .unwrap_or(0)
        .saturating_sub(Game::MAX_SIDE)..];
    let lines = &lines[..lines
        .iter()
        .rposition(|line| !line.is_empty())
        .map_or(0, |last| last + 2 + Game::MAX_SIDE)
        .min(lines.len())];
    if lines.len() > 2 * MAX_LINES {
        return Err(too_large());
    }
    let filled: Vec<_> = lines.iter().filter(|line| !line.is_empty()).collect();
    if let [line] = filled[..] {
        return Ok(vec![one_line(line, parser)]);
    }
    let mut rounds = vec![Vec::new()];
    if let [line] = visible[..] {
        rounds[0] = one_line(line, parser);
    }
    for rows in frame::rows(lines) {
        let edges = Edges {
            open: rows.open,
            ..Edges::default()
        };
        rounds[0].extend(
            drawn(&rows.lines, edges, parser)
                .into_iter()
                .map(Grid::of_rows),
        );
        for inner in margins::strip(&rows.lines) {
            let mut tables = drawn(
                &inner.lines,
                Edges {
                    labelled: inner.trimmed,
                    ..edges
                },
                parser,
            );
            tables.retain(|table| {
                inner
                    .cols
                    .is_none_or(|cols| table.iter().any(|row| row.len() == cols))
            });
            rounds.push(
                tables
                    .into_iter()
                    .map(|table| Grid {
                        style: inner.style,
                        ..Grid::of_rows(table)
                    })
                    .collect(),
            );
        }
    }
    Ok(rounds)
}

/// The contents of the innermost brackets and how deep they lie, if only separators are outside.
fn groups(text: &str) -> Option<(Vec<&str>, usize)> {
    let (mut groups, mut open, mut start, mut deepest) = (Vec::new(), Vec::new(), None, 0);
    let mut has_content = false;
    for (at, c) in text.char_indices() {
        if let Some(kind) = "[({".find(c) {
            if has_content {
                return None;
            }
            open.push(kind);
            (start, deepest) = (Some(at + 1), deepest.max(open.len()));
        } else if let Some(kind) = "])}".find(c) {
            open.pop().filter(|&opened| opened == kind)?;
            groups.extend(start.take().map(|start| &text[start..at]));
            has_content = false;
        } else if !c.is_whitespace() && !",;".contains(c) {
            start?;
            has_content = true;
        }
    }
    (open.is_empty() && !groups.is_empty()).then_some((groups, deepest))
}

fn array<'a>(text: &'a str, parser: &Parser) -> Option<Vec<Grid<'a>>> {
    let (groups, depth) = groups(text)?;
    let of_rows = |rows: &[&'a str], edges| {
        cells::split(rows, edges, parser)
            .into_iter()
            .map(Grid::of_rows)
            .collect::<Vec<_>>()
    };
    let are_cells = || {
        groups
            .iter()
            .all(|group| is_one_cell(bare(group), parser.marks.as_ref()))
    };
    match groups[..] {
        _ if groups.len() > Game::MAX_CELLS => None,
        [flat] if depth > 1 && parser.given.shape().is_none_or(|shape| shape.0 == 1) => {
            Some(of_rows(&[flat], Edges::CLOSED))
        }
        [flat] => {
            let lines: Vec<_> = flat.trim().lines().take(Game::MAX_SIDE + 1).collect();
            let mut grids = if (2..=Game::MAX_SIDE).contains(&lines.len()) {
                of_rows(&lines, Edges::default())
            } else {
                Vec::new()
            };
            grids.retain(|grid| {
                grid.cols().is_ok_and(|cols| cols > Some(1)) && parser.given.shape().is_none()
            });
            Some(if grids.is_empty() {
                one_line(flat, parser)
            } else {
                grids
            })
        }
        _ if depth == 1 && are_cells() && groups.len() > text.trim().lines().count() => {
            (!text.trim().contains('\n'))
                .then(|| vec![Grid::flat(groups.iter().map(|group| bare(group)).collect())])
        }
        _ => Some(of_rows(&groups, Edges::CLOSED)),
    }
}

/// The rows of a drawing, which may have brackets around each row or around each cell.
fn drawn<'a>(lines: &[&'a str], edges: Edges, parser: &Parser) -> Vec<CellRows<'a>> {
    let visible = lines.iter().filter(|line| !line.trim().is_empty());
    match visible
        .map(|line| Some(groups(line)?.0))
        .collect::<Option<CellRows<'a>>>()
    {
        Some(table) if table.is_empty() => cells::split(lines, edges, parser),
        Some(table) if table.iter().all(|row| row.len() == 1) => {
            cells::split(&table.concat(), Edges::CLOSED, parser)
        }
        Some(table) => vec![
            table
                .iter()
                .map(|row| row.iter().map(|cell| bare(cell)).collect())
                .collect(),
        ],
        None => cells::split(lines, edges, parser),
    }
}

/// The strongest separator in a line parts its rows, or else its cells.
fn one_line<'a>(line: &'a str, parser: &Parser) -> Vec<Grid<'a>> {
    let (marks, shape) = (parser.marks.as_ref(), parser.given.shape());
    let size = shape.map(|(rows, cols)| rows * cols);
    let of_rows = |rows: &[&'a str]| {
        cells::split(rows, Edges::CLOSED, parser)
            .into_iter()
            .map(Grid::of_rows)
            .collect()
    };
    let separators: [fn(char) -> bool; 5] = [
        |c| c == '/',
        |c| c == ';',
        is_bar,
        |c| c == ',',
        |c| c == '\t',
    ];
    let mut splits = separators
        .into_iter()
        .map(|separator| fields(line, separator))
        .enumerate();
    let Some((strength, mut pieces)) = splits.find(|(strength, pieces)| {
        pieces.len() > 1
            && (*strength < 4 || line.trim().contains('\t') || Some(pieces.len()) == size)
    }) else {
        return unseparated_line(line, parser);
    };
    let is_gap = |piece: &&str| piece.trim().is_empty();
    let are_cells = strength > 0
        && pieces
            .iter()
            .filter(|piece| !is_gap(piece))
            .any(|piece| is_cell(piece, pieces.len(), parser));
    if Some(pieces.len()) != size || !are_cells {
        // A separator may also open and close the line.
        let has_inner_gap = pieces[1..pieces.len() - 1].iter().any(is_gap);
        let is_surplus = |pieces: &[&str], piece: &str| match size.filter(|_| are_cells) {
            Some(size) => piece.trim().is_empty() && (size + 1..=size + 2).contains(&pieces.len()),
            None => {
                piece.trim_matches('\n').is_empty()
                    || (piece.trim().is_empty()
                        && (piece.contains('\n') || are_cells)
                        && !has_inner_gap)
            }
        };
        if is_surplus(&pieces, pieces[pieces.len() - 1]) {
            pieces.pop();
        }
        if is_surplus(&pieces, pieces[0]) {
            pieces.remove(0);
        }
    }
    let is_padded_rows = shape.is_some_and(|(rows, cols)| cols > 1 && rows == pieces.len());
    if strength > 0
        && !is_padded_rows
        && (are_cells || pieces.iter().all(|piece| is_one_cell(bare(piece), marks)))
    {
        vec![Grid::flat(pieces.into_iter().map(bare).collect())]
    } else if strength == 0
        && line.matches(" / ").count() + 1 == pieces.len()
        && pieces.iter().any(|piece| piece.len() != pieces[0].len())
    {
        of_rows(&line.split(" / ").collect::<Vec<_>>())
    } else {
        of_rows(&pieces)
    }
}

/// Whether one of a line's `count` pieces is a cell. Too many pieces cannot be rows.
fn is_cell(piece: &str, count: usize, parser: &Parser) -> bool {
    let is_row = inside_quotes(piece.trim()).is_some_and(|row| row.len() > 1 && row.contains(' '));
    count > Game::MAX_SIDE || (!is_row && is_one_cell(bare(piece), parser.marks.as_ref()))
}

fn unseparated_line<'a>(line: &'a str, parser: &Parser) -> Vec<Grid<'a>> {
    let marks = parser.marks.as_ref();
    let words = words(line);
    let mut grids = vec![match words[..] {
        [word] if !is_one_cell(bare(word), marks) => Grid::flat(
            chars(inside_quotes(word).unwrap_or(word))
                .into_iter()
                .map(str::trim)
                .collect(),
        ),
        _ if words.iter().any(|word| is_cell(word, words.len(), parser)) => {
            Grid::flat(words.iter().map(|word| bare(word)).collect())
        }
        _ => {
            return spaced_line(line, parser)
                .into_iter()
                .chain(
                    cells::split(&words, Edges::CLOSED, parser)
                        .into_iter()
                        .map(Grid::of_rows),
                )
                .collect();
        }
    }];
    grids.extend(spaced_line(line, parser));
    grids
}

/// A line with a character for each cell, some of them spaces.
fn spaced_line<'a>(line: &'a str, parser: &Parser) -> Option<Grid<'a>> {
    let cells: Vec<_> = chars(line).into_iter().map(str::trim).collect();
    let side = cells.len().isqrt();
    let (rows, cols) = parser.given.shape().unwrap_or((side, side));
    let fits = cells.len() == rows * cols
        && line.contains(' ')
        && !shows_blanks(line, parser.marks.as_ref());
    fits.then(|| Grid::flat(cells))
}
