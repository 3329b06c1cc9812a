//! Joins the playing engine's estimates with what the provers have shown.

use std::cmp::Reverse;
use std::sync::Arc;

use super::judge::Judge;
use super::promise::by_promise;
use super::report::implied;
use super::{MoveValue, Solver};
use crate::advice::{Advice, Adviser, Chance, Daring, Effort, ProvedMove, best_trap};
use crate::game::{Cell, Outcome, Player, Position};
use crate::runtime::{Budget, ColdSort};
use crate::search::{Engine, MANY_CELLS, Search, with_node_limit};

/// With no time limit, the provers get so many nodes and the playing engine so many playouts.
const UNTIMED_NODES: u64 = 100_000;
const UNTIMED_PLAYOUTS: u32 = 5_000;
/// The search for a trap takes at most about a second.
const TRAP_PLAYOUTS: u32 = 30_000;
/// The provers' tables leave an eighth of the memory. The playing engine takes one part in so many.
const MEMORY_PART: u64 = 12;

/// Whether the time is better spent on advice than on a search to the end of the game.
pub(super) fn is_out_of_reach(position: &Position) -> bool {
    position.empty_cells() > MANY_CELLS
}

impl Solver {
    /// Up to so many `candidates` for the move to play, the best first, each with its estimated chance
    /// and its line. There are none if the game is over.
    ///
    /// A move that is proved to win comes first, and one that is proved to lose is given only if all
    /// are. It uses the whole time limit unless it can prove the moves' values. With no time limit it
    /// does a fixed amount of work, which takes a fraction of a second.
    ///
    /// ```
    /// use inarow::{Game, Position, Solver};
    ///
    /// let position = Position::parse(Game::GOMOKU, "h8 h9 j10 i9")?;
    /// for advice in Solver::default().advise(&position, 3) {
    ///     println!("{}: about {}", Game::GOMOKU.cell_name(advice.cell), advice.chance);
    /// }
    /// # Ok::<(), inarow::ParseError>(())
    /// ```
    pub fn advise(&self, position: &Position, candidates: usize) -> Vec<Advice> {
        if position.outcome().is_some() || candidates == 0 {
            return Vec::new();
        }
        let budget = self.limits.start();
        let counted = with_node_limit(&self.limits, UNTIMED_NODES);
        let proving = if budget.left().is_some() {
            budget
        } else {
            counted.start()
        };
        let search = self.search(position.game());
        // A book may need more nodes to find its win again than the provers get. It keeps what it finds.
        search.forced_win(position, &budget.share(0.6));
        let judge = Judge::at(&search, position, &proving);
        let share = if is_out_of_reach(position) { 0.2 } else { 0.7 };
        let (whole, keeping_move) = judge.solve(position, &proving.share(share));
        let known = |cell| implied(position, whole, None, keeping_move, cell);
        // Where the position could be solved, its moves mostly can be too.
        let share = if whole.plies.is_some() && !is_out_of_reach(position) {
            0.8
        } else {
            0.0
        };
        let mut moves = judge.move_values(position, &known, &proving.share(share));
        let counsel = self
            .counsel(&search, position, whole.value)
            .keeping(keeping_move);
        if budget.left().is_some() {
            let first = counsel.advise(&moves, Effort::on(candidates), &budget.share(0.7));
            judge.settle_favourites(position, &first, &mut moves, &budget.share(0.4));
        }
        counsel.advise(&moves, Effort::on(candidates), &budget)
    }

    /// For an unfinished `position`, whose `value` may be known.
    pub(super) fn counsel<'a>(
        &self,
        search: &'a Search,
        position: &'a Position,
        value: Option<Outcome>,
    ) -> Counsel<'a> {
        let whole = &self.tables.limits;
        // Threads that share the solver, each with a position of its own, share the memory too.
        let callers = (whole.threads() / self.limits.threads()).max(1);
        Counsel {
            search,
            position,
            value,
            keeping_move: None,
            adviser: self.engines(position.game()).adviser,
            bytes: whole.table_memory() / MEMORY_PART / callers as u64,
        }
    }
}

fn loses(player: Player, value: Outcome) -> bool {
    value == player.opponent().into()
}

/// The score of `player` in a game with this proved `value`.
pub(super) fn proved_chance(player: Player, value: Outcome) -> Chance {
    match value.winner() {
        Some(winner) if winner == player => Chance::WON,
        Some(_) => Chance::LOST,
        None => Chance::EVEN,
    }
}

