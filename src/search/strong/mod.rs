//! The complete search without gravity, as one question: can the attacker force a win?
//!
//! It is the *strong* game, in which both players' lines count, as against the [weak](super::weak)
//! one. The search is depth-first over the [`attack`]'s turns and the [`defence`]'s. At each of the
//! defender's it first asks the weak game for a hold. Each [`verdict`] comes with relevance [`zones`],
//! which spare the loser's other moves a search. Those rest on the game being [`Monotone`].

mod attack;
mod defence;
#[cfg(test)]
mod tests;
mod verdict;
mod zones;

use verdict::{NodeResult, Scope, StrongVerdict, VerdictNotes};

use super::certify::{self, Link, ProofGoal, ProofOutput};
use super::engine::{Engine, TableCap};
use super::frame::Frames;
use super::open_lines::{FAR, OpenLines, Scores};
use super::portfolio::{CompleteSearch, Finding, Lookahead};
use super::pruning::{Pruning, Rule};
use super::table::ProofTable;
use super::weak::WeakGame;
use super::worker::Worker;
use crate::evaluate::{Side, stones_of};
use crate::game::{Bits, Geometry, Monotone, Player, Position, SwappableColours};
use crate::runtime::{Decoder, Encoder, Stopped, Unusable};

/// The sides, as [`OpenLines`] numbers them.
const ATTACKER: usize = Side::Attacker as usize;
const DEFENDER: usize = Side::Defender as usize;

/// For ordering moves, the weight of an open line that lacks 1, 2, … stones.
const ATTACKERS_WEIGHTS: [u16; FAR] = [0, 64, 16, 4, 1];
const DEFENDERS_WEIGHTS: [u16; FAR] = [0, 32, 8, 2, 1];

pub(super) struct StrongGame<const N: usize> {
    geometry: Geometry<N>,
    frames: Frames,
    /// Positions with the attacker to move.
    table: ProofTable<N, 2, 3, VerdictNotes>,
    weak: WeakGame<N>,
    /// It breaks ties between moves.
    central: Scores<N>,
    pruning: Pruning,
}

impl<const N: usize> StrongGame<N> {
    /// Its tables know only the attacker from the defender, so the colours must be swappable.
    pub(super) fn new(
        monotone: Monotone,
        _: SwappableColours,
        bytes: u64,
        pruning: Pruning,
    ) -> Self {
        let game = monotone.game();
        Self {
            geometry: Geometry::new(game),
            frames: Frames::new(game, pruning),
            table: ProofTable::new(bytes / 2),
            weak: WeakGame::new(monotone.against(Player::A), bytes / 2, pruning),
            central: Scores::central(game),
            pruning,
        }
    }

    fn search_in(
        &self,
        position: &Position,
        attacker: Player,
        scope: Scope,
        worker: &mut Worker<'_>,
    ) -> Result<Finding, Stopped> {
        let stones = stones_of(position, attacker);
        let is_mover = position.mover() == attacker;
        let tries_weak_game = scope == Scope::Any && self.pruning.has(Rule::WeakGame);
        let NodeResult { verdict, cell } = if !is_mover {
            self.defend(stones, scope, worker)?
        } else if tries_weak_game && self.weak.holds(stones, worker)? {
            return Ok(Finding::Refuted { cell: None });
        } else {
            self.attack(stones, scope, worker)?
        };
        let cell = cell.map(|cell| position.game().cell(cell));
        Ok(match verdict {
            StrongVerdict::Win { moves, .. } => Finding::Proved {
                plies: 2 * usize::from(moves) - usize::from(is_mover),
                cell,
            },
            StrongVerdict::Hold(_) => Finding::Refuted { cell },
            StrongVerdict::NotFound => Finding::Pending,
        })
    }

    /// The cells worth a stone. A cell in no open line is as good as a pass, and no move is worse.
    #[inline(always)]
    fn live_cells(&self, lines: &OpenLines<'_, N>, reach: [Bits<N>; 2]) -> Bits<N> {
        if self.pruning.has(Rule::DeadCells) {
            lines.empty() & (reach[0] | reach[1])
        } else {
            lines.empty()
        }
    }
}

impl<const N: usize> CompleteSearch for StrongGame<N> {
    fn search(
        &self,
        position: &Position,
        attacker: Player,
        lookahead: Lookahead,
        worker: &mut Worker<'_>,
    ) -> Result<Finding, Stopped> {
        let Lookahead::ShortWins(plies) = lookahead else {
            return self.search_in(position, attacker, Scope::Any, worker);
        };
        let own_moves = plies.saturating_add(usize::from(position.mover() == attacker)) / 2;
        for moves in 1..=own_moves.min(position.moves_left(attacker)) {
            match self.search_in(position, attacker, Scope::Within(moves as u8), worker)? {
                Finding::Pending => {}
                found => return Ok(found),
            }
        }
        Ok(Finding::Pending)
    }

    fn certify(
        &self,
        position: &Position,
        goal: ProofGoal,
        oracle: &dyn Engine,
        out: &mut ProofOutput<'_, '_>,
    ) -> Result<Link, Stopped> {
        certify::write(position, goal, Some(&self.weak), oracle, out)
    }

    fn cap_tables(&self, cap: TableCap) -> u64 {
        self.table.cap(cap) + self.weak.cap_table(cap)
    }

    fn save_tables(&self, out: &mut Encoder<'_>) {
        out.section("strong game");
        self.table.save(out);
        self.weak.save_table(out);
    }

    fn restore_tables(&self, input: &mut Decoder) -> Result<(), Unusable> {
        input.section("strong game")?;
        self.table.restore(input)?;
        self.weak.restore_table(input)
    }
}

/// The order in which to try `cells`: by the weight of the open lines through them.
#[inline(always)]
fn scores<const N: usize>(lines: &OpenLines<'_, N>, cells: Bits<N>, scope: Scope) -> Scores<N> {
    let mut scores = Scores::new();
    if cells.len() > 1 {
        let furthest = match scope {
            Scope::Any => FAR,
            // The farthest lines are most of the work, and matter little to a short win.
            Scope::Within(_) => FAR - 1,
        };
        lines.weigh(ATTACKER, &ATTACKERS_WEIGHTS[..furthest], &mut scores);
        lines.weigh(DEFENDER, &DEFENDERS_WEIGHTS[..furthest], &mut scores);
    }
    scores
}
