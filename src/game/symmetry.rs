//! The maps of the board that leave a game's rules unchanged.

use crate::game::{Bits, Cell, Game};

/// The bits of a symmetry's number, in the order in which they apply.
const MIRROR: u8 = 1;
const FLIP: u8 = 2;
const TRANSPOSE: u8 = 4;

/// A rotation or reflection of the board, as the image of each cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry(Vec<u16>);

impl Symmetry {
    /// The group of `game`: each distinct map once, the identity first. Gravity leaves only the
    /// left-right mirror.
    pub(crate) fn group(game: Game) -> Vec<Self> {
        let mut group = Vec::new();
        for symmetry in Self::numbered(game) {
            if !group.contains(&symmetry) {
                group.push(symmetry);
            }
        }
        group
    }

    /// The maps by their numbers in a proof, with repeats on a board of one row or column.
    pub(crate) fn numbered(game: Game) -> Vec<Self> {
        let last = if game.gravity() {
            MIRROR
        } else if game.rows() == game.cols() {
            MIRROR | FLIP | TRANSPOSE
        } else {
            MIRROR | FLIP
        };
        let image = |number: u8, index| {
            let mut row = game.cell(index).row();
            let mut col = game.cell(index).col();
            if number & MIRROR != 0 {
                col = game.cols() - 1 - col;
            }
            if number & FLIP != 0 {
                row = game.rows() - 1 - row;
            }
            if number & TRANSPOSE != 0 {
                std::mem::swap(&mut row, &mut col);
            }
            game.index(Cell::new(row as u8, col as u8)) as u16
        };
        let symmetry = |number| Self((0..game.cells()).map(|cell| image(number, cell)).collect());
        (0..=last).map(symmetry).collect()
    }

    /// The map that undoes this one.
    pub(crate) fn inverse(&self) -> Self {
        let mut cells = self.0.clone();
        for (cell, &image) in (0..).zip(&self.0) {
            cells[usize::from(image)] = cell;
        }
        Self(cells)
    }

    #[inline]
    pub(crate) fn map_cell(&self, cell: usize) -> usize {
        usize::from(self.0[cell])
    }

    /// The cell whose image is `image`.
    pub(crate) fn source_of(&self, image: usize) -> usize {
        let source = self.0.iter().position(|&own| usize::from(own) == image);
        source.expect("every cell is an image")
    }

    #[inline]
    pub(crate) fn map<const N: usize>(&self, set: Bits<N>) -> Bits<N> {
        set.into_iter().map(|cell| self.map_cell(cell)).collect()
    }
}
