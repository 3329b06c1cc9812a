//! Records in JSON.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use memchr::{memchr2, memmem};
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::MAX_NESTING;
use super::cells::{Cell, MAX_COLUMNS, Record};
use super::syntax::Excess;

/// The length of the white space and commas that `text` starts with.
pub(super) fn gap(text: &[u8]) -> usize {
    let is_gap = |byte: &&u8| byte.is_ascii_whitespace() || **byte == b',';
    text.iter().take_while(is_gap).count()
}

/// Where the first value or closing bracket lies, if it ends within `text`. Only strings and
/// brackets are followed, so one malformed value does not hide the next.
pub(super) fn first_value(text: &[u8]) -> Result<Option<Range<usize>>, Excess> {
    let start = gap(text);
    let (mut at, mut depth) = (start, 0);
    while let Some(&byte) = text.get(at) {
        match byte {
            b',' | b'\n' | b']' | b'}' if depth == 0 => return Ok(Some(start..at.max(start + 1))),
            b'[' | b'{' if depth == MAX_NESTING => return Err(Excess::Nesting),
            b'[' | b'{' => depth += 1,
            b']' | b'}' if depth == 1 => return Ok(Some(start..at + 1)),
            b']' | b'}' => depth -= 1,
            b'"' => match string_end(text, at + 1) {
                Some(end) => at = end,
                None => break,
            },
            _ => {}
        }
        at += 1;
    }
    Ok(None)
}

fn string_end(text: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at += memchr2(b'"', b'\\', text.get(at..)?)?;
        if text[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

/// An object gives a cell for each member, and any other value gives one cell with no key.
pub(super) fn split<'a>(text: &'a [u8], record: &mut Record<'a>) {
    let text = value_in(text);
    if matches!(text, b"" | b"\x1A") {
        return;
    }
    record.is_value = true;
    if text.len() > 2 * MAX_NESTING && first_value(text) == Err(Excess::Nesting) {
        return record.reject(text, Excess::Nesting.to_string());
    }
    let parsed = parse(text, text, record).or_else(|error| match with_finite_numbers(text) {
        Some(finite) => parse(&finite, text, record),
        None => Err(error),
    });
    match parsed {
        Ok(()) if record.cells.is_empty() => record.reject(text, "the object is empty"),
        Ok(()) => {}
        Err(_) if record.cells.len() > MAX_COLUMNS => {}
        Err(error) => {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            let flaw = match error.line() {
                0 | 1 => format!("this is not JSON: {cause} (character {})", error.column()),
                line => format!("this is not JSON: {cause} (line {line} of the record)"),
            };
            record.reject(text, flaw);
        }
    }
}

/// Parses `json`, and takes the cells from the same places in `original`.
fn parse<'a>(json: &[u8], original: &'a [u8], record: &mut Record<'a>) -> serde_json::Result<()> {
    record.keys.clear();
    record.cells.clear();
    let cell = |value: &RawValue| {
        let start = value.get().as_ptr().addr() - json.as_ptr().addr();
        cell(&original[start..][..value.get().len()])
    };
    if json.starts_with(b"{") {
        let mut parser = serde_json::Deserializer::from_slice(json);
        parser.deserialize_map(Members(record, cell))?;
        parser.end()
    } else {
        serde_json::from_slice(json).map(|value| record.cells.push(cell(value)))
    }
}

/// The text with digits in place of the `NaN` and `Infinity` that Python writes, if it has any.
fn with_finite_numbers(text: &[u8]) -> Option<Vec<u8>> {
    let mut finite = text.to_vec();
    for word in ["NaN", "Infinity"] {
        for at in memmem::find_iter(text, word) {
            finite[at..at + word.len()].fill(b'1');
        }
    }
    (finite != text).then_some(finite)
}

/// A record without the white space around it or a comma after it.
pub(super) fn value_in(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii();
    text.strip_suffix(b",").unwrap_or(text).trim_ascii_end()
}

/// A string's contents, nothing for `null`, and any other value as it is written.
fn cell(value: &[u8]) -> Cell<'_> {
    match value {
        b"null" => Cell::default(),
        [b'"', plain @ .., b'"'] if !plain.contains(&b'\\') => Cell::quoted(plain),
        // Half of a surrogate pair is no character, so such a string keeps its escapes.
        escaped @ [b'"', ..] => Cell::quoted(
            serde_json::from_slice::<String>(escaped)
                .map_or(Cow::Borrowed(escaped), |text| text.into_bytes().into()),
        ),
        other => Cell {
            text: on_one_line(other),
            is_quoted: false,
        },
    }
}

/// Valid JSON without its line ends and indentation, neither of which can be in a string.
pub(super) fn on_one_line(json: &[u8]) -> Cow<'_, [u8]> {
    if memchr2(b'\n', b'\r', json).is_none() {
        return json.into();
    }
    let lines = json.split(|byte| b"\n\r".contains(byte));
    lines.flat_map(<[u8]>::trim_ascii).copied().collect()
}

/// Adds an object's members to a record, through a function that makes a value a cell.
struct Members<'r, 'a, F>(&'r mut Record<'a>, F);

impl<'de, 'a, F: Fn(&RawValue) -> Cell<'a>> Visitor<'de> for Members<'_, 'a, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        while self.0.cells.len() <= MAX_COLUMNS
            && let Some((key, value)) = members.next_entry()?
        {
            self.0.keys.push(self.1(key).text);
            self.0.cells.push(self.1(value));
        }
        Ok(())
    }
}
