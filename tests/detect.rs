//! Batch detection on every path that this CPU has, against the plain reference.

use crate::support;
use crate::support::plain::{Plain, all_positions};
use crate::support::{random_game, rule_sets, stalling_game};
use inarow::{Batch, BatchError, Cell, CpuPath, Game, Limits, Position, Status};

fn check(game: Game, cases: &[(Position, Status)]) {
    for path in CpuPath::available() {
        let mut batch = Batch::new(game).with_cpu_path(path).unwrap();
        cases
            .iter()
            .for_each(|(position, _)| batch.push(position).unwrap());
        let (mut outcomes, mut statuses) = (vec![None; 3], vec![Status::A; 3]);
        batch.outcomes(&mut outcomes);
        assert_eq!(outcomes.len(), cases.len());
        for ((position, status), outcome) in cases.iter().zip(outcomes) {
            assert_eq!(outcome, status.outcome(), "{position:?} on {path}");
        }
        batch.statuses(&mut statuses).unwrap();
        assert_eq!(statuses.len(), cases.len());
        for ((position, expected), status) in cases.iter().zip(statuses) {
            assert_eq!(status, *expected, "{position:?} on {path}");
        }
    }
}

/// Under gravity, counting does not find dead draws, so the search for one position stands in.
fn status_of(position: &Position) -> Status {
    if position.game().gravity() {
        position.status(&Limits::default()).unwrap()
    } else {
        Plain::of(position).status_by_counting()
    }
}

/// Positions from all stages of the game, many of them nearly full.
fn sample(game: Game, count: usize) -> Vec<(Position, Status)> {
    let mut rng = fastrand::Rng::with_seed(2);
    let cells = game.rows() * game.cols();
    let case = |index: usize| {
        let position = match index % 3 {
            0 => random_game(game, rng.usize(..=2 * cells), &mut rng).1,
            _ => {
                stalling_game(
                    game,
                    cells - rng.usize(..=cells.min(2 * game.k())),
                    &mut rng,
                )
                .1
            }
        };
        (position, status_of(&position))
    };
    (0..count).map(case).collect()
}

#[test]
fn every_position_of_small_games_matches_minimax() {
    for (rows, cols, k) in [
        (3, 3, 3),
        (3, 3, 2),
        (1, 1, 1),
        (2, 2, 3),
        (1, 7, 3),
        (7, 1, 2),
        (2, 4, 3),
        (2, 3, 1),
    ] {
        for game in rule_sets(rows, cols, k) {
            let cases: Vec<_> = all_positions(game)
                .iter()
                .map(|(plain, truth)| (plain.position(), truth.status))
                .collect();
            check(game, &cases);
        }
    }
}

#[test]
fn every_lane_width_matches_at_every_tail_length() {
    for (rows, cols, k) in [
        (3, 3, 3),
        (4, 4, 4),
        (4, 8, 4),
        (8, 8, 6),
        (8, 16, 8),
        (16, 16, 12),
        (11, 26, 11),
    ] {
        let game = Game::new(rows, cols, k).unwrap();
        let cases = sample(game, if rows * cols <= 32 { 130 } else { 18 });
        (0..=cases.len()).for_each(|len| check(game, &cases[..len]));
    }
}

#[test]
fn large_boards_match_under_every_rule() {
    let shapes = [
        (6, 7, 4),
        (1, 16, 16),
        (2, 26, 26),
        (26, 2, 5),
        (5, 13, 5),
        (15, 15, 5),
        (20, 20, 20),
        (15, 26, 9),
    ];
    let mut seen = std::collections::HashSet::new();
    for (rows, cols, k) in shapes {
        for game in rule_sets(rows, cols, k) {
            let cases = sample(game, if rows * cols <= 65 { 90 } else { 9 });
            seen.extend(cases.iter().map(|&(_, status)| status));
            check(game, &cases);
        }
    }
    assert_eq!(seen.len(), 5);
}