/// The advice for one position. A second call goes on from where the first one stopped.
pub(super) struct Counsel<'a> {
    search: &'a Search,
    position: &'a Position,
    value: Option<Outcome>,
    keeping_move: Option<Cell>,
    adviser: Arc<Adviser>,
    bytes: u64,
}

impl Counsel<'_> {
    /// With the move by which the value was proved.
    pub(super) fn keeping(self, keeping_move: Option<Cell>) -> Self {
        Self {
            keeping_move,
            ..self
        }
    }

    /// At least one move, the best first. `moves` has what is proved about any of them.
    pub(super) fn advise(
        &self,
        moves: &[MoveValue],
        mut effort: Effort,
        budget: &Budget<'_>,
    ) -> Vec<Advice> {
        let mover = self.position.mover();
        if budget.left().is_none() {
            effort.playouts = UNTIMED_PLAYOUTS;
        }
        let as_proved = |it: &MoveValue| {
            Some(ProvedMove {
                cell: it.cell,
                value: it.value?,
                plies: it.plies,
            })
        };
        let proved: Vec<_> = moves.iter().filter_map(as_proved).collect();
        // Where every move loses, the engine's search tells which are the hardest to refute.
        let mut told = proved.clone();
        told.retain(|it| {
            it.plies.is_some() || !self.value.is_some_and(|value| loses(mover, value))
        });
        // The engine leaves the fouls out. It would rank one above a loss whose length is not known.
        let fouls = self.position.forbidden();
        told.retain(|it| fouls.iter().all(|&(cell, _)| cell != it.cell));
        let mut advice = self
            .adviser
            .advise(self.position, &told, effort, self.bytes, budget);
        let value_of = |cell| proved.iter().find(|it| it.cell == cell).map(|it| it.value);
        for advice in &mut advice {
            self.correct(advice, value_of(advice.cell), budget);
        }
        advice.cold_sort_by_key(|advice| Reverse(advice.chance));

        // Only a win of known length comes before the one in hand, which can be followed against any defence.
        let has_length = |cell| {
            proved
                .iter()
                .any(|it| it.cell == cell && it.plies.is_some())
        };
        if let Some(cell) = self
            .keeping_move
            .filter(|_| self.value == Some(mover.into()))
            && !(advice[0].chance == Chance::WON && has_length(advice[0].cell))
        {
            advice.retain(|other| other.cell != cell);
            let mut in_hand = Advice {
                cell,
                chance: Chance::WON,
                line: vec![cell],
            };
            self.correct(&mut in_hand, self.value, budget);
            advice.insert(0, in_hand);
            advice.truncate(effort.candidates);
        }

        // The engine sees no hope in a move that it has not looked at, but that is no proof.
        let is_lost = |cell| value_of(cell).is_some_and(|value| loses(mover, value));
        if advice.iter().any(|advice| is_lost(advice.cell))
            && let Some(spare) = by_promise(self.position)
                .iter()
                .find(|it| !is_lost(it.cell))
        {
            advice.retain(|advice| !is_lost(advice.cell));
            if advice.is_empty() {
                advice.push(Advice {
                    cell: spare.cell,
                    chance: Chance::estimated(0.0),
                    line: vec![spare.cell],
                });
            }
        }
        advice
    }

    /// The move that does best against a fallible opponent. It may not be safe.
    pub(super) fn trap(&self, daring: Daring, budget: &Budget<'_>) -> Cell {
        // The engine's own graph is kept meanwhile.
        best_trap(self.position, daring, TRAP_PLAYOUTS, self.bytes / 3, budget)
    }

    /// Puts what is proved in the place of what is estimated. `value` is the move's own.
    fn correct(&self, advice: &mut Advice, value: Option<Outcome>, budget: &Budget<'_>) {
        let mover = self.position.mover();
        if let Some(value) = value {
            advice.chance = proved_chance(mover, value);
        } else if let Some(best) = self.value {
            advice.chance = advice.chance.min(proved_chance(mover, best));
        }
        if value == Some(mover.into())
            && let Some(line) = self.winning_line(advice.cell, budget)
        {
            advice.line = line;
        }
    }

    /// The prover's line that starts with `cell`, if it has kept one.
    fn winning_line(&self, cell: Cell, budget: &Budget<'_>) -> Option<Vec<Cell>> {
        let rest = self
            .search
            .forced_win(&self.position.play(cell).ok()?, budget)?;
        Some([vec![cell], rest.line].concat())
    }
}
