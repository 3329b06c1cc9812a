//! The winner detectors, from the blog's method to the vector kernels.
use std::collections::HashSet;
use std::rc::Rc;

use inarow::{Batch, BoardStatus, Cell, CellReader, Game, Limits, Outcome, Player, Position};

use super::baselines::{lines, memory, scalar, table};
use super::{Contender, Workload};

const MOVES: &str = "moves";
const CELLS: &str = "a byte for each cell";
const PACKED: &str = "packed positions";

/// On large boards `naive` takes an even sample, so that it tests about this many cells in a run.
const NAIVE_CELLS: usize = 16_000_000;

pub(super) type Outcomes = Vec<Option<Outcome>>;

/// Each detector that suits the workload's game. A move-by-move replay gives the right answers.
pub fn detectors(workload: &Workload) -> Vec<Contender<'_>> {
    let (game, items) = (workload.game, workload.len());
    let positions: Vec<_> = workload.positions().collect();
    let expected: Rc<Outcomes> = Rc::new(positions.iter().map(Position::outcome).collect());
    let is_right = || {
        let expected = expected.clone();
        move |found: &Outcomes| *found == *expected
    };
    let mut batch = Batch::new(game);
    positions
        .iter()
        .for_each(|position| batch.push(position).unwrap_or_default());
    let batch = Rc::new(batch);

    let mut all = vec![naive(workload, &expected)];
    all.push(Contender::new(
        ("from_moves", MOVES),
        items,
        from_moves(workload),
        is_right(),
    ));
    if workload.is_three_by_three() {
        all.push(Contender::new(
            ("table", PACKED),
            items,
            table(game, &positions),
            is_right(),
        ));
    }
    all.push(Contender::new(
        ("scalar", PACKED),
        items,
        scalar(game, &positions),
        is_right(),
    ));
    let shared = batch.clone();
    all.push(Contender::new(
        ("batch", PACKED),
        items,
        move |out| shared.outcomes(out),
        is_right(),
    ));
    if !game.gravity() {
        let statuses: Vec<_> = positions
            .iter()
            .filter_map(|position| position.status(&Limits::default()))
            .collect();
        let shared = batch.clone();
        let work = move |out: &mut _| shared.statuses(out).unwrap_or_default();
        all.push(Contender::new(
            ("batch_dead_draw", PACKED),
            items,
            work,
            move |found| *found == statuses,
        ));
    }
    let (work, bytes) = memory(game, &positions);
    all.push(Contender::new(
        ("memory", PACKED),
        items,
        work,
        move |found| *found == bytes,
    ));
    all.extend(from_cells(game, &positions));
    all
}

/// From boards as NumPy holds them to statuses, legality checked; and a plain copy of the same bytes.
fn from_cells(game: Game, positions: &[Position]) -> [Contender<'static>; 2] {
    let byte = |stone: Option<Player>| stone.map_or(0, |player| 1 + player as i8);
    let cells: Rc<Vec<_>> = Rc::new(
        positions
            .iter()
            .flat_map(Position::cells)
            .map(byte)
            .collect(),
    );
    let status = |position: &Position| {
        position
            .status(&Limits::default())
            .map_or(BoardStatus::Unknown, BoardStatus::from)
    };
    let (expected, items): (Vec<_>, _) = (positions.iter().map(status).collect(), positions.len());
    let (reader, [read, copied, compared]) =
        (CellReader::new(game), [cells.clone(), cells.clone(), cells]);
    let work = move |out: &mut Vec<BoardStatus>| {
        out.resize(items, BoardStatus::Unknown);
        reader
            .statuses(&read, out, &Limits::default())
            .unwrap_or_default();
    };
    [
        Contender::new(("from_cells", CELLS), items, work, move |found| {
            *found == expected
        }),
        Contender::new(
            ("copy", CELLS),
            items,
            move |out: &mut Vec<i8>| out.clone_from(&copied),
            move |found| *found == *compared,
        ),
    ]
}

/// The blog's method: replay the moves onto an array, then put each line's cells in a hash set.
fn naive<'a>(workload: &'a Workload, expected: &Outcomes) -> Contender<'a> {
    let game = workload.game;
    let lines = lines(game);
    let stride = (workload.len() * lines.len() * game.k())
        .div_ceil(NAIVE_CELLS)
        .max(1);
    let expected: Outcomes = expected.iter().copied().step_by(stride).collect();
    let mut grid = vec![None; game.cells()];
    let mut winner = move |moves: &[Cell]| {
        grid.fill(None);
        for (ply, &cell) in moves.iter().enumerate() {
            grid[cell.row() * game.cols() + cell.col()] = Some(Player::BOTH[ply % 2]);
        }
        for line in &lines {
            let marks: HashSet<_> = line.iter().map(|&cell| grid[cell]).collect();
            if let (1, Some(maker)) = (marks.len(), grid[line[0]]) {
                return Some(
                    if game.misere() {
                        maker.opponent()
                    } else {
                        maker
                    }
                    .into(),
                );
            }
        }
        (moves.len() == game.cells()).then_some(Outcome::Draw)
    };
    let work = move |out: &mut Outcomes| {
        out.clear();
        out.extend(workload.move_lists().step_by(stride).map(&mut winner));
    };
    Contender::new(("naive", MOVES), expected.len(), work, move |found| {
        *found == expected
    })
}

/// Validates and packs each list, then labels the batch.
fn from_moves(workload: &Workload) -> impl FnMut(&mut Outcomes) {
    let mut batch = Batch::new(workload.game);
    move |out| {
        batch.clear();
        if batch.push_move_lists(workload.move_lists()).is_ok() {
            batch.outcomes(out);
        }
    }
}
