//! The count from lines against the sweep.

use super::*;
use crate::census::CountScope;
use crate::runtime::Limits;

#[test]
fn every_small_game_agrees_with_the_sweep() {
    let limits = Limits::default();
    let sides = (1..=6).flat_map(|rows| (1..=6).map(move |cols| (rows, cols)));
    for (rows, cols) in sides.filter(|(rows, cols)| rows * cols <= 20) {
        for k in 1..=(rows.max(cols) + 1).min(6) {
            let game = Game::new(rows, cols, k)
                .unwrap()
                .with_misere((rows + cols + k) % 3 == 0);
            let swept = sweep::count(game, CountScope::Statuses, true, &limits.start());
            let counted = count(game, &limits.start()).unwrap().into_report(game);
            assert_eq!(counted, swept.unwrap(), "{game}");
        }
    }
}
