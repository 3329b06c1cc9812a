//! Orders moves at a glance, by the open lines through them.

use std::cmp::Reverse;

use crate::game::{Cell, Geometry, MAX_WORDS, Outcome, Player, Position, off_centre};
use crate::runtime::ColdSort;

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub(super) cell: Cell,
    pub(super) child: Position,
}

/// How likely a move is at a glance. They sort likeliest first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Promise {
    wins: Reverse<bool>,
    /// At once, or to the reply.
    loses: bool,
    /// The weight of both players' open lines through it. Under misère, the less the better.
    lines: Reverse<i64>,
    off_centre: usize,
}

/// Every legal move, the likeliest first. Fouls are left out, unless all moves are fouls.
pub(super) fn by_promise(position: &Position) -> Vec<Candidate> {
    let mover = position.mover();
    let game = position.game();
    let board = position.board::<MAX_WORDS>();
    let geometry = Geometry::new(game.lines_of(mover.opponent()));
    // A line weighs eight times as much for each stone less that it lacks.
    let weight = |cell: Cell, player: Player| -> i64 {
        let lines = geometry.lines_through(game.index(cell)).iter();
        let open = lines.filter(|line| !line.intersects(board.stones(player.opponent())));
        let lacks = open.map(|&line| (line & !board.stones(player)).len());
        lacks
            .map(|lack| 1 << (3 * 12_usize.saturating_sub(lack)))
            .sum()
    };
    let opponents_wins = geometry.completions(board.stones(mover.opponent()));
    let promise = |&Candidate { cell, child }: &Candidate| {
        let own = weight(cell, mover);
        let other = weight(cell, mover.opponent());
        let lines = if game.misere() {
            -own - other / 8
        } else {
            3 * own + 2 * other
        };
        let playable = geometry.playable(child.board().occupied());
        let loses = match child.outcome() {
            Some(outcome) => outcome == Outcome::from(mover.opponent()),
            None => !game.misere() && opponents_wins.intersects(playable),
        };
        Promise {
            wins: Reverse(child.outcome() == Some(mover.into())),
            loses,
            lines: Reverse(lines),
            off_centre: off_centre(game, cell),
        }
    };
    let children = position.children();
    let mut candidates: Vec<_> = children
        .map(|(cell, child)| Candidate { cell, child })
        .collect();
    let is_sound = |candidate: &Candidate| candidate.child.foul().is_none();
    if candidates.iter().any(is_sound) {
        candidates.retain(is_sound);
    }
    candidates.cold_sort_by_key(promise);
    candidates
}
