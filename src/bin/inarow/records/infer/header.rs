//! Tells the header, and any title above it, from the records.
//!
//! Only rows above the first record can be either. A row is a record if one of its cells is a
//! position, or if it is made of numbers and marks. But a title may be a number too, so one that holds
//! no position, and is narrower than a *plain header* below it, is no record.
//! A plain header is a row of names, one of them such as `moves`.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use inarow::Parser;

use super::Request;
use super::finding::Finding;
use super::names::{self, Group, Named, Role};
use super::share::Share;
use super::sheet::commonest;
use crate::records::TOP_ROWS;
use crate::records::cut::{Chunk, Record, is_prose};
use crate::records::layout::{Columns, without_hash};

/// With fewer blank cells than this, a row is no empty board.
const SMALLEST_BOARD: usize = 9;
/// A row with so many numbers or marks is a record, whatever else it holds.
const MANY_VALUES: usize = 3;
/// Only so many cells of a row are tried as positions.
const MOST_CELLS_READ: usize = 32;

/// What stands above the records.
#[derive(Default)]
pub(super) struct Top {
    /// Where it ends in the chunk, if there is anything.
    pub(super) end: Option<usize>,
    title_lines: Option<RangeInclusive<u64>>,
    pub(super) header_line: Option<u64>,
    /// Whether the header is `0,1,2…`, which is also a legal game.
    pub(super) may_be_game: bool,
    /// The line of a plain header that was not taken, since what stands above it may be records.
    pub(super) late_header: Option<u64>,
    /// The first line, if it is words that were taken for a bad record.
    possible_title: Option<u64>,
}

impl Top {
    pub(super) fn note(&self) -> Option<String> {
        let title = self
            .title_lines
            .as_ref()
            .map(|lines| match (lines.start(), lines.end()) {
                (first, last) if first == last => format!("line {first} was taken for a title"),
                (first, last) => format!("lines {first} to {last} were taken for a title"),
            });
        // The header of a database that we have rewritten as a table is ours, and on no line.
        match (title, self.header_line.filter(|&line| line > 0)) {
            (Some(title), Some(line)) => Some(format!("{title}, and line {line} for the header")),
            (None, Some(line)) => Some(format!("line {line} was taken for the header")),
            (Some(title), None) => Some(title),
            (None, None) => self
                .possible_title
                .map(|line| format!("if line {line} is a title, use --skip {line}")),
        }
    }
}

/// What a row looks like.
enum Look {
    Record,
    /// Of several such rows, the header is the one with the most names, and then the clearest.
    Header {
        names: usize,
        clearest: Role,
    },
    /// A title, or a bad record.
    Other,
}

/// Takes the title and the header off `rows`, and gives the columns that the header names.
pub(super) fn take(
    chunk: &Chunk,
    rows: &mut Vec<Record<'_>>,
    request: &Request<'_>,
) -> (Top, Option<Columns>) {
    let parser = request.parser;
    if request.args.no_header || rows.is_empty() {
        return (Top::default(), None);
    }
    let plain = plain_header(rows, request);
    let header = if request.args.header {
        Some(0)
    } else {
        find(rows, plain, request)
    };
    let line_of = |at: usize| chunk.line_at(rows[at].start);
    let late_header = plain.filter(|_| header.is_none());
    let above = header.map_or_else(|| title_rows(chunk, rows, parser), |at| at + 1);
    if above == 0 || late_header.is_some() {
        let top = Top {
            late_header: late_header.map(line_of),
            possible_title: (rows[0].filled_width() == 1 && is_words(rows, parser))
                .then(|| line_of(0)),
            ..Top::default()
        };
        return (top, None);
    }
    // Comments are no rows, so the title is all that is not blank before the header.
    let last = &rows[above - 1];
    let title_end = if header.is_some() {
        last.start
    } else {
        last.start + last.raw.len()
    };
    let is_filled = |start: &usize| !b"\r\n,;\t".contains(&chunk.text[*start]);
    let starts = chunk
        .records
        .iter()
        .map(|span| span.start)
        .take_while(|&start| start < title_end);
    let title: Vec<_> = starts
        .filter(is_filled)
        .map(|start| chunk.line_at(start))
        .collect();
    let has_rule = header.is_some()
        && rows
            .get(above)
            .is_some_and(|next| is_markdown_rule(last, next));
    let above = above + usize::from(has_rule);
    let top = Top {
        end: Some(rows[above - 1].start + rows[above - 1].raw.len()),
        title_lines: title
            .first()
            .zip(title.last())
            .map(|(&first, &last)| first..=last),
        header_line: header.map(|_| chunk.line_at(last.start)),
        may_be_game: header.is_some() && !request.args.header && is_game(last, parser),
        ..Top::default()
    };
    let columns = header.map(|at| columns_of(&rows[at..], parser));
    rows.drain(..above);
    (top, columns)
}

