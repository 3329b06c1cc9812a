//! Labels the records of a chunk: it reads them all, finds their statuses in one batch, and then
//! writes each, after a search where the fields need one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use inarow::{Batch, Cell, Position, Status, Unproved};

use super::batch::BatchLabeller;
use super::format::Naming;
use super::labeller::{Labeller, Labels};
use super::output::{Ending, Output};
use super::threads::Threads;
use super::{Summary, VERDICTS};
use crate::records::cut::{Chunk, Record, is_comment};
use crate::records::layout::{Layout, Played, Unread};
use crate::show::words::excerpt;

/// What every thread needs to label one file.
pub(super) struct Worker<'a> {
    pub(super) layout: &'a Layout,
    pub(super) batch: Option<BatchLabeller<'a>>,
    pub(super) played: Option<&'a Played>,
    pub(super) output: &'a Output<'a>,
    pub(super) labeller: &'a Labeller,
    pub(super) threads: &'a Arc<Threads>,
}

/// The output for a chunk. If the run is cancelled, it has only the first records.
pub(super) struct Labelled {
    pub(super) text: Vec<u8>,
    pub(super) summary: Summary,
}

/// What a record holds.
enum Content {
    /// The next of the chunk's positions.
    Position {
        /// Reading it counts against the record's time limit.
        spent: Duration,
        played: Option<Cell>,
    },
    /// A board whose legality a limit left open is no bad record: its fields are all unknown.
    Unproved(Box<Unproved>),
    Bad(String),
}

/// A record that has been read, and written up to our fields.
struct Begun {
    /// Where its own cells end in the draft's text.
    end: usize,
    naming: Naming,
    content: Content,
}

/// A chunk whose records have been read. `text` has their own cells, still without the fields we add.
struct Draft {
    text: Vec<u8>,
    records: Vec<Begun>,
    positions: Vec<Position>,
    comments: u64,
}

impl Worker<'_> {
    pub(super) fn label(&self, chunk: &Chunk) -> Labelled {
        let mut summary = Summary::default();
        if let Some(batch) = &self.batch
            && let Some(text) = batch.label(chunk, self.threads)
        {
            summary.records = chunk.records.len() as u64;
            return Labelled { text, summary };
        }
        let draft = self.draft(chunk);
        summary.comments = draft.comments;
        let mut text = Vec::with_capacity(draft.text.len() + 24 * draft.records.len());
        let mut statuses = statuses(&draft.positions).unwrap_or_default().into_iter();
        let mut positions = draft.positions.iter();
        let mut start = 0;
        for record in &draft.records {
            let row_start = text.len();
            text.extend_from_slice(&draft.text[start..record.end]);
            start = record.end;
            let mut writer = self.output.writer(record.naming, &mut text);
            let ending = match &record.content {
                &Content::Position { spent, played } => {
                    let position = positions.next().expect("a position was read");
                    let mut labels = Labels::new(statuses.next(), played);
                    if !self.complete(position, &mut labels, spent) {
                        text.truncate(row_start);
                        break;
                    }
                    if let Some(at) = VERDICTS.iter().position(|&it| labels.verdict == Some(it)) {
                        summary.verdicts[at] += 1;
                    }
                    self.labeller
                        .write(position, position.game(), &labels, &mut writer)
                }
                Content::Unproved(it) => {
                    self.labeller
                        .write(&it.board, it.game, &Labels::default(), &mut writer)
                }
                Content::Bad(error) => Ending::Bad(error),
            };
            self.output.end(writer, ending);
            summary.count(ending, self.output.file);
        }
        Labelled { text, summary }
    }

    /// Adds to `labels` whatever takes a search. Returns `false` if the run was cancelled meanwhile.
    #[inline]
    fn complete(&self, position: &Position, labels: &mut Labels, mut spent: Duration) -> bool {
        if labels.status.is_none() {
            labels.status = position.status(&self.threads.no_search);
        }
        if labels.status.is_some() && self.labeller.needs_only_status {
            return true;
        }
        if self.labeller.wants_advice() {
            let started = Instant::now();
            self.threads.search(spent, |limits| {
                self.labeller.advise(position, labels, limits)
            });
            spent += started.elapsed();
        }
        self.threads.search(spent, |limits| {
            self.labeller.prove(position, labels, limits)
        });
        !self.threads.is_cancelled()
    }

    fn draft(&self, chunk: &Chunk) -> Draft {
        let mut draft = Draft {
            text: Vec::with_capacity(chunk.text.len()),
            records: Vec::with_capacity(chunk.records.len()),
            positions: Vec::with_capacity(chunk.records.len()),
            comments: 0,
        };
        let mut record = Record::default();
        // JSON output is UTF-8, so every cell has to be decoded, and bytes that do not fit would be lost.
        let may_garble = self.output.delimiter.is_none() && !chunk.charset.fits(&chunk.text);
        for span in &chunk.records {
            record.load(chunk, span);
            if record.is_blank() && !self.layout.is_empty_board(&record) {
                draft.comments += u64::from(is_comment(record.raw));
                continue;
            }
            let fit = self
                .layout
                .fit(&mut record)
                .and_then(|()| self.check_output(&record, may_garble));
            let content = match fit.and_then(|()| self.read(&record, &mut draft.positions)) {
                Ok(Content::Unproved(_)) if self.threads.is_cancelled() => break,
                Ok(content) => content,
                Err(cause) => Content::Bad(chunk.blame(span.start, cause)),
            };
            let naming = self.output.begin(&record, &mut draft.text);
            let end = draft.text.len();
            draft.records.push(Begun {
                end,
                naming,
                content,
            });
        }
        draft
    }

    /// A record that the output cannot hold whole is a bad one, so that nothing is lost unseen.
    #[inline]
    fn check_output(&self, record: &Record<'_>, may_garble: bool) -> Result<(), String> {
        if may_garble && !record.charset.fits(record.raw) {
            let name = record.charset.name();
            return Err(format!(
                "the text is not {name}: name its encoding with --encoding"
            ));
        } else if let Some((key, _)) = record.strays.first()
            && self.output.delimiter.is_some()
        {
            let key = excerpt(&record.charset.text(key));
            return Err(format!(
                "'{key}' has no column, since the first records lack it: use --format jsonl"
            ));
        }
        Ok(())
    }

    #[inline]
    fn read(&self, record: &Record<'_>, positions: &mut Vec<Position>) -> Result<Content, String> {
        let limits = &self.threads.limits;
        let started = limits.time().map(|_| Instant::now());
        let position = match self.layout.position(record, limits) {
            Ok(position) => position,
            Err(Unread::Position(ref error)) if let Some(board) = error.unproved() => {
                return Ok(Content::Unproved(board.clone().into()));
            }
            Err(unread) => return Err(unread.message()),
        };
        let played = self.played.map(|played| played.read(record, &position));
        let played = played.transpose()?;
        positions.push(position);
        let spent = started.map_or(Duration::ZERO, |at| at.elapsed());
        Ok(Content::Position { spent, played })
    }
}

/// `None` if the positions are of several games, or gravity calls for a search.
fn statuses(positions: &[Position]) -> Option<Vec<Status>> {
    let game = positions.first()?.game();
    if game.gravity() {
        return None;
    }
    let mut batch = Batch::new(game);
    for position in positions {
        batch.push(position).ok()?;
    }
    let mut statuses = Vec::new();
    batch.statuses(&mut statuses).ok()?;
    Some(statuses)
}
