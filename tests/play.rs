//! Games against `play` and `engine`.
#![cfg(feature = "cli")]

use crate::support::command::{run, run_with_input};
use crate::support::plain::Plain;
use inarow::{Cell, Game, Outcome, Player, Status};

fn play(options: &[&str], typed: &str) -> String {
    run_with_input(&[&["play", "--notation", "pairs"], options].concat(), typed).answer()
}

fn replies(transcript: &str) -> Vec<Cell> {
    let moves = transcript
        .lines()
        .filter_map(|line| line.strip_prefix("I play ")?.split('.').next());
    moves
        .map(|cell| serde_json::from_str(cell).unwrap())
        .collect()
}

/// Plays every way on from `typed`, and returns how many games that was.
fn play_all(user: Player, typed: &mut Vec<Cell>) -> usize {
    let transcript = play(
        &["--as", &user.to_string()],
        &typed
            .iter()
            .map(|cell| format!("{cell}\n"))
            .collect::<String>(),
    );
    let mut own = typed.iter().copied();
    let mut engine = replies(&transcript).into_iter();
    let mut plain = Plain::new(Game::TICTACTOE);
    let mut was_dead = false;
    while let Some(cell) = if plain.mover() == user {
        own.next()
    } else {
        engine.next()
    } {
        assert!(plain.moves().contains(&cell), "{transcript}");
        plain = plain.play(cell);
        was_dead |= plain.status_by_counting() == Status::DeadDraw;
    }
    assert_eq!(
        transcript.matches("dead draw").count(),
        usize::from(was_dead),
        "{transcript}"
    );
    if let Some(outcome) = plain.outcome() {
        assert_ne!(outcome, Outcome::from(user), "{transcript}");
        assert!(
            transcript.contains(&format!("Result: {outcome}.")),
            "{transcript}"
        );
        return 1;
    }
    assert_eq!(plain.mover(), user, "{transcript}");
    let go_on = |cell| {
        typed.push(cell);
        let games = play_all(user, typed);
        typed.pop();
        games
    };
    plain.moves().into_iter().map(go_on).sum()
}

#[test]
fn it_never_loses_on_three_by_three() {
    assert!(play_all(Player::A, &mut Vec::new()) > 300);
    assert!(play_all(Player::B, &mut Vec::new()) > 50);
}

#[test]
fn a_mistyped_move_is_asked_for_again() {
    let transcript = play(
        &[],
        &format!("nonsense\n[9,9]\n{}\n[0,0]\n[0,0]\n", "7".repeat(5000)),
    );
    assert_eq!(transcript.matches("Try again").count(), 4, "{transcript}");
    assert_eq!(replies(&transcript), [Cell::new(1, 1)]);
}

#[test]
fn undo_takes_back_both_moves_and_a_hint_wins() {
    let transcript = play(
        &["--from", "[[0,0],[1,0],[0,1],[1,1]]"],
        "undo\n[1,2]\nundo\nhint\n[0,2]\n",
    );
    assert!(transcript.contains("no move to undo"), "{transcript}");
    assert!(
        transcript.contains("Hint: [0,2], which wins at once. You can force a win in 1 move."),
        "{transcript}"
    );
    assert!(
        transcript.ends_with("Result: A. You win.\n"),
        "{transcript}"
    );
}

#[test]
fn out_of_time_it_blocks_and_says_that_it_is_not_certain() {
    let options = |from| {
        [
            "--game",
            "gomoku",
            "--time-limit",
            "0",
            "--no-book",
            "--as",
            "x",
            "--from",
            from,
        ]
    };
    let transcript = play(
        &options("[[7,7],[7,6],[7,8],[0,0],[7,9],[14,14],[7,10]]"),
        "",
    );
    assert_eq!(replies(&transcript), [Cell::new(7, 11)]);
    let transcript = play(&options("[[7,7]]"), "");
    assert!(transcript.contains("not certain"), "{transcript}");
}

#[test]
fn a_saved_game_is_reviewed_under_its_own_rules() {
    for (options, typed) in [
        ("--notation names", "b2\nundo\na1\n"),
        ("--game 4,5,3 --gravity --misere --as b", "2\n"),
        ("--game gomoku-standard --level easy", "h8\n"),
        ("--from XX./.../O.. --to-move o", "c3\n"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("Game.sgf");
        let path = path.to_str().unwrap();
        let mut args: Vec<_> = options.split(' ').collect();
        args.extend(["--time-limit", "0.05", "--save", path]);
        let transcript = run_with_input(&[&["play"], &args[..]].concat(), typed).answer();
        let review = run(&["review", "--file", path, "--time-limit", "0.05"]).stdout;
        let rules = transcript.split(". You are").next().unwrap();
        assert!(review.contains(rules), "{transcript}{review}");
        assert!(review.contains("shown as cell names"), "{review}");
        let last_reply = transcript.rsplit("I play ").next().unwrap();
        let last_reply = last_reply.split('.').next().unwrap();
        let json = run(&[
            "review",
            "--file",
            path,
            "--time-limit",
            "0.05",
            "--format",
            "json",
        ])
        .json();
        let game = serde_json::from_value::<Game>(json["game"].clone()).unwrap();
        let last = json["moves"].as_array().unwrap().last().unwrap();
        let cell: Cell = serde_json::from_value(last["cell"].clone()).unwrap();
        let names = [game.cell_name(cell), (cell.col() + 1).to_string()];
        assert!(
            names.iter().any(|name| name == last_reply),
            "{transcript}{review}"
        );
    }
}

#[test]
fn save_keeps_a_list_of_moves_up_to_date_and_replaces_no_other_file() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new] = ["Old.txt", "New Game.txt"].map(|name| folder.path().join(name));
    std::fs::write(&old, "precious").unwrap();
    let typed = format!("a1\nsave {}\nSAVE {}\nb1\n", old.display(), new.display());
    let transcript = play(&[], &typed);
    assert!(transcript.contains("give another name"), "{transcript}");
    assert_eq!(run(&["play", "--save", old.to_str().unwrap()]).code, 2);
    assert_eq!(std::fs::read_to_string(old).unwrap(), "precious");
    assert_eq!(std::fs::read_to_string(new).unwrap(), "a1 b2 b1 c1\n");
}

#[test]
fn every_saved_file_is_kept_up_to_date() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = ["first.txt", "the second.txt"].map(|name| folder.path().join(name));
    let typed = format!("a1\nsave \"{}\"\nb1\n", second.display());
    play(&["--save", first.to_str().unwrap()], &typed);
    for file in [first, second] {
        assert_eq!(std::fs::read_to_string(file).unwrap(), "a1 b2 b1 c1\n");
    }
}

#[test]
fn a_foul_that_loses_is_named() {
    let start = "f8 a1 g8 o1 h9 a15 h10 o15";
    let transcript = run_with_input(&["play", "--game", "renju", "--from", start], "h8\n").answer();
    assert!(transcript.contains("h8 was a foul: "), "{transcript}");
}

#[test]
fn a_move_may_be_a_columns_letter_or_name_its_player() {
    let connect4 = |typed| run_with_input(&["play", "--game", "connect4"], typed).answer();
    assert_eq!(connect4("d\nc\n"), connect4("4\n3\n"));
    let after_b2 = |typed| run_with_input(&["play", "--from", "b2"], typed).answer();
    assert_eq!(after_b2("O: a1\n"), after_b2("a1\n"));
    assert!(after_b2("X: a1\n").contains("out of turn"));
}
