//! Lists of words as people type them.

use std::borrow::Cow;

/// Why a list is unreadable.
#[derive(Debug, thiserror::Error)]
#[error("word {number} of the list {cause}")]
pub(crate) struct ListError {
    number: usize,
    cause: &'static str,
}

const QUOTES: [(char, char); 4] = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];

fn is_separator(character: char) -> bool {
    character.is_whitespace() || character == ','
}

/// The words between spaces, commas and line ends.
pub(crate) fn bare(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// The words of `("bella", "label")` or a JSON array, perhaps behind `name =`. `None` if the text
/// is not such a list.
pub(crate) fn listed(text: &str) -> Option<Result<Vec<Cow<'_, str>>, ListError>> {
    let (label, list) = text.split_at(text.find(['(', '['])?);
    let close = if list.starts_with('(') { ')' } else { ']' };
    let items = list[1..].trim_end().trim_end_matches(';');
    let is_quoted = items.trim_start().starts_with(QUOTES.map(|(open, _)| open));
    // `(a) (b)` is two words, but `(a, b)` is a list.
    let is_bare_list = items.strip_suffix(close).is_some_and(|inner| {
        !inner.contains(close) && (inner.contains(',') || inner.trim().is_empty())
    });
    let is_labelled = label.trim().is_empty() || label.trim_end().ends_with(['=', ':']);
    (is_labelled && (is_quoted || is_bare_list)).then(|| read_items(items, close))
}

fn read_items(mut rest: &str, close: char) -> Result<Vec<Cow<'_, str>>, ListError> {
    let mut words = Vec::new();
    loop {
        let fail = |cause| ListError {
            number: words.len() + 1,
            cause,
        };
        rest = rest.trim_start_matches(is_separator);
        let first = rest
            .chars()
            .next()
            .ok_or_else(|| fail("is missing: the list is cut short"))?;
        if first == close {
            return if rest.len() == 1 {
                Ok(words)
            } else {
                Err(fail("comes after the closing bracket"))
            };
        }
        let (word, length) = match QUOTES.into_iter().find(|&(open, _)| open == first) {
            Some((open, end)) => {
                let body = &rest[open.len_utf8()..];
                let length =
                    closing_quote(body, end).ok_or_else(|| fail("has no closing quote"))?;
                let word = unescape(&body[..length])
                    .ok_or_else(|| fail("has a backslash that is not a JSON escape"))?;
                (word, open.len_utf8() + length + end.len_utf8())
            }
            None => {
                let length = rest
                    .find(|next| is_separator(next) || next == close)
                    .unwrap_or(rest.len());
                (rest[..length].into(), length)
            }
        };
        words.push(word);
        rest = &rest[length..];
    }
}

fn closing_quote(body: &str, quote: char) -> Option<usize> {
    let mut escaped = false;
    body.find(|character| {
        let closes = character == quote && !escaped;
        escaped = character == '\\' && !escaped;
        closes
    })
}

/// Applies JSON's escapes, and `\'`.
fn unescape(body: &str) -> Option<Cow<'_, str>> {
    if !body.contains('\\') {
        return Some(body.into());
    }
    let (mut json, mut characters) = (String::from('"'), body.chars());
    while let Some(character) = characters.next() {
        match character {
            '"' => json.push_str("\\\""),
            '\\' => match characters.next()? {
                '\'' => json.push('\''),
                escape => json.extend(['\\', escape]),
            },
            _ => json.push(character),
        }
    }
    serde_json::from_str::<String>(&(json + "\""))
        .ok()
        .map(Cow::from)
}
