//! Every command on a full disk and on a closed pipe.
#![cfg(all(feature = "cli", target_os = "linux"))]

use std::fs::File;
use std::process::{Command, Output, Stdio};

const COMMANDS: [&str; 21] = [
    "--help",
    "winner []",
    "analyse []",
    "analyse [] --format json",
    "analyse [] --format svg",
    "review b2",
    "label tests/data/values-5-5-4.csv --game 5,5,4",
    "solve",
    "solve --shard 1/2",
    "count",
    "count --shard 1/2",
    "count --by-ply --format csv",
    "list positions",
    "list games --format jsonl",
    "tree",
    "explore",
    "play",
    "common a a --format json",
    "bench --game 1,1,1",
    "completions zsh",
    "man",
];

fn run(command: &str, stdout: impl Into<Stdio>) -> (Option<i32>, String) {
    let mut inarow = Command::new(env!("CARGO_BIN_EXE_inarow"));
    let Output { status, stderr, .. } = inarow
        .args(command.split(' '))
        .stdout(stdout)
        .output()
        .unwrap();
    (status.code(), String::from_utf8(stderr).unwrap())
}

#[test]
fn a_full_disk_is_an_error() {
    for command in COMMANDS {
        let (code, stderr) = run(command, File::create("/dev/full").unwrap());
        assert!(
            code == Some(4) && stderr.contains("No space left"),
            "{command}: {code:?} {stderr}"
        );
    }
    for command in ["tree", "explore", COMMANDS[6]] {
        let (code, stderr) = run(&format!("{command} --output /dev/full"), Stdio::null());
        assert!(
            code == Some(4) && stderr.contains("/dev/full"),
            "{command}: {code:?} {stderr}"
        );
    }
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    for command in COMMANDS {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(run(command, writer), (Some(0), String::new()), "{command}");
    }
}
