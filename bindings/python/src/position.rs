//! One position, with the moves that led to it and the notation in which its moves are named.

use std::sync::Arc;
use std::time::Duration;

use inarow::{BoardStatus, Cell, Limits, Player, Reading, Status};
use pyo3::prelude::*;

use crate::convert::{BigCount, RowCol, player_name, row_col};
use crate::job::{self, UserLimits};
use crate::{actions, arrays, illegal_error};

/// How long a status is sought while the GIL is held. Most are found in less time than a thread takes
/// to start.
const QUICK_SEARCH: Duration = Duration::from_millis(1);

/// What a pickle needs, beside the moves, to rebuild a position.
#[derive(IntoPyObject)]
struct Origin {
    board: String,
    /// Only for a set-up position.
    to_move: Option<&'static str>,
    notation: Option<String>,
}

#[derive(IntoPyObject)]
struct PerftCounts {
    positions_by_ply: Vec<BigCount>,
    sequences_by_ply: Vec<BigCount>,
    sequences_by_move: Option<Vec<(RowCol, BigCount)>>,
}

#[pyclass(frozen, module = "inarow._native")]
pub struct Position {
    pub position: inarow::Position,
    /// The last position that came without its moves.
    pub start: inarow::Position,
    /// The moves since `start`.
    pub moves: Vec<Cell>,
    /// Only its notation is used.
    pub reading: Arc<Reading>,
}

impl Position {
    pub fn read(reading: Reading) -> Self {
        Self {
            position: reading.position,
            start: reading.start,
            moves: reading.moves.clone().unwrap_or_default(),
            reading: Arc::new(reading),
        }
    }

    /// `position`, which `moves` lead to from here.
    pub fn advance_to(&self, position: inarow::Position, moves: &[Cell]) -> Self {
        Self {
            position,
            start: self.start,
            moves: [&self.moves, moves].concat(),
            reading: self.reading.clone(),
        }
    }

    /// `position`, in the same notation, with no known moves.
    pub fn jump_to(&self, position: inarow::Position) -> Self {
        Self {
            position,
            start: position,
            moves: Vec::new(),
            reading: self.reading.clone(),
        }
    }
}

#[pymethods]
impl Position {
    fn board(&self) -> String {
        self.position.to_string()
    }

    fn cells(&self) -> Vec<i8> {
        self.position.cells().map(arrays::byte_of).collect()
    }

    fn to_move(&self) -> Option<&'static str> {
        self.position.to_move().map(player_name)
    }

    fn ply(&self) -> usize {
        self.position.ply()
    }

    fn moves(&self) -> Vec<RowCol> {
        self.moves.iter().copied().map(row_col).collect()
    }

    fn origin(&self) -> Origin {
        Origin {
            board: self.start.to_string(),
            to_move: self
                .start
                .is_set_up()
                .then(|| player_name(next_player(&self.start))),
            notation: self.reading.notation().map(|notation| notation.to_string()),
        }
    }

    /// This position, with moves named as `other` names them.
    fn named_like(&self, other: &Self) -> Self {
        Self {
            reading: other.reading.clone(),
            ..self.advance_to(self.position, &[])
        }
    }

    fn picture(&self) -> PyResult<String> {
        let mut svg = Vec::new();
        inarow::draw::position(&mut svg, &self.position, &self.reading)?;
        Ok(String::from_utf8(svg)?)
    }

    fn legal_moves(&self) -> Vec<RowCol> {
        self.position
            .legal_moves()
            .into_iter()
            .map(row_col)
            .collect()
    }

    /// Each foul's cell, with its reason in words.
    fn forbidden(&self) -> Vec<(RowCol, String)> {
        let fouls = self.position.forbidden().into_iter();
        fouls
            .map(|(cell, foul)| (row_col(cell), foul.to_string()))
            .collect()
    }

    fn foul(&self) -> Option<String> {
        self.position.foul().map(|foul| foul.to_string())
    }

    fn play(&self, row: u8, col: u8) -> PyResult<Self> {
        let cell = Cell::new(row, col);
        let next = self.position.play(cell).map_err(illegal_error)?;
        Ok(self.advance_to(next, &[cell]))
    }

    /// The action must be one of the game's.
    fn cell_of_action(&self, action: usize) -> PyResult<RowCol> {
        let cell = actions::to_cell(&self.position, action);
        cell.map(row_col)
            .ok_or_else(|| illegal_error(format_args!("the column of action {action} is full")))
    }

    fn action_of_cell(&self, row: u8, col: u8) -> usize {
        actions::of_cell(self.position.game(), Cell::new(row, col))
    }

    fn read_move(&self, text: &str) -> PyResult<RowCol> {
        let cell = self.reading.read_move(&self.position, text);
        cell.map(row_col).map_err(illegal_error)
    }

    fn name(&self, row: u8, col: u8) -> String {
        self.reading.name(Cell::new(row, col))
    }

    /// The status, or unknown if it takes a search that is worth a thread of its own.
    fn quick_status(&self) -> u8 {
        let mut limits = Limits::default();
        if self.position.game().gravity() {
            limits = limits.with_time(QUICK_SEARCH);
        }
        status_number(self.position.status(&limits))
    }

    fn status(&self, py: Python<'_>, limits: UserLimits) -> PyResult<u8> {
        job::run(py, limits, |limits| {
            status_number(self.position.status(limits))
        })
    }

    fn perft(&self, py: Python<'_>, depth: usize, limits: UserLimits) -> PyResult<PerftCounts> {
        crate::game::refuse_renju(self.position.game())?;
        let perft = job::run(py, limits, |limits| self.position.perft(depth, limits))?;
        let by_move = perft.sequences_by_move.map(|counts| {
            let counts = counts.into_iter();
            counts
                .map(|(cell, count)| (row_col(cell), BigCount(count)))
                .collect()
        });
        Ok(PerftCounts {
            positions_by_ply: perft.positions_by_ply.into_iter().map(BigCount).collect(),
            sequences_by_ply: perft.sequences_by_ply.into_iter().map(BigCount).collect(),
            sequences_by_move: by_move,
        })
    }
}

/// As Python's `Status` has it.
fn status_number(status: Option<Status>) -> u8 {
    status.map_or(BoardStatus::Unknown, BoardStatus::from) as u8
}

/// Whose turn it is, or would be if the game were not over.
fn next_player(position: &inarow::Position) -> Player {
    if let Some(player) = position.to_move() {
        return player;
    }
    // Whoever made the line moved last. On a full board with no line, either player will do.
    match position.outcome().and_then(|outcome| outcome.winner()) {
        Some(winner) if position.game().misere() || position.foul().is_some() => winner,
        Some(winner) => winner.opponent(),
        None => Player::A,
    }
}
