//! Legality and status, against the plain reference.

use std::collections::HashMap;
use std::time::Duration;

use crate::support::plain::{Plain, all_positions};
use crate::support::{random_game, rule_sets, stalling_game};
use inarow::{
    BoardError, Cell, Game, GameError, Limits, MoveFault, Outcome, Player, Position, Status,
};

#[test]
fn exactly_the_reachable_boards_are_legal() {
    for (rows, cols, k) in [
        (3, 3, 3),
        (3, 3, 2),
        (2, 5, 2),
        (5, 2, 3),
        (1, 9, 3),
        (2, 2, 1),
    ] {
        for game in rule_sets(rows, cols, k)
            .into_iter()
            .filter(|game| !game.misere())
        {
            let reachable = all_positions(game);
            for code in 0..3_usize.pow((rows * cols) as u32) {
                let stone = |cell| {
                    [None, Some(Player::A), Some(Player::B)][code / 3_usize.pow(cell as u32) % 3]
                };
                let plain = Plain {
                    game,
                    cells: (0..rows * cols).map(stone).collect(),
                };
                let position = Position::from_cells(game, &plain.cells, &Limits::default());
                assert_eq!(
                    position.is_ok(),
                    reachable.contains_key(&plain),
                    "{plain:?}: {position:?}"
                );
                if let Ok(position) = position {
                    assert_eq!(
                        (position.outcome(), position.legal_moves()),
                        (plain.outcome(), plain.moves())
                    );
                }
            }
        }
    }
}

#[test]
fn every_status_under_gravity_matches_minimax() {
    for (rows, cols, k) in [
        (4, 4, 4),
        (3, 4, 3),
        (5, 3, 3),
        (2, 6, 3),
        (6, 2, 4),
        (2, 5, 5),
    ] {
        let game = Game::new(rows, cols, k).unwrap().with_gravity(true);
        for (plain, truth) in all_positions(game) {
            assert_eq!(
                plain.position().status(&Limits::default()),
                Some(truth.status),
                "{plain:?}"
            );
        }
    }
}

#[test]
fn late_statuses_of_large_boards_match_minimax() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut dead = 0;
    for (rows, cols, k, games) in [
        (6, 7, 4, 60),
        (6, 6, 6, 60),
        (7, 7, 5, 40),
        (9, 9, 6, 10),
        (13, 13, 7, 3),
    ] {
        for game in rule_sets(rows, cols, k)
            .into_iter()
            .filter(|game| !game.misere())
        {
            for _ in 0..games {
                let empty = rng.usize(1..if game.gravity() { 11 } else { 7 });
                let (_, position) = stalling_game(game, rows * cols - empty, &mut rng);
                let truth = Plain::of(&position).solve(&mut HashMap::new());
                assert_eq!(
                    position.status(&Limits::default()),
                    Some(truth.status),
                    "{position:?}"
                );
                dead += usize::from(truth.status == Status::DeadDraw);
            }
        }
    }
    assert!(dead > 20);
}

#[test]
fn played_boards_are_legal_at_any_size() {
    let mut rng = fastrand::Rng::with_seed(5);
    for (rows, cols, k) in [
        (6, 7, 4),
        (8, 8, 5),
        (10, 12, 6),
        (20, 20, 5),
        (20, 20, 12),
        (26, 15, 15),
        (15, 26, 26),
        (26, 4, 9),
    ] {
        for game in rule_sets(rows, cols, k) {
            for _ in 0..10 {
                let (moves, position) = random_game(game, rng.usize(..=2 * rows * cols), &mut rng);
                let plain = moves
                    .iter()
                    .fold(Plain::new(game), |plain, &cell| plain.play(cell));
                assert_eq!(position.outcome(), plain.outcome());
                assert_eq!(position.legal_moves(), plain.moves());
                assert_eq!(plain.position(), position);
            }
        }
    }
}

#[test]
fn a_huge_board_with_no_first_move_is_refused() {
    let game = Game::new(6, 26, 26).unwrap().with_gravity(true);
    let stone = |cell: usize| (cell % 26 < 25).then_some([Player::A, Player::B][cell / 26 % 2]);
    let cells: Vec<_> = (0..156).map(stone).collect();
    assert_eq!(
        Position::from_cells(game, &cells, &Limits::default()),
        Err(BoardError::NoDropOrder)
    );
}

#[test]
fn a_limit_leaves_legality_unknown() {
    let game = Game::new(20, 20, 21).unwrap().with_gravity(true);
    // Each column changes colour once, so nearly every order of drops gets stuck.
    let stone =
        |cell: usize| [Player::A, Player::B][usize::from((cell >= 200) == cell.is_multiple_of(20))];
    let cells: Vec<_> = (0..400).map(|cell| Some(stone(cell))).collect();
    let limits = Limits::default().with_time(Duration::ZERO);
    assert_eq!(
        Position::from_cells(game, &cells, &limits),
        Err(BoardError::Unknown)
    );
}

#[test]
fn a_bad_move_is_named_by_number_and_cause() {
    let fault = |game, moves: &[(u8, u8)]| {
        let error = Position::from_moves(game, moves.iter().map(|&(row, col)| Cell::new(row, col)))
            .unwrap_err();
        (error.number, error.cause)
    };
    assert_eq!(
        fault(Game::TICTACTOE, &[(0, 0), (0, 0)]),
        (2, MoveFault::Taken)
    );
    assert_eq!(fault(Game::TICTACTOE, &[(0, 3)]), (1, MoveFault::OffBoard));
    assert_eq!(
        fault(Game::TICTACTOE, &[(255, 255)]),
        (1, MoveFault::OffBoard)
    );
    assert_eq!(
        fault(Game::CONNECT4, &[(5, 0), (3, 0)]),
        (2, MoveFault::Floating)
    );
    let too_long = [(1, 0), (0, 0), (1, 1), (0, 1), (1, 2), (0, 2)];
    assert_eq!(
        fault(Game::TICTACTOE, &too_long),
        (6, MoveFault::GameOver(Outcome::A))
    );
}

#[test]
fn games_past_the_limits_are_refused() {
    assert!(Game::new(26, 15, 400).is_ok());
    assert_eq!(Game::new(27, 1, 3), Err(GameError::TooLarge));
    assert_eq!(Game::new(21, 20, 5), Err(GameError::TooLarge));
    assert_eq!(Game::new(3, 3, 0), Err(GameError::Zero));
    assert_eq!(
        "99999999999999999999999,3,3".parse::<Game>(),
        Err(GameError::TooLarge)
    );
    assert!(
        serde_json::from_str::<Game>(
            r#"{"rows":99,"cols":3,"k":3,"gravity":false,"misere":false,"first":"X"}"#
        )
        .is_err()
    );
}
