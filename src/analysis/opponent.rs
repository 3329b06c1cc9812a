//! Chooses a move: a perfect one where that can be proved in time, else a sensible one.

use std::cmp::Reverse;

use super::Solver;
use super::judge::Judge;
use crate::game::{Cell, Geometry, MAX_WORDS, Outcome, Player, Position, Status, off_centre};
use crate::runtime::Budget;
use crate::search::{Engine, Evaluation, Search};

/// The move that [`Solver::choose`] would play.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Choice {
    /// The move.
    pub cell: Cell,
    /// The position's value, only if the move is proved to keep it.
    pub proved: Evaluation,
}

impl Solver {
    /// A best move where the limits allow that to be proved, and otherwise a sensible one. `None` if
    /// the game is over.
    pub fn choose(&self, position: &Position) -> Option<Choice> {
        choose(
            &self.search(position.game()),
            position,
            &self.limits.start(),
        )
    }
}

fn choose(search: &Search, position: &Position, budget: &Budget<'_>) -> Option<Choice> {
    let mover = position.to_move()?;
    let candidates = by_promise(position, mover);
    let judge = Judge {
        search,
        is_dead: position.status_within(&budget.share(0.1)) == Ok(Status::DeadDraw),
    };
    let (whole, keeper) = judge.solve(position, budget);
    if let Some((value, plies)) = whole.value.zip(whole.plies) {
        let stage = budget.share(0.5);
        let mut tried = candidates.iter().map_while(|(cell, child)| {
            Some((*cell, judge.keeps(child, value, plies, &stage).ok()?))
        });
        if let Some((cell, _)) = tried.find(|&(_, is_best)| is_best) {
            return Some(Choice {
                cell,
                proved: whole,
            });
        }
    }
    let proved = Evaluation {
        plies: None,
        ..whole
    };
    // In a lost position every move keeps the value, so the most stubborn is chosen below.
    if let Some(cell) = keeper.filter(|_| whole.value != Some(mover.opponent().into())) {
        return Some(Choice { cell, proved });
    }
    let is_refuted =
        |child: &Position| search.wins(child, mover.opponent(), &budget.share(0.4)) == Ok(true);
    let unrefuted = candidates
        .iter()
        .take_while(|_| budget.check().is_ok())
        .find(|(_, child)| !is_refuted(child));
    Some(Choice {
        cell: unrefuted.or(candidates.first())?.0,
        proved,
    })
}

/// The moves, likeliest first: those that win, then those that do not lose at once, and among those
/// the ones that build on the most lines of either player. Under misère, on the fewest.
fn by_promise(position: &Position, mover: Player) -> Vec<(Cell, Position)> {
    let (game, board) = (position.game(), position.board::<MAX_WORDS>());
    let geometry = Geometry::new(game);
    let weight = |cell: Cell, player: Player| -> i64 {
        let lines = geometry.lines_through(game.index(cell)).iter();
        let open = lines.filter(|line| !line.intersects(board.stones(player.opponent())));
        open.map(|&line| 1 << (3 * 12_usize.saturating_sub((line & !board.stones(player)).len())))
            .sum()
    };
    let mut candidates: Vec<_> = position.children().collect();
    candidates.sort_by_cached_key(|&(cell, child)| {
        let lost = Some(Outcome::from(mover.opponent()));
        let loses =
            child.outcome() == lost || child.children().any(|(_, reply)| reply.outcome() == lost);
        let (own, other) = (weight(cell, mover), weight(cell, mover.opponent()));
        let promise = if game.misere() {
            -own - other / 8
        } else {
            3 * own + 2 * other
        };
        (
            child.outcome() != Some(mover.into()),
            loses,
            Reverse(promise),
            off_centre(game, cell),
        )
    });
    candidates
}
