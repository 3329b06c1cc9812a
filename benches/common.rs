//! The common-character routine against hash-map counters.

mod support;

use criterion::Criterion;

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    support::race(&mut criterion, "common", inarow::bench::word_counters());
    criterion.final_summary();
}
