//! Chooses a move: a perfect one where that can be proved in time, else the playing engine's.

use std::time::Duration;

use fastrand::Rng;

use super::Solver;
use super::advise::{is_out_of_reach, proved_chance};
use super::judge::Judge;
use super::promise::{Candidate, by_promise};
use super::reason::Reasons;
use crate::advice::{Chance, Effort};
use crate::evaluate::playing::Family;
use crate::game::{Cell, Player, Position};
use crate::runtime::Budget;
use crate::search::{Engine, Evaluation, Search};

/// The time spent on looking for a shorter win than the one in hand.
const HASTE: Duration = Duration::from_millis(50);

/// The move that [`Solver::choose`] would play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub cell: Cell,
    /// The position's value, only if the move is proved to keep it.
    pub proved: Evaluation,
    /// The mover's estimated score after it. The lower levels make no estimate.
    pub chance: Option<Chance>,
}

/// How well [`Solver::choose`] plays. [`Solver::with_level`] sets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Level {
    /// It takes a win at once, and otherwise plays at random among the twelve likeliest moves.
    Easy,
    /// It also blocks, and makes a fork if there is one.
    Medium,
    /// It sees seven moves ahead.
    Hard,
    /// It plays a best move where the limits allow that to be proved, and otherwise the one
    /// that [`Solver::advise`] would put first.
    #[default]
    Perfect,
}

/// How a solver plays.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    level: Level,
    /// Without one, the likeliest of the best moves is played.
    seed: Option<u64>,
}

impl Solver {
    /// A solver that shares this one's tables and plays at `level`. The `seed` picks among the moves
    /// that seem equally good.
    #[must_use]
    pub fn with_level(&self, level: Level, seed: u64) -> Self {
        let seed = Some(seed);
        Self {
            style: Style { level, seed },
            ..self.with_limits(self.limits.clone())
        }
    }

    /// A move at the solver's [`Level`], which is perfect unless [`Self::with_level`] has set another.
    /// `None` if the game is over.
    pub fn choose(&self, position: &Position) -> Option<Choice> {
        let budget = self.limits.start();
        let mover = position.to_move()?;
        let mut chooser = Chooser {
            solver: self,
            search: &self.search(position.game()),
            position,
            mover,
            candidates: by_promise(position),
            rng: self.style.seed.map(Rng::with_seed),
            budget: &budget,
        };
        Some(match self.style.level {
            Level::Easy => chooser.short_sighted(1, 12),
            Level::Medium => chooser.short_sighted(3, 5),
            Level::Hard => chooser.short_sighted(7, 2),
            Level::Perfect => chooser.perfect(),
        })
    }
}

/// The choice of one move in an unfinished position.
struct Chooser<'a> {
    solver: &'a Solver,
    search: &'a Search,
    position: &'a Position,
    mover: Player,
    /// Every legal move, the likeliest first.
    candidates: Vec<Candidate>,
    rng: Option<Rng>,
    budget: &'a Budget<'a>,
}

