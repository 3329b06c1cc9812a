//! Works out what a sweep will cost, before any of it is done.

use super::matrix::Blocks;
use super::split::{Cells, MAX_CELLS, Split};
use super::statuses::CHUNK;
use crate::census::CountScope;
use crate::census::cost::{Cost, boards};
use crate::census::lanes::{LANES, Lanes};
use crate::game::{Game, Goal, Length, Placement, Rules};

/// What one core takes over a vector of boards, in the census and in one plane of a layer.
const CENSUS_SECONDS: f64 = 12e-9;
const PLANE_SECONDS: f64 = 60e-9;

/// Slots and the links between them are numbered in 32 bits.
const MAX_FILLINGS: u64 = 1 << 30;

/// Whether the boards are few enough for the sweep's counters.
pub(in crate::census) fn is_countable(game: Game) -> bool {
    // The sweep takes any part of a line-free board to be line-free, which fails under exact k.
    let Rules(Placement::Free | Placement::Gravity, Goal::MakeLine | Goal::AvoidLine, length) =
        game.rules();
    length == Length::AtLeast && game.cells() <= MAX_CELLS && boards(game) < 0.99 * u64::MAX as f64
}

/// The cost of sweeping `game`, but for its games under gravity. `None` if it cannot be done.
pub(in crate::census) fn cost(game: Game, scope: CountScope, threads: usize) -> Option<Cost> {
    let game = super::simplest(Some(game).filter(|game| !game.exact())?);
    let split = is_countable(game).then(|| Split::new(game))?;
    if game.gravity() {
        return matrix_cost(&split, scope, threads);
    }
    let census = census_cost(&split, threads);
    if scope == CountScope::Statuses {
        return Some(census);
    }
    let values = matrix_cost(&split, scope, threads)?;
    Some(Cost {
        bytes: census.bytes.max(values.bytes),
        seconds: census.seconds + values.seconds,
    })
}

fn census_cost(split: &Split, threads: usize) -> Cost {
    let symmetries = split.group.len() as f64;
    let last_stones = 2_f64.powi(split.large.len() as i32) / symmetries;
    let pieces = 3_f64.powi(split.small.len() as i32) / CHUNK as f64;
    Cost {
        // Lists that grow by doubling, and each thread's chunk.
        bytes: 32.0 * last_stones + 64.0 * pieces + 500e3 * threads as f64,
        seconds: boards(split.game()) / symmetries / LANES as f64 * CENSUS_SECONDS,
    }
}

fn matrix_cost(split: &Split, scope: CountScope, threads: usize) -> Option<Cost> {
    let (game, tables) = (split.game(), table_bytes(split, threads)?);
    let layers: Vec<_> = Blocks::all(split)
        .iter()
        .map(|layout| layout.len as f64)
        .collect();
    let widest = |parity: usize| {
        layers[parity..]
            .iter()
            .copied()
            .step_by(2)
            .fold(0.0, f64::max)
    };
    let all: f64 = layers.iter().sum();
    let value_planes = if scope == CountScope::Values {
        2.0
    } else {
        0.0
    };
    let (kept, planes_at_once, planes) = if game.gravity() {
        (all, f64::max(1.0, value_planes), 2.0 + value_planes)
    } else {
        (0.0, value_planes, value_planes)
    };
    let vectors = kept + planes_at_once * (widest(0) + widest(1));
    Some(Cost {
        bytes: tables + vectors * size_of::<Lanes>() as f64,
        seconds: planes * all * PLANE_SECONDS + tables * 1e-9,
    })
}

/// What a matrix takes besides its planes: both halves' tables and each thread's scratch.
pub(super) fn table_bytes(split: &Split, threads: usize) -> Option<f64> {
    let halves = half_bytes(split, split.small)? + half_bytes(split, split.large)?;
    let widest_class = split.orbit_counts(split.large).0.into_iter().max()? as usize;
    let scratch = threads * (LANES + split.group.len() * widest_class);
    Some(halves + (scratch * size_of::<Lanes>()) as f64)
}

/// For a half's boards, links and lines, and for building them.
fn half_bytes(split: &Split, half: Cells) -> Option<f64> {
    let stacks = split.stacks(half);
    let fillings: u64 = stacks.iter().map(|stack| (2 << stack.len()) - 1).product();
    let links = if split.game().gravity() {
        16 + 12 * stacks.len()
    } else {
        3 * stacks.len()
    };
    let per_orbit = 72 + split.geometry.lines().len() / 4;
    let per_filling = 32 + links + per_orbit / split.group.len();
    (fillings <= MAX_FILLINGS).then_some(fillings as f64 * per_filling as f64)
}
