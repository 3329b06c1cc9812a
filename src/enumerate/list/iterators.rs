//! The lists as the library offers them.

use std::fmt;
use std::iter::FusedIterator;

use super::query::{Entry, Kind, Query};
use super::walk::Cursor;
use crate::limits::Limits;
use crate::position::Position;
use crate::rules::{Cell, Outcome};
use crate::shard::Shard;

/// The iterator of [`Position::positions`].
pub struct Positions(Box<dyn Cursor>);

/// The iterator of [`Position::games`].
pub struct Games(Box<dyn Cursor>);

impl Position {
    /// This position and every one that can follow it, once each, ply by ply. Its memory does not
    /// grow as it goes.
    ///
    /// ```
    /// use inarow::{Game, Position};
    ///
    /// assert_eq!(Position::new(Game::TICTACTOE).positions().count(), 5478);
    /// ```
    pub fn positions(&self) -> Positions {
        Positions(Query::all(Kind::Positions, *self).list(Shard::WHOLE))
    }

    /// Every way to play on to the end, as the moves from here and the result, in the dictionary
    /// order of the moves. Its memory does not grow as it goes.
    ///
    /// ```
    /// use inarow::{Game, Outcome, Position};
    ///
    /// let games = Position::new(Game::TICTACTOE).games();
    /// assert_eq!(games.filter(|(_, outcome)| *outcome == Outcome::Draw).count(), 46_080);
    /// ```
    pub fn games(&self) -> Games {
        Games(Query::all(Kind::Games, *self).list(Shard::WHOLE))
    }
}

fn next<T>(cursor: &mut dyn Cursor, convert: impl Fn(&Entry<'_>) -> Option<T>) -> Option<T> {
    let mut item = None;
    let unlimited = Limits::default();
    let visited = cursor.visit(&unlimited.start(), &mut |entry| {
        item = convert(entry);
        false
    });
    visited.expect("only a time limit or a cancellation stops a list");
    item
}

impl Iterator for Positions {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        next(&mut *self.0, |entry| Some(entry.position))
    }
}

impl Iterator for Games {
    type Item = (Vec<Cell>, Outcome);

    fn next(&mut self) -> Option<Self::Item> {
        next(&mut *self.0, |entry| {
            let game = entry.position.game();
            let moves = entry.moves.iter().map(|&cell| game.cell(cell.into()));
            Some((moves.collect(), entry.position.outcome()?))
        })
    }
}

impl FusedIterator for Positions {}

impl FusedIterator for Games {}

impl fmt::Debug for Positions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Positions").finish_non_exhaustive()
    }
}

impl fmt::Debug for Games {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Games").finish_non_exhaustive()
    }
}
