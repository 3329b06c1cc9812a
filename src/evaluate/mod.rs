//! Guesses about positions: line patterns that are kept move by move, the network that reads them,
//! and fitted weights.
//!
//! The counts of stones in lines are exact, and searches may rely on them. Every weight and score
//! only orders moves, so it can change how long a proof takes and never what is proved.
//! `src/train` makes the files in `weights`.

pub(crate) mod features;
pub(crate) mod fitted;
pub(crate) mod lanes;
mod line_counts;
mod line_map;
pub(crate) mod network;
pub(crate) mod playing;
mod quantised;
mod side;
#[cfg(test)]
mod tests;
mod weights;

pub(crate) use features::{Features, Threat};
pub(crate) use line_counts::{Bookmark, CLOSED_THREE, Gaps, LineCounts};
pub(crate) use line_map::{LINE_LENGTHS, LineMap};
pub(crate) use network::{Activations, Networks};
pub(crate) use quantised::QuantisedNetworks;
pub(crate) use side::{Side, Stones, stones_of, with_stone};
pub use weights::{Weights, WeightsError};
