//! Follows a [`Win`] through the moves that are really played.

use std::sync::Arc;

use super::field::{ATTACKER, DEFENDER, Stones};
use super::win::{Answer, Step, Win};
use crate::game::{Geometry, Symmetry};

/// A place in a win. The real position differs from the win's own only as the win allows.
#[derive(Clone)]
pub(super) struct Course<const N: usize> {
    win: Arc<Win<N>>,
    /// The fours of it that have been played.
    played: usize,
    /// The win's own position, outside a run of fours.
    stones: Stones<N>,
    /// From the real board to the win's, in order.
    turns: Vec<Symmetry>,
}

impl<const N: usize> Course<N> {
    pub(super) fn new(win: Arc<Win<N>>, stones: Stones<N>) -> Self {
        Self {
            win,
            played: 0,
            stones,
            turns: Vec::new(),
        }
    }

    pub(super) fn win(&self) -> &Arc<Win<N>> {
        &self.win
    }

    pub(super) fn is_at(&self, stones: Stones<N>) -> bool {
        self.played == 0 && self.turns.is_empty() && self.stones == stones
    }

    /// The most stones that the attacker still needs.
    pub(super) fn moves(&self) -> usize {
        usize::from(self.win.moves) - self.played
    }

    fn real(&self, cell: u16) -> usize {
        self.turns
            .iter()
            .rev()
            .fold(cell.into(), |cell, turn| turn.inverse().map_cell(cell))
    }

    /// The attacker's move, for one who cannot make a line at once, and the course after it.
    pub(super) fn attack(&self) -> Option<(usize, Self)> {
        let mut next = self.clone();
        let cell = match &self.win.step {
            Step::Fours { cells, .. } => {
                next.played += 1;
                *cells.get(self.played)?
            }
            Step::Move(cell, then) => {
                (next.win, next.stones[ATTACKER]) =
                    (then.clone(), self.stones[ATTACKER].with((*cell).into()));
                *cell
            }
            Step::Like(model) => {
                (next.win, next.stones) = (model.win.clone(), model.stones);
                return next.attack();
            }
            Step::Replies(_) => return None,
        };
        Some((self.real(cell), next))
    }

    /// The course after the defender's move. With no answer, the move ignored a threat or took a
    /// cell that the win had already given them, and so any answer will do.
    pub(super) fn defend(&self, cell: usize, geometry: &Geometry<N>) -> Self {
        let (answers, mut next) = (self.win.answers(), self.clone());
        let cell = self
            .turns
            .iter()
            .fold(cell, |cell, turn| turn.map_cell(cell));
        let mut fixing = Symmetry::group(geometry.game)
            .into_iter()
            .filter(|turn| self.stones.iter().all(|&own| turn.map(own) == own));
        let found = fixing.find_map(|turn| {
            Some((
                answers
                    .iter()
                    .find(|answer| answer.meets(turn.map_cell(cell)))?,
                Some(turn),
            ))
        });
        if let Some((Answer { stones, win, .. }, turn)) =
            found.or(answers.first().map(|any| (any, None)))
        {
            next.turns.extend(turn);
            next.stones[DEFENDER] |= stones.iter().map(|&stone| usize::from(stone)).collect();
            next.win = win.clone();
        }
        next
    }

    /// The defender's moves that have an answer of their own, the most stubborn first. A four that
    /// only delays the end comes after every real defence.
    pub(super) fn defences(&self, geometry: &Geometry<N>) -> Vec<usize> {
        let mut answers: Vec<_> = self
            .win
            .answers()
            .iter()
            .filter(|answer| !answer.stones.is_empty())
            .collect();
        let is_four = |answer: &Answer<N>| {
            let own = self.stones[DEFENDER].with(answer.stones[0].into());
            !(geometry.completions(own) & !self.stones[ATTACKER]).is_empty()
        };
        answers.sort_by_cached_key(|answer| (is_four(answer), std::cmp::Reverse(answer.win.moves)));
        answers
            .into_iter()
            .flat_map(|answer| &answer.stones)
            .map(|&cell| self.real(cell))
            .collect()
    }
}
