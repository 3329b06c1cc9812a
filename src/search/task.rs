//! The search for one position's value, as a checkpoint sees it.

use std::time::Duration;

use super::Proved;
use super::engine::Engine;
use crate::game::Position;
use crate::runtime::{Budget, Decoder, Encoder, Unusable};

/// A search that can be stopped, saved, and taken up again by another process.
pub(crate) trait Task {
    /// Goes on until the value is known or the budget ends. If its work is going to be saved, it also
    /// pauses after about `pause_after`.
    fn run(&mut self, budget: &Budget<'_>, pause_after: Option<Duration>) -> Proved;

    /// Writes the work that would take long to do again.
    fn save(&self, out: &mut Encoder<'_>);

    /// Takes up what [`Self::save`] wrote for the same position, before the first run.
    fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable>;

    /// The nodes searched since it was made.
    fn nodes(&self) -> u64;
}

/// The task of a depth-first engine. Each run starts again from the root, and the tables take it past
/// what has been done.
pub(super) struct FromTheRoot<'a> {
    engine: &'a dyn Engine,
    position: &'a Position,
    nodes_before: u64,
}

impl<'a> FromTheRoot<'a> {
    pub(super) fn new(engine: &'a dyn Engine, position: &'a Position) -> Self {
        Self {
            engine,
            position,
            nodes_before: engine.nodes(),
        }
    }
}

impl Task for FromTheRoot<'_> {
    fn run(&mut self, budget: &Budget<'_>, pause_after: Option<Duration>) -> Proved {
        self.engine.prove(self.position, &budget.until(pause_after))
    }

    fn save(&self, out: &mut Encoder<'_>) {
        self.engine.save_tables(out);
    }

    fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        self.engine.restore_tables(input)
    }

    fn nodes(&self) -> u64 {
        self.engine.nodes() - self.nodes_before
    }
}
