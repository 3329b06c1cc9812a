//! Writes answers as text, JSON, CSV and pictures, each onto an `impl Write`.

pub(crate) mod count;
pub(crate) mod json;
pub(crate) mod words;
