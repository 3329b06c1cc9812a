//! Which columns hold the position, and how it is put together from them.

use std::borrow::Cow;

use inarow::{Mark, Parser, Player, Written};

use super::cells::Cell;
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
    /// A column for each move, padded at the end.
    Moves(Vec<usize>),
}

impl Place {
    pub(super) fn column(column: usize) -> Self {
        Self::Column(column, Vec::new())
    }

    #[inline]
    pub(super) fn columns(&self) -> &[usize] {
        match self {
            Self::Column(column, _) => std::slice::from_ref(column),
            Self::Cells(columns, _) | Self::Planes(columns, _) | Self::Moves(columns) => columns,
        }
    }

    /// Whether a record with this many cells has all of the position.
    pub(super) fn is_within(&self, cells: usize) -> bool {
        match self {
            Self::Moves(columns) => columns[0] < cells,
            _ => self.columns().iter().all(|&column| column < cells),
        }
    }

    /// The position among a record's cells, or why there is none.
    #[inline]
    pub(super) fn written<'a>(
        &self,
        cells: &'a [Cell<'_>],
        charset: Charset,
        parser: &Parser,
    ) -> Result<Written<'a>, String> {
        let text = |&column: &usize| {
            charset.text(cells.get(column).map_or(&[], |cell| unguarded(&cell.text)))
        };
        Ok(match self {
            Self::Column(column, path) if path.is_empty() => Written::Text(text(column)),
            Self::Column(column, path) => {
                let value = json::descend(text(column).as_bytes(), path);
                let value = value
                    .ok_or_else(|| format!("the record has no '{}'", excerpt(&path.join("."))))?;
                Written::Text(Charset::UTF_8.text(&value).into_owned().into())
            }
            Self::Cells(columns, cols) => Written::Cells(columns.iter().map(text).collect(), *cols),
            Self::Planes(columns, mark) => {
                let first = mark.map_or(Player::A, |mark| parser.game().player(mark));
                let marks =
                    [first, first.opponent()].map(|player| parser.game().mark(player).to_string());
                let (one, other) = columns.split_at(columns.len() / 2);
                let stone = |(at, (one, other))| match [one, other].map(|column| bit(&text(column)))
                {
                    [Some(false), Some(false)] => Ok(Cow::from(".")),
                    [Some(one), Some(other)] if one != other => {
                        Ok(marks[usize::from(other)].clone().into())
                    }
                    _ => Err(format!(
                        "cell {} should be 1 in at most one plane, and otherwise 0",
                        at + 1
                    )),
                };
                Written::Cells(
                    one.iter()
                        .zip(other)
                        .enumerate()
                        .map(stone)
                        .collect::<Result<_, _>>()?,
                    None,
                )
            }
            Self::Moves(columns) => {
                let moves: Vec<_> = columns.iter().map(text).collect();
                let count = moves.iter().take_while(|cell| !is_padding(cell)).count();
                match moves[count..].iter().position(|cell| !is_padding(cell)) {
                    Some(_) => return Err(format!("move {} is missing", count + 1)),
                    None if count == 0 => {
                        return Err("there is no position: the row has no moves".to_owned());
                    }
                    None => Written::Text(moves[..count].join(" ").into()),
                }
            }
        })
    }

    /// The places that `--column` may mean: names or numbers from 1, between commas, ranges of
    /// them, or a dotted path.
    pub(super) fn chosen(choice: &str, names: &[String], parser: &Parser) -> Option<Vec<Self>> {
        let by_name = |wanted: &str| {
            let exact = names.iter().position(|name| name == wanted.trim());
            exact.or_else(|| {
                names
                    .iter()
                    .position(|name| name.eq_ignore_ascii_case(wanted.trim()))
            })
        };
        let one = |wanted: &str| {
            by_name(wanted)
                .or_else(|| wanted.trim().parse::<usize>().ok()?.checked_sub(1))
                .filter(|&column| column < names.len())
        };
        let range = |(first, last): (&str, &str)| {
            let ends = (one(first)?, one(last)?);
            // `cell1..cell16` means those numbers, wherever sorting has put them.
            let numbers = by_name(first)
                .and(by_name(last))
                .and(names::numbered(&names[ends.0]).zip(names::numbered(&names[ends.1])));
            let columns: Vec<_> = match numbers.filter(|(first, last)| first.0 == last.0) {
                Some((first, last)) => {
                    let is_within = |name: (String, usize)| first <= name && name <= last;
                    (0..names.len())
                        .filter(|&column| names::numbered(&names[column]).is_some_and(is_within))
                        .collect()
                }
                None => (ends.0..=ends.1).collect(),
            };
            Some(columns).filter(|columns| !columns.is_empty())
        };
        let item = |item: &str| {
            one(item).map(|column| vec![column]).or_else(|| {
                ["..", ":", "-"]
                    .iter()
                    .find_map(|to| range(item.split_once(to)?))
            })
        };
        let items = || {
            choice
                .split(',')
                .map(item)
                .collect::<Option<Vec<_>>>()
                .map(|items| items.concat())
        };
        let Some(mut columns) = item(choice).or_else(items) else {
            let (column, path) = choice
                .match_indices('.')
                .find_map(|(dot, _)| Some((by_name(&choice[..dot])?, &choice[dot + 1..])))?;
            let path: Vec<_> = path.split('.').map(str::to_owned).collect();
            return path
                .iter()
                .all(|step| !step.is_empty())
                .then(|| vec![Self::Column(column, path)]);
        };
        let named: Vec<_> = columns
            .iter()
            .map(|&column| (column, &*names[column]))
            .collect();
        let mut places = names::places(&named, parser);
        places.retain(|place| place.columns().len() == columns.len());
        let in_order: Vec<_> = names::series(&named)
            .into_iter()
            .flat_map(|series| series.1)
            .collect();
        if in_order.len() == columns.len() {
            columns = in_order;
        }
        Some(match columns[..] {
            [column] => vec![Self::column(column)],
            _ if matches!(places[..], [Self::Planes(..) | Self::Cells(_, Some(_))]) => places,
            _ => {
                let planes = columns
                    .len()
                    .is_multiple_of(2)
                    .then(|| Self::Planes(columns.clone(), None));
                [Self::Cells(columns.clone(), None)]
                    .into_iter()
                    .chain(planes)
                    .chain([Self::Moves(columns)])
                    .collect()
            }
        })
    }

    /// The value of `--column` that chooses it, with `name` for each column.
    pub(super) fn describe(&self, name: impl Fn(usize) -> String) -> String {
        let columns = self.columns().iter().copied();
        match (
            self,
            columns.clone().min().unwrap_or(0),
            columns.max().unwrap_or(0),
        ) {
            (Self::Column(_, path), column, _) => [&[name(column)], &path[..]].concat().join("."),
            (_, first, last) => format!("{}..{}", name(first), name(last)),
        }
    }
}

fn bit(cell: &str) -> Option<bool> {
    match &*cell.trim().to_ascii_lowercase() {
        "true" => Some(true),
        "false" => Some(false),
        number => [0.0, 1.0]
            .iter()
            .position(|&bit| number.parse() == Ok(bit))
            .map(|bit| bit == 1),
    }
}

fn is_padding(cell: &str) -> bool {
    let words = ["", "?", "-", ".", "na", "nan", "none", "null"];
    words
        .iter()
        .any(|word| cell.trim().eq_ignore_ascii_case(word))
        || cell.trim().parse() == Ok(-1.0)
}

/// Takes off the apostrophe that keeps a spreadsheet from reading a cell as a formula.
#[inline]
pub(super) fn unguarded(cell: &[u8]) -> &[u8] {
    match cell {
        [b'\'', rest @ ..] if super::output::starts_formula(rest) && !rest.contains(&b'\'') => rest,
        _ => cell,
    }
}
