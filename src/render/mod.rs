//! Writes answers as text, JSON, CSV and pictures, each onto an `impl Write`.

pub(crate) mod analysis;
pub(crate) mod count;
pub(crate) mod grid;
pub(crate) mod json;
pub(crate) mod palette;
pub(crate) mod svg;
pub(crate) mod words;
