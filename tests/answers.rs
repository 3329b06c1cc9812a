//! `winner`, `analyse`, `review` and `bench`, as scripts and people see them.
#![cfg(feature = "cli")]

use crate::support::command::{run, run_game};
use crate::support::plain::{Plain, all_positions};
use crate::support::{random_game, rule_sets};
use serde_json::{Value, json};

#[test]
fn winner_prints_the_label_alone() {
    for (position, label, plain) in [
        ("[[0,0],[2,0],[1,1],[2,1],[2,2]]", "A", "A"),
        ("XXO/XO./O..", "B", "B"),
        ("XOX/XXO/OXO", "Draw", "Draw"),
        ("X../.O./...", "Pending (winnable)", "Pending"),
        ("OXX/XXO/OO.", "Pending (dead draw)", "Pending"),
    ] {
        assert_eq!(run(&["winner", position]).answer(), format!("{label}\n"));
        assert_eq!(
            run(&["winner", position, "--plain"]).answer(),
            format!("{plain}\n")
        );
    }
    assert_eq!(run(&["winner", "XXO/XO./O..", "--misere"]).answer(), "A\n");
}

#[test]
fn the_json_has_the_documented_fields() {
    let game = json!({"rows": 3, "cols": 3, "k": 3, "gravity": false, "misere": false, "exact": false, "renju": false, "first": "X"});
    assert_eq!(
        run(&["winner", "X../.X./OOX", "--format", "json"]).json(),
        json!({"game": game, "complete": true, "board": "X../.X./OOX", "to_move": null, "status": "A"})
    );
    let mut analysis = run(&["analyze", "XOX/OOX/.X.", "--format", "json"]).json();
    assert!(
        analysis
            .as_object_mut()
            .unwrap()
            .remove("read_as")
            .is_some()
    );
    let moves = json!([{"cell": [2, 0], "value": "A", "plies": 2}, {"cell": [2, 2], "value": "Draw", "plies": 2}]);
    assert_eq!(
        analysis,
        json!({
            "game": game, "complete": true, "board": "XOX/OOX/.X.",
            "forced_win": null, "advice": [], "reasons": [{"cell": [2, 2], "reason": "blocks"}], "to_move": "B",
            "status": "Pending (winnable)", "can_win": ["A"], "value": "Draw", "plies": 2,
            "best": [[2, 2]], "moves": moves, "line": [[2, 2], [2, 0]], "witness": [[2, 0], [2, 2]],
            "forbidden": [], "fouls": [],
        })
    );
}

#[test]
fn past_its_time_limit_analyse_prints_what_it_proved() {
    let limited = run(&[
        "analyse",
        "[]",
        "--game",
        "gomoku",
        "--no-book",
        "--time-limit",
        "0.05",
        "--format",
        "json",
    ]);
    let answer = limited.json();
    assert_eq!((limited.code, &answer["complete"]), (3, &json!(false)));
    assert_eq!(
        (&answer["status"], &answer["can_win"]),
        (&json!("Pending (winnable)"), &json!(["A", "B"]))
    );
    assert_eq!(
        [
            &answer["value"],
            &answer["plies"],
            &answer["best"],
            &answer["line"]
        ],
        [&Value::Null; 4]
    );
    assert_eq!(answer["moves"].as_array().unwrap().len(), 225);
    assert_eq!(answer["witness"].as_array().unwrap().len(), 9);
}

#[test]
fn a_board_whose_legality_is_unproved_is_unknown() {
    let board = [
        vec![format!("O{}", "X".repeat(19)); 10],
        vec![format!("X{}", "O".repeat(19)); 10],
    ]
    .concat()
    .join("/");
    for command in ["winner", "analyse"] {
        let limited = run(&[
            command,
            &board,
            "-k",
            "21",
            "--gravity",
            "--time-limit",
            "0",
            "--format",
            "json",
        ]);
        let answer = limited.json();
        assert_eq!(
            (limited.code, &answer["complete"], &answer["status"]),
            (3, &json!(false), &Value::Null)
        );
    }
}

#[test]
fn a_dead_draw_on_a_huge_board_needs_no_search() {
    let answer = run(&["analyse", "[]", "--game", "20,20,21", "--format", "json"]).json();
    assert_eq!(
        (&answer["status"], &answer["plies"]),
        (&json!("Pending (dead draw)"), &json!(400))
    );
    assert_eq!(answer["complete"], true);
}

