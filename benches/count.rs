//! Counts of games whose positions are known, in positions per second.

use criterion::{Criterion, Throughput};
use inarow::{CountScope, Game, Limits, Outcome};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("count");
    group.sample_size(10);
    for (shape, gravity, positions) in [
        ("3,3,3", false, 5478),
        ("4,4,4", false, 9_722_011),
        ("4,5,4", false, 674_794_169),
        ("4,5,4", true, 3_945_711),
        ("5,5,4", true, 69_763_700),
    ] {
        let game = shape.parse::<Game>().unwrap().with_gravity(gravity);
        group.throughput(Throughput::Elements(positions));
        for (scope, value) in [
            (CountScope::Statuses, None),
            (CountScope::Values, Some(Outcome::Draw)),
        ] {
            let count = || {
                let counts = game.count(scope, &Limits::default()).unwrap();
                assert_eq!(counts.positions_by_ply().iter().sum::<u64>(), positions);
                assert_eq!(counts.value(), value);
            };
            group.bench_function(format!("{scope:?} of {game}"), |bencher| {
                bencher.iter(count)
            });
        }
    }
    group.finish();
    criterion.final_summary();
}
