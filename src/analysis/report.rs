//! Everything about one position, the most wanted facts first in case time runs out.

use serde::Serialize;

use super::judge::Judge;
use super::{Line, Reason};
use crate::game::{Cell, Outcome, Player, Position, Status};
use crate::runtime::Budget;
use crate::search::{Engine, Evaluation, ForcedWin, Search};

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
    /// Where a win is proved but `line` is not known, a bound on its length and a way to play it.
    pub forced_win: Option<ForcedWin>,
    /// What each best move does, where there is a short reason.
    pub reasons: Vec<MoveReason>,
    #[serde(skip)]
    pub(crate) lines: Vec<Line>,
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

/// Why one move is right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveReason {
    /// The move.
    pub cell: Cell,
    /// What it does.
    pub reason: Reason,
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

pub(super) fn analyse(search: &Search, position: &Position, budget: &Budget<'_>) -> Analysis {
    let lines = Line::all(position, &budget.share(0.1));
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
    let (mut whole, keeper) = judge.solve(position, budget);
    let forced_win = search.forced_win(position);
    let line = judge.best_line(position, whole, &budget.share(0.3));
    let best = judge.best_moves(position, whole, &[], &budget.share(0.4));
    let implied = |cell| implied(position, whole, best.as_deref().ok(), keeper, cell);
    let moves = judge.move_values(position, implied, budget);
    if whole.plies.is_none() {
        whole = from_moves(position, &moves, whole);
    }
    let best = best
        .or_else(|_| judge.best_moves(position, whole, &moves, budget))
        .ok();
    let line = line
        .or_else(|_| judge.best_line(position, whole, budget))
        .ok();
    let reasons = best
        .iter()
        .flatten()
        .filter(|_| !judge.is_dead)
        .filter_map(|&cell| {
            Some(MoveReason {
                cell,
                reason: position.reason(cell)?,
            })
        });
    Analysis {
        reasons: reasons.collect(),
        forced_win: forced_win.filter(|_| line.is_none()),
        board: *position,
        to_move: position.to_move(),
        status,
        can_win,
        value: whole.value,
        plies: whole.plies,
        best,
        moves,
        line,
        witness,
        lines,
    }
}

/// What is proved about the position after `cell`, from what is proved about this one.
fn implied(
    position: &Position,
    whole: Evaluation,
    best: Option<&[Cell]>,
    keeper: Option<Cell>,
    cell: Cell,
) -> Evaluation {
    let loss = Some(Outcome::from(position.mover().opponent()));
    let value = match best.map(|best| best.contains(&cell)) {
        Some(true) => {
            return Evaluation {
                plies: whole.plies.map(|plies| plies - 1),
                ..whole
            };
        }
        Some(false) if whole.value == Some(Outcome::Draw) => loss,
        _ => whole
            .value
            .filter(|_| whole.value == loss || keeper == Some(cell)),
    };
    Evaluation { value, plies: None }
}

/// What the moves prove about the position, on top of what is `known`.
fn from_moves(position: &Position, moves: &[MoveValue], known: Evaluation) -> Evaluation {
    let mover = position.mover();
    let best_of = |known: fn(&MoveValue) -> Option<(Outcome, usize)>| {
        let all: Vec<_> = moves.iter().map(known).collect::<Option<_>>()?;
        all.into_iter()
            .max_by_key(|&(value, plies)| value.merit(mover, plies))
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
