//! Takes off what code, chats and addresses put around a position.

use super::moves::objects;
use super::text::{MAX_NESTING, words};

/// The words of a label such as `Final board:`. Any other label, such as `Turns taken:`, may stand
/// before something else than a position, so it is left for the grammar to refuse.
const LABEL_WORDS: [&str; 32] = [
    "actions", "after", "board", "case", "cells", "current", "diagram", "example", "final", "game",
    "grid", "history", "initial", "input", "line", "list", "match", "move", "moves", "no",
    "opening", "played", "pos", "position", "problem", "puzzle", "record", "round", "sequence",
    "state", "step", "the",
];

/// The position inside fences, quotes, a label or an array's constructor. Spaces around a bare
/// text stay, since they may be cells.
pub(super) fn unwrap(mut text: &str) -> &str {
    let wrappings = [
        fence,
        address,
        inside_quotes,
        text_formula,
        comment,
        label,
        call,
        end_of_statement,
    ];
    for _ in 0..MAX_NESTING {
        match wrappings.iter().find_map(|inside| inside(text.trim())) {
            Some(inner) => text = inner,
            None => break,
        }
    }
    text
}

/// The literal in `[…];` or `"…",`.
fn end_of_statement(text: &str) -> Option<&str> {
    let code = text.strip_suffix([';', ','])?;
    code.ends_with([']', ')', '}', '"', '\'']).then_some(code)
}

/// What is in a Markdown fence or in Python's triple quotes.
fn fence(text: &str) -> Option<&str> {
    let fences = ["```", "~~~\n", "\"\"\"", "'''"];
    let fence = fences.iter().find(|fence| text.starts_with(**fence))?;
    let inner = text[fence.len()..].strip_suffix(fence.trim_end())?;
    Some(match inner.split_once('\n') {
        Some((language, code)) if language.trim().is_empty() || is_word(language.trim()) => code,
        _ => inner,
    })
}

/// The moves in an address such as `…/?pos=4453`.
fn address(text: &str) -> Option<&str> {
    let mut query = text.split_once('?')?.1.split(['&', '#']);
    let moves = query.find_map(|pair| pair.strip_prefix("pos="))?;
    if text.contains([' ', '"', '\'', '`']) {
        None
    } else if moves.is_empty() {
        Some("[]")
    } else {
        Some(moves)
    }
}

pub(super) fn inside_quotes(text: &str) -> Option<&str> {
    let rest = text.strip_prefix(['"', '\'', '`'])?;
    let (inner, after) = rest.split_once(&text[..1])?;
    after.is_empty().then_some(inner)
}

/// What is in `="4453"`, by which a spreadsheet is kept from rounding a long run of digits.
fn text_formula(text: &str) -> Option<&str> {
    inside_quotes(text.strip_prefix('=')?)
}

/// What follows a line such as `# two boards`. A row of marks or of coordinates has no word so long.
fn comment(text: &str) -> Option<&str> {
    let words = text.strip_prefix("# ").or(text.strip_prefix("//"))?;
    let (line, rest) = words.split_once('\n')?;
    let mut words = line.split(|c: char| !c.is_alphabetic());
    words
        .any(|word| word.len() > 2 && is_word(word))
        .then_some(rest)
}

/// Whether the text is a name, and not a row of marks or a move.
fn is_word(text: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphabetic() || "._!+".contains(c);
    let is_no_mark = |c: char| c.is_ascii_alphabetic() && !"xoabeXOABE".contains(c);
    text.chars().all(is_in_name) && text.contains(is_no_mark)
}

/// What follows `moves =`, `Game 1:`, `{"board":` or a line `Board 2`.
fn label(whole: &str) -> Option<&str> {
    let text = match whole.strip_prefix('{') {
        // A record's other fields may state its rules, and must not be dropped.
        Some(object) if objects::items(object).count() > 1 => return None,
        Some(object) => object.strip_suffix('}')?.trim(),
        None => whole,
    };
    let end = text.find(['=', ':', '\n', '(', ',', '|'])?;
    let (label, rest) = text.split_at(end);
    let name = label.trim_start_matches(['@', '$', '#', '"', '\'', '*', ' ']);
    let value = rest[1..].trim_start_matches(['=', ' ', '\t']);
    let value = value.strip_prefix('\n').unwrap_or(value);
    let is_label = match rest.as_bytes()[0] {
        b'=' => !rest.starts_with("==") && (is_known_label(name) || is_literal(value)),
        b':' => is_known_label(name),
        // A number that follows `moves` or `line` would be a move.
        b'\n' => is_known_label(name) && is_title(name),
        _ => false,
    };
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_');
    (is_label && is_name).then_some(value)
}

fn is_known_label(name: &str) -> bool {
    let is_known = |word: &String| LABEL_WORDS.contains(&word.as_str());
    words(name).iter().all(is_known)
}

/// Whether a line is such as `Board 2` or `Puzzle #7`, which give one position a number.
fn is_title(line: &str) -> bool {
    let numbers = line.split(|c: char| !c.is_ascii_digit());
    let nouns = [
        "board", "diagram", "game", "position", "problem", "puzzle", "step",
    ];
    numbers.filter(|number| !number.is_empty()).count() <= 1
        && matches!(&words(line)[..], [noun] if nouns.contains(&noun.as_str()))
}

/// Whether the text is a list or a string in a program, where a variable may have any name.
fn is_literal(text: &str) -> bool {
    text.starts_with(['[', '(', '{', '"', '\'', '`']) || call(text.trim_end_matches(';')).is_some()
}

/// The array in `np.array([…], dtype=int8)`, `tensor([…])`, `vec![…]` or R's `c(…)`.
fn call(text: &str) -> Option<&str> {
    if let Some(items) = text.strip_prefix("c(") {
        return items.strip_suffix(')');
    }
    let name_end = text.find(|c: char| !c.is_ascii_alphabetic() && !"._!".contains(c))?;
    let (name, rest) = text.split_at(name_end);
    if !is_word(name) {
        return None;
    } else if name.ends_with('!') {
        return rest.starts_with('[').then_some(rest);
    }
    let arguments = rest.strip_prefix('(')?.strip_suffix(')')?.trim();
    let (array, keywords) = arguments.split_at(arguments.rfind(']')? + 1);
    (array.starts_with('[') && (keywords.is_empty() || keywords.contains('='))).then_some(array)
}
