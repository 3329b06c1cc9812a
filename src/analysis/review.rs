//! A game, move by move.

use serde::Serialize;

use super::Solver;
use super::advise::is_out_of_reach;
use super::estimates::{self, Estimates};
use super::judge::Judge;
use crate::advice::Chance;
use crate::game::{Cell, Foul, MoveError, Outcome, Player, Position, Status};
use crate::runtime::Budget;
use crate::search::{Engine, Evaluation, Search};

/// What [`Solver::review`] found. Whatever a limit left unproved is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// After the last move.
    pub board: Position,
    /// After the last move.
    pub status: Option<Status>,
    /// Under renju, the foul by which the last move ended the game.
    pub foul: Option<Foul>,
    /// In the order of play.
    pub moves: Vec<ReviewedMove>,
    /// The numbers of the moves proved to have given a result away.
    pub mistakes: Vec<usize>,
    /// The number of the first move after which its player is proved to lose.
    pub first_losing: Option<usize>,
    /// The number of the first move before which its player had a proved win, and after which the value is unknown.
    /// That is where they left the proved path. The move may win all the same.
    pub left_proved_path: Option<usize>,
    /// The move after which nobody could win any more; 0 if nobody ever could.
    pub dead_draw_at: Option<usize>,
    /// The number of the move that most decided the game: the last proved mistake, or else the loser's
    /// largest estimated loss. In an unfinished game, the loser is whoever stands worse. It is `None` if no mistake
    /// is proved and the loser never stood clearly better.
    pub turning_point: Option<usize>,
}

/// One move of a [`Review`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// From 1.
    pub number: usize,
    /// Who made it.
    pub player: Player,
    /// Where.
    pub cell: Cell,
    /// The position before it.
    pub before: Evaluation,
    /// The position after it.
    pub after: Evaluation,
    /// After the move.
    pub status: Option<Status>,
    /// How it compares with perfect play.
    pub verdict: Option<Verdict>,
    /// The best moves, if this was not one.
    pub instead: Option<Vec<Cell>>,
    /// For a mistake, perfect play from the position before it; otherwise empty.
    pub line: Option<Vec<Cell>>,
    /// A's estimated score after the move.
    pub chance: Chance,
    /// A move that is clearly better, by proof or by estimate.
    pub advice: Option<Cell>,
}

/// How a move compares with perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// It has the best value and the best plies.
    Best,
    /// It still wins, but later.
    SlowerWin,
    /// The game was lost, and it loses sooner.
    FasterLoss,
    /// The value changed.
    Mistake,
}

impl Verdict {
    /// As JSON has it, such as `slower_win`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Best => "best",
            Self::SlowerWin => "slower_win",
            Self::FasterLoss => "faster_loss",
            Self::Mistake => "mistake",
        }
    }
}

impl Solver {
    /// How the move to `cell` compares with perfect play, or `None` if a limit left that unknown.
    ///
    /// # Errors
    /// If the rules forbid the move.
    pub fn judge(&self, position: &Position, cell: Cell) -> Result<Option<Verdict>, MoveError> {
        let child = position.play(cell)?;
        let budget = self.limits.start();
        let search = self.search(position.game());
        let [mut before, mut after] = [position, &child].map(|position| Evaluation {
            value: search.value(position, &budget).ok(),
            plies: None,
        });
        // The plies cost more, and matter only if the move keeps the value.
        if before.value.is_some() && before.value == after.value {
            [before, after] = [position, &child].map(|position| search.evaluate(position, &budget));
        }
        Ok(verdict(position.mover(), before, after))
    }

    /// Judges each of `moves`, played from `start`. It works back from the end, so on a board too
    /// large to solve from the start the early moves have only estimates.
    ///
    /// # Errors
    /// At the first move that the rules forbid.
    pub fn review(&self, start: &Position, moves: &[Cell]) -> Result<Review, MoveError> {
        let mut positions = vec![*start];
        for (at, &cell) in moves.iter().enumerate() {
            positions.push(positions[at].play(cell)?);
        }
        let budget = self.limits.start();
        let search = self.search(start.game());
        let mut reviewer = Reviewer::new(&search, &positions, &budget.share(0.1));
        // All values come before any plies, which matter less and cost more.
        reviewer.find_values(&budget.share(if is_out_of_reach(start) { 0.3 } else { 0.7 }));
        let values: Vec<_> = reviewer.found.iter().map(|found| found.value).collect();
        let share = if is_out_of_reach(start) { 0.85 } else { 0.5 };
        let estimates = self.estimate(&search, &positions, moves, &values, &budget.share(share));
        reviewer.find_plies(&budget.share(0.6));
        Ok(reviewer.review(moves, &estimates, &budget))
    }
}

/// What has been found about each position of a game. Every pass works back from the end, where
/// positions are easy and what they prove helps with the earlier ones.
struct Reviewer<'a> {
    search: &'a Search,
    positions: &'a [Position],
    statuses: Vec<Option<Status>>,
    found: Vec<Evaluation>,
}

impl<'a> Reviewer<'a> {
    fn new(search: &'a Search, positions: &'a [Position], budget: &Budget<'_>) -> Self {
        let status = |position: &Position| position.status_within(budget).ok();
        Self {
            search,
            positions,
            statuses: positions.iter().map(status).collect(),
            found: vec![Evaluation::default(); positions.len()],
        }
    }

