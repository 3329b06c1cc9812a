//! `label`: its answers, its output, its shards and its limits.
#![cfg(feature = "cli")]

use crate::support;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use crate::support::command::{Run, gzip, run, run_game, run_with_input};
use crate::support::plain::{self, Plain};
use inarow::{Game, Position};
use serde_json::{Value, json};

fn label(input: impl Into<Vec<u8>>, args: &str) -> Run {
    let args: Vec<_> = ["label"]
        .into_iter()
        .chain(args.split_whitespace())
        .collect();
    run_with_input(&args, input)
}

fn records(jsonl: &str) -> Vec<Value> {
    jsonl
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

fn save(folder: &Path, name: &str, bytes: impl AsRef<[u8]>) -> String {
    let path = folder.join(name);
    fs::write(&path, bytes).unwrap();
    path.to_str().unwrap().to_owned()
}

#[test]
fn every_field_of_every_small_position_is_the_plain_solver_s() {
    let folder = tempfile::tempdir().unwrap();
    for game in support::rule_sets(3, 3, 3) {
        let truths = plain::all_positions(game);
        let plains: Vec<_> = truths.keys().collect();
        // The second time round, the solver's table is warm.
        let boards: String = plains
            .iter()
            .map(|plain| format!("{}\n", plain.position()))
            .collect();
        let file = save(folder.path(), "boards", boards.repeat(2));
        let fields = "status,can_win,value,plies,best";
        let output = run_game(
            game,
            &["label", &file, "--fields", fields, "--format", "jsonl"],
        );
        let found = records(&output.answer());
        assert_eq!(found.len(), 2 * plains.len());
        for (found, &plain) in found.iter().zip(plains.iter().cycle()) {
            let truth = &truths[plain];
            let mut best = plain.moves();
            best.retain(|&cell| {
                let after = &truths[&plain.play(cell)];
                (after.value, after.plies + 1) == (truth.value, truth.plies)
            });
            let expected = json!({
                "position": plain.position(), "board": plain.position(), "status": truth.status,
                "can_win": truth.can_win, "value": truth.value, "plies": truth.plies, "best": best,
            });
            assert_eq!(*found, expected, "{game}");
        }
    }
}

#[test]
fn many_rows_keep_their_order_on_any_number_of_threads() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (game, name, distinct) in [
        (Game::TICTACTOE, "3,3,3", 3000),
        (Game::new(4, 4, 4).unwrap(), "4,4,4", 20_000),
        (Game::new(9, 9, 5).unwrap(), "9,9,5", 200),
    ] {
        let mut row = |_| {
            let position =
                support::random_game(game, rng.usize(..=game.rows() * game.cols()), &mut rng).1;
            (position, Plain::of(&position).status_by_counting())
        };
        let rows: Vec<_> = (0..distinct).map(&mut row).collect();
        let (mut input, mut expected) = (String::new(), "position,status,error\n".to_owned());
        for (position, status) in rows
            .iter()
            .cycle()
            .take(2_000_000 / (game.rows() * game.cols()))
        {
            input += &format!("{position}\n");
            expected += &format!("{position},{status},\n");
        }
        for threads in [1, 5] {
            let found =
                label(input.clone(), &format!("--game {name} --threads {threads}")).answer();
            assert!(found == expected, "{name} on {threads} threads");
        }
    }
}

