//! Opening books: a cache of our own search, for games with gravity.

mod build;
mod engine;
mod key;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

pub(super) use engine::Booked;
use key::Key;
use serde::{Deserialize, Serialize};

use crate::game::{Game, Mark, Outcome, Player, Position};
use crate::search::Evaluation;

const VERSION: u32 = 1;
/// Entries between two marks of the index.
const STRIDE: usize = 32;

/// The values and plies of a game's early positions, which [`Solver::extend`](super::Solver::extend)
/// works out. A solver has Connect Four's built in, except in WebAssembly.
#[derive(Clone, PartialEq, Eq)]
pub struct Book {
    header: Header,
    /// In order of key: the step from the key before, then the plies, or 0 for a draw. Both are LEB128.
    entries: Cow<'static, [u8]>,
    /// For every [`STRIDE`]th entry: the key before it, and its offset.
    index: Vec<(Key, usize)>,
}

/// The first line of the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Header {
    book_version: u32,
    game: Game,
    entries: usize,
}

/// Why there is no such [`Book`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The game has no gravity.
    #[error("a book needs a game with gravity")]
    NoGravity,
    /// The bytes are no book, or only part of one.
    #[error("this is not a whole opening book")]
    Damaged,
    /// A later release wrote it.
    #[error("the book has version {0}, and this release reads version {VERSION}")]
    Version(u32),
}

impl Book {
    /// No book holds a position with more moves.
    pub const MAX_DEPTH: usize = key::MAX_PLY;

    /// An empty book.
    ///
    /// # Errors
    /// If the game has no gravity.
    pub fn new(game: Game) -> Result<Self, BookError> {
        game.gravity()
            .then(|| Self::of(game, []))
            .ok_or(BookError::NoGravity)
    }

    /// Reads what [`Self::to_bytes`] wrote. The values in it are taken on trust.
    ///
    /// # Errors
    /// If the bytes are not a whole book of a known version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BookError> {
        let (header, entries) = split(bytes)?;
        Self::indexed(header, entries.to_vec().into())
    }

    /// The book as a file holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = serde_json::to_vec(&self.header).expect("a header is plain JSON");
        [&header, &b"\n"[..], &self.entries].concat()
    }

    /// The game, with X to start.
    pub fn game(&self) -> Game {
        self.header.game
    }

    /// Every position in the book, one of each pair of mirror images, with its result.
    pub fn iter(&self) -> impl Iterator<Item = (Position, Evaluation)> {
        self.read_from((0, 0)).filter_map(|(key, plies)| {
            let position = key::position(self.game(), key)?;
            Some((position, evaluation(&position, plies)))
        })
    }

    pub(super) fn built_in(game: Game) -> Option<Arc<Self>> {
        static CONNECT4: OnceLock<Option<Arc<Book>>> = OnceLock::new();
        const BYTES: &[u8] = cfg_select! {
            target_family = "wasm" => b"",
            _ => include_bytes!("../../../books/connect4.book"),
        };
        let read = || {
            let (header, entries) = split(BYTES).ok()?;
            Self::indexed(header, entries.into()).ok().map(Arc::new)
        };
        (game.with_first(Mark::X) == Game::CONNECT4).then(|| CONNECT4.get_or_init(read).clone())?
    }

    pub(super) fn serves(&self, game: Game) -> bool {
        game.with_first(Mark::X) == self.game()
    }

    fn get(&self, position: &Position) -> Option<Evaluation> {
        let key = key::of(position)?;
        let mark = self
            .index
            .partition_point(|&(before, _)| before < key)
            .saturating_sub(1);
        let (found, plies) = self
            .read_from(*self.index.get(mark)?)
            .find(|entry| entry.0 >= key)?;
        (found == key).then(|| evaluation(position, plies))
    }

    /// `entries` must be in order of key.
    fn of(game: Game, entries: impl IntoIterator<Item = (Key, u16)>) -> Self {
        let (mut bytes, mut before, mut count) = (Vec::new(), 0, 0);
        for (key, plies) in entries {
            for mut number in [key - before, plies.into()] {
                while number >= 0x80 {
                    bytes.push(number as u8 | 0x80);
                    number >>= 7;
                }
                bytes.push(number as u8);
            }
            (before, count) = (key, count + 1);
        }
        let header = Header {
            book_version: VERSION,
            game: game.with_first(Mark::X),
            entries: count,
        };
        Self::indexed(header, bytes.into()).expect("the entries are whole")
    }

    fn indexed(header: Header, entries: Cow<'static, [u8]>) -> Result<Self, BookError> {
        let (mut index, mut rest, mut key) = (Vec::new(), &entries[..], 0);
        for number in 0..header.entries {
            index.extend((number % STRIDE == 0).then_some((key, entries.len() - rest.len())));
            let entry = next_entry(&mut rest, key)
                .filter(|entry| usize::from(entry.1) <= header.game.cells());
            key = entry.ok_or(BookError::Damaged)?.0;
        }
        if !rest.is_empty() || !header.game.gravity() {
            return Err(BookError::Damaged);
        }
        Ok(Self {
            header,
            entries,
            index,
        })
    }

    fn read_from(&self, (mut key, offset): (Key, usize)) -> impl Iterator<Item = (Key, u16)> {
        let mut rest = &self.entries[offset..];
        std::iter::from_fn(move || next_entry(&mut rest, key).inspect(|entry| key = entry.0))
    }
}

impl std::fmt::Debug for Book {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Book({}: {} positions)",
            self.game(),
            self.header.entries
        )
    }
}

fn split(bytes: &[u8]) -> Result<(Header, &[u8]), BookError> {
    let end = memchr::memchr(b'\n', bytes).ok_or(BookError::Damaged)?;
    let header: serde_json::Value =
        serde_json::from_slice(&bytes[..end]).map_err(|_| BookError::Damaged)?;
    match header["book_version"].as_u64().map(u32::try_from) {
        Some(Ok(VERSION)) => Ok((
            Header::deserialize(header).map_err(|_| BookError::Damaged)?,
            &bytes[end + 1..],
        )),
        Some(Ok(version)) => Err(BookError::Version(version)),
        _ => Err(BookError::Damaged),
    }
}

#[inline]
fn next_entry(rest: &mut &[u8], before: Key) -> Option<(Key, u16)> {
    let mut number = || {
        let digits = rest.split_off(..=rest.iter().position(|&byte| byte < 0x80)?)?;
        Some(
            digits
                .iter()
                .rev()
                .fold(0, |number: Key, byte| number << 7 | Key::from(byte & 0x7F)),
        )
    };
    Some((before.checked_add(number()?)?, number()?.try_into().ok()?))
}

/// Whoever makes the last move makes the line.
fn evaluation(position: &Position, plies: u16) -> Evaluation {
    let (value, plies) = match usize::from(plies) {
        0 => (Outcome::Draw, position.empty_cells()),
        plies => (
            position
                .game()
                .line_outcome(Player::at_ply(position.ply() + plies - 1)),
            plies,
        ),
    };
    Evaluation {
        value: Some(value),
        plies: Some(plies),
    }
}
