//! Holds one bit for every board of a ply, as a matrix: fillings of one half of the board by
//! fillings of the other.

mod blocks;
mod half;
mod spread;
mod strip;

use std::sync::Mutex;

pub(super) use blocks::{Block, Blocks};
use half::Half;
pub(super) use half::Source;
use rayon::prelude::*;
use spread::Scratch;
pub(super) use spread::split_off;
use strip::LaneTables;
pub(super) use strip::Strip;

use super::CountError;
use super::lines::StubbedLines;
use super::split::{ByClass, Split};
use crate::census::lanes::{LANES, Lanes, Plane};
use crate::game::{Board, Game, Symmetry};
use crate::runtime::{Budget, CpuPath};

pub(super) struct Matrix {
    pub(super) split: Split,
    pub(super) path: CpuPath,

    /// The small half.
    pub(super) rows: Half,
    /// The large half.
    pub(super) lanes: Half,
    /// By ply.
    pub(super) plies: Vec<Blocks>,
    lines: StubbedLines,
    lane_tables: ByClass<Vec<LaneTables>>,
    scratch: Mutex<Vec<Scratch>>,
}

/// A matrix that is being filled.
pub(super) struct Sweep<'a> {
    matrix: &'a Matrix,
    pub(super) budget: &'a Budget<'a>,
}

impl Sweep<'_> {
    /// Opens a stage of progress that sweeps the plies up to `last_ply`.
    pub(super) fn stage(&self, name: &str, last_ply: usize) {
        let vectors = self.plies[..=last_ply]
            .iter()
            .map(|layout| layout.len as u64);
        (self.budget.limits.progress()).stage(name, Some(vectors.sum()));
    }
}

impl std::ops::Deref for Sweep<'_> {
    type Target = Matrix;

    fn deref(&self) -> &Matrix {
        self.matrix
    }
}

impl Matrix {
    pub(super) fn new(game: Game, path: CpuPath) -> Self {
        let split = Split::new(game);
        let maps: Vec<_> = split.group.iter().collect();
        let inverses: Vec<_> = split.group.iter().map(Symmetry::inverse).collect();
        let (rows, lanes) = rayon::join(
            || Half::new(&split, split.small, &maps),
            || Half::new(&split, split.large, &Vec::from_iter(&inverses)),
        );
        let lines = StubbedLines::new(&split.geometry, split.small);
        let classes = lanes.classes.0.par_iter();
        Self {
            lane_tables: ByClass(
                classes
                    .map(|class| LaneTables::all(class, &lines))
                    .collect(),
            ),
            plies: Blocks::all(&split),
            scratch: Mutex::default(),
            split,
            path,
            rows,
            lanes,
            lines,
        }
    }

    pub(super) fn game(&self) -> Game {
        self.split.game()
    }

    pub(super) fn sweep<'a>(&'a self, budget: &'a Budget<'a>) -> Sweep<'a> {
        Sweep {
            matrix: self,
            budget,
        }
    }

    /// The bit of `board` in a `plane` of its ply.
    pub(super) fn probe(&self, plane: &[Lanes], board: Board<1>) -> bool {
        let (lane_class, slot) = self.lanes.find(board);
        let orbits = self.lanes.classes[lane_class].orbit_sizes.len();
        let (map, lane) = (&self.split.group[slot / orbits], slot % orbits);
        let (row_class, row) = self.rows.find(board.map(map));
        let block = self.plies[board.ply()].block(row_class);
        block.is_some_and(|block| plane[block.strip(lane / LANES)][row].bits()[lane % LANES])
    }

    fn strip(&self, ply: usize, block: &Block, number: usize) -> Strip<'_> {
        Strip {
            ply,
            range: block.strip(number),
            rows: &self.rows.classes[block.row_class],
            lanes: &self.lane_tables[block.lane_class][number],
            lines: &self.lines,
        }
    }
}

pub(super) fn plane(vectors: usize) -> Result<Plane, CountError> {
    crate::runtime::zeroed(vectors).ok_or(CountError::OutOfMemory)
}
