//! The winner detectors, and whole runs of the command.

mod support;

use std::path::Path;

use criterion::Criterion;
use inarow::bench::{Workload, detectors, processes};

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    for name in ["tictactoe", "connect4", "gomoku"] {
        let workload = Workload::new(name.parse().unwrap());
        support::race(&mut criterion, name, detectors(&workload));
    }
    support::race(
        &mut criterion,
        "process",
        processes(Path::new(env!("CARGO_BIN_EXE_inarow"))),
    );
    criterion.final_summary();
}
