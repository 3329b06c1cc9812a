//! Exact k and set-up positions, through every part of the library, and the Gomocup protocol.

use crate::support;
use std::collections::HashSet;
use std::time::Duration;

use crate::support::plain::{self, Plain};
use inarow::{
    Batch, Cell, Census, Game, Level, Limits, List, Outcome, Player, Position, Solver, Status,
    Subject,
};
use serde_json::json;

fn listed(list: List) -> impl Iterator<Item = Position> {
    let entries: Vec<_> = list.entries(&Limits::default()).unwrap().collect();
    entries.into_iter().map(|entry| entry.unwrap().position)
}

#[test]
fn exact_k_agrees_with_plain_play_on_every_board() {
    let limits = Limits::default();
    for (rows, cols, k) in [(1, 7, 3), (2, 4, 2), (3, 3, 2), (2, 5, 3), (5, 2, 3)] {
        for game in &support::all_rule_sets(rows, cols, k)[4..] {
            let game = *game;
            let solver = Solver::default();
            let mut batch = Batch::new(game);
            let truths = plain::all_positions(game);
            let mut statuses = Vec::new();
            for number in 0..3_usize.pow(game.cells() as u32) {
                let cells: Vec<_> = (0..game.cells() as u32)
                    .map(|cell| {
                        [None, Some(Player::A), Some(Player::B)][number / 3_usize.pow(cell) % 3]
                    })
                    .collect();
                let position = Position::from_cells(game, &cells, &limits);
                let truth = truths.get(&Plain { game, cells });
                assert_eq!(position.is_ok(), truth.is_some(), "{game}: {number}");
                let (Ok(position), Some(truth)) = (position, truth) else {
                    continue;
                };
                let found = solver.evaluate(&position);
                assert_eq!(
                    (position.status(&limits), position.can_win(&limits)),
                    (Some(truth.status), Some(truth.can_win.clone())),
                    "{position:?}"
                );
                assert_eq!(
                    (found.value, found.plies),
                    (Some(truth.value), Some(truth.plies)),
                    "{position:?}"
                );
                batch
                    .push_move_lists([&position.history(&limits).unwrap()[..]])
                    .unwrap();
                statuses.push(truth.status);
            }
            let mut outcomes = Vec::new();
            let mut found = Vec::new();
            batch.outcomes(&mut outcomes);
            assert!(
                outcomes
                    .into_iter()
                    .eq(statuses.iter().map(|status| status.outcome()))
            );
            assert!(batch.statuses(&mut found).is_err() || found == statuses);
            let root = Position::new(game);
            assert_eq!(
                listed(List::positions(root))
                    .map(|position| Plain::of(&position))
                    .collect::<HashSet<_>>(),
                truths.keys().cloned().collect()
            );
            assert_eq!(
                root.perft(game.cells(), &limits)
                    .positions_by_ply
                    .iter()
                    .sum::<inarow::BigUint>(),
                truths.len().into()
            );
            let report = Census::new(game).run(&limits).unwrap();
            assert_eq!(report.total(Subject::Positions), Some(truths.len().into()));
            assert!(
                game.cells() > 8
                    || report.total(Subject::Games)
                        == Some(listed(List::games(root)).count().into())
            );
        }
    }
}

#[test]
fn exact_k_gives_the_expected_analyses() {
    let solver = Solver::default();
    for record in support::records("exact-positions.jsonl") {
        let position =
            Position::parse(support::game_of(&record), record["board"].as_str().unwrap()).unwrap();
        let found = json!(solver.analyse(&position));
        for field in ["status", "can_win", "value", "plies", "moves"] {
            assert_eq!(found[field], record[field], "{record}");
        }
    }
}

