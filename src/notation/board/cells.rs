//! Splits the text of each row into cells.

use super::alphabet::{is_one_cell, shows_blanks};
use super::frame::is_bar;
use super::{CellRows, spaces};
use crate::notation::parser::Parser;
use crate::notation::text::inside_quotes;

/// What the drawing around the rows says about them.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    /// Something marks where each row ends, so no space can have been trimmed from it.
    pub(super) closed: bool,
    /// See [`Rows::open`](super::frame::Rows::open).
    pub(super) open: Option<bool>,
    /// Labels stood on the left.
    pub(super) labelled: bool,
}

impl Edges {
    pub(super) const CLOSED: Self = Self {
        closed: true,
        open: None,
        labelled: false,
    };
}

pub(super) fn chars(text: &str) -> Vec<&str> {
    text.char_indices()
        .map(|(at, c)| &text[at..at + c.len_utf8()])
        .collect()
}

/// Splits at separators that are not in quotes.
pub(super) fn fields(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut quote = None;
    let splits = |c: char| {
        match quote {
            None if matches!(c, '"' | '\'') => quote = Some(c),
            Some(open) if open == c => quote = None,
            _ => {}
        }
        quote.is_none() && is_separator(c)
    };
    text.split(splits).collect()
}

pub(super) fn words(text: &str) -> Vec<&str> {
    let mut words = fields(text, char::is_whitespace);
    words.retain(|word| !word.is_empty());
    words
}

/// A field without its padding or quotes.
pub(in crate::notation) fn bare(field: &str) -> &str {
    let field = field.trim();
    if field.len() <= 1 {
        return field;
    }
    inside_quotes(field).unwrap_or(field).trim()
}

/// A field between bars, which may also be padded with underscores or set in bold.
fn unadorned(field: &str) -> &str {
    let field = bare(field).trim_matches(['_', ' ']);
    field
        .strip_prefix("**")
        .and_then(|bold| bold.strip_suffix("**"))
        .unwrap_or(field)
}

/// Each way of splitting `rows` into cells.
pub(super) fn split<'a>(rows: &[&'a str], edges: Edges, parser: &Parser) -> Vec<CellRows<'a>> {
    let visible = || rows.iter().copied().filter(|row| !row.trim().is_empty());
    let unquoted = visible().map(|row| inside_quotes(row.trim().trim_end_matches(',')));
    if let Some(rows) = unquoted
        .collect::<Option<Vec<_>>>()
        .filter(|rows| !rows.is_empty())
    {
        return split(&rows, Edges::CLOSED, parser);
    }
    let has = |wanted: fn(char) -> bool| rows.iter().any(|row| row.contains(wanted));
    let is_tabbed = || {
        let is_cell = |row: &str| is_one_cell(row.trim(), parser.marks.as_ref());
        has(|c| c == '\t')
            && (visible().any(|row| row.trim_start().contains('\t')) || visible().all(is_cell))
    };
    if has(is_bar) {
        let mut table: CellRows<'a> = visible().map(|row| fields(row, is_bar)).collect();
        // Where each cell has a bar of its own on either side, as in `| X || O |`, the bars touch.
        let is_doubled = |row: &Vec<&str>| {
            row.len() >= 5
                && row.len() % 2 == 1
                && (1..row.len() - 1).all(|at| row[at].is_empty() == (at % 2 == 0))
                && row[1].len() > 1
        };
        if table.iter().all(is_doubled) {
            for row in &mut table {
                *row = (0..row.len())
                    .filter(|&at| at == 0 || at % 2 == 1 || at == row.len() - 1)
                    .map(|at| row[at])
                    .collect();
            }
        }
        between_bars(table, edges, parser)
    } else if let Some(separator) = [',', ';']
        .into_iter()
        .find(|&c| rows.iter().any(|row| row.contains(c)))
    {
        let rows = visible().map(|row| {
            row.trim_end()
                .trim_end_matches(|c| separator == ',' && c == ';')
        });
        vec![separated(
            rows.map(|row| fields(row, |c| c == separator)).collect(),
            parser,
        )]
    } else if is_tabbed() {
        let mut table: CellRows<'a> = rows
            .iter()
            .filter(|row| !row.is_empty())
            .map(|row| row.split('\t').collect())
            .collect();
        // Editors trim the tabs of empty cells from the end of a line.
        let width = table.iter().map(Vec::len).max().unwrap_or(0);
        table.iter_mut().for_each(|row| row.resize(width, ""));
        vec![separated(table, parser)]
    } else {
        unseparated(rows, edges, parser)
    }
}

