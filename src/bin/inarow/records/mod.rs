//! Data sets: reads files of positions, and writes them back with labels.
//!
//! A file's opening gives its [`container`], whose [`syntax`] cuts the [`stream`] of text into
//! records and splits those into [`cells`]. Under each likely [`splitting`], the first records and
//! their [`header`] make a [`sheet`]. There we [`find`] the [`place`] of the position: from
//! `--column`, else from the header's [`names`], else from the one [`claim`] that the content bears
//! out. That [`layout`] holds for the whole file, which a [`worker`] on each thread labels a chunk at
//! a time.

mod cells;
mod claim;
mod columns;
mod container;
mod data_set;
mod express;
mod fields;
mod find;
mod format;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod header;
mod json;
mod labeller;
mod layout;
mod names;
mod output;
mod place;
mod played;
mod run;
mod sheet;
mod source;
mod splitting;
mod stream;
mod surplus;
mod syntax;
mod threads;
mod worker;

use std::io;

pub(crate) use data_set::DataSet;
pub(crate) use fields::Fields;
pub(crate) use format::RecordFormat;
pub(crate) use labeller::{Labeller, VERDICTS};
pub(crate) use run::{Run, Summary};
pub(crate) use source::Source;

/// Why a whole file could not be labelled. A bad record is not such a reason.
#[derive(Debug)]
pub(crate) enum DataError {
    Read(io::Error),
    Write(io::Error),
    /// The file is damaged, ambiguous, past a limit, or holds no positions.
    Refused(String),
    /// `--column` names none of the file's columns.
    NoSuchColumn(String),
    Interrupted,
}

type Result<T, E = DataError> = std::result::Result<T, E>;

impl DataError {
    fn at(line: u64, cause: impl std::fmt::Display) -> Self {
        Self::Refused(format!("line {line}: {cause}"))
    }

    fn with_tip(self, tip: Option<&str>) -> Self {
        match (self, tip) {
            (Self::Refused(cause), Some(tip)) => Self::Refused(format!("{cause}\n  tip: {tip}")),
            (error, _) => error,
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
/// The notation is settled from this many records.
const SAMPLE: usize = 1000;
