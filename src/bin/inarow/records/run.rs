//! Streams files through the workers, and writes their output in order.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use inarow::{Game, Limits, Solver};

use super::express::Express;
use super::fields::Field;
use super::output::Output;
use super::threads::Threads;
use super::worker::Worker;
use super::{DataError, DataSet, Fields, Labeller, RecordFormat, Result, VERDICTS};
use crate::schedule;
use crate::text::Charset;

/// The most records in a chunk. Where each may take a search, fewer keep the threads even.
const CHUNK: usize = 1 << 11;
const SEARCHED_CHUNK: usize = 1 << 7;

/// What became of the records.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) records: u64,
    /// Those with a field that a limit left unknown.
    pub(crate) unknown: u64,
    pub(crate) bad: u64,
    pub(crate) first_bad: Option<String>,
    /// The played moves with each of the [`VERDICTS`].
    pub(crate) verdicts: [u64; VERDICTS.len()],
    /// The encoding that cells were decoded from, where it was neither given nor UTF-8.
    pub(crate) guessed: Option<Charset>,
}

impl Summary {
    fn add(&mut self, later: Self) {
        self.records += later.records;
        self.unknown += later.unknown;
        self.bad += later.bad;
        self.first_bad = self.first_bad.take().or(later.first_bad);
        (0..VERDICTS.len()).for_each(|at| self.verdicts[at] += later.verdicts[at]);
    }
}

/// One output, from any number of files.
pub(crate) struct Run {
    format: RecordFormat,
    labeller: Labeller,
    threads: Arc<Threads>,
    /// Whether progress is counted in bytes of the files, rather than in records.
    is_sized: bool,
    pub(crate) summary: Summary,
}

impl Run {
    /// The time limit is per record. `size` is that of the input in bytes, if it has one.
    pub(crate) fn new(
        game: Game,
        mut fields: Fields,
        solver: Solver,
        format: RecordFormat,
        limits: &Limits,
        size: Option<u64>,
    ) -> Self {
        if format.delimiter().is_none() && !fields.0.contains(&Field::Board) {
            fields.0.insert(0, Field::Board);
        }
        limits.progress().stage("labelling", size);
        Self {
            format,
            labeller: Labeller::new(game, &fields, solver),
            threads: Threads::new(limits),
            is_sized: size.is_some(),
            summary: Summary::default(),
        }
    }

    /// What comes before the records of `data`, and whether a byte-order mark should come before that.
    pub(crate) fn header(&self, data: &DataSet, file: Option<&str>) -> (Vec<u8>, bool) {
        let output = Output::new(&data.layout, self.format, &self.labeller.fields, file);
        let has_mark = data.stream.source.text.has_mark && !data.layout.syntax.is_json();
        (output.header(), has_mark && output.delimiter.is_some())
    }

    pub(crate) fn footer(&self) -> &'static [u8] {
        match self.format {
            RecordFormat::Json => b"\n]\n",
            _ => b"",
        }
    }

    /// Writes every record of `data`, with its fields added, and with `file` if there are several.
    pub(crate) fn label(
        &mut self,
        mut data: DataSet,
        file: Option<&str>,
        out: &mut (dyn Write + Send),
    ) -> Result<()> {
        let (layout, stream, limits) = (&data.layout, &mut data.stream, &self.threads.limits);
        while stream
            .take(layout.syntax, CHUNK, data.part.start)?
            .is_some()
        {}
        let output = Output::new(layout, self.format, &self.labeller.fields, file);
        let worker = Worker {
            layout,
            express: Express::new(layout, &output, &self.labeller),
            played: data.played.as_ref(),
            output: &output,
            labeller: &self.labeller,
            threads: &self.threads,
        };
        let consumed = stream.source.consumed.clone();
        let next = |count| stream.take(layout.syntax, count, data.part.end);
        let work = |chunk| Ok(self.threads.occupy(|| worker.label(&chunk)));
        let write = |(rows, found): (Vec<u8>, Summary)| {
            // In a JSON array every record starts with a comma, which the first must lose.
            let is_first = self.format == RecordFormat::Json && self.summary.records == 0;
            let rows = rows.get(usize::from(is_first)..).unwrap_or_default();
            let written = out.write_all(rows).and_then(|()| out.flush());
            self.threads.is_dismissed.store(written.is_err(), Relaxed);
            written.map_err(DataError::Write)?;
            let (progress, bytes) = (limits.progress(), consumed.swap(0, Relaxed));
            progress.advance(if self.is_sized { bytes } else { found.records });
            self.summary.add(found);
            (!progress.cancelled())
                .then_some(())
                .ok_or(DataError::Interrupted)
        };
        let largest = if self.labeller.needs_only_status {
            CHUNK
        } else {
            SEARCHED_CHUNK
        };
        schedule::in_order((limits.threads(), largest), next, work, write)?;
        if self.format.delimiter().is_none() && stream.charset() != Charset::UTF_8 {
            self.summary.guessed = Some(stream.charset());
        }
        Ok(())
    }
}
