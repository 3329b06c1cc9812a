//! The sweeps from the full board back to the empty one: values, and dead draws under gravity.
//!
//! A child of a line-free position is either line-free too, or has a line of the player who moved.
//! So these sweeps take every board that is not a line-free position for one with such a line. What
//! that says of the boards that no game reaches is never passed back to a position.

use super::matrix::{BoardMatrix, Relatives, Strip, StripRule, Sweep, plane};
use crate::census::CountError;
use crate::census::lanes::{Lanes, Ones, Plane};
use crate::game::Player;
use crate::runtime::Stopped;

/// The values of one ply, from the side of the player who moved last.
#[derive(Clone, Copy)]
pub(super) struct ValuePlanes<'a> {
    pub(super) wins: &'a [Lanes],
    pub(super) avoids_loss: &'a [Lanes],
}

/// For each ply, how many unfinished positions each player wins by force.
///
/// No game may outlast `last_ply`. Under gravity, `line_free` has the line-free positions of each
/// ply. `visit` sees each ply's number and its values.
pub(super) fn solve(
    sweep: &Sweep<'_>,
    last_ply: usize,
    line_free: Option<&[Plane]>,
    visit: &mut dyn FnMut(usize, ValuePlanes<'_>),
) -> Result<Vec<[u64; 2]>, CountError> {
    let rule = value_rule(sweep, line_free);
    sweep.stage("Solving", last_ply);
    let mut forced = vec![[0; 2]; last_ply + 1];
    sweep_back(
        sweep,
        last_ply,
        2,
        &rule,
        &mut |ply, [wins, losses], planes| {
            let mover = Player::at_ply(ply);
            forced[ply][mover.index()] = wins;
            forced[ply][mover.opponent().index()] = losses;
            let planes = ValuePlanes {
                wins: planes[0],
                avoids_loss: planes[1],
            };
            visit(ply, planes);
        },
    )?;
    Ok(forced)
}

/// The [`StripRule`] that turns what the children offer into values. Its sums are the mover's forced
/// wins and losses.
pub(super) fn value_rule<'a>(
    sweep: &'a Sweep<'_>,
    line_free: Option<&'a [Plane]>,
) -> impl Fn(&Strip<'_>, &mut [&mut [Lanes]]) -> [u64; 2] + Sync + 'a {
    let game = sweep.game();
    let all_if = |condition| if condition { Lanes::ALL } else { Lanes::NONE };
    move |strip: &Strip<'_>, planes: &mut [&mut [Lanes]]| {
        let [wins, avoids_loss] = planes else {
            unreachable!("values have two planes");
        };
        let stored = line_free.map(|plies| &plies[strip.ply][strip.range.clone()]);
        let is_full = all_if(strip.ply == game.cells());
        let line_wins = all_if(game.line_outcome(Player::A) == Player::A.into());
        sweep.path.run(
            #[inline(always)]
            || {
                let mut sums = [Ones::default(); 2];
                for (row, (wins, avoids_loss)) in
                    wins.iter_mut().zip(&mut **avoids_loss).enumerate()
                {
                    let line_free = match stored {
                        Some(stored) => stored[row],
                        None => !(strip.has_line(row, Player::A) | strip.has_line(row, Player::B)),
                    };
                    // So far the planes say what the mover can get from some child.
                    let mover_wins = line_free & *wins;
                    let mover_loses = line_free & !(*avoids_loss | is_full);
                    *wins = mover_loses | !line_free & line_wins;
                    *avoids_loss = !mover_wins & (line_free | line_wins);
                    strip.count(row, [mover_wins, mover_loses], &mut sums);
                }
                sums.map(Ones::total)
            },
        )
    }
}

