//! The sweeps from the full board back to the empty one: values, and dead draws under gravity.
//!
//! A position is *open* if some game reaches it and it has no line. A child of an open position is
//! either open or has a line of the player who moved, so these rules take every board that is not
//! open for such a one. What that says of the other boards reaches no open position.

use super::CountError;
use super::matrix::{Source, Strip, Sweep, plane, split_off};
use crate::census::lanes::{Lanes, Ones, Plane};
use crate::game::Player;

/// For each ply, how many unfinished positions each player wins by force.
///
/// No game may outlast `last_ply`. Under gravity, `open` has the open positions of each ply.
/// `visit` sees each ply's planes: where the player who moved last wins, and avoids losing.
pub(super) fn solve(
    matrix: &Sweep<'_>,
    last_ply: usize,
    open: Option<&[Plane]>,
    mut visit: impl FnMut(usize, [&[Lanes]; 2]),
) -> Result<Vec<[u64; 2]>, CountError> {
    let game = matrix.game();
    let rule = |strip: &Strip<'_>, [wins, avoids_loss]: [&mut [Lanes]; 2]| {
        let stored = open.map(|open| &open[strip.ply][strip.range.clone()]);
        let all_if = |condition| if condition { Lanes::ALL } else { Lanes::NONE };
        let (is_full, line_wins) = (all_if(strip.ply == game.cells()), all_if(!game.misere()));
        matrix.path.run(
            #[inline(always)]
            || {
                let mut sums = [Ones::default(); 2];
                for (row, (wins, avoids_loss)) in wins.iter_mut().zip(avoids_loss).enumerate() {
                    let open = match stored {
                        Some(stored) => stored[row],
                        None => !(strip.has_line(row, Player::A) | strip.has_line(row, Player::B)),
                    };
                    // So far the planes say what the mover can get from some child.
                    let (mover_wins, mover_loses) =
                        (open & *wins, open & !(*avoids_loss | is_full));
                    *wins = mover_loses | !open & line_wins;
                    *avoids_loss = !mover_wins & (open | line_wins);
                    strip.count(row, [mover_wins, mover_loses], &mut sums);
                }
                sums.map(Ones::total)
            },
        )
    };
    matrix.stage("Solving", last_ply);
    let mut forced = vec![[0; 2]; last_ply + 1];
    sweep(matrix, last_ply, rule, |ply, mover_first, planes| {
        forced[ply] = mover_first;
        forced[ply].rotate_left(ply % 2);
        visit(ply, planes);
    })?;
    Ok(forced)
}

/// Finds the positions from which some game ends with a line. For each ply, `visit` gets how many
/// `open` positions are not such, and the plane of those that are.
pub(super) fn find_dead(
    matrix: &Sweep<'_>,
    open: &[Plane],
    mut visit: impl FnMut(usize, u64, &[Lanes]),
) -> Result<(), CountError> {
    let rule = |strip: &Strip<'_>, [winnable]: [&mut [Lanes]; 1]| {
        let open = &open[strip.ply][strip.range.clone()];
        matrix.path.run(
            #[inline(always)]
            || {
                let mut sums = [Ones::default(); 2];
                for (row, (winnable, &open)) in winnable.iter_mut().zip(open).enumerate() {
                    *winnable |= !open;
                    strip.count(row, [!*winnable, Lanes::NONE], &mut sums);
                }
                sums.map(Ones::total)
            },
        )
    };
    let last_ply = open.len() - 1;
    matrix.stage("Finding dead draws", last_ply);
    sweep(matrix, last_ply, rule, |ply, [dead, _], [winnable]| {
        visit(ply, dead, winnable)
    })
}

/// Keeps two layers of `P` planes, one for the even plies and one for the odd.
fn sweep<const P: usize>(
    matrix: &Sweep<'_>,
    last_ply: usize,
    rule: impl Fn(&Strip<'_>, [&mut [Lanes]; P]) -> [u64; 2] + Sync,
    mut visit: impl FnMut(usize, [u64; 2], [&[Lanes]; P]),
) -> Result<(), CountError> {
    let layer = |ply: usize| {
        let plies = matrix.plies[ply % 2..=last_ply + 1].iter().step_by(2);
        let len = plies.map(|layout| layout.len).max().unwrap_or(0);
        Ok::<_, CountError>((plane(P * len)?, len))
    };
    let (mut parents, mut children) = (layer(last_ply)?, layer(last_ply + 1)?);
    fn planes<const P: usize>((all, len): &(Plane, usize)) -> [&[Lanes]; P] {
        std::array::from_fn(|plane| &all[plane * len..][..*len])
    }
    for ply in (0..=last_ply).rev() {
        let (mut rest, len) = (&mut *parents.0, parents.1);
        let to = std::array::from_fn(|_| split_off(&mut rest, len));
        let sums = matrix.spread(ply, Source::Children, planes(&children), to, &rule)?;
        visit(ply, sums, planes(&parents));
        std::mem::swap(&mut parents, &mut children);
    }
    Ok(())
}
