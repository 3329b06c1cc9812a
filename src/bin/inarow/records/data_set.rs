//! Streams files through the workers, and writes their output in order.

use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use inarow::{Game, Limits, Notation, Parser, Reading, Shard, Solver};

use super::cells::Record;
use super::express::Express;
use super::fields::{Fields, Labeller, VERDICTS};
use super::layout::Layout;
use super::output::{Output, RecordFormat};
use super::played::Played;
use super::stream::{Chunk, Stream};
use super::syntax::Syntax;
use super::threads::Threads;
use super::worker::Worker;
use super::{DataError, SAMPLE, Source, find};
use crate::schedule;
use crate::show::words::with_flags;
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

/// A file whose layout and notation are settled.
pub(crate) struct DataSet {
    layout: Layout,
    stream: Stream,
    /// The records that start at these offsets in the text are the ones to label.
    part: Range<u64>,
    played: Option<Played>,
}

impl DataSet {
    /// `column` is the value of `--column`. If it `is_eager`, the first record that reads settles all.
    pub(crate) fn open(
        source: Source,
        name: &Path,
        parser: &Parser,
        column: Option<&str>,
        is_eager: bool,
    ) -> Result<Self, DataError> {
        let name = name.to_string_lossy().to_lowercase();
        let extension = name
            .trim_end_matches(".gz")
            .rsplit('.')
            .next()
            .unwrap_or_default();
        let mut stream = Stream::new(source);
        stream.is_eager = is_eager;
        loop {
            let found = find::layout(&mut stream, extension, parser, column);
            // So far there may be only a title, a header or the top of a board.
            if matches!(found, Ok((_, _, true))) || !stream.await_more()? {
                let (layout, start, _) = found?;
                stream.pass(start);
                return Ok(Self {
                    layout,
                    stream,
                    part: 0..u64::MAX,
                    played: None,
                });
            }
        }
    }

    /// Settles where each record's move is, and how it is written.
    pub(crate) fn find_played(
        &mut self,
        column: &str,
        notation: Option<Notation>,
        limits: &Limits,
    ) -> Result<(), DataError> {
        self.played = Some(Played::settle(
            &self.layout,
            &mut self.stream,
            column,
            notation,
            limits,
        )?);
        Ok(())
    }

    /// Shows `visit` the line of each record, and its reading or why there is none.
    pub(crate) fn for_each(
        mut self,
        limits: &Limits,
        mut visit: impl FnMut(u64, Result<Reading, String>) -> Result<(), DataError>,
    ) -> Result<(), DataError> {
        while let Some(chunk) = self
            .stream
            .take(self.layout.syntax, SEARCHED_CHUNK, u64::MAX)?
        {
            let mut record = Record::default();
            for span in &chunk.records {
                record.split(&chunk.text[span.clone()], self.layout.syntax);
                if !record.is_blank() {
                    visit(
                        chunk.line_at(span.start),
                        self.layout.reading(&mut record, chunk.charset, limits),
                    )?;
                }
            }
        }
        Ok(())
    }

    /// Refuses a file that is one board, or game records, if there is no position in it.
    pub(crate) fn require_position(&mut self, limits: &Limits) -> Result<(), DataError> {
        let (Layout { syntax, parser, .. }, stream) = (&self.layout, &mut self.stream);
        if !syntax.is_game_record() && *syntax != Syntax::Whole {
            return Ok(());
        }
        let mut refusal = None;
        for span in stream.peek(*syntax, 0, SAMPLE)? {
            match parser.parse(&stream.charset().text(&stream.text()[span.clone()]), limits) {
                Err(error) if error.unproved().is_none() => {
                    refusal.get_or_insert_with(|| {
                        DataError::at(
                            stream.line_at(span.start),
                            format_args!("{:#}", with_flags(error)),
                        )
                    });
                }
                _ => return Ok(()),
            }
        }
        refusal.map_or(Ok(()), Err)
    }

    /// Keeps the records that start in the shard's part of the text. Unless that is as long as the
    /// file, of `size` bytes, it is measured by reading it `again`.
    pub(crate) fn keep_only(
        &mut self,
        shard: Shard,
        size: u64,
        again: impl FnOnce() -> Result<Source, DataError>,
    ) -> Result<(), DataError> {
        let length = if self.stream.source.is_plain {
            size
        } else {
            io::copy(&mut again()?.text.bytes, &mut io::sink())?
        };
        self.part = shard.span(length);
        if shard.number() == shard.count() {
            self.part.end = u64::MAX;
        }
        Ok(())
    }

