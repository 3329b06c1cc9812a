//! Splits the text of each row into cells.

use super::alphabet::shows_blanks;
use super::frame::is_bar;
use super::{CellRows, spaces};
use crate::notation::Parser;
use crate::notation::text::is_blank;
use crate::notation::wrapping::inside_quotes;

/// What the drawing around the rows says about them.
#[derive(Clone, Copy, Default)]
pub(super) struct Edges {
    /// Something marks where each row ends, so no space can have been trimmed from it.
    pub(super) closed: bool,
    /// Whether rules reach past the first bar, so that it is no border. Unknown without rules.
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
    text.matches(|_| true).collect()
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
    inside_quotes(field.trim()).unwrap_or(field).trim()
}

/// A field between bars, which may also be padded with underscores or set in bold.
fn unadorned(field: &str) -> &str {
    let field = bare(field).trim_matches(['_', ' ']);
    let bold = field
        .strip_prefix("**")
        .and_then(|it| it.strip_suffix("**"));
    bold.unwrap_or(field)
}

/// `table` with each field made a cell by `tidy`.
pub(super) fn tidied<'a>(mut table: CellRows<'a>, tidy: fn(&str) -> &str) -> CellRows<'a> {
    table.iter_mut().flatten().for_each(|it| *it = tidy(it));
    table
}

/// Each way of splitting `rows` into cells.
pub(super) fn split<'a>(rows: &[&'a str], edges: Edges, parser: &Parser) -> Vec<CellRows<'a>> {
    let visible = || rows.iter().copied().filter(|row| !is_blank(row));
    let unquoted = visible().map(|row| inside_quotes(row.trim().trim_end_matches(',')));
    let has = |wanted: char| rows.iter().any(|row| row.contains(wanted));
    let is_tabbed = || {
        visible().any(|row| row.trim_start().contains('\t'))
            || visible().all(|row| parser.is_one_cell(row.trim()))
    };
    if let Some(rows @ [_, ..]) = unquoted.collect::<Option<Vec<_>>>().as_deref() {
        split(rows, Edges::CLOSED, parser)
    } else if rows.iter().any(|row| row.contains(is_bar)) {
        let table = visible().map(|row| fields(row, is_bar)).collect();
        between_bars(undoubled(table), edges, parser)
    } else if let Some(separator) = [',', ';'].into_iter().find(|&c| has(c)) {
        let ends_code = |c| separator == ',' && c == ';';
        let rows = visible().map(|row| row.trim_end().trim_end_matches(ends_code));
        let table = rows.map(|row| fields(row, |c| c == separator)).collect();
        vec![separated(table, parser)]
    } else if has('\t') && is_tabbed() {
        let rows = rows.iter().filter(|row| !row.is_empty());
        let mut table: CellRows<'a> = rows.map(|row| row.split('\t').collect()).collect();
        // Editors trim the tabs of empty cells from the end of a line.
        let width = table.iter().map(Vec::len).max().unwrap_or(0);
        table.iter_mut().for_each(|row| row.resize(width, ""));
        vec![separated(table, parser)]
    } else {
        unseparated(rows, edges, parser)
    }
}

/// Where each cell has a bar of its own on either side, as in `| X || O |`, the bars touch.
fn undoubled(mut table: CellRows<'_>) -> CellRows<'_> {
    let is_doubled = |row: &Vec<&str>| {
        let alternates = (1..row.len() - 1).all(|at| row[at].is_empty() == (at % 2 == 0));
        row.len() >= 5 && row.len() % 2 == 1 && alternates && row[1].len() > 1
    };
    if table.iter().all(is_doubled) {
        for row in &mut table {
            let is_kept = |&at: &usize| at == 0 || at % 2 == 1 || at == row.len() - 1;
            *row = (0..row.len()).filter(is_kept).map(|at| row[at]).collect();
        }
    }
    table
}

/// Drops the separator that ends a row of code, and tabs that only indent.
fn separated<'a>(mut table: CellRows<'a>, parser: &Parser) -> CellRows<'a> {
    let has_inner_gap = |row: &Vec<&str>| row[..row.len() - 1].iter().any(|it| is_blank(it));
    let is_literal = |it: &str| it.contains(['"', '\'']) || shows_blanks(it, &[]) || it == "0";
    let is_code = !table.iter().any(has_inner_gap)
        && table.iter().flatten().any(|field| is_literal(field.trim()));
    let shortest = table.iter().map(Vec::len).min().unwrap_or(0);
    let given = parser.shape().map(|shape| shape.1);
    let cols = given.unwrap_or(shortest - usize::from(is_code));
    for row in &mut table {
        let is_surplus = (cols.max(1) + 1..=cols + 1 + usize::from(is_code)).contains(&row.len());
        row.pop_if(|last| is_surplus && is_blank(last));
    }
    let is_indented = |row: &Vec<&str>| row.len() > cols && row[0].is_empty();
    while given.is_some() && table.iter().all(is_indented) && table[0].len() <= cols + 8 {
        table.iter_mut().for_each(|row| _ = row.remove(0));
    }
    tidied(table, bare)
}

