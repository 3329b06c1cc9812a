//! Records in JSON. Values are handled as slices of the text, so that they can be written back
//! unchanged. The `NaN` and `Infinity` that Python writes are allowed.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;

use memchr::{memchr, memchr_iter, memchr2, memmem};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Cell, Record};

/// Where the first value or closing bracket lies, if it ends within `text`. A malformed value
/// ends at the next `}` or line end, so that the ones after it can still be read.
pub(in crate::records) fn first_value(text: &[u8]) -> Option<Range<usize>> {
    let start = (text.iter()).position(|byte| !byte.is_ascii_whitespace() && *byte != b',')?;
    let rest = &text[start..];
    if rest[0] == b']' {
        return Some(start..start + 1);
    }
    // A window that doubles keeps the cost of `with_finite_numbers` in step with the value's length.
    for window in (10..24).map(|power| &rest[..rest.len().min(1 << power)]) {
        let is_all = window.len() == rest.len();
        let finite = with_finite_numbers(window);
        let mut values = serde_json::Deserializer::from_slice(&finite).into_iter::<IgnoredAny>();
        match values.next()? {
            Ok(_) if values.byte_offset() < window.len() => {
                return Some(start..start + values.byte_offset());
            }
            Err(error) if !error.is_eof() => {
                let fault = offset_of(&error, window);
                // The window may have cut an `Infinity` in two.
                if is_all || fault + "Infinity".len() < window.len() {
                    let end = match rest[0] {
                        b'{' => memchr(b'}', &rest[fault..])? + 1,
                        _ => memchr2(b'\n', b',', &rest[fault..])?,
                    };
                    return Some(start..start + (fault + end).max(1));
                }
            }
            _ if is_all => break,
            _ => {}
        }
    }
    None
}

fn offset_of(error: &serde_json::Error, text: &[u8]) -> usize {
    let mut line_starts = memchr_iter(b'\n', text).map(|at| at + 1);
    let line_start = error
        .line()
        .checked_sub(2)
        .and_then(|it| line_starts.nth(it));
    line_start.unwrap_or(0) + error.column().max(1) - 1
}

/// An object gives a cell for each member, and any other value gives one cell with no key.
pub(super) fn split<'a>(text: &'a [u8], record: &mut Record<'a>) {
    let text = value_in(text);
    if matches!(text, b"" | b"\x1A") {
        return;
    }
    record.is_json = true;
    let mut parse = |json: &[u8]| {
        record.keys.clear();
        record.cells.clear();
        if !json.starts_with(b"{") {
            serde_json::from_slice::<&RawValue>(json)?;
            record.cells.push(cell(text));
            return Ok(());
        }
        visit_members(json, text, |key, value| {
            record.keys.push(cell(key).text);
            record.cells.push(cell(value));
        })
    };
    match parse(text).or_else(|_| parse(&with_finite_numbers(text))) {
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

/// A key and its value, each as it is written.
#[derive(Clone, Copy)]
pub(in crate::records) struct Member<'a> {
    pub(in crate::records) key: &'a [u8],
    pub(in crate::records) value: &'a [u8],
}

impl Member<'_> {
    /// The key, without its quotes.
    pub(in crate::records) fn name(&self) -> String {
        String::from_utf8_lossy(&cell(self.key).text).into_owned()
    }
}

/// `None` unless `json` is one object.
pub(in crate::records) fn members(json: &[u8]) -> Option<Vec<Member<'_>>> {
    json.first().filter(|&&byte| byte == b'{')?;
    let mut members = Vec::new();
    let add = |key, value| members.push(Member { key, value });
    visit_members(&with_finite_numbers(json), json, add).ok()?;
    Some(members)
}

/// `None` unless `json` is one array.
pub(in crate::records) fn items(json: &[u8]) -> Option<Vec<&[u8]>> {
    json.first().filter(|&&byte| byte == b'[')?;
    let finite = with_finite_numbers(json);
    let items: Vec<&RawValue> = serde_json::from_slice(&finite).ok()?;
    Some(
        items
            .iter()
            .map(|it| same_place(it, &finite, json))
            .collect(),
    )
}

/// The value at `path` inside `json`. Each step is a key, or a place in an array from 0.
pub(in crate::records) fn descend<'a>(mut json: &'a [u8], path: &[String]) -> Option<&'a [u8]> {
    for step in path {
        json = match items(json) {
            Some(items) => items.get(step.parse::<usize>().ok()?)?,
            None => members(json)?.iter().rfind(|it| it.name() == *step)?.value,
        };
    }
    Some(json)
}

/// Parses the object `json`, and shows `visit` the same places in `original`.
fn visit_members<'a>(
    json: &[u8],
    original: &'a [u8],
    mut visit: impl FnMut(&'a [u8], &'a [u8]),
) -> serde_json::Result<()> {
    // Given bytes, the parser would check the encoding of each key and value apart.
    let Ok(text) = str::from_utf8(json) else {
        return serde_json::from_slice::<&RawValue>(json).map(drop);
    };
    let mut parser = serde_json::Deserializer::from_str(text);
    let place = |value: &RawValue| same_place(value, json, original);
    let visit = |key: &RawValue, value: &RawValue| visit(place(key), place(value));
    parser.deserialize_map(EachMember(visit))?;
    parser.end()
}

/// The part of `original` that lies where `value` does in `parsed`.
fn same_place<'a>(value: &RawValue, parsed: &[u8], original: &'a [u8]) -> &'a [u8] {
    let start = value.get().as_ptr().addr() - parsed.as_ptr().addr();
    &original[start..][..value.get().len()]
}

/// The text with digits in place of `NaN` and `Infinity`, which `serde_json` refuses. Strings are changed
/// too, but the length is not, so the parse only finds places and the values come from the original.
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
pub(in crate::records) fn value_in(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii();
    text.strip_suffix(b",").unwrap_or(text).trim_ascii_end()
}

/// A string's contents, nothing for `null`, and any other value as it is written.
#[inline]
pub(in crate::records) fn cell(value: &[u8]) -> Cell<'_> {
    match value {
        b"null" => Cell::default(),
        [b'"', plain @ .., b'"'] if !plain.contains(&b'\\') => Cell::quoted(plain),
        [b'"', ..] => match serde_json::from_slice::<String>(value) {
            Ok(text) => Cell::quoted(text.into_bytes()),
            // Half of a surrogate pair is no character, so such a string keeps its escapes.
            Err(_) => Cell::quoted(value),
        },
        [b'{' | b'[', ..] => Cell::bare(on_one_line(value)),
        _ => Cell::bare(value),
    }
}

/// Valid JSON without its line ends and indentation, neither of which can be in a string.
pub(in crate::records) fn on_one_line(json: &[u8]) -> Cow<'_, [u8]> {
    if memchr2(b'\n', b'\r', json).is_none() {
        return json.into();
    }
    let lines = json.split(|byte| b"\n\r".contains(byte));
    lines.flat_map(<[u8]>::trim_ascii).copied().collect()
}

/// Calls a function with each key and value of an object.
struct EachMember<F>(F);

impl<'de, F: FnMut(&RawValue, &RawValue)> Visitor<'de> for EachMember<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut members: A) -> Result<(), A::Error> {
        while let Some((key, value)) = members.next_entry()? {
            self.0(key, value);
        }
        Ok(())
    }
}