    fn judge(&self, ply: usize) -> Judge<'a> {
        Judge::with_status(self.search, self.statuses[ply])
    }

    fn find_values(&mut self, stage: &Budget<'_>) {
        for (position, found) in self.positions.iter().zip(&mut self.found) {
            found.value = self.search.recall(position, &stage.share(0.5));
        }
        for (ply, position) in self.positions.iter().enumerate().rev() {
            let later = self.found.get(ply + 1).and_then(|later| later.value);
            let is_last = ply + 1 == self.positions.len();
            self.found[ply].value = if self.judge(ply).is_dead {
                Some(Outcome::Draw)
            } else if self.found[ply].value.is_some() {
                continue;
            } else if later == Some(position.mover().into()) {
                // The move that was played wins.
                later
            } else if is_last || stage.check().is_ok() {
                self.search.value(position, &stage.share(0.8)).ok()
            } else {
                None
            };
        }
    }

    fn find_plies(&mut self, stage: &Budget<'_>) {
        for (position, found) in self.positions.iter().zip(&mut self.found).rev() {
            found.plies = match found.value {
                Some(Outcome::Draw) => Some(position.empty_cells()),
                Some(_) if position.outcome().is_some() || stage.check().is_ok() => {
                    self.search.evaluate(position, &stage.share(0.8)).plies
                }
                _ => None,
            };
        }
    }

    /// It leaves a mistake's line for later.
    fn review_move(
        &self,
        ply: usize,
        cell: Cell,
        estimates: &Estimates,
        budget: &Budget<'_>,
    ) -> ReviewedMove {
        let position = &self.positions[ply];
        let before = self.found[ply];
        let after = self.found[ply + 1];
        let verdict = verdict(position.mover(), before, after);
        let instead = match verdict {
            None => None,
            Some(Verdict::Best) => Some(Vec::new()),
            Some(_) => self
                .judge(ply)
                .best_moves(position, before, &[], &budget.share(0.5))
                .ok(),
        };
        let best = instead
            .iter()
            .flatten()
            .next()
            .filter(|_| verdict == Some(Verdict::Mistake));
        let advice = best.copied().or(estimates.better_moves[ply]);
        let needs_no_line = verdict.is_some_and(|verdict| verdict != Verdict::Mistake);
        ReviewedMove {
            number: ply + 1,
            player: position.mover(),
            cell,
            before,
            after,
            status: self.statuses[ply + 1],
            verdict,
            instead,
            line: needs_no_line.then(Vec::new),
            chance: estimates.chances[ply + 1],
            advice,
        }
    }

    fn review(&self, cells: &[Cell], estimates: &Estimates, budget: &Budget<'_>) -> Review {
        let review_move = |(ply, &cell)| self.review_move(ply, cell, estimates, budget);
        let mut moves: Vec<_> = cells.iter().enumerate().rev().map(review_move).collect();
        let is_mistake = |played: &ReviewedMove| played.verdict == Some(Verdict::Mistake);
        for played in moves.iter_mut().filter(|played| is_mistake(played)) {
            let ply = played.number - 1;
            let judge = self.judge(ply);
            let line = judge.best_line(&self.positions[ply], played.before, &budget.share(0.5));
            played.line = line.ok();
        }
        moves.reverse();
        let mistakes = moves.iter().filter(|played| is_mistake(played));
        let mistakes: Vec<_> = mistakes.map(|played| played.number).collect();
        let largest_loss = || estimates::largest_loss(self.positions, &estimates.chances);
        let loses =
            |played: &&ReviewedMove| played.after.value == Some(played.player.opponent().into());
        let leaves_path = |played: &&ReviewedMove| {
            played.before.value == Some(played.player.into()) && played.after.value.is_none()
        };
        let first_dead = (0..=cells.len()).find(|&ply| self.judge(ply).is_dead);
        Review {
            board: self.positions[cells.len()],
            status: self.statuses[cells.len()],
            foul: self.positions[cells.len()].foul(),
            turning_point: mistakes.last().copied().or_else(largest_loss),
            mistakes,
            first_losing: moves.iter().find(loses).map(|played| played.number),
            left_proved_path: moves.iter().find(leaves_path).map(|played| played.number),
            // If the status before it is unknown, the game may have died sooner.
            dead_draw_at: first_dead.filter(|&ply| ply == 0 || self.statuses[ply - 1].is_some()),
            moves,
        }
    }
}

impl Review {
    /// Whether everything was proved.
    pub fn is_complete(&self) -> bool {
        let is_known = |played: &ReviewedMove| {
            played.before.plies.and(played.after.plies).is_some()
                && played.status.is_some()
                && played.instead.is_some()
        };
        self.status.is_some() && self.moves.iter().all(is_known)
    }
}

fn verdict(mover: Player, before: Evaluation, after: Evaluation) -> Option<Verdict> {
    let value = before.value?;
    Some(if after.value? != value {
        Verdict::Mistake
    } else if after.plies? + 1 == before.plies? {
        Verdict::Best
    } else if value == mover.into() {
        Verdict::SlowerWin
    } else {
        Verdict::FasterLoss
    })
}
