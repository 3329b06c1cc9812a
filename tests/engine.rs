//! `inarow engine`, as match managers and Yixin-Board talk to it.
#![cfg(feature = "cli")]

use crate::support::command::run_with_input;

/// The engine's replies to a script whose lines are joined by `;`.
fn talk(options: &[&str], script: &str) -> Vec<String> {
    let replies = run_with_input(&[&["engine"], options].concat(), script.replace(';', "\n"));
    replies.answer().lines().map(str::to_owned).collect()
}

#[test]
fn a_wrong_board_is_read_to_its_end_and_leaves_the_old_one() {
    let crowded = "1,1,1;".repeat(1000);
    for stones in [
        "0,0,1;x;1,1,2;",
        "0,0,1;0,0,2;",
        "0,0,3;",
        "15,0,1;",
        &crowded,
    ] {
        let script = format!("START 15;BEGIN;BOARD;{stones}DONE;TAKEBACK 0,0;TAKEBACK 7,7");
        let replies = talk(&["--time-limit", "0"], &script);
        let words: Vec<_> = replies
            .iter()
            .map(|reply| reply.split(' ').next().unwrap())
            .collect();
        assert_eq!(words, ["OK", "7,7", "ERROR", "ERROR", "OK"], "{stones}");
    }
}

#[test]
fn too_little_memory_is_refused_until_the_manager_allows_more() {
    let script = "START 15;INFO max_memory 1000000;BEGIN;INFO max_memory 0;BEGIN";
    assert_eq!(
        talk(&["--time-limit", "0", "--memory", "16M"], script),
        [
            "OK",
            "ERROR max_memory is below the 16 MiB that are needed",
            "7,7"
        ]
    );
}

#[test]
fn a_turn_under_an_unknown_rule_leaves_the_board_as_it_was() {
    let script = "START 15;INFO rule 8;TURN 1,1;INFO rule 0;TURN 1,1";
    let replies = talk(&["--time-limit", "0"], script);
    assert!(
        replies[1].starts_with("ERROR") && is_move(&replies[2]),
        "{replies:?}"
    );
}

#[test]
fn white_is_told_of_a_loss_that_the_book_proves() {
    let script = "START 15 15;YXBOARD;7,7,2;DONE;YXNBEST 1";
    let replies = talk(&["--time-limit", "0.5"], script);
    let advice = replies.iter().rfind(|line| line.starts_with("MESSAGE (1)"));
    assert!(advice.unwrap().contains("proved loss"), "{replies:?}");
}

const QUICKLY: [&str; 2] = ["--time-limit", "0.1"];

fn is_move(line: &str) -> bool {
    line.split(',')
        .map(str::parse::<u8>)
        .all(|number| number.is_ok())
}

#[test]
fn a_match_manager_gets_moves_and_no_messages() {
    let lines = talk(&QUICKLY, "START 15\nINFO thread_num 1\nBEGIN\nTURN 0,0\n");
    assert_eq!(lines.len(), 3, "{lines:?}");
    assert!(lines[1..].iter().all(|line| is_move(line)), "{lines:?}");
}

#[test]
fn yixin_board_starts_sets_up_a_position_and_sees_the_best_moves() {
    // These are the lines that it sends, its second DONE included.
    let script = "info show_detail 1\nyxshowinfo\nSTART 15 15\nINFO max_node -1\nINFO hash_size 1024\n\
        yxquerydatabaseall\n7,7\ndone\nyxblockreset\nyxhashclear\nstart 15 15\n\
        yxboard\n0,0,1\n7,7,2\n1,2,1\n14,14,2\ndone\ndone\nyxnbest 3\nyxshowforbid\n";
    let lines = talk(&QUICKLY, script);
    let count = |start| lines.iter().filter(|line| line.starts_with(start)).count();
    for (start, lines_expected) in [
        ("MESSAGE INFO MAX_", 2),
        ("OK", 2),
        ("MESSAGE (3) ", 1),
        ("MESSAGE (4) ", 0),
        ("FORBID .", 1),
        ("ERROR", 0),
        ("UNKNOWN", 0),
    ] {
        assert_eq!(count(start), lines_expected, "{start}: {lines:?}");
    }
    let [.., best, played, _] = &lines[..] else {
        panic!("{lines:?}")
    };
    assert_eq!(*best, format!("MESSAGE REALTIME BEST {played}"));
}

#[test]
fn yixin_board_gives_the_row_first() {
    let script =
        "start 12 6\nboard\n5,8,1\n5,9,1\n5,10,1\n5,11,1\n0,0,2\n0,2,2\n0,4,2\n0,6,2\ndone\n";
    let lines = talk(&QUICKLY, script);
    assert_eq!(lines.last().unwrap(), "5,7");
    assert!(
        lines
            .iter()
            .any(|line| line == "MESSAGE (1) 5,7 | proved win | h1"),
        "{lines:?}"
    );
}

#[test]
fn a_stop_ends_only_the_search_that_it_follows() {
    // Unless it is stopped, the first search takes days.
    let script =
        "START 15\nINFO timeout_turn 1000000000\nyxstop\nBOARD\n7,7,2\nDONE\nyxstop\nABOUT\n";
    let lines = talk(&[], script);
    assert!(lines.len() == 3 && is_move(&lines[1]), "{lines:?}");
}

#[test]
fn in_swap2_it_opens_and_then_takes_the_better_side() {
    let answer = |stones: &str| {
        let script = format!(
            "START 15\nSWAP2BOARD\n{}\nDONE\n",
            stones.replace(' ', "\n")
        );
        talk(&QUICKLY, &script).pop().unwrap()
    };
    let opening = answer("");
    let mut stones: Vec<_> = opening.split(' ').filter(|stone| is_move(stone)).collect();
    stones.sort_unstable();
    stones.dedup();
    assert_eq!(stones.len(), 3, "{opening}");
    // Black has two stones in the middle, and White one in a corner; and then the other way round.
    assert_eq!(answer("7,7 0,0 8,7"), "SWAP");
    assert!(is_move(&answer("0,0 7,7 14,14 8,7 0,14")));
    assert!(answer("7,7").starts_with("ERROR"));

    let script = "start 15 15\nyxswap2step1\nyxboard\n7,7,2\n0,0,1\n8,7,2\ndone\nyxswap2step2\n";
    let lines = talk(&QUICKLY, script);
    assert!(lines[3].starts_with("MESSAGE SWAP2 MOVE3 "), "{lines:?}");
    assert_eq!(lines[4], "MESSAGE SWAP2 SWAP1 YES");
}

#[test]
fn under_a_brain_s_name_in_any_case_it_needs_no_arguments() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    for name in ["PBRAIN-inarow.exe", "engine"] {
        let brain = folder.path().join(name);
        std::fs::hard_link(env!("CARGO_BIN_EXE_inarow"), &brain).unwrap();
        let mut command = assert_cmd::Command::new(brain);
        command
            .write_stdin("START 15\n")
            .assert()
            .success()
            .stdout("OK\n");
    }
}
