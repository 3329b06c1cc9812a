//! A position as the playing network sees it: cells with their features, and the lines that join them.
//!
//! On an open board it sees only the empty cells near the play. Each cell in view has a *row* in the
//! network's arrays, from 1. Row 0 stands for no cell.

use crate::evaluate::features::shape;
use crate::evaluate::line_counts::LineCounts;
use crate::evaluate::side::Side::Attacker;
use crate::game::{Bits, Game};

/// The features of one cell.
pub(crate) const CELL_FEATURES: usize = 16;
/// Either player's lines, lacking two, three or four stones.
pub(crate) const LINE_TYPES: usize = 6;

/// Where each kind of feature starts among the network's [`FEATURES`] vectors. Feature 0 is "none".
mod first {
    /// For the mover and the opponent, a [`shape`](super::shape) of the lines in one direction.
    pub(super) const SHAPE: usize = 1;
    /// The same for the vertical under gravity, which is unlike the others.
    pub(super) const STACK_SHAPE: usize = SHAPE + 2 * 64;
    /// For each player, what a stone would make in all four directions together.
    pub(super) const COMBINATION: usize = STACK_SHAPE + 2 * 64;
    /// The distance to the nearer edge, along a row or a column.
    pub(super) const EDGE: usize = COMBINATION + 2 * super::COMBINATIONS;
    pub(super) const IS_MOVE: usize = EDGE + 8;
    /// Under gravity, the drops that must come first, and the parity of the cells above.
    pub(super) const DEPTH: usize = IS_MOVE + 1;
    /// Under gravity, the threats on the cell above, and then those on the cell below.
    pub(super) const NEIGHBOUR: usize = DEPTH + 2 * 8;
    /// The rest are about the whole position. Each player has a rule of their own for a line's length.
    pub(super) const EXACT: usize = NEIGHBOUR + 2 * 16;
    pub(super) const LINE_LENGTH: usize = EXACT + 2;
    pub(super) const THREATENED: usize = LINE_LENGTH + 9;
    pub(super) const GRAVITY: usize = THREATENED + 1;
    /// The logarithm of the number of empty cells, and its parity.
    pub(super) const ROOM: usize = GRAVITY + 1;
    pub(super) const END: usize = ROOM + 2 * 9;
}

pub(crate) const FEATURES: usize = first::END;
const COMBINATIONS: usize = 2 * 243;

