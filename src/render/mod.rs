//! Writes answers as text, JSON, CSV and pictures, each onto an `impl Write`.

pub(crate) mod analysis;
pub(crate) mod count;
pub(crate) mod grid;
pub(crate) mod json;
pub(crate) mod page;
pub(crate) mod palette;
pub(crate) mod review;
pub(crate) mod svg;
pub(crate) mod tree;
pub(crate) mod words;
