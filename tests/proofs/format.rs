//! `verify` and `docs/proofs.md` accept the same files, and what those files claim is true.

use std::collections::BTreeSet;
use std::fs;

use fastrand::Rng;
use inarow::{Claim, Game, Limits, Outcome, Player, Position, Solver, VerifyError, verify};

use super::damage::Draft;
use super::{page, truth, written};
use crate::support;

/// What `verify` says, once it is known that the second checker agrees.
#[track_caller]
pub fn judged(file: impl AsRef<[u8]>) -> Result<Claim, VerifyError> {
    let file = file.as_ref();
    let verdict = verify(file);
    assert_eq!(
        verdict.as_ref().ok().map(|claim| claim.steps),
        page::steps_if_proof(file),
        "{verdict:?}\n{:.3000}",
        String::from_utf8_lossy(file)
    );
    verdict
}

/// A proof that release 0.1.0 wrote. These files never change.
fn released(name: &str) -> String {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/proofs-v1");
    fs::read_to_string(format!("{folder}/{name}.proof")).unwrap()
}

const RELEASED: [(&str, Outcome); 17] = [
    ("breaker", Outcome::B),
    ("connect4", Outcome::A),
    ("exact", Outcome::A),
    ("exact-like", Outcome::A),
    ("finished", Outcome::A),
    ("gravity", Outcome::A),
    ("lemmas", Outcome::Draw),
    ("like", Outcome::A),
    ("maker", Outcome::A),
    ("merged", Outcome::A),
    ("misere", Outcome::Draw),
    ("misere-gravity-exact", Outcome::A),
    ("o-starts", Outcome::B),
    ("pairing-20x20", Outcome::Draw),
    ("threats", Outcome::A),
    ("threats-9x9", Outcome::A),
    ("tictactoe", Outcome::Draw),
];

#[test]
fn released_proofs_verify_also_as_an_editor_on_windows_would_save_them() {
    let mut kinds = BTreeSet::new();
    for (name, value) in RELEASED {
        let proof = released(name);
        let claim = judged(&proof).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(claim.value, value, "{name}");
        let loose = proof.replace(' ', "  \t").replace('\n', " \r\n\r\n# é\r\n");
        assert_eq!(
            judged(format!("\u{FEFF}{}", loose.trim_end())).unwrap(),
            claim
        );
        let steps = proof.lines().skip(4).take(claim.steps);
        kinds.extend(steps.map(|step| step.split(' ').nth(1).unwrap().to_owned()));
    }
    assert_eq!(kinds.len(), 8, "{kinds:?}");
}

#[test]
fn the_example_on_the_page_is_a_proof() {
    let page = include_str!("../../docs/proofs.md");
    let example = page
        .split("```text")
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap();
    assert_eq!(judged(example).unwrap().value, Outcome::A);
}

#[test]
fn proofs_of_false_claims_are_refused() {
    let records = support::records("false-proofs.jsonl");
    assert_eq!(records.len(), 25);
    for record in records {
        let proof = record["proof"].as_str().unwrap();
        assert!(
            matches!(judged(proof), Err(VerifyError::Flaw { .. })),
            "{proof}"
        );
    }
}

#[test]
fn a_refusal_names_the_line_and_the_cause() {
    let proof = "inarow-proof 1\ngame 4,4,3\nboard ..../..../..../.... A\nvalue A\n\
        1 fours c2\n2 fours b3\n3 replies *@1 *c2@2\n4 move b2@3\nend @4\n";
    assert!(judged(proof).is_ok());
    let long_comment = format!("#{}\nend", "x".repeat((1 << 20) - 2));
    assert!(judged(proof.replace("end", &long_comment.replacen('x', "", 1))).is_ok());
    for (right, wrong, line, cause) in [
        ("proof 1", "proof 2", 1, "the version"),
        ("inarow", "\u{FEFF}\u{FEFF}inarow", 1, "0xEF"),
        ("game", "\u{FEFF}game", 2, "0xEF"),
        ("4,4,3", "4,+4,3", 2, "ROWS,COLS,K"),
        ("4,4,3", "4,4,03", 2, "ROWS,COLS,K"),
        ("4,4,3", "4,27,3", 2, "too large"),
        ("4,4,3", "4,4,3 exact exact", 2, "twice"),
        ("4,4,3", "4,4,3 exact maker-breaker", 2, "goes with none"),
        (".... A", "XXX. A", 3, "already has a line"),
        (".... A", "OOO. A", 4, "the game is over"),
        ("1 fours", "01 fours", 5, "should be step 1"),
        ("1 fours", "1\x0Cfours", 5, "0x0C"),
        ("1 fours", "1\rfours", 5, "0x0D"),
        ("fours c2", "fours c02", 5, "'c02' is not a cell"),
        ("fours c2", "fours c+2", 5, "'c+2' is not a cell"),
        ("fours c2", "fours c2-", 5, "'c2-' is not a cell"),
        ("fours c2", "fours c5", 5, "'c5' is not a cell"),
        ("fours c2", "fours a1", 5, "can be blocked"),
        ("fours c2", "pairs", 7, "is no win"),
        ("*c2@2", "*c2-c2@2", 7, "twice"),
        ("*c2@2", "*c2-@2", 7, "not a cell"),
        ("*c2@2", "*b2@2", 7, "b2 is illegal"),
        ("*c2@2", "c2@2", 7, "a2 has no answer"),
        ("*c2@2", "*c2@2 a2@2", 7, "step 2 is about another position"),
        ("*c2@2", "*c2@3", 7, "earlier step"),
        (" *c2@2", "", 6, "nothing uses"),
        ("b2@3", "b2@+3", 8, "earlier step"),
        ("b2@3", "b2@3/00", 8, "no symmetry"),
        ("b2@3", "b2@3/8", 8, "no symmetry"),
        (
            "end @4",
            "5 like a1 @4\nend @5",
            9,
            "no stone of the opponent's",
        ),
        ("end @4", "end @4 @4", 9, "one link for a win"),
        ("end @4", "end *@4", 9, "a link alone"),
        ("end @4", "end @4\nend @4", 10, "more follows"),
        ("end", &long_comment, 9, "too long"),
    ] {
        let refusal = judged(proof.replace(right, wrong)).unwrap_err().to_string();
        assert!(
            refusal.starts_with(&format!("line {line}: ")) && refusal.contains(cause),
            "{wrong:.40}: {refusal}"
        );
    }
}

