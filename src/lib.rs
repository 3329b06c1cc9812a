//! Exact analysis of noughts and crosses and every k-in-a-row game.

// Crate-private helpers that only the command line calls.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod bench;
mod bits;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod common;
mod continuation;
mod detect;
mod enumerate;
mod geometry;
mod kernel;
mod limits;
mod machine;
mod notation;
mod position;
#[cfg(feature = "cli")]
mod records;
#[cfg(feature = "cli")]
mod render;
mod rules;
mod search;
mod shards;
mod sweep;

pub use analysis::{Analysis, MoveValue, Solver};
pub use common::{CommonCharacters, common_characters};
pub use detect::{Batch, BatchError};
pub use enumerate::{Games, Positions};
pub use kernel::CpuPath;
pub use limits::{Limits, Progress};
pub use notation::ParseError;
pub use position::{BoardError, MoveError, MoveFault, Position};
pub use rules::{Cell, Game, GameError, Mark, Outcome, Player, Status};
pub use search::Evaluation;
pub use sweep::{CountError, CountScope, Counts};
