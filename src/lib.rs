//! Exact analysis of noughts and crosses and every k-in-a-row game: any board up to 400 cells, any
//! line length, gravity and misère.
//!
//! ```
//! use inarow::{Game, Limits, Outcome, Position, Solver, Status};
//!
//! let position = Position::parse(Game::TICTACTOE, "X../.O./...")?;
//! // Somebody can still win, although perfect play draws.
//! assert_eq!(position.status(&Limits::default()), Some(Status::Winnable));
//! assert_eq!(Solver::default().value(&position), Some(Outcome::Draw));
//! # Ok::<(), inarow::ParseError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | hold a legal position | [`Position`] of a [`Game`] |
//! | say what has happened | [`Position::status`], or [`Batch`] for many |
//! | find perfect play | [`Solver`] |
//! | count positions and games | [`Game::count`] |
//! | go through each one | [`Position::positions`], [`Position::games`] |
//! | find the characters that words share | [`common_characters`] |
//!
//! An answer is exact or absent: whatever [`Limits`] leave unproved is `None` or an error, never a
//! guess. The library prints nothing. The default `cli` feature adds only the command line.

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
#[cfg(feature = "cli")]
mod merge;
mod notation;
mod position;
#[cfg(feature = "cli")]
mod records;
#[cfg(feature = "cli")]
mod render;
mod rules;
mod search;
mod shard;
mod sweep;

pub use analysis::{Analysis, MoveValue, Solver};
pub use common::{CommonCharacters, common_characters};
pub use detect::{Batch, BatchError};
pub use enumerate::{Games, Positions};
pub use kernel::CpuPath;
pub use limits::{Limits, Progress};
pub use notation::ParseError;
pub use position::{BoardError, MoveError, MoveFault, Position};
#[cfg(all(fuzzing, feature = "cli"))]
#[doc(hidden)]
pub use records::fuzz;
pub use rules::{Cell, Game, GameError, Mark, Outcome, Player, Status};
pub use search::Evaluation;
pub use sweep::{CountError, CountScope, Counts};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
