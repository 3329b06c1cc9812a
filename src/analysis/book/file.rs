//! A book as a file holds it. Formats 2 and 3 have these parts:
//!
//! 1. One line of JSON, with `book_version` first, then the `game`, the number of `entries`, the number of
//!    `bytes` in the table, and if there are any outlines their `outline_bytes`.
//! 2. The [table](super::table).
//! 3. For each outline, its head as a line of JSON, and then its steps.
//! 4. The CRC-32 of all that, as gzip computes it, in four bytes with the lowest first.
//!
//! Format 2 is for games with gravity, and has neither outlines nor values without plies. A book is written
//! in it where it can be.

use std::borrow::Cow;
use std::io::{self, BufRead, Read};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::table::{Entry, Table};
use super::{Book, BookError, format1};
use crate::game::Game;
use crate::search::threats::outline::{Head, Outline};

pub(super) const VERSION: u32 = 3;
/// How every version begins.
const SIGNATURE: &[u8] = br#"{"book_version":"#;
/// No version has a longer first line.
const MOST_HEADER_BYTES: u64 = 4096;
const CHECKSUM_BYTES: usize = 4;

#[derive(Serialize, Deserialize)]
struct Header {
    book_version: u32,
    game: Game,
    entries: usize,
    bytes: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outline_bytes: Option<u64>,
}

impl Header {
    /// The bytes between the first line and the checksum.
    fn body_bytes(&self) -> u64 {
        self.bytes.saturating_add(self.outline_bytes.unwrap_or(0))
    }
}

/// What the first line of every version has.
#[derive(Deserialize)]
struct Versioned {
    book_version: u32,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Refused(#[from] BookError),
}

pub(super) fn to_bytes(book: &Book) -> Vec<u8> {
    let mut outlines = Vec::new();
    for outline in &book.outlines {
        serde_json::to_writer(&mut outlines, &outline.head).expect("a head is plain JSON");
        outlines.push(b'\n');
        outlines.extend_from_slice(&outline.bytes);
    }
    let has_plies = |entry: Entry| entry.result.has_plies();
    let fits_format_2 = book.game.gravity() && book.table.entries().all(has_plies);
    let header = Header {
        book_version: if fits_format_2 { 2 } else { VERSION },
        game: book.game,
        entries: book.table.len(),
        bytes: book.table.bytes().len() as u64,
        outline_bytes: (!outlines.is_empty()).then_some(outlines.len() as u64),
    };
    let mut file = serde_json::to_vec(&header).expect("a header is plain JSON");
    file.push(b'\n');
    file.extend_from_slice(book.table.bytes());
    file.extend(outlines);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

/// Reads a book of any version.
pub(super) fn read(input: &mut dyn BufRead) -> Result<Book, ReadError> {
    let mut line = Vec::new();
    input.take(MOST_HEADER_BYTES).read_until(b'\n', &mut line)?;
    if !line.starts_with(SIGNATURE) {
        return Err(BookError::NotABook.into());
    }
    match parse::<Versioned>(&line)?.book_version {
        1 => format1::read(&line, input),
        2 | VERSION => read_present_format(&line, input),
        version => Err(BookError::Version(version).into()),
    }
}

fn read_present_format(line: &[u8], input: &mut dyn BufRead) -> Result<Book, ReadError> {
    let header: Header = parse(line)?;
    let rest = read_rest(
        input,
        header.body_bytes().saturating_add(CHECKSUM_BYTES as u64),
    )?;
    let book = open(line, header, &rest, |part| part.to_vec().into())?;
    // The checksum shows only that the file is as it was written, and not who wrote it.
    if !book.table.is_well_formed(book.game.cells()) {
        return Err(BookError::Damaged.into());
    }
    Ok(book)
}

/// Opens a book that is part of the program, without copying it or reading its entries.
pub(super) fn open_built_in(file: &'static [u8]) -> Result<Book, BookError> {
    let (line, rest) = split_line(file).ok_or(BookError::NotABook)?;
    open(line, parse(line)?, rest, Cow::Borrowed)
}

/// The book in the `rest` of a file after its first `line`, if the checksum is right. It holds what `keep` makes
/// of each part.
fn open<'a>(
    line: &[u8],
    header: Header,
    rest: &'a [u8],
    keep: fn(&'a [u8]) -> Cow<'static, [u8]>,
) -> Result<Book, BookError> {
    let (body, stored) = rest
        .split_last_chunk::<CHECKSUM_BYTES>()
        .ok_or(BookError::Damaged)?;
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(line);
    checksum.update(body);
    if body.len() as u64 != header.body_bytes()
        || checksum.finalize() != u32::from_le_bytes(*stored)
    {
        return Err(BookError::Damaged);
    }
    let (table, mut rest) = body.split_at(header.bytes as usize);
    let mut book = Book::new(header.game);
    book.table = Table::open(keep(table), header.entries).ok_or(BookError::Damaged)?;
    while !rest.is_empty() {
        let (line, after) = split_line(rest).ok_or(BookError::Damaged)?;
        let head: Head = parse(line)?;
        let (steps, after) = after
            .split_at_checked(head.bytes)
            .ok_or(BookError::Damaged)?;
        let bytes = keep(steps);
        book.outlines.push(Outline { head, bytes });
        rest = after;
    }
    Ok(book)
}

fn split_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    Some(bytes.split_at(memchr::memchr(b'\n', bytes)? + 1))
}

/// The rest of `input`, which is refused as soon as it is seen to have more than `most` bytes.
pub(super) fn read_rest(input: &mut dyn BufRead, most: u64) -> Result<Vec<u8>, ReadError> {
    let mut rest = Vec::new();
    input.take(most).read_to_end(&mut rest)?;
    if !input.fill_buf()?.is_empty() {
        return Err(BookError::Damaged.into());
    }
    Ok(rest)
}

pub(super) fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, BookError> {
    serde_json::from_slice(line).map_err(|_| BookError::Damaged)
}
