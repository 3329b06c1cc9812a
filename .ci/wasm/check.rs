//! Runs each engine where there are no threads, no memory maps and no system clock.

use std::time::Duration;

use inarow::{CountScope, Game, Limits, Outcome, Position, Solver};

/// Traps unless every answer is right.
#[unsafe(no_mangle)]
pub extern "C" fn check() {
    let game = |rows, cols, k| Game::new(rows, cols, k).unwrap();
    for (game, value) in [
        (game(5, 5, 4), Outcome::Draw),
        (game(4, 6, 4).with_gravity(true), Outcome::B),
        (game(4, 4, 3).with_misere(true), Outcome::B),
    ] {
        assert_eq!(Solver::default().value(&Position::new(game)), Some(value));
    }
    let counts = game(4, 4, 3).count(CountScope::Values, &Limits::default());
    assert_eq!(counts.unwrap().value(), Some(Outcome::A));
    let hurried = Solver::new(Limits::default().with_time(Duration::from_millis(50)));
    assert_eq!(hurried.value(&Position::new(game(12, 12, 5))), None);
}
