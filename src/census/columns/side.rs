//! Every way to fill the columns on one side of the wall, with a bit for each.

use std::ops::Range;

use super::stacks::{Stacks, cells_of, lead, tops};
use crate::game::{Bits, Board, Game, Player};

/// A bit for each filling of a side.
pub(super) type Fillings = Vec<u64>;

/// The fillings of one lead and one number of stones. They have their words to themselves.
pub(super) struct Group {
    pub(super) lead: i32,
    pub(super) stones: usize,
    pub(super) words: Range<usize>,
}

pub(super) struct Side {
    pub(super) cols: Range<usize>,
    pub(super) cells: Bits<1>,
    /// In the order of their words: by lead, then by stones.
    pub(super) groups: Vec<Group>,
    /// For each bit, a stack for each column.
    stacks: Vec<u16>,
    /// The bits that stand for a filling.
    pub(super) all: Fillings,
    /// For each cell of the board that is on this side: where it is A's, B's, and a top stone.
    slices: Vec<[Fillings; 3]>,
}

impl Side {
    pub(super) fn new(game: Game, stacks: &Stacks, cols: Range<usize>) -> Self {
        let spelt = |number| Vec::from_iter(stacks.digits(number, cols.len()));
        let count = (stacks.len() as u64).pow(cols.len() as u32);
        let mut boards: Vec<_> = (0..count)
            .map(|number| (stacks.board(&spelt(number), cols.start), number))
            .collect();
        let kind = |board: Board<1>| (lead(board), board.ply());
        boards.sort_by_key(|&(board, _)| (kind(board), board.occupied()));

        let cells = cells_of(game, cols.clone());
        let mut side = Self {
            cols: cols.clone(),
            cells,
            groups: Vec::new(),
            stacks: Vec::new(),
            all: Vec::new(),
            slices: vec![Default::default(); game.cells()],
        };
        for group in boards.chunk_by(|one, next| kind(one.0) == kind(next.0)) {
            let ((lead, stones), start) = (kind(group[0].0), side.all.len());
            for word in group.chunks(64) {
                side.all.push(!0 >> (64 - word.len()));
                side.stacks
                    .extend(word.iter().flat_map(|&(_, number)| spelt(number)));
                side.stacks.resize(64 * side.all.len() * cols.len(), 0);
                for cell in cells {
                    for (at, slice) in side.slices[cell].iter_mut().enumerate() {
                        let has = |board: Board<1>| {
                            [board.0[0], board.0[1], tops(game, board)][at].contains(cell)
                        };
                        slice.push(
                            word.iter()
                                .rfold(0, |bits, &(board, _)| bits << 1 | u64::from(has(board))),
                        );
                    }
                }
            }
            side.groups.push(Group {
                lead,
                stones,
                words: start..side.all.len(),
            });
        }
        side
    }

    #[inline(always)]
    pub(super) fn stacks(&self, filling: usize) -> &[u16] {
        &self.stacks[filling * self.cols.len()..][..self.cols.len()]
    }

    /// The groups with this lead.
    pub(super) fn leading(&self, lead: i32) -> &[Group] {
        let from = self.groups.partition_point(|group| group.lead < lead);
        &self.groups[from..self.groups.partition_point(|group| group.lead <= lead)]
    }

    /// In one word, where `player` has all of `cells` that are on this side.
    pub(super) fn holding(&self, player: Player, cells: Bits<1>, word: usize) -> u64 {
        (cells & self.cells)
            .into_iter()
            .fold(self.all[word], |all, cell| {
                all & self.slices[cell][player.index()][word]
            })
    }

    /// In one word, where one of `cells`, which are on this side, is a top stone.
    pub(super) fn topped(&self, cells: Bits<1>, word: usize) -> u64 {
        cells
            .into_iter()
            .fold(0, |any, cell| any | self.slices[cell][2][word])
    }

    /// In one word, where this side's stones are on just the cells that `occupied` has there.
    pub(super) fn shaped(&self, occupied: Bits<1>, word: usize) -> u64 {
        let agrees = |cell: usize| {
            let taken = self.slices[cell][0][word] | self.slices[cell][1][word];
            if occupied.contains(cell) {
                taken
            } else {
                !taken
            }
        };
        self.cells
            .into_iter()
            .fold(self.all[word], |all, cell| all & agrees(cell))
    }
}

/// The words of some neighbouring groups.
pub(super) fn words_of(groups: &[Group]) -> Range<usize> {
    groups
        .first()
        .zip(groups.last())
        .map_or(0..0, |(first, last)| first.words.start..last.words.end)
}
