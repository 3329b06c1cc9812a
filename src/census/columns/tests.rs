//! The count by columns against the sweep, and against published figures.

use super::*;
use crate::census::{CountScope, Report, Subject, sweep};
use crate::game::Status;
use crate::runtime::Limits;

fn game(rows: usize, cols: usize, k: usize) -> Game {
    Game::new(rows, cols, k).unwrap().with_gravity(true)
}

fn positions(report: Report) -> Report {
    report.only(|subject| matches!(subject, Subject::Positions | Subject::Classes))
}

fn counted(game: Game, shards: u32, path: CpuPath) -> Report {
    let limits = Limits::default();
    let shard = |number| format!("{number}/{shards}").parse().unwrap();
    let parts: Vec<_> = (1..=shards)
        .map(|number| count(game, shard(number), path, &limits.start()).unwrap())
        .collect();
    positions(Part::merge(game, &parts).unwrap())
}

fn assert_agrees_with_the_sweep(cells: std::ops::RangeInclusive<usize>) {
    let sides = (1..=7).flat_map(|rows| (1..=9).map(move |cols| (rows, cols)));
    for (rows, cols) in sides.filter(|(rows, cols)| cells.contains(&(rows * cols))) {
        for k in 1..=(rows.max(cols) + 1).min(6) {
            let game = game(rows, cols, k).with_misere((rows + cols + k) % 3 == 0);
            let swept = sweep::count(
                game,
                CountScope::Statuses,
                false,
                &Limits::default().start(),
            );
            assert_eq!(
                counted(game, 1, CpuPath::best()),
                positions(swept.unwrap()),
                "{game}"
            );
            assert_eq!(
                Stacks::count(game),
                Stacks::new(game).len() as f64,
                "{game}"
            );
        }
    }
}

#[test]
fn every_tiny_game_agrees_with_the_sweep() {
    assert_agrees_with_the_sweep(1..=12);
}

#[test]
#[ignore = "slow without optimisation"]
fn every_small_game_agrees_with_the_sweep() {
    assert_agrees_with_the_sweep(13..=21);
}

#[test]
fn the_narrow_count_agrees_with_the_sweep_on_every_cpu_path() {
    let limits = Limits::default();
    for rows in 1..=7 {
        let game = game(rows, 4, 4).with_misere(rows == 3);
        let swept = sweep::count(game, CountScope::Statuses, false, &limits.start());
        let swept = positions(swept.unwrap());
        for path in CpuPath::available() {
            let part = narrow::count(game, Shard::WHOLE, path, &limits.start()).unwrap();
            assert_eq!(positions(part.into_report(game)), swept, "{game} on {path}");
        }
        if narrow::suits(game) {
            assert_eq!(counted(game, 3, CpuPath::best()), swept);
        }
    }
}

#[test]
fn shards_on_any_cpu_path_add_up() {
    let whole = counted(game(4, 5, 4), 1, CpuPath::Portable);
    assert_eq!(
        whole.count(Subject::Positions, Status::DeadDraw),
        Some(353_163_u32.into())
    );
    for path in CpuPath::available() {
        assert_eq!(counted(game(4, 5, 4), 3, path), whole);
    }
}

#[test]
#[ignore = "slow without optimisation"]
fn the_totals_are_those_that_boeck_published() {
    for (rows, cols, total) in [
        (4, 7, 2_265_792_710_u64),
        (5, 7, 112_829_665_923),
        (4, 9, 1_295_362_125_552),
    ] {
        let report = counted(game(rows, cols, 4), 1, CpuPath::best());
        assert_eq!(report.total(Subject::Positions), Some(total.into()));
    }
}