#[test]
fn the_text_explains_a_dead_draw_and_colours_on_request() {
    let text = run(&["analyse", "OXX/XXO/OO."]).answer();
    assert!(
        text.contains("O a1–c1 needs 1 cell, but O has no move left") && !text.contains('\x1b'),
        "{text}"
    );
    assert!(
        run(&["analyse", "OXX/XXO/OO.", "--colour", "always"])
            .answer()
            .contains('\x1b')
    );
    let text = run(&["analyse", "...X/...O/OOXX/XXOO", "-k", "4", "--gravity"]).answer();
    assert!(text.contains("every order of drops"), "{text}");
}

#[test]
fn reviews_match_the_reference() {
    let mut rng = fastrand::Rng::with_seed(7);
    for game in rule_sets(3, 3, 3) {
        let known = all_positions(game);
        for _ in 0..25 {
            let (moves, _) = random_game(game, 9, &mut rng);
            let review = run_game(
                game,
                &[
                    "review",
                    &json!(moves).to_string(),
                    "--notation",
                    "pairs",
                    "--format",
                    "json",
                ],
            )
            .json();
            let mut plain = Plain::new(game);
            let mut mistakes = Vec::new();
            let mut dead_at = None;
            for (ply, &cell) in moves.iter().enumerate() {
                let before = &known[&plain];
                let after = &known[&plain.play(cell)];
                let found = &review["moves"][ply];
                assert_eq!(
                    found["before"],
                    json!({"value": before.value, "plies": before.plies})
                );
                assert_eq!(
                    found["after"],
                    json!({"value": after.value, "plies": after.plies})
                );
                let is_best = |&cell: &_| {
                    (
                        known[&plain.play(cell)].value,
                        known[&plain.play(cell)].plies + 1,
                    ) == (before.value, before.plies)
                };
                let verdict = if is_best(&cell) {
                    "best"
                } else if before.value != after.value {
                    "mistake"
                } else if before.value == plain.mover().into() {
                    "slower_win"
                } else {
                    "faster_loss"
                };
                let instead: Vec<_> = plain
                    .moves()
                    .into_iter()
                    .filter(|other| is_best(other) && !is_best(&cell))
                    .collect();
                assert_eq!(
                    (&found["verdict"], &found["instead"]),
                    (&json!(verdict), &json!(instead))
                );
                mistakes.extend((verdict == "mistake").then_some(ply + 1));
                dead_at = dead_at.or((after.status == inarow::Status::DeadDraw).then_some(ply + 1));
                plain = plain.play(cell);
            }
            assert_eq!(
                (&review["mistakes"], &review["dead_draw_at"]),
                (&json!(mistakes), &json!(dead_at))
            );
        }
    }
}

#[test]
fn a_large_game_is_reviewed_from_its_end() {
    let moves = "[[7,7],[0,0],[7,8],[0,14],[7,9],[14,0],[7,10],[14,14],[7,11]]";
    let limited = run(&[
        "review",
        moves,
        "--game",
        "gomoku",
        "--no-book",
        "--time-limit",
        "0.5",
        "--format",
        "json",
    ]);
    let review = limited.json();
    assert_eq!(
        (limited.code, &review["moves"][0]["before"]["value"]),
        (3, &Value::Null)
    );
    assert_eq!(
        (
            &review["moves"][8]["before"]["value"],
            &review["moves"][8]["after"]["plies"]
        ),
        (&json!("A"), &json!(0))
    );
    assert_eq!(run(&["review", "X../.O./..."]).code, 1);
}

#[test]
fn bench_times_every_detector() {
    let report = run(&["bench", "--game", "2,3,2", "--format", "json"]).json();
    let times = report["ns_per_position"].as_object().unwrap();
    assert!(times.keys().eq([
        "batch",
        "batch_dead_draw",
        "copy",
        "from_cells",
        "from_moves",
        "memory",
        "naive",
        "scalar"
    ]));
    assert!(times.values().all(|time| time.as_f64().unwrap() > 0.0));
    assert_eq!(report["starts_from"]["naive"], "moves");
    assert_eq!(report["cpu_path"], inarow::CpuPath::best().to_string());
}
