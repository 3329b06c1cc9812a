//! Streams a file through the workers, and writes their output in the file's order.

use std::io::Write;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use inarow::{Limits, Mark, Parser, Player, Reader, Shard};

use super::chunks::{Chunk, Chunks};
use super::fields::{Fields, Labeller};
use super::head::Head;
use super::layout::Layout;
use super::output::{Output, RecordFormat};
use super::source::Source;
use super::syntax::Syntax;
use super::worker::Worker;
use super::{DataError, sniff};

/// What became of the records.
#[derive(Debug, Default)]
pub(crate) struct Summary {
    pub(crate) records: u64,
    /// Those with a field that a limit left unknown.
    pub(crate) unknown: u64,
    pub(crate) bad: u64,
    /// The line and the error of the first bad record.
    pub(crate) first_bad: Option<(u64, String)>,
}

impl Summary {
    fn add(self, other: Self) -> Self {
        Self {
            records: self.records + other.records,
            unknown: self.unknown + other.unknown,
            bad: self.bad + other.bad,
            first_bad: self.first_bad.into_iter().chain(other.first_bad).min(),
        }
    }
}

/// A file whose layout and notation are settled.
pub(crate) struct DataSet {
    layout: Layout,
    chunks: Chunks,
    /// The file's size in bytes, if it has one.
    size: Option<u64>,
    is_plain: bool,
    shard: Option<Shard>,
}

impl DataSet {
    /// `column` is the value of `--column`.
    pub(crate) fn open(
        source: Source,
        size: Option<u64>,
        options: &Parser,
        column: Option<&str>,
    ) -> Result<Self, DataError> {
        let is_plain = source.is_plain;
        let mut head = Head::new(source);
        let layout = sniff::layout(&mut head, options, column)?;
        Ok(Self {
            chunks: Chunks::new(head, layout.syntax, layout.start),
            layout,
            size,
            is_plain,
            shard: None,
        })
    }

    /// Keeps the records that start in the shard's part of the text. The length of a packed file's
    /// text is found by reading it `again`.
    pub(crate) fn keep_only(
        &mut self,
        shard: Shard,
        again: impl FnOnce() -> Result<Source, DataError>,
    ) -> Result<(), DataError> {
        let length = match self.size {
            Some(size) if self.is_plain => size,
            _ => again()?.measure()?,
        };
        let mut offsets = shard.span(length);
        if shard.number() == shard.count() {
            offsets.end = u64::MAX;
        }
        self.chunks.keep_only(offsets);
        self.size = self.size.map(|size| size / u64::from(shard.count()));
        self.shard = Some(shard);
        Ok(())
    }

    /// Where the positions are and how they are written, as a phrase that follows "read".
    pub(crate) fn how(&self) -> String {
        self.layout.describe()
    }

    /// The format nearest to the file's own. Shards of an array could not be joined.
    pub(crate) fn format(&self) -> RecordFormat {
        match self.layout.syntax {
            Syntax::Delimited(delimiter) => RecordFormat::Delimited(delimiter),
            Syntax::JsonArray if self.shard.is_none() => RecordFormat::Json,
            syntax if syntax.is_json() => RecordFormat::Jsonl,
            _ => RecordFormat::Csv,
        }
    }

    /// Writes every record to `out` with `fields` added. The time limit is per record.
    pub(crate) fn label(
        self,
        fields: Fields,
        format: RecordFormat,
        limits: &Limits,
        out: &mut (dyn Write + Send),
    ) -> Result<Summary, DataError> {
        // The defaults of these two take system calls to find.
        let limits = &limits
            .clone()
            .with_threads(limits.threads())
            .with_memory(limits.memory());
        let is_json = matches!(format, RecordFormat::Json | RecordFormat::Jsonl);
        let fields = if is_json { fields.with_board() } else { fields };
        let labeller = Labeller::new(self.layout.reader.game(), &fields, limits);
        let plan = Plan {
            output: Output::new(&self.layout, format, labeller.fields.clone()),
            other_first: self.layout.reader.with_other_first(),
            layout: self.layout,
            labeller,
            limits,
            is_sized: self.size.is_some(),
        };
        let is_array = format == RecordFormat::Json;
        if self.shard.is_none_or(|shard| shard.number() == 1) {
            let header = if is_array {
                b"[".to_vec()
            } else {
                plan.output.header(&plan.layout)
            };
            out.write_all(&header).map_err(DataError::Write)?;
        }
        limits.progress().stage("labelling", self.size);
        let pipeline = Pipeline {
            plan: &plan,
            chunks: Mutex::new(Some(self.chunks)),
            sink: Mutex::new(Sink {
                out,
                next: 0,
                drops_comma: is_array,
            }),
            turned: Condvar::new(),
            has_failed: AtomicBool::new(false),
        };
        let summary = pipeline.run()?;
        let footer: &[u8] = if is_array { b"\n]\n" } else { b"" };
        out.write_all(footer)
            .and_then(|()| out.flush())
            .map_err(DataError::Write)?;
        Ok(summary)
    }
}

