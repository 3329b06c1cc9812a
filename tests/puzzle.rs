//! Every solution of a puzzle, against plain searches and the sweep.

use std::collections::BTreeMap;
use std::time::Duration;

use inarow::{
    Cell, Composer, Game, Limits, Outcome, Parser, Player, Position, Puzzle, PuzzleOptions, Solver,
    draw,
};

use crate::support::plain::{Plain, all_positions};
use crate::support::{all_rule_sets, stalling_game};

fn solver() -> Solver {
    Solver::new(Limits::default().with_threads(1).with_memory(64 << 20))
}

fn options(within: impl Into<Option<usize>>, fours: bool) -> PuzzleOptions {
    PuzzleOptions::default()
        .with_most_plies(within)
        .with_fours(fours)
}

/// The length of each solution, after checking that the list is whole and that each line wins.
fn lengths(puzzle: &Puzzle) -> BTreeMap<Cell, usize> {
    assert!(puzzle.complete && puzzle.unsettled.is_empty());
    assert!(puzzle.solutions.is_sorted_by_key(|it| (it.plies, it.cell)));
    for win in &puzzle.solutions {
        assert_eq!((win.line[0], win.line.len()), (win.cell, win.plies));
        let mut position = puzzle.board;
        for &cell in &win.line {
            position = position.play(cell).unwrap();
        }
        assert_eq!(position.outcome(), puzzle.to_move.map(Outcome::from));
    }
    let solutions = puzzle.solutions.iter();
    solutions.map(|win| (win.cell, win.plies)).collect()
}

/// Whether `player` could make a line, if it were their turn.
fn threatens(position: &Position, player: Player) -> bool {
    let cells: Vec<_> = position.cells().collect();
    let turned = Position::set_up(position.game(), &cells, player).unwrap();
    turned
        .children()
        .any(|(_, it)| it.outcome() == Some(player.into()))
}

/// The plies of each first move's shortest win by fours. Every move of both players is tried.
fn plain_fours(position: &Position, most: usize) -> BTreeMap<Cell, usize> {
    let winner = position.to_move().unwrap();
    let shortest = |position: &Position| {
        position.to_move()?;
        if position
            .children()
            .any(|(_, it)| it.outcome() == Some(winner.into()))
        {
            return Some(1);
        }
        plain_fours(position, most - 2).into_values().min()
    };
    let length = |child: Position| match child.outcome() {
        Some(outcome) => (outcome == winner.into()).then_some(1),
        None if most < 3 || !threatens(&child, winner) => None,
        None => child.children().try_fold(0, |longest, (_, reply)| {
            Some(longest.max(2 + shortest(&reply)?))
        }),
    };
    let children = position.children();
    children
        .filter_map(|(cell, child)| Some((cell, length(child)?)))
        .collect()
}

#[test]
fn every_small_position_agrees_with_minimax() {
    let games = [
        all_rule_sets(3, 3, 3),
        all_rule_sets(2, 4, 3),
        all_rule_sets(2, 3, 2),
    ];
    for game in games.into_iter().flatten() {
        let solver = solver();
        let truths = all_positions(game);
        for plain in truths.keys() {
            let position = plain.position();
            let length = |cell| {
                let truth = &truths[&plain.play(cell)];
                (truth.value == plain.mover().into()).then_some((cell, truth.plies + 1))
            };
            let mut wins: BTreeMap<_, _> = plain.moves().into_iter().filter_map(length).collect();
            for within in [None, Some(4), Some(1)] {
                wins.retain(|_, &mut plies| within.is_none_or(|most| plies <= most));
                let puzzle = solver.puzzle(&position, options(within, false));
                assert_eq!(lengths(&puzzle), wins, "{position:?} {within:?}");
            }
            let mut by_fours = BTreeMap::new();
            if !game.misere() && position.outcome().is_none() {
                by_fours = plain_fours(&position, 9);
            }
            let puzzle = solver.puzzle(&position, options(None, true));
            assert_eq!(lengths(&puzzle), by_fours, "{position:?}");
        }
    }
}

#[test]
fn the_moves_that_win_are_those_of_the_sweep() {
    let solver = solver();
    let game = Game::new(5, 5, 4).unwrap();
    let mut wins = 0;
    for row in include_str!("data/values-5-5-4.csv")
        .lines()
        .skip(1)
        .step_by(10)
    {
        let (board, value) = row.split_once(',').unwrap();
        let position = Position::parse(game, board).unwrap();
        let solutions = lengths(&solver.puzzle(&position, options(None, false)));
        let is_won = value == Plain::of(&position).mover().to_string();
        assert_eq!(!solutions.is_empty(), is_won, "{position:?}");
        wins += usize::from(is_won);
    }
    assert!(wins > 10);
}

