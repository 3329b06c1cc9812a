//! Advice and the estimates in a review: always there, legal, and never at odds with a proof.
#![cfg(feature = "cli")]

use std::time::Duration;

use inarow::{Advice, Game, Level, Limits, Outcome, Player, Position, Solver};
use serde_json::json;

use crate::support::command::{run, run_with_input};
use crate::support::plain::{Plain, all_positions};
use crate::support::{all_rule_sets, random_game};

/// An even position, which is far beyond the provers.
const OPENING: &str = "m11 m13 o9";

fn hurried(millis: u64) -> Solver {
    Solver::new(Limits::default().with_time(Duration::from_millis(millis)))
}

#[track_caller]
fn assert_well_formed(position: &Position, advice: &[Advice]) {
    assert!((1..=5).contains(&advice.len()), "{position} {advice:?}");
    assert!(
        advice.is_sorted_by(|one, next| one.chance >= next.chance),
        "{advice:?}"
    );
    for (at, one) in advice.iter().enumerate() {
        assert_eq!(one.line[0], one.cell);
        assert!(advice[..at].iter().all(|other| other.cell != one.cell));
        let end = one
            .line
            .iter()
            .try_fold(*position, |before, &cell| before.play(cell));
        assert!(end.is_ok(), "{} {position} {one:?}", position.game());
    }
}

#[test]
fn on_small_boards_every_chance_is_the_proved_one() {
    for game in [
        Game::TICTACTOE,
        Game::new(3, 3, 3)
            .unwrap()
            .with_gravity(true)
            .with_misere(true),
    ] {
        let truths = all_positions(game);
        let solver = Solver::new(Limits::default().with_threads(1));
        for (plain, truth) in &truths {
            let position = plain.position();
            let advice = solver.advise(&position, 5);
            let Some(mover) = position.to_move() else {
                assert_eq!(advice, []);
                continue;
            };
            assert_well_formed(&position, &advice);
            let score = |value: Outcome| {
                value
                    .winner()
                    .map_or(0.5, |winner| f64::from(winner == mover))
            };
            assert_eq!(advice[0].chance.get(), score(truth.value), "{position}");
            for Advice { cell, chance, .. } in advice {
                let after = score(truths[&Plain::of(&position).play(cell)].value);
                assert_eq!(chance.get(), after, "{position}");
                assert!(after > 0.0 || score(truth.value) == 0.0, "{position}");
            }
        }
    }
}

#[test]
fn there_is_advice_under_every_rule_and_length_of_line_even_with_no_time() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (rows, cols, k) in [
        (20, 20, 5),
        (9, 9, 2),
        (8, 12, 3),
        (1, 26, 4),
        (15, 15, 8),
        (12, 12, 10),
    ] {
        for game in all_rule_sets(rows, cols, k) {
            for (plies, millis) in [(0, 0), (7, 0), (20, 5)] {
                let (_, position) = random_game(game, plies, &mut rng);
                let solver = hurried(millis);
                let analysis = solver.analyse(&position);
                if position.outcome().is_some() || analysis.best.is_some() {
                    assert_eq!(analysis.advice, []);
                    continue;
                }
                assert_well_formed(&position, &analysis.advice);
                assert_well_formed(&position, &solver.advise(&position, 5));
                let loss = position.to_move().map(|mover| mover.opponent().into());
                let mut losing = analysis.moves.iter().filter(|option| option.value == loss);
                let is_advised = |cell| analysis.advice.iter().any(|advice| advice.cell == cell);
                assert!(
                    losing.clone().count() == analysis.moves.len()
                        || !losing.any(|it| is_advised(it.cell))
                );
                assert!(
                    position
                        .play(solver.choose(&position).unwrap().cell)
                        .is_ok()
                );
            }
        }
    }
}

