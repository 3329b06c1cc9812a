//! Hands the contenders of a race to criterion.

use criterion::{Criterion, Throughput};
use inarow::bench::Contender;

pub fn race(criterion: &mut Criterion, name: &str, contenders: Vec<Contender<'_>>) {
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
