//! The rules, and the questions that take a game and not a position.

use std::collections::HashMap;

use inarow::{CellReader, Census, GameError, Mark, Player, Report, Subject};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::convert::{BigCount, player_named};
use crate::job::{self, UserLimits};
use crate::position::Position;
use crate::{actions, arrays, limit_error, texts};

/// By subject, such as `positions`, the figures by column, such as `total`, unless they are unknown.
type Figures = HashMap<&'static str, Option<HashMap<&'static str, BigCount>>>;

#[derive(IntoPyObject)]
struct CountedGame {
    whole: Figures,
    by_ply: Vec<Figures>,
}

#[derive(IntoPyObject)]
struct ReadBoards<'py> {
    boards: Bound<'py, PyArray1<i8>>,
    /// By index, the positions that their cells do not describe.
    positions: HashMap<usize, Position>,
}

impl<'py> ReadBoards<'py> {
    /// `empty` gives the notation.
    fn new(
        py: Python<'py>,
        boards: Vec<i8>,
        positions: HashMap<usize, inarow::Position>,
        empty: inarow::Reading,
    ) -> Self {
        let empty = Position::read(empty);
        let named = |(index, position)| (index, empty.jump_to(position));
        Self {
            boards: boards.into_pyarray(py),
            positions: positions.into_iter().map(named).collect(),
        }
    }
}

#[pyclass(frozen, module = "inarow._native")]
pub struct Game {
    pub game: inarow::Game,
    /// It builds a table when it is first given many boards, and keeps that.
    reader: CellReader,
}

#[pymethods]
impl Game {
    /// The switches are added to those of the named game.
    #[new]
    fn new(name: &str, gravity: bool, misere: bool, exact: bool, o_starts: bool) -> PyResult<Self> {
        let game = name
            .parse()
            .and_then(|named: inarow::Game| named.adding(gravity, misere, exact))
            .map_err(|error: GameError| PyValueError::new_err(error.to_string()))?
            .with_first(if o_starts { Mark::O } else { Mark::X });
        let reader = CellReader::new(game);
        Ok(Self { game, reader })
    }

    #[getter]
    fn rows(&self) -> usize {
        self.game.rows()
    }

    #[getter]
    fn cols(&self) -> usize {
        self.game.cols()
    }

    #[getter]
    fn k(&self) -> usize {
        self.game.k()
    }

    #[getter]
    fn cells(&self) -> usize {
        self.game.cells()
    }

    #[getter]
    fn actions(&self) -> usize {
        actions::count(self.game)
    }

    #[getter]
    fn gravity(&self) -> bool {
        self.game.gravity()
    }

    #[getter]
    fn misere(&self) -> bool {
        self.game.misere()
    }

    #[getter]
    fn exact(&self) -> bool {
        self.game.exact()
    }

    #[getter]
    fn renju(&self) -> bool {
        self.game.renju()
    }

    /// The mark that A plays.
    #[getter]
    fn first(&self) -> char {
        self.game.mark(Player::A).as_char()
    }

    fn describe(&self) -> String {
        self.game.describe()
    }

    /// With no text, it is the empty board.
    #[pyo3(signature = (text, limits, *, notation=None, marks=None, to_move=None))]
    fn position(
        &self,
        py: Python<'_>,
        text: Option<&str>,
        limits: UserLimits,
        notation: Option<&str>,
        marks: Option<&str>,
        to_move: Option<&str>,
    ) -> PyResult<Position> {
        let refusal = |error| texts::refusal(error, None);
        let mut parser = texts::parser(self.game, notation)?;
        if let Some(marks) = marks {
            parser = parser.with_marks(marks.parse().map_err(refusal)?);
        }
        if let Some(name) = to_move {
            parser = parser.with_to_move(player_named(name)?);
        }
        let Some(text) = text else {
            return Ok(Position::read(parser.empty()));
        };
        // Only under these rules does a board's legality take a search, which is worth a thread.
        let reading = if self.game.gravity() || self.game.exact() || self.game.renju() {
            job::run(py, limits, |limits| parser.parse(text, limits))?
        } else {
            parser.parse(text, &limits.to_limits())
        };
        Ok(Position::read(reading.map_err(refusal)?))
    }

    fn read<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<Option<String>>,
        notation: Option<&str>,
        limits: UserLimits,
    ) -> PyResult<ReadBoards<'py>> {
        let parser = texts::parser(self.game, notation)?;
        let column = job::run(py, limits, |limits| {
            texts::read_column(&parser, &texts, limits)
        })??;
        Ok(ReadBoards::new(
            py,
            column.boards,
            column.set_up,
            parser.empty(),
        ))
    }

    fn replay<'py>(
        &self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, i16>,
        lengths: PyReadonlyArray1<'py, usize>,
        limits: UserLimits,
    ) -> PyResult<ReadBoards<'py>> {
        let actions = actions.as_slice()?;
        let lengths = lengths.as_slice()?;
        let (boards, fouled) = job::run(py, limits, |limits| {
            arrays::replay(self.game, actions, lengths, limits)
        })?;
        let empty = inarow::Parser::new(self.game).empty();
        Ok(ReadBoards::new(py, boards, fouled, empty))
    }

    fn statuses<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray1<'py, i8>,
        limits: UserLimits,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let boards = boards.as_slice()?;
        let statuses = job::run(py, limits, |limits| {
            arrays::statuses(&self.reader, self.game, boards, limits)
        })?;
        Ok(statuses.into_pyarray(py))
    }

    fn are_illegal<'py>(
        &self,
        py: Python<'py>,
        boards: PyReadonlyArray1<'py, i8>,
        limits: UserLimits,
    ) -> PyResult<Bound<'py, PyArray1<bool>>> {
        let boards = boards.as_slice()?;
        let verdicts = job::run(py, limits, |limits| {
            arrays::are_illegal(&self.reader, self.game, boards, limits)
        })?;
        Ok(verdicts.into_pyarray(py))
    }

    fn count(
        &self,
        py: Python<'_>,
        values: bool,
        games_only: bool,
        limits: UserLimits,
    ) -> PyResult<CountedGame> {
        refuse_renju(self.game)?;
        let mut census = Census::new(self.game);
        if values {
            census = census.with_values();
        } else if games_only {
            census = census.games_only();
        }
        let report = job::run(py, limits, |limits| census.run(limits))?.map_err(limit_error)?;
        Ok(CountedGame {
            whole: figures(&report, None),
            by_ply: (0..report.plies())
                .map(|ply| figures(&report, Some(ply)))
                .collect(),
        })
    }
}

/// No limit would let renju be counted, so that is not a `LimitError`.
pub fn refuse_renju(game: inarow::Game) -> PyResult<()> {
    if game.renju() {
        return Err(PyValueError::new_err(inarow::CountError::Renju.to_string()));
    }
    Ok(())
}

/// The figures at one ply, or with no ply, for the whole game.
fn figures(report: &Report, ply: Option<usize>) -> Figures {
    let by_column = |subject: Subject| {
        let counts = report.row(subject, ply)?.into_iter().map(BigCount);
        let keys = subject.columns().iter().map(|column| column.key);
        Some(keys.zip(counts).collect())
    };
    report
        .subjects()
        .map(|subject| (subject.key(), by_column(subject)))
        .collect()
}
