//! CPU-specific code for the text.
