//! The lists as the library offers them.
use std::fmt;
use std::iter::FusedIterator;

use super::walk::Cursor;
use super::{Entry, List};
use crate::game::{Cell, Outcome, Position, Status};
use crate::runtime::{Instant, Limits, Stopped};

/// What is left of a [`List`]. If a limit ends it early, its last item is [`Stopped`].
pub struct Entries {
    /// `None` once it has been stopped.
    cursor: Option<Box<dyn Cursor>>,
    from: Position,
    entry: Entry,
    limits: Limits,
    started: Instant,
    has_begun: bool,
}

impl Entries {
    pub(super) fn new(
        cursor: Box<dyn Cursor>,
        position: Position,
        limits: Limits,
        started: Instant,
    ) -> Self {
        let entry = Entry {
            position,
            status: Status::Draw,
            moves: Vec::new(),
        };
        Self {
            cursor: Some(cursor),
            from: position,
            entry,
            limits,
            started,
            has_begun: false,
        }
    }

    /// As [`Iterator::next`], but lends the entry and so allocates nothing.
    #[inline]
    pub fn advance(&mut self) -> Option<Result<&Entry, Stopped>> {
        let (cursor, budget) = (self.cursor.as_mut()?, self.limits.since(self.started));
        // A cursor looks at the clock only now and then, so a short one might never.
        let in_time = if std::mem::replace(&mut self.has_begun, true) {
            Ok(())
        } else {
            budget.check()
        };
        let found = in_time.and_then(|()| cursor.next(&mut self.entry, &budget));
        self.cursor.take_if(|_| found.is_err());
        if self.from.is_set_up() && found == Ok(true) {
            let position = self.from.adopt(self.entry.position);
            (self.entry.position, self.entry.status) = (
                position,
                position.outcome().map_or(self.entry.status, Status::from),
            );
        }
        found
            .map(|is_found| is_found.then_some(&self.entry))
            .transpose()
    }

    /// Takes the front off, up to about `size` entries, for another thread to go through.
    pub fn split(&mut self, size: usize) -> Option<Self> {
        let front = self.cursor.as_mut()?.split(size.max(1))?;
        Some(Self::new(
            front,
            self.from,
            self.limits.clone(),
            self.started,
        ))
    }

    /// A measure of the work left, which falls to 0.
    pub fn work_left(&self) -> f64 {
        self.cursor.as_ref().map_or(0.0, |cursor| cursor.left())
    }
}

impl Iterator for Entries {
    type Item = Result<Entry, Stopped>;

    fn next(&mut self) -> Option<Self::Item> {
        self.advance().map(Result::<&_, _>::cloned)
    }
}

impl fmt::Debug for Entries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Entries").finish_non_exhaustive()
    }
}

/// The iterator of [`Position::positions`].
#[derive(Debug)]
pub struct Positions(Entries);

/// The iterator of [`Position::games`].
#[derive(Debug)]
pub struct Games(Entries);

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
        Positions(unlimited(&List::positions(*self)))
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
        Games(unlimited(&List::games(*self)))
    }
}

fn unlimited(list: &List) -> Entries {
    list.entries(&Limits::default())
        .expect("only a sample fails to start")
}

impl Iterator for Positions {
    type Item = Position;

    fn next(&mut self) -> Option<Position> {
        Some(self.0.advance()?.ok()?.position)
    }
}

impl Iterator for Games {
    type Item = (Vec<Cell>, Outcome);

    fn next(&mut self) -> Option<Self::Item> {
        let entry = self.0.advance()?.ok()?;
        Some((entry.moves.clone(), entry.position.outcome()?))
    }
}

impl FusedIterator for Positions {}

impl FusedIterator for Games {}
