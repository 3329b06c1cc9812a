//! Exactly uniform samples, with replacement.
//!
//! There are two ways to draw. Where matches are common, draw candidates until one matches. Where
//! they are few, walk them all and pick among them. A race between the two, counted in steps and
//! never in seconds, decides which is used, so a seed always gives the same sample.

use std::ops::Range;
use std::sync::Arc;

use fastrand::Rng;

use super::Entry;
use super::shapes::Shapes;
use super::walk::{Cursor, Tree, Walk};
use crate::runtime::{Budget, Shard, Stopped};

/// The matches after which drawing has won the race.
const ENOUGH_HITS: u32 = 32;
/// Without a time limit, the race ends after this many steps, divided by the board's words.
const PATIENCE: u64 = 1 << 26;
/// The most bytes of matches that the walk keeps.
const KEPT_BYTES: u64 = 64 << 20;

/// A tree whose leaves can be drawn at random.
pub(super) trait Urn: Tree {
    /// `None` if the filters leave no candidate.
    fn shapes(&self) -> Option<Shapes>;

    /// One attempt, in which every leaf that has an entry is equally likely. `cells` is scratch.
    fn draw(&self, shapes: &Shapes, rng: &mut Rng, cells: &mut Vec<u16>) -> Option<Self::Node>;
}

/// Why a [`List`](super::List) has no sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// Nothing passes the filters.
    #[error("nothing matches, so there is nothing to draw")]
    NoMatch,
    /// So many draws found no match. With a time limit, drawing goes on for that long instead.
    #[error(
        "cannot draw uniformly: no match came up in {0} random draws, and the search for all \
         matches reached its limit. There may be none"
    )]
    TooRare(u64),
    /// Time ran out, or the list was cancelled.
    #[error("a limit was reached before the first draw")]
    Stopped,
}

impl From<Stopped> for SampleError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

enum Method<T: Tree> {
    Reject(Shapes),
    Pick(Vec<T::Node>),
}

/// Cells that a draw may use as it likes, and the attempts made so far.
type Scratch = (Vec<u16>, u64);

/// One attempt at a draw, which fills the entry and returns `true` if it finds a match.
pub(super) type Attempt =
    dyn Fn(&mut Rng, &mut Entry, &mut Scratch, &Budget<'_>) -> Result<bool, Stopped> + Send + Sync;

/// A run of a seed's draws. Each has a generator of its own, so any thread or shard can make it.
pub(super) struct Draws {
    attempt: Arc<Attempt>,
    seed: u64,
    draws: Range<u64>,
    scratch: Scratch,
}

impl Draws {
    pub(super) fn cursor(attempt: Arc<Attempt>, seed: u64, draws: Range<u64>) -> Box<dyn Cursor> {
        Box::new(Self {
            attempt,
            seed,
            draws,
            scratch: Scratch::default(),
        })
    }
}

/// Attempts in which every match among the tree's leaves is equally likely.
pub(super) fn uniform(
    tree: impl Urn,
    cells: usize,
    is_costly: bool,
    budget: &Budget<'_>,
) -> Result<Arc<Attempt>, SampleError> {
    let tree = Arc::new(tree);
    let method = race(&tree, cells, is_costly, budget)?;
    Ok(Arc::new(move |rng, entry, (cells, attempts), budget| {
        budget.tick(attempts)?;
        let leaf = match &method {
            Method::Reject(shapes) => tree.draw(shapes, rng, cells),
            Method::Pick(matches) => Some(matches[rng.u64(..matches.len() as u64) as usize]),
        };
        if let Some(leaf) = &leaf
            && let Some(status) = tree.status(leaf, budget)?
        {
            entry.status = status;
            tree.fill(leaf, entry);
            return Ok(true);
        }
        Ok(false)
    }))
}

/// If a leaf `is_costly` to test, that is all that a draw or a step costs.
fn race<T: Urn>(
    tree: &Arc<T>,
    cells: usize,
    is_costly: bool,
    budget: &Budget<'_>,
) -> Result<Method<T>, SampleError> {
    let shapes = tree.shapes().ok_or(SampleError::NoMatch)?;
    let room = (KEPT_BYTES.min(budget.limits.memory() / 2) as usize) / size_of::<T::Node>();
    let patience = PATIENCE / (cells.div_ceil(64).pow(2) << (8 * usize::from(is_costly))) as u64;
    // A draw costs about as much as one step of the walk for every other cell.
    let steps_per_draw = if is_costly {
        2
    } else {
        cells.div_ceil(2) as u64
    };
    let (mut walk, mut kept) = (Walk::new(tree.clone(), Shard::WHOLE), Vec::new());
    let (mut rng, mut scratch) = (Rng::with_seed(0), Vec::new());
    let (mut draws, mut hits) = (0, 0);
    let is_match = |leaf: &T::Node| tree.status(leaf, budget).map(|status| status.is_some());
    loop {
        for _ in 0..steps_per_draw {
            if kept.len() <= room
                && let Some(leaf) = walk.step()
                && is_match(&leaf)?
            {
                kept.push(leaf);
            }
        }
        if walk.is_over() {
            return match kept[..] {
                [] => Err(SampleError::NoMatch),
                _ => Ok(Method::Pick(kept)),
            };
        }
        budget.tick(&mut draws)?;
        if let Some(leaf) = tree.draw(&shapes, &mut rng, &mut scratch) {
            hits += u32::from(is_match(&leaf)?);
        }
        let is_late = draws * steps_per_draw > patience;
        if hits >= ENOUGH_HITS || (is_late && hits > 0) {
            return Ok(Method::Reject(shapes));
        } else if is_late && budget.limits.time().is_none() {
            return Err(SampleError::TooRare(draws));
        }
    }
}

/// The generator of one draw. The two numbers go through the generator's own mixing, so that
/// neighbouring seeds and draws share nothing.
pub(super) fn generator(seed: u64, draw: u64) -> Rng {
    let mix = |number| Rng::with_seed(number).u64(..);
    Rng::with_seed(mix(mix(seed).wrapping_add(draw)))
}

impl Cursor for Draws {
    fn next(&mut self, entry: &mut Entry, budget: &Budget<'_>) -> Result<bool, Stopped> {
        let Some(mut rng) = self.draws.next().map(|draw| generator(self.seed, draw)) else {
            return Ok(false);
        };
        while !(self.attempt)(&mut rng, entry, &mut self.scratch, budget)? {}
        Ok(true)
    }

    fn split(&mut self, size: usize) -> Option<Box<dyn Cursor>> {
        let Range { start, end } = self.draws;
        self.draws.start = end.min(start.saturating_add(size as u64));
        let front = start..self.draws.start;
        (start < end).then(|| Self::cursor(self.attempt.clone(), self.seed, front))
    }

    fn left(&self) -> f64 {
        (self.draws.end - self.draws.start) as f64
    }
}
