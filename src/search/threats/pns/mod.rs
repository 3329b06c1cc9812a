//! Proof-number search for the attacker's win, guided by the network.
//!
//! The tree grows one leaf at a time, in three steps, of which only the second is slow. Threads do all three
//! side by side, and each locks only the one node that it is at.
//!
//! 1. [`Tree::select`] walks down to the leaf that most needs work.
//! 2. [`Expander::expand`] looks for a quick win there, or else lists the moves with a guess at what
//!    each will cost.
//! 3. [`Tree::store`] keeps the result, and [`Tree::back_up`] takes it up the tree.
//!
//! The numbers only steer. A node is won when it holds a [`Win`](super::win::Win), which is built
//! from its children's, whatever the numbers say. There are no disproof numbers, since the attacker
//! tries too few moves for a failure to prove anything.

mod afresh;
mod expand;
mod forget;
mod garbage;
mod node;
mod path;
mod save;
mod select;
mod table;
mod templates;
mod tree;

pub(crate) use expand::Expander;
#[cfg(any(test, feature = "train"))]
pub(crate) use expand::HOPELESS;
#[cfg(any(test, feature = "train"))]
pub(crate) use node::{Expansion, NodeId, TreeEdge, TreeNode};
pub(crate) use path::Path;
pub(crate) use tree::{ROOT, Tree};

/// Which moves the attacker tries.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Attacks {
    /// Moves that would lead to a VCF if they were ignored, so the tree looks for a VCT. It finds
    /// the wins that the network does not expect, so it heeds the network's costs less.
    Threats,
    /// The moves that the network likes best, quiet ones included.
    Likeliest,
}
