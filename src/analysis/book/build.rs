//! Works out a book, ply by ply from its deepest positions back to the empty board.
//!
//! The deepest are searched. Each earlier one then takes the best result among its moves.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::Book;
use super::key::{self, Key};
use super::table::{Entry, PackedResult};
use crate::analysis::Solver;
use crate::game::{Game, Position};
use crate::runtime::{Budget, Instant, Limits, Stopped};
use crate::search::{Engine, Evaluation, Search};

/// How many positions the threads share out at a time.
const BATCH: usize = 1 << 11;
const SAVE_EVERY: Duration = Duration::from_secs(60);
/// The most that a position costs while its ply is worked on: its key in a hash set that is just
/// growing, and its entry.
const BYTES_PER_POSITION: u64 = 128;
/// The longest that is spent on counting a ply's positions, which only the progress bar needs.
const COUNTING_TIME: Duration = Duration::from_millis(500);

impl Solver {
    /// Adds to `book` the positions of up to `depth` moves, other than quick wins under gravity. `save` is shown
    /// the book every minute and at the end; a later call goes on from any of those. The result
    /// depends on neither threads nor memory.
    ///
    /// # Errors
    /// If a limit ended the work. `book` has what was finished. Under renju it stops at once.
    pub fn extend(
        &self,
        book: &mut Book,
        depth: usize,
        mut save: impl FnMut(&Book),
    ) -> Result<(), Stopped> {
        if book.game.renju() {
            return Err(Stopped);
        }
        // The search's tables get three quarters of the memory, and the positions the rest.
        let quarter = self.limits.memory() / 4;
        // Each position is searched on one thread, and counts as one step of the progress.
        let search_limits = (self.limits.clone())
            .with_memory(3 * quarter)
            .with_threads(1)
            .without_reports();
        let mut builder = Builder {
            budget: search_limits.start(),
            search: Solver::new(search_limits.clone()).unbooked(book.game),
            limits: &self.limits,
            most_positions: quarter / BYTES_PER_POSITION,
            depth: depth.min(key::max_ply(book.game)),
            book,
            unsaved: BTreeMap::new(),
            save: &mut save,
            last_save: Instant::now(),
        };
        let mut plies = (0..=builder.depth).rev();
        let built = plies.try_for_each(|ply| builder.add_ply(ply));
        builder.save();
        built
    }
}

struct Builder<'a> {
    /// As it was last saved.
    book: &'a mut Book,
    /// What has been found since.
    unsaved: BTreeMap<Key, PackedResult>,
    save: &'a mut dyn FnMut(&Book),
    last_save: Instant,
    depth: usize,
    search: Arc<Search>,
    /// For the whole job.
    limits: &'a Limits,
    /// For each search.
    budget: Budget<'a>,
    most_positions: u64,
}

/// A position for the book.
#[derive(Clone, Copy)]
struct Opening {
    key: Key,
    position: Position,
}

/// What came of one opening's turn in a batch.
enum Attempt {
    Solved(PackedResult),
    /// It was not begun, because a save was due.
    Postponed,
    Stopped,
}

