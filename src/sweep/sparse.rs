//! Counts a game position by position, where games end so early that few of its boards are
//! reached: a line of one or two cells, say, or a single column.

use rustc_hash::FxHashMap;

use super::counts::{Counts, PlySeen, Seen, games_ending, line_at};
use super::{CountError, CountScope};
use crate::bits::{MAX_WORDS, with_width};
use crate::geometry::{Geometry, Symmetry};
use crate::limits::Budget;
use crate::position::Board;
use crate::rules::{Game, Outcome, Player};

/// What one core takes over a position.
pub(super) const POSITION_SECONDS: f64 = 1e-6;

#[derive(Clone, Copy)]
struct Node {
    /// The games that reach it; the greatest number stands for any that is too large.
    paths: u128,
    has_line: bool,
    is_winnable: bool,
    value: Outcome,
}

type Layer<const N: usize> = FxHashMap<Board<N>, Node>;

/// How many positions `memory` holds. A growing hash table takes up to three times its contents.
pub(super) fn capacity(game: Game, memory: u64) -> u64 {
    memory / (3 * with_width!(game, N => size_of::<(Board<N>, Node)>() as u64))
}

/// Whether `game` seems to have at most `limit` positions. It only chooses the method.
///
/// A small sample stands for each ply. A child takes its parent's weight, divided by the number of
/// parents that it may have.
pub(super) fn seems_within(game: Game, limit: u64) -> bool {
    const SAMPLE: usize = 64;
    let geometry = Geometry::<MAX_WORDS>::new(game);
    let mut rng = fastrand::Rng::with_seed(0);
    let (mut sample, mut positions) = (vec![(Board::default(), 1.0)], 1.0);
    while !sample.is_empty() && positions <= limit as f64 {
        let mut open = Vec::new();
        for &(board, weight) in &sample {
            let mover = Player::at_ply(board.ply());
            for cell in geometry.playable(board.occupied()) {
                let child = board.with(mover, cell);
                let last_stones = if game.gravity() {
                    child.stones(mover) & !(child.occupied() << game.cols())
                } else {
                    child.stones(mover)
                };
                let weight = weight / last_stones.len() as f64;
                positions += weight;
                if !geometry.has_line(child.stones(mover)) {
                    open.push((child, weight));
                }
            }
        }
        sample = resample(open, SAMPLE, &mut rng);
    }
    positions <= limit as f64
}

/// `size` items of equal weight, with the same total, each drawn in proportion to its weight.
fn resample<T: Copy>(items: Vec<(T, f64)>, size: usize, rng: &mut fastrand::Rng) -> Vec<(T, f64)> {
    let share = items.iter().map(|(_, weight)| weight).sum::<f64>() / size as f64;
    let (mut sample, mut due) = (Vec::new(), rng.f64() * share);
    for (item, weight) in items {
        due -= weight;
        while due < 0.0 {
            sample.push((item, share));
            due += share;
        }
    }
    sample
}

/// `None` if there are more than `limit` positions.
pub(super) fn count(
    game: Game,
    scope: CountScope,
    limit: u64,
    budget: &Budget<'_>,
) -> Result<Option<Counts>, CountError> {
    budget.limits.progress().stage("Counting", None);
    with_width!(game, N => {
        let geometry = Geometry::<N>::new(game);
        let Some(mut layers) = reach(&geometry, limit, budget)? else {
            return Ok(None);
        };
        solve(&geometry, &mut layers, budget)?;
        Ok(Some(tally(&geometry, scope, &layers, budget)?))
    })
}

fn reach<const N: usize>(
    geometry: &Geometry<N>,
    limit: u64,
    budget: &Budget<'_>,
) -> Result<Option<Vec<Layer<N>>>, CountError> {
    let node = |ply, has_line| Node {
        paths: u128::from(ply == 0),
        has_line,
        is_winnable: has_line,
        value: if has_line {
            line_at(geometry.game, ply)
        } else {
            Outcome::Draw
        },
    };
    let mut layers = vec![Layer::from_iter([(Board::default(), node(0, false))])];
    let (mut positions, mut ticks) = (1, 0);
    for ply in 0..geometry.game.cells() {
        let (mover, mut next) = (Player::at_ply(ply), Layer::default());
        for (board, parent) in layers[ply].iter().filter(|(_, node)| !node.has_line) {
            budget.tick(&mut ticks)?;
            for cell in geometry.playable(board.occupied()) {
                let new = || node(ply + 1, geometry.completes_line(board.stones(mover), cell));
                let child = next.entry(board.with(mover, cell)).or_insert_with(new);
                child.paths = child.paths.saturating_add(parent.paths);
            }
            if positions + next.len() as u64 > limit {
                return Ok(None);
            }
        }
        positions += next.len() as u64;
        budget.limits.progress().advance(next.len() as u64);
        layers.push(next);
    }
    Ok(Some(layers))
}

fn solve<const N: usize>(
    geometry: &Geometry<N>,
    layers: &mut [Layer<N>],
    budget: &Budget<'_>,
) -> Result<(), CountError> {
    let mut ticks = 0;
    for ply in (0..layers.len() - 1).rev() {
        let (earlier, later) = layers.split_at_mut(ply + 1);
        let mover = Player::at_ply(ply);
        for (board, node) in earlier[ply].iter_mut().filter(|(_, node)| !node.has_line) {
            budget.tick(&mut ticks)?;
            node.value = mover.opponent().into();
            for cell in geometry.playable(board.occupied()) {
                let child = later[0][&board.with(mover, cell)];
                node.is_winnable |= child.is_winnable;
                if node.value != mover.into() && child.value != mover.opponent().into() {
                    node.value = child.value;
                }
            }
        }
    }
    Ok(())
}

fn tally<const N: usize>(
    geometry: &Geometry<N>,
    scope: CountScope,
    layers: &[Layer<N>],
    budget: &Budget<'_>,
) -> Result<Counts, CountError> {
    let (game, group) = (geometry.game, Symmetry::group(geometry.game));
    let (mut plies, mut forced, mut games) = (Vec::new(), Vec::new(), Vec::new());
    let mut ticks = 0;
    for (ply, layer) in layers.iter().enumerate() {
        let (mut seen, mut wins) = (PlySeen::default(), [0; 2]);
        let (mut arriving, mut open) = (0_u128, 0_u128);
        for (board, node) in layer {
            budget.tick(&mut ticks)?;
            let one = Seen {
                open: u64::from(!node.has_line),
                won: u64::from(node.has_line),
                dead: u64::from(!node.is_winnable),
            };
            let symmetries = group[1..].iter().filter(|map| board.map(map) == *board);
            seen.all = seen.all + one;
            seen.symmetric = seen.symmetric + one * symmetries.count() as u64;
            arriving = arriving.saturating_add(node.paths);
            open = open.saturating_add(node.paths * u128::from(one.open));
            if let Some(winner) = node.value.winner() {
                wins[winner.index()] += one.open;
            }
        }
        plies.push(seen);
        forced.push(wins);
        games.push(match arriving {
            u128::MAX => Err(CountError::Overflow),
            _ => Ok(games_ending(game, ply, &arriving.into(), &open.into())),
        });
    }
    let counts = Counts::new(game, &plies, games.into_iter().collect());
    Ok(match scope {
        CountScope::Statuses => counts,
        CountScope::Values => counts.with_forced(Ok(forced)),
    })
}
