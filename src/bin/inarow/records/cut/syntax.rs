//! The kinds of file, and where a record ends in each.

use std::ops::Range;

use memchr::memchr2;

use super::{csv, json_ends};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::records) enum Syntax {
    /// Each line is one position.
    Lines,
    /// Each board is drawn on several lines, and a blank line parts it from the next.
    Grids,
    /// The whole file is one position.
    Whole,
    /// CSV with this delimiter.
    Delimited(u8),
    /// Columns between runs of spaces.
    Spaced,
    /// Weka's ARFF, with this many attributes.
    Arff(usize),
    JsonLines,
    /// JSON objects one after another, each on several lines.
    JsonStream,
    /// The elements of a JSON array, from just after its `[`.
    JsonArray,
    Sgf,
    /// Tags such as `[Event "…"]`, then the moves.
    Pgn,
    /// Gomocup's records.
    Psq,
}

/// Where a record is in a text.
pub(super) struct Cut {
    /// It may be empty.
    pub(super) record: Range<usize>,
    /// Where the search for the next one starts.
    pub(super) next: usize,
}

impl Cut {
    /// The text up to the line end at `end`.
    #[inline]
    fn line(text: &[u8], end: usize) -> Self {
        let line_end = if text[end..].starts_with(b"\r\n") {
            2
        } else {
            1
        };
        Self {
            record: 0..end,
            next: end + line_end,
        }
    }

    /// All of `text`, but for the white space around it.
    fn trimmed(text: &[u8]) -> Self {
        let start = text.len() - text.trim_ascii_start().len();
        Self {
            record: start..start + text.trim_ascii().len(),
            next: text.len(),
        }
    }
}

impl Syntax {
    pub(in crate::records) fn is_json(self) -> bool {
        matches!(self, Self::JsonLines | Self::JsonStream | Self::JsonArray)
    }

    /// Whether each record is a game that says for itself how it is written.
    pub(in crate::records) fn is_game_record(self) -> bool {
        matches!(self, Self::Sgf | Self::Pgn | Self::Psq)
    }

    /// Whether `record` only closes the file.
    #[inline]
    pub(super) fn is_end(self, record: &[u8]) -> bool {
        self == Self::JsonArray && record == b"]"
    }

    /// The first record. `None` if there is no text, or if more is needed to tell where the record
    /// ends and this text is not the last.
    #[inline]
    pub(super) fn cut(self, text: &[u8], is_last: bool) -> Option<Cut> {
        let line = |end| Cut::line(text, end);
        let game = |end| Cut::trimmed(&text[..end]);
        let cut = match self {
            Self::Lines | Self::Spaced | Self::Arff(_) | Self::JsonLines => {
                memchr2(b'\n', b'\r', text).map(line)
            }
            Self::Delimited(delimiter) => csv::row_end(text, delimiter, is_last).map(line),
            Self::JsonStream | Self::JsonArray => {
                json_ends::first_value(text, is_last).map(|value| Cut {
                    next: value.end,
                    record: value,
                })
            }
            Self::Grids => first_grid(text, is_last),
            Self::Whole => None,
            Self::Sgf => game_tree_end(text).map(game),
            Self::Pgn => next_game(text, b"[").map(game),
            Self::Psq => next_game(text, b"Piskvorky").map(game),
        };
        if cut.is_some() || !is_last || text.is_empty() {
            return cut;
        }
        Some(match self {
            Self::Sgf | Self::Pgn | Self::Psq | Self::JsonStream | Self::JsonArray => {
                Cut::trimmed(text)
            }
            Self::Whole if text.ends_with(b"\n") => Cut::line(text, text.len() - 1),
            _ => Cut {
                record: 0..text.len(),
                next: text.len(),
            },
        })
    }
}

/// The lines up to the first blank one, or that line itself if it comes first. A spreadsheet writes
/// a blank line as its delimiters.
fn first_grid(text: &[u8], is_last: bool) -> Option<Cut> {
    // Three spaces or more are a row of empty cells.
    let is_blank =
        |line: &[u8]| line.iter().all(|byte| b" \t,;".contains(byte)) && !line.starts_with(b"   ");
    let mut grid = Cut {
        record: 0..0,
        next: 0,
    };
    loop {
        let rest = &text[grid.next..];
        let Some(line) = Syntax::Lines.cut(rest, is_last) else {
            return (is_last && grid.next > 0).then_some(grid);
        };
        // If the text stops at a `\r`, a `\n` may follow, which would then pass for a blank line.
        if !is_last && line.next == rest.len() && rest.ends_with(b"\r") {
            return None;
        } else if is_blank(&rest[line.record.clone()]) {
            grid.next += line.next;
            return Some(grid);
        }
        grid.record.end = grid.next + line.record.end;
        grid.next += line.next;
    }
}

/// Just after the `)` that closes the first SGF game.
pub(in crate::records) fn game_tree_end(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    let mut is_in_value = false;
    let mut bytes = text.iter().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match byte {
            b'\\' if is_in_value => _ = bytes.next(),
            b']' => is_in_value = false,
            _ if is_in_value => {}
            b'[' => is_in_value = true,
            b'(' => depth += 1,
            b')' if depth <= 1 => return Some(at + 1),
            b')' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Where the second game starts, in a file whose games begin with lines that start with `opening`.
///
/// That is the first such line after some moves. A game may have no moves, so it is also any such line
/// that repeats the first one's first word, as a second `[Event` does.
fn next_game(text: &[u8], opening: &[u8]) -> Option<usize> {
    let mut at = 0;
    let mut has_moves = false;
    let mut first_word = None;
    for line in text.split_inclusive(|byte| b"\n\r".contains(byte)) {
        match line.trim_ascii() {
            b"" => {}
            words if !words.starts_with(opening) => has_moves = true,
            // A line that holds only `[%clk …]` goes on with a comment.
            [_, letter, ..] if has_moves && letter.is_ascii_alphabetic() => return Some(at),
            tag => {
                let word = tag.split(|&byte| byte == b' ').next();
                // A line that has been read only in part may yet become another word.
                if word == first_word && tag.contains(&b' ') {
                    return Some(at);
                }
                first_word = first_word.or(word);
            }
        }
        at += line.len();
    }
    None
}
