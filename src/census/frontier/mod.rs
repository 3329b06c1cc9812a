//! Counts boards by going over them a step at a time, with a polynomial for each state: all that the
//! steps ahead need to know of those behind.

mod polynomial;

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::FxBuildHasher;

use self::polynomial::Sum;
pub(super) use self::polynomial::{Change, Terms};
use super::CountError;
use crate::runtime::Budget;

const BLOCK_BYTES: usize = 1 << 19;
const MOST_BLOCKS: usize = 1024;

/// The states that hash alike, each with its polynomial.
struct Block<S> {
    states: Vec<S>,
    /// Where each state's terms end.
    ends: Vec<usize>,
    terms: Terms,
    bytes: usize,
}

impl<S> Block<S> {
    fn terms_of(&self, index: usize) -> Range<usize> {
        index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]
    }
}

/// A state after one more step, and the state that it came from.
#[derive(Clone, Copy)]
struct Step<S> {
    state: S,
    block: u16,
    index: u32,
    change: Change,
}

/// For one state, its terms apart.
pub(super) fn step_bytes<S>() -> usize {
    size_of::<S>() + size_of::<Step<S>>()
}

pub(super) struct Frontier<'a, S> {
    blocks: Vec<Block<S>>,
    highest_power: usize,
    /// The words in a coefficient.
    width: usize,
    budget: &'a Budget<'a>,
}

impl<'a, S: Copy + Ord + Hash + Send + Sync> Frontier<'a, S> {
    /// The polynomial 1, in the state `start`.
    pub(super) fn new(
        start: S,
        highest_power: usize,
        width: usize,
        budget: &'a Budget<'a>,
    ) -> Self {
        let first = Block {
            states: vec![start],
            ends: vec![1],
            terms: Terms::one(width),
            bytes: 0,
        };
        Self {
            blocks: vec![first],
            highest_power,
            width,
            budget,
        }
    }

    /// The polynomial, once no more than one state is left.
    pub(super) fn into_terms(self) -> Terms {
        let last = self
            .blocks
            .into_iter()
            .find(|block| !block.states.is_empty());
        last.map(|block| block.terms).unwrap_or_default()
    }

    /// Takes a step, in which `branch` deals out the states that follow each. Terms whose powers add
    /// up to less than `least` are dropped.
    pub(super) fn advance(
        &mut self,
        least: usize,
        branch: impl Fn(S, &mut dyn FnMut(S, Change)) + Sync,
    ) -> Result<(), CountError> {
        let bytes: usize = self.blocks.iter().map(|block| block.bytes).sum();
        let count = bytes.div_ceil(BLOCK_BYTES).clamp(1, MOST_BLOCKS);
        let held = AtomicUsize::new(bytes);
        let keep = |bytes| {
            self.budget.check()?;
            // An estimate can be too low, so the work itself is held to the limit too.
            match self.budget.limits.memory() {
                limit if (held.fetch_add(bytes, Relaxed) + bytes) as u64 > limit => {
                    Err(CountError::MemoryReached { limit })
                }
                _ => Ok(()),
            }
        };
        let deal = |(number, block): (usize, &Block<S>)| {
            let mut dealt = vec![Vec::new(); count];
            for (index, &state) in (0..).zip(&block.states) {
                branch(state, &mut |state, change| {
                    let step = Step {
                        state,
                        block: number as u16,
                        index,
                        change,
                    };
                    dealt[FxBuildHasher.hash_one(state) as usize % count].push(step);
                });
            }
            dealt.iter_mut().for_each(Vec::shrink_to_fit);
            keep(dealt.iter().map(|steps| size_of_val(&steps[..])).sum()).map(|()| dealt)
        };
        let steps: Vec<_> =
            (self.blocks.par_iter().enumerate().map(deal)).collect::<Result<_, _>>()?;
        let gather = |target: usize| {
            let steps = steps.iter().flat_map(|from| &from[target]).copied();
            let block = self.merge(steps.collect(), least);
            keep(block.bytes).map(|()| block)
        };
        self.blocks = (0..count)
            .into_par_iter()
            .map(gather)
            .collect::<Result<_, _>>()?;
        Ok(())
    }

    /// Adds up the polynomials of the steps that reach each state.
    fn merge(&self, mut steps: Vec<Step<S>>, least: usize) -> Block<S> {
        steps.sort_unstable_by_key(|step| step.state);
        let mut sum = Sum::new(least, self.highest_power, self.width);
        let (mut states, mut ends, mut terms) = (Vec::new(), Vec::new(), Terms::default());
        for alike in steps.chunk_by(|one, other| one.state == other.state) {
            for step in alike {
                let source = &self.blocks[usize::from(step.block)];
                sum.add(
                    &source.terms,
                    source.terms_of(step.index as usize),
                    step.change,
                );
            }
            let start = terms.len();
            sum.drain_into(&mut terms);
            if terms.len() > start {
                states.push(alike[0].state);
                ends.push(terms.len());
            }
        }
        states.shrink_to_fit();
        ends.shrink_to_fit();
        let bytes = terms.shrink() + size_of_val(&states[..]) + size_of_val(&ends[..]);
        Block {
            states,
            ends,
            terms,
            bytes,
        }
    }
}
