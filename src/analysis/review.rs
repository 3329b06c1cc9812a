//! A game, move by move.

use serde::Serialize;

use super::Solver;
use super::judge::Judge;
use crate::game::{Cell, MoveError, Outcome, Player, Position, Status};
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
    /// In the order of play.
    pub moves: Vec<ReviewedMove>,
    /// The numbers of the moves proved to have given a result away.
    pub mistakes: Vec<usize>,
    /// The number of the first move after which its player is proved to lose.
    pub first_losing: Option<usize>,
    /// The move after which nobody could win any more; 0 if nobody ever could.
    pub dead_draw_at: Option<usize>,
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
        ["best", "slower_win", "faster_loss", "mistake"][self as usize]
    }
}

impl Solver {
    /// How the move to `cell` compares with perfect play, or `None` if a limit left that unknown.
    ///
    /// # Errors
    /// If the rules forbid the move.
    pub fn judge(&self, position: &Position, cell: Cell) -> Result<Option<Verdict>, MoveError> {
        let (child, mover) = (position.play(cell)?, position.mover());
        let (search, budget) = (self.search(position.game()), self.limits.start());
        let [mut before, mut after] = [position, &child].map(|position| Evaluation {
            value: search.value(position, &budget).ok(),
            plies: None,
        });
        if before.value.is_some() && before.value == after.value {
            [before, after] = [position, &child].map(|position| search.evaluate(position, &budget));
        }
        Ok(verdict(mover, before, after))
    }

    /// Judges each of `moves`, played from `start`. It works back from the end, so on a board too
    /// large to solve from the start the early moves are unknown.
    ///
    /// # Errors
    /// At the first move that the rules forbid.
    pub fn review(&self, start: &Position, moves: &[Cell]) -> Result<Review, MoveError> {
        let mut positions = vec![*start];
        for (at, &cell) in moves.iter().enumerate() {
            positions.push(positions[at].play(cell)?);
        }
        Ok(Review::of(
            &positions,
            moves,
            &self.search(start.game()),
            &self.limits.start(),
        ))
    }
}

impl Review {
    fn of(positions: &[Position], moves: &[Cell], search: &Search, budget: &Budget<'_>) -> Self {
        let mover = |at: usize| positions[at].mover();
        let status_budget = budget.share(0.1);
        let statuses: Vec<_> = positions
            .iter()
            .map(|position| position.status_within(&status_budget).ok())
            .collect();
        let judge = |ply: usize| Judge {
            search,
            is_dead: statuses[ply] == Some(Status::DeadDraw),
        };

        // From the end, where positions are easy and what they prove helps with the earlier ones.
        // All values come before any distances, which matter less and cost more.
        let mut found = vec![Evaluation::default(); positions.len()];
        let stage = budget.share(0.7);
        for (ply, position) in positions.iter().enumerate().rev() {
            let later = found.get(ply + 1).and_then(|later| later.value);
            let won_by_the_move_played = later.filter(|&value| value == mover(ply).into());
            let is_affordable =
                position.outcome().is_some() || ply + 1 == positions.len() || stage.check().is_ok();
            found[ply].value = match won_by_the_move_played {
                _ if judge(ply).is_dead => Some(Outcome::Draw),
                None if is_affordable => search.value(position, &stage.share(0.8)).ok(),
                value => value,
            };
        }
        let stage = budget.share(0.6);
        for (ply, position) in positions.iter().enumerate().rev() {
            found[ply].plies = match found[ply].value {
                Some(Outcome::Draw) => Some(position.empty_cells()),
                Some(_) if position.outcome().is_some() || stage.check().is_ok() => {
                    search.evaluate(position, &stage.share(0.8)).plies
                }
                _ => None,
            };
        }

        let review_move = |(ply, &cell): (usize, &Cell)| {
            let (player, before, after) = (mover(ply), found[ply], found[ply + 1]);
            let verdict = verdict(player, before, after);
            let instead = verdict.and_then(|verdict| match verdict {
                Verdict::Best => Some(Vec::new()),
                _ => judge(ply)
                    .best_moves(&positions[ply], before, &[], &budget.share(0.5))
                    .ok(),
            });
            ReviewedMove {
                number: ply + 1,
                player,
                cell,
                before,
                after,
                status: statuses[ply + 1],
                verdict,
                instead,
                line: verdict
                    .filter(|&verdict| verdict != Verdict::Mistake)
                    .map(|_| Vec::new()),
            }
        };
        let mut moves: Vec<_> = moves.iter().enumerate().rev().map(review_move).collect();
        for played in moves
            .iter_mut()
            .filter(|played| played.verdict == Some(Verdict::Mistake))
        {
            let ply = played.number - 1;
            played.line = judge(ply)
                .best_line(&positions[ply], played.before, &budget.share(0.5))
                .ok();
        }
        moves.reverse();
        let first_dead = statuses
            .iter()
            .position(|&status| status == Some(Status::DeadDraw));
        Self {
            board: positions[moves.len()],
            status: statuses[moves.len()],
            mistakes: moves
                .iter()
                .filter(|played| played.verdict == Some(Verdict::Mistake))
                .map(|played| played.number)
                .collect(),
            first_losing: moves
                .iter()
                .find(|played| played.after.value == Some(played.player.opponent().into()))
                .map(|played| played.number),
            dead_draw_at: first_dead.filter(|&ply| ply == 0 || statuses[ply - 1].is_some()),
            moves,
        }
    }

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
