//! A file whose layout and notation are settled.

use std::io;
use std::ops::Range;
use std::path::Path;

use inarow::{Limits, Notation, Parser, Reading, Shard};

use super::layout::Layout;
use super::played::Played;
use super::stream::Stream;
use super::syntax::Syntax;
use super::{DataError, RecordFormat, Result, SAMPLE, Source, find};
use crate::show::words::with_flags;

pub(crate) struct DataSet {
    pub(super) layout: Layout,
    pub(super) stream: Stream,
    /// The records that start at these offsets in the text are the ones to label.
    pub(super) part: Range<u64>,
    pub(super) played: Option<Played>,
}

impl DataSet {
    /// `column` is the value of `--column`. If it `is_eager`, the first record that reads settles all.
    pub(crate) fn open(
        source: Source,
        name: &Path,
        parser: &Parser,
        column: Option<&str>,
        is_eager: bool,
    ) -> Result<Self> {
        let name = name.to_string_lossy().to_lowercase();
        let extension = name.trim_end_matches(".gz").rsplit('.').next();
        let mut stream = Stream::new(source, is_eager);
        let (layout, start, _) = loop {
            let found = find::layout(&mut stream, extension.unwrap_or(""), parser, column);
            // So far there may be only a title, a header or the top of a board.
            if matches!(found, Ok((_, _, true))) || !stream.await_more()? {
                break found?;
            }
        };
        stream.pass(start);
        Ok(Self {
            layout,
            stream,
            part: 0..u64::MAX,
            played: None,
        })
    }

    /// Settles where each record's move is, and how it is written.
    pub(crate) fn find_played(
        &mut self,
        column: &str,
        asked: Option<Notation>,
        limits: &Limits,
    ) -> Result<()> {
        let head = self.stream.peek(self.layout.syntax, 0, SAMPLE)?;
        self.played = Some(Played::settle(&self.layout, &head, column, asked, limits)?);
        Ok(())
    }

    /// Shows `visit` the line of each record, and its reading or why there is none.
    pub(crate) fn for_each(
        mut self,
        limits: &Limits,
        mut visit: impl FnMut(u64, Result<Reading, String>) -> Result<()>,
    ) -> Result<()> {
        while let Some(chunk) = self.stream.take(self.layout.syntax, SAMPLE, u64::MAX)? {
            for mut record in chunk.rows() {
                let line = chunk.line_at(record.start);
                visit(line, self.layout.reading(&mut record, limits))?;
            }
        }
        Ok(())
    }

    /// Refuses a file that is one board, or game records, if there is no position in it.
    pub(crate) fn require_position(&mut self, limits: &Limits) -> Result<()> {
        let syntax = self.layout.syntax;
        if !syntax.is_game_record() && syntax != Syntax::Whole {
            return Ok(());
        }
        let (head, mut first) = (self.stream.peek(syntax, 0, SAMPLE)?, None);
        for record in head.rows() {
            match self.layout.game(&record, limits) {
                Err(error) if error.unproved().is_none() => {
                    first.get_or_insert((record.start, error))
                }
                _ => return Ok(()),
            };
        }
        first.map_or(Ok(()), |(start, error)| {
            let cause = format!("{:#}", with_flags(error));
            Err(DataError::at(head.line_at(start), cause))
        })
    }

    /// Keeps the records that start in the shard's part of the text. Unless that is as long as the
    /// file, of `size` bytes, it is measured by reading it `again`.
    pub(crate) fn keep_only(
        &mut self,
        shard: Shard,
        size: u64,
        again: impl FnOnce() -> Result<Source>,
    ) -> Result<()> {
        self.part = shard.span(match self.stream.source.is_plain {
            true => size,
            false => io::copy(&mut again()?.text.bytes, &mut io::sink())?,
        });
        if shard.number() == shard.count() {
            self.part.end = u64::MAX;
        }
        Ok(())
    }

    /// Where the positions are and how they are written, as a phrase that follows "read".
    pub(crate) fn how(&self) -> String {
        match (self.layout.describe(), &self.played) {
            (how, Some(played)) => format!("{how}, and the played moves as {}", played.how()),
            (how, None) => how,
        }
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
