//! One position, and the lists that follow it.

use std::sync::{Arc, Mutex, PoisonError};

use inarow::{BoardStatus, Cell, Limits, List, Reading, SampleError, Status};
use pyo3::prelude::*;

use crate::job::{self, Given, Switch};
use crate::{Big, illegal, limit};

pub type Pair = (usize, usize);
type Perft = (Vec<Big>, Vec<Big>, Option<Vec<(Pair, Big)>>);

pub fn pair(cell: Cell) -> Pair {
    (cell.row(), cell.col())
}

#[pyclass(frozen, module = "inarow._native")]
pub struct Position {
    pub position: inarow::Position,
    /// The last position that came without its moves, and the moves since.
    pub start: inarow::Position,
    pub moves: Vec<Cell>,
    /// How moves are named.
    pub reading: Arc<Reading>,
}

impl Position {
    pub fn read(reading: Reading) -> Self {
        Self {
            position: reading.position,
            start: reading.start,
            moves: reading.moves.clone().unwrap_or_default(),
            reading: reading.into(),
        }
    }

    fn after(&self, moves: &[Cell], position: inarow::Position) -> Self {
        Self {
            position,
            start: self.start,
            moves: [&self.moves, moves].concat(),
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
        self.position
            .cells()
            .map(|stone| stone.map_or(0, |player| 1 + player as i8))
            .collect()
    }

    fn to_move(&self) -> Option<usize> {
        self.position.to_move().map(|player| player as usize)
    }

    fn ply(&self) -> usize {
        self.position.ply()
    }

    fn moves(&self) -> Vec<Pair> {
        self.moves.iter().copied().map(pair).collect()
    }

    /// The first board, who moved there if it was set up, and the notation.
    fn origin(&self) -> (String, Option<bool>, Option<String>) {
        // A finished position has no player to move, but only the one without a line can be.
        let loser = || {
            self.start.outcome()?.winner().map(|winner| {
                if self.start.game().misere() {
                    winner
                } else {
                    winner.opponent()
                }
            })
        };
        let mover = self
            .start
            .is_set_up()
            .then(|| self.start.to_move().or_else(loser) == Some(inarow::Player::B));
        (
            self.start.to_string(),
            mover,
            self.reading.notation().map(|notation| notation.to_string()),
        )
    }

    fn named_like(&self, other: &Self) -> Self {
        Self {
            reading: other.reading.clone(),
            ..self.after(&[], self.position)
        }
    }

    fn picture(&self) -> PyResult<String> {
        let mut picture = Vec::new();
        inarow::draw::position(&mut picture, &self.position, &self.reading)?;
        Ok(String::from_utf8(picture)?)
    }

    fn legal_moves(&self) -> Vec<Pair> {
        self.position.legal_moves().into_iter().map(pair).collect()
    }

    fn landing(&self, col: usize) -> Option<Pair> {
        self.position.landing(col).map(pair)
    }

    fn play(&self, row: u8, col: u8) -> PyResult<Self> {
        let cell = Cell::new(row, col);
        Ok(self.after(&[cell], self.position.play(cell).map_err(illegal)?))
    }

    fn read_move(&self, text: &str) -> PyResult<Pair> {
        self.reading
            .read_move(&self.position, text)
            .map(pair)
            .map_err(illegal)
    }

    fn name(&self, row: u8, col: u8) -> String {
        self.reading.name(Cell::new(row, col))
    }

    /// The status, unless that takes a search worth a thread of its own.
    fn quick_status(&self) -> u8 {
        let limits = Limits::default();
        let limits = if self.position.game().gravity() {
            limits.with_time(std::time::Duration::from_millis(1))
        } else {
            limits
        };
        self.position
            .status(&limits)
            .map_or(BoardStatus::Unknown, BoardStatus::from) as u8
    }

    fn status(&self, py: Python<'_>, given: Given) -> PyResult<u8> {
        Ok(job::run(py, given, |limits| self.position.status(limits))?
            .map_or(BoardStatus::Unknown, BoardStatus::from) as u8)
    }

    fn perft(&self, py: Python<'_>, depth: usize, given: Given) -> PyResult<Perft> {
        let perft = job::run(py, given, |limits| self.position.perft(depth, limits))?;
        let split = perft.sequences_by_move.map(|moves| {
            moves
                .into_iter()
                .map(|(cell, count)| (pair(cell), Big(count)))
                .collect()
        });
        let [positions, sequences] = [perft.positions_by_ply, perft.sequences_by_ply]
            .map(|counts| counts.into_iter().map(Big).collect());
        Ok((positions, sequences, split))
    }

    /// `kind` is whether it is of games, and whether of symmetry classes. A sample has its size and
    /// seed, and says whether it is distinct and whether from random play.
    fn entries(
        &self,
        py: Python<'_>,
        kind: (bool, bool),
        statuses: Vec<usize>,
        plies: (usize, usize),
        sample: Option<(u64, u64, bool, bool)>,
        given: Given,
    ) -> PyResult<Entries> {
        let mut list = if kind.0 {
            List::games(self.position)
        } else {
            List::positions(self.position)
        };
        let statuses: Vec<_> = statuses
            .into_iter()
            .filter_map(|number| Status::ALL.get(number).copied())
            .collect();
        list = list.with_statuses(&statuses).with_plies(plies.0..=plies.1);
        list = if kind.1 { list.unique() } else { list };
        if let Some((size, seed, is_distinct, is_played)) = sample {
            list = list.sample(size, seed);
            list = if is_distinct { list.distinct() } else { list };
            list = if is_played {
                list.from_random_play()
            } else {
                list
            };
        }
        let switch = Arc::<Switch>::default();
        let limits = given.limits().with_progress(switch.clone());
        let entries = job::watch(py, &switch, || list.entries(&limits))?;
        let entries = entries.map_err(|error| {
            if error == SampleError::NoMatch {
                illegal(error)
            } else {
                limit(error)
            }
        })?;
        Ok(Entries {
            from: self.after(&[], self.position),
            of_games: kind.0,
            entries: entries.into(),
            switch,
        })
    }
}

#[pyclass(frozen, module = "inarow._native")]
pub struct Entries {
    from: Position,
    of_games: bool,
    entries: Mutex<inarow::Entries>,
    switch: Arc<Switch>,
}

#[pymethods]
impl Entries {
    /// Up to `count` more, and none at the end.
    fn take(&self, py: Python<'_>, count: usize) -> PyResult<Vec<Position>> {
        let convert = |entry: inarow::Entry| match self.of_games {
            true => self.from.after(&entry.moves, entry.position),
            false => Position {
                position: entry.position,
                start: entry.position,
                moves: Vec::new(),
                reading: self.from.reading.clone(),
            },
        };
        let take = || {
            self.entries
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .by_ref()
                .take(count)
                .map(|entry| entry.map(convert))
                .collect::<Result<_, _>>()
        };
        job::watch(py, &self.switch, take)?.map_err(limit)
    }
}
