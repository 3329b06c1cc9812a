//! The searches under renju, on positions that are built to hinge on a foul.

use rustc_hash::FxHashMap;

use super::super::outline::{self, Condensing, Detail};
use super::*;
use crate::analysis::{PuzzleOptions, Solver};
use crate::game::{Foul, Outcome};

/// Rows that a move or two would make a foul of, and rows in which White could force that move.
const BLACK_ROWS: [&str; 9] = [
    "..XX.", ".X.X.", "..XX.", "XXX..", "X.XX.", "X.X.X.X", "XX.X.X", "XXX.XX", ".X.X..",
];
const WHITE_ROWS: [&str; 4] = ["OOO..", "O.OO.", "OO..O", ".O.O."];

/// Rows that cross at their empty cells. If `is_filled`, the rest of the board has stones that make no
/// threat, and otherwise a few white ones.
fn crossed_rows(rows: usize, is_filled: bool, rng: &mut Rng) -> Option<Position> {
    let mut marks = FxHashMap::default();
    let mut gaps = vec![(rng.i32(3..12), rng.i32(3..12))];
    for _ in 0..rows {
        let kinds = if rng.u8(..3) == 0 {
            &WHITE_ROWS[..]
        } else {
            &BLACK_ROWS
        };
        let row = rng.choice(kinds)?;
        let (down, right) = rng.choice([(0, 1), (1, 0), (1, 1), (1, -1), (0, -1), (-1, 0)])?;
        let places: Vec<_> = row.match_indices('.').collect();
        let (place, _) = rng.choice(places)?;
        let (crossing_row, crossing_col) = *rng.choice(&gaps)?;
        for (mark, distance) in row.chars().zip(-(place as i32)..) {
            let point = (
                crossing_row + distance * down,
                crossing_col + distance * right,
            );
            if *marks.entry(point).or_insert(mark) == '.' && !gaps.contains(&point) {
                gaps.push(point);
            }
        }
    }
    let stone = |index: i32| match (index / 15, index % 15) {
        point if let Some(mark) = marks.get(&point) => "XO".find(*mark).map(|at| Player::BOTH[at]),
        (row, col) if is_filled => Some(Player::BOTH[(col / 2 + row) as usize % 2]),
        _ => (rng.u8(..12) == 0).then_some(Player::B),
    };
    let cells: Vec<_> = (0..225).map(stone).collect();
    let position = Position::set_up(Game::RENJU, &cells, rng.choice(Player::BOTH)?).ok()?;
    let has_five_to_make = |mover| {
        let turned = Position::set_up(Game::RENJU, &cells, mover).unwrap_or(position);
        let mut children = turned.children();
        children.any(|(_, child)| child.outcome() == Some(mover.into()))
    };
    let is_calm = position.outcome().is_none() && !Player::BOTH.into_iter().any(has_five_to_make);
    is_calm.then_some(position)
}

fn endgame(empty_cells: std::ops::RangeInclusive<usize>, rng: &mut Rng) -> Position {
    let mut positions =
        std::iter::repeat_with(|| crossed_rows(rng.usize(3..12), true, rng)).flatten();
    positions
        .find(|position| empty_cells.contains(&position.empty_cells()))
        .unwrap()
}

/// The value and the plies, by trying every move.
fn minimax(
    position: &Position,
    known: &mut FxHashMap<Position, (Outcome, usize)>,
) -> (Outcome, usize) {
    if let Some(outcome) = position.outcome() {
        return (outcome, 0);
    } else if let Some(&found) = known.get(position) {
        return found;
    }
    let results = position.children().map(|(_, child)| minimax(&child, known));
    let (value, plies) = results
        .max_by_key(|&(value, plies)| value.merit(position.mover(), plies))
        .unwrap();
    known.insert(*position, (value, plies + 1));
    (value, plies + 1)
}

/// Whether standard gomoku, with the same stones, has another winner or none.
fn hinges_on_fouls(position: &Position, value: Outcome) -> bool {
    let cells: Vec<_> = position.cells().collect();
    let free = Position::set_up(Game::GOMOKU_STANDARD, &cells, position.mover()).unwrap();
    let search = Search::complete(free.game(), 1 << 20, Pruning::default());
    search.value(&free, &one_thread().start()) != Ok(value)
}

