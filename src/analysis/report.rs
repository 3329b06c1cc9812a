//! Everything about one position, the most wanted facts first in case time runs out.

use serde::Serialize;

use super::merit;
use crate::bits::MAX_WORDS;
use crate::geometry::Symmetry;
use crate::limits::{Budget, Stopped};
use crate::position::Position;
use crate::rules::{Cell, Outcome, Player, Status};
use crate::search::{Evaluation, Search};

/// What [`Solver::analyse`](super::Solver::analyse) found. Whatever a limit left unproved is `None`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Analysis {
    /// The position analysed.
    pub board: Position,
    /// Whose turn it is; `None` here means that the game is over.
    pub to_move: Option<Player>,
    /// What has happened so far.
    pub status: Option<Status>,
    /// Who wins at least one legal continuation; for a finished game, its winner.
    pub can_win: Option<Vec<Player>>,
    /// The result under perfect play.
    pub value: Option<Outcome>,
    /// The moves left under perfect play. For a draw, the empty cells.
    pub plies: Option<usize>,
    /// Every move with the best value and plies.
    pub best: Option<Vec<Cell>>,
    /// Every legal move, row by row from the top left.
    pub moves: Vec<MoveValue>,
    /// Perfect play to the end of the game.
    pub line: Option<Vec<Cell>>,
    /// For a winnable position, legal moves that end with a winner; otherwise empty.
    pub witness: Option<Vec<Cell>>,
}

/// What one move leads to under perfect play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move.
    pub cell: Cell,
    /// The result.
    pub value: Option<Outcome>,
    /// The moves until then, counting this one.
    pub plies: Option<usize>,
}

impl Analysis {
    /// Whether everything was proved.
    pub fn is_complete(&self) -> bool {
        let lists = [&self.best, &self.line, &self.witness];
        self.status.is_some()
            && self.can_win.is_some()
            && self.plies.is_some()
            && lists.iter().all(|list| list.is_some())
            && self.moves.iter().all(|option| option.plies.is_some())
    }
}

pub(crate) fn analyse(search: &Search, position: &Position, budget: &Budget<'_>) -> Analysis {
    let status = position.status_within(&budget.share(0.25)).ok();
    let wins = Player::BOTH.map(|player| position.winning_continuation(player, &budget.share(0.1)));
    let can_win = match &wins {
        [Ok(a), Ok(b)] => Some(
            Player::BOTH
                .into_iter()
                .zip([a, b])
                .filter_map(|(player, win)| win.as_ref().map(|_| player))
                .collect(),
        ),
        _ => None,
    };
    let shortest = wins.into_iter().flatten().flatten().min_by_key(Vec::len);
    let witness = shortest.or_else(|| {
        status
            .filter(|&status| status != Status::Winnable)
            .map(|_| Vec::new())
    });

    let judge = Judge {
        search,
        is_dead: status == Some(Status::DeadDraw),
    };
    let mut whole = match judge.is_dead || search.value(position, &budget.share(0.8)).is_ok() {
        true => judge.evaluate(position, &budget.share(0.6)),
        false => Evaluation::default(),
    };
    let mut line = judge.best_line(position, whole, &budget.share(0.4)).ok();
    let moves = judge.move_values(position, whole, budget);
    if whole.plies.is_none() {
        whole = from_moves(position, &moves, whole);
    }
    if line.is_none() {
        line = judge.best_line(position, whole, budget).ok();
    }
    Analysis {
        board: *position,
        to_move: position.to_move(),
        status,
        can_win,
        value: whole.value,
        plies: whole.plies,
        best: judge.best_moves(position, whole, &moves, budget).ok(),
        moves,
        line,
        witness,
    }
}

pub(super) fn best_moves(
    search: &Search,
    position: &Position,
    budget: &Budget<'_>,
) -> Result<Vec<Cell>, Stopped> {
    let judge = Judge {
        search,
        is_dead: false,
    };
    judge.best_moves(position, judge.evaluate(position, budget), &[], budget)
}

/// What the moves prove about the position, on top of what is `known`.
fn from_moves(position: &Position, moves: &[MoveValue], known: Evaluation) -> Evaluation {
    let mover = Player::at_ply(position.ply());
    let best_of = |known: fn(&MoveValue) -> Option<(Outcome, usize)>| {
        let all: Vec<_> = moves.iter().map(known).collect::<Option<_>>()?;
        all.into_iter()
            .max_by_key(|&(value, plies)| merit(mover, value, plies))
    };
    let win = moves
        .iter()
        .filter_map(|option| option.value)
        .find(|&value| value == mover.into());
    let value = known
        .value
        .or(win)
        .or_else(|| Some(best_of(|option| Some((option.value?, 0)))?.0));
    let plies = match value {
        Some(Outcome::Draw) => Some(position.empty_cells()),
        _ => best_of(|option| option.value.zip(option.plies)).map(|(_, plies)| plies),
    };
    Evaluation { value, plies }
}

