//! Counts a game through its [`Graph`]: where games stop early, or so few of its boards are reached
//! that a sweep would be wasted, as with a line of one or two cells.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::cost::Cost;
use super::graph::{Graph, Label};
use super::{CountError, Report, Subject};
use crate::game::{Board, Game, Geometry, MAX_WORDS, Status, Symmetry, with_width};
use crate::runtime::{Budget, Stopped};

/// Roughly the work for each symmetry class, on one core.
const CLASS_SECONDS: f64 = 2e-6;

/// Where a game stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum StopAt {
    /// At a line or a full board.
    End,
    /// Also at a dead draw.
    DeadDraw,
    /// As soon as every legal continuation has the same result.
    Decided,
}

impl StopAt {
    fn stops(self, label: Label) -> bool {
        match self {
            Self::End => label.plies == 0,
            Self::DeadDraw => label.status() != Status::Winnable,
            Self::Decided => label.is_decided(),
        }
    }
}

/// For a board, its number and label, and a share of the paths kept for two plies.
fn class_bytes(game: Game) -> f64 {
    (with_width!(game, N => size_of::<Board<N>>()) + 28) as f64
}

/// How many classes can be counted in so much time and memory.
pub(super) fn capacity(game: Game, seconds: f64, bytes: u64) -> usize {
    (seconds / CLASS_SECONDS).min(bytes as f64 / class_bytes(game)) as usize
}

/// `None` if there seem to be more than `most` classes.
///
/// A small sample stands for each ply. A child takes its parent's weight, divided by the number of
/// parents that it may have.
pub(super) fn cost(game: Game, most: f64) -> Option<Cost> {
    const SAMPLE: usize = 64;
    let (geometry, mut rng) = (
        Geometry::<MAX_WORDS>::new(game),
        fastrand::Rng::with_seed(0),
    );
    let mut classes = 1.0 / Symmetry::group(game).len() as f64;
    let mut sample = vec![(Board::default(), classes)];
    while !sample.is_empty() && classes <= most {
        let mut open = Vec::new();
        for &(board, weight) in &sample {
            for cell in geometry.playable(board.occupied()) {
                let child = board.with(board.mover(), cell);
                let weight = weight / child.removable(game, board.mover()).len() as f64;
                classes += weight;
                open.extend(
                    child
                        .outcome(&geometry)
                        .is_none()
                        .then_some((child, weight)),
                );
            }
        }
        // Items of equal weight, with the same total, each drawn in proportion to its weight.
        let share = open.iter().map(|(_, weight)| weight).sum::<f64>() / SAMPLE as f64;
        let mut due = rng.f64() * share;
        sample.clear();
        for (child, weight) in open {
            due -= weight;
            while due < 0.0 {
                sample.push((child, share));
                due += share;
            }
        }
    }
    (classes <= most).then(|| Cost {
        bytes: classes * class_bytes(game),
        seconds: classes * CLASS_SECONDS,
    })
}

/// Every figure of a game that has at most `most` classes.
pub(super) fn count(
    game: Game,
    stop: StopAt,
    most: usize,
    budget: &Budget<'_>,
) -> Result<Report, CountError> {
    budget.limits.progress().stage("Counting", None);
    with_width!(game, N => {
        let graph = Graph::<N>::build(game, Board::default(), true, (usize::MAX, most), budget)?;
        figures(&graph, stop, budget)
    })
}

fn figures<const N: usize>(
    graph: &Graph<N>,
    stop: StopAt,
    budget: &Budget<'_>,
) -> Result<Report, CountError> {
    if !graph.is_whole {
        return Err(CountError::MemoryReached {
            limit: budget.limits.memory(),
        });
    }
    budget
        .limits
        .progress()
        .stage("Counting", Some(2 * graph.len() as u64));
    let (labels, plies) = (graph.labels(budget, |_, _| {})?, graph.layers.len());
    let [mut positions, mut classes, mut values] = std::array::from_fn(|_| vec![[0_u64; 5]; plies]);
    let [mut games, mut merged] = std::array::from_fn(|_| vec![<[BigUint; 3]>::default(); plies]);
    // For each class, the games that reach it, and the paths to it through classes.
    let (mut paths, mut has_overflowed) = (vec![[1_u128; 2]], false);
    for (ply, layer) in graph.layers.iter().enumerate() {
        let mut next = vec![[0_u128; 2]; labels[ply + 1].len()];
        graph.for_each_family(ply, budget, |node, children| {
            let (board, label) = (layer.boards[node], labels[ply][node]);
            let fixing = graph.group[1..]
                .iter()
                .filter(|map| board.map(map) == board);
            let images = (graph.group.len() / (1 + fixing.count())) as u64;
            classes[ply][label.status() as usize] += 1;
            positions[ply][label.status() as usize] += images;
            values[ply][label.value as usize] += images;
            if stop.stops(label) {
                games[ply][label.value as usize] += paths[node][0];
                merged[ply][label.value as usize] += paths[node][1];
                return;
            }
            for (at, &child) in children.iter().enumerate() {
                for sense in 0..=usize::from(!children[..at].contains(&child)) {
                    let sum = &mut next[child as usize][sense];
                    *sum = sum.saturating_add(paths[node][sense]);
                    has_overflowed |= *sum == u128::MAX;
                }
            }
        })?;
        paths = next;
    }
    // By Burnside's lemma, the classes of whole games are the mean over the symmetries of the games
    // that each leaves unchanged.
    let mut whole = games.clone();
    for symmetry in &graph.group[1..] {
        add_fixed_games(
            graph,
            symmetry,
            |ply, node| Some(labels[ply][node]).filter(|&label| stop.stops(label)),
            &mut whole,
            budget,
        )?;
    }
    whole
        .as_flattened_mut()
        .iter_mut()
        .for_each(|sum| *sum /= graph.group.len());
    let checked = |games| {
        if has_overflowed {
            Err(CountError::Overflow)
        } else {
            Ok(games)
        }
    };
    Ok(Report::new(graph.geometry.game)
        .with(Subject::Positions, Ok(positions))
        .with(Subject::Classes, Ok(classes))
        .with(Subject::Values, Ok(values))
        .with(Subject::Games, checked(games))
        .with(Subject::GamesUpToSymmetry, checked(whole))
        .with(Subject::GamesMerged, checked(merged)))
}

/// Adds the games played wholly on cells that `symmetry` leaves in place.
fn add_fixed_games<const N: usize>(
    graph: &Graph<N>,
    symmetry: &Symmetry,
    stop: impl Fn(usize, usize) -> Option<Label>,
    games: &mut [[BigUint; 3]],
    budget: &Budget<'_>,
) -> Result<(), Stopped> {
    let fixed = graph.fixed_cells(symmetry);
    let mut paths = FxHashMap::from_iter([(Board::default(), BigUint::from(1_u8))]);
    for (ply, games) in games.iter_mut().enumerate() {
        budget.check()?;
        for (board, count) in std::mem::take(&mut paths) {
            if let Some(label) = stop(ply, graph.find(ply, board)) {
                games[label.value as usize] += count;
                continue;
            }
            for cell in graph.geometry.playable(board.occupied()) & fixed {
                *paths.entry(board.with(board.mover(), cell)).or_default() += &count;
            }
        }
    }
    Ok(())
}
