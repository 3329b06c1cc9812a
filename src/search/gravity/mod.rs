//! Normal play with gravity, on boards of up to 128 bits.
//!
//! It is null-window alpha-beta on bitboards. A [`query`] narrows the bounds on a position's [`score`]
//! by one search after another, each of which a [`worker`] does on every thread. A node treats all its
//! [`children`] together, and [`follow_up`] play settles many of them with no search.
//! `docs/internals/search-gravity.md` has the outline.

mod children;
mod columns;
mod follow_up;
mod memory;
mod node;
mod order;
mod query;
mod score;
mod shape;
mod table;
#[cfg(test)]
mod tests;
mod top_order;
mod word;
mod worker;

use self::columns::Columns;
use self::memory::Memory;
use self::query::{Query, QueryResult};
use self::score::{Bounds, Score, win};
use self::shape::{ConnectFour, Fours, Shape};
use self::word::Word;
use super::engine::{Engine, TableCap};
use super::pruning::Pruning;
use super::{Evaluation, Proved};
use crate::game::{FollowUpPlay, Game, Outcome, Player, Position, SwappableColours};
use crate::runtime::{Budget, CpuPath, Decoder, Encoder, Limits, Stopped, Unusable};

/// Scores clamped to this tell only who wins.
const VALUES: Bounds = Bounds { least: -1, most: 1 };
const SCORES: Bounds = Bounds {
    least: Score::MIN,
    most: Score::MAX,
};

/// What tests may vary, without changing any answer.
#[derive(Clone, Copy)]
struct Setup {
    cpu: CpuPath,
    pruning: Pruning,
}

/// The engine for the game, unless its board is too large.
pub(super) fn engine(
    follow_up: FollowUpPlay,
    limits: &Limits,
    pruning: Pruning,
) -> Option<Box<dyn Engine>> {
    let cpu = CpuPath::best();
    let colours = follow_up.colours();
    engine_with(follow_up, colours, limits, Setup { cpu, pruning })
}

/// Its nodes know only whose stones are the mover's, so the colours must be swappable.
fn engine_with(
    follow_up: FollowUpPlay,
    _: SwappableColours,
    limits: &Limits,
    setup: Setup,
) -> Option<Box<dyn Engine>> {
    const WIDEST: usize = Game::MAX_SIDE;
    let game = follow_up.game();
    let rows = game.rows();
    let cols = game.cols();
    let bits = columns::bits(game);
    if bits > u128::BITS {
        return None;
    }
    // The narrowest copy of the search that fits the board.
    let fours = game.k() == 4 && rows >= 4 && cols >= 4;
    let narrow = match (rows, cols) {
        _ if bits > 64 => None,
        (6, 7) if fours => GravityEngine::<_, 8>::boxed(ConnectFour, limits, setup),
        (_, ..=8) if fours => {
            GravityEngine::<_, 8>::boxed(Fours::<u64>(Columns::new(game)), limits, setup)
        }
        (_, ..=12) if fours => {
            GravityEngine::<_, 12>::boxed(Fours::<u64>(Columns::new(game)), limits, setup)
        }
        _ => GravityEngine::<_, WIDEST>::boxed(Columns::<u64>::new(game), limits, setup),
    };
    // Wide slots also serve a narrow board whose table is too small to imply part of the key.
    narrow.or_else(|| match cols {
        ..=12 if fours => {
            GravityEngine::<_, 12>::boxed(Fours::<u128>(Columns::new(game)), limits, setup)
        }
        _ => GravityEngine::<_, WIDEST>::boxed(Columns::<u128>::new(game), limits, setup),
    })
}

/// The board has at most `LANES` columns.
struct GravityEngine<S: Shape, const LANES: usize> {
    shape: S,
    setup: Setup,
    /// The cells of each lane's column.
    columns: [S::Word; LANES],
    memory: Memory<S::Word>,
}

impl<S: Shape, const LANES: usize> GravityEngine<S, LANES> {
    fn boxed(shape: S, limits: &Limits, setup: Setup) -> Option<Box<dyn Engine>> {
        let layout = shape.layout();
        let memory = Memory::new(layout.key_bits(), limits.table_memory())?;
        let mut columns = [S::Word::ZERO; LANES];
        for col in 0..layout.cols {
            columns[col as usize] = layout.column(col);
        }
        Some(Box::new(Self {
            shape,
            setup,
            columns,
            memory,
        }))
    }

    fn narrow(&self, position: &Position, range: Bounds, budget: &Budget<'_>) -> QueryResult {
        Query::new(self, position, budget).narrow(range)
    }

    /// Whether `player`'s score is at least `score`.
    fn reaches(
        &self,
        position: &Position,
        player: Player,
        score: Score,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        let moves_now = player == position.mover();
        let target = if moves_now { score } else { 1 - score };
        let range = Bounds {
            least: target - 1,
            most: target,
        };
        let bound = self.narrow(position, range, budget).bounds.decide(target);
        Ok((bound.ok_or(Stopped)? >= target) == moves_now)
    }
}

fn outcome(position: &Position, score: Score) -> Outcome {
    let mover = position.mover();
    match score {
        0 => Outcome::Draw,
        1.. => mover.into(),
        _ => mover.opponent().into(),
    }
}

fn value(position: &Position, bounds: Bounds) -> Option<Outcome> {
    Some(outcome(position, bounds.within(VALUES).exact()?))
}

impl<S: Shape, const LANES: usize> Engine for GravityEngine<S, LANES> {
    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        let bounds = self.narrow(position, SCORES, budget).bounds;
        let plies = |score| score::plies(score, position.empty_cells() as i32) as usize;
        Evaluation {
            value: value(position, bounds),
            plies: bounds.exact().map(plies),
        }
    }

    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        let answer = self.narrow(position, VALUES, budget);
        if let Some(value) = value(position, answer.bounds) {
            return Proved::solved(value, answer.best);
        }
        let possible = answer.bounds.least..=answer.bounds.most;
        let impossible = [1, -1]
            .into_iter()
            .filter(|score| !possible.contains(score));
        Proved::ruling_out(impossible.filter_map(|score| outcome(position, score).winner()))
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        let empty = position.empty_cells();
        let first_turn = usize::from(player != position.mover());
        match (first_turn..plies.min(empty)).step_by(2).next_back() {
            Some(last_turn) => {
                self.reaches(position, player, win((empty - last_turn) as i32), budget)
            }
            None => Ok(false),
        }
    }

    fn cap_tables(&self, cap: TableCap) -> u64 {
        self.memory.cap(cap)
    }

    fn save_tables(&self, out: &mut Encoder<'_>) {
        self.memory.save(out);
    }

    fn restore_tables(&self, input: &mut Decoder) -> Result<(), Unusable> {
        self.memory.restore(input)
    }

    fn nodes(&self) -> u64 {
        self.memory.nodes()
    }
}
