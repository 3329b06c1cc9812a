//! Positions from text: one by itself, or a column of them.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Instant;

use inarow::{
    Game, Limits, Notation, ParseError, Parser, Player, Position, Reader, Reading, Setting, Written,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arrays::{self, NO_CELL};
use crate::{illegal_error, job, limit_error};

/// How many texts from the top of a column settle its notation.
const SAMPLE: usize = 1000;

/// How many later texts, of those that the notation fails on, get a say in it too.
const LATE_SAMPLE: usize = 100;

/// The texts that a thread takes at a time.
const CHUNK: usize = 1000;

pub fn parser(game: Game, notation: Option<&str>) -> PyResult<Parser> {
    let Some(name) = notation else {
        return Ok(Parser::new(game));
    };
    let names: Vec<_> = Notation::ALL.iter().map(Notation::to_string).collect();
    match names.iter().position(|known| known == name) {
        Some(index) => Ok(Parser::new(game).with_notation(Notation::ALL[index])),
        None => Err(PyValueError::new_err(format!(
            "notation must be one of {}",
            names.join(", ")
        ))),
    }
}

/// The exception for `error`, with its advice in Python's terms. `index` is the text's place in a column.
pub fn refusal(error: ParseError, index: Option<usize>) -> PyErr {
    let error = error.naming(|setting| match setting {
        Setting::Notation(notation) => format!("notation=\"{notation}\""),
        Setting::Marks(marks) => format!(
            "Game.position(marks=\"{}\")",
            marks.as_deref().unwrap_or("FIRST,SECOND,EMPTY")
        ),
        Setting::First(mark) => format!("Game(first=\"{mark}\")"),
        Setting::Gravity => "Game(gravity=True)".to_owned(),
        Setting::Exact => "Game(exact=True)".to_owned(),
        Setting::Misere => "Game(misere=True)".to_owned(),
        Setting::Ignore(name) => format!("a text without {name}"),
        Setting::BottomFirst => "numpy.flipud".to_owned(),
        Setting::FirstToMove => "an array, with layout=".to_owned(),
        _ => "another Game".to_owned(),
    });
    let message = match index {
        Some(index) => format!("board {index}: {error}"),
        None => error.to_string(),
    };
    if error.unproved().is_some() {
        limit_error(message)
    } else {
        illegal_error(message)
    }
}

/// A column of texts, once it has been read.
pub struct ReadColumn {
    /// As in [`arrays`]. A missing or bad text has left an illegal board.
    pub boards: Vec<i8>,
    /// By index, the set-up positions, whose cells do not say whose turn it is, and those that a foul
    /// has ended.
    pub set_up: HashMap<usize, Position>,
    /// The indices of the texts that could not be read.
    failed: Vec<usize>,
}

/// Numbered moves can be counted in several ways, so a whole column is read in the one way that fits
/// it. It is refused if there is none, or more than one. The time is for the whole call.
pub fn read_column(
    parser: &Parser,
    texts: &[Option<String>],
    limits: &Limits,
) -> PyResult<ReadColumn> {
    let column = Column {
        parser,
        texts,
        limits,
        started: Instant::now(),
    };
    let is_telling = |&index: &usize| {
        texts[index]
            .as_deref()
            .is_some_and(|text| !is_empty_board(text))
    };
    let mut sample: Vec<_> = (0..texts.len()).filter(is_telling).take(SAMPLE).collect();
    let reader = column.settle(&sample)?;
    let read = column.read(&reader, &sample);

    // The first 0 among columns that seemed to count from 1 may come at any row.
    let last_sampled = sample.last().copied();
    let mut late = read
        .failed
        .iter()
        .filter(|&&index| Some(index) > last_sampled)
        .peekable();
    if late.peek().is_none() {
        return Ok(read);
    }
    sample.extend(late.take(LATE_SAMPLE));
    let revised = column.settle(&sample)?;
    Ok(if revised.how() == reader.how() {
        read
    } else {
        column.read(&revised, &sample)
    })
}

struct Column<'a> {
    parser: &'a Parser,
    texts: &'a [Option<String>],
    limits: &'a Limits,
    started: Instant,
}

