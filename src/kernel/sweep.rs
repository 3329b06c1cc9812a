//! CPU-specific code for the sweep.
