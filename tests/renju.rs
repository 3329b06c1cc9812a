//! Renju: its rules against a plain twin, and what the library makes of them.

#[cfg(feature = "cli")]
mod commands;

use fastrand::Rng;
use inarow::{
    Batch, BoardError, Cell, Foul, Game, Level, Limits, Outcome, Player, Position, Solver, Status,
};

use crate::support::renju::{Point, Stones};
use crate::support::{records, stalling_game};

/// Black is to move, and h8 would make two threes.
const DOUBLE_THREE: &str = "f8 a1 g8 a3 h9 a5 h10 a7";

fn renju(text: &str) -> Position {
    Position::parse(Game::RENJU, text).unwrap()
}

fn point(cell: Cell) -> Point {
    (cell.row() as i32, cell.col() as i32)
}

/// The position with stones on the named cells.
fn set_up(black: &str, white: &str, to_move: Player) -> Result<Position, BoardError> {
    let mut cells = [None; 225];
    for (names, player) in [(black, Player::A), (white, Player::B)] {
        for name in names.split_whitespace() {
            let stone = renju(name).cells().position(|stone| stone.is_some());
            cells[stone.unwrap()] = Some(player);
        }
    }
    Position::set_up(Game::RENJU, &cells, to_move)
}

fn from_board(position: &Position) -> Result<Position, BoardError> {
    let cells: Vec<_> = position.cells().collect();
    Position::from_cells(Game::RENJU, &cells, &Limits::default())
}

#[test]
fn the_expected_fouls_are_found_from_the_moves_and_from_the_board() {
    for record in records("renju-fouls.jsonl") {
        let position = renju(record["moves"].as_str().unwrap());
        assert_eq!(renju(record["board"].as_str().unwrap()), position);
        let cells: Vec<_> = position.forbidden().into_iter().map(|it| it.0).collect();
        assert_eq!(serde_json::json!(cells), record["forbidden"], "{position}");
    }
}

#[test]
fn fouls_agree_with_the_plain_twin_on_crowded_boards() {
    let mut rng = Rng::with_seed(1);
    let mut found = std::collections::BTreeMap::new();
    for _ in 0..250 {
        let corner = (rng.i32(0..8), rng.i32(0..8));
        let mut stones = Stones::of(&Position::new(Game::RENJU));
        for _ in 0..rng.usize(15..40) {
            let point = (corner.0 + rng.i32(0..8), corner.1 + rng.i32(0..8));
            if stones.is_free(point) && rng.u8(..6) == 0 {
                stones.white.insert(point);
            } else if stones.is_free(point)
                && stones
                    .with(point)
                    .run_lengths(point)
                    .iter()
                    .all(|&run| run < 5)
            {
                stones.black.insert(point);
            }
        }
        let Some(position) = stones.set_up(Player::A) else {
            continue;
        };
        for (cell, child) in position.children() {
            let is_near = |at: i32, low: i32| (low - 2..low + 10).contains(&at);
            if is_near(point(cell).0, corner.0) && is_near(point(cell).1, corner.1) {
                assert_eq!(child.foul(), stones.foul(point(cell)), "{position} {cell}");
                *found.entry(child.foul()).or_insert(0) += 1;
            }
        }
    }
    assert!(
        found.len() == 4 && found.values().all(|&count| count > 30),
        "{found:?}"
    );
}

#[test]
fn the_hard_cases_are_ruled_as_the_rif_rules_them() {
    use Foul::{DoubleFour, DoubleThree, Overline};
    for (black, white, cell, foul) in [
        // Two fours in one row, in each of the three ways.
        ("e8 g8 i8 k8", "", "h8", Some(DoubleFour)),
        ("d8 e8 g8 j8 k8", "", "h8", Some(DoubleFour)),
        ("d8 e8 f8 j8 k8 l8", "", "h8", Some(DoubleFour)),
        ("e8 f8 g8 i8 j8", "", "h8", Some(Overline)),
        // A five wins, whatever else it makes.
        ("e8 f8 g8 i8 j8 h9 h10 h11 h12", "", "h8", None),
        ("f8 g8 h9 h10", "", "h8", Some(DoubleThree)),
        // The row's straight fours would each have one end that makes an overline.
        ("c8 f8 g8 k8 h9 h10", "", "h8", None),
        // Its one straight four, at i8, would make two fours.
        ("f8 g8 h9 h10", "d8", "h8", Some(DoubleThree)),
        ("f8 g8 h9 h10 i5 i6 i7", "d8", "h8", None),
        // The edge leaves no room for a straight four.
        ("a8 b8 c9 c10", "", "c8", None),
        ("b8 c8 d9 d10", "", "d8", Some(DoubleThree)),
    ] {
        let position = set_up(black, white, Player::A).unwrap();
        let mut children = position.children();
        let (_, child) = children
            .find(|it| Game::RENJU.cell_name(it.0) == cell)
            .unwrap();
        assert_eq!(child.foul(), foul, "{black}");
    }
    let six = renju("a1 a8 c1 b8 e1 c8 g1 e8 i1 f8 k1 d8");
    assert_eq!((six.outcome(), six.foul()), (Some(Outcome::B), None));
}

