//! The gradient against differences, and the whole pipeline at a small size.

use super::gradient::{random_network, weights_of};
use super::*;
use crate::game::Game;
use crate::train::on_threads;

#[test]
fn the_gradient_is_that_of_the_loss() {
    let mut rng = Rng::with_seed(3);
    let networks = Arc::new(QuantisedNetworks::new(&Networks::fitted()));
    let example = loop {
        let [mut attacks, _] = self_play::play(Game::GOMOKU, &networks, 20, &mut rng);
        if !attacks.is_empty() {
            break attacks.swap_remove(0);
        }
    };
    let loss = |network: Network| {
        let losses = Learner::new(network).add_gradient(&example);
        losses.cost + losses.policy
    };
    let network = random_network(&mut rng);
    let mut learner = Learner::new(network);
    learner.add_gradient(&example);
    // Each part of the weights in turn is moved along its own gradient, both ways.
    for (part, slopes) in weights_of(&mut learner.gradient).chunks(1024).enumerate() {
        let length = slopes.iter().map(|own| own * own).sum::<f32>().sqrt();
        let loss_at = |distance: f32| {
            let mut moved = network;
            for (weight, slope) in weights_of(&mut moved)[1024 * part..].iter_mut().zip(slopes) {
                *weight += distance * slope / length.max(1e-9);
            }
            loss(moved)
        };
        // A longer step would often cross the kink of a ReLU or of the maximum.
        let measured = (loss_at(0.0002) - loss_at(-0.0002)) / 0.0004;
        let is_close = (measured - length).abs() < 0.1 * length + 0.01;
        assert!(is_close, "part {part}: {measured}, {length}");
    }
}

#[test]
fn a_run_depends_only_on_its_seed() {
    let sizes = Sizes {
        games_in_a_round: 2,
        leaves_per_move: 4,
        test_openings: 2,
        test_leaves: 5,
    };
    let run = |threads, rounds| {
        let settings = Settings { rounds, seed: 1 };
        on_threads(threads, || train(settings, &sizes, &|_| {}))
    };
    let trained = run(1, 2);
    assert_eq!(trained, run(3, 2));
    assert_ne!(trained.file, run(2, 0).file);
}

#[test]
fn weights_are_written_as_they_are_read() {
    let file = include_bytes!("../../evaluate/weights/threats.bin");
    assert_eq!(to_file(&Networks::fitted()), file);
}
