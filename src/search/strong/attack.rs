//! The attacker's turn: one winning move is enough.

use std::ops::ControlFlow::{self, Break, Continue};

use super::verdict::{Choice, Known, Scope, Verdict};
use super::zones::Zones;
use super::{ATTACKER, DEFENDER, Stones, StrongGame, play, scores};
use crate::game::Bits;
use crate::runtime::Stopped;
use crate::search::frame::{Frame, Key};
use crate::search::open_lines::{OpenLines, Scores};
use crate::search::pruning::Rule;
use crate::search::worker::Worker;

/// A node that needs a search.
struct Plan<'a, const N: usize> {
    key: Key<N>,
    frame: Frame<'a>,
    cells: Bits<N>,
    scores: Scores<N>,
    /// The moves that need an answer before the defender is proved to hold.
    unanswered: Bits<N>,
    /// The moves that make a threat.
    forcing: Bits<N>,
    /// The defender's threat, which must be blocked.
    must_block: Bits<N>,
}

impl<const N: usize> StrongGame<N> {
    pub(super) fn attack(
        &self,
        stones: Stones<N>,
        scope: Scope,
        worker: &mut Worker<'_>,
    ) -> Result<Choice<N>, Stopped> {
        worker.tick()?;
        let mut plan = match self.plan_attack(stones, scope) {
            Break(choice) => return Ok(choice),
            Continue(plan) => plan,
        };
        let before = worker.nodes();
        let choice = self.try_attacks(stones, scope, &mut plan, worker)?;
        self.table
            .update(&plan.key, worker.nodes() - before, |known| {
                let mut entry = known.unwrap_or_else(Known::nothing);
                entry.learn(&choice, scope, plan.frame);
                entry
            });
        Ok(choice)
    }

    /// Out of line, to keep the open lines off the stack while the search goes deeper.
    #[inline(never)]
    fn plan_attack(&self, stones: Stones<N>, scope: Scope) -> ControlFlow<Choice<N>, Plan<'_, N>> {
        let lines = OpenLines::new(&self.geometry, stones);
        if let Some(cell) = lines.gaps(ATTACKER, 1..=1).first() {
            return Break((
                Verdict::Win {
                    moves: 1,
                    zones: Zones::everywhere(lines.empty()),
                },
                Some(cell),
            ));
        }
        // The attacker cannot win at once, so a threat left unblocked loses.
        let threats = lines.gaps(DEFENDER, 1..=1);
        let must_block = if self.pruning.has(Rule::ForcedReplies) {
            threats
        } else {
            Bits::EMPTY
        };
        if must_block.len() > 1 && self.pruning.has(Rule::Forks) {
            return Break((
                self.hold_by_threats(stones, must_block, Bits::EMPTY, scope),
                None,
            ));
        }
        let reach = [lines.reach(ATTACKER), lines.reach(DEFENDER)];
        if reach[ATTACKER].is_empty() {
            return Break((Verdict::Hold(Bits::EMPTY), None));
        }
        let live = self.live(&lines, reach);
        let unanswered = if must_block.is_empty() {
            live
        } else {
            must_block
        };
        let forcing = lines.gaps(ATTACKER, 2..=2);
        let cells = unanswered & self.in_scope(&lines, scope, forcing, !threats.is_empty());
        if cells.is_empty() {
            return Break((Verdict::NotFound, None));
        }
        // Stones in no open line are forgotten. A player's open lines are just those inside their
        // set, and the cells in both sets are the empty ones.
        let kept = if self.pruning.has(Rule::DeadCells) {
            reach
        } else {
            stones
        };
        let (key, frame) = self.frames.file(
            kept.map(|cells| cells | live),
            (stones[0] | stones[1]).len(),
        );
        if let Some(choice) = self
            .table
            .get(&key)
            .and_then(|known| known.answer(scope, frame))
        {
            return Break(choice);
        }
        Continue(Plan {
            key,
            frame,
            cells,
            scores: scores(&lines, cells, scope),
            unanswered,
            forcing,
            must_block,
        })
    }

    /// The moves that can start a win in `scope`, for an attacker who cannot win at once.
    #[inline(always)]
    fn in_scope(
        &self,
        lines: &OpenLines<'_, N>,
        scope: Scope,
        forcing: Bits<N>,
        is_threatened: bool,
    ) -> Bits<N> {
        match scope {
            Scope::Within(..=1) | Scope::Pressure(0) | Scope::Threats(0) => Bits::EMPTY,
            // A win in two needs two threats from one stone.
            Scope::Within(2) if self.pruning.has(Rule::Horizon) => lines.crossings(ATTACKER),
            _ if is_threatened => lines.empty(),
            // A win in three uses only lines that lack three or fewer. If its first stone is in none
            // of them, the second would have won in two from here.
            Scope::Within(3) if self.pruning.has(Rule::Horizon) => lines.gaps(ATTACKER, 2..=3),
            Scope::Any | Scope::Within(_) => lines.empty(),
            Scope::Pressure(1) | Scope::Threats(1) => lines.crossings(ATTACKER),
            Scope::Pressure(2) | Scope::Threats(_) => forcing,
            Scope::Pressure(_) => lines.gaps(ATTACKER, 2..=3),
        }
    }

    fn try_attacks(
        &self,
        stones: Stones<N>,
        scope: Scope,
        plan: &mut Plan<'_, N>,
        worker: &mut Worker<'_>,
    ) -> Result<Choice<N>, Stopped> {
        let mut zone = Bits::EMPTY;
        let mut moves = worker.moves(&stones, plan.cells);
        while let Some(cell) = moves.next(plan.unanswered, |cells| {
            plan.scores.highest_by(cells, &self.central)
        }) {
            let rest = match scope {
                Scope::Within(moves) => Scope::Within(moves - 1),
                Scope::Any => scope,
                _ if !plan.must_block.is_empty() => scope,
                Scope::Pressure(effort) => {
                    Scope::Pressure(effort.saturating_sub(if plan.forcing.contains(cell) {
                        1
                    } else {
                        2
                    }))
                }
                Scope::Threats(moves) => Scope::Threats(moves - 1),
            };
            match self.defend(play(stones, ATTACKER, cell), rest, worker)?.0 {
                Verdict::Win { moves, zones } => {
                    return Ok((
                        Verdict::Win {
                            moves: moves + 1,
                            zones: zones.with(cell),
                        },
                        Some(cell),
                    ));
                }
                // The same defence answers any move outside its zone.
                Verdict::Hold(held) => {
                    zone |= held;
                    plan.unanswered = plan.unanswered.without(cell);
                    if self.pruning.has(Rule::HoldZones) {
                        plan.unanswered &= held;
                    }
                }
                Verdict::NotFound => {}
            }
        }
        let verdict = if !plan.unanswered.is_empty() {
            Verdict::NotFound
        } else if plan.must_block.is_empty() {
            Verdict::Hold(zone)
        } else {
            self.hold_by_threats(stones, plan.must_block, zone, scope)
        };
        Ok((verdict, None))
    }
}