#[test]
fn a_proved_win_comes_first_and_an_open_three_is_met() {
    let solver = Solver::new(Limits::default().with_threads(1));
    let advise = |moves| {
        let advice = solver.advise(&Position::parse(Game::GOMOKU, moves).unwrap(), 5);
        (
            Game::GOMOKU.cell_name(advice[0].cell),
            advice[0].chance.get(),
        )
    };
    let (win, chance) = advise("h8 a1 i8 a15 j8 o1");
    assert!(
        ["g8", "k8"].contains(&win.as_str()) && chance == 1.0,
        "{win} {chance}"
    );
    let (block, chance) = advise("f5 f6 g5 g6 h5");
    assert!(
        ["d5", "e5", "i5", "j5"].contains(&block.as_str()) && chance < 1.0,
        "{block} {chance}"
    );
}

#[test]
fn with_no_time_limit_and_one_thread_the_advice_repeats() {
    let position = Position::parse(Game::GOMOKU, OPENING).unwrap();
    let advise = || Solver::new(Limits::default().with_threads(1)).advise(&position, 3);
    let advice = advise();
    assert_eq!(advice.len(), 3);
    assert_eq!(advice, advise());
}

#[test]
fn even_with_no_time_the_engine_beats_the_medium_level() {
    let engine = hurried(0);
    for game in [Game::GOMOKU, Game::new(8, 8, 4).unwrap().with_gravity(true)] {
        for ours in Player::BOTH {
            let medium =
                Solver::new(Limits::default().with_threads(1)).with_level(Level::Medium, 1);
            let mut position = Position::new(game);
            while let Some(mover) = position.to_move() {
                let player = if mover == ours { &engine } else { &medium };
                position = position
                    .play(player.choose(&position).unwrap().cell)
                    .unwrap();
            }
            assert_eq!(position.outcome(), Some(ours.into()), "{position}");
        }
    }
}

#[test]
fn a_trap_in_a_proved_draw_keeps_the_draw() {
    let mut position = Position::parse("7,7,5".parse().unwrap(), "d4 c3 e3 c5").unwrap();
    let solver = Solver::new(Limits::default().with_time(Duration::from_secs(600)));
    for solver in [&solver, &solver.bold()] {
        let choice = solver.choose(&position).unwrap();
        assert_eq!(choice.proved.value, Some(Outcome::Draw));
        position = position.play(choice.cell).unwrap();
        assert_eq!(Solver::default().value(&position), Some(Outcome::Draw));
    }
}

#[test]
fn analyse_shows_advice_as_an_estimate_in_every_format() {
    let analyse = |format| {
        run(&[
            "analyse",
            OPENING,
            "--game",
            "gomoku",
            "--time-limit",
            "0.05",
            "--format",
            format,
        ])
    };
    let json = analyse("json").json();
    assert!(json["value"].is_null() && json["best"].is_null());
    let first = &json["advice"][0];
    assert_eq!(first["line"][0], first["cell"]);
    assert!((0.001..=0.999).contains(&first["chance"].as_f64().unwrap()));
    let labelled = run_with_input(&["label"], json.to_string());
    assert_eq!(labelled.json()["inarow_status"], "Pending (winnable)");
    let text = analyse("text");
    assert_eq!(text.code, 3);
    assert!(
        text.stdout.contains("estimated chance") && text.stdout.contains(" about "),
        "{text:?}"
    );
    assert!(text.stdout.lines().count() <= 32, "{text:?}");
    assert!(analyse("svg").stdout.contains("estimated chances"));
    assert_eq!(
        run(&["analyse", "b2", "--format", "json"]).json()["advice"],
        json!([])
    );
}

#[test]
fn label_and_list_add_advice() {
    let args = [
        "label",
        "--game",
        "gomoku",
        "--fields",
        "advice",
        "--format",
        "jsonl",
        "--time-limit",
        "0.05",
    ];
    let labelled = run_with_input(&args, format!("{OPENING}\n"));
    assert_eq!(labelled.code, 0);
    assert!(labelled.json()["advice"][0]["chance"].is_f64());
    let listed = run(&[
        "list",
        "positions",
        "--from",
        "XX./OO./...",
        "--ply",
        "4",
        "--fields",
        "advice",
        "--format",
        "jsonl",
    ]);
    assert_eq!(
        listed.json()["advice"][0],
        json!({"cell": [0, 2], "chance": 1.0, "line": [[0, 2]]})
    );
}

