//! The positions or games that follow from a position, handed to Python a batch at a time.

use std::sync::{Arc, Mutex, PoisonError};

use inarow::{Entry, Limits, List, SampleError, Status, Stopped};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::strength;
use crate::job::{self, UserLimits};
use crate::position::Position;
use crate::watch::Watch;
use crate::{illegal_error, limit_error};

/// The arguments of Python's `Position.positions`, which has checked them.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct ListOptions {
    /// By their numbers in Python's `Status`.
    statuses: Vec<usize>,
    first_ply: usize,
    last_ply: usize,
    unique: bool,
    games: bool,
    sample: Option<u64>,
    seed: u64,
    distinct: bool,
    random_play: bool,
    strength: Option<f64>,
}

impl ListOptions {
    fn list(&self, from: inarow::Position) -> PyResult<List> {
        let mut list = if self.games {
            List::games(from)
        } else {
            List::positions(from)
        };
        // No position has the last two statuses, which are illegal and unknown.
        let numbers = self.statuses.iter();
        let statuses: Vec<_> = numbers
            .filter_map(|&number| Status::ALL.get(number).copied())
            .collect();
        list = list
            .with_statuses(&statuses)
            .with_plies(self.first_ply..=self.last_ply);
        if self.unique {
            list = list.unique();
        }
        if let Some(size) = self.sample {
            list = list.sample(size, self.seed);
            if self.distinct {
                list = list.distinct();
            }
            if self.random_play {
                list = list.from_random_play();
            }
            if let Some(number) = self.strength {
                list = list.from_play(strength(number)?);
            }
        }
        Ok(list)
    }
}

#[pyclass(frozen, module = "inarow._native")]
pub struct Entries {
    from: Py<Position>,
    /// Whether each entry is a game, and so has its moves.
    are_games: bool,
    /// Whether each entry takes a game between opponents, which is worth sharing among threads.
    are_played: bool,
    entries: Mutex<inarow::Entries>,
    limits: Limits,
    /// The list keeps its limits for as long as it lasts, so every batch is cancelled through this.
    watch: Arc<Watch>,
}

#[pymethods]
impl Entries {
    #[new]
    fn new(
        py: Python<'_>,
        start: Py<Position>,
        options: ListOptions,
        limits: UserLimits,
    ) -> PyResult<Self> {
        let list = options.list(start.get().position)?;
        let watch = Arc::<Watch>::default();
        let limits = limits.to_limits().with_progress(watch.clone());
        let entries = match job::run_until_cancelled(py, &watch, || list.entries(&limits))? {
            Ok(entries) => entries,
            Err(error @ SampleError::NoMatch) => return Err(illegal_error(error)),
            Err(error @ SampleError::Renju) => {
                return Err(PyValueError::new_err(error.to_string()));
            }
            Err(error) => return Err(limit_error(error)),
        };
        Ok(Self {
            from: start,
            are_games: options.games,
            are_played: options.strength.is_some(),
            entries: Mutex::new(entries),
            limits,
            watch,
        })
    }

    /// About `count` more, and none at the end.
    fn take(&self, py: Python<'_>, count: usize) -> PyResult<Vec<Position>> {
        let batch = job::run_until_cancelled(py, &self.watch, || {
            let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
            if self.are_played {
                return self.take_in_parallel(&mut entries, count);
            }
            let batch = entries.by_ref().take(count);
            batch
                .map(|entry| entry.map(|entry| self.position(&entry)))
                .collect::<Result<_, _>>()
        })?;
        batch.map_err(limit_error)
    }
}

impl Entries {
    fn take_in_parallel(
        &self,
        entries: &mut inarow::Entries,
        count: usize,
    ) -> Result<Vec<Position>, Stopped> {
        let pieces: Vec<_> = (0..count).map_while(|_| entries.split(1)).collect();
        let mut drawn = vec![Err(Stopped); pieces.len()];
        let jobs = pieces.into_iter().zip(&mut drawn);
        job::for_each_in_parallel(&self.limits, jobs, |(piece, drawn)| {
            *drawn = piece.collect::<Result<Vec<_>, _>>();
        });
        let mut positions = Vec::new();
        for piece in drawn {
            positions.extend(piece?.iter().map(|entry| self.position(entry)));
        }
        Ok(positions)
    }

    fn position(&self, entry: &Entry) -> Position {
        if self.are_games {
            self.from.get().advance_to(entry.position, &entry.moves)
        } else {
            self.from.get().jump_to(entry.position)
        }
    }
}
