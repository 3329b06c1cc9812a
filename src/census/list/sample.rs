//! Exactly uniform samples, with replacement.
//!
//! There are two ways to draw. Where matches are common, draw candidates until one matches. Where
//! they are few, walk them all and pick among them. A race between the two, counted in steps and
//! never in seconds, decides which is used, so a seed always gives the same sample.

use std::sync::Arc;

use fastrand::Rng;

use super::candidates::CandidateDraws;
use super::numbered::{DrawScratch, EntrySource};
use super::walk::{ListTree, TreeWalk};
use super::{Entry, List};
use crate::census::memory;
use crate::runtime::{Budget, Stopped};

/// The matches after which drawing has won the race.
const ENOUGH_HITS: u32 = 32;
/// Without a time limit, the race ends after this many steps, divided by the square of the board's words.
const PATIENCE: u64 = 1 << 26;
/// The most bytes of matches that the walk keeps.
const KEPT_BYTES: u64 = 64 << 20;

#[derive(Clone, Copy, Debug)]
pub(super) struct SampleSpec {
    pub(super) size: u64,
    pub(super) seed: u64,
}

/// Why a [`List`] has no sample, or no entries at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SampleError {
    /// Nothing passes the filters.
    #[error("nothing matches, so there is nothing to draw")]
    NoMatch,
    /// So many draws found no match. With a time limit, drawing goes on for that long instead.
    #[error("no match came up in {0} random draws, and there may be none")]
    TooRare(u64),
    /// Nothing is listed under renju.
    #[error("renju is not listed, since a board does not say whether its last move was a foul")]
    Renju,
    /// Time or memory ran out, or the list was cancelled.
    #[error("a limit was reached before the first draw")]
    Stopped,
}

impl From<Stopped> for SampleError {
    fn from(_: Stopped) -> Self {
        Self::Stopped
    }
}

/// One way to draw entries.
pub(super) trait Sampler: Send + Sync {
    /// Makes one attempt. If that finds a match, it fills `entry` and returns `true`.
    fn attempt(
        &self,
        rng: &mut Rng,
        entry: &mut Entry,
        scratch: &mut DrawScratch,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped>;

    /// About the memory that it holds.
    fn bytes(&self) -> usize;
}

/// A seed's draws. Each has a generator of its own, so any thread or shard can make it.
pub(super) struct Draws {
    sampler: Box<dyn Sampler>,
    seed: u64,
}

impl Draws {
    pub(super) fn new(sampler: Box<dyn Sampler>, seed: u64) -> Self {
        Self { sampler, seed }
    }

    pub(super) fn bytes(&self) -> usize {
        self.sampler.bytes()
    }
}

impl EntrySource for Draws {
    fn write(
        &self,
        number: u64,
        entry: &mut Entry,
        scratch: &mut DrawScratch,
        budget: &Budget<'_>,
    ) -> Result<(), Stopped> {
        let mut rng = generator(self.seed, number);
        while !self.sampler.attempt(&mut rng, entry, scratch, budget)? {}
        Ok(())
    }
}

/// The generator of one draw. The two numbers go through the generator's own mixing, so that
/// neighbouring seeds and draws share nothing.
pub(super) fn generator(seed: u64, draw: u64) -> Rng {
    let mix = |number| Rng::with_seed(number).u64(..);
    Rng::with_seed(mix(mix(seed).wrapping_add(draw)))
}

/// Makes every match among a tree's leaves equally likely.
pub(super) struct Uniform<T: ListTree> {
    tree: Arc<T>,
    candidates: CandidateDraws,
    /// All the matches, if the walk has won the race. Otherwise candidates are drawn.
    matches: Vec<T::Node>,
}

impl<T: ListTree> Uniform<T> {
    /// Runs the race between drawing candidates and walking the tree.
    pub(super) fn new(tree: Arc<T>, budget: &Budget<'_>) -> Result<Self, SampleError> {
        let race = Race::new(tree.list(), budget)?;
        let candidates = tree.candidates().ok_or(SampleError::NoMatch)?;
        let room = race.kept_bytes as usize / size_of::<T::Node>();
        let mut walk = TreeWalk::whole(tree.clone());
        let mut matches = Vec::new();
        let mut rng = Rng::with_seed(0);
        let mut cells = Vec::new();
        let mut draws = 0;
        let mut hits = 0;
        loop {
            let mut steps = race.steps_per_draw;
            while matches.len() <= room
                && let Some(leaf) = walk.next_leaf(&mut steps)
            {
                if tree.status(&leaf, budget)?.is_some() {
                    matches.push(leaf);
                }
            }
            if walk.is_over() {
                if matches.is_empty() {
                    return Err(SampleError::NoMatch);
                }
                break;
            }
            budget.tick(&mut draws)?;
            if let Some(leaf) = tree.draw(&candidates, &mut rng, &mut cells) {
                hits += u32::from(tree.status(&leaf, budget)?.is_some());
            }
            if race.is_won_by_drawing(draws, hits, budget)? {
                matches = Vec::new();
                break;
            }
        }
        Ok(Self {
            tree,
            candidates,
            matches,
        })
    }
}

impl<T: ListTree> Sampler for Uniform<T> {
    fn attempt(
        &self,
        rng: &mut Rng,
        entry: &mut Entry,
        scratch: &mut DrawScratch,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        budget.tick(&mut scratch.attempts)?;
        let leaf = if self.matches.is_empty() {
            self.tree.draw(&self.candidates, rng, &mut scratch.cells)
        } else {
            Some(self.matches[rng.u64(..self.matches.len() as u64) as usize])
        };
        if let Some(leaf) = &leaf
            && let Some(status) = self.tree.status(leaf, budget)?
        {
            entry.status = status;
            self.tree.fill(leaf, entry);
            return Ok(true);
        }
        Ok(false)
    }

    fn bytes(&self) -> usize {
        CandidateDraws::bytes(self.tree.list().from.game()) + size_of_val(&self.matches[..])
    }
}

/// The terms of the race.
struct Race {
    /// The steps of the walk that cost about as much as one draw.
    steps_per_draw: u64,
    /// The steps after which the race is late.
    patience: u64,
    /// The memory for the walk's matches. It drops out when they have filled it.
    kept_bytes: u64,
}

impl Race {
    fn new(list: &List, budget: &Budget<'_>) -> Result<Self, Stopped> {
        let game = list.from.game();
        let tables = CandidateDraws::bytes(game) as u64;
        let free = memory::room(budget.limits)
            .checked_sub(tables)
            .ok_or(Stopped)?;
        let mut race = Self {
            steps_per_draw: game.cells().div_ceil(2) as u64,
            patience: PATIENCE / game.cells().div_ceil(64).pow(2) as u64,
            kept_bytes: KEPT_BYTES.min(budget.limits.memory() / 2).min(free),
        };
        // The caller's own test may be a search. Then it is all that a draw or a leaf costs.
        if list.filter.is_some() {
            race.steps_per_draw = 2;
            race.patience /= 256;
        }
        Ok(race)
    }

    fn is_won_by_drawing(
        &self,
        draws: u64,
        hits: u32,
        budget: &Budget<'_>,
    ) -> Result<bool, SampleError> {
        let is_late = draws * self.steps_per_draw > self.patience;
        if is_late && hits == 0 && budget.limits.time().is_none() {
            return Err(SampleError::TooRare(draws));
        }
        Ok(hits >= ENOUGH_HITS || (is_late && hits > 0))
    }
}