/// A position, and what a look at its tactics has shown.
pub(crate) struct Situation<'a, const N: usize> {
    /// The board with the mover as its attacker, and then with the opponent.
    pub(crate) boards: [&'a LineCounts<N>; 2],
    /// The moves that do not lose at once.
    pub(crate) moves: Bits<N>,
    /// Whether the opponent would win by continuous fours after a pass.
    pub(crate) is_threatened: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Line {
    pub(crate) line_type: u16,
    /// The rows of those of its gaps that are in view, then zeros.
    pub(crate) rows: [u16; 4],
}

/// A move that the policy scores.
#[derive(Clone, Copy)]
pub(crate) struct Move {
    pub(crate) cell: u16,
    pub(crate) row: u16,
}

/// All that the network is given.
#[derive(Clone, Default)]
pub(crate) struct Input {
    /// The features of the whole position.
    pub(crate) context: [u16; 6],
    /// From row 1 on.
    pub(crate) cells: Vec<[u16; CELL_FEATURES]>,
    pub(crate) lines: Vec<Line>,
    pub(crate) moves: Vec<Move>,
}

/// Makes the input for one position after another, in buffers that are used again.
pub(crate) struct Encoder {
    pub(crate) input: Input,
    game: Game,
    /// For each cell, its features that never change.
    edges: Vec<[u16; 2]>,
    /// The row of each cell of the board.
    rows: Vec<u16>,
    /// For each player, [`LineCounts::lacks_by_slot`].
    lacks: [Vec<u32>; 2],
}

impl Encoder {
    pub(crate) fn new(game: Game) -> Self {
        let edge = |at: usize, side: usize| (first::EDGE + at.min(side - 1 - at).min(7)) as u16;
        let edges = |index| {
            let cell = game.cell(index);
            let vertical = if game.gravity() {
                0
            } else {
                edge(cell.row(), game.rows())
            };
            [edge(cell.col(), game.cols()), vertical]
        };
        Self {
            input: Input::default(),
            game,
            edges: (0..game.cells()).map(edges).collect(),
            rows: vec![0; game.cells()],
            lacks: Default::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn encode<const N: usize>(&mut self, situation: &Situation<'_, N>) {
        let Situation { boards, moves, .. } = *situation;
        for (board, lacks) in boards.iter().zip(&mut self.lacks) {
            board.lacks_by_slot(Attacker, lacks);
        }
        self.input.context = self.context(situation);
        self.input.cells.clear();
        self.input.moves.clear();
        self.rows.fill(0);
        for cell in self.cells_in_view(situation) {
            let mut features = self.features(cell, boards[0]);
            let row = self.input.cells.len() as u16 + 1;
            if moves.contains(cell) {
                features[12] = first::IS_MOVE as u16;
                let cell = cell as u16;
                self.input.moves.push(Move { cell, row });
            }
            self.input.cells.push(features);
            self.rows[cell] = row;
        }
        self.list_lines(boards);
    }

    /// Shows `cells` as if the mover's stone there, or with a `player` of 1 the opponent's, would lie in no
    /// open line. The network knows no fouls, and would take one for the strong move that it looks like.
    pub(crate) fn hide<const N: usize>(&mut self, player: usize, cells: Bits<N>) {
        let nothing = shape(0);
        for cell in cells {
            if let Some(row) = self.rows[cell].checked_sub(1) {
                let features = &mut self.input.cells[usize::from(row)];
                features[4 * player..][..4]
                    .fill((first::SHAPE + 64 * player + usize::from(nothing)) as u16);
                features[8 + player] =
                    (first::COMBINATION + COMBINATIONS * player + combination([nothing; 4])) as u16;
            }
        }
    }

    fn context<const N: usize>(&self, situation: &Situation<'_, N>) -> [u16; 6] {
        let only_if = |holds: bool, feature: usize| if holds { feature } else { 0 };
        let [own, other] = situation.boards.map(|board| board.is_exact(Attacker));
        let empty = situation.boards[0].empty().len();
        [
            only_if(own, first::EXACT),
            only_if(other, first::EXACT + 1),
            first::LINE_LENGTH + self.game.k(),
            only_if(situation.is_threatened, first::THREATENED),
            only_if(self.game.gravity(), first::GRAVITY),
            first::ROOM + 2 * empty.ilog2() as usize + empty % 2,
        ]
        .map(|feature| feature as u16)
    }

    /// On an open board, a cell is in view if its lines hold two stones between them, counting a
    /// stone once for each line. Under gravity a cell far from the play may decide the game.
    #[inline(always)]
    fn cells_in_view<const N: usize>(&self, situation: &Situation<'_, N>) -> Bits<N> {
        let board = situation.boards[0];
        if self.game.gravity() {
            return board.empty();
        }
        // A nibble counts the lines that lack so many stones: see `lacks_by_slot`.
        let one_stone = 4 * (self.game.k().min(6) - 2);
        let mut near = Bits::EMPTY;
        for cell in board.empty() {
            let mut with_one = 0;
            let mut with_more = 0;
            for lacks in &self.lacks {
                for slot in board.map().slots[cell] {
                    let lacks = lacks[usize::from(slot)];
                    with_one += lacks >> one_stone & 15;
                    with_more |= lacks & ((1 << one_stone) - 1);
                }
            }
            if with_one >= 2 || with_more != 0 {
                near = near.with(cell);
            }
        }
        if situation.is_threatened {
            near | situation.moves
        } else if !near.intersects(situation.moves) {
            board.empty()
        } else {
            near
        }
    }

    #[inline(always)]
    fn features<const N: usize>(&self, cell: usize, board: &LineCounts<N>) -> [u16; CELL_FEATURES] {
        const VERTICAL: usize = 1;
        let mut features = [0; CELL_FEATURES];
        for (player, lacks) in self.lacks.iter().enumerate() {
            let shapes = board.map().slots[cell].map(|slot| shape(lacks[usize::from(slot)]));
            for (direction, &shape) in shapes.iter().enumerate() {
                let is_stack = direction == VERTICAL && self.game.gravity();
                let first = if is_stack {
                    first::STACK_SHAPE
                } else {
                    first::SHAPE
                };
                features[4 * player + direction] =
                    (first + 64 * player + usize::from(shape)) as u16;
            }
            features[8 + player] =
                (first::COMBINATION + COMBINATIONS * player + combination(shapes)) as u16;
        }
        features[10..12].copy_from_slice(&self.edges[cell]);
        if self.game.gravity() {
            features[13..].copy_from_slice(&self.stack_features(cell, board));
        }
        features
    }

    /// Under gravity a threat's worth depends on who will get to it, and on what lies next to it.
    fn stack_features<const N: usize>(&self, cell: usize, board: &LineCounts<N>) -> [u16; 3] {
        let cols = self.game.cols();
        let is_empty = |&cell: &usize| cell < self.game.cells() && board.empty().contains(cell);
        let depth = (cell + cols..).step_by(cols).take_while(is_empty).count();
        // A bit for each player's lines that lack one stone, and for those that lack two.
        let threats = |cell: usize| {
            let mut bits = 0;
            for lacks in &self.lacks {
                let slots = board.map().slots[cell].iter();
                let all = slots.fold(0, |all, &slot| all | lacks[usize::from(slot)]);
                bits = bits << 2 | usize::from(all & 0xF != 0) << 1 | usize::from(all & 0xF0 != 0);
            }
            bits
        };
        let above = cell
            .checked_sub(cols)
            .map(|above| first::NEIGHBOUR + threats(above));
        let below = (depth > 0).then(|| first::NEIGHBOUR + 16 + threats(cell + cols));
        let depth = if depth < 8 { depth } else { 6 + depth % 2 };
        let place = first::DEPTH + 2 * depth + cell / cols % 2;
        [place, above.unwrap_or(0), below.unwrap_or(0)].map(|feature| feature as u16)
    }

    /// The open lines that have a stone, and two gaps or more in view.
    #[inline(always)]
    fn list_lines<const N: usize>(&mut self, boards: [&LineCounts<N>; 2]) {
        self.input.lines.clear();
        for (player, board) in boards.into_iter().enumerate() {
            board.for_each_line(Attacker, 4, |lack, cells| {
                // A cell that is taken has row 0, and so is written over.
                let mut rows = [0; 5];
                let mut gaps = 0;
                for &cell in cells {
                    rows[gaps] = self.rows[usize::from(cell)];
                    gaps += usize::from(rows[gaps] != 0);
                }
                if gaps >= 2 {
                    self.input.lines.push(Line {
                        line_type: (3 * player + lack - 2) as u16,
                        rows: [rows[0], rows[1], rows[2], rows[3]],
                    });
                }
            });
        }
    }
}

/// Sums up what a stone would make in all four directions: whether a line, and how many (up to two)
/// open fours, closed fours, open threes, closed threes and open twos.
#[inline(always)]
fn combination(shapes: [u8; 4]) -> usize {
    // A nibble for each of those six. A shape is 12 for each stone that its nearest lines lack beyond
    // the first, and 3 more for each further such line, which makes it open.
    const COUNTED: [u32; 64] = {
        let mut counted = [0; 64];
        let mut shape = 0;
        while shape < 48 {
            counted[shape] = match (shape / 12, shape % 12 >= 3) {
                (0, _) => 1 << 20,
                (1, true) => 1 << 16,
                (1, false) => 1 << 12,
                (2, true) => 1 << 8,
                (2, false) => 1 << 4,
                (_, is_open) => is_open as u32,
            };
            shape += 1;
        }
        counted
    };
    let counts: u32 = shapes
        .iter()
        .map(|&shape| COUNTED[usize::from(shape) % 64])
        .sum();
    let mut index = usize::from(counts >> 20 != 0);
    for nibble in 0..5 {
        index = 3 * index + (counts >> (4 * nibble) & 15).min(2) as usize;
    }
    index
}
