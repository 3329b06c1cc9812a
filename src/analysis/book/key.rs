//! A number for each early position of a game with gravity, which it shares only with its mirror
//! image: the heights of the columns in base rows + 1, then a bit for each stone, set for B's.

use crate::game::{Cell, Game, Player, Position};
use crate::runtime::Limits;

pub(super) type Key = u128;

/// The heights take at most 104 bits.
pub(super) const MAX_PLY: usize = 20;

pub(super) fn of(position: &Position) -> Option<Key> {
    let game = position.game();
    let key = |is_mirrored: bool| {
        let (mut heights, mut stones) = (0, 0);
        for col in 0..game.cols() {
            let col = if is_mirrored {
                game.cols() - 1 - col
            } else {
                col
            };
            heights *= game.rows() as Key + 1;
            let upwards = (0..game.rows() as u8).rev();
            for stone in upwards.map_while(|row| position.stone(Cell::new(row, col as u8))) {
                heights += 1;
                stones = stones << 1 | stone.index() as Key;
            }
        }
        heights << MAX_PLY | stones
    };
    (position.ply() <= MAX_PLY && !position.is_set_up()).then(|| key(false).min(key(true)))
}

pub(super) fn position(game: Game, key: Key) -> Option<Position> {
    let (mut heights, mut stones, base) =
        (key >> MAX_PLY, key % (1 << MAX_PLY), game.rows() as Key + 1);
    let mut cells = vec![None; game.cells()];
    for col in (0..game.cols()).rev() {
        for row in game.rows() - (heights % base) as usize..game.rows() {
            cells[row * game.cols() + col] = Some(Player::BOTH[stones as usize & 1]);
            stones >>= 1;
        }
        heights /= base;
    }
    Position::from_cells(game, &cells, &Limits::default()).ok()
}
