//! Counts games under each rule for when a game stops, and up to symmetry in both senses.
//!
//! A game is a path through the positions. This keeps one position of every symmetry class, ply
//! by ply, marks where games stop, and adds up the paths that lead to each.

use num_bigint::BigUint;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Cost, CountError, GameCounts, admit, hold};
use crate::bits::Bits;
use crate::enumerate::{Entry, Kind, Query, stream};
use crate::geometry::{Geometry, Symmetry};
use crate::limits::{Budget, Stopped};
use crate::position::{Board, Position};
use crate::rules::{Game, Outcome, Player, Status};
use crate::shard::Shard;

/// The classes handled between two looks at the budget.
const CHUNK: usize = 4096;
/// The random boards per ply behind the estimate of memory.
const DRAWS: u32 = 200;
/// Roughly the work per class on one core.
const SECONDS_PER_CLASS: f64 = 2e-6;

const OUTCOMES: [Outcome; 3] = [Outcome::A, Outcome::B, Outcome::Draw];

/// Where a game stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub(crate) enum StopAt {
    /// At a line or a full board
    End,
    /// Also at a dead draw
    DeadDraw,
    /// As soon as every legal continuation has the same result
    Decided,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PathCounts {
    pub(crate) games: GameCounts,
    /// Games that one symmetry maps onto each other, move for move, count once.
    pub(crate) classes: GameCounts,
    /// At each step, the moves that lead to symmetric positions count once.
    pub(crate) merged: GameCounts,
}

#[derive(Clone, Copy)]
struct Class {
    /// The least board of the class.
    board: Board<1>,
    /// The result, if games stop here.
    stop: Option<Outcome>,
}

/// The paths to one position, and the paths through classes to its class.
type Paths = [u128; 2];

pub(crate) fn count_paths(
    game: Game,
    stop_at: StopAt,
    budget: &Budget<'_>,
) -> Result<PathCounts, CountError> {
    if game.cells() > 64 {
        return Err(CountError::TooManyCells);
    }
    admit(game, budget, |game| {
        estimate(game, budget).map(|(classes, widest)| Cost {
            bytes: bytes(classes, widest),
            core_seconds: classes * SECONDS_PER_CLASS,
        })
    })?;
    let mut graph = Graph::new(game, stop_at, budget)?;
    budget.limits.install(|| {
        if stop_at == StopAt::Decided {
            graph.mark_decided()?;
        }
        let mut counts = graph.count()?;
        counts.classes = graph.whole_game_classes(&counts.games)?;
        Ok(counts)
    })
}

/// The bytes for `classes` in all, with paths for two layers of the `widest` size.
fn bytes(classes: f64, widest: f64) -> f64 {
    classes * size_of::<Class>() as f64 + 2.0 * widest * size_of::<Paths>() as f64
}

fn at_ply(game: Game, ply: usize) -> Query {
    Query {
        plies: ply..=ply,
        ..Query::all(Kind::Positions, Position::new(game))
    }
}

/// Roughly the classes in all, and at the widest ply.
fn estimate(game: Game, budget: &Budget<'_>) -> Result<(f64, f64), Stopped> {
    let symmetries = Symmetry::group(game).len() as f64;
    let (mut classes, mut widest) = (0.0, 0.0_f64);
    for ply in 0..=game.cells() {
        let layer = at_ply(game, ply).estimate_positions(DRAWS, budget)? / symmetries;
        classes += layer;
        widest = widest.max(layer);
    }
    Ok((classes, widest))
}

struct Graph<'a> {
    geometry: Geometry<1>,
    group: Vec<Symmetry>,
    /// For each ply, sorted.
    layers: Vec<Vec<Class>>,
    budget: &'a Budget<'a>,
}

