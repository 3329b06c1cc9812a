//! The position as the engines hold it: two sets of stones, as narrow as the game allows.

use crate::bits::Bits;
use crate::geometry::{Geometry, Symmetry};
use crate::rules::Player;

/// Each player's stones. Unlike a [`Position`](super::Position), it has not been validated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Board<const N: usize>(pub(crate) [Bits<N>; 2]);

impl<const N: usize> Board<N> {
    #[inline(always)]
    pub(crate) fn stones(&self, player: Player) -> Bits<N> {
        self.0[player.index()]
    }

    #[inline(always)]
    pub(crate) fn occupied(&self) -> Bits<N> {
        self.0[0] | self.0[1]
    }

    #[inline(always)]
    pub(crate) fn ply(&self) -> usize {
        self.occupied().len()
    }

    #[inline(always)]
    pub(crate) fn with(mut self, player: Player, cell: usize) -> Self {
        self.0[player.index()] = self.stones(player).with(cell);
        self
    }

    #[inline(always)]
    pub(crate) fn resize<const M: usize>(self) -> Board<M> {
        Board([self.0[0].resize(), self.0[1].resize()])
    }

    pub(crate) fn map(self, symmetry: &Symmetry) -> Self {
        Self(self.0.map(|stones| symmetry.map(stones)))
    }

    /// The least board of this one's symmetry class.
    pub(crate) fn canonical(self, group: &[Symmetry]) -> Self {
        group
            .iter()
            .map(|symmetry| self.map(symmetry))
            .fold(self, Self::min)
    }

    /// The lines that hold none of the opponent's stones, however few moves `player` has left.
    pub(crate) fn open_lines(
        self,
        geometry: &Geometry<N>,
        player: Player,
    ) -> impl Iterator<Item = Bits<N>> {
        geometry.lines_in(!self.stones(player.opponent()))
    }
}
