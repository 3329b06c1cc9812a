//! CPU-specific code for the search.
