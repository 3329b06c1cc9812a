//! A validated game, and the words used to talk about it.

mod game;
mod words;

pub use game::{Game, GameError};
pub use words::{Cell, Mark, Outcome, Player, Status};
