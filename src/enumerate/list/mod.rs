//! The positions or games that follow a position: all of them in a fixed order, or a sample.

mod games;
mod iterators;
mod positions;
mod query;
mod sample;
mod shapes;
mod stream;
mod walk;
mod weights;

use std::ops::Range;
use std::sync::Arc;

pub use iterators::{Games, Positions};
pub(crate) use query::{Entry, Kind, Query};
pub(crate) use sample::SampleError;
pub(crate) use stream::stream;
pub(crate) use walk::Cursor;

use crate::bits::with_width;
use crate::limits::{Budget, Stopped};
use crate::shard::Shard;
use games::GameTree;
use positions::PositionTree;
use sample::Sample;
use walk::Walk;

impl Query {
    /// One shard's run of the list.
    pub(crate) fn list(&self, shard: Shard) -> Box<dyn Cursor> {
        with_width!(self.from.game(), N => match self.kind {
            Kind::Positions => Box::new(Walk::new(Arc::new(PositionTree::<N>::new(self)), shard)),
            Kind::Games => Box::new(Walk::new(Arc::new(GameTree::<N>::new(self)), shard)),
        })
    }

    /// A run of the uniform draws from the list that `seed` gives.
    pub(crate) fn sample(
        &self,
        seed: u64,
        draws: Range<u64>,
        budget: &Budget<'_>,
    ) -> Result<Box<dyn Cursor>, SampleError> {
        let cells = self.from.game().cells();
        Ok(with_width!(self.from.game(), N => match self.kind {
            Kind::Positions => Box::new(Sample::new(PositionTree::<N>::new(self), cells, seed, draws, budget)?),
            Kind::Games => Box::new(Sample::new(GameTree::<N>::new(self), cells, seed, draws, budget)?),
        }))
    }

    /// Roughly how many positions match, from `draws` random boards of at most 64 cells.
    pub(super) fn estimate_positions(
        &self,
        draws: u32,
        budget: &Budget<'_>,
    ) -> Result<f64, Stopped> {
        sample::estimate(&PositionTree::<1>::new(self), draws, budget)
    }
}
