//! The engines without gravity, and the general one, against the sweep and a plain minimax.

mod answers;
mod large;
pub(super) mod plain;
mod portfolio;
mod rules;

use fastrand::Rng;

use self::plain::Plain;
use super::alpha_beta::AlphaBeta;
use super::pruning::Pruning;
use super::*;
use crate::game::{Game, Monotone, Position, SwappableColours};
use crate::runtime::{Limits, Stopped};
pub(super) use crate::train::samples::{middle_game as sample, node_limit};

const MEMORY: u64 = 64 << 20;

/// The size of a test: `quick` in the dev profile, and `thorough` in the release build of `.ci/slow`.
pub(super) fn size<T>(quick: T, thorough: T) -> T {
    if cfg!(debug_assertions) {
        quick
    } else {
        thorough
    }
}

pub(super) fn game(rows: usize, cols: usize, k: usize) -> Game {
    Game::new(rows, cols, k).unwrap()
}

fn rule_sets(game: Game) -> [Game; 4] {
    [(false, false), (false, true), (true, false), (true, true)]
        .map(|(gravity, misere)| game.with_gravity(gravity).with_misere(misere))
}

pub(super) fn one_thread() -> Limits {
    Limits::default().with_threads(1)
}

fn search(game: Game) -> Search {
    Search::complete(game, MEMORY, Pruning::default())
}

/// Asks `search` every kind of question, and compares with `truth`, which gives value and plies.
pub(super) fn check_by(
    search: &Search,
    position: &Position,
    limits: &Limits,
    mut truth: impl FnMut(&Position) -> (Outcome, usize),
) {
    let budget = limits.start();
    let (value, plies) = truth(position);
    let (solved, cell) = search.solve(position, &budget).unwrap();
    let after = cell.map_or(*position, |cell| position.play(cell).unwrap());
    assert_eq!((solved, truth(&after).0), (value, value), "{position:?}");
    assert_eq!(cell.is_some(), position.outcome().is_none());
    let found = search.evaluate(position, &budget);
    let found = found.value.zip(found.plies);
    assert_eq!(found, Some((value, plies)), "{position:?}");
    for player in Player::BOTH {
        let wins = value == player.into();
        let found = search.wins(position, player, &budget);
        assert_eq!(found, Ok(wins), "{position:?} {player}");
        for within in [0, plies.saturating_sub(1), plies, plies + 1] {
            let found = search.wins_within(position, player, within, &budget);
            let expected = Ok(wins && plies <= within);
            assert_eq!(found, expected, "{position:?} {player} {within}");
        }
    }
}

/// Compares each of `searches` with the plain minimax.
fn check<'a>(searches: impl IntoIterator<Item = &'a Search>, position: &Position) {
    let mut plain = Plain::new(position.game(), &plain::grid(position));
    for search in searches {
        check_by(search, position, &one_thread(), |at| plain.evaluate(at));
    }
}