struct Judge<'a> {
    search: &'a Search,
    /// Every continuation is a draw, so nothing needs a search.
    is_dead: bool,
}

impl Judge<'_> {
    fn evaluate(&self, position: &Position, budget: &Budget<'_>) -> Evaluation {
        if self.is_dead {
            return Evaluation {
                value: Some(Outcome::Draw),
                plies: Some(position.empty_cells()),
            };
        }
        self.search.evaluate(position, budget)
    }

    /// Whether moving from a position with this `value` and `plies` to `child` is perfect play. No
    /// move does better than the position, so one yes-or-no question settles it.
    fn keeps(
        &self,
        child: &Position,
        value: Outcome,
        plies: usize,
        budget: &Budget<'_>,
    ) -> Result<bool, Stopped> {
        let replier = Player::at_ply(child.ply());
        Ok(match value.winner() {
            None => self.is_dead || !self.search.wins(child, replier, budget)?,
            Some(winner) if winner == replier => {
                plies < 2 || !self.search.wins_within(child, winner, plies - 2, budget)?
            }
            Some(winner) => self.search.wins_within(child, winner, plies - 1, budget)?,
        })
    }

    fn best_moves(
        &self,
        position: &Position,
        whole: Evaluation,
        known: &[MoveValue],
        budget: &Budget<'_>,
    ) -> Result<Vec<Cell>, Stopped> {
        let (value, plies) = whole.value.zip(whole.plies).ok_or(Stopped)?;
        let mut best = Vec::new();
        for (at, (cell, child)) in position.children().enumerate() {
            let is_best = match known.get(at).map(|option| (option.value, option.plies)) {
                Some((Some(other), _)) if other != value => false,
                Some((_, Some(length))) => length == plies,
                _ => self.keeps(&child, value, plies, budget)?,
            };
            best.extend(is_best.then_some(cell));
        }
        Ok(best)
    }

    /// At each turn the first best move, so the line depends on neither threads nor tables.
    fn best_line(
        &self,
        position: &Position,
        whole: Evaluation,
        budget: &Budget<'_>,
    ) -> Result<Vec<Cell>, Stopped> {
        let (value, plies) = whole.value.zip(whole.plies).ok_or(Stopped)?;
        let (mut position, mut line) = (*position, Vec::new());
        for left in (1..=plies).rev() {
            let step = |(cell, child)| {
                self.keeps(&child, value, left, budget)
                    .map(|kept| kept.then_some((cell, child)))
                    .transpose()
            };
            let (cell, child) = position.children().find_map(step).ok_or(Stopped)??;
            line.push(cell);
            position = child;
        }
        Ok(line)
    }

    /// Goes round the moves still unproved, so that one hard move cannot starve the easy ones.
    fn move_values(
        &self,
        position: &Position,
        whole: Evaluation,
        budget: &Budget<'_>,
    ) -> Vec<MoveValue> {
        let group = Symmetry::group(position.game());
        let mut classes: Vec<(_, Position, Evaluation)> = Vec::new();
        let mut class_of = |child: Position| {
            let class = child.board::<MAX_WORDS>().canonical(&group);
            classes
                .iter()
                .position(|(known, ..)| *known == class)
                .unwrap_or_else(|| {
                    // If the mover loses, every move loses.
                    let value = whole
                        .value
                        .filter(|&value| value == Player::at_ply(child.ply()).into());
                    classes.push((class, child, Evaluation { value, plies: None }));
                    classes.len() - 1
                })
        };
        let moves: Vec<_> = position
            .children()
            .map(|(cell, child)| (cell, class_of(child)))
            .collect();

        for round in 0.. {
            let mut open: Vec<_> = classes
                .iter_mut()
                .filter(|(.., known)| known.plies.is_none())
                .collect();
            if open.is_empty() || round == MAX_ROUNDS || round > 0 && budget.check().is_err() {
                break;
            }
            while let Some((_, child, known)) = open.pop() {
                // Half of an even share at first leaves time to come back to the hard moves.
                let shares = (open.len() + 1) * if round == 0 { 2 } else { 1 };
                if child.outcome().is_some() || self.is_dead || budget.check().is_ok() {
                    let found = self.evaluate(child, &budget.share(1.0 / shares as f64));
                    *known = Evaluation {
                        value: found.value.or(known.value),
                        plies: found.plies,
                    };
                }
            }
        }
        let value_of = |(cell, class): (Cell, usize)| {
            let Evaluation { value, plies } = classes[class].2;
            MoveValue {
                cell,
                value,
                plies: plies.map(|plies| plies + 1),
            }
        };
        moves.into_iter().map(value_of).collect()
    }
}

/// Time is not the only limit, so the rounds must end without it.
const MAX_ROUNDS: usize = 8;
