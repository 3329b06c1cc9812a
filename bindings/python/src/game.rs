//! The rules, and what is asked of a whole game.

use std::collections::HashMap;

use inarow::{CellReader, Census, Mark, Notation, ParseError, Parser, Player, Setting};
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::job::{self, Given};
use crate::position::Position;
use crate::{Big, arrays, illegal, limit};

type Rows = HashMap<&'static str, Option<HashMap<&'static str, Big>>>;

#[pyclass(frozen, module = "inarow._native")]
pub struct Game {
    pub game: inarow::Game,
    reader: CellReader,
}

fn refusal(error: ParseError) -> PyErr {
    refusal_at((None, error))
}

fn refusal_at((row, error): (Option<usize>, ParseError)) -> PyErr {
    let error = error.naming(|setting| match setting {
        Setting::Notation(notation) => format!("notation=\"{notation}\""),
        Setting::Marks(marks) => format!(
            "Game.position(marks=\"{}\")",
            marks.as_deref().unwrap_or("FIRST,SECOND,EMPTY")
        ),
        Setting::First(mark) => format!("Game(first=\"{mark}\")"),
        Setting::Gravity => "Game(gravity=True)".to_owned(),
        Setting::Exact => "Game(exact=True)".to_owned(),
        _ => "another Game".to_owned(),
    });
    let message = row.map_or(error.to_string(), |row| format!("board {row}: {error}"));
    if error.unproved().is_some() {
        limit(message)
    } else {
        illegal(message)
    }
}

impl Game {
    fn parser(&self, notation: Option<&str>, marks: Option<&str>) -> PyResult<Parser> {
        use Notation::{
            Board, Cells0, Cells1, Columns, Columns0, Letters, Names, Numpad, Pairs, Pairs1,
        };

        let (known, mut parser) = (
            [
                Pairs, Pairs1, Cells0, Cells1, Numpad, Names, Columns, Columns0, Letters, Board,
            ],
            Parser::new(self.game),
        );
        if let Some(name) = notation {
            let unknown = || {
                PyValueError::new_err(format!(
                    "notation must be one of {}",
                    known.map(|known| known.to_string()).join(", ")
                ))
            };
            parser = parser.with_notation(
                known
                    .into_iter()
                    .find(|known| known.to_string() == name)
                    .ok_or_else(unknown)?,
            );
        }
        Ok(marks
            .map(str::parse)
            .transpose()
            .map_err(refusal)?
            .into_iter()
            .fold(parser, Parser::with_marks))
    }
}

#[pymethods]
impl Game {
    /// The switches are added to those of the named game.
    #[new]
    fn new(name: &str, gravity: bool, misere: bool, exact: bool, o_starts: bool) -> PyResult<Self> {
        let game: inarow::Game = name
            .parse()
            .map_err(|error: inarow::GameError| PyValueError::new_err(error.to_string()))?;
        let game = game
            .with_gravity(game.gravity() || gravity)
            .with_misere(misere)
            .with_exact(game.exact() || exact);
        let game = game.with_first(if o_starts { Mark::O } else { Mark::X });
        Ok(Self {
            game,
            reader: CellReader::new(game),
        })
    }

    fn rules(&self) -> (usize, usize, usize, bool, bool, bool) {
        let game = self.game;
        (
            game.rows(),
            game.cols(),
            game.k(),
            game.gravity(),
            game.misere(),
            game.exact(),
        )
    }

    fn describe(&self) -> String {
        self.game.describe()
    }

    fn position(
        &self,
        py: Python<'_>,
        text: Option<&str>,
        notation: Option<&str>,
        marks: Option<&str>,
        b_to_move: Option<bool>,
        given: Given,
    ) -> PyResult<Position> {
        let to_move = b_to_move.map(|is_b| Player::BOTH[usize::from(is_b)]);
        let parser = to_move
            .into_iter()
            .fold(self.parser(notation, marks)?, Parser::with_to_move);
        let reading = match text {
            None => Ok(parser.empty()),
            Some(text) if self.game.gravity() || self.game.exact() => {
                job::run(py, given, |limits| parser.parse(text, limits))?
            }
            Some(text) => parser.parse(text, &given.limits()),
        };
        reading.map(Position::read).map_err(refusal)
    }

    fn read<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<Option<String>>,
        notation: Option<&str>,
        given: Given,
    ) -> PyResult<Bound<'py, PyArray1<i8>>> {
        let parser = self.parser(notation, None)?;
        Ok(
            job::run(py, given, |limits| arrays::read(&parser, &texts, limits))?
                .map_err(refusal_at)?
                .into_pyarray(py),
        )
    }

    fn statuses<'py>(
        &self,
        py: Python<'py>,
        cells: PyReadonlyArray1<'py, i8>,
        given: Given,
    ) -> PyResult<Bound<'py, PyArray1<u8>>> {
        let cells = cells.as_slice()?;
        Ok(job::run(py, given, |limits| {
            arrays::statuses(&self.reader, self.game, cells, limits)
        })?
        .into_pyarray(py))
    }

    /// The figures in all, and then at each ply.
    fn count(
        &self,
        py: Python<'_>,
        values: bool,
        games_only: bool,
        given: Given,
    ) -> PyResult<Vec<Rows>> {
        let census = match (Census::new(self.game), values, games_only) {
            (census, true, _) => census.with_values(),
            (census, _, true) => census.games_only(),
            (census, ..) => census,
        };
        let report = job::run(py, given, |limits| census.run(limits))?.map_err(limit)?;
        let rows = |ply| {
            let row = |subject: inarow::Subject| {
                Some(
                    subject
                        .columns()
                        .iter()
                        .map(|column| column.key)
                        .zip(report.row(subject, ply)?.into_iter().map(Big))
                        .collect(),
                )
            };
            report
                .subjects()
                .map(|subject| (subject.key(), row(subject)))
                .collect()
        };
        Ok([None]
            .into_iter()
            .chain((0..report.plies()).map(Some))
            .map(rows)
            .collect())
    }
}
