//! A window on a file's text, from which records are cut.
//!
//! Inference *peeks* at the first records under several syntaxes, which leaves the window where it is.
//! Labelling then *takes* them a chunk at a time, and *passes* their text, which drops it.

use std::fmt::{self, Display};
use std::io::{ErrorKind, Read};
use std::ops::Range;

use memchr::{memchr, memchr_iter};

use super::syntax::Cut;
use super::{Record, Source, Syntax, is_comment};
use crate::records::{DataError, MAX_BYTES, Result, TOP_ROWS, refuse};
use crate::text::Charset;

const READ_BYTES: usize = 1 << 18;
/// The encoding is told from this much, starting at the first byte that is not ASCII.
const CHARSET_SAMPLE: usize = 1 << 14;
/// A writer who has sent this much without an answer is not waiting for one.
const INTERACTIVE_BYTES: usize = 1 << 12;
/// No record that starts later than this helps to infer the layout.
const MAX_HEAD: usize = 4 * MAX_BYTES;

type Span = Range<usize>;

/// What messages count, to say where a record is.
#[derive(Clone, Copy)]
pub(crate) enum Unit {
    Line,
    /// In a JSON document.
    Record,
    /// In a database.
    Game,
}

impl Display for Unit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Line => "line",
            Self::Record => "record",
            Self::Game => "game",
        })
    }
}

pub(in crate::records) struct Stream {
    pub(in crate::records) source: Source,
    /// What has been read is `buffer[..end]`, and `buffer[..start]` is done with.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    is_at_end: bool,
    /// The writer may be waiting for an answer, so the whole lines at hand stand for the file.
    is_interactive: bool,
    /// Where `start` is in the whole text, as a byte from 0 and as a line from 1.
    offset: u64,
    line: u64,
    /// `None` while the text is all ASCII. A source that knows its encoding has already made it UTF-8.
    charset: Option<Charset>,
    /// The byte by which lines are counted, `\n` or `\r`. It is fixed once some text has been passed.
    newline: Option<u8>,
}

/// A copy of some whole records that follow one another, with the place of each in its text.
pub(in crate::records) struct Chunk {
    pub(in crate::records) text: Vec<u8>,
    pub(in crate::records) records: Vec<Span>,
    pub(in crate::records) syntax: Syntax,
    pub(in crate::records) charset: Charset,
    /// Whether it is JSON in ASCII with no escape, so that its records need not be searched one by one.
    pub(super) is_plain_json: bool,
    unit: Unit,
    newline: u8,
    first_line: u64,
    /// The last offset whose line was asked for, and that line. The next is usually just after it.
    last_asked: std::cell::Cell<(usize, u64)>,
}

impl Chunk {
    pub(in crate::records) fn line_at(&self, offset: usize) -> u64 {
        let (from, line) = match self.last_asked.get() {
            (from, _) if from > offset => (0, self.first_line),
            known => known,
        };
        let line = line + memchr_iter(self.newline, &self.text[from..offset]).count() as u64;
        self.last_asked.set((offset, line));
        line
    }

    /// `line 7: ` and the `cause`, for the record at `offset`.
    pub(in crate::records) fn blame(&self, offset: usize, cause: impl Display) -> String {
        format!("{} {}: {cause}", self.unit, self.line_at(offset))
    }

    /// The records that are not blank.
    pub(in crate::records) fn rows(&self) -> impl Iterator<Item = Record<'_>> {
        self.records.iter().filter_map(|span| {
            let mut record = Record::default();
            record.load(self, span);
            (!record.is_blank()).then_some(record)
        })
    }
}

impl Stream {
    pub(in crate::records) fn new(source: Source, is_interactive: bool) -> Self {
        Self {
            // A message then counts the games, and not the header that they were given.
            line: u64::from(!source.is_from_xml),
            charset: source.text.charset.map(|_| Charset::UTF_8),
            source,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            is_at_end: false,
            is_interactive,
            offset: 0,
            newline: None,
        }
    }

