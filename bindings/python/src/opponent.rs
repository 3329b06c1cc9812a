//! The graded opponent.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

use crate::actions;
use crate::convert::strength;
use crate::job::{self, UserLimits};
use crate::position::Position;

/// Up to this strength a move is soon made, and often sooner than a thread could be started for it.
const QUICK: f64 = 0.8;

#[pyclass(frozen, module = "inarow._native")]
pub struct Opponent {
    opponent: Mutex<inarow::Opponent>,
    is_quick: bool,
}

impl Opponent {
    /// The GIL must not be held.
    fn lock(&self) -> MutexGuard<'_, inarow::Opponent> {
        self.opponent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Opponent {
    #[new]
    fn new(level: f64, seed: u64, moves_chosen: u64) -> PyResult<Self> {
        let opponent = inarow::Opponent::new(strength(level)?, seed);
        Ok(Self {
            opponent: Mutex::new(opponent.with_moves_chosen(moves_chosen)),
            is_quick: level <= QUICK,
        })
    }

    fn moves_chosen(&self, py: Python<'_>) -> u64 {
        py.detach(|| self.lock().moves_chosen())
    }

    /// `None` if the game is over.
    fn act(&self, py: Python<'_>, at: &Position) -> PyResult<Option<usize>> {
        let position = &at.position;
        let choice = if self.is_quick {
            py.detach(|| self.lock().choose(position))
        } else {
            job::run(py, UserLimits::default(), |limits| {
                self.lock().choose_within(position, limits)
            })?
        };
        Ok(choice.map(|choice| actions::of_cell(position.game(), choice.cell)))
    }
}
