//! One game of the playing engine against itself, and what can be learnt from it.

use fastrand::Rng;

use super::Sample;
use crate::advice::assess::{Assessment, Assessor, Decided, by_network};
use crate::advice::graph::{Edge, Graph, Node};
use crate::advice::playout::{Search, Tuning};
use crate::advice::turn::Turn;
use crate::evaluate::playing::{Family, Input, Network};
use crate::game::{Cell, Game, Position};
use crate::runtime::Locked;

/// A game that lasts longer is given its last estimate as a result.
const MOST_PLIES: usize = 100;
/// A position's value is learnt from the search there, and with this weight from what followed.
const HINDSIGHT: f32 = 0.8;
/// So often a move is drawn from the policy, good or bad, so that refutations are learnt too.
const EXPLORING_SHARE: f32 = 0.04;
/// The part of the root's priors that goes to [`LUCKY_MOVES`] at random.
const NOISE_SHARE: f32 = 0.2;
const LUCKY_MOVES: usize = 6;
/// A move is as good as the best if its value is no more than this below.
const SMALL_LOSS: f32 = 0.03;
/// The trainer has its own, so that tuning the engine does not change the weights that a seed gives.
const TUNING: Tuning = Tuning {
    temperature: 1.0,
    exploration: 0.6,
    growth: 0.15,
    doubt: 0.1,
    first_vct: 8,
    vct_nodes: 4,
};

/// A board and rules for the family, mostly those that people play.
fn random_game(family: Family, rng: &mut Rng) -> Game {
    let (rows, cols, k) = match (family, rng.u32(..100)) {
        (Family::Open, 0..83) => (15, 15, 5),
        (Family::Open, 83..90) => (20, 20, 5),
        (Family::Open, 90..98) => (rng.usize(8..=12), rng.usize(9..=13), 5),
        (Family::Open, 98) => (rng.usize(4..=6), rng.usize(5..=10), 4),
        (Family::Open, _) => (rng.usize(10..=15), rng.usize(10..=15), 6),
        (Family::Gravity, 0..85) => (rng.usize(6..=9), rng.usize(7..=10), 4),
        (Family::Gravity, _) => (rng.usize(6..=10), rng.usize(8..=12), 5),
    };
    let game = Game::new(rows, cols, k).expect("the board is within the limits");
    match family {
        Family::Open => game.with_exact(rng.u32(..100) < 40),
        Family::Gravity => game.with_gravity(true).with_exact(rng.u32(..100) < 5),
    }
}

/// A few random moves. On an open board they lie together, anywhere on it.
fn random_opening(game: Game, rng: &mut Rng) -> Position {
    let mut position = Position::new(game);
    let centre = Cell::new(
        rng.usize(..game.rows()) as u8,
        rng.usize(..game.cols()) as u8,
    );
    let reach = if !game.gravity() {
        rng.usize(2..=6)
    } else {
        usize::MAX
    };
    let is_near = |cell: &Cell| {
        cell.row()
            .abs_diff(centre.row())
            .max(cell.col().abs_diff(centre.col()))
            <= reach
    };
    for _ in 0..rng.usize(0..=7) {
        let near: Vec<_> = position.legal_moves().into_iter().filter(is_near).collect();
        let next = rng.choice(near).and_then(|cell| position.play(cell).ok());
        position = next.filter(|it| it.outcome().is_none()).unwrap_or(position);
    }
    position
}

/// The most even of so many random openings, by the network. Black wins most of the others.
fn balanced_opening(
    game: Game,
    tries: usize,
    assessor: &mut dyn Assessor,
    rng: &mut Rng,
) -> Position {
    let mut best = Position::new(game);
    let mut least_lead = f32::MAX;
    for _ in 0..tries {
        let opening = random_opening(game, rng);
        if let Assessment::Open(estimate) = assessor.assess(&Turn::of(&opening))
            && (estimate.value - 0.5).abs() < least_lead
        {
            best = opening;
            least_lead = (estimate.value - 0.5).abs();
        }
    }
    best
}

/// One turn of a game.
struct Played {
    /// The input and the policy to learn, unless the network is never asked about this position.
    lesson: Option<(Input, Vec<f32>)>,
    /// The mover's expected score by the search.
    value: f32,
    /// Whether the move was one that the search believed in, so that what followed says something.
    is_earnest: bool,
}

/// Plays a game with so many `playouts` for each move.
pub(super) fn play(family: Family, network: &Network, playouts: u32, seed: u64) -> Vec<Sample> {
    let mut rng = Rng::with_seed(seed);
    let game = random_game(family, &mut rng);
    let assessor = &mut *by_network(game, network).expect("the network knows this length of line");
    // Some games start lopsided, as a user's may.
    let tries = if rng.u32(..100) < 15 { 1 } else { 8 };
    let mut position = balanced_opening(game, tries, assessor, &mut rng);
    let graph = Locked::new(Graph::default());
    let mut turns = Vec::new();
    while position.outcome().is_none() && turns.len() < MOST_PLIES {
        let turn = Turn::of(&position);
        let assessment = assessor.assess(&turn);
        let search = Search::new(&graph, turn, &assessment, TUNING);
        let is_over = matches!(assessment, Assessment::Decided(..));
        let is_open = matches!(assessment, Assessment::Open(_));
        let input = assessor.last_input().filter(|_| is_open).cloned();
        if is_open {
            add_noise(&mut search.graph().node(search.root).edges, &mut rng);
        }
        run(&search, assessor, if is_open { playouts } else { 1 });

        let mut graph = search.graph();
        let root = &*graph.node(search.root);
        let best = root.best().expect("the game is not over");
        let shares = shares(&root.edges, best);
        let chosen = choose(root, &shares, turns.len(), &mut rng).unwrap_or(best);
        let is_sound = chosen.cell == best.cell || chosen.value > best.value - SMALL_LOSS;
        turns.push(Played {
            lesson: input.map(|input| lesson(input, &root.edges, &shares)),
            value: best.value,
            is_earnest: root.decided.is_none() && is_sound,
        });
        if is_over {
            break;
        }
        position = position
            .play(game.cell(chosen.cell.into()))
            .expect("the move is legal");
    }
    samples(turns)
}

