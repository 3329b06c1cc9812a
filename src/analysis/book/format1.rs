//! Reads the books of format 1, which users still have.
//!
//! The first line is JSON with `book_version`, `game` and `entries`. Each entry follows as two LEB128
//! numbers: the step from the key before, or from 0, and the result. There is no checksum, so
//! everything that holds of a sound book is checked. Even so, a changed result can go unseen, if it
//! is still possible, changes the result of no position before it, and is not in a built-in book.

use std::io::BufRead;

use bitvec::bitvec;
use serde::Deserialize;

use super::build::minimax;
use super::file::{self, ReadError};
use super::key::{self, Key};
use super::table::{Entry, PackedResult, Table};
use super::{Book, BookError};
use crate::game::{Game, Position};
use crate::search::Evaluation;

/// A step has at most 124 bits and a result 9, and LEB128 puts seven in a byte.
const MOST_STEP_BYTES: usize = 18;
const MOST_ENTRY_BYTES: u64 = MOST_STEP_BYTES as u64 + 2;

#[derive(Deserialize)]
struct Header {
    game: Game,
    entries: usize,
}

/// Reads the book whose first line was `line`.
pub(super) fn read(line: &[u8], input: &mut dyn BufRead) -> Result<Book, ReadError> {
    let header: Header = file::parse(line)?;
    if line != header.line().as_bytes() {
        return Err(BookError::Damaged.into());
    }
    let body = file::read_rest(
        input,
        MOST_ENTRY_BYTES.saturating_mul(header.entries as u64),
    )?;
    let entries = decode(&body)
        .filter(|entries| entries.len() == header.entries)
        .filter(|_| header.game.gravity())
        .filter(|entries| agrees_with_built_in(header.game, entries))
        .filter(|entries| is_consistent(header.game, entries))
        .ok_or(BookError::Damaged)?;
    Ok(Book {
        table: Table::pack(entries),
        ..Book::new(header.game)
    })
}

impl Header {
    /// The one way in which it was ever written.
    fn line(&self) -> String {
        let Self { game, entries } = self;
        let shape = format!(
            r#""rows":{},"cols":{},"k":{}"#,
            game.rows(),
            game.cols(),
            game.k()
        );
        let rules = format!(
            r#""gravity":true,"misere":{},"exact":{}"#,
            game.misere(),
            game.exact()
        );
        format!(
            r#"{{"book_version":1,"game":{{{shape},{rules},"first":"X"}},"entries":{entries}}}"#
        ) + "\n"
    }
}

/// `None` unless `body` is whole entries, in rising order of key.
fn decode(mut body: &[u8]) -> Option<Vec<Entry>> {
    let mut entries: Vec<Entry> = Vec::new();
    while !body.is_empty() {
        let step = take_wide_number(&mut body)?;
        let key = match entries.last() {
            Some(_) if step == 0 => return None,
            Some(previous) => previous.key.checked_add(step)?,
            None => step,
        };
        let result = PackedResult(take_wide_number(&mut body)?.try_into().ok()?);
        entries.push(Entry { key, result });
    }
    Some(entries)
}

/// A number in as few bytes as it needs. It may have more than the 64 bits that `leb128` reads.
fn take_wide_number(bytes: &mut &[u8]) -> Option<Key> {
    let mut number = 0;
    for place in 0..MOST_STEP_BYTES {
        let byte = *bytes.split_off_first()?;
        number |= Key::from(byte & 0x7F) << (7 * place);
        if byte < 0x80 {
            let is_padded = byte == 0 && place > 0;
            return (!is_padded).then_some(number);
        }
    }
    None
}

/// The format 1 book that most users have is Connect Four's, and for that we hold a sound copy.
fn agrees_with_built_in(game: Game, entries: &[Entry]) -> bool {
    let Some(built_in) = Book::built_in(game) else {
        return true;
    };
    entries.iter().all(|entry| {
        let sound = built_in.table.get(entry.key);
        sound.is_none_or(|sound| sound == entry.result)
    })
}

