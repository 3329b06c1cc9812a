//! The networks' files. A native build carries them. WebAssembly is handed them while it runs, so that
//! a page fetches only those that its game needs.

use std::sync::OnceLock;

use super::Networks;
use super::playing::Network;

/// The weights of one network, which are a file in `src/evaluate/weights`.
///
/// Only WebAssembly needs to know of them. There a solver has none until they are
/// [supplied](Self::supply). Without them its proofs are as exact but slower, and its advice is weaker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Weights {
    /// They order the moves in a search for wins by threats.
    Threats,
    /// They give advice on open boards.
    OpenAdvice,
    /// They give advice under gravity.
    GravityAdvice,
}

/// The bytes are too many or too few to be the [`Weights`] that they were given as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("these are not the weights of {}, or they are cut short", .0.file_name())]
pub struct WeightsError(Weights);

static SUPPLIED: [OnceLock<Vec<u8>>; Weights::ALL.len()] = [const { OnceLock::new() }; _];

impl Weights {
    /// Every one of them.
    pub const ALL: &[Self] = &[Self::Threats, Self::OpenAdvice, Self::GravityAdvice];

    /// The name of their file.
    pub fn file_name(self) -> &'static str {
        match self {
            Self::Threats => "threats.bin",
            Self::OpenAdvice => "advice-open.bin",
            Self::GravityAdvice => "advice-gravity.bin",
        }
    }

    /// Hands over the file's bytes, which must happen before the first search. Only the first call
    /// counts, and a build that carries the file keeps its own.
    ///
    /// # Errors
    /// If the bytes do not fit the network.
    pub fn supply(self, bytes: Vec<u8>) -> Result<(), WeightsError> {
        let fits = match self {
            Self::Threats => Networks::from_bytes(&bytes).is_some(),
            Self::OpenAdvice | Self::GravityAdvice => Network::from_bytes(&bytes).is_some(),
        };
        if !fits {
            return Err(WeightsError(self));
        }
        SUPPLIED[self as usize].get_or_init(|| bytes);
        Ok(())
    }

    /// `None` only in WebAssembly, until they are supplied.
    pub(crate) fn bytes(self) -> Option<&'static [u8]> {
        cfg_select! {
            target_family = "wasm" => SUPPLIED[self as usize].get().map(Vec::as_slice),
            _ => Some(match self {
                Self::Threats => include_bytes!("weights/threats.bin"),
                Self::OpenAdvice => include_bytes!("weights/advice-open.bin"),
                Self::GravityAdvice => include_bytes!("weights/advice-gravity.bin"),
            }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_file_is_taken_and_a_cut_one_is_refused() {
        for &weights in Weights::ALL {
            let file = weights.bytes().unwrap();
            assert_eq!(weights.supply(file.to_vec()), Ok(()));
            let error = weights.supply(file[2..].to_vec()).unwrap_err();
            assert!(error.to_string().contains(weights.file_name()));
        }
    }
}
