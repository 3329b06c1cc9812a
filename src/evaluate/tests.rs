//! The counts and the features against a plain look at every line, and the network against itself in floats.

use std::collections::BTreeMap;
use std::sync::Arc;

use fastrand::Rng;

use super::*;
use crate::game::{Bits, Game, Geometry};
use crate::runtime::CpuPath;

const SHAPES: [(usize, usize, usize); 5] =
    [(15, 15, 5), (4, 12, 4), (9, 7, 6), (5, 5, 3), (10, 12, 8)];

/// A random cell near the middle that gives `side` no run of k.
fn harmless_cell(board: &LineCounts<4>, side: Side, rng: &mut Rng) -> Option<usize> {
    let geometry = Geometry::<4>::new(board.map().game);
    let is_harmless = |&cell: &usize| {
        board.map().centrality[cell] >= -12 && !geometry.has_line(board.stones()[side].with(cell))
    };
    rng.choice(Vec::from_iter(
        board.empty().into_iter().filter(is_harmless),
    ))
}

/// The gaps of each of the side's open lines.
fn plain_gaps(game: Game, stones: Stones<4>, side: Side) -> Vec<Bits<4>> {
    Geometry::<4>::new(game)
        .lines_for(stones[side], !stones[side.other()])
        .map(|line| line & !stones[side])
        .collect()
}

/// For each direction, the gaps of the side's open lines that lack at most three.
fn plain_near_gaps(game: Game, stones: Stones<4>, side: Side) -> Vec<Bits<4>> {
    let mut by_step = BTreeMap::new();
    for line in Geometry::<4>::new(game).lines_for(stones[side], !stones[side.other()]) {
        let cells = Vec::from_iter(line);
        let gaps = line & !stones[side];
        if gaps.len() <= 3 {
            *by_step.entry(cells[1] - cells[0]).or_insert(Bits::EMPTY) |= gaps;
        }
    }
    by_step.into_values().collect()
}

fn check_gaps(board: &LineCounts<4>) {
    for side in Side::BOTH {
        let near_gaps = plain_near_gaps(board.map().game, board.stones(), side);
        for cell in board.empty() {
            let directions = near_gaps.iter().filter(|gaps| gaps.contains(cell));
            assert_eq!(board.is_crossing(side, cell), directions.count() >= 2);
        }
        let lines = plain_gaps(board.map().game, board.stones(), side);
        for lack in 1..=3 {
            let mut counts = [0; 256];
            for cell in lines
                .iter()
                .filter(|gaps| gaps.len() == lack)
                .flat_map(|&gaps| gaps)
            {
                counts[cell] += 1;
            }
            let in_at_least = |count| (0..256).filter(|&cell| counts[cell] >= count).collect();
            assert_eq!(board.gaps(side, lack), in_at_least(1));
            assert_eq!(board.shared_gaps(side, lack).shared, in_at_least(2));
        }
        for cell in board.empty() {
            let near = lines
                .iter()
                .filter(|gaps| gaps.contains(cell) && gaps.len() <= 5);
            let weight: u32 = near.map(|gaps| 8_u32.pow(5 - gaps.len() as u32)).sum();
            assert_eq!(board.line_weight(side, cell), weight);
        }
    }
}

#[test]
fn gaps_are_right_after_any_moves_and_after_taking_them_back() {
    let mut rng = Rng::with_seed(1);
    for (rows, cols, k) in SHAPES {
        for exact in [false, true] {
            let game = Game::new(rows, cols, k).unwrap().with_exact(exact);
            let map = Arc::new(LineMap::new(game).unwrap());
            let mut board = LineCounts::new(map.clone(), [exact; 2]);
            let mut loaded = LineCounts::new(map, [exact; 2]);
            board.load([Bits::EMPTY; 2]);
            let mut played = Vec::new();
            for _ in 0..40 {
                let side = Side::BOTH[rng.usize(..2)];
                if rng.u8(..4) == 0
                    && let Some((side, cell, before)) = played.pop()
                {
                    board.undo(side, cell, before);
                } else if let Some(cell) = harmless_cell(&board, side, &mut rng) {
                    played.push((side, cell, board.play(side, cell)));
                }
                loaded.load(board.stones());
                check_gaps(&board);
                check_gaps(&loaded);
            }
        }
    }
}