/// The value and plies, and who can still win, from `Position::children` alone.
fn minimax(position: &Position) -> (Outcome, usize, HashSet<Player>) {
    let Some(mover) = position.to_move() else {
        return (
            position.outcome().unwrap(),
            0,
            position.outcome().unwrap().winner().into_iter().collect(),
        );
    };
    let all: Vec<_> = position
        .children()
        .map(|(_, child)| minimax(&child))
        .collect();
    let merit = |found: &&(Outcome, usize, _)| {
        found.0.winner().map_or(0, |winner| {
            if winner == mover {
                99 - found.1 as i32
            } else {
                found.1 as i32 - 99
            }
        })
    };
    let best = all.iter().max_by_key(merit).unwrap();
    (
        best.0,
        best.1 + 1,
        all.iter().flat_map(|found| found.2.clone()).collect(),
    )
}

#[test]
fn set_up_positions_agree_with_plain_minimax() {
    let mut rng = fastrand::Rng::with_seed(1);
    let limits = Limits::default();
    let mut count = 0;
    for game in support::all_rule_sets(3, 4, 3) {
        let solver = Solver::default();
        for _ in 0..150 {
            let cells: Vec<_> = (0..12)
                .map(|cell| {
                    rng.choice([Player::A, Player::B]).filter(|_| {
                        if game.gravity() {
                            cell > 4
                        } else {
                            rng.u8(..5) > 1
                        }
                    })
                })
                .collect();
            let to_move = [Player::A, Player::B][rng.usize(..2)];
            let Some(position) = Position::set_up(game, &cells, to_move)
                .ok()
                .filter(|position| position.ply() > 5)
            else {
                continue;
            };
            let found = solver.analyse(&position);
            let (value, plies, winners) = minimax(&position);
            assert!(position.to_move().is_none_or(|mover| mover == to_move));
            assert_eq!(
                (found.value, found.plies),
                (Some(value), Some(plies)),
                "{position:?}"
            );
            assert_eq!(
                found.can_win.unwrap().into_iter().collect::<HashSet<_>>(),
                winners
            );
            assert_eq!(
                found.status == Some(Status::Winnable),
                plies > 0 && !winners.is_empty()
            );
            let mut reached = HashSet::new();
            let mut layer = HashSet::from([position]);
            while !layer.is_empty() {
                reached.extend(&layer);
                layer = layer
                    .iter()
                    .flat_map(|position| position.children().map(|(_, child)| child))
                    .collect();
            }
            assert_eq!(
                listed(List::positions(position)).collect::<HashSet<_>>(),
                reached,
                "{position:?}"
            );
            let wins = List::positions(position)
                .with_statuses(&[Status::A])
                .entries(&limits)
                .unwrap();
            assert_eq!(
                wins.count(),
                reached
                    .iter()
                    .filter(|end| end.outcome() == Some(Outcome::A))
                    .count()
            );
            count += 1;
        }
    }
    assert!(count > 400, "{count}");
    let puzzle = Position::parse(Game::GOMOKU, "(;GM[4]SZ[15]AB[aa:ac]AW[hh]PL[W];W[ii])").unwrap();
    assert_eq!(
        (
            puzzle.to_move(),
            puzzle.ply(),
            puzzle.stone(Cell::new(1, 0))
        ),
        (Some(Player::A), 5, Some(Player::A))
    );
}

#[test]
fn a_win_at_gomoku_comes_with_a_line_and_is_never_let_go() {
    for game in [Game::GOMOKU, Game::GOMOKU_STANDARD] {
        let solver = Solver::default();
        let mut rng = fastrand::Rng::with_seed(1);
        let mut position = Position::parse(game, "h8 a1 i9 o1 j9 a15").unwrap();
        assert_eq!(solver.solve(&position).value, Some(Outcome::A));
        let hurried = solver.with_limits(Limits::default().with_time(Duration::ZERO));
        let win = hurried.analyse(&position).forced_win.unwrap();
        assert_eq!(
            win.line
                .iter()
                .try_fold(position, |position, &cell| position.play(cell))
                .unwrap()
                .outcome(),
            Some(Outcome::A)
        );
        while position.outcome().is_none() {
            let cell = match position.to_move() {
                Some(Player::A) => hurried.choose(&position),
                _ => Solver::default()
                    .with_level(Level::Medium, rng.u64(..))
                    .choose(&position),
            };
            position = position.play(cell.unwrap().cell).unwrap();
        }
        assert!(position.outcome() == Some(Outcome::A) && position.ply() <= 6 + win.at_most);
    }
}