#[test]
fn move_lists_are_validated_as_by_a_replay() {
    let mut rng = fastrand::Rng::with_seed(3);
    let mut refused = 0;
    for (rows, cols, k, lists) in [
        (3, 3, 3, 20_000),
        (3, 3, 2, 500),
        (4, 5, 3, 500),
        (9, 9, 3, 200),
    ] {
        for game in rule_sets(rows, cols, k) {
            let (mut batch, mut expected) = (Batch::new(game), Vec::new());
            for _ in 0..lists {
                let (mut moves, _) = random_game(game, rng.usize(..=rows * cols + 3), &mut rng);
                for _ in 0..rng.usize(..3) {
                    let mut coordinate = |side: usize| {
                        if rng.u8(..8) == 0 {
                            rng.u8(..)
                        } else {
                            rng.u8(..=side as u8)
                        }
                    };
                    let cell = Cell::new(coordinate(rows), coordinate(cols));
                    moves.insert(rng.usize(..=moves.len()), cell);
                }
                let plain = moves.iter().try_fold(Plain::new(game), |plain, cell| {
                    plain.moves().contains(cell).then(|| plain.play(*cell))
                });
                let pushed = batch.push_move_lists([&moves[..]]);
                assert_eq!(pushed.is_ok(), plain.is_some(), "{game} {moves:?}");
                assert_eq!(pushed.err(), Position::from_moves(game, moves).err());
                refused += usize::from(plain.is_none());
                expected.extend(plain.map(|plain| plain.outcome()));
            }
            let mut outcomes = Vec::new();
            batch.outcomes(&mut outcomes);
            assert_eq!(outcomes, expected);
        }
    }
    assert!(refused > 1000);
}

#[test]
fn one_bad_list_among_many_is_found_wherever_it_is() {
    let mut rng = fastrand::Rng::with_seed(4);
    let mut refused = 0;
    for (rows, cols, k) in [
        (3, 3, 3),
        (4, 8, 4),
        (5, 5, 4),
        (6, 7, 4),
        (8, 8, 7),
        (15, 4, 5),
    ] {
        for game in support::all_rule_sets(rows, cols, k) {
            // Under exact k only a board with no room for a longer run is read in groups.
            if game.exact() && k < rows.max(cols) {
                continue;
            }
            let mut legal = || support::stalling_game(game, rng.usize(1..=rows * cols), &mut rng).0;
            let good: Vec<_> = (0..140).map(|_| legal()).collect();
            for _ in 0..150 {
                let (mut lists, bad) = (good.clone(), rng.usize(..good.len()));
                let (moves, far) = (&mut lists[bad], [0, 0, 0, 0, 32, 128][rng.usize(..6)]);
                let cell = Cell::new(rng.u8(..=rows as u8) + far, rng.u8(..=cols as u8));
                let (at, other) = (rng.usize(..moves.len()), rng.usize(..moves.len()));
                match rng.u8(..4) {
                    0 => moves[at] = cell,
                    1 => moves.swap(at, other),
                    2 => moves.push(cell),
                    _ => *moves = [random_game(game, rows * cols, &mut rng).0, vec![cell]].concat(),
                }
                let expected = Position::from_moves(game, moves.iter().copied()).err();
                let mut batch = Batch::new(game);
                let pushed = batch.push_move_lists(lists.iter().map(Vec::as_slice));
                assert_eq!(
                    batch.len(),
                    if expected.is_some() { bad } else { lists.len() },
                    "{game} {:?}",
                    lists[bad]
                );
                refused += usize::from(expected.is_some());
                assert_eq!(pushed.err(), expected);
            }
        }
    }
    assert!(refused > 1000);
}

#[test]
fn a_position_of_another_game_is_refused() {
    let mut batch = Batch::new(Game::TICTACTOE);
    assert_eq!(
        batch.push(&Position::new(Game::GOMOKU)),
        Err(BatchError::OtherGame(Game::GOMOKU))
    );
    assert!(batch.is_empty());
}

