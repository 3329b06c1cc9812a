//! The winner detectors, the common-character routine, and whole runs of the command.

#[path = "../src/bin/inarow/races/mod.rs"]
mod races;

use std::path::Path;

use criterion::{Criterion, Throughput};
use races::{Contender, Workload, detectors, processes, word_counters};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for name in ["tictactoe", "connect4", "gomoku"] {
        let workload = Workload::new(name.parse().unwrap());
        race(&mut criterion, name, detectors(&workload));
    }
    race(
        &mut criterion,
        "process",
        processes(Path::new(env!("CARGO_BIN_EXE_inarow"))),
    );
    race(&mut criterion, "common", word_counters());
    criterion.final_summary();
}

fn race(criterion: &mut Criterion, name: &str, contenders: Vec<Contender<'_>>) {
    let mut group = criterion.benchmark_group(name);
    group.sample_size(10);
    for mut contender in contenders {
        assert!(contender.check(), "{name}: {} is wrong", contender.name);
        group.throughput(Throughput::Elements(contender.items as u64));
        let id = format!("{} from {}", contender.name, contender.input);
        group.bench_function(id, |bencher| bencher.iter(|| contender.run()));
    }
    group.finish();
}
