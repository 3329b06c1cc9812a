//! The column of `--played`, and the notation of its moves.

use inarow::Notation::{self, Cells0, Cells1, Columns, Columns0, Letters, Names, Pairs, Pairs1};
use inarow::{Cell, Game, Limits, Position, Reading, Written};

use super::cells::Record;
use super::layout::Layout;
use super::place::Place;
use super::stream::Chunk;
use super::{DataError, Result, refuse};
use crate::show::words::{excerpt, with_flags};

/// A notation beats a rival only if the moves that it alone fits outnumber the rival's by this much.
const MARGIN: usize = 4;

pub(super) struct Played {
    place: Place,
    style: Reading,
}

impl Played {
    pub(super) fn settle(
        layout: &Layout,
        head: &Chunk,
        column: &str,
        asked: Option<Notation>,
        limits: &Limits,
    ) -> Result<Self> {
        let (names, parser) = (&layout.columns.names, &layout.parser);
        let Some(place) = Place::chosen(column, names, parser).and_then(|mut all| all.pop()) else {
            let (column, names) = (excerpt(column), names.join(", "));
            let cause =
                format!("there is no column '{column}' for --played: the columns are {names}");
            return Err(DataError::NoSuchColumn(cause));
        };
        let read = |mut record| {
            let before = layout.reading(&mut record, limits).ok()?;
            Some((before, text(&place, &record, parser.game()).ok()?))
        };
        let sample: Vec<_> = head.rows().filter_map(read).collect();
        let style = |notation| parser.clone().with_notation(notation).empty();
        let style = match asked {
            Some(notation) => style(notation),
            None if sample.is_empty() => parser.empty(),
            None => likeliest(&sample, style)?,
        };
        Ok(Self { place, style })
    }

    pub(super) fn how(&self) -> &'static str {
        self.style.moves_are()
    }

    /// The record's move, which must be legal in `position`.
    pub(super) fn read(&self, record: &Record<'_>, position: &Position) -> Result<Cell, String> {
        let bad = |cause| format!("the played move: {cause}");
        let text = text(&self.place, record, position.game()).map_err(bad)?;
        let cell = self.style.read_move(position, &text);
        cell.map_err(|error| bad(with_flags(error).to_string()))
    }
}

/// Of notations that fit equally well it takes the positions' own, and then the convention.
fn likeliest(sample: &[(Reading, String)], style: impl Fn(Notation) -> Reading) -> Result<Reading> {
    let first = &sample[0].0;
    let usual: &[_] = match first.position.game().gravity() {
        true => &[Names, Columns, Columns0, Letters, Pairs, Pairs1],
        false => &[Names, Cells0, Cells1, Pairs, Pairs1],
    };
    let own = first.moves.as_ref().map(|_| first.clone());
    let styles: Vec<_> = own
        .into_iter()
        .chain(usual.iter().map(|&it| style(it)))
        .collect();
    let trial = |style: &Reading| {
        let read = |(before, text): &(Reading, String)| style.read_move(&before.position, text);
        sample.iter().map(read).map(Result::ok).collect::<Vec<_>>()
    };
    let trials: Vec<_> = styles.iter().map(trial).collect();
    let fitted = |&at: &usize| trials[at].iter().flatten().count();
    let best = (0..trials.len()).rev().max_by_key(fitted).unwrap_or(0);
    let is_own = first.moves.is_some() && best == 0;
    let is_conventional = is_own || styles[best].notation() != Some(Cells0);
    for (rival, theirs) in styles.iter().zip(&trials) {
        let pairs = || trials[best].iter().zip(theirs);
        let ahead = pairs().filter(|it| matches!(it, (Some(_), None))).count();
        let behind = pairs().filter(|it| matches!(it, (None, Some(_)))).count();
        let differs = pairs().any(|pair| matches!(pair, (Some(one), Some(other)) if one != other));
        if differs && ahead <= MARGIN * behind && (behind > 0 || !is_conventional) {
            let (one, other) = (styles[best].moves_are(), rival.moves_are());
            let doubt = format!("the played moves could be {one}, or {other}");
            return refuse(doubt + ": choose with --played-notation");
        }
    }
    Ok(styles[best].clone())
}

fn text(place: &Place, record: &Record<'_>, game: Game) -> Result<String, String> {
    match place.written(record, game)? {
        Written::Text(text) if !text.trim().is_empty() => Ok(text.into_owned()),
        _ => Err("there is none".to_owned()),
    }
}