#[test]
fn fours_agree_with_a_plain_search_on_larger_boards() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut longest = 0;
    for (rows, cols, k, stones) in [
        (6, 7, 4, 12),
        (5, 5, 4, 9),
        (9, 9, 5, 30),
        (2, 20, 9, 4),
        (2, 2, 1, 0),
    ] {
        for game in all_rule_sets(rows, cols, k) {
            for number in 0..if game.misere() { 0 } else { 8 } {
                let (_, played) = stalling_game(game, stones + number, &mut rng);
                // Half of the positions are set up, with the other player to move.
                let cells: Vec<_> = played.cells().collect();
                let Ok(position) = Position::set_up(game, &cells, Player::A) else {
                    continue;
                };
                if position.outcome().is_none() {
                    let found = lengths(&solver().puzzle(&position, options(7, true)));
                    assert_eq!(found, plain_fours(&position, 7), "{position:?}");
                    longest = found.into_values().fold(longest, usize::max);
                }
            }
        }
    }
    assert_eq!(longest, 7);
}

#[test]
fn a_set_up_position_is_solved_for_the_player_to_move() {
    let mut rng = fastrand::Rng::with_seed(2);
    for game in all_rule_sets(3, 4, 3) {
        let solver = solver();
        for stones in [3, 4, 5, 6] {
            let cells: Vec<_> = stalling_game(game, stones, &mut rng).1.cells().collect();
            let waiting = Player::BOTH[1 - stones % 2];
            let position = Position::set_up(game, &cells, waiting).unwrap();
            let moves = solver.move_values(&position).into_iter();
            let wins = moves.filter(|it| it.value == Some(waiting.into()));
            let wins = wins.map(|it| (it.cell, it.plies.unwrap())).collect();
            let puzzle = solver.puzzle(&position, options(None, false));
            assert_eq!(lengths(&puzzle), wins, "{position:?}");
        }
    }
}

#[test]
fn a_limit_leaves_moves_unsettled() {
    let position = Position::parse(Game::GOMOKU, "h8 a1 i8 a15 j8 o15 k8 g8").unwrap();
    let solver = Solver::new(Limits::default().with_time(Duration::ZERO));
    let puzzle = solver.puzzle(&position, options(9, false));
    assert!(!puzzle.complete);
    assert_eq!(puzzle.solutions.len(), 1);
    assert_eq!(puzzle.unsettled.len(), 216);
}

#[cfg(feature = "cli")]
#[test]
fn the_command_prints_json_and_says_when_it_is_cut_short() {
    use serde_json::json;

    use crate::support::command::run;

    let answer = run(&["puzzle", "XX./OO./...", "--fours", "--format", "json"]).json();
    assert_eq!(answer["complete"], true);
    assert_eq!(
        answer["solutions"][0],
        json!({"cell": [0, 2], "plies": 1, "line": [[0, 2]]})
    );
    let cut = run(&["puzzle", "h8", "--game", "gomoku", "--time-limit", "0"]);
    assert!(
        cut.code == 3 && cut.stdout.contains("not be complete"),
        "{cut:?}"
    );
    assert_eq!(run(&["puzzle", "[]", "--within", "0"]).code, 2);
}

#[test]
fn composed_puzzles_have_one_solution_and_come_in_order() {
    let composer = Composer::new(Position::new(Game::GOMOKU)).unwrap();
    let composer = composer.with_lengths(5..=7);
    let puzzles = composer.compose(2, 1, &Limits::default()).unwrap();
    let grades = puzzles
        .iter()
        .map(|it| (!it.options.fours, it.solutions[0].plies));
    assert!(
        grades.clone().is_sorted() && grades.clone().all(|(_, plies)| (5..=7).contains(&plies))
    );
    assert_eq!(grades.filter(|&(is_threats, _)| is_threats).count(), 1);
    for puzzle in &puzzles {
        let only = lengths(puzzle);
        let plies = puzzle.solutions[0].plies;
        assert_eq!(only.len(), 1);
        assert_eq!(
            lengths(&solver().puzzle(&puzzle.board, options(plies, false))),
            only
        );
        let by_fours = lengths(&solver().puzzle(&puzzle.board, options(None, true)));
        assert_eq!(by_fours.len(), usize::from(puzzle.options.fours));
    }
    let mut page = Vec::new();
    draw::puzzles(&mut page, &puzzles, &Parser::new(Game::GOMOKU).empty()).unwrap();
    let page = String::from_utf8(page).unwrap();
    assert_eq!(page.matches("to move and win by fours").count(), 1);
    assert_eq!(
        page.matches(r#"font-weight="bold""#).count(),
        puzzles
            .iter()
            .map(|it| it.solutions[0].plies)
            .sum::<usize>()
    );
    assert!(Composer::new(Position::new(Game::CONNECT4)).is_none());
}
