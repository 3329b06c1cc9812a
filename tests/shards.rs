//! `merge` gives the answer of one run from whole sets of shards, and nothing from any other.
#![cfg(feature = "cli")]

use std::collections::HashMap;

use crate::support::command::{Run, run, run_game, run_with_input};
use crate::support::plain::Plain;
use crate::support::{random_game, rule_sets};
use inarow::{Cell, Game, Position};
use serde_json::{Value, json};

fn shards(game: Game, args: &[&str], count: usize) -> Vec<String> {
    let shard = |number| {
        run_game(
            game,
            &[args, &["--shard", &format!("{number}/{count}")]].concat(),
        )
    };
    (1..=count).map(|number| shard(number).stdout).collect()
}

/// Merges one file for each text, named 1.json and so on.
fn merge_files(texts: &[&str]) -> Run {
    let folder = tempfile::tempdir().unwrap();
    let write = |(text, number): (&&str, u32)| {
        let path = folder.path().join(format!("{number}.json"));
        std::fs::write(&path, text).unwrap();
        path.to_str().unwrap().to_owned()
    };
    let paths: Vec<_> = texts.iter().zip(1..).map(write).collect();
    run(&[vec!["merge"], paths.iter().map(String::as_str).collect()].concat())
}

fn merge_json(shards: &[String]) -> Run {
    run_with_input(&["merge", "-", "--format", "json"], shards.concat())
}

#[track_caller]
fn assert_solves(merged: &Value, position: &Position) {
    let plain = Plain::of(position);
    let mut known = HashMap::new();
    let value = plain.solve(&mut known).value;
    assert_eq!(
        (&merged["value"], &merged["board"]),
        (&json!(value), &json!(position)),
        "{position:?}"
    );
    match serde_json::from_value::<Option<Cell>>(merged["move"].clone()).unwrap() {
        Some(cell) => assert_eq!(
            known[&plain.play(cell)].value,
            value,
            "{position:?}: {cell}"
        ),
        None => assert!(position.outcome().is_some()),
    }
}

#[test]
fn merged_counts_are_those_of_one_run() {
    let game = Game::new(3, 4, 3).unwrap().with_misere(true);
    for count in [1, 5] {
        let mut parts = shards(game, &["count"], count);
        parts.reverse();
        for view in [&["--format", "json"][..], &["--by-ply"]] {
            let merged = run_with_input(&[&["merge", "-"], view].concat(), parts.concat());
            assert_eq!(
                merged.answer(),
                run_game(game, &[&["count"], view].concat()).answer()
            );
        }
    }
}

/// Users keep such files, so these two must never be written afresh.
#[test]
fn shards_of_format_version_1_still_merge() {
    let game = Game::new(3, 4, 3).unwrap();
    let count = merge_json(&[include_str!("data/shards-v1-count.jsonl").into()]);
    assert_eq!(
        count.answer(),
        run_game(game, &["count", "--format", "json"]).answer()
    );
    let solve = merge_json(&[include_str!("data/shards-v1-solve.jsonl").into()]);
    assert_solves(&solve.json(), &Position::new(game));
}

#[test]
fn shards_are_still_cut_as_in_format_version_1() {
    let parts = shards(Game::new(3, 4, 3).unwrap(), &["count"], 3);
    assert_eq!(
        parts
            .concat()
            .replace("\"exact\":false,\"renju\":false,", ""),
        include_str!("data/shards-v1-count.jsonl")
    );
}

#[test]
fn one_round_without_limits_settles_the_value_and_a_move() {
    let mut rng = fastrand::Rng::with_seed(4);
    for game in [(1, 1, 1), (2, 3, 2), (3, 3, 3)]
        .into_iter()
        .flat_map(|(r, c, k)| rule_sets(r, c, k))
    {
        for (plies, count) in [(0, 1), (0, 5), (0, 14), (1, 3), (2, 9), (4, 2), (9, 2)] {
            let (moves, position) = random_game(game, plies, &mut rng);
            let merged = merge_json(&shards(
                game,
                &["solve", "--from", &json!(moves).to_string()],
                count,
            ));
            assert_eq!(merged.code, 0, "{merged:?}");
            assert_solves(&merged.json(), &position);
        }
    }
}

/// The shard, with `change` made to each move that it advises.
fn with_advice(shard: &str, mut change: impl FnMut(&mut Value)) -> String {
    let mut shard: Value = serde_json::from_str(shard).unwrap();
    for answer in shard["part"]["frontier"].as_array_mut().unwrap() {
        let advice = answer.get_mut("advice").and_then(Value::as_array_mut);
        advice.into_iter().flatten().for_each(&mut change);
    }
    shard.to_string()
}

