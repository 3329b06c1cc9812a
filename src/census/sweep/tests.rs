//! The sweep against the walk in `walk`, which shares none of its tables, and against the
//! definition of a value. `tests/count.rs` holds both against the plain reference.

use super::*;
use crate::census::{Census, StopAt, walk};
use crate::game::{Outcome, Position};
use crate::runtime::Limits;

fn rule_sets((rows, cols, k): (usize, usize, usize)) -> [Game; 4] {
    let game = Game::new(rows, cols, k).unwrap();
    [(false, false), (false, true), (true, false), (true, true)]
        .map(|(gravity, misere)| game.with_gravity(gravity).with_misere(misere))
}

/// Each board of up to `cells` cells, with each line length that fits and one that does not.
fn shapes(cells: usize) -> impl Iterator<Item = (usize, usize, usize)> {
    let sides = (1..=cells).flat_map(move |rows| (1..=cells / rows).map(move |cols| (rows, cols)));
    sides.flat_map(|(rows, cols)| (1..=rows.max(cols) + 1).map(move |k| (rows, cols, k)))
}

fn assert_agrees_with_the_walk(game: Game, paths: &[CpuPath]) {
    let limits = Limits::default();
    let walked = walk::count(game, StopAt::End, usize::MAX, &limits.start()).unwrap();
    let walked = walked
        .only(|subject| !matches!(subject, Subject::GamesMerged | Subject::GamesUpToSymmetry));
    for &path in paths {
        let swept = count_on(path, game, CountScope::Values, true, &limits.start());
        assert_eq!(swept.unwrap(), walked, "{game} on {path}");
    }
}

#[test]
fn every_tiny_game_agrees_with_the_walk() {
    for game in shapes(9).flat_map(rule_sets) {
        assert_agrees_with_the_walk(game, &[CpuPath::best()]);
    }
}

#[test]
fn games_past_the_memory_are_unknown_and_the_rest_comes() {
    let game = Game::new(4, 5, 4).unwrap().with_gravity(true);
    let limits = Limits::default().with_memory(12 << 20).with_threads(1);
    let report = count(game, CountScope::Values, true, &limits.start()).unwrap();
    assert_eq!(report.total(Subject::Positions), Some(3_945_711_u32.into()));
    assert!(matches!(
        report.figures(Subject::Games),
        Err(CountError::TooLittleMemory { .. })
    ));
}

#[test]
fn every_cpu_path_agrees_with_the_walk() {
    let tall = Game::new(7, 3, 3).unwrap().with_gravity(true);
    for game in rule_sets((3, 4, 3)).into_iter().chain([tall]) {
        assert_agrees_with_the_walk(game, &CpuPath::available());
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn every_small_game_agrees_with_the_walk() {
    let wider = [(4, 4, 3), (3, 5, 3), (4, 5, 2), (3, 6, 2), (2, 10, 2)];
    for game in shapes(12).chain(wider).flat_map(rule_sets) {
        assert_agrees_with_the_walk(game, &CpuPath::available());
    }
}

/// The best of the children's values, or the result of a finished game.
fn minimax(position: &Position, children: &[Outcome]) -> Outcome {
    let Some(mover) = position.to_move() else {
        return position.outcome().unwrap();
    };
    let best_first = [mover.into(), Outcome::Draw, mover.opponent().into()];
    best_first
        .into_iter()
        .find(|value| children.contains(value))
        .unwrap()
}

#[test]
fn each_value_is_the_best_of_its_childrens() {
    for game in [(3, 3, 3), (2, 4, 3)].into_iter().flat_map(rule_sets) {
        let values: rustc_hash::FxHashMap<_, _> = oracle::all_values(game).into_iter().collect();
        for (position, &value) in &values {
            let children: Vec<_> = position
                .children()
                .map(|(_, child)| values[&child])
                .collect();
            assert_eq!(value, minimax(position, &children), "{position:?}");
        }
    }
}

#[test]
fn so_are_the_values_along_random_games() {
    let mut rng = fastrand::Rng::with_seed(1);
    for game in [(4, 4, 3), (4, 5, 4)].into_iter().flat_map(rule_sets) {
        let (mut families, mut position) = (Vec::new(), Position::new(game));
        while families.len() < 2000 {
            let children: Vec<_> = position.children().map(|(_, child)| child).collect();
            families.push([&[position], &children[..]].concat());
            position = rng.choice(children).unwrap_or(Position::new(game));
        }
        let mut values = oracle::values(game, &families.concat()).into_iter();
        for family in families {
            let values: Vec<_> = values.by_ref().take(family.len()).collect();
            assert_eq!(
                values[0],
                minimax(&family[0], &values[1..]),
                "{:?}",
                family[0]
            );
        }
    }
}

#[test]
#[ignore = "takes 2 GiB"]
fn the_values_of_5_5_4_are_the_known_ones() {
    let game = Game::new(5, 5, 4).unwrap();
    let rows = include_str!("../../../tests/data/values-5-5-4.csv")
        .lines()
        .skip(1);
    let (boards, known): (Vec<_>, Vec<_>) = rows.filter_map(|row| row.split_once(',')).unzip();
    let read = |board: &&str| Position::parse(game, board).unwrap();
    let values = oracle::values(game, &boards.iter().map(read).collect::<Vec<_>>());
    assert_eq!(known.len(), 1000);
    assert_eq!(
        values.into_iter().map(Outcome::as_str).collect::<Vec<_>>(),
        known
    );
}

fn parts(game: Game, shards: u32) -> Vec<Part> {
    let shard = |number| format!("{number}/{shards}").parse().unwrap();
    let part = |number| count_shard(game, shard(number), &Limits::default().start()).unwrap();
    (1..=shards).map(part).collect()
}

#[test]
fn shards_add_up_to_the_whole() {
    for (shape, shards) in [
        ((1, 1, 1), 3),
        ((3, 3, 3), 200),
        ((4, 4, 3), 1),
        ((3, 6, 4), 7),
    ] {
        let game = rule_sets(shape)[1];
        let whole = Census::new(game).run(&Limits::default());
        assert_eq!(
            Part::merge(game, &parts(game, shards)).unwrap(),
            whole.unwrap()
        );
    }
}

#[test]
fn parts_that_are_not_a_whole_count_are_refused() {
    let game = Game::TICTACTOE;
    let parts = parts(game, 2);
    assert!(Part::merge(game, &parts[..1]).is_err());
    assert!(Part::merge(Game::new(3, 4, 3).unwrap(), &parts).is_err());
    assert!(Part::merge(Game::GOMOKU, &parts).is_err());
    assert!(Part::merge(game.with_gravity(true), &parts).is_err());
    for ply in 0..=9 {
        for figure in [
            "all/open",
            "all/won",
            "all/dead",
            "symmetric/open",
            "symmetric/won",
        ] {
            let mut json = serde_json::to_value(&parts).unwrap();
            let pointer = format!("/0/plies/{ply}/{figure}");
            let true_figure = json.pointer(&pointer).unwrap().as_u64().unwrap();
            for wrong in [true_figure + 1, u64::MAX] {
                *json.pointer_mut(&pointer).unwrap() = wrong.into();
                let changed: Vec<Part> = serde_json::from_value(json.clone()).unwrap();
                assert!(Part::merge(game, &changed).is_err(), "{pointer} = {wrong}");
            }
        }
    }
}