#[test]
fn the_output_has_the_format_and_the_cells_of_the_input() {
    for (input, args, expected) in [
        (
            "XXXOO....\n",
            "--fields value,board,best",
            "position,value,board,best,error\nXXXOO....,A,XXX/OO./...,[],\n",
        ),
        (
            "XX./OO./...\n",
            "--fields can_win,best",
            "position,can_win,best,error\nXX./OO./...,\"[\"\"A\"\",\"\"B\"\"]\",\"[[0,2]]\",\n",
        ),
        (
            "n,board\r\n=1+1, XXXOO....\r\n\"a\r\nb\",XXXOO....\r\n",
            "",
            "n,board,status,error\n=1+1, XXXOO....,A,\n\"a\r\nb\",XXXOO....,A,\n",
        ),
        (
            "n;board\n1,5;XXXOO....\n",
            "",
            "n;board;status;error\n1,5;XXXOO....;A;\n",
        ),
        (
            "n;board\n1,5;XXXOO....\n",
            "--format csv",
            "n,board,status,error\n\"1,5\",XXXOO....,A,\n",
        ),
        (
            "board\tn\tm\nXXXOO....\t1\n",
            "",
            "board\tn\tm\tstatus\terror\nXXXOO....\t1\t\tA\t\n",
        ),
        (
            "n,n,,board\n1, 2 ,\" 3\",XXXOO....\n",
            "--format jsonl",
            "{\"n\":\"1\",\"n_2\":\"2\",\"column3\":\" 3\",\"board\":\"XXXOO....\",\"inarow_board\":\"XXX/OO./...\",\"status\":\"A\"}\n",
        ),
        (
            "{\"n\": 1.50, \"p\": \"XXXOO....\"}\n",
            "",
            "{\"n\": 1.50, \"p\": \"XXXOO....\",\"board\":\"XXX/OO./...\",\"status\":\"A\"}\n",
        ),
        (
            "[\n \"XXXOO....\",\n {\n  \"position\": \"XXXOO....\"\n }\n]",
            "",
            "[\n{\"position\":\"XXXOO....\",\"board\":\"XXX/OO./...\",\"status\":\"A\"},\n{\"position\": \"XXXOO....\",\"board\":\"XXX/OO./...\",\"status\":\"A\"}\n]\n",
        ),
        (
            "{\"p\":\"XXXOO....\",\"a\":null}\n{\"b\":[1,2],\"p\":\"XXXOO....\"}\n",
            "--format csv",
            "p,a,b,status,error\nXXXOO....,,,A,\nXXXOO....,,\"[1,2]\",A,\n",
        ),
        (
            "11223 -1\n",
            "--gravity --format jsonl",
            "{\"position\":\"11223\",\"score\":-1,\"board\":\".../OO./XXX\",\"status\":\"A\"}\n",
        ),
        (
            "OOOXX....\n",
            "--first o",
            "position,status,first,error\nOOOXX....,A,O,\n",
        ),
    ] {
        assert_eq!(label(input, args).answer(), expected);
    }
}

#[test]
fn our_fields_give_way_to_the_record_s_own() {
    let csv = label(
        "board,status,inarow_status,error\nXXXOO....,mine,too,none\n",
        "",
    )
    .answer();
    let header = "board,status,inarow_status,error,inarow_inarow_status,inarow_error";
    assert_eq!(csv, format!("{header}\nXXXOO....,mine,too,none,A,\n"));

    let jsonl =
        "{\"p\":\"XXXOO....\"}\n{\"p\":\"XXXOO....\",\"status\":1}\n{\"p\":\"?\",\"error\":2}\n";
    let found = records(&label(jsonl, "").stdout);
    assert_eq!(found[0]["status"], "A");
    assert_eq!(
        (&found[1]["status"], &found[1]["inarow_status"]),
        (&json!(1), &json!("A"))
    );
    assert!(found[2]["error"] == 2 && found[2]["inarow_error"].is_string());
}

#[test]
fn text_that_we_put_in_a_cell_cannot_become_a_formula() {
    let json =
        r#"{"=key":"=1+1","b":"@SUM(A1)","c":" +x","d":-1.5e3,"e":"-7","board":"---XXXOO-"}"#;
    let csv = label(json, "--format csv").answer();
    assert_eq!(
        csv,
        "'=key,b,c,d,e,board,status,error\n'=1+1,'@SUM(A1),' +x,-1.5e3,-7,'---XXXOO-,A,\n"
    );
    assert!(label(csv, "").answer().ends_with("'---XXXOO-,A,,A,\n"));
    let lines = label("XXXOO....\n=cmd|calc\n", "").stdout;
    assert!(
        lines
            .lines()
            .nth(2)
            .unwrap()
            .starts_with("'=cmd|calc,,\"line 2: "),
        "{lines}"
    );
    let arff = label(
        "@relation r\n@attribute n string\n@attribute b string\n@data\n'=A1',XXXOO....\n",
        "",
    );
    assert_eq!(arff.answer(), "n,b,status,error\n'=A1,XXXOO....,A,\n");
}

#[test]
fn a_bad_record_is_kept_with_its_line_number() {
    let rows = "\"two\nlines\",XXXOO....\n".repeat(20_000);
    let bad = label(
        format!("Title\n\nnote,board\n{rows}a,XXXXX....\n{rows}b,c,d\n"),
        "",
    );
    let errors: Vec<_> = bad
        .stdout
        .lines()
        .filter(|line| line.contains("line 4") || line.contains("line 8"))
        .collect();
    assert_eq!(
        errors,
        [
            "a,XXXXX....,,line 40004: X has 5 marks and O has 0: X moved twice in a row",
            "b,\"c,d\",,\"line 80005: the file has 2 columns, but this row has 3\"",
        ]
    );
    assert_eq!(bad.code, 1);
    assert!(
        bad.stderr.contains("40002 records")
            && bad
                .stderr
                .contains("2 bad records, the first on line 40004")
    );
}

