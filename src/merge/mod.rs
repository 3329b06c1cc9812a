//! The files that shards of `count` and `solve` write, and how they are joined.

mod file;
mod set;
pub(crate) mod solve;

pub(crate) use file::{Job, ShardFile, write};
pub(crate) use set::{MergeError, check_one_job, in_order};
