//! Visits every position of a game, a machine word at a time.
