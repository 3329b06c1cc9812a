//! The rules, and the legal positions under them.

mod bits;
pub(crate) mod continuation;
mod dead_ends;
mod geometry;
mod position;
mod rules;
mod variant;
mod words;

pub(crate) use bits::{Bits, MAX_WORDS, WideBits, with_width, wordwise};
pub(crate) use geometry::{Direction, Geometry, Symmetry, off_centre};
pub(crate) use position::{Board, drop_order, exact_order};
pub use position::{BoardError, MoveError, MoveFault, Position};
pub(crate) use rules::{Goal, Length, Monotone, Placement, Rules};
pub use variant::{Game, GameError};
pub use words::{Cell, Mark, Outcome, Player, Status};
