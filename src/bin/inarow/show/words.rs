//! Phrases that several commands print.

use std::fmt::Display;

use inarow::{Cell, ParseError, Reading, Setting};
use thousands::Separable;

pub(crate) const LEGALITY_UNKNOWN: &str =
    "a limit was reached before an order of moves that builds this board was found or ruled out";

/// A whole number with commas between its thousands.
pub(crate) fn grouped(number: impl Display) -> String {
    number.separate_with_commas()
}

/// The start of the user's text, made safe to show in a one-line message.
pub(crate) fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 36;
    let printable = |text: &str| text.replace(char::is_control, " ");
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => printable(&text[..end]) + "…",
        None => printable(text),
    }
}

/// The flag that disregards these columns or tags, ready for a shell.
pub(crate) fn ignore_flag(names: &str) -> String {
    if names
        .chars()
        .all(|c| c.is_alphanumeric() || ",._-".contains(c))
    {
        format!("--ignore {names}")
    } else {
        format!("--ignore '{names}'")
    }
}

/// `1 move`, `2 moves`.
pub(crate) fn plural(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", grouped(count))
}

/// The moves as the user would write them.
pub(crate) fn moves(reading: &Reading, cells: &[Cell]) -> String {
    let names: Vec<_> = cells.iter().map(|&cell| reading.name(cell)).collect();
    names.join(" ")
}

/// The same for moves that are alternatives, of which a large board may have hundreds.
pub(crate) fn some_moves(reading: &Reading, cells: &[Cell]) -> String {
    const MOST_NAMES: usize = 12;
    match cells.split_at_checked(MOST_NAMES) {
        Some((first, rest)) if rest.len() > 1 => {
            format!("{} and {} more", moves(reading, first), rest.len())
        }
        _ => moves(reading, cells),
    }
}

/// The rules, and how the position was read.
pub(crate) fn heading(reading: &Reading) -> String {
    let rules = reading.position.game().describe();
    format!("Rules: {rules}.\nRead as {}.\n", reading.how())
}

pub(crate) fn or_unknown(proved: Option<impl Display>) -> String {
    proved.map_or_else(|| "unknown".to_owned(), |proved| proved.to_string())
}

/// The same error, recommending flags.
pub(crate) fn with_flags(error: ParseError) -> ParseError {
    error.naming(|setting| match setting {
        Setting::Notation(notation) => format!("--notation {notation}"),
        Setting::Marks(marks) => format!(
            "--marks {}",
            marks.as_deref().unwrap_or("FIRST,SECOND,EMPTY")
        ),
        Setting::First(mark) => format!("--first {mark}").to_lowercase(),
        Setting::Game => "--game".to_owned(),
        Setting::LineLength => "-k or --game".to_owned(),
        Setting::Gravity => "--gravity".to_owned(),
        Setting::Exact => "--exact".to_owned(),
        Setting::Renju => "--game renju".to_owned(),
        Setting::Misere => "--misere".to_owned(),
        Setting::BottomFirst => "--bottom-first".to_owned(),
        Setting::FirstToMove => "--to-move a".to_owned(),
        Setting::Ignore(name) => ignore_flag(name),
        other => other.to_string(),
    })
}
