//! Where each board of one ply has its bit.

use std::ops::Range;

use crate::census::lanes::LANES;
use crate::census::sweep::split::{ByClass, Class, Split};

/// The boards whose halves are of two given classes.
///
/// A row is a slot of the small half, and a lane is an orbit of the large half, so all the images
/// of a board under the symmetries share one bit. The block is stored as *strips*, each of which is
/// every row of [`LANES`] lanes.
#[derive(Clone, Copy, Debug)]
pub(in crate::census) struct Block {
    pub(in crate::census) row_class: Class,
    pub(in crate::census) lane_class: Class,
    pub(in crate::census) rows: usize,
    pub(in crate::census) lanes: usize,
    start: usize,
}

impl Block {
    pub(in crate::census) fn strips(&self) -> usize {
        self.lanes.div_ceil(LANES)
    }

    #[inline(always)]
    pub(in crate::census) fn strip(&self, strip: usize) -> Range<usize> {
        self.start + strip * self.rows..self.start + (strip + 1) * self.rows
    }
}

/// The blocks of one ply, end to end.
pub(in crate::census) struct Blocks {
    by_row_class: ByClass<Option<Block>>,
    /// In vectors.
    pub(in crate::census) len: usize,
}

impl Blocks {
    /// For each ply, and an empty one after the last. It builds no tables, so it is cheap to ask.
    pub(in crate::census) fn all(split: &Split) -> Vec<Self> {
        let row_orbits = split.orbit_counts(split.small);
        let lane_orbits = split.orbit_counts(split.large);
        let layout = |ply| {
            let mut len = 0;
            let by_row_class = ByClass::new(split.small.len(), |row_class| {
                let lane_class = Class::at_ply(ply).minus(row_class)?;
                let block = Block {
                    row_class,
                    lane_class,
                    rows: row_orbits[row_class] as usize * split.group.len(),
                    lanes: *lane_orbits.get(lane_class)? as usize,
                    start: len,
                };
                len += block.strips() * block.rows;
                Some(block)
            });
            Self { by_row_class, len }
        };
        (0..=split.game().cells() + 1).map(layout).collect()
    }

    pub(in crate::census) fn block(&self, row_class: Class) -> Option<&Block> {
        self.by_row_class.get(row_class)?.as_ref()
    }

    pub(in crate::census) fn blocks(&self) -> impl Iterator<Item = &Block> {
        self.by_row_class.0.iter().flatten()
    }

    /// The block and number of each strip, in the order in which they are stored.
    pub(in crate::census) fn strips(&self) -> impl Iterator<Item = (&Block, usize)> {
        (self.blocks()).flat_map(|block| (0..block.strips()).map(move |strip| (block, strip)))
    }
}
