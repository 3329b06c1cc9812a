//! The sweep's value of one position. It keeps only the latest ply's values, and can be stopped,
//! saved and taken up again between any two plies.

use super::backward::{self, Descent};
use super::gravity;
use super::matrix::{BoardMatrix, plane};
use super::values::read;
use crate::census::CountError;
use crate::census::lanes::Plane;
use crate::census::plan::simplest;
use crate::game::{Cell, Outcome, Position};
use crate::runtime::{Budget, CpuPath, Decoder, Encoder, Unusable};

pub(crate) struct RootSweep {
    /// An unfinished position that some game reaches.
    root: Position,
    matrix: BoardMatrix,
    /// Under gravity, the line-free positions of the first plies. Those of all come before any value.
    line_free: Vec<Plane>,
    descent: Descent,
}

impl RootSweep {
    /// For a game that has a [cost](super::Values::cost).
    pub(crate) fn new(root: Position) -> Result<Self, CountError> {
        let game = simplest(root.game());
        let matrix = BoardMatrix::new(game, CpuPath::best());
        let mut line_free = Vec::new();
        if game.gravity() {
            line_free.push(gravity::empty_board()?);
        }
        Ok(Self {
            root,
            descent: Descent::new(&matrix, game.cells(), 2)?,
            matrix,
            line_free,
        })
    }

    /// Tells the progress how much there is to do.
    pub(crate) fn announce(&self, budget: &Budget<'_>) {
        let sweep = self.matrix.sweep(budget);
        sweep.stage("Solving", self.descent.ply - 1);
    }

    /// Sweeps one more ply. The value must not be known yet.
    pub(crate) fn step(&mut self, budget: &Budget<'_>) -> Result<(), CountError> {
        let game = self.matrix.game();
        let sweep = self.matrix.sweep(budget);
        if game.gravity() && self.line_free.len() <= game.cells() {
            gravity::reach_next(&sweep, &mut self.line_free)?;
        } else {
            let line_free = game.gravity().then_some(&self.line_free[..]);
            let rule = backward::value_rule(&sweep, line_free);
            self.descent.step(&sweep, &rule)?;
        }
        Ok(())
    }

    /// The value and a move that keeps it, once the sweep has come to the root's children.
    pub(crate) fn solution(&self) -> Option<(Outcome, Cell)> {
        if self.descent.ply > self.root.ply() + 1 {
            return None;
        }
        let value = |child: &Position| {
            let swept = || read(&self.matrix, self.descent.values(), child);
            child.outcome().unwrap_or_else(swept)
        };
        let moves = self
            .root
            .children()
            .map(|(cell, child)| (value(&child), cell));
        moves.min_by_key(|(value, _)| -value.merit(self.root.mover(), 0))
    }

    pub(crate) fn save(&self, out: &mut Encoder<'_>) {
        out.section("sweep");
        out.size(self.descent.ply);
        let len = self.matrix.plies[self.descent.ply].len;
        for plane in &self.descent.latest {
            out.bytes(bytemuck::cast_slice(&plane[..len]));
        }
        // The descent has no more use for the plies that it has passed.
        let needed = self.line_free.len().min(self.descent.ply);
        out.size(self.line_free.len());
        for plane in &self.line_free[..needed] {
            out.bytes(bytemuck::cast_slice(plane));
        }
    }

    /// Takes up what [`Self::save`] wrote, before the first step.
    pub(crate) fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        input.section("sweep")?;
        let plies = &self.matrix.plies;
        let ply = input.below(self.descent.ply + 1)?;
        if ply <= self.root.ply() {
            return Err(Unusable::Damaged);
        }
        self.descent.skip_to(ply);
        for plane in &mut self.descent.latest {
            input.bytes(bytemuck::cast_slice_mut(&mut plane[..plies[ply].len]))?;
        }
        self.line_free.clear();
        for (number, blocks) in plies[..input.below(plies.len())?].iter().enumerate() {
            let len = if number < ply { blocks.len } else { 0 };
            let mut line_free = plane(len).map_err(|_| Unusable::Memory)?;
            input.bytes(bytemuck::cast_slice_mut(&mut line_free))?;
            self.line_free.push(line_free);
        }
        Ok(())
    }
}