#[test]
fn every_path_size_and_rule_agrees_from_positions_moves_and_cells() {
    use inarow::{BoardStatus, CellReader, Player};

    let (mut rng, limits) = (fastrand::Rng::with_seed(7), Limits::default());
    let shapes = [
        (1, 1, 1),
        (2, 2, 3),
        (3, 3, 3),
        (3, 3, 2),
        (2, 4, 2),
        (4, 7, 4),
        (5, 5, 4),
        (5, 6, 4),
        (7, 8, 5),
        (7, 9, 4),
        (8, 8, 6),
        (11, 11, 3),
        (16, 16, 5),
        (2, 26, 14),
        (20, 20, 7),
    ];
    for game in shapes
        .into_iter()
        .flat_map(|(rows, cols, k)| support::all_rule_sets(rows, cols, k))
    {
        if game.gravity() && game.cells() > 9 && (game.cells() > 64 || game.exact()) {
            continue;
        }
        let mut lists = Vec::new();
        while lists.len() < 600 {
            let (moves, _) = support::stalling_game(game, game.cells() - rng.usize(..2), &mut rng);
            lists.extend((0..=moves.len()).map(|ply| moves[..ply].to_vec()));
        }
        let positions: Vec<_> = lists
            .iter()
            .map(|moves| Position::from_moves(game, moves.clone()).unwrap())
            .collect();
        let statuses: Vec<_> = positions.iter().map(status_of).collect();
        // The same boards, one cell in three of them changed; and enough small ones for the table.
        let mut cells: Vec<i8> = Vec::new();
        for position in positions
            .iter()
            .cycle()
            .take(if game.cells() <= 9 { 17_003 } else { 600 })
        {
            cells.extend(position.cells().map(|stone| {
                stone.map_or(0, |player| [1, [2, -1][rng.usize(..2)]][player as usize])
            }));
            let at = cells.len() - 1 - rng.usize(..game.cells());
            cells[at] = if rng.u8(..3) == 0 {
                rng.i8(-2..4)
            } else {
                cells[at]
            };
        }
        let one_by_one = |board: &[i8]| {
            let stones: Option<Vec<_>> = board
                .iter()
                .map(|&cell| {
                    [
                        (0, None),
                        (1, Some(Player::A)),
                        (2, Some(Player::B)),
                        (-1, Some(Player::B)),
                    ]
                    .into_iter()
                    .find(|known| known.0 == cell)
                    .map(|known| known.1)
                })
                .collect();
            let position =
                stones.and_then(|stones| Position::from_cells(game, &stones, &limits).ok());
            position.map_or(BoardStatus::Illegal, |position| {
                position.status(&limits).unwrap().into()
            })
        };
        let expected: Vec<_> = cells.chunks(game.cells()).map(one_by_one).collect();
        for path in CpuPath::available() {
            let (mut batch, mut outcomes, mut found) = (Batch::new(game), Vec::new(), Vec::new());
            positions[..77]
                .iter()
                .for_each(|position| batch.push(position).unwrap());
            batch = batch.with_cpu_path(path).unwrap();
            batch
                .push_move_lists(lists[77..].iter().map(Vec::as_slice))
                .unwrap();
            batch.outcomes(&mut outcomes);
            assert!(
                outcomes
                    .into_iter()
                    .eq(statuses.iter().map(|status| status.outcome())),
                "{game} {path}"
            );
            assert!(
                batch.statuses(&mut found).is_ok() && found == statuses,
                "{game} {path}"
            );
            for boards in [599, expected.len()] {
                let (reader, mut found) = (
                    CellReader::new(game).with_cpu_path(path).unwrap(),
                    vec![BoardStatus::Unknown; boards],
                );
                reader
                    .statuses(&cells[..boards * game.cells()], &mut found, &limits)
                    .unwrap();
                assert!(found == expected[..boards], "{game} {path}");
            }
        }
    }
}

#[test]
fn a_number_that_is_no_cell_spoils_its_own_board_and_no_other() {
    use inarow::{BoardStatus, CellReader};

    for (rows, cols, k) in [(3, 3, 3), (5, 5, 4), (15, 15, 5)] {
        let game = Game::new(rows, cols, k).unwrap();
        // Enough boards for the table of 3×3, each with one stone of A's and one other number.
        let numbers = || (i8::MIN..=i8::MAX).cycle().take(17_003);
        let mut cells = Vec::new();
        for (at, number) in numbers().enumerate() {
            let mut board = vec![0; game.cells()];
            board[at % game.cells()] = number;
            board[(at + 1) % game.cells()] = 1;
            cells.extend(board);
        }
        let status = |number| match number {
            0 | 2 | -1 => BoardStatus::Winnable,
            _ => BoardStatus::Illegal,
        };
        let expected: Vec<_> = numbers().map(status).collect();
        for path in CpuPath::available() {
            let mut found = vec![BoardStatus::Unknown; expected.len()];
            let reader = CellReader::new(game).with_cpu_path(path).unwrap();
            reader
                .statuses(&cells, &mut found, &Limits::default())
                .unwrap();
            assert!(found == expected, "{game} {path}");
        }
    }
}

