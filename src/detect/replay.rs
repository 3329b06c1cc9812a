//! Move lists to boards, validated. Each gives `None` where it cannot vouch for a list, and then a
//! move-by-move replay has the last word.
//!
//! Except under exact k lines only grow, so a list has no move after the end exactly when the board
//! before its last move has no line. One test per list does, in place of one per move. The stones are
//! added up, not joined, so that a cell played twice carries and shows as a missing stone.

use crate::game::{Bits, Cell, Game, Geometry, MoveError, Position};

#[derive(Clone, Debug)]
pub(super) struct Replay<const N: usize> {
    geometry: Geometry<N>,
    /// At `32 × row + col`, each cell as a set. Off the board it is empty.
    cells: Box<[Bits<N>; 1024]>,
    /// For a board of one word, the four directions side by side: their starts, and rounds of shifts.
    starts: [u64; 4],
    shifts: Vec<[u64; 4]>,
}

impl<const N: usize> Replay<N> {
    pub(super) fn new(game: Game) -> Self {
        let (geometry, mut cells) = (Geometry::<N>::new(game), vec![Bits::EMPTY; 1024]);
        (0..game.cells()).for_each(|cell| {
            cells[cell / game.cols() * 32 + cell % game.cols()] = Bits::single(cell)
        });
        let (mut starts, mut shifts) = ([0; 4], vec![[0; 4]; 2]);
        for (way, direction) in geometry.directions().iter().enumerate() {
            starts[way] = direction.starts.0[0];
            shifts.resize(shifts.len().max(direction.shifts().len()), [0; 4]);
            shifts
                .iter_mut()
                .zip(direction.shifts())
                .for_each(|(round, &shift)| round[way] = shift.into());
        }
        Self {
            geometry,
            cells: cells.try_into().expect("32 rows"),
            starts,
            shifts,
        }
    }

    #[inline(always)]
    fn has_line(&self, [a, b]: [Bits<N>; 2]) -> bool {
        if N > 1 {
            return self.geometry.has_line(a) || self.geometry.has_line(b);
        }
        let mut runs = [[a.0[0]; 4], [b.0[0]; 4]];
        for round in &self.shifts {
            for run in &mut runs {
                for way in 0..4 {
                    run[way] &= run[way] >> (round[way] % 64);
                }
            }
        }
        let starts = runs[0].into_iter().zip(runs[1]).zip(self.starts);
        starts.fold(0, |any, ((a, b), starts)| any | (a | b) & starts) != 0
    }

    #[inline(always)]
    pub(super) fn narrow(&self, position: &Position) -> [Bits<N>; 2] {
        position.board().0
    }

    /// Only this can say which move is at fault.
    #[cold]
    #[inline(never)]
    pub(super) fn slowly(&self, moves: &[Cell]) -> Result<[Bits<N>; 2], MoveError> {
        Ok(self.narrow(&Position::from_moves(
            self.geometry.game,
            moves.iter().copied(),
        )?))
    }

    /// A's stones and B's.
    #[inline(always)]
    pub(super) fn stones(&self, moves: &[Cell]) -> Option<[Bits<N>; 2]> {
        match self.geometry.game {
            game if game.exact() || (N > 1 && game.gravity()) => None,
            game if game.gravity() => self.add_up::<true>(moves),
            _ => self.add_up::<false>(moves),
        }
    }

    #[inline(always)]
    fn add_up<const GRAVITY: bool>(&self, moves: &[Cell]) -> Option<[Bits<N>; 2]> {
        let game = self.geometry.game;
        let (&last, earlier) = moves.split_last()?;
        let (mut mover, mut waiting, mut coordinates, mut floating) =
            (Bits::<N>::EMPTY, Bits::<N>::EMPTY, 0, 0);
        let below = if GRAVITY { self.geometry.full.0[0] } else { 0 };
        let mut add = std::convert::identity(
            #[inline(always)]
            |mut own: Bits<N>, other: Bits<N>, cell: Cell| {
                let bytes = cell.row() | cell.col() << 8;
                // The product has the column at bit 8, and the row at bit 13.
                let stone = self.cells[((bytes * 0x2001) >> 8) % 1024];
                coordinates |= bytes;
                floating |= stone.0[0] << (game.cols() % 64) & !(own.0[0] | other.0[0]);
                for word in 0..N {
                    own.0[word] = own.0[word].wrapping_add(stone.0[word]);
                }
                own
            },
        );
        let (turns, odd) = earlier.as_chunks::<2>();
        for &[first, second] in turns {
            mover = add(mover, waiting, first);
            waiting = add(waiting, mover, second);
        }
        if let &[cell] = odd {
            (mover, waiting) = (waiting, add(mover, waiting, cell));
        }
        let has_ended = self.has_line([mover, waiting]);
        mover = add(mover, waiting, last);
        let is_legal = coordinates & 0xE0E0 == 0
            && floating & below == 0
            && !has_ended
            && (mover | waiting).len() == moves.len();
        is_legal.then_some(if odd.is_empty() {
            [mover, waiting]
        } else {
            [waiting, mover]
        })
    }
}

