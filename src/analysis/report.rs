//! Everything about one position, the most wanted facts first in case time runs out.

use serde::Serialize;

use super::advise::is_out_of_reach;
use super::judge::{Judge, either};
use super::reason::Reasons;
use super::{Line, Reason, Solver};
use crate::advice::{Advice, Effort};
use crate::game::{Cell, Foul, Outcome, Player, Position, Status};
use crate::runtime::{Budget, Stopped};
use crate::search::{Engine, Evaluation, ForcedWin};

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
    /// Under renju with Black to move, the cells that would be fouls, row by row from the top left.
    pub forbidden: Vec<Cell>,
    /// What makes each of those a foul.
    pub fouls: Vec<Foul>,
    /// What each best move does, where there is a short reason.
    pub reasons: Vec<MoveReason>,
    /// Where `best` is not known, up to five moves as [`Solver::advise`] gives them. These are
    /// estimates, and every other field is exact.
    pub advice: Vec<Advice>,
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
    /// The most moves in its advice.
    pub const CANDIDATES: usize = 5;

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

/// Each stage takes only a share of the time that is left, so that the later ones get some too.
pub(super) fn analyse(solver: &Solver, position: &Position, budget: &Budget<'_>) -> Analysis {
    let search = &*solver.search(position.game());

    // 1. What has happened, and what still can.
    let lines = Line::all(position, &budget.share(0.1));
    let status = position.status_within(&budget.share(0.25)).ok();
    let Continuations { can_win, witness } = Continuations::find(position, status, budget);

    // 2. Perfect play from here.
    let judge = Judge::with_status(search, status);
    let share = if is_out_of_reach(position) { 0.75 } else { 1.0 };
    // A book's win comes first, since the search for its plies may take all the time that it is given.
    let booked_win = search.forced_win(position, &budget.share(share));
    let (mut whole, keeping_move) = judge.solve(position, &budget.share(share));
    let forced_win = search
        .forced_win(position, &budget.share(0.0))
        .or(booked_win);
    let line = judge.best_line(position, whole, &budget.share(0.3)).ok();
    let best = judge
        .best_moves(position, whole, &[], &budget.share(0.4))
        .ok();

    // 3. If the best moves are not known, the playing engine's favourites.
    let implied = |cell| implied(position, whole, best.as_deref(), keeping_move, cell);
    let counsel = |value| {
        solver
            .counsel(search, position, value)
            .keeping(keeping_move)
    };
    let effort = Effort::on(Analysis::CANDIDATES);
    let mut favourites = Vec::new();
    if best.is_none() {
        favourites = judge.move_values(position, &implied, &budget.share(0.0));
        // Where the position could be solved, more time may well prove its moves too.
        let is_nearly_done = whole.value.is_some() && !is_out_of_reach(position);
        let share = if is_nearly_done { 0.1 } else { 0.6 };
        let advised = counsel(whole.value).advise(&favourites, effort, &budget.share(share));
        judge.settle_favourites(position, &advised, &mut favourites, &budget.share(0.5));
    }

    // 4. Every move, which may also settle what the second stage left open.
    let known = |cell| {
        let value = favourites
            .iter()
            .find(|it| it.cell == cell)
            .and_then(|it| it.value);
        either(implied(cell), Evaluation { value, plies: None })
    };
    let share = if best.is_none() { 0.85 } else { 1.0 };
    let moves = judge.move_values(position, &known, &budget.share(share));
    if whole.plies.is_none() {
        whole = from_moves(position, &moves, whole);
    }
    let best = best.or_else(|| {
        judge
            .best_moves(position, whole, &moves, &budget.share(0.5))
            .ok()
    });
    let advice = match best {
        Some(_) => Vec::new(),
        None => counsel(whole.value).advise(&moves, effort, budget),
    };
    let line = line.or_else(|| judge.best_line(position, whole, budget).ok());
    let reasons = match &best {
        Some(best) if !judge.is_dead => reasons_for(position, best),
        _ => Vec::new(),
    };
    let (forbidden, fouls) = position.forbidden().into_iter().unzip();
    Analysis {
        board: *position,
        to_move: position.to_move(),
        status,
        can_win,
        value: whole.value,
        plies: whole.plies,
        best,
        moves,
        forced_win: forced_win.filter(|_| line.is_none()),
        line,
        witness,
        forbidden,
        fouls,
        reasons,
        advice,
        lines,
    }
}

/// The fields of [`Analysis`] that are about legal play, however bad.
struct Continuations {
    can_win: Option<Vec<Player>>,
    witness: Option<Vec<Cell>>,
}

impl Continuations {
    fn find(position: &Position, status: Option<Status>, budget: &Budget<'_>) -> Self {
        let mut can_win = Some(Vec::new());
        let mut witness = None;
        for player in Player::BOTH {
            match position.winning_continuation(player, &budget.share(0.1)) {
                Ok(Some(moves)) => {
                    if let Some(winners) = &mut can_win {
                        winners.push(player);
                    }
                    witness = witness.into_iter().chain([moves]).min_by_key(Vec::len);
                }
                Ok(None) => {}
                Err(Stopped) => can_win = None,
            }
        }
        if witness.is_none() && status.is_some_and(|status| status != Status::Winnable) {
            witness = Some(Vec::new());
        }
        Self { can_win, witness }
    }
}

fn reasons_for(position: &Position, cells: &[Cell]) -> Vec<MoveReason> {
    let reasons = Reasons::new(position);
    let with_reason = |&cell: &Cell| {
        let reason = reasons.of(cell)?;
        Some(MoveReason { cell, reason })
    };
    cells.iter().filter_map(with_reason).collect()
}

/// What is proved about the position after `cell`, from what is proved about this one.
pub(super) fn implied(
    position: &Position,
    whole: Evaluation,
    best: Option<&[Cell]>,
    keeping_move: Option<Cell>,
    cell: Cell,
) -> Evaluation {
    let loss = Some(Outcome::from(position.mover().opponent()));
    if best.is_some_and(|best| best.contains(&cell)) {
        let plies = whole.plies.map(|plies| plies - 1);
        return Evaluation { plies, ..whole };
    }
    let value = if best.is_some() && whole.value == Some(Outcome::Draw) {
        // Every move that draws is among the best.
        loss
    } else if whole.value == loss || keeping_move == Some(cell) {
        whole.value
    } else {
        None
    };
    Evaluation { value, plies: None }
}

/// What the moves prove about the position, on top of what is `known`.
fn from_moves(position: &Position, moves: &[MoveValue], known: Evaluation) -> Evaluation {
    let mover = position.mover();
    // The best of the moves' results, if `result` knows them all.
    let best_of = |result: fn(&MoveValue) -> Option<(Outcome, usize)>| {
        let all: Vec<_> = moves.iter().map(result).collect::<Option<_>>()?;
        all.into_iter()
            .max_by_key(|&(value, plies)| value.merit(mover, plies))
    };
    let win = Some(Outcome::from(mover));
    let value = if known.value.is_some() {
        known.value
    } else if moves.iter().any(|option| option.value == win) {
        win
    } else {
        best_of(|option| Some((option.value?, 0))).map(|(value, _)| value)
    };
    let plies = match value {
        Some(Outcome::Draw) => Some(position.empty_cells()),
        _ => best_of(|option| option.value.zip(option.plies)).map(|(_, plies)| plies),
    };
    Evaluation { value, plies }
}
