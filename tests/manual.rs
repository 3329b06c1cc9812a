//! The help, and every `console` example in the README and the docs.
#![cfg(feature = "cli")]

use crate::support::command::run;

fn commands() -> Vec<String> {
    let help = run(&["--help"]).answer();
    let listed = help
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .lines()
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    names
        .filter(|&name| name != "help")
        .map(str::to_owned)
        .collect()
}

#[test]
fn every_command_has_examples_a_manual_entry_and_completions() {
    let (manual, script) = (
        run(&["man"]).answer(),
        run(&["completions", "bash"]).answer(),
    );
    let reference = include_str!("../docs/commands.md");
    assert_eq!(commands().len(), 20);
    for command in commands() {
        let help = run(&[&command, "--help"]).answer();
        assert!(
            help.starts_with("Examples:\n") && help.contains(&format!("inarow {command}")),
            "{help}"
        );
        assert!(
            manual.contains(&format!("INAROW {}", command.to_uppercase())),
            "{command}"
        );
        assert!(script.contains(&format!("inarow,{command})")), "{command}");
        assert!(reference.contains(&format!("## `{command}`")), "{command}");
    }
}

#[test]
fn misspellings_get_a_suggestion() {
    for (args, suggestion) in [
        (&["anlyse"][..], "analyse"),
        (&["winner", "--gravty", ".../.../X.."], "'--gravity'"),
        (&["winner", "------X--", "--gravty"], "'--gravity'"),
        (&["analyse", "--misre"], "'--misere'"),
        (&["count", "--game", "conect4"], "--game connect4"),
        (&["count", "--game", "Connect Four"], "--game connect4"),
        (&["winner", "[]", "--game", "gomuko"], "--game gomoku"),
        (&["count", "--game", "4x4x3"], "--game 4,4,3"),
    ] {
        let refusal = run(args);
        assert!(
            refusal.code == 2 && refusal.stderr.contains(suggestion),
            "{refusal:?}"
        );
    }
    assert_eq!(run(&["winner", "[]", "--game", "27,3,3"]).code, 1);
    assert_eq!(run(&["winner", "--x-xxo--"]).code, 1);
}

#[cfg(unix)]
mod examples {
    use std::path::Path;
    use std::process::Command;
    use std::{env, fs};

    /// A line of `...` stands for any lines.
    fn matches(expected: &[&str], found: &[&str]) -> bool {
        match expected.split_first() {
            None => found.is_empty(),
            Some((&"...", rest)) => (0..=found.len()).any(|skip| matches(rest, &found[skip..])),
            Some((line, rest)) => found.first() == Some(line) && matches(rest, &found[1..]),
        }
    }

    /// Runs a page's examples in order, in one folder, and returns how many there were.
    fn check(page: &Path) -> usize {
        let (text, folder) = (
            fs::read_to_string(page).unwrap(),
            tempfile::tempdir().unwrap(),
        );
        let binaries = Path::new(env!("CARGO_BIN_EXE_inarow")).parent().unwrap();
        let path = format!("{}:{}", binaries.display(), env::var("PATH").unwrap());
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|block| block.split_once("\n```").unwrap().0);
        let examples: Vec<_> = blocks
            .flat_map(|block| block.split("\n$ ").skip(1))
            .collect();
        for example in &examples {
            let lines: Vec<_> = example.trim_end().lines().collect();
            let script = format!("exec 2>&1; {}", lines[0]);
            let output = Command::new("sh")
                .args(["-c", &script])
                .env("PATH", &path)
                .current_dir(&folder)
                .output()
                .unwrap();
            let found = String::from_utf8(output.stdout).unwrap();
            let is_same = matches(&lines[1..], &found.trim_end().lines().collect::<Vec<_>>());
            assert!(is_same, "{}: $ {}\n{found}", page.display(), lines[0]);
        }
        examples.len()
    }

    #[test]
    fn each_prints_what_the_page_shows() {
        let root = Path::new(env!("CARGO_MANIFEST_DIR"));
        assert!(check(&root.join("README.md")) >= 5);
        let folders = ["docs", "docs/internals"].map(|name| fs::read_dir(root.join(name)).unwrap());
        for entry in folders.into_iter().flatten() {
            let page = entry.unwrap().path();
            if page.extension().is_some_and(|ending| ending == "md") {
                check(&page);
            }
        }
    }
}

#[test]
fn the_readme_picture_is_current() {
    assert!(
        run(&["analyse", ".O./.X./...", "--format", "svg"]).answer()
            == include_str!("../docs/analysis.svg")
    );
}