/// Whether each entry is that of a legal, unfinished position, with a result that can be so and
/// that agrees with those after each move.
///
/// To prove a position legal from its stones alone is slow. So that is done only for the entries
/// which no move reaches from another.
fn is_consistent(game: Game, entries: &[Entry]) -> bool {
    let plies = entries.iter().map(|entry| key::ply(game, entry.key));
    let deepest = plies.max().unwrap_or(0);
    let mut is_reached = bitvec![0; entries.len()];
    for (start, entry) in entries.iter().enumerate() {
        if is_reached[start] {
            continue;
        }
        let Some(position) = key::position(game, entry.key) else {
            return false;
        };
        let mut pending = vec![(position, entry.result)];
        while let Some((position, result)) = pending.pop() {
            if !is_possible(&position, result) {
                return false;
            }
            if position.ply() == deepest {
                continue;
            }
            let mut children = Vec::new();
            for (_, child) in position.children() {
                let found = find(entries, &child);
                if let Some(at) = found
                    && !is_reached.replace(at, true)
                {
                    pending.push((child, entries[at].result));
                }
                children.push(match found {
                    Some(at) => entries[at].result.evaluation(&child),
                    None => without_search(&child),
                });
            }
            if !agrees(&position, result, &children) {
                return false;
            }
        }
    }
    true
}

fn find(entries: &[Entry], position: &Position) -> Option<usize> {
    let key = key::of(position)?;
    entries.binary_search_by_key(&key, |entry| entry.key).ok()
}

fn is_possible(position: &Position, result: PackedResult) -> bool {
    position.outcome().is_none()
        && !result.is_quick_win()
        && usize::from(result.0) <= position.empty_cells()
}

/// The result of a finished game, and otherwise nothing.
fn without_search(position: &Position) -> Evaluation {
    Evaluation {
        value: position.outcome(),
        plies: position.outcome().map(|_| 0),
    }
}

/// Whether `result` can be the best of `children`. Some may be unknown, since a book leaves out
/// quick wins and may be unfinished. Then all that can be said is that no known one is better.
fn agrees(position: &Position, result: PackedResult, children: &[Evaluation]) -> bool {
    let own = result.evaluation(position);
    if let Some(best) = minimax(position, children.iter().copied()) {
        return best == own;
    }
    let known = children
        .iter()
        .copied()
        .filter(|child| child.plies.is_some());
    let best_child_needed = Evaluation {
        plies: own.plies.map(|plies| plies - 1),
        ..own
    };
    minimax(position, known.chain([best_child_needed])) == Some(own)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The shallow book, written plainly in format 1, has the length and the checksum of the file
    /// that was released in that format.
    #[test]
    fn the_released_book_of_connect_four_opens_and_is_the_shallow_one() {
        let file = include_bytes!("../../../books/connect4-shallow.book");
        let book = Book::from_bytes(file).unwrap();
        let header = Header {
            game: book.game,
            entries: book.table.len(),
        };
        let mut file = header.line().into_bytes();
        let mut previous = 0;
        for Entry { key, result } in book.table.entries() {
            leb128::write::unsigned(&mut file, (key - previous) as u64).unwrap();
            leb128::write::unsigned(&mut file, result.0.into()).unwrap();
            previous = key;
        }
        assert_eq!((file.len(), crc32fast::hash(&file)), (671_662, 0x3DB1_5361));
        assert_eq!(Book::from_bytes(&file).as_ref(), Ok(&book));

        // The last byte is the result of a deepest position, which has no moves to check it by.
        let last = file.len() - 1;
        for bit in 0..8 {
            file[last] ^= 1 << bit;
            assert_eq!(Book::from_bytes(&file), Err(BookError::Damaged));
            file[last] ^= 1 << bit;
        }
    }
}
