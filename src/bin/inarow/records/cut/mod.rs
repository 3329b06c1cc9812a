//! From bytes to records and their cells. Nothing here knows what a position is.

mod csv;
pub(super) mod json;
pub(super) mod json_ends;
mod json_places;
mod record;
mod rif;
mod source;
mod stream;
mod syntax;
pub(super) mod words;

pub(super) use record::{Cell, Record, TOO_WIDE, is_comment, is_prose};
pub(crate) use source::Source;
pub(crate) use stream::Unit;
pub(super) use stream::{Chunk, Stream};
pub(super) use syntax::{Syntax, game_tree_end};