#[test]
fn every_engine_agrees_with_plain_minimax() {
    let mut rng = Rng::with_seed(1);
    let limits = one_thread().with_memory(1 << 24);
    let bare = Pruning::without(&[Rule::ForcedReplies, Rule::Horizon]);
    let searches = [
        Search::new(Game::RENJU, &limits),
        Search::complete(Game::RENJU, 1 << 24, Pruning::default()),
        Search::complete(Game::RENJU, 1 << 24, bare),
    ];
    let mut hinged = 0;
    for _ in 0..size(120, 1500) {
        let position = endgame(3..=9, &mut rng);
        let mut known = FxHashMap::default();
        for search in &searches {
            check_by(search, &position, &limits, |at| minimax(at, &mut known));
        }
        hinged += usize::from(hinges_on_fouls(&position, minimax(&position, &mut known).0));
    }
    assert!(hinged > 20, "{hinged}");
}

#[test]
fn endgames_have_proofs_of_every_value() {
    let mut rng = Rng::with_seed(4);
    let solver = Solver::new(one_thread().with_memory(1 << 26));
    let mut values = FxHashSet::default();
    for _ in 0..size(80, 1000) {
        let solution = solver.solve(&endgame(3..=10, &mut rng));
        let mut proof = Vec::new();
        solver.write_proof(&solution, &mut proof).unwrap();
        let claim = crate::verify(&proof[..]).unwrap();
        assert_eq!(Some(claim.value), solution.value);
        values.insert(claim.value);
    }
    assert_eq!(values.len(), 3);
}

/// The plies in which the move that led to `child` wins by fours, counting itself, by trying every reply.
fn plies_by_fours(child: &Position) -> Option<usize> {
    let attacker = child.mover().opponent();
    let has_won = |position: &Position| position.outcome() == Some(attacker.into());
    if child.outcome().is_some() {
        return has_won(child).then_some(1);
    }
    let cells: Vec<_> = child.cells().collect();
    let after_pass = Position::set_up(Game::RENJU, &cells, attacker).unwrap();
    after_pass.children().find(|(_, next)| has_won(next))?;
    let rest = |reply: Position| match reply.outcome() {
        Some(_) => has_won(&reply).then_some(0),
        None if reply.children().any(|(_, next)| has_won(&next)) => Some(1),
        None => reply
            .children()
            .filter_map(|(_, next)| plies_by_fours(&next))
            .min(),
    };
    let rests: Option<Vec<_>> = child.children().map(|(_, reply)| rest(reply)).collect();
    Some(2 + rests?.into_iter().max()?)
}

#[test]
fn puzzles_have_the_solutions_of_plain_search() {
    let mut rng = Rng::with_seed(5);
    let solver = Solver::new(one_thread().with_memory(1 << 26));
    let mut by_fours = 0;
    for _ in 0..size(150, 2000) {
        let position = endgame(2..=8, &mut rng);
        let win = Outcome::from(position.mover());
        let mut known = FxHashMap::default();
        for fours in [false, true] {
            let mut expected = Vec::from_iter(position.children().filter_map(|(cell, child)| {
                let (value, plies) = minimax(&child, &mut known);
                let plies = if fours {
                    plies_by_fours(&child)?
                } else {
                    plies + 1
                };
                (value == win).then_some((plies, cell))
            }));
            expected.sort_unstable();
            let puzzle = solver.puzzle(&position, PuzzleOptions::default().with_fours(fours));
            let found = Vec::from_iter(puzzle.solutions.iter().map(|it| (it.plies, it.cell)));
            assert_eq!(found, expected, "{position:?} {fours}");
            for solution in &puzzle.solutions {
                let end = solution
                    .line
                    .iter()
                    .try_fold(position, |at, &cell| at.play(cell));
                assert_eq!(end.unwrap().outcome(), Some(win));
            }
            by_fours += usize::from(fours && !found.is_empty());
        }
    }
    assert!(by_fours > 10, "{by_fours}");
}