/// Each claim is true, and random damage seldom meets the one condition that its proof breaks.
#[test]
fn rare_conditions_are_checked() {
    for (proof, cause) in [
        (
            "game 1,5,3; board XX..O A; value A; 1 fours; 2 like e1@1; end @2",
            "is not empty",
        ),
        (
            "game 1,4,5; board .... A; value Draw; 1 pairs a1-b1; 2 choice a1@1 c1; end @2 @2",
            "an option takes a cell",
        ),
        (
            "game 2,4,3 exact; board OOOO/.X.. A; value A; 1 replies; 2 move c1@1; 3 like @2; end @3",
            "needs a win with zones",
        ),
        (
            "game 2,4,3 exact; board OOOO/XX.. A; value A; 1 move c1; 2 like @1; end @2",
            "needs a win with zones",
        ),
        (
            "game 1,1,2; board . A; value Draw; 1 move a1; 2 like @1; 3 replies; end @2 @3",
            "needs a win with zones",
        ),
    ] {
        let file = format!("inarow-proof 1;{proof}").replace(';', "\n");
        let refusal = judged(file).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{proof}: {refusal}");
    }
}

/// A short proof about a set-up position of a small game, under any rules.
fn small_proof(rng: &mut Rng, solver: &Solver) -> Option<String> {
    let shapes = [
        (3, 3, 3),
        (1, 12, 3),
        (2, 8, 3),
        (4, 4, 3),
        (4, 5, 3),
        (4, 4, 4),
        (5, 5, 4),
        (2, 4, 2),
        (2, 2, 1),
    ];
    let (rows, cols, k) = rng.choice(shapes)?;
    let game = Game::new(rows, cols, k)
        .unwrap()
        .with_gravity(rng.u8(..4) == 0)
        .with_misere(rng.u8(..8) == 0)
        .with_exact(rng.u8(..3) == 0);
    let mut cells = vec![None; game.cells()];
    for _ in 0..rng.usize(..=game.cells()) {
        let mut cell = rng.usize(..game.cells());
        while game.gravity() && cells.get(cell + cols) == Some(&None) {
            cell += cols;
        }
        cells[cell] = rng.choice([Player::A, Player::B]);
    }
    let is_slow = game.gravity() || game.misere() || game.cells() > 20;
    if is_slow && cells.iter().filter(|cell| cell.is_none()).count() > 13 {
        return None;
    }
    let position = Position::set_up(game, &cells, rng.choice([Player::A, Player::B])?).ok()?;
    if position.outcome().is_some() && rng.u8(..16) != 0 {
        return None;
    }
    let solution = if rng.u8(..6) == 0 && position.outcome().is_none() {
        solver.solve_maker_breaker(&position)?
    } else {
        solver.solve(&position)
    };
    let proof = written(solver, &solution);
    // Most such positions are won at once, and teach little.
    let steps = proof.lines().count() - 5;
    (steps <= 40 && (steps > 1 || rng.u8(..4) == 0)).then_some(proof)
}

#[test]
fn both_checkers_agree_on_damaged_proofs_and_what_they_accept_is_true() {
    let mut rng = Rng::with_seed(1);
    let solver = Solver::new(Limits::default().with_threads(1).with_memory(1 << 22));
    let mut proofs = Vec::from(
        [
            "like",
            "exact-like",
            "lemmas",
            "gravity",
            "connect4",
            "maker",
        ]
        .map(released),
    );
    while proofs.len() < 600 {
        proofs.extend(small_proof(&mut rng, &solver));
    }
    let mut accepted = 0;
    let mut refused = 0;
    for proof in proofs {
        let original = judged(&proof).unwrap();
        let draft = Draft::new(&proof);
        for _ in 0..60 {
            let file = draft.damaged(&mut rng);
            let Ok(claim) = judged(&file) else {
                refused += 1;
                continue;
            };
            if claim != original
                && let Some(value) = truth::value(&claim, &solver)
            {
                assert_eq!(claim.value, value, "{}", String::from_utf8_lossy(&file));
                accepted += 1;
            }
        }
    }
    assert!(accepted > 1000 && refused > 10_000, "{accepted} {refused}");
}
