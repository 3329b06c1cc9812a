//! `list`, and the library's `List`, against the plain reference.
#![cfg(feature = "cli")]

use std::collections::{BTreeSet, HashMap};
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::support::command::{run, run_game, run_with_input};
use crate::support::plain::{Plain, Truth};
use crate::support::symmetry::{board_images, cell_maps};
use crate::support::{random_game, rule_sets};
use inarow::{Cell, Entry, Game, Limits, List, Outcome, Position};
use serde_json::{Value, json};

const SHAPES: [(usize, usize, usize); 7] = [
    (1, 1, 1),
    (2, 2, 1),
    (2, 2, 3),
    (3, 3, 2),
    (1, 6, 3),
    (4, 2, 3),
    (3, 3, 3),
];

fn small_games() -> impl Iterator<Item = Game> {
    SHAPES
        .into_iter()
        .flat_map(|(rows, cols, k)| rule_sets(rows, cols, k))
}

fn listed(game: Game, args: &[&str]) -> Vec<Value> {
    // On two rows and columns, a list of pairs could also be a board.
    let has_pairs = args.iter().any(|arg| arg.starts_with('['));
    let notation = if has_pairs { "pairs" } else { "board" };
    let options = ["--format", "jsonl", "--notation", notation];
    let text = run_game(game, &[&["list"], args, &options].concat()).answer();
    text.lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn entries(list: &List) -> Vec<Entry> {
    let entries = list.entries(&Limits::default()).unwrap();
    entries.collect::<Result<_, _>>().unwrap()
}

/// The positions that follow `from`, by their boards.
fn following(from: &Position) -> HashMap<String, (Plain, Truth)> {
    let mut known = HashMap::new();
    Plain::of(from).solve(&mut known);
    let by_board = |(plain, truth): (Plain, Truth)| (plain.position().to_string(), (plain, truth));
    known.into_iter().map(by_board).collect()
}

fn plain_games(from: &Plain) -> Vec<(Vec<Cell>, Outcome)> {
    if let Some(outcome) = from.outcome() {
        return vec![(Vec::new(), outcome)];
    }
    let after = |cell| {
        let games = plain_games(&from.play(cell)).into_iter();
        games.map(move |(moves, outcome)| ([vec![cell], moves].concat(), outcome))
    };
    from.moves().into_iter().flat_map(after).collect()
}

/// Starts that leave little to play: the empty board where that is small, and random openings.
fn starts(game: Game, empty_cells: usize) -> Vec<(Vec<Cell>, Position)> {
    let mut rng = fastrand::Rng::with_seed(1);
    let least = (game.rows() * game.cols()).saturating_sub(empty_cells);
    [0, 1, 2, 5]
        .map(|more| random_game(game, least + more, &mut rng))
        .to_vec()
}

#[test]
fn every_position_comes_once_with_its_status_ply_by_ply() {
    for game in small_games().chain(rule_sets(4, 4, 3)) {
        for (moves, from) in starts(game, if game.rows() * game.cols() > 9 { 7 } else { 9 }) {
            let mut expected = following(&from);
            let records = listed(game, &["positions", "--from", &json!(moves).to_string()]);
            let boards = records
                .iter()
                .map(|record| record["board"].as_str().unwrap());
            let entries = entries(&List::positions(from));
            assert!(
                entries
                    .iter()
                    .map(|entry| entry.position.to_string())
                    .eq(boards.clone())
            );
            assert!(entries.is_sorted_by_key(|entry| entry.position.ply()));
            for (board, record) in boards.zip(&records) {
                let (_, truth) = expected
                    .remove(board)
                    .unwrap_or_else(|| panic!("{from:?}: {board}"));
                assert_eq!(record["status"], truth.status.as_str(), "{game}: {board}");
            }
            assert!(expected.is_empty(), "{from:?} misses {:?}", expected.keys());
        }
    }
}

#[test]
fn unique_keeps_one_position_of_each_class() {
    for game in small_games().filter(|game| !game.misere()) {
        for (moves, from) in starts(game, 9) {
            let all = following(&from);
            let class = |plain: &Plain| board_images(plain).into_iter().min().unwrap();
            let classes: BTreeSet<_> = all.values().map(|(plain, _)| class(plain)).collect();
            let records = listed(
                game,
                &["positions", "--unique", "--from", &json!(moves).to_string()],
            );
            let found = records
                .iter()
                .map(|record| class(&all[record["board"].as_str().unwrap()].0));
            assert_eq!(found.collect::<BTreeSet<_>>(), classes, "{from:?}");
            assert_eq!(records.len(), classes.len(), "{from:?}");
        }
    }
}

#[test]
fn every_game_comes_in_dictionary_order() {
    for game in small_games() {
        for (opening, from) in starts(game, 6) {
            let expected = plain_games(&Plain::of(&from));
            let games = entries(&List::games(from)).into_iter();
            let games = games.map(|entry| (entry.moves, entry.status.outcome().unwrap()));
            assert_eq!(games.collect::<Vec<_>>(), expected, "{from:?}");
            let whole = |(moves, outcome): &(Vec<Cell>, Outcome)| {
                let moves = [&opening[..], moves].concat();
                json!({"moves": moves, "status": outcome})
            };
            let records = listed(game, &["games", "--from", &json!(opening).to_string()]);
            assert_eq!(
                records,
                expected.iter().map(whole).collect::<Vec<_>>(),
                "{from:?}"
            );
        }
    }
}

#[test]
fn unique_keeps_the_first_game_of_each_class() {
    for game in [(2, 2, 2), (2, 3, 2), (1, 5, 3), (3, 3, 2)]
        .into_iter()
        .flat_map(|(r, c, k)| rule_sets(r, c, k))
    {
        let maps = cell_maps(game);
        let is_first = |moves: &Vec<Cell>| {
            maps.iter()
                .all(|map| moves.iter().map(|cell| map[cell]).collect::<Vec<_>>() >= *moves)
        };
        let games = plain_games(&Plain::new(game))
            .into_iter()
            .map(|(moves, _)| moves);
        let expected: Vec<_> = games.filter(is_first).map(|moves| json!(moves)).collect();
        let found: Vec<_> = listed(game, &["games", "--unique"])
            .iter()
            .map(|record| record["moves"].clone())
            .collect();
        assert_eq!(found, expected, "{game}");
    }
}

#[test]
fn noughts_and_crosses_has_the_published_totals() {
    let lines = |args: &[&str]| run(&[&["list"], args].concat()).answer().lines().count();
    assert_eq!(lines(&["positions"]), 5478);
    assert_eq!(lines(&["positions", "--unique"]), 765);
    assert_eq!(
        lines(&["positions", "--status", "Pending (dead draw)"]),
        120
    );
    assert_eq!(lines(&["positions", "--status", "finished"]), 958);
    assert_eq!(lines(&["games"]), 255_168);
    assert_eq!(lines(&["games", "--unique"]), 31_896);
    assert_eq!(lines(&["games", "--ply", "5"]), 1440);
}

#[test]
fn a_filter_only_leaves_rows_out() {
    let statuses = [
        ("a", "A"),
        ("b", "B"),
        ("draw", "Draw"),
        ("winnable", "Pending (winnable)"),
        ("dead-draw", "Pending (dead draw)"),
    ];
    let cases = [
        ("positions", rule_sets(3, 3, 3)),
        ("positions", rule_sets(2, 4, 2)),
        ("games", rule_sets(2, 3, 2)),
        ("games", rule_sets(1, 6, 3)),
    ];
    let ply = |record: &Value| match record["board"].as_str() {
        Some(board) => board.matches(['X', 'O']).count(),
        None => record["moves"].as_array().unwrap().len(),
    };
    for (what, game) in cases
        .into_iter()
        .flat_map(|(what, games)| games.map(|game| (what, game)))
    {
        let all = listed(game, &[what]);
        for (flag, status) in statuses {
            for (plies, range) in [("0-99", 0..=99), ("4-5", 4..=5), ("6", 6..=6)] {
                let wanted =
                    |record: &&Value| record["status"] == status && range.contains(&ply(record));
                let found = listed(game, &[what, "--status", flag, "--ply", plies]);
                assert!(
                    all.iter().filter(wanted).eq(&found),
                    "{game} {what} {flag} {plies}"
                );
            }
        }
    }
}

#[test]
fn threads_and_shards_do_not_change_the_output() {
    let lists: [&[&str]; 5] = [
        &["positions", "--game", "3,4,3", "--unique"],
        &["positions", "--game", "1,1,1"],
        &["positions", "--game", "9,9,4", "--gravity", "--ply", "0-4"],
        &["games", "--ply", "5-6"],
        &["games", "--sample", "100", "--seed", "3"],
    ];
    for list in lists {
        let output =
            |more: &[&str]| run(&[&["list"], list, &["--format", "csv"], more].concat()).answer();
        let whole = output(&["--threads", "1"]);
        assert!(output(&["--threads", "5"]) == whole, "{list:?}");
        for count in [2, 11] {
            let shards =
                (1..=count).map(|number| output(&["--shard", &format!("{number}/{count}")]));
            assert!(shards.collect::<String>() == whole, "{list:?} in {count}");
        }
    }
}

#[test]
fn large_boards_start_at_once_and_end_quietly_on_a_closed_pipe() {
    let lists = [
        "games --game 20,20,5",
        "games --game connect4 --status b --shard 2/3",
        "games --game gomoku --ply 9",
        "positions --game gomoku --ply 9 --status a",
        "positions --game 20,20,6 --ply 300",
        "positions --game connect4 --ply 30",
    ];
    for list in lists {
        let args: Vec<_> = list.split(' ').collect();
        let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
        command
            .arg("list")
            .args(&args)
            .args(["--time-limit", "600"]);
        let mut child = command
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .take(20);
        let check = |line: std::io::Result<String>| {
            let line = line.unwrap();
            let (text, status) = line.split_once('\t').unwrap();
            let position = Position::parse(args[2].parse().unwrap(), text).unwrap();
            assert_eq!(
                position.status(&Limits::default()).unwrap().as_str(),
                status
            );
        };
        assert_eq!(lines.map(check).count(), 20, "{list}");
        let output = child.wait_with_output().unwrap();
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(0), Vec::new()),
            "{list}"
        );
    }
}