impl Builder<'_> {
    fn add_ply(&mut self, ply: usize) -> Result<(), Stopped> {
        let progress = self.limits.progress();
        let walk = || Walk::new(self.book.game, ply, self.most_positions);
        let total = walk().count(&self.budget.share(0.1).at_most(COUNTING_TIME));
        let mut walk = walk();
        progress.stage(&format!("solving ply {ply}:"), total.ok());

        let mut batch = Vec::new();
        loop {
            while batch.len() < BATCH
                && let Some(opening) = walk.next(&self.budget)?
            {
                match self.known(opening.key) {
                    Some(_) => progress.advance(1),
                    None => batch.push(opening),
                }
            }
            if batch.is_empty() {
                return Ok(());
            }
            batch = self.add_batch(&batch)?;
            if self.last_save.elapsed() >= SAVE_EVERY {
                self.save();
            }
        }
    }

    /// Solves openings on every thread, and returns those that were postponed.
    fn add_batch(&mut self, batch: &[Opening]) -> Result<Vec<Opening>, Stopped> {
        let mut postponed = Vec::new();
        let mut is_stopped = false;
        // Without gravity, even a short win can take long to find among so many moves.
        let is_quickly_found = self.book.game.gravity();
        for (opening, attempt) in batch.iter().zip(self.attempt_all(batch)) {
            match attempt {
                Attempt::Solved(result) if result.is_quick_win() && is_quickly_found => {}
                Attempt::Solved(result) => _ = self.unsaved.insert(opening.key, result),
                Attempt::Postponed => postponed.push(*opening),
                Attempt::Stopped => is_stopped = true,
            }
        }
        if is_stopped {
            Err(Stopped)
        } else {
            Ok(postponed)
        }
    }

    fn attempt_all(&self, batch: &[Opening]) -> Vec<Attempt> {
        // `self` cannot cross to other threads, since `save` need not be able to.
        let Self {
            book,
            unsaved,
            search,
            limits,
            budget,
            depth,
            last_save,
            ..
        } = self;
        let evaluate = |position: &Position| {
            let known = key::of(position).and_then(|key| look_up(book, unsaved, key));
            match known {
                Some(result) if result.has_plies() => result.evaluation(position),
                _ => search.evaluate(position, budget),
            }
        };
        let attempt = |Opening { position, .. }: &Opening| {
            if budget.check().is_err() {
                return Attempt::Stopped;
            }
            if last_save.elapsed() >= SAVE_EVERY {
                return Attempt::Postponed;
            }
            let evaluation = if position.ply() == *depth {
                Some(evaluate(position))
            } else {
                from_children(position, evaluate)
            };
            limits.progress().advance(1);
            evaluation
                .and_then(PackedResult::of)
                .map_or(Attempt::Stopped, Attempt::Solved)
        };
        // Short runs keep the threads near each other, where their searches overlap.
        limits.install(|| batch.par_iter().with_max_len(8).map(attempt).collect())
    }

    fn known(&self, key: Key) -> Option<PackedResult> {
        look_up(self.book, &self.unsaved, key)
    }

    fn save(&mut self) {
        if !self.unsaved.is_empty() {
            let unsaved = std::mem::take(&mut self.unsaved).into_iter();
            let entries = unsaved.map(|(key, result)| Entry { key, result });
            self.book.table = self.book.table.with(entries);
        }
        (self.save)(self.book);
        self.last_save = Instant::now();
    }
}

/// A value without its plies is still to be worked out.
fn look_up(book: &Book, unsaved: &BTreeMap<Key, PackedResult>, key: Key) -> Option<PackedResult> {
    let stored = book.table.get(key).filter(|result| result.has_plies());
    stored.or_else(|| unsaved.get(&key).copied())
}

/// The result of `position` from those after each move. A win at once spares the other searches.
fn from_children(
    position: &Position,
    evaluate: impl Fn(&Position) -> Evaluation,
) -> Option<Evaluation> {
    let win = Some(position.to_move()?.into());
    let children: Vec<_> = position.children().map(|(_, child)| child).collect();
    if children.iter().any(|child| child.outcome() == win) {
        return Some(Evaluation {
            value: win,
            plies: Some(1),
        });
    }
    minimax(position, children.iter().map(evaluate))
}

/// The result of `position` if its moves lead to `children`. `None` if any of those is unknown.
pub(super) fn minimax(
    position: &Position,
    children: impl Iterator<Item = Evaluation>,
) -> Option<Evaluation> {
    let mover = position.to_move()?;
    let results = children.map(|child| Some((child.value?, child.plies? + 1)));
    let (value, plies) = results
        .collect::<Option<Vec<_>>>()?
        .into_iter()
        .max_by_key(|&(value, plies)| value.merit(mover, plies))?;
    Some(Evaluation {
        value: Some(value),
        plies: Some(plies),
    })
}

/// The unfinished positions of one ply, one of each set of images.
///
/// It goes depth first. So the first positions come at once however deep the ply is, and siblings,
/// whose searches overlap, come together.
struct Walk {
    ply: usize,
    pending: Vec<Position>,
    /// The keys met so far, at this ply and above it.
    seen: FxHashSet<Key>,
    most_seen: u64,
    steps: u64,
}

impl Walk {
    fn new(game: Game, ply: usize, most_seen: u64) -> Self {
        Self {
            ply,
            pending: vec![Position::new(game)],
            seen: FxHashSet::default(),
            most_seen,
            steps: 0,
        }
    }

    fn next(&mut self, budget: &Budget<'_>) -> Result<Option<Opening>, Stopped> {
        while let Some(position) = self.pending.pop() {
            budget.tick(&mut self.steps)?;
            if self.seen.len() as u64 >= self.most_seen {
                return Err(Stopped);
            }
            let key = key::of(&position).expect("a book goes no deeper than keys do");
            if position.outcome().is_some() || !self.seen.insert(key) {
                continue;
            }
            if position.ply() == self.ply {
                return Ok(Some(Opening { key, position }));
            }
            let first_child = self.pending.len();
            self.pending
                .extend(position.children().map(|(_, child)| child));
            self.pending[first_child..].reverse();
        }
        Ok(None)
    }

    fn count(mut self, budget: &Budget<'_>) -> Result<u64, Stopped> {
        let mut count = 0;
        while self.next(budget)?.is_some() {
            count += 1;
        }
        Ok(count)
    }
}