impl Column<'_> {
    fn written(&self, index: usize) -> Written<'_> {
        Written::Text(self.texts[index].as_deref().unwrap_or_default().into())
    }

    /// The reader for the notation of the texts at the indices in `sample`.
    fn settle(&self, sample: &[usize]) -> PyResult<Reader> {
        let records: Vec<_> = sample.iter().map(|&index| self.written(index)).collect();
        let reader = self.parser.settle(&records);
        reader.map_err(|it| refusal(it.error, sample.get(it.record).copied()))
    }

    fn read(&self, reader: &Reader, sample: &[usize]) -> ReadColumn {
        let game = self.parser.game();
        let has_numbered_moves = sample
            .iter()
            .find_map(|&index| reader.reading(&self.written(index), &self.remaining()).ok())
            .is_none_or(|reading| is_numbered(&reading));
        let mut boards = vec![NO_CELL; self.texts.len() * game.cells()];
        let set_up = Mutex::new(HashMap::new());
        let failed = Mutex::new(Vec::new());
        let chunks = boards.chunks_mut(CHUNK * game.cells()).enumerate();
        job::for_each_in_parallel(self.limits, chunks, |(chunk, boards)| {
            for (index, board) in (chunk * CHUNK..).zip(boards.chunks_mut(game.cells())) {
                let Some(text) = &self.texts[index] else {
                    continue;
                };
                match self.read_one(text, reader, has_numbered_moves) {
                    Ok(position) if position.is_set_up() || position.foul().is_some() => {
                        set_up.lock().expect(NO_PANIC).insert(index, position);
                    }
                    Ok(position) => arrays::write_board(&position, board),
                    Err(error) => match error.unproved() {
                        // Its legality is open, so it goes on, to be called unknown and not illegal.
                        Some(unproved) => write_marks(game, &unproved.board, board),
                        None => failed.lock().expect(NO_PANIC).push(index),
                    },
                }
            }
        });
        let mut failed = failed.into_inner().expect(NO_PANIC);
        failed.sort_unstable();
        ReadColumn {
            boards,
            set_up: set_up.into_inner().expect(NO_PANIC),
            failed,
        }
    }

    /// A text in another notation than the column's is read by itself. But in a column of numbered
    /// moves, numbers that fail are a bad game, and are not counted in some other way.
    fn read_one(
        &self,
        text: &str,
        reader: &Reader,
        has_numbered_moves: bool,
    ) -> Result<Position, ParseError> {
        let game = self.parser.game();
        if is_empty_board(text) {
            return Ok(Position::new(game));
        }
        let limits = self.remaining();
        reader
            .read(&Written::Text(text.into()), &limits)
            .or_else(|error| match self.parser.parse(text, &limits) {
                Ok(alone) if !(has_numbered_moves && is_numbered(&alone)) => Ok(alone.position),
                Err(alone) if alone.unproved().is_some() => Err(alone),
                _ => Err(error),
            })
    }

    fn remaining(&self) -> Limits {
        job::remaining(self.limits, self.started)
    }
}

const NO_PANIC: &str = "nothing panics while it holds the lock";

/// These say nothing about the notation.
fn is_empty_board(text: &str) -> bool {
    matches!(text, "" | "[]")
}

fn is_numbered(reading: &Reading) -> bool {
    let is_named = matches!(
        reading.notation(),
        None | Some(Notation::Names | Notation::Letters)
    );
    reading.moves.is_some() && !is_named
}

/// `rows` is a board in X, O and dots, with `/` between its rows.
fn write_marks(game: Game, rows: &str, board: &mut [i8]) {
    let marks = rows.chars().filter(|&mark| mark != '/');
    for (byte, mark) in board.iter_mut().zip(marks) {
        let owner = Player::BOTH
            .into_iter()
            .find(|&player| game.mark(player).as_char() == mark);
        *byte = arrays::byte_of(owner);
    }
}