fn all_bare(mut table: CellRows<'_>) -> CellRows<'_> {
    table
        .iter_mut()
        .flatten()
        .for_each(|field| *field = bare(field));
    table
}

/// Drops the separator that ends a row of code, and tabs that only indent.
fn separated<'a>(mut table: CellRows<'a>, parser: &Parser) -> CellRows<'a> {
    let is_gap = |field: &&str| field.trim().is_empty();
    let has_inner_gap = table
        .iter()
        .any(|row| row[..row.len() - 1].iter().any(is_gap));
    let shortest = table.iter().map(Vec::len).min().unwrap_or(0);
    let is_code = !has_inner_gap
        && table.iter().flatten().any(|field| {
            field.contains(['"', '\'']) || shows_blanks(field.trim(), None) || field.trim() == "0"
        });
    let cols = parser
        .given
        .shape()
        .map_or(shortest - usize::from(is_code), |shape| shape.1);
    for row in &mut table {
        if row.len() > cols.max(1)
            && row.last().is_some_and(is_gap)
            && row.len() <= cols + 2
            && (is_code || row.len() == cols + 1)
        {
            row.pop();
        }
    }
    while parser.given.shape().is_some()
        && table
            .iter()
            .all(|row| row.len() > cols && row[0].is_empty())
        && table[0].len() <= cols + 8
    {
        table.iter_mut().for_each(|row| _ = row.remove(0));
    }
    all_bare(table)
}

/// The outermost bars are a border or have cells beyond them, which may all be blank.
fn between_bars<'a>(table: CellRows<'a>, edges: Edges, parser: &Parser) -> Vec<CellRows<'a>> {
    let outer = |pick: fn(&[&'a str]) -> &'a str| {
        (
            table
                .iter()
                .all(|row| row.len() > 1 && pick(row).trim().is_empty()),
            table.iter().all(|row| pick(row).is_empty()),
        )
    };
    let (left_blank, left_bare) = outer(|row| row[0]);
    let (right_blank, right_bare) = outer(|row| row[row.len() - 1]);
    let width = table[0].len();
    let borders: &[(usize, usize)] = match (
        left_blank,
        right_blank,
        edges.open.filter(|_| !edges.labelled),
    ) {
        (_, _, Some(true)) => &[(0, 0)],
        (true, true, _) if edges.labelled => &[(1, 1), (1, 0), (0, 0)],
        (true, true, Some(false)) => &[(1, 1)],
        (true, true, None) if left_bare || right_bare => &[(1, 1), (0, 0)],
        (true, true, None) => &[(0, 0), (1, 1)],
        (true, false, _) if left_bare || edges.labelled => &[(1, 0), (0, 0)],
        (false, true, _) if right_bare => &[(0, 0), (0, 1)],
        _ => &[(0, 0)],
    };
    let holds_rows = table
        .iter()
        .flatten()
        .any(|field| !is_one_cell(unadorned(field), parser.marks.as_ref()) || field.len() > 5);
    let cols = parser.given.shape().map_or(3, |shape| shape.1);
    let fits = |&&(left, right): &&(usize, usize)| {
        width == cols + left + right && (parser.given.shape().is_some() || width == 3)
    };
    let (left, right) = match borders.iter().find(fits) {
        Some(&fitting) if !(holds_rows && width <= 3 && left_bare) => fitting,
        _ => borders[0],
    };
    let inner: CellRows<'a> = table
        .iter()
        .map(|row| {
            row.get(left..row.len() - right)
                .unwrap_or_default()
                .to_vec()
        })
        .collect();
    if inner.iter().all(|row| row.len() == 1) {
        return unseparated(
            &inner.concat(),
            Edges {
                closed: right == 1,
                ..edges
            },
            parser,
        );
    }
    vec![
        inner
            .iter()
            .map(|row| row.iter().map(|field| unadorned(field)).collect())
            .collect(),
    ]
}

/// Rows whose cells are spaced or run together. Spaces may themselves be empty cells.
fn unseparated<'a>(rows: &[&'a str], edges: Edges, parser: &Parser) -> Vec<CellRows<'a>> {
    let marks = parser.marks.as_ref();
    let mut table: CellRows<'a> = rows.iter().map(|row| words(row)).collect();
    table.retain(|row| edges.closed || !row.is_empty());
    let is_cell = |row: &Vec<&str>| row.iter().all(|word| is_one_cell(bare(word), marks));
    if table.iter().all(|row| row.len() <= 1) && !table.iter().all(is_cell) {
        table = table
            .iter()
            .map(|row| row.iter().flat_map(|word| chars(word)).collect())
            .collect();
    }
    let mut tables = vec![all_bare(table)];
    if !rows.iter().any(|row| shows_blanks(row, marks)) {
        let spaced = spaces::tables(rows, edges.closed, parser.given.shape());
        let is_rectangle = tables[0]
            .iter()
            .all(|row| row.len() > 1 && row.len() == tables[0][0].len());
        if !spaced.is_empty() && !is_rectangle {
            tables.clear();
        }
        tables.extend(spaced);
    }
    tables
}
