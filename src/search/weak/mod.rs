//! The weak game: *Maker* tries to complete a line, and *Breaker* only to stop that.
//!
//! Breaker's own lines count for nothing, so a defender who *holds* as Breaker also holds in the real
//! game. That is how most draws are proved, since the weak game is far smaller. A position is only the
//! lines that Maker may still complete, and many of those can be dropped without changing the winner.
//!
//! | Module | Its job |
//! |---|---|
//! | [`position`] | The open lines, and which of them matter |
//! | [`domination`] | Cells that are no better than another |
//! | [`reduce`] | Simplifies a position, and sees the plain wins and holds |
//! | [`maker`], [`breaker`] | The search at each player's turn |
//! | [`gaps`], [`cell_weights`] | The potential bound, and the guesses that order moves |
//! | [`directions`] | Does the same bit arithmetic in all four directions at once |
//! | [`mod@write`] | Writes a hold out as a proof |
//!
//! # Zones
//!
//! An extra stone never hurts its owner here. So each result comes with a relevance zone, and stands
//! even if the loser is given every empty cell outside it. Once one of the loser's moves has been
//! answered, their moves outside that answer's zone need no search: the same answer meets them.

mod breaker;
mod cell_weights;
mod directions;
mod domination;
mod gaps;
mod maker;
mod position;
mod reduce;
#[cfg(test)]
mod tests;
mod write;

use directions::Grid;
use position::WeakPosition;
use reduce::{Paired, Reduced};
pub(super) use write::HoldWriter;

use super::engine::TableCap;
use super::frame::Frames;
use super::pruning::Pruning;
use super::table::{Entry, ProofTable};
use super::worker::Worker;
use crate::evaluate::fitted::{WEAK_GAME, WeakGameWeights};
use crate::game::{Bits, Geometry, MonotoneDefence};
use crate::runtime::{CpuPath, Decoder, Encoder, Stopped, Unusable};

/// The most children that a node reduces and looks up before it searches the one that looks safest for
/// Breaker.
const SHORTLIST: usize = 4;

#[inline(always)]
fn fitted_weights(pruning: Pruning) -> WeakGameWeights {
    WeakGameWeights::new(pruning.weights(&WEAK_GAME))
}

/// Who wins the weak game, with the zone.
#[derive(Clone, Copy, Debug)]
enum WeakResult<const N: usize> {
    /// The zone is made of whole lines, so it includes Maker's stones in them.
    MakerWins(Bits<N>),
    /// The zone has only empty cells.
    BreakerHolds(Bits<N>),
}

/// What a table entry holds besides its zone.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct WinnerNote {
    maker_wins: u8,
}

/// A way for Breaker, who is to move, to stop every line.
pub(super) struct Hold<const N: usize> {
    /// `None` if no line is open.
    pub(super) cell: Option<usize>,
    pub(super) zone: Bits<N>,
}

/// The solver. It is given a position as Maker's stones and then Breaker's, where Maker has no line yet.
pub(super) struct WeakGame<const N: usize> {
    grid: Grid<N>,
    full: Bits<N>,
    frames: Frames,
    /// Reduced positions with Maker to move, each with its zone.
    table: ProofTable<N, 2, 1, WinnerNote>,
    pruning: Pruning,
    path: CpuPath,
}

impl<const N: usize> WeakGame<N> {
    /// The attacker is Maker. Even under exact k a longer run counts as Maker's line. That only helps
    /// Maker, so a hold is still one in the real game.
    pub(super) fn new(defence: MonotoneDefence, bytes: u64, pruning: Pruning) -> Self {
        let geometry = Geometry::new(defence.game());
        Self {
            grid: Grid::new(&geometry),
            full: geometry.full,
            frames: Frames::new(defence.game(), pruning),
            table: ProofTable::new(bytes),
            pruning,
            path: CpuPath::best(),
        }
    }

    pub(super) fn cap_table(&self, cap: TableCap) -> u64 {
        self.table.cap(cap)
    }

    pub(super) fn save_table(&self, out: &mut Encoder<'_>) {
        out.section("weak game");
        self.table.save(out);
    }

    pub(super) fn restore_table(&self, input: &mut Decoder) -> Result<(), Unusable> {
        input.section("weak game")?;
        self.table.restore(input)
    }

