//! The zones claim more than the verdicts do, so they are checked for themselves.

use std::sync::atomic::AtomicU64;

use fastrand::Rng;

use super::*;
use crate::evaluate::Stones;
use crate::game::Game;
use crate::search::tests::plain::{self, Plain};
use crate::search::tests::{game, one_thread, sample, size};
use crate::search::worker;

/// Gives the loser as many of the empty cells as the verdict allows, and asks the plain minimax.
/// Returns how many that was.
fn check(
    game: Game,
    stones: Stones<1>,
    mover: usize,
    verdict: StrongVerdict<1>,
    rng: &mut Rng,
) -> usize {
    let owner = |cell| stones.iter().position(|own| own.contains(cell));
    let mut grid: plain::Owners = (0..game.cells()).map(owner).collect();
    let mut extra_stones: Vec<_> = (0..grid.len()).filter(|&at| grid[at].is_none()).collect();
    rng.shuffle(&mut extra_stones);
    let (loser, plies) = match verdict {
        StrongVerdict::NotFound => return 0,
        StrongVerdict::Hold(zone) => {
            extra_stones.retain(|&cell| !zone.contains(cell));
            (ATTACKER, usize::MAX)
        }
        StrongVerdict::Win { moves, zones } => {
            let mut given = Bits::EMPTY;
            extra_stones.retain(|&cell| {
                let is_allowed = zones.allow(given.with(cell));
                given = if is_allowed { given.with(cell) } else { given };
                is_allowed
            });
            (DEFENDER, 2 * usize::from(moves) - 1 + mover)
        }
    };
    extra_stones
        .iter()
        .for_each(|&cell| grid[cell] = Some(loser));
    let wins = Plain::new(game, &grid).wins(ATTACKER, mover, plies);
    assert_eq!(wins, loser == DEFENDER, "{game} {stones:?} {verdict:?}");
    extra_stones.len()
}

#[test]
fn a_verdict_stands_when_the_loser_gets_what_the_zones_allow() {
    let count = size(300, 2000);
    let most_empty = size(13, 17);
    let mut rng = Rng::with_seed(6);
    let limits = one_thread();
    let mut extra_stones = [0; 2];
    let scopes = [Scope::Any, Scope::Within(4), Scope::Within(6)];
    for (rows, cols, k) in [(4, 5, 3), (5, 5, 4), (4, 8, 4), (6, 6, 4), (7, 7, 5)] {
        let game = game(rows, cols, k);
        let engines = [&[][..], &[Rule::WeakGame]].map(|off| {
            let monotone = Monotone::of(game).unwrap();
            StrongGame::<1>::new(
                monotone,
                SwappableColours::of(game).unwrap(),
                1 << 24,
                Pruning::without(off),
            )
        });
        for _ in 0..count {
            let position = sample(game, rng.usize(6..=most_empty), &mut rng);
            let stones = position.board().0;
            let mover = rng.usize(..2);
            let engine = &engines[rng.usize(..2)];
            let scope = scopes[rng.usize(..scopes.len())];
            let job = |worker: &mut Worker<'_>| match mover {
                ATTACKER => engine.attack(stones, scope, worker),
                _ => engine.defend(stones, scope, worker),
            };
            let NodeResult { verdict, .. } =
                worker::run(&limits.start(), u64::MAX, &AtomicU64::new(0), &job).unwrap();
            extra_stones[usize::from(matches!(verdict, StrongVerdict::Hold(_)))] +=
                check(game, stones, mover, verdict, &mut rng);
        }
    }
    assert!(
        extra_stones.iter().all(|&given| given > count),
        "{extra_stones:?}"
    );
}
