//! Finds a board's rows: in one line, in an array or in a drawing.

use super::alphabet::shows_blanks;
use super::cells::{self, Edges, bare, chars, fields, tidied, words};
use super::frame::{self, is_bar};
use super::{CellRows, Grid, margins};
use crate::game::{Game, GameError};
use crate::notation::Parser;
use crate::notation::error::{Fault, Stage};
use crate::notation::moves::Style;
use crate::notation::text::is_blank;
use crate::notation::wrapping::inside_quotes;

/// Enough for the largest board with a rule and two spacers to each row, and wide cells.
const MAX_LINES: usize = 8 * Game::MAX_SIDE;
const MAX_INK: usize = 256 * Game::MAX_CELLS;

/// The ways of laying out `text`, in rounds. A later round takes more of it to be coordinates, and
/// counts only if the earlier ones give no board.
pub(super) fn rounds<'a>(text: &'a str, parser: &Parser) -> Result<Vec<Vec<Grid<'a>>>, Fault> {
    let too_large = || Err(Stage::Unreadable.says(GameError::TooLarge));
    let styled = |style| move |grid| Grid { style, ..grid };
    if text.len() > MAX_INK {
        return too_large();
    } else if let Some(grids) = array(text, parser) {
        return Ok(vec![
            grids.into_iter().map(styled(Some(Style::Pairs))).collect(),
        ]);
    }
    let lines: Vec<_> = text.split('\n').collect();
    let visible: Vec<_> = lines.iter().filter(|line| !is_blank(line)).collect();
    // Empty lines at either end may be rows, but no more of them than a board has.
    let first = lines.iter().position(|line| !line.is_empty());
    let last = lines.iter().rposition(|line| !line.is_empty());
    let end = last.map_or(0, |last| lines.len().min(last + 2 + Game::MAX_SIDE));
    let near = &lines[first.unwrap_or(0).saturating_sub(Game::MAX_SIDE)..end];
    if visible.len() > MAX_LINES || near.len() > 2 * MAX_LINES {
        return too_large();
    } else if let Some(only) = first.filter(|_| first == last) {
        return Ok(vec![one_line(lines[only], parser)]);
    }
    let mut rounds = vec![Vec::new()];
    if let [line] = visible[..] {
        rounds[0] = one_line(line, parser);
    }
    let (rows, open) = frame::rows(near);
    for rows in rows {
        let edges = |labelled| Edges {
            closed: false,
            open,
            labelled,
        };
        let whole = drawn(&rows, edges(false), parser);
        rounds[0].extend(whole.into_iter().map(Grid::of_rows));
        for inner in margins::strip(&rows) {
            let mut tables = drawn(&inner.lines, edges(inner.trimmed), parser);
            let has_row = |table: &CellRows<'_>, cols| table.iter().any(|row| row.len() == cols);
            tables.retain(|table| inner.cols.is_none_or(|cols| has_row(table, cols)));
            let grids = tables.into_iter().map(Grid::of_rows);
            rounds.push(grids.map(styled(inner.style)).collect());
        }
    }
    Ok(rounds)
}

fn of_rows<'a>(rows: &[&'a str], edges: Edges, parser: &Parser) -> Vec<Grid<'a>> {
    let tables = cells::split(rows, edges, parser);
    tables.into_iter().map(Grid::of_rows).collect()
}

fn of_cells<'a>(cells: &[&'a str]) -> Grid<'a> {
    Grid::flat(cells.iter().map(|cell| bare(cell)).collect())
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
    let are_cells = || groups.iter().all(|group| parser.is_one_cell(bare(group)));
    match groups[..] {
        _ if groups.len() > Game::MAX_CELLS => None,
        [flat] if depth == 1 || parser.shape().is_some_and(|shape| shape.0 > 1) => {
            let lines: Vec<_> = flat.trim().lines().take(Game::MAX_SIDE + 1).collect();
            let mut grids = Vec::new();
            if parser.shape().is_none() && (2..=Game::MAX_SIDE).contains(&lines.len()) {
                grids = of_rows(&lines, Edges::default(), parser);
                grids.retain(|grid| grid.cols().is_ok_and(|cols| cols > Some(1)));
            }
            Some(if grids.is_empty() {
                one_line(flat, parser)
            } else {
                grids
            })
        }
        _ if depth == 1 && are_cells() && groups.len() > text.trim().lines().count() => {
            (!text.trim().contains('\n')).then(|| vec![of_cells(&groups)])
        }
        _ => Some(of_rows(&groups, Edges::CLOSED, parser)),
    }
}

