//! Proofs under renju, and false ones that hinge on a foul.

use fastrand::Rng;
use inarow::{Game, Limits, Outcome, Position, ProofError, Solver, ThreatSearch};

use super::damage::Draft;
use super::format::judged;
use super::{checked, written};
use crate::support::records;

/// A proof that `winner` wins, from the named stones with `to_move` to move.
fn proof([black, white]: [&str; 2], to_move: &str, winner: &str, steps: &str) -> String {
    let mark = |row: usize, col: u8| {
        let name = format!("{}{}", char::from(b'a' + col), 15 - row);
        let has = |names: &str| names.split(' ').any(|it| it == name);
        match (has(black), has(white)) {
            (true, _) => 'X',
            (_, true) => 'O',
            _ => '.',
        }
    };
    let row = |row| String::from_iter((0..15).map(|col| mark(row, col)));
    let board = Vec::from_iter((0..15).map(row)).join("/");
    let last = steps.lines().count();
    format!(
        "inarow-proof 1\ngame 15,15,5 renju\nboard {board} {to_move}\nvalue {winner}\n{steps}\nend @{last}\n"
    )
}

#[track_caller]
fn assert_refused(proof: &str, cause: &str) {
    let error = judged(proof).unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn black_may_not_play_a_foul_nor_borrow_a_win_in_which_it_was_none() {
    let two_fours = ["e8 f8 g8 h9 h10 h11", "d8 h12"];
    assert_refused(&proof(two_fours, "A", "A", "1 fours h8"), "h8 is a foul");
    let by_move = "1 replies\n2 move h8@1";
    assert_refused(&proof(two_fours, "A", "A", by_move), "h8 is a foul");

    // h8 makes a straight four. It would make a second four, but for White's stone on h7.
    let black = "e8 f8 g8 h4 h5 h6";
    assert!(judged(proof([black, "h7"], "A", "A", "1 fours h8")).is_ok());
    let borrowed = proof([black, ""], "A", "A", "1 fours h8\n2 like h7@1");
    assert_refused(&borrowed, "a missing stone is in the zone");
    let starred = proof([black, ""], "B", "A", "1 fours h8\n2 replies *h7@1");
    assert_refused(&starred, "zone has none of those stones");

    // h8 makes a straight four and two seeming threes. The diagonal one is false, since i9 would make
    // two fours. A white stone on i11 spoils the second of those, and so makes h8 a foul.
    let black = "e8 f8 g8 h6 h7 f6 g7 i10 i12 i13";
    assert!(judged(proof([black, "d4"], "A", "A", "1 fours h8")).is_ok());
    assert_refused(
        &proof([black, "d4 i11"], "A", "A", "1 fours h8"),
        "h8 is a foul",
    );
    let spoilt = proof([black, "d4 i11"], "A", "A", "1 fours h8\n2 like i11 @1");
    assert_refused(&spoilt, "an extra stone is in the zone");
}

#[test]
fn white_may_rely_on_a_foul_only_while_it_is_one() {
    // After White's e8, the block at h8 would make two threes.
    let (black, white) = ("c8 h9 h10 i9 j10", "d8 f8 g8");
    let claim = judged(proof([black, white], "B", "B", "1 fours e8")).unwrap();
    assert_eq!(claim.against_passes, Some(true));
    assert!(judged(proof([black, white], "B", "B", "1 replies\n2 move e8@1")).is_ok());
    assert_refused(
        &proof(["c8 h9 h10 i9", white], "B", "B", "1 fours e8"),
        "can be blocked",
    );
    let missing = proof(
        ["c8 h9 h10 i9", white],
        "B",
        "B",
        "1 fours e8\n2 like j10@1",
    );
    assert_refused(&missing, "a missing stone is in the zone");
    // A stone on h11 turns one of the threes into a four.
    let extra = format!("{black} h11");
    let extra = proof([&extra, white], "B", "B", "1 fours e8\n2 like h11 @1");
    assert_refused(&extra, "an extra stone is in the zone");

    // Black's row could become only an overline. Without a1 it is a four.
    let white = "f8 g8 h8";
    assert!(judged(proof(["a1 b1 c1 e1 f1", white], "B", "B", "1 fours i8")).is_ok());
    assert_refused(
        &proof(["b1 c1 e1 f1", white], "B", "B", "1 fours i8"),
        "can fill a line",
    );
    let missing = proof(["b1 c1 e1 f1", white], "B", "B", "1 fours i8\n2 like a1@1");
    assert_refused(&missing, "a missing stone is in the zone");
}

#[test]
fn a_claim_under_renju_has_no_overline_no_other_switch_and_no_lemma() {
    let overline = proof(["a1 b1 c1 d1 e1 f1", "f8 g8 h8"], "B", "B", "1 fours i8");
    assert_refused(&overline, "overline");
    assert_refused(&overline.replace("renju", "renju exact"), "no switch");
    let draw = proof(["", ""], "A", "Draw", "1 pairs");
    assert_refused(&draw, "renju");

    let fouled = Position::parse(Game::RENJU, "f8 a1 g8 a3 h9 a5 h10 a7 h8").unwrap();
    let solver = Solver::default();
    let refusal = solver.write_proof(&solver.solve(&fouled), &mut Vec::new());
    assert!(matches!(refusal, Err(ProofError::Foul)));
}

/// Positions with fouls about, in which the player to move has a win by threats.
fn won_positions() -> impl Iterator<Item = Position> {
    let mut search = ThreatSearch::new(Game::RENJU, 1 << 24).unwrap();
    let games = records("renju-fouls.jsonl").into_iter();
    let positions = games.flat_map(|record| {
        let moves: Vec<_> = record["moves"].as_str().unwrap().split(' ').collect();
        [0, 1, 8, 9, 16, 17].map(|back| {
            let moves = moves[..moves.len().saturating_sub(back).max(1)].join(" ");
            Position::parse(Game::RENJU, &moves).unwrap()
        })
    });
    positions.filter(move |it| search.find_win(it, 500).is_some_and(|win| win.at_most > 1))
}

#[test]
fn wins_among_fouls_are_written_out_and_both_checkers_judge_them_alike() {
    let mut rng = Rng::with_seed(1);
    let solver = Solver::new(Limits::default().with_threads(1));
    let mut wins = [0_usize; 2];
    let mut borrowed = 0;
    for position in won_positions() {
        let proof = written(&solver, &solver.solve(&position));
        let claim = checked(&proof);
        let count = &mut wins[usize::from(claim.value == Outcome::B)];
        *count += 1;
        // The second checker is slow on so large a board.
        if claim.steps <= 4 && count.is_multiple_of(8) {
            let draft = Draft::new(&proof);
            assert!(judged(&proof).is_ok());
            borrowed += (0..3)
                .filter(|_| judged(draft.borrowed(&mut rng)).is_ok())
                .count();
            _ = judged(draft.damaged(&mut rng));
        }
    }
    assert!(
        wins[0] > 100 && wins[1] > 20 && borrowed > 10,
        "{wins:?} {borrowed}"
    );
}
