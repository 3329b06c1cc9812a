//! Fits the weights that order moves: `scripts/fit-weights` runs it.
//!
//! An evolution strategy starts from weights that know next to nothing, and minimises the nodes
//! needed for seeded positions, which are drawn afresh for each generation. The result is compared
//! with the weights in the source on positions that the fit never saw.

use fastrand::Rng;
use rayon::prelude::*;

use super::tests::{fused, game, sample};
use super::*;

const OFFSPRING: usize = 16;

struct Task {
    current: &'static [f32],
    /// Where each weight starts, and the size of its first steps.
    start: Vec<(f32, f32)>,
    positions: fn(&mut Rng) -> Vec<Position>,
}

/// The geometric mean of the nodes, with a floor so that trivial positions count for little.
fn nodes(positions: &[Position], weights: &[f32]) -> f64 {
    let mut pruning = Pruning::default();
    pruning.trial = Some(weights.to_vec().leak());
    let each = positions.iter().map(|position| {
        let (game, limits) = (position.game(), fused(1 << 21).with_memory(256 << 20));
        let search = gravity::engine(game, &limits, pruning)
            .map_or_else(|| Search::general(game, 256 << 20, pruning), Search);
        search.evaluate(position, &limits.start());
        (search.nodes() as f64 + 2000.0).ln()
    });
    (each.sum::<f64>() / positions.len() as f64).exp()
}

/// Steps come in opposite pairs. The weights move towards the better ones, by rank, and each weight's
/// step grows or shrinks as its longer steps do better or worse (a separable natural gradient).
fn fit(task: &Task, generations: usize) -> Vec<f32> {
    let (mut rng, mut state) = (Rng::with_seed(1), task.start.clone());
    let mut mean = vec![0.0; state.len()];
    for generation in 0..generations {
        let positions = (task.positions)(&mut rng);
        let mut normal = || (0..12).map(|_| rng.f32()).sum::<f32>() - 6.0;
        let half: Vec<Vec<f32>> = (0..OFFSPRING / 2)
            .map(|_| state.iter().map(|_| normal()).collect())
            .collect();
        let steps: Vec<_> = half
            .iter()
            .flat_map(|step| [step.clone(), step.iter().map(|by| -by).collect()])
            .collect();
        let try_step = |step: &Vec<f32>| {
            let weights: Vec<_> = state
                .iter()
                .zip(step)
                .map(|((at, size), by)| at + size * by)
                .collect();
            nodes(&positions, &weights)
        };
        let mut ranked: Vec<_> = steps.par_iter().map(try_step).zip(&steps).collect();
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));
        let rate = 1.0 - 0.8 * generation as f32 / generations as f32;
        for (index, (at, size)) in state.iter_mut().enumerate() {
            let worth =
                |rank: usize| (0.5 - rank as f32 / (OFFSPRING - 1) as f32) * 4.0 / OFFSPRING as f32;
            let pulls = ranked
                .iter()
                .enumerate()
                .map(|(rank, (_, step))| (worth(rank), step[index]));
            *at += rate * *size * pulls.clone().map(|(worth, by)| worth * by).sum::<f32>();
            *size *= (0.03 * pulls.map(|(worth, by)| worth * by * by).sum::<f32>()).exp();
            // The last generations are averaged, to cancel their noise.
            mean[index] += (*at - mean[index]) / (1 + generation / 8) as f32;
        }
    }
    mean.into_iter().map(f32::round).collect()
}

fn report(task: &Task) {
    let generations = std::env::var("GENERATIONS").map_or(4_usize, |text| text.parse().unwrap());
    let mut rng = Rng::with_seed(2);
    let unseen: Vec<_> = (0..generations.div_ceil(20))
        .flat_map(|_| (task.positions)(&mut rng))
        .collect();
    let (start, fitted) = (
        Vec::from_iter(task.start.iter().map(|weight| weight.0)),
        fit(task, generations),
    );
    let [start, current, new] =
        [&start, task.current, &fitted].map(|weights| nodes(&unseen, weights));
    eprintln!(
        "{fitted:?}\nnodes on {} unseen positions: {start:.0} at the start, {current:.0} as in the source, {new:.0} as fitted",
        unseen.len()
    );
    assert!(new < start);
}

#[test]
#[ignore = "slow"]
fn with_gravity() {
    report(&Task {
        current: gravity::order::WEIGHTS.as_flattened(),
        start: vec![(0.0, 12.0); 44],
        positions: |rng| {
            (0..24)
                .map(|at| gravity::tests::opening(Game::CONNECT4, 11 + at % 4, rng))
                .collect()
        },
    });
}

#[test]
#[ignore = "slow"]
fn the_weak_game() {
    // Lines weigh as in Erdős and Selfridge's potential, and nothing else counts.
    let danger = [400., 200., 100., 50.]
        .map(|weight| (weight, weight / 6.0))
        .into_iter()
        .chain([(0.0, 10.0); 9]);
    let lines = [48., 24., 12., 6.].map(|weight| (weight, 4.0));
    let limits = [
        (70., 6.),
        (1000., 200.),
        (0., 60.),
        (1000., 200.),
        (50., 10.),
    ];
    report(&Task {
        current: &weak::fitted::WEIGHTS,
        start: danger.chain(lines).chain(lines).chain(limits).collect(),
        positions: |rng| {
            let openings = [
                (7, 7, 49),
                (7, 7, 48),
                (7, 8, 53),
                (7, 8, 53),
                (7, 8, 51),
                (8, 8, 57),
            ];
            openings
                .map(|(rows, cols, empty)| sample(game(rows, cols, 5), empty, rng))
                .into()
        },
    });
}
