//! The quick way to read a board with one byte for each cell, such as `X../.O./...`.

use super::board::{Alphabet, Symbol};
use super::options::Options;
use crate::bits::Bits;
use crate::position::Board;

/// What a byte means, as one bit: A's stone, B's stone, then a bit for each kind of blank. A board
/// may have one kind of blank; any other byte sets two of those bits.
type Meaning = u16;

const OTHER: Meaning = 0b1100;
/// The blanks that may not be mixed with others, after the bit for those that may.
const DOUBTFUL: &str = "0ben";

/// Accepts a part of what the full reader does, and means the same by it.
#[derive(Clone)]
pub(crate) struct Compact {
    meanings: [Meaning; 256],
    rows: usize,
    cols: usize,
}

impl Compact {
    pub(super) fn new(alphabet: Alphabet, options: &Options) -> Self {
        let game = options.rules.game;
        let mut meanings = [OTHER; 256];
        for byte in
            (0..0x80_u8).filter(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(byte))
        {
            let token = char::from(byte).to_string();
            meanings[usize::from(byte)] =
                match alphabet.symbol(&token, game, options.marks.as_ref()) {
                    Some(Symbol::Stone(player)) => 1 << player.index(),
                    Some(Symbol::Blank) => 1 << 2,
                    Some(Symbol::Doubtful(blank)) => {
                        DOUBTFUL.find(blank).map_or(OTHER, |kind| 1 << (3 + kind))
                    }
                    _ => OTHER,
                };
        }
        Self {
            meanings,
            rows: game.rows(),
            cols: game.cols(),
        }
    }

    /// The stones, not yet validated, of a board with or without slashes between its rows.
    #[inline]
    pub(crate) fn read<const N: usize>(&self, text: &[u8]) -> Option<Board<N>> {
        let (rows, cols) = (self.rows, self.cols);
        let slashed = text.len() == rows * (cols + 1) - 1;
        if !slashed && text.len() != rows * cols {
            return None;
        }
        let (mut board, mut seen) = (Board::<N>::default(), 0);
        for (index, row) in text.chunks(cols + usize::from(slashed)).enumerate() {
            let (cells, slash) = row.split_at(cols);
            seen |= if slash.first().is_some_and(|&byte| byte != b'/') {
                OTHER
            } else {
                0
            };
            // A's stones gather in the low half of a word, and B's in the high half.
            let mut both = 0_u64;
            for &byte in cells.iter().rev() {
                let meaning = self.meanings[usize::from(byte)];
                seen |= meaning;
                both = both << 1 | u64::from(meaning & 1) | u64::from(meaning & 2) << 31;
            }
            board.0[0] |= Bits([both & 0xFFFF_FFFF]).resize() << (index * cols);
            board.0[1] |= Bits([both >> 32]).resize() << (index * cols);
        }
        let blanks = seen >> 2;
        (blanks & blanks.wrapping_sub(1) == 0).then_some(board)
    }
}
