//! Fits the weights that order moves under gravity and in the weak game.
//!
//! An [`Evolution`] starts from weights that know next to nothing. Its cost is the nodes needed for
//! seeded positions, which are drawn afresh for each generation.

use fastrand::Rng;
use rayon::prelude::*;

use super::evolution::{Evolution, Weight};
use super::samples::{middle_game, node_limit, opening};
use super::{Log, Settings, Trained, geometric_mean};
use crate::evaluate::fitted;
use crate::game::{Game, Position};
use crate::search::pruning::Pruning;
use crate::search::{Engine, Search};

/// A search is stopped here, so that bad weights cannot hold a generation up.
const MOST_NODES: u64 = 1 << 19;
/// A position that takes more with the weights so far is left out. It would cost as much as many
/// others, and tell no more than one of them.
const HARDEST_NODES: f64 = (MOST_NODES / 3) as f64;
/// Added to each count, so that trivial positions count for little.
const FLOOR_NODES: f64 = 2000.0;
const MEMORY: u64 = 256 << 20;
/// The weights are compared on one unseen set of positions for every so many generations.
const GENERATIONS_PER_TEST: usize = 20;

struct Task {
    /// The weights that the program was built with.
    built: &'static [f32],
    start: Vec<Weight>,
    positions: fn(&mut Rng) -> Vec<Position>,
    /// The numbers in each line of the file.
    per_line: usize,
}

/// Fits `gravity.txt` to Connect Four's positions after 11 to 14 moves.
pub fn gravity(settings: Settings, log: Log<'_>) -> Trained {
    let task = Task {
        built: &fitted::GRAVITY,
        start: vec![weight(0.0, 12.0); fitted::GRAVITY.len()],
        positions: |rng| {
            let plies = (11..=14).cycle().take(24);
            plies
                .map(|plies| opening(Game::CONNECT4, plies, rng))
                .collect()
        },
        per_line: fitted::GRAVITY_FEATURES,
    };
    task.run(settings, log)
}

/// Fits `weak-game.txt` to openings of five in a row on 7×7, 7×8 and 8×8.
pub fn weak_game(settings: Settings, log: Log<'_>) -> Trained {
    // At the start, lines weigh as in Erdős and Selfridge's potential, and nothing else counts.
    let line_dangers = [400., 200., 100., 50.].map(|value| weight(value, value / 6.0));
    let other_dangers = [weight(0.0, 10.0); 9];
    let line_weights = [48., 24., 12., 6.].map(|value| weight(value, 4.0));
    let thresholds = [
        weight(70., 6.),
        weight(1000., 200.),
        weight(0., 60.),
        weight(1000., 200.),
        weight(50., 10.),
    ];
    let parts: [&[Weight]; 5] = [
        &line_dangers,
        &other_dangers,
        &line_weights,
        &line_weights,
        &thresholds,
    ];
    let task = Task {
        built: &fitted::WEAK_GAME,
        start: parts.concat(),
        positions: |rng| {
            let sample = |(rows, cols, plies)| {
                let game = Game::new(rows, cols, 5).expect("a small board");
                middle_game(game, game.cells() - plies, rng)
            };
            let openings = [
                (7, 7, 1),
                (7, 7, 2),
                (7, 8, 3),
                (7, 8, 5),
                (8, 8, 7),
                (8, 8, 9),
            ];
            openings.repeat(2).into_iter().map(sample).collect()
        },
        per_line: fitted::DANGER_FEATURES,
    };
    task.run(settings, log)
}

fn weight(value: f32, step_size: f32) -> Weight {
    Weight { value, step_size }
}

impl Task {
    fn run(&self, settings: Settings, log: Log<'_>) -> Trained {
        let mut rng = Rng::with_seed(settings.seed);
        let mut evolution = Evolution::new(&self.start, settings.rounds);
        let start = evolution.weights();
        for generation in 1..=settings.rounds {
            let positions = self.easy_positions(evolution.weights(), &mut rng);
            let nodes = evolution.step(&mut rng, &|weights| mean_nodes(&positions, weights));
            log(&format!("generation {generation}: {nodes:.0} nodes"));
        }
        let trained = evolution.weights();
        let tests = settings.rounds.div_ceil(GENERATIONS_PER_TEST).max(1);
        let unseen: Vec<_> = (0..tests)
            .flat_map(|_| (self.positions)(&mut rng))
            .collect();
        Trained {
            file: self.file(&trained).into_bytes(),
            nodes_at_start: mean_nodes(&unseen, start),
            nodes_as_built: mean_nodes(&unseen, self.built.to_vec()),
            nodes_as_trained: mean_nodes(&unseen, trained),
        }
    }

    /// Fresh positions, of which there is at least one, that are not too hard with these `weights`.
    fn easy_positions(&self, weights: Vec<f32>, rng: &mut Rng) -> Vec<Position> {
        loop {
            let positions = (self.positions)(rng);
            let nodes = nodes_of_each(&positions, weights.clone());
            let pairs = positions.into_iter().zip(nodes);
            let easy = pairs.filter(|&(_, nodes)| nodes <= HARDEST_NODES);
            let easy: Vec<_> = easy.map(|(position, _)| position).collect();
            if !easy.is_empty() {
                return easy;
            }
        }
    }

    /// The weights as a Rust array.
    fn file(&self, weights: &[f32]) -> String {
        let mut text = "[\n".to_owned();
        for line in weights.chunks(self.per_line) {
            let numbers = line.iter().map(|&weight| format!(" {}.,", weight as i32));
            text += &format!("   {}\n", numbers.collect::<String>());
        }
        text + "]\n"
    }
}

fn mean_nodes(positions: &[Position], weights: Vec<f32>) -> f64 {
    geometric_mean(&nodes_of_each(positions, weights))
}

/// The nodes that the value and plies take, each with a fresh table.
fn nodes_of_each(positions: &[Position], weights: Vec<f32>) -> Vec<f64> {
    // The engines take weights as constants, and a whole run leaks only about a megabyte.
    let pruning = Pruning::with_weights(weights.leak());
    let nodes = |position: &Position| {
        let limits = node_limit(MOST_NODES).with_memory(MEMORY);
        let search = Search::with_pruning(position.game(), &limits, pruning);
        search.evaluate(position, &limits.start());
        search.nodes() as f64 + FLOOR_NODES
    };
    positions.par_iter().map(nodes).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::train::on_threads;

    fn small_task() -> Task {
        Task {
            built: &fitted::GRAVITY,
            start: vec![weight(0.0, 12.0); fitted::GRAVITY.len()],
            positions: |rng| (0..3).map(|_| opening(Game::CONNECT4, 20, rng)).collect(),
            per_line: fitted::GRAVITY_FEATURES,
        }
    }

    #[test]
    fn a_fit_saves_nodes_and_depends_only_on_its_seed() {
        let fit = |threads, seed| {
            let settings = Settings { rounds: 3, seed };
            on_threads(threads, || small_task().run(settings, &|_| {}))
        };
        let trained = fit(1, 1);
        assert!(trained.nodes_as_trained < trained.nodes_at_start);
        assert_eq!(trained, fit(3, 1));
        assert_ne!(trained.file, fit(2, 2).file);
    }

    #[test]
    fn weights_are_written_as_they_are_read() {
        let file = include_str!("../evaluate/weights/gravity.txt");
        assert_eq!(small_task().file(&fitted::GRAVITY), file);
    }
}
