//! Labels the records of a chunk: it reads them all, finds their statuses in one batch, and then
//! writes each, after a search where the fields need one.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use inarow::{Batch, Cell, Limits, Player, Position, Status, Unproved};

use super::Summary;
use super::cells::Record;
use super::express::Express;
use super::fields::{Labeller, Labels, VERDICTS};
use super::layout::Layout;
use super::output::{Naming, Output};
use super::played::Played;
use super::stream::Chunk;
use super::threads::Threads;
use crate::show::words::with_flags;

/// What every thread needs to label one file.
pub(super) struct Worker<'a> {
    pub(super) layout: &'a Layout,
    pub(super) express: Option<Express<'a>>,
    pub(super) played: Option<&'a Played>,
    pub(super) output: &'a Output,
    pub(super) labeller: &'a Labeller,
    pub(super) limits: &'a Limits,
    pub(super) threads: &'a Arc<Threads>,
}

enum Found {
    /// It is next among the positions, and reading it took this long. The played move comes with it.
    Position(Duration, Option<Cell>),
    /// A board whose legality a limit left open is no bad record: its fields are all unknown.
    Unproved(Box<Unproved>),
    Bad(Box<str>),
}

/// The records of a chunk, up to our fields.
#[derive(Default)]
struct Draft {
    text: Vec<u8>,
    /// Where each record's text ends.
    records: Vec<(usize, Naming, Found)>,
    positions: Vec<Position>,
}

impl Worker<'_> {
    /// Whole rows, and what became of them. If the run is cancelled, they are only the first ones.
    pub(super) fn label(&self, chunk: &Chunk) -> (Vec<u8>, Summary) {
        if let Some(rows) = self
            .express
            .as_ref()
            .and_then(|express| express.label(chunk, self.limits))
        {
            return (
                rows,
                Summary {
                    records: chunk.records.len() as u64,
                    ..Summary::default()
                },
            );
        }
        let draft = self.read(chunk);
        let statuses = detect(&draft.positions);
        let (mut out, mut summary) = (
            Vec::with_capacity(draft.text.len() + 24 * draft.records.len()),
            Summary::default(),
        );
        let (mut positions, mut start) = (draft.positions.iter().enumerate(), 0);
        for (end, naming, found) in draft.records {
            let row = out.len();
            out.extend_from_slice(&draft.text[std::mem::replace(&mut start, end)..end]);
            let is_proved = match found {
                Found::Position(spent, played) => {
                    let (at, position) = positions.next().expect("a position was read");
                    let mut labels = Labels::of(statuses.get(at).copied());
                    labels.played = played;
                    if labels.status.is_none() || !self.labeller.needs_only_status() {
                        self.threads.search(spent, |limits| {
                            self.labeller.prove(position, &mut labels, limits)
                        });
                        if self.threads.is_cancelled() {
                            out.truncate(row);
                            break;
                        }
                        VERDICTS
                            .iter()
                            .zip(&mut summary.verdicts)
                            .for_each(|(&verdict, count)| {
                                *count += u64::from(labels.verdict == Some(verdict))
                            });
                    }
                    self.output.end(
                        naming,
                        (position, position.game().mark(Player::A)),
                        &labels,
                        &mut out,
                    )
                }
                Found::Unproved(unproved) => self.output.end(
                    naming,
                    (&unproved.board, unproved.game.mark(Player::A)),
                    &Labels::default(),
                    &mut out,
                ),
                Found::Bad(error) => {
                    self.output.end_with_error(naming, &error, &mut out);
                    summary.bad += 1;
                    summary.first_bad.get_or_insert(error.into());
                    true
                }
            };
            summary.records += 1;
            summary.unknown += u64::from(!is_proved);
        }
        (out, summary)
    }

    fn read(&self, chunk: &Chunk) -> Draft {
        let Self {
            layout,
            output,
            limits,
            ..
        } = self;
        let (mut draft, mut record) = (Draft::default(), Record::default());
        draft.text.reserve(chunk.text.len());
        draft.records.reserve(chunk.records.len());
        draft.positions.reserve(chunk.records.len());
        // JSON is UTF-8, so there every cell has to be decoded.
        let may_garble = output.is_json() && !chunk.charset.fits(&chunk.text);
        for span in &chunk.records {
            let raw = &chunk.text[span.clone()];
            record.split(raw, layout.syntax);
            if record.is_blank() && !layout.is_empty_board(raw.len()) {
                continue;
            }
            let first = layout.columns.first(&record);
            let misfit = layout.fit(&mut record, output.is_json());
            let naming = output.start(raw, &record, chunk.charset, &mut draft.text);
            let garbled = (may_garble && !chunk.charset.fits(raw)).then(|| {
                format!(
                    "the text is not {}: name its encoding with --encoding",
                    chunk.charset.name()
                )
            });
            let started = limits.time().map(|_| Instant::now());
            let read = match garbled
                .or(record.flaw.take().map(Cow::into_owned))
                .or(misfit)
            {
                Some(flaw) => Err(flaw),
                None => layout.read(&record.cells, first, chunk.charset, limits),
            };
            let bad = |cause: &dyn std::fmt::Display| {
                Found::Bad(format!("line {}: {cause}", chunk.line_at(span.start)).into())
            };
            let found = match read {
                Ok(Ok(position)) => match self
                    .played
                    .map(|played| played.read(layout, &record.cells, chunk.charset, &position))
                    .transpose()
                {
                    Ok(played) => {
                        draft.positions.push(position);
                        Found::Position(
                            started.map_or(Duration::ZERO, |started| started.elapsed()),
                            played,
                        )
                    }
                    Err(cause) => bad(&cause),
                },
                Ok(Err(error)) => match error.unproved() {
                    Some(_) if self.threads.is_cancelled() => break,
                    Some(unproved) => Found::Unproved(Box::new(unproved.clone())),
                    None => bad(&with_flags(error)),
                },
                Err(cause) => bad(&cause),
            };
            draft.records.push((draft.text.len(), naming, found));
        }
        draft
    }
}

/// The statuses; or none, if they are of several games or gravity calls for a search.
fn detect(positions: &[Position]) -> Vec<Status> {
    let mut statuses = Vec::new();
    if let Some(first) = positions.first().filter(|first| !first.game().gravity()) {
        let mut batch = Batch::new(first.game());
        let detected = positions
            .iter()
            .try_for_each(|position| batch.push(position))
            .and_then(|()| batch.statuses(&mut statuses));
        statuses.truncate(detected.map_or(0, |()| usize::MAX));
    }
    statuses
}
