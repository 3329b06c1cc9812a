//! A window on a file's text, from which records are cut.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use memchr::memchr_iter;

use super::cells::{Record, is_remark};
use super::syntax::Syntax;
use super::{DataError, MAX_BYTES, Result, Source, TOP_ROWS, refuse};
use crate::text::Charset;

const READ_BYTES: usize = 1 << 18;
/// The encoding is told from this much, starting at the first byte that is not ASCII.
const CHARSET_SAMPLE: usize = 1 << 14;
/// A writer who has sent this much without an answer is not waiting for one.
const EAGER_BYTES: usize = 1 << 12;
/// No record that starts later than this helps to settle the layout.
const MAX_HEAD: usize = 4 * MAX_BYTES;

type Span = Range<usize>;

pub(super) struct Stream {
    pub(super) source: Source,
    /// What has been read is `buffer[..end]`, and `buffer[..start]` is done with.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    is_whole: bool,
    /// The writer may be waiting for an answer, so the whole lines at hand stand for the file.
    is_eager: bool,
    /// Of `start` in the whole text.
    offset: u64,
    line: u64,
    /// `None` while the text is all ASCII.
    charset: Option<Charset>,
    /// What lines are counted by.
    newline: Option<u8>,
}

/// Whole records.
pub(super) struct Chunk {
    pub(super) text: Vec<u8>,
    pub(super) records: Vec<Span>,
    pub(super) syntax: Syntax,
    pub(super) charset: Charset,
    newline: u8,
    /// An offset, and its line.
    known: std::cell::Cell<(usize, u64)>,
}

impl Chunk {
    /// Offsets must be asked for in order.
    pub(super) fn line_at(&self, offset: usize) -> u64 {
        let (from, line) = self.known.get();
        let line = line + memchr_iter(self.newline, &self.text[from..offset]).count() as u64;
        self.known.set((offset, line));
        line
    }

    /// The records that are not blank.
    pub(super) fn rows(&self) -> impl Iterator<Item = Record<'_>> {
        let split = |span| {
            let mut record = Record::default();
            record.split(self, span);
            (!record.is_blank()).then_some(record)
        };
        self.records.iter().filter_map(split)
    }
}

impl Stream {
    pub(super) fn new(source: Source, is_eager: bool) -> Self {
        Self {
            charset: source.text.charset.map(|_| Charset::UTF_8),
            source,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            is_whole: false,
            is_eager,
            offset: 0,
            line: 1,
            newline: None,
        }
    }

    /// What has been read and not yet passed. Offsets are from its start.
    pub(super) fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The rest of the file, if all of it has been read and it could be one record.
    pub(super) fn whole(&self) -> Option<&[u8]> {
        let is_whole = self.is_whole || self.is_resting();
        (is_whole && self.text().len() <= MAX_BYTES).then(|| self.text())
    }

    fn is_resting(&self) -> bool {
        self.is_eager && self.text().ends_with(b"\n") && self.text().len() < EAGER_BYTES
    }

    /// Waits for more of a text that was taken eagerly, and says whether there may be any.
    pub(super) fn await_more(&mut self) -> Result<bool> {
        let may_grow = self.is_resting() && !self.is_whole;
        if may_grow {
            self.read()?;
        }
        Ok(may_grow)
    }

    pub(super) fn charset(&self) -> Charset {
        self.charset.unwrap_or_default()
    }

    fn newline(&self) -> u8 {
        let count = |byte| memchr_iter(byte, self.text()).count();
        let commoner = || b"\n\r"[usize::from(count(b'\r') > 2 * count(b'\n'))];
        self.newline.unwrap_or_else(commoner)
    }

    fn line_at(&self, offset: usize) -> u64 {
        self.line + memchr_iter(self.newline(), &self.text()[..offset]).count() as u64
    }

    fn refuse_at<T>(&self, offset: usize, cause: &str) -> Result<T> {
        Err(DataError::at(self.line_at(offset), cause))
    }

    pub(super) fn pass(&mut self, length: usize) {
        self.newline = Some(self.newline());
        self.line = self.line_at(length);
        self.start += length;
        self.offset += length as u64;
    }

    fn chunk(&self, syntax: Syntax, records: Vec<Span>) -> Chunk {
        Chunk {
            text: self.text()[..records.last().map_or(0, |last| last.end)].to_vec(),
            records,
            syntax,
            charset: self.charset(),
            newline: self.newline(),
            known: (0, self.line).into(),
        }
    }

