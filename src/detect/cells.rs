//! From one byte for each cell, as arrays hold boards, to statuses, with legality checked.

use std::sync::OnceLock;

use super::BatchError;
use super::kernel::{BLOCK, CellSlicer, LineKernel, cell_codes, code, revise};
use super::rules::Shortcuts;
use crate::game::{
    Bits, Board, BoardError, Game, Geometry, Position, Status, continuation, with_width,
};
use crate::runtime::{Budget, Cpu, CpuPath, Kernel, Limits};

/// A board of at most this many cells is looked up in a table.
const TABLE_CELLS: usize = 9;
/// It takes a call with this many boards to repay making the table.
const TABLE_BOARDS: usize = 1 << 14;

/// A status for each board, by the two-bit [codes](code) of its cells, the first cell's lowest.
type StatusTable = [BoardStatus; 1 << (2 * TABLE_CELLS)];

/// A [`Status`], or why a board has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[non_exhaustive]
pub enum BoardStatus {
    /// The first player has won.
    A,
    /// The second player has won.
    B,
    /// The board is full and nobody has won.
    Draw,
    /// Some legal continuation ends with a winner.
    Winnable,
    /// Moves are left, but no legal continuation ends with a winner.
    DeadDraw,
    /// No legal game reaches the board.
    Illegal,
    /// A limit left it unknown.
    Unknown,
}

impl From<Status> for BoardStatus {
    #[inline(always)]
    fn from(status: Status) -> Self {
        match status {
            Status::A => Self::A,
            Status::B => Self::B,
            Status::Draw => Self::Draw,
            Status::Winnable => Self::Winnable,
            Status::DeadDraw => Self::DeadDraw,
        }
    }
}

/// Labels boards that are given as one byte for each cell. Threads may share it.
///
/// ```
/// use inarow::{BoardStatus, CellReader, Game, Limits};
///
/// let boards = [[1, 1, 1, 2, 2, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0, 0, 0]];
/// let mut statuses = [BoardStatus::Unknown; 2];
/// CellReader::new(Game::TICTACTOE).statuses(boards.as_flattened(), &mut statuses, &Limits::default())?;
/// assert_eq!(statuses, [BoardStatus::A, BoardStatus::Illegal]);
/// # Ok::<(), inarow::BatchError>(())
/// ```
#[derive(Clone, Debug)]
pub struct CellReader {
    game: Game,
    path: CpuPath,
    lines: LineKernel,
    table: OnceLock<Box<StatusTable>>,
}

impl CellReader {
    /// A reader that runs on [`CpuPath::best`].
    pub fn new(game: Game) -> Self {
        Self {
            game,
            path: CpuPath::best(),
            lines: LineKernel::new(game),
            table: OnceLock::new(),
        }
    }

    /// Runs on `path` instead. The statuses are the same on every path.
    ///
    /// # Errors
    /// If this CPU lacks it.
    pub fn with_cpu_path(self, path: CpuPath) -> Result<Self, BatchError> {
        if !path.is_available() {
            return Err(BatchError::Unavailable(path));
        }
        Ok(Self { path, ..self })
    }

    /// Fills `out` with the status of each board in `cells`. A board runs row by row from the top
    /// left: 0 is empty, 1 is A, and 2 or −1 is B. With any other number it is illegal. `limits`
    /// matter only under gravity, exact k or renju, and the time is for the whole call.
    ///
    /// # Errors
    /// If there are not as many boards as `out` has places.
    pub fn statuses(
        &self,
        cells: &[i8],
        out: &mut [BoardStatus],
        limits: &Limits,
    ) -> Result<(), BatchError> {
        if cells.len() != out.len() * self.game.cells() {
            return Err(BatchError::Length);
        }
        let size = self.game.cells();
        if size <= TABLE_CELLS && (out.len() >= TABLE_BOARDS || self.table.get().is_some()) {
            self.path.dispatch(LookUp {
                table: self.table.get_or_init(|| status_table(self.game)),
                size,
                cells,
                out,
            });
        } else {
            with_width!(self.game, N => self.label::<N>(cells, out, &limits.start()));
        }
        Ok(())
    }

