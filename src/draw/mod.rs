//! Pictures and pages, each onto an `impl Write`. They read without colour.
//!
//! ```
//! use inarow::{Game, Position, Solver, draw};
//!
//! let mut svg = Vec::new();
//! draw::analysis(&mut svg, &Solver::default().analyse(&Position::new(Game::TICTACTOE)))?;
//! assert!(svg.starts_with(b"<svg"));
//! # Ok::<(), std::io::Error>(())
//! ```

mod analysis;
mod counts;
mod graph;
mod page;
mod svg;

pub use analysis::analysis;
pub use counts::counts;
pub use graph::{graph, graph_dot};
pub use page::page;
