//! Tells the header, and the titles above it, from the first records.

use std::cmp::Reverse;

use inarow::Parser;

use super::TOP_ROWS;
use super::cells::{Record, is_name};
use super::columns::Columns;
use super::names::{self, Hint, Named};
use super::place::Place;
use super::sheet::{survey, usual};

enum Row {
    Record,
    /// With this many names, and the best hint among them.
    Header(usize, Hint),
    /// A title, or a bad record.
    Other,
}

/// How many of `rows` are above the records, and the columns if one of them is a header. Of two
/// that are as like a header it is the upper, so that a bad record is not dropped as a title.
pub(super) fn find(rows: &[Record], is_csv: bool, parser: &Parser) -> (usize, Option<Columns>) {
    let last_filled = |row: &Record| row.cells.iter().rposition(|cell| !cell.text.is_empty());
    let used = usual(rows, |row| last_filled(row).map_or(0, |last| last + 1));
    let (width, mut best) = (usual(rows, |row| row.cells.len()), None);
    for (at, row) in rows.iter().take(TOP_ROWS).enumerate() {
        let is_split = row.cells.len() > 1 || width == 1 || row.cells[0].is_quoted;
        let is_wide = is_split && row.flaw.is_none() && row.cells.len() + 1 >= used;
        let kind = match width {
            1 if is_position(&rows[at..], 0, parser) => Row::Record,
            1 => of_one_column(row, is_csv, at == 0),
            _ => of_table(&rows[at..], parser),
        };
        match kind {
            Row::Record => break,
            Row::Header(names, hint) if is_wide => {
                best = best.max(Some((names.min(width), hint, Reverse(at))));
            }
            _ => {}
        }
    }
    let Some((.., Reverse(at))) = best else {
        // Such as `# made by …`, or Excel's `sep=;`.
        let is_remark = |start: &str| {
            start.starts_with("sep=") || start.strip_prefix(['#', '%']).is_some_and(is_name)
        };
        let remarks = rows.iter().take_while(|row| is_remark(&row.text(0)));
        return (remarks.take(TOP_ROWS).count(), None);
    };
    let (header, mut columns) = (&rows[at], Columns::default());
    let is_in_line = |column| {
        Hint::of(&header.text(column)) > Hint::None && is_position(&rows[at + 1..], column, parser)
    };
    // R gives the column of row names no name.
    if header.cells.len() + 1 == used && !(0..header.cells.len()).any(is_in_line) {
        columns.push(b"", header.charset, false);
    }
    for name in &header.cells {
        columns.push(&name.text, header.charset, false);
    }
    (at + 1, Some(columns))
}

fn of_one_column(row: &Record<'_>, is_csv: bool, is_top: bool) -> Row {
    let (name, hint) = (row.text(0), Hint::of(&row.text(0)));
    match &*name {
        _ if row.cells.len() > 1 => Row::Other,
        _ if hint > Hint::None && !name.contains(' ') => Row::Header(1, hint),
        // pandas numbers a column that has no name.
        _ if is_csv && (is_name(&name) || (is_top && name == "0")) => Row::Header(0, hint),
        _ => Row::Other,
    }
}

/// What the first of `rows` is.
fn of_table(rows: &[Record<'_>], parser: &Parser) -> Row {
    let cells: Vec<_> = (0..rows[0].cells.len())
        .map(|at| rows[0].text(at))
        .collect();
    let mut named: Vec<_> = cells.iter().map(|cell| &**cell).enumerate().collect();
    named.retain(|cell| !cell.1.is_empty());
    let (filled, count) = (|| named.iter().map(|cell| cell.1), named.len());
    let hint = filled().map(Hint::of).max().unwrap_or(Hint::None);
    let is_value = |cell: &&str| is_number(cell) || ["x", "o", "X", "O", "."].contains(cell);
    let values = filled().filter(is_value).count();
    // Blank cells may be a board's, unless they only pad a title.
    let may_be_board = cells.len() - count + values >= parser.game().cells().max(9)
        && (values > 0 || cells[0].is_empty());
    let places = names::places(&named, parser);
    let names_cells = places
        .iter()
        .any(|it| !is_game(&named, it, rows.get(1), parser));
    let holds_position = |cell: &Named<'_>| is_position(rows, cell.0, parser);
    if hint >= Hint::Moves || is_numbering(&named, rows) || names_cells {
        Row::Header(count, hint.max(Hint::Some))
    } else if values >= count.min(3) || named.iter().take(TOP_ROWS).any(holds_position) {
        Row::Record
    } else if filled().any(is_name) && !filled().any(is_number) && !may_be_board {
        Row::Header(count, hint)
    } else {
        Row::Other
    }
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Whether the first row's `filled` cells are pandas' header. A game may go 0, 1, 2 as well, but
/// pandas numbers every column, and fills out every row.
fn is_numbering(filled: &[Named<'_>], rows: &[Record<'_>]) -> bool {
    let end = filled.last().map_or(0, |last| last.0 + 1);
    let ends_elsewhere = |row: &Record<'_>| {
        let is_game = (0..row.cells.len().min(end)).all(|at| is_number(&row.text(at)));
        is_game && (row.cells.len() < end || is_number(&row.text(end)))
    };
    let counts = filled.iter().zip(0..).all(|(it, n)| it.1 == n.to_string());
    counts && !rows.iter().any(ends_elsewhere)
}

/// Whether the `filled` cells that seem to name `place` are moves. A game that fills the board has
/// each cell's number once, as a header may. A header is no legal game, and is in order or above cells.
fn is_game(filled: &[Named<'_>], place: &Place, below: Option<&Record>, parser: &Parser) -> bool {
    let own = place.columns();
    let moves = filled
        .iter()
        .filter(|it| own.contains(&it.0))
        .map(|it| it.1);
    let moves: Vec<_> = moves.take_while(|it| is_number(it)).collect();
    let are_cells = |row: &Record<'_>| !row.has_numbered_move(own);
    let is_like_header = own.is_sorted() || moves.is_sorted() || below.is_some_and(are_cells);
    let is_legal = || survey(parser, [&*moves.join(" ")]).positions[0].is_some();
    !moves.is_empty() && (!is_like_header || is_legal())
}

/// Whether the first row's cell is a board or a game. One move, such as `c1`, may also be a name, so
/// it counts only above a game in the same notation.
fn is_position(rows: &[Record<'_>], column: usize, parser: &Parser) -> bool {
    let cell = |at: usize| {
        Some(
            rows.get(at)?
                .charset
                .text(&rows[at].cells.get(column)?.text),
        )
    };
    let [own, below] = [0, 1].map(|at| cell(at).unwrap_or_default());
    let alone = survey(parser, [&*own]);
    match (alone.reader, alone.positions[0].map(|it| it.ply())) {
        (Ok(reader), _) if reader.reads_boards() => alone.read[0],
        (_, Some(1)) if own.trim().parse::<u8>().is_err() => {
            !survey(parser, [&*own, &below]).positions.contains(&None)
        }
        (_, plies) => plies > Some(1),
    }
}
