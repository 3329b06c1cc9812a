//! Which columns hold the position, and what a header says about that.

use std::borrow::Cow;

use inarow::{Game, Written};

use super::cells::Cell;
use super::source::text;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    Column(usize),
    /// A column for each cell, row by row from the top left, and the length of a row if known.
    Cells(Vec<usize>, Option<usize>),
}

/// How much a column's name suggests that it holds the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hint {
    None,
    /// Such as `final_board` or `state`.
    Some,
    Moves,
    Board,
}

impl Hint {
    pub(super) fn of(name: &str) -> Self {
        const WORDS: [&str; 9] = [
            "board", "position", "moves", "state", "grid", "sequence", "history", "fen", "sgf",
        ];
        match name.trim().trim_matches('"').to_lowercase().as_str() {
            "board" | "boards" | "position" | "positions" => Self::Board,
            "moves" => Self::Moves,
            "game" | "games" | "pos" | "input" | "cells" => Self::Some,
            name if !name.contains([',', ';', '\t', '|'])
                && WORDS.iter().any(|word| name.contains(word)) =>
            {
                Self::Some
            }
            _ => Self::None,
        }
    }
}

impl Place {
    pub(super) fn columns(&self) -> &[usize] {
        match self {
            Self::Column(column) => std::slice::from_ref(column),
            Self::Cells(columns, _) => columns,
        }
    }

    /// Whether a record with this many cells has all of the position.
    pub(super) fn is_within(&self, cells: usize) -> bool {
        self.columns().iter().all(|&column| column < cells)
    }

    /// The position in a record that has all of it.
    pub(super) fn written<'a>(&self, cells: &'a [Cell<'_>]) -> Written<'a> {
        let cell = |&column: &usize| text(unguarded(&cells[column].text));
        match self {
            Self::Column(column) => Written::Text(cell(column)),
            Self::Cells(columns, cols) => Written::Cells(columns.iter().map(cell).collect(), *cols),
        }
    }

    /// The place that `--column` gives: names or numbers from 1, between commas, and ranges of them.
    pub(super) fn chosen(
        choice: &str,
        names: &[Cow<'_, str>],
        rules: inarow::Game,
    ) -> Option<Self> {
        let one = |wanted: &str| {
            let wanted = wanted.trim();
            let exact = names.iter().position(|name| name == wanted);
            exact
                .or_else(|| {
                    names
                        .iter()
                        .position(|name| name.eq_ignore_ascii_case(wanted))
                })
                .or_else(|| wanted.parse::<usize>().ok()?.checked_sub(1))
                .filter(|&column| column < names.len())
        };
        let range = |item: &str| {
            let ends = |(first, last)| Some(one(first)?..=one(last)?);
            (one(item).map(|column| column..=column))
                .or_else(|| {
                    ["..", ":", "-"]
                        .iter()
                        .find_map(|to| ends(item.split_once(to)?))
                })
                .filter(|range| !range.is_empty())
        };
        let columns: Vec<_> = match one(choice) {
            Some(column) => vec![column],
            None => {
                let ranges: Option<Vec<_>> = choice.split(',').map(range).collect();
                ranges?.into_iter().flatten().collect()
            }
        };
        let chosen = columns.iter().map(|&column| (column, &*names[column]));
        Some(match (&columns[..], Self::of_named_cells(chosen, rules)) {
            ([column], _) => Self::Column(*column),
            (_, Some(named)) if named.columns().len() == columns.len() => named,
            _ => Self::Cells(columns, None),
        })
    }

    /// The board whose cells some of these columns name, each exactly once.
    pub(super) fn of_named_cells<'a>(
        names: impl Iterator<Item = (usize, &'a str)> + Clone,
        rules: inarow::Game,
    ) -> Option<Self> {
        [cell_name, row_and_column, compass_name]
            .into_iter()
            .find_map(|read| {
                let read =
                    |(column, name): (usize, &str)| Some((read(&name.to_lowercase())?, column));
                let mut cells: Vec<([i32; 2], usize)> = names.clone().filter_map(read).collect();
                cells.sort_unstable();
                let ([top, left], _) = *cells.first()?;
                let cols = cells.iter().take_while(|cell| cell.0[0] == top).count();
                let in_order = |(at, cell): (usize, &([i32; 2], usize))| {
                    cell.0 == [top + (at / cols) as i32, left + (at % cols) as i32]
                };
                let shape = (cells.len() / cols, cols);
                // `x1`…`x9` only number the columns.
                let is_board = shape == (rules.rows(), rules.cols())
                    || (shape.0 > 2 && shape.1 > 2 && cells.len() <= Game::MAX_CELLS);
                (is_board
                    && cells.len().is_multiple_of(cols)
                    && cells.iter().enumerate().all(in_order))
                .then(|| Self::Cells(cells.iter().map(|cell| cell.1).collect(), Some(cols)))
            })
    }

    /// The place in words, with `name` for each column.
    pub(super) fn describe(&self, name: impl Fn(usize) -> String) -> String {
        let columns = self.columns().iter().copied();
        match (columns.clone().min(), columns.max()) {
            (Some(first), Some(last)) if first < last => format!("{}..{}", name(first), name(last)),
            (first, _) => name(first.unwrap_or(0)),
        }
    }
}

/// Takes off the apostrophe that keeps a spreadsheet from reading a cell as a formula.
pub(super) fn unguarded(cell: &[u8]) -> &[u8] {
    match cell {
        [b'\'', rest @ ..] if super::output::starts_formula(rest) && !rest.contains(&b'\'') => rest,
        _ => cell,
    }
}

// Each of these reads a name in lower case as a row, growing downwards, and a column.

/// `a1` is the bottom left, also in `cell_a1`.
fn cell_name(name: &str) -> Option<[i32; 2]> {
    let name = name.rsplit(['_', ' ', '.']).next()?;
    let letter = name.bytes().next().filter(u8::is_ascii_lowercase)?;
    let rank: u8 = name[1..].parse().ok()?;
    Some([-i32::from(rank), letter.into()])
}

/// `r0c2`, `cell_1_3` or `board[0][2]`; `col2_row0` where the words say so.
fn row_and_column(name: &str) -> Option<[i32; 2]> {
    let numbers = name
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty());
    let numbers: Option<Vec<u8>> = numbers.map(|number| number.parse().ok()).collect();
    let [first, second] = numbers?[..] else {
        return None;
    };
    let words: Vec<_> = name
        .split(|c: char| !c.is_alphabetic())
        .filter(|w| !w.is_empty())
        .collect();
    let is_column_first = matches!(
        words[..],
        [.., "c" | "col" | "column", "r" | "row"] | [.., "x", "y"]
    );
    Some(
        if is_column_first {
            [second, first]
        } else {
            [first, second]
        }
        .map(i32::from),
    )
}

/// `TL`, `TopLeft` or `top-left-square`.
fn compass_name(name: &str) -> Option<[i32; 2]> {
    const ROWS: [&[&str]; 3] = [&["top", "t"], &["middle", "mid", "m"], &["bottom", "b"]];
    const COLS: [&[&str]; 3] = [
        &["left", "l"],
        &["middle", "mid", "centre", "center", "m", "c"],
        &["right", "r"],
    ];
    let letters = name.replace(['-', '_', ' ', '.'], "");
    let letters = letters.strip_suffix("square").unwrap_or(&letters);
    (0..3).find_map(|row| {
        let rest = ROWS[row]
            .iter()
            .find_map(|word| letters.strip_prefix(word))?;
        let col = COLS.iter().position(|words| words.contains(&rest))?;
        Some([row as i32, col as i32])
    })
}