/// Runs the rounds that `merge` asks for, and passes each shard through `filter`. The first two rounds have
/// no time, so that a third must go deeper.
fn merge_in_rounds(game: Game, count: usize, mut filter: impl FnMut(&str) -> String) -> Value {
    let first_round = shards(game, &["solve", "--time-limit", "0"], count);
    let mut parts: Vec<_> = first_round.iter().map(|shard| filter(shard)).collect();
    let mut limit = "--time-limit 0";
    loop {
        let merged = merge_json(&parts);
        let answer = merged.json();
        let next = answer["next"].as_array().unwrap();
        let code = if next.is_empty() { 0 } else { 3 };
        assert_eq!(merged.code, code, "{merged:?}");
        assert_eq!(answer["value"].is_null(), !next.is_empty());
        if next.is_empty() {
            return answer;
        }
        for command in next {
            let command = command.as_str().unwrap().replace("--time-limit 0", limit);
            let shard = run(&command.split(' ').skip(1).collect::<Vec<_>>());
            parts.push(filter(&shard.stdout));
        }
        limit = "--time-limit inf";
    }
}

#[test]
fn the_rounds_that_merge_asks_for_finish_the_proof() {
    let games = rule_sets(3, 3, 3).into_iter().chain(rule_sets(2, 4, 2));
    for (game, count) in games.zip([2, 5].into_iter().cycle()) {
        let answer = merge_in_rounds(game, count, str::to_owned);
        assert_solves(&answer, &Position::new(game));
    }
}

#[test]
fn false_advice_changes_no_value() {
    let games = [(3, 3, 3), (3, 4, 3)].map(|(r, c, k)| Game::new(r, c, k).unwrap());
    for game in games {
        for chance in [0.0, 1.0] {
            let mislead = |shard: &str| with_advice(shard, |it| it["chance"] = json!(chance));
            assert_solves(&merge_in_rounds(game, 2, mislead), &Position::new(game));
        }
    }
}

#[test]
fn a_likely_win_is_split_by_the_replies_to_one_attack() {
    let args = ["solve", "--from", "h8 a2", "--time-limit", "0"];
    let answer = merge_json(&shards(Game::GOMOKU, &args, 1)).json();
    let next = answer["next"].as_array().unwrap();
    let (run, _) = next[0].as_str().unwrap().split_once(" --shard").unwrap();
    assert_eq!((run.matches('X').count(), run.matches('O').count()), (2, 1));
    assert!(run.contains("--ask A"), "{run}");
    assert_eq!(next.len(), 225 - 3);
    assert!(next.iter().all(|it| it.as_str().unwrap().starts_with(run)));
}

#[test]
fn a_win_in_doubt_is_both_attacked_and_defended() {
    let shard = &shards(Game::CONNECT4, &["solve", "--time-limit", "0"], 1)[0];
    // The stones on the boards at which the next round asks for A's win, if B's replies have this chance.
    let plies_asked = |chance: f64| {
        let advised = with_advice(shard, |it| it["chance"] = json!(chance));
        let answer = merge_json(&[advised]).json();
        let commands = answer["next"].as_array().unwrap().iter();
        let commands = commands.map(|command| command.as_str().unwrap());
        let plies = commands
            .filter(|command| command.contains("--ask A"))
            .map(|command| command.matches(['X', 'O']).count());
        Vec::from_iter(std::collections::BTreeSet::from_iter(plies))
    };
    assert_eq!(plies_asked(0.1), [1]);
    assert_eq!(plies_asked(0.4), [1, 2]);
    assert_eq!(plies_asked(0.5), [2]);
}

#[test]
fn impossible_advice_is_refused() {
    let shard = &shards(Game::TICTACTOE, &["solve", "--time-limit", "0"], 1)[0];
    for (field, value) in [("cell", json!([7, 7])), ("chance", json!(-1))] {
        let refused = merge_files(&[&with_advice(shard, |it| it[field] = value.clone())]);
        assert_eq!((refused.code, &*refused.stdout), (1, ""));
        assert!(refused.stderr.contains("1.json is damaged"), "{refused:?}");
    }
}

