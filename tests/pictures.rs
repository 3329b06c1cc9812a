//! What the pictures and the page say, against the plain reference.
#![cfg(feature = "cli")]

use std::collections::HashSet;

use crate::support::command::{run, run_game};
use crate::support::plain::{Plain, all_positions};
use crate::support::rule_sets;
use inarow::{Game, Position, Status};
use serde_json::{Value, json};

fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split_once(end).unwrap().0
}

#[test]
fn the_page_holds_the_right_label_for_every_position() {
    let large = Game::new(3, 4, 4).unwrap().with_gravity(true);
    for game in rule_sets(3, 3, 3).into_iter().chain([large]) {
        let page = run_game(game, &["explore"]).answer();
        let data: Value =
            serde_json::from_str(between(&page, r#"type="application/json">"#, "</script>"))
                .unwrap();
        let digits = between(&page, r#"type="text/plain">"#, "</script>").as_bytes();
        let mut numbers = digits.chunks(3).map(|digits| {
            digits
                .iter()
                .fold(0, |sum, &digit| 64 * sum + usize::from(digit - b'?'))
        });

        let known = all_positions(game);
        let mut boards = vec![Plain::new(game)];
        assert_eq!(data["positions"], known.len());
        for node in 0..known.len() {
            let plain = boards[node].clone();
            let label = &data["labels"][numbers.next().unwrap()];
            let truth = &known[&plain];
            let can_win = [inarow::Player::A, inarow::Player::B]
                .map(|player| truth.can_win.contains(&player));
            assert_eq!(
                json!([
                    label["status"],
                    label["can_win"],
                    label["value"],
                    label["plies"],
                    label["moves"]
                ]),
                json!([
                    truth.status,
                    can_win,
                    truth.value,
                    truth.plies,
                    plain.moves().len()
                ])
            );
            for cell in plain.moves() {
                let child = numbers.next().unwrap();
                if child == boards.len() {
                    boards.push(plain.play(cell));
                }
                assert_eq!(boards[child], plain.play(cell));
            }
        }
    }
}

#[test]
fn a_page_too_large_is_refused_and_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("page.html");
    std::fs::write(&path, "old").unwrap();
    let refusal = run(&[
        "explore",
        "--game",
        "connect4",
        "--output",
        path.to_str().unwrap(),
    ]);
    assert!(
        refusal.code == 3 && refusal.stderr.contains("250,000"),
        "{refusal:?}"
    );
    assert_eq!(std::fs::read_to_string(path).unwrap(), "old");
}

#[test]
fn the_whole_tree_has_each_class_once_with_its_labels() {
    let known = all_positions(Game::TICTACTOE);
    let dot = run(&["tree", "--depth", "9", "--unique", "--format", "dot"]).answer();
    let mut boards = HashSet::new();
    for node in dot.lines().filter(|line| line.contains("tooltip")) {
        let position = Position::parse(Game::TICTACTOE, between(node, "tooltip=\"", "\"")).unwrap();
        let truth = &known[&Plain::of(&position)];
        assert_eq!(node.contains("dead draw"), truth.status == Status::DeadDraw);
        assert_eq!(node.contains("winnable"), truth.status == Status::Winnable);
        let value = match truth.value.winner() {
            _ if truth.plies == 0 => "game over".to_owned(),
            Some(winner) => format!("{} in {}", Game::TICTACTOE.mark(winner), truth.plies),
            None => "Draw".to_owned(),
        };
        assert_eq!(between(node, "<B>", "</B>"), value);
        assert!(boards.insert(position));
    }
    assert_eq!(boards.len(), 765);
}

#[test]
fn transpositions_are_merged() {
    let svg = run(&["tree", "--depth", "3"]).answer();
    assert_eq!(svg.matches("<g>").count(), 1 + 9 + 72 + 252);
    let dot = run(&["tree", "--depth", "3", "--format", "dot"]).answer();
    assert_eq!(dot.matches(" -> ").count(), 9 + 72 + 504);
}

#[test]
fn a_tree_too_large_names_its_size_and_the_depth_that_fits() {
    let refusal = run(&["tree", "--depth", "9"]);
    assert!(
        refusal.stderr.contains("5,478 positions") && refusal.stderr.contains("--depth 3 "),
        "{refusal:?}"
    );
    assert_eq!((refusal.code, refusal.stdout.as_str()), (3, ""));
    assert!(
        run(&["tree", "--game", "gomoku", "--depth", "99"])
            .stderr
            .contains("--depth 1 ")
    );
}

#[test]
fn the_picture_marks_each_move_and_explains_a_dead_draw() {
    let svg = run(&["analyse", ".O./.X./...", "--format", "svg"]).answer();
    assert_eq!(
        [">win<", ">in 5<", ">draw<", ">in 7<"].map(|text| svg.matches(text).count()),
        [6, 6, 1, 1]
    );
    let svg = run(&["analyse", "OXX/XXO/OO.", "--format", "svg"]).answer();
    assert!(svg.contains("but O has no move left"), "{svg}");
}

#[test]
fn a_worksheet_that_cannot_be_filled_says_why() {
    let sheet = |options: &str| {
        let args: Vec<_> = ["worksheet"]
            .into_iter()
            .chain(options.split(' '))
            .collect();
        run(&args)
    };
    for (options, code, cause) in [
        ("--game connect4 --plies 4", 2, "an odd number"),
        ("--game connect4 --misere --plies 5", 2, "an even number"),
        (
            "--game connect4 --value loss --plies 5",
            2,
            "an even number",
        ),
        ("--ply 1", 3, "--value win --plies 3-7 --keeps 1 --ply 1"),
    ] {
        let refused = sheet(options);
        assert_eq!(refused.code, code, "{refused:?}");
        assert!(refused.stderr.contains(cause), "{refused:?}");
    }
    assert!(sheet("--value loss --plies 4").answer().contains("<svg"));
}
