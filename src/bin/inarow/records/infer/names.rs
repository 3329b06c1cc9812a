//! What the names in a header say about where the position is. `docs/data-sets.md` lists them.

use std::collections::BTreeMap;

use inarow::{Game, Mark, Parser};

/// What a column's name says that it holds, the clearest last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// Such as `n_moves` or `legal_moves`: it is no position, whatever it looks like.
    SomethingElse,
    Unknown,
    /// Such as `final_board` or `state`.
    Likely,
    /// Just `moves`.
    Moves,
    /// Just `board` or `position`, or their plurals.
    Board,
}

const LIKELY: &[&str] = &[
    "actions",
    "board",
    "boards",
    "cells",
    "fen",
    "game",
    "grid",
    "history",
    "moves",
    "opening",
    "pos",
    "position",
    "positions",
    "record",
    "seq",
    "sequence",
    "sgf",
    "state",
];
const SOMETHING_ELSE: &[&str] = &[
    "available",
    "best",
    "count",
    "date",
    "empty",
    "id",
    "index",
    "keeps",
    "legal",
    "len",
    "length",
    "mask",
    "n",
    "nb",
    "next",
    "nodes",
    "num",
    "number",
    "optimal",
    "policy",
    "possible",
    "pv",
    "reward",
    "rewards",
    "score",
    "scores",
    "seed",
    "shape",
    "size",
    "time",
    "timestamp",
    "total",
    "valid",
    "visits",
    "winning",
    "witness",
];
/// Beside `moves`, these words mean the moves of one player alone.
const PLAYERS: &[&str] = &["x", "o", "black", "white", "red", "yellow", "player"];

impl Role {
    pub(super) fn of(name: &str) -> Self {
        let words = words(name);
        let has_any = |list: &[&str]| words.iter().any(|word| list.contains(&word.as_str()));
        match words.concat().as_str() {
            // A header that was split at the wrong delimiter.
            _ if name.contains([',', ';', '\t', '|']) => Self::Unknown,
            _ if has_any(SOMETHING_ELSE) => Self::SomethingElse,
            _ if has_any(PLAYERS) && has_any(&["moves"]) => Self::SomethingElse,
            // `board[0]` and `pos_3` are one cell each.
            _ if numbered(name).is_some() => Self::Unknown,
            "board" | "boards" | "position" | "positions" => Self::Board,
            "moves" => Self::Moves,
            "movelist" | "movestring" => Self::Likely,
            _ if has_any(LIKELY) => Self::Likely,
            _ => Self::Unknown,
        }
    }
}

pub(super) fn declares_position(name: &str) -> bool {
    Role::of(name) >= Role::Likely
}

/// The runs of letters in a name, in lower case. `final_board` and `FinalBoard` give the same two.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut follows_small_letter = false;
    for c in name.chars() {
        if follows_small_letter && c.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(c.to_lowercase());
        follows_small_letter = c.is_lowercase();
    }
    runs(&spaced, |c| c.is_alphabetic())
        .into_iter()
        .map(String::from)
        .collect()
}

#[derive(Clone, Copy)]
pub(super) struct Named<'a> {
    pub(super) column: usize,
    pub(super) name: &'a str,
}

/// Columns that their names join into one position.
pub(super) enum Group {
    /// Such as `a1…g6` or `r0c0…r2c2`, row by row from the top left as the conventions have it.
    Grid { columns: Vec<usize>, width: usize },
    /// Such as `c1…c9`, in numeric order.
    Cells(Vec<usize>),
    /// `x1…x9` and then `o1…o9`.
    Planes { columns: Vec<usize>, first: Mark },
    /// Such as `move1…move9`.
    Moves(Vec<usize>),
}

impl Group {
    pub(super) fn columns(&self) -> &[usize] {
        match self {
            Self::Grid { columns, .. } | Self::Planes { columns, .. } => columns,
            Self::Cells(columns) | Self::Moves(columns) => columns,
        }
    }
}

