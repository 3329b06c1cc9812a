//! Which ways of splitting a file into columns are worth a look.

use super::cells::TOO_WIDE;
use super::names::Hint;
use super::sheet::Sheet;
use super::syntax::Syntax::{Delimited, Lines, Spaced};
use super::{DataError, Result};

/// Those that the shape of the rows and the header leave.
pub(super) fn plausible(mut sheets: Vec<Sheet<'_>>, is_csv: bool) -> Result<Vec<Sheet<'_>>> {
    if let [row, ..] = &sheets[0].rows[..]
        && row.flaw.as_deref() == Some(TOO_WIDE)
    {
        return Err(DataError::at(sheets[0].chunk.line_at(row.start), TOO_WIDE));
    }
    // `"1";"XO"` has quotes, but not those of one cell.
    let is_quoted = |sheet: &Sheet<'_>| {
        let rows = sheet.rows.iter().filter(|row| row.flaw.is_none());
        let quoted = rows.filter(|row| row.cells[0].is_quoted);
        let regular = quoted.clone().filter(|row| !row.is_irregular).count();
        2 * regular >= quoted.count().max(1)
    };
    sheets.retain(|sheet| match sheet.chunk.syntax {
        Delimited(b',') if is_quoted(sheet) => true,
        Delimited(_) | Spaced => sheet.is_table(),
        _ => true,
    });
    // A one-column CSV is a CSV.
    let first = &sheets[0];
    if first.chunk.syntax == Delimited(b',') && !first.is_table() && (is_csv || first.has_header) {
        sheets.truncate(1);
    }
    // Under a header of words, a row of numbers is not one list of moves.
    let is_word = |name: &String| name.chars().filter(|c| c.is_alphabetic()).count() > 1;
    let worded = tables(&sheets).filter(|sheet| sheet.columns.names.iter().any(is_word));
    // Above ragged rows, the words may be the title of such lists.
    if let Some(is_even) = worded.map(Sheet::is_even).max() {
        let is_named = |lines: &Sheet<'_>| Hint::of(&lines.columns.names[0]) > Hint::None;
        sheets.retain(|it| it.chunk.syntax != Lines || is_named(it) || (it.has_header && !is_even));
    }
    Ok(sheets)
}

/// Those with columns that more than spaces part.
pub(super) fn tables<'a>(sheets: &'a [Sheet<'a>]) -> impl Iterator<Item = &'a Sheet<'a>> {
    sheets
        .iter()
        .filter(|it| it.is_table() && it.chunk.syntax != Spaced)
}
