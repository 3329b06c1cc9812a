//! Labels the records of a chunk.
//!
//! A record whose position has been seen before is written at once. Any other leaves a hole in the
//! output, and the holes are filled together: by the batch detector, and then if need be by the
//! [`crew`].

use std::borrow::Cow;
use std::ops::Range;
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

use super::DataError;
use super::cells::{Cell, Record};
use super::chunks::Chunk;
use super::crew::{self, Job};
use super::fields::Labels;
use super::output::Naming;
use super::pipeline::{Plan, Summary, Turn};
use super::place::{Place, unguarded};
use super::recent::Recent;
use super::source::text;
use super::syntax::{Syntax, lines_in};
use crate::detect::Batch;
use crate::notation::{ParseError, excerpt};
use crate::position::Position;
use crate::rules::{Mark, Player, Status};

/// Output is written before the end of a chunk once there is this much, or this many holes.
const MAX_DRAFT: usize = 1 << 21;
const MAX_JOBS: usize = 1 << 14;
/// The answers are forgotten when they take about this many bytes.
const MAX_REMEMBERED: usize = 1 << 23;
/// On a larger board, repeats are too rare to look for where the answer is cheap.
const SMALL_BOARD: usize = 12;

/// What follows a record's own cells. The ranges are in [`Worker::endings`].
#[derive(Clone)]
enum Answer {
    Proved(Range<usize>),
    /// With some field unknown.
    Partial(Range<usize>),
    /// Why the position is refused.
    Bad(Box<str>),
    /// It is among the jobs.
    Awaited,
}

pub(super) struct Worker<'a> {
    plan: &'a Plan<'a>,
    pub(super) summary: Summary,
    recent: Recent,

    /// Which of `answers` belongs to each position, by [`Self::key`].
    known: FxHashMap<Box<[u8]>, usize>,
    answers: Vec<Answer>,
    endings: Vec<u8>,
    /// The bytes in keys and errors.
    remembered: usize,

    /// The output so far, and the place and the answer of each hole in it.
    draft: Vec<u8>,
    holes: Vec<(usize, usize)>,
    jobs: Vec<Job>,
    /// For each job, the answer that it will give and the names to use.
    awaited: Vec<(usize, Naming)>,

    batch: Batch,
    statuses: Vec<Status>,
    key: Vec<u8>,
    filled: Vec<u8>,
}

/// Counts lines only as far as the records that need a number.
struct LineCounter<'a> {
    text: &'a [u8],
    offset: usize,
    line: u64,
}

impl LineCounter<'_> {
    fn at(&mut self, offset: usize) -> u64 {
        self.line += lines_in(&self.text[self.offset..offset]);
        self.offset = offset;
        self.line
    }
}

impl<'a> Worker<'a> {
    pub(super) fn new(plan: &'a Plan<'a>) -> Self {
        Self {
            plan,
            summary: Summary::default(),
            recent: Recent::default(),
            known: FxHashMap::default(),
            answers: Vec::new(),
            endings: Vec::new(),
            remembered: 0,
            draft: Vec::new(),
            holes: Vec::new(),
            jobs: Vec::new(),
            awaited: Vec::new(),
            batch: Batch::new(plan.layout.reader.game()),
            statuses: Vec::new(),
            key: Vec::new(),
            filled: Vec::new(),
        }
    }

    pub(super) fn label(
        &mut self,
        chunk: &Chunk,
        turn: &mut Turn<'_, '_>,
    ) -> Result<(), DataError> {
        let (text, syntax) = (chunk.text(), self.plan.layout.syntax);
        let mut lines = LineCounter {
            text,
            offset: 0,
            line: chunk.line,
        };
        let is_by_line = syntax.ends_at_each_line(text);
        let (mut record, mut at) = (Record::default(), 0);
        while at < text.len() {
            let (start, before) = (at, self.summary.records);
            while self.draft.len() < MAX_DRAFT && self.jobs.len() < MAX_JOBS {
                if is_by_line {
                    let (length, count) = self.recent.copy(&text[at..], &mut self.draft, MAX_DRAFT);
                    at += length;
                    self.summary.records += count;
                }
                let cut = syntax.cut(&text[at..], true);
                let Some(cut) = cut.map_err(|excess| DataError::at(lines.at(at), excess))? else {
                    break;
                };
                let (raw, row) = (&text[at..][cut.record.clone()], self.draft.len());
                if self.add(raw, &mut record, || lines.at(at + cut.record.start)) && is_by_line {
                    self.recent
                        .insert(&text[at..], cut.next, &self.draft[row..]);
                }
                at += cut.next;
            }
            let steps = if self.plan.is_sized {
                let share = |offset: usize| chunk.weight * offset as u64 / text.len() as u64;
                share(at) - share(start)
            } else {
                self.summary.records - before
            };
            self.flush(turn, steps)?;
        }
        Ok(())
    }

