//! Counts the dead draws and the full draws, deciding the cells one at a time.
//!
//! A board is one of those when no player can fill any line: the line has a stone of the opponent's,
//! or more empty cells than that player has moves left. Moves beyond k make no difference, so the
//! plies that leave both players k or more are counted together, and each later one by itself.

use crate::census::CountError;
use crate::census::cost::Cost;
use crate::census::frontier::{Frontier, TermChange, TermLayout};
use crate::census::tally::PlyTally;
use crate::game::{Bits, Direction, Game, Geometry, Player, Symmetry};
use crate::runtime::Budget;

/// The longest line whose empty cells the three-bit counters can count.
pub(super) const LONGEST_LINE: usize = 8;

/// Fitted to runs on 5,6,4 and 6,6,4. The states are the ways to fill the last k − 1 rows.
pub(super) fn cost(game: Game) -> Cost {
    let states = 2.4_f64.powi((game.cols() * (game.k() - 1)).min(game.cells()) as i32);
    Cost {
        bytes: 450.0 * states,
        seconds: 1e-6 * states * game.cells() as f64,
    }
}

/// How many more moves each player has, up to k.
type MovesLeft = [usize; 2];

/// What the cells ahead need to know of those that are decided.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Decided {
    /// For each player, the cells of lines that the player might yet be able to fill. The others
    /// count as the opponent's.
    live: [Bits<1>; 2],
    /// The empty cells among those, for a player with fewer than k moves.
    empty: Bits<1>,
}

/// A state in its standard form.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Standard {
    state: Decided,
    /// Whether the players have changed places.
    is_swapped: bool,
}

impl Decided {
    /// With one more `cell` decided: it has a stone of `owner`'s, or none.
    #[inline]
    fn with(mut self, cell: usize, owner: Option<Player>) -> Self {
        match owner {
            Some(owner) => self.live[owner.index()] = self.live[owner.index()].with(cell),
            None => {
                self.live = self.live.map(|live| live.with(cell));
                self.empty = self.empty.with(cell);
            }
        }
        self
    }

    /// Puts the players in a standard order, if they have the same `moves`.
    #[inline]
    fn ordered(self, moves: MovesLeft) -> Standard {
        let [a, b] = self.live;
        let is_swapped = moves[0] == moves[1] && a > b;
        let live = if is_swapped { [b, a] } else { [a, b] };
        Standard {
            state: Self { live, ..self },
            is_swapped,
        }
    }

    fn image(self, symmetry: &Symmetry) -> Self {
        Self {
            live: self.live.map(|live| symmetry.map(live)),
            empty: symmetry.map(self.empty),
        }
    }

    /// Forgets the cells that no longer matter, now that `done` are decided. `None` if a line can be
    /// filled whatever comes.
    #[inline]
    fn settle(self, geometry: &Geometry<1>, done: Bits<1>, moves: MovesLeft) -> Option<Self> {
        let k = geometry.game.k();
        let mut settled = Self::default();
        for ((live, was_live), moves) in settled.live.iter_mut().zip(self.live).zip(moves) {
            for direction in geometry.directions() {
                // The lines that have begun, and that the opponent has not blocked.
                let mut starts = direction.line_starts(was_live | !done) & done;
                if moves < k && !starts.is_empty() {
                    starts = self.within_reach(starts, direction, k, moves);
                }
                if direction.line_starts(done).intersects(starts) {
                    return None;
                }
                *live |= direction.cover(starts, k) & done;
            }
            if moves < k {
                settled.empty |= self.empty & *live;
            }
        }
        Some(settled)
    }

