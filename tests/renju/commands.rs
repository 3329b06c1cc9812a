//! Each command is right under renju, or refuses it by name.

use serde_json::{Value, json};

use super::DOUBLE_THREE;
use crate::support::command::{Run, gzip, run, run_with_input};

const FOULED_SGF: &str =
    "(;GM[4]SZ[15]RU[Renju];B[fh];W[ao];B[gh];W[am];B[hg];W[ak];B[hf];W[ai];B[hh])";

fn under_renju(args: &[&str]) -> Run {
    run(&[args, &["--game", "renju"]].concat())
}

#[test]
fn analyse_marks_each_foul_and_says_why() {
    let analyse = |format| {
        under_renju(&[
            "analyse",
            DOUBLE_THREE,
            "--time-limit",
            "0",
            "--format",
            format,
        ])
    };
    let answer = analyse("json").json();
    assert_eq!(answer["game"]["renju"], true);
    assert_eq!(answer["forbidden"], json!([[7, 7]]));
    assert_eq!(answer["fouls"], json!(["double_three"]));
    assert!(
        analyse("text")
            .stdout
            .contains("Fouls (#):  h8 (double three).")
    );
    assert!(analyse("svg").stdout.contains("h8 (double three)."));
}

#[test]
fn review_names_the_foul_that_ended_a_game() {
    let review = |format| {
        run(&[
            "review",
            FOULED_SGF,
            "--time-limit",
            "0.05",
            "--format",
            format,
        ])
    };
    assert_eq!(review("json").json()["foul"], "double_three");
    assert!(
        review("text")
            .stdout
            .contains("Move 9, h8 by A (X), was a foul: double three.")
    );
    let late = under_renju(&["winner", &format!("{DOUBLE_THREE} h8 o1")]);
    assert!(late.stderr.contains("by Black's double three"), "{late:?}");
}

#[test]
fn puzzles_and_worksheets_heed_the_fouls() {
    let trap = "h9 d8 h10 f8 i9 g8 j10 a1 c8";
    let puzzle = under_renju(&[
        "puzzle", trap, "--fours", "--within", "3", "--format", "json",
    ])
    .json();
    assert_eq!(puzzle["solutions"][0]["cell"], json!([7, 4]));
    assert_eq!(puzzle["solutions"].as_array().unwrap().len(), 1);
    let sheet = under_renju(&["worksheet", "--puzzles", "2", "--kind", "fours"]).answer();
    assert_eq!(sheet.matches("win by fours").count(), 2);
}

#[test]
fn what_cannot_be_done_is_refused_by_name() {
    for args in [
        &["count"][..],
        &["count", "--depth", "2"],
        &["count", "--shard", "1/2"],
        &["list", "positions"],
        &["list", "games", "--sample", "1"],
        &["explore"],
        &["bench"],
        &["book", "--depth", "2", "--output", "-"],
        &["solve", "--shard", "1/2"],
        &["solve", "--maker-breaker"],
        &["winner", "h8", "--exact"],
        &["winner", "h8", "--gravity"],
        &["winner", "h8", "--misere"],
    ] {
        let refusal = under_renju(args);
        assert!(
            refusal.code == 2 && refusal.stderr.contains("renju"),
            "{args:?} {refusal:?}"
        );
    }
}

#[test]
fn a_records_tag_selects_renju_unless_the_flags_say_otherwise() {
    let psq = "Piskvorky 15x15, 11:11, 0\n6,8,0\n1,15,0\n7,8,0\n1,13,0\n8,7,0\n1,11,0\n8,6,0\n1,9,0\n8,8,0\n\
               a.zip\nb.zip\n-1\n2,Renju\n";
    for record in [FOULED_SGF, &FOULED_SGF.replace("Renju", "4"), psq] {
        assert_eq!(run_with_input(&["winner"], record).answer(), "B\n");
        let contradicted = run_with_input(&["winner", "--game", "gomoku"], record);
        assert!(
            contradicted.stderr.contains("use --game renju"),
            "{contradicted:?}"
        );
    }
    for (from, to, cause) in [
        ("Renju", "1", "leave out --game renju"),
        ("SZ[15]", "SZ[19]", "19×19"),
        ("W[ai]", "W[]", "pass"),
    ] {
        let refusal = under_renju(&["winner", &FOULED_SGF.replace(from, to)]);
        assert!(
            refusal.code == 1 && refusal.stderr.contains(cause),
            "{refusal:?}"
        );
    }
}

