//! What a batch is measured against. Each starts from positions packed as tightly as the batch's.

use std::array;
use std::ops::BitOr;

use arrayvec::ArrayVec;
use inarow::{CpuPath, Game, Outcome, Player, Position};

use super::detect::Outcomes;

pub(super) type Work<T> = Box<dyn FnMut(&mut T)>;

/// The cells of each line, numbered row by row.
pub(super) fn lines(game: Game) -> Vec<Vec<usize>> {
    let [rows, cols, k] = [game.rows(), game.cols(), game.k()].map(|number| number as isize);
    let mut lines = Vec::new();
    for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
        for start in 0..rows * cols {
            if start / cols + (k - 1) * down < rows
                && (0..cols).contains(&(start % cols + (k - 1) * right))
            {
                lines.push(
                    (0..k)
                        .map(|i| (start + i * (down * cols + right)) as usize)
                        .collect(),
                );
            }
        }
    }
    lines
}

/// Each player's stones, a bit for each cell.
fn pack<const N: usize>(position: &Position) -> [[u64; N]; 2] {
    let mut stones = [[0; N]; 2];
    for (cell, player) in position.cells().enumerate() {
        player.inspect(|&player| stones[player as usize][cell / 64] |= 1 << (cell % 64));
    }
    stones
}

/// The result when A has a line, and when B has.
fn line_outcomes(game: Game) -> [Option<Outcome>; 2] {
    Player::BOTH.map(|maker| {
        Some(
            if game.misere() {
                maker.opponent()
            } else {
                maker
            }
            .into(),
        )
    })
}

/// A 512-entry look-up per player, with no branch.
pub(super) fn table(game: Game, positions: &[Position]) -> Work<Outcomes> {
    let holds = |stones: usize, line: &Vec<usize>| line.iter().all(|cell| stones >> cell & 1 == 1);
    let has_line: [u8; 512] =
        array::from_fn(|stones| lines(game).iter().any(|line| holds(stones, line)).into());
    let [a_line, b_line] = line_outcomes(game);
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
    let [a, b] = [0, 1].map(|side| {
        Vec::from_iter(
            positions
                .iter()
                .map(|position| pack::<1>(position)[side][0] as u16),
        )
    });
    Box::new(move |out| {
        out.resize(a.len(), None);
        for ((&a, &b), out) in a.iter().zip(&b).zip(out) {
            let lines = has_line[usize::from(a) % 512] + 2 * has_line[usize::from(b) % 512];
            *out = labels[usize::from(lines + 4 * u8::from(a | b == 511)) % 8];
        }
    })
}

/// One bitboard at a time, with the same instructions as the batch: it shifts the last mover's
/// stones along each direction.
pub(super) fn scalar(game: Game, positions: &[Position]) -> Work<Outcomes> {
    match game.cells().div_ceil(64) {
        1 => one_by_one::<1>(game, positions),
        2 => one_by_one::<2>(game, positions),
        3 | 4 => one_by_one::<4>(game, positions),
        _ => one_by_one::<7>(game, positions),
    }
}

fn one_by_one<const N: usize>(game: Game, positions: &[Position]) -> Work<Outcomes> {
    let (boards, outcomes): (Vec<_>, _) = (
        positions.iter().map(pack::<N>).collect(),
        line_outcomes(game),
    );
    let step = |line: &[usize]| line.get(1).map_or(1, |second| second - line[0]);
    let direction = |lines: &[Vec<usize>]| {
        let (mut starts, mut shifts, mut length, step) =
            ([0_u64; N], ArrayVec::<u8, 16>::new(), 1, step(&lines[0]));
        lines
            .iter()
            .for_each(|line| starts[line[0] / 64] |= 1 << (line[0] % 64));
        while length < game.k() {
            let grow = length.min(game.k() - length).min(63 / step);
            shifts.push((grow * step) as u8);
            length += grow;
        }
        (starts, shifts)
    };
    let directions: ArrayVec<_, 4> = lines(game)
        .chunk_by(|a, b| step(a) == step(b))
        .map(direction)
        .collect();
    Box::new(move |out| {
        out.resize(boards.len(), None);
        let (boards, directions, out) = (&boards[..], directions.clone(), &mut out[..]);
        CpuPath::best().run(
            #[inline(always)]
            move || {
                for (board, out) in boards.iter().zip(out) {
                    let ply: usize = (0..N)
                        .map(|at| (board[0][at] | board[1][at]).count_ones() as usize)
                        .sum();
                    let (last, mut found) = ((ply + 1) % 2, 0);
                    for (starts, shifts) in &directions {
                        let mut runs = board[last];
                        for shift in shifts {
                            for at in 0..N {
                                let above = u128::from(runs.get(at + 1).copied().unwrap_or(0));
                                runs[at] &=
                                    ((above << 64 | u128::from(runs[at])) >> (shift % 64)) as u64;
                            }
                        }
                        found = (0..N).fold(found, |found, at| found | runs[at] & starts[at]);
                    }
                    *out = if found != 0 {
                        outcomes[last]
                    } else {
                        (ply == game.cells()).then_some(Outcome::Draw)
                    };
                }
            },
        );
    })
}

/// Only reads the stones and writes a byte for each position: the floor under any detector. Also
/// gives those bytes.
pub(super) fn memory(game: Game, positions: &[Position]) -> (Work<Vec<u8>>, Vec<u8>) {
    let work = match game.cells() {
        0..=16 => fold::<_, 1>(positions, |word| word as u16),
        17..=32 => fold::<_, 1>(positions, |word| word as u32),
        33..=64 => fold::<_, 1>(positions, |word| word),
        65..=128 => fold::<_, 2>(positions, |word| word),
        129..=256 => fold::<_, 4>(positions, |word| word),
        _ => fold::<_, 7>(positions, |word| word),
    };
    let low_byte = |position| {
        pack::<7>(position)
            .as_flattened()
            .iter()
            .fold(0, |byte, &word| byte | word as u8)
    };
    (work, positions.iter().map(low_byte).collect())
}

fn fold<T: Copy + Into<u64> + BitOr<Output = T> + 'static, const N: usize>(
    positions: &[Position],
    narrow: fn(u64) -> T,
) -> Work<Vec<u8>> {
    let boards: Vec<_> = positions.iter().map(pack::<N>).collect();
    let words = |side: usize| -> [Vec<T>; N] {
        array::from_fn(|at| boards.iter().map(|board| narrow(board[side][at])).collect())
    };
    let (a, b, len) = (words(0), words(1), boards.len());
    Box::new(move |out| {
        out.resize(len, 0);
        let [a, b] = [&a, &b].map(|words| words.each_ref().map(|word| &word[..len]));
        let out = &mut out[..len];
        CpuPath::best().run(
            #[inline(always)]
            move || {
                let [a, b] = [a, b].map(|words| words.map(|word| &word[..out.len()]));
                for (at, out) in out.iter_mut().enumerate() {
                    *out = (1..N)
                        .fold(a[0][at] | b[0][at], |any, word| {
                            any | a[word][at] | b[word][at]
                        })
                        .into() as u8;
                }
            },
        );
    })
}
