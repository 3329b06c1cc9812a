//! Where a game's lines lie, as masks and shifts on sets of cells.

use std::sync::OnceLock;

use crate::game::{Bits, Cell, Game};

/// Enough for 26 cells, two at a time.
const MAX_SHIFTS: usize = 14;

/// The lines that run one way.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Direction<const N: usize> {
    /// The distance in bits from one cell of a line to the next.
    pub(crate) step: usize,
    /// The lowest cell of each line. Rows have no padding, so this mask is what keeps a shifted
    /// run from wrapping round an edge.
    pub(crate) starts: Bits<N>,
    /// Under exact k, the starts of the lines with a cell just before them, and just after.
    flanked: [Bits<N>; 2],
    shifts: [u8; MAX_SHIFTS],
    shift_count: usize,
}

impl<const N: usize> Direction<N> {
    fn new(step: usize, starts: Bits<N>, k: usize) -> Self {
        let mut direction = Self {
            step,
            starts,
            flanked: [Bits::EMPTY; 2],
            shifts: [0; MAX_SHIFTS],
            shift_count: 0,
        };
        let mut length = 1;
        while length < k && !starts.is_empty() {
            let grow = length.min(k - length).min(63 / step);
            direction.shifts[direction.shift_count] = (grow * step) as u8;
            direction.shift_count += 1;
            length += grow;
        }
        direction
    }

    /// ANDing a set with itself moved down by each of these in turn, about doubling the length
    /// each time, leaves the first cells of its runs of k. Each is from 1 to 63.
    #[inline(always)]
    pub(crate) fn shifts(&self) -> &[u8] {
        &self.shifts[..self.shift_count]
    }

    /// The starts of the lines that lie wholly in `set`.
    #[inline(always)]
    pub(crate) fn line_starts(&self, mut set: Bits<N>) -> Bits<N> {
        for &shift in self.shifts() {
            set &= set >> usize::from(shift % 64);
        }
        set & self.starts
    }

    /// The starts of the lines that, under exact k, one of `own` would make too long.
    #[inline(always)]
    pub(crate) fn spoilt(&self, own: Bits<N>, k: usize) -> Bits<N> {
        own << self.step & self.flanked[0] | own >> (k * self.step) & self.flanked[1]
    }

    /// The cells that would make the line at `start` too long.
    pub(crate) fn flanks(&self, start: usize, k: usize) -> Bits<N> {
        let cells = [start.wrapping_sub(self.step), start + k * self.step]
            .into_iter()
            .zip(self.flanked);
        cells
            .filter_map(|(cell, flanked)| flanked.contains(start).then_some(cell))
            .collect()
    }

    /// The line that begins at `start`.
    #[inline]
    pub(crate) fn line(&self, start: usize, k: usize) -> Bits<N> {
        let mut line = Bits::EMPTY;
        for at in 0..k {
            line = line.with(start + at * self.step);
        }
        line
    }

    /// The cells of the lines that begin at `starts`.
    #[inline(always)]
    pub(crate) fn cover(&self, mut starts: Bits<N>, k: usize) -> Bits<N> {
        let mut length = 1;
        while length < k && !starts.is_empty() {
            let grow = length.min(k - length);
            starts |= starts << (grow * self.step);
            length += grow;
        }
        starts
    }
}

/// A game's masks in `N` words. It is cheap to make: the tables of lines are built on first use.
///
/// Under renju each player has lines of their own, which [`Game::lines_of`] gives.
#[derive(Clone, Debug)]
pub(crate) struct Geometry<const N: usize> {
    pub(crate) game: Game,
    /// Every cell.
    pub(crate) full: Bits<N>,
    pub(crate) bottom_row: Bits<N>,
    directions: [Direction<N>; 4],
    direction_count: usize,
    lines: OnceLock<Vec<Bits<N>>>,
    lines_through: OnceLock<Vec<Vec<Bits<N>>>>,
}

impl<const N: usize> Geometry<N> {
    pub(crate) fn new(game: Game) -> Self {
        debug_assert!(game.cells() <= 64 * N);
        let rows = game.rows();
        let cols = game.cols();
        let k = game.k();
        // How many rows a line down can start in, and how many columns a line across.
        let start_rows = (rows + 1).saturating_sub(k);
        let start_cols = (cols + 1).saturating_sub(k);
        // The cells of a rectangle in the top left corner.
        let block = |rows: usize, cols_wide: usize| {
            (0..rows).fold(Bits::EMPTY, |block, _| {
                block << cols | Bits::below(cols_wide)
            })
        };
        let corner = block(start_rows, start_cols);
        // The step and the starts of the lines across, down, down to the right and down to the left.
        let candidates = [
            (1, block(rows, start_cols)),
            (cols, Bits::below(start_rows * cols)),
            (cols + 1, corner),
            (cols - 1, corner << (k - 1)),
        ];
        let mut directions = [Direction::new(1, Bits::EMPTY, k); 4];
        let mut direction_count = 0;
        // A line of one cell is the same line in every direction.
        for &(step, starts) in &candidates[..if k == 1 { 1 } else { 4 }] {
            if !starts.is_empty() {
                directions[direction_count] = Direction::new(step, starts, k);
                if game.exact() && k > 1 {
                    directions[direction_count].flanked =
                        [starts & starts << step, starts & starts >> step];
                }
                direction_count += 1;
            }
        }
        let full = Bits::below(game.cells());
        Self {
            game,
            full,
            bottom_row: full ^ Bits::below(game.cells() - cols),
            directions,
            direction_count,
            lines: OnceLock::new(),
            lines_through: OnceLock::new(),
        }
    }

