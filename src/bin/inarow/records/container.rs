//! Tells a file's container from an unmistakable opening or its extension. Any other file is lines,
//! or a table with one of the delimiters that it uses.

use inarow::{Parser, Written};

use super::cells::{Record, is_remark};
use super::layout::{Column, Columns};
use super::stream::Stream;
use super::syntax::{Syntax, game_tree_end};
use super::{DataError, SAMPLE, TOP_ROWS, json};

pub(super) struct Container {
    /// Where the rows start.
    pub(super) start: usize,
    /// The syntaxes that they may have.
    pub(super) syntaxes: Vec<Syntax>,
    /// The columns, if they are declared above the rows.
    pub(super) declared: Option<Columns>,
}

impl Container {
    pub(super) fn only(start: usize, syntax: Syntax) -> Self {
        Self {
            start,
            syntaxes: vec![syntax],
            declared: None,
        }
    }

    pub(super) fn of(
        stream: &mut Stream,
        extension: &str,
        parser: &Parser,
    ) -> Result<Self, DataError> {
        // A JSON array may be one line, far longer than any record.
        let (cuts, too_long) = match stream.peek(Syntax::Lines, 0, TOP_ROWS + SAMPLE) {
            Ok(cuts) => (cuts, None),
            Err(error @ DataError::Refused(_)) => (Vec::new(), Some(error)),
            Err(error) => return Err(error),
        };
        let text = stream.text();
        let is_ink = |line: &[u8]| !is_remark(line) && !line.starts_with(b"%");
        let cuts: Vec<_> = cuts
            .into_iter()
            .filter(|cut| is_ink(&text[cut.clone()]))
            .collect();
        let lines: Vec<_> = cuts
            .iter()
            .map(|cut| text[cut.clone()].trim_ascii())
            .collect();
        let opening = text[cuts.first().map_or(0, |cut| cut.start)..].trim_ascii_start();
        let start = text.len() - opening.len();
        let inner = opening.get(1..).unwrap_or_default().trim_ascii_start();
        let share = |test: fn(&[u8]) -> bool| 2 * lines.iter().filter(|line| test(line)).count();
        let syntax = match (opening.first(), inner.first()) {
            _ if declares(opening, "@relation") => return Self::of_arff(stream),
            _ if ["<?xml", "<!doctype", "<html"]
                .iter()
                .any(|start| declares(opening, start)) =>
            {
                return Err(DataError::Refused(
                    "the file is XML or HTML: export its games as CSV, JSON or SGF".to_owned(),
                ));
            }
            _ if opening.starts_with(b"Piskvorky") => Syntax::Psq,
            (Some(b'('), Some(b';')) if is_collection(opening) => Syntax::Sgf,
            (Some(b'['), _) if lines.first().is_some_and(|line| is_tag(line)) => Syntax::Pgn,
            (Some(b'{'), Some(b'"')) if opening[..opening.len() - inner.len()].contains(&b'\n') => {
                Syntax::JsonStream
            }
            (Some(b'{'), Some(b'"')) => Syntax::JsonLines,
            (Some(b'['), _) if lines.is_empty() || is_array(&lines, share(is_closed)) => {
                match stream.whole() {
                    Some(_) if is_one_position(&stream.charset().text(opening), parser) => {
                        if lines.len() > 1 {
                            Syntax::Whole
                        } else {
                            Syntax::Lines
                        }
                    }
                    _ => return Ok(Self::only(start + 1, Syntax::JsonArray)),
                }
            }
            // One damaged line at the top does not hide JSON Lines.
            _ if share(|line| line.starts_with(b"{\"")) > lines.len() => {
                return Ok(Self::only(0, Syntax::JsonLines));
            }
            _ => {
                let is_used = |byte: &u8| lines.iter().any(|line| line.contains(byte));
                let delimiters: &[u8] = if extension == "tsv" {
                    b"\t,;|"
                } else {
                    b",\t;|"
                };
                // Quotes alone may make a CSV of one column.
                let delimiters = delimiters
                    .iter()
                    .filter(|&byte| is_used(byte) || (*byte == b',' && is_used(&b'"')));
                let syntaxes = delimiters
                    .copied()
                    .map(Syntax::Delimited)
                    .chain([Syntax::Lines]);
                let syntaxes = syntaxes
                    .chain(is_used(&b' ').then_some(Syntax::Spaced))
                    .collect();
                return too_long.map_or(
                    Ok(Self {
                        start: 0,
                        syntaxes,
                        declared: None,
                    }),
                    Err,
                );
            }
        };
        Ok(Self::only(start, syntax))
    }

