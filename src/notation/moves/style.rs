//! The ways of writing one move.

use crate::game::{Cell, Game, Position};
use crate::notation::Notation;

/// The [`Notation`]s of moves, and those of game records, which need no flag.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::notation) enum Style {
    Pairs,
    Pairs1,
    Cells0,
    Cells1,
    Numpad,
    Names,
    Columns,
    Columns0,
    Letters,
    Centre,
    Sgf,
    Psq,
    Rec,
}

const FLAGS: [(Notation, Style); 10] = [
    (Notation::Pairs, Style::Pairs),
    (Notation::Pairs1, Style::Pairs1),
    (Notation::Cells0, Style::Cells0),
    (Notation::Cells1, Style::Cells1),
    (Notation::Numpad, Style::Numpad),
    (Notation::Names, Style::Names),
    (Notation::Columns, Style::Columns),
    (Notation::Columns0, Style::Columns0),
    (Notation::Letters, Style::Letters),
    (Notation::Centre, Style::Centre),
];

impl Style {
    pub(in crate::notation) fn of(notation: Notation) -> Option<Self> {
        Some(FLAGS.iter().find(|flag| flag.0 == notation)?.1)
    }

    pub(in crate::notation) fn notation(self) -> Option<Notation> {
        FLAGS.iter().find(|flag| flag.1 == self).map(|flag| flag.0)
    }

    /// For a user who has shown no style of their own.
    pub(in crate::notation) fn usual(game: Game) -> Self {
        if game.gravity() {
            Self::Columns
        } else {
            Self::Names
        }
    }

    /// Whether a move is a column.
    pub(in crate::notation) fn drops(self) -> bool {
        matches!(self, Self::Columns | Self::Columns0 | Self::Letters)
    }

    /// Whether a move is two numbers.
    pub(super) fn has_pairs(self) -> bool {
        matches!(
            self,
            Self::Pairs | Self::Pairs1 | Self::Centre | Self::Psq | Self::Rec
        )
    }

    /// The styles that look the same but count from elsewhere, and apply only when asked for.
    pub(in crate::notation) fn on_request(self) -> &'static [Self] {
        match self {
            Self::Pairs => &[Self::Pairs1, Self::Centre],
            Self::Columns => &[Self::Columns0],
            _ => &[],
        }
    }

    pub(in crate::notation) fn describe(self) -> &'static str {
        match self {
            Self::Pairs => "[row,column] pairs counted from 0",
            Self::Pairs1 => "[row,column] pairs counted from 1",
            Self::Cells0 => "cell numbers counted from 0 at the top left",
            Self::Cells1 => "cell numbers counted from 1 at the top left",
            Self::Numpad => "keypad numbers, with 1 at the bottom left",
            Self::Names => "cell names, with a1 at the bottom left",
            Self::Columns => "columns counted from 1",
            Self::Columns0 => "columns counted from 0",
            Self::Letters => "columns as letters",
            Self::Centre => "column,row offsets from the centre",
            Self::Rec => "Gomocup's column,row pairs counted from 0",
            Self::Sgf => "SGF points, shown as cell names",
            Self::Psq => "Gomocup's column,row pairs counted from 1",
        }
    }

    pub(in crate::notation) fn name(self, game: Game, cell: Cell) -> String {
        let row = cell.row();
        let col = cell.col();
        match self {
            Self::Pairs => cell.to_string(),
            Self::Pairs1 => format!("[{},{}]", row + 1, col + 1),
            Self::Cells0 => game.index(cell).to_string(),
            Self::Cells1 => (game.index(cell) + 1).to_string(),
            Self::Numpad => ((game.rows() - 1 - row) * game.cols() + col + 1).to_string(),
            // No player thinks in SGF's points.
            Self::Names | Self::Sgf => game.cell_name(cell),
            Self::Columns => (col + 1).to_string(),
            Self::Columns0 => col.to_string(),
            Self::Letters => letter(col),
            Self::Centre | Self::Psq | Self::Rec => self.margins(game, cell).join(","),
        }
    }

    /// What to write above the cell's column, and beside its row.
    pub(in crate::notation) fn margins(self, game: Game, cell: Cell) -> [String; 2] {
        let row = cell.row();
        let col = cell.col();
        match self {
            Self::Pairs | Self::Rec => [col, row].map(|index| index.to_string()),
            Self::Centre => {
                let offset = |index: usize, side: usize| index as i32 - side as i32 / 2;
                [offset(col, game.cols()), offset(row, game.rows())].map(|it| it.to_string())
            }
            Self::Pairs1 | Self::Psq => [col, row].map(|index| (index + 1).to_string()),
            Self::Cells0 | Self::Cells1 | Self::Numpad => {
                [format!("+{col}"), self.name(game, Cell::new(row as u8, 0))]
            }
            Self::Names | Self::Sgf => [letter(col), (game.rows() - row).to_string()],
            Self::Columns | Self::Columns0 | Self::Letters => {
                [self.name(game, cell), (game.rows() - row).to_string()]
            }
        }
    }

    /// The cell that a move's numbers mean, unless it is off the board. A full column gives its top cell.
    pub(super) fn cell(self, position: &Position, [first, second]: [i32; 2]) -> Option<Cell> {
        let game = position.game();
        let rows = game.rows() as i32;
        let cols = game.cols() as i32;
        let numbered = |number: i32| (number.div_euclid(cols), number.rem_euclid(cols));
        let landing = |col: i32| position.landing(col as usize).map_or(0, Cell::row) as i32;
        let (row, col) = match self {
            Self::Pairs => (first, second),
            Self::Pairs1 => (first - 1, second - 1),
            Self::Cells0 => numbered(first),
            Self::Cells1 => numbered(first - 1),
            Self::Numpad => {
                let (from_bottom, col) = numbered(first - 1);
                (rows - 1 - from_bottom, col)
            }
            Self::Names => (rows - second, first),
            Self::Columns => (landing(first - 1), first - 1),
            Self::Columns0 | Self::Letters => (landing(first), first),
            Self::Centre => (rows / 2 + second, cols / 2 + first),
            Self::Sgf | Self::Rec => (second, first),
            Self::Psq => (second - 1, first - 1),
        };
        ((0..rows).contains(&row) && (0..cols).contains(&col))
            .then(|| Cell::new(row as u8, col as u8))
    }
}

pub(in crate::notation) fn letter(index: usize) -> String {
    char::from(b'a' + index as u8).to_string()
}