    /// What has been read and not yet passed. Offsets are from its start.
    pub(in crate::records) fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The rest of the file, if all of it has been read and it could be one record.
    pub(in crate::records) fn whole(&self) -> Option<&[u8]> {
        let is_whole = self.is_at_end || self.is_awaiting_answer();
        (is_whole && self.text().len() <= MAX_BYTES).then(|| self.text())
    }

    /// Reads the rest of the file, unless it has more than `limit` bytes. Returns whether it did.
    pub(in crate::records) fn read_all(&mut self, limit: usize) -> Result<bool> {
        while !self.is_at_end && self.text().len() <= limit {
            self.read()?;
        }
        Ok(self.text().len() <= limit)
    }

    fn is_awaiting_answer(&self) -> bool {
        self.is_interactive && self.text().ends_with(b"\n") && self.text().len() < INTERACTIVE_BYTES
    }

    /// Waits for more lines from an interactive writer, and says whether there may be any.
    pub(in crate::records) fn await_more(&mut self) -> Result<bool> {
        let may_grow = self.is_awaiting_answer() && !self.is_at_end;
        if may_grow {
            self.read()?;
        }
        Ok(may_grow)
    }

    pub(in crate::records) fn charset(&self) -> Charset {
        self.charset.unwrap_or_default()
    }

    fn newline(&self) -> u8 {
        let count = |byte| memchr_iter(byte, self.text()).count();
        match self.newline {
            Some(newline) => newline,
            None if count(b'\r') > 2 * count(b'\n') => b'\r',
            None => b'\n',
        }
    }

    fn line_at(&self, offset: usize) -> u64 {
        self.line + memchr_iter(self.newline(), &self.text()[..offset]).count() as u64
    }

    pub(in crate::records) fn unit(&self) -> Unit {
        if self.source.rewritten.is_some() {
            Unit::Record
        } else if self.source.is_from_xml {
            Unit::Game
        } else {
            Unit::Line
        }
    }

    fn refuse_at<T>(&self, offset: usize, cause: &str) -> Result<T> {
        refuse(format!("{} {}: {cause}", self.unit(), self.line_at(offset)))
    }

    pub(in crate::records) fn pass(&mut self, length: usize) {
        self.newline = Some(self.newline());
        self.line = self.line_at(length);
        self.start += length;
        self.offset += length as u64;
    }

    pub(in crate::records) fn pass_lines(&mut self, mut count: usize) -> Result<()> {
        while count > 0 {
            match self.cut(Syntax::Lines, 0)? {
                // Where a read ends between the two bytes of a line end, the second is no line.
                Some(cut) if self.is_at_end || cut.next < self.text().len() => {
                    self.pass(cut.next);
                    count -= 1;
                }
                None if self.is_at_end => break,
                _ => self.read()?,
            }
        }
        Ok(())
    }

    fn chunk(&self, syntax: Syntax, records: Vec<Span>) -> Chunk {
        let text = &self.text()[..records.last().map_or(0, |last| last.end)];
        Chunk {
            text: text.to_vec(),
            is_plain_json: syntax.is_json() && text.is_ascii() && memchr(b'\\', text).is_none(),
            records,
            syntax,
            charset: self.charset(),
            unit: self.unit(),
            newline: self.newline(),
            first_line: self.line,
            last_asked: (0, self.line).into(),
        }
    }

    /// The first `count` records from `at` on that are not blank, without passing them.
    pub(in crate::records) fn peek(
        &mut self,
        syntax: Syntax,
        at: usize,
        count: usize,
    ) -> Result<Chunk> {
        let records = self.peek_spans(syntax, at, count)?;
        Ok(self.chunk(syntax, records))
    }

