//! Opening books: a cache of our own search.
//!
//! A book has a [`table`] from the [`key`] of a position to its result, and the [outlines](Outline) of any wins
//! by threats. [`build`] fills the table to a depth, [`strategy`] adds what it takes to play from one position,
//! and [`check`] shows that an outline is whole. [`mod@file`] stores a book under a header and a checksum, and
//! [`engine`] puts it before a search.

mod build;
mod check;
mod engine;
mod file;
mod format1;
mod key;
mod strategy;
mod table;
mod walk;

use std::io::{self, Read};
use std::sync::{Arc, OnceLock};

pub use check::{CheckError, CheckedWin};
pub(super) use engine::Booked;
use table::Table;

use crate::game::{Game, Mark, Player, Position};
use crate::runtime::Budget;
use crate::search::threats::outline::{self, Detail, Outline, OutlineReader};
use crate::search::{Evaluation, ForcedWin};

/// What is proved about a game's early positions. [`Solver::extend`](super::Solver::extend) adds all of them to a
/// depth, and [`Solver::add_strategy`](super::Solver::add_strategy) those that perfect play needs. A solver has the
/// books of Connect Four, both kinds of gomoku and renju built in, except in WebAssembly.
///
/// ```
/// use inarow::{Book, Game, Outcome, Position, Solver};
///
/// let game = Game::new(4, 4, 4)?.with_gravity(true);
/// let mut book = Book::new(game);
/// Solver::default().extend(&mut book, 3, |_| {})?;
///
/// let solver = Solver::default().with_book(Book::from_bytes(&book.to_bytes())?);
/// assert_eq!(solver.value(&Position::new(game)), Some(Outcome::Draw));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Book {
    /// With X to start: the marks make no difference to the values.
    game: Game,
    table: Table,
    outlines: Vec<Outline>,
    /// For each player's wins. They are made on first use.
    readers: Arc<[LazyReader; 2]>,
}

/// It holds `None` if the game has no wins by threats.
type LazyReader = OnceLock<Option<Box<dyn OutlineReader>>>;

impl PartialEq for Book {
    fn eq(&self, other: &Self) -> bool {
        self.game == other.game && self.table == other.table && self.outlines == other.outlines
    }
}

impl Eq for Book {}

/// Why there is no such [`Book`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BookError {
    /// The bytes do not begin as a book does.
    #[error("this is not an opening book")]
    NotABook,
    /// The bytes are only part of a book, or have changed since it was written.
    #[error("the opening book is damaged or cut short")]
    Damaged,
    /// A later release wrote it.
    #[error("the book has version {0}, and this release reads versions up to {latest}", latest = file::VERSION)]
    Version(u32),
}

impl Book {
    /// No table holds a position with more moves. Without gravity, none holds one with over 18. Under renju
    /// a book has no table, and holds only wins by threats.
    pub const MAX_DEPTH: usize = key::MAX_PLY;

    /// An empty book.
    pub fn new(game: Game) -> Self {
        Self {
            game: game.with_first(Mark::X),
            table: Table::default(),
            outlines: Vec::new(),
            readers: Arc::default(),
        }
    }

    /// Reads what [`Self::to_bytes`] wrote, in this release or an earlier one. It reads no further
    /// than the first line says that the book goes, so any other file is refused at once.
    ///
    /// A checksum shows up damage. Books of format 1 have none, so their positions and values are
    /// checked against each other, which is slower and can miss a changed value.
    ///
    /// # Errors
    /// The outer if reading fails, and the inner if the input is not a whole book of a known version.
    pub fn read(input: impl Read) -> io::Result<Result<Self, BookError>> {
        match file::read(&mut io::BufReader::new(input)) {
            Ok(book) => Ok(Ok(book)),
            Err(file::ReadError::Refused(error)) => Ok(Err(error)),
            Err(file::ReadError::Io(error)) => Err(error),
        }
    }

    /// As [`Self::read`], from memory.
    ///
    /// # Errors
    /// If the bytes are not a whole book of a known version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, BookError> {
        Self::read(bytes).expect("a slice can always be read")
    }

    /// The book as a file holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        file::to_bytes(self)
    }

    /// The game, with X to start.
    pub fn game(&self) -> Game {
        self.game
    }

    /// Whether this is a book of `game`, whichever mark starts.
    pub fn serves(&self, game: Game) -> bool {
        game.with_first(Mark::X) == self.game
    }

    /// Every position in the book's table, one of each set of images, with its result.
    pub fn iter(&self) -> impl Iterator<Item = (Position, Evaluation)> {
        self.table.entries().filter_map(|entry| {
            let position = key::position(self.game, entry.key)?;
            Some((position, entry.result.evaluation(&position)))
        })
    }

    /// Whether `position` is in its table, or is where one of its [wins](Self::wins) starts.
    pub fn holds(&self, position: &Position) -> bool {
        self.serves(position.game()) && self.get(position).is_some() || self.has_win_from(position)
    }

    /// Whether one of its [wins](Self::wins) starts at `position`, whichever mark moved first.
    pub fn has_win_from(&self, position: &Position) -> bool {
        self.outline_from(position).is_some()
    }

    /// The book that the program carries for `game`. No other game pays for opening it.
    pub fn built_in(game: Game) -> Option<Arc<Self>> {
        const FILES: &[(Game, &[u8])] = cfg_select! {
            target_family = "wasm" => &[],
            _ => &[
                (Game::CONNECT4, include_bytes!("../../../books/connect4.book")),
                (Game::GOMOKU, include_bytes!("../../../books/gomoku.book")),
                (Game::GOMOKU_STANDARD, include_bytes!("../../../books/gomoku-standard.book")),
                (Game::RENJU, include_bytes!("../../../books/renju.book")),
            ],
        };
        static OPENED: [OnceLock<Option<Arc<Book>>>; 4] = [const { OnceLock::new() }; _];
        let place = FILES
            .iter()
            .position(|&(own, _)| own == game.with_first(Mark::X))?;
        let open = || file::open_built_in(FILES[place].1).ok().map(Arc::new);
        OPENED[place].get_or_init(open).clone()
    }

    /// The winner and their win, if an outline leads to `position`.
    fn win(
        &self,
        position: &Position,
        detail: Detail,
        budget: &Budget<'_>,
    ) -> Option<(Player, ForcedWin)> {
        Player::BOTH.into_iter().find_map(|winner| {
            let outlines = self.outlines.iter();
            let own: Vec<_> = outlines.filter(|it| it.head.winner == winner).collect();
            if own.is_empty() {
                return None;
            }
            let win = self
                .reader(winner)?
                .look_up(&own, position, detail, budget)?;
            Some((winner, win))
        })
    }

    fn reader(&self, winner: Player) -> Option<&dyn OutlineReader> {
        let reader =
            self.readers[winner.index()].get_or_init(|| outline::reader(self.game, winner));
        reader.as_deref()
    }

    fn get(&self, position: &Position) -> Option<Evaluation> {
        if self.table.len() == 0 {
            return None;
        }
        let result = self.table.get(key::of(position)?)?;
        Some(result.evaluation(position))
    }
}

impl std::fmt::Debug for Book {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Book({}: {} positions, {} wins)",
            self.game,
            self.table.len(),
            self.outlines.len()
        )
    }
}
