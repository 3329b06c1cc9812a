//! Text to positions.