    /// Those of the lines at `starts` that have no more than `moves` empty cells so far.
    #[inline]
    fn within_reach(
        self,
        mut starts: Bits<1>,
        direction: &Direction<1>,
        k: usize,
        moves: usize,
    ) -> Bits<1> {
        // Each line has a three-bit counter that begins at 7 − moves, and so overflows at the
        // empty cell that is one too many.
        let mut counter = [1, 2, 4].map(|bit| {
            if moves & bit == 0 {
                starts
            } else {
                Bits::EMPTY
            }
        });
        for along in 0..k {
            let mut carry = Bits([self.empty.0[0] >> (along * direction.step)]);
            for bit in &mut counter {
                let overflow = *bit & carry;
                *bit ^= carry;
                carry = overflow;
            }
            starts &= !carry;
        }
        starts
    }
}

fn moves_at(game: Game, ply: usize) -> MovesLeft {
    Player::BOTH.map(|player| game.moves_left(player, ply).min(game.k()))
}

/// The runs of plies that are counted together.
pub(super) fn runs(game: Game) -> Vec<Vec<usize>> {
    let plies = Vec::from_iter(0..=game.cells());
    let runs = plies.chunk_by(|&one, &next| moves_at(game, one) == moves_at(game, next));
    runs.map(<[_]>::to_vec).collect()
}

/// Sets the dead positions of each ply of some [`runs`].
pub(super) fn count(
    geometry: &Geometry<1>,
    runs: &[Vec<usize>],
    tallies: &mut [PlyTally],
    budget: &Budget<'_>,
) -> Result<(), CountError> {
    let game = geometry.game;
    let steps = runs.len() * game.cells();
    let progress = budget.limits.progress();
    progress.stage("Counting dead draws", Some(steps as u64));
    for run in runs {
        let moves = moves_at(game, run[0]);
        // Where states were merged with the players swapped, a board and its opposite are counted
        // together. At an odd ply they differ, and only one of them is a position.
        let has_opposites = moves[0] == moves[1];
        for term in dead_boards(geometry, run, moves, budget)?
            .into_terms()
            .to_vec()
        {
            let [a, b] = term.powers;
            let ply = usize::from(a + b);
            let is_possible = a == b || a == b + 1 || (has_opposites && b == a + 1);
            if is_possible && run.contains(&ply) {
                let boards = u64::try_from(term.coefficient).map_err(|_| CountError::Overflow)?;
                tallies[ply].all.dead += boards;
            }
        }
        for &ply in run.iter().filter(|&ply| has_opposites && ply % 2 == 1) {
            tallies[ply].all.dead /= 2;
        }
    }
    Ok(())
}

/// Decides every cell, for the `plies` at which the players have these `moves`.
fn dead_boards<'a>(
    geometry: &Geometry<1>,
    plies: &[usize],
    moves: MovesLeft,
    budget: &'a Budget<'a>,
) -> Result<Frontier<'a, Decided>, CountError> {
    let game = geometry.game;
    let mirror = &Symmetry::numbered(game)[1];
    let layout = TermLayout {
        highest_power: plies[plies.len() - 1].div_ceil(2),
        width: 1,
    };
    let mut frontier = Frontier::new(Decided::default(), layout, budget);
    for cell in 0..game.cells() {
        let done = Bits::below(cell + 1);
        let ends_row = (cell + 1) % game.cols() == 0;
        let fewest_stones = (plies[0] + cell + 1).saturating_sub(game.cells());
        frontier.advance(fewest_stones, &|before, emit| {
            for (owner, raise) in [
                (Some(Player::A), [1, 0]),
                (Some(Player::B), [0, 1]),
                (None, [0, 0]),
            ] {
                let Some(after) = before.with(cell, owner).settle(geometry, done, moves) else {
                    continue;
                };
                let mut standard = after.ordered(moves);
                // After whole rows, a state and its mirror image go on in the same ways.
                if ends_row {
                    standard = standard.min(after.image(mirror).ordered(moves));
                }
                let change = TermChange {
                    raise,
                    negate: false,
                    swap: standard.is_swapped,
                };
                emit(standard.state, change);
            }
        })?;
        budget.limits.progress().advance(1);
    }
    Ok(frontier)
}
