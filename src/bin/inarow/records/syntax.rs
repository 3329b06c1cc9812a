//! The kinds of file, and where a record ends in each.

use std::ops::Range;

use memchr::{memchr, memchr2};

use super::{MAX_BYTES, MAX_NESTING, cells, json};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Syntax {
    /// Each line is one position.
    Lines,
    /// The whole file is one position.
    Whole,
    /// CSV with this delimiter.
    Delimited(u8),
    /// Columns between runs of spaces.
    Spaced,
    Arff,
    JsonLines,
    /// JSON objects one after another, each on several lines.
    JsonStream,
    /// The elements of a JSON array, from just after its `[`. The `]` is cut off as a record.
    JsonArray,
}

/// The first record of some text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Cut {
    /// Without its line end. It may be empty.
    pub(super) record: Range<usize>,
    /// Where the next cut starts.
    pub(super) next: usize,
}

/// A limit that leaves the end of a record unknown, so that the rest of the file cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(super) enum Excess {
    #[error("the record is too long: the limit is {} MiB", MAX_BYTES >> 20)]
    Length,
    #[error("the record is nested too deep: the limit is {MAX_NESTING}")]
    Nesting,
}

impl Syntax {
    pub(super) fn is_json(self) -> bool {
        matches!(self, Self::JsonLines | Self::JsonStream | Self::JsonArray)
    }

    /// The first record, or `None` if `text` is empty or more of the file is needed to tell.
    pub(super) fn cut(self, text: &[u8], is_last: bool) -> Result<Option<Cut>, Excess> {
        let is_full = text.len() > MAX_BYTES;
        let text = &text[..text.len().min(MAX_BYTES + 1)];
        let line = |end: usize| Cut {
            record: 0..end
                - text[..end]
                    .iter()
                    .rev()
                    .take_while(|&&byte| byte == b'\r')
                    .count(),
            next: text.len().min(end + 1),
        };
        let cut = match self {
            Self::Whole => None,
            Self::Delimited(delimiter) => row_end(text, delimiter, is_last || is_full).map(line),
            Self::JsonStream | Self::JsonArray => json::first_value(text)?.map(|record| Cut {
                next: record.end,
                record,
            }),
            _ => memchr(b'\n', text).map(line),
        };
        match cut {
            None if is_full => Err(Excess::Length),
            None if is_last && !text.is_empty() => Ok(Some(match self {
                Self::JsonStream | Self::JsonArray => Cut {
                    record: json::gap(text)..text.len(),
                    next: text.len(),
                },
                _ => line(text.len()),
            })),
            cut => Ok(cut),
        }
    }

    /// Whether every `\n` in `text` ends a record, and nothing else does.
    pub(super) fn ends_at_each_line(self, text: &[u8]) -> bool {
        match self {
            Self::Lines | Self::Spaced | Self::Arff | Self::JsonLines => true,
            Self::Delimited(_) => memchr(b'"', text).is_none(),
            Self::Whole | Self::JsonStream | Self::JsonArray => false,
        }
    }
}

/// The first `\n` outside a quoted cell. A quote that nothing closes is a plain character, so that
/// it spoils one row and not the rest of the file; `is_all` says that no more text could close it.
fn row_end(text: &[u8], delimiter: u8, is_all: bool) -> Option<usize> {
    let mut at = 0;
    loop {
        at += memchr2(b'\n', b'"', &text[at..])?;
        if text[at] == b'\n' {
            return Some(at);
        }
        let before = text[..at].iter().rfind(|&&byte| byte != b' ');
        if before.is_none_or(|&byte| byte == delimiter) {
            match cells::closing_quote(&text[at..]) {
                Some(close) if cells::cell_end(&text[at + close + 1..], delimiter).is_some() => {
                    at += close;
                }
                None if !is_all => return None,
                _ => {}
            }
        }
        at += 1;
    }
}

/// The number of line ends in `text`.
pub(super) fn lines_in(text: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', text).count() as u64
}