#[test]
fn games_from_a_board_begin_with_moves_that_build_it() {
    let mut rng = fastrand::Rng::with_seed(2);
    for game in rule_sets(3, 4, 3).repeat(3) {
        let (_, from) = random_game(game, 9, &mut rng);
        let records = listed(game, &["games", "--from", &from.to_string()]);
        assert_eq!(records.len(), entries(&List::games(from)).len());
        for record in records {
            let moves: Vec<Cell> = serde_json::from_value(record["moves"].clone()).unwrap();
            assert_eq!(
                Position::from_moves(game, moves[..from.ply()].to_vec()),
                Ok(from)
            );
            assert_eq!(
                json!(Position::from_moves(game, moves).unwrap().outcome()),
                record["status"]
            );
        }
    }
}

#[test]
fn fields_are_right_and_always_include_the_status() {
    let truths = following(&Position::new(Game::TICTACTOE));
    for record in listed(
        Game::TICTACTOE,
        &["positions", "--unique", "--fields", "can_win,value,plies"],
    ) {
        let (board, truth) = (
            &record["board"],
            &truths[record["board"].as_str().unwrap()].1,
        );
        let expected = json!({"board": board, "status": truth.status, "can_win": truth.can_win, "value": truth.value, "plies": truth.plies});
        assert_eq!(record, expected);
    }
    let text = run(&[
        "list",
        "positions",
        "--ply",
        "0",
        "--fields",
        "can_win,status",
    ])
    .answer();
    assert_eq!(text, ".../.../...\t[A,B]\tPending (winnable)\n");
}

