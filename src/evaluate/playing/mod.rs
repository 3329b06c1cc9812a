//! The networks that estimate who stands better, and which moves are worth a look.
//!
//! They see a position as a graph of open lines and their gaps ([`input`]), with no coordinates. So
//! one network serves every board size and line length, and a turned board looks the same to it.

pub(crate) mod input;
pub(crate) mod network;
mod sparse;
#[cfg(test)]
mod tests;
pub(crate) mod vector;

pub(crate) use input::{Encoder, Input, Situation};
pub(crate) use network::{Activations, Family, Network};
