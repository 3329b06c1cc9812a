//! Writes many boards at once, each as `X../.O./...`.

use inarow::{Game, Player};

/// No row is longer. Each is copied with what follows it, since a copy of a fixed size needs no call.
const COPIED: usize = 32;

/// Its buffers serve one chunk after another.
#[derive(Default)]
pub(super) struct Speller {
    marks: Vec<u8>,
    text: Vec<u8>,
}

impl Speller {
    /// The text of each board in `cells`, where A's stone is 1 and B's is 2 or −1.
    pub(super) fn spell(&mut self, game: Game, cells: &[i8]) -> impl Iterator<Item = &[u8]> {
        let [a, b] = Player::BOTH.map(|player| game.mark(player).as_char() as u8);
        let mark = |&cell: &i8| match cell {
            0 => b'.',
            1 => a,
            _ => b,
        };
        let Self { marks, text } = self;
        marks.clear();
        marks.extend(cells.iter().map(mark));
        marks.extend([0; COPIED]);

        // Every row gets a slash, and the last of each board is left out afterwards.
        let cols = game.cols();
        let rows = cells.len() / cols;
        let length = rows * (cols + 1);
        text.resize(length + COPIED, 0);
        for row in 0..rows {
            let place = &mut text[row * (cols + 1)..][..COPIED];
            place.copy_from_slice(&marks[row * cols..][..COPIED]);
            place[cols] = b'/';
        }
        let boards = text[..length].chunks_exact(game.cells() + game.rows());
        boards.map(|board| &board[..board.len() - 1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn boards_are_spelled_as_a_cell_at_a_time_would() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut speller = Speller::default();
        for (rows, cols) in [(15, 26), (1, 1), (3, 3), (26, 1), (5, 5)] {
            let game = Game::new(rows, cols, 3).unwrap();
            let cells: Vec<_> = (0..3 * game.cells()).map(|_| rng.i8(-1..=2)).collect();
            let row = |row: &[i8]| -> Vec<_> {
                row.iter()
                    .map(|cell| b"O.XO"[(cell + 1) as usize])
                    .collect()
            };
            let board = |board: &[i8]| board.chunks(cols).map(row).collect::<Vec<_>>().join(&b'/');
            let expected: Vec<_> = cells.chunks(game.cells()).map(board).collect();
            assert_eq!(speller.spell(game, &cells).collect::<Vec<_>>(), expected);
        }
    }
}
