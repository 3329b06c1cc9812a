//! Which columns hold the position, and how it is put together from them.

use std::borrow::Cow;
use std::num::NonZeroUsize;

use inarow::{Game, Mark, Parser, Player, Written};

use super::cells::Record;
use super::format::unguarded;
use super::{json, names};
use crate::show::words::excerpt;
use crate::text::Charset;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// One column, and the path to the position inside its JSON.
    Column(usize, Vec<String>),
    /// A column for each cell, row by row from the top left, and the length of a row if known.
    Cells(Vec<usize>, Option<usize>),
    /// A 0 or a 1 for each cell for one player, then for the other. The first is A, or this mark.
    Planes(Vec<usize>, Option<Mark>),
    /// A column for each move, padded at the end, and whether 0 is padding.
    Moves(Vec<usize>, bool),
}

impl Place {
    pub(super) fn column(column: usize) -> Self {
        Self::Column(column, Vec::new())
    }

    #[inline]
    pub(super) fn columns(&self) -> &[usize] {
        match self {
            Self::Column(column, _) => std::slice::from_ref(column),
            Self::Cells(columns, _) | Self::Planes(columns, _) | Self::Moves(columns, _) => columns,
        }
    }

    /// Whether a record with this many cells has all of the position.
    pub(super) fn is_within(&self, cells: usize) -> bool {
        match self {
            Self::Moves(columns, _) => columns[0] < cells,
            _ => self.columns().iter().all(|&column| column < cells),
        }
    }

    /// The position among a record's cells, or why there is none.
    #[inline]
    pub(super) fn written<'a>(
        &self,
        record: &'a Record,
        game: Game,
    ) -> Result<Written<'a>, String> {
        let text = |&column: &usize| {
            let cell = record.cells.get(column).map(|cell| unguarded(&cell.text));
            record.charset.text(cell.unwrap_or_default())
        };
        let texts = || self.columns().iter().map(text).collect::<Vec<_>>();
        match self {
            Self::Column(column, path) if path.is_empty() => Ok(Written::Text(text(column))),
            Self::Column(column, path) => match json::descend(text(column).as_bytes(), path) {
                Some(value) => Ok(Written::Text(
                    Charset::UTF_8.text(&value).into_owned().into(),
                )),
                None => Err(format!("the record has no '{}'", excerpt(&path.join(".")))),
            },
            Self::Cells(_, cols) => Ok(Written::Cells(texts(), *cols)),
            Self::Planes(_, first) => of_planes(&texts(), first.unwrap_or(game.mark(Player::A))),
            Self::Moves(_, pads_with_0) => of_moves(&texts(), *pads_with_0),
        }
    }

    /// The places that `--column` may mean: names or numbers from 1, between commas, ranges of
    /// them, or a dotted path.
    pub(super) fn chosen(choice: &str, names: &[String], parser: &Parser) -> Option<Vec<Self>> {
        // Under pandas' header 0…8, `1..9` counts at both ends: numbers are names only if all are.
        let is_count = |it: &str| it.trim().parse::<NonZeroUsize>().is_ok();
        let mut parts = choice.split([',', '.', ':', '-']);
        let mut known = names.to_vec();
        if parts.any(|it| is_count(it) && by_name(it, names).is_none()) {
            let numbers = known.iter_mut().filter(|name| is_count(name));
            numbers.for_each(String::clear);
        }
        let items: Option<Vec<_>> = choice.split(',').map(|it| item(it, &known)).collect();
        let Some(mut columns) = item(choice, &known).or(items.map(|items| items.concat())) else {
            let cut = |(dot, _)| Some((by_name(&choice[..dot], names)?, &choice[dot + 1..]));
            let (column, path) = choice.match_indices('.').find_map(cut)?;
            let path: Vec<_> = path.split('.').map(str::to_owned).collect();
            return (!path.contains(&String::new())).then(|| vec![Self::Column(column, path)]);
        };
        let named: Vec<_> = columns.iter().map(|&at| (at, &*names[at])).collect();
        let mut places = names::places(&named, parser);
        places.retain(|place| place.columns().len() == columns.len());
        let series = names::series(&named).into_iter();
        let in_order: Vec<_> = series.flat_map(|series| series.1).collect();
        if in_order.len() == columns.len() {
            columns = in_order;
        }
        if let [column] = columns[..] {
            places = vec![Self::column(column)];
        } else if !matches!(places[..], [Self::Planes(..) | Self::Cells(_, Some(_))]) {
            places = vec![Self::Cells(columns.clone(), None)];
            places.extend((columns.len() % 2 == 0).then(|| Self::Planes(columns.clone(), None)));
            places.push(Self::Moves(columns, false));
        }
        Some(places)
    }

    /// The value of `--column` that chooses it.
    pub(super) fn describe(&self, names: &[String]) -> String {
        let is_shared = |at: usize| names.iter().filter(|&it| *it == names[at]).count() > 1;
        let ends = [self.columns().iter().min(), self.columns().iter().max()];
        let [first, last] = ends.map(|end| match *end.unwrap_or(&0) {
            column if names[column].is_empty() || is_shared(column) => (column + 1).to_string(),
            column => excerpt(&names[column]),
        });
        match self {
            Self::Column(_, path) => [&[first], &path[..]].concat().join("."),
            _ => format!("{first}..{last}"),
        }
    }
}

