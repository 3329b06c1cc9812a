//! What the engine's tests share, above all a plain minimax that shares nothing with it.

mod agreement;
mod limits;
mod rules;
mod tables;

use rustc_hash::FxHashMap;

use super::*;
use crate::game::{Bits, Board, Geometry};
use crate::search::pruning::Rule;
use crate::train::samples::{cannot_be_won_at_once, opening};

type Truths = FxHashMap<Position, (Outcome, usize)>;

fn game(rows: usize, cols: usize, k: usize) -> Game {
    Game::new(rows, cols, k).unwrap().with_gravity(true)
}

fn one_thread() -> Limits {
    Limits::default().with_threads(1).with_memory(64 << 20)
}

/// The value and plies, by trying every move.
fn minimax(position: &Position, known: &mut Truths) -> (Outcome, usize) {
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
fn check(engine: &dyn Engine, position: &Position, known: &mut Truths, limits: &Limits) {
    let budget = limits.start();
    let (value, plies) = minimax(position, known);
    let (solved, cell) = engine.solve(position, &budget).unwrap();
    let kept = minimax(&position.play(cell.unwrap()).unwrap(), known).0;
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

fn build(game: Game, limits: &Limits, off: Option<Rule>) -> Box<dyn Engine> {
    build_on(CpuPath::best(), game, limits, off)
}

fn build_on(cpu: CpuPath, game: Game, limits: &Limits, off: Option<Rule>) -> Box<dyn Engine> {
    let pruning = Pruning::without(off.as_slice());
    let follow_up = FollowUpPlay::of(game).unwrap();
    let colours = SwappableColours::of(game).unwrap();
    engine_with(follow_up, colours, limits, Setup { cpu, pruning }).unwrap()
}

/// The position after `columns`, which count from 1.
fn dropped(game: Game, columns: &str) -> Position {
    columns
        .bytes()
        .fold(Position::new(game), |position, digit| {
            position
                .play(position.landing(usize::from(digit - b'1')).unwrap())
                .unwrap()
        })
}

/// A board with `empty` cells in five neighbouring columns, which the next move cannot win.
///
/// It starts as a pattern with no three in a row, whose stones then change colour at random. No
/// game need reach it, which matters neither to the engine nor to minimax.
fn ending(game: Game, empty: usize, rng: &mut fastrand::Rng) -> Position {
    let geometry = Geometry::<2>::new(game);
    let cols = game.cols();
    let left = rng.usize(..=cols.saturating_sub(5));
    let mut depths = vec![0; cols];
    while depths.iter().sum::<usize>() < empty.min(5 * game.rows()) {
        let col = rng.usize(left..cols.min(left + 5));
        depths[col] = game.rows().min(depths[col] + 1);
    }
    let taken: Bits<2> = (0..game.cells())
        .filter(|i| i / cols >= depths[i % cols])
        .collect();
    let mut b: Bits<2> = taken
        .into_iter()
        .filter(|i| (i / cols + i % cols / 2).is_multiple_of(2))
        .collect();
    loop {
        for _ in 0..game.cells() {
            let changed = b ^ Bits::single(rng.usize(..game.cells())) & taken;
            if !geometry.has_line(changed) && !geometry.has_line(taken ^ changed) {
                b = changed;
            }
        }
        if b.len() == taken.len() / 2 {
            let position = Position::from_board_unchecked(&geometry, Board([taken ^ b, b]));
            if cannot_be_won_at_once(&position) {
                return position;
            }
        }
    }
}

/// Connect Four positions with their values and plies, on which bitbully 0.0.79 agrees.
const SOLVED: [(&str, Outcome, usize); 3] = [
    ("552354651517", Outcome::Draw, 30),
    ("646611533672", Outcome::A, 25),
    ("152377752733", Outcome::B, 26),
];

fn assert_evaluates(
    engine: &dyn Engine,
    (columns, value, plies): (&str, Outcome, usize),
    limits: &Limits,
) {
    let found = engine.evaluate(&dropped(Game::CONNECT4, columns), &limits.start());
    assert_eq!(
        (found.value, found.plies),
        (Some(value), Some(plies)),
        "{columns} {limits:?}"
    );
}