/// The outermost bars are a border or have cells beyond them, which may all be blank.
fn between_bars<'a>(mut table: CellRows<'a>, edges: Edges, parser: &Parser) -> Vec<CellRows<'a>> {
    let outer = |pick: fn(&[&'a str]) -> &'a str| {
        let is_blank = table.iter().all(|row| row.len() > 1 && is_blank(pick(row)));
        (is_blank, table.iter().all(|row| pick(row).is_empty()))
    };
    let (left_blank, left_bare) = outer(|row| row[0]);
    let (right_blank, right_bare) = outer(|row| row[row.len() - 1]);
    let (width, open) = (table[0].len(), edges.open.filter(|_| !edges.labelled));
    let borders: &[(usize, usize)] = match (left_blank, right_blank, open) {
        (_, _, Some(true)) => &[(0, 0)],
        (true, true, _) if edges.labelled => &[(1, 1), (1, 0), (0, 0)],
        (true, true, Some(false)) => &[(1, 1)],
        (true, true, None) if left_bare || right_bare => &[(1, 1), (0, 0)],
        (true, true, None) => &[(0, 0), (1, 1)],
        (true, false, _) if left_bare || edges.labelled => &[(1, 0), (0, 0)],
        (false, true, _) if right_bare => &[(0, 0), (0, 1)],
        _ => &[(0, 0)],
    };
    let is_row = |field: &&str| !parser.is_one_cell(unadorned(field)) || field.len() > 5;
    let holds_rows = width <= 3 && left_bare && table.iter().flatten().any(is_row);
    let fits = |&&(left, right): &&(usize, usize)| match parser.shape() {
        Some((_, cols)) => width == cols + left + right,
        None => width == 3 && left + right == 0,
    };
    let fitting = borders.iter().find(fits).filter(|_| !holds_rows);
    let &(left, right) = fitting.unwrap_or(&borders[0]);
    for row in &mut table {
        row.truncate(row.len() - right);
        row.drain(..left.min(row.len()));
    }
    if table.iter().all(|row| row.len() == 1) {
        let closed = right == 1;
        return unseparated(&table.concat(), Edges { closed, ..edges }, parser);
    }
    vec![tidied(table, unadorned)]
}

/// Rows whose cells are spaced or run together. Spaces may themselves be empty cells.
fn unseparated<'a>(rows: &[&'a str], edges: Edges, parser: &Parser) -> Vec<CellRows<'a>> {
    let mut table: CellRows<'a> = rows.iter().map(|row| words(row)).collect();
    table.retain(|row| edges.closed || !row.is_empty());
    let is_cell = |word: &&str| parser.is_one_cell(bare(word));
    if table.iter().all(|row| row.len() <= 1) && !table.iter().flatten().all(is_cell) {
        table
            .iter_mut()
            .for_each(|row| *row = chars(row.first().unwrap_or(&"")));
    }
    let mut tables = match rows.iter().any(|row| shows_blanks(row, parser.own_marks())) {
        true => Vec::new(),
        false => spaces::tables(rows, edges.closed, parser.shape()),
    };
    let is_even = |row: &Vec<&str>| row.len() > 1 && row.len() == table[0].len();
    if tables.is_empty() || table.iter().all(is_even) {
        tables.insert(0, tidied(table, bare));
    }
    tables
}
