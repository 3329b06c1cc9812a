//! The winner detectors, from the blog's method to the vector kernels.

use std::collections::HashSet;
use std::rc::Rc;

use super::{Contender, Workload};
use crate::bits::{Bits, MAX_WORDS, with_width};
use crate::detect::Batch;
use crate::geometry::Geometry;
use crate::kernel::{Cpu, CpuPath, Kernel};
use crate::limits::Limits;
use crate::position::{Board, Position};
use crate::rules::{Cell, Game, Outcome, Player};

const MOVES: &str = "moves";
const PACKED: &str = "packed positions";

/// On large boards `naive` takes an even sample, so that it tests about this many cells in a run.
const NAIVE_CELLS: usize = 16_000_000;

type Outcomes = Vec<Option<Outcome>>;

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
        .for_each(|position| batch.push_board_unchecked(position.board::<MAX_WORDS>()));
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
    all.push(with_width!(game, N => Contender::new(("scalar", PACKED), items, scalar::<N>(game, &positions), is_right())));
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
    let low_byte = |position: &Position| {
        position
            .board::<MAX_WORDS>()
            .occupied()
            .0
            .iter()
            .fold(0, |byte, &word| byte | word as u8)
    };
    let bytes: Vec<_> = positions.iter().map(low_byte).collect();
    all.push(Contender::new(
        ("memory", PACKED),
        items,
        move |out| batch.read_only(out),
        move |found| *found == bytes,
    ));
    all
}

/// The blog's method: replay the moves onto an array, then put each line's cells in a hash set.
fn naive<'a>(workload: &'a Workload, expected: &Outcomes) -> Contender<'a> {
    let game = workload.game;
    let geometry = Geometry::<MAX_WORDS>::new(game);
    let lines: Vec<Vec<usize>> = geometry
        .lines()
        .iter()
        .map(|line| line.into_iter().collect())
        .collect();
    let stride = (workload.len() * lines.len() * game.k())
        .div_ceil(NAIVE_CELLS)
        .max(1);
    let expected: Outcomes = expected.iter().copied().step_by(stride).collect();
    let mut grid = vec![None; game.cells()];
    let mut winner = move |moves: &[Cell]| {
        grid.fill(None);
        for (ply, &cell) in moves.iter().enumerate() {
            grid[game.index(cell)] = Some(Player::at_ply(ply));
        }
        for line in &lines {
            let marks: HashSet<_> = line.iter().map(|&cell| grid[cell]).collect();
            if let (1, Some(maker)) = (marks.len(), grid[line[0]]) {
                return Some(game.line_outcome(maker));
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
        if workload
            .move_lists()
            .try_for_each(|moves| batch.push_moves(moves))
            .is_ok()
        {
            batch.outcomes(out);
        }
    }
}

/// A 512-entry look-up per player, with no branch.
fn table(game: Game, positions: &[Position]) -> impl FnMut(&mut Outcomes) + use<> {
    let geometry = Geometry::<1>::new(game);
    let has_line: [u8; 512] =
        std::array::from_fn(|stones| geometry.has_line(Bits([stones as u64])).into());
    let [a_line, b_line] = Player::BOTH.map(|maker| Some(game.line_outcome(maker)));
    let labels = [
        None,
        a_line,
        b_line,
        None,
        Some(Outcome::Draw),
        a_line,
        b_line,
        None,
    ];
    let [a, b] = Player::BOTH.map(|player| -> Vec<u16> {
        positions
            .iter()
            .map(|position| position.board::<1>().stones(player).0[0] as u16)
            .collect()
    });
    move |out| {
        out.resize(a.len(), None);
        for ((&a, &b), out) in a.iter().zip(&b).zip(out) {
            let lines = has_line[usize::from(a) % 512] + 2 * has_line[usize::from(b) % 512];
            *out = labels[usize::from(lines + 4 * u8::from(a | b == 511)) % 8];
        }
    }
}

/// One bitboard at a time.
fn scalar<const N: usize>(
    game: Game,
    positions: &[Position],
) -> impl FnMut(&mut Outcomes) + use<N> {
    let geometry = Geometry::<N>::new(game);
    let boards: Vec<Board<N>> = positions.iter().map(Position::board).collect();
    move |out| {
        out.resize(boards.len(), None);
        CpuPath::best().dispatch(OneByOne(&geometry, &boards, out));
    }
}

/// Compiled for the same instructions as the batch, so that it too has a population count.
struct OneByOne<'a, const N: usize>(&'a Geometry<N>, &'a [Board<N>], &'a mut [Option<Outcome>]);

impl<const N: usize> Kernel for OneByOne<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<C: Cpu>(self, _cpu: C) {
        let Self(geometry, boards, out) = self;
        for (board, out) in boards.iter().zip(out) {
            *out = board.outcome(geometry);
        }
    }
}
