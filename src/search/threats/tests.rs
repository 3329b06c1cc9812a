//! Every win is played out against every defence, with nothing but the rules.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::*;
use crate::game::Outcome;
use crate::runtime::Limits;
use crate::search::{Engine, Search};

fn hunt(
    prover: &Prover<4>,
    position: &Position,
    attacker: Player,
    reach: Reach,
    millis: u64,
) -> Option<Arc<Win<4>>> {
    let limits = Limits::default().with_time(Duration::from_millis(millis));
    let mut hunt = prover.hunt(position, attacker, reach)?;
    prover
        .pursue(&mut hunt, 1, 1 << 26, &limits.start())
        .then(|| prover.win(position, attacker))?
}

/// Follows `course` against every defence, or against `some` drawn at random at each turn.
fn play_out(
    course: &Course<4>,
    position: &Position,
    attacker: Player,
    some: &mut Option<fastrand::Rng>,
    seen: &mut FxHashSet<Position>,
) {
    assert!(position.outcome().is_none(), "{position:?}");
    if !seen.insert(*position) {
        return;
    }
    let game = position.game();
    if position.mover() != attacker {
        let mut replies: Vec<_> = position.children().collect();
        if let Some(rng) = some {
            let geometry = Geometry::new(game);
            let likely = course.defences(&geometry);
            let is_forcing = |cell: Cell| {
                matches!(
                    position.reason(cell),
                    Some(crate::analysis::Reason::Wins | crate::analysis::Reason::Blocks)
                )
            };
            let other = rng.usize(..replies.len());
            let pick = rng.choice(likely);
            let kept = |(at, (cell, _)): &(usize, (Cell, Position))| {
                *at == other
                    || pick == Some(game.index(*cell))
                    || (seen.len() < 200 && is_forcing(*cell))
            };
            replies = replies
                .into_iter()
                .enumerate()
                .filter(kept)
                .map(|(_, reply)| reply)
                .collect();
        }
        for (cell, child) in replies {
            play_out(
                &course.defend(game.index(cell), &Geometry::new(game)),
                &child,
                attacker,
                some,
                seen,
            );
        }
    } else if !position
        .children()
        .any(|(_, child)| child.outcome() == Some(attacker.into()))
    {
        let (cell, next) = course.attack().unwrap_or_else(|| panic!("{position:?}"));
        assert!(next.moves() < course.moves());
        play_out(
            &next,
            &position.play(game.cell(cell)).unwrap(),
            attacker,
            some,
            seen,
        );
    }
}

/// Random stones near the middle, with nobody about to make a line.
fn middle_game(game: Game, plies: usize, spread: usize, rng: &mut fastrand::Rng) -> Position {
    let geometry = Geometry::<4>::new(game);
    (0..plies).fold(Position::new(game), |position, _| {
        let is_calm = |(cell, child): &(Cell, Position)| {
            let board = child.board::<4>();
            crate::game::off_centre(game, *cell) <= spread
                && child.outcome().is_none()
                && (geometry.completions(board.stones(position.mover())) & !board.occupied())
                    .is_empty()
        };
        rng.choice(position.children().filter(is_calm).collect::<Vec<_>>())
            .map_or(position, |(_, child)| child)
    })
}

#[test]
fn wins_on_small_boards_are_real_and_beat_every_defence() {
    let (mut rng, limits, mut wins) = (fastrand::Rng::with_seed(1), Limits::default(), 0);
    let rules = [
        &[][..],
        &[Rule::WinZones],
        &[Rule::Gifts],
        &[Rule::ForcedReplies, Rule::Symmetry],
    ];
    for (rows, cols, k, plies) in [
        (3, 4, 3, 0..5),
        (4, 4, 3, 0..6),
        (2, 8, 3, 2..6),
        (5, 5, 4, 10..15),
        (6, 6, 4, 20..26),
        (7, 7, 5, 33..39),
    ] {
        for exact in [false, true] {
            let game = Game::new(rows, cols, k).unwrap().with_exact(exact);
            let truth = Search::general(game, 1 << 24, Pruning::default());
            for round in 0..60 {
                let position = middle_game(game, rng.usize(plies.clone()), 99, &mut rng);
                for (attacker, reach) in Player::BOTH
                    .into_iter()
                    .flat_map(|player| [(player, Reach::Threats), (player, Reach::Quiet)])
                {
                    let prover =
                        Prover::new(game, Pruning::without(rules[round % rules.len()])).unwrap();
                    if let Some(win) = hunt(&prover, &position, attacker, reach, 5) {
                        let (most, line) = prover.forced_win(&position, attacker).unwrap();
                        assert_eq!(
                            truth.wins_within(&position, attacker, most, &limits.start()),
                            Ok(true),
                            "{position:?}"
                        );
                        let end = line
                            .iter()
                            .try_fold(position, |position, &cell| position.play(cell))
                            .unwrap();
                        assert!(end.outcome() == Some(attacker.into()) && line.len() <= most);
                        play_out(
                            &Course::new(win, key(&position, attacker).0),
                            &position,
                            attacker,
                            &mut None,
                            &mut FxHashSet::default(),
                        );
                        wins += 1;
                    }
                }
            }
        }
    }
    assert!(wins > 400, "{wins}");
}

#[test]
fn wins_at_gomoku_beat_sampled_defences() {
    let (mut rng, mut wins) = (fastrand::Rng::with_seed(2), 0);
    for round in 0..60 {
        let game = Game::GOMOKU.with_exact(round % 2 == 1);
        let (position, prover) = (
            middle_game(game, rng.usize(8..30), 10, &mut rng),
            Prover::new(game, Pruning::default()).unwrap(),
        );
        if let Some(win) = hunt(&prover, &position, position.mover(), Reach::Quiet, 30) {
            let course = Course::new(win, key(&position, position.mover()).0);
            play_out(
                &course,
                &position,
                position.mover(),
                &mut Some(rng.fork()),
                &mut FxHashSet::default(),
            );
            wins += 1;
        }
    }
    assert!(wins > 20, "{wins}");
}

#[test]
fn a_counter_four_or_an_overline_spoils_a_win() {
    let wins = |game, moves| {
        let position = Position::parse(game, moves).unwrap();
        hunt(
            &Prover::new(game, Pruning::default()).unwrap(),
            &position,
            Player::A,
            Reach::Threats,
            2000,
        )
        .map(|win| win.moves)
    };
    // h8 makes a four that i8 must block, and an open three. With three more stones, the block is an open four.
    assert_eq!(
        wins(Game::GOMOKU, "e8 d8 f8 a1 g8 a3 h9 o1 h10 o3"),
        Some(3)
    );
    assert_ne!(
        wins(Game::GOMOKU, "e8 d8 f8 i7 g8 i6 h9 i5 h10 o3"),
        Some(3)
    );
    // d8 fills a run of six.
    let six = Position::parse(Game::GOMOKU_STANDARD, "a8 a1 b8 a3 c8 o1 e8 o3 f8 o5").unwrap();
    assert_eq!(
        six.play(Cell::new(7, 3)).unwrap().outcome(),
        None::<Outcome>
    );
    assert_eq!(wins(Game::GOMOKU, "a8 a1 b8 a3 c8 o1 e8 o3 f8 o5"), Some(1));
    assert_ne!(
        wins(Game::GOMOKU_STANDARD, "a8 a1 b8 a3 c8 o1 e8 o3 f8 o5"),
        Some(1)
    );
}
