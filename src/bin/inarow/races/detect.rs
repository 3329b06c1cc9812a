//! The winner detectors, from the simplest method to the vector kernels.

use std::collections::HashSet;
use std::rc::Rc;

use inarow::{
    Batch, BoardStatus, Cell, CellReader, Game, Limits, Outcome, Player, Position, Status,
};

use super::{Contender, Workload, lines, scalar};

/// What a detector starts from.
const MOVES: &str = "moves";
const CELLS: &str = "a byte for each cell";
const PACKED: &str = "packed positions";
/// The positions have been rearranged for the kernel beforehand, and that is not in the time.
const BATCH: &str = "a filled batch";

/// On large boards `naive` takes an even sample, so that it tests about this many cells in a run.
const NAIVE_CELLS: usize = 16_000_000;

pub(super) type Outcomes = Vec<Option<Outcome>>;

/// A job that writes its answer into a buffer.
pub(super) type Work<'a, T> = Box<dyn FnMut(&mut T) + 'a>;

/// Each detector that suits the workload's game. A move-by-move replay gives the right answers.
pub fn detectors(workload: &Workload) -> Vec<Contender<'_>> {
    let game = workload.game;
    let items = workload.len();
    let positions: Rc<[Position]> = workload.positions().collect();
    let outcomes: Rc<[_]> = positions.iter().map(Position::outcome).collect();
    let status = |position: &Position| position.status(&Limits::default());
    let statuses: Rc<[Status]> = positions.iter().filter_map(status).collect();
    let finder =
        |name, input, work| Contender::expecting(name, input, items, work, outcomes.clone());
    let baselines = scalar::baselines(workload, &positions);

    let mut all = vec![
        naive(workload, &outcomes),
        finder("scalar_from_moves", MOVES, baselines.from_moves),
        finder("from_moves", MOVES, from_moves(workload)),
    ];
    if workload.is_three_by_three() {
        all.push(finder("table", PACKED, scalar::table(game, &positions)));
    }
    all.push(finder("scalar", PACKED, baselines.from_bitboards));
    all.push(finder(
        "fill_and_batch",
        PACKED,
        fill_and_batch(game, positions.clone()),
    ));
    let bytes = baselines.memory_bytes.into();
    all.push(Contender::expecting(
        "memory",
        PACKED,
        items,
        baselines.memory,
        bytes,
    ));

    let mut batch = Batch::new(game);
    fill(&mut batch, &positions);
    let batch = Rc::new(batch);
    let filled = batch.clone();
    all.push(finder(
        "batch",
        BATCH,
        Box::new(move |out| filled.outcomes(out)),
    ));
    let work = Box::new(move |out: &mut _| batch.statuses(out).unwrap_or_default());
    all.push(Contender::expecting(
        "batch_dead_draw",
        BATCH,
        items,
        work,
        statuses.clone(),
    ));
    all.extend(from_cells(game, &positions, &statuses));
    all
}

/// A position that the batch refuses leaves the answer short, and so wrong.
fn fill(batch: &mut Batch, positions: &[Position]) {
    batch.clear();
    for position in positions {
        batch.push(position).unwrap_or_default();
    }
}

/// Rearranges the positions for the kernel, and labels them.
fn fill_and_batch(game: Game, positions: Rc<[Position]>) -> Work<'static, Outcomes> {
    let mut batch = Batch::new(game);
    Box::new(move |out| {
        fill(&mut batch, &positions);
        batch.outcomes(out);
    })
}

/// Validates each list, rearranges it for the kernel, and labels the batch.
fn from_moves(workload: &Workload) -> Work<'_, Outcomes> {
    let mut batch = Batch::new(workload.game);
    Box::new(move |out| {
        batch.clear();
        if batch.push_move_lists(workload.move_lists()).is_ok() {
            batch.outcomes(out);
        }
    })
}

/// From boards as NumPy holds them to statuses, legality checked; and a plain copy of the same bytes.
fn from_cells(game: Game, positions: &[Position], statuses: &[Status]) -> [Contender<'static>; 2] {
    let byte = |stone: Option<Player>| stone.map_or(0, |player| 1 + player as i8);
    let cells: Rc<[i8]> = positions
        .iter()
        .flat_map(Position::cells)
        .map(byte)
        .collect();
    let items = positions.len();
    let reader = CellReader::new(game);
    let read = Box::new({
        let cells = cells.clone();
        move |out: &mut Vec<BoardStatus>| {
            out.resize(items, BoardStatus::Unknown);
            reader
                .statuses(&cells, out, &Limits::default())
                .unwrap_or_default();
        }
    });
    let copy = Box::new({
        let cells = cells.clone();
        move |out: &mut Vec<i8>| {
            out.clear();
            out.extend_from_slice(&cells);
        }
    });
    let expected = statuses.iter().map(|&status| status.into()).collect();
    [
        Contender::expecting("from_cells", CELLS, items, read, expected),
        Contender::expecting("copy", CELLS, items, copy, cells),
    ]
}

/// The simplest method: replay the moves onto an array, then put each line's cells in a hash set.
fn naive<'a>(workload: &'a Workload, outcomes: &[Option<Outcome>]) -> Contender<'a> {
    let game = workload.game;
    let lines = lines::all(game);
    let cells_tested = workload.len() * lines.len() * game.k();
    let stride = cells_tested.div_ceil(NAIVE_CELLS).max(1);
    let expected: Rc<[_]> = outcomes.iter().copied().step_by(stride).collect();
    let mut grid = vec![None; game.cells()];
    let mut winner = move |moves: &[Cell]| {
        grid.fill(None);
        for (ply, &cell) in moves.iter().enumerate() {
            grid[cell.row() * game.cols() + cell.col()] = Some(Player::BOTH[ply % 2]);
        }
        for line in &lines {
            let marks: HashSet<_> = line.cells.iter().map(|&cell| grid[cell]).collect();
            if marks.len() == 1
                && let Some(maker) = grid[line.cells[0]]
                && line.flanks.iter().all(|&cell| grid[cell] != Some(maker))
            {
                return Some(lines::outcome(game, maker));
            }
        }
        (moves.len() == game.cells()).then_some(Outcome::Draw)
    };
    let work = Box::new(move |out: &mut Outcomes| {
        out.clear();
        out.extend(workload.move_lists().step_by(stride).map(&mut winner));
    });
    Contender::expecting("naive", MOVES, expected.len(), work, expected)
}
