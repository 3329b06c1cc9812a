//! Normal play without gravity: the value from two questions, "can this player force a win?"
//!
//! A search to the end of the game proves either answer, but on an open board it may never come
//! back, while a search for short or forcing wins can only ever say yes. So they take turns, with
//! quotas of nodes that double. The tables carry each one's work over to its next turn.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::pruning::{Pruning, Rule};
use super::strong::{Finding, Scope, StrongGame};
use super::worker::{self, Worker};
use super::{Desk, Engine, Evaluation, Goal, Link, Proved, certify};
use crate::game::{Cell, Monotone, Outcome, Player, Position, off_centre};
use crate::runtime::{Budget, Stopped};

const FIRST_QUOTA: u64 = 1 << 12;

pub(super) struct MonotoneEngine<const N: usize> {
    game: StrongGame<N>,
    pruning: Pruning,
    nodes: AtomicU64,
}

#[derive(Clone, Copy)]
enum Method {
    ToTheEnd,
    ForcingWins,
    ShortWins,
}

/// The order of the methods, and by how much to divide the quota of each.
const NARROW_BOARD: [(Method, u64); 3] = [
    (Method::ToTheEnd, 1),
    (Method::ForcingWins, 16),
    (Method::ShortWins, 32),
];
const OPEN_BOARD: [(Method, u64); 3] = [
    (Method::ForcingWins, 1),
    (Method::ShortWins, 8),
    (Method::ToTheEnd, 16),
];

/// For each player as attacker, what has been found.
type Findings = [Finding; 2];

impl<const N: usize> MonotoneEngine<N> {
    pub(super) fn new(game: Monotone, bytes: u64, pruning: Pruning) -> Self {
        Self {
            game: StrongGame::new(game, bytes, pruning),
            pruning,
            nodes: AtomicU64::new(0),
        }
    }

    /// Searches until one of `attackers` wins, all are held, or the budget ends.
    fn settle(&self, position: &Position, attackers: &[Player], budget: &Budget<'_>) -> Findings {
        let mut findings = [Finding::NotFound; 2];
        // Strategy stealing: had B a winning strategy, A could play anywhere and then follow it,
        // since the spare stone never hurts. So no first move loses.
        if position.ply() == 0 && self.pruning.has(Rule::Stealing) {
            findings[Player::B.index()] = Finding::Hold { cell: None };
        }
        let mut quota = FIRST_QUOTA;
        while attackers
            .iter()
            .any(|attacker| findings[attacker.index()] == Finding::NotFound)
        {
            for &attacker in attackers {
                let finding = &mut findings[attacker.index()];
                if *finding == Finding::NotFound {
                    match self.take_turns(position, attacker, quota, budget) {
                        Ok(found) => *finding = found,
                        Err(Stopped) => return findings,
                    }
                }
                if matches!(finding, Finding::Win { .. }) {
                    return findings;
                }
            }
            quota = quota.saturating_mul(2);
        }
        findings
    }

    fn take_turns(
        &self,
        position: &Position,
        attacker: Player,
        quota: u64,
        budget: &Budget<'_>,
    ) -> Result<Finding, Stopped> {
        let is_open = self.game.is_wide_open(position.board(), attacker);
        for (method, divisor) in if is_open { OPEN_BOARD } else { NARROW_BOARD } {
            let job = |worker: &mut Worker<'_>| self.apply(method, position, attacker, worker);
            match worker::run(budget, quota / divisor, &self.nodes, &job) {
                Ok(Finding::NotFound) | Err(Stopped) => budget.check()?,
                found => return found,
            }
        }
        Ok(Finding::NotFound)
    }

    fn apply(
        &self,
        method: Method,
        position: &Position,
        attacker: Player,
        worker: &mut Worker<'_>,
    ) -> Result<Finding, Stopped> {
        let most = moves_left(position, attacker);
        match method {
            Method::ToTheEnd => self.deepen(position, attacker, [Scope::Any], worker),
            Method::ForcingWins if self.pruning.has(Rule::ThreatSequences) => {
                let efforts =
                    std::iter::successors(Some(1u8), |effort| effort.checked_add(1 + effort / 12));
                let scopes = efforts
                    .take_while(|effort| effort / 2 <= most)
                    .map(Scope::Pressure);
                self.deepen(position, attacker, scopes, worker)
            }
            Method::ForcingWins => Ok(Finding::NotFound),
            Method::ShortWins => {
                self.deepen(position, attacker, (1..=most).map(Scope::Within), worker)
            }
        }
    }

