//! What the names in a header say about where the position is.

use inarow::{Game, Mark, Parser};

use super::place::Place;

/// How much a column's name suggests that it holds the position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hint {
    /// Such as `n_moves` or `legal_moves`: it holds something else, whatever it looks like.
    Against,
    None,
    /// Such as `final_board` or `state`.
    Some,
    Moves,
    Board,
    /// The header names each cell.
    Cells,
}

impl Hint {
    pub(super) fn of(name: &str) -> Self {
        const STEMS: &str = "board position moves state grid seq history fen sgf actions opening";
        const WORDS: &str = "game games pos input cells columns line play plays record";
        const AGAINST: &str = "available best count date id index keeps legal len length mask n nb next num number optimal \
            policy possible reward rewards score scores shape size time times total valid visits witness";
        let name = name.trim().trim_matches('"');
        let mut spaced = String::new();
        for (before, c) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
            spaced.extend((before.is_lowercase() && c.is_uppercase()).then_some(' '));
            spaced.extend(c.to_lowercase());
        }
        let has = |words: &str| {
            spaced
                .split(|c: char| !c.is_alphabetic())
                .any(|own| words.split(' ').any(|word| word == own))
        };
        match &*spaced {
            "board" | "boards" | "position" | "positions" => Self::Board,
            "moves" => Self::Moves,
            _ if name.contains([',', ';', '\t', '|']) => Self::None,
            _ if has(AGAINST) => Self::Against,
            _ if WORDS.split(' ').any(|word| word == spaced)
                || STEMS.split(' ').any(|stem| spaced.contains(stem)) =>
            {
                Self::Some
            }
            _ => Self::None,
        }
    }
}

/// A column, and its name.
pub(super) type Named<'a> = (usize, &'a str);

/// The places that some of these columns make by their names alone.
pub(super) fn places(columns: &[Named<'_>], parser: &Parser) -> Vec<Place> {
    let (game, series) = (parser.game(), series(columns));
    let is_board = |count: usize| {
        count == game.cells()
            || (parser.takes_any_shape() && count >= 9 && count.isqrt().pow(2) == count)
    };
    let plane = |stems: &[&str]| {
        series
            .iter()
            .find(|(stem, own)| stems.contains(&&**stem) && is_board(own.len()))
    };
    if let (Some((_, x)), Some((_, o))) = (plane(&["x"]), plane(&["o"]))
        && x.len() == o.len()
    {
        return vec![Place::Planes([&x[..], o].concat(), Some(Mark::X))];
    }
    if let Some(grid) = grid(columns, game) {
        return vec![grid];
    }
    let place = |(stem, own): (String, Vec<usize>)| match &*stem {
        "move" | "moves" | "ply" | "turn" | "action" => Some(Place::Moves(own)),
        _ => is_board(own.len()).then_some(Place::Cells(own, None)),
    };
    series.into_iter().filter_map(place).collect()
}

/// `cell_7` or `cell[7]` as `cell` and 7.
pub(super) fn numbered(name: &str) -> Option<(String, usize)> {
    let name = name.trim_end_matches([']', ')']);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = name[stem.len()..].parse().ok()?;
    Some((
        stem.trim_end_matches(['_', ' ', '.', '[', '('])
            .to_lowercase(),
        number,
    ))
}

/// Each stem whose columns are numbered from 0 or 1 with none missing, and those in that order.
pub(super) fn series(columns: &[Named<'_>]) -> Vec<(String, Vec<usize>)> {
    let mut all: Vec<_> = columns
        .iter()
        .filter_map(|&(column, name)| Some((numbered(name)?, column)))
        .collect();
    all.sort_unstable();
    let groups = all.chunk_by(|one, next| one.0.0 == next.0.0);
    let whole = groups.filter(|group| {
        group.len() > 1
            && group[0].0.1 <= 1
            && group
                .iter()
                .zip(group[0].0.1..)
                .all(|(own, number)| own.0.1 == number)
    });
    let mut series: Vec<(String, Vec<_>)> = whole
        .map(|group| {
            (
                group[0].0.0.clone(),
                group.iter().map(|own| own.1).collect(),
            )
        })
        .collect();
    series.sort_by_key(|(_, own)| own[0]);
    series
}

/// The board whose cells some of these columns name, each exactly once.
fn grid(columns: &[Named<'_>], game: Game) -> Option<Place> {
    [cell_name, row_and_column, compass_name]
        .into_iter()
        .find_map(|read| {
            let read = |&(column, name): &Named<'_>| Some((read(&name.to_lowercase())?, column));
            let mut cells: Vec<([i32; 2], usize)> = columns.iter().filter_map(read).collect();
            cells.sort_unstable();
            let ([top, left], _) = *cells.first()?;
            let cols = cells.iter().take_while(|cell| cell.0[0] == top).count();
            let in_order = |(at, cell): (usize, &([i32; 2], usize))| {
                cell.0 == [top + (at / cols) as i32, left + (at % cols) as i32]
            };
            let shape = (cells.len() / cols, cols);
            // `x1`…`x9` only number the columns.
            let is_board = shape == (game.rows(), game.cols())
                || (shape.0 > 2 && shape.1 > 2 && cells.len() <= Game::MAX_CELLS);
            (is_board && cells.len().is_multiple_of(cols) && cells.iter().enumerate().all(in_order))
                .then(|| Place::Cells(cells.iter().map(|cell| cell.1).collect(), Some(cols)))
        })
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
