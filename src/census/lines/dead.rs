//! Counts the dead draws and the full draws, a cell at a time.
//!
//! A board is one of those when each line has a stone of each player's enemy, or more empty cells
//! than that player has moves left. So the plies that leave both k moves or more are counted
//! together, and each later one by itself.

use crate::census::CountError;
use crate::census::cost::Cost;
use crate::census::frontier::{Change, Frontier};
use crate::game::{Bits, Game, Geometry, Player, Symmetry};
use crate::runtime::Budget;

/// The longest line whose gaps can be counted.
pub(super) const LONGEST: usize = 8;

/// Fitted to runs on 5,6,4 and 6,6,4. The states are the ways to fill the last k − 1 rows.
pub(super) fn cost(game: Game) -> Cost {
    let states = 2.4_f64.powi((game.cols() * (game.k() - 1)).min(game.cells()) as i32);
    Cost {
        bytes: 600.0 * states,
        seconds: 1e-6 * states * game.cells() as f64,
    }
}

/// What the cells ahead need to know of those behind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Behind {
    /// For each player, the cells on lines that could yet be fillable. The others count as blocked.
    live: [Bits<1>; 2],
    /// The empty ones among those, for a player with fewer than k moves.
    gaps: Bits<1>,
}

impl Behind {
    /// Puts the colours in a standard order if they have the same moves, and says if that swapped them.
    fn ordered(self, moves: [usize; 2]) -> (Self, bool) {
        let [a, b] = self.live;
        let swap = moves[0] == moves[1] && a > b;
        (
            Self {
                live: if swap { [b, a] } else { [a, b] },
                ..self
            },
            swap,
        )
    }

    fn image(self, symmetry: &Symmetry) -> Self {
        Self {
            live: self.live.map(|live| symmetry.map(live)),
            gaps: symmetry.map(self.gaps),
        }
    }

    /// Forgets the cells that no longer matter, once `done` are decided. `None` if a line can be
    /// filled whatever comes.
    #[inline]
    fn settle(self, geometry: &Geometry<1>, done: Bits<1>, moves: [usize; 2]) -> Option<Self> {
        let (k, mut settled) = (
            geometry.game.k(),
            Self {
                live: [Bits::EMPTY; 2],
                gaps: Bits::EMPTY,
            },
        );
        for ((live, was), moves) in settled.live.iter_mut().zip(self.live).zip(moves) {
            for direction in geometry.directions() {
                let mut starts = direction.line_starts(was | !done) & done;
                if moves < k && !starts.is_empty() {
                    // A counter for each line, in three bits, that overflows after `moves` gaps.
                    let mut counter = [1, 2, 4].map(|bit| {
                        if moves & bit == 0 {
                            starts
                        } else {
                            Bits::EMPTY
                        }
                    });
                    for along in 0..k {
                        let mut carry = Bits([self.gaps.0[0] >> (along * direction.step)]);
                        for bit in &mut counter {
                            (*bit, carry) = (*bit ^ carry, *bit & carry);
                        }
                        starts &= !carry;
                    }
                }
                if direction.line_starts(done).intersects(starts) {
                    return None;
                }
                *live |= direction.cover(starts, k) & done;
            }
            if moves < k {
                settled.gaps |= self.gaps & *live;
            }
        }
        Some(settled)
    }
}

pub(super) fn by_ply(geometry: &Geometry<1>, budget: &Budget<'_>) -> Result<Vec<u64>, CountError> {
    let game = geometry.game;
    let mirror = &Symmetry::numbered(game)[1];
    let moves_at = |ply| Player::BOTH.map(|player| game.moves_left(player, ply).min(game.k()));
    let plies = Vec::from_iter(0..=game.cells());
    let runs = plies.chunk_by(|&one, &next| moves_at(one) == moves_at(next));
    let steps = runs.clone().count() * game.cells();
    (budget.limits.progress()).stage("Counting dead draws", Some(steps as u64));
    let mut dead = vec![0; plies.len()];
    for run in runs {
        let (moves, [first, last]) = (moves_at(run[0]), [run[0], run[run.len() - 1]]);
        let start = Behind {
            live: [Bits::EMPTY; 2],
            gaps: Bits::EMPTY,
        };
        let mut frontier = Frontier::new(start, last.div_ceil(2), 1, budget);
        for cell in 0..game.cells() {
            let (done, here) = (Bits::below(cell + 1), Bits::single(cell));
            let least_stones = (first + cell + 1).saturating_sub(game.cells());
            frontier.advance(least_stones, |Behind { live: [a, b], gaps }, deal| {
                for (live, gaps, raise) in [
                    ([a | here, b], gaps, [1, 0]),
                    ([a, b | here], gaps, [0, 1]),
                    ([a | here, b | here], gaps | here, [0, 0]),
                ] {
                    let Some(behind) = (Behind { live, gaps }).settle(geometry, done, moves) else {
                        continue;
                    };
                    let (mut behind, mut swap) = behind.ordered(moves);
                    if (cell + 1) % game.cols() == 0 {
                        (behind, swap) = (behind, swap).min({
                            let (image, swapped) = behind.image(mirror).ordered(moves);
                            (image, swap != swapped)
                        });
                    }
                    deal(
                        behind,
                        Change {
                            raise,
                            negate: false,
                            swap,
                        },
                    );
                }
            })?;
            budget.limits.progress().advance(1);
        }
        // With the colours swapped on the way, a board and its opposite are counted together.
        let is_swapped = moves[0] == moves[1];
        for ([a, b], boards) in frontier.into_terms().iter() {
            let (ply, boards) = (
                usize::from(a + b),
                u64::try_from(boards).map_err(|_| CountError::Overflow)?,
            );
            if run.contains(&ply) && (a == b || a == b + 1 || is_swapped && b == a + 1) {
                dead[ply] += boards;
            }
        }
        for &ply in run.iter().filter(|&ply| ply % 2 == 1 && is_swapped) {
            dead[ply] /= 2;
        }
    }
    Ok(dead)
}
