//! A position as the network sees it: the attacker's lines that lack at most four stones, the
//! defender's that lack at most three, and their empty cells. Lines without a stone are left out.

use super::field::{ATTACKER, DEFENDER, Field};
use crate::game::Bits;

pub(super) const KINDS: usize = 4;
/// Two sides, and lines that lack one to four.
pub(super) const LINE_STATES: usize = 8;
/// 64 for each side.
pub(super) const SHAPES: usize = 128;

/// What would follow if the player to move passed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// A line.
    Forced,
    /// A win by fours.
    Threatened,
    /// A win by threats.
    Pressed,
    /// Nothing that the scout can see.
    #[default]
    Free,
}

#[derive(Clone, Copy)]
pub(super) struct SeenCell {
    /// For each side and direction: the least that a line there lacks, how many lack that, and how
    /// many lack one more.
    pub(super) shapes: [u8; 8],
    pub(super) is_move: bool,
}

#[derive(Clone, Copy)]
pub(super) struct SeenLine {
    pub(super) state: u8,
    /// Its empty cells, then zeros.
    pub(super) rows: [u16; 4],
}

#[derive(Default)]
pub(super) struct View {
    pub(super) kind: Kind,
    pub(super) cells: Vec<SeenCell>,
    pub(super) lines: Vec<SeenLine>,
    /// For each cell of the board, its place in `cells` from 1, or 0 if it is out of view.
    pub(super) rows: Vec<u16>,
    /// Room for [`Field::lacks`].
    pub(super) lacks: [Vec<u32>; 2],
}

impl View {
    pub(super) fn look<const N: usize>(
        &mut self,
        field: &Field<'_, N>,
        kind: Kind,
        moves: Bits<N>,
    ) {
        let Self {
            cells,
            lines,
            rows,
            lacks,
            ..
        } = self;
        field.lacks(ATTACKER, &mut lacks[ATTACKER]);
        field.lacks(DEFENDER, &mut lacks[DEFENDER]);
        cells.clear();
        lines.clear();
        rows.clear();
        rows.resize(field.layout.game.cells(), 0);
        for (side, most) in [(ATTACKER, 4), (DEFENDER, 3)] {
            field.each_line(side, most, |lack, members| {
                let mut line = SeenLine {
                    state: (4 * side + lack - 1) as u8,
                    rows: [0; 4],
                };
                let gaps = members
                    .iter()
                    .map(|&cell| usize::from(cell))
                    .filter(|&cell| field.empty.contains(cell));
                for (cell, row) in gaps.zip(&mut line.rows) {
                    if rows[cell] == 0 {
                        cells.push(SeenCell {
                            shapes: shapes(lacks, field.layout.slots[cell]),
                            is_move: moves.contains(cell),
                        });
                        rows[cell] = cells.len() as u16;
                    }
                    *row = rows[cell];
                }
                lines.push(line);
            });
        }
        self.kind = kind;
    }
}

#[inline]
fn shapes(lacks: &[Vec<u32>; 2], slots: [u16; 4]) -> [u8; 8] {
    std::array::from_fn(|at| {
        let counts = lacks[at / 4][usize::from(slots[at % 4])] | 1 << 20;
        let least = counts.trailing_zeros() / 4;
        let count = |lack: u32| counts >> (4 * lack) & 15;
        let next = (counts & !(1 << 20)) >> (4 * least + 4) & 15;
        (64 * (at / 4) as u32 + 12 * least + 3 * (count(least).min(4) - 1) + next.min(2)) as u8
    })
}
