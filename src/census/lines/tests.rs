//! The count from lines against the sweep.

use super::*;
use crate::census::methods::CountTask;
use crate::runtime::{CpuPath, Limits};

#[test]
fn every_small_game_agrees_with_the_sweep() {
    let limits = Limits::default();
    let sides = (1..=6).flat_map(|rows| (1..=6).map(move |cols| (rows, cols)));
    for (rows, cols) in sides.filter(|(rows, cols)| rows * cols <= 20) {
        for k in 1..=(rows.max(cols) + 1).min(6) {
            let game = Game::new(rows, cols, k).unwrap();
            let game = game.with_misere((rows + cols + k) % 3 == 0);
            let swept =
                sweep::count_free(game, CountTask::Positions, CpuPath::best(), &limits.start());
            assert_eq!(count(game, &limits.start()), Ok(swept.unwrap()), "{game}");
        }
    }
}

#[test]
fn a_count_that_outgrows_its_memory_stops() {
    let limits = Limits::default().with_memory(8 << 20).with_threads(1);
    let counted = count(Game::new(5, 6, 4).unwrap(), &limits.start());
    assert_eq!(counted, Err(CountError::MemoryReached { limit: 8 << 20 }));
}

#[test]
fn its_shards_add_up_to_the_whole() {
    let limits = Limits::default();
    for (rows, cols, k, shards) in [(3, 3, 3, 2), (4, 4, 3, 7), (4, 5, 4, 50)] {
        let game = Game::new(rows, cols, k).unwrap();
        let part = |shard| count_shard(game, shard, &limits.start()).unwrap();
        let mut parts: Vec<_> = Shard::all(shards).map(part).collect();
        let swept = sweep::count_free(game, CountTask::Positions, CpuPath::best(), &limits.start());
        assert_eq!(Part::merge(game, &parts), Ok(swept.unwrap()), "{game}");

        let second = Shard::all(shards).nth(1).unwrap();
        parts[1] = sweep::count_shard(game, second, CpuPath::best(), &limits.start()).unwrap();
        let mixed = crate::census::part::SumError::Mixed(2);
        assert_eq!(Part::merge(game, &parts), Err(mixed));
    }
}
