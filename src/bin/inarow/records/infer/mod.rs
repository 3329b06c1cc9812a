//! Works out a file's [`Layout`] from its first records, by four rules.
//!
//! 1. **A grammar accounts for every character** of a position, so no text is read in part. The
//!    library's parser sees to that.
//! 2. **The place of the position is declared, or can be nothing else.** `--column` declares it
//!    ([`selector`]), or else a name in the header does, or else its content is unmistakable
//!    ([`unasked`]).
//! 3. **What the file says about the rules is obeyed, or refused by name** ([`Statements`]).
//! 4. **A wrong inference fails whole.** If most of the first records are bad, nothing is labelled
//!    ([`settle`]).
//!
//! The file's opening gives its [`container`], such as JSON, SGF or plain text. Plain text may be split
//! in several ways, so each way makes a [`Sheet`], and each place in a sheet that might hold the position
//! is a [`Candidate`].
//!
//! [`Statements`]: super::layout::Statements
//! [`Candidate`]: candidate::Candidate

mod candidate;
mod complaint;
mod container;
mod document;
mod doubt;
mod finding;
mod header;
mod names;
mod request;
mod selector;
mod settle;
mod share;
mod sheet;
mod unasked;

pub(crate) use request::{FileArgs, Request};
pub(super) use selector::played_field;

use super::cut::{Stream, Syntax};
use super::layout::Layout;
use super::{DataError, Result, SAMPLE, TOP_ROWS, refuse};
use names::Role;
use sheet::Sheet;

pub(super) struct Inferred {
    pub(super) layout: Layout,
    /// Messages for the user, about what was taken for a title or a header, or was left out.
    pub(super) notes: Vec<String>,
    /// The offset of the first record.
    start: usize,
    /// How many records were looked at.
    records: usize,
    /// What the header says of the position's place, and the `--column` that chooses it.
    role: Role,
    selector: String,
}

/// Also gives back the stream, at its first record. For a JSON document that is a new one.
pub(super) fn infer(mut stream: Stream, request: &Request<'_>) -> Result<(Stream, Inferred)> {
    stream.pass_lines(request.args.skip)?;
    if let Some(path) = &request.args.records {
        return document::open_at(&mut stream, path, request);
    }
    let mut found = infer_once(&mut stream, request);
    // An interactive writer may so far have sent only a title, a header or the top of a board.
    while !found.as_ref().is_ok_and(|it| it.records > 0) && stream.await_more()? {
        found = infer_once(&mut stream, request);
    }
    // One JSON object may be a record, or a document with a list of records inside it. Such a list
    // is looked for unless the object reads as a record, with `--column` or from an interactive writer.
    let is_settled = match &found {
        Ok(_) => request.is_interactive || request.args.column.is_some(),
        Err(error) => matches!(error, DataError::Read(_)),
    };
    if !is_settled
        && document::may_be(&stream)
        && let Some(opened) = document::find_records(&mut stream, &found, request)?
    {
        return Ok(opened);
    }
    let inferred = found?;
    stream.pass(inferred.start);
    Ok((stream, inferred))
}

/// Infers the layout from what the stream has at hand.
fn infer_once(stream: &mut Stream, request: &Request<'_>) -> Result<Inferred> {
    let container = container::of(stream, request)?;
    let peek = |&syntax: &Syntax| stream.peek(syntax, container.start, TOP_ROWS + SAMPLE);
    let heads: Vec<_> = container.syntaxes.iter().map(peek).collect::<Result<_>>()?;
    let sheet = |head| Sheet::new(head, container.columns.clone(), request);
    let sheets = sheet::plausible(heads.iter().map(sheet).collect())?;
    if sheets[0].syntax().is_json() {
        sheets[0].require_known_rules()?;
    }
    if let Some(line) = sheets[0].top.late_header {
        return refuse(format!(
            "line {line} looks like a header, but what stands above it may be records: if that is a title, use \
             --skip {}, and otherwise --no-header",
            line - 1
        ));
    }
    let chosen = match &request.args.column {
        Some(selector) => selector::choose(&sheets, selector)?,
        None => unasked::choose(&sheets)?,
    };
    let sheet = chosen.sheet;
    Ok(Inferred {
        layout: settle::layout(&chosen, request)?,
        notes: sheet.note().into_iter().collect(),
        start: sheet.top.end.unwrap_or(container.start),
        records: sheet.rows.len(),
        role: chosen.role,
        selector: chosen.selector(),
    })
}