#[test]
fn a_review_of_a_solved_game_has_exact_chances_and_turns_on_its_last_mistake() {
    let review = run(&["review", "b2 b3 a3 c1 c2 a2", "--format", "json"]).json();
    let column = |field| {
        json!(
            review["moves"]
                .as_array()
                .unwrap()
                .iter()
                .map(|it| &it[field])
                .collect::<Vec<_>>()
        )
    };
    assert_eq!(column("chance"), json!([0.5, 1.0, 1.0, 1.0, 0.5, 0.5]));
    assert_eq!(
        column("advice"),
        json!([null, [0, 0], null, null, [1, 0], null])
    );
    assert_eq!(review["turning_point"], 5);
    assert!(run(&["review", "b2 a1", "--format", "json"]).json()["turning_point"].is_null());
}

#[test]
fn a_review_of_gomoku_finds_the_move_that_threw_the_game_away() {
    let game = Game::GOMOKU;
    // White starts far ahead, wastes two moves, and then ignores an open three.
    let start = Position::parse(game, "a1 h8 o1 i9 a15 m13").unwrap();
    let reading = inarow::Parser::new(game)
        .with_start(start)
        .parse("c3 o15 c4 o8 c5 h15 c6 c7 c2", &Limits::default())
        .unwrap();
    let review = hurried(0).review(&start, &reading.moves.unwrap()).unwrap();
    let turning = &review.moves[review.turning_point.unwrap() - 1];
    assert_eq!(turning.player, Player::B, "{review:?}");
    assert!(
        turning.advice.is_some() && turning.number <= 6,
        "{review:?}"
    );
    assert!(review.moves[5].chance.get() > 0.99);
    assert_eq!(review.moves[8].chance.get(), 1.0);
}

#[test]
fn a_review_starts_from_a_set_up_position() {
    let review = run(&[
        "review",
        "c3 a2",
        "--from",
        "XX./.../O..",
        "--to-move",
        "o",
        "--format",
        "json",
    ])
    .json();
    assert_eq!(review["board"], "XXO/X../O..");
    assert_eq!(review["moves"][0]["player"], "B");
    let review = run(&[
        "review",
        "5",
        "--notation",
        "numpad",
        "--from",
        "X../.../...",
        "--format",
        "json",
    ])
    .json();
    assert_eq!(review["board"], "X../.O./...");
    let taken = run(&["review", "a3", "--from", "X../.../..."]);
    assert!(taken.code == 1 && taken.stderr.contains("a3"), "{taken:?}");
}

#[test]
fn moves_from_a_start_name_the_players_whose_turns_they_are() {
    let review = |moves| run(&["review", "--from", "b2", moves]);
    let plain = review("b3 a3").answer();
    for moves in [
        "O: b3, X: a3",
        "White: b3, Black: a3",
        "B: b3, A: a3",
        "Red: b3, Yellow: a3",
    ] {
        assert_eq!(review(moves).answer(), plain, "{moves}");
    }
    for moves in ["X: b3, O: a3", "Black: b3, White: a3", "O: b3, O: a3"] {
        let refused = review(moves);
        assert_eq!(refused.code, 1, "{refused:?}");
        assert!(refused.stderr.contains("out of turn") && !refused.stderr.contains("--first"));
    }
}

#[test]
fn an_analysis_with_advice_fits_on_a_screen_where_a_board_alone_has_a_frame() {
    for game in [["7,7,5", "--exact"], ["8,7,5", "--gravity"]] {
        let text = run(&[&["analyse", "[]", "--time-limit=0.2", "--game"], &game[..]].concat());
        assert!(text.stdout.contains("estimated chance"), "{text:?}");
        assert!(text.stdout.lines().count() <= 32, "{text:?}");
    }
}
