//! Move lists to boards, validated.
//!
//! Except under exact k, lines only grow, so a list has no move after the end exactly when the board before its last
//! move has no line. One test per list does, in place of one per move.

use crate::game::{Bits, Board, Cell, Game, Geometry, MoveError, Player, Position};

pub(super) fn any_game<const N: usize>(
    geometry: &Geometry<N>,
    moves: &[Cell],
) -> Result<Board<N>, MoveError> {
    let game = geometry.game;
    // Only a move-by-move replay can say which move is at fault.
    let replay =
        || Position::from_moves(game, moves.iter().copied()).map(|position| position.board());
    if game.exact() {
        return replay();
    }
    let (mut before, mut board) = (Board::default(), Board::default());
    for (ply, &cell) in moves.iter().enumerate() {
        if !game.contains(cell)
            || !geometry
                .playable(board.occupied())
                .contains(game.index(cell))
        {
            return replay();
        }
        (before, board) = (board, board.with(Player::at_ply(ply), game.index(cell)));
    }
    if before.0.iter().any(|&stones| geometry.has_line(stones)) {
        replay()
    } else {
        Ok(board)
    }
}

/// What a stone adds to its owner's tally, at `4 * row + col`:
///
/// ```text
/// bits  0..16   the cell's bit
/// bits 16..48   a nibble per line, 1 for each line through the cell
/// ```
///
/// Off the board it adds nothing, which shows as a missing stone.
const TALLIES: [u64; 16] = {
    let mut tallies = [0; 16];
    let mut cell = 0;
    while cell < 9 {
        let (row, col) = (cell / 3, cell % 3);
        let diagonals = ((row == col) as u64) << 24 | ((row + col == 2) as u64) << 28;
        tallies[4 * row + col] =
            1 << cell | (1 << (4 * row) | 1 << (12 + 4 * col) | diagonals) << 16;
        cell += 1;
    }
    tallies
};

/// Adding this lifts a line's count of 3 to 4, which has a bit of its own.
const ONE_PER_LINE: u64 = 0x1111_1111 << 16;

/// The board, if `game` is 3,3,3 without gravity and the moves are legal.
#[inline(always)]
pub(super) fn three_by_three(game: Game, moves: &[Cell]) -> Option<Board<1>> {
    if (game.rows(), game.cols(), game.k(), game.gravity()) != (3, 3, 3, false) || moves.len() > 9 {
        return None;
    }
    let (&last, earlier) = moves.split_last()?;
    let (mut mover, mut waiting) = (0, 0);
    let (mut coordinates, mut seen) = (0, 0);
    let mut tally = |cell: Cell| {
        let tally = TALLIES[(4 * cell.row() + cell.col()) % 16];
        coordinates |= cell.row() | cell.col();
        seen |= tally;
        tally
    };
    for &cell in earlier {
        (mover, waiting) = (waiting, mover + tally(cell));
    }
    let ended_early = ((mover + ONE_PER_LINE) | (waiting + ONE_PER_LINE)) & ONE_PER_LINE << 2 != 0;
    mover += tally(last);
    let all_distinct = (seen as u16).count_ones() as usize == moves.len();
    let stones = if moves.len() % 2 == 1 {
        [mover, waiting]
    } else {
        [waiting, mover]
    };
    (coordinates < 4 && all_distinct && !ended_early)
        .then(|| Board(stones.map(|tally| Bits([tally & 0o777]))))
}
