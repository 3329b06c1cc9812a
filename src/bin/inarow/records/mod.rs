//! Data sets: reads files of positions, and writes them back with labels.
//!
//! A *record* is what gets one label: a line, a row of a table, a JSON object or a game in SGF. Its
//! *cells* are its values, as in a spreadsheet, and need not be the cells of a board.
//!
//! - [`cut`] cuts a stream of bytes into records, and splits those into cells.
//! - [`infer`] looks at the first records, and works out where their positions are and how they are
//!   written. In doubt it refuses the file.
//! - The result is a [`layout`], which reads the position in any record of that file.
//! - [`label`] does so on every thread, a chunk of records at a time, and writes them out in order.
//!
//! The commands see a [`DataSet`], which is a file together with its layout.

mod cut;
mod data_set;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod infer;
mod label;
mod layout;

use std::io;

pub(crate) use cut::{Source, Unit};
pub(crate) use data_set::DataSet;
pub(crate) use infer::{FileArgs, Request};
pub(crate) use label::{Fields, Labeller, RecordFormat, Run, Summary, VERDICTS};

/// Why a whole file could not be labelled. A bad record is not such a reason.
#[derive(Debug)]
pub(crate) enum DataError {
    Read(io::Error),
    Write(io::Error),
    /// The file is damaged, ambiguous, past a limit, or holds no positions.
    Refused(String),
    /// A flag names a column or a list that the file does not have.
    NoSuchColumn(String),
    Interrupted,
}

type Result<T, E = DataError> = std::result::Result<T, E>;

impl DataError {
    fn with_tip(self, tip: impl std::fmt::Display) -> Self {
        match self {
            Self::Refused(cause) => Self::Refused(format!("{cause}\n  tip: {tip}")),
            other => other,
        }
    }
}

/// For a failure to read.
impl From<io::Error> for DataError {
    fn from(error: io::Error) -> Self {
        match crate::text::fault_in_content(&error) {
            Some(cause) => Self::Refused(cause),
            None => Self::Read(error),
        }
    }
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(DataError::Refused(cause.into()))
}

/// The most bytes in a record.
const MAX_BYTES: usize = inarow::Parser::MAX_BYTES;
/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 1 << 14;
/// A title and a header take at most this many rows.
const TOP_ROWS: usize = 32;
/// The layout is inferred from this many records.
const SAMPLE: usize = 1000;
