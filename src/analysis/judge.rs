//! Compares the moves of a position, by asking an engine about each.
//!
//! An engine looks at the clock only every hundred nodes or so, and many questions take fewer. So each
//! loop over moves here looks for itself.

use std::cmp::Reverse;

use super::MoveValue;
use super::advise::is_out_of_reach;
use super::promise::by_promise;
use crate::advice::Advice;
use crate::game::{Cell, MAX_WORDS, Outcome, Player, Position, Status, Symmetry};
use crate::runtime::{Budget, ColdSort, Stopped};
use crate::search::{Engine, Evaluation, Search};

/// Time is not the only limit, so the rounds must end without it.
const MAX_ROUNDS: usize = 8;

pub(super) struct Judge<'a> {
    search: &'a Search,
    /// Every continuation is a draw, so nothing needs a search.
    pub(super) is_dead: bool,
    /// Whether an evaluation is to have plies as well as a value.
    wants_plies: bool,
}

/// Moves that are images of each other, and so have one value.
struct MoveClass {
    child: Position,
    known: Evaluation,
}

impl<'a> Judge<'a> {
    pub(super) fn new(search: &'a Search) -> Self {
        Self::with_status(search, None)
    }

    /// For a position with this status, and those that follow it.
    pub(super) fn with_status(search: &'a Search, status: Option<Status>) -> Self {
        Self {
            search,
            is_dead: status == Some(Status::DeadDraw),
            wants_plies: true,
        }
    }

    /// For `position` and what follows it. A little of the `budget` goes on finding out whether it is a dead draw.
    pub(super) fn at(search: &'a Search, position: &Position, budget: &Budget<'_>) -> Self {
        Self::with_status(search, position.status_within(&budget.share(0.1)).ok())
    }

    pub(super) fn without_plies(self) -> Self {
        Self {
            wants_plies: false,
            ..self
        }
    }

