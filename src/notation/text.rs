//! Undoes what editors, terminals and chats do to a text, and takes off its wrapping.

use std::borrow::Cow;

use super::board;
use super::moves::{pgn, sgf};

/// The most bytes in one position or one record.
pub(super) const MAX_BYTES: usize = 1 << 20;

/// The most brackets that may be open at once.
pub(super) const MAX_NESTING: usize = 64;

/// What chats copy in place of an emoji.
const SHORTCODES: [(&str, char); 9] = [
    (":x:", '❌'),
    (":o:", '⭕'),
    (":white_large_square:", '⬜'),
    (":black_large_square:", '⬛'),
    (":red_circle:", '🔴'),
    (":yellow_circle:", '🟡'),
    (":blue_circle:", '🔵'),
    (":white_circle:", '⚪'),
    (":black_circle:", '⚫'),
];

/// Makes every line end `\n`, drops what is invisible, and spells look-alike punctuation in ASCII.
pub(super) fn clean(text: &str) -> Cow<'_, str> {
    let text = plain_text(text);
    board::redrawn(&text)
        .or_else(|| pgn::without_comments(&text))
        .map_or(text, Cow::Owned)
}

fn plain_text(text: &str) -> Cow<'_, str> {
    let is_plain =
        |byte: u8| byte.is_ascii() && !matches!(byte, b'\r' | b'\\' | b':' | 0x1A | 0x1B);
    if text.bytes().all(is_plain) && !["e+", "E+", "np."].iter().any(|sign| text.contains(sign)) {
        return text.into();
    }
    let (mut cleaned, mut rest) = (String::with_capacity(text.len()), text);
    let is_sgf = sgf::is_record(text.trim_start_matches('\u{FEFF}'));
    while let Some(c) = rest.chars().next() {
        // A comment in SGF may hold look-alikes of its brackets.
        let verbatim = (is_sgf && c == '[').then(|| sgf::value_end(rest).unwrap_or(rest.len()));
        let starts_word = !cleaned.ends_with(|c: char| c.is_alphanumeric() || c == '.');
        let number = || starts_word.then(|| printed_number(rest)).flatten();
        if let Some((length, meant)) = verbatim
            .map(|length| (length, rest[..length].into()))
            .or_else(number)
        {
            cleaned += &meant;
            rest = &rest[length..];
            continue;
        }
        let (length, meant) = sequence(rest).unwrap_or((c.len_utf8(), plain_char(c)));
        cleaned.extend(meant);
        rest = &rest[length..];
    }
    cleaned.into()
}

/// The length of a run of characters that stands for one or for none, and that character.
fn sequence(text: &str) -> Option<(usize, Option<char>)> {
    if let Some(codes) = text.strip_prefix("\x1B[") {
        let end = codes.find(|c: char| !c.is_ascii_digit() && c != ';')?;
        return codes[end..]
            .starts_with(['m', 'K'])
            .then_some((end + 3, None));
    }
    let line_ends = ["\r\r\n", "\r\n", "\\r\\n", "\\n"].map(|end| (end, '\n'));
    let mut known = line_ends.iter().chain(&SHORTCODES);
    let (written, meant) = known.find(|(written, _)| text.starts_with(written))?;
    Some((written.len(), Some(*meant)))
}

/// The length of a number as NumPy prints it, `np.int64(1)` or `1.0e+00`, and its plain spelling.
fn printed_number(text: &str) -> Option<(usize, Cow<'_, str>)> {
    const LONGEST: usize = 40;
    let text = &text[..text.floor_char_boundary(LONGEST)];
    if let Some(call) = text.strip_prefix("np.") {
        let (kind, rest) = call.split_once('(')?;
        let is_scalar = ["int", "uint", "float", "str_"]
            .iter()
            .any(|name| kind.starts_with(name));
        return is_scalar.then_some((text.find(')')? + 1, rest.split_once(')')?.0.into()));
    }
    let length = text
        .find(|c: char| !c.is_ascii_digit() && !".eE+".contains(c))
        .unwrap_or(text.len());
    let (digits, exponent) = text[..length].split_once(['e', 'E'])?;
    let exponent: u32 = exponent.strip_prefix('+')?.parse().ok()?;
    // Digits that were not printed, or that a float cannot hold, are not known to be zeros.
    let is_whole = exponent < f64::DIGITS
        && (exponent as usize) <= digits.split_once('.').map_or(0, |split| split.1.len());
    is_whole.then_some((
        length,
        text[..length].parse::<f64>().ok()?.to_string().into(),
    ))
}