    /// The first `count` records from `at` on that are not blank, without passing them.
    pub(super) fn peek(&mut self, syntax: Syntax, at: usize, count: usize) -> Result<Chunk> {
        let records = self.peek_spans(syntax, at, count)?;
        Ok(self.chunk(syntax, records))
    }

    pub(super) fn peek_spans(
        &mut self,
        syntax: Syntax,
        mut at: usize,
        count: usize,
    ) -> Result<Vec<Span>> {
        let mut records = Vec::new();
        while records.len() < count && at <= MAX_HEAD {
            match self.cut(syntax, at)? {
                Some((record, _)) if syntax.is_end(&self.text()[record.clone()]) => break,
                Some((record, next)) => {
                    let is_blank = self.text()[record.clone()].trim_ascii().is_empty();
                    records.extend((!is_blank).then_some(record));
                    at = next;
                }
                None if self.is_whole || (self.is_resting() && !records.is_empty()) => break,
                None => self.read()?,
            }
        }
        if records.is_empty() && at > MAX_HEAD {
            return refuse(format!("the first {} MiB hold no record", MAX_HEAD >> 20));
        }
        Ok(records)
    }

    /// Up to `count` records that start before the offset `until`. It waits only for the first.
    pub(super) fn take(
        &mut self,
        syntax: Syntax,
        count: usize,
        until: u64,
    ) -> Result<Option<Chunk>> {
        let (mut records, mut at) = (Vec::with_capacity(count), 0);
        while records.len() < count && self.offset + (at as u64) < until {
            match self.cut(syntax, at) {
                Ok(Some((record, next))) if !syntax.is_end(&self.text()[record.clone()]) => {
                    records.push(record);
                    at = next;
                }
                _ if at > 0 => break,
                Ok(Some((_, next))) => return self.refuse_more(next).map(|()| None),
                Ok(None) if !self.is_whole => self.read()?,
                Ok(None) if syntax != Syntax::JsonArray => break,
                Ok(None) => return self.refuse_at(0, "the JSON array is cut short"),
                Err(error) => return Err(error),
            }
        }
        let chunk = self.chunk(syntax, records);
        self.pass(at);
        Ok((at > 0).then_some(chunk))
    }

    /// Only remarks may follow a JSON array, which ends at `at`.
    fn refuse_more(&mut self, at: usize) -> Result<()> {
        let mut lines = self.peek_spans(Syntax::Lines, at, TOP_ROWS)?.into_iter();
        match lines.find(|line| !is_remark(self.text()[line.clone()].trim_ascii())) {
            Some(line) => self.refuse_at(line.start, "more follows the end of the JSON array"),
            None => Ok(()),
        }
    }

    /// The record at `at`, and where the next cut starts.
    #[inline]
    fn cut(&self, syntax: Syntax, at: usize) -> Result<Option<(Span, usize)>> {
        let text = &self.text()[at..];
        let (is_full, text) = (
            text.len() > MAX_BYTES,
            text.get(..=MAX_BYTES).unwrap_or(text),
        );
        match syntax.cut(text, self.is_whole && !is_full) {
            Some((record, next)) => Ok(Some((at + record.start..at + record.end, at + next))),
            None if is_full => self.refuse_at(at, "the record is too long: the limit is 1 MiB"),
            None => Ok(None),
        }
    }

    /// Adds what is at hand.
    fn read(&mut self) -> Result<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let new = self.end;
        self.read_once()?;
        if self.charset.is_none() && !self.buffer[new..self.end].is_ascii() {
            let first = new + encoding_rs::Encoding::ascii_valid_up_to(&self.buffer[new..self.end]);
            while self.end < first + CHARSET_SAMPLE && !self.is_whole && !self.is_resting() {
                self.read_once()?;
            }
            let sample = &self.buffer[first..self.end.min(first + CHARSET_SAMPLE)];
            self.charset = Some(Charset::of(sample));
        }
        Ok(())
    }

    fn read_once(&mut self) -> Result<()> {
        let room = self.end..self.end + READ_BYTES;
        self.buffer.resize(self.buffer.len().max(room.end), 0);
        match self.source.text.bytes.read(&mut self.buffer[room]) {
            Ok(length) => (self.end, self.is_whole) = (self.end + length, length == 0),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}
