//! Tags, comments and variations around a move list, as chess's PGN has them.

use super::tokens::RESULTS;
use crate::notation::error::{Fault, Stage::OtherGame};
use crate::notation::{Parser, StatedRules};

const ANOTHER_GAME: &str = "another game starts here: give one game at a time";

/// `[Event "club night"]`, and the text after it.
struct Tag<'a> {
    name: &'a str,
    value: &'a str,
    rest: &'a str,
}

/// The tags that `text` starts with.
fn tags(text: &str) -> impl Iterator<Item = Tag<'_>> {
    fn first(text: &str) -> Option<Tag<'_>> {
        let (name, rest) = text.trim_start().strip_prefix('[')?.split_once(" \"")?;
        let (value, rest) = rest.split_once("\"]")?;
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || c == '_');
        is_name.then_some(Tag { name, value, rest })
    }
    std::iter::successors(first(text), |tag| first(tag.rest))
}

/// The moves that follow some tags, and a parser for the rules that those give.
pub(in crate::notation) struct Tagged<'a> {
    pub(in crate::notation) parser: Parser,
    pub(in crate::notation) moves: &'a str,
}

/// `None` if the text has no tags.
pub(in crate::notation) fn read_tags<'a>(
    text: &'a str,
    parser: &Parser,
) -> Result<Option<Tagged<'a>>, Fault> {
    let mut stated = StatedRules::default();
    let mut moves = None;
    let mut names = Vec::new();
    for Tag { name, value, rest } in tags(text) {
        if name.eq_ignore_ascii_case("fen") {
            let message = "FEN sets up stones without moves: give the position as a board";
            return Err(OtherGame.at(name, message));
        }
        if names.first() == Some(&name) {
            return Err(OtherGame.at(name, ANOTHER_GAME));
        }
        names.push(name);
        parser.note(&mut stated, name, value)?;
        moves = Some(if rest.trim().is_empty() { "[]" } else { rest });
    }
    let Some(moves) = moves else {
        return Ok(None);
    };
    let mut later_lines = moves.lines().filter(|line| line.starts_with('['));
    if let Some(tag) = later_lines.find_map(|line| tags(line).next()) {
        return Err(OtherGame.at(tag.name, ANOTHER_GAME));
    }
    let parser = parser.obeying(&stated)?;
    Ok(Some(Tagged { parser, moves }))
}

/// The text with spaces in place of its comments, variations, annotations and result, so that an
/// error still points at the right place. `None` unless it has tags or opens like `1. h8`; and if
/// a comment or a variation is never closed, since that may have swallowed moves.
pub(in crate::notation) fn main_line(text: &str) -> Option<String> {
    let is_numbered = || {
        let first_move = text.trim_start().strip_prefix("1.");
        first_move.is_some_and(|it| it.trim_start().starts_with(char::is_alphabetic))
    };
    let mut rest = match tags(text).last() {
        Some(tag) => tag.rest,
        None if is_numbered() => text,
        None => return None,
    };
    let mut plain = text[..text.len() - rest.len()].to_owned();
    while let Some(c) = rest.chars().next() {
        let length = aside_length(rest, plain.chars().next_back())?;
        if length == 0 {
            plain.push(c);
            rest = &rest[c.len_utf8()..];
        } else {
            let blank = |c| if c == '\n' { c } else { ' ' };
            plain.extend(rest[..length].chars().map(blank));
            rest = &rest[length..];
        }
    }
    let last = plain.split_whitespace().next_back();
    let result = last.filter(|word| RESULTS.contains(word));
    plain.truncate(plain.trim_end().len() - result.map_or(0, str::len));
    Some(plain)
}

/// The length of the comment, variation or annotation that `text` starts with, or 0. `before` is the
/// character before it. `None` if it is never closed.
fn aside_length(text: &str, before: Option<char>) -> Option<usize> {
    let line = || text.split('\n').next().unwrap_or(text);
    let follows_move = before.is_some_and(char::is_alphanumeric);
    Some(match text.as_bytes()[0] {
        b'{' => text.find('}')? + 1,
        b'(' if is_variation(&text[1..]) => variation_length(text)?,
        // In `h8; h9; i9` the semicolons only part the moves.
        b';' if !follows_move || has_prose(line()) => line().len(),
        b'%' if before == Some('\n') => line().len(),
        b'$' => 1 + text[1..].bytes().take_while(u8::is_ascii_digit).count(),
        b'!' | b'?' => 1,
        _ => 0,
    })
}

/// Whether what follows a `(` is a move number or a cell's name, and not the rest of `(0,0)`.
fn is_variation(text: &str) -> bool {
    let after_digits = text
        .trim_start()
        .trim_start_matches(|c: char| c.is_ascii_digit());
    after_digits.starts_with(|c: char| c == '.' || c == '{' || c.is_alphabetic())
}

fn variation_length(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut comment_end = None;
    for (at, byte) in text.bytes().enumerate() {
        match (comment_end, byte) {
            (Some(end), _) if byte == end => comment_end = None,
            (Some(_), _) => {}
            (None, b'{') => comment_end = Some(b'}'),
            (None, b';') => comment_end = Some(b'\n'),
            (None, b'(') => depth += 1,
            (None, b')') if depth == 1 => return Some(at + 1),
            (None, b')') => depth -= 1,
            (None, _) => {}
        }
    }
    None
}

/// Whether the text has two letters together, which no cell's name has.
fn has_prose(text: &str) -> bool {
    let mut runs = text.split(|c: char| !c.is_alphabetic());
    runs.any(|run| run.chars().count() > 1)
}
