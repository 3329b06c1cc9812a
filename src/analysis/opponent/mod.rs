//! Chooses a move at some strength. At the top it is a perfect one where that can be proved in time, and
//! else the playing engine's.

mod traps;

use std::cmp::Reverse;
use std::time::Duration;

use fastrand::Rng;
use traps::{TrapSearch, Traps};

use super::advise::{is_out_of_reach, proved_chance};
use super::judge::Judge;
use super::promise::{Candidate, by_promise};
use super::reason::Reasons;
use super::strength::{LONG_SIGHT, Rung};
use super::{Solver, Strength};
use crate::advice::{Chance, Daring, Effort, has_room_for_traps, rank};
use crate::evaluate::playing::Family;
use crate::game::{Cell, Outcome, Player, Position};
use crate::runtime::{Budget, ColdSort};
use crate::search::{Engine, Evaluation, Search, with_node_limit};

/// The time spent on looking for a shorter win than the one in hand.
const HASTE: Duration = Duration::from_millis(50);
/// With no more moves than this to choose from, or under gravity, a look ahead needs no quota.
const FEW_MOVES: usize = 16;
/// With no more empty cells than this, perfect play costs less than the playing engine.
const ENDING: usize = 12;
/// In repeatable play, the nodes for each question of a look ahead, and for the proof of a best move in a
/// position that is within reach, or out of it.
const SIGHT_NODES: u64 = 10_000;
const NEAR_NODES: u64 = 2_000_000;
const FAR_NODES: u64 = 100_000;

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

/// How a solver plays.
#[derive(Clone, Copy, Default)]
pub(super) struct Style {
    strength: Strength,
    /// Without one, the likeliest of the best moves is played.
    seed: Option<u64>,
    daring: Daring,
    /// Whether a search that might not end has a quota of nodes. It then has tables of its own too,
    /// since those of earlier searches would change how far the quota goes.
    is_repeatable: bool,
}

impl Solver {
    /// A solver that shares this one's tables and plays at `level`, which is a [`Strength`] or a
    /// [`Level`](crate::Level). The `seed` picks among the moves that seem equally good.
    #[must_use]
    pub fn with_level(&self, level: impl Into<Strength>, seed: u64) -> Self {
        let mut solver = self.with_limits(self.limits.clone());
        solver.style.strength = level.into();
        solver.style.seed = Some(seed);
        solver
    }

    /// A solver that shares this one's tables, and risks more for a win where a draw is likely but not
    /// proved. That suits a game against a person, and not one against a strong engine. It never gives up a
    /// value that it has proved.
    #[must_use]
    pub fn bold(&self) -> Self {
        let mut solver = self.with_limits(self.limits.clone());
        solver.style.daring = Daring::BOLD;
        solver
    }

    pub(super) fn repeatable(mut self) -> Self {
        self.style.is_repeatable = true;
        self
    }

    /// A move at the solver's level, which is perfect unless [`Self::with_level`] has set another.
    /// `None` if the game is over.
    pub fn choose(&self, position: &Position) -> Option<Choice> {
        let budget = self.limits.start();
        let mover = position.to_move()?;
        let mut rng = Rng::with_seed(self.style.seed.unwrap_or(0));
        let rung = match self.style.strength.draw_rung(&mut rng) {
            Rung::Random => {
                let legal = position.legal_moves();
                return Some(unproved(legal[rng.u64(..legal.len() as u64) as usize]));
            }
            Rung::Advised { .. } if position.empty_cells() <= ENDING => Rung::Perfect,
            rung => rung,
        };
        let quota = self
            .quota(rung, position)
            .filter(|_| self.style.is_repeatable);
        let fresh = quota.map(|_| Self {
            openings: self.openings.clone(),
            ..Self::new(self.limits.clone())
        });
        let solver = fresh.as_ref().unwrap_or(self);
        let mut chooser = Chooser {
            solver,
            search: &solver.search(position.game()),
            position,
            mover,
            candidates: by_promise(position),
            rng: self.style.seed.map(|_| rng),
            budget: &budget,
            quota,
            is_repeatable: self.style.is_repeatable,
        };
        Some(match rung {
            Rung::ShortSighted { sight, among } => chooser.short_sighted(sight, among),
            Rung::Advised { playouts } => chooser.advised(playouts),
            Rung::Random | Rung::Perfect => chooser.perfect(Traps::WhereDrawish),
        })
    }

