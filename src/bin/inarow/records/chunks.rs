//! Cuts a file into runs of whole records.

use std::ops::Range;

use super::cells::is_remark;
use super::head::Head;
use super::source::Source;
use super::syntax::{Excess, Syntax, lines_in};
use super::{DataError, MAX_BYTES};

/// A chunk and its output then stay in a core's own cache.
const CHUNK_BYTES: usize = 1 << 17;

#[derive(Default)]
pub(super) struct Chunk {
    buffer: Vec<u8>,
    records: Range<usize>,
    /// Its place among the chunks, from 0.
    pub(super) number: u64,
    /// The number of its first line.
    pub(super) line: u64,
    /// The bytes that were taken from the file since the chunk before.
    pub(super) weight: u64,
}

impl Chunk {
    pub(super) fn text(&self) -> &[u8] {
        &self.buffer[self.records.clone()]
    }
}

pub(super) struct Chunks {
    source: Source,
    syntax: Syntax,
    /// Text that was read past the last whole record, and its offset and line in the file.
    rest: Vec<u8>,
    offset: u64,
    line: u64,
    /// Only records that start at these offsets are handed out.
    wanted: Range<u64>,
    count: u64,
    weighed: u64,
    has_ended: bool,
    /// Whether a JSON array's `]` has been seen.
    is_closed: bool,
}

impl Chunks {
    /// The records of `head`'s file begin at `start`.
    pub(super) fn new(head: Head, syntax: Syntax, start: usize) -> Self {
        Self {
            line: head.line_at(start),
            source: head.into_rest(start),
            syntax,
            rest: Vec::new(),
            offset: start as u64,
            wanted: 0..u64::MAX,
            count: 0,
            weighed: 0,
            has_ended: false,
            is_closed: false,
        }
    }

    /// The text before `offsets` is still gone through: only that tells where records start, and
    /// on which lines.
    pub(super) fn keep_only(&mut self, offsets: Range<u64>) {
        self.wanted = offsets;
    }

    /// Fills `chunk` with the records at hand, and returns whether there were any.
    pub(super) fn next(&mut self, chunk: &mut Chunk) -> Result<bool, DataError> {
        while self.offset < self.wanted.end && !(self.has_ended && self.rest.is_empty()) {
            let length = self.read(&mut chunk.buffer)?;
            let text = &chunk.buffer[..length];
            let [start, end] = [self.wanted.start, self.wanted.end].map(|edge| {
                match edge.saturating_sub(self.offset) {
                    edge if edge < length as u64 => self.boundary(text, edge as usize),
                    _ => length,
                }
            });
            let skipped = lines_in(&text[..start]);
            let consumed = self.source.consumed();
            (chunk.records, chunk.number) = (start..end, self.count);
            (chunk.line, chunk.weight) = (self.line + skipped, consumed - self.weighed);
            self.line += skipped + lines_in(&text[start..]);
            self.offset += length as u64;
            self.weighed = consumed;
            if start < end {
                self.count += 1;
                return Ok(true);
            }
        }
        if self.syntax == Syntax::JsonArray && !self.is_closed && self.offset < self.wanted.end {
            let cause = "the file is cut short: its array is never closed";
            return Err(DataError::at(self.line, cause));
        }
        Ok(false)
    }

    /// The first place in `text`, from `least` on, where a record starts.
    fn boundary(&self, text: &[u8], least: usize) -> usize {
        let mut at = 0;
        while at < least
            && let Ok(Some(cut)) = self.syntax.cut(&text[at..], true)
        {
            at += cut.next;
        }
        at
    }

    /// Reads until `buffer` starts with whole records or the file ends, and returns their length.
    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<usize, DataError> {
        let mut filled = self.rest.len();
        buffer.resize(buffer.len().max(filled), 0);
        buffer[..filled].copy_from_slice(&self.rest);
        loop {
            let limit = (filled + CHUNK_BYTES).min(MAX_BYTES + 1);
            if !self.has_ended && filled < limit {
                buffer.resize(buffer.len().max(limit), 0);
                let length = self.source.read(&mut buffer[filled..limit])?;
                self.has_ended = length == 0;
                filled += length;
            }
            let length = self.whole_records(&buffer[..filled])?;
            if length > 0 || self.has_ended {
                self.rest.clear();
                self.rest.extend_from_slice(&buffer[length..filled]);
                return Ok(length);
            }
        }
    }

    /// The length of the whole records that `text` starts with. A fault is reported only once it
    /// comes first, so that the records before it are labelled.
    fn whole_records(&mut self, text: &[u8]) -> Result<usize, DataError> {
        if self.syntax.ends_at_each_line(text) {
            return match memchr::memrchr(b'\n', text) {
                Some(end) => Ok(end + 1),
                None if text.len() > MAX_BYTES => Err(DataError::at(self.line, Excess::Length)),
                None => Ok(if self.has_ended { text.len() } else { 0 }),
            };
        }
        let mut at = 0;
        loop {
            let cut = match self.syntax.cut(&text[at..], self.has_ended) {
                Ok(Some(cut)) => cut,
                Err(excess) if at == 0 => return Err(DataError::at(self.line, excess)),
                _ => return Ok(at),
            };
            let record = &text[at..][cut.record.clone()];
            if self.is_closed && !record.is_empty() && !is_remark(record) {
                let line = self.line + lines_in(&text[..cut.record.start]);
                return match at {
                    0 => Err(DataError::at(
                        line,
                        "there is more after the end of the array",
                    )),
                    _ => Ok(at),
                };
            }
            self.is_closed |= self.syntax == Syntax::JsonArray && record == b"]";
            at += cut.next;
        }
    }
}