#[test]
fn the_first_thousand_records_settle_the_notation() {
    // Alone, `1 5` could count from 0 or from 1.
    let from_one = format!("moves\n{}9 5\n1 5 2\n0 4 8\n", "1 5 9\n".repeat(1000));
    let found = records(&label(from_one, "--format jsonl").stdout);
    assert_eq!(found[1001]["board"], "XX./.O./...");
    assert!(
        found[1002]["error"]
            .as_str()
            .unwrap()
            .starts_with("line 1004: ")
    );
    assert_eq!(
        label(format!("moves\n{}1 5 9\n", "1 5 2\n".repeat(1000)), "").stdout,
        ""
    );
}

#[test]
fn a_limit_leaves_a_record_unknown_and_the_rest_go_on() {
    let input = "h8 h9\nh8 a1 i8 a2 j8 a3 k8\n";
    let args = "--game gomoku --misere --fields status,value --time-limit 0.1 --threads 4";
    let csv = label(input, args);
    assert_eq!(
        (csv.code, csv.stdout.lines().nth(1)),
        (3, Some("h8 h9,Pending (winnable),unknown,"))
    );

    let input = "h8 h9\nh8 a1 i8 a2 j8 a3 k8 a4 l8\nz99\n";
    let jsonl = label(input, &format!("{args} --format jsonl"));
    let found = records(&jsonl.stdout);
    assert!(found[0]["value"].is_null() && found[0]["complete"] == false);
    assert!(found[1]["value"] == "B" && found[1].get("complete").is_none());
    assert!(
        jsonl.code == 1 && jsonl.stderr.contains("unknown in 1 record"),
        "{jsonl:?}"
    );
}

#[test]
fn a_search_that_takes_on_idle_threads_gives_the_same_answer() {
    let args = "--game connect4 --fields value,plies,best --memory 64M --threads";
    let [alone, helped] =
        [1, 4].map(|threads| label("444441355\n7171717\n", &format!("{args} {threads}")).answer());
    assert_eq!(alone, helped);
}

#[test]
fn what_list_exports_is_read_back() {
    for list in [
        "positions --ply 0-4",
        "positions --ply 5 --first o --fields value,best",
        "games --ply 5 --unique --fields can_win",
        "games --ply 5 --unique --first o",
    ] {
        for format in ["csv", "jsonl"] {
            let args: Vec<_> = ["list", "--format", format]
                .into_iter()
                .chain(list.split(' '))
                .collect();
            let found = records(&label(run(&args).answer(), "--format jsonl").answer());
            assert!(found.len() > 100);
            assert!(
                found
                    .iter()
                    .all(|record| record["status"] == record["inarow_status"]),
                "{list}"
            );
        }
    }
}

#[test]
fn shards_joined_in_order_are_the_whole_output() {
    let folder = tempfile::tempdir().unwrap();
    let board = |row: usize| ["XXXOO....", "X...O....", "XXXXX...."][row % 3];
    let rows =
        |row: fn(usize, &str) -> String| (0..9000).map(|n| row(n, board(n))).collect::<String>();
    let csv = format!(
        "\u{FEFF}Title\nid,board\n{}",
        rows(|n, board| format!("\"{n}\nmore\",{board}\n"))
    );
    let array = format!(
        "[{}null]",
        rows(|n, board| format!("\n{{\"id\":{n},\"b\":\"{board}\"}},"))
    );
    for (file, format) in [
        (rows(|_, board| format!("{board}\n")).into_bytes(), "csv"),
        (gzip(csv.as_bytes()), "csv"),
        (csv.into_bytes(), "jsonl"),
        (array.into_bytes(), "jsonl"),
        (b"XXXOO....".to_vec(), "csv"),
    ] {
        let file = save(folder.path(), "input", file);
        let part =
            |shard: &str| run(&["label", &file, "--format", format, "--shard", shard]).stdout;
        let parts = ["1/3", "2/3", "3/3"].map(part);
        let whole = run(&["label", &file, "--format", format]).stdout;
        assert!(parts.concat() == whole);
        assert!(whole.len() < 100 || parts.iter().all(|part| part.len() > whole.len() / 4));
    }
    let piped = label("XXXOO....\n", "--shard 1/2");
    assert!(piped.code == 2 && piped.stderr.contains("regular file"));
}