fn plain_char(c: char) -> Option<char> {
    Some(match c {
        '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => '\n',
        '\x1A'
        | '\u{200B}'..='\u{200F}'
        | '\u{2060}'
        | '\u{20E3}'
        | '\u{FE00}'..='\u{FE0F}'
        | '\u{FEFF}' => return None,
        '\u{2010}'..='\u{2015}' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        // Full-width forms.
        '！'..='～' => char::from_u32(u32::from(c) - 0xFEE0)?,
        _ if !c.is_ascii() && c.is_whitespace() => ' ',
        _ => c,
    })
}

/// The position inside fences, quotes, a label or an array's constructor. Spaces around a bare
/// text stay, since they may be cells.
pub(super) fn unwrap(mut text: &str) -> &str {
    for _ in 0..MAX_NESTING {
        let trimmed = text.trim();
        let inner = inside_fence(trimmed)
            .or_else(|| inside_address(trimmed))
            .or_else(|| inside_quotes(trimmed))
            .or_else(|| after_label(trimmed))
            .or_else(|| inside_call(trimmed))
            .or_else(|| {
                trimmed
                    .strip_suffix([';', ','])
                    .filter(|code| code.ends_with([']', ')', '}', '"', '\'']))
            });
        match inner {
            Some(inner) => text = inner,
            None => break,
        }
    }
    text
}

fn inside_fence(text: &str) -> Option<&str> {
    let fence = ["```", "~~~\n", "\"\"\"", "'''"]
        .into_iter()
        .find(|fence| text.starts_with(fence))?;
    let inner = text[fence.len()..].strip_suffix(fence.trim_end())?;
    Some(match inner.split_once('\n') {
        Some((language, code)) if language.trim().is_empty() || is_wordy(language) => code,
        _ => inner,
    })
}

/// The moves in an address such as `…/?pos=4453`.
fn inside_address(text: &str) -> Option<&str> {
    let (_, query) = text
        .split_once('?')
        .filter(|_| !text.contains([' ', '"', '\'', '`']))?;
    let moves = query
        .split(['&', '#'])
        .find_map(|pair| pair.strip_prefix("pos="))?;
    Some(if moves.is_empty() { "[]" } else { moves })
}

pub(super) fn inside_quotes(text: &str) -> Option<&str> {
    let quote = text
        .chars()
        .next()
        .filter(|c| matches!(c, '"' | '\'' | '`'))?;
    text[1..]
        .strip_suffix(quote)
        .filter(|inner| !inner.contains(quote))
}

/// Whether the text has a letter that neither a board nor a player's tag would have.
pub(super) fn is_wordy(text: &str) -> bool {
    text.chars()
        .any(|c| c.is_ascii_alphabetic() && !"xoabeXOABE".contains(c))
}

/// What follows `moves =`, `Game 1:` or `{"board":`.
fn after_label(whole: &str) -> Option<&str> {
    let text = match whole.strip_prefix('{') {
        Some(object) => object.strip_suffix('}')?.trim(),
        None => whole,
    };
    let end = text.find(['=', ':', '\n', '(', ',', '|'])?;
    let (label, rest) = text.split_at(end);
    let name = label.trim_start_matches(['@', '$', '#', '"', '\'', '*', ' ']);
    let last_word = name.split_whitespace().next_back()?;
    let is_label = match rest.as_bytes()[0] {
        b'=' => !rest.starts_with("=="),
        b':' => {
            is_wordy(name) && (is_wordy(last_word) || !last_word.starts_with(char::is_alphabetic))
        }
        _ => false,
    };
    if !is_label
        || !name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        || name.ends_with("row\"")
    {
        return None;
    }
    let value = rest[1..].trim_start_matches(['=', ' ', '\t']);
    Some(value.strip_prefix('\n').unwrap_or(value))
}

/// The array in `np.array([…], dtype=int8)`, `tensor([…])` or `vec![…]`.
fn inside_call(text: &str) -> Option<&str> {
    let name_end = text.find(|c: char| !c.is_ascii_alphabetic() && !"._!".contains(c))?;
    let (name, rest) = text.split_at(name_end);
    if !is_wordy(name) {
        return None;
    }
    if name.ends_with('!') {
        return Some(rest);
    }
    let arguments = rest.strip_prefix('(')?.strip_suffix(')')?.trim();
    let end = arguments.rfind(']')? + 1;
    let keywords = &arguments[end..];
    (arguments.starts_with('[') && (keywords.is_empty() || keywords.contains('=')))
        .then(|| &arguments[..end])
}