fn check_features(board: &LineCounts<4>, features: &Features) {
    let game = board.map().game;
    let mut plain = Vec::new();
    for (side, most) in [(Side::Attacker, 4), (Side::Defender, 3)] {
        let lines = plain_gaps(game, board.stones(), side);
        for cell in (0..game.cells()).filter(|&cell| features.row(cell) > 0) {
            let shapes = features.input.cells[features.row(cell) - 1].shapes;
            let lacks = shapes[4 * side as usize..][..4]
                .iter()
                .map(|shape| usize::from(shape % 64 / 12) + 1);
            let through = lines.iter().filter(|gaps| gaps.contains(cell));
            let least = through.map(|gaps| gaps.len()).fold(6, usize::min);
            assert_eq!(lacks.min(), Some(least));
        }
        let near = lines
            .into_iter()
            .filter(|gaps| gaps.len() <= most.min(game.k() - 1));
        plain.extend(near.map(|gaps| (4 * side as usize + gaps.len() - 1, gaps)));
    }
    let mut seen = Vec::new();
    for line in &features.input.lines {
        let is_gap = |&cell: &usize| {
            features.row(cell) > 0 && line.rows.contains(&(features.row(cell) as u16))
        };
        let gaps: Bits<4> = (0..game.cells()).filter(is_gap).collect();
        seen.push((usize::from(line.line_type), gaps));
    }
    seen.sort();
    plain.sort();
    assert_eq!(seen, plain);
}

#[test]
fn the_network_sees_the_lines_that_a_plain_count_finds() {
    let mut rng = Rng::with_seed(4);
    let mut features = Features::default();
    for (rows, cols, k) in SHAPES {
        let map = LineMap::new(Game::new(rows, cols, k).unwrap()).unwrap();
        let mut board = LineCounts::new(Arc::new(map), [false; 2]);
        for side in Side::BOTH.into_iter().cycle().take(24) {
            if let Some(cell) = harmless_cell(&board, side, &mut rng) {
                board.play(side, cell);
            }
            features.extract(&board, Threat::Nothing, board.empty());
            check_features(&board, &features);
        }
    }
}

#[test]
fn the_quantised_network_is_the_same_on_every_path_and_close_to_the_one_in_floats() {
    let networks = Networks::fitted();
    let mut rng = Rng::with_seed(5);
    let mut features = Features::default();
    let mut floats = Activations::default();
    for (rows, cols, k) in SHAPES {
        let map = LineMap::new(Game::new(rows, cols, k).unwrap()).unwrap();
        let mut board = LineCounts::new(Arc::new(map), [false; 2]);
        for side in Side::BOTH.into_iter().cycle().take(24) {
            features.extract(&board, Threat::Nothing, board.empty());
            let outputs_on = |path| {
                let mut found = Activations::default();
                QuantisedNetworks::fitted().0[side].evaluate(path, &features.input, &mut found);
                (found.log_cost, found.scores)
            };
            let (log_cost, scores) = outputs_on(CpuPath::Portable);
            for path in CpuPath::available() {
                assert_eq!(outputs_on(path), (log_cost, scores.clone()), "{path}");
            }
            networks.0[side].evaluate(&features.input, &mut floats);
            let is_close = |one: f32, other: f32| (one - other).abs() < 0.1;
            assert!(is_close(log_cost, floats.log_cost));
            for (&score, &float) in scores.iter().zip(&floats.scores) {
                assert!(is_close(score, float), "{score} and {float}");
            }
            if let Some(cell) = harmless_cell(&board, side, &mut rng) {
                board.play(side, cell);
            }
        }
    }
}