    pub(in crate::records) fn peek_spans(
        &mut self,
        syntax: Syntax,
        mut at: usize,
        count: usize,
    ) -> Result<Vec<Span>> {
        let mut records = Vec::new();
        while records.len() < count && at <= MAX_HEAD {
            match self.cut(syntax, at)? {
                Some(Cut { record, next }) => {
                    let text = &self.text()[record.clone()];
                    if syntax.is_end(text) {
                        break;
                    } else if !text.trim_ascii().is_empty() {
                        records.push(record);
                    }
                    at = next;
                }
                None if self.is_at_end => break,
                None if self.is_awaiting_answer() && !records.is_empty() => break,
                None => self.read()?,
            }
        }
        if records.is_empty() && at > MAX_HEAD {
            return refuse(format!("the first {} MiB hold no record", MAX_HEAD >> 20));
        }
        Ok(records)
    }

    /// Up to `count` records that start before the offset `until`. It waits for input only
    /// until it has one, so that an interactive writer gets its answer.
    pub(in crate::records) fn take(
        &mut self,
        syntax: Syntax,
        count: usize,
        until: u64,
    ) -> Result<Option<Chunk>> {
        let mut records = Vec::with_capacity(count);
        let mut at = 0;
        while records.len() < count && self.offset + (at as u64) < until {
            match self.cut(syntax, at) {
                Ok(Some(cut)) if !syntax.is_end(&self.text()[cut.record.clone()]) => {
                    records.push(cut.record);
                    at = cut.next;
                }
                // Whatever is in the way waits until the records before it have been handed over.
                _ if at > 0 => break,
                Ok(Some(end)) => return self.refuse_more(end.next).map(|()| None),
                Ok(None) if !self.is_at_end => self.read()?,
                Ok(None) if syntax != Syntax::JsonArray => break,
                Ok(None) => return self.refuse_at(0, "the JSON array is cut short"),
                Err(error) => return Err(error),
            }
        }
        let chunk = self.chunk(syntax, records);
        self.pass(at);
        Ok((at > 0).then_some(chunk))
    }

    /// Only comments may follow a JSON array, which ends at `at`.
    fn refuse_more(&mut self, at: usize) -> Result<()> {
        let mut lines = self.peek_spans(Syntax::Lines, at, TOP_ROWS)?.into_iter();
        match lines.find(|line| !is_comment(self.text()[line.clone()].trim_ascii())) {
            Some(line) => self.refuse_at(line.start, "more follows the end of the JSON array"),
            None => Ok(()),
        }
    }

    /// The record at `at`, if all of it has been read.
    #[inline(always)]
    fn cut(&self, syntax: Syntax, at: usize) -> Result<Option<Cut>> {
        let rest = &self.text()[at..];
        let is_past_limit = rest.len() > MAX_BYTES;
        let window = rest.get(..=MAX_BYTES).unwrap_or(rest);
        match syntax.cut(window, self.is_at_end && !is_past_limit) {
            Some(Cut { record, next }) => Ok(Some(Cut {
                record: at + record.start..at + record.end,
                next: at + next,
            })),
            None if is_past_limit => {
                self.refuse_at(at, "the record is too long: the limit is 1 MiB")
            }
            None => Ok(None),
        }
    }

    /// Adds what is at hand, and guesses the encoding at the first byte that is not ASCII.
    fn read(&mut self) -> Result<()> {
        if self.start > 0 {
            self.buffer.copy_within(self.start..self.end, 0);
            self.end -= self.start;
            self.start = 0;
        }
        let new = self.end;
        self.read_once()?;
        if self.charset.is_none() && !self.buffer[new..self.end].is_ascii() {
            let first = new + encoding_rs::Encoding::ascii_valid_up_to(&self.buffer[new..self.end]);
            while self.end < first + CHARSET_SAMPLE && !self.is_at_end && !self.is_awaiting_answer()
            {
                self.read_once()?;
            }
            let sample = &self.buffer[first..self.end.min(first + CHARSET_SAMPLE)];
            self.charset = Some(Charset::of(sample));
        }
        Ok(())
    }

    fn read_once(&mut self) -> Result<(), DataError> {
        let room = self.end..self.end + READ_BYTES;
        self.buffer.resize(self.buffer.len().max(room.end), 0);
        match self.source.text.bytes.read(&mut self.buffer[room]) {
            Ok(length) => {
                self.end += length;
                self.is_at_end = length == 0;
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}
