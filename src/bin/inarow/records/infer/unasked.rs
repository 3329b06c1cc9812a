//! Finds the position where no `--column` is given. Its place must be declared by the header, or
//! its content must be able to be nothing else.
//!
//! Marks, brackets, cell names, a long run of digits and exactly one board of cells are unmistakable.
//! Bare numbers such as `4,4,5,3,1` are not: any of them may be an id or a result.
//!
//! The place with the strongest grounds is taken. If another has equal grounds and gives some record a
//! different position, the file is refused.

use std::cmp::Reverse;

use super::candidate::Candidate;
use super::names::{self, Group, Named, Role};
use super::share::Share;
use super::sheet::Sheet;
use super::{complaint, doubt};
use crate::records::cut::{Record, Syntax};
use crate::records::layout::Place;
use crate::records::{Result, refuse};

/// Beside a board's cells, at most this many columns may look like cells too.
const MAX_SURPLUS: usize = 8;

/// The grounds for taking a place, the strongest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Grounds {
    /// The header names a column for each cell of a board.
    NamedCells,
    /// A column is named `board` or `position`.
    NamedBoard,
    /// A column is named `moves`, or there is one for each move.
    NamedMoves,
    /// It holds boards, under a name such as `state`.
    LikelyBoards,
    /// It holds boards, under a name that says nothing.
    Boards,
    /// Many lists are in the form of moves, such as an opening or a winning line. So a likely name
    /// is not enough to choose among them.
    Moves,
    /// Boards of marks under a name such as `next_board`, where the file has nothing better.
    MisnamedBoards,
}

pub(super) fn choose<'a>(sheets: &'a [Sheet<'a>]) -> Result<Candidate<'a>> {
    let first = &sheets[0];
    if first.syntax().is_game_record() || matches!(first.syntax(), Syntax::Whole | Syntax::Grids) {
        return Ok(Candidate::new(first, Place::column(0), Role::Board));
    } else if let Some(sheet) = sheets.iter().find(|sheet| has_scores(sheet)) {
        return Ok(Candidate::new(sheet, Place::column(0), Role::Moves));
    }
    // Under a header, a row is its columns, and not one list of moves.
    let has_header = sheets
        .iter()
        .any(|it| it.is_delimited_table() && it.has_header && it.is_even());
    let sheets: Vec<_> = sheets
        .iter()
        .filter(|it| !has_header || it.is_table())
        .collect();
    let candidates: Vec<_> = sheets.iter().flat_map(|sheet| candidates(sheet)).collect();
    let Some(strongest) = candidates.iter().filter_map(grounds).min() else {
        return complaint::refuse_or_give_meant(&sheets, candidates);
    };
    let mut equals: Vec<_> = candidates
        .into_iter()
        .filter(|it| grounds(it) == Some(strongest))
        .collect();
    // Any part of a move list is a move list too, but parts of ragged rows are no columns.
    if equals.iter().any(|it| !it.sheet.is_table()) {
        equals.retain(|it| !it.sheet.is_table() || it.sheet.is_even());
    }
    if equals.iter().any(|it| it.sheet.is_delimited_table()) {
        equals.retain(|it| it.sheet.syntax() != Syntax::Spaced);
    }
    equals.sort_by_key(|candidate| Reverse((candidate.legal(), candidate.role)));
    let best = equals.remove(0);
    match equals.iter().find(|rival| best.differs_from(rival)) {
        None => Ok(best),
        Some(rival) => refuse(format!(
            "the position could be in two places: choose with --column '{}' or --column '{}'",
            best.selector(),
            rival.selector()
        )),
    }
}

/// Whether the lines are a run of digits, a space and a score, as in Pascal Pons's test sets.
pub(super) fn has_scores(sheet: &Sheet<'_>) -> bool {
    let cells = sheet.parser().game().cells();
    let is_scored = |row: &&Record<'_>| {
        let is_run = row.text(0).bytes().all(|byte| byte.is_ascii_digit());
        let is_score = row
            .text(1)
            .parse::<isize>()
            .is_ok_and(|it| it.unsigned_abs() <= cells);
        is_run && is_score && row.cells.len() == 2
    };
    let scored: Vec<_> = sheet.rows.iter().filter(is_scored).collect();
    // `4 5` is two moves, or a pair.
    let is_no_move = |row: &&Record<'_>| {
        row.text(0).len() > 3 || row.text(0).parse().is_ok_and(|it: usize| it > cells)
    };
    sheet.syntax() == Syntax::Spaced
        && !sheet.has_header
        && Share::new(scored.len(), sheet.rows.len()).is_half_or_more()
        && scored.iter().any(is_no_move)
}