    /// What the first of `scopes` to find anything finds.
    fn deepen(
        &self,
        position: &Position,
        attacker: Player,
        scopes: impl IntoIterator<Item = Scope>,
        worker: &mut Worker<'_>,
    ) -> Result<Finding, Stopped> {
        for scope in scopes {
            match self
                .game
                .search(position.board(), attacker, scope, worker)?
            {
                Finding::NotFound => {}
                found => return Ok(found),
            }
        }
        Ok(Finding::NotFound)
    }

    /// The fewest moves in which `attacker` wins, if that is at most `most`.
    fn shortest_win(
        &self,
        position: &Position,
        attacker: Player,
        most: u8,
        budget: &Budget<'_>,
    ) -> Result<Option<u8>, Stopped> {
        let job = |worker: &mut Worker<'_>| {
            self.deepen(position, attacker, (1..=most).map(Scope::Within), worker)
        };
        Ok(match worker::run(budget, u64::MAX, &self.nodes, &job)? {
            Finding::Win { moves, .. } => Some(moves),
            Finding::Hold { .. } | Finding::NotFound => None,
        })
    }

    fn settle_both(&self, position: &Position, budget: &Budget<'_>) -> Findings {
        let mover = Player::at_ply(position.ply());
        self.settle(position, &[mover, mover.opponent()], budget)
    }
}

fn moves_left(position: &Position, player: Player) -> u8 {
    position.game().moves_left(player, position.ply()) as u8
}

/// The plies that pass before `player`'s next move.
fn wait(position: &Position, player: Player) -> usize {
    usize::from(Player::at_ply(position.ply()) != player)
}

fn solution(position: &Position, findings: Findings) -> Result<(Outcome, Cell), Stopped> {
    let last_mover = Player::at_ply(position.ply()).opponent();
    let (value, cell) = match (findings, findings[last_mover.index()]) {
        ([Finding::Win { cell, .. }, _], _) => (Outcome::A, cell),
        ([_, Finding::Win { cell, .. }], _) => (Outcome::B, cell),
        ([Finding::Hold { .. }, Finding::Hold { .. }], Finding::Hold { cell }) => {
            (Outcome::Draw, cell)
        }
        _ => return Err(Stopped),
    };
    let game = position.game();
    let any_move = || {
        let moves = position.legal_moves().into_iter();
        moves.min_by_key(|&cell| off_centre(game, cell))
    };
    Ok((
        value,
        cell.map(|cell| game.cell(cell))
            .or_else(any_move)
            .ok_or(Stopped)?,
    ))
}

impl<const N: usize> Engine for MonotoneEngine<N> {
    fn prove(&self, position: &Position, budget: &Budget<'_>) -> Proved {
        let findings = self.settle_both(position, budget);
        let is_held = |player: &Player| matches!(findings[player.index()], Finding::Hold { .. });
        match solution(position, findings) {
            Ok((value, cell)) => Proved::solved(value, cell),
            Err(Stopped) => Proved::ruling_out(Player::BOTH.into_iter().filter(is_held)),
        }
    }

    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        let findings = self.settle_both(position, budget);
        let value = solution(position, findings).ok().map(|(value, _)| value);
        let plies = match value
            .and_then(Outcome::winner)
            .map(|winner| (winner, findings[winner.index()]))
        {
            Some((winner, Finding::Win { moves, .. })) => {
                let shorter = self.shortest_win(position, winner, moves - 1, budget).ok();
                shorter.map(|shorter| {
                    2 * usize::from(shorter.unwrap_or(moves)) - 1 + wait(position, winner)
                })
            }
            _ => value.map(|_| position.empty_cells()),
        };
        Evaluation { value, plies }
    }

    fn wins_within(
        &self,
        position: &Position,
        player: Player,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        if plies >= position.empty_cells() {
            return match self.settle(position, &[player], budget)[player.index()] {
                Finding::Win { .. } => Ok(true),
                Finding::Hold { .. } => Ok(false),
                Finding::NotFound => Err(Stopped),
            };
        }
        let most = (plies + 1 - wait(position, player)) / 2;
        Ok(self
            .shortest_win(position, player, most as u8, budget)?
            .is_some())
    }

    fn certify(
        &self,
        position: &Position,
        goal: Goal,
        desk: Desk<'_, '_>,
    ) -> Result<Link, Stopped> {
        certify::write(position, goal, Some(&self.game.weak), desk)
    }

    fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}
