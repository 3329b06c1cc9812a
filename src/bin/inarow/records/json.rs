//! Records in JSON.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memmem};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::cells::{Cell, Record};

/// Where the first value or closing bracket lies, if it ends within `text`. A malformed value
/// ends at the next `}` or line end, so that the ones after it can still be read.
pub(super) fn first_value(text: &[u8]) -> Option<Range<usize>> {
    let is_ink = |byte: &u8| !byte.is_ascii_whitespace() && *byte != b',';
    let start = text.iter().position(is_ink)?;
    let rest = &text[start..];
    if rest[0] == b']' {
        return Some(start..start + 1);
    }
    // The window keeps the cost of `with_finite_numbers` in step with the value's length.
    for window in (10..24).map(|power| &rest[..rest.len().min(1 << power)]) {
        let finite = with_finite_numbers(window);
        let mut values = serde_json::Deserializer::from_slice(&finite).into_iter::<IgnoredAny>();
        match values.next()? {
            Ok(_) if values.byte_offset() < window.len() => {
                return Some(start..start + values.byte_offset());
            }
            Err(error) if !error.is_eof() => {
                let mut line_ends = memchr_iter(b'\n', window).map(|at| at + 1);
                let line = error.line().checked_sub(2).and_then(|it| line_ends.nth(it));
                let fault = line.unwrap_or(0) + error.column().max(1) - 1;
                // The window may have cut a `NaN` in two.
                if fault + "Infinity".len() < window.len() || window.len() == rest.len() {
                    let end = match rest[0] {
                        b'{' => memchr(b'}', &rest[fault..])? + 1,
                        _ => memchr2(b'\n', b',', &rest[fault..])?,
                    };
                    return Some(start..start + (fault + end).max(1));
                }
            }
            _ if window.len() == rest.len() => break,
            _ => {}
        }
    }
    None
}

/// An object gives a cell for each member, and any other value gives one cell with no key.
pub(super) fn split<'a>(text: &'a [u8], record: &mut Record<'a>) {
    let text = value_in(text);
    if matches!(text, b"" | b"\x1A") {
        return;
    }
    record.is_value = true;
    match parse(text, text, record).or_else(|_| parse(&with_finite_numbers(text), text, record)) {
        Ok(()) if record.cells.is_empty() => record.reject(text, "the object is empty"),
        Ok(()) => {}
        Err(error) => {
            let message = error.to_string();
            let cause = message.split(" at line ").next().unwrap_or_default();
            let flaw = match error.line() {
                0 | 1 => format!("this is not JSON: {cause} (character {})", error.column()),
                line => format!("this is not JSON: {cause} (line {line} of the record)"),
            };
            record.reject(text, &flaw);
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

/// The value at `path` inside `json`. Each step is a key, or a place in an array from 0.
pub(super) fn descend(json: &[u8], path: &[String]) -> Option<Vec<u8>> {
    let Some((step, rest)) = path.split_first() else {
        return Some(json.to_vec());
    };
    if json.starts_with(b"[") {
        let finite = with_finite_numbers(json);
        let items: Vec<&RawValue> = serde_json::from_slice(&finite).ok()?;
        let item = items.get(step.parse::<usize>().ok()?)?;
        return descend(&cell(item.get().as_bytes()).text, rest);
    }
    let mut record = Record::default();
    split(json, &mut record);
    let at = record
        .keys
        .iter()
        .rposition(|key| *key == step.as_bytes())?;
    descend(&record.cells[at].text, rest)
}

/// The text with digits in place of the `NaN` and `Infinity` that Python writes.
fn with_finite_numbers(text: &[u8]) -> Cow<'_, [u8]> {
    let mut finite = Cow::Borrowed(text);
    for word in ["NaN", "Infinity"] {
        for at in memmem::find_iter(text, word) {
            finite.to_mut()[at..at + word.len()].fill(b'1');
        }
    }
    finite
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
        [b'"', plain @ .., b'"'] if !plain.contains(&b'\\') => Cell::new(plain, true),
        [b'"', ..] => match serde_json::from_slice::<String>(value) {
            Ok(text) => Cell::new(text.into_bytes(), true),
            // Half of a surrogate pair is no character, so such a string keeps its escapes.
            Err(_) => Cell::new(value, true),
        },
        other => Cell::new(on_one_line(other), false),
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
        while let Some((key, value)) = members.next_entry()? {
            self.0.keys.push(self.1(key).text);
            self.0.cells.push(self.1(value));
        }
        Ok(())
    }
}
