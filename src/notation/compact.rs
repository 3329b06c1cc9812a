//! The quick way to read a position with one byte for each cell, such as `X../.O./...`, or for
//! each move, such as `4453`. It accepts a part of what the full reader does, and means the same.

use std::sync::Arc;

use super::board::{Alphabet, Symbol};
use super::form::Form;
use super::moves::Style;
use super::parser::Parser;
use crate::game::{Bits, Board, Game, Geometry, Position, with_width};
use crate::runtime::Limits;

/// What a byte means, as one bit: A's stone, B's stone, then a bit for each kind of blank. A board
/// may have one kind of blank; any other byte sets two of those bits.
type Meaning = u16;

const OTHER: Meaning = 0b1100;
/// The blanks that may not be mixed with others, after the bit for those that may.
const DOUBTFUL: &str = "0ben";

/// For each byte, the cells of the column that it names, if any.
type Columns<const N: usize> = [Bits<N>; 256];

type Read = dyn Fn(&[u8], &Limits) -> Option<Position> + Send + Sync;

#[derive(Clone)]
pub(super) struct Compact {
    read: Arc<Read>,
    /// For a form of board.
    meanings: Option<[Meaning; 256]>,
}

impl Compact {
    /// `None` if the form has no compact spelling.
    pub(super) fn new(form: Form, parser: &Parser) -> Option<Self> {
        let game = parser.game;
        match form {
            _ if parser.to_move.is_some() || parser.is_bottom_first => None,
            Form::Board(alphabet) => Some(Self::of_boards(meanings(alphabet, parser), game)),
            _ if !game.gravity() || game.exact() => None,
            Form::Moves(Style::Columns) if game.cols() <= 9 => Some(Self::of_columns(b'1', game)),
            Form::Moves(Style::Columns0) if game.cols() <= 10 => Some(Self::of_columns(b'0', game)),
            Form::Moves(_) => None,
        }
    }

    fn of_boards(meanings: [Meaning; 256], game: Game) -> Self {
        let read: Arc<Read> = with_width!(game, N => {
            let geometry = Geometry::<N>::new(game);
            Arc::new(move |text: &[u8], limits: &Limits| {
                let board = stones(text, &meanings, game)?;
                Position::from_board(&geometry, board, &limits.start()).ok()
            })
        });
        Self {
            read,
            meanings: Some(meanings),
        }
    }

    /// `leftmost` is the digit of the first column.
    fn of_columns(leftmost: u8, game: Game) -> Self {
        let read: Arc<Read> = with_width!(game, N => {
            let geometry = Geometry::<N>::new(game);
            let mut columns = vec![Bits::EMPTY; 256];
            for cell in geometry.full {
                columns[usize::from(leftmost) + cell % game.cols()] |= Bits::single(cell);
            }
            let columns: Box<Columns<N>> = columns.try_into().expect("there is one for each byte");
            Arc::new(move |text: &[u8], _: &Limits| drops(text, &columns, &geometry))
        });
        Self {
            read,
            meanings: None,
        }
    }

    pub(super) fn read(&self, text: &[u8], limits: &Limits) -> Option<Position> {
        (self.read)(text, limits)
    }

    /// Fills `cells` with 0 for a blank, 1 for A and 2 for B, if `text` is a board with rows of `cols`.
    #[inline]
    pub(super) fn cells(&self, text: &[u8], cols: usize, cells: &mut [i8]) -> bool {
        // A width that is known here unrolls the rows.
        self.meanings.as_ref().is_some_and(|meanings| match cols {
            3 => spell(text, meanings, 3, cells),
            4 => spell(text, meanings, 4, cells),
            5 => spell(text, meanings, 5, cells),
            _ => spell(text, meanings, cols, cells),
        })
    }
}

#[inline(always)]
fn spell(mut text: &[u8], meanings: &[Meaning; 256], cols: usize, cells: &mut [i8]) -> bool {
    let is_slashed = text.len() > cells.len();
    let mut seen = 0;
    for row in cells.chunks_exact_mut(cols) {
        let Some((bytes, rest)) = text.split_at_checked(cols) else {
            return false;
        };
        for at in 0..cols {
            let meaning = meanings[usize::from(bytes[at])];
            seen |= meaning;
            row[at] = meaning as i8 & 3;
        }
        text = match rest {
            [b'/', next @ ..] if is_slashed && !next.is_empty() => next,
            [_, ..] if is_slashed => return false,
            _ => rest,
        };
    }
    let blanks = seen >> 2;
    let has_one_kind = blanks & blanks.wrapping_sub(1) == 0;
    text.is_empty() && has_one_kind
}

fn meanings(alphabet: Alphabet, parser: &Parser) -> [Meaning; 256] {
    let mut meanings = [OTHER; 256];
    for byte in (0..0x80_u8).filter(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(byte)) {
        let symbol = alphabet.symbol(&char::from(byte).to_string(), parser);
        meanings[usize::from(byte)] = match symbol {
            Some(Symbol::Stone(player)) => 1 << player.index(),
            Some(Symbol::Blank) => 1 << 2,
            Some(Symbol::Doubtful(blank)) => DOUBTFUL.find(blank).map_or(OTHER, |kind| 8 << kind),
            _ => OTHER,
        };
    }
    meanings
}

/// The stones, not yet validated, of a board with or without slashes between its rows.
fn stones<const N: usize>(text: &[u8], meanings: &[Meaning; 256], game: Game) -> Option<Board<N>> {
    let mut cells = [[0; 64]; N];
    let cells = &mut cells.as_flattened_mut()[..game.cells()];
    spell(text, meanings, game.cols(), cells).then(|| Board::of_numbers(cells))
}

/// The position after a run of digits, each a column.
fn drops<const N: usize>(
    text: &[u8],
    columns: &Columns<N>,
    geometry: &Geometry<N>,
) -> Option<Position> {
    let game = geometry.game;
    let mut playable = geometry.playable(Bits::EMPTY);
    let mut last = Bits::EMPTY;
    let mut other = Bits::EMPTY;
    let mut latest = Bits::EMPTY;
    for &digit in text {
        latest = playable & columns[usize::from(digit)];
        if latest.is_empty() {
            return None;
        }
        playable ^= latest | latest >> game.cols();
        [last, other] = [other | latest, last];
    }
    // Lines only grow, so one test for each player finds any move after the end.
    let [other_has_line, had_line, has_line] = geometry.have_lines([other, last ^ latest, last]);
    if text.is_empty() || other_has_line || had_line {
        return None;
    }
    let stones = if text.len() % 2 == 1 {
        [last, other]
    } else {
        [other, last]
    };
    Some(Position::after_plies(
        game,
        Board(stones),
        text.len(),
        has_line,
    ))
}