#[test]
fn of_all_boards_just_those_that_a_game_reaches_are_legal() {
    use inarow::{BoardStatus, CellReader};

    for game in [(3, 4, 3), (6, 2, 3)]
        .into_iter()
        .flat_map(|(rows, cols, k)| {
            let game = Game::new(rows, cols, k).unwrap();
            let gravity = game.with_gravity(true);
            [game, gravity, gravity.with_exact(true)]
        })
    {
        let boards = 3_usize.pow(12);
        let digits = |number: usize| (0..12).map(move |at| (number / 3_usize.pow(at) % 3) as i8);
        let cells: Vec<_> = (0..boards).flat_map(digits).collect();
        let mut expected = vec![BoardStatus::Illegal; boards];
        for (plain, truth) in all_positions(game) {
            let digits = plain
                .cells
                .iter()
                .rev()
                .map(|it| it.map_or(0, |player| 1 + player as usize));
            expected[digits.fold(0, |number, digit| 3 * number + digit)] = truth.status.into();
        }
        let mut found = vec![BoardStatus::Unknown; boards];
        CellReader::new(game)
            .statuses(&cells, &mut found, &Limits::default())
            .unwrap();
        assert!(found == expected, "{game}");
    }
}

#[test]
fn crowded_boards_are_legal_only_if_one_move_made_all_their_lines() {
    use inarow::{BoardStatus, CellReader, Player};

    let mut rng = fastrand::Rng::with_seed(8);
    let limits = Limits::default();
    for (rows, cols, k) in [(4, 4, 3), (5, 5, 4), (4, 8, 4), (6, 6, 4), (8, 8, 5)] {
        let game = Game::new(rows, cols, k).unwrap();
        let mut cells = Vec::new();
        let mut expected = Vec::new();
        for _ in 0..3_000 {
            let mut stones = vec![None; game.cells()];
            for (ply, stone) in stones[rng.usize(..game.cells() / 2)..]
                .iter_mut()
                .enumerate()
            {
                *stone = Some(Player::BOTH[ply % 2]);
            }
            rng.shuffle(&mut stones);
            let number = |stone: &Option<Player>| stone.map_or(0, |player| 1 + player as i8);
            cells.extend(stones.iter().map(number));
            expected.push(match Position::from_cells(game, &stones, &limits) {
                Ok(position) => status_of(&position).into(),
                Err(_) => BoardStatus::Illegal,
            });
        }
        for status in [BoardStatus::A, BoardStatus::B, BoardStatus::Illegal] {
            assert!(expected.contains(&status), "{game} {status:?}");
        }
        for path in CpuPath::available() {
            let mut found = vec![BoardStatus::Unknown; expected.len()];
            let reader = CellReader::new(game).with_cpu_path(path).unwrap();
            reader.statuses(&cells, &mut found, &limits).unwrap();
            assert!(found == expected, "{game} {path}");
        }
    }
}

/// `bench` fails if any detector, or any of its baselines, gives a wrong answer.
#[test]
#[cfg(feature = "cli")]
fn bench_compares_like_with_like_even_under_exact_k() {
    use crate::support::command::run_game;

    let game = Game::new(3, 5, 3).unwrap().with_exact(true);
    let report = run_game(game.with_gravity(true), &["bench", "--format", "json"]).json();
    assert_eq!(report["starts_from"]["batch"], "a filled batch");
    for input in ["moves", "packed positions"] {
        let job = &report["like_for_like"][input];
        assert!(job["batch"].is_f64() && job["scalar"].is_f64(), "{report}");
    }
    let text = run_game(game.with_misere(true), &["bench"]).answer();
    assert!(text.starts_with("Checking a list of moves and finding its winner takes "));
}