    /// Adds a record to the draft, and returns whether its output is whole and fully proved.
    fn add<'t>(
        &mut self,
        raw: &'t [u8],
        record: &mut Record<'t>,
        line: impl FnOnce() -> u64,
    ) -> bool {
        let Plan { layout, output, .. } = self.plan;
        if layout.syntax == Syntax::JsonArray && raw == b"]" {
            return false;
        }
        record.split(raw, layout.syntax);
        if record.is_blank() && layout.empty_board != Some(raw.len()) {
            return false;
        }
        self.summary.records += 1;
        let first = layout.columns.first(record);
        let misfit = self.fit(record);
        let naming = output.start(raw, record, &mut self.draft);
        let cause = match record.flaw.take().or(misfit) {
            Some(flaw) => flaw,
            None => {
                let answer = self.answer(record, first, naming);
                match &self.answers[answer] {
                    Answer::Bad(cause) => Cow::Borrowed(&**cause),
                    Answer::Awaited => {
                        self.holes.push((self.draft.len(), answer));
                        return false;
                    }
                    known @ (Answer::Proved(ending) | Answer::Partial(ending)) => {
                        let is_proved = matches!(known, Answer::Proved(_));
                        self.draft.extend_from_slice(&self.endings[ending.clone()]);
                        self.summary.unknown += u64::from(!is_proved);
                        return is_proved;
                    }
                }
            }
        };
        let line = line();
        let error = format!("line {line}: {cause}");
        output.end_with_error(naming, &error, &mut self.draft);
        self.summary.bad += 1;
        self.summary.first_bad.get_or_insert((line, error));
        false
    }

    /// Brings a record's cells into the file's columns, and says why if it does not fit them.
    fn fit(&self, record: &mut Record<'_>) -> Option<Cow<'static, str>> {
        let Plan { layout, output, .. } = self.plan;
        let width = layout.columns.list().len();
        if layout.syntax.is_json() && record.flaw.is_none() {
            let stray = layout.columns.arrange(record)?;
            let key = record.keys.get(stray).filter(|_| !output.takes_any_key())?;
            let key = excerpt(&text(key));
            return Some(
                format!("no column is '{key}', which the first records lack: use --format jsonl")
                    .into(),
            );
        }
        let count = record.cells.len();
        if count == width {
            return None;
        }
        let misfit =
            || Some(format!("the row has {count} cells, but the file has {width} columns").into());
        if count < width {
            return if layout.place.is_within(count) {
                None
            } else {
                misfit()
            };
        }
        record.is_irregular = true;
        let surplus = record.cells.split_off(width - 1);
        if surplus[1..]
            .iter()
            .all(|cell| cell.text.trim_ascii().is_empty())
        {
            record.cells.extend(surplus.into_iter().next());
            return None;
        }
        // The last column takes the rest, so that nothing is lost and our fields stay in line.
        let delimiter = match layout.syntax {
            Syntax::Delimited(delimiter) => delimiter,
            Syntax::Spaced => b' ',
            _ => b',',
        };
        let rest: Vec<_> = surplus.iter().map(|cell| &cell.text[..]).collect();
        record.cells.push(Cell::quoted(rest.join(&delimiter)));
        misfit()
    }

    /// Finds the answer for a record's position, or sets about it.
    fn answer(&mut self, record: &Record<'_>, first: Option<Mark>, naming: Naming) -> usize {
        let Plan {
            layout,
            limits,
            labeller,
            ..
        } = self.plan;
        let reader = self.plan.reader(first);
        let compact = self.key(&record.cells, first, naming);
        if let Some(&answer) = self.known.get(&self.key[..]) {
            return answer;
        }
        let started = limits.time().map(|_| Instant::now());
        let quick = reader.read_compact(&self.key[compact], limits);
        let game = reader.game();
        let is_cheap = quick.is_some() && labeller.needs_only_status() && !game.gravity();
        if !is_cheap || game.cells() <= SMALL_BOARD {
            self.remembered += self.key.len();
            self.known.insert(self.key[..].into(), self.answers.len());
        }
        let read = quick.map_or_else(
            || reader.read(&layout.place.written(&record.cells), limits),
            Ok,
        );
        let spent = started.map_or(Duration::ZERO, |started| started.elapsed());
        let answer = self.receive(read, spent, naming);
        self.answers.push(answer);
        self.answers.len() - 1
    }

    /// Makes a key of all that the answer depends on, and returns where in it the position is, if
    /// it may have a byte for each cell.
    fn key(&mut self, cells: &[Cell<'_>], first: Option<Mark>, naming: Naming) -> Range<usize> {
        self.key.clear();
        self.key.push(first.map_or(0, |mark| mark.as_char() as u8));
        self.key.extend_from_slice(bytemuck::bytes_of(&naming.0));
        let start = self.key.len();
        let columns = match &self.plan.layout.place {
            Place::Column(column) => {
                self.key.extend_from_slice(unguarded(&cells[*column].text));
                return start..self.key.len();
            }
            Place::Cells(columns, _) => columns.iter().map(|&at| cells[at].text.trim_ascii()),
        };
        if columns.clone().all(|cell| cell.len() == 1 && cell != b"/") {
            self.key.extend(columns.map(|cell| cell[0]));
            return start..self.key.len();
        }
        for cell in columns {
            self.key
                .extend_from_slice(&(cell.len() as u32).to_le_bytes());
            self.key.extend_from_slice(cell);
        }
        0..0
    }

    fn receive(
        &mut self,
        read: Result<Position, ParseError>,
        spent: Duration,
        naming: Naming,
    ) -> Answer {
        let error = match read {
            Ok(position) => {
                self.jobs.push(Job {
                    position,
                    status: None,
                    spent,
                });
                self.awaited.push((self.answers.len(), naming));
                return Answer::Awaited;
            }
            Err(error) => error,
        };
        let Some(unproved) = error.unproved() else {
            let cause = error.to_string();
            self.remembered += cause.len();
            return Answer::Bad(cause.into());
        };
        let (start, first) = (self.endings.len(), unproved.game.mark(Player::A));
        let output = &self.plan.output;
        output.end(
            naming,
            (&unproved.board, first),
            &Labels::default(),
            &mut self.endings,
        );
        Answer::Partial(start..self.endings.len())
    }

    /// Fills the holes and writes the draft, which makes `steps` of progress.
    fn flush(&mut self, turn: &mut Turn<'_, '_>, steps: u64) -> Result<(), DataError> {
        let Plan {
            labeller,
            limits,
            layout,
            ..
        } = self.plan;
        let mut jobs = std::mem::take(&mut self.jobs);
        let has_gravity = layout.reader.game().gravity();
        if !has_gravity {
            self.detect(&mut jobs);
        }
        let mut cursor = Filling::default();
        if jobs.is_empty() {
            turn.write(&self.draft, steps)?;
        } else if labeller.needs_only_status() && !has_gravity {
            for job in &jobs {
                self.resolve(job, &Labels::of(job.status), &mut cursor);
            }
            self.fill(&mut cursor);
            turn.write(&self.filled, steps)?;
        } else {
            // Only the chunk that is next in the output has the crew, so rows come out steadily.
            turn.wait()?;
            crew::label(&jobs, labeller, limits, |ready| {
                let share = |done: usize| steps * done as u64 / jobs.len() as u64;
                let before = share(cursor.jobs);
                ready.for_each(|labels| self.resolve(&jobs[cursor.jobs], labels, &mut cursor));
                self.fill(&mut cursor);
                turn.write(&self.filled, share(cursor.jobs) - before)
            })?;
        }
        jobs.clear();
        self.jobs = jobs;
        self.awaited.clear();
        self.holes.clear();
        self.draft.clear();
        let entries = self.answers.len() * (size_of::<Answer>() + size_of::<(Box<[u8]>, usize)>());
        if self.known.is_empty() || self.remembered + self.endings.len() + entries > MAX_REMEMBERED
        {
            self.known.clear();
            self.answers.clear();
            self.endings.clear();
            self.remembered = 0;
        }
        Ok(())
    }

    fn detect(&mut self, jobs: &mut [Job]) {
        self.batch.clear();
        for job in &*jobs {
            self.batch
                .push_board_unchecked(job.position.board::<{ crate::bits::MAX_WORDS }>());
        }
        if self.batch.statuses(&mut self.statuses).is_ok() {
            for (job, &status) in jobs.iter_mut().zip(&self.statuses) {
                job.status = Some(status);
            }
        }
    }

    /// Records the answer of the next job.
    fn resolve(&mut self, job: &Job, labels: &Labels, cursor: &mut Filling) {
        let ((answer, naming), start) = (self.awaited[cursor.jobs], self.endings.len());
        let first = job.position.game().mark(Player::A);
        let output = &self.plan.output;
        let is_proved = output.end(naming, (&job.position, first), labels, &mut self.endings);
        let kind = if is_proved {
            Answer::Proved
        } else {
            Answer::Partial
        };
        self.answers[answer] = kind(start..self.endings.len());
        cursor.jobs += 1;
    }

    /// Puts in `filled` the next part of the draft, as far as its answers are known. It ends with
    /// a whole row.
    fn fill(&mut self, cursor: &mut Filling) {
        self.filled.clear();
        for &(at, answer) in &self.holes[cursor.holes..] {
            let answer = &self.answers[answer];
            let (Answer::Proved(ending) | Answer::Partial(ending)) = answer else {
                return;
            };
            self.summary.unknown += u64::from(matches!(answer, Answer::Partial(_)));
            self.filled.extend_from_slice(&self.draft[cursor.draft..at]);
            self.filled.extend_from_slice(&self.endings[ending.clone()]);
            (cursor.holes, cursor.draft) = (cursor.holes + 1, at);
        }
        self.filled.extend_from_slice(&self.draft[cursor.draft..]);
        cursor.draft = self.draft.len();
    }
}

/// How many of the jobs, the holes and the draft's bytes have been dealt with.
#[derive(Default)]
struct Filling {
    jobs: usize,
    holes: usize,
    draft: usize,
}
