//! Coordinates in a board's margins.

use super::frame::{is_bar, is_box_drawing};
use crate::notation::moves::Style;

/// How the rows or the columns are labelled.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Labels {
    count: usize,
    /// `0`, `1` or `a`.
    least: char,
    rising: bool,
}

/// A drawing without its coordinates.
pub(super) struct Inner<'a> {
    pub(super) lines: Vec<&'a str>,
    /// The number of columns that were labelled.
    pub(super) cols: Option<usize>,
    /// Whether labels were taken off the left of the rows.
    pub(super) trimmed: bool,
    /// A way of naming moves that does not contradict the labels.
    pub(super) style: Option<Style>,
}

/// Each way of taking coordinates off `lines`, the likelier first.
pub(super) fn strip<'a>(lines: &[&'a str]) -> Vec<Inner<'a>> {
    let mut lines: Vec<_> = lines
        .iter()
        .copied()
        .filter(|line| !line.trim().is_empty())
        .collect();
    let above = lines.first().and_then(|line| column_labels(line));
    lines.drain(..usize::from(above.is_some()));
    let below = lines.last().and_then(|line| column_labels(line));
    lines.truncate(lines.len() - usize::from(below.is_some()));
    let columns = above.or(below);
    let cols = columns.map(|labels| labels.count);

    let left = side(&lines, left_label);
    let right = side(left.as_ref().map_or(&lines, |left| &left.1), right_label);
    let trimmed = left.is_some();
    let mut choices = Vec::new();
    for (rows, lines) in right.into_iter().chain(left) {
        choices.push(Inner {
            lines,
            cols,
            trimmed,
            style: style(Some(rows), columns),
        });
    }
    if columns.is_some() {
        choices.push(Inner {
            lines,
            cols,
            trimmed: false,
            style: style(None, columns),
        });
    }
    choices
}

fn style(rows: Option<Labels>, columns: Option<Labels>) -> Option<Style> {
    match (
        rows.map(|rows| (rows.least, rows.rising)),
        columns.map(|columns| columns.least),
    ) {
        (None | Some(('1', false)), None | Some('a')) | (None, Some('1')) => None,
        (Some(('1', true)), Some('1')) => Some(Style::Pairs1),
        _ => Some(Style::Pairs),
    }
}

fn is_padding(c: char) -> bool {
    c.is_whitespace() || is_bar(c) || is_box_drawing(c)
}

fn column_labels(line: &str) -> Option<Labels> {
    let words: Vec<_> = line
        .split(|c| is_padding(c) || ",;*+-()[]".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let labels = match words[..] {
        [word] => sequence(&super::cells::chars(word)),
        _ => sequence(&words),
    };
    labels.filter(|labels| labels.rising)
}

/// The labels down one side, and the lines without them.
fn side<'a>(
    lines: &[&'a str],
    label: fn(&str) -> Option<(&str, &str)>,
) -> Option<(Labels, Vec<&'a str>)> {
    let (labels, rest): (Vec<_>, Vec<_>) = lines
        .iter()
        .map(|line| label(line))
        .collect::<Option<_>>()?;
    Some((sequence(&labels)?, rest))
}

fn left_label(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start_matches(is_padding);
    let bold = line.strip_prefix("**");
    let line = bold.unwrap_or(line);
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let (label, rest) = line.split_at_checked(digits.max(1))?;
    let rest = if bold.is_some() {
        rest.strip_prefix("**")?
    } else {
        rest
    };
    Some((
        label,
        rest.strip_prefix([':', ')', ',', ';', '\t'])
            .unwrap_or(rest),
    ))
}

fn right_label(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_end_matches(is_padding);
    let digits = line.bytes().rev().take_while(u8::is_ascii_digit).count();
    let (rest, label) = line.split_at_checked(line.len().checked_sub(digits.max(1))?)?;
    Some((label, rest.trim_end()))
}

/// Recognises `0 1 2`, `1 2 3` and `a b c` in either direction. Numbers may show only their last
/// digit, and letters may skip i as they do in Go.
fn sequence(words: &[&str]) -> Option<Labels> {
    let matches = |least: char, index: usize, word: &str| match least.to_digit(10) {
        Some(from) => word
            .parse()
            .is_ok_and(|n: usize| n == index + from as usize || n == (index + from as usize) % 10),
        None => matches!(word.as_bytes(), [letter] if {
            let place = usize::from(letter.to_ascii_lowercase().wrapping_sub(b'a'));
            place == index || (index >= 8 && place == index + 1)
        }),
    };
    let count = words.len();
    let kinds = ['0', '1', 'a'].into_iter().flat_map(|least| {
        [true, false].map(|rising| Labels {
            count,
            least,
            rising,
        })
    });
    kinds.filter(|_| count > 1).find(|labels| {
        let index = |at: usize| if labels.rising { at } else { count - 1 - at };
        words
            .iter()
            .enumerate()
            .all(|(at, word)| matches(labels.least, index(at), word))
    })
}
