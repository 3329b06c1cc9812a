//! The native half of the Python package. The Python half checks arguments, turns arrays into a byte
//! for each cell, and holds the types and the documentation. `_native.pyi` lists what crosses over.

mod actions;
mod arrays;
mod convert;
mod files;
mod game;
mod job;
mod list;
mod move_values;
mod opponent;
mod position;
mod proof;
mod solver;
mod texts;
mod watch;

use pyo3::create_exception;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

create_exception!(
    inarow,
    IllegalError,
    PyValueError,
    "A position or a move is unreadable, ambiguous or against the rules."
);
create_exception!(
    inarow,
    LimitError,
    PyRuntimeError,
    "Time or memory ran out where no part of an answer could be given."
);
create_exception!(inarow, ProofError, PyValueError, "A proof does not hold.");

fn illegal_error(cause: impl ToString) -> PyErr {
    IllegalError::new_err(cause.to_string())
}

fn limit_error(cause: impl ToString) -> PyErr {
    LimitError::new_err(cause.to_string())
}

#[pymodule]
mod _native {
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::game::Game;
    #[pymodule_export]
    use super::list::Entries;
    #[pymodule_export]
    use super::opponent::Opponent;
    #[pymodule_export]
    use super::position::Position;
    #[pymodule_export]
    use super::proof::verify;
    #[pymodule_export]
    use super::solver::Solver;
    #[pymodule_export]
    use super::{IllegalError, LimitError, ProofError};

    #[pyfunction]
    fn common(words: Vec<String>) -> Vec<String> {
        let characters = inarow::common_characters(words);
        characters.iter().map(String::from).collect()
    }
}
