//! Values, plies and moves are right, whatever the threads, the table and the earlier queries.

use super::*;
use crate::census::sweep::oracle;

fn check_every_position(game: Game) {
    let search = search(game);
    let mut plain = Plain::new(game, &plain::grid(&Position::new(game)));
    for (position, value) in oracle::all_values(game) {
        assert_eq!(plain.evaluate(&position).0, value, "{position:?}");
        check_by(&search, &position, &one_thread(), |at| plain.evaluate(at));
    }
}

#[test]
fn every_position_of_small_games() {
    let shapes = [
        (1, 1, 1),
        (2, 2, 1),
        (2, 2, 2),
        (1, 7, 2),
        (6, 1, 2),
        (1, 9, 3),
        (3, 3, 2),
        (3, 3, 3),
        (2, 5, 3),
        (2, 4, 4),
        (2, 3, 5),
    ];
    for (rows, cols, k) in shapes {
        rule_sets(game(rows, cols, k))
            .into_iter()
            .for_each(check_every_position);
    }
}

#[test]
fn every_position_of_twelve_cell_games() {
    let shapes = [(6, 2, 3), (3, 4, 3), (4, 3, 3), (3, 4, 4)];
    for &(rows, cols, k) in &shapes[..size(2, 4)] {
        // With gravity there are few enough positions for the dev profile.
        for game in rule_sets(game(rows, cols, k)) {
            if size(game.gravity(), true) {
                check_every_position(game);
            }
        }
    }
}

/// Checks the values of `positions`, and the moves that keep them, against the sweep.
fn check_against_sweep(game: Game, positions: &[Position]) {
    let search = search(game);
    let limits = one_thread();
    let solve = |position: &Position| {
        let (value, cell) = search.solve(position, &limits.start()).unwrap();
        let after = cell.map_or(*position, |cell| position.play(cell).unwrap());
        [(*position, value), (after, value)]
    };
    let (asked, found): (Vec<_>, Vec<_>) = positions.iter().flat_map(solve).unzip();
    for (at, value) in oracle::values(game, &asked).into_iter().enumerate() {
        assert_eq!(found[at], value, "{:?}", asked[at]);
    }
}

fn check_samples(game: Game, count: usize, most_empty: usize) {
    let mut rng = Rng::with_seed(1);
    let draw = |_| sample(game, rng.usize(4..=most_empty), &mut rng);
    check_against_sweep(game, &(0..count).map(draw).collect::<Vec<_>>());
}

#[test]
fn samples_of_four_by_four_agree_with_the_sweep() {
    for k in [3, 4] {
        rule_sets(game(4, 4, k))
            .into_iter()
            .for_each(|game| check_samples(game, 1000, 16));
    }
}

#[test]
fn samples_of_four_by_five_agree_with_the_sweep() {
    for game in rule_sets(game(4, 5, 4)) {
        let is_slow = game.misere() && !game.gravity();
        if !is_slow {
            check_samples(game, size(200, 100_000), 20);
        } else if size(false, true) {
            check_samples(game, 10_000, 20);
        }
    }
    check_samples(game(4, size(3, 5), 3), size(200, 50_000), size(12, 20));
}

#[test]
fn every_value_of_three_in_a_row_agrees_with_the_sweep() {
    let game = game(size(3, 4), 4, 3);
    let limits = one_thread();
    let search = search(game);
    for (position, value) in oracle::all_values(game) {
        let found = search.value(&position, &limits.start());
        assert_eq!(found, Ok(value), "{position:?}");
    }
}

/// One board for each width of bit set, and a few shapes besides.
const SHAPES: [(usize, usize, usize); 9] = [
    (5, 5, 4),
    (4, 9, 4),
    (6, 6, 4),
    (7, 7, 5),
    (8, 8, 6),
    (9, 9, 5),
    (12, 12, 5),
    (26, 5, 5),
    (15, 26, 7),
];

#[test]
fn endings_on_boards_of_every_width() {
    let mut rng = Rng::with_seed(2);
    for (rows, cols, k) in SHAPES {
        for game in rule_sets(game(rows, cols, k)) {
            let search = search(game);
            let positions = (0..600 / game.cells()).map(|_| sample(game, 9, &mut rng));
            let endings = positions.filter(|position| position.empty_cells() <= 12);
            endings.for_each(|position| check([&search], &position));
        }
    }
}

/// With too many empty cells for the plain minimax, the general alpha-beta is the reference. It
/// has no zones, pairings or threat sequences.
#[test]
fn middle_games_agree_with_alpha_beta() {
    let mut rng = Rng::with_seed(3);
    let limits = one_thread();
    let mut seen = Vec::new();
    for (rows, cols, k) in [(5, 5, 4), (4, 8, 4), (6, 6, 4), (6, 6, 5), (7, 7, 5)] {
        let game = game(rows, cols, k);
        let colours = SwappableColours::of(game).unwrap();
        let engine = AlphaBeta::<1>::new(game, colours, MEMORY, Pruning::default());
        let reference = Search(Box::new(engine));
        let search = search(game);
        for _ in 0..size(40, 400) {
            let position = sample(game, rng.usize(12..=size(18, 23)), &mut rng);
            check_by(&search, &position, &limits, |position| {
                let found = reference.evaluate(position, &limits.start());
                seen.push(found.value.zip(found.plies).unwrap());
                seen[seen.len() - 1]
            });
        }
    }
    for value in [Outcome::A, Outcome::B, Outcome::Draw] {
        assert!(seen.iter().any(|seen| seen.0 == value && seen.1 >= 7));
    }
}

#[test]
fn threads_tables_and_earlier_queries_change_no_answer() {
    let mut rng = Rng::with_seed(4);
    let cases = [
        (game(5, 5, 4), 22),
        (game(4, 7, 4), 24),
        (game(7, 7, 5), 45),
        (game(4, 4, 3).with_misere(true), 13),
        (game(4, 5, 4).with_misere(true).with_gravity(true), 17),
    ];
    for (game, empty) in cases {
        let used = search(game);
        let mut most_nodes = 0;
        for _ in 0..8 {
            let position = sample(game, empty, &mut rng);
            let evaluate = |search: &Search, threads| {
                search.evaluate(&position, &Limits::default().with_threads(threads).start())
            };
            let fresh = search(game);
            let tiny = Search::complete(game, 1, Pruning::default());
            let expected = evaluate(&fresh, 1);
            assert!(expected.plies.is_some());
            assert_eq!(evaluate(&used, 1), expected, "{position:?}");
            assert_eq!(evaluate(&search(game), 3), expected, "{position:?}");
            assert_eq!(evaluate(&tiny, 2), expected, "{position:?}");
            most_nodes = most_nodes.max(fresh.nodes());
        }
        assert!(most_nodes > worker::ALONE, "{game} never used its threads");
    }
}
