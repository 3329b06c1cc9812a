//! ProofTable keys, turned so that symmetric positions share an entry.

use crate::game::{Bits, Game, Symmetry};

/// Two sets of cells that fix a node's result.
pub(super) type Key<const N: usize> = [Bits<N>; 2];

/// Later than this, positions are too seldom symmetric to each other to repay the turning.
const LAST_TURNED_PLY: usize = 6;

/// A game's symmetries other than the identity, each with its inverse.
pub(super) struct Frames(Vec<[Symmetry; 2]>);

/// The turn from a position to its entry in the table.
#[derive(Clone, Copy)]
pub(super) struct Frame<'a>(Option<&'a [Symmetry; 2]>);

impl Frames {
    pub(super) fn new(game: Game, enabled: bool) -> Self {
        let group = if enabled {
            Symmetry::group(game)
        } else {
            Vec::new()
        };
        Self(
            group
                .iter()
                .skip(1)
                .map(|turn| [turn.clone(), turn.inverse()])
                .collect(),
        )
    }

    /// The key to file a node under. Any image of `key` is sound, since each is a position with
    /// the same result.
    #[inline]
    pub(super) fn file<const N: usize>(&self, key: Key<N>, ply: usize) -> (Key<N>, Frame<'_>) {
        if ply > LAST_TURNED_PLY {
            return (key, Frame(None));
        }
        self.least(key)
    }

    fn least<const N: usize>(&self, key: Key<N>) -> (Key<N>, Frame<'_>) {
        let images = self
            .0
            .iter()
            .map(|pair| (key.map(|set| pair[0].map(set)), Frame(Some(pair))));
        images.fold((key, Frame(None)), |least, image| {
            if image.0 < least.0 { image } else { least }
        })
    }
}

impl Frame<'_> {
    /// From the position to the table.
    #[inline]
    pub(super) fn store<const N: usize>(self, set: Bits<N>) -> Bits<N> {
        self.0.map_or(set, |[turn, _]| turn.map(set))
    }

    /// From the table to the position.
    #[inline]
    pub(super) fn load<const N: usize>(self, set: Bits<N>) -> Bits<N> {
        self.0.map_or(set, |[_, back]| back.map(set))
    }

    #[inline]
    pub(super) fn store_cell(self, cell: usize) -> usize {
        self.0.map_or(cell, |[turn, _]| turn.map_cell(cell))
    }

    #[inline]
    pub(super) fn load_cell(self, cell: usize) -> usize {
        self.0.map_or(cell, |[_, back]| back.map_cell(cell))
    }
}
