//! Tells a file's container from an unmistakable opening. Any other file is lines, or a table
//! with one of the delimiters that it uses.

use inarow::{Game, Parser, Reader};

use super::cells::{Record, is_remark};
use super::columns::Columns;
use super::sheet::survey;
use super::stream::Stream;
use super::syntax::{Syntax, game_tree_end};
use super::{DataError, Result, SAMPLE, TOP_ROWS, json, refuse};

/// Where the rows start, the syntaxes that they may have, and the columns declared above them.
type Container = (usize, Vec<Syntax>, Option<Columns>);

pub(super) fn of(stream: &mut Stream, is_tsv: bool, parser: &Parser) -> Result<Container> {
    // A JSON array may be one line, far longer than any record.
    let head = match stream.peek(Syntax::Lines, 0, TOP_ROWS + SAMPLE) {
        Err(error @ DataError::Read(_)) => return Err(error),
        head => head,
    };
    let text = stream.text();
    let mut spans = head.as_ref().map_or(Vec::new(), |it| it.records.clone());
    spans.retain(|span| !is_remark(&text[span.clone()]) && text[span.start] != b'%');
    let opening = text[spans.first().map_or(0, |span| span.start)..].trim_ascii_start();
    let lines: Vec<_> = spans.into_iter().map(|it| text[it].trim_ascii()).collect();
    let start = text.len() - opening.len();
    let inner = opening.get(1..).unwrap_or_default().trim_ascii_start();
    let is_broken = opening[..opening.len() - inner.len()].contains(&b'\n');
    let objects = lines.iter().filter(|line| line.starts_with(b"{\"")).count();
    let opens = |keyword| declares(opening, keyword);
    let (start, syntax) = match (opening.first(), inner.first()) {
        _ if opens("@relation") => return of_arff(stream),
        _ if ["<?xml", "<!doctype", "<html"].into_iter().any(opens) => {
            return refuse("the file is XML or HTML: export its games as CSV, JSON or SGF");
        }
        _ if opening.starts_with(b"Piskvorky") => (start, Syntax::Psq),
        (Some(b'('), Some(b';')) if is_collection(opening) => (start, Syntax::Sgf),
        (Some(b'['), _) if lines.first().is_some_and(|line| is_tag(line)) => (start, Syntax::Pgn),
        (Some(b'{'), Some(b'"')) if is_broken => (start, Syntax::JsonStream),
        (Some(b'{'), Some(b'"')) => (start, Syntax::JsonLines),
        (Some(b'['), _) if is_array(&lines) => {
            let array = stream.whole().map(|_| stream.charset().text(opening));
            match array.is_some_and(|array| is_one_position(&array, parser)) {
                true if lines.len() > 1 => (start, Syntax::Whole),
                true => (start, Syntax::Lines),
                false => (start + 1, Syntax::JsonArray),
            }
        }
        // One damaged line at the top does not hide JSON Lines.
        _ if 2 * objects > lines.len() => (0, Syntax::JsonLines),
        _ => return head.map(|_| (0, splittings(&lines, is_tsv), None)),
    };
    Ok((start, vec![syntax], None))
}

fn splittings(lines: &[&[u8]], is_tsv: bool) -> Vec<Syntax> {
    let is_used = |byte| lines.iter().any(|line| line.contains(&byte));
    let delimiters = if is_tsv { *b"\t,;|" } else { *b",\t;|" };
    // Quotes alone may make a CSV of one column.
    let is_possible = |&byte: &u8| is_used(byte) || (byte == b',' && is_used(b'"'));
    let tables = delimiters.into_iter().filter(is_possible);
    let rest = [Some(Syntax::Lines), is_used(b' ').then_some(Syntax::Spaced)];
    tables
        .map(Syntax::Delimited)
        .chain(rest.into_iter().flatten())
        .collect()
}

/// Weka's ARFF, and KEEL's files, which differ only in their header.
fn of_arff(stream: &mut Stream) -> Result<Container> {
    const ATTRIBUTE: &str = "@attribute";
    let (mut start, mut columns) = (0, Columns::default());
    while let Some(span) = stream.peek_spans(Syntax::Lines, start, 1)?.pop() {
        start = span.end;
        let (line, mut words) = (stream.text()[span].trim_ascii(), Record::default());
        if declares(line, "@data") {
            return Ok((start, vec![Syntax::Arff(columns.len())], Some(columns)));
        } else if declares(line, ATTRIBUTE) {
            words.split_words(&line[ATTRIBUTE.len()..], b" \t{", None);
        }
        if let [name, kind @ ..] = &words.cells[..] {
            let is_kind = |word| kind.first().is_some_and(|kind| declares(&kind.text, word));
            let is_numeric = ["numeric", "real", "integer"].into_iter().any(is_kind);
            let is_nominal = line.contains(&b'{');
            columns.push(&name.text, stream.charset(), is_numeric && !is_nominal);
        }
    }
    refuse("the ARFF header is cut short: there is no @data")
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
    let name = line[1..].iter().take_while(|it| it.is_ascii_alphabetic());
    let end = 1 + name.count();
    end > 1 && line[end..].starts_with(b" \"") && line.ends_with(b"\"]")
}

/// Whether lines that start with `[` are one array, and not a position each.
fn is_array(lines: &[&[u8]]) -> bool {
    let is_closed = |line: &&&[u8]| {
        let count = |byte| memchr::memchr_iter(byte, line).count();
        line.starts_with(b"[") && count(b'[') == count(b']') && !line.ends_with(b"],")
    };
    match (lines, lines.iter().filter(is_closed).count()) {
        ([] | [_], 0) => true,
        ([line], _) => line.ends_with(b"]") || line.starts_with(b"[{"),
        (_, closed) => lines[0] == b"[" || 2 * closed < lines.len(),
    }
}

/// Whether an array is a board, or a game with no more elements than moves.
fn is_one_position(array: &str, parser: &Parser) -> bool {
    let next = |&at: &usize| Some(at + json::first_value(&array.as_bytes()[at..])?.end);
    let elements = || std::iter::successors(next(&1), next).skip(1).count();
    let is_json = array.contains(['"', ',']) && !array.contains(['(', '\'']);
    let (ink, survey) = (
        array.chars().filter(|c| !c.is_whitespace()),
        survey(parser, [array]),
    );
    match (survey.reader, survey.positions[0]) {
        _ if ink.take(3).eq(['['; 3]) => false,
        (Ok(reader), _) if reader.reads_boards() => true,
        (_, Some(position)) => !is_json || position.ply() <= elements(),
        (reader, None) => reader.is_ok() && !array.contains('"'),
    }
}

/// Whether the file is a board on several lines, as `winner --file` reads it.
pub(super) fn is_one_board(file: &str, parser: &Parser) -> bool {
    let lines = file.split(['\n', '\r']).filter(|it| !it.trim().is_empty());
    let (lines, whole): (Vec<_>, _) = (lines.take(SAMPLE).collect(), survey(parser, [file]));
    // A few long rows are boards in a cell to a column, unless the game is of that shape.
    let is_wide = |game: Game| game.cols() >= 9.max(2 * game.rows()) && game != parser.game();
    let is_board = |it: &Reader| it.reads_boards() && lines.len() > 1 && !is_wide(it.game());
    let Some(reader) = whole.reader.ok().filter(is_board) else {
        return false;
    };
    let legal = survey(parser, lines.clone())
        .positions
        .iter()
        .flatten()
        .count();
    let is_likelier = whole.positions[0].is_some() || (whole.read[0] && 2 * legal < lines.len());
    legal == 0 || (legal < lines.len() && is_likelier && reader.game() == parser.game())
}
