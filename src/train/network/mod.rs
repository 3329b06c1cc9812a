//! Trains the threat search's two networks, from random weights and by its own play.
//!
//! Each round plays some games with the latest networks ([`self_play`]). What the searches found about
//! their positions goes into a replay buffer for each side, and each network then takes some steps of
//! gradient descent on its buffer ([`gradient`]).

mod gradient;
mod openings;
mod self_play;
#[cfg(test)]
mod tests;

use std::collections::VecDeque;
use std::sync::Arc;

use fastrand::Rng;
use rayon::prelude::*;

use super::{Log, Settings, Trained, geometric_mean};
use crate::evaluate::features::Input;
use crate::evaluate::network::{FILE_SCALE, Network};
use crate::evaluate::{Networks, QuantisedNetworks, Side};
use gradient::{Learner, Losses, weights_of};

/// Adam's rate, until it falls in the last third of the run.
const LEARNING_RATE: f32 = 0.0015;
const BATCH: usize = 64;
/// How far each step pulls the running mean of the weights towards them, once the first steps are over.
const AVERAGING: f32 = 0.002;
/// How often each example is learnt from, on average.
const REPEATS: usize = 4;
/// One in so many of a round's examples is used to report the loss.
const REPORTED: usize = 16;

/// How much work goes into each part of a run.
struct Sizes {
    games_in_a_round: usize,
    /// The leaves that are expanded before each move of most games.
    leaves_per_move: usize,
    /// The openings that the networks are compared on, and the most leaves for each.
    test_openings: usize,
    test_leaves: u32,
}

/// A round takes about twelve core-seconds.
const FULL_SIZE: Sizes = Sizes {
    games_in_a_round: 32,
    leaves_per_move: 80,
    test_openings: 64,
    test_leaves: 20_000,
};

/// What a search found about a position.
struct Example {
    input: Input,
    /// How many of the moves are out of the network's view.
    unseen_moves: f32,
    /// The target for the policy: rows of the input, with shares that add up to 1.
    policy: Vec<(usize, f32)>,
    log_cost: f32,
}

/// Trains `threats.bin`. Its nodes are the leaves of the proof-number search, on gomoku openings.
pub fn threats(settings: Settings, log: Log<'_>) -> Trained {
    train(settings, &FULL_SIZE, log)
}

fn train(settings: Settings, sizes: &Sizes, log: Log<'_>) -> Trained {
    let mut rng = Rng::with_seed(settings.seed);
    let mut trainees = Side::BOTH.map(|_| Trainee::new(&mut rng));
    let start = networks_of(&trainees);
    for round in 0..settings.rounds {
        let fresh = play_round(&networks_of(&trainees), sizes, &mut rng);
        let done = round as f32 / settings.rounds as f32;
        let rate = LEARNING_RATE * (3.0 * (1.0 - done)).clamp(0.05, 1.0);
        // The buffer starts short, since the first examples are soon out of date.
        let capacity = 200_000.min(5_000 + 1_200 * round);
        let learn = |(trainee, fresh): (&mut Trainee, _)| trainee.learn(fresh, capacity, rate);
        let losses: Vec<_> = trainees.par_iter_mut().zip(fresh).map(learn).collect();
        log(&format!("round {}: {losses:.2?}", round + 1));
    }
    let file = to_file(&networks_of(&trainees));
    let rounded = Networks::from_bytes(&file).expect("the file is whole");
    let seed = rng.u64(..);
    Trained {
        nodes_at_start: mean_leaves(&start, sizes, seed),
        nodes_as_built: mean_leaves(&Networks::fitted(), sizes, seed),
        nodes_as_trained: mean_leaves(&rounded, sizes, seed),
        file,
    }
}

fn networks_of(trainees: &[Trainee; 2]) -> Box<Networks> {
    let networks = trainees.each_ref().map(|trainee| *trainee.average);
    Box::new(Networks(networks))
}

/// Each side's examples, in the order of the games however the threads share them.
fn play_round(networks: &Networks, sizes: &Sizes, rng: &mut Rng) -> [Vec<Example>; 2] {
    let networks = &Arc::new(QuantisedNetworks::new(networks));
    let rngs: Vec<_> = (0..sizes.games_in_a_round).map(|_| rng.fork()).collect();
    let play = |mut rng: Rng| {
        let game = openings::random_game(&mut rng);
        self_play::play(game, networks, sizes.leaves_per_move, &mut rng)
    };
    let games: Vec<_> = rngs.into_par_iter().with_max_len(1).map(play).collect();
    let mut examples = [Vec::new(), Vec::new()];
    for mut game in games {
        for side in Side::BOTH {
            examples[side].append(&mut game[side]);
        }
    }
    examples
}

fn mean_leaves(networks: &Networks, sizes: &Sizes, seed: u64) -> f64 {
    let networks = &Arc::new(QuantisedNetworks::new(networks));
    let mut rng = Rng::with_seed(seed);
    let rngs: Vec<_> = (0..sizes.test_openings).map(|_| rng.fork()).collect();
    let leaves = |mut rng: Rng| self_play::leaves_to_win(networks, sizes.test_leaves, &mut rng);
    let leaves: Vec<_> = rngs.into_par_iter().map(leaves).map(f64::from).collect();
    geometric_mean(&leaves)
}

fn to_file(networks: &Networks) -> Vec<u8> {
    let weights: &[f32] = bytemuck::cast_slice(&networks.0);
    let bytes = |weight: &f32| ((weight * FILE_SCALE).round() as i16).to_le_bytes();
    weights.iter().flat_map(bytes).collect()
}

/// The network for one side's turns, and the latest examples for it.
struct Trainee {
    learner: Box<Learner>,
    /// A running mean of the learner's weights, which cancels their noise. It is what plays and is kept.
    average: Box<Network>,
    replay_buffer: VecDeque<Example>,
    rng: Rng,
}

impl Trainee {
    fn new(rng: &mut Rng) -> Self {
        let network = gradient::random_network(rng);
        Self {
            learner: Learner::new(network),
            average: Box::new(network),
            replay_buffer: VecDeque::new(),
            rng: rng.fork(),
        }
    }

    /// Returns the mean losses on some of the `fresh` examples, before it has learnt from them.
    fn learn(&mut self, fresh: Vec<Example>, capacity: usize, rate: f32) -> Losses {
        let count = fresh.len().div_ceil(REPORTED) as f32;
        let mut mean = Losses::default();
        for example in fresh.iter().step_by(REPORTED) {
            let losses = self.learner.add_gradient(example);
            mean.cost += losses.cost / count;
            mean.policy += losses.policy / count;
        }
        self.learner.clear_gradient();

        let batches = REPEATS * fresh.len() / BATCH;
        let buffer = &mut self.replay_buffer;
        buffer.extend(fresh);
        buffer.drain(..buffer.len().saturating_sub(capacity));
        for _ in 0..batches {
            for _ in 0..BATCH {
                let example = &self.replay_buffer[self.rng.usize(..self.replay_buffer.len())];
                self.learner.add_gradient(example);
            }
            self.learner.descend(rate);
            self.update_average();
        }
        mean
    }

    fn update_average(&mut self) {
        let pull = AVERAGING.max(10.0 / (self.learner.steps as f32 + 9.0));
        let weights = weights_of(&mut self.learner.network);
        for (mean, weight) in weights_of(&mut self.average).iter_mut().zip(weights) {
            *mean += pull * (*weight - *mean);
        }
    }
}
