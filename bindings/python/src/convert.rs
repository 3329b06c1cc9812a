//! The forms in which small values cross between Rust and Python.

use inarow::{Cell, Player, Strength};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyInt;

/// A cell, as its row and its column.
pub type RowCol = (usize, usize);

pub fn row_col(cell: Cell) -> RowCol {
    (cell.row(), cell.col())
}

/// A player crosses as the value of Python's `Player`.
pub fn player_name(player: Player) -> &'static str {
    match player {
        Player::A => "A",
        Player::B => "B",
    }
}

pub fn player_named(name: &str) -> PyResult<Player> {
    let mut players = Player::BOTH.into_iter();
    players
        .find(|&player| player_name(player) == name)
        .ok_or_else(|| PyValueError::new_err("a player is A or B"))
}

pub fn strength(number: f64) -> PyResult<Strength> {
    Strength::new(number).map_err(|error| PyValueError::new_err(format!("{error}, not {number}")))
}

/// A result with many parts crosses as the command line's JSON.
pub fn json(result: &impl serde::Serialize) -> String {
    serde_json::to_string(result).expect("results are plain data")
}

/// A count of any size, which becomes an `int`.
pub struct BigCount(pub inarow::BigUint);

impl<'py> IntoPyObject<'py> for BigCount {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.get_type::<PyInt>()
            .call_method1("from_bytes", (self.0.to_bytes_be(), "big"))
    }
}