/// The rows of a drawing, which may have brackets around each row or around each cell.
fn drawn<'a>(lines: &[&'a str], edges: Edges, parser: &Parser) -> Vec<CellRows<'a>> {
    let visible = lines.iter().filter(|line| !is_blank(line));
    let table: Option<CellRows<'a>> = visible.map(|line| Some(groups(line)?.0)).collect();
    match table.filter(|table| !table.is_empty()) {
        Some(table) if table.iter().any(|row| row.len() > 1) => vec![tidied(table, bare)],
        Some(table) => cells::split(&table.concat(), Edges::CLOSED, parser),
        None => cells::split(lines, edges, parser),
    }
}

/// The strongest separator in a line parts its rows, or else its cells.
fn one_line<'a>(line: &'a str, parser: &Parser) -> Vec<Grid<'a>> {
    let size = parser.shape().map(|(rows, cols)| rows * cols);
    let split = |sign| fields(line, |c| c == sign || (sign == '|' && is_bar(c)));
    let separates = |(sign, pieces): &(char, Vec<&str>)| {
        let is_meant = *sign != '\t' || line.trim().contains('\t') || Some(pieces.len()) == size;
        pieces.len() > 1 && is_meant
    };
    let mut splits = "/;|,\t".chars().map(|sign| (sign, split(sign)));
    let Some((sign, mut pieces)) = splits.find(separates) else {
        return unseparated_line(line, parser);
    };
    let is_cell = |piece: &&str| !is_blank(piece) && is_cell(piece, pieces.len(), parser);
    let are_cells = sign != '/' && pieces.iter().any(is_cell);
    if Some(pieces.len()) != size || !are_cells {
        // A separator may also open and close the line.
        let has_inner_gap = pieces[1..pieces.len() - 1].iter().any(|it| is_blank(it));
        let is_surplus = |count: usize, piece: &str| match size.filter(|_| are_cells) {
            Some(size) => is_blank(piece) && (size + 1..=size + 2).contains(&count),
            None if piece.trim_matches('\n').is_empty() => true,
            None => is_blank(piece) && (piece.contains('\n') || are_cells) && !has_inner_gap,
        };
        let count = pieces.len();
        pieces.pop_if(|last| is_surplus(count, last));
        pieces.drain(..usize::from(is_surplus(pieces.len(), pieces[0])));
    }
    let is_padded_rows = matches!(parser.shape(), Some((rows, 2..)) if rows == pieces.len());
    let are_cells = are_cells || pieces.iter().all(|piece| parser.is_one_cell(bare(piece)));
    let is_uneven = pieces.iter().any(|piece| piece.len() != pieces[0].len());
    if sign != '/' && !is_padded_rows && are_cells {
        return vec![of_cells(&pieces)];
    } else if sign == '/' && line.matches(" / ").count() + 1 == pieces.len() && is_uneven {
        pieces = line.split(" / ").collect();
    }
    of_rows(&pieces, Edges::CLOSED, parser)
}

/// Whether one of a line's `count` pieces is a cell. Too many pieces cannot be rows.
fn is_cell(piece: &str, count: usize, parser: &Parser) -> bool {
    let is_row = inside_quotes(piece.trim()).is_some_and(|row| row.len() > 1 && row.contains(' '));
    count > Game::MAX_SIDE || (!is_row && parser.is_one_cell(bare(piece)))
}

fn unseparated_line<'a>(line: &'a str, parser: &Parser) -> Vec<Grid<'a>> {
    // With a character for each cell, some of them may be spaces.
    let (length, words) = (line.chars().count(), words(line));
    let (rows, cols) = parser.shape().unwrap_or((length.isqrt(), length.isqrt()));
    let fits =
        length == rows * cols && line.contains(' ') && !shows_blanks(line, parser.own_marks());
    let spaced = fits.then(|| of_cells(&chars(line))).into_iter();
    let flat = match words[..] {
        [word] if !parser.is_one_cell(bare(word)) => chars(inside_quotes(word).unwrap_or(word)),
        _ if words.iter().any(|word| is_cell(word, words.len(), parser)) => words,
        _ => {
            return spaced
                .chain(of_rows(&words, Edges::CLOSED, parser))
                .collect();
        }
    };
    [of_cells(&flat)].into_iter().chain(spaced).collect()
}
