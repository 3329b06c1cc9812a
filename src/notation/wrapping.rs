//! Takes off what code, chats and addresses put around a position.

use super::text::MAX_NESTING;

/// The position inside fences, quotes, a label or an array's constructor. Spaces around a bare
/// text stay, since they may be cells.
pub(super) fn unwrap(mut text: &str) -> &str {
    let wrappings = [fence, address, inside_quotes, label, call, end_of_statement];
    for _ in 0..MAX_NESTING {
        match wrappings.iter().find_map(|inside| inside(text.trim())) {
            Some(inner) => text = inner,
            None => break,
        }
    }
    text
}

fn end_of_statement(text: &str) -> Option<&str> {
    let code = text.strip_suffix([';', ','])?;
    code.ends_with([']', ')', '}', '"', '\'']).then_some(code)
}

fn fence(text: &str) -> Option<&str> {
    let fences = ["```", "~~~\n", "\"\"\"", "'''"];
    let fence = fences.iter().find(|fence| text.starts_with(**fence))?;
    let inner = text[fence.len()..].strip_suffix(fence.trim_end())?;
    Some(match inner.split_once('\n') {
        Some((language, code)) if language.trim().is_empty() || is_wordy(language) => code,
        _ => inner,
    })
}

/// The moves in an address such as `…/?pos=4453`.
fn address(text: &str) -> Option<&str> {
    let mut query = text.split_once('?')?.1.split(['&', '#']);
    let moves = query.find_map(|pair| pair.strip_prefix("pos="))?;
    (!text.contains([' ', '"', '\'', '`'])).then_some(if moves.is_empty() { "[]" } else { moves })
}

pub(super) fn inside_quotes(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['"', '\'', '`'])?;
    let (inner, after) = rest.split_once(&text[..1])?;
    after.is_empty().then_some(inner)
}

/// Whether the text has a letter that neither a board nor a player's tag would have.
fn is_wordy(text: &str) -> bool {
    text.contains(|c: char| c.is_ascii_alphabetic() && !"xoabeXOABE".contains(c))
}

/// What follows `moves =`, `Game 1:` or `{"board":`.
fn label(whole: &str) -> Option<&str> {
    let text = match whole.strip_prefix('{') {
        Some(object) => object.strip_suffix('}')?.trim(),
        None => whole,
    };
    let end = text.find(['=', ':', '\n', '(', ',', '|'])?;
    let (label, rest) = text.split_at(end);
    let name = label.trim_start_matches(['@', '$', '#', '"', '\'', '*', ' ']);
    let last_word = name.split_whitespace().next_back()?;
    let is_tag = !is_wordy(last_word) && last_word.starts_with(char::is_alphabetic);
    let is_label = match rest.as_bytes()[0] {
        b'=' => !rest.starts_with("=="),
        sign => sign == b':' && is_wordy(name) && !is_tag,
    };
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
    let value = rest[1..].trim_start_matches(['=', ' ', '\t']);
    let value = value.strip_prefix('\n').unwrap_or(value);
    (is_label && is_name && !name.ends_with("row\"")).then_some(value)
}

/// The array in `np.array([…], dtype=int8)`, `tensor([…])` or `vec![…]`.
fn call(text: &str) -> Option<&str> {
    let name_end = text.find(|c: char| !c.is_ascii_alphabetic() && !"._!".contains(c))?;
    let (name, rest) = text.split_at(name_end);
    if !is_wordy(name) || name.ends_with('!') {
        return is_wordy(name).then_some(rest);
    }
    let arguments = rest.strip_prefix('(')?.strip_suffix(')')?.trim();
    let (array, keywords) = arguments.split_at(arguments.rfind(']')? + 1);
    (array.starts_with('[') && (keywords.is_empty() || keywords.contains('='))).then_some(array)
}
