//! A window on a file's text, from which records are cut.

use std::io::{ErrorKind, Read};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use memchr::memchr_iter;

use super::syntax::Syntax;
use super::{DataError, MAX_BYTES, Source};
use crate::text::Charset;

const READ_BYTES: usize = 1 << 18;
/// The encoding is told from this much, starting at the first byte that is not ASCII.
const CHARSET_SAMPLE: usize = 1 << 14;
/// A writer who has sent this much without an answer is not waiting for one.
const EAGER_BYTES: usize = 1 << 12;
/// No record that starts later than this helps to settle the layout.
const MAX_HEAD: usize = 4 * MAX_BYTES;

pub(super) struct Stream {
    pub(super) source: Source,
    /// What has been read is `buffer[..end]`, and `buffer[..start]` is done with.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    is_whole: bool,
    /// The writer may be waiting for an answer, so the whole lines at hand stand for the file.
    pub(super) is_eager: bool,
    /// Of `start` in the whole text.
    pub(super) offset: u64,
    line: u64,
    /// `None` while the text is all ASCII.
    charset: Option<Charset>,
    /// What lines are counted by.
    newline: Option<u8>,
}

/// Whole records.
pub(super) struct Chunk {
    pub(super) text: Vec<u8>,
    pub(super) records: Vec<Range<usize>>,
    pub(super) charset: Charset,
    /// The bytes of the file that were read for it.
    pub(super) weight: u64,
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
}

impl Stream {
    pub(super) fn new(source: Source) -> Self {
        Self {
            charset: source.text.charset.map(|_| Charset::UTF_8),
            source,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            is_whole: false,
            is_eager: false,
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
        Some(self.text())
            .filter(|text| (self.is_whole || self.is_resting()) && text.len() <= MAX_BYTES)
    }

    fn is_resting(&self) -> bool {
        self.is_eager && self.text().ends_with(b"\n") && self.text().len() < EAGER_BYTES
    }

    /// Waits for more of a text that was taken eagerly, and says whether there may be any.
    pub(super) fn await_more(&mut self) -> Result<bool, DataError> {
        let may_grow = self.is_resting() && !self.is_whole;
        if may_grow {
            self.read()?;
        }
        Ok(may_grow)
    }

    pub(super) fn charset(&self) -> Charset {
        self.charset.unwrap_or(Charset::UTF_8)
    }

    fn newline(&self) -> u8 {
        let count = |byte| memchr_iter(byte, self.text()).count();
        self.newline.unwrap_or_else(|| {
            if count(b'\r') > 2 * count(b'\n') {
                b'\r'
            } else {
                b'\n'
            }
        })
    }

    pub(super) fn line_at(&self, offset: usize) -> u64 {
        self.line + memchr_iter(self.newline(), &self.text()[..offset]).count() as u64
    }

    pub(super) fn pass(&mut self, length: usize) {
        self.newline = Some(self.newline());
        self.line = self.line_at(length);
        self.start += length;
        self.offset += length as u64;
    }

    /// The first `count` records from `at` on that are not blank, without passing them.
    pub(super) fn peek(
        &mut self,
        syntax: Syntax,
        mut at: usize,
        count: usize,
    ) -> Result<Vec<Range<usize>>, DataError> {
        let mut records = Vec::new();
        while records.len() < count && at <= MAX_HEAD {
            match self.cut(syntax, at)? {
                Some((record, _)) if syntax.is_end(&self.text()[record.clone()]) => break,
                Some((record, next)) => {
                    at = next;
                    records.extend(
                        (!self.text()[record.clone()].trim_ascii().is_empty()).then_some(record),
                    );
                }
                None if self.is_whole || (self.is_resting() && !records.is_empty()) => break,
                None => self.read()?,
            }
        }
        if records.is_empty() && at > MAX_HEAD {
            return Err(DataError::Refused(format!(
                "the first {} MiB hold no record",
                MAX_HEAD >> 20
            )));
        }
        Ok(records)
    }

    /// Up to `count` records that start before the offset `until`. It waits only for the first.
    pub(super) fn take(
        &mut self,
        syntax: Syntax,
        count: usize,
        until: u64,
    ) -> Result<Option<Chunk>, DataError> {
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
                Ok(None) if syntax == Syntax::JsonArray => {
                    return Err(DataError::at(self.line, "the JSON array is cut short"));
                }
                Ok(None) => break,
                Err(error) => return Err(error),
            }
        }
        let chunk = Chunk {
            text: self.text()[..at].to_vec(),
            records,
            charset: self.charset(),
            weight: self.source.consumed.swap(0, Relaxed),
            newline: self.newline(),
            known: (0, self.line).into(),
        };
        self.pass(at);
        Ok((at > 0).then_some(chunk))
    }

    /// Only remarks may follow a JSON array, which ends at `at`.
    fn refuse_more(&mut self, at: usize) -> Result<(), DataError> {
        let mut lines = self.peek(Syntax::Lines, at, super::TOP_ROWS)?.into_iter();
        match lines.find(|line| !super::cells::is_remark(self.text()[line.clone()].trim_ascii())) {
            Some(line) => Err(DataError::at(
                self.line_at(line.start),
                "more follows the end of the JSON array",
            )),
            None => Ok(()),
        }
    }

    /// The record at `at`, and where the next cut starts.
    #[inline]
    fn cut(&self, syntax: Syntax, at: usize) -> Result<Option<(Range<usize>, usize)>, DataError> {
        let text = &self.text()[at..];
        let is_full = text.len() > MAX_BYTES;
        match syntax.cut(
            &text[..text.len().min(MAX_BYTES + 1)],
            self.is_whole && !is_full,
        ) {
            Some((record, next)) => Ok(Some((at + record.start..at + record.end, at + next))),
            None if is_full => Err(DataError::at(
                self.line_at(at),
                format_args!(
                    "the record is too long: the limit is {} MiB",
                    MAX_BYTES >> 20
                ),
            )),
            None => Ok(None),
        }
    }

    /// Adds what is at hand.
    fn read(&mut self) -> Result<(), DataError> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let new = self.end;
        self.read_once()?;
        if self.charset.is_none() && !self.buffer[new..self.end].is_ascii() {
            let first = new + encoding_rs::Encoding::ascii_valid_up_to(&self.buffer[new..self.end]);
            while self.end < first + CHARSET_SAMPLE && !self.is_whole && !self.is_resting() {
                self.read_once()?;
            }
            self.charset = Some(Charset::of(
                &self.buffer[first..self.end.min(first + CHARSET_SAMPLE)],
            ));
        }
        Ok(())
    }

    fn read_once(&mut self) -> Result<(), DataError> {
        self.buffer
            .resize(self.buffer.len().max(self.end + READ_BYTES), 0);
        match self
            .source
            .text
            .bytes
            .read(&mut self.buffer[self.end..][..READ_BYTES])
        {
            Ok(length) => (self.end, self.is_whole) = (self.end + length, length == 0),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}
