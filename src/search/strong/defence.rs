//! The defender's turn: every move must lose.

use std::ops::ControlFlow::{self, Break, Continue};

use super::verdict::{Choice, Scope, Verdict};
use super::zones::Zones;
use super::{ATTACKER, DEFENDER, Stones, StrongGame, play, scores};
use crate::game::Bits;
use crate::runtime::Stopped;
use crate::search::open_lines::{FAR, OpenLines, Scores};
use crate::search::pruning::Rule;
use crate::search::worker::Worker;

/// A node that needs a search.
struct Plan<const N: usize> {
    /// The moves that no win found so far answers.
    unanswered: Bits<N>,
    /// The zones and the longest of those wins.
    zones: Zones<N>,
    moves: u8,
    is_forced: bool,
    /// Whether the weak game is likely to repay a look.
    is_narrow: bool,
}

impl<const N: usize> StrongGame<N> {
    pub(super) fn defend(
        &self,
        stones: Stones<N>,
        scope: Scope,
        worker: &mut Worker<'_>,
    ) -> Result<Choice<N>, Stopped> {
        worker.tick()?;
        let mut plan = match self.plan_defence(stones, scope) {
            Break(choice) => return Ok(choice),
            Continue(plan) => plan,
        };
        if plan.is_narrow
            && let Some(hold) = self.weak.defence(stones, worker)?
        {
            return Ok((Verdict::Hold(hold.zone), hold.cell));
        }
        if let (Scope::Pressure(effort) | Scope::Threats(effort), false) = (scope, plan.is_forced) {
            // Follow only attacks that would win by threats if the defender passed.
            match self
                .attack(stones, Scope::Threats(effort.min(4)), worker)?
                .0
            {
                Verdict::Win { moves, zones } => self.answer(&mut plan, moves, &zones),
                _ => return Ok((Verdict::NotFound, None)),
            }
        }
        let scores = self.score_defences(stones, plan.unanswered, scope);
        let mut moves = worker.moves(&stones, plan.unanswered);
        let mut first = None;
        while let Some(cell) = moves.next(plan.unanswered, |cells| {
            scores.highest_by(cells, &self.central)
        }) {
            first = first.or(Some(cell));
            plan.unanswered = plan.unanswered.without(cell);
            match self.attack(play(stones, DEFENDER, cell), scope, worker)?.0 {
                Verdict::Win { moves, zones } => self.answer(&mut plan, moves, &zones),
                Verdict::Hold(zone) => return Ok((Verdict::Hold(zone.with(cell)), Some(cell))),
                Verdict::NotFound => return Ok((Verdict::NotFound, None)),
            }
        }
        Ok((
            Verdict::Win {
                moves: plan.moves,
                zones: plan.zones,
            },
            first,
        ))
    }

    /// Out of line, to keep the open lines off the stack while the search goes deeper.
    #[inline(never)]
    fn plan_defence(&self, stones: Stones<N>, scope: Scope) -> ControlFlow<Choice<N>, Plan<N>> {
        let lines = OpenLines::new(&self.geometry, stones);
        if let Some(cell) = lines.gaps(DEFENDER, 1..=1).first() {
            return Break((Verdict::Hold(lines.empty()), Some(cell)));
        }
        let threats = lines.gaps(ATTACKER, 1..=1);
        if scope == Scope::Within(0) {
            return Break((Verdict::NotFound, None));
        }
        // The defender cannot win at once, so must block a threat, and cannot block two.
        let is_forced = !threats.is_empty() && self.pruning.has(Rule::ForcedReplies);
        let zones = if is_forced {
            Zones::of_threats(threats, &lines, DEFENDER)
        } else {
            Zones::default()
        };
        if is_forced && threats.len() > 1 && self.pruning.has(Rule::Forks) {
            return Break((Verdict::Win { moves: 1, zones }, threats.first()));
        }
        let unanswered = if is_forced {
            threats
        } else {
            let reach = [lines.reach(ATTACKER), lines.reach(DEFENDER)];
            if reach[ATTACKER].is_empty() {
                return Break((Verdict::Hold(Bits::EMPTY), None));
            }
            self.live(&lines, reach)
        };
        let is_narrow = self.pruning.has(Rule::WeakGame)
            && !is_forced
            && match scope {
                Scope::Any => true,
                Scope::Within(moves) => moves >= 4 && lines.count(ATTACKER, 1..=FAR) <= 48,
                Scope::Pressure(_) | Scope::Threats(_) => false,
            };
        Continue(Plan {
            unanswered,
            zones,
            moves: 1,
            is_forced,
            is_narrow,
        })
    }

    #[inline(never)]
    fn score_defences(&self, stones: Stones<N>, cells: Bits<N>, scope: Scope) -> Scores<N> {
        if cells.len() <= 1 {
            return Scores::new();
        }
        scores(&OpenLines::new(&self.geometry, stones), cells, scope)
    }

    /// Notes a win against one defence, or against a pass. It also beats every move outside its
    /// nearest zone, since it would stand with that stone added.
    #[inline]
    fn answer(&self, plan: &mut Plan<N>, moves: u8, zones: &Zones<N>) {
        plan.moves = plan.moves.max(moves);
        plan.zones = plan.zones.union(zones);
        if self.pruning.has(Rule::WinZones) && !plan.unanswered.is_subset(zones.nearest()) {
            plan.unanswered &= zones.nearest();
            plan.zones = plan.zones.union(&zones.after_a_stone());
        }
    }
}
