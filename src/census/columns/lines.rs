//! Which fillings of a side make lines with a given wall.

use super::cut::Cut;
use super::side::{Fillings, Side};
use super::stacks::{cells_of, tops};
use crate::game::{Bits, Board, Player};

/// The lines of one player that have the same cells in the wall.
struct Stub {
    cells: Bits<1>,
    /// Where one is made. Then for each column of the side, where one is made that misses its top.
    made: Vec<Fillings>,
}

/// The lines that lie within the wall and one side, for each player.
pub(super) struct SideLines([Vec<Stub>; 2]);

/// What one wall makes of a side's fillings.
#[derive(Default)]
pub(super) struct Sorted {
    /// Without a line.
    pub(super) free: Fillings,
    /// For each player: where that player alone has lines. Then for each column of the side and of
    /// the wall, where its top stone is on all of them too, so that it may have been the last.
    pub(super) won: [Vec<Fillings>; 2],
}

impl SideLines {
    pub(super) fn new(cut: &Cut<'_>, side: &Side) -> Self {
        let game = cut.geometry.game;
        Self(Player::BOTH.map(|player| {
            let mut stubs: Vec<Stub> = Vec::new();
            for line in cut.geometry.lines_in(cut.wall_cells | side.cells) {
                let cells = line & cut.wall_cells;
                let at = stubs
                    .iter()
                    .position(|stub| stub.cells == cells)
                    .unwrap_or_else(|| {
                        stubs.push(Stub {
                            cells,
                            made: vec![vec![0; side.all.len()]; 1 + side.cols.len()],
                        });
                        stubs.len() - 1
                    });
                let columns = side
                    .cols
                    .clone()
                    .map(|col| line & cells_of(game, col..col + 1));
                for (made, column) in stubs[at]
                    .made
                    .iter_mut()
                    .zip([Bits::EMPTY].into_iter().chain(columns))
                {
                    for (word, made) in made.iter_mut().enumerate() {
                        *made |= side.holding(player, line, word) & !side.topped(column, word);
                    }
                }
            }
            stubs
        }))
    }

    /// `columns` has the cells of each column of the wall.
    #[inline(always)]
    pub(super) fn sort(
        &self,
        cut: &Cut<'_>,
        side: &Side,
        wall: Board<1>,
        columns: &[Bits<1>],
        sorted: &mut Sorted,
    ) {
        let tops = tops(cut.geometry.game, wall);
        // At first these gather the lines that miss each top stone.
        for ((stubs, won), stones) in self.0.iter().zip(&mut sorted.won).zip(wall.0) {
            won.resize(1 + side.cols.len() + columns.len(), Vec::new());
            for fillings in won.iter_mut() {
                fillings.clear();
                fillings.resize(side.all.len(), 0);
            }
            let (of_side, of_wall) = won.split_at_mut(1 + side.cols.len());
            for stub in stubs {
                if stub.cells.is_subset(stones) {
                    for (all, made) in of_side.iter_mut().zip(&stub.made) {
                        join(all, made);
                    }
                    for (all, &column) in of_wall.iter_mut().zip(columns) {
                        if !stub.cells.intersects(tops & column) {
                            join(all, &stub.made[0]);
                        }
                    }
                }
            }
        }
        sorted.free.clone_from(&side.all);
        let [a, b] = &mut sorted.won;
        for (free, (a, b)) in sorted.free.iter_mut().zip(a[0].iter_mut().zip(&mut b[0])) {
            (*free, *a, *b) = (*free & !(*a | *b), *a & !*b, *b & !*a);
        }
        for won in &mut sorted.won {
            let (lined, columns) = won.split_at_mut(1);
            for column in columns {
                for (missed, lined) in column.iter_mut().zip(&lined[0]) {
                    *missed = lined & !*missed;
                }
            }
        }
    }
}

#[inline(always)]
fn join(all: &mut [u64], more: &[u64]) {
    for (all, more) in all.iter_mut().zip(more) {
        *all |= more;
    }
}