#[cfg(feature = "cli")]
mod commands {
    use super::support::command::{run, run_game, run_with_input};
    use super::*;

    #[test]
    fn exact_k_gives_the_expected_counts() {
        for record in support::records("exact-counts.jsonl") {
            let found = run_game(
                support::game_of(&record),
                &["count", "--values", "--format", "json"],
            )
            .json();
            for field in [
                "value",
                "positions",
                "classes",
                "values",
                "games",
                "positions_by_ply",
            ] {
                assert_eq!(found[field], record[field], "{record}");
            }
        }
    }

    #[test]
    fn the_flags_name_the_rules() {
        let solved = |args: &[&str]| run(&[&["solve", "--format", "json"], args].concat()).json();
        assert_eq!(
            solved(&["XX./.../...", "--to-move", "b"])["move"],
            json!([0, 2])
        );
        assert_eq!(solved(&["--game", "4,4,3", "--to-move", "o"])["value"], "B");
        assert_eq!(solved(&["--maker-breaker"])["value"], "A");
        assert_eq!(
            run(&["winner", "XXXX/O.O./...O", "-k", "3", "--exact"]).answer(),
            "Pending (winnable)\n"
        );
    }

    #[test]
    fn the_engine_speaks_the_protocol() {
        let talk = |script: &str| {
            run_with_input(&["engine"], script.replace(';', "\r\n") + "\r\n")
                .answer()
                .lines()
                .map(String::from)
                .collect::<Vec<_>>()
        };
        let board = "BOARD;1,1,1;2,1,1;3,1,1;5,1,1;6,1,1;9,9,2;9,10,2;9,11,2;9,12,2;9,8,1;DONE";
        let answers = talk(&format!(
            "ABOUT;RECTSTART 20,15;INFO timeout_turn 200;{board};RESTART;INFO rule 1;{board};TAKEBACK 9,13;END;BEGIN"
        ));
        assert!(answers[0].starts_with("name=\"inarow\""));
        assert_eq!(answers[1..], ["OK", "4,1", "OK", "9,13", "OK"]);
        let faults = talk(
            "BEGIN;START 99;START 15;INFO timeout_turn 0;TURN 15,0;TURN x;BEGIN;TURN 7,7;PONDER;INFO rule 8;TURN 0,0",
        );
        let firsts: Vec<_> = faults
            .iter()
            .map(|line| line.split(' ').next().unwrap())
            .collect();
        assert_eq!(
            firsts,
            [
                "ERROR", "ERROR", "OK", "ERROR", "ERROR", "7,7", "ERROR", "UNKNOWN", "ERROR"
            ]
        );
    }
}

#[test]
#[cfg(feature = "cli")]
fn under_maker_breaker_a_line_of_b_s_ends_nothing() {
    for (from, value) in [
        (&["OOO/XX./X.."][..], "A"),
        (&["OOO/XXX/X.."], "A"),
        (&["OOO/XX./XX."], "A"),
        (&["a2 a3 b2 b3 a1 c3 c1"], "A"),
        (&["OOO/XXO/X.X"], "A"),
        (&["OOO/XXO/X.X", "--to-move", "o"], "B"),
    ] {
        let args = ["solve", "--maker-breaker", "--format", "json", "--from"];
        let solved = crate::support::command::run(&[&args, from].concat());
        assert_eq!(solved.json()["value"], value, "{from:?}");
    }
}
