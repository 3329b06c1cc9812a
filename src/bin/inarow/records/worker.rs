//! Labels the records of a chunk.
//!
//! A record whose position has been seen before is written at once. Any other leaves a hole in the
//! output, and the holes are filled together: by the batch detector, and then if need be by the
//! [`crew`].

use std::borrow::Cow;

use inarow::{Batch, Status};

use super::DataError;
use super::answers::{Answer, Answers, Ticket};
use super::cells::Record;
use super::chunks::Chunk;
use super::crew::{self, Job};
use super::fields::Labels;
use super::pipeline::{Plan, Summary, Turn};
use super::recent::Recent;
use super::source::text;
use super::syntax::{Syntax, lines_in};

/// Output is written before the end of a chunk once there is this much, or this many jobs.
const MAX_DRAFT: usize = 1 << 21;
const MAX_JOBS: usize = 1 << 14;

pub(super) struct Worker<'a> {
    plan: &'a Plan<'a>,
    pub(super) summary: Summary,
    recent: Recent,
    answers: Answers<'a>,
    draft: Draft,
    jobs: Vec<Job>,
    batch: Batch,
    statuses: Vec<Status>,
}

/// Output with holes where answers are awaited.
#[derive(Default)]
struct Draft {
    text: Vec<u8>,
    holes: Vec<(usize, Ticket)>,
    /// How many of the holes and of the bytes have been handed on.
    done: (usize, usize),
    filled: Vec<u8>,
}

impl Draft {
    /// The next whole rows, as far as their answers are known. `unknown` counts those not proved.
    fn fill(&mut self, answers: &Answers<'_>, unknown: &mut u64) -> &[u8] {
        if self.holes.is_empty() {
            return &self.text;
        }
        self.filled.clear();
        for &(at, ticket) in &self.holes[self.done.0..] {
            let Answer::Labelled { ending, is_proved } = answers.get(ticket) else {
                return &self.filled;
            };
            *unknown += u64::from(!is_proved);
            self.filled.extend_from_slice(&self.text[self.done.1..at]);
            self.filled.extend_from_slice(ending);
            self.done = (self.done.0 + 1, at);
        }
        self.filled.extend_from_slice(&self.text[self.done.1..]);
        self.done.1 = self.text.len();
        &self.filled
    }

    fn clear(&mut self) {
        self.text.clear();
        self.holes.clear();
        self.done = (0, 0);
    }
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
            answers: Answers::new(plan),
            draft: Draft::default(),
            jobs: Vec::new(),
            batch: Batch::new(plan.layout.reader.game()),
            statuses: Vec::new(),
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
            while self.draft.text.len() < MAX_DRAFT && self.answers.jobs() < MAX_JOBS {
                if is_by_line {
                    let (length, count) =
                        self.recent
                            .copy(&text[at..], &mut self.draft.text, MAX_DRAFT);
                    at += length;
                    self.summary.records += count;
                }
                let cut = syntax.cut(&text[at..], true);
                let Some(cut) = cut.map_err(|excess| DataError::at(lines.at(at), excess))? else {
                    break;
                };
                let (raw, row) = (&text[at..][cut.record.clone()], self.draft.text.len());
                if self.add(raw, &mut record, || lines.at(at + cut.record.start)) && is_by_line {
                    self.recent
                        .insert(&text[at..], cut.next, &self.draft.text[row..]);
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
        let misfit = layout.fit(record, output.takes_any_key());
        let out = &mut self.draft.text;
        let naming = output.start(raw, record, out);
        let cause: Cow<'_, str> = match record.flaw.take().or(misfit.map(Cow::Owned)) {
            Some(flaw) => flaw,
            None => {
                let ticket = self.answers.ask(&record.cells, first, naming);
                match self.answers.get(ticket) {
                    Answer::Labelled { ending, is_proved } => {
                        out.extend_from_slice(ending);
                        self.summary.unknown += u64::from(!is_proved);
                        return is_proved;
                    }
                    Answer::Awaited => {
                        self.draft.holes.push((out.len(), ticket));
                        return false;
                    }
                    Answer::Bad(cause) => text(cause),
                }
            }
        };
        let line = line();
        let error = format!("line {line}: {cause}");
        output.end_with_error(naming, &error, out);
        self.summary.bad += 1;
        self.summary.first_bad.get_or_insert((line, error));
        false
    }

    /// Fills the holes and writes the draft, which makes `steps` of progress.
    fn flush(&mut self, turn: &mut Turn<'_, '_>, steps: u64) -> Result<(), DataError> {
        self.answers.take_jobs(&mut self.jobs);
        self.detect();
        let Self {
            plan,
            jobs,
            answers,
            draft,
            summary,
            ..
        } = self;
        if plan.searches() && !jobs.is_empty() {
            // Only the chunk that is next in the output has the crew, so rows come out steadily.
            turn.wait()?;
            let (share, mut done) = (|done: usize| steps * done as u64 / jobs.len() as u64, 0);
            crew::label(jobs, &plan.labeller, plan.limits, |ready| {
                let before = share(done);
                for labels in ready {
                    answers.resolve(done, &jobs[done].position, labels);
                    done += 1;
                }
                turn.write(
                    draft.fill(answers, &mut summary.unknown),
                    share(done) - before,
                )
            })?;
        } else {
            for (number, job) in jobs.iter().enumerate() {
                answers.resolve(number, &job.position, &Labels::of(job.status));
            }
            turn.write(draft.fill(answers, &mut summary.unknown), steps)?;
        }
        draft.clear();
        answers.tidy();
        Ok(())
    }

    /// Gives the jobs their statuses, unless gravity calls for a search.
    fn detect(&mut self) {
        self.batch.clear();
        for job in &self.jobs {
            // A record may say that the other mark starts.
            if self.batch.push(&job.position).is_err() {
                self.jobs
                    .iter_mut()
                    .for_each(|job| job.status = job.position.status(self.plan.limits));
                return;
            }
        }
        if self.batch.statuses(&mut self.statuses).is_ok() {
            for (job, &status) in self.jobs.iter_mut().zip(&self.statuses) {
                job.status = Some(status);
            }
        }
    }
}
