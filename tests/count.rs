//! The library's counts, against the plain reference and published figures.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

use crate::support::plain::{Plain, all_positions};
use crate::support::rule_sets;
use inarow::{CountError, CountScope, Counts, Game, Limits, Outcome, Player, Progress, Status};

const OUTCOMES: [Outcome; 3] = [Outcome::A, Outcome::B, Outcome::Draw];
const STATUSES: [Status; 5] = [
    Status::A,
    Status::B,
    Status::Draw,
    Status::Winnable,
    Status::DeadDraw,
];

fn count(game: Game, scope: CountScope) -> Counts {
    game.count(scope, &Limits::default()).unwrap()
}

fn with_gravity(rows: usize, cols: usize, k: usize) -> Game {
    Game::new(rows, cols, k).unwrap().with_gravity(true)
}

fn positions(counts: &Counts) -> u64 {
    counts.positions_by_ply().iter().sum()
}

fn games(counts: &Counts) -> u128 {
    let of = |outcome| counts.games(outcome).unwrap().parse::<u128>().unwrap();
    OUTCOMES.into_iter().map(of).sum()
}

/// The board under each rotation and reflection that the rules allow.
fn images(plain: &Plain) -> BTreeSet<Vec<Option<Player>>> {
    let (game, mut images) = (plain.game, BTreeSet::new());
    let mut grid: Vec<Vec<_>> = plain.cells.chunks(game.cols()).map(Vec::from).collect();
    for turns in 0..4 {
        if grid.len() == game.rows() && (turns == 0 || !game.gravity()) {
            images.insert(grid.concat());
            images.insert(
                grid.iter()
                    .flat_map(|row| row.iter().rev().copied())
                    .collect(),
            );
        }
        let turned = |col| grid.iter().rev().map(|row: &Vec<_>| row[col]).collect();
        grid = (0..grid[0].len()).map(turned).collect();
    }
    images
}

fn games_from(plain: &Plain, known: &mut HashMap<Plain, [u64; 3]>) -> [u64; 3] {
    if let Some(&games) = known.get(plain) {
        return games;
    }
    let mut games = OUTCOMES.map(|outcome| u64::from(plain.outcome() == Some(outcome)));
    for cell in plain.moves() {
        let more = games_from(&plain.play(cell), known);
        games = [0, 1, 2].map(|outcome| games[outcome] + more[outcome]);
    }
    known.insert(plain.clone(), games);
    games
}

fn assert_agrees_with_plain(game: Game) {
    let (counts, all) = (count(game, CountScope::Values), all_positions(game));
    for status in STATUSES {
        let having = || all.iter().filter(|(_, truth)| truth.status == status);
        let classes: BTreeSet<_> = having().map(|(plain, _)| images(plain)).collect();
        assert_eq!(
            counts.positions(status),
            having().count() as u64,
            "{game} {status}"
        );
        assert_eq!(
            counts.classes(status),
            classes.len() as u64,
            "{game} {status}"
        );
    }
    let games = games_from(&Plain::new(game), &mut HashMap::new());
    for (outcome, games) in OUTCOMES.into_iter().zip(games) {
        let values = all.values().filter(|truth| truth.value == outcome).count();
        assert_eq!(
            counts.values(outcome),
            Some(values as u64),
            "{game} {outcome}"
        );
        assert_eq!(
            counts.games(outcome),
            Ok(games.to_string()),
            "{game} {outcome}"
        );
    }
    let at_ply = |ply| all.keys().filter(|plain| plain.ply() == ply).count() as u64;
    let by_ply: Vec<_> = (0..).map(at_ply).take_while(|&count| count > 0).collect();
    assert_eq!(counts.positions_by_ply(), by_ply, "{game}");
    assert_eq!(counts.value(), Some(all[&Plain::new(game)].value), "{game}");
}

#[test]
fn small_games_agree_with_the_plain_reference() {
    for (rows, cols, k) in [
        (1, 1, 1),
        (1, 6, 2),
        (6, 1, 3),
        (2, 2, 2),
        (2, 4, 3),
        (3, 3, 2),
        (3, 3, 3),
    ] {
        rule_sets(rows, cols, k)
            .into_iter()
            .for_each(assert_agrees_with_plain);
    }
}

#[test]
fn so_do_large_boards_with_few_positions() {
    rule_sets(20, 20, 1)
        .into_iter()
        .for_each(assert_agrees_with_plain);
    assert_agrees_with_plain(with_gravity(26, 1, 4));
    assert_agrees_with_plain(with_gravity(26, 3, 2));
    assert_agrees_with_plain(with_gravity(26, 4, 2).with_misere(true));
}

