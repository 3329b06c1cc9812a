//! Each pruning rule saves nodes and changes no answer.

use super::agreement::check_every_position;
use super::*;

#[test]
fn no_answer_depends_on_a_rule() {
    for rule in RULES {
        check_every_position(game(3, 4, 3), &one_thread(), Some(rule));
        check_every_position(game(4, 3, 3), &one_thread(), Some(rule));
    }
}

/// The evaluations of `positions`, and the nodes that they take.
fn evaluate_all(positions: &[Position], off: Option<Rule>) -> (Vec<Evaluation>, u64) {
    let limits = one_thread();
    let engine = build(positions[0].game(), &limits, off);
    let evaluations = positions
        .iter()
        .map(|position| engine.evaluate(position, &limits.start()));
    (evaluations.collect(), engine.nodes())
}

fn connect4_positions(count: usize, plies: usize) -> Vec<Position> {
    let mut rng = fastrand::Rng::with_seed(3);
    (0..count)
        .map(|i| opening(Game::CONNECT4, plies + i % 2, &mut rng))
        .collect()
}

#[test]
fn every_rule_fires() {
    let (middle_games, symmetric) = (connect4_positions(60, 21), [Position::new(game(4, 5, 4))]);
    for rule in RULES {
        let positions = if rule == Rule::Symmetry {
            &symmetric
        } else {
            &middle_games[..]
        };
        let (with, without) = (
            evaluate_all(positions, None),
            evaluate_all(positions, Some(rule)),
        );
        assert_eq!(with.0, without.0, "{rule:?}");
        assert!(
            with.1 < without.1,
            "{rule:?}: {} nodes with it, {} without",
            with.1,
            without.1
        );
    }
}

/// With `--nocapture`, prints the table in `docs/internals/search-gravity.md`.
#[test]
#[ignore = "slow"]
fn what_each_rule_saves() {
    for positions in [
        connect4_positions(200, 16),
        vec![Position::new(game(4, 6, 4))],
    ] {
        let (answers, nodes) = evaluate_all(&positions, None);
        eprintln!("{}: {nodes} nodes", positions[0].game());
        for rule in RULES {
            let without = evaluate_all(&positions, Some(rule));
            assert_eq!(without.0, answers, "{rule:?}");
            eprintln!(
                "  without {rule:?}: {:.2}×",
                without.1 as f64 / nodes as f64
            );
        }
    }
}

#[test]
fn node_counts_on_one_thread_are_pinned() {
    let nodes =
        SOLVED.map(|(columns, ..)| evaluate_all(&[dropped(Game::CONNECT4, columns)], None).1);
    assert_eq!(nodes, [40_109, 23_813, 51_372]);
    assert_eq!(
        evaluate_all(&[Position::new(game(5, 5, 4))], None).1,
        131_643
    );
}
