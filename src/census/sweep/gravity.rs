//! Counts the positions of a game with gravity, where only a sweep forwards from the empty board
//! tells which boards some game reaches.

use super::backward;
use super::matrix::{Relatives, Strip, Sweep, plane};
use crate::census::CountError;
use crate::census::lanes::{Lanes, Ones, Plane};
use crate::census::tally::{PlyTally, Tally};
use crate::game::{Board, Player, Symmetry};

/// For each ply that a game reaches.
pub(super) struct Reached {
    /// The line-free positions.
    pub(super) line_free: Vec<Plane>,
    /// How many there are, and how many with a line.
    tallies: Vec<Tally>,
}

pub(super) fn reach(sweep: &Sweep<'_>) -> Result<Reached, CountError> {
    let mut line_free = vec![empty_board()?];
    let mut tallies = vec![Tally {
        line_free: 1,
        ..Tally::default()
    }];
    sweep.stage("Finding positions", sweep.game().cells());
    sweep.budget.limits.progress().advance(1);
    for ply in 1..=sweep.game().cells() {
        if tallies[ply - 1].line_free == 0 {
            break;
        }
        tallies.push(reach_next(sweep, &mut line_free)?);
    }
    Ok(Reached { line_free, tallies })
}

/// The line-free positions of ply 0.
pub(super) fn empty_board() -> Result<Plane, CountError> {
    let mut start = plane(1)?;
    start[0] = Lanes::first(1);
    Ok(start)
}

/// Adds the `line_free` positions of the next ply, and counts them and those with a line.
pub(super) fn reach_next(
    sweep: &Sweep<'_>,
    line_free: &mut Vec<Plane>,
) -> Result<Tally, CountError> {
    let rule = |strip: &Strip<'_>, planes: &mut [&mut [Lanes]]| {
        let last_player = Player::at_ply(strip.ply).opponent();
        let reached = &mut *planes[0];
        sweep.path.run(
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
    let ply = line_free.len();
    let mut next = plane(sweep.plies[ply].len)?;
    let parents = [&line_free[ply - 1][..]];
    let [without_line, won] =
        sweep.spread(ply, Relatives::Parents, &parents, vec![&mut next], &rule)?;
    line_free.push(next);
    Ok(Tally {
        line_free: without_line,
        won,
        dead: 0,
    })
}

/// Adds the dead draws, and the positions that are their own mirror image.
pub(super) fn statuses(sweep: &Sweep<'_>, reached: &Reached) -> Result<Vec<PlyTally>, CountError> {
    let line_free = &reached.line_free;
    let symmetric_boards = symmetric_boards(sweep);
    let mut plies = vec![PlyTally::default(); line_free.len()];
    backward::find_dead(sweep, line_free, &mut |ply, dead, winnable| {
        let mut symmetric = Tally::default();
        for &board in &symmetric_boards[ply] {
            if sweep.probe(&line_free[ply], board) {
                symmetric.line_free += 1;
                symmetric.dead += u64::from(!sweep.probe(winnable, board));
            } else {
                let came_last = |cell| sweep.probe(&line_free[ply - 1], board.without(cell));
                let last_moves = board.removable(sweep.game(), board.mover().opponent());
                symmetric.won += u64::from(last_moves.into_iter().any(came_last));
            }
        }
        let all = Tally {
            dead,
            ..reached.tallies[ply]
        };
        plies[ply] = PlyTally { all, symmetric };
    })?;
    Ok(plies)
}

/// By ply. The large half holds the left columns, and with them the middle one, so each of its
/// fillings makes one such board.
fn symmetric_boards(sweep: &Sweep<'_>) -> Vec<Vec<Board<1>>> {
    let mut by_ply = vec![Vec::new(); sweep.game().cells() + 1];
    let group = Symmetry::group(sweep.game());
    let Some(mirror) = group.get(1) else {
        return by_ply;
    };
    for slots in &sweep.lanes.by_material.0 {
        for left in &slots.boards {
            let board = Board(left.0.map(|stones| stones | mirror.map(stones)));
            if board.stones(Player::B).len() == board.ply() / 2 {
                by_ply[board.ply()].push(board);
            }
        }
    }
    by_ply
}
