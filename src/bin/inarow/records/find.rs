//! Finds the position in a file: where `--column` says, else where the header says, else in content
//! that can be nothing else. Where two places have the same claim, or none has any, it refuses.

use inarow::Parser;

use super::cells::Record;
use super::claim::{self, Claim};
use super::layout::Layout;
use super::names::Hint;
use super::place::Place;
use super::sheet::Sheet;
use super::splitting::{plausible, tables};
use super::stream::Stream;
use super::syntax::Syntax::{self, Delimited, Lines, Spaced};
use super::{DataError, Result, SAMPLE, TOP_ROWS, container, refuse};
use crate::show::words::excerpt;

const UNWRAP: &str = "one JSON object is one record. Save many as an array, or one to a line \
    (in pandas, orient=\"records\")";
const NAME_COLUMN: &str = "in a table, --column says where the position is";

/// `column` is the value of `--column`. With the layout come the offset of the first record, and
/// whether there is one.
pub(super) fn layout(
    stream: &mut Stream,
    extension: &str,
    parser: &Parser,
    column: Option<&str>,
) -> Result<(Layout, usize, bool)> {
    let (mut start, mut syntaxes, named) = container::of(stream, extension == "tsv", parser)?;
    if let (Some(file), None, true) = (stream.whole(), column, syntaxes.contains(&Lines))
        && container::is_one_board(&stream.charset().text(file), parser)
    {
        (start, syntaxes) = (0, vec![Syntax::Whole]);
    }
    let peek = |&syntax| stream.peek(syntax, start, TOP_ROWS + SAMPLE);
    let heads: Vec<_> = syntaxes.iter().map(peek).collect::<Result<_>>()?;
    let is_csv = ["csv", "tsv"].contains(&extension);
    let sheet = |head| Sheet::new(head, named.clone(), is_csv, parser);
    let mut sheets = plausible(heads.iter().map(sheet).collect(), is_csv)?;
    let unwrap = sheets[0].may_wrap_records().then_some(UNWRAP);
    let claim = match column {
        Some(choice) => {
            sheets.iter_mut().for_each(|sheet| sheet.widen_for(choice));
            chosen(&sheets, choice)
        }
        None => unasked(&sheets),
    };
    let claim = claim.map_err(|error| error.with_tip(unwrap))?;
    let Claim { sheet, place, .. } = &claim;
    let is_lost = claim.read.is_empty() && claim.hint <= Hint::None && sheet.chunk.syntax == Lines;
    let tip = is_lost.then_some(NAME_COLUMN).or(unwrap);
    let layout = sheet.settle(place).map_err(|error| error.with_tip(tip))?;
    Ok((layout, sheet.top.unwrap_or(start), !sheet.rows.is_empty()))
}

