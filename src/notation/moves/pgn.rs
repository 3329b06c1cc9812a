//! Tags and comments around a move list, as chess's PGN has them.

use super::refuse_renju;
use super::tokens::RESULTS;
use crate::notation::error::{Fault, Stage::OtherGame};

/// The name and the value of the tag that `text` starts with, and what follows it.
fn tag(text: &str) -> Option<(&str, &str, &str)> {
    let (name, rest) = text.trim_start().strip_prefix('[')?.split_once(" \"")?;
    let (value, rest) = rest.split_once("\"]")?;
    (name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
        .then_some((name, value, rest))
}

/// The text with its comments and its result blanked out, if it has tags.
pub(in crate::notation) fn without_comments(text: &str) -> Option<String> {
    let mut moves = tag(text)?.2;
    while let Some((.., rest)) = tag(moves) {
        moves = rest;
    }
    let mut plain = text[..text.len() - moves.len()].to_owned();
    let mut is_comment = false;
    for c in moves.chars() {
        is_comment |= c == '{';
        plain.push(if is_comment && c != '\n' { ' ' } else { c });
        is_comment &= c != '}';
    }
    let last = plain.split_whitespace().next_back();
    let result = last.filter(|word| RESULTS.contains(word));
    plain.truncate(plain.trim_end().len() - result.map_or(0, str::len));
    // A comment that is never closed may have swallowed moves.
    (!is_comment).then_some(plain)
}

/// What follows the tags, if there are any.
pub(in crate::notation) fn moves(mut text: &str) -> Result<&str, Fault> {
    const FEN: &str = "FEN sets up stones without moves: give the position as a board";
    while let Some((name, value, rest)) = tag(text) {
        match &*name.to_lowercase() {
            "variant" | "rule" | "rules" | "game" => refuse_renju(value)?,
            "fen" => return Err(OtherGame.at(name, FEN)),
            _ => {}
        }
        text = if rest.trim().is_empty() { "[]" } else { rest };
    }
    Ok(text)
}
