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
        &[Rule::Gifts, Rule::Likes],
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
fn a_win_that_is_reused_beats_every_defence_there() {
    let (mut rng, mut reused) = (fastrand::Rng::with_seed(3), [0; 3]);
    for round in 0..1200 {
        let (rows, cols, k, plies) = [(4, 5, 3, 2), (2, 9, 3, 2), (5, 6, 4, 6)][round % 3];
        let game = Game::new(rows, cols, k).unwrap().with_exact(round % 2 == 1);
        let (layout, position) = (
            Layout::<4>::new(game),
            middle_game(game, plies, 99, &mut rng),
        );
        let model = key(&position, position.mover()).0;
        let Some(win) = Scout::new(&layout, Pruning::default()).search_at(model, 300) else {
            continue;
        };
        let (mut win, mut stones) = (Win::kept(win, model), model);
        for _ in 0..12 {
            let mut other = stones;
            other[DEFENDER] ^= Bits::single(rng.usize(..game.cells())) & !stones[ATTACKER];
            let Some(like) = win.reused(other, &layout).filter(|_| other != stones) else {
                continue;
            };
            (win, stones) = (like, other);
            let stone = |cell| {
                Player::BOTH
                    .into_iter()
                    .find(|player| stones[player.index()].contains(cell))
            };
            let cells: Vec<_> = (0..game.cells()).map(stone).collect();
            let position = Position::set_up(game, &cells, Player::A).unwrap();
            let mut some = (k == 4).then(|| rng.fork());
            play_out(
                &Course::new(win.clone(), stones),
                &position,
                Player::A,
                &mut some,
                &mut FxHashSet::default(),
            );
            reused[(stones[DEFENDER] & !model[DEFENDER]).len().min(2)] += 1;
        }
    }
    assert!(reused.iter().all(|&count| count > 20), "{reused:?}");
}

#[test]
fn a_tree_that_is_swept_keeps_its_work() {
    let position = Position::parse(Game::GOMOKU, "h8 h11 g7 a1").unwrap();
    let prover = Prover::<4>::new(position.game(), Pruning::default()).unwrap();
    let mut scout = Scout::new(&prover.layout, Pruning::default());
    let stones = key(&position, Player::A).0;
    let (mut tree, mut path, mut freed) = (
        Tree::new(stones, true, Reach::Quiet, Pruning::default()),
        Vec::new(),
        0,
    );
    while let Some(task) = tree.take(ROOT, &mut path) {
        tree.give(&path, scout.work(&task, &prover.group));
        if tree.root().work.is_multiple_of(40) {
            let before = tree.nodes.len();
            tree.sweep();
            freed += before - tree.nodes.len();
        }
    }
    assert!(freed > 0);
    let course = Course::new(tree.root().win.clone().unwrap(), stones);
    play_out(
        &course,
        &position,
        Player::A,
        &mut Some(fastrand::Rng::with_seed(1)),
        &mut FxHashSet::default(),
    );
}

#[test]
fn the_network_sees_the_lines_that_a_plain_count_finds() {
    let (mut rng, mut view) = (fastrand::Rng::with_seed(4), view::View::default());
    for (rows, cols, k) in [(15, 15, 5), (4, 12, 4), (9, 7, 6), (5, 5, 3), (10, 12, 8)] {
        let game = Game::new(rows, cols, k).unwrap();
        let (layout, geometry) = (Layout::<4>::new(game), Geometry::<4>::new(game));
        let mut field = field::Field::new(&layout);
        for _ in 0..20 {
            let stones = key(&middle_game(game, rng.usize(..24), 12, &mut rng), Player::A).0;
            field.load(stones);
            view.look(&field, view::Kind::Free, field.empty);
            let open = |side: usize| {
                geometry
                    .lines()
                    .iter()
                    .filter(move |line| !line.intersects(stones[1 - side]))
            };
            let (mut seen, mut plain) = (Vec::new(), Vec::new());
            for (side, most) in [(ATTACKER, 4), (DEFENDER, 3)] {
                let gaps = open(side)
                    .map(|&line| line & field.empty)
                    .filter(|gaps| gaps.len() <= most.min(k - 1));
                plain.extend(gaps.map(|gaps| (4 * side + gaps.len() - 1, gaps)));
            }
            for line in &view.lines {
                let is_member =
                    |&cell: &usize| view.rows[cell] > 0 && line.rows.contains(&view.rows[cell]);
                seen.push((
                    line.state.into(),
                    (0..game.cells()).filter(is_member).collect(),
                ));
            }
            seen.sort();
            plain.sort();
            assert_eq!(seen, plain);
            for (cell, &row) in view.rows.iter().enumerate().filter(|own| *own.1 > 0) {
                for side in [ATTACKER, DEFENDER] {
                    let lacks = open(side)
                        .filter(|line| line.contains(cell))
                        .map(|&line| (line & field.empty).len());
                    let shapes = &view.cells[usize::from(row) - 1].shapes[4 * side..][..4];
                    let least = shapes
                        .iter()
                        .map(|shape| usize::from(shape % 64 / 12) + 1)
                        .min();
                    assert_eq!(least, Some(lacks.fold(6, usize::min)));
                }
            }
        }
    }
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
