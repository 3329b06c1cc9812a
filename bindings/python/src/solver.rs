//! Perfect play. Results with many parts cross over as JSON.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufWriter};
use std::path::PathBuf;

use inarow::{Level, Limits, ProofError, draw};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::game::Game;
use crate::job::{self, Given};
use crate::position::{Pair, Position, pair};
use crate::{arrays, illegal, json, limit};

type MoveValues<'py> = (Bound<'py, PyArray1<i8>>, Bound<'py, PyArray1<i16>>);

#[pyclass(frozen, module = "inarow._native")]
pub struct Solver {
    solver: inarow::Solver,
    given: Given,
}

impl Solver {
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(inarow::Solver, &Limits) -> T + Send,
    ) -> PyResult<T> {
        job::run(py, self.given, |limits| {
            work(self.solver.with_limits(limits.clone()), limits)
        })
    }
}

#[pymethods]
impl Solver {
    #[new]
    fn new(given: Given, book: bool) -> Self {
        let solver = inarow::Solver::new(given.limits());
        Self {
            solver: if book { solver } else { solver.without_book() },
            given,
        }
    }

    /// The analysis, and its picture.
    fn analyse(&self, py: Python<'_>, at: &Position) -> PyResult<(String, String)> {
        let (analysis, mut picture) = (
            self.run(py, |solver, _| solver.analyse(&at.position))?,
            Vec::new(),
        );
        draw::analysis(&mut picture, &analysis, &at.reading)?;
        Ok((json(&analysis), String::from_utf8(picture)?))
    }

    fn solve(
        &self,
        py: Python<'_>,
        at: &Position,
        maker_breaker: bool,
        proof: Option<PathBuf>,
    ) -> PyResult<String> {
        self.run(py, |solver, _| {
            let solution = if maker_breaker {
                solver.solve_maker_breaker(&at.position)
            } else {
                Some(solver.solve(&at.position))
            };
            let solution = solution.ok_or_else(|| {
                PyValueError::new_err("maker_breaker goes with neither gravity, misere nor exact")
            })?;
            if let Some(path) = proof.filter(|_| solution.value.is_some()) {
                // Only a whole proof takes the place of what was there.
                let folder = path
                    .parent()
                    .filter(|folder| folder != &"")
                    .unwrap_or(".".as_ref());
                let make = |part: &std::path::Path| File::create_new(part);
                let mut file = BufWriter::new(tempfile::Builder::new().make_in(folder, make)?);
                match solver.write_proof(&solution, &mut file) {
                    Ok(()) => drop(
                        file.into_inner()
                            .map_err(io::Error::from)?
                            .persist(&path)
                            .map_err(io::Error::from)?,
                    ),
                    Err(ProofError::Write(error)) => return Err(error.into()),
                    Err(error) => return Err(limit(error)),
                }
            }
            Ok(json(&solution))
        })?
    }

    fn review(&self, py: Python<'_>, end: &Position) -> PyResult<String> {
        Ok(json(
            &self
                .run(py, |solver, _| solver.review(&end.start, &end.moves))?
                .map_err(illegal)?,
        ))
    }

    fn choose(
        &self,
        py: Python<'_>,
        at: &Position,
        level: usize,
        seed: u64,
    ) -> PyResult<Option<Pair>> {
        let level = [Level::Easy, Level::Medium, Level::Hard]
            .get(level)
            .copied()
            .unwrap_or(Level::Perfect);
        Ok(self
            .run(py, |solver, _| solver.choose_at(&at.position, level, seed))?
            .map(|choice| pair(choice.cell)))
    }

    fn move_values<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
        cells: PyReadonlyArray1<'py, i8>,
        positions: HashMap<usize, PyRef<'py, Position>>,
    ) -> PyResult<MoveValues<'py>> {
        let cells = cells.as_slice()?;
        let positions = positions
            .into_iter()
            .map(|(row, at)| (row, at.position))
            .collect();
        let (values, plies) = self.run(py, |solver, limits| {
            arrays::move_values(&solver, game.game, cells, &positions, limits)
        })?;
        Ok((values.into_pyarray(py), plies.into_pyarray(py)))
    }
}
