//! What depends on an order of moves, for a block of positions at once: how a board was reached, and
//! under gravity how it might be filled.
//!
//! Each routine tries an order or two. Where that works it is a proof. The few other boards are left
//! to the searches in [`game`](crate::game), which try every order.

use super::labels::Detail;
use super::lines::{BlockFindings, LineKernel};
use super::slice::{Slice, Slices, blank};
use super::sliced_boards::BlockSlices;
use crate::runtime::Cpu;

/// On more cells than this, so few boards are won that it is quicker to check those singly.
const SHORT_GAME: usize = 64;

/// Boards that are being taken down.
struct Columns<'a, C> {
    cols: usize,
    /// The stones that are left. An empty row comes first, so that every cell has one above it.
    stones: &'a mut [Slice<C>],
    /// For each cell, where its stone is the last mover's.
    last: &'a [Slice<C>],
    lasts_turn: Slice<C>,
}

impl<C: Cpu> Columns<'_, C> {
    /// Takes the stone off `cell` where that `is_allowed` and is a legal turn, and says where it was.
    #[inline(always)]
    fn take(&mut self, cell: usize, is_allowed: Slice<C>) -> Slice<C> {
        let is_top = self.stones[self.cols + cell] & !self.stones[cell];
        let takes = is_top & is_allowed & !(self.last[cell] ^ self.lasts_turn);
        self.stones[self.cols + cell] &= !takes;
        self.lasts_turn ^= takes;
        takes
    }
}

impl LineKernel {
    /// Adds to `findings` what an order of moves shows.
    #[inline(always)]
    pub(super) fn try_orders<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        detail: Detail,
        findings: &mut BlockFindings<C>,
        cpu: C,
    ) {
        let has_gravity = self.game.gravity();
        if has_gravity {
            self.fill_in_turn(block, findings, cpu);
        }
        if detail != Detail::Unchecked {
            return;
        }
        if has_gravity {
            self.take_back(block, findings, cpu);
        } else if self.game.cells() <= SHORT_GAME && !self.game.exact() && !findings.won.is_none() {
            self.explain_runs(block, findings, cpu);
        }
    }

    /// Under gravity, finds the boards whose moves cannot be seen to be taken back. The numbers of stones are checked apart.
    #[inline(never)]
    fn take_back<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        findings: &mut BlockFindings<C>,
        cpu: C,
    ) {
        cpu.run(
            #[inline(always)]
            || {
                let mut room = Slices::new();
                let last = blank(&mut room, block.last.len());
                last.copy_from_slice(block.last);
                let mut reached = !findings.unexplained;
                // Under exact k a run need not have been a line, nor the last move's.
                if !findings.won.is_none() && !self.game.exact() {
                    reached = match self.game.k() {
                        4 => self.take_back_winning_move(block, last, 4),
                        k => self.take_back_winning_move(block, last, k),
                    };
                }
                reached &= !self.floats(block) & self.takes_down(block, last, !findings.won);
                findings.unexplained = !reached;
            },
        );
    }

    /// Where some stone has an empty cell below it.
    #[inline(always)]
    fn floats<C: Cpu>(&self, block: &BlockSlices<'_, C>) -> Slice<C> {
        let mut floats = Slice::NONE;
        for below in self.game.cols()..self.game.cells() {
            floats |= block.occupied(below - self.game.cols()) & !block.occupied(below);
        }
        floats
    }

    /// Where the players can take all the stones off the tops of the columns in turn. `last` has the last
    /// mover's stones, and `lasts_turn` says where that player begins.
    ///
    /// Two stones of one colour, one on the other, need a stone from elsewhere between them. So the
    /// columns that have such a pair go first, and the others are spent only when there is no choice.
    #[inline(always)]
    fn takes_down<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        last: &[Slice<C>],
        lasts_turn: Slice<C>,
    ) -> Slice<C> {
        let cols = self.game.cols();
        let cells = last.len();
        let (mut room, mut more_room) = (Slices::new(), Slices::new());
        let is_over_pair = blank(&mut room, cells);
        let stones = blank(&mut more_room, cols + cells);
        for cell in (0..cells).rev() {
            stones[cols + cell] = last[cell] | block.other[cell];
            if cell + cols < cells {
                let is_pair = !(last[cell] ^ last[cell + cols]);
                is_over_pair[cell] = is_pair | is_over_pair[cell + cols];
            }
        }
        let mut columns = Columns {
            cols,
            stones,
            last,
            lasts_turn,
        };
        // The cells before this one are empty on every board.
        let mut first = 0;
        loop {
            while first < cells && columns.stones[cols + first].is_none() {
                first += 1;
            }
            let mut moved = Slice::NONE;
            for (cell, &is_urgent) in (first..cells - cols).zip(&is_over_pair[first..]) {
                moved |= columns.take(cell, is_urgent);
            }
            for cell in first..cells {
                moved |= columns.take(cell, !moved);
            }
            if moved.is_none() {
                break;
            }
        }
        let mut left = Slice::NONE;
        for &stone in &*columns.stones {
            left |= stone;
        }
        !left
    }

    /// Finds the positions in which a player has a line once the players have filled the board in turn.
    /// They fill it row by row from the bottom, leftwards and then rightwards.
    #[inline(never)]
    fn fill_in_turn<C: Cpu>(
        &self,
        block: &BlockSlices<'_, C>,
        findings: &mut BlockFindings<C>,
        cpu: C,
    ) {
        // Under exact k a run may have grown too long.
        if self.game.exact() {
            findings.winnable = Slice::NONE;
            return;
        }
        let cols = self.game.cols();
        cpu.run(
            #[inline(always)]
            || {
                let (mut room, mut more_room) = (Slices::new(), Slices::new());
                let last = blank(&mut room, self.game.cells());
                let other = blank(&mut more_room, self.game.cells());
                let mut settled = findings.is_over();
                for is_leftwards in [true, false] {
                    let mut lasts_turn = Slice::NONE;
                    for row in (0..self.game.rows()).rev() {
                        for col in 0..cols {
                            let cell = row * cols + if is_leftwards { cols - 1 - col } else { col };
                            let is_empty = !block.occupied(cell);
                            last[cell] = block.last[cell] | is_empty & lasts_turn;
                            other[cell] = !last[cell];
                            lasts_turn ^= is_empty;
                        }
                    }
                    settled |= match self.game.k() {
                        4 => self.runs(last, 4) | self.runs(other, 4),
                        k => self.runs(last, k) | self.runs(other, k),
                    };
                    if settled.is_all() {
                        break;
                    }
                }
                findings.winnable = settled;
            },
        );
    }
}
