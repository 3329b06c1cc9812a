//! Exact analysis of noughts and crosses (tic-tac-toe) and every k-in-a-row game: any board up to
//! 400 cells, any line length, gravity, misère, exact k and renju.
//!
//! ```
//! use inarow::{Census, Game, Limits, Outcome, Position, Solver, Status, Subject};
//!
//! // A position is always legal. Read it from a board or from moves.
//! let position = Position::parse(Game::TICTACTOE, "X../.O./...")?;
//! assert_eq!(position.status(&Limits::default()), Some(Status::Winnable));
//!
//! // A solver finds perfect play, and remembers what it proves.
//! let solver = Solver::default();
//! let solution = solver.solve(&position);
//! assert_eq!(solution.value, Some(Outcome::Draw));
//! let next = position.play(solution.cell.unwrap())?;
//! assert_eq!(solver.analyse(&next).moves.len(), 6);
//!
//! // A census covers the whole game.
//! let report = Census::new(Game::TICTACTOE).run(&Limits::default())?;
//! assert_eq!(report.total(Subject::Games), Some(255_168_u32.into()));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | hold a legal position | [`Position`] of a [`Game`] |
//! | read one in a given notation or marks | [`Parser`] |
//! | say what has happened | [`Position::status`], or [`Batch`] and [`CellReader`] for many |
//! | solve, analyse, advise, review, play, build a graph | [`Solver`] |
//! | play at any strength, with games that repeat | [`Opponent`] |
//! | find every solution of a puzzle, or make puzzles | [`Solver::puzzle`], [`Composer`] |
//! | look for a win by threats, within a quota of nodes | [`ThreatSearch`] |
//! | write a proof, and check one | [`Solver::write_proof`], [`verify`] |
//! | count positions and games | [`Census`] |
//! | list, filter and sample them | [`List`] |
//! | stop a long job, and go on later | [`Checkpoint`] |
//! | split a job among machines | [`Census::shard`], [`Solver::solve_shard`], [`ShardFile::merge`] |
//! | make a picture or a page | [`draw`] |
//! | find the characters that words share | [`common_characters`] |
//!
//! An answer is exact or absent: whatever [`Limits`] leave unproved is `None` or an error, never a
//! guess. Estimates have types of their own, [`Advice`] and [`Chance`]. The library prints nothing, and also runs on `wasm32-unknown-unknown`. The default `cli`
//! feature adds only the command line, which uses nothing but what is shown here.

mod advice;
mod analysis;
mod census;
mod common;
mod detect;
pub mod draw;
mod evaluate;
mod game;
mod notation;
mod proof;
mod runtime;
mod search;
#[cfg(any(test, feature = "train"))]
pub mod train;

pub use advice::{Advice, Chance};
pub use analysis::{
    Analysis, Atlas, Book, BookError, CheckError, CheckedWin, Checkpoint, CheckpointError,
    Checkpointed, Choice, Composer, Edge, Explanation, Graph, GraphError, GraphOptions, Level,
    MergeError, Merged, MoveReason, MoveValue, NextRun, Node, Opponent, ProofError, Puzzle,
    PuzzleKind, PuzzleOptions, Reason, Review, ReviewedMove, ShardFile, Solution, Solver,
    SplitError, Strength, StrengthError, Verdict, WinningLine,
};
pub use census::{
    Census, Column, CountError, Entries, Entry, List, Perft, Report, SampleError, StopAt, Subject,
};
pub use common::{CommonCharacters, common_characters};
pub use detect::{Batch, BatchError, BoardStatus, CellReader};
pub use evaluate::{Weights, WeightsError};
pub use game::{
    BoardError, Cell, Foul, Game, GameError, Mark, MoveError, MoveFault, Outcome, Player, Position,
    Status,
};
pub use notation::{
    Marks, Notation, ParseError, ParseErrorKind, Parser, Reader, Reading, Setting, StatedRules,
    Unproved, Unsettled, Written,
};
pub use num_bigint::BigUint;
pub use proof::{Claim, VerifyError, verify};
pub use runtime::{CpuPath, FileLock, Limits, Progress, Shard, ShardError, Stopped};
pub use search::{Evaluation, ForcedWin, ThreatSearch};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