fn chosen<'a>(sheets: &'a [Sheet<'a>], choice: &str) -> Result<Claim<'a>> {
    let mut claims = Vec::new();
    for sheet in sheets {
        for place in Place::chosen(choice, &sheet.columns.names, sheet.parser).unwrap_or_default() {
            let mut claim = Claim::new(sheet, place, Hint::Some);
            // A column is not the whole line, unless there is only one.
            if claim.read.is_empty() {
                claim.hint = Hint::Against;
            } else if sheet.chunk.syntax == Lines && sheets.len() > 1 {
                claim.hint = Hint::None;
            }
            claims.push(claim);
        }
    }
    let table = sheets.iter().find(|sheet| sheet.is_table());
    let (choice, columns) = (excerpt(choice), columns_of(table.unwrap_or(&sheets[0])));
    let missing = DataError::NoSuchColumn(format!("there is no column '{choice}': {columns}"));
    unrivalled(claims)?.ok_or(missing)
}

fn unasked<'a>(sheets: &'a [Sheet<'a>]) -> Result<Claim<'a>> {
    if let Some(sheet) = sheets.iter().find(|sheet| sheet.has_scores()) {
        let is_pair = |row: &Record<'_>| row.text(0).len() == 1 && !row.text(1).starts_with('-');
        if sheet.rows.iter().all(is_pair) {
            let doubt = "each line could be two moves, or a move and a score";
            return refuse(format!("{doubt}: choose with --column 1..2 or --column 1"));
        }
        return Ok(Claim::new(sheet, Place::column(0), Hint::Moves));
    }
    let claims = sheets.iter().flat_map(claim::suggested);
    let (sound, others) = claims.partition(Claim::holds);
    let claim = unrivalled(sound)?.map_or_else(|| meant(sheets, others), Ok)?;
    let Some(sign) = sheets.iter().find_map(|table| claim.holds_more(table)) else {
        return Ok(claim);
    };
    let flag = "give the position's columns, the same in every row, as in --column 2..10";
    refuse(format!(
        "the rows {sign}, so not every number may be a move: {flag}"
    ))
}

/// Where no claim holds, what the header names, or else the whole line, gives the truest complaint.
fn meant<'a>(sheets: &[Sheet<'a>], claims: Vec<Claim<'a>>) -> Result<Claim<'a>> {
    let (doubtful, mut others): (Vec<_>, _) = claims.into_iter().partition(Claim::may_be_other);
    let doubtful = doubtful.into_iter().max_by_key(precedence);
    let floor = doubtful.as_ref().map_or(Hint::None, |claim| claim.hint);
    let is_lines = !tables(sheets).any(|sheet| sheet.has_header || doubtful.is_some());
    others.retain(|claim| {
        let holds_json = |row: &Record<'_>| row.text(claim.place.columns()[0]).starts_with('{');
        let is_named = claim.hint > Hint::Some || !claim.sheet.tried().any(holds_json);
        (is_named && claim.hint > floor) || (is_lines && !claim.sheet.is_table())
    });
    if let Some(claim) = others.into_iter().rev().max_by_key(precedence) {
        return Ok(claim);
    }
    let doubt = "holds lone numbers or single moves, which may not be games";
    let (why, sheet) = match &doubtful {
        Some(claim) => (format!("column '{}' {doubt}", claim.choice()), claim.sheet),
        None => ("check --game and --marks".to_owned(), &sheets[0]),
    };
    let what = format!("no column surely holds positions of this game ({why})");
    refuse(what + ": name one with --column; " + &columns_of(sheet))
}

/// The header's word comes first. Then, where the records are mostly legal, come a table with a
/// header, a board's cells, and the whole line: a part of a move list is a move list too.
fn precedence(claim: &Claim<'_>) -> impl Ord + use<> {
    let Claim { sheet, place, .. } = claim;
    let is_table = sheet.is_table() && matches!(sheet.chunk.syntax, Delimited(_));
    let are_cells = is_table && matches!(place, Place::Cells(..));
    let kind = [is_table && sheet.has_header, are_cells, !sheet.is_table()];
    let [sure, read] =
        [claim.is_mostly_legal(), !claim.read.is_empty()].map(|so| kind.map(|is| is && so));
    (claim.hint, sure, claim.legal, read, claim.read.len())
}

/// The claim that comes first, unless another with the same hint reads about as well, and differently.
fn unrivalled(mut claims: Vec<Claim<'_>>) -> Result<Option<Claim<'_>>> {
    claims.sort_by_key(|claim| std::cmp::Reverse(precedence(claim)));
    let mut claims = claims.into_iter();
    let Some(best) = claims.next() else {
        return Ok(None);
    };
    let is_rival = |other: &Claim<'_>| {
        let (ours, theirs) = (best.sheet.chunk.syntax, other.sheet.chunk.syntax);
        let is_column = matches!(other.place, Place::Column(..));
        let is_part = ours == Lines && best.is_numeric() && (is_column || theirs != Spaced);
        // A board's cells, shifted by a column, are often legal by chance.
        let share = if is_column && !is_part { 6 } else { 9 };
        let reads_well = other.hint == best.hint && 10 * other.legal >= share * best.legal;
        (ours == theirs || is_part) && reads_well && best.differs_from(other)
    };
    let Some(rival) = claims.find(is_rival) else {
        return Ok(Some(best));
    };
    let (doubt, one) = match best.sheet.chunk.syntax == rival.sheet.chunk.syntax {
        true => ("in two places", best.choice()),
        false => (
            "the whole line or a part",
            format!("1..{}", rival.sheet.columns.len()),
        ),
    };
    let (other, doubt) = (rival.choice(), format!("the position could be {doubt}"));
    refuse(match best.choice() == other {
        true => "the columns could be cells or moves: choose with --notation".to_owned(),
        false => format!("{doubt}: choose with --column '{one}' or --column '{other}'"),
    })
}

fn columns_of(sheet: &Sheet<'_>) -> String {
    const SHOWN: usize = 12;
    let names = &sheet.columns.names;
    let mut shown: Vec<_> = names.iter().take(SHOWN).map(|it| excerpt(it)).collect();
    shown.extend((names.len() > SHOWN).then(|| "…".to_owned()));
    let mut first_cells = sheet.rows.iter().take(1).flat_map(|row| &row.cells);
    if first_cells.any(|cell| cell.text.starts_with(b"{")) {
        shown.push("and a path such as NAME.KEY goes inside one".to_owned());
    }
    match sheet.has_header {
        true => format!("the columns are {}", shown.join(", ")),
        false => format!("the columns are numbered from 1 to {}", names.len()),
    }
}
