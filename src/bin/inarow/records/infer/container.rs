//! Tells what kind of file this is, from an unmistakable opening or from boards that are drawn on
//! several lines. Any other file is lines, or a table with one of the delimiters that it uses.

use inarow::{Game, Notation, Parser};

use super::Request;
use super::candidate::is_numeric;
use super::finding::Finding;
use super::share::Share;
use crate::records::cut::{Stream, Syntax, game_tree_end, is_comment, json, words};
use crate::records::layout::Columns;
use crate::records::{DataError, Result, SAMPLE, TOP_ROWS, refuse};

pub(super) struct Container {
    /// Where its rows start.
    pub(super) start: usize,
    /// The ways in which they may be split.
    pub(super) syntaxes: Vec<Syntax>,
    /// The columns that are declared above them.
    pub(super) columns: Option<Columns>,
}

impl Container {
    fn new(start: usize, syntaxes: Vec<Syntax>) -> Self {
        Self {
            start,
            syntaxes,
            columns: None,
        }
    }
}

pub(super) fn of(stream: &mut Stream, request: &Request<'_>) -> Result<Container> {
    // A JSON array may be one line, far longer than any record, so that error has to wait.
    let head = match stream.peek(Syntax::Lines, 0, TOP_ROWS + SAMPLE) {
        Err(error @ DataError::Read(_)) => return Err(error),
        head => head,
    };
    if let Some(delimiter) = request.args.delimiter {
        let table = if delimiter == b' ' {
            Syntax::Spaced
        } else {
            Syntax::Delimited(delimiter)
        };
        return Ok(Container::new(0, vec![table, Syntax::Lines]));
    }
    let text = stream.text();
    let mut spans = head.as_ref().map_or(Vec::new(), |it| it.records.clone());
    // ARFF's comments start with `%`.
    spans.retain(|span| !is_comment(&text[span.clone()]) && text[span.start] != b'%');
    let opening = text[spans.first().map_or(0, |span| span.start)..].trim_ascii_start();
    let lines: Vec<_> = spans.into_iter().map(|it| text[it].trim_ascii()).collect();
    if opens_with(opening, "@relation") {
        return of_arff(stream);
    } else if ["<?xml", "<!doctype", "<html"]
        .iter()
        .any(|it| opens_with(opening, it))
    {
        return refuse(
            "the file is XML or HTML, and not RenjuNet's database: export its games as CSV, JSON or SGF",
        );
    } else if let Some(container) = by_opening(stream, opening, &lines, request.parser) {
        return Ok(container);
    }
    let syntaxes = splittings(&lines, request);
    head?;
    let args = request.args;
    if args.column.is_none()
        && !args.header
        && let Some(drawn) = drawn_boards(stream, request)?
    {
        return Ok(Container::new(0, vec![drawn]));
    }
    Ok(Container::new(0, syntaxes))
}

/// Game records and JSON. `opening` is the stream's text from the first of its `lines` on.
fn by_opening(
    stream: &Stream,
    opening: &[u8],
    lines: &[&[u8]],
    parser: &Parser,
) -> Option<Container> {
    let start = stream.text().len() - opening.len();
    let inner = opening.get(1..).unwrap_or_default().trim_ascii_start();
    let is_indented = opening[..opening.len() - inner.len()].contains(&b'\n');
    let objects = Share::of(lines, |line| line.starts_with(b"{\""));
    let syntax = match (opening.first(), inner.first()) {
        _ if opening.starts_with(b"Piskvorky") => Syntax::Psq,
        (Some(b'('), Some(b';')) if is_sgf_collection(opening) => Syntax::Sgf,
        (Some(b'['), _) if lines.first().is_some_and(|line| is_pgn_tag(line)) => Syntax::Pgn,
        (Some(b'{'), Some(b'"')) if is_indented => Syntax::JsonStream,
        (Some(b'{'), Some(b'"')) => Syntax::JsonLines,
        (Some(b'['), _) if is_one_array(lines) => {
            let is_whole = stream.whole().is_some();
            if !is_whole || !is_one_position(&stream.charset().text(opening), parser) {
                return Some(Container::new(start + 1, vec![Syntax::JsonArray]));
            } else if lines.len() > 1 {
                Syntax::Whole
            } else {
                Syntax::Lines
            }
        }
        // One damaged line at the top does not hide JSON Lines.
        _ if objects.is_most() => return Some(Container::new(0, vec![Syntax::JsonLines])),
        _ => return None,
    };
    Some(Container::new(start, vec![syntax]))
}

