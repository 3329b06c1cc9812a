//! The position as the engines hold it: two sets of stones, as narrow as the game allows.

use crate::game::{Bits, Game, Geometry, Outcome, Player, Symmetry};

/// Each player's stones. Unlike a [`Position`](super::Position), it has not been validated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Board<const N: usize>(pub(crate) [Bits<N>; 2]);

impl<const N: usize> Board<N> {
    /// From a number for each cell, which must be 0 if it is empty, 1 for A, and 2 or −1 for B.
    #[inline]
    pub(crate) fn of_numbers(cells: &[i8]) -> Self {
        // The product gathers the lowest bits of eight bytes in its top byte.
        let gather =
            |bytes: u64| (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56;
        let mut board = Self::default();
        let mut add = |eight: usize, bytes: u64| {
            // Only B's numbers have their second bit set.
            let is_b = bytes >> 1;
            for (stones, is_own) in board.0.iter_mut().zip([bytes & !is_b, is_b]) {
                stones.0[eight / 8] |= gather(is_own) << (eight % 8 * 8);
            }
        };
        let (eights, rest) = bytemuck::cast_slice::<_, u8>(cells).as_chunks();
        for (eight, &bytes) in eights.iter().enumerate() {
            add(eight, u64::from_le_bytes(bytes));
        }
        if !rest.is_empty() {
            let join = |bytes, &cell| bytes << 8 | u64::from(cell);
            add(eights.len(), rest.iter().rfold(0, join));
        }
        board
    }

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
    pub(crate) fn mover(&self) -> Player {
        Player::at_ply(self.ply())
    }

    #[inline(always)]
    pub(crate) fn without(self, cell: usize) -> Self {
        Self(self.0.map(|stones| stones.without(cell)))
    }

    /// The stones of `player` that can have been played last, lines apart.
    #[inline(always)]
    pub(crate) fn removable(&self, game: Game, player: Player) -> Bits<N> {
        if game.gravity() {
            self.stones(player) & !(self.occupied() << game.cols())
        } else {
            self.stones(player)
        }
    }

    #[inline(always)]
    pub(crate) fn with(mut self, player: Player, cell: usize) -> Self {
        self.0[player.index()] = self.stones(player).with(cell);
        self
    }

    pub(crate) fn swapped(self) -> Self {
        Self([self.0[1], self.0[0]])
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
            .skip(1)
            .map(|symmetry| self.map(symmetry))
            .fold(self, Self::min)
    }

    /// The lines that hold none of the opponent's stones, however few moves `player` has left. Under
    /// exact k, none of their own may lie just beyond.
    pub(crate) fn open_lines(
        self,
        geometry: &Geometry<N>,
        player: Player,
    ) -> impl Iterator<Item = Bits<N>> {
        geometry.lines_for(self.stones(player), !self.stones(player.opponent()))
    }

    /// How many lines `player` would have on average, if the empty cells were filled at random.
    pub(crate) fn expected_lines(self, geometry: &Geometry<N>, player: Player) -> f32 {
        let lacks = |line: Bits<N>| (line & !self.occupied()).len();
        let lines = self.open_lines(geometry, player);
        lines.map(|line| 1.0 / (1 << lacks(line)) as f32).sum()
    }

    /// Whether some line holds none of one player's stones, and the other has moves enough left to
    /// fill it.
    ///
    /// Without gravity this is exactly "some continuation has a winner". That player fills the
    /// line, and the opponent has enough other cells to play meanwhile; should a line come sooner,
    /// the game had a winner too. The player has no other move to make, so exact k changes nothing.
    #[inline]
    pub(crate) fn has_fillable_line(self, geometry: &Geometry<N>) -> bool {
        let game = geometry.game;
        let ply = self.ply();
        Player::BOTH
            .into_iter()
            .any(|player| match game.moves_left(player, ply) {
                left if left >= game.k() && !game.exact() => {
                    geometry.has_line(!self.stones(player.opponent()))
                }
                left => self
                    .open_lines(geometry, player)
                    .any(|line| (line & !self.stones(player)).len() <= left),
            })
    }

    /// The result of a legal position, if the game is over.
    #[inline(always)]
    pub(crate) fn outcome(self, geometry: &Geometry<N>) -> Option<Outcome> {
        let ply = self.ply();
        let last_mover = Player::at_ply(ply).opponent();
        let has_line = geometry.has_made(self.stones(last_mover));
        geometry.game.outcome_at(ply, has_line)
    }
}

impl Game {
    /// The result after `ply` moves, given whether the last mover `has_line`.
    #[inline(always)]
    pub(super) fn outcome_at(self, ply: usize, has_line: bool) -> Option<Outcome> {
        if has_line {
            Some(self.line_outcome(Player::at_ply(ply).opponent()))
        } else {
            (ply == self.cells()).then_some(Outcome::Draw)
        }
    }
}