fn by_name(wanted: &str, names: &[String]) -> Option<usize> {
    let is_like = |name: &String| name.eq_ignore_ascii_case(wanted.trim());
    let exact = names.iter().position(|name| name == wanted.trim());
    exact.or_else(|| names.iter().position(is_like))
}

/// The columns that a name, a number or a range means.
fn item(wanted: &str, names: &[String]) -> Option<Vec<usize>> {
    let by_number = |it: &str| it.trim().parse::<usize>().ok()?.checked_sub(1);
    let one = |it| by_name(it, names).or(by_number(it).filter(|&column| column < names.len()));
    let numbered = |column: usize| names::numbered(&names[column]);
    let range = |(first, last)| {
        let mut columns: Vec<_> = (one(first)?..=one(last)?).collect();
        // `cell1..cell16` means those numbers, wherever sorting has put them.
        if let [Some(first), Some(last)] = [first, last].map(|end| numbered(by_name(end, names)?))
            && first.0 == last.0
        {
            let is_within = |&at: &usize| numbered(at).is_some_and(|it| first <= it && it <= last);
            columns = (0..names.len()).filter(is_within).collect();
        }
        (!columns.is_empty()).then_some(columns)
    };
    let mut ends = ["..", ":", "-"]
        .into_iter()
        .filter_map(|to| wanted.split_once(to));
    one(wanted)
        .map(|it| vec![it])
        .or_else(|| ends.find_map(range))
}

fn of_planes(cells: &[Cow<'_, str>], first: Mark) -> Result<Written<'static>, String> {
    let bit = |cell: &str| match &*cell.trim().to_ascii_lowercase() {
        "true" => Some(1.0),
        "false" => Some(0.0),
        number => number.parse::<f64>().ok(),
    };
    let marks = if first == Mark::X {
        ["X", "O"]
    } else {
        ["O", "X"]
    };
    let (size, wanted) = (
        cells.len() / 2,
        "should be 1 in at most one plane, and otherwise 0",
    );
    let stone = |at: usize| match [bit(&cells[at]), bit(&cells[size + at])] {
        [Some(0.0), Some(0.0)] => Ok(".".into()),
        [Some(1.0), Some(0.0)] => Ok(marks[0].into()),
        [Some(0.0), Some(1.0)] => Ok(marks[1].into()),
        _ => Err(format!("cell {} {wanted}", at + 1)),
    };
    let stones: Result<_, _> = (0..size).map(stone).collect();
    Ok(Written::Cells(stones?, None))
}

fn of_moves(cells: &[Cow<'_, str>], pads_with_0: bool) -> Result<Written<'static>, String> {
    const PADDING: [&str; 8] = ["", "?", "-", ".", "na", "nan", "none", "null"];
    let is_word = |cell: &str| PADDING.iter().any(|word| cell.eq_ignore_ascii_case(word));
    let is_filler = |number: f64| number == -1.0 || (pads_with_0 && number == 0.0);
    let is_padding =
        |cell: &Cow<'_, str>| is_word(cell.trim()) || cell.trim().parse().is_ok_and(is_filler);
    let count = cells.iter().position(is_padding).unwrap_or(cells.len());
    match cells[count..].iter().all(is_padding) {
        false => Err(format!("move {} is missing", count + 1)),
        true if count == 0 => Err("there is no position: the row has no moves".to_owned()),
        true => Ok(Written::Text(cells[..count].join(" ").into())),
    }
}
