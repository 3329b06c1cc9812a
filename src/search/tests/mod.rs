//! The engines without gravity, and the general one, against the sweep and a plain minimax.

mod answers;
mod large;
pub(super) mod plain;
mod rules;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;

use self::plain::Plain;
use super::*;
use crate::runtime::Progress;

const MEMORY: u64 = 64 << 20;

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

/// Calls the job off after so many nodes.
struct Fuse(u64, AtomicU64);

impl Progress for Fuse {
    fn advance(&self, steps: u64) {
        self.1.fetch_add(steps, Relaxed);
    }

    fn cancelled(&self) -> bool {
        self.1.load(Relaxed) >= self.0
    }
}

pub(super) fn fused(nodes: u64) -> Limits {
    one_thread().with_progress(Arc::new(Fuse(nodes, AtomicU64::new(0))))
}

fn search(game: Game) -> Search {
    Search::general(game, MEMORY, Pruning::default())
}

/// An unfinished position with so many empty cells, or more if every move would end the game.
/// Random play leaves a win in one nearly everywhere, so most moves here avoid making a threat.
pub(super) fn sample(game: Game, empty: usize, rng: &mut Rng) -> Position {
    let lines = plain::lines(game);
    let mut position = Position::new(game);
    while position.empty_cells() > empty {
        let (grid, mover) = (plain::grid(&position), position.ply() % 2);
        let count = |line: &[usize], owner| line.iter().filter(|&&at| grid[at] == owner).count();
        let threatens = |cell: &Cell| {
            let mut through = lines
                .iter()
                .filter(|line| line.contains(&game.index(*cell)));
            through.any(|line| count(line, None) == 2 && count(line, Some(1 - mover)) == 0)
        };
        let mut moves = position.legal_moves();
        rng.shuffle(&mut moves);
        let is_careless = position.empty_cells() <= empty + 2 && rng.u8(..4) == 0;
        let careful = moves.iter().filter(|cell| is_careless || !threatens(cell));
        let mut children = careful
            .chain(&moves)
            .map(|&cell| position.play(cell).unwrap());
        match children.find(|child| child.outcome().is_none()) {
            Some(child) => position = child,
            None => break,
        }
    }
    position
}

/// Asks `search` every kind of question, and compares with `truth`, which gives value and plies.
fn check_by(
    search: &Search,
    position: &Position,
    limits: &Limits,
    mut truth: impl FnMut(&Position) -> (Outcome, usize),
) {
    let (budget, (value, plies)) = (limits.start(), truth(position));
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