    /// Where the positions are and how they are written, as a phrase that follows "read".
    pub(crate) fn how(&self) -> String {
        self.layout.describe(self.stream.charset())
            + &self.played.as_ref().map_or(String::new(), |played| {
                format!(", and the played moves as {}", played.how())
            })
    }

    /// The format nearest to the file's own.
    pub(crate) fn format(&self) -> RecordFormat {
        match self.layout.syntax {
            Syntax::Delimited(delimiter) => RecordFormat::Delimited(delimiter),
            Syntax::JsonArray => RecordFormat::Json,
            syntax if syntax.is_json() => RecordFormat::Jsonl,
            _ => RecordFormat::Csv,
        }
    }
}

/// One output, from any number of files.
pub(crate) struct Run {
    format: RecordFormat,
    labeller: Labeller,
    limits: Limits,
    threads: Arc<Threads>,
    /// Whether progress is counted in bytes of the files, rather than in records.
    is_sized: bool,
    pub(crate) summary: Summary,
}

impl Run {
    /// The time limit is per record. `size` is that of the input in bytes, if it has one.
    pub(crate) fn new(
        game: Game,
        fields: Fields,
        solver: Solver,
        format: RecordFormat,
        limits: &Limits,
        size: Option<u64>,
    ) -> Self {
        let fields = if format.delimiter().is_none() {
            fields.with_board()
        } else {
            fields
        };
        limits.progress().stage("labelling", size);
        Self {
            format,
            labeller: Labeller::new(game, &fields, solver),
            limits: limits.clone(),
            threads: Threads::new(limits),
            is_sized: size.is_some(),
            summary: Summary::default(),
        }
    }

    /// `file` is named in each record, where there are several.
    fn output(&self, data: &DataSet, file: Option<&str>) -> Output {
        Output::new(
            &data.layout,
            data.stream.charset(),
            self.format,
            self.labeller.fields.clone(),
            file,
        )
    }

    /// What comes before the records of `data`, and whether a byte-order mark should come before that.
    pub(crate) fn header(&self, data: &DataSet, file: Option<&str>) -> (Vec<u8>, bool) {
        let is_table = self.format.delimiter().is_some() && !data.layout.syntax.is_json();
        (
            self.output(data, file).header(&data.layout),
            is_table && data.stream.source.text.has_mark,
        )
    }

    pub(crate) fn footer(&self) -> &'static [u8] {
        if self.format == RecordFormat::Json {
            b"\n]\n"
        } else {
            b""
        }
    }

    /// Writes every record of `data`, with its fields added.
    pub(crate) fn label(
        &mut self,
        data: DataSet,
        file: Option<&str>,
        out: &mut (dyn Write + Send),
    ) -> Result<(), DataError> {
        let output = self.output(&data, file);
        let Self {
            format,
            labeller,
            limits,
            threads,
            is_sized,
            summary,
        } = self;
        let DataSet {
            layout,
            mut stream,
            part,
            played,
        } = data;
        while stream.take(layout.syntax, CHUNK, part.start)?.is_some() {}
        let worker = Worker {
            layout: &layout,
            express: Express::new(&layout, &output),
            played: played.as_ref(),
            output: &output,
            labeller,
            limits,
            threads,
        };
        let largest = if labeller.needs_only_status() {
            CHUNK
        } else {
            SEARCHED_CHUNK
        };
        let next = |count| stream.take(layout.syntax, count, part.end);
        let work = |chunk: Chunk| Ok((threads.occupy(|| worker.label(&chunk)), chunk.weight));
        let write = |((rows, found), weight): ((Vec<u8>, Summary), u64)| {
            // In a JSON array every record starts with a comma, which the first must lose.
            let skipped =
                usize::from(*format == RecordFormat::Json && summary.records == 0).min(rows.len());
            let written = out.write_all(&rows[skipped..]).and_then(|()| out.flush());
            threads.is_dismissed.store(written.is_err(), Relaxed);
            written.map_err(DataError::Write)?;
            limits
                .progress()
                .advance(if *is_sized { weight } else { found.records });
            summary.records += found.records;
            summary.unknown += found.unknown;
            summary.bad += found.bad;
            (0..VERDICTS.len()).for_each(|at| summary.verdicts[at] += found.verdicts[at]);
            let place =
                |error: String| file.map_or(error.clone(), |file| format!("{error} (in {file})"));
            summary.first_bad = summary.first_bad.take().or(found.first_bad.map(place));
            if limits.progress().cancelled() {
                Err(DataError::Interrupted)
            } else {
                Ok(())
            }
        };
        schedule::in_order((limits.threads(), largest), next, work, write)?;
        if output.is_json() && stream.charset() != Charset::UTF_8 {
            summary.guessed = Some(stream.charset());
        }
        Ok(())
    }
}
