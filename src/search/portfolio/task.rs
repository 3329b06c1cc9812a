//! The portfolio's search for a value, kept between runs.
//!
//! Its work is the complete search's tables, the wins that have been proved, and the scheduler with
//! its trees.

use std::time::Duration;

use super::scheduler::Scheduler;
use super::{Findings, PortfolioEngine};
use crate::game::{Player, Position};
use crate::runtime::{Budget, Decoder, Encoder, Unusable};
use crate::search::{Engine, Proved, Task};

pub(super) struct PortfolioTask<'a> {
    engine: &'a PortfolioEngine,
    position: &'a Position,
    scheduler: Scheduler<'a>,
    nodes_before: u64,
}

impl<'a> PortfolioTask<'a> {
    pub(super) fn new(engine: &'a PortfolioEngine, position: &'a Position) -> Self {
        let mover = position.mover();
        Self {
            engine,
            position,
            scheduler: engine.scheduler(position, &[mover, mover.opponent()]),
            nodes_before: engine.nodes(),
        }
    }
}

impl Task for PortfolioTask<'_> {
    fn run(&mut self, budget: &Budget<'_>, pause_after: Option<Duration>) -> Proved {
        self.scheduler.keeps_full_trees = pause_after.is_some();
        let budget = budget.until(pause_after);
        Findings::by(&mut self.scheduler, &Player::BOTH, &budget).proved(self.position)
    }

    fn save(&self, out: &mut Encoder<'_>) {
        out.section("portfolio");
        self.engine.complete.save_tables(out);
        self.engine.helpers.save_wins(self.position, out);
        self.scheduler.save(out);
    }

    fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        input.section("portfolio")?;
        self.engine.complete.restore_tables(input)?;
        self.engine.helpers.restore_wins(self.position, input)?;
        self.scheduler.restore(input)
    }

    fn nodes(&self) -> u64 {
        self.engine.nodes() - self.nodes_before
    }
}
