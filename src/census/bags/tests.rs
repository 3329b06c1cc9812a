//! The count by bags against a walk through every position, and against a published figure.

use super::*;
use crate::census::{Report, StopAt, Subject, walk};
use crate::runtime::Limits;

fn game(rows: usize, cols: usize, k: usize) -> Game {
    Game::new(rows, cols, k).unwrap().with_gravity(true)
}

fn counted(game: Game) -> Report {
    Report::new(game).with(Subject::Games, count(game, &Limits::default().start()))
}

#[test]
fn every_small_game_agrees_with_the_walk() {
    let sides = (1..=7).flat_map(|rows| (2..=8).map(move |cols| (rows, cols)));
    for (rows, cols) in sides.filter(|(rows, cols)| rows * cols <= 16) {
        for k in 1..=(rows.max(cols) + 1).min(6) {
            let game = game(rows, cols, k).with_misere((rows + cols + k) % 3 == 0);
            let walked = walk::count(game, StopAt::End, usize::MAX, &Limits::default().start());
            let walked = walked.unwrap().only(|subject| subject == Subject::Games);
            assert_eq!(counted(game), walked, "{game}");
        }
    }
}

#[test]
fn every_cpu_path_finds_the_same_open_positions() {
    for path in CpuPath::available() {
        let plies = open_by_ply(game(4, 6, 4), path, &Limits::default().start()).unwrap();
        let open: u64 = plies.iter().map(|open| open.positions).sum();
        assert_eq!(open - plies[24].positions, 66_519_310 + 3_120_459, "{path}");
    }
}

#[test]
fn the_games_of_five_rows_are_those_of_oeis_a342329() {
    let games = counted(game(5, 6, 4)).total(Subject::Games);
    assert_eq!(games, Some(6_961_765_466_482_521_226_u64.into()));
}
