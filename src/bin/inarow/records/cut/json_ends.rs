//! Finds where a record of a JSON array ends, even if it is malformed, so that it spoils no other.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memrchr};

use super::json::value_in;
use super::json_places::{next_value, parse};

/// Where the first value or closing bracket lies, if it ends within `text`. A malformed value is given
/// an end too, so that what follows it can still be read. `is_last` says that no more text will come.
pub(in crate::records) fn first_value(text: &[u8], is_last: bool) -> Option<Range<usize>> {
    let start = (text.iter()).position(|byte| !byte.is_ascii_whitespace() && *byte != b',')?;
    let rest = &text[start..];
    if rest[0] == b']' {
        return Some(start..start + 1);
    }
    let length = match parse(rest, next_value) {
        // A number may go on in the text that is still to be read.
        Ok(value) => Some(value.end).filter(|&end| end < rest.len())?,
        // A value that is only cut short has its fault at the end, after which nothing is found.
        Err(error) => {
            let by_punctuation = end_by_punctuation(rest, error.index);
            let shares_its_line =
                by_punctuation.is_some_and(|end| is_followed_on_its_line(rest, end));
            match indentation(&text[..start]) {
                Some(indentation) if !shares_its_line => {
                    end_by_layout(rest, error.index, indentation)
                        .or(by_punctuation.filter(|_| is_last))?
                }
                _ => by_punctuation?,
            }
        }
    };
    Some(start..start + length)
}

/// The length of the last line of `before`, if that is blank and not the first.
fn indentation(before: &[u8]) -> Option<usize> {
    let line = &before[memrchr(b'\n', before)? + 1..];
    line.trim_ascii().is_empty().then_some(line.len())
}

/// Whether the value that has this `end` lies on one line, on which another like it then starts.
fn is_followed_on_its_line(value: &[u8], end: usize) -> bool {
    let line = &value[..memchr(b'\n', value).unwrap_or(value.len())];
    let next = line
        .get(end..)
        .and_then(|rest| rest.trim_ascii().strip_prefix(b","));
    next.is_some_and(|next| next.trim_ascii().starts_with(&value[..1]))
}

/// For a malformed value that starts a line, after so much `indentation`. It ends before the first line
/// from its `fault` on that starts like it, or that closes what holds it.
fn end_by_layout(value: &[u8], fault: usize, indentation: usize) -> Option<usize> {
    let is_beyond = |&newline: &usize| {
        let line = &value[newline + 1..];
        let depth = line.iter().take_while(|byte| b" \t".contains(byte)).count();
        let is_outside = |&first: &u8| match first {
            b'\r' | b'\n' => false,
            _ if depth != indentation => depth < indentation,
            b'}' => value[0] != b'{',
            b']' => value[0] != b'[',
            _ => first == value[0] || !b"{[".contains(&value[0]),
        };
        newline + 1 + depth >= fault && line.get(depth).is_some_and(is_outside)
    };
    let newline = memchr_iter(b'\n', value).find(is_beyond)?;
    Some(value_in(&value[..newline]).len().max(1))
}

/// For any other. From its `fault` on, it ends where its brackets are all closed, or where the next object
/// starts in the place of a key. A value with no brackets ends at a comma or a line end.
fn end_by_punctuation(value: &[u8], fault: usize) -> Option<usize> {
    if !b"{[".contains(&value[0]) {
        return Some((fault + memchr2(b'\n', b',', value.get(fault..)?)?).max(1));
    }
    // Brackets in strings count too, since the fault may be a missing quote.
    let mut depth = 0_isize;
    for (at, byte) in value.iter().enumerate() {
        let is_key = || value[0] == b'{' && value[..at].trim_ascii_end().ends_with(b",");
        match byte {
            b'{' if at >= fault && depth <= 1 && is_key() => {
                return Some(value_in(&value[..at]).len());
            }
            b'}' | b']' if at >= fault && depth <= 1 => return Some(at + 1),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::cut::json::tests::VALUES;

    #[test]
    fn a_value_is_found_once_it_is_whole_and_never_before() {
        for value in VALUES {
            let text = format!(", {value},");
            let whole = 2..text.len() - 1;
            assert_eq!(first_value(text.as_bytes(), false), Some(whole), "{value}");
            for end in 0..text.len() {
                assert_eq!(
                    first_value(&text.as_bytes()[..end], false),
                    None,
                    "{value} {end}"
                );
            }
        }
    }

    #[test]
    fn a_malformed_value_on_lines_of_its_own_spoils_no_other() {
        let malformed = [
            r#"{"m": {"a": 1,}, "b": 2}"#,
            r#"{"b": "X..."#,
            r#"{"b": 2"#,
            "{\n    \"b\": \"X\"]}\",\n    \"m\": [\n      {}\n    ]\n  }",
        ];
        for value in malformed {
            for next in ["  {\"b\": 3}\n]", "]"] {
                let text = format!(",\n  {value},\r\n{next}");
                let found = first_value(text.as_bytes(), false).map(|span| &text[span]);
                assert_eq!(found, Some(value));
            }
        }
    }

    #[test]
    fn a_malformed_value_spoils_no_other_on_its_line() {
        let malformed = [
            r#"{"m": {"a": 1,}, "b": 2}"#,
            r#"{"m": [{"a": None}, {"a": 1}], "b": 2}"#,
            r#"{"b": 2"#,
            "[[0, 0], [1, x], [2, 2]]",
        ];
        for value in malformed {
            for before in ["", ",", ",\n  "] {
                let next = if value.starts_with('{') {
                    r#"{"b": 3}"#
                } else {
                    "[]"
                };
                let text = format!("{before}{value}, {next},\n  {next}\n]");
                let found = first_value(text.as_bytes(), false).map(|span| &text[span]);
                assert_eq!(found, Some(value));
            }
        }
    }
}
