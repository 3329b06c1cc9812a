//! What can still happen under renju, where White also wins by any foul of Black's.

use rustc_hash::FxHashSet;

use crate::game::renju::WORDS;
use crate::game::{Bits, Cell, Geometry, Player, Position};
use crate::runtime::{Budget, Stopped};

/// The search gives up after so many positions. Nine empty cells give fewer.
const MOST_POSITIONS: usize = 20_000;

/// Whether some continuation of an unfinished position has a winner.
pub(super) fn is_winnable(position: &Position, budget: &Budget<'_>) -> Result<bool, Stopped> {
    let mut search = Search::new(position, budget);
    // Whoever fills five cells in a row has ended the game by then, with a five or with a foul.
    let can_fill = |player| {
        let gaps = search.fewest_gaps(position, player, &search.any_five);
        gaps.is_some_and(|gaps| gaps.len() <= position.moves_left(player))
    };
    if Player::BOTH.into_iter().any(can_fill) {
        return Ok(true);
    }
    // That leaves a foul in a line that Black has too few moves to fill, so at most nine cells are empty.
    Ok(search.moves_to_win(position, Player::B)?.is_some())
}

/// Legal moves after which `winner` has won, if there are any.
pub(super) fn winning_moves(
    position: &Position,
    winner: Player,
    budget: &Budget<'_>,
) -> Result<Option<Vec<Cell>>, Stopped> {
    Search::new(position, budget).moves_to_win(position, winner)
}

/// It tries every move, those that help the winner first, so it seldom has to turn back.
struct Search<'a> {
    any_five: Geometry<WORDS>,
    exactly_five: Geometry<WORDS>,
    budget: &'a Budget<'a>,
    dead_ends: FxHashSet<Position>,
    nodes: u64,
}

/// A line that one player is to work on.
struct Plan {
    filler: Player,
    gaps: Bits<WORDS>,
}

impl<'a> Search<'a> {
    fn new(position: &Position, budget: &'a Budget<'a>) -> Self {
        let [exactly_five, any_five] =
            Player::BOTH.map(|player| Geometry::new(position.game().lines_of(player)));
        Self {
            any_five,
            exactly_five,
            budget,
            dead_ends: FxHashSet::default(),
            nodes: 0,
        }
    }

    /// The gaps of the open line of `player`'s that is nearest to full.
    fn fewest_gaps(
        &self,
        position: &Position,
        player: Player,
        lines: &Geometry<WORDS>,
    ) -> Option<Bits<WORDS>> {
        let board = position.board();
        let open = board.open_lines(lines, player);
        open.map(|line| line & !board.occupied())
            .min_by_key(|gaps| gaps.len())
    }

    /// `None` if `winner` cannot win: they can fill no line, and no foul can help them. Every foul lies
    /// in five cells in a row with no white stone.
    fn plan(&self, position: &Position, winner: Player) -> Option<Plan> {
        let lines = match winner {
            Player::A => &self.exactly_five,
            Player::B => &self.any_five,
        };
        let own = self.fewest_gaps(position, winner, lines);
        let (filler, gaps) = match own.filter(|gaps| gaps.len() <= position.moves_left(winner)) {
            Some(gaps) => (winner, gaps),
            None if winner == Player::B => {
                (Player::A, self.fewest_gaps(position, Player::A, lines)?)
            }
            None => return None,
        };
        Some(Plan { filler, gaps })
    }

    fn moves_to_win(
        &mut self,
        position: &Position,
        winner: Player,
    ) -> Result<Option<Vec<Cell>>, Stopped> {
        if let Some(outcome) = position.outcome() {
            return Ok((outcome.winner() == Some(winner)).then(Vec::new));
        } else if self.dead_ends.contains(position) {
            return Ok(None);
        } else if self.dead_ends.len() > MOST_POSITIONS {
            return Err(Stopped);
        }
        self.budget.tick(&mut self.nodes)?;
        if let Some(plan) = self.plan(position, winner) {
            let is_fillers_turn = position.mover() == plan.filler;
            let mut children: Vec<_> = position.children().collect();
            children.sort_by_key(|(cell, child)| {
                let is_in_line = plan.gaps.contains(position.game().index(*cell));
                (child.outcome().is_none(), is_in_line != is_fillers_turn)
            });
            for (cell, child) in children {
                if let Some(mut moves) = self.moves_to_win(&child, winner)? {
                    moves.insert(0, cell);
                    return Ok(Some(moves));
                }
            }
        }
        self.dead_ends.insert(*position);
        Ok(None)
    }
}