/// What the workers share.
pub(super) struct Plan<'a> {
    pub(super) layout: Layout,
    pub(super) output: Output,
    pub(super) labeller: Labeller,
    pub(super) limits: &'a Limits,
    /// Whether progress is counted in bytes of the file, rather than in records.
    pub(super) is_sized: bool,
    other_first: Reader,
}

impl Plan<'_> {
    /// Whether the fields take more than the batch detector.
    pub(super) fn searches(&self) -> bool {
        self.layout.reader.game().gravity() || !self.labeller.needs_only_status()
    }

    /// The reader for a record that may say which mark starts.
    pub(super) fn reader(&self, first: Option<Mark>) -> &Reader {
        if first == Some(self.other_first.game().mark(Player::A)) {
            &self.other_first
        } else {
            &self.layout.reader
        }
    }
}

struct Sink<'a> {
    out: &'a mut (dyn Write + Send),
    /// The number of the chunk whose turn it is.
    next: u64,
    /// Whether the next byte is the comma before an array's first element.
    drops_comma: bool,
}

struct Pipeline<'a> {
    plan: &'a Plan<'a>,
    /// `None` once there are no more.
    chunks: Mutex<Option<Chunks>>,
    sink: Mutex<Sink<'a>>,
    turned: Condvar,
    has_failed: AtomicBool,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Pipeline<'_> {
    fn run(self) -> Result<Summary, DataError> {
        let results: Vec<_> = thread::scope(|scope| {
            let others: Vec<_> = (1..self.plan.limits.threads())
                .map(|_| scope.spawn(|| self.work()))
                .collect();
            let own = self.work();
            let joined = others.into_iter().map(|other| other.join());
            let joined = joined
                .map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            joined.chain([own]).collect()
        });
        // One worker's failure interrupts the others.
        let mut total = Ok(Summary::default());
        for result in results {
            total = match (total, result) {
                (Ok(total), Ok(summary)) => Ok(total.add(summary)),
                (Ok(_) | Err(DataError::Interrupted), Err(error)) | (Err(error), _) => Err(error),
            };
        }
        total
    }

    fn work(&self) -> Result<Summary, DataError> {
        let (mut worker, mut chunk) = (Worker::new(self.plan), Chunk::default());
        while self.next(&mut chunk)? {
            let mut turn = Turn {
                pipeline: self,
                number: chunk.number,
                sink: None,
                is_done: false,
            };
            worker.label(&chunk, &mut turn)?;
            turn.is_done = true;
        }
        Ok(worker.summary)
    }

    /// A fault in the file ends the chunks, but those before it are still written.
    fn next(&self, chunk: &mut Chunk) -> Result<bool, DataError> {
        let mut chunks = lock(&self.chunks);
        let result = match &mut *chunks {
            Some(chunks) if !self.has_failed.load(Relaxed) => chunks.next(chunk),
            _ => Ok(false),
        };
        chunks.take_if(|_| !matches!(result, Ok(true)));
        result
    }
}

/// A chunk's place in the output. Once it has come, it is held until this is dropped.
pub(super) struct Turn<'p, 'a> {
    pipeline: &'p Pipeline<'a>,
    number: u64,
    sink: Option<MutexGuard<'p, Sink<'a>>>,
    is_done: bool,
}

impl<'a> Turn<'_, 'a> {
    /// Waits until the chunks before this one are written.
    pub(super) fn wait(&mut self) -> Result<(), DataError> {
        self.sink().map(drop)
    }

    /// Writes whole rows, which make `steps` of progress.
    pub(super) fn write(&mut self, mut rows: &[u8], steps: u64) -> Result<(), DataError> {
        let sink = self.sink()?;
        if sink.drops_comma && !rows.is_empty() {
            (rows, sink.drops_comma) = (&rows[1..], false);
        }
        (sink.out.write_all(rows).and_then(|()| sink.out.flush())).map_err(DataError::Write)?;
        self.pipeline.plan.limits.progress().advance(steps);
        Ok(())
    }

    fn sink(&mut self) -> Result<&mut Sink<'a>, DataError> {
        let Pipeline {
            plan,
            sink,
            turned,
            has_failed,
            ..
        } = self.pipeline;
        let is_early = |sink: &mut Sink<'_>| sink.next != self.number && !has_failed.load(Relaxed);
        let wait = || {
            turned
                .wait_while(lock(sink), is_early)
                .unwrap_or_else(PoisonError::into_inner)
        };
        let sink = self.sink.get_or_insert_with(wait);
        if has_failed.load(Relaxed) || plan.limits.progress().cancelled() {
            return Err(DataError::Interrupted);
        }
        Ok(sink)
    }
}

/// Passes the turn on; or, if the chunk was not finished, releases the workers that wait for it.
impl Drop for Turn<'_, '_> {
    fn drop(&mut self) {
        let mut sink = self
            .sink
            .take()
            .unwrap_or_else(|| lock(&self.pipeline.sink));
        sink.next += 1;
        self.pipeline.has_failed.fetch_or(!self.is_done, Relaxed);
        drop(sink);
        self.pipeline.turned.notify_all();
    }
}