impl Chooser<'_> {
    /// Plays the quickest win within `sight` plies, or else puts off a loss for as long as it can see.
    /// It tries the first `shuffled` candidates in a random order.
    fn short_sighted(&mut self, sight: usize, shuffled: usize) -> Choice {
        let likeliest = self.candidates[0].cell;
        let shuffled = shuffled.min(self.candidates.len());
        if let Some(rng) = &mut self.rng {
            rng.shuffle(&mut self.candidates[..shuffled]);
        }
        let judge = Judge::new(self.search);
        let wins = |position: &Position, player, plies| {
            judge.wins_within(position, player, plies, &self.budget.share(0.3)) == Ok(true)
        };
        let winning = (1..=sight)
            .find(|&plies| wins(self.position, self.mover, plies))
            .and_then(|plies| self.first_in_time(|child| wins(child, self.mover, plies - 1)));
        let safe_for =
            |plies| self.first_in_time(|child| !wins(child, self.mover.opponent(), plies));
        let safest = || (0..sight).rev().find_map(safe_for);
        Choice {
            cell: winning.or_else(safest).unwrap_or(likeliest),
            proved: Evaluation::default(),
            chance: None,
        }
    }

    /// The first move whose position passes `test`, if that is found before the time is up.
    fn first_in_time(&self, test: impl Fn(&Position) -> bool) -> Option<Cell> {
        let candidates = self.candidates.iter();
        let mut in_time = candidates.take_while(|_| self.budget.check().is_ok());
        Some(in_time.find(|candidate| test(&candidate.child))?.cell)
    }

    /// Proves as much as time allows, and plays by the best of that.
    fn perfect(&mut self) -> Choice {
        let status = self.position.status_within(&self.budget.share(0.1));
        let judge = Judge::with_status(self.search, status.ok());
        // The mover's wins take an odd number of plies.
        let own_win = || {
            self.search
                .forced_win(self.position, &self.budget.share(0.8))
                .filter(|win| win.at_most % 2 == 1)
        };
        // A win in hand is followed to its end, since another might not be found again in time.
        let in_hand = own_win();
        let is_known = in_hand.is_some()
            || self
                .search
                .recall(self.position, &self.budget.share(0.1))
                .is_some();
        let haste = is_known.then_some(HASTE);
        let share = if is_out_of_reach(self.position) && !is_known {
            0.12
        } else {
            0.8
        };
        let time_to_solve = self.budget.share(share).until(haste);
        let (whole, keeping_move) = judge.solve(self.position, &time_to_solve);
        if let Some(win) = in_hand.or_else(own_win)
            && whole.plies.is_none_or(|plies| plies == win.at_most)
        {
            let value = Some(self.mover.into());
            return self.keeping(win.line[0], Evaluation { value, ..whole });
        }
        if let Some(cell) = self.best_move(&judge, whole, &self.budget.share(0.5).until(haste)) {
            return self.keeping(cell, whole);
        }
        // In a lost position every move keeps the value, so the engine picks one that is hard to refute.
        let proved = Evaluation {
            plies: None,
            ..whole
        };
        if let Some(cell) = keeping_move
            && whole.value != Some(self.mover.opponent().into())
        {
            return self.keeping(cell, proved);
        }
        // The engine thinks every central first move wins, and so might not take the middle itself.
        if self.position.ply() == 0 && Family::of(self.position.game()) == Some(Family::Open) {
            return self.keeping(self.candidates[0].cell, Evaluation::default());
        }
        let counsel = self.solver.counsel(self.search, self.position, whole.value);
        let best = &counsel.advise(&[], Effort::MOVE, self.budget)[0];
        Choice {
            cell: best.cell,
            proved,
            chance: Some(best.chance),
        }
    }

    /// The choice of a move that keeps what is `proved`.
    fn keeping(&self, cell: Cell, proved: Evaluation) -> Choice {
        let chance = proved.value.map(|value| proved_chance(self.mover, value));
        Choice {
            cell,
            proved,
            chance,
        }
    }

    /// A move that keeps the value and the plies, if those are known and one is found in time.
    fn best_move(
        &mut self,
        judge: &Judge<'_>,
        whole: Evaluation,
        stage: &Budget<'_>,
    ) -> Option<Cell> {
        let (value, plies) = whole.value.zip(whole.plies)?;
        let mut order = self.candidates.clone();
        if let Some(rng) = &mut self.rng {
            rng.shuffle(&mut order);
        }
        // Among moves that lose alike, a block at least asks the winner to see the other threat.
        if value == self.mover.opponent().into() && plies == 2 {
            let reasons = Reasons::new(self.position);
            let has_reason = |candidate: &Candidate| reasons.of(candidate.cell).is_some();
            if let Some(place) = order.iter().position(has_reason) {
                order.swap(0, place);
            }
        }
        for Candidate { cell, child } in order {
            if judge.is_perfect(&child, value, plies, stage).ok()? {
                return Some(cell);
            }
        }
        None
    }
}
