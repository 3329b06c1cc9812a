//! Answers against plain minimax, the sweep and published values.

use super::*;
use crate::census::sweep::oracle;
use crate::search::Search;

pub(super) fn check_every_position(game: Game, limits: &Limits, off: Option<Rule>) {
    let mut known = Known::default();
    minimax(&Position::new(game), &mut known);
    let engine = build(game, limits, off);
    for position in known.keys().copied().collect::<Vec<_>>() {
        check(&*engine, &position, &mut known, limits);
    }
}

#[test]
fn every_position_of_small_games_is_right() {
    let thin = [
        (1, 1, 1),
        (2, 2, 1),
        (1, 7, 2),
        (1, 8, 3),
        (6, 1, 2),
        (2, 5, 3),
        (5, 2, 3),
    ];
    let stout = [
        (3, 3, 2),
        (3, 3, 3),
        (3, 3, 5),
        (3, 4, 3),
        (4, 3, 3),
        (3, 4, 4),
        (4, 3, 4),
        (4, 4, 3),
        (4, 4, 4),
    ];
    for (rows, cols, k) in thin.into_iter().chain(stout) {
        check_every_position(game(rows, cols, k), &one_thread(), None);
    }
}

/// Games for each shape and width of word, some of them up to the last bit.
const LARGE: [(usize, usize, usize); 12] = [
    (6, 7, 4),
    (5, 6, 4),
    (7, 8, 4),
    (15, 4, 4),
    (4, 12, 4),
    (6, 9, 5),
    (8, 8, 4),
    (7, 9, 4),
    (7, 16, 4),
    (15, 8, 4),
    (10, 11, 6),
    (3, 26, 4),
];

fn check_endings(each: usize, empty: std::ops::RangeInclusive<usize>) {
    let (mut rng, limits) = (fastrand::Rng::with_seed(1), one_thread());
    for (rows, cols, k) in LARGE {
        let game = game(rows, cols, k);
        let pruning = Pruning::default();
        let on = |cpu| engine_with(game, &limits, Setup { cpu, pruning }).unwrap();
        let engines: Vec<_> = CpuPath::available().into_iter().map(on).collect();
        for _ in 0..each {
            let position = ending(game, rng.usize(empty.clone()), &mut rng);
            let mut known = Known::default();
            minimax(&position, &mut known);
            for later in known
                .keys()
                .copied()
                .take(200)
                .chain([position])
                .collect::<Vec<_>>()
            {
                for engine in &engines {
                    check(&**engine, &later, &mut known, &limits);
                }
            }
        }
    }
}

#[test]
fn endings_on_large_boards_are_right_on_every_cpu_path() {
    check_endings(6, 9..=13);
}

#[test]
#[ignore = "slow"]
fn many_longer_endings_are_right() {
    check_endings(40, 13..=17);
}

fn wins_within(position: &Position, player: Player, plies: usize) -> bool {
    if position.outcome().is_some() || plies == 0 {
        return position.outcome() == Some(player.into());
    }
    let mut wins = position
        .children()
        .map(|(_, child)| wins_within(&child, player, plies - 1));
    if position.to_move() == Some(player) {
        wins.any(|wins| wins)
    } else {
        wins.all(|wins| wins)
    }
}

#[test]
fn quick_wins_in_the_opening_are_right() {
    let (mut rng, limits, mut wins) = (fastrand::Rng::with_seed(2), one_thread(), 0);
    for (rows, cols, k) in &LARGE[..9] {
        let game = game(*rows, *cols, *k);
        let engine = build(game, &limits, None);
        for _ in 0..20 {
            let position = opening(game, rng.usize(8..18), &mut rng);
            let player = position.to_move().unwrap();
            let truth = wins_within(&position, player, 5);
            assert_eq!(
                engine.wins_within(&position, player, 5, &limits.start()),
                Ok(truth),
                "{position:?}"
            );
            wins += usize::from(truth);
        }
    }
    assert!(wins > 10, "{wins}");
}

#[test]
fn every_value_of_small_games_is_the_sweeps() {
    for (rows, cols, k) in [(3, 5, 3), (5, 3, 3), (5, 3, 4), (2, 7, 3)] {
        check_values(game(rows, cols, k), oracle::all_values(game(rows, cols, k)));
    }
}

#[test]
fn sampled_values_of_4_5_4_are_the_sweeps() {
    check_sample(game(4, 5, 4), 5_000);
}

#[test]
#[ignore = "slow"]
fn many_more_values_are_the_sweeps() {
    for game in [game(4, 5, 4), game(5, 4, 4)] {
        check_values(game, oracle::all_values(game));
    }
    check_sample(game(5, 5, 4), 100_000);
    check_sample(game(4, 6, 4), 100_000);
}

fn check_sample(game: Game, count: usize) {
    let mut rng = fastrand::Rng::with_seed(6);
    let positions: Vec<_> = (0..count)
        .map(|_| opening(game, rng.usize(..16), &mut rng))
        .collect();
    check_values(
        game,
        positions
            .iter()
            .copied()
            .zip(oracle::values(game, &positions)),
    );
}

fn check_values(game: Game, values: impl IntoIterator<Item = (Position, Outcome)>) {
    let limits = one_thread();
    let (search, budget) = (Search::new(game, &limits), limits.start());
    for (position, value) in values {
        assert_eq!(search.value(&position, &budget), Ok(value), "{position:?}");
    }
}

/// The values are John Tromp's.
fn check_empty_boards(values: &[(usize, usize, Outcome)]) {
    let limits = Limits::default().with_memory(256 << 20);
    for &(rows, cols, value) in values {
        let game = game(rows, cols, 4);
        let found = build(game, &limits, None).value(&Position::new(game), &limits.start());
        assert_eq!(found, Ok(value), "{game}");
    }
}

#[test]
fn small_empty_boards_have_their_published_values() {
    use Outcome::{B, Draw};
    check_empty_boards(&[
        (4, 4, Draw),
        (4, 5, Draw),
        (5, 5, Draw),
        (4, 6, B),
        (5, 6, Draw),
    ]);
}

#[test]
#[ignore = "slow"]
fn connect_four_is_won_in_the_centre_on_move_41() {
    check_empty_boards(&[(6, 6, Outcome::B)]);
    let (limits, empty) = (
        Limits::default().with_memory(1 << 30),
        Position::new(Game::CONNECT4),
    );
    let engine = build(Game::CONNECT4, &limits, None);
    assert_eq!(
        engine.solve(&empty, &limits.start()),
        Ok((Outcome::A, Some(crate::game::Cell::new(5, 3))))
    );
    assert_eq!(engine.evaluate(&empty, &limits.start()).plies, Some(41));
}

#[test]
fn other_rules_and_larger_boards_are_declined() {
    let connect4 = Game::CONNECT4;
    for game in [
        connect4.with_misere(true),
        connect4.with_gravity(false),
        game(12, 10, 4),
    ] {
        assert!(
            engine(game, &one_thread(), Pruning::default()).is_none(),
            "{game}"
        );
    }
}