    /// Whether Breaker holds with Maker to move.
    pub(super) fn holds(
        &self,
        stones: [Bits<N>; 2],
        worker: &mut Worker<'_>,
    ) -> Result<bool, Stopped> {
        let node = self.reduce(self.position(stones));
        let result = self.makers_turn(&node, ply(stones), worker)?;
        Ok(matches!(result, WeakResult::BreakerHolds(_)))
    }

    /// How Breaker holds with Breaker to move, if that is possible.
    pub(super) fn hold_by_move(
        &self,
        stones: [Bits<N>; 2],
        worker: &mut Worker<'_>,
    ) -> Result<Option<Hold<N>>, Stopped> {
        let reply = self.breakers_turn(self.position(stones), ply(stones), worker)?;
        Ok(match reply.result {
            WeakResult::MakerWins(_) => None,
            WeakResult::BreakerHolds(zone) => Some(Hold {
                cell: reply.cell,
                zone,
            }),
        })
    }

    fn position(&self, [maker, breaker]: [Bits<N>; 2]) -> WeakPosition<N> {
        WeakPosition {
            reach: self.full & !breaker,
            empty: self.full & !(maker | breaker),
        }
    }

    /// Runs `work` in code that is compiled for this CPU's vectors. A board of up to 64 cells also has
    /// copies for k = 4 and k = 5. Each copy is large, so boards of over 128 cells, where the weak game
    /// is seldom solved anyway, have only one.
    #[inline(always)]
    fn with_grid<T>(&self, work: impl FnOnce(&Grid<N>) -> T) -> T {
        if const { N == 1 } {
            self.path.run(
                #[inline(always)]
                || match self.grid.k {
                    4 => work(&Grid { k: 4, ..self.grid }),
                    5 => work(&Grid { k: 5, ..self.grid }),
                    _ => work(&self.grid),
                },
            )
        } else if const { N == 2 } {
            self.path.run(
                #[inline(always)]
                || work(&self.grid),
            )
        } else {
            work(&self.grid)
        }
    }

    #[inline(never)]
    fn reduce(&self, position: WeakPosition<N>) -> Reduced<N> {
        if const { N <= 2 } {
            self.with_grid(
                #[inline(always)]
                |grid| Reduced::new(position, grid, self.pruning, |_| {}),
            )
        } else {
            self.reduce_watched(position, &mut |_| {})
        }
    }

    /// As `reduce`, and tells `watch` of the cells that each reduction pairs.
    #[inline(never)]
    fn reduce_watched(
        &self,
        position: WeakPosition<N>,
        watch: &mut dyn FnMut(Paired<N>),
    ) -> Reduced<N> {
        Reduced::new(position, &self.grid, self.pruning, watch)
    }

    /// The result of `node` as it was before it was reduced, if that needs no search.
    #[inline(always)]
    fn known(&self, node: &Reduced<N>, ply: usize) -> Option<WeakResult<N>> {
        if let Some(result) = node.result {
            return Some(node.restore(result));
        }
        let (key, frame) = self.frames.file(node.position.key(), ply);
        let Entry { sets, notes } = self.table.get(&key)?;
        let zone = frame.load(sets[0]);
        Some(node.restore(if notes.maker_wins == 1 {
            WeakResult::MakerWins(zone)
        } else {
            WeakResult::BreakerHolds(zone)
        }))
    }

    #[inline(always)]
    fn remember(&self, position: WeakPosition<N>, ply: usize, result: WeakResult<N>, nodes: u64) {
        let (key, frame) = self.frames.file(position.key(), ply);
        let (WeakResult::MakerWins(zone) | WeakResult::BreakerHolds(zone)) = result;
        let entry = Entry {
            sets: [frame.store(zone)],
            notes: WinnerNote {
                maker_wins: matches!(result, WeakResult::MakerWins(_)).into(),
            },
        };
        self.table.update(&key, nodes, |_| entry);
    }
}

/// The number of stones. The search carries it only to tell when symmetry is worth a look.
fn ply<const N: usize>([maker, breaker]: [Bits<N>; 2]) -> usize {
    (maker | breaker).len()
}
