//! Data sets: reads files of positions, and writes them back with labels.

mod fields;

pub(crate) use fields::{Fields, Labeller, RecordFormat};
