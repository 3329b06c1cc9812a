//! The weak game's verdicts and zones against the plain minimax.

use std::sync::atomic::AtomicU64;

use fastrand::Rng;

use super::*;
use crate::search::tests::plain::{self, Plain};
use crate::search::tests::{game, one_thread, sample};
use crate::search::worker;

const SHAPES: [(usize, usize, usize); 7] = [
    (5, 5, 4),
    (4, 8, 4),
    (6, 6, 4),
    (6, 6, 5),
    (7, 7, 5),
    (8, 8, 5),
    (7, 7, 6),
];

/// Gives the loser every empty cell outside the zone. The winner must still win.
fn check_samples<const N: usize>(
    shapes: &[(usize, usize, usize)],
    count: usize,
    most_empty: usize,
) {
    let (mut rng, limits, mut gifts) = (Rng::with_seed(7), one_thread(), [0; 2]);
    for (rows, cols, k) in shapes.iter().copied() {
        let game = game(rows, cols, k);
        // Without the short cuts the search goes deeper, and the reductions have more to do.
        let slow = [Rule::Potential, Rule::TrialPairing, Rule::Forks];
        let mut engines = [0, 1, 2, 3].map(|off| {
            WeakGame::<N>::new(
                &Geometry::new(game),
                1 << 24,
                Pruning::without(&slow[..off]),
            )
        });
        for _ in 0..count {
            let position = sample(game, rng.usize(6..=most_empty), &mut rng);
            let (engine, mover) = (&mut engines[rng.usize(..4)], rng.usize(..2));
            engine.path = rng.choice(CpuPath::available()).unwrap();
            let job = |worker: &mut Worker<'_>| match engine.start(position.board().0) {
                (lines, ply) if mover == 0 => engine.maker(&engine.reduce(lines), ply, worker),
                (lines, ply) => Ok(engine.breaker(lines, ply, worker)?.0),
            };
            let verdict = worker::run(&limits.start(), u64::MAX, &AtomicU64::new(0), &job).unwrap();
            let (Verdict::Win(zone) | Verdict::Hold(zone)) = verdict;
            let maker_wins = matches!(verdict, Verdict::Win(_));
            let (mut grid, loser) = (plain::grid(&position), usize::from(maker_wins));
            for (cell, owner) in grid.iter_mut().enumerate() {
                if owner.is_none() && !zone.contains(cell) {
                    *owner = Some(loser);
                    gifts[loser] += 1;
                }
            }
            let wins = Plain::new(game, &grid)
                .weakened()
                .wins(0, mover, usize::MAX);
            assert_eq!(wins, maker_wins, "{position:?} {mover} {verdict:?}");
        }
    }
    assert!(gifts.iter().all(|&given| given > count), "{gifts:?}");
}

#[test]
fn a_verdict_stands_when_the_loser_gets_every_cell_outside_the_zone() {
    check_samples::<1>(&SHAPES, 300, 16);
    check_samples::<2>(&[(9, 9, 5), (4, 20, 4), (10, 10, 7)], 40, 16);
}

#[test]
#[ignore = "slow without optimisation"]
fn zones_hold_in_longer_games() {
    check_samples::<1>(&SHAPES, 600, 18);
}
