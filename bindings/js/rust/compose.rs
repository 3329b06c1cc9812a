//! Makes puzzles with exactly one solution, for any game.

use std::ops::RangeInclusive;

use inarow::{
    Composer, Game, Level, Limits, Opponent, Position, Puzzle, PuzzleOptions, Reason, Solver,
};

/// A game's puzzles are looked for among its last so many positions.
const ENDING: usize = 16;

/// `None` if this `seed` gives no puzzle within the limits. `solver` has the time for one position.
pub fn puzzle(
    game: Game,
    plies: RangeInclusive<usize>,
    seed: u64,
    solver: &Solver,
    limits: &Limits,
) -> Option<Puzzle> {
    match Composer::new(Position::new(game)) {
        Some(composer) => composer
            .with_lengths(plies)
            .compose(1, seed, limits)
            .ok()?
            .pop(),
        None => from_weak_play(game, plies, seed, solver),
    }
}

/// The first puzzle near the end of one game between players who overlook things.
fn from_weak_play(
    game: Game,
    plies: RangeInclusive<usize>,
    seed: u64,
    solver: &Solver,
) -> Option<Puzzle> {
    // The easy level never blocks, and the medium one never lets a small game be won.
    let level = if seed.is_multiple_of(2) {
        Level::Easy
    } else {
        Level::Medium
    };
    let mut player = Opponent::new(level, seed);
    let after_move = |position: &Position| position.play(player.choose(position)?.cell).ok();
    let positions: Vec<_> = std::iter::successors(Some(Position::new(game)), after_move).collect();

    let options = PuzzleOptions::default().with_most_plies(*plies.end());
    let is_good = |puzzle: &Puzzle| match &puzzle.solutions[..] {
        // A move that has to be made anyway is no puzzle.
        [only] if puzzle.board.reason(only.cell) != Some(Reason::Blocks) => {
            puzzle.complete && plies.contains(&only.plies)
        }
        _ => false,
    };
    let ending = positions[1..].iter().rev().take(ENDING).rev();
    ending
        .filter(|position| position.legal_moves().len() > 1)
        .map(|position| solver.puzzle(position, options))
        .find(is_good)
}