/// What a stone adds to its owner's tally, at `4 * row + col + 1`:
///
/// ```text
/// bits  0..16   the cell's bit
/// bits 16..48   a nibble per line, 1 for each line through the cell
/// ```
///
/// Off the board, and at 0, it adds nothing. A byte holds two such places, and has their sum here.
const TALLIES: [u64; 256] = {
    let (mut tallies, mut at) = ([0; 256], 0);
    while at < 9 {
        let (row, col) = (at / 3, at % 3);
        let diagonals = ((row == col) as u64) << 24 | ((row + col == 2) as u64) << 28;
        tallies[4 * row + col + 1] =
            1 << at | (1 << (4 * row) | 1 << (12 + 4 * col) | diagonals) << 16;
        at += 1;
    }
    at = 16;
    while at < 256 {
        tallies[at] = tallies[at % 16] + tallies[at / 16];
        at += 1;
    }
    tallies
};

/// Adding this lifts a line's count of 3 to 4, which has a bit of its own.
const ONE_PER_LINE: u64 = 0x1111_1111 << 16;
/// 1 in each 16 bits, where four moves lie side by side.
const PER_MOVE: u64 = 0x0001_0001_0001_0001;

/// A's stones and B's on 3,3,3 without gravity. Nearly all such lists have five moves or more, and
/// those take no loop.
#[inline(always)]
pub(super) fn three_by_three(moves: &[Cell]) -> Option<[u16; 2]> {
    let (&last, earlier) = moves.split_last().filter(|_| moves.len() <= 9)?;
    let bytes = |cell: Cell| cell.row() as u64 | (cell.col() as u64) << 8;
    let word =
        |&[a, b, c, d]: &[Cell; 4]| bytes(a) | bytes(b) << 16 | bytes(c) << 32 | bytes(d) << 48;
    let places = |word: u64| {
        (((word << 2).wrapping_add(word >> 8) & (15 * PER_MOVE)) + PER_MOVE) & (15 * PER_MOVE)
    };
    let (coordinates, early, late) = match earlier.first_chunk().zip(earlier.last_chunk()) {
        Some((first, rest)) => {
            let repeated = 8 * (8 - earlier.len());
            (
                word(first) | word(rest),
                places(word(first)),
                places(word(rest)) >> repeated >> repeated,
            )
        }
        None => {
            let all = earlier
                .iter()
                .rev()
                .fold(0, |all, &cell| all << 16 | bytes(cell));
            (all, places(all) & !(!0 << (16 * earlier.len())), 0)
        }
    };
    let [early, late] = [early, late].map(|places| places | places >> 28);
    let [a, b] = [0, 16].map(|shift| {
        TALLIES[(early >> shift) as u8 as usize] + TALLIES[(late >> shift) as u8 as usize]
    });
    let has_ended = ((a + ONE_PER_LINE) | (b + ONE_PER_LINE)) & ONE_PER_LINE << 2 != 0;
    let (stone, is_b_s) = (
        TALLIES[(4 * last.row() + last.col() + 1) % 16] as u16,
        (earlier.len() as u16 & 1).wrapping_neg(),
    );
    let (a, b) = (a as u16 + (stone & !is_b_s), b as u16 + (stone & is_b_s));
    let is_whole = ((a | b) & 0o777).count_ones() as usize == moves.len();
    (((coordinates | bytes(last)) & !(0x0303 * PER_MOVE) == 0) & is_whole & !has_ended)
        .then_some([a, b])
}
