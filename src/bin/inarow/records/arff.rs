//! Weka's ARFF, and KEEL's files, which differ only in their header.

use super::cells::{Cell, MAX_COLUMNS, Record};
use super::layout::Column;

/// Whether a line starts with `keyword`, in either case.
pub(super) fn declares(line: &[u8], keyword: &str) -> bool {
    let start = line.trim_ascii_start().get(..keyword.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(keyword.as_bytes()))
}

pub(super) fn is_comment(line: &[u8]) -> bool {
    line.trim_ascii_start().starts_with(b"%")
}

/// The column that a line of the header declares, if any.
pub(super) fn attribute(line: &[u8]) -> Option<Column> {
    const KEYWORD: &str = "@attribute";
    let rest = declares(line, KEYWORD).then(|| &line.trim_ascii_start()[KEYWORD.len()..])?;
    let (name, kind) = value(rest, |byte| byte.is_ascii_whitespace() || byte == b'{')?;
    Some(Column {
        name: name.text.into_owned(),
        is_numeric: ["numeric", "real", "integer"]
            .iter()
            .any(|word| declares(kind, word)),
    })
}

/// A comment gives a record with no cells.
pub(super) fn split<'a>(line: &'a [u8], record: &mut Record<'a>) {
    if is_comment(line) {
        return;
    }
    if line.trim_ascii_start().starts_with(b"{") {
        return record.reject(
            line,
            "sparse ARFF is not read: save the file in the dense form",
        );
    }
    let delimiter = if line.contains(&b',') { b',' } else { b'\t' };
    let mut rest = line;
    while record.cells.len() <= MAX_COLUMNS {
        let Some((cell, after)) = value(rest, |byte| byte == delimiter || byte == b'%') else {
            return record.reject(line, "a quote is never closed");
        };
        record.cells.push(cell);
        match after
            .iter()
            .position(|&byte| byte != b' ')
            .map(|at| &after[at..])
        {
            None | Some([b'%', ..]) => return,
            Some([next, after @ ..]) if *next == delimiter => rest = after,
            Some(_) => return record.reject(line, "a comma is missing after a quoted value"),
        }
    }
}

/// The value that `text` starts with, and what follows it. `None` if its quote is never closed.
fn value(text: &[u8], ends: impl Fn(u8) -> bool) -> Option<(Cell<'_>, &[u8])> {
    let text = text.trim_ascii_start();
    let Some(&quote @ (b'\'' | b'"')) = text.first() else {
        let end = text.iter().position(|&byte| ends(byte));
        let (bare, rest) = text.split_at(end.unwrap_or(text.len()));
        return Some((Cell::bare(bare.trim_ascii_end()), rest));
    };
    let (mut bytes, mut value) = (text[1..].iter(), Vec::new());
    loop {
        value.push(match *bytes.next()? {
            b'\\' => match *bytes.next()? {
                b'n' => b'\n',
                b'r' => b'\r',
                b't' => b'\t',
                escaped => escaped,
            },
            byte if byte == quote => return Some((Cell::quoted(value), bytes.as_slice())),
            byte => byte,
        });
    }
}