#[test]
fn a_board_shows_a_foul_only_if_no_other_order_builds_it() {
    let fouled = renju(&format!("{DOUBLE_THREE} h8"));
    assert_eq!(fouled.status(&Limits::default()), Some(Status::B));
    assert_eq!(from_board(&fouled).unwrap().to_move(), Some(Player::B));

    let overline = renju("a8 a1 b8 c1 c8 e1 e8 g1 f8 i1 d8");
    assert_eq!(from_board(&overline), Ok(overline));
    let later = set_up("a8 b8 c8 d8 e8 f8", "a1 c1 e1 g1 i1 k1", Player::A);
    assert!(matches!(later, Err(BoardError::MovedAfterOverline(_))));
    for position in [fouled, overline] {
        let moves = position.history(&Limits::default()).unwrap();
        assert_eq!(Position::from_moves(Game::RENJU, moves), Ok(position));
    }
}

#[test]
fn a_square_of_four_by_four_needs_white_stones_about_it() {
    let square = "f6 f7 f8 f9 g6 g7 g8 g9 h6 h7 h8 h9 i6 i7 i8 i9";
    let far = "a1 a3 a5 a13 a15 o1 o3 o5 o13 o15 c1 e15 k1 m1 k15 m15";
    let near = "e6 e7 e8 e9 j6 j7 j8 j9 f5 g5 h5 i5 f10 g10 h10 i10";
    assert!(set_up(square, far, Player::A).unwrap().is_set_up());
    assert!(!set_up(square, near, Player::A).unwrap().is_set_up());
}

/// Who wins some continuation, by trying them all.
fn winners(position: &Position) -> [bool; 2] {
    let own = Player::BOTH.map(|player| position.outcome() == Some(player.into()));
    let later = position.children().map(|(_, child)| winners(&child));
    later.fold(own, |[a, b], [c, d]| [a || c, b || d])
}

#[test]
fn long_games_have_the_right_status_and_their_boards_are_legal() {
    let mut rng = Rng::with_seed(2);
    let limits = Limits::default();
    let mut batch = Batch::new(Game::RENJU);
    let mut expected = Vec::new();
    for _ in 0..25 {
        let (moves, _) = stalling_game(Game::RENJU, 225, &mut rng);
        for length in [
            moves.len() / 2,
            moves.len().min(219),
            moves.len().min(222),
            moves.len(),
        ] {
            let position = Position::from_moves(Game::RENJU, moves[..length].to_vec()).unwrap();
            assert!(from_board(&position).is_ok(), "{position}");
            let status = position.status(&limits).unwrap();
            if length >= 219 {
                let [a, b] = winners(&position);
                let can_win = position.can_win(&limits).unwrap();
                assert_eq!(Player::BOTH.map(|it| can_win.contains(&it)), [a, b]);
                assert_eq!(matches!(status, Status::Draw | Status::DeadDraw), !a && !b);
            }
            batch.push_move_lists([&moves[..length]]).unwrap();
            expected.push(status);
        }
    }
    let mut statuses = Vec::new();
    batch.statuses(&mut statuses).unwrap();
    assert_eq!(statuses, expected);
}

/// A board that is full but for the `gaps`, with no threat but those of the `black` stones.
fn filled_but_for(gaps: &[Point], black: &[Point], to_move: Player) -> Position {
    let all = (0..225).map(|index| (index / 15, index % 15));
    let (black, white) = all
        .filter(|point| !gaps.contains(point))
        .partition(|point| black.contains(point) || (point.1 / 2 + point.0) % 2 == 0);
    Stones { black, white }.set_up(to_move).unwrap()
}

#[test]
fn white_wins_if_every_move_of_blacks_is_a_foul() {
    // The last cell would make six in the top row.
    let last = |to_move| filled_but_for(&[(0, 3)], &[(0, 2)], to_move);
    let analysis = Solver::default().analyse(&last(Player::A));
    assert_eq!(analysis.can_win, Some(vec![Player::B]));
    assert_eq!(
        (analysis.value, analysis.plies),
        (Some(Outcome::B), Some(1))
    );
    assert_eq!(
        last(Player::B).status(&Limits::default()),
        Some(Status::DeadDraw)
    );
}

#[test]
fn no_level_plays_a_foul_while_it_has_another_move() {
    // White has a four, and its block is a foul, so every move loses.
    let lost = renju("h9 d8 h10 f8 i9 g8 j10 a1 c8 e8");
    let solver = Solver::new(Limits::default().with_time(std::time::Duration::from_millis(20)));
    for position in [lost, renju(DOUBLE_THREE)] {
        let is_sound = |cell| position.play(cell).unwrap().foul().is_none();
        for level in [Level::Easy, Level::Medium, Level::Hard, Level::Perfect] {
            for seed in 0..3 {
                let choice = solver.with_level(level, seed).choose(&position).unwrap();
                assert!(is_sound(choice.cell), "{level:?}");
            }
        }
        assert!(
            solver
                .advise(&position, 5)
                .iter()
                .all(|it| is_sound(it.cell))
        );
        assert!(solver.solve(&position).cell.is_none_or(is_sound));
    }
}

#[test]
fn json_without_the_field_is_not_renju_and_renju_takes_no_switch() {
    let old = r#"{"rows":15,"cols":15,"k":5,"gravity":false,"misere":false,"first":"X"}"#;
    assert_eq!(serde_json::from_str::<Game>(old).unwrap(), Game::GOMOKU);
    let new = serde_json::to_string(&Game::RENJU).unwrap();
    assert_eq!(serde_json::from_str::<Game>(&new).unwrap(), Game::RENJU);
    for other in [new.replace("15", "19"), new.replace("false", "true")] {
        assert!(serde_json::from_str::<Game>(&other).is_err());
    }
    assert_eq!(Game::RENJU.with_exact(true), Game::GOMOKU_STANDARD);
    assert_eq!(
        Game::RENJU.with_gravity(true),
        Game::GOMOKU.with_gravity(true)
    );
}