    /// Labels the boards as a batch, a block at a time, and checks singly those that need it.
    fn label<const N: usize>(&self, cells: &[i8], out: &mut [BoardStatus], budget: &Budget<'_>) {
        let size = self.game.cells();
        let geometry = Geometry::<N>::new(self.game);
        let shortcuts = Shortcuts::of(self.game);
        // Under gravity the kernel looks for an order of drops too.
        let trusts_kernel = shortcuts.run_free_is_legal || self.game.gravity();
        let doubted = if shortcuts.counting_finds_dead_draws {
            BoardStatus::Unknown
        } else {
            BoardStatus::DeadDraw
        };
        let needs_search =
            |status| (status == BoardStatus::Unknown) | (status == doubted) | !trusts_kernel;
        let mut slicer = CellSlicer::new(self.game);
        for (block, out) in out.chunks_mut(BLOCK).enumerate() {
            let cells = &cells[block * BLOCK * size..];
            self.lines
                .label(slicer.slice(cells, self.path), out, self.path);
            slicer.mark_wrong_numbers(out);
            revise(out, needs_search, |at, status| {
                if *status != BoardStatus::Illegal {
                    *status = checked(
                        &geometry,
                        Board::of_numbers(&cells[at * size..][..size]),
                        budget,
                    );
                }
            });
        }
    }
}

/// The status of one board, with every check.
#[inline(never)]
fn checked<const N: usize>(
    geometry: &Geometry<N>,
    board: Board<N>,
    budget: &Budget<'_>,
) -> BoardStatus {
    match Position::from_board(geometry, board, budget).map(|position| position.outcome()) {
        Ok(Some(outcome)) => Status::from(outcome).into(),
        Ok(None) => match continuation::is_winnable(geometry, board, budget) {
            Ok(true) => BoardStatus::Winnable,
            Ok(false) => BoardStatus::DeadDraw,
            Err(_) => BoardStatus::Unknown,
        },
        Err(BoardError::Unknown) => BoardStatus::Unknown,
        Err(_) => BoardStatus::Illegal,
    }
}

fn status_table(game: Game) -> Box<StatusTable> {
    let geometry = Geometry::<1>::new(game);
    let limits = Limits::default();
    let mut table = vec![BoardStatus::Illegal; size_of::<StatusTable>()];
    // The digits of a number in base 3 are the cells of a board.
    for mut number in 0..3_usize.pow(game.cells() as u32) {
        let mut key = 0;
        let mut stones = [Bits::EMPTY; 3];
        for cell in 0..game.cells() {
            key |= usize::from(code((number % 3) as i8)) << (2 * cell);
            stones[number % 3] = stones[number % 3].with(cell);
            number /= 3;
        }
        let [_, a, b] = stones;
        table[key] = checked(&geometry, Board([a, b]), &limits.start());
    }
    table.try_into().expect("it has that length")
}

/// Fills `out` from the table, for boards of `size` cells.
struct LookUp<'a> {
    table: &'a StatusTable,
    size: usize,
    cells: &'a [i8],
    out: &'a mut [BoardStatus],
}

impl Kernel for LookUp<'_> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let Self {
            table,
            size,
            cells,
            out,
        } = self;
        let mut codes = [0; BLOCK * TABLE_CELLS / 4 + 32];
        for (cells, out) in cells.chunks(BLOCK * size).zip(out.chunks_mut(BLOCK)) {
            let (whole, rest) = cells.as_chunks::<128>();
            let mut padded = [0; 128];
            padded[..rest.len()].copy_from_slice(rest);
            let (chunks, _) = codes.as_chunks_mut::<32>();
            for (codes, cells) in chunks.iter_mut().zip(whole) {
                *codes = cell_codes(cpu, cells);
            }
            chunks[whole.len()] = cell_codes(cpu, &padded);

            // Four boards fill whole bytes, so on 3×3 their places are constants.
            let fours = if size == TABLE_CELLS {
                out.len() / 4
            } else {
                0
            };
            let (in_fours, rest) = out.split_at_mut(4 * fours);
            for (four, out) in in_fours.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let codes = &codes[four * TABLE_CELLS..][..TABLE_CELLS + 1];
                for (at, out) in out.iter_mut().enumerate() {
                    *out = look_up(table, codes, at, TABLE_CELLS);
                }
            }
            for (at, out) in (4 * fours..).zip(rest) {
                *out = look_up(table, &codes, at, size);
            }
        }
    }
}

/// The status of board number `at` among `codes`, where each has `size` cells.
#[inline(always)]
fn look_up(table: &StatusTable, codes: &[u8], at: usize, size: usize) -> BoardStatus {
    let bit = 2 * size * at;
    let word = u32::from_le_bytes(*codes[bit / 8..].first_chunk().expect("a word is spare"));
    table[(word >> (bit % 8)) as usize % (1 << (2 * size)) % table.len()]
}