/// The figures are John Tromp's, and the games are in OEIS A342329.
#[test]
#[ignore = "slow without optimisation"]
fn connect_four_on_smaller_boards_is_as_published() {
    let [narrow, square, wide] = [(4, 5), (5, 5), (4, 6)]
        .map(|(rows, cols)| count(with_gravity(rows, cols, 4), CountScope::Values));
    assert_eq!(games(&narrow), 152_505_051_772);
    assert_eq!(
        (positions(&square), square.value()),
        (69_763_700, Some(Outcome::Draw))
    );
    assert_eq!(
        (positions(&wide), wide.value()),
        (94_910_577, Some(Outcome::B))
    );
}

/// The games are in OEIS A061526. The positions come from a separate program.
#[test]
#[ignore = "takes 2 GiB"]
fn five_by_five_is_as_known() {
    let five = count(Game::new(5, 5, 5).unwrap(), CountScope::Statuses);
    assert_eq!(games(&five), 12_123_953_291_699_459_229_254_400);
    let four = count(Game::new(5, 5, 4).unwrap(), CountScope::Values);
    assert_eq!(four.positions(Status::Winnable), 109_499_015_724);
    assert_eq!(
        four.positions(Status::DeadDraw),
        109_599_556_766 - 109_499_015_724
    );
    let forced = |winner: Outcome| four.values(winner).unwrap() - four.positions(winner.into());
    assert_eq!(
        [forced(Outcome::A), forced(Outcome::B)],
        [53_084_754_591, 41_433_254_000]
    );
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for game in rule_sets(4, 4, 3) {
        let on = |threads| game.count(CountScope::Values, &Limits::default().with_threads(threads));
        assert_eq!(on(1).unwrap(), on(5).unwrap());
    }
}

#[test]
fn a_refusal_gives_a_limit_that_is_enough_and_a_board_that_fits() {
    for game in [Game::new(4, 4, 4).unwrap(), with_gravity(4, 5, 4)] {
        let within = |game: Game, bytes| {
            game.count(
                CountScope::Values,
                &Limits::default().with_memory(bytes).with_threads(1),
            )
        };
        let Err(CountError::TooLittleMemory { needed, fits, .. }) = within(game, 1 << 20) else {
            panic!("{game} was not refused");
        };
        assert!(within(fits.unwrap(), 1 << 20).is_ok());
        assert_eq!(
            within(game, needed.ceil() as u64).unwrap().value(),
            Some(Outcome::Draw)
        );
    }
}

/// Keeps each stage's total and steps, and cancels the count when `stop_in` begins.
#[derive(Default)]
struct Watcher {
    stages: Mutex<Vec<(u64, AtomicU64)>>,
    stop_in: &'static str,
    cancelled: AtomicBool,
}

impl Progress for Watcher {
    fn stage(&self, name: &str, total: Option<u64>) {
        self.stages
            .lock()
            .unwrap()
            .push((total.unwrap(), AtomicU64::new(0)));
        self.cancelled.fetch_or(name == self.stop_in, Relaxed);
    }

    fn advance(&self, steps: u64) {
        self.stages
            .lock()
            .unwrap()
            .last()
            .unwrap()
            .1
            .fetch_add(steps, Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }
}

fn watch(game: Game, stop_in: &'static str) -> (Result<Counts, CountError>, Arc<Watcher>) {
    let watcher = Arc::new(Watcher {
        stop_in,
        ..Watcher::default()
    });
    let limits = Limits::default().with_progress(watcher.clone());
    (game.count(CountScope::Values, &limits), watcher)
}

#[test]
fn each_stage_ends_at_its_total() {
    for game in rule_sets(3, 4, 3) {
        let (_, watcher) = watch(game, "");
        let stages = watcher.stages.lock().unwrap();
        assert_eq!(stages.len(), if game.gravity() { 4 } else { 2 });
        assert!(
            stages
                .iter()
                .all(|(total, steps)| *total == steps.load(Relaxed)),
            "{stages:?}"
        );
    }
}

#[test]
fn a_stopped_count_keeps_what_it_had_finished() {
    let [free, _, dropping, _] = rule_sets(3, 3, 3);
    assert_eq!(watch(free, "Counting").0, Err(CountError::Stopped));
    assert_eq!(
        watch(dropping, "Finding dead draws").0,
        Err(CountError::Stopped)
    );

    let counts = watch(free, "Solving").0.unwrap();
    assert_eq!(
        (positions(&counts), games(&counts), counts.value()),
        (5478, 255_168, None)
    );
    let counts = watch(dropping, "Counting games").0.unwrap();
    assert_eq!(
        (positions(&counts), counts.value()),
        (694, Some(Outcome::Draw))
    );
    assert_eq!(counts.games(Outcome::A), Err(CountError::Stopped));
}
