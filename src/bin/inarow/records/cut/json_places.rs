//! Finds where the values of a JSON text lie, without decoding them.

use std::borrow::Cow;
use std::ops::Range;

use jiter::{Jiter, JiterError, JiterErrorType, JsonErrorType, Peek};
use memchr::memmem;

/// Has `read` go through `text`. The parser refuses half of a surrogate pair, which text that was cut
/// short often has. `read` then starts again on a copy without those, so it must take nothing from the
/// parser but places.
#[inline]
pub(super) fn parse<T>(
    text: &[u8],
    mut read: impl FnMut(&mut Jiter<'_>) -> Result<T, JiterError>,
) -> Result<T, JiterError> {
    use JsonErrorType::{LoneLeadingSurrogateInHexEscape, UnexpectedEndOfHexEscape};

    let mut text = Cow::Borrowed(text);
    loop {
        match read(&mut Jiter::new(&text).with_allow_inf_nan()) {
            Err(JiterError {
                error_type:
                    JiterErrorType::JsonError(
                        LoneLeadingSurrogateInHexEscape | UnexpectedEndOfHexEscape,
                    ),
                ..
            }) if matches!(text, Cow::Borrowed(_)) => text = without_surrogates(&text).into(),
            result => return result,
        }
    }
}

/// The text with `\u0` for each `\ud`. Everything stays in its place.
#[cold]
fn without_surrogates(text: &[u8]) -> Vec<u8> {
    let mut copy = text.to_vec();
    for at in memmem::find_iter(text, br"\u") {
        if let Some(digit @ (b'd' | b'D')) = copy.get_mut(at + 2) {
            *digit = b'0';
        }
    }
    copy
}

/// As [`parse`], for a `text` that must be UTF-8, and have nothing after what is read.
#[inline]
pub(super) fn parse_whole<T>(
    text: &[u8],
    is_ascii: bool,
    mut read: impl FnMut(&mut Jiter<'_>) -> Result<T, JiterError>,
) -> Result<T, JiterError> {
    if !is_ascii && let Err(error) = str::from_utf8(text) {
        return Err(JiterError {
            error_type: JiterErrorType::JsonError(JsonErrorType::InvalidUnicodeCodePoint),
            index: error.valid_up_to(),
        });
    }
    parse(text, |parser| {
        let value = read(parser)?;
        parser.finish()?;
        Ok(value)
    })
}

/// Passes over a value, and says where it was.
#[inline]
pub(super) fn next_value(parser: &mut Jiter<'_>) -> Result<Range<usize>, JiterError> {
    let kind = parser.peek()?;
    let start = parser.current_index();
    match kind {
        Peek::Array | Peek::Object => skip_nested(parser)?,
        // These two are quicker than the parser's way to pass over any value.
        Peek::String => _ = parser.known_bytes()?,
        _ if kind.is_num() => _ = parser.known_number_bytes(kind)?,
        _ => parser.known_skip(kind)?,
    }
    Ok(start..parser.current_index())
}

/// The parser's own way to pass over an array or an object stops at 200 levels, and a game's tree can be deeper.
fn skip_nested(parser: &mut Jiter<'_>) -> Result<(), JiterError> {
    let mut open = Vec::new();
    loop {
        let kind = parser.peek()?;
        let mut has_more = match kind {
            Peek::Array => parser.known_array()?.is_some(),
            Peek::Object => parser.next_object_bytes()?.is_some(),
            _ => parser.known_skip(kind).map(|()| false)?,
        };
        if has_more {
            open.push(kind);
        }
        while !has_more {
            has_more = match open.last() {
                None => return Ok(()),
                Some(&Peek::Array) => parser.array_step()?.is_some(),
                Some(_) => parser.next_key_bytes()?.is_some(),
            };
            if !has_more {
                open.pop();
            }
        }
    }
}

/// Shows `visit` each key and value of the object `json`, at whose start the `parser` is.
#[inline]
pub(super) fn visit_members<'a>(
    parser: &mut Jiter<'_>,
    json: &'a [u8],
    mut visit: impl FnMut(&'a [u8], &'a [u8]),
) -> Result<(), JiterError> {
    let mut key_length = parser.next_object_bytes()?.map(<[u8]>::len);
    while let Some(length) = key_length {
        // The parser stands just after the colon.
        let to_key = json[..parser.current_index() - 1].trim_ascii_end();
        let key = &to_key[to_key.len() - length - 2..];
        let value = &json[next_value(parser)?];
        visit(key, value);
        key_length = parser.next_key_bytes()?.map(<[u8]>::len);
    }
    Ok(())
}

/// What is wrong with `text`, and where.
pub(super) fn complaint(error: &JiterError, text: &[u8]) -> String {
    let cause = match &error.error_type {
        JiterErrorType::JsonError(JsonErrorType::InvalidUnicodeCodePoint)
            if str::from_utf8(text).is_err() =>
        {
            return "the JSON is not UTF-8: name its encoding with --encoding".to_owned();
        }
        // Python's `None` begins like `NaN`.
        JiterErrorType::JsonError(JsonErrorType::ExpectedSomeIdent) => "expected value".to_owned(),
        cause => cause.to_string(),
    };
    let so_far = String::from_utf8_lossy(text.get(..=error.index).unwrap_or(text));
    match so_far.lines().count() {
        0 | 1 => format!(
            "this is not JSON: {cause} (character {})",
            so_far.chars().count()
        ),
        line => format!("this is not JSON: {cause} (line {line} of the record)"),
    }
}
