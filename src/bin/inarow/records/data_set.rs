//! A file whose layout is known.

use std::io;
use std::ops::Range;

use inarow::{Game, Limits, Notation, Reading, Shard};

use super::cut::{Stream, Syntax};
use super::infer::{self, Request};
use super::layout::{Layout, Played, Unread};
use super::{RecordFormat, Result, SAMPLE, Source, Unit};

pub(crate) struct DataSet {
    pub(super) layout: Layout,
    /// It stands at the first record.
    pub(super) stream: Stream,
    /// The records that start at these offsets in the text are the ones to label.
    pub(super) part: Range<u64>,
    /// Where each record's move is, if `--played` was given.
    pub(super) played: Option<Played>,
    /// What the user must be told, such as that a line was taken for a header.
    pub(crate) notes: Vec<String>,
}

impl DataSet {
    pub(crate) fn open(source: Source, request: &Request<'_>) -> Result<Self> {
        let stream = Stream::new(source, request.is_interactive);
        let (stream, inferred) = infer::infer(stream, request)?;
        Ok(Self {
            layout: inferred.layout,
            stream,
            part: 0..u64::MAX,
            played: None,
            notes: inferred.notes,
        })
    }

    /// Settles where each record's move is, and how it is written. `column` is the value of `--played`.
    pub(crate) fn find_played(
        &mut self,
        column: &str,
        asked: Option<Notation>,
        limits: &Limits,
    ) -> Result<()> {
        let field = infer::played_field(column, &self.layout.columns.names)?;
        let head = self.stream.peek(self.layout.syntax, 0, SAMPLE)?;
        self.played = Some(Played::settle(&self.layout, &head, field, asked, limits)?);
        Ok(())
    }

    /// What the numbers of its records count.
    pub(crate) fn unit(&self) -> Unit {
        self.stream.unit()
    }

    /// Shows `visit` the line of each record, and its reading or why there is none.
    pub(crate) fn for_each(
        mut self,
        limits: &Limits,
        mut visit: impl FnMut(u64, Result<Reading, String>) -> Result<()>,
    ) -> Result<()> {
        let layout = &self.layout;
        while let Some(chunk) = self.stream.take(layout.syntax, SAMPLE, u64::MAX)? {
            for mut record in chunk.rows() {
                let fit = layout.fit(&mut record);
                let read = |()| layout.reading(&record, limits).map_err(Unread::message);
                visit(chunk.line_at(record.start), fit.and_then(read))?;
            }
        }
        Ok(())
    }

    /// Keeps the records that start in the shard's part of the text, so each falls to exactly one shard.
    /// Unless the text's length follows from the `file_size`, it is measured by reading the file `again`.
    pub(crate) fn keep_only(
        &mut self,
        shard: Shard,
        file_size: u64,
        again: impl FnOnce() -> Result<Source>,
    ) -> Result<()> {
        let length = match self.stream.source.length(file_size) {
            Some(length) => length,
            None => io::copy(&mut again()?.text.bytes, &mut io::sink())?,
        };
        self.part = shard.span(length);
        if shard.number() == shard.count() {
            self.part.end = u64::MAX;
        }
        Ok(())
    }

    /// The game of the first records.
    pub(crate) fn game(&self) -> Game {
        self.layout.game
    }

    /// Where the positions are and how they are written, as a phrase that follows "read".
    pub(crate) fn how(&self) -> String {
        let positions = self.layout.describe();
        match &self.played {
            Some(played) => format!("{positions}, and the played moves as {}", played.how()),
            None => positions,
        }
    }

    /// The format nearest to the file's own.
    pub(crate) fn format(&self) -> RecordFormat {
        match self.layout.syntax {
            Syntax::Delimited(delimiter) => RecordFormat::Delimited(delimiter),
            Syntax::JsonArray => RecordFormat::Json,
            Syntax::JsonLines | Syntax::JsonStream => RecordFormat::Jsonl,
            _ => RecordFormat::Csv,
        }
    }
}