#[test]
fn label_reads_every_export_back() {
    for (what, format) in [
        ("positions", "csv"),
        ("positions", "jsonl"),
        ("games", "csv"),
        ("games", "jsonl"),
    ] {
        let export = run(&[
            "list", what, "--ply", "6", "--unique", "--first", "o", "--fields", "best", "--format",
            format,
        ]);
        let labelled = run_with_input(&["label", "--format", "jsonl"], export.answer()).answer();
        assert!(labelled.lines().count() > 200);
        for line in labelled.lines() {
            let record: Value = serde_json::from_str(line).unwrap();
            assert_eq!(record["inarow_status"], record["status"], "{line}");
        }
    }
}

#[test]
fn a_time_limit_leaves_whole_lines_and_says_so() {
    let stopped = run(&[
        "list",
        "games",
        "--game",
        "5,5,4",
        "--status",
        "draw",
        "--time-limit",
        "0.05",
    ]);
    assert_eq!(stopped.code, 3);
    assert!(
        stopped.stderr.contains("only the beginning"),
        "{}",
        stopped.stderr
    );
    assert!(
        stopped
            .stdout
            .split_inclusive('\n')
            .all(|line| line.ends_with("]]\tDraw\n"))
    );
}

#[test]
fn wrong_filters_are_wrong_usage() {
    for wrong in [
        ["--status", "won"],
        ["--ply", "7-5"],
        ["--seed", "1"],
        ["--fields", "score"],
        ["--shard", "0/2"],
    ] {
        let refused = run(&[&["list", "games"], &wrong[..]].concat());
        assert_eq!((refused.code, &*refused.stdout), (2, ""), "{wrong:?}");
    }
}

#[test]
fn a_list_from_a_set_up_position_says_whose_turn_it_is() {
    let list = |more: &[&str]| {
        let from = [
            "list",
            "positions",
            "--from",
            "XX./OO./...",
            "--to-move",
            "o",
        ];
        run(&[&from, more].concat())
    };
    let rows = list(&["--format", "csv"]).answer();
    assert!(rows.starts_with("board,status,to_move\nXX./OO./...,Pending (winnable),B\n"));
    assert!(rows.contains("XX./OOO/...,B,\n"));
    let refused = list(&["--fields", "history"]);
    assert!(
        refused.code == 2 && refused.stderr.contains("set up"),
        "{refused:?}"
    );
}
