//! Finds where a record of a JSON array ends, even if it is malformed, so that the rest can still be read.

use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memchr2_iter, memrchr};

use super::json::{items, value_in};
use super::json_places::{next_value, parse};

/// Where the first value or closing bracket lies, if it ends within `text`. A malformed value is given
/// an end too, so that what follows it can still be read. `is_last` says that no more text will come.
/// `None` if the end is not in sight.
pub(in crate::records) fn first_value(text: &[u8], is_last: bool) -> Option<Range<usize>> {
    let start = (text.iter()).position(|byte| !byte.is_ascii_whitespace() && *byte != b',')?;
    let rest = &text[start..];
    if rest[0] == b']' {
        return Some(start..start + 1);
    }
    let length = match parse(rest, next_value) {
        Ok(key) if rest[key.end..].trim_ascii_start().starts_with(b":") => {
            match end_of_members(rest) {
                Ok(end) => end,
                Err(fault) if fault >= rest.len() && !is_last => return None,
                Err(_) => key.end,
            }
        }
        // A number may go on in the text that is still to be read.
        Ok(value) => Some(value.end).filter(|&end| end < rest.len())?,
        // A value that is only cut short has its fault at the end, after which nothing is found.
        Err(error) => end_of_malformed(rest, error.index, indentation(&text[..start]), is_last)?,
    };
    Some(start..start + length)
}

/// Where an object ends that has lost only its opening brace. If `text` is no such thing, the place of the fault.
fn end_of_members(text: &[u8]) -> Result<usize, usize> {
    let mut at = 0;
    let mut is_key = true;
    loop {
        let value = parse(&text[at..], next_value).map_err(|error| at + error.index)?;
        let is_string = text[at + value.start] == b'"';
        at = text.len() - text[at + value.end..].trim_ascii_start().len();
        match text.get(at) {
            Some(b':') if is_key && is_string => {}
            Some(b',') if !is_key => {}
            Some(b'}') if !is_key => return Ok(at + 1),
            _ => return Err(at),
        }
        at += 1;
        is_key = !is_key;
    }
}

/// The layout is the surer guide, so it decides if the value starts a line and no others follow it there.
fn end_of_malformed(
    value: &[u8],
    fault: usize,
    indentation: Option<usize>,
    is_last: bool,
) -> Option<usize> {
    let by_punctuation = end_by_punctuation(value, fault);
    let shares_its_line = by_punctuation.is_some_and(|end| others_fill_the_line(value, end));
    let Some(indentation) = indentation.filter(|_| !shares_its_line) else {
        return by_punctuation;
    };
    // After the last value, no further line need come.
    end_by_layout(value, fault, indentation).or(by_punctuation.filter(|_| is_last))
}

/// The length of the last line of `before`, if that is blank and not the first.
fn indentation(before: &[u8]) -> Option<usize> {
    let line = &before[memrchr(b'\n', before)? + 1..];
    line.trim_ascii().is_empty().then_some(line.len())
}

/// Whether the value's first line goes on, from this `end`, with whole values and nothing else.
fn others_fill_the_line(value: &[u8], end: usize) -> bool {
    let rest = memchr(b'\n', value).and_then(|newline| value.get(end..newline));
    let others = rest.and_then(|rest| value_in(rest).strip_prefix(b","));
    others.is_some_and(|others| items(&[b"[", others, b"]"].concat()).is_some())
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
            // A value's own closing bracket stands under its opening one.
            b'}' => value[0] != b'{',
            b']' => value[0] != b'[',
            _ => first == value[0] || !b"{[".contains(&value[0]),
        };
        newline + 1 + depth >= fault && line.get(depth).is_some_and(is_outside)
    };
    let newline = memchr_iter(b'\n', value).find(is_beyond)?;
    Some(value_in(&value[..newline]).len().max(1))
}

/// From its `fault` on, a value ends where the brackets of its own kind are all closed. Those of the other kind
/// may be what is missing. A value with no brackets ends at a comma or a line end.
fn end_by_punctuation(value: &[u8], fault: usize) -> Option<usize> {
    let (opening, closing) = match value[0] {
        b'{' => (b'{', b'}'),
        b'[' => (b'[', b']'),
        _ => return Some((fault + memchr2(b'\n', b',', value.get(fault..)?)?).max(1)),
    };
    let fault = missing_quote(value, fault, opening, closing).unwrap_or(fault);
    let mut depth = 0_isize;
    // Brackets in strings count too, since the fault may be a missing quote.
    for at in memchr2_iter(opening, closing, value) {
        let is_in_place_of_key =
            at == fault && value[at] == b'{' && value[..at].trim_ascii_end().ends_with(b",");
        if is_in_place_of_key {
            // The object before it was never closed, so this one is at the same depth.
            if depth <= 1 {
                return Some(value_in(&value[..at]).len());
            }
        } else if value[at] == opening {
            depth += 1;
        } else {
            depth -= 1;
            if depth <= 0 && at >= fault {
                return Some(at + 1);
            }
        }
    }
    None
}

/// A string that lacks its closing quote runs on to the first quote of the next value, as in `{"a": "b}, {"a"`, and
/// the parser finds the `fault` only there. In that case, this is the place of the bracket that the string ran over.
fn missing_quote(value: &[u8], fault: usize, opening: u8, closing: u8) -> Option<usize> {
    let mut before = value.get(..fault)?;
    for mark in [b'"', opening, b',', closing] {
        before = before.trim_ascii_end().strip_suffix(&[mark])?;
    }
    Some(before.len())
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
            r#"{"m": [{"r": 0}, "r": 1}, {"r": 2}], "b": 2}"#,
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
    fn a_stray_key_takes_nothing_with_it() {
        for after in [r#": 3, {"b": 3}, {}]"#, r#": "X", "O", "X"]"#, ": 3]"] {
            let text = format!(r#""count"{after}"#);
            assert_eq!(first_value(text.as_bytes(), false), Some(0..7), "{text}");
        }
    }

    #[test]
    fn an_object_without_its_opening_brace_is_not_cut_short() {
        let text = br#""b": "X", "m": [1, true], "n": 12}"#;
        for end in 4..text.len() {
            assert_eq!(first_value(&text[..end], false), None, "{end}");
        }
    }

    #[test]
    fn a_malformed_value_spoils_no_other_on_its_line() {
        let malformed = [
            r#"{"b": None}"#,
            r#"{"b": 2"#,
            r#"{"m": {"a": 1,}, "b": 2}"#,
            r#"{"m": [{"a": None}, {"a": 1}], "b": 2}"#,
            r#"{"m": [{"a": 0, {"a": 1}], "b": 2}"#,
            "[[0, 0], [1, x], [2, 2]]",
            r#"{"m": [[0, 0], [1, 1}"#,
            r#"{"b": None, "n": "1] a [["}"#,
            r#"{"b": "X...}"#,
            r#"{"m": {"b": "X...}}"#,
            r#"{"m": [{"b": "X}, {"b": "O"}]}"#,
            r#""m": [[0, 0]], "n": {"a": 1}}"#,
            r#""b" : "{", "m": []}"#,
        ];
        for value in malformed {
            for before in ["", ",", ",\n  "] {
                let text = format!("{before}{value}, {{\"b\": 3}}, {{}},\n  {{}}\n]");
                let found = first_value(text.as_bytes(), false).map(|span| &text[span]);
                assert_eq!(found, Some(value));
            }
        }
    }
}
