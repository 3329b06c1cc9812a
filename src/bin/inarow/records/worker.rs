//! Labels the records of a chunk: it reads them all, finds their statuses in one batch, and then
//! writes each, after a search where the fields need one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use inarow::{Batch, Cell, Position, Status, Unproved};

use super::cells::Record;
use super::express::Express;
use super::format::Naming;
use super::labeller::{Labeller, Labels};
use super::layout::Layout;
use super::output::Output;
use super::played::Played;
use super::stream::Chunk;
use super::threads::Threads;
use super::{Summary, VERDICTS};
use crate::show::words::with_flags;

/// What every thread needs to label one file.
pub(super) struct Worker<'a> {
    pub(super) layout: &'a Layout,
    pub(super) express: Option<Express<'a>>,
    pub(super) played: Option<&'a Played>,
    pub(super) output: &'a Output<'a>,
    pub(super) labeller: &'a Labeller,
    pub(super) threads: &'a Arc<Threads>,
}

enum Found {
    /// It is next among the positions, and reading it took this long. The played move comes with it.
    Position(Duration, Option<Cell>),
    /// A board whose legality a limit left open is no bad record: its fields are all unknown.
    Unproved(Box<Unproved>),
}

/// The records of a chunk, up to our fields.
struct Draft {
    text: Vec<u8>,
    /// Where each record's text ends, and what it holds or why it is a bad one.
    records: Vec<(usize, Naming, Result<Found, String>)>,
    positions: Vec<Position>,
}

impl Worker<'_> {
    /// Whole rows, and what became of them. If the run is cancelled, they are only the first ones.
    pub(super) fn label(&self, chunk: &Chunk) -> (Vec<u8>, Summary) {
        let (labeller, limits, mut summary) =
            (self.labeller, &self.threads.limits, Summary::default());
        if let Some(rows) = self.express.as_ref().and_then(|it| it.label(chunk, limits)) {
            summary.records = chunk.records.len() as u64;
            return (rows, summary);
        }
        let draft = self.draft(chunk);
        let mut out = Vec::with_capacity(draft.text.len() + 24 * draft.records.len());
        let mut statuses = detect(&draft.positions).unwrap_or_default().into_iter();
        let (mut positions, mut start) = (draft.positions.iter(), 0);
        for (end, naming, found) in &draft.records {
            let row = out.len();
            out.extend_from_slice(&draft.text[std::mem::replace(&mut start, *end)..*end]);
            let mut pen = self.output.pen(*naming, &mut out);
            let is_complete = match found {
                Ok(Found::Position(spent, played)) => {
                    let position = positions.next().expect("a position was read");
                    let status = statuses
                        .next()
                        .or_else(|| position.status(&self.threads.hurried));
                    let mut labels = Labels::of(status, *played);
                    if labels.status.is_none() || !labeller.needs_only_status {
                        let prove = |limits: &_| labeller.prove(position, &mut labels, limits);
                        self.threads.search(*spent, prove);
                        if self.threads.is_cancelled() {
                            out.truncate(row);
                            break;
                        }
                    }
                    if let Some(at) = VERDICTS.iter().position(|&it| labels.verdict == Some(it)) {
                        summary.verdicts[at] += 1;
                    }
                    Ok(labeller.write(position, position.game(), &labels, &mut pen))
                }
                Ok(Found::Unproved(it)) => {
                    Ok(labeller.write(&it.board, it.game, &Labels::default(), &mut pen))
                }
                Err(error) => {
                    let file = self.output.file.map(|file| format!(" (in {file})"));
                    summary
                        .first_bad
                        .get_or_insert_with(|| error.clone() + &file.unwrap_or_default());
                    Err(&**error)
                }
            };
            self.output.end(pen, is_complete);
            summary.records += 1;
            summary.unknown += u64::from(is_complete == Ok(false));
            summary.bad += u64::from(is_complete.is_err());
        }
        (out, summary)
    }

    fn draft(&self, chunk: &Chunk) -> Draft {
        let mut draft = Draft {
            text: Vec::with_capacity(chunk.text.len()),
            records: Vec::with_capacity(chunk.records.len()),
            positions: Vec::with_capacity(chunk.records.len()),
        };
        let (is_json, mut record) = (self.output.delimiter.is_none(), Record::default());
        // JSON is UTF-8, so there every cell has to be decoded.
        let may_garble = is_json && !chunk.charset.fits(&chunk.text);
        for span in &chunk.records {
            record.split(chunk, span);
            if record.is_blank() && !self.layout.is_empty_board(&record) {
                continue;
            }
            let mut fit = self.layout.fit(&mut record, is_json);
            if may_garble && !chunk.charset.fits(record.raw) {
                let name = chunk.charset.name();
                fit = Err(format!(
                    "the text is not {name}: name its encoding with --encoding"
                ));
            }
            let found = fit.and_then(|()| self.read(&record, &mut draft.positions));
            if matches!(found, Ok(Found::Unproved(_))) && self.threads.is_cancelled() {
                break;
            }
            let place = |cause| format!("line {}: {cause}", chunk.line_at(span.start));
            let naming = self.output.start(&record, &mut draft.text);
            draft
                .records
                .push((draft.text.len(), naming, found.map_err(place)));
        }
        draft
    }

    #[inline]
    fn read(&self, record: &Record<'_>, positions: &mut Vec<Position>) -> Result<Found, String> {
        let started = self.threads.limits.time().map(|_| Instant::now());
        let position = match self.layout.read(record, &self.threads.limits)? {
            Ok(position) => position,
            Err(ref error) if let Some(board) = error.unproved() => {
                return Ok(Found::Unproved(board.clone().into()));
            }
            Err(error) => return Err(with_flags(error).to_string()),
        };
        let played = self.played.map(|played| played.read(record, &position));
        let (played, spent) = (played.transpose()?, started.map(|at| at.elapsed()));
        positions.push(position);
        Ok(Found::Position(spent.unwrap_or_default(), played))
    }
}

/// The statuses, unless the positions are of several games or gravity calls for a search.
fn detect(positions: &[Position]) -> Option<Vec<Status>> {
    let game = positions.first()?.game();
    let (mut batch, mut statuses) = ((!game.gravity()).then(|| Batch::new(game))?, Vec::new());
    positions.iter().try_for_each(|it| batch.push(it)).ok()?;
    batch.statuses(&mut statuses).ok().map(|()| statuses)
}