    /// The nodes for each of a rung's searches, unless they are sure to end soon.
    fn quota(&self, rung: Rung, position: &Position) -> Option<u64> {
        let game = position.game();
        match rung {
            _ if position.empty_cells() <= FEW_MOVES => None,
            Rung::Random | Rung::ShortSighted { sight: ..=3, .. } => None,
            Rung::ShortSighted { .. } | Rung::Advised { .. } => {
                (!game.gravity()).then_some(SIGHT_NODES)
            }
            // Connect Four's book has every position that is slow to solve.
            Rung::Perfect if game.gravity() && self.book(game).is_some() => None,
            Rung::Perfect if is_out_of_reach(position) => Some(FAR_NODES),
            Rung::Perfect => Some(NEAR_NODES),
        }
    }
}

fn unproved(cell: Cell) -> Choice {
    Choice {
        cell,
        proved: Evaluation::default(),
        chance: None,
    }
}

/// `Rng::shuffle` draws a `usize`, and so differs between machines.
fn shuffle(candidates: &mut [Candidate], rng: &mut Option<Rng>) {
    if let Some(rng) = rng {
        candidates.cold_sort_by_key(|_| rng.u64(..));
    }
}

/// The choice of one move in an unfinished position.
struct Chooser<'a> {
    solver: &'a Solver,
    search: &'a Search,
    position: &'a Position,
    mover: Player,
    /// The moves, the likeliest first. There is a foul among them only if all are fouls.
    candidates: Vec<Candidate>,
    rng: Option<Rng>,
    budget: &'a Budget<'a>,
    /// The nodes for each question to the provers.
    quota: Option<u64>,
    /// If so, it may set no time limit of its own.
    is_repeatable: bool,
}

