//! The engine against a plain minimax that shares nothing with it.

use std::collections::HashMap;

use super::rule::Rule;
use super::*;

const RULES: [Rule; 6] = [
    Rule::SafeMoves,
    Rule::Horizon,
    Rule::FollowUp,
    Rule::OddThreat,
    Rule::Table,
    Rule::Mirror,
];

type Known = HashMap<Position, (Outcome, usize)>;

fn game(rows: usize, cols: usize, k: usize) -> Game {
    Game::new(rows, cols, k).unwrap().with_gravity(true)
}

fn one_thread() -> Limits {
    Limits::default().with_threads(1).with_memory(64 << 20)
}

/// The value and plies, by trying every move.
fn minimax(position: &Position, known: &mut Known) -> (Outcome, usize) {
    if let Some(outcome) = position.outcome() {
        return (outcome, 0);
    }
    if let Some(&truth) = known.get(position) {
        return truth;
    }
    let merit = |&(value, plies): &(Outcome, usize)| match value.winner() {
        None => 0,
        winner if winner == position.to_move() => 1000 - plies as i32,
        Some(_) => plies as i32 - 1000,
    };
    let children = position.children().map(|(_, child)| minimax(&child, known));
    let (value, plies) = children.max_by_key(merit).unwrap();
    known.insert(*position, (value, plies + 1));
    (value, plies + 1)
}

/// Asks `engine` every kind of question.
fn check(engine: &dyn Engine, position: &Position, known: &mut Known, limits: &Limits) {
    let (budget, (value, plies)) = (limits.start(), minimax(position, known));
    let (solved, cell) = engine.solve(position, &budget).unwrap();
    let kept = minimax(&position.play(cell).unwrap(), known).0;
    assert_eq!((solved, kept), (value, value), "{position:?}");
    let found = engine.evaluate(position, &budget);
    assert_eq!(
        (found.value, found.plies),
        (Some(value), Some(plies)),
        "{position:?}"
    );
    for player in Player::BOTH {
        let wins = value == player.into();
        assert_eq!(
            engine.wins(position, player, &budget),
            Ok(wins),
            "{position:?}"
        );
        for within in [0, plies - 1, plies, plies + 1, usize::MAX] {
            let found = engine.wins_within(position, player, within, &budget);
            assert_eq!(
                found,
                Ok(wins && plies <= within),
                "{position:?} {player} {within}"
            );
        }
    }
}

fn check_every_position(game: Game, limits: &Limits, off: Option<Rule>) {
    let mut known = Known::new();
    minimax(&Position::new(game), &mut known);
    let engine = engine_with(game, limits, Rules { off }).unwrap();
    for position in known.keys().copied().collect::<Vec<_>>() {
        check(&*engine, &position, &mut known, limits);
    }
}

#[test]
fn every_position_of_small_games_is_right() {
    for (rows, cols, k) in [
        (1, 1, 1),
        (2, 2, 1),
        (1, 7, 2),
        (1, 8, 3),
        (6, 1, 2),
        (2, 5, 3),
        (3, 3, 2),
        (3, 3, 3),
        (3, 4, 3),
        (4, 3, 3),
        (5, 2, 3),
        (3, 4, 4),
        (3, 3, 5),
        (4, 4, 3),
        (4, 4, 4),
    ] {
        check_every_position(game(rows, cols, k), &one_thread(), None);
    }
}

#[test]
fn no_answer_depends_on_a_rule() {
    for rule in RULES {
        check_every_position(game(3, 4, 3), &one_thread(), Some(rule));
    }
}
