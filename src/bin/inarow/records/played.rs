//! The column of `--played`, and the notation of its moves.

use inarow::{Cell, Limits, Notation, Position, Reading, Written};

use super::cells::{self, Record};
use super::layout::Layout;
use super::place::Place;
use super::stream::Stream;
use super::{DataError, SAMPLE};
use crate::show::words::{excerpt, with_flags};
use crate::text::Charset;

/// A notation beats a rival only if the moves that it alone fits outnumber the rival's by this much.
const MARGIN: usize = 4;

pub(super) struct Played {
    place: Place,
    style: Reading,
}

impl Played {
    /// Of notations that fit equally well it takes the positions' own, and then the convention.
    pub(super) fn settle(
        layout: &Layout,
        stream: &mut Stream,
        column: &str,
        asked: Option<Notation>,
        limits: &Limits,
    ) -> Result<Self, DataError> {
        use Notation::{Cells0, Cells1, Columns, Columns0, Letters, Names, Pairs, Pairs1};

        let charset = stream.charset();
        let names: Vec<_> = layout
            .columns
            .list()
            .iter()
            .map(|column| charset.text(column.name.trim_ascii()).into_owned())
            .collect();
        let place =
            Place::chosen(column, &names, &layout.parser).and_then(|mut places| places.pop());
        let place = place.ok_or_else(|| {
            DataError::NoSuchColumn(format!(
                "there is no column '{}' for --played: the columns are {}",
                excerpt(column),
                names.join(", ")
            ))
        })?;
        let mut sample = Vec::new();
        for span in stream.peek(layout.syntax, 0, SAMPLE)? {
            let mut record = Record::default();
            record.split(&stream.text()[span], layout.syntax);
            let reading = layout.reading(&mut record, charset, limits).ok();
            sample.extend(reading.and_then(|reading| {
                Some((reading, text(&place, layout, &record.cells, charset).ok()?))
            }));
        }
        let style = |notation| layout.parser.clone().with_notation(notation).empty();
        let (Some((first, _)), None) = (sample.first(), asked) else {
            return Ok(Self {
                place,
                style: asked.map_or_else(|| layout.parser.empty(), style),
            });
        };
        let usual: &[_] = if first.position.game().gravity() {
            &[Columns, Columns0, Letters]
        } else {
            &[Cells0, Cells1]
        };
        let own = first.moves.as_ref().map(|_| first.clone());
        let has_own = own.is_some();
        let others = [Names]
            .iter()
            .chain(usual)
            .chain(&[Pairs, Pairs1])
            .copied()
            .map(style);
        let read = |style: Reading| {
            let cells: Vec<_> = sample
                .iter()
                .map(|(before, text)| style.read_move(&before.position, text).ok())
                .collect();
            (cells, style)
        };
        let trials: Vec<_> = own.into_iter().chain(others).map(read).collect();
        let best = (0..trials.len())
            .rev()
            .max_by_key(|&at| trials[at].0.iter().flatten().count())
            .unwrap_or(0);
        let (cells, style) = &trials[best];
        let is_conventional = (has_own && best == 0) || style.notation() != Some(Cells0);
        let is_rival = |(theirs, _): &&(Vec<Option<Cell>>, Reading)| {
            let count = |test: fn((&Option<Cell>, &Option<Cell>)) -> bool| {
                cells.iter().zip(theirs).filter(|&pair| test(pair)).count()
            };
            let (ahead, behind) = (
                count(|pair| matches!(pair, (Some(_), None))),
                count(|pair| matches!(pair, (None, Some(_)))),
            );
            count(|pair| matches!(pair, (Some(one), Some(other)) if one != other)) > 0
                && ahead <= MARGIN * behind
                && (behind > 0 || !is_conventional)
        };
        match trials.iter().find(is_rival) {
            Some((_, rival)) => Err(DataError::Refused(format!(
                "the played moves could be {}, or {}: choose with --played-notation",
                style.moves_are(),
                rival.moves_are()
            ))),
            None => Ok(Self {
                place,
                style: style.clone(),
            }),
        }
    }

    pub(super) fn how(&self) -> &'static str {
        self.style.moves_are()
    }

    /// The record's move, which must be legal in `position`.
    pub(super) fn read(
        &self,
        layout: &Layout,
        cells: &[cells::Cell<'_>],
        charset: Charset,
        position: &Position,
    ) -> Result<Cell, String> {
        let read = |text: String| {
            self.style
                .read_move(position, &text)
                .map_err(|error| with_flags(error).to_string())
        };
        text(&self.place, layout, cells, charset)
            .and_then(read)
            .map_err(|cause| format!("the played move: {cause}"))
    }
}

fn text(
    place: &Place,
    layout: &Layout,
    cells: &[cells::Cell<'_>],
    charset: Charset,
) -> Result<String, String> {
    match place.written(cells, charset, &layout.parser)? {
        Written::Text(text) if !text.trim().is_empty() => Ok(text.into_owned()),
        _ => Err("there is none".to_owned()),
    }
}