#[test]
fn wins_in_endgames_are_real_and_beat_every_defence() {
    let mut rng = Rng::with_seed(2);
    let truth = Search::complete(Game::RENJU, 1 << 24, Pruning::default());
    let rules_off = [
        &[][..],
        &[],
        &[Rule::WinZones],
        &[Rule::AllDefencesAtOnce, Rule::ReusedWins],
        &[Rule::ForcedReplies, Rule::Symmetry],
    ];
    let mut wins = [0; 2];
    for off in rules_off.iter().cycle().take(size(250, 4000)) {
        let position = endgame(8..=14, &mut rng);
        for attacker in Player::BOTH {
            for attacks in [Attacks::Threats, Attacks::Likeliest] {
                if let Some(prover) =
                    prove(&position, attacker, attacks, Pruning::without(off), 1000)
                {
                    check_win(&prover, &position, attacker, &truth);
                    wins[attacker.index()] += 1;
                }
            }
        }
    }
    assert!(wins.iter().all(|&count| count > 10), "{wins:?}");
}

/// This is the promise of a zone, which every short cut of the defender's turns rests on.
#[test]
fn a_win_stands_when_the_defenders_stones_change_outside_its_zone() {
    let mut rng = Rng::with_seed(3);
    let map = Arc::new(LineMap::<4>::new(Game::RENJU).unwrap());
    let mut checked = [0; 2];
    let mut needing_stones = [0; 2];
    for round in 0..size(400, 8000) {
        let is_open = round % 4 == 0;
        let position = if is_open {
            let Some(position) = crossed_rows(rng.usize(3..7), false, &mut rng) else {
                continue;
            };
            position
        } else {
            endgame(8..=16, &mut rng)
        };
        let attacker = position.mover();
        let defence = LocalDefence::against(attacker, Game::RENJU).unwrap();
        let mut searcher = Searcher::new(defence, map.clone(), Pruning::default());
        let original = stones_of(&position, attacker);
        searcher.board.load(original);
        let Some(win) = searcher.vct(300) else {
            continue;
        };
        needing_stones[attacker.index()] += usize::from(win.zone.intersects(original[Defender]));
        // A change matters only near the cells that the win uses.
        let used = (win.zone & searcher.board.empty()).into_iter();
        let near = used.flat_map(|cell| map.lines_through(cell, Bits::EMPTY));
        let mut free = Vec::from_iter(near.collect::<Bits<4>>() & !win.zone & !original[Attacker]);
        for _ in 0..4 {
            rng.shuffle(&mut free);
            let mut cells: Vec<_> = position.cells().collect();
            let (stones, gaps): (Vec<usize>, _) = free.iter().partition(|&&it| cells[it].is_some());
            stones
                .iter()
                .take(rng.usize(..5))
                .for_each(|&cell| cells[cell] = None);
            gaps.iter()
                .take(1)
                .for_each(|&cell| cells[cell] = Some(attacker.opponent()));
            let varied = Position::set_up(Game::RENJU, &cells, attacker).unwrap();
            let mut referee = Referee::new(&varied, attacker, is_open.then(|| rng.fork()));
            referee.play_out(&WinCursor::new(win.clone(), original), &varied);
            checked[attacker.index()] += 1;
        }
    }
    assert!(checked.iter().all(|&count| count > 100), "{checked:?}");
    assert!(
        needing_stones.iter().all(|&count| count > 3),
        "{needing_stones:?}"
    );
}