/// Which row is the header, given the first `plain` one. Of two that look equally like one, the upper is taken.
/// The lower then shows up as a bad record, and no record is silently dropped as a title.
fn find(rows: &[Record<'_>], plain: Option<usize>, request: &Request<'_>) -> Option<usize> {
    let width = commonest(rows, |row| row.cells.len());
    let filled_width = commonest(rows, Record::filled_width);
    let mut headers = Vec::new();
    for (at, row) in rows.iter().take(TOP_ROWS).enumerate() {
        let is_title = |plain: usize| {
            at < plain
                && row.filled_width() < rows[plain].filled_width()
                && holds_no_position(&rows[at..], request.parser)
        };
        let is_split = row.cells.len() > 1 || width == 1 || row.cells[0].is_quoted;
        // A header may be one name short, as R's is: see `columns_of`.
        let spans_table = is_split && row.flaw.is_none() && row.cells.len() + 1 >= filled_width;
        match look(rows, at, width, request) {
            Look::Record if !plain.is_some_and(is_title) => break,
            Look::Header { names, clearest } if spans_table => {
                headers.push((names.min(width), clearest, Reverse(at)));
            }
            _ => {}
        }
    }
    headers.into_iter().max().map(|(.., Reverse(at))| at)
}

/// The first plain header among the top rows.
fn plain_header(rows: &[Record<'_>], request: &Request<'_>) -> Option<usize> {
    let width = commonest(rows, |row| row.cells.len());
    let is_plain = |&at: &usize| {
        let is_name = |column| {
            !is_number(&rows[at].text(column))
                && !holds_position(&rows[at..], column, request.parser)
        };
        let declares = |column| Role::of(&rows[at].text(column)) >= Role::Moves;
        rows[at].cells.len() == width
            && (0..width).any(declares)
            && (0..width.min(MOST_CELLS_READ)).all(is_name)
            && matches!(look(rows, at, width, request), Look::Header { .. })
    };
    // The last row has nothing below it to head.
    (0..TOP_ROWS.min(rows.len() - 1)).find(is_plain)
}

/// Whether `row` is the `|---|:-:|` under the `header` of a Markdown table.
fn is_markdown_rule(header: &Record<'_>, row: &Record<'_>) -> bool {
    header.raw.contains(&b'|')
        && row.cells.len() == header.cells.len()
        && row.raw.contains(&b'-')
        && row.raw.iter().all(|byte| b"|-: ".contains(byte))
        && (header.raw.starts_with(b"|") || header.raw.windows(3).any(|it| it == b" | "))
}

/// Where there is no header, how many rows are a title: words that a blank line sets off, or that
/// leave most of a table's columns empty. Any other stray line is a bad record.
fn title_rows(chunk: &Chunk, rows: &[Record<'_>], parser: &Parser) -> usize {
    let filled_width = commonest(rows, Record::filled_width);
    let count = (0..rows.len().saturating_sub(1).min(TOP_ROWS))
        .take_while(|&at| is_words(&rows[at..], parser))
        .count();
    let is_set_off = |&count: &usize| {
        let last = &rows[count - 1];
        let is_marked = last.raw.starts_with(b"#")
            || last.raw.starts_with(b"%")
            || last.raw.starts_with(b"sep=");
        let next_line = chunk.line_at(rows[count].start);
        is_marked
            || 2 * last.filled_width() < filled_width
            || next_line > chunk.line_at(last.start) + 1
    };
    (1..=count).rev().find(is_set_off).unwrap_or(0)
}

/// Whether the first of `rows` starts with words, and holds no position.
fn is_words(rows: &[Record<'_>], parser: &Parser) -> bool {
    let first = rows[0].text(0);
    // Excel may write `sep=;` above the table.
    first.starts_with("sep=") || (is_prose(&first) && holds_no_position(rows, parser))
}

/// Whether none of the first cells of the first of `rows` is a position.
fn holds_no_position(rows: &[Record<'_>], parser: &Parser) -> bool {
    let mut columns = 0..rows[0].cells.len().min(MOST_CELLS_READ);
    !columns.any(|column| holds_position(rows, column, parser))
}

/// The names in the first of `rows`.
fn columns_of(rows: &[Record<'_>], parser: &Parser) -> Columns {
    let header = &rows[0];
    let stands_above_position = |column| {
        names::declares_position(&header.text(column)) && holds_position(&rows[1..], column, parser)
    };
    let mut columns = Columns::default();
    // R's header is one short, since it gives the column of row names no name.
    if header.cells.len() + 1 == commonest(rows, Record::filled_width)
        && !(0..header.cells.len()).any(stands_above_position)
    {
        columns.push(b"", header.charset);
    }
    for name in &header.cells {
        columns.push(&name.text, header.charset);
    }
    columns
}

/// What the row `at` that place is, where most rows have this `width`.
fn look(rows: &[Record<'_>], at: usize, width: usize, request: &Request<'_>) -> Look {
    if at == 0 && is_header_of_vector(&rows[0]) && holds_no_position(rows, request.parser) {
        Look::Header {
            names: width,
            clearest: Role::Unknown,
        }
    } else if width == 1 {
        look_of_line(&rows[at..], at == 0, request)
    } else {
        look_of_row(&rows[at..], request.parser)
    }
}

/// R calls a column that has no name `x`, after an empty name for the rows' numbers if it writes those.
fn is_header_of_vector(row: &Record<'_>) -> bool {
    matches!(row.raw, br#""x""# | br#""","x""# | br#""";"x""#)
}

/// What the first of `rows` is, in a file of one column.
fn look_of_line(rows: &[Record<'_>], is_top: bool, request: &Request<'_>) -> Look {
    let name = rows[0].text(0);
    let clearest = Role::of(&name);
    let is_csv = request.is_named("csv") || request.is_named("tsv");
    let words = name.split_whitespace().count();
    let is_name = if is_csv {
        // pandas numbers a column that has no name.
        is_prose(&name) || names::declares_position(&name) || (is_top && name == "0")
    } else {
        names::declares_position(&name) && words <= 2 && !name.contains(':')
    };
    if holds_position(rows, 0, request.parser) {
        Look::Record
    } else if is_name && rows[0].cells.len() == 1 {
        // Of `Some boards` and `Stellung`, the single word is the header.
        let names = usize::from(words == 1);
        Look::Header { names, clearest }
    } else {
        Look::Other
    }
}

/// What the first of `rows` is, in a table.
fn look_of_row(rows: &[Record<'_>], parser: &Parser) -> Look {
    let texts: Vec<_> = (0..rows[0].cells.len())
        .map(|at| rows[0].text(at))
        .collect();
    let cells = texts.iter().enumerate().map(|(column, name)| Named {
        column,
        name: without_hash(name),
    });
    let filled: Vec<_> = cells.filter(|cell| !cell.name.is_empty()).collect();
    let roles = filled.iter().map(|cell| Role::of(cell.name));
    let clearest = roles.max().unwrap_or(Role::Unknown);
    let header = Look::Header {
        names: filled.len(),
        clearest,
    };

    let is_value =
        |cell: &&Named<'_>| is_number(cell.name) || ["x", "o", "X", "O", "."].contains(&cell.name);
    let values = filled.iter().filter(is_value).count();
    // Blank cells may be a board's, unless they only pad a title.
    let may_be_board = texts.len() - filled.len() + values
        >= parser.game().cells().max(SMALLEST_BOARD)
        && (values > 0 || texts[0].is_empty());
    let is_position = |cell: &Named<'_>| holds_position(rows, cell.column, parser);
    // A record's own cell may say `board`, beside the board itself.
    let heads_positions = |cell: &Named<'_>| {
        Role::of(cell.name) >= Role::Moves && holds_position(&rows[1..], cell.column, parser)
    };
    let first_cells = || filled.iter().take(MOST_CELLS_READ);
    if clearest >= Role::Moves
        && first_cells().any(is_position)
        && !filled.iter().any(heads_positions)
    {
        Look::Record
    } else if clearest >= Role::Moves
        || numbers_columns(&filled, rows, parser)
        || names_cells(&filled, parser)
    {
        header
    } else if values >= filled.len().min(MANY_VALUES) || first_cells().any(is_position) {
        Look::Record
    } else if filled.iter().any(|cell| is_prose(cell.name))
        && !filled.iter().any(|cell| is_number(cell.name))
        && !may_be_board
        && !Share::of(first_cells(), |cell| recurs(cell, rows)).is_most()
    {
        header
    } else {
        Look::Other
    }
}

/// Whether a cell of the first row comes again in its column, as a player's name does and a heading seldom does.
/// Files that were joined repeat their whole header, which does not count.
fn recurs(cell: &Named<'_>, rows: &[Record<'_>]) -> bool {
    let mut others = rows.iter().filter(|row| row.raw != rows[0].raw);
    others.any(|row| row.text(cell.column) == cell.name)
}

/// Whether some cells are names such as `c1…c9` or `a1…g6`, that no game would hold in a row.
fn names_cells(filled: &[Named<'_>], parser: &Parser) -> bool {
    // Of numbers, only `00,01,02,10…` are names.
    let has_zeros = filled.iter().any(|cell| cell.name == "00");
    let words: Vec<_> = filled
        .iter()
        .copied()
        .filter(|cell| has_zeros || !is_number(cell.name))
        .collect();
    names::groups(&words, parser).iter().any(|group| {
        // A game that fills the board names every cell once too.
        let own = words
            .iter()
            .filter(|cell| group.columns().contains(&cell.column));
        let moves = own.map(|cell| cell.name).collect::<Vec<_>>().join(" ");
        !matches!(group, Group::Grid { .. }) || !Finding::of_text(&moves, parser).is_legal()
    })
}

/// Whether the first of `rows` numbers the columns. A game may go 0, 1, 2 as well, so something more
/// must show it.
fn numbers_columns(filled: &[Named<'_>], rows: &[Record<'_>], parser: &Parser) -> bool {
    let (numbers, words): (Vec<_>, Vec<_>) = filled
        .iter()
        .copied()
        .partition(|cell| is_number(cell.name));
    let [names::Series { columns, .. }] = &names::series(&numbers)[..] else {
        // pandas' header `,0` above its index and one column.
        return matches!(
            filled,
            [Named {
                column: 1,
                name: "0"
            }]
        );
    };
    let below = &rows[1..];
    let is_in_order = columns.is_sorted();
    if names::is_board_size(columns.len(), parser) {
        let is_above_cells =
            !below.is_empty() && !below.iter().any(|row| has_numbered_move(row, columns));
        if is_above_cells || (is_in_order && !is_game(&rows[0], parser)) {
            return true;
        }
    }
    // In `1,2,3,outcome`, the word heads a column of numbers.
    let heads_numbers = |word: &Named<'_>| {
        !below.is_empty() && below.iter().all(|row| is_number(&row.text(word.column)))
    };
    let is_pandas = words.is_empty()
        && rows[0].text(columns[0]) == "0"
        && all_end_at(rows, columns[columns.len() - 1]);
    is_in_order && (is_pandas || words.iter().any(heads_numbers))
}

/// Whether every row of numbers ends at this `last` column. Games would differ in length.
fn all_end_at(rows: &[Record<'_>], last: usize) -> bool {
    rows.iter().all(|row| {
        let is_numbers = (0..row.cells.len().min(last + 1)).all(|at| is_number(&row.text(at)));
        !is_numbers || (row.cells.len() > last && !is_number(&row.text(last + 1)))
    })
}

/// Whether the row has numbers from its first cell on, and they are the moves of a legal game.
fn is_game(row: &Record<'_>, parser: &Parser) -> bool {
    let texts = (0..row.cells.len()).map(|at| row.text(at));
    let moves: Vec<_> = texts.take_while(|text| is_number(text)).collect();
    moves.len() > 1 && Finding::of_text(&moves.join(" "), parser).is_legal()
}

fn is_number(cell: &str) -> bool {
    cell.parse::<f64>().is_ok_and(f64::is_finite)
}

/// Whether one of `columns` holds a number above 2, which may be a move but is no board's cell.
pub(super) fn has_numbered_move(row: &Record<'_>, columns: &[usize]) -> bool {
    columns
        .iter()
        .any(|&at| row.text(at).parse::<f64>().is_ok_and(|it| it > 2.0))
}

/// Whether the first row's cell is a board or a game. One move, such as `c1`, may also be a name, so
/// it counts only above a game.
fn holds_position(rows: &[Record<'_>], column: usize, parser: &Parser) -> bool {
    let cell = |row: usize| {
        let row = rows.get(row)?;
        Some(row.charset.text(&row.cells.get(column)?.text))
    };
    let own = cell(0).unwrap_or_default();
    let finding = Finding::of_text(&own, parser);
    if finding.is_board {
        return finding.is_in_form();
    }
    match finding.position().map(|position| position.ply()) {
        Some(1) if !is_number(own.trim()) => {
            let below = Finding::of_text(&cell(1).unwrap_or_default(), parser);
            below.is_legal() && !below.is_board
        }
        Some(plies) => plies > 1,
        // A text that is legal but has no one position fits two notations. That proves nothing of a
        // lone digit, which may count from 0 or from 1.
        None => finding.is_legal() && own.trim().len() > 1,
    }
}
