//! From one byte for each cell, as arrays hold boards, to statuses, with legality checked.

use super::kernel::{BLOCK, Detect, Lines, Slices, cell_bits, cell_codes, code};
use super::{BatchError, BoardStatus};
use crate::game::{
    Bits, Board, BoardError, Game, Geometry, Position, Status, continuation, with_width,
};
use crate::runtime::{Budget, Cpu, CpuPath, Kernel, Limits};

/// A board of at most this many cells is looked up, where there are enough to repay the table.
const TABLE_CELLS: usize = 9;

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
    lines: Lines,
    /// By a board's [codes](code), the first cell's lowest.
    table: std::sync::OnceLock<Box<[BoardStatus; 1 << (2 * TABLE_CELLS)]>>,
}

impl CellReader {
    /// A reader that runs on [`CpuPath::best`].
    pub fn new(game: Game) -> Self {
        Self {
            game,
            path: CpuPath::best(),
            lines: Lines::new(game),
            table: std::sync::OnceLock::new(),
        }
    }

    /// Runs on `path` instead. The statuses are the same on every path.
    ///
    /// # Errors
    /// If this CPU lacks it.
    pub fn with_cpu_path(self, path: CpuPath) -> Result<Self, BatchError> {
        path.is_available()
            .then_some(Self { path, ..self })
            .ok_or(BatchError::Unavailable(path))
    }

    /// Fills `out` with the status of each board in `cells`. A board runs row by row from the top
    /// left: 0 is empty, 1 is A, and 2 or −1 is B. With any other number it is illegal. `limits`
    /// matter only under gravity or exact k, and the time is for the whole call.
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
        let budget = limits.start();
        with_width!(self.game, N => self.path.dispatch(Read::<N> { reader: self, cells, out, budget: &budget }));
        Ok(())
    }

    fn table(&self) -> &[BoardStatus; 1 << (2 * TABLE_CELLS)] {
        self.table.get_or_init(|| {
            let (geometry, limits) = (Geometry::<1>::new(self.game), Limits::default());
            let status = |key: u64| {
                let holding = |byte: i8| -> Bits<1> {
                    (0..self.game.cells())
                        .filter(|cell| (key >> (2 * cell)) as u8 & 3 == code(byte))
                        .collect()
                };
                let is_board = holding(i8::MAX).is_empty() && key >> (2 * self.game.cells()) == 0;
                if is_board {
                    checked(&geometry, Board([1, 2].map(holding)), &limits.start())
                } else {
                    BoardStatus::Illegal
                }
            };
            Vec::from_iter((0..1 << (2 * TABLE_CELLS)).map(status))
                .try_into()
                .expect("one for each key")
        })
    }
}

/// The status of one board, with every check.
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

struct Read<'a, const N: usize> {
    reader: &'a CellReader,
    cells: &'a [i8],
    out: &'a mut [BoardStatus],
    budget: &'a Budget<'a>,
}

impl<const N: usize> Kernel for Read<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, cpu: C) {
        let Self {
            reader,
            cells,
            out,
            budget,
        } = self;
        let (game, size) = (reader.game, reader.game.cells());
        let (geometry, mut slices) = (Geometry::<N>::new(game), Slices::new(game, N));
        if N == 1 && size <= TABLE_CELLS && (out.len() >= 1 << 14 || reader.table.get().is_some()) {
            return look_up(cpu, reader.table(), cells, size, out);
        }
        // A bit for each cell of a block, for A and for B.
        let mut streams = [(); 2].map(|()| vec![[0; 8]; BLOCK * size / 64 + N + 2]);
        for (cells, out) in cells.chunks(BLOCK * size).zip(out.chunks_mut(BLOCK)) {
            let ((whole, rest), mut padded) = (cells.as_chunks::<64>(), [0; 64]);
            padded[..rest.len()].copy_from_slice(rest);
            let [a, b] = &mut streams;
            for (cells, (a, b)) in whole.iter().chain([&padded]).zip(a.iter_mut().zip(b)) {
                [*a, *b] = cell_bits(cpu, cells).map(u64::to_le_bytes);
            }
            let streams = [streams[0].as_flattened(), streams[1].as_flattened()];

            let board = std::convert::identity(
                #[inline(always)]
                |at: usize| {
                    Board([
                        stones::<N>(streams[0], at * size) & geometry.full,
                        stones(streams[1], at * size) & geometry.full,
                    ])
                },
            );
            let mut is_miscounted = [false; BLOCK];
            slices.clear();
            for (at, is_miscounted) in is_miscounted[..out.len()].iter_mut().enumerate() {
                let Board([a, b]) = board(at);
                *is_miscounted = a.intersects(b) | (a.len().wrapping_sub(b.len()) > 1);
                if slices.push([a, b], a.len() + b.len()) {
                    slices.seal();
                }
            }
            Detect(&reader.lines, &slices, out).run(cpu);
            // With the right counts and no run of k, a board is legal in any order, gravity apart.
            for (at, status) in out.iter_mut().enumerate() {
                if is_miscounted[at] {
                    *status = BoardStatus::Illegal;
                } else if *status == BoardStatus::Unknown || game.gravity() {
                    *status = checked(&geometry, board(at), budget);
                }
            }
        }
    }
}

/// The `N` words of `stream` from bit `start`.
#[inline(always)]
fn stones<const N: usize>(stream: &[u8], start: usize) -> Bits<N> {
    let (bytes, mut stones) = (&stream[start / 8..][..8 * N + 8], Bits::EMPTY);
    for word in 0..N {
        stones.0[word] = (u128::from_le_bytes(*bytes[8 * word..].first_chunk().expect("16 bytes"))
            >> (start % 8)) as u64;
    }
    stones
}

#[inline(always)]
fn look_up<C: Cpu>(
    cpu: C,
    table: &[BoardStatus; 1 << (2 * TABLE_CELLS)],
    cells: &[i8],
    size: usize,
    out: &mut [BoardStatus],
) {
    let mut packed = [0; BLOCK * TABLE_CELLS / 4 + 32];
    for (cells, out) in cells.chunks(BLOCK * size).zip(out.chunks_mut(BLOCK)) {
        let ((whole, rest), mut padded) = (cells.as_chunks::<128>(), [0; 128]);
        padded[..rest.len()].copy_from_slice(rest);
        let (chunks, _) = packed.as_chunks_mut::<32>();
        for (packed, cells) in chunks.iter_mut().zip(whole) {
            *packed = cell_codes(cpu, cells);
        }
        chunks[whole.len()] = cell_codes(cpu, &padded);
        let status = |bytes: &[u8], bit: usize, size: usize| {
            let word =
                u32::from_le_bytes(*bytes[bit / 8..].first_chunk().expect("a word is spare"));
            table[(word >> (bit % 8)) as usize % (1 << (2 * size)) % table.len()]
        };
        // Four boards fill whole bytes, so on 3×3 their places are constants.
        let fours = if size == TABLE_CELLS {
            out.len() / 4
        } else {
            0
        };
        let (whole, rest) = out.split_at_mut(4 * fours);
        for (four, out) in whole.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let bytes = &packed[four * TABLE_CELLS..][..TABLE_CELLS + 1];
            for (at, out) in out.iter_mut().enumerate() {
                *out = status(bytes, 2 * TABLE_CELLS * at, TABLE_CELLS);
            }
        }
        for (at, out) in (4 * fours..).zip(rest) {
            *out = status(&packed, 2 * size * at, size);
        }
    }
}
