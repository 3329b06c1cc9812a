//! What the names in a header say about where the position is.

use std::collections::BTreeMap;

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
        let is_in = |list: &str, word: &str| list.split(' ').any(|own| own == word);
        let mut words = spaced.split(|c: char| !c.is_alphabetic());
        match &*spaced {
            "board" | "boards" | "position" | "positions" => Self::Board,
            "moves" => Self::Moves,
            _ if name.contains([',', ';', '\t', '|']) => Self::None,
            _ if words.any(|word| is_in(AGAINST, word)) => Self::Against,
            _ if is_in(WORDS, &spaced) => Self::Some,
            _ if STEMS.split(' ').any(|stem| spaced.contains(stem)) => Self::Some,
            _ => Self::None,
        }
    }
}

/// A column, and its name.
pub(super) type Named<'a> = (usize, &'a str);

/// The places that some of these columns make by their names alone.
pub(super) fn places(columns: &[Named<'_>], parser: &Parser) -> Vec<Place> {
    let (game, series) = (parser.game(), series(columns));
    let is_square = |count: usize| count >= 9 && count.isqrt().pow(2) == count;
    let is_board = |count| count == game.cells() || (parser.takes_any_shape() && is_square(count));
    let plane = |stem| {
        series
            .iter()
            .find(|it| it.0 == stem && is_board(it.1.len()))
    };
    if let (Some((_, x)), Some((_, o))) = (plane("x"), plane("o"))
        && x.len() == o.len()
    {
        return vec![Place::Planes([&x[..], o].concat(), Some(Mark::X))];
    }
    let namings = [cell_name, row_and_column, compass_name];
    if let Some(grid) = namings.iter().find_map(|&read| grid(columns, read, game)) {
        return vec![grid];
    }
    let place = |(stem, own): (String, Vec<usize>)| match &*stem {
        "move" | "moves" | "ply" | "turn" | "action" => Some(Place::Moves(own, false)),
        _ => is_board(own.len()).then_some(Place::Cells(own, None)),
    };
    series.into_iter().filter_map(place).collect()
}

/// `cell_7` or `cell[7]` as `cell` and 7.
pub(super) fn numbered(name: &str) -> Option<(String, usize)> {
    let name = name.trim_end_matches([']', ')']);
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = name[stem.len()..].parse().ok()?;
    let stem = stem.trim_end_matches(['_', ' ', '.', '[', '(']);
    Some((stem.to_lowercase(), number))
}

/// Each stem whose columns are numbered from 0 or 1 with none missing, and those in that order.
pub(super) fn series(columns: &[Named<'_>]) -> Vec<(String, Vec<usize>)> {
    let mut stems = BTreeMap::<_, Vec<_>>::new();
    for &(column, name) in columns {
        if let Some((stem, number)) = numbered(name) {
            stems.entry(stem).or_default().push((number, column));
        }
    }
    let whole = |(stem, mut own): (String, Vec<(usize, usize)>)| {
        own.sort_unstable();
        let is_whole = own[0].0 <= 1 && own.iter().zip(own[0].0..).all(|(it, n)| it.0 == n);
        (is_whole && own.len() > 1).then(|| (stem, own.iter().map(|it| it.1).collect()))
    };
    let mut series: Vec<(_, Vec<_>)> = stems.into_iter().filter_map(whole).collect();
    series.sort_by_key(|(_, own)| own[0]);
    series
}

/// The board whose cells some of these columns name, each exactly once.
fn grid(columns: &[Named<'_>], read: fn(&str) -> Option<[i32; 2]>, game: Game) -> Option<Place> {
    let read = |&(column, name): &Named<'_>| Some((read(&name.to_lowercase())?, column));
    let mut cells: Vec<_> = columns.iter().filter_map(read).collect();
    cells.sort_unstable();
    let ([top, left], _) = *cells.first()?;
    let cols = cells.iter().take_while(|cell| cell.0[0] == top).count();
    let rows = cells.len() / cols;
    let expected = (0..rows * cols).map(|at| [top + (at / cols) as i32, left + (at % cols) as i32]);
    // `x1`…`x9` only number the columns.
    let is_board = (rows, cols) == (game.rows(), game.cols())
        || (rows > 2 && cols > 2 && cells.len() <= Game::MAX_CELLS);
    (is_board && cells.iter().map(|cell| cell.0).eq(expected))
        .then(|| Place::Cells(cells.iter().map(|cell| cell.1).collect(), Some(cols)))
}

/// The runs of characters that are `wanted`.
pub(super) fn runs(text: &str, wanted: fn(&char) -> bool) -> Vec<&str> {
    let runs = text.split(|c| !wanted(&c));
    runs.filter(|run| !run.is_empty()).collect()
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
    let [first, second] = runs(name, char::is_ascii_digit)[..] else {
        return None;
    };
    let (first, second): (u8, u8) = (first.parse().ok()?, second.parse().ok()?);
    Some(match runs(name, |c| c.is_alphabetic())[..] {
        [.., "c" | "col" | "column", "r" | "row"] | [.., "x", "y"] => [second.into(), first.into()],
        _ => [first.into(), second.into()],
    })
}

/// `TL`, `TopLeft` or `top-left-square`.
fn compass_name(name: &str) -> Option<[i32; 2]> {
    const ROWS: [&str; 3] = ["top t", "middle mid m", "bottom b"];
    const COLS: [&str; 3] = ["left l", "middle mid centre center m c", "right r"];
    let letters = name.replace(['-', '_', ' ', '.'], "");
    let letters = letters.strip_suffix("square").unwrap_or(&letters);
    (0..3).find_map(|row| {
        let rest = ROWS[row]
            .split(' ')
            .find_map(|it| letters.strip_prefix(it))?;
        let col = (0..3).find(|&col| COLS[col].split(' ').any(|word| word == rest))?;
        Some([row as i32, col as i32])
    })
}
