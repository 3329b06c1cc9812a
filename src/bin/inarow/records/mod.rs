//! Data sets: reads files of positions, and writes them back with labels.
//!
//! [`source`] turns a file into text, and [`sniff`] works out its [`layout`] from the first records.
//! [`chunks`] then cuts it between records, a [`worker`] on each thread labels the chunks, and
//! [`pipeline`] writes them in order.

mod answers;
mod arff;
mod cells;
mod chunks;
mod crew;
mod fields;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod head;
mod json;
mod kind;
mod layout;
mod output;
mod pipeline;
mod place;
mod recent;
mod sheet;
mod sniff;
mod source;
mod syntax;
mod worker;

use std::io;

pub(crate) use fields::{Fields, Labeller};
pub(crate) use output::RecordFormat;
pub(crate) use pipeline::{DataSet, Summary};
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

const MAX_BYTES: usize = inarow::Parser::MAX_BYTES;
const MAX_NESTING: usize = inarow::Parser::MAX_NESTING;
