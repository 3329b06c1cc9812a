//! Lists positions and games, draws from them, and counts games.

mod binomials;
mod count;
mod list;

pub(crate) use count::{CountError, StopAt, count_games, count_paths};
pub(crate) use list::{Cursor, Entry, Kind, Query, SampleError, stream};
pub use list::{Games, Positions};