#[test]
fn the_counts_of_lines_pass_over_no_foul() {
    let mut rng = Rng::with_seed(6);
    let map = Arc::new(LineMap::<4>::new(Game::RENJU).unwrap());
    let mut kinds = FxHashSet::default();
    for _ in 0..size(1000, 20_000) {
        let Some(position) = crossed_rows(rng.usize(2..10), false, &mut rng) else {
            continue;
        };
        let cells: Vec<_> = position.cells().collect();
        let Ok(position) = Position::set_up(Game::RENJU, &cells, Player::A) else {
            continue;
        };
        let fouls = position.forbidden();
        let expected: Bits<4> = fouls.iter().map(|it| Game::RENJU.index(it.0)).collect();
        kinds.extend(fouls.iter().map(|it| it.1));
        // Black's lines are counted in one way for an attacker, and in another for a defender.
        for (attacker, black) in [(Player::A, Attacker), (Player::B, Defender)] {
            let defence = LocalDefence::against(attacker, Game::RENJU).unwrap();
            let mut searcher = Searcher::new(defence, map.clone(), Pruning::default());
            searcher.board.load(stones_of(&position, attacker));
            let found = searcher.fouls_among(black, searcher.board.empty());
            assert_eq!(found, expected, "{position:?}");
        }
    }
    assert_eq!(kinds.len(), 3);
}

#[test]
fn outlines_of_both_players_wins_are_whole_and_win_every_game() {
    let mut rng = Rng::with_seed(7);
    let limits = one_thread();
    let budget = limits.start();
    let readers = Player::BOTH.map(|winner| outline::reader(Game::RENJU, winner).unwrap());
    let mut steps_kept = [0; 2];
    for _ in 0..size(400, 8000) {
        let Some(start) = crossed_rows(rng.usize(2..6), false, &mut rng) else {
            continue;
        };
        let winner = start.mover();
        let Some(prover) = prove(&start, winner, Attacks::Likeliest, Pruning::default(), 3000)
        else {
            continue;
        };
        let mut work = Condensing::new(rng.u64(..60));
        let outline = prover.outline(&start, &mut work, &budget).unwrap().unwrap();
        let reader = &readers[winner.index()];
        verify(&start, winner, |steps| {
            let checked = reader.check(&outline, Some(steps), &budget);
            let (size, link) = checked.unwrap_or_else(|error| panic!("{start:?}: {error:?}"));
            steps_kept[winner.index()] += size.steps;
            link.unwrap()
        });
        let mut position = start;
        while position.outcome().is_none() {
            let win = reader.look_up(&[&outline], &position, Detail::WholeLine, &budget);
            let line = win.unwrap_or_else(|| panic!("{start:?} {position:?}")).line;
            let end = line.iter().try_fold(position, |at, &cell| at.play(cell));
            assert_eq!(end.unwrap().outcome(), Some(winner.into()));
            // The defender may take a cell that the winner wants later, unless a four must be blocked.
            let is_free = position.mover() != winner && !faces_a_four(&position);
            let cell = if is_free {
                *rng.choice(&line).unwrap()
            } else {
                line[0]
            };
            position = position.play(cell).unwrap();
        }
        assert_eq!(position.outcome(), Some(winner.into()));
    }
    assert!(steps_kept.iter().all(|&kept| kept > 30), "{steps_kept:?}");
}

fn faces_a_four(position: &Position) -> bool {
    let mut moves = position.legal_moves().into_iter();
    moves.any(|cell| position.reason(cell) == Some(Reason::Blocks))
}

#[test]
fn white_wins_by_a_four_whose_block_is_a_foul() {
    // After White's e8, Black must block at h8, which makes two threes.
    let position = Position::parse(Game::RENJU, "h9 d8 h10 f8 i9 g8 j10 a1 c8").unwrap();
    let prover = prove(
        &position,
        Player::B,
        Attacks::Threats,
        Pruning::default(),
        100,
    )
    .unwrap();
    let win = prover.forced_win(&position).unwrap();
    assert_eq!(
        (win.at_most, Game::RENJU.cell_name(win.line[0])),
        (3, "e8".into())
    );
    let four = position.play(win.line[0]).unwrap();
    assert_eq!(four.forbidden(), [(Cell::new(7, 7), Foul::DoubleThree)]);

    // With the stones in another order Black may stand on h8, and then the win is gone.
    let blocked = Position::parse(Game::RENJU, "h8 d8 h9 f8 h10 g8 i9 a1 c8 e8 j10").unwrap();
    assert_eq!(prover.forced_win(&blocked), None);
}