    /// The directions in which at least one line fits.
    #[inline(always)]
    pub(crate) fn directions(&self) -> &[Direction<N>] {
        &self.directions[..self.direction_count]
    }

    /// Every line, once.
    #[inline]
    pub(crate) fn lines(&self) -> &[Bits<N>] {
        self.lines
            .get_or_init(|| self.lines_in(self.full).collect())
    }

    #[inline]
    pub(crate) fn lines_through(&self, cell: usize) -> &[Bits<N>] {
        let build = || {
            let mut through = vec![Vec::new(); self.game.cells()];
            for &line in self.lines() {
                line.into_iter().for_each(|cell| through[cell].push(line));
            }
            through
        };
        &self.lines_through.get_or_init(build)[cell]
    }

    /// The lines that lie wholly in `set`.
    #[inline]
    pub(crate) fn lines_in(&self, set: Bits<N>) -> impl Iterator<Item = Bits<N>> {
        let k = self.game.k();
        self.directions().iter().flat_map(move |direction| {
            direction
                .line_starts(set)
                .into_iter()
                .map(move |start| direction.line(start, k))
        })
    }

    #[inline(always)]
    pub(crate) fn has_line(&self, set: Bits<N>) -> bool {
        let mut starts = Bits::EMPTY;
        for direction in self.directions() {
            starts |= direction.line_starts(set);
        }
        !starts.is_empty()
    }

    /// [`Self::has_line`] for each of `sets`, in one pass.
    #[inline(always)]
    pub(crate) fn have_lines<const SETS: usize>(&self, sets: [Bits<N>; SETS]) -> [bool; SETS] {
        let mut starts = [Bits::EMPTY; SETS];
        for direction in self.directions() {
            let mut runs = sets;
            for &shift in direction.shifts() {
                runs = runs.map(|run| run & run >> usize::from(shift % 64));
            }
            for (starts, run) in starts.iter_mut().zip(runs) {
                *starts |= run & direction.starts;
            }
        }
        starts.map(|starts| !starts.is_empty())
    }

    /// The lines within `room` that none of `own` makes too long.
    #[inline]
    pub(crate) fn lines_for(&self, own: Bits<N>, room: Bits<N>) -> impl Iterator<Item = Bits<N>> {
        let k = self.game.k();
        debug_assert!(!self.game.renju());
        let is_exact = self.game.exact();
        self.directions().iter().flat_map(move |direction| {
            let spoilt = if is_exact {
                direction.spoilt(own, k)
            } else {
                Bits::EMPTY
            };
            (direction.line_starts(room) & !spoilt)
                .into_iter()
                .map(move |start| direction.line(start, k))
        })
    }

    /// Whether `stones` make a line by the rules. [`Self::has_line`] also counts a longer run.
    #[inline(always)]
    pub(crate) fn has_made(&self, stones: Bits<N>) -> bool {
        debug_assert!(!self.game.renju());
        self.has_line(stones)
            && (!self.game.exact() || self.lines_for(stones, stones).next().is_some())
    }

    /// Whether adding `cell` to the line-free `set` makes a line.
    #[inline(always)]
    pub(crate) fn completes_line(&self, set: Bits<N>, cell: usize) -> bool {
        let set = set.with(cell);
        // Measured: the table wins up to two words, and shifting from four.
        if N <= 2 && !self.game.exact() {
            self.lines_through(cell)
                .iter()
                .any(|line| line.is_subset(set))
        } else {
            self.has_made(set)
        }
    }

    /// The cells, empty or the opponent's, with which the line-free `set` would have a line.
    pub(crate) fn completions(&self, set: Bits<N>) -> Bits<N> {
        debug_assert!(!self.game.renju());
        let k = self.game.k();
        let mut cells = Bits::EMPTY;
        for direction in self.directions() {
            let step = direction.step;
            // The starts of the lines whose first cells are all in `set`, and all but at most one.
            let mut full = direction.starts & !direction.spoilt(set, k);
            let mut nearly = full;
            for place in 0..k {
                let has_stone = set >> (place * step);
                nearly = nearly & has_stone | full;
                full &= has_stone;
            }
            cells |= direction.cover(nearly, k) & !set;
        }
        cells
    }

    /// The cells that may be played when `occupied` are taken and nobody has a line.
    #[inline(always)]
    pub(crate) fn playable(&self, occupied: Bits<N>) -> Bits<N> {
        if self.game.gravity() {
            (occupied >> self.game.cols() | self.bottom_row) & !occupied
        } else {
            self.full & !occupied
        }
    }
}

/// How far `cell` is from the middle of the board, in half steps along rows and columns.
pub(crate) fn off_centre(game: Game, cell: Cell) -> usize {
    (2 * cell.row() + 1).abs_diff(game.rows()) + (2 * cell.col() + 1).abs_diff(game.cols())
}