#[test]
fn a_value_that_merge_settles_itself_has_a_proof() {
    // X cannot block both of O's threats. With no time and no advice, the shard shows nothing.
    let from = ["--from", "OO.X/O.../..../X..X", "--time-limit", "0"];
    let game = Game::new(4, 4, 3).unwrap();
    let shard = &shards(game, &[&["solve", "--proof", "-"], &from[..]].concat(), 1)[0];
    let shard = shard.replace(r#""advice""#, r#""ignored""#);
    let proof = run_with_input(&["merge", "-", "--proof", "-"], shard);
    assert_eq!(proof.code, 0, "{proof:?}");
    let checked = run_with_input(&["verify", "-"], proof.stdout);
    assert!(checked.stdout.contains("Value: B"), "{checked:?}");
}

#[test]
fn a_wrong_set_of_files_is_named_and_gives_no_total() {
    let game = Game::new(3, 4, 3).unwrap();
    for (command, other_command) in [("count", "solve"), ("solve", "count")] {
        let parts = shards(game, &[command], 3);
        let [one, two, three] = [0, 1, 2].map(|at| &*parts[at]);
        assert_eq!(merge_files(&[three, one, two]).code, 0);
        let third_of = |game, command, count| shards(game, &[command], count).remove(2);
        let thirds = [
            (two.to_owned(), "shard 2/3 is repeated"),
            (three[..three.len() / 2].to_owned(), "3.json is truncated"),
            (String::new(), "3.json is empty"),
            ("board,status\n".to_owned(), "3.json is damaged"),
            (
                run_game(game, &[command, "--format", "json"]).stdout,
                "3.json is not a shard",
            ),
            (
                three.replace(r#""format_version":1"#, r#""format_version":99"#),
                "3.json has shard format version 99",
            ),
            (
                three.replace(r#""part":{"#, r#""part":{},"old":{"#),
                "3.json is damaged",
            ),
            (
                third_of(game.with_misere(true), command, 3),
                "3.json is foreign",
            ),
            (third_of(game, other_command, 3), "3.json is foreign"),
            (third_of(game, command, 4), "3.json is foreign"),
        ];
        let wrong = thirds
            .iter()
            .map(|(third, cause)| (merge_files(&[one, two, third]), *cause));
        for (refused, cause) in wrong.chain([(merge_files(&[one, three]), "shard 2/3")]) {
            assert_eq!(
                (refused.code, &*refused.stdout),
                (1, ""),
                "{command}: {cause}"
            );
            assert!(refused.stderr.contains(cause), "{cause}: {refused:?}");
        }
    }
    assert_eq!(run(&["merge", "no such file"]).code, 4);
}

#[test]
fn a_stopped_count_gives_no_total() {
    let parts = shards(
        Game::new(5, 5, 4).unwrap(),
        &["count", "--time-limit", "0"],
        1,
    );
    let refused = merge_json(&parts);
    assert_eq!((refused.code, &*refused.stdout), (1, ""));
    assert!(
        refused.stderr.contains("stopped before it finished"),
        "{refused:?}"
    );
}

#[test]
fn a_solve_from_elsewhere_or_under_another_number_is_refused() {
    let from = |board| shards(Game::TICTACTOE, &["solve", "--from", board], 2);
    let corner = from("X../.../...");
    let centre = from(".../.X./...");
    let swapped = [
        corner[0].replace("1/2", "2/2"),
        corner[1].replace("2/2", "1/2"),
    ];
    let cases = [
        ([&corner[..], &centre].concat(), "foreign"),
        (vec![corner[0].clone(), centre[1].clone()], "missing"),
        (swapped.to_vec(), "does not hold the positions"),
    ];
    for (parts, cause) in cases {
        let refused = merge_json(&parts);
        assert_eq!((refused.code, &*refused.stdout), (1, ""), "{cause}");
        assert!(refused.stderr.contains(cause), "{refused:?}");
    }
}

#[test]
fn a_stopped_solve_prints_what_it_has_proved() {
    let stopped = run(&[
        "solve",
        "--game",
        "9,9,5",
        "--time-limit",
        "0.05",
        "--format",
        "json",
    ]);
    let answer = stopped.json();
    assert_eq!(stopped.code, 3);
    assert_eq!(
        json!([
            answer["complete"],
            answer["value"],
            answer["move"],
            answer["ruled_out"]
        ]),
        json!([false, null, null, ["B"]])
    );
}

#[test]
fn a_false_proof_in_a_shard_is_named_and_never_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).to_str().unwrap().to_owned();
    let parts = shards(Game::TICTACTOE, &["solve", "--proof", "-"], 2);
    let merge = |proof: &str| run(&["merge", &path("1.json"), &path("2.json"), "--proof", proof]);
    std::fs::write(path("1.json"), &parts[0]).unwrap();
    std::fs::write(path("2.json"), &parts[1]).unwrap();
    merge(&path("whole")).answer();
    let sound = std::fs::read(path("whole")).unwrap();

    // The steps keep their form, but two cells change places in them.
    let mut damaged: Value = serde_json::from_str(&parts[1]).unwrap();
    for piece in damaged["proofs"].as_array_mut().unwrap() {
        let steps = piece["steps"].as_str().unwrap();
        piece["steps"] = steps
            .replace("b2", "#")
            .replace("c1", "b2")
            .replace('#', "c1")
            .into();
    }
    std::fs::write(path("2.json"), damaged.to_string()).unwrap();
    for proof in [&path("whole"), "-"] {
        let refused = merge(proof);
        assert_eq!((refused.code, &*refused.stdout), (1, ""));
        assert!(refused.stderr.contains("2.json is damaged"), "{refused:?}");
    }
    assert_eq!(std::fs::read(path("whole")).unwrap(), sound);
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 3);
}
