//! Pictures and pages, each onto an `impl Write`. They read without colour.
//!
//! ```
//! use inarow::{Game, Parser, Solver, draw};
//!
//! let mut svg = Vec::new();
//! let start = Parser::new(Game::TICTACTOE).empty();
//! draw::analysis(&mut svg, &Solver::default().analyse(&start.position), &start)?;
//! assert!(svg.starts_with(b"<svg"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod analysis;
mod board;
mod counts;
mod go_board;
mod graph;
mod page;
mod svg;
mod worksheet;

pub use analysis::analysis;
pub use counts::counts;
pub use graph::{graph, graph_dot};
pub use page::page;
pub use worksheet::{position, puzzles, worksheet};