/// A table for each delimiter that the lines use, then whole lines, then a table parted by spaces.
fn splittings(lines: &[&[u8]], request: &Request<'_>) -> Vec<Syntax> {
    let is_used = |byte| lines.iter().any(|line| line.contains(&byte));
    let delimiters = if request.is_named("tsv") {
        b"\t,;|"
    } else {
        b",\t;|"
    };
    let mut syntaxes = Vec::new();
    for &delimiter in delimiters {
        // Quotes alone may make a CSV of one column.
        if is_used(delimiter) || (delimiter == b',' && is_used(b'"')) {
            syntaxes.push(Syntax::Delimited(delimiter));
        }
    }
    syntaxes.push(Syntax::Lines);
    syntaxes.extend(is_used(b' ').then_some(Syntax::Spaced));
    syntaxes
}

/// Weka's ARFF, and KEEL's files, which differ only in their header.
fn of_arff(stream: &mut Stream) -> Result<Container> {
    const ATTRIBUTE: &str = "@attribute";
    let mut start = 0;
    let mut columns = Columns::default();
    while let Some(span) = stream.peek_spans(Syntax::Lines, start, 1)?.pop() {
        start = span.end;
        let line = stream.text()[span].trim_ascii();
        if opens_with(line, "@data") {
            return Ok(Container {
                start,
                syntaxes: vec![Syntax::Arff(columns.len())],
                columns: Some(columns),
            });
        } else if opens_with(line, ATTRIBUTE)
            && let [name, kind @ ..] = &words::split_attribute(&line[ATTRIBUTE.len()..])[..]
        {
            let is_kind = |word| {
                kind.first()
                    .is_some_and(|kind| opens_with(&kind.text, word))
            };
            let is_nominal = line.contains(&b'{');
            if ["numeric", "real", "integer"].into_iter().any(is_kind) && !is_nominal {
                columns.push_numeric(&name.text, stream.charset());
            } else {
                columns.push(&name.text, stream.charset());
            }
        }
    }
    refuse("the ARFF header is cut short: there is no @data")
}

/// Whether `text` starts with `keyword`, in either case.
fn opens_with(text: &[u8], keyword: &str) -> bool {
    text.get(..keyword.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(keyword.as_bytes()))
}

/// Whether the first SGF game is not just a cell of a table.
fn is_sgf_collection(text: &[u8]) -> bool {
    let after = game_tree_end(text).and_then(|end| text[end..].trim_ascii_start().first());
    // The next game, a Markdown fence or DOS's end-of-file mark may follow.
    after.is_none_or(|byte| b"(`\x1A".contains(byte))
}

fn is_pgn_tag(line: &[u8]) -> bool {
    let name = line[1..].iter().take_while(|it| it.is_ascii_alphabetic());
    let end = 1 + name.count();
    end > 1 && line[end..].starts_with(b" \"") && line.ends_with(b"\"]")
}

/// Whether lines that start with `[` are one array, and not a position each.
fn is_one_array(lines: &[&[u8]]) -> bool {
    let is_closed = |line: &&&[u8]| {
        let count = |byte| memchr::memchr_iter(byte, line).count();
        line.starts_with(b"[") && count(b'[') == count(b']') && !line.ends_with(b"],")
    };
    match (lines, lines.iter().filter(is_closed).count()) {
        // The start of a line that is too long to have been read.
        ([] | [_], 0) => true,
        // `[…]`, but not `[0,4]\tA`, which is a row of a table.
        ([line], _) => line.ends_with(b"]") || line.starts_with(b"[{"),
        // NumPy prints one board after another, with a blank line between them.
        _ if lines.windows(2).any(|two| {
            two[0].ends_with(b"]]") && two[1].starts_with(b"[[") && !two[0].contains(&b',')
        }) =>
        {
            false
        }
        // The items of an array end in commas, or go on in the next line.
        (_, closed) => lines[0] == b"[" || !Share::new(closed, lines.len()).is_half_or_more(),
    }
}

