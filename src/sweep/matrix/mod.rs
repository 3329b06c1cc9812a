//! Holds one bit for every board of a ply, as a matrix: fillings of one half of the board by
//! fillings of the other.

mod half;
mod layout;
mod spread;
mod strip;

use std::sync::Mutex;

use rayon::prelude::*;

pub(super) use half::{Source, tops};
pub(super) use layout::{Block, Layout};
pub(super) use spread::split_off;
pub(super) use strip::Strip;

use super::CountError;
use super::lines::Lines;
use super::split::{ByClass, Split};
use crate::geometry::Symmetry;
use crate::kernel::CpuPath;
use crate::kernel::sweep::{LANES, Lanes, Plane};
use crate::limits::Budget;
use crate::position::Board;
use crate::rules::Game;
use half::Half;
use spread::Scratch;
use strip::LaneTables;

pub(super) struct Matrix<'a> {
    pub(super) split: Split,
    pub(super) path: CpuPath,
    pub(super) budget: &'a Budget<'a>,
    /// The small half.
    pub(super) rows: Half,
    /// The large half.
    pub(super) lanes: Half,
    /// By ply.
    pub(super) layouts: Vec<Layout>,
    lines: Lines,
    lane_tables: ByClass<Vec<LaneTables>>,
    scratch: Mutex<Vec<Scratch>>,
}

impl<'a> Matrix<'a> {
    pub(super) fn new(game: Game, path: CpuPath, budget: &'a Budget<'a>) -> Self {
        let split = Split::new(game);
        let maps: Vec<_> = split.group.iter().collect();
        let undoes = |map: &Symmetry, other: &Symmetry| {
            (0..game.cells()).all(|cell| other.map_cell(map.map_cell(cell)) == cell)
        };
        let inverse = |map: &Symmetry| split.group.iter().find(|other| undoes(map, other));
        let inverses: Vec<_> = split.group.iter().filter_map(inverse).collect();
        let (rows, lanes) = rayon::join(
            || Half::new(&split, split.small, &maps),
            || Half::new(&split, split.large, &inverses),
        );
        let lines = Lines::new(&split.geometry, split.small);
        let classes = lanes.classes.0.par_iter();
        Self {
            lane_tables: ByClass(
                classes
                    .map(|class| LaneTables::all(class, &lines))
                    .collect(),
            ),
            layouts: Layout::all(&split),
            scratch: Mutex::default(),
            split,
            path,
            budget,
            rows,
            lanes,
            lines,
        }
    }

    pub(super) fn game(&self) -> Game {
        self.split.game()
    }

    /// Opens a stage of progress that sweeps the plies up to `last_ply`.
    pub(super) fn stage(&self, name: &str, last_ply: usize) {
        let vectors = self.layouts[..=last_ply]
            .iter()
            .map(|layout| layout.len as u64);
        (self.budget.limits.progress()).stage(name, Some(vectors.sum()));
    }

    /// The bit of `board` in a `plane` of its ply.
    pub(super) fn probe(&self, plane: &[Lanes], board: Board<1>) -> bool {
        let (lane_class, slot) = self.lanes.find(board);
        let orbits = self.lanes.classes[lane_class].orbit_sizes.len();
        let (map, lane) = (&self.split.group[slot / orbits], slot % orbits);
        let (row_class, row) = self.rows.find(board.map(map));
        let block = self.layouts[board.ply()].block(row_class);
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
    Plane::new(vectors).ok_or(CountError::OutOfMemory)
}
