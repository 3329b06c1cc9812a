//! Samples without repeats.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;

use super::sample::generator;
use super::walk::Cursor;
use super::{Entry, List, SampleError};
use crate::runtime::{Budget, Limits, Shard, Stopped};

/// So many repeats in a row show that there are few matches, and so that they can all be listed.
const REPEATS: usize = 1000;

pub(super) fn draw(
    list: &List,
    size: u64,
    seed: u64,
    limits: &Limits,
) -> Result<Box<dyn Cursor>, SampleError> {
    let room = limits.memory() / (4 * size_of::<Entry>() + 4 * list.from.game().cells()) as u64;
    let whole = |sample| {
        List {
            sample,
            is_distinct: false,
            shard: Shard::WHOLE,
            ..list.clone()
        }
        .entries(limits)
    };
    let (mut drawn, mut seen, mut repeats) = (Vec::new(), FxHashSet::default(), 0);
    let mut is_new = |entry: &Entry| {
        (seen.len() as u64 <= room)
            .then(|| seen.insert((entry.position, entry.moves.clone())))
            .ok_or(Stopped)
    };
    let mut draws = whole(Some((u64::MAX, seed)))?;
    while (drawn.len() as u64) < size && repeats < REPEATS {
        let entry = draws.next().ok_or(Stopped)??;
        repeats = if is_new(&entry)? { 0 } else { repeats + 1 };
        drawn.extend((repeats == 0).then_some(entry));
    }
    if repeats == REPEATS {
        let (start, mut rng) = (drawn.len(), generator(seed, u64::MAX));
        for entry in whole(None)? {
            let entry = entry?;
            drawn.extend(is_new(&entry)?.then_some(entry));
        }
        (start..drawn.len())
            .for_each(|at| drawn.swap(at, rng.u64(start as u64..=at as u64) as usize));
    }
    let part = list.shard.span(size.min(drawn.len() as u64));
    Ok(Box::new(Drawn(
        drawn
            .drain(part.start as usize..part.end as usize)
            .collect(),
    )))
}

struct Drawn(VecDeque<Entry>);

impl Cursor for Drawn {
    fn next(&mut self, entry: &mut Entry, _: &Budget<'_>) -> Result<bool, Stopped> {
        Ok(self.0.pop_front().map(|first| *entry = first).is_some())
    }

    fn split(&mut self, size: usize) -> Option<Box<dyn Cursor>> {
        (!self.0.is_empty())
            .then(|| Box::new(Self(self.0.drain(..size.min(self.0.len())).collect())) as _)
    }

    fn left(&self) -> f64 {
        self.0.len() as f64
    }
}
