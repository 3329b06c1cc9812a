//! The rules, and the legal positions under them.

mod assumptions;
mod bits;
pub(crate) mod continuation;
mod dead_ends;
mod geometry;
mod position;
pub(crate) mod renju;
mod rules;
mod symmetry;
mod variant;
mod words;

pub(crate) use assumptions::{
    FollowUpPlay, Forgettable, LocalDefence, Monotone, MonotoneDefence, StrategyStealing,
    SwappableColours,
};
pub(crate) use bits::{Bits, MAX_WORDS, WideBits, with_one_or_all_words, with_width, wordwise};
pub(crate) use geometry::{Direction, Geometry, off_centre};
pub(crate) use position::{Board, drop_order, exact_order};
pub use position::{BoardError, MoveError, MoveFault, Position};
pub use renju::Foul;
pub(crate) use renju::{RenjuBoard, Ruling};
pub(crate) use rules::{Goal, Length, Placement, Rules};
pub(crate) use symmetry::Symmetry;
pub use variant::{Game, GameError};
pub use words::{Cell, Mark, Outcome, Player, Status};
