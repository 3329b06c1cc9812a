//! Strong play and estimates, for positions that cannot be solved in the time.
//!
//! Nothing here is a proof. It asks the provers' quick searches for forced wins and trusts them, but
//! it also drops unlikely moves and tells positions apart by a hash. So no prover may ask it anything.
//!
//! | Module | Its job |
//! |---|---|
//! | [`adviser`] | Runs a search within the limits, and reads the advice off its graph |
//! | [`ranking`] | Runs a short search that always repeats, for graded play |
//! | [`traps`] | Runs a search against a fallible opponent, where a draw is likely |
//! | [`playout`] | Monte Carlo search: which position to look at next |
//! | [`graph`] | The positions looked at so far, and how values go back up |
//! | [`assess`] | The first look at a position: its [`tactics`], and else the network's estimate |
//! | [`rollout`] | A first look with no network, for misère and for lengths of line that it does not know |

mod adviser;
pub(crate) mod assess;
mod chance;
pub(crate) mod graph;
pub(crate) mod playout;
mod ranking;
mod rollout;
mod tactics;
#[cfg(test)]
mod tests;
mod traps;
pub(crate) mod turn;

pub use adviser::Advice;
pub(crate) use adviser::{Adviser, Effort, ProvedMove};
pub use chance::Chance;
pub(crate) use ranking::rank;
pub(crate) use traps::{Daring, best_trap, has_room_for_traps};
