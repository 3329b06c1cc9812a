use std::sync::Arc;

use fastrand::Rng;

use super::network::{LAYERS, SUM_SCALE};
use super::vector::{Matrix, Vector, WIDTH};
use super::{Activations, Encoder, Family, Input, Network, Situation};
use crate::evaluate::{LineCounts, LineMap};
use crate::game::{Bits, Game, Geometry, MAX_WORDS, Position};
use crate::runtime::CpuPath;

fn games() -> [Game; 5] {
    [
        Game::GOMOKU,
        Game::GOMOKU_STANDARD,
        Game::new(20, 20, 6).unwrap(),
        Game::new(8, 8, 4).unwrap().with_gravity(true),
        Game::new(6, 9, 4).unwrap(),
    ]
}

fn random_position(game: Game, rng: &mut Rng) -> Position {
    let mut position = Position::new(game);
    for _ in 0..rng.usize(..30) {
        let quiet = position
            .children()
            .filter(|(_, child)| child.outcome().is_none());
        position = rng
            .choice(quiet.collect::<Vec<_>>())
            .map_or(position, |(_, child)| child);
    }
    position
}

/// The mover's stones and the opponent's.
fn stones(position: &Position) -> [Bits<MAX_WORDS>; 2] {
    let mover = position.mover();
    [mover, mover.opponent()].map(|player| position.board().stones(player))
}

fn encode(position: &Position) -> Input {
    let game = position.game();
    let map = Arc::new(LineMap::new(game).unwrap());
    let [own, other] = stones(position);
    let [mine, theirs] = [[own, other], [other, own]].map(|stones| {
        let mut board = LineCounts::new(map.clone(), [game.exact(), false]);
        board.load(stones);
        board
    });
    let mut encoder = Encoder::new(game);
    encoder.encode(&Situation {
        boards: [&mine, &theirs],
        moves: Geometry::new(game).playable(own | other),
        is_threatened: false,
    });
    encoder.input
}

type Plain = Vec<f64>;

fn plain(vector: &Vector) -> Plain {
    vector.0.map(f64::from).to_vec()
}

fn lanes(lane: impl Fn(usize) -> f64) -> Plain {
    (0..WIDTH).map(lane).collect()
}

fn product(input: &Plain, matrix: &Matrix) -> Plain {
    lanes(|lane| {
        (0..WIDTH)
            .map(|row| input[row] * f64::from(matrix[row].0[lane]))
            .sum()
    })
}

fn maximum(cells: &[Plain]) -> Plain {
    lanes(|lane| cells.iter().map(|cell| cell[lane]).fold(0.0, f64::max))
}

fn dot(one: &Plain, other: &Vector) -> f64 {
    one.iter().zip(plain(other)).map(|(a, b)| a * b).sum()
}

/// The value and the policy, a number at a time.
fn plain_outputs(network: &Network, input: &Input) -> (f64, Vec<f64>) {
    let embed = |features: &[u16; 16]| {
        let all = || features.iter().chain(&input.context);
        let sum = |lane: usize| {
            all()
                .map(|&it| f64::from(network.features[it as usize].0[lane]))
                .sum::<f64>()
        };
        lanes(|lane| sum(lane).max(0.0))
    };
    let mut cells: Vec<Plain> = input.cells.iter().map(embed).collect();
    for layer in &network.layers[..LAYERS] {
        let mut messages = vec![vec![0.0; WIDTH]; cells.len()];
        for line in &input.lines {
            let gaps: Vec<_> = line
                .rows
                .iter()
                .filter(|&&row| row > 0)
                .map(|&row| row as usize - 1)
                .collect();
            let gate = plain(&layer.gates[line.line_type as usize]);
            let threshold = plain(&layer.thresholds[line.line_type as usize]);
            for &gap in &gaps {
                for lane in 0..WIDTH {
                    let others = gaps.iter().filter(|&&other| other != gap);
                    let sum: f64 = others.map(|&other| cells[other][lane]).sum();
                    messages[gap][lane] += (sum * gate[lane] - threshold[lane]).max(0.0);
                }
            }
        }
        let shared = product(&maximum(&cells), &layer.from_maximum);
        for (cell, message) in cells.iter_mut().zip(&messages) {
            let parts = [
                cell.clone(),
                product(cell, &layer.from_cell),
                product(message, &layer.from_messages),
                shared.clone(),
                plain(&layer.bias),
            ];
            *cell = lanes(|lane| parts.iter().map(|part| part[lane]).sum::<f64>().max(0.0));
        }
    }
    let sum = lanes(|lane| {
        cells
            .iter()
            .map(|cell| cell[lane] * f64::from(SUM_SCALE))
            .sum()
    });
    let parts = [
        product(&sum, &network.from_sum),
        product(&maximum(&cells), &network.from_maximum),
        plain(&network.hidden_bias),
    ];
    let hidden = lanes(|lane| parts.iter().map(|part| part[lane]).sum::<f64>().max(0.0));
    let weight = |row: u16| dot(&cells[row as usize - 1], &network.policy).exp();
    let total: f64 = input.moves.iter().map(|it| weight(it.row)).sum();
    let policy = input
        .moves
        .iter()
        .map(|it| weight(it.row) / total)
        .collect();
    (1.0 / (1.0 + (-dot(&hidden, &network.value)).exp()), policy)
}

