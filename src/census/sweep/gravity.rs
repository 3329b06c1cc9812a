//! Counts the positions of a game with gravity, where only a sweep forwards from the empty board
//! tells which boards some game reaches.

use super::matrix::{Source, Strip, Sweep, plane};
use super::{CountError, backward};
use crate::census::lanes::{Lanes, Ones, Plane};
use crate::census::seen::{PlySeen, Seen};
use crate::game::{Board, Player, Symmetry};

pub(super) struct Reached {
    /// For each ply that a game reaches, the line-free positions.
    pub(super) open: Vec<Plane>,
    /// How many there are, and how many with a line.
    pub(super) plies: Vec<Seen>,
}

pub(super) fn reach(matrix: &Sweep<'_>) -> Result<Reached, CountError> {
    let rule = |strip: &Strip<'_>, [reached]: [&mut [Lanes]; 1]| {
        let last_player = Player::at_ply(strip.ply).opponent();
        matrix.path.run(
            #[inline(always)]
            || {
                let mut sums = [Ones::default(); 2];
                for (row, reached) in reached.iter_mut().enumerate() {
                    let lined = strip.has_line(row, last_player);
                    let won = *reached & lined;
                    *reached &= strip.used() & !lined;
                    strip.count(row, [*reached, won], &mut sums);
                }
                sums.map(Ones::total)
            },
        )
    };
    let mut start = plane(1)?;
    start[0] = Lanes::first(1);
    let seen = |[open, won]: [u64; 2]| Seen { open, won, dead: 0 };
    let (mut open, mut plies) = (vec![start], vec![seen([1, 0])]);
    matrix.stage("Finding positions", matrix.game().cells());
    matrix.budget.limits.progress().advance(1);
    for ply in 1..=matrix.game().cells() {
        if plies[ply - 1].open == 0 {
            break;
        }
        let mut next = plane(matrix.plies[ply].len)?;
        let sums = matrix.spread(ply, Source::Parents, [&open[ply - 1]], [&mut next], rule)?;
        plies.push(seen(sums));
        open.push(next);
    }
    Ok(Reached { open, plies })
}

/// Adds the dead draws, and the positions that are their own mirror image.
pub(super) fn statuses(matrix: &Sweep<'_>, reached: &Reached) -> Result<Vec<PlySeen>, CountError> {
    let symmetric_boards = symmetric_boards(matrix);
    let mut plies = vec![PlySeen::default(); reached.plies.len()];
    backward::find_dead(matrix, &reached.open, |ply, dead, winnable| {
        let mut symmetric = Seen::default();
        for &board in &symmetric_boards[ply] {
            if matrix.probe(&reached.open[ply], board) {
                symmetric.open += 1;
                symmetric.dead += u64::from(!matrix.probe(winnable, board));
            } else {
                let is_open = |cell| matrix.probe(&reached.open[ply - 1], board.without(cell));
                let last_moves = board.removable(matrix.game(), board.mover().opponent());
                symmetric.won += u64::from(last_moves.into_iter().any(is_open));
            }
        }
        let all = Seen {
            dead,
            ..reached.plies[ply]
        };
        plies[ply] = PlySeen { all, symmetric };
    })?;
    Ok(plies)
}

/// By ply. The large half holds the left columns, and with them the middle one, so each of its
/// fillings makes one such board.
fn symmetric_boards(matrix: &Sweep<'_>) -> Vec<Vec<Board<1>>> {
    let mut by_ply = vec![Vec::new(); matrix.game().cells() + 1];
    if let Some(mirror) = Symmetry::group(matrix.game()).get(1) {
        for left in matrix
            .lanes
            .classes
            .0
            .iter()
            .flat_map(|class| &class.boards)
        {
            let board = Board(left.0.map(|stones| stones | mirror.map(stones)));
            if board.stones(Player::B).len() == board.ply() / 2 {
                by_ply[board.ply()].push(board);
            }
        }
    }
    by_ply
}
