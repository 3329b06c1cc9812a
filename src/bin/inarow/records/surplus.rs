//! Signs that rows of numbers hold more than moves.

use inarow::Position;

use super::cells::{Cell, Record};
use super::sheet::Sheet;
use super::syntax::Syntax;

/// A phrase that follows "the rows". `games` is what the lines give if every number is a move.
pub(super) fn sign(table: &Sheet<'_>, games: &[Option<Position>]) -> Option<&'static str> {
    let illegal = games.iter().filter(|game| game.is_none()).count();
    if is_headed(table, illegal == 1 && games[0].is_none()) {
        Some("stand under a header of numbers")
    } else if has_holes(table) {
        Some("go on after empty cells")
    } else {
        in_numbers(table, illegal)
    }
}

/// A first row 0, 1, 2… is pandas' header, unless it and the rest look like games.
fn is_headed(table: &Sheet<'_>, is_alone_illegal: bool) -> bool {
    let (names, last) = (&table.columns.names, table.columns.len() - 1);
    let has_index = names.starts_with(&[String::new(), "0".into()]);
    let is_padded = || table.rows.iter().any(|row| row.text(last).is_empty());
    has_index || (names[last] == last.to_string() && (is_alone_illegal || is_padded()))
}

fn has_holes(table: &Sheet<'_>) -> bool {
    let resumes = |pair: &[Cell<'_>]| pair[0].is_blank() && !pair[1].is_blank();
    let indent = |row: &Record<'_>| row.cells.iter().take_while(|it| it.is_blank()).count();
    let margin = table.rows.iter().map(indent).min().unwrap_or(0);
    let has_hole = |row: &Record<'_>| row.cells[margin..].windows(2).any(resumes);
    // Tabs may only line up what was typed.
    let is_typed = table.chunk.syntax == Syntax::Delimited(b'\t') && !table.is_even();
    !is_typed && table.rows.iter().any(has_hole)
}

/// Games may start or end alike by chance, so a weaker sign needs more illegal games beside it.
fn in_numbers(table: &Sheet<'_>, illegal: usize) -> Option<&'static str> {
    let numbers = |row: &Record<'_>| {
        let filled = (0..row.cells.len()).filter(|&at| !row.cells[at].is_blank());
        filled.map(|at| row.text(at).parse().ok()).collect()
    };
    let rows: Vec<Vec<f64>> = table.rows.iter().filter_map(numbers).collect();
    let all = |test: &dyn Fn(&[f64]) -> bool| rows.iter().all(|row| test(row));
    let counts = |from| (from..).zip(&rows).all(|(n, row)| row[0] == f64::from(n));
    let is_result = |number| (-1.0..=2.0).contains(&number);
    let is_padded = |row: &Vec<f64>| row.ends_with(&[-1.0]) || row.ends_with(&[0.0; 2]);
    Some(match illegal {
        _ if rows.len() < 3.max(table.rows.len() / 2) => return None,
        0 if table.chunk.syntax == Syntax::Spaced => return None,
        _ if counts(0) || counts(1) => "are numbered",
        1.. if all(&|row| row[0] + 1.0 == row.len() as f64) => "start with their length",
        0 | 1 => return None,
        _ if all(&|row| row.iter().all(|it| [0.0, 1.0].contains(it))) => "may be planes",
        _ if all(&|row| row.len() == rows[0].len()) && rows.iter().any(is_padded) => {
            "may be padded"
        }
        _ if all(&|row| is_result(row[row.len() - 1])) => "may end with a result",
        _ if all(&|row| row[0] == rows[0][0]) || all(&|row| row[0] > 0.0) => return None,
        _ if all(&|row| is_result(row[0])) => "may start with a result",
        _ => return None,
    })
}