/// Every place in a sheet that its names or its content suggest.
fn candidates<'a>(sheet: &'a Sheet<'a>) -> Vec<Candidate<'a>> {
    let names = &sheet.columns.names;
    let named: Vec<_> = names
        .iter()
        .enumerate()
        .map(|(column, name)| Named { column, name })
        .collect();
    let groups = names::groups(&named, sheet.parser());
    let grouped: Vec<_> = groups.iter().flat_map(Group::columns).copied().collect();
    let mut found: Vec<_> = groups
        .into_iter()
        .map(|it| Candidate::of_group(sheet, it))
        .collect();
    let mut cell_columns = Vec::new();
    for field in sheet
        .fields
        .iter()
        .filter(|it| !grouped.contains(&it.column))
    {
        let role = Role::of(field.name(names));
        let holds_cells = field.path.is_empty() && holds_cells(sheet, field.column);
        if holds_cells {
            cell_columns.push(field.column);
        }
        let is_worth_trying = match role {
            _ if !sheet.is_table() && field.path.is_empty() => true,
            Role::Unknown | Role::SomethingElse => !holds_cells && field.path.is_empty(),
            Role::Likely | Role::Moves | Role::Board => true,
        };
        if is_worth_trying {
            found.push(Candidate::new(sheet, Place::Field(field.clone()), role));
        }
    }
    for run in cell_columns.chunk_by(|a, b| a + 1 == *b) {
        found.extend(boards_in(sheet, run));
    }
    found
}

/// Each way in which neighbouring columns of a `run` make one board.
fn boards_in<'a>(sheet: &'a Sheet<'a>, run: &[usize]) -> Vec<Candidate<'a>> {
    let square = run.len().isqrt().pow(2);
    let size = if square >= 9 && sheet.parser().takes_any_shape() {
        square
    } else {
        sheet.parser().game().cells()
    };
    // Rows of many lengths are lists of moves.
    if !sheet.is_mostly_even() || size == 1 || run.len() < size || run.len() > size + MAX_SURPLUS {
        return Vec::new();
    }
    let board = |columns: &[usize]| {
        let columns = columns.to_vec();
        Candidate::new(
            sheet,
            Place::Cells {
                columns,
                width: None,
            },
            Role::Unknown,
        )
    };
    let mut boards: Vec<_> = run.windows(size).map(board).collect();
    // A delimiter at the end of each row makes no column.
    let is_empty = |&column: &usize| sheet.rows.iter().all(|row| row.text(column).is_empty());
    if run[size..].iter().all(is_empty) && !is_empty(&run[0]) && boards[0].holds_positions() {
        boards.truncate(1);
    }
    // Shifted by a column, a board is often legal by chance, but far less often than in its place.
    let most_legal = boards.iter().map(Candidate::legal).max().unwrap_or(0);
    boards.retain(|board| Share::new(board.legal(), most_legal).is_nearly_all());
    boards
}

fn holds_cells(sheet: &Sheet<'_>, column: usize) -> bool {
    Share::of(sheet.probes(), |row| {
        sheet.parser().is_cell(&row.text(column))
    })
    .is_most()
}

/// Why the candidate may be taken unasked, if it may.
fn grounds(candidate: &Candidate<'_>) -> Option<Grounds> {
    let is_header_alone = candidate.role >= Role::Likely && candidate.sheet.rows.is_empty();
    if !is_header_alone && (!candidate.holds_positions() || doubt::of(candidate).is_some()) {
        return None;
    }
    let is_field = matches!(candidate.place, Place::Field(_));
    let holds_boards = candidate.holds_boards();
    Some(match candidate.role {
        Role::Board if !is_field => Grounds::NamedCells,
        Role::Board => Grounds::NamedBoard,
        Role::Moves => Grounds::NamedMoves,
        Role::Likely if holds_boards => Grounds::LikelyBoards,
        Role::Unknown if holds_boards => Grounds::Boards,
        Role::Likely | Role::Unknown => Grounds::Moves,
        Role::SomethingElse if candidate.holds_marks() => Grounds::MisnamedBoards,
        Role::SomethingElse => return None,
    })
}