/// Finds the positions from which some game ends with a line. For each ply, `visit` gets its number,
/// how many `line_free` positions are not such, and the plane of those that are.
pub(super) fn find_dead(
    sweep: &Sweep<'_>,
    line_free: &[Plane],
    visit: &mut dyn FnMut(usize, u64, &[Lanes]),
) -> Result<(), CountError> {
    let rule = |strip: &Strip<'_>, planes: &mut [&mut [Lanes]]| {
        let line_free = &line_free[strip.ply][strip.range.clone()];
        let winnable = &mut *planes[0];
        sweep.path.run(
            #[inline(always)]
            || {
                let mut sums = [Ones::default(); 2];
                for (row, (winnable, &line_free)) in winnable.iter_mut().zip(line_free).enumerate()
                {
                    *winnable |= !line_free;
                    strip.count(row, [!*winnable, Lanes::NONE], &mut sums);
                }
                sums.map(Ones::total)
            },
        )
    };
    let last_ply = line_free.len() - 1;
    sweep.stage("Finding dead draws", last_ply);
    sweep_back(sweep, last_ply, 1, &rule, &mut |ply, [dead, _], planes| {
        visit(ply, dead, planes[0]);
    })
}

/// Sees a ply's number, the sums of its [`StripRule`], and its planes.
type VisitPly<'a> = dyn FnMut(usize, [u64; 2], &[&[Lanes]]) + 'a;

/// Goes from `last_ply` back to ply 0, with so many `planes` for each of two plies at a time.
fn sweep_back(
    sweep: &Sweep<'_>,
    last_ply: usize,
    planes: usize,
    rule: &StripRule<'_>,
    visit: &mut VisitPly<'_>,
) -> Result<(), CountError> {
    let mut descent = Descent::new(sweep, last_ply, planes)?;
    while descent.ply > 0 {
        let sums = descent.step(sweep, rule)?;
        visit(descent.ply, sums, &slices(&descent.latest));
    }
    Ok(())
}

/// A sweep on its way back. One set of planes serves all the even plies, and another all the odd ones.
pub(super) struct Descent {
    /// The latest ply to be finished. At the start it is the one after the last, which has no boards.
    pub(super) ply: usize,
    pub(super) latest: Vec<Plane>,
    spare: Vec<Plane>,
}

impl Descent {
    pub(super) fn new(
        matrix: &BoardMatrix,
        last_ply: usize,
        planes: usize,
    ) -> Result<Self, CountError> {
        let planes_for = |ply: usize| -> Result<Vec<Plane>, CountError> {
            let plies = matrix.plies[ply % 2..=last_ply + 1].iter().step_by(2);
            let len = plies.map(|blocks| blocks.len).max().unwrap_or(0);
            (0..planes).map(|_| plane(len)).collect()
        };
        Ok(Self {
            ply: last_ply + 1,
            latest: planes_for(last_ply + 1)?,
            spare: planes_for(last_ply)?,
        })
    }

    /// Finishes the ply before, and returns the sums of its `rule`. If it is stopped, nothing has changed.
    pub(super) fn step(
        &mut self,
        sweep: &Sweep<'_>,
        rule: &StripRule<'_>,
    ) -> Result<[u64; 2], Stopped> {
        let to = self.spare.iter_mut().map(|plane| &mut plane[..]).collect();
        let from = slices(&self.latest);
        let sums = sweep.spread(self.ply - 1, Relatives::Children, &from, to, rule)?;
        self.skip_to(self.ply - 1);
        Ok(sums)
    }

    /// Takes an earlier `ply` for finished. Its planes are then to be filled.
    pub(super) fn skip_to(&mut self, ply: usize) {
        if (self.ply - ply) % 2 == 1 {
            std::mem::swap(&mut self.latest, &mut self.spare);
        }
        self.ply = ply;
    }

    /// For a descent by [`value_rule`].
    pub(super) fn values(&self) -> ValuePlanes<'_> {
        ValuePlanes {
            wins: &self.latest[0],
            avoids_loss: &self.latest[1],
        }
    }
}

fn slices(planes: &[Plane]) -> Vec<&[Lanes]> {
    planes.iter().map(|plane| &plane[..]).collect()
}
