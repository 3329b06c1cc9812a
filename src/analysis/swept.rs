//! For rules that only plain alpha-beta can search: a sweep of the whole game, once the search has
//! taken long enough to suggest that the sweep is quicker.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use crate::census::CountError;
use crate::census::sweep::{RootSweep, Values};
use crate::game::{Game, Outcome, Player, Position};
use crate::runtime::{Budget, Decoder, Encoder, Limits, Locked, Stopped, Unusable};
use crate::search::{Engine, Evaluation, Proved, Search, TableCap, Task, with_node_limit};

/// With so few empty cells the search is quick, so the sweep's values are not kept.
const EASY: usize = 12;
/// The most of the memory that the sweep may take.
const MOST_MEMORY: f64 = 0.875;
/// The searches' nodes for each core-second that the sweep would take. Where alpha-beta fails, they add an
/// eighth to a third to the time.
const PATIENCE: f64 = 600_000.0;
/// While less than this much of the board is filled, alpha-beta settles a position at once or hardly ever.
const OPENING: f64 = 0.2;
/// So there a single value is searched for with only one part in so many of the [`PATIENCE`].
const OPENING_HASTE: u64 = 32;

pub(super) fn search(game: Game, limits: &Limits) -> Search {
    let last_ply = game.cells().saturating_sub(EASY);
    let cost = (last_ply > 0)
        .then(|| Values::cost(game, last_ply, limits.threads()))
        .flatten();
    let Some(cost) = cost.filter(|cost| cost.bytes < MOST_MEMORY * limits.table_memory() as f64)
    else {
        return Search::new(game, limits);
    };
    let bytes = cost.bytes as u64;
    let rest = limits.clone().with_memory(limits.table_memory() - bytes);
    Search(Box::new(Swept {
        search: Search::new(game, &rest),
        last_ply,
        bytes,
        duration: Duration::from_secs_f64(cost.seconds / limits.threads() as f64),
        patience: (cost.seconds * PATIENCE) as u64,
        sweeping: Locked::new(()),
        values: OnceLock::new(),
        has_had_a_task: AtomicBool::new(false),
    }))
}

struct Swept {
    search: Search,
    /// The sweep keeps the values of the positions up to this ply.
    last_ply: usize,
    /// Roughly what the sweep takes.
    bytes: u64,
    duration: Duration,
    /// The sweep begins once the searches have taken this many nodes in all.
    patience: u64,
    /// Held during the sweep, so that threads wait for one.
    sweeping: Locked<()>,
    values: OnceLock<Values>,
    has_had_a_task: AtomicBool,
}

/// Where an answer comes from.
enum Source<'a, T> {
    Search(T),
    /// It has the values of the position and of its children.
    Sweep(&'a Values),
}

impl Swept {
    fn covers(&self, position: &Position) -> bool {
        position.ply() < self.last_ply && !position.is_set_up()
    }

    fn has_time(&self, budget: &Budget<'_>) -> bool {
        budget.left().is_none_or(|left| left > 2 * self.duration)
    }

    /// Runs `search`, unless the sweep has been done or falls due before the search `is_done`.
    fn ask<T>(
        &self,
        position: &Position,
        budget: &Budget<'_>,
        search: impl Fn(&Budget<'_>) -> T,
        is_done: impl Fn(&T) -> bool,
    ) -> Source<'_, T> {
        let is_covered = self.covers(position);
        if is_covered && self.has_time(budget) && self.values.get().is_none() {
            let patience_left = self.patience.saturating_sub(self.search.nodes());
            let limits = with_node_limit(budget.limits, patience_left);
            let answer = search(&budget.under(&limits));
            if is_done(&answer) {
                return Source::Search(answer);
            }
            self.sweep(position.game(), budget);
        }
        match self.values.get() {
            Some(values) if is_covered => Source::Sweep(values),
            _ => Source::Search(search(budget)),
        }
    }

    fn sweep(&self, game: Game, budget: &Budget<'_>) {
        let _alone = self.sweeping.lock();
        let sweep = || Values::new(game, self.last_ply, budget);
        if self.values.get().is_none()
            && let Ok(values) = budget.limits.install(sweep)
        {
            _ = self.values.set(values);
        }
    }
}

