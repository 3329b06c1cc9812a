//! Labels the records of a file on every thread, and writes them out in order.
//!
//! A [`Run`] cuts the file into chunks. A [`worker`] reads the positions of a chunk, has the
//! [`Labeller`] work out their [`Fields`], and gives each record to the [`output`].

mod batch;
mod fields;
mod format;
mod labeller;
mod output;
mod run;
mod speller;
mod threads;
mod worker;

pub(crate) use fields::Fields;
pub(crate) use format::RecordFormat;
pub(super) use format::{unguarded, unprefixed};
pub(crate) use labeller::{Labeller, VERDICTS};
pub(crate) use run::{Run, Summary};