impl<'a> Graph<'a> {
    fn new(game: Game, stop_at: StopAt, budget: &'a Budget<'a>) -> Result<Self, CountError> {
        let progress = budget.limits.progress();
        progress.stage("listing classes", Some(estimate(game, budget)?.0 as u64));
        let convert = |entry: &Entry<'_>, classes: &mut Vec<Class>| {
            let stop = match entry.status {
                Status::DeadDraw if stop_at != StopAt::End => Some(Outcome::Draw),
                status => status.outcome(),
            };
            classes.push(Class {
                board: entry.position.board(),
                stop,
            });
            true
        };
        let (mut layers, mut total, mut widest) = (Vec::new(), 0, 0);
        for ply in 0..=game.cells() {
            let query = Query {
                unique: true,
                ..at_ply(game, ply)
            };
            let mut layer = Vec::new();
            stream(
                query.list(Shard::WHOLE),
                16 * CHUNK,
                budget,
                &convert,
                |classes, _| {
                    layer.extend_from_slice(classes);
                    progress.advance(classes.len() as u64);
                    (total, widest) = (total + classes.len(), widest.max(layer.len()));
                    hold(bytes(total as f64, widest as f64) as usize, budget)
                },
            )??;
            layer.shrink_to_fit();
            budget
                .limits
                .install(|| layer.par_sort_unstable_by_key(|class| class.board));
            let is_last = layer.iter().all(|class| class.stop.is_some());
            layers.push(layer);
            if is_last {
                break;
            }
        }
        Ok(Self {
            geometry: Geometry::new(game),
            group: Symmetry::group(game),
            layers,
            budget,
        })
    }

    fn begin(&self, stage: &str) {
        let classes: usize = self.layers.iter().map(Vec::len).sum();
        self.budget
            .limits
            .progress()
            .stage(stage, Some(classes as u64));
    }

    /// Calls `each` on every class of a layer, in parallel.
    fn map<T: Clone + Default + Send>(
        &self,
        ply: usize,
        each: impl Fn(Class) -> Result<T, CountError> + Sync,
    ) -> Result<Vec<T>, CountError> {
        let layer = &self.layers[ply];
        let mut results = vec![T::default(); layer.len()];
        let chunks = results.par_chunks_mut(CHUNK).zip(layer.par_chunks(CHUNK));
        chunks.try_for_each(|(results, classes)| {
            self.budget.check()?;
            for (result, &class) in results.iter_mut().zip(classes) {
                *result = each(class)?;
            }
            self.budget.limits.progress().advance(classes.len() as u64);
            Ok::<(), CountError>(())
        })?;
        Ok(results)
    }

    /// Where in layer `ply` to find `board` with each of `cells` changed between empty and
    /// `player`'s. Boards that no game reaches are left out.
    fn neighbours(
        &self,
        board: Board<1>,
        player: Player,
        cells: Bits<1>,
        ply: usize,
    ) -> impl Iterator<Item = usize> {
        let mut images = [board; 8];
        for (image, symmetry) in images.iter_mut().zip(&self.group).skip(1) {
            *image = board.map(symmetry);
        }
        cells.into_iter().filter_map(move |cell| {
            let changed = images
                .into_iter()
                .zip(&self.group)
                .map(|(mut image, symmetry)| {
                    image.0[player.index()] ^= Bits::single(symmetry.map_cell(cell));
                    image
                });
            let least = changed.min()?;
            self.layers[ply]
                .binary_search_by_key(&least, |class| class.board)
                .ok()
        })
    }

    /// Stops games wherever every move leads to a stop with the same result.
    fn mark_decided(&mut self) -> Result<(), CountError> {
        self.begin("finding decided positions");
        for ply in (0..self.layers.len() - 1).rev() {
            let shared_result = |board: Board<1>| {
                let moves = self.geometry.playable(board.occupied());
                let children = self.neighbours(board, Player::at_ply(ply), moves, ply + 1);
                let mut stops = children.map(|child| self.layers[ply + 1][child].stop);
                stops
                    .next()?
                    .filter(|&first| stops.all(|stop| stop == Some(first)))
            };
            let stops = self.map(ply, |class| {
                Ok(class.stop.or_else(|| shared_result(class.board)))
            })?;
            for (class, stop) in self.layers[ply].iter_mut().zip(stops) {
                class.stop = stop;
            }
        }
        Ok(())
    }

    /// The games, and the games with symmetric moves merged.
    fn count(&self) -> Result<PathCounts, CountError> {
        self.begin("counting games");
        let (mut counts, mut paths) = (PathCounts::default(), vec![[1, 1]]);
        for (ply, layer) in self.layers.iter().enumerate() {
            if ply > 0 {
                paths = self.map(ply, |class| self.paths_to(class.board, &paths))?;
            }
            let stopped = layer.par_iter().zip(&paths);
            let stopped =
                stopped.filter_map(|(class, paths)| Some((class.stop?, class.board, paths)));
            let add = |mut sums: [[BigUint; 2]; 3],
                       (outcome, board, paths): (_, Board<1>, &Paths)| {
                let fixing = self
                    .group
                    .iter()
                    .filter(|symmetry| board.map(symmetry) == board);
                let [games, merged] = &mut sums[outcome as usize];
                (0..self.group.len() / fixing.count()).for_each(|_| *games += paths[0]);
                *merged += paths[1];
                sums
            };
            for sums in stopped.fold(Default::default, add).collect::<Vec<_>>() {
                for (outcome, [games, merged]) in OUTCOMES.into_iter().zip(sums) {
                    counts.games.add(ply, outcome, games);
                    counts.merged.add(ply, outcome, merged);
                }
            }
        }
        Ok(counts)
    }

    /// Adds up `before`, the paths to the previous layer, over the parents where games go on.
    fn paths_to(&self, board: Board<1>, before: &[Paths]) -> Result<Paths, CountError> {
        let (game, ply) = (self.geometry.game, board.ply() - 1);
        let mover = Player::at_ply(ply);
        let mut last_moves = board.stones(mover);
        if game.gravity() {
            last_moves &= !(board.occupied() << game.cols());
        }
        let (mut paths, mut seen) = ([0_u128; 2], [usize::MAX; 32]);
        let parents = self.neighbours(board, mover, last_moves, ply);
        for (number, parent) in parents
            .filter(|&at| self.layers[ply][at].stop.is_none())
            .enumerate()
        {
            let is_new_class = !seen[..number].contains(&parent);
            seen[number] = parent;
            for sense in 0..=usize::from(is_new_class) {
                paths[sense] = (paths[sense].checked_add(before[parent][sense]))
                    .ok_or(CountError::Overflow)?;
            }
        }
        Ok(paths)
    }

    /// By Burnside's lemma, the classes are the mean over the symmetries of the games that each
    /// leaves unchanged.
    fn whole_game_classes(&self, games: &GameCounts) -> Result<GameCounts, Stopped> {
        let mut sum = games.clone();
        for symmetry in &self.group[1..] {
            self.add_games_fixed_by(symmetry, &mut sum)?;
        }
        for count in sum.by_ply.as_flattened_mut() {
            *count /= self.group.len();
        }
        Ok(sum)
    }

    /// Adds the games played wholly on cells that `symmetry` leaves in place.
    fn add_games_fixed_by(&self, symmetry: &Symmetry, sum: &mut GameCounts) -> Result<(), Stopped> {
        let is_fixed = |&cell: &usize| symmetry.map_cell(cell) == cell;
        let fixed: Bits<1> = self.geometry.full.into_iter().filter(is_fixed).collect();
        let mut paths = FxHashMap::from_iter([(Board::default(), BigUint::from(1_u8))]);
        for (ply, layer) in self.layers.iter().enumerate() {
            self.budget.check()?;
            for (board, count) in std::mem::take(&mut paths) {
                let least = board.canonical(&self.group);
                match layer[layer.partition_point(|class| class.board < least)].stop {
                    Some(outcome) => sum.add(ply, outcome, count),
                    None => (self.geometry.playable(board.occupied()) & fixed)
                        .into_iter()
                        .for_each(|cell| {
                            *paths
                                .entry(board.with(Player::at_ply(ply), cell))
                                .or_default() += &count;
                        }),
                }
            }
        }
        Ok(())
    }
}
