//! The positions or games that follow a position: all of them in a fixed order, or a sample.

mod candidates;
mod distinct;
mod entries;
mod games;
mod numbered;
mod positions;
mod random_play;
mod rules;
mod sample;
mod walk;
mod weights;

use std::fmt;
use std::ops::RangeInclusive;
use std::sync::Arc;

use self::distinct::DistinctEntries;
pub use self::entries::Entries;
use self::games::GameTree;
use self::numbered::NumberedRun;
use self::positions::PositionTree;
use self::random_play::RandomPlay;
pub use self::sample::SampleError;
use self::sample::{Draws, SampleSpec, Sampler};
use self::walk::{AnyTree, Cursor};
use crate::game::{Cell, Player, Position, Status, with_width};
use crate::runtime::{Budget, Instant, Limits, Shard, Stopped};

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
    sample: Option<SampleSpec>,
    shard: Shard,
    is_played: bool,
    /// Who plays those games, if their moves are not random.
    player: Option<ListPlayer>,
    is_distinct: bool,
    filter: Option<PositionFilter>,
}

/// A test of the caller's own.
type Test = dyn Fn(&Position) -> Result<bool, Stopped> + Send + Sync;

#[derive(Clone)]
struct PositionFilter(Arc<Test>);

impl fmt::Debug for PositionFilter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("PositionFilter")
    }
}

/// The move that a seed picks in an unfinished position.
type Play = dyn Fn(&Position, u64, &Limits) -> Cell + Send + Sync;

#[derive(Clone)]
struct ListPlayer(Arc<Play>);

impl fmt::Debug for ListPlayer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad("ListPlayer")
    }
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

impl Entry {
    /// Room for an entry of a list that starts `from` here.
    fn blank(from: Position) -> Self {
        Self {
            position: from,
            status: Status::Draw,
            moves: Vec::new(),
        }
    }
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
            player: None,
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
            sample: Some(SampleSpec { size, seed }),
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
            player: None,
            ..self
        }
    }

    /// A sample comes from games whose moves `play` chooses.
    pub(crate) fn played_by(
        self,
        play: impl Fn(&Position, u64, &Limits) -> Cell + Send + Sync + 'static,
    ) -> Self {
        Self {
            player: Some(ListPlayer(Arc::new(play))),
            ..self.from_random_play()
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
            filter: Some(PositionFilter(Arc::new(test))),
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
    /// Under renju. Otherwise only for a sample: if there is nothing to draw, matches are too rare, or
    /// it does not fit in the memory of `limits`.
    pub fn entries(&self, limits: &Limits) -> Result<Entries, SampleError> {
        if self.from.game().renju() {
            return Err(SampleError::Renju);
        }
        let started = Instant::now();
        let cursor = self.aligned().start(&limits.since(started))?;
        Ok(Entries::new(cursor, self.from, limits.clone(), started))
    }

    /// The same list from the aligned position, in which A has the first move.
    fn aligned(&self) -> Self {
        let from = self.from;
        let mut list = self.clone();
        list.from = from.aligned();
        for status in &mut list.statuses {
            if let Some(outcome) = status.outcome() {
                *status = from.aligned_outcome(outcome).into();
            }
        }
        match self.filter.clone() {
            Some(PositionFilter(test)) => {
                list.with_filter(move |position| test(&from.adopt(*position)))
            }
            None => list,
        }
    }

    fn start(&self, budget: &Budget<'_>) -> Result<Box<dyn Cursor>, SampleError> {
        let Some(sample) = self.sample else {
            return Ok(self.walk(self.shard));
        };
        Ok(if self.is_distinct {
            let drawn = DistinctEntries::draw(self, sample, budget)?;
            let numbers = self.shard.span(drawn.len());
            NumberedRun::cursor(Arc::new(drawn), numbers)
        } else {
            let draws = self.draws(sample, budget)?;
            NumberedRun::cursor(Arc::new(draws), self.shard.span(sample.size))
        })
    }

    /// One shard of all the entries, in order.
    fn walk(&self, shard: Shard) -> Box<dyn Cursor> {
        self.tree().walk(shard)
    }

    /// Draws with replacement.
    fn draws(&self, sample: SampleSpec, budget: &Budget<'_>) -> Result<Draws, SampleError> {
        let sampler: Box<dyn Sampler> = if self.is_played {
            Box::new(RandomPlay::new(self.clone(), budget)?)
        } else {
            self.tree().uniform_sampler(budget)?
        };
        Ok(Draws::new(sampler, sample.seed))
    }

    fn tree(&self) -> Arc<dyn AnyTree> {
        with_width!(self.from.game(), N => self.tree_of_width::<N>())
    }

    fn tree_of_width<const N: usize>(&self) -> Arc<dyn AnyTree> {
        if self.of_games {
            Arc::new(GameTree::<N>::new(self))
        } else {
            Arc::new(PositionTree::<N>::new(self))
        }
    }

    #[inline]
    fn wants(&self, status: Status) -> bool {
        self.statuses.contains(&status)
    }

    /// Whether the caller's own test, if there is one, passes the position that `make` gives.
    #[inline]
    fn passes_filter(&self, make: impl FnOnce() -> Position) -> Result<bool, Stopped> {
        match &self.filter {
            Some(PositionFilter(test)) => test(&make()),
            None => Ok(true),
        }
    }

    /// Whether move number `ply` can make a line, with a result that is wanted.
    fn wants_line_at(&self, ply: usize) -> bool {
        let game = self.from.game();
        let is_late_enough = ply >= rules::first_winning_ply(game) || self.from.is_set_up();
        is_late_enough && self.wants(game.line_outcome(Player::at_ply(ply).opponent()).into())
    }

    /// The plies asked for, less those that cannot follow `from`.
    fn open_plies(&self) -> RangeInclusive<usize> {
        let last = match self.from.outcome() {
            Some(_) => self.from.ply(),
            None => self.from.game().cells(),
        };
        self.from.ply().max(*self.plies.start())..=last.min(*self.plies.end())
    }
}