impl Engine for Swept {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        let search = |budget: &Budget<'_>| self.search.prove(position, budget);
        let values = match self.ask(position, budget, search, |found| found.solved.is_some()) {
            Source::Search(proved) => return proved,
            Source::Sweep(values) => values,
        };
        let value = values.get(position);
        let keeps = |child: &Position| child.outcome().or_else(|| values.get(child)) == value;
        match (value, position.children().find(|(_, child)| keeps(child))) {
            (Some(value), Some((cell, _))) => Proved::solved(value, cell),
            _ => Proved::default(),
        }
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        let value = self.value(position, budget).ok();
        let plies = match value {
            Some(Outcome::Draw) => Some(position.empty_cells()),
            Some(_) => self.search.evaluate(position, budget).plies,
            None => None,
        };
        Evaluation { value, plies }
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        let search = |budget: &Budget<'_>| self.search.wins_within(position, player, plies, budget);
        match self.ask(position, budget, search, Result::is_ok) {
            Source::Search(answer) => answer,
            Source::Sweep(values) => {
                let wins = values.get(position) == Some(player.into());
                Ok(wins && (plies >= position.empty_cells() || search(budget)?))
            }
        }
    }

    fn own_task<'a>(&'a self, position: &'a Position) -> Option<Box<dyn Task + 'a>> {
        Some(Box::new(SweptTask {
            engine: self,
            position,
            search: self.search.task(position),
            is_first: !self.has_had_a_task.swap(true, Relaxed),
            sweep: None,
            plies_swept: 0,
        }))
    }

    fn cap_tables(&self, cap: TableCap) -> u64 {
        self.search.cap_tables(cap) + self.bytes
    }

    fn nodes(&self) -> u64 {
        self.search.nodes()
    }
}

/// The search for one value. Its sweep keeps no values for later questions, and so is quicker.
struct SweptTask<'a> {
    engine: &'a Swept,
    position: &'a Position,
    search: Box<dyn Task + 'a>,
    /// A solver that is asked for a second value will probably be asked for many.
    is_first: bool,
    sweep: Option<RootSweep>,
    /// Each counts as a node, so that a run which has only swept is seen to have done work.
    plies_swept: u64,
}

impl SweptTask<'_> {
    fn patience_left(&self) -> u64 {
        let mut patience = self.engine.patience;
        if (self.position.ply() as f64) < OPENING * self.position.game().cells() as f64 {
            patience /= OPENING_HASTE;
        }
        patience.saturating_sub(self.engine.search.nodes())
    }

    /// Sweeps ply after ply. Only the `budget` can stop it within one, so each run gets somewhere.
    fn go_on_sweeping(
        &mut self,
        budget: &Budget<'_>,
        pause: &Budget<'_>,
    ) -> Result<Proved, CountError> {
        let sweep = match &mut self.sweep {
            Some(sweep) => sweep,
            none => none.insert(RootSweep::new(*self.position)?),
        };
        sweep.announce(budget);
        budget.limits.install(|| {
            while sweep.solution().is_none() {
                sweep.step(budget)?;
                self.plies_swept += 1;
                if pause.check().is_err() {
                    break;
                }
            }
            let solution = sweep.solution();
            Ok(solution.map_or_else(Proved::default, |(value, cell)| Proved::solved(value, cell)))
        })
    }
}

impl Task for SweptTask<'_> {
    fn run(&mut self, budget: &Budget<'_>, pause_after: Option<Duration>) -> Proved {
        let engine = self.engine;
        // A sweep that is saved need not fit the time.
        let sweeps_for_itself = pause_after.is_some() || self.is_first && engine.has_time(budget);
        if !sweeps_for_itself || !engine.covers(self.position) || engine.values.get().is_some() {
            return engine.prove(self.position, &budget.until(pause_after));
        }
        let pause = budget.until(pause_after);
        let mut proved = Proved::default();
        if self.sweep.is_none() {
            let limits = with_node_limit(budget.limits, self.patience_left());
            proved = self.search.run(&budget.under(&limits), pause_after);
            if proved.solved.is_some() || self.patience_left() > 0 && pause.check().is_err() {
                return proved;
            }
        }
        match self.go_on_sweeping(budget, &pause) {
            Ok(swept) => proved.and(swept),
            Err(CountError::Stopped) => proved,
            // The system has refused the memory.
            Err(_) => self.search.run(budget, pause_after),
        }
    }

    fn save(&self, out: &mut Encoder<'_>) {
        match &self.sweep {
            Some(sweep) => sweep.save(out),
            None => self.search.save(out),
        }
    }

    fn restore(&mut self, input: &mut Decoder) -> Result<(), Unusable> {
        if !input.is_at_section("sweep") {
            return self.search.restore(input);
        }
        let sweep = RootSweep::new(*self.position).map_err(|_| Unusable::Memory)?;
        self.sweep.insert(sweep).restore(input)
    }

    fn nodes(&self) -> u64 {
        self.search.nodes() + self.plies_swept
    }
}
