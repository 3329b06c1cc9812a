//! The kinds of file, and where a record ends in each.

use std::ops::Range;

use memchr::{memchr2, memchr3};

use super::{MAX_BYTES, cells, json};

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
    /// With this many attributes.
    Arff(usize),
    JsonLines,
    /// JSON objects one after another, each on several lines.
    JsonStream,
    /// The elements of a JSON array, from just after its `[`.
    JsonArray,
    Sgf,
    /// Tags such as `[Event "…"]`, then the moves.
    Pgn,
    Psq,
}

impl Syntax {
    pub(super) fn is_json(self) -> bool {
        matches!(self, Self::JsonLines | Self::JsonStream | Self::JsonArray)
    }

    /// Whether each record is a game that says for itself how it is written.
    pub(super) fn is_game_record(self) -> bool {
        matches!(self, Self::Sgf | Self::Pgn | Self::Psq)
    }

    /// Whether `record` only closes the file.
    #[inline]
    pub(super) fn is_end(self, record: &[u8]) -> bool {
        self == Self::JsonArray && record == b"]"
    }

    /// The first record, which may be empty, and where the next cut starts. `None` if there is no
    /// text, or if more is needed to tell and this is not the last.
    #[inline]
    pub(super) fn cut(self, text: &[u8], is_last: bool) -> Option<(Range<usize>, usize)> {
        let line = |end: usize| {
            let is_pair = text[end..].starts_with(b"\r\n");
            (0..end, end + 1 + usize::from(is_pair))
        };
        let cut = match self {
            Self::Delimited(delimiter) => row_end(text, delimiter, is_last).map(line),
            Self::JsonStream | Self::JsonArray => {
                json::first_value(text).map(|it| (it.clone(), it.end))
            }
            Self::Whole => None,
            Self::Sgf => game_tree_end(text).map(|end| trimmed(&text[..end])),
            Self::Pgn => next_game(text, b"[").map(|end| trimmed(&text[..end])),
            Self::Psq => next_game(text, b"Piskvorky").map(|end| trimmed(&text[..end])),
            _ => memchr2(b'\n', b'\r', text).map(line),
        };
        let rest = || match self {
            Self::Sgf | Self::Pgn | Self::Psq | Self::JsonStream | Self::JsonArray => trimmed(text),
            Self::Whole if text.ends_with(b"\n") => (0..text.len() - 1, text.len()),
            _ => (0..text.len(), text.len()),
        };
        cut.or_else(|| (is_last && !text.is_empty()).then(rest))
    }
}

fn trimmed(text: &[u8]) -> (Range<usize>, usize) {
    let start = text.len() - text.trim_ascii_start().len();
    (start..start + text.trim_ascii().len(), text.len())
}

/// A row whose quotes do not pair up ends with its first line, so that it spoils no other.
#[inline]
fn row_end(text: &[u8], delimiter: u8, is_last: bool) -> Option<usize> {
    let first = memchr3(b'\n', b'\r', b'"', text)?;
    if text[first] != b'"' {
        return Some(first);
    }
    let first_line = memchr2(b'\n', b'\r', text)?;
    if cells::quotes(&text[..first_line]).is_multiple_of(2) {
        return Some(first_line);
    }
    match cells::read_row(text, delimiter, |_| {}) {
        None if !is_last && text.len() <= MAX_BYTES => None,
        end if cells::quotes(&text[..end.unwrap_or(text.len())]).is_multiple_of(2) => end,
        _ => Some(first_line),
    }
}

/// Just after the `)` that closes the first SGF game.
pub(super) fn game_tree_end(text: &[u8]) -> Option<usize> {
    let (mut depth, mut is_value, mut is_escaped) = (0, false, false);
    let closes = |&byte: &u8| {
        match (is_value, byte) {
            _ if std::mem::take(&mut is_escaped) => {}
            (true, b'\\') => is_escaped = true,
            (true, b']') | (false, b'[') => is_value = !is_value,
            (false, b'(') => depth += 1,
            (false, b')') => depth -= 1,
            _ => {}
        }
        byte == b')' && !is_value && depth <= 0
    };
    Some(text.iter().position(closes)? + 1)
}

/// The first line that starts with `opening` after one that does not.
fn next_game(text: &[u8], opening: &[u8]) -> Option<usize> {
    let (mut at, mut has_moves) = (0, false);
    for line in text.split_inclusive(|byte| b"\n\r".contains(byte)) {
        match line.trim_ascii() {
            b"" => {}
            ink if !ink.starts_with(opening) => has_moves = true,
            // A line that holds only `[%clk …]` goes on with a comment.
            ink if has_moves && ink.get(1).is_some_and(u8::is_ascii_alphabetic) => return Some(at),
            _ => {}
        }
        at += line.len();
    }
    None
}