    pub(super) fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        if self.is_dead {
            return Evaluation {
                value: Some(Outcome::Draw),
                plies: self.wants_plies.then(|| position.empty_cells()),
            };
        } else if !self.wants_plies {
            let value = self.search.value(position, budget).ok();
            return Evaluation { value, plies: None };
        }
        self.search.evaluate(position, budget)
    }

    /// The value with a move that keeps it, then the plies, leaving some of the budget unspent.
    pub(super) fn solve(
        &self,
        position: &Position,
        budget: &Budget<'_>,
    ) -> (Evaluation, Option<Cell>) {
        if self.is_dead {
            return (self.evaluate(position, budget), None);
        }
        let Ok((value, keeping_move)) = self.search.solve(position, &budget.share(0.8)) else {
            return (Evaluation::default(), None);
        };
        let plies = match value {
            Outcome::Draw => Some(position.empty_cells()),
            _ => self.search.evaluate(position, &budget.share(0.6)).plies,
        };
        let value = Some(value);
        (Evaluation { value, plies }, keeping_move)
    }

    /// Whether `player` can force a win within `plies`. Only a finished game needs no time.
    pub(super) fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        if position.outcome().is_none() {
            if self.is_dead || plies == 0 {
                return Ok(false);
            }
            budget.check()?;
        }
        self.search.wins_within(position, player, plies, budget)
    }

    pub(super) fn wins(
        &self,
        position: &Position,
        player: Player,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        self.wins_within(position, player, position.empty_cells(), budget)
    }

    /// Whether moving from a position with this `value` and `plies` to `child` is perfect play. No
    /// move does better than the position, so one yes-or-no question settles it.
    pub(super) fn is_perfect(
        &self,
        child: &Position,
        value: Outcome,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        let replier = child.mover();
        Ok(match value.winner() {
            None => !self.wins(child, replier, budget)?,
            // The loser must not let the end come sooner.
            Some(winner) if winner == replier => {
                plies < 2 || !self.wins_within(child, winner, plies - 2, budget)?
            }
            Some(winner) => self.wins_within(child, winner, plies - 1, budget)?,
        })
    }

    /// The moves that keep the position's value and plies, which are `whole`. `known` has what is
    /// known of each move already, or is empty.
    pub(super) fn best_moves(
        &self,
        position: &Position,
        whole: Evaluation,
        known: &[MoveValue],
        budget: &Budget<'_>,
    ) -> Result<Vec<Cell>, Stopped> {
        let (value, plies) = whole.value.zip(whole.plies).ok_or(Stopped)?;
        let mut best = Vec::new();
        for (place, (cell, child)) in position.children().enumerate() {
            let is_best = match known.get(place).map(|known| (known.value, known.plies)) {
                Some((Some(other), _)) if other != value => false,
                Some((_, Some(length))) => length == plies,
                _ => self.is_perfect(&child, value, plies, budget)?,
            };
            if is_best {
                best.push(cell);
            }
        }
        Ok(best)
    }

    /// The moves that keep the value, whatever their plies.
    pub(super) fn keeping_moves(
        &self,
        position: &Position,
        budget: &Budget<'_>,
    ) -> Result<Vec<Cell>, Stopped> {
        let value = self.search.value(position, budget)?;
        let mover = position.mover();
        let mut kept = Vec::new();
        for (cell, child) in position.children() {
            let keeps = match value.winner() {
                None => !self.wins(&child, mover.opponent(), budget)?,
                Some(winner) => winner != mover || self.wins(&child, mover, budget)?,
            };
            if keeps {
                kept.push(cell);
            }
        }
        Ok(kept)
    }

    /// At each turn the first best move, so the line depends on neither threads nor tables.
    pub(super) fn best_line(
        &self,
        position: &Position,
        whole: Evaluation,
        budget: &Budget<'_>,
    ) -> Result<Vec<Cell>, Stopped> {
        let (value, plies) = whole.value.zip(whole.plies).ok_or(Stopped)?;
        let first_best = |position: &Position, plies_left| {
            for (cell, child) in position.children() {
                if self.is_perfect(&child, value, plies_left, budget)? {
                    return Ok((cell, child));
                }
            }
            Err(Stopped)
        };
        let mut position = *position;
        let mut line = Vec::new();
        for plies_left in (1..=plies).rev() {
            let (cell, child) = first_best(&position, plies_left)?;
            line.push(cell);
            position = child;
        }
        Ok(line)
    }

    /// What each move leads to, on top of what is `known` of the position after it.
    pub(super) fn move_values(
        &self,
        position: &Position,
        known: &dyn Fn(Cell) -> Evaluation,
        budget: &Budget<'_>,
    ) -> Vec<MoveValue> {
        let group = Symmetry::group(position.game());
        let mut keys = Vec::new();
        let mut classes = Vec::new();
        let mut moves = Vec::new();
        for (cell, child) in position.children() {
            let key = child.board::<MAX_WORDS>().canonical(&group);
            let class = keys.iter().position(|&other| other == key);
            let class = class.unwrap_or_else(|| {
                keys.push(key);
                classes.push(MoveClass {
                    child,
                    known: Evaluation::default(),
                });
                classes.len() - 1
            });
            classes[class].known = either(classes[class].known, known(cell));
            moves.push((cell, class));
        }
        let mut order: Vec<_> = classes.iter_mut().collect();
        if is_out_of_reach(position) && budget.left().is_some_and(|left| !left.is_zero()) {
            let likeliest = by_promise(position);
            let rank = |child| likeliest.iter().position(|it| it.child == child);
            order.cold_sort_by_key(|class| Reverse(rank(class.child)));
        }
        self.evaluate_all(&mut order, budget);
        let value_of = |(cell, class): (Cell, usize)| {
            let Evaluation { value, plies } = classes[class].known;
            let plies = plies.map(|plies| plies + 1);
            MoveValue { cell, value, plies }
        };
        moves.into_iter().map(value_of).collect()
    }

    /// Tries to prove the values of the moves that are `advised`, and notes them in `moves`. Each has
    /// half of the time that those before it leave.
    pub(super) fn settle_favourites(
        &self,
        position: &Position,
        advised: &[Advice],
        moves: &mut [MoveValue],
        budget: &Budget<'_>,
    ) {
        for advice in advised {
            if let Some(option) = moves.iter_mut().find(|it| it.cell == advice.cell)
                && option.value.is_none()
                && let Ok(child) = position.play(advice.cell)
                && budget.check().is_ok()
            {
                option.value = self.search.value(&child, &budget.share(0.5)).ok();
            }
        }
    }

    /// Goes round the moves that are still unproved, from the last of them, so that one hard move cannot
    /// starve the easy ones.
    fn evaluate_all(&self, classes: &mut [&mut MoveClass], budget: &Budget<'_>) {
        for round in 0..MAX_ROUNDS {
            let classes = classes.iter_mut().map(|class| &mut **class);
            let mut open: Vec<_> = classes
                .filter(|class| {
                    class.known.value.is_none() || self.wants_plies && class.known.plies.is_none()
                })
                .collect();
            while let Some(MoveClass { child, known }) = open.pop() {
                // Half of an even share at first leaves time to come back to the hard moves.
                let shares = (open.len() + 1) * if round == 0 { 2 } else { 1 };
                if child.outcome().is_some() || self.is_dead || budget.check().is_ok() {
                    let found = self.evaluate(child, &budget.share(1.0 / shares as f64));
                    *known = either(*known, found);
                }
            }
        }
    }
}

/// All that two attempts at one position proved.
pub(super) fn either(one: Evaluation, other: Evaluation) -> Evaluation {
    Evaluation {
        value: one.value.or(other.value),
        plies: one.plies.or(other.plies),
    }
}
