//! The positions or games that follow a position: all of them in a fixed order, or a sample.

mod distinct;
mod filter;
mod games;
mod iterators;
mod positions;
mod random_play;
mod sample;
mod shapes;
mod walk;
mod weights;

use std::ops::RangeInclusive;
use std::sync::Arc;

use filter::{Filter, Filtered};
use games::GameTree;
pub use iterators::{Entries, Games, Positions};
use positions::PositionTree;
pub use sample::SampleError;
use sample::{Draws, Urn};
use walk::{Cursor, Walk};

use crate::game::{Cell, Position, Status, with_width};
use crate::runtime::{Limits, Shard, Stopped};

/// The positions or games that follow a position and pass every filter. The order depends on nothing
/// else, and memory does not grow with the list.
///
/// ```
/// use inarow::{Game, Limits, List, Position, Status};
///
/// let list = List::positions(Position::new(Game::TICTACTOE)).with_statuses(&[Status::DeadDraw]);
/// assert_eq!(list.unique().entries(&Limits::default())?.count(), 18);
/// # Ok::<(), inarow::SampleError>(())
/// ```
#[derive(Clone, Debug)]
pub struct List {
    of_games: bool,
    from: Position,
    statuses: Vec<Status>,
    plies: RangeInclusive<usize>,
    unique: bool,
    /// Its size and seed.
    sample: Option<(u64, u64)>,
    shard: Shard,
    is_played: bool,
    is_distinct: bool,
    filter: Option<Filter>,
}

/// One listed position or game.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// For a game, its last position.
    pub position: Position,
    /// Of that position.
    pub status: Status,
    /// For a game, the moves played after the list's first position.
    pub moves: Vec<Cell>,
}

impl List {
    /// `from` and every position that can follow it, once each, ply by ply.
    pub fn positions(from: Position) -> Self {
        Self {
            of_games: false,
            from,
            statuses: Status::ALL.to_vec(),
            plies: 0..=usize::MAX,
            unique: false,
            sample: None,
            shard: Shard::WHOLE,
            is_played: false,
            is_distinct: false,
            filter: None,
        }
    }

    /// Every way to play on to the end, in the dictionary order of the moves.
    pub fn games(from: Position) -> Self {
        Self {
            of_games: true,
            ..Self::positions(from)
        }
    }

    /// Only positions with, or games that end with, one of `statuses`.
    #[must_use]
    pub fn with_statuses(self, statuses: &[Status]) -> Self {
        Self {
            statuses: statuses.to_vec(),
            ..self
        }
    }

    /// Only positions after, or games of, so many moves from the empty board.
    #[must_use]
    pub fn with_plies(self, plies: RangeInclusive<usize>) -> Self {
        Self { plies, ..self }
    }

    /// Only one of each symmetry class, of positions or of whole games.
    #[must_use]
    pub fn unique(self) -> Self {
        Self {
            unique: true,
            ..self
        }
    }

    /// Draws `size` entries uniformly, with replacement. A seed gives the same sample everywhere.
    #[must_use]
    pub fn sample(self, size: u64, seed: u64) -> Self {
        Self {
            sample: Some((size, seed)),
            ..self
        }
    }

    /// A sample has no repeats, and so is shorter where there are too few matches. It is held in memory.
    #[must_use]
    pub fn distinct(self) -> Self {
        Self {
            is_distinct: true,
            ..self
        }
    }

    /// A sample comes from games of random moves. For a position, the ply is drawn first.
    #[must_use]
    pub fn from_random_play(self) -> Self {
        Self {
            is_played: true,
            ..self
        }
    }

    /// Only positions, or games that end in them, which pass `test`. It must treat symmetric
    /// positions alike, and may end the list with [`Stopped`].
    #[must_use]
    pub fn with_filter(
        self,
        test: impl Fn(&Position) -> Result<bool, Stopped> + Send + Sync + 'static,
    ) -> Self {
        Self {
            filter: Some(Filter(Arc::new(test))),
            ..self
        }
    }

    /// Only one run of the entries. Joined in order, the shards are the whole list.
    #[must_use]
    pub fn shard(self, shard: Shard) -> Self {
        Self { shard, ..self }
    }

    /// Starts the list. The time limit is for the whole of it.
    ///
    /// # Errors
    /// Only for a sample, if there is nothing to draw or matches are too rare.
    pub fn entries(&self, limits: &Limits) -> Result<Entries, SampleError> {
        let started = crate::runtime::Instant::now();
        Ok(Entries::new(
            self.aligned().start(limits)?,
            self.from,
            limits.clone(),
            started,
        ))
    }

    /// The same list from the aligned position.
    fn aligned(&self) -> Self {
        let (from, list) = (self.from, self.clone());
        let status = |&status: &Status| {
            status
                .outcome()
                .map_or(status, |outcome| from.aligned_outcome(outcome).into())
        };
        let list = Self {
            from: from.aligned(),
            statuses: self.statuses.iter().map(status).collect(),
            ..list
        };
        self.filter.clone().into_iter().fold(list, |list, filter| {
            list.with_filter(move |position| filter.0(&from.adopt(*position)))
        })
    }

    fn start(&self, limits: &Limits) -> Result<Box<dyn Cursor>, SampleError> {
        Ok(match self.sample {
            Some((size, seed)) if self.is_distinct => distinct::draw(self, size, seed, limits)?,
            Some((size, seed)) if self.is_played => {
                let attempts = random_play::attempts(self.clone(), &limits.start())?;
                Draws::cursor(attempts, seed, self.shard.span(size))
            }
            _ => with_width!(self.from.game(), N => match self.of_games {
                false => self.cursor(PositionTree::<N>::new(self), limits)?,
                true => self.cursor(GameTree::<N>::new(self), limits)?,
            }),
        })
    }

    fn cursor(&self, tree: impl Urn, limits: &Limits) -> Result<Box<dyn Cursor>, SampleError> {
        let tree = Filtered {
            tree,
            filter: self.filter.clone(),
            from: self.from,
        };
        let Some((size, seed)) = self.sample else {
            return Ok(Box::new(Walk::new(Arc::new(tree), self.shard)));
        };
        let (cells, is_costly) = (self.from.game().cells(), self.filter.is_some());
        let attempts = sample::uniform(tree, cells, is_costly, &limits.start())?;
        Ok(Draws::cursor(attempts, seed, self.shard.span(size)))
    }

    #[inline]
    fn wants(&self, status: Status) -> bool {
        self.statuses.contains(&status)
    }

    /// The plies asked for, less those that cannot follow `from`.
    fn open_plies(&self) -> RangeInclusive<usize> {
        let last = self
            .from
            .outcome()
            .map_or(self.from.game().cells(), |_| self.from.ply());
        self.from.ply().max(*self.plies.start())..=last.min(*self.plies.end())
    }
}
