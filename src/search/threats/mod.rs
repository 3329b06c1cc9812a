//! Wins by threats, in games without gravity or misère whose lines have 3 to 8 cells, with or without
//! exact k, and in renju. These searches can prove that the attacker wins, and never that they do not.
//!
//! The words are gomoku's, whatever the length of a line. A *four* is a move that threatens to make a
//! line. A *VCF*, a victory by continuous fours, is a win in which every move is a four. In a *VCT*, a
//! victory by continuous threats, every move would lead to a VCF if it were ignored.
//!
//! | Module | Its job |
//! |---|---|
//! | [`vcf`], [`vct`] | Quick depth-first searches, on one thread's [`Searcher`](searcher::Searcher) |
//! | [`tactics`] | The questions that the playing engine puts to those |
//! | [`pns`] | Proof-number search for any win, with those at its leaves and the network as its guide |
//! | [`win`], [`pool`] | A proved win, with its relevance zone; one copy of small wins that are equal |
//! | [`fouls`], [`passes`] | What renju's fouls add to all of those; what its passes add to a proof |
//! | [`cursor`], [`mod@write`] | Follow a win through the moves of a real game; write it out as a proof |
//! | [`save`], [`outline`] | Keep a win in a checkpoint; keep its top in a book |
//! | [`prover`], [`methods`] | What the searches for one player's wins share; those searches as steps of the portfolio |
//!
//! # Why the wins are sound
//!
//! The attacker may be held to any few moves. The defender may play anything, and a move of theirs
//! goes unsearched only for one of these reasons:
//!
//! - **Forced replies.** A four must be blocked, unless the defender can make a line.
//! - **Relevance zones.** A win stands if the defender gains a stone outside its zone, so it answers
//!   all those moves.
//! - **All defences at once.** A win that works when the defender is given the stones of several replies
//!   together also works against each of those replies alone.
//! - **Symmetry.** Where a position is its own image, a reply is answered as its image is.
//!
//! The second and third need an extra stone never to hurt the defender. So under exact k the
//! defender's longer runs are counted as lines, which can lose a win and never invent one. Under renju a
//! stone can hurt either side, but only near a ruling on a foul, and [`fouls`] puts those cells in the
//! zone. That is the assumption [`LocalDefence`](crate::game::LocalDefence), without which there is no
//! searcher.

mod cursor;
mod failures;
mod fouls;
mod memory;
mod methods;
pub(crate) mod outline;
mod passes;
pub(crate) mod pns;
mod pool;
mod prover;
mod replies;
mod save;
pub(crate) mod searcher;
pub(crate) mod tactics;
#[cfg(test)]
mod tests;
mod vcf;
mod vct;
mod win;
mod write;

pub(super) use memory::TreeMemory;
pub(super) use prover::{ThreatProver, provers};
