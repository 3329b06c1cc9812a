//! The solver's whole report, against the plain reference and the expected answers.

use std::collections::HashMap;

use crate::support::plain::{Plain, Truth, all_positions};
use crate::support::{game_of, records, rule_sets, stalling_game};
use inarow::{Analysis, Game, Outcome, Position, Solver, Status};

fn check_evidence(analysis: &Analysis) {
    let position = analysis.board;
    let end = |moves: &Option<Vec<_>>| {
        let step = |plain: Plain, cell| {
            assert!(plain.moves().contains(cell), "{analysis:?}");
            plain.play(*cell)
        };
        moves
            .as_ref()
            .unwrap()
            .iter()
            .fold(Plain::of(&position), step)
            .outcome()
    };
    assert!(analysis.is_complete(), "{analysis:?}");
    assert_eq!(end(&analysis.line), analysis.value, "{analysis:?}");
    assert_eq!(analysis.line.as_ref().map(Vec::len), analysis.plies);
    if analysis.status == Some(Status::Winnable) {
        assert!(
            matches!(end(&analysis.witness), Some(Outcome::A | Outcome::B)),
            "{analysis:?}"
        );
    } else {
        assert_eq!(analysis.witness, Some(vec![]));
    }
    let best = analysis
        .moves
        .iter()
        .filter(|option| (option.value, option.plies) == (analysis.value, analysis.plies));
    assert_eq!(
        analysis.best,
        Some(best.map(|option| option.cell).collect())
    );
}

fn check(solver: &Solver, plain: &Plain, known: &HashMap<Plain, Truth>) {
    let position = plain.position();
    let (analysis, truth) = (solver.analyse(&position), &known[plain]);
    assert_eq!(
        (
            analysis.status,
            analysis.can_win.as_ref(),
            analysis.value,
            analysis.plies
        ),
        (
            Some(truth.status),
            Some(&truth.can_win),
            Some(truth.value),
            Some(truth.plies)
        ),
        "{position:?}"
    );
    let after = |cell| {
        (
            cell,
            Some(known[&plain.play(cell)].value),
            Some(known[&plain.play(cell)].plies + 1),
        )
    };
    let moves = analysis
        .moves
        .iter()
        .map(|option| (option.cell, option.value, option.plies));
    assert!(
        moves.eq(plain.moves().into_iter().map(after)),
        "{analysis:?}"
    );
    assert_eq!(solver.best_moves(&position), analysis.best, "{position:?}");
    check_evidence(&analysis);

    let mut along = plain.clone();
    for (played, &cell) in analysis.line.iter().flatten().enumerate() {
        along = along.play(cell);
        assert_eq!(
            (known[&along].value, known[&along].plies),
            (truth.value, truth.plies - played - 1)
        );
    }
}

#[test]
fn all_5478_positions_match_the_reference() {
    let (solver, known) = (Solver::default(), all_positions(Game::TICTACTOE));
    assert_eq!(known.len(), 5478);
    known.keys().for_each(|plain| check(&solver, plain, &known));
}

#[test]
fn small_games_match_under_every_rule() {
    let solver = Solver::default();
    let games = [(3, 3, 2), (2, 4, 3), (1, 7, 3), (2, 2, 3), (2, 2, 1)]
        .map(|(rows, cols, k)| rule_sets(rows, cols, k));
    let more = [&rule_sets(3, 3, 3)[1..], &rule_sets(4, 3, 3)[2..]].concat();
    for game in games.into_iter().flatten().chain(more) {
        let known = all_positions(game);
        known.keys().for_each(|plain| check(&solver, plain, &known));
    }
}

#[test]
fn endings_of_large_games_match() {
    let (solver, mut rng) = (Solver::default(), fastrand::Rng::with_seed(6));
    for (rows, cols, k, games) in [
        (4, 4, 3, 30),
        (6, 7, 4, 30),
        (9, 9, 5, 5),
        (14, 15, 7, 2),
        (20, 20, 9, 1),
    ] {
        for game in rule_sets(rows, cols, k) {
            for _ in 0..games {
                let empty = rng.usize(3..if game.gravity() { 10 } else { 7 });
                let plain = Plain::of(&stalling_game(game, rows * cols - empty, &mut rng).1);
                let mut known = HashMap::new();
                plain.solve(&mut known);
                check(&solver, &plain, &known);
            }
        }
    }
}

#[test]
fn the_expected_positions_match() {
    let solver = Solver::default();
    let expected = records("positions.jsonl");
    assert_eq!(expected.len(), 440);
    for record in expected {
        let position =
            Position::parse(game_of(&record), record["board"].as_str().unwrap()).unwrap();
        let analysis = solver.analyse(&position);
        let found = serde_json::to_value(&analysis).unwrap();
        for field in ["board", "status", "can_win", "value", "plies", "moves"] {
            assert_eq!(found[field], record[field], "{field} of {position:?}");
        }
        check_evidence(&analysis);
    }
}
