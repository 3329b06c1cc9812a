//! Files as people save them get the right labels or a clear refusal, and nothing is lost.
#![cfg(feature = "cli")]

use std::fs;

use crate::support::command::{Run, run, run_with_input};
use serde_json::{Value, json};

fn from_base64(text: &str) -> Vec<u8> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let sixes = text.chars().filter_map(|digit| DIGITS.find(digit));
    let bits: Vec<_> = sixes
        .flat_map(|six| (0..6).rev().map(move |bit| (six >> bit & 1) as u8))
        .collect();
    bits.chunks_exact(8)
        .map(|bits| bits.iter().fold(0, |byte, bit| byte * 2 + bit))
        .collect()
}

fn field(run: &Run, name: &str) -> Value {
    let of = |line| {
        let record: Value = serde_json::from_str(line).unwrap();
        let is_bad = record.get("inarow_error").or(record.get("error")).is_some();
        let ours = record.get(format!("inarow_{name}")).or(record.get(name));
        ours.filter(|_| !is_bad).cloned().unwrap_or_default()
    };
    run.stdout.lines().map(of).collect()
}

#[test]
fn every_sample_file_is_read_rightly_or_refused() {
    let (folder, mut wrong) = (tempfile::tempdir().unwrap(), Vec::new());
    for line in include_str!("data/files.jsonl").lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let path = folder.path().join(case["name"].as_str().unwrap());
        let bytes = case["text"]
            .as_str()
            .map_or_else(|| from_base64(case["base64"].as_str().unwrap()), Vec::from);
        fs::write(&path, bytes).unwrap();
        let mut args = vec!["label", path.to_str().unwrap(), "--format", "jsonl"];
        args.extend(
            case["args"]
                .as_array()
                .unwrap()
                .iter()
                .filter_map(Value::as_str),
        );
        let run = run(&args);
        let is_read = case["status"].as_array().is_some_and(|statuses| {
            field(&run, "status") == case["status"]
                && run.code == i32::from(statuses.contains(&Value::Null))
        });
        let is_refused = case["mentions"].as_str().is_some_and(|word| {
            run.code == 1
                && run.stdout.is_empty()
                && run.stderr.to_lowercase().contains(&word.to_lowercase())
        });
        if !is_read && !is_refused {
            wrong.push(format!("{}: {run:?}", case["kind"]));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn several_files_name_each_record() {
    let folder = tempfile::tempdir().unwrap();
    let paths = ["one.txt", "two.txt"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&paths[0], "XXX/OO./...\n").unwrap();
    fs::write(&paths[1], "X../.O./...\nOXX/XXO/OO.\n").unwrap();
    let run = run(&["label", &paths[0], &paths[1], "--format", "jsonl"]);
    assert_eq!(field(&run, "file"), json!([paths[0], paths[1], paths[1]]));
    assert_eq!(
        field(&run, "status"),
        json!(["A", "Pending (winnable)", "Pending (dead draw)"])
    );
}

#[test]
fn a_named_encoding_is_used_and_a_mark_is_kept() {
    let file = b"name,board\n\x93\x63\x92\x86,XXX/OO./...\n";
    let run = run_with_input(
        &["label", "--encoding", "shift_jis", "--format", "jsonl"],
        file,
    );
    assert_eq!(field(&run, "name"), json!(["田中"]));
    let marked = run_with_input(&["label"], "\u{FEFF}name,board\nZoë,XXX/OO./...\n");
    assert_eq!(
        marked.answer(),
        "\u{FEFF}name,board,status,error\nZoë,XXX/OO./...,A,\n"
    );
}

#[test]
fn moves_are_read_as_libraries_and_sites_write_them() {
    let board = |text: &[&str]| {
        run(&[&["winner", "--game", "connect4", "--format", "json"], text].concat()).json()["board"]
            .clone()
    };
    for text in [
        "4453.0",
        "4_4_5_3",
        "ddec",
        "[np.int64(4), np.int64(4), np.int64(5), np.int64(3)]",
        "https://example.org/?pos=4453",
    ] {
        assert_eq!(board(&[text]), board(&["4453"]), "{text}");
    }
    assert_eq!(board(&["4", "4", "5", "3"]), board(&["4453"]));
    let solved = run(&["solve", "XX./OO./...", "--format", "json"]).json();
    assert_eq!(
        (&solved["value"], solved["read_as"].is_string()),
        (&json!("A"), true)
    );
}

#[test]
fn a_picture_is_not_written_under_the_name_of_another_format() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tree.png");
    assert_eq!(run(&["tree", "-o", path.to_str().unwrap()]).code, 2);
    assert!(!path.exists());
}

#[test]
fn shards_of_unique_games_are_even() {
    let size = |shard| {
        run(&[
            "list",
            "games",
            "--unique",
            "--shard",
            &format!("{shard}/9"),
        ])
        .answer()
        .lines()
        .count()
    };
    let sizes: Vec<_> = (1..=9).map(size).collect();
    assert_eq!(sizes.iter().sum::<usize>(), 31_896);
    assert!(
        sizes.iter().all(|size| (1_000..7_000).contains(size)),
        "{sizes:?}"
    );
}

/// Runs a script in an empty folder, with the program as `$0`, and gives its output.
#[cfg(target_os = "linux")]
fn shell(script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", script, env!("CARGO_BIN_EXE_inarow")])
        .current_dir(&folder)
        .output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_file_named_as_such_is_replaced() {
    for command in ["label", "tree", "explore"] {
        let script = format!(
            "echo kept > log; echo X........ | $0 {command} -o /dev/stdout >> log; head -n 1 log; test $(wc -l < log) -gt 2 && echo added"
        );
        assert_eq!(shell(&script), "kept\nadded\n", "{command}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_system_s_limits_and_signals_end_a_run_cleanly() {
    assert_eq!(
        shell("ulimit -f 1; $0 explore -o page.html; echo $?; ls -A"),
        "4\n"
    );
    assert_eq!(
        shell("ulimit -d 100000; $0 count --game 5,5,4 --values > /dev/null; echo $?"),
        "3\n"
    );
    let ended = shell(
        "timeout --preserve-status 3 $0 solve --game 10,10,5 --memory 64M --format json; echo $?",
    );
    assert!(
        ended.contains("\"value\":null") && ended.ends_with("\n143\n"),
        "{ended}"
    );
}