/// Only playouts that assess a position count. The others catch up with earlier searches, at little cost.
fn run(search: &Search<'_>, assessor: &mut dyn Assessor, playouts: u32) {
    let mut assessed = 0;
    for _ in 0..8 * playouts {
        assessed += u32::from(search.playout(assessor, 0));
        if assessed == playouts || search.graph().node(search.root).decided.is_some() {
            break;
        }
    }
}

/// A move at random, the likelier for its share, and more freely early on. `None` if the result is known.
fn choose<'a>(root: &'a Node, shares: &[f32], ply: usize, rng: &mut Rng) -> Option<&'a Edge> {
    let at = if root.decided.is_some() {
        return None;
    } else if rng.f32() < EXPLORING_SHARE {
        draw(root.edges.iter().map(|edge| edge.prior.sqrt()), rng)
    } else {
        let sharpness = if ply < 6 { 2 } else { 4 };
        draw(shares.iter().map(|share| share.powi(sharpness)), rng)
    };
    Some(&root.edges[at])
}

/// The input, with the `shares` of the `edges` in the order of its moves.
fn lesson(input: Input, edges: &[Edge], shares: &[f32]) -> (Input, Vec<f32>) {
    let share_of = |cell| {
        edges
            .iter()
            .position(|edge| edge.cell == cell)
            .map_or(0.0, |at| shares[at])
    };
    let mut policy: Vec<_> = input
        .moves
        .iter()
        .map(|it| share_of(it.cell) + 1e-9)
        .collect();
    // A win by threats may start out of the network's view.
    let total: f32 = policy.iter().sum();
    policy.iter_mut().for_each(|share| *share /= total);
    (input, policy)
}

/// Flattens the priors, and gives a few moves at random a share, so that the policy's blind spots get a look.
fn add_noise(edges: &mut [Edge], rng: &mut Rng) {
    edges
        .iter_mut()
        .for_each(|edge| edge.prior = edge.prior.powf(0.85));
    let total: f32 = edges.iter().map(|edge| edge.prior).sum();
    edges
        .iter_mut()
        .for_each(|edge| edge.prior *= (1.0 - NOISE_SHARE) / total);
    let lucky: Vec<_> = (0..LUCKY_MOVES)
        .map(|_| draw(edges.iter().map(|it| it.prior.powf(0.3)), rng))
        .collect();
    for at in lucky {
        edges[at].prior += NOISE_SHARE / LUCKY_MOVES as f32;
    }
}

/// The policy to learn: each move's share of the visits, without those that only noise gave it.
fn shares(edges: &[Edge], best: &Edge) -> Vec<f32> {
    let weight = |edge: &Edge| match (best.decided, edge.decided) {
        (Some(Decided::Won(_)), Some(Decided::Won(_))) => 1.0,
        (Some(Decided::Won(_)), _) => 0.0,
        // Where all lose, the best is the one that took the most work to refute.
        (Some(Decided::Lost(_)), _) => (edge.visits as f32).powi(2) + 1e-3,
        (_, Some(Decided::Lost(_))) => 0.0,
        _ if edge.cell == best.cell => edge.visits as f32 + 1e-3,
        _ => {
            let odds = |value: f32| (value + 0.02) / (1.02 - value);
            edge.visits as f32 * (odds(edge.value) / odds(best.value)).min(1.0)
        }
    };
    let total: f32 = edges.iter().map(weight).sum();
    edges.iter().map(|edge| weight(edge) / total).collect()
}

/// A place at random, in proportion to `weights`.
fn draw(mut weights: impl Iterator<Item = f32> + Clone, rng: &mut Rng) -> usize {
    let mut left = rng.f32() * weights.clone().sum::<f32>();
    let passes = |weight| {
        left -= weight;
        left < 0.0
    };
    weights.position(passes).unwrap_or(0)
}

/// Works back from the end, mixing what followed into each value.
fn samples(turns: Vec<Played>) -> Vec<Sample> {
    let mut samples = Vec::new();
    let mut later: Option<f32> = None;
    for turn in turns.into_iter().rev() {
        let value = match (later, &turn.lesson) {
            (Some(later), None) => 1.0 - later,
            (Some(later), _) if turn.is_earnest => {
                HINDSIGHT * (1.0 - later) + (1.0 - HINDSIGHT) * turn.value
            }
            _ => turn.value,
        };
        later = Some(value);
        samples.extend(turn.lesson.map(|(input, policy)| Sample {
            input,
            policy,
            value,
        }));
    }
    samples
}
