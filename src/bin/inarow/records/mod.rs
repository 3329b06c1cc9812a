//! Data sets: reads files of positions, and writes them back with labels.
//!
//! A file's name or opening gives its [`container`], whose [`syntax`] cuts the [`stream`] of text
//! into records and splits those into [`cells`]. The first records make a [`sheet`], in which we
//! [`find`] the [`place`] of the position: from `--column`, else from the header's [`names`], else
//! from content that can be nothing else. That [`layout`] holds for the whole file, which a
//! [`worker`] on each thread labels a chunk at a time.

mod cells;
mod container;
mod data_set;
mod express;
mod fields;
mod find;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod json;
mod layout;
mod names;
mod output;
mod place;
mod played;
mod sheet;
mod source;
mod stream;
mod syntax;
mod threads;
mod worker;

use std::io;

pub(crate) use data_set::{DataSet, Run, Summary};
pub(crate) use fields::{Fields, Labeller, VERDICTS};
pub(crate) use output::RecordFormat;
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

impl DataError {
    fn at(line: u64, cause: impl std::fmt::Display) -> Self {
        Self::Refused(format!("line {line}: {cause}"))
    }
}

/// The most bytes in a record.
const MAX_BYTES: usize = inarow::Parser::MAX_BYTES;
/// As many as a spreadsheet has.
const MAX_COLUMNS: usize = 1 << 14;
/// A title and a header take at most this many rows.
const TOP_ROWS: usize = 32;
/// The notation is settled from this many records.
const SAMPLE: usize = 1000;
