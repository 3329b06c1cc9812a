//! Fits the network, from random weights and by its own play: `scripts/fit-weights` runs it.

mod games;
mod gradient;

use std::collections::VecDeque;

use bytemuck::Zeroable;
use fastrand::Rng;
use rayon::prelude::*;

use super::network::{FITTED, Network, SCALE};
use super::view::View;
use crate::game::Game;
use gradient::Learner;

const GAMES_IN_A_ROUND: usize = 32;
/// Adam's rate, until it falls in the second half.
const RATE: f32 = 0.0015;
const BATCH: usize = 64;
/// How often each lesson is learnt from, on average.
const REPEATS: usize = 4;

/// What a search found about a position.
struct Lesson {
    view: View,
    /// How many of the moves are out of view.
    unseen: f32,
    /// Rows of the view, with weights that add up to 1.
    shares: Vec<(u16, f32)>,
    value: f32,
}

/// The network for one side's turns, and the latest lessons for it.
struct Pupil {
    learner: Box<Learner>,
    lessons: VecDeque<Lesson>,
    rng: Rng,
}

impl Pupil {
    /// Gives the mean losses on some of the `fresh` lessons, before it has learnt from them.
    fn study(&mut self, fresh: Vec<Lesson>, kept: usize, rate: f32) -> [f32; 2] {
        let Self {
            learner,
            lessons,
            rng,
        } = self;
        let losses: Vec<_> = fresh
            .iter()
            .step_by(16)
            .map(|lesson| learner.learn(lesson))
            .collect();
        learner.slope = Network::zeroed();
        let batches = REPEATS * fresh.len() / BATCH;
        lessons.extend(fresh);
        lessons.drain(..lessons.len().saturating_sub(kept));
        for _ in 0..batches {
            for _ in 0..BATCH {
                learner.learn(&lessons[rng.usize(..lessons.len())]);
            }
            learner.step(rate);
        }
        [0, 1].map(|at| losses.iter().map(|own| own[at]).sum::<f32>() / losses.len() as f32)
    }
}

/// Each of the `rounds` takes about six core-seconds.
fn fit(start: &[Network], rounds: usize, rng: &mut Rng) -> Vec<Network> {
    let pupil = |&network: &Network| Pupil {
        learner: Learner::new(network),
        lessons: VecDeque::new(),
        rng: rng.fork(),
    };
    let mut pupils: Vec<_> = start.iter().map(pupil).collect();
    let mut networks = start.to_vec();
    for round in 0..rounds {
        let seeds: Vec<_> = (0..GAMES_IN_A_ROUND).map(|_| rng.fork()).collect();
        let play = |mut rng| games::play(games::game(&mut rng), &networks, &mut rng);
        let played: (Vec<_>, Vec<_>) = seeds.into_par_iter().with_max_len(1).map(play).unzip();
        let fresh = [played.0, played.1].map(|games| games.into_iter().flatten().collect());
        let rate = RATE * (2.0 - 2.0 * round as f32 / rounds as f32).clamp(0.05, 1.0);
        // Early lessons are soon out of date.
        let kept = 200_000.min(5_000 + 1_200 * round);
        let study = |(pupil, fresh): (&mut Pupil, _)| pupil.study(fresh, kept, rate);
        let losses: Vec<_> = pupils.par_iter_mut().zip(fresh).map(study).collect();
        eprintln!(
            "round {round}: losses on the size and on the moves, for each side: {losses:.2?}"
        );
        networks = pupils.iter().map(|pupil| pupil.learner.network).collect();
    }
    networks
}

/// The geometric mean of the tree's nodes for some openings at gomoku, each stopped at 20,000.
fn work(networks: &[Network]) -> f32 {
    let mut rng = Rng::with_seed(2);
    let seeds: Vec<_> = (0..64).map(|_| rng.fork()).collect();
    let each = seeds
        .into_par_iter()
        .map(|mut rng| games::work(networks, 20_000, &mut rng).ln());
    (each.sum::<f32>() / 64.0).exp()
}

#[test]
#[ignore = "slow"]
fn the_network() {
    let rounds = std::env::var("GENERATIONS").map_or(4, |text| text.parse().unwrap());
    let mut rng = Rng::with_seed(1);
    let start = match std::env::var_os("WARM") {
        Some(_) => FITTED.clone(),
        None => vec![gradient::random(&mut rng), gradient::random(&mut rng)],
    };
    let fitted = fit(&start, rounds, &mut rng);
    let weights: &[f32] = bytemuck::cast_slice(&fitted);
    let bytes = weights
        .iter()
        .flat_map(|weight| ((weight * SCALE).round() as i16).to_le_bytes());
    std::fs::write("target/network.bin", Vec::from_iter(bytes)).unwrap();
    let [start, current, new] = [&start, &*FITTED, &fitted].map(|networks| work(networks));
    eprintln!(
        "nodes on unseen openings: {start:.0} at the start, {current:.0} as in the source, {new:.0} as fitted"
    );
    assert!(new < start);
}

#[test]
fn the_slope_is_that_of_the_loss() {
    let mut rng = Rng::with_seed(3);
    let lessons = (0..)
        .map(|_| games::play(Game::GOMOKU, &FITTED, &mut rng).0)
        .find(|own| !own.is_empty());
    let (lesson, network) = (&lessons.unwrap()[0], gradient::random(&mut rng));
    let loss = |network: Network| Learner::new(network).learn(lesson).iter().sum::<f32>();
    let mut learner = Learner::new(network);
    learner.learn(lesson);
    let slope: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&learner.slope));
    // Each part of the weights in turn is moved down its own slope, and up it.
    for part in (0..slope.len())
        .step_by(1024)
        .map(|start| start..slope.len().min(start + 1024))
    {
        let length = slope[part.clone()]
            .iter()
            .map(|own| own * own)
            .sum::<f32>()
            .sqrt();
        let moved = |by: f32| {
            let mut moved = network;
            part.clone()
                .for_each(|at| gradient::flat(&mut moved)[at] += by * slope[at] / length.max(1e-9));
            loss(moved)
        };
        let measured = (moved(0.002) - moved(-0.002)) / 0.004;
        assert!(
            (measured - length).abs() < 0.1 * length + 0.01,
            "{part:?}: {measured}, {length}"
        );
    }
}
