//! Compares the moves of a position.

use super::MoveValue;
use crate::game::{Cell, MAX_WORDS, Outcome, Position, Symmetry};
use crate::runtime::{Budget, Stopped};
use crate::search::{Engine, Evaluation, Search};

/// Time is not the only limit, so the rounds must end without it.
const MAX_ROUNDS: usize = 8;

pub(super) struct Judge<'a> {
    pub(super) search: &'a Search,
    /// Every continuation is a draw, so nothing needs a search.
    pub(super) is_dead: bool,
}

impl<'a> Judge<'a> {
    pub(super) fn new(search: &'a Search) -> Self {
        Self {
            search,
            is_dead: false,
        }
    }

    pub(super) fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        if self.is_dead {
            return Evaluation {
                value: Some(Outcome::Draw),
                plies: Some(position.empty_cells()),
            };
        }
        self.search.evaluate(position, budget)
    }

    /// The value with a move that keeps it, then the plies, leaving some of the budget unspent.
    pub(super) fn solve(
        &self,
        position: &Position,
        budget: &Budget<'_>,
    ) -> (Evaluation, Option<Cell>) {
        let solved = if self.is_dead {
            Ok((Outcome::Draw, None))
        } else {
            self.search.solve(position, &budget.share(0.8))
        };
        let Ok((value, keeper)) = solved else {
            return Default::default();
        };
        let plies = match value {
            Outcome::Draw => Some(position.empty_cells()),
            _ => self.search.evaluate(position, &budget.share(0.6)).plies,
        };
        (
            Evaluation {
                value: Some(value),
                plies,
            },
            keeper,
        )
    }

    /// Whether moving from a position with this `value` and `plies` to `child` is perfect play. No
    /// move does better than the position, so one yes-or-no question settles it.
    pub(super) fn keeps(
        &self,
        child: &Position,
        value: Outcome,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        let replier = child.mover();
        Ok(match value.winner() {
            None => self.is_dead || !self.search.wins(child, replier, budget)?,
            Some(winner) if winner == replier => {
                plies < 2 || !self.search.wins_within(child, winner, plies - 2, budget)?
            }
            Some(winner) => self.search.wins_within(child, winner, plies - 1, budget)?,
        })
    }

    pub(super) fn best_moves(
        &self,
        position: &Position,
        whole: Evaluation,
        known: &[MoveValue],
        budget: &Budget<'_>,
    ) -> Result<Vec<Cell>, Stopped> {
        let (value, plies) = whole.value.zip(whole.plies).ok_or(Stopped)?;
        let mut best = Vec::new();
        for (at, (cell, child)) in position.children().enumerate() {
            let is_best = match known.get(at).map(|option| (option.value, option.plies)) {
                Some((Some(other), _)) if other != value => false,
                Some((_, Some(length))) => length == plies,
                _ => self.keeps(&child, value, plies, budget)?,
            };
            best.extend(is_best.then_some(cell));
        }
        Ok(best)
    }

    pub(super) fn keeping_moves(
        &self,
        position: &Position,
        budget: &Budget<'_>,
    ) -> Result<Vec<Cell>, Stopped> {
        let (value, mover) = (self.search.value(position, budget)?, position.mover());
        let mut kept = Vec::new();
        for (cell, child) in position.children() {
            let keeps = match value.winner() {
                None => !self.search.wins(&child, mover.opponent(), budget)?,
                Some(winner) => winner != mover || self.search.wins(&child, mover, budget)?,
            };
            kept.extend(keeps.then_some(cell));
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
        let (mut position, mut line) = (*position, Vec::new());
        for left in (1..=plies).rev() {
            let step = |(cell, child)| {
                self.keeps(&child, value, left, budget)
                    .map(|kept| kept.then_some((cell, child)))
                    .transpose()
            };
            let (cell, child) = position.children().find_map(step).ok_or(Stopped)??;
            line.push(cell);
            position = child;
        }
        Ok(line)
    }

    /// Goes round the moves still unproved, so that one hard move cannot starve the easy ones.
    pub(super) fn move_values(
        &self,
        position: &Position,
        known: impl Fn(Cell) -> Evaluation,
        budget: &Budget<'_>,
    ) -> Vec<MoveValue> {
        let group = Symmetry::group(position.game());
        let (mut classes, mut moves) = (Vec::<(_, Position, Evaluation)>::new(), Vec::new());
        for (cell, child) in position.children() {
            let key = child.board::<MAX_WORDS>().canonical(&group);
            let class = classes
                .iter()
                .position(|(other, ..)| *other == key)
                .unwrap_or(classes.len());
            if class == classes.len() {
                classes.push((key, child, Evaluation::default()));
            }
            classes[class].2 = either(classes[class].2, known(cell));
            moves.push((cell, class));
        }

        for round in 0.. {
            let mut open: Vec<_> = classes
                .iter_mut()
                .filter(|(.., known)| known.plies.is_none())
                .collect();
            if open.is_empty() || round == MAX_ROUNDS || round > 0 && budget.check().is_err() {
                break;
            }
            while let Some((_, child, known)) = open.pop() {
                // Half of an even share at first leaves time to come back to the hard moves.
                let shares = (open.len() + 1) * if round == 0 { 2 } else { 1 };
                if child.outcome().is_some() || self.is_dead || budget.check().is_ok() {
                    *known = either(
                        *known,
                        self.evaluate(child, &budget.share(1.0 / shares as f64)),
                    );
                }
            }
        }
        let value_of = |(cell, class): (Cell, usize)| {
            let Evaluation { value, plies } = classes[class].2;
            MoveValue {
                cell,
                value,
                plies: plies.map(|plies| plies + 1),
            }
        };
        moves.into_iter().map(value_of).collect()
    }
}

/// All that two attempts at one position proved.
pub(super) fn either(one: Evaluation, other: Evaluation) -> Evaluation {
    Evaluation {
        value: one.value.or(other.value),
        plies: one.plies.or(other.plies),
    }
}
