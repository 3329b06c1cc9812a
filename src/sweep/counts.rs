//! What a count finds.

use std::iter::Sum;
use std::ops::{Add, Mul};

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::CountError;
use crate::geometry::Symmetry;
use crate::rules::{Game, Outcome, Player, Status};

/// The positions and games of one [`Game`], from [`Game::count`].
///
/// ```
/// use inarow::{CountScope, Game, Limits, Outcome, Status};
///
/// let counts = Game::TICTACTOE.count(CountScope::Statuses, &Limits::default())?;
/// assert_eq!(counts.positions(Status::DeadDraw), 120);
/// assert_eq!(counts.classes(Status::Draw), 3);
/// assert_eq!(counts.positions_by_ply()[..3], [1, 9, 72]);
/// assert_eq!(counts.games(Outcome::Draw)?, "46080");
/// # Ok::<(), inarow::CountError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Counts {
    /// By ply, to the last one that a game reaches, like the other lists here.
    pub(crate) positions: Vec<ByStatus>,
    pub(crate) classes: Vec<ByStatus>,
    /// By the ply at which they end, then by [`Outcome`].
    pub(crate) games: Result<Vec<[BigUint; 3]>, CountError>,
    /// Positions by [`Outcome`] under perfect play, if that was asked for.
    pub(crate) values: Option<Result<Vec<[u64; 3]>, CountError>>,
}

impl Counts {
    /// How many positions have `status`. A position is a board that some legal game reaches.
    pub fn positions(&self, status: Status) -> u64 {
        self.positions.iter().sum::<ByStatus>().0[status as usize]
    }

    /// The same, counting positions that are rotations or reflections of each other once. Under
    /// gravity, only the left-right mirror counts.
    pub fn classes(&self, status: Status) -> u64 {
        self.classes.iter().sum::<ByStatus>().0[status as usize]
    }

    /// How many positions there are after each number of moves, up to the longest game.
    pub fn positions_by_ply(&self) -> Vec<u64> {
        self.positions.iter().map(ByStatus::total).collect()
    }

    /// How many games end with `outcome`, in decimal digits, since it may not fit any integer type.
    ///
    /// # Errors
    /// Only under gravity, where games take more memory and time than positions do.
    pub fn games(&self, outcome: Outcome) -> Result<String, CountError> {
        let by_ply = self.games.as_ref().map_err(Clone::clone)?;
        let games = by_ply.iter().map(|games| &games[outcome as usize]);
        Ok(games.sum::<BigUint>().to_string())
    }

    /// The result of perfect play, unless it was not asked for or a limit left it unknown.
    pub fn value(&self) -> Option<Outcome> {
        let start = self.values.as_ref()?.as_ref().ok()?[0];
        OUTCOMES
            .into_iter()
            .find(|&value| start[value as usize] == 1)
    }

    /// How many positions, finished ones too, have `value` under perfect play. `None` whenever
    /// [`Self::value`] is.
    pub fn values(&self, value: Outcome) -> Option<u64> {
        let by_ply = self.values.as_ref()?.as_ref().ok()?;
        Some(by_ply.iter().map(|values| values[value as usize]).sum())
    }

    pub(super) fn new(
        game: Game,
        plies: &[PlySeen],
        games: Result<Vec<[BigUint; 3]>, CountError>,
    ) -> Self {
        let symmetries = Symmetry::group(game).len() as u64;
        let reached = plies
            .iter()
            .take_while(|seen| seen.all.open + seen.all.won > 0);
        let (positions, classes): (Vec<_>, _) = (reached.enumerate())
            .map(|(ply, seen)| {
                // Burnside's lemma: the classes are the mean number that a symmetry leaves alone.
                let fixed = (seen.all + seen.symmetric).by_status(game, ply);
                debug_assert!(fixed.0.iter().all(|count| count % symmetries == 0));
                let classes = ByStatus(fixed.0.map(|count| count / symmetries));
                (seen.all.by_status(game, ply), classes)
            })
            .unzip();
        Self {
            games: games.map(|games| games.into_iter().take(positions.len()).collect()),
            values: None,
            positions,
            classes,
        }
    }

    /// Adds the values, given for each ply how many unfinished positions each player wins by force.
    pub(super) fn with_forced(self, forced: Result<Vec<[u64; 2]>, CountError>) -> Self {
        let values = |(positions, forced): (&ByStatus, [u64; 2])| {
            let a = positions.0[Status::A as usize] + forced[0];
            let b = positions.0[Status::B as usize] + forced[1];
            [a, b, positions.total() - a - b]
        };
        Self {
            values: Some(forced.map(|all| self.positions.iter().zip(all).map(values).collect())),
            ..self
        }
    }
}

const OUTCOMES: [Outcome; 3] = [Outcome::A, Outcome::B, Outcome::Draw];

/// A count for each [`Status`]. No game with more boards than a `u64` holds is ever counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByStatus(pub(crate) [u64; 5]);

impl ByStatus {
    pub(crate) fn total(&self) -> u64 {
        self.0.iter().sum()
    }
}

impl<'a> Sum<&'a Self> for ByStatus {
    fn sum<I: Iterator<Item = &'a Self>>(counts: I) -> Self {
        counts.fold(Self::default(), |sum, counts| {
            Self(std::array::from_fn(|status| {
                sum.0[status] + counts.0[status]
            }))
        })
    }
}

/// Some positions of one ply, in terms that hold under any rules.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Seen {
    /// Without a line.
    pub(super) open: u64,
    /// With a line.
    pub(super) won: u64,
    /// The open ones where no continuation makes a line, full boards included.
    pub(super) dead: u64,
}

impl Seen {
    pub(super) fn checked_add(self, other: Self) -> Option<Self> {
        Some(Self {
            open: self.open.checked_add(other.open)?,
            won: self.won.checked_add(other.won)?,
            dead: self.dead.checked_add(other.dead)?,
        })
    }

    fn by_status(self, game: Game, ply: usize) -> ByStatus {
        let is_full = ply == game.cells();
        let mut counts = [0; 5];
        counts[Status::from(line_at(game, ply)) as usize] = self.won;
        counts[if is_full {
            Status::Draw
        } else {
            Status::DeadDraw
        } as usize] = self.dead;
        counts[Status::Winnable as usize] = self.open - self.dead;
        ByStatus(counts)
    }
}

impl Add for Seen {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            open: self.open + other.open,
            won: self.won + other.won,
            dead: self.dead + other.dead,
        }
    }
}

impl Mul<u64> for Seen {
    type Output = Self;

    fn mul(self, times: u64) -> Self {
        Self {
            open: self.open * times,
            won: self.won * times,
            dead: self.dead * times,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlySeen {
    pub(super) all: Seen,
    /// Each position once for every symmetry, the identity apart, that leaves it unchanged.
    pub(super) symmetric: Seen,
}

impl Add for PlySeen {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            all: self.all + other.all,
            symmetric: self.symmetric + other.symmetric,
        }
    }
}

/// The result when move number `ply` makes a line.
pub(super) fn line_at(game: Game, ply: usize) -> Outcome {
    game.line_outcome(Player::at_ply(ply).opponent())
}

/// The games that end at `ply`, given how many are `arriving` there and how many of those are still
/// `open`, that is without a line.
pub(super) fn games_ending(
    game: Game,
    ply: usize,
    arriving: &BigUint,
    open: &BigUint,
) -> [BigUint; 3] {
    let mut games: [BigUint; 3] = Default::default();
    games[line_at(game, ply) as usize] = arriving - open;
    if ply == game.cells() {
        games[Outcome::Draw as usize] = open.clone();
    }
    games
}