/// Whether an array is the rows of one board or the moves of one game, and not a list of records.
fn is_one_position(array: &str, parser: &Parser) -> bool {
    let brackets = array
        .chars()
        .filter(|c| !c.is_whitespace())
        .take_while(|&c| c == '[');
    let finding = Finding::of_text(array, parser);
    match finding.position() {
        _ if brackets.count() > 2 => false,
        Some(position) if finding.is_board => !has_rows_like_boards(position.game(), parser),
        // `["4453"]` is a list of one game.
        Some(position) => {
            let items = json::items(array.trim().as_bytes());
            items.is_none_or(|items| position.ply() <= items.len())
        }
        // `["4453", "44"]` is two games, though it also reads as two moves that are off the board.
        None => finding.is_of_this_game() && (finding.is_board || !array.contains('"')),
    }
}

/// Whether a board of this size is likelier to be several boards, one to a row. That is so if it is at
/// least twice as wide as it is tall, a row could hold a 3×3 board, and that size was not asked for.
fn has_rows_like_boards(game: Game, parser: &Parser) -> bool {
    let is_asked_for = game.rows() == parser.game().rows() && game.cols() == parser.game().cols();
    game.cols() >= 9.max(2 * game.rows()) && !is_asked_for
}

/// Whether the file is one position on several lines, as `winner --file` reads it, or many boards
/// with blank lines between them.
fn drawn_boards(stream: &mut Stream, request: &Request<'_>) -> Result<Option<Syntax>> {
    let parser = request.parser;
    if request.is_named("rec") {
        return Ok(Some(Syntax::Whole));
    } else if parser.notation().is_some_and(|it| it != Notation::Board) {
        return Ok(None);
    }
    let positions = lines_that_are_positions(stream, parser)?;
    if positions.whole < 2 || positions.part == positions.whole {
        return Ok(None);
    }
    let of_boards = parser.clone().with_notation(Notation::Board);
    let may_be_lines = positions.is_half_or_more();
    if !may_be_lines && !request.is_interactive && has_grids(stream, &of_boards) {
        return Ok(Some(Syntax::Grids));
    }
    let Some(file) = stream.whole().map(|file| stream.charset().text(file)) else {
        return Ok(None);
    };
    let is_one = if may_be_lines {
        // The rows of a board of numbers may be legal games, but then it must have the game's own shape.
        Finding::of_text(&file, &of_boards.for_game(parser.game())).is_legal()
    } else {
        is_drawing(&file, &of_boards) || is_game_record(&file, parser)
    };
    Ok(is_one.then_some(Syntax::Whole))
}

/// The share of the first lines that are positions by themselves. A row of a board may pass for one
/// move, so a single move does not count.
fn lines_that_are_positions(stream: &mut Stream, parser: &Parser) -> Result<Share> {
    let lines = stream.peek(Syntax::Lines, 0, 2 * TOP_ROWS)?;
    Ok(Share::of(lines.rows(), |row| {
        let line = Finding::of_text(&row.charset.text(row.raw), parser);
        line.is_legal() && (line.is_board || line.position().is_none_or(|it| it.ply() != 1))
    }))
}

/// Whether blank lines part the file into several boards.
fn has_grids(stream: &mut Stream, of_boards: &Parser) -> bool {
    // A table with no blank line is one block, and may be too long to be a record.
    let Ok(blocks) = stream.peek(Syntax::Grids, 0, TOP_ROWS) else {
        return false;
    };
    let boards = Share::of(blocks.rows(), |block| {
        let text = block.charset.text(block.raw);
        text.contains(['\n', '\r']) && is_drawing(&text, of_boards)
    });
    boards.part > 1 && boards.is_half_or_more()
}

/// Whether the lines are the rows of one board, legal or not.
fn is_drawing(text: &str, of_boards: &Parser) -> bool {
    let finding = Finding::of_text(text, of_boards);
    let own_shape = Finding::of_text(text, &of_boards.for_game(of_boards.game()));
    match finding.position() {
        Some(position) => !has_rows_like_boards(position.game(), of_boards),
        None if own_shape.is_of_this_game() => true,
        // A table of cells or of numbers is a board too, of some other shape.
        None => finding.is_in_form() && !text.contains([',', ';', '\t']) && !is_numeric(text),
    }
}

/// Whether the text is a game in a format with its own notation, such as Gomocup's `.rec`.
fn is_game_record(text: &str, parser: &Parser) -> bool {
    let reader = parser.settle(&[text.into()]);
    // No `--notation` names the way in which a game record writes its moves.
    reader.is_ok_and(|reader| reader.notation().is_none())
}