impl Chooser<'_> {
    /// Puts one question to the provers, within `budget` and the quota.
    fn ask<T>(&self, budget: &Budget<'_>, question: impl FnOnce(&Budget<'_>) -> T) -> T {
        match self.quota {
            Some(nodes) => question(&budget.under(&with_node_limit(budget.limits, nodes))),
            None => question(budget),
        }
    }

    /// Looks ahead, trying the first few candidates in a random order.
    fn short_sighted(&mut self, sight: usize, among: usize) -> Choice {
        let likeliest = self.candidates[0].cell;
        let among = among.min(self.candidates.len());
        shuffle(&mut self.candidates[..among], &mut self.rng);
        unproved(self.look_ahead(sight).unwrap_or(likeliest))
    }

    /// Looks ahead, trying the candidates in the playing engine's order.
    fn advised(&mut self, playouts: u32) -> Choice {
        let rng = self.rng.get_or_insert_with(|| Rng::with_seed(0));
        let ranked = rank(self.position, playouts, rng);
        let place = |it: &Candidate| ranked.iter().position(|&cell| cell == it.cell);
        self.candidates
            .cold_sort_by_key(|it| place(it).unwrap_or(usize::MAX));
        let cell = self.look_ahead(LONG_SIGHT);
        unproved(cell.unwrap_or(self.candidates[0].cell))
    }

    /// The first candidate that wins quickest within `sight` plies, or else that puts off a loss for as
    /// long as it can see.
    fn look_ahead(&self, sight: usize) -> Option<Cell> {
        let judge = Judge::new(self.search);
        let wins = |position: &Position, player, plies| {
            self.ask(&self.budget.share(0.3), |budget| {
                judge.wins_within(position, player, plies, budget) == Ok(true)
            })
        };
        let winning = (1..=sight)
            .find(|&plies| wins(self.position, self.mover, plies))
            .and_then(|plies| self.first_in_time(|child| wins(child, self.mover, plies - 1)));
        let safe_for =
            |plies| self.first_in_time(|child| !wins(child, self.mover.opponent(), plies));
        winning.or_else(|| (0..sight).rev().find_map(safe_for))
    }

    /// The first move whose position passes `test`, if that is found before the time is up.
    fn first_in_time(&self, test: impl Fn(&Position) -> bool) -> Option<Cell> {
        let candidates = self.candidates.iter();
        let mut in_time = candidates.take_while(|_| self.budget.check().is_ok());
        Some(in_time.find(|candidate| test(&candidate.child))?.cell)
    }

    /// Proves as much as time allows, and plays by the best of that.
    fn perfect(&mut self, traps: Traps) -> Choice {
        let judge = Judge::at(self.search, self.position, self.budget);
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
        let haste = (is_known && !self.is_repeatable).then_some(HASTE);
        let sets_traps = traps == Traps::WhereDrawish
            && !is_known
            && !self.is_repeatable
            && self.budget.left().is_some()
            && has_room_for_traps(self.position);
        let share = if is_out_of_reach(self.position) && !is_known {
            0.12
        } else if sets_traps {
            0.25
        } else {
            0.8
        };
        let time_to_solve = self.budget.share(share).until(haste);
        let (whole, keeping_move) =
            self.ask(&time_to_solve, |budget| judge.solve(self.position, budget));
        if let Some(win) = in_hand.or_else(own_win)
            && whole.plies.is_none_or(|plies| plies == win.at_most)
        {
            let value = Some(self.mover.into());
            return self.keeping(win.line[0], Evaluation { value, ..whole });
        }
        if sets_traps
            && whole.value == Some(Outcome::Draw)
            && let Some(cell) = self.drawing_trap(&judge)
        {
            return self.keeping(cell, whole);
        }
        if let Some(cell) = self.best_move(&judge, whole, &self.budget.share(0.5).until(haste)) {
            // One draw is as good as another, and a book may go on after only one of them.
            let is_booked_draw = is_known && whole.value == Some(Outcome::Draw);
            let booked = keeping_move.filter(|&own| {
                is_booked_draw && !self.stays_in_book(cell) && self.stays_in_book(own)
            });
            let cell = booked.unwrap_or(cell);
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
        if sets_traps && whole.value.is_none() {
            match self.look_for_trap() {
                TrapSearch::Play(choice) => return choice,
                // The provers had less than their usual share.
                TrapSearch::NotDrawish if !is_out_of_reach(self.position) => {
                    return self.perfect(Traps::Never);
                }
                TrapSearch::NotDrawish | TrapSearch::NoSafeTrap => {}
            }
        }
        self.best_by_estimate(proved, self.budget)
    }

    /// The playing engine's move, in a position of which this much is `proved`.
    fn best_by_estimate(&self, proved: Evaluation, budget: &Budget<'_>) -> Choice {
        let counsel = self
            .solver
            .counsel(self.search, self.position, proved.value);
        let best = &counsel.advise(&[], Effort::MOVE, budget)[0];
        Choice {
            cell: best.cell,
            proved,
            chance: Some(best.chance),
        }
    }

    /// Whether a book has an answer to every reply to the move.
    fn stays_in_book(&self, cell: Cell) -> bool {
        self.position.play(cell).is_ok_and(|child| {
            let mut replies = child.children();
            replies.all(|(_, reply)| self.search.recall(&reply, self.budget).is_some())
        })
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
        shuffle(&mut order, &mut self.rng);
        // Among moves that draw alike, the best against a fallible player leaves most ways to go wrong.
        if self.rng.is_some() && value.winner().is_none() && self.position.empty_cells() <= ENDING {
            order.cold_sort_by_key(|it| Reverse(self.losing_replies(judge, &it.child)));
        }
        // Among moves that lose alike, a block at least asks the winner to see the other threat.
        if value == self.mover.opponent().into() && plies == 2 {
            let reasons = Reasons::new(self.position);
            let has_reason = |candidate: &Candidate| reasons.of(candidate.cell).is_some();
            if let Some(place) = order.iter().position(has_reason) {
                order.swap(0, place);
            }
        }
        self.ask(stage, |budget| {
            for Candidate { cell, child } in order {
                if judge.is_perfect(&child, value, plies, budget).ok()? {
                    return Some(cell);
                }
            }
            None
        })
    }

    fn losing_replies(&self, judge: &Judge<'_>, child: &Position) -> usize {
        let loses = |reply: &Position| judge.wins(reply, self.mover, self.budget) == Ok(true);
        child.children().filter(|(_, reply)| loses(reply)).count()
    }
}
