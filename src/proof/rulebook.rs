//! The rules of the game, worked out plainly and apart from the solvers' geometry.

use super::cell_set::CellSet;
use super::symmetry::Symmetries;
use crate::game::{Game, Player};

/// The ways that a line can run, as rows down and columns to the right.
pub(super) const DIRECTIONS: [(isize, isize); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];

/// Any k cells in a row. A player *fills* it by holding them all, and *makes* it, which ends the game,
/// by also holding neither flank. The two differ only under exact k, and for Black under renju:
///
/// ```text
/// k = 3    . X X X O    filled and made
///          . X X X X    two lines filled, and neither made
/// ```
pub(super) struct Line<const W: usize> {
    pub(super) cells: CellSet<W>,
    /// The cells just beyond its ends.
    flanks: CellSet<W>,
    /// Its place among the [`DIRECTIONS`].
    pub(super) direction: usize,
}

impl<const W: usize> Line<W> {
    /// Whether the holder of `stones` would overshoot k by filling it.
    pub(super) fn is_flanked_by(&self, stones: CellSet<W>) -> bool {
        !self.flanks.is_disjoint(stones)
    }
}

pub(super) struct Rulebook<const W: usize> {
    pub(super) game: Game,
    pub(super) maker_breaker: bool,
    pub(super) all_cells: CellSet<W>,
    pub(super) lines: Vec<Line<W>>,
    /// For each cell, the indices in `lines` of those through it.
    pub(super) through: Vec<Vec<usize>>,
    pub(super) symmetries: Symmetries,
}

impl<const W: usize> Rulebook<W> {
    pub(super) fn new(game: Game, maker_breaker: bool) -> Self {
        let lines = all_lines(game);
        let mut through = vec![Vec::new(); game.cells()];
        for (index, line) in lines.iter().enumerate() {
            for cell in line.cells.iter() {
                through[cell].push(index);
            }
        }
        Self {
            game,
            maker_breaker,
            all_cells: (0..game.cells()).collect(),
            lines,
            through,
            symmetries: Symmetries::new(game),
        }
    }

    /// Under Maker-Breaker, B's stones never fill or make a line.
    pub(super) fn has_lines(&self, player: Player) -> bool {
        !self.maker_breaker || player == Player::A
    }

    pub(super) fn lines_through(&self, cell: usize) -> impl Iterator<Item = &Line<W>> {
        self.through[cell].iter().map(|&index| &self.lines[index])
    }

    /// Whether `player`, holding `stones`, has filled a line.
    pub(super) fn has_filled(&self, player: Player, stones: CellSet<W>) -> bool {
        self.has_lines(player) && self.lines.iter().any(|line| line.cells.is_subset(stones))
    }

    /// Whether `player`, holding `stones`, has made a line.
    pub(super) fn has_made(&self, player: Player, stones: CellSet<W>) -> bool {
        self.has_lines(player)
            && self
                .lines
                .iter()
                .any(|line| self.is_made(line, player, stones))
    }

    /// Whether `player`, holding `stones`, would make a line with one more on `cell`.
    pub(super) fn would_make(&self, player: Player, stones: CellSet<W>, cell: usize) -> bool {
        let after = stones.with(cell);
        self.has_lines(player)
            && self
                .lines_through(cell)
                .any(|line| self.is_made(line, player, after))
    }

    fn is_made(&self, line: &Line<W>, player: Player, stones: CellSet<W>) -> bool {
        line.cells.is_subset(stones) && !self.is_spoilt(line, player, stones)
    }

    /// Whether `player`, holding `stones`, would fill `line` without making it.
    pub(super) fn is_spoilt(&self, line: &Line<W>, player: Player, stones: CellSet<W>) -> bool {
        let needs_exactly_k = (self.game.exact() && self.game.k() > 1) || self.is_black(player);
        needs_exactly_k && line.is_flanked_by(stones)
    }

    /// Whether `player` is the one who can foul under renju.
    pub(super) fn is_black(&self, player: Player) -> bool {
        self.game.renju() && player == Player::A
    }

    /// The cell that lies so many steps from `start` in one of the [`DIRECTIONS`].
    pub(super) fn cell_at(&self, start: usize, direction: usize, steps: isize) -> Option<usize> {
        cell_at(self.game, start, direction, steps)
    }

    /// Whether a stone on `cell` would stay there, when the `taken` cells have stones.
    pub(super) fn is_supported(&self, cell: usize, taken: CellSet<W>) -> bool {
        let below = cell + self.game.cols();
        !self.game.gravity() || below >= self.game.cells() || taken.contains(below)
    }

    pub(super) fn is_playable(&self, cell: usize, taken: CellSet<W>) -> bool {
        !taken.contains(cell) && self.is_supported(cell, taken)
    }

    /// Such as `a1`, which is the bottom left.
    pub(super) fn name(&self, cell: usize) -> String {
        let letter = char::from(b'a' + (cell % self.game.cols()) as u8);
        let number = self.game.rows() - cell / self.game.cols();
        format!("{letter}{number}")
    }
}

fn cell_at(game: Game, start: usize, direction: usize, steps: isize) -> Option<usize> {
    let (down, right) = DIRECTIONS[direction];
    let row = (start / game.cols()).checked_add_signed(steps * down)?;
    let col = (start % game.cols()).checked_add_signed(steps * right)?;
    (row < game.rows() && col < game.cols()).then_some(row * game.cols() + col)
}

fn all_lines<const W: usize>(game: Game) -> Vec<Line<W>> {
    let k = game.k() as isize;
    let mut lines = Vec::new();
    for start in 0..game.cells() {
        for direction in 0..DIRECTIONS.len() {
            let cell_at = |steps| cell_at(game, start, direction, steps);
            if cell_at(k - 1).is_some() {
                lines.push(Line {
                    cells: (0..k).filter_map(cell_at).collect(),
                    flanks: [-1, k].into_iter().filter_map(cell_at).collect(),
                    direction,
                });
            }
        }
    }
    lines
}
