//! Runs the real binary.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use inarow::Game;
use serde_json::Value;

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// Standard output, after checking that the command answered.
    #[track_caller]
    pub fn answer(self) -> String {
        assert_eq!(self.code, 0, "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}

pub fn run(args: &[&str]) -> Run {
    run_with_input(args, "")
}

pub fn run_with_input(args: &[&str], input: impl Into<Vec<u8>>) -> Run {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_inarow"));
    let output = command.args(args).write_stdin(input).output().unwrap();
    Run {
        code: output.status.code().expect("ended by a signal"),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Runs a command with the options that name `game` added.
pub fn run_game(game: Game, args: &[&str]) -> Run {
    let shape = format!("{},{},{}", game.rows(), game.cols(), game.k());
    let mut args = [args, &["--game", &shape]].concat();
    args.extend(game.gravity().then_some("--gravity"));
    args.extend(game.misere().then_some("--misere"));
    args.extend(game.exact().then_some("--exact"));
    run(&args)
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(bytes).unwrap();
    packed.finish().unwrap()
}
