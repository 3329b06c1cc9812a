//! Works out a book, from its deepest positions back to the empty board.

use std::collections::BTreeMap;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Book, Key, evaluation, key};
use crate::analysis::Solver;
use crate::game::{Outcome, Position};
use crate::runtime::{Instant, Stopped};
use crate::search::{Engine, Evaluation};

/// A game that ends within this many moves is found about as fast as it is looked up.
const QUICK: usize = 9;
const BATCH: usize = 1 << 11;
const SAVE_EVERY: Duration = Duration::from_secs(60);

impl Solver {
    /// Adds to `book` the positions of up to `depth` moves, other than quick wins. `save` is shown
    /// the book every minute; a later call goes on from any of those. The result depends on
    /// neither threads nor memory.
    ///
    /// # Errors
    /// If a limit ended the work. `book` has what was finished.
    pub fn extend(
        &self,
        book: &mut Book,
        depth: usize,
        mut save: impl FnMut(&Book),
    ) -> Result<(), Stopped> {
        let (game, depth) = (book.game(), depth.min(Book::MAX_DEPTH));
        let search = self.unbooked(game);
        let (mut entries, mut saved): (BTreeMap<Key, u16>, _) =
            (book.read_from((0, 0)).collect(), Instant::now());
        let layers = self.layers(Position::new(game), depth)?;
        let started = Instant::now();
        let progress = self.limits.progress();
        progress.stage(
            "solving openings",
            Some(layers.iter().map(|layer| layer.len() as u64).sum()),
        );
        let lone = self.limits.clone().with_threads(1).without_reports();
        let budget = lone.since(started);
        for batch in layers.iter().rev().flat_map(|layer| layer.chunks(BATCH)) {
            let evaluate =
                |position: &Position| match key::of(position).and_then(|key| entries.get(&key)) {
                    Some(&plies) => evaluation(position, plies),
                    None => search.evaluate(position, &budget),
                };
            let entry = |(key, position): &(Key, Position)| {
                let (value, plies) = if position.ply() == depth {
                    let found = evaluate(position);
                    found.value.zip(found.plies)?
                } else {
                    best(position, evaluate)?
                };
                Some((*key, if value == Outcome::Draw { 0 } else { plies }))
            };
            let open = batch
                .par_iter()
                .with_max_len(8)
                .filter(|(key, _)| !entries.contains_key(key));
            let found: Vec<_> = self.limits.install(|| {
                open.map(|open| budget.check().ok().and_then(|()| entry(open)))
                    .collect()
            });
            let slow = found
                .iter()
                .flatten()
                .filter(|(_, plies)| !(1..=QUICK).contains(plies));
            entries.extend(slow.map(|&(key, plies)| (key, plies as u16)));
            progress.advance(batch.len() as u64);
            let is_stopped = found.contains(&None);
            if is_stopped || saved.elapsed() > SAVE_EVERY || batch[0].1.ply() == 0 {
                *book = Book::of(game, entries.iter().map(|(&key, &plies)| (key, plies)));
                save(book);
                saved = Instant::now();
            }
            if is_stopped {
                return Err(Stopped);
            }
        }
        Ok(())
    }

    /// The unfinished positions by ply. Brothers stay together, since their searches overlap.
    fn layers(&self, root: Position, depth: usize) -> Result<Vec<Vec<(Key, Position)>>, Stopped> {
        let mut room = self.limits.memory() as usize / 4 / size_of::<(Key, Position)>();
        let mut layers = vec![vec![(0, root)]];
        for ply in 0..depth {
            let mut seen = FxHashSet::default();
            let children = layers[ply].iter().flat_map(|(_, parent)| parent.children());
            let keyed = children.filter_map(|(_, child)| Some((key::of(&child)?, child)));
            let layer: Vec<_> = keyed
                .filter(|(key, child)| child.outcome().is_none() && seen.insert(*key))
                .take(room + 1)
                .collect();
            room = room.checked_sub(layer.len()).ok_or(Stopped)?;
            layers.push(layer);
        }
        Ok(layers)
    }
}

/// The value and plies, from those of the children.
fn best(
    position: &Position,
    evaluate: impl Fn(&Position) -> Evaluation,
) -> Option<(Outcome, usize)> {
    let mover = position.mover();
    if position
        .children()
        .any(|(_, child)| child.outcome() == Some(mover.into()))
    {
        return Some((mover.into(), 1));
    }
    let after = |(_, child)| {
        let found = evaluate(&child);
        Some((found.value?, found.plies? + 1))
    };
    let all: Vec<_> = position.children().map(after).collect::<Option<_>>()?;
    all.into_iter()
        .max_by_key(|&(value, plies)| value.merit(mover, plies))
}
