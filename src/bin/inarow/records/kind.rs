//! Tells the kind of a file from its start. ARFF and JSON announce themselves; any other file may
//! be lines, or a table with one of the delimiters that it uses.

use inarow::{Parser, Survey, Written};

use super::cells::is_remark;
use super::head::Head;
use super::layout::Columns;
use super::sheet::TOP_ROWS;
use super::sniff::SAMPLE;
use super::source::text;
use super::syntax::{Cut, Syntax};
use super::{DataError, arff, json};

const DELIMITERS: [u8; 4] = *b",\t;|";

pub(super) struct Kind {
    /// Where the rows start.
    pub(super) start: usize,
    /// The syntaxes that they may have, the likeliest first.
    pub(super) syntaxes: Vec<Syntax>,
    /// The columns, if they are declared above the rows.
    pub(super) declared: Option<Columns>,
}

impl Kind {
    pub(super) fn of(head: &mut Head, options: &Parser) -> Result<Self, DataError> {
        let only = |start, syntax| Self {
            start,
            syntaxes: vec![syntax],
            declared: None,
        };
        if let Some((start, syntax)) = json_syntax(head, options)? {
            return Ok(only(start, syntax));
        }
        let cuts = head.cuts(Syntax::Lines, 0, TOP_ROWS + SAMPLE)?;
        let lines: Vec<_> = cuts
            .into_iter()
            .map(|cut| &head.text()[cut.record])
            .collect();
        let first = lines
            .iter()
            .find(|line| !arff::is_comment(line) && !is_remark(line));
        if first.is_some_and(|line| arff::declares(line, "@relation")) {
            return Self::of_arff(head);
        }
        if first.is_some_and(|line| Parser::opens_game_record(&text(line))) {
            return Ok(only(0, Syntax::Whole));
        }
        // One damaged line at the top does not hide JSON Lines.
        if 2 * lines.iter().filter(|line| opens_object(line)).count() > lines.len() {
            return Ok(only(0, Syntax::JsonLines));
        }
        let is_used = |byte: &u8| lines.iter().any(|line| line.contains(byte));
        let delimited = DELIMITERS
            .into_iter()
            .filter(is_used)
            .map(Syntax::Delimited);
        let spaced = is_used(&b' ').then_some(Syntax::Spaced);
        Ok(Self {
            syntaxes: delimited.chain([Syntax::Lines]).chain(spaced).collect(),
            ..only(0, Syntax::Lines)
        })
    }

    fn of_arff(head: &mut Head) -> Result<Self, DataError> {
        let (mut start, mut columns) = (0, Columns::default());
        while let Some(cut) = head.cuts(Syntax::Lines, start, 1)?.pop() {
            let line = &head.text()[cut.record];
            start = cut.next;
            if arff::declares(line, "@data") {
                return Ok(Self {
                    start,
                    syntaxes: vec![Syntax::Arff],
                    declared: Some(columns),
                });
            }
            if let Some(column) = arff::attribute(line) {
                columns.push(column);
            }
        }
        Err(DataError::Refused(
            "the ARFF header is cut short: there is no @data".to_owned(),
        ))
    }
}

fn opens_object(text: &[u8]) -> bool {
    let inner = text.trim_ascii_start().strip_prefix(b"{");
    inner.is_some_and(|inner| inner.trim_ascii_start().starts_with(b"\""))
}

/// Where the records of a JSON file start, and their syntax.
fn json_syntax(head: &mut Head, options: &Parser) -> Result<Option<(usize, Syntax)>, DataError> {
    let mut ink = head.skip_space(0)?;
    while let Some(at) = ink.filter(|&at| b"`#/".contains(&head.text()[at]))
        && let Some(line) = head.cuts(Syntax::Lines, at, 1)?.pop()
        && is_remark(&head.text()[line.record])
    {
        ink = head.skip_space(line.next)?;
    }
    let Some(ink) = ink.filter(|&at| b"[{".contains(&head.text()[at])) else {
        return Ok(None);
    };
    let Some(second) = head.skip_space(ink + 1)? else {
        return Ok(None);
    };
    let is_broken = head.text()[ink..second].contains(&b'\n');
    Ok(match (head.text()[ink], head.text()[second]) {
        (b'{', b'"') if is_broken => Some((ink, Syntax::JsonStream)),
        (b'{', b'"') => Some((ink, Syntax::JsonLines)),
        (b'{', _) => None,
        _ => is_array(head, ink, options)?.then_some((ink + 1, Syntax::JsonArray)),
    })
}

/// Whether the `[` at `start` opens an array of records, and not a position such as `[[0,0],[1,1]]`.
fn is_array(head: &mut Head, start: usize, options: &Parser) -> Result<bool, DataError> {
    let unless_excess = |cuts| match cuts {
        Err(DataError::Refused(_)) => Ok(Vec::new()),
        cuts => cuts,
    };
    let lines: Vec<Cut> = unless_excess(head.cuts(Syntax::Lines, start, TOP_ROWS))?;
    let lines = lines
        .into_iter()
        .map(|cut| head.text()[cut.record].trim_ascii());
    let lines: Vec<_> = lines.filter(|line| !is_remark(line)).collect();
    // Cells may follow the position on its line, but a comma alone parts it from the next element.
    let is_record = |line: &&&[u8]| match json::first_value(line) {
        Ok(Some(value)) if line.starts_with(b"[") => {
            !matches!(line[value.end..].trim_ascii(), b"," | b"]")
        }
        _ => false,
    };
    let (count, records) = (lines.len(), lines.iter().filter(is_record).count());
    if count > 1 && 2 * records >= count && lines[0] != b"[" {
        return Ok(false);
    }
    let Some(whole) = unless_excess(head.cuts(Syntax::JsonArray, start, 1))?.pop() else {
        return Ok(true);
    };
    let first_line = memchr::memchr(b'\n', &head.text()[whole.record.clone()]);
    if let Some(after) = head.skip_space(whole.next)?
        && !is_remark(&head.text()[after..(after + 3).min(head.text().len())])
    {
        return Ok(first_line.is_some());
    }
    let elements = unless_excess(head.cuts(Syntax::JsonArray, start + 1, SAMPLE))?.len();
    Ok(!is_one_position(
        &head.text()[whole.record],
        elements,
        options,
    ))
}

fn survey(written: &[u8], options: &Parser) -> Survey {
    Survey::new(&[(Written::Text(text(written)), None)], options)
}

/// Whether `written` is a board, legal or not.
pub(super) fn is_board(written: &[u8], options: &Parser) -> bool {
    survey(written, options)
        .reader
        .is_ok_and(|reader| reader.reads_boards())
}

/// Whether an array is a board, or a game whose `elements` are no more than its moves.
fn is_one_position(array: &[u8], elements: usize, options: &Parser) -> bool {
    let visible: Vec<_> = array
        .iter()
        .filter(|byte| !byte.is_ascii_whitespace())
        .take(3)
        .collect();
    let survey = survey(array, options);
    match (survey.reader, survey.positions[0]) {
        _ if visible == [&b'['; 3] => false,
        (Ok(reader), _) if reader.reads_boards() => true,
        (_, Some(position)) => position.ply() <= elements,
        (Ok(_), None) => !array.contains(&b'"'),
        (Err(_), None) => false,
    }
}