fn database(games: &str) -> String {
    format!(
        r#"<?xml version="1.0"?>
<database version="1.0"><!-- a comment -->
<rules>
<rule id="1" name="RIF" category="1"><info>Not a game's.</info></rule>
<rule id="7" name="Gomoku - Swap 2" category="2"/>
<rule id="9" name="Caro" category="3"/>
</rules>
<players><player id="1" name="Åke &amp; Co"/></players>
<games>{games}</games>
</database>
"#
    )
}

#[test]
fn renjunets_database_is_labelled_by_each_games_own_rule() {
    let game = |rule, moves: &str| {
        format!(
            r#"<game id="3" rule="{rule}" opening="4" bresult="0.5"><move>{moves}</move><info>a, "b" &lt; c</info></game>"#
        )
    };
    let fouled = format!("{DOUBLE_THREE}\nh8");
    let games = [
        game(1, &fouled),
        game(7, &fouled),
        game(1, ""),
        game(9, "h8"),
        game(1, "h8 pass h9"),
    ];
    let text = database(&games.concat());
    for bytes in [text.clone().into_bytes(), gzip(text.as_bytes())] {
        let labelled = run_with_input(&["label", "--format", "jsonl"], bytes);
        let lines = labelled.stdout.lines();
        let rows: Vec<Value> = lines
            .map(|line| serde_json::from_str(line).unwrap())
            .collect();
        let statuses: Vec<_> = rows.iter().map(|row| row["status"].as_str()).collect();
        let pending = Some("Pending (winnable)");
        assert_eq!(
            statuses,
            [Some("B"), pending, pending, None, None],
            "{labelled:?}"
        );
        assert_eq!(rows[0]["info"], "a, \"b\" < c");
        assert!(
            rows[4]["error"].as_str().unwrap().contains("pass"),
            "{labelled:?}"
        );
        assert!(labelled.stderr.contains("game 4"), "{labelled:?}");
    }

    let args = ["review", "--each", "--time-limit", "0", "--format", "json"];
    let reviewed = run_with_input(&args, database(&games[0]));
    assert_eq!(reviewed.json()["foul"], "double_three");
    let cut_short = run_with_input(&["label"], &text[..text.len() - 30]);
    assert!(
        cut_short.code == 1 && cut_short.stderr.contains("XML"),
        "{cut_short:?}"
    );
}

#[test]
fn the_engine_tells_the_colours_and_shows_the_fouls() {
    let talk = |script: &str| {
        let replies = run_with_input(
            &["engine", "--time-limit", "0.05"],
            script.replace(';', "\n"),
        );
        Vec::from_iter(replies.answer().lines().skip(1).map(str::to_owned))
    };
    let stones = "5,6,1;0,0,2;6,6,1;0,2,2;7,5,1;0,4,2;7,4,1;0,6,2";
    let shown = format!("YXBOARD;{stones};DONE;YXSHOWFORBID");
    assert_eq!(
        talk(&format!("START 15;INFO rule 4;{shown}")),
        ["FORBID 0706."]
    );
    assert_eq!(
        talk(&format!("START 15 15;INFO rule 2;{shown}")),
        ["FORBID 0706."]
    );
    assert_eq!(talk(&format!("START 15;INFO rule 1;{shown}")), ["FORBID ."]);
    let as_white = shown.replace("DONE", "14,14,2;DONE");
    assert_eq!(
        talk(&format!("START 15;INFO rule 4;{as_white}")),
        ["FORBID ."]
    );
    assert!(talk("START 20;INFO rule 4;BEGIN")[0].contains("15x15"));

    // The same six wins for White, and is a foul for Black.
    let six = "0,0,1;1,0,1;2,0,1;4,0,1;5,0,1;0,9,2;2,9,2;4,11,2;6,13,2;8,9,2";
    let reply = |more| talk(&format!("START 15;INFO rule 4;BOARD;{six}{more};DONE"));
    assert_eq!(reply(";14,14,2"), ["3,0"]);
    assert_ne!(reply(""), ["3,0"]);
}
