//! Works out what a count will cost, before any of it is done.

use super::census::CHUNK;
use super::matrix::Layout;
use super::split::{Cells, MAX_CELLS, Split};
use super::{CountError, CountScope};
use crate::kernel::sweep::{LANES, Lanes};
use crate::limits::Limits;
use crate::rules::Game;

/// What one core takes over a vector of boards, in the census and in one plane of a layer.
const CENSUS_SECONDS: f64 = 12e-9;
const PLANE_SECONDS: f64 = 60e-9;

/// Slots and the links between them are numbered in 32 bits.
const MAX_FILLINGS: u64 = 1 << 30;

#[derive(Clone, Copy, Debug)]
pub(super) struct Cost {
    pub(super) bytes: f64,
    /// On one core.
    pub(super) seconds: f64,
}

/// Whether the boards are few enough for the sweep's counters.
pub(super) fn is_countable(game: Game) -> bool {
    game.cells() <= MAX_CELLS && boards(game) < 0.99 * u64::MAX as f64
}

/// The boards on which each player has a possible number of stones.
fn boards(game: Game) -> f64 {
    let height = if game.gravity() { game.rows() } else { 1 };
    // How many ways there are to place each number of stones, colours apart.
    let mut shapes = vec![0.0; game.cells() + 1];
    shapes[0] = 1.0;
    for _ in 0..game.cells() / height {
        for stones in (1..shapes.len()).rev() {
            shapes[stones] = shapes[stones.saturating_sub(height)..=stones].iter().sum();
        }
    }
    let mut colourings = 1.0;
    let at_ply = |(ply, shapes): (usize, &f64)| {
        colourings *= ply.max(1) as f64 / ply.div_ceil(2).max(1) as f64;
        shapes * colourings
    };
    shapes.iter().enumerate().map(at_ply).sum()
}

/// The cost of sweeping `game`, but for its games under gravity. `None` if it cannot be done.
pub(super) fn cost(game: Game, scope: CountScope, threads: usize) -> Option<Cost> {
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
    let layers: Vec<_> = Layout::all(split)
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

/// The cost, if it is within `limits`.
pub(super) fn admit(game: Game, scope: CountScope, limits: &Limits) -> Result<Cost, CountError> {
    let (limit, threads) = (limits.memory(), limits.threads());
    let fits = || {
        let is_modest = |cost: Cost| cost.bytes <= limit as f64 && cost.seconds < 3600.0;
        game.smaller()
            .find(|&game| cost(game, scope, threads).is_some_and(is_modest))
    };
    match cost(game, scope, threads) {
        Some(cost) if cost.bytes <= limit as f64 => Ok(cost),
        Some(cost) => Err(CountError::TooLittleMemory {
            needed: cost.bytes,
            limit,
            fits: fits(),
        }),
        None => Err(CountError::TooManyBoards {
            boards: boards(game),
            fits: fits(),
        }),
    }
}