/// The groups among these columns.
pub(super) fn groups(columns: &[Named<'_>], parser: &Parser) -> Vec<Group> {
    let series = series(columns);
    let is_board = |series: &Series| is_board_size(series.columns.len(), parser);
    let plane = |stem| series.iter().find(|it| it.stem == stem && is_board(it));
    if let (Some(x), Some(o)) = (plane("x"), plane("o"))
        && x.columns.len() == o.columns.len()
    {
        let columns = [&x.columns[..], &o.columns].concat();
        return vec![Group::Planes {
            columns,
            first: Mark::X,
        }];
    }
    let namings = [cell_name, row_and_column, compass_name];
    if let Some(grid) = namings
        .iter()
        .find_map(|&read| grid(columns, read, parser.game()))
    {
        return vec![grid];
    }
    let group = |series: Series| match series.stem.as_str() {
        "move" | "moves" | "ply" | "turn" | "action" => Some(Group::Moves(series.columns)),
        _ if Role::of(&series.stem) == Role::SomethingElse => None,
        _ => is_board(&series).then_some(Group::Cells(series.columns)),
    };
    series.into_iter().filter_map(group).collect()
}

/// Whether a board may have so many cells.
pub(super) fn is_board_size(count: usize, parser: &Parser) -> bool {
    let is_square = count >= 9 && count.isqrt().pow(2) == count;
    count == parser.game().cells() || (parser.takes_any_shape() && is_square)
}

/// Splits a name such as `cell_7` or `cell[7]` into its stem `cell` and its number 7.
pub(super) fn numbered(name: &str) -> Option<(String, usize)> {
    let name = name.trim_end_matches([']', ')']);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = name[stem.len()..].parse().ok()?;
    let stem = stem.trim_end_matches(['_', ' ', '.', '[', '(']);
    Some((stem.to_lowercase(), number))
}

/// Columns whose names are one stem, numbered from 0 or 1 with none missing.
pub(super) struct Series {
    pub(super) stem: String,
    /// In the order of their numbers.
    pub(super) columns: Vec<usize>,
}

pub(super) fn series(columns: &[Named<'_>]) -> Vec<Series> {
    let mut by_stem = BTreeMap::<String, Vec<(usize, usize)>>::new();
    for &Named { column, name } in columns {
        if let Some((stem, number)) = numbered(name) {
            by_stem.entry(stem).or_default().push((number, column));
        }
    }
    let mut found = Vec::new();
    for (stem, mut members) in by_stem {
        members.sort_unstable();
        let (numbers, columns): (Vec<_>, Vec<_>) = members.into_iter().unzip();
        let counts_from = |first| numbers.iter().copied().eq(first..first + numbers.len());
        if numbers.len() > 1 && (counts_from(0) || counts_from(1)) {
            found.push(Series { stem, columns });
        }
    }
    found.sort_by_key(|series| series.columns[0]);
    found
}

/// A cell's place as a name gives it. Rows grow downwards.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    row: i32,
    col: i32,
}

/// The board whose cells some of these columns name, each exactly once. `read` takes a name in
/// lower case.
fn grid(columns: &[Named<'_>], read: fn(&str) -> Option<Point>, game: Game) -> Option<Group> {
    let place = |it: &Named<'_>| Some((read(&it.name.to_lowercase())?, it.column));
    let mut cells: Vec<_> = columns.iter().filter_map(place).collect();
    cells.sort_unstable();
    let (points, columns): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
    let corner = *points.first()?;
    let width = points.iter().take_while(|it| it.row == corner.row).count();
    let height = points.len() / width;
    let expected = (0..height * width).map(|at| Point {
        row: corner.row + (at / width) as i32,
        col: corner.col + (at % width) as i32,
    });
    // `x1…x9` are nine names in one column, and so they only number the cells.
    let is_board = (height == game.rows() && width == game.cols())
        || (height > 2 && width > 2 && points.len() <= Game::MAX_CELLS);
    (is_board && points.iter().copied().eq(expected)).then_some(Group::Grid { columns, width })
}

/// The runs of characters that are `wanted`.
pub(super) fn runs(text: &str, wanted: fn(&char) -> bool) -> Vec<&str> {
    let runs = text.split(|c| !wanted(&c));
    runs.filter(|run| !run.is_empty()).collect()
}

/// `a1` is the bottom left, also in `cell_a1`.
fn cell_name(name: &str) -> Option<Point> {
    let name = name.rsplit(['_', ' ', '.']).next()?;
    let letter = name.bytes().next().filter(u8::is_ascii_lowercase)?;
    let rank: u8 = name[1..].parse().ok()?;
    Some(Point {
        row: -i32::from(rank),
        col: letter.into(),
    })
}

/// `r0c2`, `02`, `cell_1_3` or `board[0][2]`; `col2_row0` where the words say so.
fn row_and_column(name: &str) -> Option<Point> {
    let (first, second) = match runs(name, char::is_ascii_digit)[..] {
        [first, second] => (first, second),
        [both] if both == name && both.len() == 2 => both.split_at(1),
        _ => return None,
    };
    let first = first.parse::<u8>().ok()?.into();
    let second = second.parse::<u8>().ok()?.into();
    Some(match runs(name, |c| c.is_alphabetic())[..] {
        [.., "c" | "col" | "column", "r" | "row"] | [.., "x", "y"] => Point {
            row: second,
            col: first,
        },
        _ => Point {
            row: first,
            col: second,
        },
    })
}

/// `TL`, `TopLeft`, `top-left-square` or `NW`.
fn compass_name(name: &str) -> Option<Point> {
    const ROWS: [&[&str]; 3] = [&["top", "t"], &["middle", "mid", "m"], &["bottom", "b"]];
    const COLS: [&[&str]; 3] = [
        &["left", "l"],
        &["middle", "mid", "centre", "center", "m", "c"],
        &["right", "r"],
    ];
    const POINTS: [&str; 9] = ["nw", "n", "ne", "w", "c", "e", "sw", "s", "se"];
    if let Some((at, _)) = (0..).zip(POINTS).find(|&(_, point)| point == name) {
        return Some(Point {
            row: at / 3,
            col: at % 3,
        });
    }
    let letters = name.replace(['-', '_', ' ', '.'], "");
    let letters = letters.strip_suffix("square").unwrap_or(&letters);
    (0..).zip(ROWS).find_map(|(row, words)| {
        let rest = words.iter().find_map(|word| letters.strip_prefix(word))?;
        let (col, _) = (0..).zip(COLS).find(|(_, words)| words.contains(&rest))?;
        Some(Point { row, col })
    })
}
