//! What the Python package calls. Its own modules add the types and the documentation.

mod arrays;
mod game;
mod job;
mod position;
mod solver;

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

fn illegal(error: impl ToString) -> PyErr {
    IllegalError::new_err(error.to_string())
}

fn limit(error: impl ToString) -> PyErr {
    LimitError::new_err(error.to_string())
}

/// A count of any size, as Python's `int`.
pub struct Big(inarow::BigUint);

impl<'py> IntoPyObject<'py> for Big {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.get_type::<pyo3::types::PyInt>()
            .call_method1("from_bytes", (self.0.to_bytes_be(), "big"))
    }
}

fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("results are plain data")
}

#[pymodule]
mod _native {
    use std::fs::File;
    use std::io::{self, BufReader, Read};
    use std::path::PathBuf;

    use inarow::{Limits, VerifyError};
    use pyo3::prelude::*;

    #[pymodule_export]
    use super::game::Game;
    use super::job::{self, Given};
    #[pymodule_export]
    use super::position::{Entries, Position};
    #[pymodule_export]
    use super::solver::Solver;
    #[pymodule_export]
    use super::{IllegalError, LimitError, ProofError};

    /// A file that fails once its job is called off.
    struct Watched<'a>(File, &'a Limits);

    impl Read for Watched<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            if self.1.progress().cancelled() {
                Err(io::ErrorKind::Other.into())
            } else {
                self.0.read(buffer)
            }
        }
    }

    #[pyfunction]
    fn verify(py: Python<'_>, path: PathBuf) -> PyResult<String> {
        let file = File::open(&path).map_err(|error| {
            io::Error::new(error.kind(), format!("{}: {error}", path.display()))
        })?;
        match job::run(py, Given::default(), |limits| {
            inarow::verify(BufReader::new(Watched(file, limits)))
        })? {
            Ok(claim) => Ok(super::json(&claim)),
            Err(VerifyError::Read(error)) => Err(error.into()),
            Err(flaw) => Err(ProofError::new_err(flaw.to_string())),
        }
    }

    #[pyfunction]
    fn common(words: Vec<String>) -> Vec<String> {
        inarow::common_characters(words)
            .iter()
            .map(String::from)
            .collect()
    }
}
