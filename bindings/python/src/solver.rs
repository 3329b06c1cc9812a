//! Questions about perfect play.

use std::collections::HashMap;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Instant;

use inarow::{Book, Checkpoint, CheckpointError, Level, Limits, PuzzleOptions, Solution, draw};
use numpy::{PyReadonlyArray1, PyReadwriteArray2};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{RowCol, json, row_col};
use crate::files::{naming, unzipped};
use crate::game::Game;
use crate::illegal_error;
use crate::job::{self, UserLimits};
use crate::move_values::{Answers, Question};
use crate::position::Position;
use crate::proof::ProofFile;

#[derive(IntoPyObject)]
struct DrawnAnalysis {
    json: String,
    svg: String,
}

/// Python's `MoveValues`, whose arrays are all zero to begin with.
#[derive(FromPyObject)]
struct MoveValueArrays<'py> {
    value: PyReadwriteArray2<'py, i8>,
    plies: PyReadwriteArray2<'py, i16>,
    known: PyReadwriteArray2<'py, bool>,
}

/// Python's `book`.
#[derive(FromPyObject)]
enum Books {
    BuiltIn(bool),
    Own(PathBuf),
}

fn read_book(path: &Path) -> PyResult<Book> {
    let book = File::open(path).and_then(unzipped).and_then(Book::read);
    book.map_err(|error| naming(path, &error))?
        .map_err(|error| PyValueError::new_err(format!("{}: {error}", path.display())))
}

#[pyclass(frozen, module = "inarow._native")]
pub struct Solver {
    solver: inarow::Solver,
    limits: UserLimits,
}

impl Solver {
    /// Hands `work` a solver that shares this one's tables, and that Ctrl-C stops.
    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&inarow::Solver, &Limits) -> T + Send,
    ) -> PyResult<T> {
        job::run(py, self.limits, |limits| {
            work(&self.solver.with_limits(limits.clone()), limits)
        })
    }
}

fn solve_with_checkpoint(
    solver: &inarow::Solver,
    position: &inarow::Position,
    maker_breaker: bool,
    path: &Path,
) -> PyResult<Solution> {
    let checkpoint = Checkpoint::new(path);
    let run = if maker_breaker {
        solver.solve_maker_breaker_with_checkpoint(position, &checkpoint)
    } else {
        solver.solve_with_checkpoint(position, &checkpoint)
    };
    let run = run.map_err(|error| match error {
        CheckpointError::File(error) => naming(path, &error).into(),
        _ => PyValueError::new_err(format!("{}: {error}", path.display())),
    })?;
    run.saved.map_err(|error| naming(path, &error))?;
    Ok(run.answer)
}

#[pymethods]
impl Solver {
    #[new]
    fn new(limits: UserLimits, books: Books) -> PyResult<Self> {
        let solver = inarow::Solver::new(limits.to_limits());
        let solver = match books {
            Books::BuiltIn(true) => solver,
            Books::BuiltIn(false) => solver.without_book(),
            Books::Own(path) => solver.with_book(read_book(&path)?),
        };
        Ok(Self { solver, limits })
    }

    fn analyse(&self, py: Python<'_>, at: &Position) -> PyResult<DrawnAnalysis> {
        let analysis = self.run(py, |solver, _| solver.analyse(&at.position))?;
        let mut svg = Vec::new();
        draw::analysis(&mut svg, &analysis, &at.reading)?;
        Ok(DrawnAnalysis {
            json: json(&analysis),
            svg: String::from_utf8(svg)?,
        })
    }

    fn advise(&self, py: Python<'_>, at: &Position, candidates: usize) -> PyResult<String> {
        self.run(py, |solver, _| {
            json(&solver.advise(&at.position, candidates))
        })
    }

    fn puzzle(
        &self,
        py: Python<'_>,
        at: &Position,
        within: Option<usize>,
        fours: bool,
    ) -> PyResult<String> {
        let options = PuzzleOptions::default()
            .with_most_plies(within)
            .with_fours(fours);
        self.run(py, |solver, _| json(&solver.puzzle(&at.position, options)))
    }

    fn solve(
        &self,
        py: Python<'_>,
        at: &Position,
        maker_breaker: bool,
        proof: Option<PathBuf>,
        checkpoint: Option<PathBuf>,
    ) -> PyResult<String> {
        // A path that cannot be written is refused before the search, not after it.
        let proof = proof.map(ProofFile::create).transpose()?;
        self.run(py, |solver, limits| {
            let started = Instant::now();
            let solution = if let Some(path) = &checkpoint {
                solve_with_checkpoint(solver, &at.position, maker_breaker, path)?
            } else if maker_breaker {
                solver.solve_maker_breaker(&at.position).ok_or_else(|| {
                    PyValueError::new_err(
                        "maker_breaker goes with none of gravity, misere, exact and renju",
                    )
                })?
            } else {
                solver.solve(&at.position)
            };
            if let Some(proof) = proof
                && solution.value.is_some()
            {
                let solver = solver.with_limits(job::remaining(limits, started));
                proof.write(&solver, &solution)?;
            }
            Ok(json(&solution))
        })?
    }

    fn review(&self, py: Python<'_>, end: &Position) -> PyResult<String> {
        let review = self.run(py, |solver, _| solver.review(&end.start, &end.moves))?;
        Ok(json(&review.map_err(illegal_error)?))
    }

    /// `level` is the value of Python's `Level`.
    fn choose(
        &self,
        py: Python<'_>,
        at: &Position,
        level: &str,
        seed: u64,
    ) -> PyResult<Option<RowCol>> {
        let level = match level {
            "easy" => Level::Easy,
            "medium" => Level::Medium,
            "hard" => Level::Hard,
            "perfect" => Level::Perfect,
            _ => return Err(PyValueError::new_err("there is no such level")),
        };
        let choice = self.run(py, |solver, _| {
            solver.with_level(level, seed).choose(&at.position)
        })?;
        Ok(choice.map(|choice| row_col(choice.cell)))
    }

    /// Fills in `moves`. `positions` stand in for the boards at their indices.
    fn move_values<'py>(
        &self,
        py: Python<'py>,
        game: &Game,
        boards: PyReadonlyArray1<'py, i8>,
        positions: HashMap<usize, PyRef<'py, Position>>,
        wants_plies: bool,
        mut moves: MoveValueArrays<'py>,
    ) -> PyResult<()> {
        let positions = positions.into_iter();
        let question = Question {
            game: game.game,
            boards: boards.as_slice()?,
            positions: positions.map(|(index, at)| (index, at.position)).collect(),
            wants_plies,
        };
        let answers = Answers {
            values: moves.value.as_slice_mut()?,
            plies: moves.plies.as_slice_mut()?,
            known: moves.known.as_slice_mut()?,
        };
        self.run(py, |solver, limits| {
            question.answer(solver, answers, limits)
        })
    }
}