#[test]
fn an_output_file_is_written_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let rows = "XXXOO....\n".repeat(100_000);
    let (input, output) = (
        save(folder.path(), "in", &rows),
        save(folder.path(), "out", "good"),
    );
    let packed = gzip(rows.as_bytes());
    let array = format!("[{}", "\"XXXOO....\",\n".repeat(100_000));
    for damaged in [&packed[..packed.len() - 9], array.as_bytes()] {
        let refused = run_with_input(&["label", "--output", &output], damaged);
        assert!(
            refused.code == 1 && refused.stderr.contains("cut short"),
            "{refused:?}"
        );
        assert_eq!(fs::read_to_string(&output).unwrap(), "good");
    }
    let link = folder.path().join("link");
    fs::hard_link(&input, &link).unwrap();
    assert_eq!(
        run(&["label", &input, "--output", link.to_str().unwrap()]).code,
        2
    );
    assert_eq!(fs::read_to_string(&input).unwrap(), rows);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 3);
    assert_eq!(run(&["label", &format!("{input}.missing")]).code, 4);

    let expected = run(&["label", &input]).answer();
    assert_eq!(run(&["label", &input, "--output", &output]).answer(), "");
    assert!(fs::read_to_string(&output).unwrap() == expected);
    let output = format!("{output}.gz");
    run(&["label", &input, "--output", &output]).answer();
    let unpacked = std::io::read_to_string(flate2::read::GzDecoder::new(
        fs::File::open(output).unwrap(),
    ));
    assert!(unpacked.unwrap() == expected);
}

#[test]
fn the_output_s_name_chooses_its_format_or_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let input = save(folder.path(), "in", "n;board\n1;XXXOO....\n");
    let written = |name: &str, args: &[&str]| {
        let output = folder.path().join(name);
        let run = run(&[&["label", &input, "-o", output.to_str().unwrap()], args].concat());
        fs::read_to_string(output).map_err(|_| run)
    };
    assert!(written("x.csv", &[]).unwrap().starts_with("n;board;status"));
    assert!(
        written("x.tsv", &[])
            .unwrap()
            .starts_with("n\tboard\tstatus")
    );
    assert!(written("x.jsonl", &[]).unwrap().starts_with("{\"n\""));
    assert!(written("x.json", &[]).unwrap().starts_with("[\n{"));
    for name in ["x.parquet", "x.npy"] {
        let refused = written(name, &[]).unwrap_err();
        assert!(
            refused.code == 2 && refused.stderr.contains("Python"),
            "{refused:?}"
        );
    }
    assert_eq!(
        written("y.csv", &["--format", "jsonl"]).unwrap_err().code,
        2
    );
}

#[test]
fn rows_come_out_while_the_pipe_is_still_open() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_inarow"));
    command
        .arg("label")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null());
    let mut child = command.spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    input
        .write_all("XXXOO....\n".repeat(1100).as_bytes())
        .unwrap();
    let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
    assert_eq!(rows.nth(1100).unwrap().unwrap(), "XXXOO....,A,");
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn input_past_the_limits_is_refused() {
    let good = "XXXOO....\n".repeat(2000);
    // Each member unpacks to a mebibyte, so this is a line of four gibibytes.
    let endless = gzip(&vec![b'X'; 1 << 20]).repeat(4096);
    let nested = format!("{}{}", "[".repeat(65), "]".repeat(65));
    for (input, cause) in [
        (
            endless.clone(),
            "line 1: the record is too long: the limit is 1 MiB",
        ),
        (
            [gzip(good.as_bytes()), endless].concat(),
            "line 2001: the record is too long",
        ),
        (gzip(&vec![b'\n'; 1 << 20]).repeat(4096), "hold no record"),
        (format!("[\"{}", "X".repeat(2 << 20)).into(), "1 MiB"),
        ("[".repeat(2 << 20).into(), "the limit is 1 MiB"),
        (
            format!("{{\"p\":[[0,0],[1,1]]}}\n{{\"p\":{nested}}}\n").into(),
            "the limit is 64",
        ),
        (
            format!("n,p\n1,XXXOO....\n2{}\n", ",".repeat(20_000)).into(),
            "the limit is 16384",
        ),
    ] {
        let refused = label(input, "");
        assert!(
            refused.code == 1 && refused.stderr.contains(cause),
            "{cause}: {}",
            refused.stderr
        );
    }
}

