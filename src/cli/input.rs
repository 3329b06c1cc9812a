//! Reads the position that a command is given.
