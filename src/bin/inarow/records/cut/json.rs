//! Records in JSON. Values are handled as slices of the text, so that they can be written back
//! unchanged. The `NaN` and `Infinity` that Python writes are allowed.

use std::borrow::Cow;

use jiter::Jiter;
use memchr::{memchr, memchr2};

use super::json_places::{complaint, next_value, parse, parse_whole, visit_members};
use super::{Cell, Record};

/// What is wrong with the first value of `text`, if anything.
pub(in crate::records) fn flaw(text: &[u8]) -> Option<String> {
    Some(complaint(&parse(text, next_value).err()?, text))
}

/// An object gives a cell for each member, and any other value gives one cell with no key. A text that
/// `is_plain` is known to be ASCII with no escape.
#[inline]
pub(super) fn split<'a>(text: &'a [u8], is_plain: bool, record: &mut Record<'a>) {
    let text = value_in(text);
    if matches!(text, b"" | b"\x1A") {
        return;
    }
    record.is_json = true;
    let has_escapes = !is_plain && memchr(b'\\', text).is_some();
    let parsed = parse_whole(text, is_plain || text.is_ascii(), |parser| {
        record.keys.clear();
        record.cells.clear();
        if !text.starts_with(b"{") {
            record.cells.push(cell(&text[next_value(parser)?]));
            return Ok(());
        }
        visit_members(parser, text, |key, value| {
            if has_escapes {
                record.keys.push(cell(key).text);
                record.cells.push(cell(value));
            } else {
                record.keys.push(key[1..key.len() - 1].into());
                push_unescaped(value, &mut record.cells);
            }
        })
    });
    match parsed {
        Ok(()) if record.cells.is_empty() => record.reject(text, "the object is empty"),
        Ok(()) => {}
        Err(error) => record.reject(text, &complaint(&error, text)),
    }
}

/// Adds the [`cell`] of a value that has no escape. The usual ones are made in their place, which is
/// much quicker than to copy them there.
#[inline]
fn push_unescaped<'a>(value: &'a [u8], cells: &mut Vec<Cell<'a>>) {
    match value {
        [b'"', contents @ .., b'"'] => cells.push(Cell::quoted(contents)),
        [b'-' | b'0'..=b'9', ..] => cells.push(Cell::bare(value)),
        _ => cells.push(cell(value)),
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
    let read = |parser: &mut Jiter<'_>| {
        let mut members = Vec::new();
        visit_members(parser, json, |key, value| {
            members.push(Member { key, value })
        })?;
        Ok(members)
    };
    parse_whole(json, json.is_ascii(), read).ok()
}

/// `None` unless `json` is one array.
pub(in crate::records) fn items(json: &[u8]) -> Option<Vec<&[u8]>> {
    json.first().filter(|&&byte| byte == b'[')?;
    let read = |parser: &mut Jiter<'_>| {
        let mut items = Vec::new();
        let mut next = parser.next_array()?;
        while next.is_some() {
            items.push(&json[next_value(parser)?]);
            next = parser.array_step()?;
        }
        Ok(items)
    };
    parse_whole(json, json.is_ascii(), read).ok()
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
        [b'"', escaped @ .., b'"'] => match serde_json::from_slice::<String>(value) {
            Ok(text) => Cell::quoted(text.into_bytes()),
            // Half of a surrogate pair is no character, so such a string keeps its escapes.
            Err(_) => Cell::quoted(escaped),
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

#[cfg(test)]
pub(super) mod tests {
    use super::*;

    pub(in crate::records::cut) const VALUES: [&str; 6] = [
        r#"{"a" : -Infinity, "b\"":[NaN, {}, [], {"c": [1.5e3, null]}], "d": "},"}"#,
        r#"{"half": "\ud83d", "other half": "\uDE00 ", "whole": "\ud83d\ude00", "none": "\\ud"}"#,
        r#"[true, "é", [[]], {"a": {"b": false}}]"#,
        r#""a,\n}""#,
        "-12.5e+3",
        "Infinity",
    ];

    #[test]
    fn members_and_items_are_given_as_they_are_written() {
        let written = |value: &str| -> Vec<_> {
            let join = |it: &Member<'_>| String::from_utf8([it.key, b"=", it.value].concat());
            members(value.as_bytes())
                .unwrap()
                .iter()
                .flat_map(join)
                .collect()
        };
        let nested = r#""b\""=[NaN, {}, [], {"c": [1.5e3, null]}]"#;
        assert_eq!(
            written(VALUES[0]),
            [r#""a"=-Infinity"#, nested, r#""d"="},""#]
        );
        assert_eq!(
            written(VALUES[1])[..2],
            [r#""half"="\ud83d""#, r#""other half"="\uDE00 ""#]
        );
        let expected = ["true", r#""é""#, "[[]]", r#"{"a": {"b": false}}"#];
        assert_eq!(
            items(VALUES[2].as_bytes()).unwrap(),
            expected.map(str::as_bytes)
        );
    }

    #[test]
    fn a_string_loses_its_quotes_even_if_it_cannot_be_decoded() {
        assert_eq!(*cell(br#""a\n""#).text, *b"a\n");
        assert_eq!(*cell(br#""a\ud83d""#).text, *br"a\ud83d");
    }

    #[test]
    fn nesting_has_no_limit() {
        let tree = format!("{}1{}", r#"{"next":["#.repeat(50_000), "]}".repeat(50_000));
        let text = format!(r#"{{"tree":{tree},"board":"X"}}"#);
        let found = members(text.as_bytes()).unwrap();
        assert_eq!(
            [found[0].value, found[1].value],
            [tree.as_bytes(), br#""X""#]
        );
    }

    #[test]
    fn what_is_not_json_is_a_bad_record_with_its_place() {
        let cases: [(&[u8], _); 6] = [
            (r#"{"é":[1,]}"#.as_bytes(), "trailing comma (character 9)"),
            (br#"{"a":[1,]}"#, "trailing comma (character 9)"),
            (br#"{"a":[1}"#, "expected `,` or `]` (character 8)"),
            (br#"{"a":1} 2"#, "trailing characters (character 9)"),
            (br#"{"a":None}"#, "expected value (character 7)"),
            (
                b"{\"a\":1,\n2}",
                "key must be a string (line 2 of the record)",
            ),
        ];
        for (text, cause) in cases {
            let mut record = Record::default();
            split(text, false, &mut record);
            assert_eq!(record.flaw, Some(format!("this is not JSON: {cause}")));
        }
    }
}