#[test]
fn every_printed_position_reads_back_the_same() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..2000 {
        let most = [3, 7, 20][rng.usize(..3)];
        let (rows, cols) = (rng.usize(1..=most), rng.usize(1..=most));
        let game = support::rule_sets(rows, cols, rng.usize(1..=rows.max(cols)))[rng.usize(..4)];
        let game = game.with_first([inarow::Mark::X, inarow::Mark::O][rng.usize(..2)]);
        let (moves, position) =
            support::random_game(game, rng.usize(..=(rows * cols).min(60)), &mut rng);
        assert_eq!(Position::parse(game, &position.to_string()), Ok(position));
        match Position::parse(game, &json!(moves).to_string()) {
            // With a number for each cell, the list may also be a board.
            Err(error) if 2 * moves.len() == rows * cols => {
                assert!(error.to_string().contains("Notation::Pairs"), "{error}");
            }
            read => assert_eq!(read, Ok(position), "{game}: {moves:?}"),
        }
    }
}

#[test]
fn plain_strings_of_drops_get_what_a_full_reading_gives_them() {
    let mut rng = fastrand::Rng::with_seed(1);
    let row = |_| {
        let (moves, position) = support::stalling_game(Game::CONNECT4, rng.usize(1..=42), &mut rng);
        let digits: String = moves
            .iter()
            .map(|cell| (cell.col() + 1).to_string())
            .collect();
        let status = position.status(&inarow::Limits::default()).unwrap();
        (format!("7,{digits}"), status)
    };
    let games: Vec<_> = (0..3000).map(row).collect();
    // A move after either player's win, a full column, no such column, and another spelling.
    for oddity in [
        "7,4",
        "7,12121213",
        "7,121212131",
        "7,1111111",
        "7,48",
        "7,40",
        "7,4 4",
        "7,",
        "",
    ] {
        let mut rows: Vec<_> = games.iter().map(|(row, _)| row.as_str()).collect();
        rows.insert(2500, oddity);
        let file = format!("id,moves\n{}\n", rows.join("\n"));
        let run = |format| {
            label(
                file.clone(),
                &format!("--game connect4 --notation columns {format}"),
            )
        };
        // Another delimiter is never copied as it stands.
        let [quick, split] = ["--format csv", "--format tsv"].map(run);
        assert_eq!(
            (quick.code, quick.stdout.replace(',', "\t")),
            (split.code, split.stdout.replace(',', "\t")),
            "{oddity}"
        );
        assert_eq!(
            quick.code == 0,
            ["7,4", "7,4 4", ""].contains(&oddity),
            "{oddity}"
        );
        for (line, (row, status)) in quick.stdout.lines().skip(1).zip(&games[..2500]) {
            assert_eq!(line, format!("{row},{status},"));
        }
    }
}

#[test]
fn plain_rows_get_what_a_full_reading_gives_them() {
    let truths = plain::all_positions(Game::new(3, 4, 3).unwrap());
    let boards: Vec<_> = truths
        .iter()
        .take(9000)
        .map(|(plain, truth)| (plain.position().to_string(), truth.status))
        .collect();
    let oddities = [
        "",
        "1,XXX./OOO./....,z",
        "1,..../..../....,z,z",
        "1,..../..../....",
        "1,..../.../.....,z",
        "1,X.../..../....,\"z,z\"",
        "1,X.../0.../....,z",
        "1,..../..../..../,z",
    ];
    for oddity in oddities {
        let mut rows: Vec<_> = boards
            .iter()
            .map(|(board, _)| format!("7,{board},é"))
            .collect();
        rows.insert(6000, oddity.to_owned());
        let file = format!("id,board,note\r\n{}\r\n", rows.join("\r\n"));
        let run = |args| label(file.clone(), &format!("--game 3,4,3 {args}"));
        // Another delimiter is never copied as it stands.
        let [quick, split] = ["--format csv", "--format tsv"].map(run);
        assert_eq!(
            (quick.code, quick.stdout.replace(',', "\t")),
            (split.code, split.stdout.replace(',', "\t")),
            "{oddity}"
        );
        // Any further field makes each board a position.
        let [split, full] = ["--format jsonl", "--format jsonl --fields status,can_win"].map(run);
        let mut expected = records(&full.stdout);
        expected
            .iter_mut()
            .for_each(|record| _ = record.as_object_mut().unwrap().remove("can_win"));
        assert!(
            (split.code, records(&split.stdout)) == (full.code, expected),
            "{oddity}"
        );
        for (line, (board, status)) in quick.stdout.lines().skip(1).zip(&boards[..6000]) {
            assert_eq!(line, format!("7,{board},é,{status},"));
        }
    }
}