#[test]
fn every_cpu_path_gives_the_same_bits_which_a_plain_network_confirms() {
    let mut rng = Rng::with_seed(1);
    // One set of buffers serves them all, as in a search.
    let mut outputs = Activations::default();
    for game in games().repeat(3) {
        let network = Family::of(game).unwrap().network().unwrap();
        let input = encode(&random_position(game, &mut rng));
        network.evaluate(&input, &mut outputs);
        let (value, policy) = plain_outputs(network, &input);
        assert!((f64::from(outputs.value) - value).abs() < 1e-3, "{game}");
        assert_eq!(outputs.policy.len(), policy.len());
        for (&fast, plain) in outputs.policy.iter().zip(policy) {
            assert!((f64::from(fast) - plain).abs() < 1e-3, "{game}");
        }
        for path in CpuPath::available() {
            let mut other = Activations::default();
            network.evaluate_on(path, &input, &mut other);
            assert_eq!(
                (other.value, &other.policy),
                (outputs.value, &outputs.policy)
            );
        }
    }
}

#[test]
fn the_input_has_every_open_line_that_lacks_two_to_four_stones() {
    let mut rng = Rng::with_seed(2);
    for game in [Game::GOMOKU, Game::new(9, 9, 5).unwrap()].repeat(20) {
        let position = random_position(game, &mut rng);
        let input = encode(&position);
        let row_of = |cell| {
            input
                .moves
                .iter()
                .find(|it| it.cell as usize == cell)
                .map(|it| it.row)
        };
        let [own, other] = stones(&position);
        let mut expected = Vec::new();
        for (player, [own, other]) in [[own, other], [other, own]].into_iter().enumerate() {
            for &line in Geometry::<MAX_WORDS>::new(game).lines() {
                let lack = (line & !own).len();
                let rows: Vec<_> = (line & !own).into_iter().filter_map(row_of).collect();
                if !line.intersects(other) && (2..=4).contains(&lack) && rows.len() >= 2 {
                    expected.push(((3 * player + lack - 2) as u16, rows));
                }
            }
        }
        let mut found = Vec::new();
        for line in &input.lines {
            let mut rows: Vec<_> = line.rows.into_iter().filter(|&row| row > 0).collect();
            rows.sort_unstable();
            found.push((line.line_type, rows));
        }
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{position}");
    }
}

#[test]
fn a_mirrored_board_gets_the_same_value() {
    let mut rng = Rng::with_seed(3);
    for game in games().repeat(4) {
        let position = random_position(game, &mut rng);
        let mut cells: Vec<_> = position.cells().collect();
        cells.chunks_mut(game.cols()).for_each(<[_]>::reverse);
        let mirrored = Position::set_up(game, &cells, position.mover()).unwrap();
        let [one, other] = [position, mirrored].map(|position| {
            let mut outputs = Activations::default();
            Family::of(game)
                .unwrap()
                .network()
                .unwrap()
                .evaluate(&encode(&position), &mut outputs);
            outputs.value
        });
        assert!((one - other).abs() < 1e-3, "{position}");
    }
}