    /// Weka's ARFF, and KEEL's files, which differ only in their header.
    fn of_arff(stream: &mut Stream) -> Result<Self, DataError> {
        const ATTRIBUTE: &str = "@attribute";
        let (mut start, mut columns) = (0, Columns::default());
        while let Some(cut) = stream.peek(Syntax::Lines, start, 1)?.pop() {
            start = cut.end;
            let line = stream.text()[cut].trim_ascii();
            if declares(line, "@data") {
                let syntax = Syntax::Arff(columns.list().len());
                return Ok(Self {
                    declared: Some(columns),
                    ..Self::only(start, syntax)
                });
            }
            let mut words = Record::default();
            if declares(line, ATTRIBUTE) {
                words.split_words(&line[ATTRIBUTE.len()..], b" \t{", None);
            }
            if let [name, kind @ ..] = &words.cells[..] {
                let is_kind = |word| kind.first().is_some_and(|kind| declares(&kind.text, word));
                columns.push(Column {
                    name: name.text.to_vec(),
                    is_numeric: ["numeric", "real", "integer"].into_iter().any(is_kind)
                        && !line.contains(&b'{'),
                });
            }
        }
        Err(DataError::Refused(
            "the ARFF header is cut short: there is no @data".to_owned(),
        ))
    }
}

/// Whether `text` starts with `keyword`, in either case.
fn declares(text: &[u8], keyword: &str) -> bool {
    text.get(..keyword.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(keyword.as_bytes()))
}

/// Whether the first SGF game is not just a cell of a table.
fn is_collection(text: &[u8]) -> bool {
    let after = game_tree_end(text).and_then(|end| text[end..].trim_ascii_start().first());
    after.is_none_or(|byte| b"(`\x1A".contains(byte))
}

fn is_tag(line: &[u8]) -> bool {
    let name = line[1..]
        .iter()
        .take_while(|byte| byte.is_ascii_alphabetic())
        .count();
    name > 0 && line[1 + name..].starts_with(b" \"") && line.ends_with(b"\"]")
}

/// Whether a line closes the brackets that it opens, and is no element of a longer array.
fn is_closed(line: &[u8]) -> bool {
    let count = |byte| memchr::memchr_iter(byte, line).count();
    line.starts_with(b"[") && count(b'[') == count(b']') && !line.ends_with(b"],")
}

/// Whether lines that start with `[` are one array, and not a position each. `closed` is twice the
/// number of those that [`is_closed`].
fn is_array(lines: &[&[u8]], closed: usize) -> bool {
    match lines {
        [line] => line.ends_with(b"]") || line.starts_with(b"[{") || !is_closed(line),
        _ => lines[0] == b"[" || closed < lines.len(),
    }
}

/// Whether an array is a board, or a game with no more elements than moves.
fn is_one_position(array: &str, parser: &Parser) -> bool {
    let survey = parser.survey(&[(Written::Text(array.into()), None)]);
    let elements = || {
        let next = |&at: &usize| Some(at + json::first_value(&array.as_bytes()[at..])?.end);
        std::iter::successors(Some(1), next)
            .count()
            .saturating_sub(2)
    };
    match (survey.reader, survey.positions[0]) {
        _ if array
            .chars()
            .filter(|c| !c.is_whitespace())
            .take(3)
            .eq(['['; 3]) =>
        {
            false
        }
        (Ok(reader), _) if reader.reads_boards() => true,
        (_, Some(position)) => {
            position.ply() <= elements()
                || !array.contains(['"', ','])
                || array.contains(['(', '\''])
        }
        (reader, None) => reader.is_ok() && !array.contains('"'),
    }
}
