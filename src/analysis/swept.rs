//! For rules that only plain alpha-beta can search: a sweep of the whole game, once the search has
//! taken long enough to suggest that the sweep is quicker.

use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use crate::census::sweep::Values;
use crate::game::{Game, Outcome, Player, Position};
use crate::runtime::{Budget, Instant, Limits, Stopped};
use crate::search::{Engine, Evaluation, Proved, Search};

/// With so few empty cells the search is quick, so the sweep's values are not kept.
const EASY: usize = 12;

pub(super) fn search(game: Game, limits: &Limits) -> Search {
    let last_ply = game.cells().saturating_sub(EASY);
    let cost = (last_ply > 0)
        .then(|| Values::cost(game, last_ply, limits.threads()))
        .flatten();
    let Some(cost) = cost.filter(|cost| cost.bytes < 0.875 * limits.memory() as f64) else {
        return Search::new(game, limits);
    };
    let duration = Duration::from_secs_f64(cost.seconds / limits.threads() as f64);
    Search(Box::new(Swept {
        search: Search::new(
            game,
            &limits
                .clone()
                .with_memory(limits.memory() - cost.bytes as u64),
        ),
        last_ply,
        duration,
        patience: Mutex::new(duration / 8),
        values: OnceLock::new(),
    }))
}

struct Swept {
    search: Search,
    last_ply: usize,
    /// Roughly how long the sweep takes.
    duration: Duration,
    /// The time that searches may still take before it is begun.
    patience: Mutex<Duration>,
    values: OnceLock<Values>,
}

impl Swept {
    /// The answer of `search`, unless the sweep is due: then the value of `position` or of a child.
    fn ask<T>(
        &self,
        position: &Position,
        budget: &Budget<'_>,
        search: impl Fn(&Budget<'_>) -> Result<T, Stopped>,
    ) -> Result<Result<T, Stopped>, &Values> {
        let is_affordable = self.values.get().is_some()
            || budget.left().is_none_or(|left| left > 2 * self.duration);
        if position.ply() >= self.last_ply || position.is_set_up() || !is_affordable {
            return Ok(search(budget));
        }
        if self.values.get().is_none() {
            let patience = || self.patience.lock().unwrap_or_else(PoisonError::into_inner);
            let (allowed, started) = (*patience(), Instant::now());
            let answer = search(&budget.at_most(allowed));
            let mut patience = patience();
            *patience = patience.saturating_sub(started.elapsed());
            if answer.is_ok() {
                return Ok(answer);
            }
            // The lock is held, so that threads wait for one sweep.
            let sweep = || Values::new(position.game(), self.last_ply, budget);
            if self.values.get().is_none()
                && let Ok(values) = budget.limits.install(sweep)
            {
                self.values.get_or_init(|| values);
            }
        }
        self.values.get().map_or_else(|| Ok(search(budget)), Err)
    }
}

impl Engine for Swept {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        let latest = std::cell::Cell::new(Proved::default());
        let search = |budget: &Budget<'_>| {
            let proved = self.search.prove(position, budget);
            let value = proved.value();
            latest.set(proved);
            value.ok_or(Stopped)
        };
        let Err(values) = self.ask(position, budget, search) else {
            return latest.take();
        };
        let value = values.get(position);
        let keeper = position
            .children()
            .find(|(_, child)| child.outcome().or_else(|| values.get(child)) == value);
        Proved {
            solved: value.zip(keeper.map(|(cell, _)| Some(cell))),
            ..Proved::default()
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
        self.ask(position, budget, search).unwrap_or_else(|values| {
            let wins = values.get(position) == Some(player.into());
            Ok(wins && (plies >= position.empty_cells() || search(budget)?))
        })
    }

    fn nodes(&self) -> u64 {
        self.search.nodes()
    }
}
